/* Places, and the statements that shape routes. */
#include "lang/syntax/parser.h"

#include "base/text/suggest.h"

#include <string.h>

enum { USES_CELL_PLACE = USES_POSITION & ~USES_STEP };

static bool find_map(parser *p, span where) {
    model *parsed = p->model;
    for (size_t k = 0, found = 0; (parsed->map == SIZE_MAX || found) && k < parsed->parameters.count; k++) {
        if (parsed->parameters.at[k].dimensions != 2 || parameter_holds_fractions(&parsed->parameters.at[k]))
            continue;
        if (found++)
            return parser_fail(p, where,
                               "`on` could mean `%s` or `%s`\nname the map, as in `where %s[i, j] == '#'`",
                               parsed->parameters.at[parsed->map].name, parsed->parameters.at[k].name,
                               parsed->parameters.at[parsed->map].name);
        parsed->map = k;
    }
    return parsed->map != SIZE_MAX ||
           parser_fail(p, where, "`on` needs a map to test\ndeclare one, as in `input map[r, c] of \".#\"`");
}

/* place = "anywhere" | "at" (offsets | number) | "where" condition | "on" STRING */
static bool parse_place(parser *p, unsigned allowed, place *parsed) {
    static const char *const words[] = {"anywhere", "at", "where", "on"};
    const token *first = p->next;
    expr *pair[2] = {NULL, NULL};
    bool ok = true;
    if (parser_accept(p, "anywhere")) {
        *parsed = (place){.kind = PLACE_ANYWHERE};
    } else if (p->model->on_graph && parser_accept(p, "at")) {
        *parsed = (place){.kind = PLACE_AT,
                          .row = parse_vertex(p, 0, "the vertex after `at`"),
                          .column = p->model->columns};
        ok = parsed->row != NULL;
    } else if (parser_accept(p, "at")) {
        ok = parse_offsets(p, USES_LOOP, "the cell after `at`", pair) && as_index(p, pair[0]) &&
             as_index(p, pair[1]);
        *parsed = (place){.kind = PLACE_AT, .row = pair[0], .column = pair[1]};
    } else if (parser_accept(p, "where")) {
        *parsed = (place){.kind = PLACE_WHERE, .condition = parse_number(p, allowed, "a place")};
        ok = parsed->condition != NULL;
    } else if (!p->model->on_graph && parser_accept(p, "on")) {
        *parsed = (place){.kind = PLACE_ON};
        ok = parser_characters(p, "as in `on \"#\"`", &parsed->characters) &&
             find_map(p, parser_since(p, first));
    } else {
        suggestion near = suggest_begin(p->model->source.text + first->offset, first->length);
        suggest_offer_all(&near, words, COUNT_OF(words) - p->model->on_graph);
        return parser_fail_expected(
            p, "a place",
            suggest_hint(&near,
                         p->model->on_graph
                             ? "write `anywhere`, `at VERTEX` or `where CONDITION`"
                             : "write `anywhere`, `at (r, c)`, `where CONDITION` or `on \"CHARACTERS\"`"));
    }
    parsed->where = parser_since(p, first);
    return ok;
}

/* marking = ("start" | "end" | "blocked") place */
bool parse_marking(parser *p) {
    place_list *list = parser_is(p, p->next - 1, "start") ? &p->model->starts
                       : parser_is(p, p->next - 1, "end") ? &p->model->ends
                                                          : &p->model->blocked;
    place marked;
    return parse_place(p, USES_CELL_PLACE, &marked) && LIST_PUSH(p->ctx, list, marked);
}

static bool add_move(parser *p, move_form form, const expr *down, const expr *right) {
    form.down = down;
    form.right = right;
    return down && right && LIST_PUSH(p->ctx, &p->model->moves, form);
}

/* `nearest` is the direction that a misspelled word may stand for, or NULL. */
static bool add_leaps(parser *p, move_form form, const char *nearest) {
    span where = parser_span(p, p->next);
    size_t base = p->stack.count;
    bool ok = push_named_attack(
        p, "a direction", nearest,
        "write `right`, `down`, `left`, `up`, a leap such as `knight`, or an offset such as (1, 1)");
    for (size_t k = base; ok && k < p->stack.count; k++) {
        const expr *leap = p->stack.at[k];
        if (leap->index && !form.slides)
            return parser_fail(p, where, "a " SPAN_FORMAT " does not leap\nwrite `slide " SPAN_FORMAT "`",
                               SPAN_TEXT(where), SPAN_TEXT(where));
        ok = add_move(p, form, leap->operands[0], leap->operands[1]);
    }
    p->stack.count = base;
    return ok;
}

/* direction = "right" | "down" | "left" | "up" | NAME | offsets */
static bool parse_direction(parser *p, move_form form) {
    static const struct {
        const char *name;
        int down, right;
    } directions[] = {{"right", 0, 1}, {"down", 1, 0}, {"left", 0, -1}, {"up", -1, 0}};
    span where = parser_span(p, p->next);
    expr *pair[2] = {NULL, NULL};
    if (parser_at(p, "("))
        return parse_offsets(p, USES_CELL_PLACE, "a move", pair) && add_move(p, form, pair[0], pair[1]);
    suggestion near = suggest_begin(where.source->text + where.offset, where.length);
    for (size_t k = 0; k < COUNT_OF(directions); k++) {
        suggest_offer(&near, directions[k].name);
        if (parser_accept(p, directions[k].name))
            return add_move(p, form, node_constant(p, value_of_integer(directions[k].down), where),
                            node_constant(p, value_of_integer(directions[k].right), where));
    }
    return add_leaps(p, form, near.nearest);
}

/* move = ("move" | "slide") direction {"," direction} [place] */
bool parse_move(parser *p) {
    move_form form = {.statement = p->statement, .slides = parser_is(p, p->next - 1, "slide")};
    size_t first = p->model->moves.count;
    do {
        if (!parse_direction(p, form))
            return false;
    } while (parser_accept(p, ","));
    place from = {.kind = PLACE_ANYWHERE, .where = p->statement->where};
    if (p->next->kind != TOKEN_END && !parser_at(p, "for") && !parse_place(p, USES_POSITION, &from))
        return false;
    for (size_t k = first; k < p->model->moves.count; k++)
        p->model->moves.at[k].from = from;
    return true;
}

/* steps = "steps" (number | range) */
bool parse_steps(parser *p) {
    const expr **bounds = p->model->steps;
    if (bounds[0])
        return parser_fail(p, p->statement->where, "the model already has `steps`\nkeep one");
    static const char hint[] = "write `steps K` for just K moves, or `steps A..B`, as in `steps 0..K`";
    if (p->next->kind == TOKEN_END ||
        (p->next->kind == TOKEN_MARK && strchr("<>=", p->source->text[p->next->offset])))
        return parser_fail(p, parser_span(p, p->next), "expected the number of steps here\n%s", hint);
    expr *stated = parse_expression(p);
    for (size_t k = 0; stated && k < 2; k++) {
        bounds[k] = node_limited(p, as_number(p, stated->kind == EXPR_RANGE ? stated->operands[k] : stated),
                                 0, "the number of steps");
        if (!bounds[k])
            return false;
    }
    return stated && parser_expect_end(p, hint);
}

static bool follows_routes(parser *p, const token *first) {
    static const char *const words[] = {"require",  "forbid",   "weight",   "maximize",
                                        "maximise", "minimize", "minimise", "average"};
    bool found = parser_is(p, first, "let") && names_let(p, first + 1);
    for (size_t k = 0; k < COUNT_OF(words); k++)
        found |= parser_is(p, first, words[k]);
    return found;
}

/* The names di and dj are not reserved: one that stands where no move is can only be a parameter. */
void find_step_parameters(parser *p, const token *begin, const token *end) {
    for (const token *first = begin; first < end; first = token_end_of(first) + 1) {
        bool moves = parser_is(p, first, "move") || parser_is(p, first, "slide"),
             has_move = follows_routes(p, first);
        for (const token *at = first; at->kind != TOKEN_END; at++) {
            has_move |= moves && parser_is(p, at, "where");
            p->step_is_parameter[0] |= !has_move && parser_is(p, at, "di");
            p->step_is_parameter[1] |= !has_move && parser_is(p, at, "dj");
        }
    }
}
