/* The course of a sweep, and the form that its layer takes. */
#include "count/sweep/sweep.h"

#include "count/sweep/snapshot.h"
#include "count/sweep/step.h"

#include <math.h>

enum { WORK_BETWEEN_OFFERS = 1 << 12 }; /* of a snapshot */

/* A diagram this small is always worth keeping; and states get so many periods to start repeating. */
enum { SMALL_DIAGRAM = 1 << 15, SETTLING_PERIODS = 3 };

/* Growth along the first line is measured over so many cells, once there are so many states. */
enum { GROWTH_STRIDE = 6, STEADY_FROM = 1 << 17, FAR_PAST_THE_LIMIT = 1 << 20 };

/* Renaming pays from so many symbols. */
enum { FEWEST_NAMELESS = 5 };

machine_options sweep_shape(const problem *question, bool by_columns, bool tallies) {
    return (machine_options){
        .by_columns = by_columns, .tally = tallies, .nameless = question->symbols.count >= FEWEST_NAMELESS};
}

bool sweep_open(ways_context *ctx, sweeper *run, const problem *question, machine_options options,
                uint64_t modulus) {
    *run = (sweeper){
        .ctx = ctx, .measure = measure_counting(modulus), .most_work = SIZE_MAX, .growth_marks = {1, 1}};
    run->rules = machine_new(ctx, question, options);
    if (!run->rules)
        return false;
    const tally *total = machine_tally(run->rules);
    run->prunes = total || machine_has_totals(run->rules);
    run->least_total = total ? total->least : 0;
    run->most_total = total ? total->most : 0;
    run->measure.tallied = total != NULL;
    run->adds_ranges = !total && measure_subtracts(&run->measure) &&
                       question->symbols.count >= FEWEST_RANGED && machine_can_factor(run->rules);
    if (total && total->rising) {
        run->measure.saturates = total->most == INT64_MAX;
        run->measure.cap = run->measure.saturates ? total->least : total->most;
    }
    return state_set_add(ctx, &run->packed, &(uint64_t){0}, 1) != NO_ID &&
           amounts_start(ctx, &run->measure, &run->amount, 1);
}

void sweep_close(sweeper *run) {
    ways_context *ctx = run->ctx;
    diagram_free(run->states);
    machine_free(run->rules);
    state_set_free(ctx, &run->packed);
    state_set_free(ctx, &run->next_packed);
    amounts_free(ctx, &run->amount);
    amounts_free(ctx, &run->next_amount);
    ranges_free(ctx, &run->ranges);
    void *blocks[] = {run->live.at,  run->next_live.at, run->visits.at,
                      run->flows.at, run->waiting.at,   run->kinds_seen.at};
    for (size_t k = 0; k < COUNT_OF(blocks); k++)
        memory_free(ctx, blocks[k]);
    *run = (sweeper){.ctx = ctx};
}

const uint64_t *sweep_state(const sweeper *run, size_t index, size_t *words) {
    *words = run->packed.words;
    return run->numbered ? diagram_state(run->states, run->live.at[index], words)
                         : state_set_at(&run->packed, index);
}

bool sweep_number_states(sweeper *run) {
    if (run->numbered)
        return true;
    run->states = run->states ? run->states : diagram_new(run->ctx, run->rules, true);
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
    if (run->policy == EDGES_FORGOTTEN) {
        diagram_free(run->states);
        run->states = NULL;
        LIST_FREE(run->ctx, &run->visits);
        ranges_free(run->ctx, &run->ranges);
    }
    return true;
}

/* Gives the diagram up when it takes much of the memory, or when repeating steps keep meeting new states. */
static void review_diagram(sweeper *run, const zone *repeating) {
    const zones *repeats = machine_zones(run->rules);
    size_t missed = diagram_expanded(run->states) - run->line_expanded;
    bool settled = repeating &&
                   (run->next.line - repeating->first) / repeats->period > SETTLING_PERIODS + repeats->reach;
    bool wasted = run->next.offset == 0 && settled && missed > SMALL_DIAGRAM && missed > run->line_visits / 2;
    if (wasted || (diagram_size(run->states) > SMALL_DIAGRAM &&
                   memory_available(run->ctx) < memory_limit(run->ctx) / 3 * 2))
        run->policy = EDGES_FORGOTTEN;
    if (run->next.offset == 0) {
        run->line_expanded += missed;
        run->line_visits = 0;
    }
}

static bool choose_layer_form(sweeper *run, uint32_t step) {
    const zones *repeats = machine_zones(run->rules);
    const zone *repeating = zones_at(repeats, run->next.line);
    if (!LIST_RESERVE(run->ctx, &run->kinds_seen, (size_t)step + 1))
        return false;
    if (run->policy == EDGES_AS_PAYS && run->states)
        review_diagram(run, repeating);
    bool comes_again = run->kinds_seen.at[step] ||
                       (repeating && (repeating->end - run->next.line) / repeats->period >= SETTLING_PERIODS);
    bool small = sweep_size(run) + (run->states ? diagram_size(run->states) : 0) < SMALL_DIAGRAM;
    run->kinds_seen.at[step] = true;
    run->step_repeats = comes_again;
    bool keeps =
        run->policy == EDGES_KEPT ||
        (run->policy == EDGES_AS_PAYS && (comes_again || small || (run->adds_ranges && !run->grouping.gap)));
    return keeps ? sweep_number_states(run) : pack_states(run);
}

/* Nothing is forgotten within the first line, so states that multiply steadily along it will go on doing so.
 * If that leads far past the limit, there is no use in filling the memory first. */
static bool first_line_fits(sweeper *run) {
    double size = (double)sweep_size(run), *marks = run->growth_marks;
    if (run->next.line || run->next.offset % GROWTH_STRIDE)
        return true;
    double rate = size / marks[0], before = marks[0] / marks[1];
    marks[1] = marks[0];
    marks[0] = size;
    if (size < STEADY_FROM || marks[1] < 2 || rate < 2 || log(rate) < 0.95 * log(before))
        return true;
    double strides = (double)(machine_order(run->rules)->width - run->next.offset) / GROWTH_STRIDE;
    double bytes = fmin(size * pow(rate, strides) * sizeof(uint64_t), 1e300);
    return bytes < FAR_PAST_THE_LIMIT * (double)memory_limit(run->ctx) || memory_fits(run->ctx, bytes);
}

bool sweep_to(sweeper *run, int64_t line) {
    int64_t width = machine_order(run->rules)->width;
    size_t offered = run->work;
    while (run->next.line < line && run->work < run->most_work) {
        if (!sweep_size(run)) {
            run->next = (position){line, 0};
            break;
        }
        uint32_t step = machine_step_at(run->rules, run->next);
        if (step == NO_ID || !first_line_fits(run) || !choose_layer_form(run, step) ||
            !sweep_take_step(run, step))
            return machine_blame_memory(run->rules);
        run->next = run->next.offset + 1 < width ? (position){run->next.line, run->next.offset + 1}
                                                 : (position){run->next.line + 1, 0};
        if (run->ledger && run->work - offered >= WORK_BETWEEN_OFFERS) {
            offered = run->work;
            if (run->ledger->snapshot_due(run->ledger) && !sweep_save(run))
                return false;
        }
    }
    return true;
}
