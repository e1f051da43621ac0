/* Parts of rules, worked out by the direct evaluator on an outcome that may be filled only in part. */
#pragma once

#include "lower/lowered.h"

/* Whether the rule, or the term of a total, applies at this place; and the cells that it names, as bits. */
bool evaluation_applies(ways_context *ctx, const problem *sample, const lowered *node, scope at,
                        bool *applies, uint64_t *cells);

/* Its value there, in fractions; 0 or 1 unless it is `valued`. False on a fault. */
bool evaluation_value(ways_context *ctx, const problem *sample, const lowered *node, bool valued, scope at,
                      const uint32_t *symbols, mpq_t result);

/* What a cell with this symbol adds to a `count` or a `sum`. False on a fault. */
bool evaluation_share(ways_context *ctx, const problem *sample, const lowered *fold, const int64_t *loops,
                      uint32_t symbol, mpq_t result);

static inline bool fraction_is_word(const mpq_t number) {
    return mpz_cmp_ui(mpq_denref(number), 1) == 0 && mpz_fits_slong_p(mpq_numref(number));
}
