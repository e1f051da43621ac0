/* The loops with the vectors that every CPU of the architecture has, NEON's among them; and the choice. */
#include "kernel/relax/relax.h"

enum { VECTOR_BYTES = 16 };

#include "kernel/relax/relax_widths.h"

const relax_kernel relax_portable[] = RELAX_KERNELS;

const relax_kernel *relax_kernel_for(isa set, relax_width width) {
    static const relax_kernel *const tables[ISA_COUNT] = {
        [ISA_PORTABLE] = relax_portable,
        [ISA_NEON] = relax_portable,
#if defined(__x86_64__)
        [ISA_AVX2] = relax_avx2,
        [ISA_AVX512] = relax_avx512,
#endif
    };
    return &tables[set][width];
}
