/* The loops with AVX-512. */
#include "kernel/relax/relax.h"

#if defined(__x86_64__)

enum { VECTOR_BYTES = 64 };

#include "kernel/relax/relax_widths.h"

const relax_kernel relax_avx512[] = RELAX_KERNELS;

#endif
