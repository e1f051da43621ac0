/* The loops with AVX-512. */
#include "kernel/words/words.h"

#if defined(__x86_64__)

#include "kernel/intrinsics.h"

#define VECTOR_BYTES 64
#define LESSER(a, b) (lanes) _mm512_min_epi64((__m512i)(a), (__m512i)(b))
#define GREATER(a, b) (lanes) _mm512_max_epi64((__m512i)(a), (__m512i)(b))
#define SIZE_OF(a) (lanes) _mm512_abs_epi64((__m512i)(a))
#define SHIFTED(a, by, before) (lanes) _mm512_alignr_epi64((__m512i)(a), (__m512i)(before), 8 - (by))
#include "kernel/words/words_loops.h"

const words_kernel WORDS_AVX512 = WORDS_LOOPS;

#endif
