#include "lower/named_cells.h"

#include "lang/evaluate/evaluate.h"

bool rule_names_its_cells(const lowered_rule *checked) {
    bool named = true;
    for (size_t k = 0; named && k < checked->read_count; k++) {
        const lowered *read = checked->reads[k];
        named = read->kind == LOWERED_OVER ? rule_names_its_cells(read->inner)
                                           : (read->kind == LOWERED_CELL || read->kind == LOWERED_FOLD) &&
                                                 read->area->shape != AREA_WHOLE;
    }
    return named;
}

typedef struct {
    ways_context *ctx;
    const problem *question;
    const lowered_rule *term;
    scope at;
    cell_list *cells;
} term_visit;

static bool add_term(void *job, const int64_t *loops) {
    const term_visit *visit = job;
    scope at = {loops, visit->at.row, visit->at.column, {0}};
    cell_list own = {0};
    bool applies;
    bool ok = rule_named_cells(visit->ctx, visit->question, visit->term, at, &applies, &own) &&
              LIST_APPEND(visit->ctx, visit->cells, own.at, own.count);
    LIST_FREE(visit->ctx, &own);
    return ok;
}

/* A fault in a `for` ends its terms here just as it does when the rule is evaluated. */
bool rule_named_cells(ways_context *ctx, const problem *question, const lowered_rule *checked, scope at,
                      bool *applies, cell_list *cells) {
    const rule tested = {&(rule_form){.condition = checked->condition->syntax}, at.loops};
    if (!evaluate_rule_cells(ctx, question, &tested, at.row, at.column, applies, cells))
        return false;
    for (size_t k = 0; *applies && k < checked->read_count; k++) {
        const lowered *read = checked->reads[k];
        const expr *culprit;
        if (read->kind != LOWERED_OVER)
            continue;
        (void)problem_repeat(ctx, question, read->repeats, at, NULL, add_term,
                             &(term_visit){ctx, question, read->inner, at, cells}, &culprit);
        cells_sort(cells);
    }
    return context_ok(ctx);
}
