/* The loops with AVX2. */
#include "kernel/relax/relax.h"

#if defined(__x86_64__)

enum { VECTOR_BYTES = 32 };

#include "kernel/relax/relax_widths.h"

const relax_kernel relax_avx2[] = RELAX_KERNELS;

#endif
