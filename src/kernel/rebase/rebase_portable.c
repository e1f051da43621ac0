/* The loop with the vectors that every CPU of the architecture has, NEON's among them; and the choice. */
#include "kernel/rebase/rebase.h"

enum { VECTOR_BYTES = 16 };
#define REBASE rebase_portable

#include "kernel/rebase/rebase_loops.h"

rebase_kernel *rebase_kernel_for(isa set) {
#if defined(__x86_64__)
    if (set != ISA_PORTABLE)
        return set == ISA_AVX512 ? rebase_avx512 : rebase_avx2;
#endif
    (void)set;
    return rebase_portable;
}
