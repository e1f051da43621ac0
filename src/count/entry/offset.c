#include "count/entry/offset.h"

#include "algebra/closed/form.h"
#include "algebra/recurrence/polynomial.h"

bool entry_find_first(entry *counts) {
    const model *parsed = counts->parsed;
    const expr *sizes[] = {parsed->rows, parsed->columns, parsed->steps[0], parsed->steps[1]};
    for (size_t n = counts->first; n <= LARGEST_OFFSET; n++) {
        int64_t size = 0;
        counts->given[counts->parameter] = (binding){.given = true, .number = (int64_t)n};
        for (size_t k = 0; size >= 0 && k < COUNT_OF(sizes); k++)
            if (sizes[k] && !binding_evaluate(counts->ctx, parsed, counts->given, sizes[k], &size))
                return false;
        if (size >= 0) {
            counts->first = n;
            break;
        }
        if (n % 4096 == 4095 && !context_poll(counts->ctx, "finding the first term", -1))
            return false;
    }
    return true;
}

problem *entry_problem(const entry *counts, size_t n) {
    counts->given[counts->parameter] = (binding){.given = true, .number = (int64_t)n};
    return problem_new(counts->ctx, counts->parsed, counts->given);
}

/* Taking a polynomial from the sum leaves the denominator as it is, and the fraction in lowest terms. */
static bool start_later(ways_context *ctx, formula *found, size_t first) {
    integers *numerator = &found->numerator, *terms = &found->terms;
    size_t count = MAX(found->valid_from, first + found->order);
    if (!terms_extend(ctx, &found->denominator, terms, MAX(count, first + FORMULA_TERMS)))
        return false;
    for (size_t n = 0; n < first; n++)
        mpz_set_ui(terms->at[n], 0);
    if (!polynomial_multiply(ctx, terms, &found->denominator, numerator))
        return false;
    found->first = first;
    found->valid_from = count;
    while (count > 1 && !mpz_sgn(numerator->at[count - 1]))
        count--;
    return integers_resize(ctx, numerator, count);
}

formula *entry_formula(const entry *counts) {
    formula *found = formula_find(counts->ctx, counts->parsed, counts->given, counts->parameter);
    if (!found || found->first >= counts->first || start_later(counts->ctx, found, counts->first))
        return found;
    formula_free(counts->ctx, found);
    return NULL;
}
