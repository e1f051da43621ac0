#include "outcome/filling/choices.h"

#include "lang/evaluate/evaluate.h"

#include <math.h>

static size_t place_of_step(const trellis_source *unrolled, size_t step) {
    return sweep_index(&((const choice_source *)unrolled)->sweep, step);
}

/* The machine numbers tiles as the model lists them, which ranks must not depend on. */
static bool leave_by_tiles(trellis_source *unrolled, size_t step, uint32_t state, transitions *out) {
    choice_source *choices = (choice_source *)unrolled;
    if (!cells_leave(unrolled, step, state, out))
        return false;
    if (!out->count || out->at[0].label == NO_CHOICE)
        return true;
    const uint32_t *choice_of = tiler_choices_at(choices->tiles, place_of_step(unrolled, step));
    if (!choice_of || !LIST_RESERVE(unrolled->ctx, &choices->sorted, out->count))
        return false;
    transition *sorted = choices->sorted.at;
    for (size_t k = 0; k < out->count; k++) {
        transition next = out->at[k];
        next.label = choice_of[next.label];
        size_t at = k;
        for (; at > 0 && sorted[at - 1].label > next.label; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = next;
    }
    out->at = sorted;
    return true;
}

/* Past the last cell a state is finished, and a fault that it carries is an error. */
static bool enter_cell(trellis_source *unrolled, size_t step, uint32_t state, bool *open) {
    const choice_source *choices = (choice_source *)unrolled;
    diagram *states = choices->cells.states;
    if (step == unrolled->steps)
        return !diagram_faulty(states, state) || diagram_fail(states, state);
    if (choices->has_totals)
        *open = diagram_viable(states, state, cells_position(&choices->cells, step));
    return context_ok(unrolled->ctx);
}

/* Without cells there is one candidate, and the direct evaluator judges it. */
static bool enter_empty(trellis_source *unrolled, size_t step, uint32_t state, bool *open) {
    (void)step, (void)state;
    verdict result = {0};
    bool done = evaluate_outcome(unrolled->ctx, ((choice_source *)unrolled)->form->question, NULL, &result);
    *open = result.accepted;
    LIST_FREE(unrolled->ctx, &result.cells);
    return done;
}

bool choices_open(const outcome_form *form, tiler *tiles, choice_source *choices) {
    ways_context *ctx = form->ctx;
    order sweep = order_of_outcomes(form->question);
    cell_source *cells = &choices->cells;
    *choices = (choice_source){
        .cells.source = {.ctx = ctx, .enter = enter_empty}, .form = form, .tiles = tiles, .sweep = sweep};
    if (!form->cells)
        return true;
    cells->compiled = machine_new(ctx, form->question, (machine_options){.by_columns = sweep.by_columns});
    cells->states = cells->compiled ? diagram_new(ctx, cells->compiled, false) : NULL;
    if (!cells->states || !cells_open(ctx, cells->compiled, cells->states, false, 0, sweep.lines, cells))
        return false;
    choices->has_totals = machine_has_totals(cells->compiled);
    cells->source.leave = tiles ? leave_by_tiles : cells_leave;
    cells->source.enter = enter_cell;
    cells->source.place = place_of_step;
    /* The diagram holds the transitions of a whole line, and a ranking those of the root of all the steps. */
    double stretch = sqrt((double)cells->source.steps), width = (double)sweep.width;
    choices->ahead = (forecast){
        form->question,
        {.by_columns = sweep.by_columns},
        .layers = fmax(width, stretch),
        .state_bytes = (width * DIAGRAM_STATE_BYTES + stretch * (sizeof(branch) + 2 * sizeof(uint32_t))) /
                       fmax(width, stretch),
        .end_line = sweep.lines};
    cells->source.ahead = &choices->ahead;
    return true;
}

void choices_close(choice_source *choices) {
    diagram_free(choices->cells.states);
    if (choices->cells.compiled)
        machine_free(choices->cells.compiled);
    LIST_FREE(choices->cells.source.ctx, &choices->sorted);
    cells_close(&choices->cells);
}

bool choices_blame(const choice_source *choices) {
    const cell_source *cells = &choices->cells;
    return cells->states && diagram_size(cells->states) > cells->source.steps &&
           machine_blame_memory(cells->compiled);
}
