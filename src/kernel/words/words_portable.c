/* The loops with the vectors that every CPU of the architecture has, and the choice of a kernel. */
#define VECTOR_BYTES 16
#include "kernel/words/words_loops.h"

const words_kernel *words_kernel_for(isa set) {
    static const words_kernel portable = {WORDS_LOOPS, NULL};
#if defined(__x86_64__)
    if (set == ISA_AVX2 || set == ISA_AVX512)
        return set == ISA_AVX2 ? &WORDS_AVX2 : &WORDS_AVX512;
#endif
    (void)set;
    return &portable;
}
