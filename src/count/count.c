/* Runs the method that was chosen. */
#include "count/count.h"

#include "count/choose.h"
#include "count/far/far.h"
#include "count/routes/paths.h"
#include "count/split/split.h"
#include "count/subsets/subsets.h"
#include "count/sweep/snapshot.h"
#include "lang/evaluate/evaluate.h"

const char *count_method_name(count_method method) {
    static const char *const names[METHOD_COUNT] = {"auto",   "sweep",      "subsets", "split",
                                                    "matrix", "recurrence", "paths"};
    return names[method];
}

static bool count_empty(ways_context *ctx, const problem *question, uint64_t modulus, mpz_t answer) {
    verdict result = {0};
    bool ok = evaluate_outcome(ctx, question, NULL, &result);
    mpz_set_ui(answer, result.accepted && modulus != 1);
    LIST_FREE(ctx, &result.cells);
    return ok;
}

static bool count_by_sweep(ways_context *ctx, const problem *question, const count_options *options,
                           machine_options shape, mpz_t answer) {
    sweeper run;
    bool unsure = false;
    bool ok = sweep_open(ctx, &run, question, shape, options->modulus) && sweep_check_length(&run, false) &&
              sweep_resume(&run, options->ledger) && sweep_to(&run, machine_order(run.rules)->lines) &&
              sweep_check_faults(&run, &unsure) && (unsure || sweep_answer(&run, answer));
    sweep_close(&run);
    shape.tally = false;
    return ok && (!unsure || count_by_sweep(ctx, question, options, shape, answer));
}

bool count_problem(ways_context *ctx, const problem *question, const count_options *options, mpz_t answer) {
    if (question->model->family == FAMILY_PATHS)
        return paths_count(ctx, question, options, answer);
    if (!question->rows || !question->columns)
        return count_empty(ctx, question, options->modulus, answer);
    count_plan plan;
    bool answered, declined = false;
    if (!choose_method(ctx, question, options, &plan, answer, &answered) || answered)
        return context_ok(ctx);
    if (plan.method == METHOD_SPLIT)
        return split_count(ctx, question, options, &plan, answer);
    if (plan.method == METHOD_SUBSETS)
        return memory_fits(ctx, plan.bytes) && subsets_count(ctx, question, options, plan.by_columns, answer);
    if (plan.method != METHOD_SWEEP &&
        (!far_count(ctx, question, options, plan.by_columns, answer, &declined) || !declined))
        return context_ok(ctx);
    return count_by_sweep(ctx, question, options, sweep_shape(question, plan.by_columns, true), answer);
}
