/* The course of a sweep, and the form that its layer takes. */
#include "count/sweep/sweep.h"

#include "count/eliminate/order/visits.h"
#include "count/sweep/replay.h"
#include "count/sweep/snapshot.h"
#include "count/sweep/step.h"

#include <assert.h>
#include <string.h>

enum { WORK_BETWEEN_OFFERS = 1 << 12 }; /* of a snapshot */

/* A diagram this small is always worth keeping; and states get so many periods to start repeating. */
enum { SMALL_DIAGRAM = 1 << 15, SETTLING_PERIODS = 3 };

/* On a board the machine remembers what a step does to the few fields that it touches. Numbering many states
 * then costs as much as so many lines without it. */
enum { NARROWEST_RECALLED = 4, LINES_TO_NUMBER = 16 };

enum { LINES_FOR_A_GAP = 8 }; /* between attempts at a replay */
enum { FEWEST_ANTICIPATED_LINES = 32 };

/* Renaming pays from so many symbols. */
enum { FEWEST_NAMELESS = 5 };

sweep_options sweep_usual(const problem *question, bool by_columns, bool tallies, measure how) {
    bool nameless = question->symbols.count >= FEWEST_NAMELESS;
    return (sweep_options){.shape = {.by_columns = by_columns,
                                     .tally = tallies,
                                     .nameless = nameless,
                                     .merges_alike = true,
                                     .condenses = true,
                                     .duties = how.duties,
                                     .forks_sums = how.forks_sums,
                                     .defers = true,
                                     .defers_average = how.defers_average},
                           .measure = how};
}

static void keep_totals(sweeper *run, const tally *total, sweep_options options) {
    run->measure.tallied = true;
    run->least_total = options.every_total ? INT64_MIN : total->least;
    run->most_total = options.every_total ? INT64_MAX : total->most;
    run->measure.weighs_totals = !total->selects;
    run->measure.defers_average &=
        total->deferred && total->selects && total->rule == duty_of_goal(machine_problem(run->compiled));
    int64_t alike_from = total->deferred ? total->alike_from : total->least;
    if (!total->rising || (total->most == INT64_MAX && (alike_from == INT64_MIN || alike_from == INT64_MAX)))
        return;
    run->measure.saturates = total->most == INT64_MAX || options.lumps_rest;
    run->measure.cap = total->most == INT64_MAX ? alike_from : total->most;
    run->measure.cap += options.every_total && run->measure.saturates && run->measure.cap < INT64_MAX;
}

bool sweep_open(ways_context *ctx, sweeper *run, const problem *question, sweep_options options) {
    options.measure.rates = NULL;
    *run = (sweeper){ctx, NULL, options.measure, .policy = options.policy};
    if (!visits_search(ctx, question, &run->visited))
        return false;
    options.shape.visited = run->visited.at;
    if (!(run->compiled = machine_new(ctx, question, options.shape)))
        return false;
    const tally *total = machine_tally(run->compiled);
    if (total)
        keep_totals(run, total, options);
    run->measure.defers_average &= total != NULL;
    run->prunes =
        !options.open_ended && ((total && (run->least_total != INT64_MIN || run->most_total != INT64_MAX)) ||
                                machine_has_totals(run->compiled));
    run->replays = !options.no_replay && !total;
    run->anticipates = options.anticipates && !run->prunes && !options.measure.duties.statistic &&
                       machine_order(run->compiled)->width == 1 && machine_zones(run->compiled)->period == 1;
    run->adds_ranges = !options.no_ranges && !total && question->symbols.count >= FEWEST_RANGED &&
                       machine_can_factor(run->compiled);
    /* A packed state has a number and two slots of its table. A diagram has every cell of a line at once. */
    int64_t width = machine_order(run->compiled)->width;
    bool packed = options.policy != DIAGRAM_KEPT || width <= 2;
    run->ahead =
        (forecast){question,
                   options.shape,
                   packed ? 2 : (double)width,
                   packed ? 3 * sizeof(uint64_t) + (total ? sizeof(extent) : 0) : DIAGRAM_STATE_BYTES,
                   packed,
                   .most_at_end = options.most_at_end};
    return sweep_restart(run, run->measure);
}

bool sweep_restart(sweeper *run, measure how) {
    rates_free(run->measure.rates);
    run->measure = how;
    run->measure.rates = measure_is_count(&how) ? NULL : rates_new(run->ctx, run->compiled, &how);
    run->adds_ranges &= measure_subtracts(&how);
    run->ahead.exact = how.kind == MEASURE_EXACT && run->ahead.packed;
    run->next = (position){0, 0};
    run->numbered = false;
    state_set_clear(run->ctx, &run->packed);
    return context_ok(run->ctx) && state_set_add(run->ctx, &run->packed, &(uint64_t){0}, 1) != NO_ID &&
           amounts_start(run->ctx, &how, &run->amount, 1);
}

void sweep_close(sweeper *run) {
    ways_context *ctx = run->ctx;
    diagram_free(run->states);
    rates_free(run->measure.rates);
    machine_free(run->compiled);
    LIST_FREE(ctx, &run->visited);
    state_set_free(ctx, &run->packed);
    state_set_free(ctx, &run->next_packed);
    amounts_free(ctx, &run->amount);
    amounts_free(ctx, &run->next_amount);
    ranges_free(ctx, &run->ranges);
    MEMORY_FREE_ALL(ctx, run->live.at, run->next_live.at, run->visits.at, run->batch.at, run->waiting.at,
                    run->kinds_seen.at, run->total_prices.at);
    *run = (sweeper){.ctx = ctx};
}

bool sweep_number_states(sweeper *run) {
    if (run->numbered)
        return true;
    run->states = run->states ? run->states : diagram_new(run->ctx, run->compiled, true);
    if (!run->states || !LIST_RESERVE(run->ctx, &run->live, run->packed.count))
        return false;
    for (run->live.count = 0; run->live.count < run->packed.count; run->live.count++)
        run->live.at[run->live.count] =
            diagram_add(run->states, state_set_at(&run->packed, run->live.count), run->packed.words);
    run->numbered = true;
    return context_ok(run->ctx);
}

static bool pack_states(sweeper *run) {
    if (!run->numbered)
        return true;
    state_set_clear(run->ctx, &run->packed);
    for (size_t k = 0, words; k < run->live.count; k++) {
        const uint64_t *state = sweep_state(run, k, &words);
        if (state_set_add(run->ctx, &run->packed, state, words) == NO_ID)
            return false;
    }
    run->numbered = false;
    if (run->policy == DIAGRAM_FORGOTTEN) {
        diagram_free(run->states);
        run->states = NULL;
        LIST_FREE(run->ctx, &run->visits);
        ranges_free(run->ctx, &run->ranges);
    }
    return true;
}

/* Gives the diagram up when it takes much of the memory, or when repeating steps keep meeting new states. */
static void review_diagram(sweeper *run, const zone *repeating) {
    const zones *repeats = machine_zones(run->compiled);
    size_t missed = diagram_expanded(run->states) - run->line_expanded;
    bool settled = repeating &&
                   (run->next.line - repeating->first) / repeats->period > SETTLING_PERIODS + repeats->reach;
    bool wasted = run->next.offset == 0 && settled && missed > SMALL_DIAGRAM && missed > run->line_visits / 2;
    if (wasted || (diagram_size(run->states) > SMALL_DIAGRAM &&
                   memory_available(run->ctx) < memory_limit(run->ctx) / 3 * 2))
        run->policy = DIAGRAM_FORGOTTEN;
    if (run->next.offset == 0) {
        run->line_expanded += missed;
        run->line_visits = 0;
    }
}

static bool choose_layer_form(sweeper *run, uint32_t step) {
    const zones *repeats = machine_zones(run->compiled);
    const zone *repeating = zones_at(repeats, run->next.line);
    if (!LIST_RESERVE(run->ctx, &run->kinds_seen, (size_t)step + 1))
        return false;
    if (run->policy == DIAGRAM_AS_PAYS && run->states)
        review_diagram(run, repeating);
    bool comes_again = run->kinds_seen.at[step] ||
                       (repeating && (repeating->end - run->next.line) / repeats->period >= SETTLING_PERIODS);
    bool small = sweep_size(run) + (run->states ? diagram_size(run->states) : 0) < SMALL_DIAGRAM;
    const order *sweep = machine_order(run->compiled);
    comes_again &= small || sweep->width < NARROWEST_RECALLED ||
                   (sweep->lines - run->next.line) / repeats->period >= LINES_TO_NUMBER;
    run->kinds_seen.at[step] = true;
    run->step_repeats = comes_again;
    bool keeps =
        run->policy == DIAGRAM_KEPT || (run->policy == DIAGRAM_AS_PAYS &&
                                        (comes_again || small || (run->adds_ranges && !run->grouping.gap)));
    return keeps ? sweep_number_states(run) : pack_states(run);
}

/* A replay is tried once a line has met no new state. Trying costs several lines, so the gaps count for more.
 */
static bool try_replay(sweeper *run, int64_t line) {
    const zone *repeating = zones_at(machine_zones(run->compiled), run->next.line);
    bool by_groups = run->adds_ranges && !run->grouping.gap && sweep_size(run) >= FEWEST_RANGED;
    if (!repeating || !run->numbered || by_groups)
        return true;
    size_t known = run->line_known;
    run->line_known = diagram_size(run->states);
    int64_t first = run->next.line, end = MIN(line, repeating->end);
    bool settled = known == run->line_known;
    if (!settled && run->anticipates && end - first >= FEWEST_ANTICIPATED_LINES &&
        run->anticipating.wait-- <= 0) {
        settled = sweep_size(run) <= SMALL_DIAGRAM && sweep_anticipate(run);
        back_off(&run->anticipating, settled);
    }
    if (!settled || run->replaying.wait-- > 0)
        return context_ok(run->ctx);
    bool ok = sweep_replay(run, end);
    back_off(&run->replaying, run->next.line > first);
    run->replaying.wait *= LINES_FOR_A_GAP;
    return ok;
}

static bool move_on(sweeper *run, int64_t line, bool may_replay) {
    position at = run->next;
    if (may_replay && run->replays && at.offset == 0 && !try_replay(run, line))
        return false;
    if (run->next.line > at.line)
        return true;
    uint32_t step = machine_step_at(run->compiled, at);
    if (step == NO_ID || !choose_layer_form(run, step) || !sweep_take_step(run, step))
        return false;
    run->next = at.offset + 1 < machine_order(run->compiled)->width ? (position){at.line, at.offset + 1}
                                                                    : (position){at.line + 1, 0};
    return true;
}

bool sweep_try(sweeper *run, int64_t line, size_t most_work) {
    size_t offered = run->work;
    assert(line <= machine_order(run->compiled)->lines);
    run->ahead.line = run->next.line;
    run->ahead.end_line = most_work == SIZE_MAX ? line : 0;
    while (run->next.line < line && run->work < most_work) {
        if (!sweep_size(run)) {
            run->next = (position){line, 0};
            break;
        }
        if (!move_on(run, line, most_work == SIZE_MAX))
            return machine_blame_memory(run->compiled);
        if (run->ledger && run->work - offered >= WORK_BETWEEN_OFFERS) {
            offered = run->work;
            if (run->ledger->snapshot_due(run->ledger) && !(sweep_save(run) && sweep_poll(run)))
                return false;
        }
    }
    return true;
}

bool sweep_to(sweeper *run, int64_t line) {
    return sweep_try(run, line, SIZE_MAX);
}

bool sweep_jump(sweeper *run, int64_t line, const uint32_t *numbers, mpz_t *counts, size_t count) {
    assert(run->numbered && !run->measure.tallied && line >= run->next.line);
    if (!LIST_RESERVE(run->ctx, &run->live, count))
        return false;
    memcpy(run->live.at, numbers, count * sizeof *numbers);
    run->live.count = count;
    run->next = (position){line, 0};
    return amounts_load(run->ctx, &run->measure, &run->amount, counts, count);
}

bool sweep_check_length(const sweeper *run, bool skips_zones) {
    const zones *repeats = machine_zones(run->compiled);
    int64_t lines = machine_order(run->compiled)->lines;
    for (size_t k = 0; skips_zones && k < repeats->repeating.count; k++)
        lines -= repeats->repeating.at[k].end - repeats->repeating.at[k].first;
    if (lines <= (int64_t)1 << 40)
        return true;
    if (!repeats->irregular.source)
        return fail_at(run->ctx, WAYS_LIMIT, machine_problem(run->compiled)->model->shape,
                       "this is too long to visit cell by cell");
    return fail_at(run->ctx, WAYS_LIMIT, repeats->irregular,
                   "this is different at every place, and there are too many places to visit each\n"
                   "very long sizes need rules that repeat, such as those on `i %% 3` or on fixed cells");
}
