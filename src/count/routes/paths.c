/* Chooses how paths are counted: by a chain, by the vector kernel, by the plain pass, or in a network. */
#include "count/routes/paths.h"

#include "count/costs.h"
#include "count/routes/bands.h"
#include "count/routes/far.h"
#include "count/routes/network/routes.h"
#include "count/routes/rows/rowwise.h"

#include <assert.h>
#include <string.h>

/* Below these, looking for a chain takes longer than it could save: its recurrence needs twice as many lines
 * as it has states, and each of those lines costs more than a row does. */
static const double SECONDS_WORTH_A_CHAIN = 5e-4, LENGTH_OVER_WIDTH = 8;

static const double CELLS_WORTH_COLUMNS = 1e4, CELLS_VISITED_AT_ONCE = 1e8;

/* Whole rows pay from this width, and then make an addition about so many times faster. */
enum { NARROWEST_ROWWISE = 32, ROWWISE_GAIN = 4 };

static bool has_cells(const problem *question) {
    return question->rows && question->columns;
}

static bool is_by_rows(count_method method) {
    return method == METHOD_AUTO || method == METHOD_PATHS;
}

static map_source held_map(const problem *question) {
    size_t map = question->model->map;
    const array *held = map == SIZE_MAX ? NULL : question->bindings[map].array;
    if (!held || !held->characters)
        return (map_source){0};
    return (map_source){.held = held->characters, .rows = held->rows, .columns = held->columns};
}

static bool goes_rowwise(const paths_pass *pass) {
    return pass->view.question->columns >= NARROWEST_ROWWISE && rowwise_serves(&pass->view, pass->modulus);
}

static count_plan plan_rows(const paths_pass *pass) {
    const problem *question = pass->view.question;
    double rows = (double)question->rows, columns = (double)question->columns, kept = 1, planes = 1;
    for (size_t k = 0; k < pass->view.fixed.count; k++) {
        kept = MAX(kept, MIN((double)pass->view.fixed.at[k].down + 1, rows));
        planes += pass->view.fixed.at[k].slides;
    }
    double limbs = pass->modulus == EXACT ? (rows + columns) / 128 : 0; /* about a bit a step, half way */
    double per_cell = (double)(question->moves.count + 2) * (PATHS_ADD_SECONDS + limbs * PATHS_LIMB_SECONDS);
    per_cell /= goes_rowwise(pass) ? ROWWISE_GAIN : 1;
    count_plan plan = {.applies = true, .method = METHOD_PATHS, .states = columns * kept * planes};
    plan.seconds =
        rows * (PATHS_ROW_SECONDS + columns * (paths_bands_apply(pass) ? PATHS_LANE_SECONDS : per_cell));
    plan.bytes = plan.states * sizeof(uint64_t) * (1 + limbs);
    return plan;
}

static bool may_chain(const problem *question) {
    order sweep = order_of_outcomes(question);
    return (double)sweep.lines > LENGTH_OVER_WIDTH * (double)sweep.width;
}

/* *obstacle is what keeps a chain from applying, if that is known. */
static bool plan_pass(const paths_pass *pass, const count_options *options, count_plan *plan,
                      span *obstacle) {
    *plan = plan_rows(pass);
    *obstacle = (span){0};
    if (!has_cells(pass->view.question))
        return true;
    plan->applies = is_by_rows(options->method);
    bool forced = options->method == METHOD_MATRIX || options->method == METHOD_RECURRENCE;
    bool promising = options->method == METHOD_AUTO && plan->seconds > SECONDS_WORTH_A_CHAIN &&
                     may_chain(pass->view.question);
    if (pass->map.in || !(forced || promising))
        return true;
    count_plan far;
    if (!paths_far_plan(&pass->view, options, &far, obstacle))
        return false;
    if (far.applies && (forced || far.seconds < plan->seconds ||
                        (far.bytes < plan->bytes && plan->bytes > (double)memory_available(pass->view.ctx))))
        *plan = far;
    return true;
}

static bool needs_network(const count_attempt *attempt) {
    const model *parsed = attempt->question->model;
    return !measure_is_count(&attempt->measure) || attempt->measure.duties.statistic ||
           attempt->options->method == METHOD_SWEEP || parsed->weights.count || goal_is_best(&parsed->goal) ||
           !paths_are_plain(attempt->ctx, attempt->question);
}

bool paths_plan(count_attempt *attempt) {
    const problem *question = attempt->question;
    if (question->model->family != FAMILY_PATHS)
        return true;
    if (needs_network(attempt))
        return routes_plan(attempt);
    paths_pass pass;
    span obstacle;
    bool done =
        paths_pass_open(attempt->ctx, question, attempt->options->modulus, held_map(question), &pass) &&
        plan_pass(&pass, attempt->options, &attempt->plan, &obstacle);
    paths_pass_close(&pass);
    return done;
}

static bool refuse_size(const paths_view *view, span obstacle) {
    if (obstacle.source)
        return fail_at(view->ctx, WAYS_LIMIT, obstacle,
                       "the map has too many cells to visit, and this keeps its lines from repeating\n"
                       "a very long map may depend on position only near fixed places, or through `%%`");
    return fail_at(view->ctx, WAYS_LIMIT, view->question->model->shape,
                   "the map has too many cells to visit\nonly one side can be very long, with short moves");
}

static bool count_cells(paths_pass *pass, const count_attempt *attempt, mpz_t answer) {
    const count_options *options = attempt->options;
    const problem *question = pass->view.question;
    count_plan plan;
    span obstacle;
    /* The first row is read before anything is allocated, as the input may only claim to be large. */
    if (!map_next_row(&pass->map, &pass->first_row) || !plan_pass(pass, options, &plan, &obstacle))
        return false;
    if (!plan.applies)
        return fail_at(pass->view.ctx, WAYS_LIMIT, obstacle.source ? obstacle : question->model->shape,
                       "the method `%s` cannot count these paths\nleave out --method, and one is chosen",
                       attempt->wanted);
    if (plan.method != METHOD_PATHS)
        return paths_count_far(&pass->view, options, answer, &pass->seen);
    if (!pass->map.in && (double)question->rows * (double)question->columns > PATHS_MOST_CELLS)
        return refuse_size(&pass->view, obstacle);
    return paths_bands_apply(pass) ? paths_count_bands(pass, answer)
           : goes_rowwise(pass)    ? paths_count_rowwise(pass, answer)
                                   : paths_count_plain(pass, answer);
}

static bool skip_other_rows(map_source *map) {
    for (const uint32_t *codes; map->in && map->columns && map->rows_taken < map->rows;)
        if (!map_next_row(map, &codes))
            return false;
    return true;
}

static bool count_with_map(const count_attempt *attempt, map_source map, mpz_t answer) {
    const problem *question = attempt->question;
    paths_pass pass;
    mpz_set_ui(answer, 0);
    bool done = paths_pass_open(attempt->ctx, question, attempt->options->modulus, map, &pass) &&
                (!has_cells(question) || count_cells(&pass, attempt, answer)) && skip_other_rows(&pass.map);
    if (done && has_cells(question))
        paths_warn_of_marks(&pass.view, pass.seen);
    paths_pass_close(&pass);
    return done;
}

/* The plain pass would ask such a condition a cell at a time. */
static bool has_many_conditions(const problem *question) {
    double cells = (double)question->rows * (double)question->columns;
    bool found = false;
    for (const move *own = question->moves.at; own < LIST_END(&question->moves); own++)
        found |= own->form->from.kind == PLACE_WHERE &&
                 (lowered_of(own->form->from.condition)->uses & BOTH_AXES) == BOTH_AXES;
    return found && cells >= CELLS_WORTH_COLUMNS && (cells <= CELLS_VISITED_AT_ONCE || !may_chain(question));
}

/* A move whose offsets vary is only found to go backwards on the way. */
count_ending paths_run(count_attempt *attempt, measured *found) {
    ways_context *ctx = attempt->ctx;
    if (needs_network(attempt))
        return routes_run(attempt, found);
    if (attempt->options->method == METHOD_AUTO && has_many_conditions(attempt->question) &&
        routes_run_directly(attempt, found))
        return RUN_DONE;
    if (context_ok(ctx) && count_with_map(attempt, held_map(attempt->question), mpq_numref(found->sum)))
        return RUN_DONE;
    if (ctx->status != WAYS_LIMIT || ctx->out_of_memory)
        return RUN_FAILED;
    char refusal[MESSAGE_SIZE];
    memcpy(refusal, ctx->message, sizeof refusal);
    context_recover(ctx);
    if (paths_stray_backwards(ctx, attempt->question))
        return routes_run(attempt, found);
    context_record(ctx, WAYS_LIMIT, refusal);
    return RUN_FAILED;
}

bool paths_can_stream(const model *parsed) {
    return parsed->family == FAMILY_PATHS && parsed->map != SIZE_MAX &&
           parsed->parameters.at[parsed->map].only_on;
}

bool paths_count_stream(ways_context *ctx, const problem *question, const count_options *options,
                        input_reader *in, int64_t map_rows, int64_t map_columns, mpz_t answer) {
    assert(is_by_rows(options->method));
    return count_with_map(&(count_attempt){ctx, question, .options = options},
                          (map_source){.in = in, .rows = map_rows, .columns = map_columns}, answer);
}
