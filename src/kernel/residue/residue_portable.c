/* The loops with the vectors that every CPU of the architecture has; and the choice. */
#include "kernel/residue/residue.h"

enum { VECTOR_BYTES = 16 };

#include "kernel/residue/residue_widths.h"

const residue_kernel *residue_kernel_for(isa set, uint64_t modulus) {
    static const residue_kernel portable[] = RESIDUE_KERNELS;
#if defined(__x86_64__)
    if (set == ISA_AVX2 || set == ISA_AVX512)
        return &residue_avx2[modulus > NARROW_MODULUS];
#endif
    (void)set;
    return &portable[modulus > NARROW_MODULUS];
}
