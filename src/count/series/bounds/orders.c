/* With zones of S1, S2, ... states, term k is u T1^k M T2^k ... v. It is a sum of products of one entry of
 * each power, so it obeys a recurrence of the order S1 * S2 * ... */
#include "count/series/bounds/orders.h"

#include "base/modular.h"
#include "count/far/closure.h"
#include "count/totals/marks/form.h"
#include "lower/parameters.h"
#include "trellis/cells.h"

/* Replaces the states before line `first` with those that they lead to before line `end`. */
static bool follow(ways_context *ctx, closure_origin from, int64_t end, word_list *live) {
    cell_source cells;
    word_list next = {0};
    bool done = cells_open(ctx, from.compiled, from.states, true, from.line, end - from.line, &cells);
    for (size_t step = 0; done && step < cells.source.steps; step++) {
        next.count = 0;
        for (size_t k = 0; done && k < live->count; k++) {
            transitions out;
            done = cells_leave(&cells.source, step, live->at[k], &out);
            for (size_t t = 0; done && t < out.count; t++)
                done = LIST_PUSH(ctx, &next, out.at[t].to);
        }
        next.count = next.count ? sort_distinct_words(next.at, next.count) : 0;
        SWAP(next, *live);
        done = done && context_poll(ctx, "finding states", -1);
    }
    LIST_FREE(ctx, &next);
    cells_close(&cells);
    return done;
}

/* The count of outcomes that fault obeys the same bound, so the counted terms show any fault. */
static bool multiply_closures(ways_context *ctx, closure_origin from, const growth *grows,
                              const growth_parts *parts, int64_t steps, double *bound) {
    word_list live = {0};
    bool done = LIST_PUSH(ctx, &live, 0);
    from.live = &live;
    for (size_t k = 0; done && live.count && k < parts->count; k++) {
        zone whole = parts_zone(parts, k, steps, machine_order(from.compiled)->lines);
        int64_t turn = parts_rate(parts, k + 1, grows->lines) - parts->at[k].rate;
        closure found = {0};
        done = follow(ctx, from, whole.first, &live);
        from.line = whole.first;
        done = done && closure_from(ctx, from, turn, CLOSURE_UNLIMITED, &found) &&
               (found.outcome == CLOSED || closure_refuse(ctx, from.compiled));
        *bound *= (double)MAX(found.states, 1);
        SWAP(live, found.numbers);
        from.line += (whole.end - whole.first) / turn * turn;
        closure_free(ctx, &found);
    }
    LIST_FREE(ctx, &live);
    return done;
}

bool order_of_parts(ways_context *ctx, const problem *question, size_t parameter_index, const growth *grows,
                    const growth_parts *parts, double *bound) {
    *bound = 1;
    for (int64_t n = GROWTH_FAR; n < GROWTH_FAR + grows->step && context_ok(ctx); n++) {
        problem *member = problem_with(ctx, question, parameter_index, n);
        machine_options shape = {.by_columns = grows->by_columns,
                                 .any_length = true,
                                 .duties.weights = question->model->weights.count > 0,
                                 .forks_sums = question->model->weights.count > 0};
        bool has_cells = member && member->rows && member->columns;
        machine *compiled = has_cells ? machine_new(ctx, member, shape) : NULL;
        diagram *states = compiled ? diagram_new(ctx, compiled, true) : NULL;
        double own = 1;
        if (states)
            multiply_closures(ctx, (closure_origin){compiled, states, 0, NULL}, grows, parts, n / grows->step,
                              &own);
        *bound = MAX(*bound, own);
        diagram_free(states);
        machine_free(compiled);
        problem_free(ctx, member);
    }
    return context_ok(ctx);
}

static bool refuse_routes(ways_context *ctx, span where, const char *cause) {
    return fail_at(ctx, WAYS_LIMIT, where,
                   "no formula can be proved for these routes: `" SPAN_FORMAT "` %s\n"
                   "`ways count` still gives the terms",
                   SPAN_TEXT(where), cause);
}

/* A total would be a part of the state. With `parameter_index`, it must not be read either. */
static bool check_local(ways_context *ctx, const model *parsed, size_t parameter_index) {
    for (size_t k = 0; k < parsed->rules.count + parsed->weights.count; k++) {
        const rule_form *form =
            k < parsed->rules.count ? &parsed->rules.at[k] : &parsed->weights.at[k - parsed->rules.count];
        if (lowered_of(form->condition)->uses & USES_CELLS)
            return refuse_routes(ctx, expr_span(form->condition), "adds something up along the route");
        if (model_depends_on(parsed, form->condition, parameter_index))
            return refuse_routes(ctx, expr_span(form->condition), "changes with the number of moves");
    }
    return true;
}

/* Between two lines, the state is how many routes have jumped to each later cell, how many have ended, and a
 * 1 for those that are yet to start. */
bool order_of_routes(ways_context *ctx, const problem *question, size_t parameter_index, const growth *grows,
                     size_t zone_count, double *bound) {
    const model *parsed = question->model;
    if (parsed->steps[0] || parsed->on_graph)
        return refuse_routes(ctx, parsed->steps[0] ? expr_span(parsed->steps[0]) : parsed->shape,
                             "does not go with a growing map");
    int64_t reach = 0;
    for (size_t k = 0; k < question->moves.count; k++) {
        const move_form *form = question->moves.at[k].form;
        const expr *along = grows->by_columns ? form->right : form->down;
        int64_t lines;
        if (form->slides || lowered_of(along)->uses & BOTH_AXES ||
            model_depends_on(parsed, along, parameter_index))
            return refuse_routes(ctx, form->statement->where, "has no fixed length");
        if (!problem_integer(ctx, question, along, (scope){.loops = question->moves.at[k].loops}, &lines))
            return false;
        if (lines < 0)
            return refuse_routes(ctx, form->statement->where, "goes back along the strip");
        reach = MAX(reach, lines);
    }
    double states = (double)reach * (double)order_of(question, grows->by_columns).width + 2;
    for (*bound = 1; zone_count > 0; zone_count--)
        *bound *= states;
    return check_local(ctx, parsed, SIZE_MAX);
}

/* The count has degree at most k in each side. Only a far board is sure to have every tile. */
bool order_of_marks(ways_context *ctx, const problem *question, size_t parameter_index, growth *grows,
                    double *bound) {
    const model *parsed = question->model;
    if (!parsed->columns || parsed->weights.count || !marks_only_resize(parsed, parameter_index) ||
        parameter_degree(parsed, question->bindings, lowered_of(parsed->rows), parameter_index) != 1 ||
        parameter_degree(parsed, question->bindings, lowered_of(parsed->columns), parameter_index) != 1)
        return true;
    int64_t n = question->bindings[parameter_index].number;
    problem *next = problem_with(ctx, question, parameter_index, n + 1);
    int64_t down = next ? next->rows - question->rows : 0,
            right = next ? next->columns - question->columns : 0;
    problem_free(ctx, next);
    problem *far = down > 0 && right > 0
                       ? problem_with(ctx, question, parameter_index, n + GROWTH_FAR / MAX(down, right))
                       : NULL;
    marks_form form;
    if (far && marks_read(ctx, far, &form)) {
        int64_t wait = MAX((form.least[AXIS_ROWS] - question->rows) / down,
                           (form.least[AXIS_COLUMNS] - question->columns) / right);
        *grows = (growth){.found = true, .least = n + MAX(wait, 0) + 1, .step = 1};
        *bound = 2 * (double)form.marks + 1;
    }
    problem_free(ctx, far);
    return context_ok(ctx);
}

bool steps_grow(const model *parsed, size_t parameter_index) {
    return model_depends_on(parsed, parsed->steps[0], parameter_index) ||
           model_depends_on(parsed, parsed->steps[1], parameter_index);
}

/* The routes of at most k moves obey a recurrence with one state more than there are cells. Those from A to B
 * moves are the difference of two such counts, once 1 <= A <= B. */
bool order_of_steps(ways_context *ctx, const problem *question, size_t parameter_index, growth *grows,
                    double *bound) {
    const model *parsed = question->model;
    parameter_roles roles = parameter_roles_of(parsed, parameter_index);
    span where = expr_span(parsed->steps[1]);
    if (roles.in_sizes || roles.in_places || roles.in_moves || roles.setting.source)
        return refuse_routes(ctx, where, "grows together with the map");
    for (size_t k = 0; k < COUNT_OF(parsed->steps); k++)
        if (parameter_degree(parsed, question->bindings, lowered_of(parsed->steps[k]), parameter_index) > 1)
            return refuse_routes(ctx, expr_span(parsed->steps[k]), "is not linear");
    int64_t n = question->bindings[parameter_index].number;
    problem *next = problem_with(ctx, question, parameter_index, n + 1);
    if (!next)
        return false;
    int128 fewest = question->steps[0], excess = question->steps[1] - fewest;
    int128 fewest_rise = next->steps[0] - fewest,
           excess_rise = (int128)next->steps[1] - next->steps[0] - excess;
    problem_free(ctx, next);
    if (fewest_rise < 0 || excess_rise < 0)
        return refuse_routes(ctx, where, "allows fewer and fewer routes");
    int128 wait =
        MAX(fewest_rise ? (1 - fewest) / fewest_rise + 1 : 0, excess_rise ? -excess / excess_rise + 1 : 0);
    *grows = (growth){.found = true, .least = n + (int64_t)MIN(MAX(wait, 0), INT32_MAX), .step = 1};
    *bound = ((double)question->rows * (double)question->columns + 1) * (fewest_rise && excess_rise ? 2 : 1);
    return check_local(ctx, parsed, parameter_index);
}
