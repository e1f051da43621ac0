/* The kernels of both widths, for a file that has set VECTOR_BYTES. */
#pragma once

#include "kernel/residue/residue.h"

#define NUMBER int32_t
#define NAMED(name) name##_32
#include "kernel/residue/residue_loops.h"

#define NUMBER int64_t
#define NAMED(name) name##_64
#include "kernel/residue/residue_loops.h"

#define RESIDUE_KERNEL(bits)                                                                                 \
    { (bits) / 8, add_##bits, subtract_##bits, add_where_##bits, sum_shifted_##bits, pull_##bits }
#define RESIDUE_KERNELS                                                                                      \
    { RESIDUE_KERNEL(32), RESIDUE_KERNEL(64) }
