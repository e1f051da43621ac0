/* The loop with AVX2. */
#include "kernel/rebase/rebase.h"

#if defined(__x86_64__)

enum { VECTOR_BYTES = 32 };
#define REBASE rebase_avx2

#include "kernel/rebase/rebase_loops.h"

#endif
