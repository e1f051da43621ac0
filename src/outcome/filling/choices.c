#include "outcome/filling/choices.h"

#include "count/eliminate/order/visits.h"
#include "lang/evaluate/evaluate.h"

#include <math.h>

static size_t place_of_step(const trellis_source *unrolled, size_t step) {
    const choice_source *choices = (const choice_source *)unrolled;
    return choices->visited.count ? choices->visited.at[step] : sweep_index(&choices->sweep, step);
}

/* The machine numbers tiles as the model lists them, which ranks must not depend on. */
static bool leave_by_tiles(trellis_source *unrolled, size_t step, uint32_t state, transitions *out) {
    choice_source *choices = (choice_source *)unrolled;
    if (!cells_leave(unrolled, step, state, out))
        return false;
    if (!out->count || out->at[0].label == NO_CHOICE)
        return true;
    const uint32_t *choice_of = tiler_choices_at(choices->tiles, place_of_step(unrolled, step));
    if (!choice_of || !LIST_RESERVE(unrolled->ctx, &choices->sorted, out->count) ||
        !LIST_RESERVE(unrolled->ctx, &choices->sorted_prices, out->count))
        return false;
    transition *sorted = choices->sorted.at;
    uint32_t *prices = choices->sorted_prices.at;
    for (size_t k = 0; k < out->count; k++) {
        transition next = out->at[k];
        next.label = choice_of[next.label];
        size_t at = k;
        for (; at > 0 && sorted[at - 1].label > next.label; at--) {
            sorted[at] = sorted[at - 1];
            prices[at] = prices[at - 1];
        }
        sorted[at] = next;
        prices[at] = transitions_price(out, k);
    }
    *out = (transitions){sorted, out->count, prices};
    return true;
}

/* Past the last cell a state is finished, and a fault that it carries is an error. With a goal, a tally
 * may yet rule the outcome out, so that is left to the source of the best. */
static bool enter_cell(trellis_source *unrolled, size_t step, uint32_t state, bool *open) {
    const choice_source *choices = (choice_source *)unrolled;
    diagram *states = choices->cells.states;
    if (step == unrolled->steps)
        return form_keeps_best(choices->form) || !diagram_faulty(states, state) ||
               diagram_fail(states, state);
    if (choices->has_totals)
        *open = diagram_viable(states, state, cells_position(&choices->cells, step));
    return context_ok(unrolled->ctx);
}

/* Without cells there is one candidate, and the direct evaluator judges it. */
static bool enter_empty(trellis_source *unrolled, size_t step, uint32_t state, bool *open) {
    (void)step, (void)state;
    const choice_source *choices = (choice_source *)unrolled;
    const problem *question = choices->form->question;
    ways_context *ctx = unrolled->ctx;
    verdict result = {0};
    mpq_t number;
    mpq_init(number);
    bool done = evaluate_outcome(ctx, question, NULL, &result);
    *open = result.accepted;
    if (done && *open && form_keeps_best(choices->form))
        done = evaluate_goal(ctx, question, NULL, number);
    if (done && *open && choices->by_weight) {
        done = evaluate_weight(ctx, question, NULL, number) &&
               (mpq_sgn(number) >= 0 || weighted_fail_negative(ctx, question));
        *open = mpq_sgn(number) > 0;
    }
    mpq_clear(number);
    LIST_FREE(ctx, &result.cells);
    return done;
}

static bool open_cells(choice_source *choices) {
    const outcome_form *form = choices->form;
    ways_context *ctx = form->ctx;
    order sweep = choices->sweep;
    cell_source *cells = &choices->cells;
    bool scored = form_keeps_best(form);
    machine_options options = {.by_columns = sweep.by_columns,
                               .tally = scored,
                               .sparse_tally = true,
                               .visited = choices->visited.at,
                               .duties = {.weights = choices->by_weight, .score = scored}};
    cells->compiled = machine_new(ctx, form->question, options);
    cells->states = cells->compiled ? diagram_new(ctx, cells->compiled, false) : NULL;
    if (!cells->states || !cells_open(ctx, cells->compiled, cells->states, false, 0, sweep.lines, cells))
        return false;
    choices->has_totals = machine_has_totals(cells->compiled);
    cells->source.priced = scored;
    cells->source.leave = choices->tiles ? leave_by_tiles : cells_leave;
    cells->source.enter = enter_cell;
    cells->source.place = place_of_step;
    /* The diagram holds the transitions of a whole line, and a ranking those of the root of all the steps. */
    double stretch = sqrt((double)cells->source.steps), width = (double)sweep.width;
    choices->ahead = (forecast){
        form->question,
        {.by_columns = sweep.by_columns, .duties = options.duties, .visited = options.visited},
        .layers = fmax(width, stretch),
        .state_bytes = (width * DIAGRAM_STATE_BYTES + stretch * (sizeof(branch) + 2 * sizeof(uint32_t))) /
                       fmax(width, stretch),
        .end_line = sweep.lines};
    cells->source.ahead = machine_tally(cells->compiled) ? NULL : &choices->ahead;
    return true;
}

bool choices_open(const outcome_form *form, tiler *tiles, bool by_weight, bool any_order, size_t allowance,
                  choice_source *choices) {
    *choices = (choice_source){.cells.source = {.ctx = form->ctx, .enter = enter_empty},
                               .form = form,
                               .tiles = tiles,
                               .sweep = order_of_outcomes(form->question),
                               .by_weight = by_weight};
    trellis_source *unrolled = &choices->cells.source;
    if ((any_order && !visits_search(form->ctx, form->question, &choices->visited)) ||
        (form->cells && !open_cells(choices)))
        return false;
    if (form->cells && form_keeps_best(form)) {
        choices->best =
            best_source_new(&choices->cells, form->question->model->goal.kind == GOAL_MINIMIZE, allowance);
        if (!choices->best)
            return choices_blame(choices);
        unrolled = best_source_unrolled(choices->best);
    }
    if (form->cells && by_weight) {
        if (!weighted_source_open(unrolled, choices->cells.compiled, &choices->weighted))
            return false;
        unrolled = &choices->weighted.base;
    }
    choices->outermost = unrolled;
    return true;
}

void choices_close(choice_source *choices) {
    weighted_source_close(&choices->weighted);
    best_source_free(choices->best);
    diagram_free(choices->cells.states);
    if (choices->cells.compiled)
        machine_free(choices->cells.compiled);
    LIST_FREE(choices->cells.source.ctx, &choices->sorted, &choices->sorted_prices, &choices->visited);
    cells_close(&choices->cells);
}

bool choices_blame(const choice_source *choices) {
    const cell_source *cells = &choices->cells;
    return cells->states && diagram_size(cells->states) > cells->source.steps &&
           machine_blame_memory(cells->compiled);
}
