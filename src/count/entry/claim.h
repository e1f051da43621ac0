/* A line from the formulas of an OEIS entry: one equation, the n for which it is claimed, and perhaps some
 * first values. Labels and signatures are passed over, but nothing that could be a part of the claim. */
#pragma once

#include "count/entry/sides.h"

typedef struct {
    int64_t n;
    const claim_word *term, *side;
} first_value;

/* Starts as {0}, and must not move. */
typedef struct {
    claim_text read;
    side_reader sides; /* at the start of the equation, and with the shifts of both its sides */
    double free_order; /* what is not a term obeys some recurrence of this order */
    span bound;        /* of `for n > 4`, if it has a source */
    int64_t from;      /* with a bound */
    LIST(first_value) first_values;
} claim;

/* `index` is a name that may stand for n, and outlives the claim. Free it even if it fails. */
bool claim_read(ways_context *ctx, const char *bytes, size_t size, const char *index, claim *made);
void claim_free(ways_context *ctx, claim *made);

/* Works out both sides. `terms` runs from a(0), and has all that they use. */
bool claim_evaluate(const claim *made, const integers *terms, int64_t n, mpq_t left, mpq_t right);
bool claim_first_value(const claim *made, size_t index, mpq_t result);
