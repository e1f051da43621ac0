/* The loops with AVX2. */
#include "kernel/residue/residue.h"

#if defined(__x86_64__)

enum { VECTOR_BYTES = 32 };

#include "kernel/residue/residue_widths.h"

const residue_kernel residue_avx2[] = RESIDUE_KERNELS;

#endif
