/* The outcomes of one problem, in their order: with a goal only the best, and but for samples whatever they
 * weigh. Nothing is compiled or counted until a call needs it.
 *
 * Failures go to the context that the space was made with. After WAYS_REJECTED, a misread text, a rank out of
 * range or a sample of nothing, it can be used again; after any other failure, only freed. */
#pragma once

#include "outcome/family.h"

typedef struct space space;

/* The problem outlives the space, and holds its map, if it has one, in memory. */
space *space_new(ways_context *ctx, const problem *question);

/* The same, but of endlessly many best routes it has only some, and a graph's may be in another order. */
space *space_of_some_best(ways_context *ctx, const problem *question);

/* The outcomes of the family that `make` gives. */
space *space_of(ways_context *ctx, const problem *question, outcome_family *(*make)(const outcome_form *));
void space_free(space *all);

/* The next outcome in order, without counting; *found is false after the last. */
bool space_next(space *all, outcome *item, bool *found);

/* On a new space: the first outcome, or in a large graph one that is quick to find. */
bool space_show(space *all, outcome *item, bool *found);

/* Exact, whatever the modulus. */
bool space_count(space *all, mpz_t total);

/* The outcomes of one call below share its passes over the counts. This many, at least 1, make good use of a
 * call and fit in memory; any other number gives the same results. */
size_t space_batch(space *all);

/* `ranks` is an array (of an `mpz_t ranks[]`, pass ranks[0]). *done tells how many were answered: after
 * WAYS_LIMIT for a rank past the end, or WAYS_INVALID for a negative one, those before it. */
bool space_unrank(space *all, mpz_srcptr ranks, size_t count, outcome *items, size_t *done);

/* The ranks are initialised. After WAYS_REJECTED, which is told as by space_check, *done were ranked. */
bool space_rank(space *all, const outcome *items, size_t count, mpz_ptr ranks, size_t *done);

/* Draws number first to first + count - 1 of the seed, which are independent, and exactly uniform or by
 * weight. */
bool space_sample(space *all, uint64_t seed, uint64_t first, size_t count, outcome *items);

/* Fails with WAYS_REJECTED, at the rule and naming the cells, unless the outcome obeys the model. */
bool space_check(space *all, const outcome *item);

/* Reads the text form, which must not be trimmed, since a space can be a symbol. A text of the wrong size or
 * with an unknown symbol is WAYS_INVALID, with a caret; the rules are not checked. */
bool space_read(space *all, const source *typed, outcome *item);

/* Appends the text form, without a newline. */
bool space_write(space *all, const outcome *item, text *out);

/* For drawing: see form.h. */
const struct outcome_form *space_form(const space *all);
