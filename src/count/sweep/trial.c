#include "count/sweep/trial.h"

#include "count/costs.h"
#include "count/sweep/empty.h"
#include "count/sweep/snapshot.h"
#include "count/sweep/sweep.h"

#include <math.h>

enum { WIDEST_TURNED = 1 << 12 };

static void extrapolate(const sweeper *run, count_plan *plan) {
    const order *sweep = machine_order(run->compiled);
    double width = (double)sweep->width, cells = (double)sweep->lines * width;
    double cells_done = fmax((double)run->next.line * width + (double)run->next.offset, 1);
    /* Within the first line, the states are still multiplying with each cell. */
    plan->states = pow((double)MAX(run->peak, 1), fmax(width / cells_done, 1));
    double each_cell = fmax(2 * plan->states, (double)run->work / cells_done); /* transitions */
    if (run->measure.tallied) /* its work takes in the totals, which are reckoned below */
        each_cell =
            fmin(each_cell, plan->states * fmax((double)machine_problem(run->compiled)->symbols.count, 2));
    double new_cells = machine_zones(run->compiled)->repeating.count ? fmin(cells, 4 * width) : cells;
    double totals = run->measure.tallied ? fmax(fmin((double)run->measure.cap, cells) / 2, 1) : 1;
    /* A count gains a third of a bit for each cell, on average. */
    bool grows = measure_traits_of(&run->measure)->grows && run->measure.kind != MEASURE_WEIGHT_FLOAT;
    double limbs = grows ? 2 + cells / 200 : 1;
    plan->seconds = each_cell * (new_cells * SWEEP_FIND_SECONDS + (cells - new_cells) * SWEEP_ADD_SECONDS) +
                    each_cell * cells * (totals * limbs - 1) * SWEEP_LIMB_SECONDS;
    plan->bytes = plan->states * (SWEEP_STATE_BYTES + 2 * totals * limbs * sizeof(uint64_t));
    plan->at_least = run->next.line < sweep->lines && run->next.line <= run->peak_line + 1;
    plan->tried = cells_done / cells;
}

void sweep_release(count_attempt *attempt) {
    if (attempt->kept)
        sweep_close(attempt->kept);
    memory_free(attempt->ctx, attempt->kept);
    attempt->kept = NULL;
}

/* A saved count neither defers nor condenses, so that its machine is the one of the first release's
 * snapshots. */
static bool set_out(count_attempt *attempt, bool tallies) {
    sweep_release(attempt);
    attempt->kept = memory_new(attempt->ctx, 1, sizeof(sweeper));
    sweep_options options =
        sweep_usual(attempt->question, attempt->plan.by_columns, tallies, attempt->measure);
    options.shape.defers = !attempt->options->ledger || !measure_is_count(&attempt->measure);
    options.shape.condenses = options.shape.defers;
    options.anticipates = tallies && !attempt->options->ledger;
    return attempt->kept && sweep_open(attempt->ctx, attempt->kept, attempt->question, options);
}

bool sweep_plan_further(count_attempt *attempt, size_t work) {
    sweeper *run = attempt->kept;
    int64_t lines = machine_order(run->compiled)->lines;
    bool unsure = true;
    if (!sweep_try(run, lines, work) || (run->next.line == lines && !sweep_check_faults(run, &unsure)))
        return false;
    attempt->plan.finished = !unsure;
    extrapolate(run, &attempt->plan);
    return true;
}

/* The growth within the first line may slow down, so a bound counts on only half of it. */
bool sweep_foretell(count_attempt *attempt) {
    count_plan *plan = &attempt->plan;
    double rules = (double)duty_count(attempt->question);
    size_t work = (size_t)(FORETELLING_WORK / (1 + rules / SWEEP_RULES_IN_A_FIND));
    if (!plan->finished && !sweep_plan_further(attempt, work)) {
        if (!attempt->ctx->out_of_memory && attempt->ctx->status != WAYS_INVALID)
            return false;
        context_recover(attempt->ctx);
    }
    double share = sqrt((double)MAX(((const sweeper *)attempt->kept)->peak, 1) / plan->states);
    if (plan->at_least && share > 0) {
        plan->states *= share;
        plan->seconds *= share;
        plan->bytes *= share;
    }
    return true;
}

/* Rules that only run one way, such as those on rows, may leave nearly no states the other way round. */
bool sweep_plan(count_attempt *attempt) {
    const problem *question = attempt->question;
    const count_plan *plan = &attempt->plan;
    attempt->plan.applies = true;
    attempt->plan.states = 1;
    count_attempt turned = *attempt;
    turned.plan.by_columns = !plan->by_columns;
    if (!question->rows || !question->columns)
        return true;
    if (!set_out(attempt, true) || !sweep_plan_further(attempt, TRIAL_WORK))
        return false;
    if (plan->finished || question->model->family == FAMILY_SEQUENCE ||
        order_of(question, turned.plan.by_columns).width > WIDEST_TURNED ||
        plan->seconds < 10 * TRIAL_WORK * SWEEP_FIND_SECONDS)
        return true;
    bool ok = set_out(&turned, true) && sweep_plan_further(&turned, TRIAL_WORK);
    if (ok && (turned.plan.finished ||
               (turned.plan.tried > 2 * plan->tried && turned.plan.seconds < plan->seconds)))
        SWAP(*attempt, turned);
    sweep_release(&turned);
    return ok;
}

/* A snapshot can only be loaded into a new machine, so with a ledger the trial is given up. A fault that is
 * unsure is settled by a sweep with no tally, which anticipates nothing. */
static bool finish(count_attempt *attempt, bool tallies, measured *found) {
    ledger *book = attempt->plan.finished ? NULL : attempt->options->ledger;
    if ((book || !tallies) && !set_out(attempt, tallies))
        return false;
    sweeper *run = attempt->kept;
    bool unsure;
    return (attempt->plan.finished || sweep_check_length(run, false)) && sweep_resume(run, book) &&
           sweep_to(run, machine_order(run->compiled)->lines) && sweep_check_faults(run, &unsure) &&
           (unsure ? finish(attempt, false, found) : sweep_read(run, found));
}

count_ending sweep_run(count_attempt *attempt, measured *found) {
    bool done = attempt->kept ? finish(attempt, true, found)
                              : measure_empty(attempt->ctx, attempt->question, &attempt->measure, found);
    return done ? RUN_DONE : RUN_FAILED;
}
