/* Counts at lengths that brute force cannot reach, with nothing of the compiler or of the library's algebra.
 */
#pragma once

#include "support/testing.h"

enum { TRANSFER_PERIOD = 6, TRANSFER_LEAST_LENGTH = 5 * TRANSFER_PERIOD };

/* A strip of n lines. Wherever a rule is checked, its cells lie from `behind` lines before to `ahead` lines
 * after, or in as many lines at one end. But for the first and last TRANSFER_PERIOD lines, the rules repeat
 * with that period, along the strip and in n. */
typedef struct {
    bool by_columns, ring;
    int behind, ahead;
} strip_shape;

/* By a power of the transfer matrix, whose entries come from the direct evaluator. The model has rules but no
 * pattern, piece or tile. The modulus is at most 2^61. */
uint64_t transfer_count(ways_context *ctx, const char *model_text, strip_shape shape, int64_t n,
                        uint64_t modulus);
