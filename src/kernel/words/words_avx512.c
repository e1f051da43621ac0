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

static inline lanes shuffled(lanes words, const int64_t *places) {
    return (lanes)_mm512_permutexvar_epi64((__m512i)LOAD(places), (__m512i)words);
}

static void take_steps(int64_t *costs, const narrow_step *const *steps, size_t count, const int64_t *prices,
                       size_t stride, int64_t ceiling) {
    lanes before = LOAD(costs);
    for (size_t k = 0; k < count; k++, prices += stride) {
        lanes after = SPREAD(ceiling);
        for (size_t way = 0; way < steps[k]->count; way++)
            after = LESSER(after, shuffled(before, steps[k]->ways[way].from) +
                                      shuffled(LOAD(prices), steps[k]->ways[way].price));
        before = after;
    }
    *(lanes *)costs = before;
}

const words_kernel WORDS_AVX512 = {WORDS_LOOPS, take_steps};

#endif
