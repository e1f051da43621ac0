/* The carried definitions, place by place, each worked out once. A chain of them may be as long as the
 * sequence, so it is not followed by recursion: a line that needs what is not known yet is given up, that
 * place goes on a stack, and the line is tried again afterwards. */
#include "lang/evaluate/evaluate.h"

#include "lang/evaluate/evaluator.h"

#include <inttypes.h>

/* How far problem_new looks for a definition that needs its own later values. */
enum { CHECKED_PLACES = 256, CHECKED_TERMS = 1 << 16 };

typedef struct {
    size_t definition;
    int64_t place, outer_last;
    uint32_t id;
} open_place;

struct carried_table {
    intern_table places;
    LIST(carried_value) values; /* by the number of the place */
    LIST(open_place) stack;
    int64_t *last; /* for each definition, the last place that may be needed: one before its open place */
    carried_period period;
};

void carried_table_free(ways_context *ctx, carried_table *known) {
    if (!known)
        return;
    intern_free(ctx, &known->places);
    MEMORY_FREE_ALL(ctx, known->values.at, known->stack.at, known->last, known->period.landmarks.at, known);
}

static carried_table *table_of(evaluator *walk) {
    outcome_view *outcome = walk->outcome;
    size_t count = walk->question->model->definitions.count;
    if (outcome->carried)
        return outcome->carried;
    carried_table *known = memory_new(walk->ctx, 1, sizeof *known);
    if (!known || !(known->last = memory_new(walk->ctx, count, sizeof *known->last)) ||
        (outcome->shape_only && !carried_find_period(walk, &known->period))) {
        carried_table_free(walk->ctx, known);
        return NULL;
    }
    for (size_t k = 0; k < count; k++)
        known->last[k] = INT64_MAX;
    return outcome->carried = known;
}

/* FAULT_STOPPED, with no failure in the context, tells that a place was put on the stack. */
static fault try_line(evaluator *walk, open_place top, carried_value *found) {
    const expr *line = definition_line(&walk->question->model->definitions.at[top.definition], top.place);
    scope at = {.row = top.place, .column = 1};
    found->failure = evaluator_applies(walk, line, &at, &found->exists);
    if (found->failure == FAULT_NONE && found->exists && !walk->outcome->shape_only)
        found->failure = evaluator_value(walk, line, &at, &found->held);
    found->culprit = walk->culprit;
    return found->failure;
}

static bool settle_stack(evaluator *walk, carried_table *known) {
    while (known->stack.count > 0 && context_ok(walk->ctx)) {
        open_place top = known->stack.at[known->stack.count - 1];
        carried_value found = {0};
        if (try_line(walk, top, &found) == FAULT_STOPPED)
            continue;
        known->values.at[top.id] = found;
        known->last[top.definition] = top.outer_last;
        known->stack.count--;
    }
    return context_ok(walk->ctx);
}

static bool fail_not_earlier(evaluator *walk, size_t definition, int64_t place_index, const expr *use) {
    const definition_form *defined = &walk->question->model->definitions.at[definition];
    return fail_at(walk->ctx, WAYS_INVALID, use ? use->where : defined->where,
                   "`%s[%" PRId64 "]` needs `%s[%" PRId64
                   "]`\na definition may use itself only at earlier places, as in %s[i-1]",
                   defined->name, walk->outcome->carried->last[definition] + 1, defined->name, place_index,
                   defined->name);
}

bool evaluator_carried(evaluator *walk, size_t definition, int64_t place_index, const expr *use,
                       carried_value *found) {
    const definition_form *defined = &walk->question->model->definitions.at[definition];
    carried_table *known = table_of(walk);
    *found = (carried_value){0};
    if (!known ||
        (place_index > known->last[definition] && !fail_not_earlier(walk, definition, place_index, use)))
        return false;
    if (place_index >= 1 && place_index <= walk->question->rows)
        place_index = carried_like_place(&known->period, place_index);
    else if (!definition_is_fixed(defined, place_index))
        return true;
    uint32_t key[] = {(uint32_t)definition, (uint32_t)place_index, (uint32_t)((uint64_t)place_index >> 32)};
    uint32_t id = intern_add(walk->ctx, &known->places, key, COUNT_OF(key));
    if (id == NO_ID)
        return false;
    if (id == known->values.count) {
        if (!LIST_PUSH(walk->ctx, &known->values, *found) ||
            !LIST_PUSH(walk->ctx, &known->stack,
                       (open_place){definition, place_index, known->last[definition], id}))
            return false;
        known->last[definition] = place_index - 1;
        if (known->stack.count > 1 || !settle_stack(walk, known))
            return false;
    }
    *found = known->values.at[id];
    return true;
}

bool evaluate_definition_exists(ways_context *ctx, const problem *question, carried_table **known,
                                size_t definition, int64_t place_index, bool *exists) {
    outcome_view outcome = {.shape_only = true, .carried = *known};
    evaluator walk = {.ctx = ctx, .question = question, .outcome = &outcome};
    carried_value found;
    bool ok = evaluator_carried(&walk, definition, place_index, NULL, &found);
    *exists = found.exists;
    *known = ok ? outcome.carried : NULL; /* a failure leaves places open */
    outcome.carried = ok ? NULL : outcome.carried;
    outcome_view_free(ctx, &outcome);
    return ok;
}

bool evaluate_definition_order(ways_context *ctx, const problem *question) {
    const model *parsed = question->model;
    outcome_view outcome = {.shape_only = true, .thorough = true, .terms_left = CHECKED_TERMS};
    evaluator walk = {.ctx = ctx, .question = question, .outcome = &outcome};
    carried_value found;
    bool ok = true;
    for (int64_t next = 1; next <= MIN(question->rows, CHECKED_PLACES); next++)
        for (size_t k = 0; ok && k < parsed->definitions.count; k++)
            ok = evaluator_carried(&walk, k, next, NULL, &found);
    for (size_t k = 0; k < parsed->definitions.count; k++)
        for (size_t line = 0; ok && line < parsed->definitions.at[k].fixed_count; line++)
            ok = evaluator_carried(&walk, k, parsed->definitions.at[k].fixed[line].index, NULL, &found);
    outcome_view_free(ctx, &outcome);
    return ok;
}
