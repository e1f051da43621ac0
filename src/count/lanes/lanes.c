#include "count/lanes/lanes.h"

#include "count/costs.h"
#include "count/lanes/carried/carried.h"
#include "count/lanes/counts/counts.h"
#include "count/lanes/counts/weights.h"
#include "count/lanes/passes.h"

#include <math.h>

typedef struct {
    sums parts;
    stages walk;
} lanes_work;

bool lanes_plan(count_attempt *attempt) {
    ways_context *ctx = attempt->ctx;
    const problem *question = attempt->question;
    double cells = (double)question->rows * (double)question->columns;
    if (question->model->family == FAMILY_TILES || !question->symbols.count || cells > LANES_MOST_CELLS)
        return true;
    if (measure_is_count(&attempt->measure)) {
        if (counts_may_apply(attempt) && (attempt->kept = memory_new(ctx, 1, sizeof(lane_counter))))
            counts_plan(attempt->kept, attempt);
        return context_ok(ctx);
    }
    lanes_work *work = attempt->kept = memory_new(ctx, 1, sizeof *work);
    if (work && attempt->measure.kind != MEASURE_BEST) {
        weights_plan(&work->parts, &work->walk, attempt);
        return context_ok(ctx);
    }
    const sums *parts = work ? &work->parts : NULL;
    if (!work || !sums_find(ctx, &work->parts, question, order_of(question, attempt->plan.by_columns),
                            attempt->measure.minimizes))
        return context_ok(ctx);
    bool wanted =
        attempt->options->method == METHOD_LANES || parts->varies ||
        (parts->tally_count && question->model->family == FAMILY_SEQUENCE && cells <= LANES_MOST_ALIKE_CELLS);
    attempt->plan.applies = wanted && stages_open(ctx, &work->walk, parts);
    attempt->plan.states = 1;
    attempt->plan.seconds = cells * LANES_CELL_SECONDS;
    attempt->plan.at_least = true;
    return context_ok(ctx);
}

static void foretell_boxes(count_attempt *attempt, stages *walk) {
    course route;
    if (course_find(&route, walk) && route.costed && !route.hopeless) {
        dense_layout layout = dense_choose(&route);
        double bytes = 2 * layout.numbers * sizeof(int64_t);
        if (bytes <= (double)memory_available(attempt->ctx)) {
            attempt->plan.states = layout.numbers;
            attempt->plan.seconds += layout.work * LANES_NUMBER_SECONDS;
            attempt->plan.bytes = bytes;
            attempt->plan.at_least = false;
        }
    }
    course_free(attempt->ctx, &route);
}

/* The rows of a list cannot be foretold, so with registers the plan stays a bound. */
bool lanes_foretell(count_attempt *attempt) {
    lanes_work *work = attempt->kept;
    if (attempt->measure.kind != MEASURE_BEST || work->parts.variables & REGISTER_BITS)
        return true;
    stages *walk = &work->walk;
    if (work->parts.tally_count && (double)walk->cells <= LANES_MOST_ALIKE_CELLS) {
        foretell_boxes(attempt, walk);
    } else if (!work->parts.tally_count && stages_advance(walk)) {
        attempt->plan.states = MAX(walk->last->nodes_before, 1);
        attempt->plan.seconds += (double)walk->cells * (double)walk->last->edge_count * NODES_EDGE_SECONDS;
        attempt->plan.at_least = false;
    }
    return context_ok(attempt->ctx);
}

void lanes_release(count_attempt *attempt) {
    lanes_work *work = attempt->kept;
    if (measure_is_count(&attempt->measure)) {
        counts_free(attempt->ctx, attempt->kept);
    } else {
        stages_close(&work->walk);
        sums_free(attempt->ctx, &work->parts);
    }
    memory_free(attempt->ctx, work);
}

/* How many rows a list will have cannot be foretold, so it gets a share of the time that boxes would take. */
static bool pass_with_tallies(stages *walk, const course *route, int64_t *least) {
    if (route->hopeless)
        return true;
    if (route->costed) {
        dense_layout layout = dense_choose(route);
        double moves = layout.work * LANES_NUMBER_SECONDS * LANES_TRIAL_SHARE / LANES_ROW_SECONDS;
        if (moves > (double)route->runs.count && sparse_pass(walk, route, moves, least))
            return true;
        if (context_ok(walk->ctx) && dense_pass(walk->ctx, route, &layout, least))
            return true;
    }
    return context_ok(walk->ctx) && sparse_pass(walk, route, INFINITY, least);
}

/* A list from which rows are dropped may be far shorter than the register's range. */
static bool pass_with_registers(stages *walk, int64_t *least) {
    unsigned variable;
    bool fills =
        sums_only_register(walk->parts, &variable) && sums_register_trend(walk->parts, variable) == TREND_ANY;
    return kept_pass(walk, least) || (context_ok(walk->ctx) && few_pass(walk, least)) ||
           (context_ok(walk->ctx) && fills && range_pass(walk, least));
}

static bool pass_without_tallies(stages *walk, int64_t *least) {
    return (walk->parts->variables & REGISTER_BITS ? pass_with_registers : single_pass)(walk, least) ||
           (context_ok(walk->ctx) && sparse_pass(walk, NULL, INFINITY, least));
}

static bool find_best(count_attempt *attempt, measured *found) {
    lanes_work *work = attempt->kept;
    stages *walk = &work->walk;
    int64_t least = NO_OUTCOME;
    bool done;
    if (work->parts.tally_count) {
        course route;
        done = course_find(&route, walk) && pass_with_tallies(walk, &route, &least);
        course_free(attempt->ctx, &route);
    } else if (attempt->question->symbols.count > FEW_WINDOWS &&
               neighbour_pass(attempt->ctx, &work->parts, &least)) {
        done = true;
    } else {
        done = context_ok(attempt->ctx) && pass_without_tallies(walk, &least);
    }
    if (!done || least == COLUMN_FAULT)
        return false;
    found->reached = least != NO_OUTCOME;
    found->best = !found->reached ? 0 : attempt->measure.minimizes ? least : -least;
    return true;
}

count_ending lanes_run(count_attempt *attempt, measured *found) {
    bool done = measure_is_count(&attempt->measure)
                    ? counts_run(attempt->kept, attempt, mpq_numref(found->sum))
                : attempt->measure.kind == MEASURE_BEST
                    ? find_best(attempt, found)
                    : weights_run(&((lanes_work *)attempt->kept)->walk, &attempt->measure, found);
    if (!done)
        attempt->obstacle = "there may be a fault, or the states are too many";
    return !context_ok(attempt->ctx) ? RUN_FAILED : done ? RUN_DONE : RUN_DECLINED;
}
