/* Rows of signed numbers that only ever fall: each becomes the lesser of itself and another plus a price. */
#pragma once

#include "kernel/isa.h"

/* The order matters: narrower lanes are tried first. */
typedef enum { RELAX_16, RELAX_32, RELAX_64, RELAX_WIDTHS } relax_width;

enum { RELAX_LAG_BYTES = 256 };

/* No number and no price may be above the ceiling, so that their sum fits. The caller bounds it from below.
 */
typedef struct {
    size_t bytes;
    int64_t ceiling;
    int64_t (*read)(const void *number);
    void (*clear)(void *row, size_t count); /* to the ceiling */
    /* to[k] = min(to[k], from[k] + price), by rising k. If the rows overlap, `from` lies RELAX_LAG_BYTES or
     * more before `to`. */
    void (*row)(void *to, const void *from, int64_t price, size_t count);
    /* to[k] = min(to[k], level) */
    void (*level)(void *to, int64_t level, size_t count);
} relax_kernel;

/* The set must be supported. */
const relax_kernel *relax_kernel_for(isa set, relax_width width);

/* One for each width; only those of the build's architecture exist. */
extern const relax_kernel relax_portable[], relax_avx2[], relax_avx512[];
