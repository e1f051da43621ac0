/* A rule is tested at a place in two walks: the first asks whether every cell that it names exists, read or
 * not, and only then does the second find its value. */
#include "lang/evaluate/evaluate.h"

#include "lang/evaluate/evaluator.h"

typedef struct {
    evaluator *walk;
    const scope *at;
    cell_list *cells; /* where the named cells are wanted, or NULL */
    bool missing;
    fault first_fault; /* in an index; it counts only if no cell is missing */
    const expr *culprit;
} survey;

static bool is_blocked(evaluator *walk, cell on_board) {
    bool blocked = false;
    if (walk->outcome->symbols)
        return evaluator_symbol(walk, on_board) == NO_ID;
    return problem_blocked(walk->ctx, walk->question, on_board, &blocked) && blocked;
}

/* One turn of a ring is enough to name each of its cells. */
static int64_t within_one_turn(int64_t first, int64_t last, int64_t size) {
    return (uint64_t)last - (uint64_t)first >= (uint64_t)size ? first + (size - 1) : last;
}

static bool list_rectangle(survey *named, rectangle area) {
    const problem *question = named->walk->question;
    area.last.row = within_one_turn(area.first.row, area.last.row, question->rows);
    area.last.column = within_one_turn(area.first.column, area.last.column, question->columns);
    cell next = area.first;
    do {
        cell wrapped = next;
        problem_wrap(question, &wrapped);
        if (!is_blocked(named->walk, wrapped) && !LIST_PUSH(named->walk->ctx, named->cells, wrapped))
            return false;
    } while (rectangle_next(area, &next));
    return true;
}

static fault survey_rectangle(survey *named, const expr *node) {
    const problem *question = named->walk->question;
    rectangle area;
    fault kind = evaluator_rectangle(named->walk, node, named->at, &area);
    if (kind != FAULT_NONE || rectangle_is_empty(area))
        return kind;
    cell first = area.first, last = area.last;
    named->missing |= !problem_wrap(question, &first) || !problem_wrap(question, &last) ||
                      (node->kind == EXPR_CELL && is_blocked(named->walk, first));
    return named->missing || !named->cells || list_rectangle(named, area) ? FAULT_NONE : FAULT_STOPPED;
}

/* `around` always exists, and a fault in its offsets counts only where it is read. */
static fault survey_around(survey *named, const expr *node) {
    evaluator *walk = named->walk;
    if (!named->cells || evaluator_around(walk, node, named->at) != FAULT_NONE)
        return FAULT_NONE;
    for (size_t k = 0; k < walk->outcome->reached.count; k++)
        if (!LIST_PUSH(walk->ctx, named->cells, walk->outcome->reached.at[k]))
            return FAULT_STOPPED;
    return FAULT_NONE;
}

static fault survey_carried(survey *named, const expr *node) {
    int64_t place_index;
    carried_value found;
    fault kind = evaluator_integer(named->walk, node->operands[0], named->at, &place_index);
    if (kind != FAULT_NONE)
        return kind;
    if (!evaluator_carried(named->walk, node->index, place_index, node, &found))
        return FAULT_STOPPED;
    named->missing |= !found.exists;
    return FAULT_NONE;
}

static fault pass_term(evaluator *walk, void *job, const expr *term, const scope *at, bool *done) {
    (void)job, (void)term, (void)at;
    *done = walk->outcome->terms_left == 0;
    walk->outcome->terms_left -= !*done;
    return FAULT_NONE;
}

/* Each term is surveyed before it is visited. Its faults count only where it is evaluated. There is no
 * outcome where a route's totals are given as substitutions. */
static fault survey_terms(survey *named, const expr *node) {
    evaluator *walk = named->walk;
    return walk->outcome && walk->outcome->thorough &&
                   evaluator_terms(walk, node, named->at, pass_term, NULL) == FAULT_STOPPED
               ? FAULT_STOPPED
               : FAULT_NONE;
}

static bool survey_is_over(const survey *named) {
    return named->first_fault == FAULT_STOPPED || (named->missing && !named->walk->outcome->thorough);
}

static void survey_node(survey *named, const expr *node) {
    if (!(node->uses & USES_CELLS))
        return;
    fault kind;
    if (node->kind == EXPR_CELL || node->kind == EXPR_SLICE) {
        kind = survey_rectangle(named, node);
    } else if (is_around(node)) {
        kind = survey_around(named, node);
    } else if (node->kind == EXPR_CARRIED) {
        kind = survey_carried(named, node);
    } else if (expr_traits_of(node->kind)->skips_inside) {
        kind = survey_terms(named, node);
    } else {
        for (size_t k = 0; k < node->count && !survey_is_over(named); k++)
            survey_node(named, node->operands[k]);
        return;
    }
    if (named->first_fault == FAULT_NONE || kind == FAULT_STOPPED) {
        named->first_fault = kind;
        named->culprit = named->walk->culprit;
    }
    if (named->missing)
        named->walk->culprit = node;
}

fault evaluator_applies(evaluator *walk, const expr *node, const scope *at, bool *applies) {
    survey named = {.walk = walk, .at = at};
    *applies = false;
    if (!evaluator_tick(walk))
        return FAULT_STOPPED;
    survey_node(&named, node);
    *applies = !named.missing;
    return named.missing && named.first_fault != FAULT_STOPPED
               ? FAULT_NONE
               : evaluator_blame(walk, named.first_fault, named.culprit);
}

rectangle evaluator_places(const problem *question, unsigned uses) {
    return (rectangle){{1, 1},
                       {uses & USES_ROW ? question->rows : 1, uses & USES_COLUMN ? question->columns : 1}};
}

static bool next_on_route(const route_path *route, bool on_graph, unsigned uses, size_t passed, scope *at) {
    bool moves = uses & USES_STEP;
    if (passed >= (moves ? route->count - 1 : uses & (USES_ROW | USES_COLUMN) ? route->count : 1))
        return false;
    cell from = route->cells[passed], to = route->cells[passed + moves];
    *at = on_graph ? (scope){at->loops, to.row, 1, {from.row, moves ? route->edges[passed] : 0}}
                   : (scope){at->loops, from.row, from.column, {to.row - from.row, to.column - from.column}};
    return true;
}

bool evaluator_next_place(const evaluator *walk, unsigned uses, size_t passed, scope *at) {
    const problem *question = walk->question;
    if (walk->outcome && walk->outcome->route)
        return next_on_route(walk->outcome->route, question->model->on_graph, uses, passed, at);
    rectangle area = evaluator_places(question, uses);
    cell next = passed ? (cell){at->row, at->column} : area.first;
    bool more = passed ? rectangle_next(area, &next) : !rectangle_is_empty(area);
    at->row = next.row;
    at->column = next.column;
    return more;
}

static bool list_named_cells(evaluator *walk, const expr *condition, const scope *at, bool *applies,
                             cell_list *cells) {
    survey named = {.walk = walk, .at = at, .cells = cells};
    cells->count = 0;
    survey_node(&named, condition);
    *applies = !named.missing;
    cells->count = named.missing ? 0 : cells->count;
    cells_sort(cells);
    return context_ok(walk->ctx);
}

void outcome_view_free(ways_context *ctx, outcome_view *outcome) {
    LIST_FREE(ctx, &outcome->borders, &outcome->sets, &outcome->attacks, &outcome->reached);
    memory_free(ctx, outcome->kept);
    carried_table_free(ctx, outcome->carried);
}

static fault test_rule(evaluator *walk, const rule *tested, const scope *at, bool *broken) {
    bool applies;
    int64_t truth = 0;
    fault kind = evaluator_applies(walk, tested->form->condition, at, &applies);
    if (kind == FAULT_NONE && applies)
        kind = evaluator_integer(walk, tested->form->condition, at, &truth);
    *broken = kind == FAULT_NONE && applies && (truth != 0) == tested->form->forbidden;
    return kind;
}

bool evaluate_rule_cells(ways_context *ctx, const problem *question, const rule *tested, int64_t row,
                         int64_t column, bool *applies, cell_list *cells) {
    outcome_view outcome = {.shape_only = true};
    evaluator walk = {.ctx = ctx, .question = question, .outcome = &outcome};
    bool ok =
        list_named_cells(&walk, tested->form->condition,
                         &(scope){.loops = tested->loops, .row = row, .column = column}, applies, cells);
    outcome_view_free(ctx, &outcome);
    return ok;
}

bool evaluate_rule_at(ways_context *ctx, const problem *question, const rule *tested, int64_t row,
                      int64_t column, const uint32_t *symbols, bool *holds, bool *faulted) {
    outcome_view outcome = {.symbols = symbols};
    evaluator walk = {.ctx = ctx, .question = question, .outcome = &outcome};
    bool broken;
    *faulted = test_rule(&walk, tested, &(scope){.loops = tested->loops, .row = row, .column = column},
                         &broken) != FAULT_NONE;
    *holds = !broken;
    outcome_view_free(ctx, &outcome);
    return context_ok(ctx);
}

bool evaluate_part(ways_context *ctx, const problem *question, const expr *node, scope at,
                   const uint32_t *symbols, int64_t *number, bool *faulted) {
    outcome_view outcome = {.symbols = symbols};
    evaluator walk = {.ctx = ctx, .question = question, .outcome = &outcome};
    *faulted = evaluator_integer(&walk, node, &at, number) != FAULT_NONE;
    outcome_view_free(ctx, &outcome);
    return context_ok(ctx);
}

fault evaluate_value(ways_context *ctx, const problem *question, const expr *node, scope at,
                     const uint32_t *symbols, value *result, const expr **culprit) {
    outcome_view outcome = {.symbols = symbols};
    evaluator walk = {.ctx = ctx, .question = question, .outcome = &outcome};
    bool applies;
    fault kind = evaluator_applies(&walk, node, &at, &applies);
    kind = kind == FAULT_NONE ? evaluator_value(&walk, node, &at, result) : kind;
    outcome_view_free(ctx, &outcome);
    return evaluator_report(&walk, kind, culprit);
}

static bool check_piece(evaluator *walk, cell from, verdict *result) {
    uint32_t symbol = evaluator_symbol(walk, from);
    if (symbol == NO_ID || symbol == 0)
        return true;
    const piece *standing = &walk->question->pieces.at[symbol - 1];
    cell_list *reached = &walk->outcome->reached;
    if (!evaluator_tick(walk) || !problem_attacked(walk->ctx, walk->question, standing->attacks.at,
                                                   standing->attacks.count, from, reached))
        return false;
    for (size_t k = 0; k < reached->count; k++) {
        if (evaluator_symbol(walk, reached->at[k]) == 0)
            continue;
        *result =
            (verdict){false, standing->where, {.row = from.row, .column = from.column}, result->cells, NULL};
        if (!LIST_PUSH(walk->ctx, &result->cells, from) ||
            !LIST_PUSH(walk->ctx, &result->cells, reached->at[k]))
            return false;
        cells_sort(&result->cells);
        return true;
    }
    return true;
}

static bool check_pieces(evaluator *walk, verdict *result) {
    rectangle board = evaluator_places(walk->question, USES_ROW | USES_COLUMN);
    if (walk->question->pieces.count == 0 || rectangle_is_empty(board))
        return true;
    cell next = board.first;
    do {
        if (!check_piece(walk, next, result))
            return false;
    } while (result->accepted && rectangle_next(board, &next));
    return true;
}

typedef struct {
    fault kind;
    const expr *culprit;
} first_fault;

static bool check_rule(evaluator *walk, const rule *tested, verdict *result, first_fault *pending) {
    const expr *condition = tested->form->condition;
    scope at = {.loops = tested->loops};
    for (size_t passed = 0; evaluator_next_place(walk, condition->uses, passed, &at); passed++) {
        bool broken, applies;
        fault kind = test_rule(walk, tested, &at, &broken);
        if (kind == FAULT_STOPPED)
            return false;
        if (pending->kind == FAULT_NONE)
            *pending = (first_fault){kind, walk->culprit};
        if (broken) {
            *result = (verdict){false, tested->form->statement->where, at, result->cells, tested};
            return list_named_cells(walk, condition, &at, &applies, &result->cells);
        }
    }
    return true;
}

static bool check_outcome(ways_context *ctx, const problem *question, outcome_view outcome, verdict *result) {
    evaluator walk = {.ctx = ctx, .question = question, .outcome = &outcome};
    first_fault pending = {FAULT_NONE, NULL};
    result->accepted = true;
    result->cells.count = 0;
    bool ok = (!outcome.symbols || check_pieces(&walk, result)) && evaluator_keep_totals(&walk);
    for (size_t k = 0; ok && result->accepted && k < question->rules.count; k++) {
        ok = check_rule(&walk, &question->rules.at[k], result, &pending);
        evaluator_forget(&walk);
    }
    outcome_view_free(ctx, &outcome);
    if (ok && result->accepted && pending.kind != FAULT_NONE)
        return problem_fail(ctx, question, pending.kind, pending.culprit);
    return ok;
}

bool evaluate_outcome(ways_context *ctx, const problem *question, const uint32_t *symbols, verdict *result) {
    return check_outcome(ctx, question, (outcome_view){.symbols = symbols}, result);
}

bool evaluate_route(ways_context *ctx, const problem *question, const route_path *route, verdict *result) {
    return check_outcome(ctx, question, (outcome_view){.route = route}, result);
}
