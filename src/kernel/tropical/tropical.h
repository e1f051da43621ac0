/* A vector times a matrix where the sum is the minimum and the product is +: the tropical semiring. */
#pragma once

#include "kernel/isa.h"

/* A row is a whole number of blocks of this size. It need not be aligned, though that is faster. */
enum { TROPICAL_BLOCK_BYTES = 32 };

/* Costs are from 0 up to one of these, which stands for "never". So the sum of two cannot overflow. */
#define NARROW_NEVER ((INT32_C(1) << 30) - 1)
#define WIDE_NEVER (INT64_C(1) << 61)

typedef struct {
    const void *row;
    int64_t cost;
} costed_row;

/* Lowers to[k] to the least row[k] + cost of the terms, in rows of so many bytes. */
typedef void tropical_kernel(void *to, const costed_row *terms, size_t count, size_t bytes);

/* For rows of int64_t if `wide`, else of int32_t. The set must be supported. */
tropical_kernel *tropical_kernel_for(isa set, bool wide);

tropical_kernel tropical_narrow_avx2, tropical_wide_avx2;

static inline size_t tropical_row_bytes(size_t bytes) {
    return (bytes + TROPICAL_BLOCK_BYTES - 1) / TROPICAL_BLOCK_BYTES * TROPICAL_BLOCK_BYTES;
}

/* Sets a row of either width to "never". */
static inline void tropical_clear(void *row, bool wide, size_t bytes) {
    const int64_t word = wide ? WIDE_NEVER : (int64_t)NARROW_NEVER << 32 | NARROW_NEVER;
    const int64_t block[] = {word, word, word, word};
    for (size_t at = 0; at < bytes; at += sizeof block)
        __builtin_memcpy((char *)row + at, block, sizeof block);
}
