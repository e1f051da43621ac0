/* Which instruction set the inner loops use. Each has files of its own, NAME_avx2.c and so on, which alone
 * are compiled with its flags. */
#pragma once

#include "base/context.h"

/* The order matters: the last one that the CPU has is taken as the best. */
typedef enum { ISA_PORTABLE, ISA_NEON, ISA_AVX2, ISA_AVX512, ISA_COUNT } isa;

const char *isa_name(isa set);

/* Whether this CPU and its system can run it. */
bool isa_supported(isa set);

/* The set that WAYS_KERNEL names, else the best. Fails if the name is unknown or the CPU lacks it. */
bool isa_choose(ways_context *ctx, isa *chosen);
