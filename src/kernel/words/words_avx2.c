/* The loops with AVX2. */
#include "kernel/words/words.h"

#if defined(__x86_64__)

#define VECTOR_BYTES 32
#include "kernel/words/words_loops.h"

const words_kernel WORDS_AVX2 = {WORDS_LOOPS, NULL};

#endif
