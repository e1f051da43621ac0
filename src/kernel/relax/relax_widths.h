/* The kernels of every width, for a file that has set VECTOR_BYTES. */
#pragma once

#include "kernel/relax/relax.h"

#define CEILING_OF(bytes) (((int64_t)1 << (8 * (bytes)-2)) - 1)
#define CEILING ((NUMBER)CEILING_OF(sizeof(NUMBER)))

#define NUMBER int16_t
#define NAMED(name) name##_16
#include "kernel/relax/relax_loops.h"

#define NUMBER int32_t
#define NAMED(name) name##_32
#include "kernel/relax/relax_loops.h"

#define NUMBER int64_t
#define NAMED(name) name##_64
#include "kernel/relax/relax_loops.h"

#define RELAX_KERNEL(bits)                                                                                   \
    { (bits) / 8, CEILING_OF((bits) / 8), read_##bits, clear_##bits, row_##bits, level_##bits }
#define RELAX_KERNELS                                                                                        \
    { RELAX_KERNEL(16), RELAX_KERNEL(32), RELAX_KERNEL(64) }
