/* A rule is skipped where it names a cell that does not exist, which suits `x[i+1]` at the edge. But an index
 * that comes from the input and names no cell mostly means that the data is numbered from 0. */
#include "lang/evaluate/evaluator.h"
#include "lang/problem/review.h"

#include <inttypes.h>

enum { PLACES_BETWEEN_POLLS = 1 << 14 };

typedef enum { ROW_INDEX, COLUMN_INDEX, SYMBOL_INDEX } index_role;

typedef struct {
    const input_review *review;
    const statement *repeated; /* whose `for` variables are in scope, or NULL */
    scope at;
    bool first_visit; /* of this statement, so that whole arrays are searched only once */
    unsigned varies;  /* which of i and j the indices from the input have been seen to use */
    bool met_data, met_terms;
    size_t visits;
    int64_t terms_left; /* of functions with a `for` */
    const expr *stray;  /* the first index that names no cell, and its role and value */
    index_role role;
    int64_t number;
} index_search;

static bool reads_array(const expr *node) {
    bool reads = node->kind == EXPR_ELEMENT;
    for (size_t k = 0; !reads && k < node->count; k++)
        reads = reads_array(node->operands[k]);
    return reads;
}

/* An index such as `n - 1`, for a length n, belongs to the model and not to the data. */
static bool is_data(const index_search *search, const expr *node) {
    if (node->kind == EXPR_PARAMETER)
        return search->review->from_input[node->index] && !search->review->in_size[node->index];
    if (node->kind == EXPR_LOOP && search->repeated && node->index < search->repeated->loop_count) {
        const loop *range = &search->repeated->loops[node->index];
        return reads_array(range->first) || reads_array(range->last);
    }
    bool data = node->kind == EXPR_ELEMENT;
    for (size_t k = 0; !data && k < node->count; k++)
        data = is_data(search, node->operands[k]);
    return data;
}

/* `i + a[i]` is a step from here, which may well leave the board; `a[i]` is not. */
static bool is_relative(const expr *node) {
    bool relative = node->kind == EXPR_ROW || node->kind == EXPR_COLUMN;
    for (size_t k = 0; !relative && node->kind != EXPR_ELEMENT && k < node->count; k++)
        relative = is_relative(node->operands[k]);
    return relative;
}

static int64_t side_length(const problem *question, index_role role) {
    return role == ROW_INDEX ? question->rows : question->columns;
}

static void check_number(index_search *search, const expr *origin, index_role role, int64_t number) {
    const problem *question = search->review->question;
    if (search->stray ||
        (role == SYMBOL_INDEX ? problem_find_symbol(question, value_of_integer(number)) != NO_ID
                              : number >= 1 && number <= side_length(question, role)))
        return;
    search->stray = origin;
    search->role = role;
    search->number = number;
}

/* Whether the index is read from a column that holds only sound ones. The ends of a graph's edges have been
 * checked. */
static bool column_is_sound(const problem *question, const expr *index, index_role role) {
    if (index->kind != EXPR_ELEMENT || index->count != 2 || index->operands[1]->kind != EXPR_VALUE)
        return false;
    if (question->model->on_graph && index->index == question->model->edge_table)
        return true;
    const array *items = question->bindings[index->index].array;
    int64_t column = index->operands[1]->constant.number;
    bool sound = items->integers && !items->word_starts && column >= 1 && column <= items->columns;
    for (int64_t row = 0; sound && row < items->rows; row++) {
        int64_t number = items->integers[row * items->columns + column - 1];
        sound = number >= 1 && number <= side_length(question, role);
    }
    return sound;
}

static void check_index(index_search *search, const expr *index, index_role role) {
    int64_t number;
    if (!is_data(search, index) || is_relative(index) ||
        (search->first_visit && column_is_sound(search->review->question, index, role)))
        return;
    search->met_data = true;
    search->varies |= index->uses & USES_PLACE;
    if (review_integer(search->review, index, search->at, &number))
        check_number(search, index, role, number);
}

static bool slice_is_empty(const index_search *search, const expr *slice) {
    int64_t bounds[4];
    for (size_t k = 0; k < 4; k++)
        if (!review_integer(search->review, slice->operands[k], search->at, &bounds[k]))
            return true;
    return bounds[1] < bounds[0] || bounds[3] < bounds[2];
}

static void check_cells(index_search *search, const expr *node) {
    const model *parsed = search->review->question->model;
    for (size_t k = 0; k < node->count; k++) {
        index_role role = k < node->count / 2 ? ROW_INDEX : COLUMN_INDEX;
        if (!(role == ROW_INDEX ? parsed->wrap_rows : parsed->wrap_columns))
            check_index(search, node->operands[k], role);
    }
    if (search->stray && node->kind == EXPR_SLICE && slice_is_empty(search, node))
        search->stray = NULL;
}

/* Whether it is i or j, perhaps plus or minus a number, which is then the *shift. */
static bool is_position(const expr *node, index_role *role, int64_t *shift) {
    *shift = 0;
    if (node->kind == EXPR_OPERATION && (node->op == OP_ADD || node->op == OP_SUBTRACT) &&
        node->operands[1]->kind == EXPR_VALUE && node->operands[1]->constant.number >= 0) {
        *shift = node->operands[1]->constant.number * (node->op == OP_ADD ? 1 : -1);
        node = node->operands[0];
    }
    *role = node->kind == EXPR_ROW ? ROW_INDEX : COLUMN_INDEX;
    return node->kind == EXPR_ROW || node->kind == EXPR_COLUMN;
}

/* `i == a[k]` */
static void check_equality(index_search *search, const expr *position, const expr *index) {
    index_role role;
    int64_t shift;
    if (is_position(position, &role, &shift) && shift == 0 && !(index->uses & (USES_PLACE | USES_CELLS)))
        check_index(search, index, role);
}

/* `i in closed`, `(i, j) in holes`, and `(x[i], x[i+1]) in edges`, whose vertices are the symbols. */
static void check_membership(index_search *search, const expr *wanted, const expr *set) {
    const array *items = search->review->question->bindings[set->index].array;
    size_t width = wanted->kind == EXPR_PAIR ? 2 : 1;
    for (size_t part = 0; part < width && items->integers; part++) {
        const expr *sought = width == 2 ? wanted->operands[part] : wanted;
        index_role role;
        int64_t shift, number;
        if (!is_position(sought, &role, &shift)) {
            if (width == 1 || sought->kind != EXPR_CELL)
                continue;
            role = SYMBOL_INDEX;
            shift = 0;
        }
        for (size_t k = part; k < array_size(items) && !search->stray; k += width)
            if (!__builtin_sub_overflow(items->integers[k], shift, &number))
                check_number(search, set, role, number);
    }
}

/* In `p[i] > 0 and x[i] == x[p[i]]`, the model itself says what an index of 0 stands for. */
static bool is_guarded(const index_search *search, const expr *node) {
    unsigned unsettled = USES_CELLS | (USES_PLACE & ~search->stray->uses);
    for (size_t k = 0; k < node->count; k++) {
        int64_t truth;
        if (!(node->operands[k]->uses & unsettled) &&
            review_integer(search->review, node->operands[k], search->at, &truth) &&
            (truth != 0) == (node->kind == EXPR_OR))
            return true;
    }
    return false;
}

static void search_node(index_search *search, const expr *node);

typedef struct {
    index_search *search;
    const expr *term;
} term_search;

/* The first term shows whether any has an index from the input. */
static bool search_term(void *job, const int64_t *loops) {
    const term_search *terms = job;
    index_search *search = terms->search;
    search->at.loops = loops;
    search_node(search, terms->term);
    search->first_visit = false;
    return search->met_data && !search->stray && --search->terms_left > 0;
}

static void search_terms(index_search *search, const expr *node) {
    const input_review *review = search->review;
    index_search outer = *search;
    const expr *culprit;
    size_t allowance = (size_t)search->terms_left;
    search->met_terms = true;
    if (!(node->uses & USES_CELLS) || search->terms_left <= 0)
        return;
    search->met_data = false;
    search->repeated = node->repeats->first_slot ? search->repeated : NULL;
    problem_repeat(review->ctx, review->question, node->repeats, search->at, &allowance, search_term,
                   &(term_search){search, node->operands[0]}, &culprit);
    search->at = outer.at;
    search->repeated = outer.repeated;
    search->first_visit = outer.first_visit;
    search->met_data |= outer.met_data;
}

static void search_node(index_search *search, const expr *node) {
    if (node->kind == EXPR_OVER) {
        search_terms(search, node);
        return;
    }
    if (node->kind == EXPR_CELL || node->kind == EXPR_SLICE) {
        check_cells(search, node);
        return;
    }
    if (node->kind == EXPR_OPERATION && node->op == OP_EQUAL) {
        check_equality(search, node->operands[0], node->operands[1]);
        check_equality(search, node->operands[1], node->operands[0]);
    }
    if (node->kind == EXPR_IN && node->operands[1]->kind == EXPR_ARRAY && search->first_visit &&
        node->operands[1]->index >= search->review->first_fresh)
        check_membership(search, node->operands[0], node->operands[1]);
    for (size_t k = 0; k < node->count && !search->stray; k++)
        search_node(search, node->operands[k]);
    if (search->stray && (node->kind == EXPR_AND || node->kind == EXPR_OR) && is_guarded(search, node))
        search->stray = NULL;
}

/* The first place shows whether any other can differ. No more are tried than the input has values. */
static void search_condition(index_search *search, const expr *condition) {
    int64_t places_left = search->review->input_values;
    cell next = {1, 1};
    search->varies = 0;
    do {
        search->at = (scope){.loops = search->at.loops, .row = next.row, .column = next.column};
        search_node(search, condition);
        search->first_visit = false;
    } while ((++search->visits % PLACES_BETWEEN_POLLS ||
              context_poll(search->review->ctx, "reading the model", -1)) &&
             !search->stray && --places_left > 0 &&
             rectangle_next(evaluator_places(search->review->question, search->varies), &next));
}

static void search_place(index_search *search, const place *where) {
    if (where->kind == PLACE_WHERE)
        search_condition(search, where->condition);
    if (where->kind == PLACE_AT) {
        check_index(search, where->row, ROW_INDEX);
        check_index(search, where->column, COLUMN_INDEX);
    }
}

/* Moves on to a repeat of a statement, and says whether the search goes on. */
static bool enter(index_search *search, const statement *repeated, const int64_t *loops, bool first) {
    search->repeated = repeated;
    search->at = (scope){.loops = loops, .row = 1, .column = 1};
    search->first_visit = first;
    return !search->stray && context_ok(search->review->ctx);
}

/* The first repeat shows whether any other has an index to check. */
static void search_rules(index_search *search, const rule_list *list) {
    const rule *rules = list->at;
    for (size_t k = 0; k < list->count; k++) {
        bool first = k == 0 || rules[k].form != rules[k - 1].form;
        if (first)
            search->met_data = search->met_terms = false;
        if ((first || search->met_data || search->met_terms) &&
            enter(search, rules[k].form->statement, rules[k].loops, first))
            search_condition(search, rules[k].form->condition);
    }
}

static void search_problem(index_search *search) {
    const problem *question = search->review->question;
    const model *parsed = question->model;
    search_rules(search, &question->rules);
    search_rules(search, &question->weights);
    search_rules(search, &question->observed);
    if (parsed->goal.expression && enter(search, NULL, NULL, true))
        search_condition(search, parsed->goal.expression);
    for (size_t k = 0; k < parsed->definitions.count; k++)
        if (enter(search, NULL, NULL, true))
            search_condition(search, parsed->definitions.at[k].general);
    const move *moves = question->moves.at;
    for (size_t k = 0; k < question->moves.count; k++)
        if (enter(search, moves[k].form->statement, moves[k].loops,
                  k == 0 || moves[k].form != moves[k - 1].form))
            search_place(search, &moves[k].form->from);
    const place_list *lists[] = {&parsed->blocked, &parsed->starts, &parsed->ends};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t k = 0; k < lists[list]->count; k++)
            if (enter(search, NULL, NULL, true))
                search_place(search, &lists[list]->at[k]);
}

bool review_indices(const input_review *review) {
    const problem *question = review->question;
    index_search search = {.review = review, .terms_left = 4 * review->input_values};
    if (question->rows > 0 && question->columns > 0)
        search_problem(&search);
    if (!search.stray)
        return false;
    const char *advice = search.number == 0 ? "if the input counts from 0, add 1 to its numbers"
                                            : "check the input against the sizes";
    const char *noun = question->model->family == FAMILY_SEQUENCE ? "cell"
                       : search.role == ROW_INDEX                 ? "row"
                                                                  : "column";
    if (search.role == SYMBOL_INDEX)
        warn_at(review->ctx, search.stray->where,
                "%sthe input has a pair with %" PRId64
                ", which is not a symbol, so that pair is passed over\n%s",
                review->in_case, search.number, advice);
    else
        warn_at(review->ctx, search.stray->where,
                "%sthe input names %s %" PRId64 ", which does not exist, so that is passed over\n"
                "%ss run from 1 to %" PRId64 "; %s",
                review->in_case, noun, search.number, noun, side_length(question, search.role), advice);
    return true;
}
