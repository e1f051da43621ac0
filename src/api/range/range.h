/* The values that a parameter runs over, as in `1..20`, `0..n`, `1..`, `0..100:10` or `10,20,30`. */
#pragma once

#include "lang/binding.h"

typedef struct {
    int64_t number;
    model *formula; /* if it uses parameters: a model whose length is this end */
} range_end;

typedef struct {
    range_end first, last;
    int64_t step;
    bool endless;
} range_piece;

/* Starts as {parameter}. Only its last piece may be endless. */
typedef struct {
    size_t parameter;
    LIST(range_piece) pieces;
} parameter_range;

typedef LIST(parameter_range) range_list;

/* Reads what was typed for an integer parameter. For a plain integer it sets *number and adds no piece. Free
 * the range even if it fails. */
bool range_read(ways_context *ctx, const model *parsed, const char *typed, parameter_range *range,
                int64_t *number);

/* Fails if the piece is empty whatever the other parameters are. It takes over the piece's formulas. */
bool range_add(ways_context *ctx, const model *parsed, parameter_range *range, range_piece stretch);
void range_free(ways_context *ctx, parameter_range *range);

static inline bool range_is_endless(const parameter_range *range) {
    return range->pieces.at[range->pieces.count - 1].endless;
}

/* Whether an end uses this parameter, also through a `let` that is not given. */
bool range_uses(const model *parsed, const parameter_range *range, const binding *given,
                size_t parameter_index);

bool range_end_value(ways_context *ctx, const model *parsed, const range_end *end, const binding *given,
                     int64_t *number);
