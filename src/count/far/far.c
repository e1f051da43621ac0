#include "count/far/far.h"

#include "count/costs.h"
#include "count/far/closure.h"

#include <math.h>
#include <string.h>

/* A zone is worth a closure from so many periods; a tail is worth running backwards up to so many lines. */
enum { FEWEST_TURNS = 128, LONGEST_TAIL = 1 << 12, MOST_PRESENCE_TURNS = 1 << 20 };

/* More additions than any sweep will live to make. */
static const double ENDLESS = 1e14;

static int64_t turns_of(const zones *repeats, zone lines) {
    return (lines.end - lines.first) / repeats->period;
}

static bool is_long(const zones *repeats, zone lines, const count_options *options) {
    return turns_of(repeats, lines) >= (options->method == METHOD_AUTO ? FEWEST_TURNS : 1);
}

static double sweep_seconds(const closure *found, int64_t turns, uint64_t modulus) {
    return FAR_ADD_SECONDS * ((double)found->branches + 20) * (double)turns *
           (modulus == EXACT ? 1 + (double)turns / 512 : 1);
}

static closure_limits limits_for(const count_options *options, int64_t turns) {
    closure_limits limits = CLOSURE_UNLIMITED;
    limits.most_turns = options->method == METHOD_AUTO ? turns / 4 : INT64_MAX;
    return limits;
}

static bool pays(const closure *found, int64_t turns, const count_options *options) {
    return found->outcome == CLOSED &&
           (options->method != METHOD_AUTO ||
            chain_seconds(found->states, found->branches, turns, options->modulus) <
                sweep_seconds(found, turns, options->modulus));
}

static bool endless(const closure *found, int64_t turns) {
    return (double)found->branches * (double)turns > ENDLESS;
}

bool far_beats(count_attempt *attempt, const count_plan *rival) {
    count_plan *plan = &attempt->plan;
    order sweep = order_of(attempt->question, plan->by_columns);
    plan->states = fmax(plan->states, rival->states);
    plan->bytes = plan->states * SWEEP_STATE_BYTES * (double)sweep.width;
    double each_line = MAX(plan->transitions, 2) * plan->states * (double)sweep.width;
    plan->seconds =
        plan->states > (double)CLOSURE_UNLIMITED.most_states
            ? ENDLESS * ENDLESS
            : FAR_FIND_SECONDS * each_line + chain_seconds((size_t)plan->states, (size_t)each_line,
                                                           sweep.lines, attempt->measure.modulus);
    return plan->seconds < rival->seconds || sweep.lines > (int64_t)1 << 32;
}

static bool plan_zone(sweeper *run, zone lines, const count_options *options, count_plan *plan) {
    const zones *repeats = machine_zones(run->compiled);
    int64_t turns = turns_of(repeats, lines);
    closure_limits limits = limits_for(options, turns);
    closure found = {.outcome = TOO_MANY_BRANCHES};
    limits.most_branches = TRIAL_WORK;
    bool ok = sweep_try(run, lines.first, TRIAL_WORK) &&
              (run->next.line < lines.first || closure_find(run, repeats->period, limits, &found));
    plan->states = (double)MAX(found.states, run->peak);
    plan->transitions = found.followed ? (double)found.branches / (double)found.followed
                                       : (double)machine_problem(run->compiled)->symbols.count;
    plan->at_least = found.outcome != CLOSED || options->modulus == EXACT;
    plan->bytes = (double)found.branches * 4 * sizeof(chain_entry);
    plan->seconds =
        found.outcome == CLOSED ? chain_seconds(found.states, found.branches, turns, options->modulus) : -1;
    plan->applies =
        ok && (found.outcome == TOO_MANY_BRANCHES || pays(&found, turns, options) || endless(&found, turns));
    closure_free(run->ctx, &found);
    return ok;
}

/* The plan needs only the states, so it counts modulo 1. */
bool far_plan(count_attempt *attempt) {
    const problem *question = attempt->question;
    bool by_columns = attempt->plan.by_columns;
    if (order_of(question, by_columns).lines < FEWEST_TURNS && attempt->options->method == METHOD_AUTO)
        return true;
    sweeper *run = attempt->kept = memory_new(attempt->ctx, 1, sizeof *run);
    if (!run || !sweep_open(attempt->ctx, run, question,
                            sweep_usual(question, by_columns, false, measure_counting(1))))
        return false;
    const zones *repeats = machine_zones(run->compiled);
    zone longest = {0};
    for (size_t k = 0; k < repeats->repeating.count; k++)
        if (turns_of(repeats, repeats->repeating.at[k]) > turns_of(repeats, longest))
            longest = repeats->repeating.at[k];
    return !longest.end || !is_long(repeats, longest, attempt->options) ||
           plan_zone(run, longest, attempt->options, &attempt->plan);
}

void far_release(count_attempt *attempt) {
    sweep_close(attempt->kept);
    memory_free(attempt->ctx, attempt->kept);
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
        ok = (turn < MOST_PRESENCE_TURNS || fail_at(ctx, WAYS_LIMIT, machine_blame(run->compiled),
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
              closure_finish(run, resume, found->numbers.at, found->states, found->links->finish, faults) &&
              check_faults(run, found->links, turns, faults) &&
              chain_term(run->ctx, found->links, turns, method, answer);
    memory_free(run->ctx, faults);
    return ok;
}

static bool jump_over(sweeper *run, closure *found, int64_t turns, int64_t resume) {
    uint8_t *present = find_presence(run, found->links, turns);
    bool ok = present && chain_advance(run->ctx, found->links, turns);
    size_t count = 0;
    for (size_t k = 0; ok && k < found->states; k++) {
        if (!present[k])
            continue;
        mpz_swap(found->links->start[count], found->links->start[k]);
        found->numbers.at[count++] = found->numbers.at[k];
    }
    memory_free(run->ctx, present);
    return ok && sweep_jump(run, resume, found->numbers.at, found->links->start, count);
}

/* True if the count has ended in the zone, in any of the three ways. */
static bool cross_zone(sweeper *run, zone lines, const count_options *options, mpz_t answer, bool *declined) {
    const zones *repeats = machine_zones(run->compiled);
    int64_t turns = turns_of(repeats, lines), resume = lines.first + turns * repeats->period,
            all = machine_order(run->compiled)->lines;
    if (!sweep_to(run, lines.first) || !sweep_size(run))
        return !context_ok(run->ctx);
    closure found;
    bool answered = false;
    if (closure_find(run, repeats->period, limits_for(options, turns), &found)) {
        if (found.outcome != CLOSED && (endless(&found, turns) || options->method != METHOD_AUTO))
            (void)closure_refuse(run->ctx, run->compiled);
        else if (!pays(&found, turns, options))
            *declined = lines.end - lines.first > all / 2;
        else if (all - resume <= LONGEST_TAIL)
            answered = jump_to_end(run, &found, turns, resume, options, answer);
        else
            (void)jump_over(run, &found, turns, resume);
    }
    closure_free(run->ctx, &found);
    return answered || *declined || !context_ok(run->ctx);
}

count_ending far_run(count_attempt *attempt, measured *found) {
    mpz_ptr answer = mpq_numref(found->sum);
    sweeper *run = attempt->kept;
    const zones *repeats = machine_zones(run->compiled);
    bool declined = false, unsure,
         ended = !sweep_check_length(run, true) || !sweep_restart(run, attempt->measure);
    for (size_t k = 0; !ended && k < repeats->repeating.count; k++)
        ended = is_long(repeats, repeats->repeating.at[k], attempt->options) &&
                cross_zone(run, repeats->repeating.at[k], attempt->options, answer, &declined);
    if (!ended && sweep_to(run, machine_order(run->compiled)->lines) && sweep_check_faults(run, &unsure))
        (void)sweep_answer(run, answer);
    return !context_ok(run->ctx) ? RUN_FAILED : declined ? RUN_DECLINED : RUN_DONE;
}
