#include "count/far/far.h"

#include "count/chain/queues.h"
#include "count/costs.h"
#include "count/far/priced/turns.h"

#include <math.h>

/* More additions than any sweep will live to make. */
static const double ENDLESS = 1e14;

static int64_t turns_of(const zones *repeats, zone lines) {
    return (lines.end - lines.first) / repeats->period;
}

static bool is_long(const zones *repeats, zone lines, const count_options *options) {
    return turns_of(repeats, lines) >= (options->method == METHOD_AUTO ? FEWEST_TURNS : 1);
}

static bool numbers_grow(const measure *how) {
    return how->modulus == EXACT && how->kind != MEASURE_BEST && how->kind != MEASURE_WEIGHT_FLOAT;
}

static double sweep_seconds(const closure *found, int64_t turns, const measure *how) {
    return FAR_ADD_SECONDS * ((double)found->branches + 20) * (double)turns *
           (numbers_grow(how) ? 1 + (double)turns / 512 : 1);
}

static double jump_seconds(const count_attempt *attempt, size_t states, size_t entries, int64_t turns) {
    semiring ring = priced_ring(attempt->ctx, &attempt->measure);
    return turns_seconds(&ring, states, entries, turns);
}

/* The same once the states are known, which may show that they stand in queues. */
static double closed_seconds(const count_attempt *attempt, const closure *found, int64_t turns) {
    double seconds = jump_seconds(attempt, found->states, found->branches, turns);
    queues *queued =
        found->links && measure_is_count(&attempt->measure) ? queues_new(attempt->ctx, found->links) : NULL;
    if (queued)
        seconds =
            fmin(seconds, queues_seconds(queued, turns) *
                              (numbers_grow(&attempt->measure) ? 1 + fmin((double)turns, 1e8) / 512 : 1));
    queues_free(queued);
    return seconds;
}

/* While states keep coming, a sweep's time grows as the square of the turns, and so may the closure's depth.
 */
static closure_limits limits_for(const count_options *options, int64_t turns) {
    closure_limits limits = CLOSURE_UNLIMITED;
    if (options->method == METHOD_AUTO)
        limits.most_turns =
            MAX(turns / 4, MIN(turns, INT32_MAX) * MIN(turns, INT32_MAX) / SWEPT_FOR_A_FOUND_TURN);
    return limits;
}

static bool pays(const closure *found, int64_t turns, const count_attempt *attempt) {
    return found->outcome == CLOSED &&
           (attempt->options->method != METHOD_AUTO ||
            closed_seconds(attempt, found, turns) < sweep_seconds(found, turns, &attempt->measure));
}

static bool endless(const closure *found, int64_t turns) {
    return (double)found->branches * (double)turns > ENDLESS;
}

static double line_transitions(const count_attempt *attempt) {
    const count_plan *plan = &attempt->plan;
    return MAX(plan->transitions, 2) * plan->states *
           (double)order_of(attempt->question, plan->by_columns).width;
}

/* States that have not been listed may fall together before the jump, so only the listing is sure. */
bool far_foretell(count_attempt *attempt) {
    attempt->plan.transitions = fmin(attempt->plan.transitions, attempt->plan.states);
    double each_line = line_transitions(attempt);
    if (attempt->plan.at_least && (each_line > TRIAL_WORK || !numbers_grow(&attempt->measure)))
        attempt->plan.seconds = FAR_FIND_SECONDS * each_line;
    return true;
}

bool far_beats(count_attempt *attempt, const count_plan *rival) {
    count_plan *plan = &attempt->plan;
    order sweep = order_of(attempt->question, plan->by_columns);
    plan->states = fmax(plan->states, rival->states);
    plan->bytes = plan->states * SWEEP_STATE_BYTES * (double)sweep.width;
    double each_line = line_transitions(attempt);
    plan->seconds = plan->states > (double)CLOSURE_UNLIMITED.most_states
                        ? ENDLESS * ENDLESS
                        : FAR_FIND_SECONDS * each_line +
                              jump_seconds(attempt, (size_t)plan->states, (size_t)each_line, sweep.lines);
    bool brief = !measure_is_count(&attempt->measure) && rival->seconds < BRIEF_SWEEP_SECONDS;
    return (!brief && plan->seconds < rival->seconds) || sweep.lines > (int64_t)1 << 32;
}

static bool plan_zone(count_attempt *attempt, zone lines) {
    sweeper *run = attempt->kept;
    count_plan *plan = &attempt->plan;
    const zones *repeats = machine_zones(run->compiled);
    int64_t turns = turns_of(repeats, lines);
    closure_limits limits = limits_for(attempt->options, turns);
    closure found = {.outcome = TOO_MANY_BRANCHES};
    limits.most_branches = TRIAL_WORK;
    limits.branches_for_a_turn = THIN_TURN;
    bool waits = !measure_is_count(&attempt->measure) && attempt->options->method == METHOD_AUTO &&
                 turns < SWEPT_FIRST_TURNS;
    bool ok = waits || (sweep_try(run, lines.first, TRIAL_WORK) &&
                        (run->next.line < lines.first || closure_find(run, repeats->period, limits, &found)));
    plan->states = (double)MAX(found.states, run->peak);
    plan->transitions = found.followed ? (double)found.branches / (double)found.followed
                                       : (double)machine_problem(run->compiled)->symbols.count;
    plan->at_least = found.outcome != CLOSED || numbers_grow(&attempt->measure);
    plan->bytes = (double)found.branches * 4 * sizeof(chain_entry);
    bool unrivalled = !measure_is_count(&attempt->measure) && turns >= UNRIVALLED_TURNS;
    plan->seconds = found.outcome == CLOSED || unrivalled ? closed_seconds(attempt, &found, turns) : -1;
    plan->applies =
        ok && (found.outcome == TOO_MANY_BRANCHES || pays(&found, turns, attempt) || endless(&found, turns));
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
    sweep_options options = sweep_usual(question, by_columns, false, attempt->measure);
    options.measure = measure_counting(1);
    options.no_ranges = !measure_is_count(&attempt->measure);
    if (!run || !sweep_open(attempt->ctx, run, question, options))
        return false;
    const zones *repeats = machine_zones(run->compiled);
    zone longest = {0};
    for (size_t k = 0; k < repeats->repeating.count; k++)
        if (turns_of(repeats, repeats->repeating.at[k]) > turns_of(repeats, longest))
            longest = repeats->repeating.at[k];
    return !longest.end || !is_long(repeats, longest, attempt->options) || plan_zone(attempt, longest);
}

void far_release(count_attempt *attempt) {
    sweep_close(attempt->kept);
    memory_free(attempt->ctx, attempt->kept);
}

static bool check_faults(sweeper *run, const closure *found, int64_t turns, const uint32_t *faults) {
    uint8_t *present = NULL;
    bool ok = true;
    for (size_t k = 0; ok && k < found->states; k++) {
        if (faults[k] == NO_ID)
            continue;
        present =
            present ? present : closure_presence(run->ctx, run->compiled, found, run->live.count, turns);
        ok = present && (!present[k] || diagram_fail(run->states, faults[k]));
    }
    memory_free(run->ctx, present);
    return ok;
}

static chain_method chain_method_of(const count_options *options) {
    return options->method == METHOD_MATRIX       ? CHAIN_MATRIX
           : options->method == METHOD_RECURRENCE ? CHAIN_RECURRENCE
                                                  : CHAIN_BEST;
}

static bool jump_to_end(sweeper *run, closure *found, int64_t turns, int64_t resume,
                        const count_options *options, mpz_t answer) {
    uint32_t *faults = memory_new(run->ctx, found->states, sizeof *faults);
    bool ok = faults &&
              closure_finish(run, resume, found->numbers.at, found->states, found->links->finish, faults) &&
              check_faults(run, found, turns, faults) &&
              chain_term(run->ctx, found->links, turns, chain_method_of(options), answer);
    memory_free(run->ctx, faults);
    return ok;
}

static bool jump_over(sweeper *run, closure *found, int64_t turns, int64_t resume) {
    uint8_t *present = closure_presence(run->ctx, run->compiled, found, run->live.count, turns);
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

/* One long zone: so many turns from its first line on, and then the line `resume`. */
typedef struct {
    zone lines;
    int64_t period, turns, resume;
    bool is_last; /* what follows is short */
    closure_limits limits;
    closure found;
} crossing;

typedef enum { GOING_ON, ANSWERED, DECLINED } progress;

static crossing crossing_of(const count_attempt *attempt, zone lines) {
    const machine *compiled = ((const sweeper *)attempt->kept)->compiled;
    const zones *repeats = machine_zones(compiled);
    int64_t turns = turns_of(repeats, lines), resume = lines.first + turns * repeats->period;
    return (crossing){lines,
                      repeats->period,
                      turns,
                      resume,
                      machine_order(compiled)->lines - resume <= LONGEST_TAIL,
                      .limits = limits_for(attempt->options, turns)};
}

/* Whether to jump with the closure that was found. If not, the count goes on plainly, declines or fails. */
static bool worth_jumping(const count_attempt *attempt, const crossing *over, progress *now) {
    const machine *compiled = ((const sweeper *)attempt->kept)->compiled;
    if (over->found.outcome != CLOSED &&
        (endless(&over->found, over->turns) || attempt->options->method != METHOD_AUTO))
        return closure_refuse(attempt->ctx, compiled);
    if (pays(&over->found, over->turns, attempt))
        return true;
    if (over->lines.end - over->lines.first > machine_order(compiled)->lines / 2)
        *now = DECLINED;
    return false;
}

static progress count_across(const count_attempt *attempt, crossing *over, mpz_t answer) {
    sweeper *run = attempt->kept;
    progress now = GOING_ON;
    if (!sweep_to(run, over->lines.first) || !sweep_size(run) ||
        !closure_find(run, over->period, over->limits, &over->found) || !worth_jumping(attempt, over, &now))
        return now;
    if (over->is_last)
        (void)jump_to_end(run, &over->found, over->turns, over->resume, attempt->options, answer);
    else
        (void)jump_over(run, &over->found, over->turns, over->resume);
    return over->is_last ? ANSWERED : GOING_ON;
}

/* A fault that the tail may lead to is real only if an outcome gets there, which a jump tells. */
static progress price_across(const count_attempt *attempt, crossing *over, priced_sweep *run,
                             priced_layer *layer, measured *found) {
    closure_origin origin = {run->compiled, run->states, over->lines.first, &layer->live};
    chain_method method = chain_method_of(attempt->options);
    progress now = GOING_ON;
    if (!priced_to(run, layer, over->lines.first) || !layer->live.count ||
        !closure_from(attempt->ctx, origin, over->period, over->limits, &over->found) ||
        !worth_jumping(attempt, over, &now))
        return now;
    priced_turns turn;
    uint32_t fault_state = NO_ID;
    if (turns_new(run, layer, &over->found, &turn) &&
        (!over->is_last || turns_end_at(&turn, over->resume, &fault_state))) {
        now = over->is_last && fault_state == NO_ID ? ANSWERED : GOING_ON;
        (void)(now == ANSWERED ? turns_term(&turn, over->turns, method, found)
                               : turns_jump(&turn, &over->found, over->turns, method, layer));
        layer->line = over->resume;
    }
    turns_free(&turn);
    return now;
}

/* It counts if there is no priced sweep. */
static progress cross_zones(const count_attempt *attempt, priced_sweep *run, priced_layer *layer,
                            measured *found) {
    const zones *repeats = machine_zones(((const sweeper *)attempt->kept)->compiled);
    progress now = GOING_ON;
    for (size_t k = 0; now == GOING_ON && context_ok(attempt->ctx) && k < repeats->repeating.count; k++) {
        crossing over = crossing_of(attempt, repeats->repeating.at[k]);
        if (is_long(repeats, over.lines, attempt->options))
            now = run ? price_across(attempt, &over, run, layer, found)
                      : count_across(attempt, &over, mpq_numref(found->sum));
        closure_free(attempt->ctx, &over.found);
    }
    return context_ok(attempt->ctx) ? now : ANSWERED;
}

static progress count_all(const count_attempt *attempt, measured *found) {
    sweeper *run = attempt->kept;
    progress now = sweep_restart(run, attempt->measure) ? cross_zones(attempt, NULL, NULL, found) : ANSWERED;
    bool unsure;
    if (now == GOING_ON && sweep_to(run, machine_order(run->compiled)->lines) &&
        sweep_check_faults(run, &unsure))
        (void)sweep_read(run, found);
    return now;
}

/* Floats with negative weights are summed again without the signs, which bounds their error. */
static progress price_all(const count_attempt *attempt, bool absolute, measured *found) {
    const sweeper *planned = attempt->kept;
    priced_sweep run;
    priced_layer layer;
    priced_open(attempt->ctx, &run, planned->compiled, planned->states, &attempt->measure);
    run.prunes = planned->prunes;
    run.absolute = absolute;
    progress now =
        priced_layer_new(&run, &layer, NULL) ? cross_zones(attempt, &run, &layer, found) : ANSWERED;
    if (now == GOING_ON && priced_to(&run, &layer, machine_order(run.compiled)->lines))
        (void)priced_read_layer(&run, &layer, found);
    priced_layer_free(&run, &layer);
    priced_close(&run);
    if (now == DECLINED || !context_ok(attempt->ctx) || absolute || !run.ring.precision || !run.met_negative)
        return now;
    measured sizes;
    measured_init(&sizes);
    now = price_all(attempt, true, &sizes);
    /* What is far below the error is taken for 0, and is covered by the bound's spare factor. */
    int128 shift = found->exponent - sizes.exponent, longest = 4 * (int128)run.ring.precision;
    if (shift < -longest)
        mpq_set_ui(found->sum, 0, 1);
    else if (mpq_sgn(found->sum))
        (shift < 0 ? mpq_div_2exp : mpq_mul_2exp)(found->sum, found->sum,
                                                  (mp_bitcnt_t)(shift < 0 ? -shift : shift));
    mpq_swap(found->error, sizes.error);
    found->exponent = sizes.exponent;
    measured_clear(&sizes);
    return now;
}

count_ending far_run(count_attempt *attempt, measured *found) {
    sweeper *run = attempt->kept;
    progress now = GOING_ON;
    if (sweep_check_length(run, true) && measure_is_count(&attempt->measure))
        now = count_all(attempt, found);
    else if (context_ok(run->ctx) && sweep_number_states(run))
        now = price_all(attempt, false, found);
    return !context_ok(run->ctx) ? RUN_FAILED : now == DECLINED ? RUN_DECLINED : RUN_DONE;
}
