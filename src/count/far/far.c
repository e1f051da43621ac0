#include "count/far/far.h"

#include "count/series/strip.h"
#include "count/series/strip_stages.h"

#include <string.h>

/* A zone is worth a closure from so many periods; a tail is worth running backwards up to so many lines. */
enum { FEWEST_TURNS = 128, LONGEST_TAIL = 1 << 12, PLAN_FLOWS = 1 << 14, MOST_PRESENCE_TURNS = 1 << 20 };

/* Measured: adding along a flow that is known, and finding one. */
static const double FLOW_SECONDS = 3e-9, FINDING_SECONDS = 1.5e-7;

/* Flows that no sweep will live to add. */
static const double ENDLESS = 1e14;

static int64_t turns_of(const zones *repeats, zone lines) {
    return (lines.end - lines.first) / repeats->period;
}

static bool is_long(const zones *repeats, zone lines, const count_options *options) {
    return turns_of(repeats, lines) >= (options->method == METHOD_AUTO ? FEWEST_TURNS : 1);
}

static double sweep_seconds(const closure *found, int64_t turns, uint64_t modulus) {
    return FLOW_SECONDS * ((double)found->flows + 20) * (double)turns *
           (modulus == EXACT ? 1 + (double)turns / 512 : 1);
}

static closure_limits limits_for(const count_options *options, int64_t turns) {
    closure_limits limits = CLOSURE_UNLIMITED;
    limits.most_turns = options->method == METHOD_AUTO ? turns / 4 : INT64_MAX;
    return limits;
}

static bool pays(const closure *found, int64_t turns, const count_options *options) {
    return found->outcome == CLOSED && (options->method != METHOD_AUTO ||
                                        chain_seconds(found->states, found->flows, turns, options->modulus) <
                                            sweep_seconds(found, turns, options->modulus));
}

static bool endless(const closure *found, int64_t turns) {
    return (double)found->flows * (double)turns > ENDLESS;
}

double far_seconds(const problem *question, const count_plan *wide, uint64_t modulus) {
    order sweep = order_of(question, wide->by_columns);
    double flows = MAX(wide->edges, 2) * wide->states * (double)sweep.width;
    if (wide->states > (double)CLOSURE_UNLIMITED.most_states)
        return ENDLESS * ENDLESS;
    return FINDING_SECONDS * flows + chain_seconds((size_t)wide->states, (size_t)flows, sweep.lines, modulus);
}

static bool plan_zone(sweeper *run, zone lines, const count_options *options, count_plan *plan) {
    const zones *repeats = machine_zones(run->rules);
    int64_t turns = turns_of(repeats, lines);
    closure_limits limits = limits_for(options, turns);
    closure found = {.outcome = TOO_MANY_FLOWS};
    run->most_work = limits.most_flows = PLAN_FLOWS;
    bool ok = sweep_to(run, lines.first) &&
              (run->next.line < lines.first || closure_find(run, repeats->period, limits, &found));
    plan->states = (double)MAX(found.states, run->peak);
    plan->edges = found.followed ? (double)found.flows / (double)found.followed
                                 : (double)machine_problem(run->rules)->symbols.count;
    plan->at_least = found.outcome != CLOSED || options->modulus == EXACT;
    plan->bytes = (double)found.flows * 4 * sizeof(chain_entry);
    plan->seconds =
        found.outcome == CLOSED ? chain_seconds(found.states, found.flows, turns, options->modulus) : -1;
    plan->applies =
        ok && (found.outcome == TOO_MANY_FLOWS || pays(&found, turns, options) || endless(&found, turns));
    closure_free(run->ctx, &found);
    return ok;
}

bool far_plan(ways_context *ctx, const problem *question, const count_options *options, bool by_columns,
              count_plan *plan) {
    *plan = (count_plan){.method = options->method == METHOD_MATRIX ? METHOD_MATRIX : METHOD_RECURRENCE,
                         .by_columns = by_columns};
    if (order_of(question, by_columns).lines < FEWEST_TURNS && options->method == METHOD_AUTO)
        return true;
    sweeper run;
    bool ok = sweep_open(ctx, &run, question, sweep_shape(question, by_columns, false), 1);
    const zones *repeats = ok ? machine_zones(run.rules) : NULL;
    const zone *longest = NULL;
    for (size_t k = 0; ok && k < repeats->repeating.count; k++)
        if (!longest || turns_of(repeats, repeats->repeating.at[k]) > turns_of(repeats, *longest))
            longest = &repeats->repeating.at[k];
    ok = ok && (!longest || !is_long(repeats, *longest, options) || plan_zone(&run, *longest, options, plan));
    sweep_close(&run);
    return ok;
}

static bool step_presence(ways_context *ctx, const chain *links, uint8_t **present) {
    for (size_t s = 0; s < links->stages.count; s++) {
        const chain_stage *own = &links->stages.at[s];
        uint8_t *next = memory_new(ctx, own->targets, 1);
        for (size_t k = 0; next && k < own->entries.count; k++)
            next[own->entries.at[k].to] |= (*present)[own->entries.at[k].from];
        memory_free(ctx, *present);
        if (!(*present = next))
            return false;
    }
    return true;
}

/* Which states some outcome reaches after the turns; a residue of 0 cannot tell. The sets soon cycle, which
 * is found as Brent does: by comparing with the set at the last power of two. */
static uint8_t *find_presence(sweeper *run, const chain *links, int64_t turns) {
    ways_context *ctx = run->ctx;
    uint8_t *present = memory_new(ctx, links->states, 1), *mark = memory_new(ctx, links->states, 1);
    bool ok = present && mark;
    if (ok)
        memset(present, 1, run->live.count);
    for (int64_t turn = 0, marked = 0; ok && turn < turns; turn++) {
        if (turn && memcmp(mark, present, links->states) == 0)
            turns = turn + 1 + (turns - turn - 1) % (turn - marked);
        if ((turn & (turn - 1)) == 0) {
            memcpy(mark, present, links->states);
            marked = turn;
        }
        ok = (turn < MOST_PRESENCE_TURNS || fail_at(ctx, WAYS_LIMIT, machine_blame(run->rules),
                                                    "cannot tell which states so long a sweep reaches")) &&
             step_presence(ctx, links, &present) && context_poll(ctx, "following the states", -1);
    }
    memory_free(ctx, mark);
    if (!ok)
        memory_free(ctx, present);
    return ok ? present : NULL;
}

static bool check_faults(sweeper *run, const chain *links, int64_t turns, const uint32_t *faults) {
    uint8_t *present = NULL;
    bool ok = true;
    for (size_t k = 0; ok && k < links->states; k++) {
        if (faults[k] == NO_ID)
            continue;
        present = present ? present : find_presence(run, links, turns);
        ok = present && (!present[k] || diagram_fail(run->states, faults[k]));
    }
    memory_free(run->ctx, present);
    return ok;
}

static bool jump_to_end(sweeper *run, closure *found, int64_t turns, int64_t resume,
                        const count_options *options, mpz_t answer) {
    chain_method method = options->method == METHOD_MATRIX       ? CHAIN_MATRIX
                          : options->method == METHOD_RECURRENCE ? CHAIN_RECURRENCE
                                                                 : CHAIN_BEST;
    uint32_t *faults = memory_new(run->ctx, found->states, sizeof *faults);
    bool ok = faults &&
              strip_finish(run, resume, found->numbers.at, found->states, found->links->finish, faults) &&
              check_faults(run, found->links, turns, faults) &&
              chain_term(run->ctx, found->links, turns, method, answer);
    memory_free(run->ctx, faults);
    return ok;
}

static bool jump_over(sweeper *run, closure *found, int64_t turns, int64_t resume) {
    uint8_t *present = find_presence(run, found->links, turns);
    bool ok = present && chain_advance(run->ctx, found->links, turns) &&
              LIST_RESERVE(run->ctx, &run->live, found->states);
    run->live.count = 0;
    for (size_t k = 0; ok && k < found->states; k++) {
        if (!present[k])
            continue;
        mpz_swap(found->links->start[run->live.count], found->links->start[k]);
        run->live.at[run->live.count++] = found->numbers.at[k];
    }
    memory_free(run->ctx, present);
    run->next.line = resume;
    return ok && amounts_load(run->ctx, &run->measure, &run->amount, found->links->start, run->live.count);
}

typedef enum { GOING_ON, ANSWERED, DECLINED } progress;

static bool cross_zone(sweeper *run, zone lines, const count_options *options, mpz_t answer,
                       progress *state) {
    const zones *repeats = machine_zones(run->rules);
    int64_t turns = turns_of(repeats, lines), resume = lines.first + turns * repeats->period,
            all = machine_order(run->rules)->lines;
    if (!sweep_to(run, lines.first) || !sweep_size(run))
        return context_ok(run->ctx);
    closure found;
    if (!closure_find(run, repeats->period, limits_for(options, turns), &found)) {
        closure_free(run->ctx, &found);
        return false;
    }
    bool ok = true;
    if (found.outcome != CLOSED && (endless(&found, turns) || options->method != METHOD_AUTO)) {
        ok = strip_refuse(run->ctx, run->rules);
    } else if (!pays(&found, turns, options)) {
        *state = lines.end - lines.first > all / 2 ? DECLINED : GOING_ON;
    } else if (all - resume <= LONGEST_TAIL) {
        ok = jump_to_end(run, &found, turns, resume, options, answer);
        *state = ANSWERED;
    } else {
        ok = jump_over(run, &found, turns, resume);
    }
    closure_free(run->ctx, &found);
    return ok;
}

bool far_count(ways_context *ctx, const problem *question, const count_options *options, bool by_columns,
               mpz_t answer, bool *declined) {
    sweeper run;
    progress state = GOING_ON;
    bool unsure,
        ok = sweep_open(ctx, &run, question, sweep_shape(question, by_columns, false), options->modulus);
    const zones *repeats = ok ? machine_zones(run.rules) : NULL;
    ok = ok && sweep_check_length(&run, true);
    for (size_t k = 0; ok && state == GOING_ON && k < repeats->repeating.count; k++)
        if (is_long(repeats, repeats->repeating.at[k], options))
            ok = cross_zone(&run, repeats->repeating.at[k], options, answer, &state);
    if (ok && state == GOING_ON)
        ok = sweep_to(&run, machine_order(run.rules)->lines) && sweep_check_faults(&run, &unsure) &&
             sweep_answer(&run, answer);
    *declined = state == DECLINED;
    sweep_close(&run);
    return ok;
}
