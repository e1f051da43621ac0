#include "support/formula_checks.h"

enum { MOST_BINDINGS = 4 };

formula *formula_in_n(ways_context *ctx, const model *parsed) {
    return formula_find(ctx, parsed, (binding[MOST_BINDINGS]){{0}}, model_find_parameter(parsed, "n"));
}

problem *problem_at_n(ways_context *ctx, const model *parsed, int64_t n) {
    binding given[MOST_BINDINGS] = {{0}};
    size_t index = model_find_parameter(parsed, "n");
    if (index != SIZE_MAX)
        given[index] = (binding){.given = true, .number = n};
    problem *question = problem_new(ctx, parsed, given);
    assert_done(ctx, question);
    return question;
}

integers formula_series(ways_context *ctx, const formula *found, size_t count) {
    integers series = {0};
    assert_true(mpz_cmp_ui(found->denominator.at[0], 1) == 0);
    assert_done(ctx, integers_resize(ctx, &series, count));
    for (size_t n = 0; n < count; n++) {
        if (n < found->numerator.count)
            mpz_set(series.at[n], found->numerator.at[n]);
        for (size_t back = 1; back <= MIN(n, found->order); back++)
            mpz_submul(series.at[n], found->denominator.at[back], series.at[n - back]);
    }
    return series;
}
