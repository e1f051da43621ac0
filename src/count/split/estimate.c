/* What the split frontier would cost. The first few lines are swept over their first few offsets alone, and
 * the rate at which the states grow with each offset is carried on to the whole width. */
#include "count/split/split.h"

#include "base/threads.h"
#include "count/costs.h"
#include "count/split/symmetry/clauses.h"
#include "count/split/symmetry/torus.h"
#include "count/split/symmetry/trace.h"

#include <math.h>

enum {
    MOST_WIDTH = 4096,
    MOST_LINES = 1 << 24,
    MOST_PRICED_CELLS = 1 << 29,
    SAMPLED_LINES = 10,
    LEAST_COLUMNS = 3,
    MOST_LOOSE_COLUMNS = 8,
    MOST_SAMPLED_STATES = 1 << 15,
};

/* Each column of the middle hides so much of what the two sides have to do with each other. */
static const double LOOSENESS = 1.25;

/* The share of the whole work that may go into sampling, and the most work that is taken into account. */
static const double SAMPLING_SHARE = 0.01, LONG_SECONDS = 2;

/* How many columns each half touches, and how many both do. */
typedef struct {
    double touched[2], shared;
} column_counts;

typedef struct {
    double states;      /* the most at any cell */
    double own;         /* the most values of the left side */
    double own_columns; /* which those speak of */
    double settling;    /* lines until no more are found */
} window_counts;

typedef struct {
    frontier front;
    uint32_t kinds[SAMPLED_LINES];
    size_t lines;
    column_counts halves;     /* for the cut that a count would make */
    window_counts windows[3]; /* the last three, the widest first */
    double transitions_listed, transitions_per_state;
    double rival_seconds; /* there is no use in sampling for longer than this calls for */
} sample;

static column_counts count_columns(const frontier *front) {
    column_counts counts = {0};
    for (size_t field = 0; field < front->field_sides.count; field++) {
        uint32_t sides =
            machine_field(front->compiled, field).kind == FIELD_CELLS ? front->field_sides.at[field] : 0;
        counts.touched[LEFT] += sides >> LEFT & 1;
        counts.touched[RIGHT] += sides >> RIGHT & 1;
        counts.shared += sides >> LEFT & sides >> RIGHT & 1;
    }
    return counts;
}

/* The middle belongs to cells beyond the window too, so it starts afresh with each line. */
static bool carry_over(ways_context *ctx, const sample *probe, const half_states *outputs,
                       half_states *inputs) {
    bool *seen = memory_new(ctx, intern_count(&probe->front.parts[LEFT]), sizeof *seen), ok = seen;
    for (size_t k = 0; ok && k < outputs->count; k++) {
        ok = seen[outputs->at[k].own] || LIST_PUSH(ctx, inputs, (half_state){0, outputs->at[k].own});
        seen[outputs->at[k].own] = true;
    }
    memory_free(ctx, seen);
    return ok;
}

/* How many columns lie under the fields of the left side that are in use. */
static double own_columns(const frontier *front) {
    int64_t first = INT64_MAX, last = -1;
    for (size_t field = 0; field < front->field_sides.count; field++) {
        field_info about = machine_field(front->compiled, field);
        if (front->field_sides.at[field] == 1U << LEFT && about.values > 1 && about.offset >= 0) {
            first = MIN(first, about.offset);
            last = MAX(last, about.offset);
        }
    }
    return last < 0 ? 0 : (double)(last - first + 1);
}

static bool sample_window(sample *probe, size_t width) {
    ways_context *ctx = probe->front.ctx;
    half_dag dag = {0};
    bool ok = frontier_cut(&probe->front, width) && LIST_PUSH(ctx, &dag.inputs, (half_state){0, 0}),
         steady = false;
    window_counts found = {.states = 1, .own = 1};
    for (size_t line = 0; ok && line < probe->lines && !steady; line++) {
        half_dag next = {0};
        ok = half_explore(&probe->front, probe->kinds[line], LEFT, &dag) &&
             carry_over(ctx, probe, &dag.outputs, &next.inputs);
        steady =
            line > 0 && probe->kinds[line] == probe->kinds[line - 1] && next.inputs.count == dag.inputs.count;
        found.settling += (double)next.inputs.count > found.own;
        found.states = fmax(found.states, (double)dag.widest);
        found.own = fmax(found.own, (double)next.inputs.count);
        probe->transitions_listed += (double)dag.transitions.count;
        probe->transitions_per_state =
            fmax(probe->transitions_per_state, (double)dag.transitions.count / (double)(dag.nodes + 1));
        half_dag_free(ctx, &dag);
        dag = next;
    }
    half_dag_free(ctx, &dag);
    found.own_columns = ok ? own_columns(&probe->front) : 0;
    probe->windows[2] = probe->windows[1];
    probe->windows[1] = probe->windows[0];
    probe->windows[0] = found;
    return ok;
}

/* A rule over the whole board has a field in the middle, which goes on gaining values after the sample. */
static double whole_board_values(const machine *compiled) {
    double product = 1;
    for (size_t field = 0; field < machine_field_count(compiled) && machine_has_totals(compiled); field++) {
        field_info about = machine_field(compiled, field);
        if (about.kind == FIELD_RULE && about.offset < 0 && about.values > 2)
            product *= (double)about.values;
    }
    return product;
}

static double tally_terms(const machine *compiled) {
    const tally *total = machine_tally(compiled);
    if (!total)
        return 1;
    double cells = (double)machine_order(compiled)->lines * (double)machine_order(compiled)->width;
    double target = (double)(total->most == INT64_MAX ? total->least : total->most);
    return 1 + (total->rising ? fmax(0, fmin(target, cells)) : cells);
}

/* How many lines are compiled: a run of like lines costs no more once its states have settled. States that
 * take longer to settle in a wider window, such as the columns that hold a rook, never do. */
static double compiled_lines(const sample *probe) {
    const zones *repeats = machine_zones(probe->front.compiled);
    double lines = (double)machine_order(probe->front.compiled)->lines,
           settling = probe->windows[0].settling + 1;
    if (probe->windows[0].settling > fmax(probe->windows[2].settling, 2))
        settling = fmax(settling, (double)probe->front.width / 2);
    for (size_t k = 0; k < repeats->repeating.count; k++) {
        zone alike = repeats->repeating.at[k];
        lines -= fmax(0, (double)(alike.end - alike.first) - (double)repeats->period * settling);
    }
    return lines;
}

/* Weights make an exact answer longer, and products are slower than sums. */
double split_sweeps(const problem *question, const measure *how) {
    double bits = (double)question->rows * (double)question->columns * 0.6;
    double each = (double)lane_slot_bytes(measure_lanes(how)) / (double)lane_slot_bytes(LANE_NARROW);
    if (how->kind == MEASURE_BEST || how->kind == MEASURE_WEIGHT_FLOAT)
        return fmax(each, 1);
    double sweeps = how->modulus == EXACT ? 3 + bits * (how->kind == MEASURE_WEIGHT_EXACT ? 3 : 1) / 31 : 1;
    return sweeps * each * (measure_is_count(how) ? 1 : 2);
}

typedef struct {
    double states, half, sweeps;
} state_counts;

/* The states of so many columns, by the larger of two readings of the widest window. */
static double states_of(const sample *probe, size_t window, double columns) {
    window_counts last = probe->windows[0], earlier = probe->windows[2];
    double ratio = fmax(last.states / earlier.states, earlier.own > 1 ? last.own / earlier.own : 1);
    double rate = fmax(1, window > 1 ? sqrt(ratio) : ratio);
    double by_states = last.states * pow(rate, fmax(0, columns - (double)window - 1));
    double by_own = last.own * pow(rate, fmax(0, columns - last.own_columns));
    return fmin(fmax(by_states, by_own) * whole_board_values(probe->front.compiled), 1e200);
}

static bool may_trace(const sample *probe) {
    const machine *compiled = probe->front.compiled;
    return trace_may_serve(machine_problem(compiled), probe->front.how, machine_order(compiled)->by_columns);
}

static state_counts count_states(const sample *probe, size_t window) {
    const order *sweep = machine_order(probe->front.compiled);
    double width = (double)sweep->width;
    double half = states_of(probe, window, fmax(probe->halves.touched[LEFT], probe->halves.touched[RIGHT]));
    state_counts counts = {states_of(probe, window, width), half, 1};
    if (!may_trace(probe) && !torus_may_unroll(machine_problem(probe->front.compiled), sweep->by_columns))
        return counts;
    double root = sqrt(counts.states);
    return (state_counts){root, sqrt(half), sweep->offsets_wrap ? fmax(1, root / width / 2) : root};
}

static void extrapolate(const sample *probe, size_t window, count_plan *plan) {
    const machine *compiled = probe->front.compiled;
    state_counts counts = count_states(probe, window);
    double width = (double)probe->front.width, lines = (double)machine_order(compiled)->lines;
    double loose = pow(LOOSENESS, fmin(probe->halves.shared, MOST_LOOSE_COLUMNS)), half = counts.half * loose;
    double terms = tally_terms(compiled), numbers = (counts.states * loose + LANES * half) * terms;
    double transitions = half * width * probe->transitions_per_state;
    double slot = (double)lane_slot_bytes(measure_lanes(probe->front.how));
    double line = numbers * (width * probe->transitions_per_state / 2 + 8) * SPLIT_COUNT_SECONDS +
                  2 * SPLIT_PASS_SECONDS;
    double workers = numbers * counts.sweeps > 1e5 ? threads_allowed(probe->front.ctx) : 1;
    plan->states = counts.states;
    plan->bytes = numbers * slot / LANES + half * terms * slot + transitions * TRANSITION_BYTES;
    plan->seconds =
        compiled_lines(probe) * transitions * TRANSITION_SECONDS + lines * width * SPLIT_CELL_SECONDS +
        lines * line * counts.sweeps * split_sweeps(machine_problem(compiled), probe->front.how) / workers;
}

static bool sample_lines(sample *probe) {
    probe->lines = (size_t)MIN(machine_order(probe->front.compiled)->lines, SAMPLED_LINES);
    for (size_t line = 0; line < probe->lines; line++)
        if ((probe->kinds[line] = frontier_line(&probe->front, (int64_t)line)) == NO_ID)
            return false;
    if (!frontier_cut(&probe->front, probe->front.width / 2))
        return false;
    probe->halves = count_columns(&probe->front);
    return true;
}

/* With most of the columns in the middle there is nothing to gain, and the sample tells nothing. */
static bool halves_are_apart(const sample *probe) {
    return 4 * probe->halves.shared <= 3 * (double)probe->front.width;
}

/* A trace has no halves. Rules other than attacks and tiles may not fit in its stencil. */
static bool traces_pairs(const sample *probe) {
    return may_trace(probe) && !machine_problem(probe->front.compiled)->rules.count &&
           machine_zones(probe->front.compiled)->reach < STATE_WORDS / 2;
}

/* Widens the window for as long as a better estimate is worth its cost. */
static void sample_windows(sample *probe, count_plan *plan) {
    probe->front.most_states = MOST_SAMPLED_STATES;
    for (size_t window = 1; window <= probe->front.width && sample_window(probe, window); window++) {
        extrapolate(probe, window, plan);
        plan->applies = true;
        double spent =
            probe->transitions_listed * TRANSITION_SECONDS / fmin(plan->seconds, probe->rival_seconds);
        bool telling = probe->windows[0].own_columns >= LEAST_COLUMNS && probe->windows[0].states > LANES;
        if (window >= LEAST_COLUMNS && spent > (telling ? 1 : 5) * SAMPLING_SHARE)
            return;
    }
}

/* With two symbols and a small limit on their total, few states can occur: no more than the ways to choose so
 * many cells of the frontier. A plain sweep meets only those, but the dense blocks hold all. */
static bool few_states_occur(const machine *compiled, const count_plan *plan) {
    const problem *question = machine_problem(compiled);
    const tally *total = machine_tally(compiled);
    if (!total || !total->rising || question->symbols.count != 2 || question->model->family == FAMILY_TILES ||
        !rule_lowered(question->rules.at[total->rule].form)->blind_to_position)
        return false;
    int64_t cells =
        machine_order(compiled)->width * MAX(1, MIN(machine_zones(compiled)->reach, SAMPLED_LINES));
    double choices = 1, states = 1;
    for (int64_t k = 1; k <= MIN(total->most, cells) && states < plan->states; k++) {
        choices *= (double)(cells - k + 1) / (double)k;
        states += choices;
    }
    return states * SWEEP_SLOWNESS < plan->states;
}

/* A sample of the machine says little about a trace, whose states are far fewer; so they are listed, if that
 * takes a small share of the time. */
static void list_trace(const sample *probe, count_plan *plan) {
    const problem *question = machine_problem(probe->front.compiled);
    double allowed = 5 * SAMPLING_SHARE * fmin(plan->seconds, probe->rival_seconds);
    double most = allowed / (4 * TRANSITION_SECONDS * (double)probe->front.width);
    if (allowed > (double)question->rows * (double)question->columns * PROOF_SECONDS)
        trace_estimate(probe->front.ctx, question, probe->front.how, split_sweeps(question, probe->front.how),
                       (size_t)most, plan);
}

static bool plan_one_way(ways_context *ctx, const problem *question, const count_options *options,
                         const measure *how, bool by_columns, double rival_seconds, count_plan *plan) {
    *plan = (count_plan){.method = METHOD_SPLIT, .by_columns = by_columns};
    order sweep = order_of(question, by_columns);
    if (sweep.width < 2 || sweep.width > MOST_WIDTH || sweep.lines < 1 || sweep.lines > MOST_LINES)
        return true;
    sample probe = {.windows = {{1, 1, 0, 0}, {1, 1, 0, 0}},
                    .rival_seconds = fmin(rival_seconds, LONG_SECONDS)};
    if (frontier_open(ctx, &probe.front, question, how, frontier_options(question, how, by_columns)) &&
        sample_lines(&probe) &&
        (halves_are_apart(&probe) || traces_pairs(&probe) || options->method == METHOD_SPLIT))
        sample_windows(&probe, plan);
    if (plan->applies && may_trace(&probe) && context_ok(ctx))
        list_trace(&probe, plan);
    if (plan->applies && options->method != METHOD_SPLIT && few_states_occur(probe.front.compiled, plan))
        plan->applies = false;
    frontier_close(&probe.front);
    return context_ok(ctx);
}

/* A gain is a score or a weight, but not both. The losses of all the cells must add up in 62 bits. */
bool split_serves(const problem *question, const measure *how) {
    if (question->model->family == FAMILY_SEQUENCE || question->model->family == FAMILY_PATHS ||
        how->duties.statistic)
        return false;
    if (measure_is_count(how))
        return true;
    return (double)question->rows * (double)question->columns < MOST_PRICED_CELLS &&
           !(measure_has_best(how) &&
             (how->duties.averaged || (how->duties.weights && question->weights.count)));
}

bool split_plan(ways_context *ctx, const problem *question, const count_options *options, const measure *how,
                count_plan *plan) {
    *plan = (count_plan){.method = METHOD_SPLIT};
    if (!split_serves(question, how))
        return true;
    bool by_columns = question->rows < question->columns;
    if (!plan_one_way(ctx, question, options, how, by_columns, INFINITY, plan))
        return false;
    /* Lines along the long side can be better if the rules reach further one way, or if that side wraps. */
    int64_t narrow = MIN(question->rows, question->columns), wide = MAX(question->rows, question->columns);
    bool wraps = question->model->wrap_rows != question->model->wrap_columns;
    if (narrow < wide / 4 || (plan->applies && plan->seconds < (wraps ? 0.005 : 0.2)))
        return true;
    count_plan across;
    if (!plan_one_way(ctx, question, options, how, !by_columns, plan->applies ? plan->seconds : INFINITY,
                      &across))
        return false;
    if (across.applies && (!plan->applies || across.seconds < 0.7 * plan->seconds))
        *plan = across;
    return true;
}

bool split_consider(count_attempt *attempt) {
    int64_t narrow = MIN(attempt->question->rows, attempt->question->columns);
    bool wanted =
        attempt->options->method == METHOD_SPLIT || (narrow >= NARROWEST_SPLIT && narrow <= WIDEST_SPLIT);
    return !wanted ||
           split_plan(attempt->ctx, attempt->question, attempt->options, &attempt->measure, &attempt->plan);
}
