/* The loop with AVX-512. */
#include "kernel/rebase/rebase.h"

#if defined(__x86_64__)

enum { VECTOR_BYTES = 64 };
#define REBASE rebase_avx512

#include "kernel/rebase/rebase_loops.h"

#endif
