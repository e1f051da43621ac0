#include "count/count.h"

#include "count/choice/choice.h"
#include "count/choice/estimate.h"
#include "count/choice/methods.h"

#include <assert.h>

const char *count_method_name(count_method method) {
    return method_name(method);
}

static bool find_plan(count_attempt best, bool shared, count_plan *plan) {
    bool ok = choose_method(&best, shared);
    attempt_release(&best);
    *plan = best.plan;
    return ok;
}

bool count_choose_shared(ways_context *ctx, const problem *question, const count_options *options,
                         count_plan *plan) {
    return find_plan(attempt_at(ctx, question, options, measure_counting(options->modulus)), true, plan);
}

bool count_choose_under(ways_context *ctx, const problem *question, const count_options *options, measure how,
                        count_plan *plan) {
    return find_plan(attempt_at(ctx, question, options, how), false, plan);
}

bool count_choose(ways_context *ctx, const problem *question, const count_options *options,
                  count_plan *plan) {
    return count_choose_under(ctx, question, options, measure_counting(options->modulus), plan);
}

bool count_estimate(ways_context *ctx, const problem *question, const count_options *options, measure how,
                    count_plan *plan) {
    count_attempt best = attempt_at(ctx, question, options, how);
    double before = (double)ctx->memory_used;
    bool ok =
        choose_method(&best, false) && estimate_command(&best, MAX((double)ctx->memory_used - before, 0));
    attempt_release(&best);
    *plan = best.plan;
    return ok;
}

bool count_under(ways_context *ctx, const problem *question, const count_options *options, measure how,
                 measured *found) {
    assert(how.modulus == options->modulus);
    measured_reset(found);
    count_attempt best = attempt_at(ctx, question, options, how);
    count_ending ending = choose_to_run(&best) ? attempt_run(&best, found) : RUN_FAILED;
    attempt_release(&best);
    assert((ending == RUN_FAILED) != context_ok(ctx));
    if (ending != RUN_DECLINED)
        return ending == RUN_DONE;
    count_options plain = {options->modulus, METHOD_SWEEP, options->ledger};
    return options->method == METHOD_AUTO ? count_under(ctx, question, &plain, how, found)
                                          : attempt_refuse(&best);
}

bool count_problem(ways_context *ctx, const problem *question, const count_options *options, mpz_t answer) {
    measured found;
    measured_init(&found);
    bool ok = count_under(ctx, question, options, measure_counting(options->modulus), &found);
    mpz_swap(answer, mpq_numref(found.sum));
    measured_clear(&found);
    return ok;
}
