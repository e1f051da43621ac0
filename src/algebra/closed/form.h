/* What the denominator of a generating function shows: its factors, and whether the terms are polynomials. */
#pragma once

#include "algebra/factors.h"

/* FLINT cannot be interrupted while it factors, and nobody reads more polynomials than these. */
enum { LONGEST_FACTORED = 400, LONGEST_WRITTEN_PERIOD = 60 };

typedef struct {
    integers coefficients; /* from n^0 up, and trimmed */
    integers divisor;      /* one positive number, in lowest terms with them */
} rational_polynomial;

/* Starts as {0}. */
typedef struct {
    factor_list factors; /* by rising degree; none above LONGEST_FACTORED */
    size_t period;       /* 0 unless the terms are a quasi-polynomial that does not end */
    size_t degree;
    LIST(rational_polynomial) pieces; /* for each residue of n; none above LONGEST_WRITTEN_PERIOD */
} closed_form;

/* The denominator is that of the sequence in lowest terms. Its recurrence holds from `start` plus its order
 * on, and `terms` has at least so many. The polynomials then hold from `start` on. Free it even if it fails.
 */
bool closed_form_find(ways_context *ctx, const integers *denominator, const integers *terms, size_t start,
                      closed_form *found);

/* Whether closed_form_find has what it needs. If not, it warns that the closed form is left out. */
bool closed_form_is_possible(ways_context *ctx, const integers *denominator);
void closed_form_free(ways_context *ctx, closed_form *found);

/* Adds terms by the recurrence, which must hold after those that are there, until there are `count`. */
bool terms_extend(ways_context *ctx, const integers *denominator, integers *terms, size_t count);
