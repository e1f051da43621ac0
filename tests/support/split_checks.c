#include "support/split_checks.h"

#include "count/split/symmetry/masks.h"

const uint64_t SPLIT_MODULI[8] = {EXACT, 1000000007, INT64_MAX, 1U << 31, EXACT, (1U << 31) + 1, 1, 6};

count_plan split_plan_for(ways_context *ctx, const problem *question, const count_options *options) {
    count_plan plan;
    measure how = measure_counting(options->modulus);
    assert_done(ctx, split_plan(ctx, question, options, &how, &plan));
    return plan;
}

bool split_count_with(ways_context *ctx, const problem *question, const count_options *options,
                      const count_plan *plan, split_tactics *tactics, mpz_t answer) {
    measure how = measure_counting(options->modulus);
    measured found;
    measured_init(&found);
    bool ok = split_count_by(ctx, question, options, &how, plan, tactics, &found);
    mpz_swap(answer, mpq_numref(found.sum));
    measured_clear(&found);
    return ok;
}

void assert_same_count(const mpz_t found, const mpz_t expected, const char *what) {
    char message[400];
    gmp_snprintf(message, sizeof message, "%Zd, and not %Zd", found, expected);
    if (mpz_cmp(found, expected) != 0)
        test_abandon("%s: %s", what, message);
}

split_tactics split_check(ways_context *ctx, const problem *question, uint64_t modulus, const char *what) {
    mpz_t expected, found;
    mpz_inits(expected, found, NULL);
    assert_done(ctx, count_problem(ctx, question, &(count_options){modulus, METHOD_SWEEP, NULL}, expected));
    count_options options = {modulus, METHOD_SPLIT, NULL};
    count_plan plan = split_plan_for(ctx, question, &options);
    assert_true(plan.applies);
    measure how = measure_counting(modulus);
    split_tactics taken = {0};
    for (int round = 0; round < 6; round++) {
        split_tactics tactics = {round / 2 == 1 ? SHORTCUTS_NONE : SHORTCUTS_ALL,
                                 .keeps_no_programs = round == 3, .stages_all = round % 3 == 0 || round == 5,
                                 .shuns_stencils = round < 4};
        if (round >= 4 && !masks_may_serve(question, &how, round % 2))
            continue;
        plan.by_columns = round % 2;
        if (!split_count_with(ctx, question, &options, &plan, &tactics, found))
            test_abandon("%s: %s", what, ctx->message);
        assert_same_count(found, expected, what);
        taken.mirrored |= tactics.mirrored;
        taken.unrolled |= tactics.unrolled;
        taken.folded |= tactics.folded;
        taken.traced |= tactics.traced;
        taken.unmarked |= tactics.unmarked;
        taken.shared_lines = MAX(taken.shared_lines, tactics.shared_lines);
    }
    mpz_clears(expected, found, NULL);
    return taken;
}
