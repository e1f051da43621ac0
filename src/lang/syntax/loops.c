/* The `for`s of statements and of functions. One that runs over input or over characters becomes a loop over
 * integers, and its variable stands for the value at that index. */
#include "lang/syntax/parser.h"

#include <stdio.h>
#include <string.h>

bool parser_at_loop(const parser *p, const token *at) {
    if (!parser_is(p, at, "for"))
        return false;
    while (at[1].kind == TOKEN_NAME && parser_is(p, at + 2, ","))
        at += 2;
    return at[1].kind == TOKEN_NAME && parser_is(p, at + 2, "in");
}

/* One `for` while it is read. Its names are every other token. */
typedef struct {
    statement *repeated;
    const token *names;
    size_t name_count;
    span where;
} loop_head;

static expr *integer(parser *p, int64_t number, span where) {
    return node_constant(p, value_of_integer(number), where);
}

expr *add_counter(parser *p, statement *repeated, loop counted, span where) {
    if (!counted.name || !counted.first || !counted.last)
        return NULL;
    if (repeated->loop_count == MOST_LOOPS || p->slots == MOST_SLOTS) {
        fail_at(p->ctx, WAYS_LIMIT, where,
                "there may be at most %d `for`s in a row, and %d inside each other\n"
                "fold two variables into one, with / and %%",
                MOST_LOOPS, MOST_SLOTS);
        return NULL;
    }
    expr *counter = node_new(p, EXPR_LOOP, counted.last->where, 0, NULL);
    if (!counter)
        return NULL;
    repeated->loops[repeated->loop_count++] = counted;
    counter->index = p->slots++;
    counter->slots = (uint32_t)1 << counter->index;
    return counter;
}

/* Returns its variable, which messages call by the first name and `suffix`. */
static expr *add_loop(parser *p, const loop_head *head, const char *suffix, const expr *first,
                      const expr *last) {
    span written = parser_span(p, head->names);
    size_t size = written.length + strlen(suffix) + 1;
    char *name = arena_new(p->ctx, &p->model->pool, size, 1);
    if (name)
        snprintf(name, size, SPAN_FORMAT "%s", SPAN_TEXT(written), suffix);
    return add_counter(p, head->repeated, (loop){name, first, last}, parser_span(p, head->names - 1));
}

static bool bind_name(parser *p, const loop_head *head, size_t which, expr *stands_for) {
    const name_entry *entry = stands_for ? names_find(p, parser_span(p, head->names + 2 * which)) : NULL;
    return entry && names_bind(p, entry->spelling, stands_for);
}

/* A `total` in the body has another i and j, so what uses these is held in a loop with one value. */
static expr *held(parser *p, const loop_head *head, expr *node) {
    return node->uses & USES_INDICES ? add_loop(p, head, "_line", node, node) : node;
}

static expr *loop_to_length(parser *p, const loop_head *head, const char *suffix, expr *items) {
    expr *first = integer(p, 1, head->where);
    return add_loop(p, head, suffix, first, make_length(p, items, head->where));
}

static bool loop_over_array(parser *p, const loop_head *head, expr *items) {
    const parameter *declared = &p->model->parameters.at[items->index];
    bool table = declared->dimensions == 2, words = declared->kind == PARAMETER_WORDS;
    expr *row = loop_to_length(p, head, table ? "_row" : "_index", items);
    if (!table)
        return bind_name(p, head, 0,
                         words ? make_word(p, items->index, row, head->where)
                               : make_element(p, items->index, 1, &row, head->where));
    const expr *columns = declared->sizes[1];
    if (columns && columns->kind == EXPR_VALUE && columns->constant.number < (int64_t)head->name_count)
        return parser_fail(p, head->where,
                           "`%s` has fewer columns than there are names here\n"
                           "each name takes one column, from the first",
                           declared->name);
    for (size_t k = 0; k < head->name_count; k++) {
        expr *indices[] = {row, integer(p, (int64_t)k + 1, head->where)};
        if (!bind_name(p, head, k, make_element(p, items->index, 2, indices, head->where)))
            return false;
    }
    return true;
}

static bool loop_over_slice(parser *p, const loop_head *head, expr *slice) {
    expr *const *bounds = slice->operands, *indices[2] = {NULL, NULL};
    if (slice->one_row) {
        indices[0] = held(p, head, bounds[0]);
        indices[1] = slice->count == 2 ? loop_to_length(p, head, "_index", slice)
                                       : add_loop(p, head, "_index", bounds[2], bounds[3]);
    } else if (slice->count == 2 || bounds[2] == bounds[3]) {
        indices[1] = slice->count == 2 ? NULL : held(p, head, bounds[2]);
        indices[0] = add_loop(p, head, "_index", bounds[0], bounds[1]);
    } else {
        return parser_fail(p, slice->where,
                           "`for` runs along one row or one column\nor over the rows of a whole table");
    }
    size_t count = slice->one_row || slice->count == 4 ? 2 : 1;
    return bind_name(p, head, 0, make_element(p, slice->index, count, indices, head->where));
}

static bool holds_only_constants(const expr *set) {
    for (size_t k = 0; k < set->count; k++)
        if (set->operands[k]->kind != EXPR_VALUE)
            return false;
    return true;
}

static bool loop_over(parser *p, const loop_head *head, expr *values) {
    if (head->name_count > 1 &&
        (values->kind != EXPR_ARRAY || p->model->parameters.at[values->index].dimensions != 2))
        return parser_fail(p, values->where,
                           "several names need a table, to take the columns of its rows\n"
                           "as in `for a, b in road` after `input road[m, 2]`");
    if (values->kind == EXPR_RANGE)
        return bind_name(p, head, 0, add_loop(p, head, "", values->operands[0], values->operands[1]));
    if (expr_is_input_slice(values))
        return values->kind == EXPR_ARRAY ? loop_over_array(p, head, values)
                                          : loop_over_slice(p, head, values);
    if (values->kind != EXPR_SET || !holds_only_constants(values))
        return parser_fail(p, values->where,
                           "`for` needs a range, an input array, or a set of constants\n"
                           "as in `for k in 1..n` or `for c in 'a'..'z'`");
    expr *first = integer(p, 1, head->where), *last = integer(p, (int64_t)values->count, head->where);
    expr *operands[] = {values, add_loop(p, head, "_index", first, last)};
    return bind_name(p, head, 0, node_new(p, EXPR_PICK, head->where, 2, operands));
}

/* loop = "for" NAME {"," NAME} "in" disjunction */
static bool parse_loop(parser *p, statement *repeated, unsigned allowed) {
    loop_head head = {.repeated = repeated, .names = ++p->next};
    do {
        span name = parser_span(p, p->next);
        if (parser_at(p, "x") || (!(allowed & USES_ROW) && names_is_fixed(p, p->next) && !p->lists_edges))
            return parser_fail(p, name, "this `for` variable cannot be `" SPAN_FORMAT "`\n%s",
                               SPAN_TEXT(name),
                               parser_at(p, "x")    ? "`x` always means the cells"
                               : p->model->on_graph ? "a rule is checked at every vertex v or edge e without "
                                                      "a `for`; otherwise choose another name"
                                                    : "a rule is checked at every i and j without a `for`; "
                                                      "otherwise choose another name");
        head.name_count++;
        p->next++;
    } while (parser_accept(p, ","));
    p->next++;
    expr *values = node_limited(p, parse_without_if(p), allowed, "the range of a `for`");
    if (!values)
        return false;
    head.where = values->where;
    return loop_over(p, &head, values);
}

/* loops = {loop} ["if" condition] */
bool parse_loops(parser *p, statement *repeated, unsigned allowed) {
    repeated->first_slot = p->slots;
    while (parser_at_loop(p, p->next))
        if (!parse_loop(p, repeated, allowed))
            return false;
    if (repeated->loop_count == 0 || !parser_accept(p, "if"))
        return true;
    expr *filter = as_number(p, parse_expression(p));
    if (filter && filter->uses & USES_CELLS)
        return parser_fail(p, filter->where, "the `if` of a `for` cannot depend on the cells `x`\n%s",
                           allowed & USES_ROW ? "put the condition in the term: `A if CONDITION else 0`"
                                              : "put the condition in the rule, with `and` or `or`");
    if (filter && (parser_at_loop(p, p->next) || parser_at(p, "if")))
        return parser_fail(p, parser_span(p, p->next),
                           "there is one `if`, after all the `for`s\njoin its conditions with `and`");
    return (repeated->filter = node_limited(p, filter, allowed, "the `if` of a `for`")) != NULL;
}

expr *make_over(parser *p, const statement *repeated, over_kind over, expr *body, expr *modulus, span where) {
    size_t base = p->stack.count;
    bool ok = node_push(p, body) && (!modulus || node_push(p, modulus)) &&
              (!repeated->filter || node_push(p, (expr *)repeated->filter));
    for (size_t k = 0; ok && k < repeated->loop_count; k++)
        ok = node_push(p, (expr *)repeated->loops[k].first) && node_push(p, (expr *)repeated->loops[k].last);
    expr *node = ok ? node_from_stack(p, EXPR_OVER, where, base) : NULL;
    if (!node)
        return NULL;
    node->over = over;
    node->repeats = repeated;
    node->slots &= ((uint32_t)1 << repeated->first_slot) - 1;
    node->uses &= node->slots ? ~0U : ~(unsigned)USES_LOOP;
    if (!modulus)
        return node_memoized(p, node);
    node->slots |= modulus->slots;
    node->uses |= modulus->uses;
    return node_memoized(p, node_with_operation(node, OP_REMAINDER));
}

/* terms = expression loop loops. The loops are read first, as the term uses their variables. */
expr *parse_terms(parser *p, over_kind over, const token *loops, span where) {
    statement *repeated = arena_new(p->ctx, &p->model->pool, 1, sizeof *repeated);
    const token *first = p->next;
    size_t outer_variables = p->variables.count;
    p->next = loops;
    if (!repeated || !parse_loops(p, repeated, USES_POSITION))
        return NULL;
    const token *end = p->next;
    p->next = first;
    expr *body = over == OVER_DISTINCT ? as_value(p, parse_expression(p)) : as_number(p, parse_expression(p));
    if (body && p->next != loops) {
        p->next = MIN(p->next, loops);
        parser_fail_expected(p, p->next == loops ? "a value" : "`for`", "as in sum(a[k] for k in 1..n)");
        return NULL;
    }
    p->next = end;
    p->variables.count = outer_variables;
    p->slots = repeated->first_slot;
    expr *node = make_over(p, repeated, over, body, NULL, where);
    repeated->where = where;
    repeated->outer_slots = node ? node->slots : 0;
    return node;
}
