#include "count/series/targets.h"

#include "count/choice/methods.h"
#include "count/split/split.h"
#include "count/sweep/sweep.h"
#include "lower/parameters.h"

enum { MOST_TARGETS = 1 << 20 };

/* The one rule that the parameter enters, if it enters nothing else and only as a bound. */
static const rule_form *targeted_rule(const model *parsed, size_t parameter_index) {
    parameter_roles roles = parameter_roles_of(parsed, parameter_index);
    return roles.in_sizes || roles.in_places || roles.setting.source ? NULL : roles.target;
}

static int64_t largest_needed(target bounds) {
    return bounds.most == INT64_MAX ? bounds.least : bounds.most;
}

/* Also gives the member that needs the largest total. */
static bool list_targets(ways_context *ctx, const problem *question, machine_options shape,
                         size_t parameter_index, int64_t last, target_table *table, problem **widest) {
    int64_t largest = INT64_MIN;
    for (int64_t k = 0; k <= last - table->first; k++) {
        problem *member = problem_with(ctx, question, parameter_index, table->first + k);
        machine *compiled = member ? machine_new(ctx, member, shape) : NULL;
        const tally *total = compiled ? machine_tally(compiled) : NULL;
        target bounds = total ? (target){true, total->least, total->most} : (target){0};
        machine_free(compiled);
        if (bounds.known && largest_needed(bounds) >= largest) {
            largest = largest_needed(bounds);
            SWAP(member, *widest);
        }
        problem_free(ctx, member);
        if (!context_poll(ctx, "reading the rules", -1) || !LIST_PUSH(ctx, &table->targets, bounds))
            return false;
    }
    return true;
}

/* The split frontier chooses its own tally, which must be this rule's. */
static bool count_by_split(ways_context *ctx, const problem *widest, const count_options *options,
                           const count_plan *plan, const rule_form *targeted, target_table *table) {
    machine *compiled =
        machine_new(ctx, widest, (machine_options){.by_columns = plan->by_columns, .tally = true});
    const tally *total = compiled ? machine_tally(compiled) : NULL;
    bool ok = total && total->rising && widest->rules.at[total->rule].form == targeted;
    int64_t most = ok ? largest_needed((target){true, total->least, total->most}) : 0;
    machine_free(compiled);
    count_options unrecorded = {options->modulus, options->method, NULL};
    integers sums = {0};
    table->measure.tallied = true;
    ok = ok && integers_resize(ctx, &sums, (size_t)most + 2) &&
         split_count_totals(ctx, widest, &unrecorded, plan, most, sums.at) &&
         amounts_load(ctx, &table->measure, &table->by_total, sums.at, sums.count);
    integers_free(ctx, &sums);
    return ok;
}

static bool count_totals(ways_context *ctx, const problem *widest, const count_options *options,
                         sweep_options sweep, target_table *table) {
    count_plan plan;
    if (!count_choose_shared(ctx, widest, options, &plan))
        return false;
    table->measure = sweep.measure;
    /* The counter comes here only if a formula for each target would be slower than this sweep. */
    if (plan.method != METHOD_SWEEP && plan.method != METHOD_LANES && plan.method != METHOD_TOTALS)
        return plan.method == METHOD_SPLIT &&
               count_by_split(ctx, widest, options, &plan, sweep.shape.tally_rule, table);
    sweep.shape.by_columns = plan.by_columns;
    sweep.every_total = true;
    for (size_t k = 0; k < table->targets.count; k++)
        sweep.lumps_rest |= table->targets.at[k].known && table->targets.at[k].most == INT64_MAX;
    sweeper run;
    bool unsure, ok = sweep_open(ctx, &run, widest, sweep) && run.measure.tallied &&
                      sweep_to(&run, machine_order(run.compiled)->lines) &&
                      sweep_check_faults(&run, &unsure) && !unsure &&
                      amounts_merge(ctx, &run.measure, &table->by_total, &run.amount);
    table->measure = run.measure;
    sweep_close(&run);
    return ok;
}

/* It is asked before the targets are listed, as that makes a machine for each. Also true on a failure. */
static bool has_own_pass(ways_context *ctx, const problem *question, const count_options *options) {
    count_attempt blank = attempt_at(ctx, question, options, measure_counting(options->modulus)),
                  shortcut = {0};
    bool planned = attempt_plan_by(METHOD_PERMUTATIONS, &blank, &shortcut);
    attempt_release(&shortcut);
    return !planned || shortcut.plan.applies;
}

bool targets_count(ways_context *ctx, const problem *question, const count_options *options,
                   size_t parameter_index, int64_t first, int64_t last, target_table *table) {
    sweep_options sweep = sweep_usual(question, order_of_outcomes(question).by_columns, true,
                                      measure_counting(options->modulus));
    sweep.shape.tally_rule = targeted_rule(question->model, parameter_index);
    if (!sweep.shape.tally_rule || (int128)last - first >= MOST_TARGETS || !question->rows ||
        !question->columns)
        return true;
    if (options->method == METHOD_AUTO && has_own_pass(ctx, question, options))
        return context_ok(ctx);
    problem *widest = NULL;
    table->first = first;
    if (!list_targets(ctx, question, sweep.shape, parameter_index, last, table, &widest) || !widest ||
        !count_totals(ctx, widest, options, sweep, table))
        targets_free(ctx, table);
    problem_free(ctx, widest);
    return context_ok(ctx);
}

bool targets_answer(ways_context *ctx, const target_table *table, int64_t number, mpz_t answer, bool *known) {
    int128 index = (int128)number - table->first;
    target bounds =
        index >= 0 && index < (int128)table->targets.count ? table->targets.at[index] : (target){0};
    *known = bounds.known;
    return !*known || amounts_sum(ctx, &table->measure, &table->by_total, bounds.least, bounds.most, answer);
}

void targets_free(ways_context *ctx, target_table *table) {
    LIST_FREE(ctx, &table->targets);
    amounts_free(ctx, &table->by_total);
    *table = (target_table){0};
}
