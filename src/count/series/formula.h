/* The proved generating function of a model's counts, as one parameter runs over 0, 1, 2, ... */
#pragma once

#include "algebra/integers.h"
#include "base/text/text.h"
#include "lang/problem.h"

enum { GROWTH_DIGITS = 30, FORMULA_TERMS = 30 };

/* a(n) is the count, or 0 where a size is negative. The sum of a(n) z^n is numerator / denominator, so
 * a(n) = -denominator[1] a(n-1) - ... - denominator[order] a(n-order) for n >= valid_from. */
typedef struct {
    text parameter;       /* its name */
    integers numerator;   /* in lowest terms; zero is one coefficient 0 */
    integers denominator; /* it begins with 1 */
    size_t order;         /* the denominator's degree */
    size_t first;         /* the least n that makes the sizes non-negative */
    size_t valid_from;    /* the least n, from first + order on, at which the recurrence holds for good */
    integers terms;       /* from a(0), to a(valid_from - 1) and at least FORMULA_TERMS from `first` */
    text growth;          /* limsup a(n)^(1/n), cut to GROWTH_DIGITS digits; "0" if the sequence ends */
    double capacity;      /* its log2; -INFINITY if the sequence ends */
} formula;

/* `given` has a binding for each parameter of the model; that of the free one is ignored. The model's `mod`
 * plays no part. A model without finitely many states is WAYS_LIMIT, with the rule to blame. It also gives
 * the model's warnings. */
formula *formula_find(ways_context *ctx, const model *parsed, const binding *given, size_t parameter_index);
void formula_free(ways_context *ctx, formula *found);
