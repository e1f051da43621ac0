#include "outcome/choices.h"

choice_graph *choices_new(const outcome_form *form, tiler *tiles) {
    ways_context *ctx = form->ctx;
    choice_graph *choices = memory_new(ctx, 1, sizeof *choices);
    if (!choices)
        return NULL;
    *choices = (choice_graph){.form = form, .tiles = tiles, .sweep = order_of_outcomes(form->question)};
    choices->kinds = memory_new(ctx, form->cells, sizeof *choices->kinds);
    if (choices->kinds)
        choices->rules =
            machine_new(ctx, form->question, (machine_options){.by_columns = choices->sweep.by_columns});
    if (choices->rules)
        choices->states = diagram_new(ctx, choices->rules, false);
    if (!choices->states) {
        choices_free(choices);
        return NULL;
    }
    choices->has_totals = machine_has_totals(choices->rules);
    return choices;
}

void choices_free(choice_graph *choices) {
    if (!choices)
        return;
    ways_context *ctx = choices->form->ctx;
    if (choices->states)
        diagram_free(choices->states);
    if (choices->rules)
        machine_free(choices->rules);
    memory_free(ctx, choices->kinds);
    LIST_FREE(ctx, &choices->sorted);
    memory_free(ctx, choices);
}

static position position_of(const choice_graph *choices, size_t step) {
    return (position){(int64_t)step / choices->sweep.width, (int64_t)step % choices->sweep.width};
}

/* The machine numbers tiles as the model lists them, which ranks must not depend on. */
static bool sort_tiles(choice_graph *choices, size_t step, transitions *list) {
    const uint32_t *choice_of = tiler_choices_at(choices->tiles, sweep_index(&choices->sweep, step));
    if (!choice_of || !LIST_RESERVE(choices->form->ctx, &choices->sorted, list->count))
        return false;
    transition *sorted = choices->sorted.at;
    for (size_t k = 0; k < list->count; k++) {
        transition next = {.to = list->at[k].to, .label = choice_of[list->at[k].label]};
        size_t at = k;
        for (; at > 0 && sorted[at - 1].label > next.label; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = next;
    }
    list->at = sorted;
    return true;
}

bool choices_from(choice_graph *choices, size_t step, uint32_t state, transitions *out) {
    uint32_t *kind = choices->kinds + step;
    if (!*kind)
        *kind = machine_step_at(choices->rules, position_of(choices, step)) + 1;
    if (!*kind || !diagram_transitions(choices->states, *kind - 1, state, out))
        return false;
    return !choices->tiles || !out->count || out->at[0].label == NO_CHOICE || sort_tiles(choices, step, out);
}

bool choices_enter(choice_graph *choices, size_t step, uint32_t state, bool *open) {
    *open = true;
    if (step == choices->form->cells)
        return !diagram_faulty(choices->states, state) || diagram_fail(choices->states, state);
    if (choices->has_totals)
        *open = diagram_viable(choices->states, state, position_of(choices, step));
    return context_ok(choices->form->ctx);
}

void choices_blame(const choice_graph *choices) {
    if (diagram_size(choices->states) > choices->form->cells)
        machine_blame_memory(choices->rules);
}
