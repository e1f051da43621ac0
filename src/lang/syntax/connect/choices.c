/* The statement `choose`, the rules that it stands for, and the functions of connectivity. */
#include "lang/syntax/connect/links.h"

enum { MOST_LEAPS = 12 }; /* of a choice, as a cell has a symbol for each set of them */

/* point = offsets | vertex */
static bool parse_point(parser *p, unsigned allowed, expr *point[2]) {
    if (!p->model->on_graph)
        return parse_offsets(p, allowed, "a cell", point);
    return (point[0] = parse_vertex(p, allowed, "a vertex")) &&
           (point[1] = make_integer((maker){p, point[0]->where}, 1));
}

static bool parse_path_end(parser *p) {
    choice_form *form = &p->model->choice;
    expr *point[2];
    if (!parse_point(p, 0, point))
        return false;
    form->ends[form->end_count][0] = point[0];
    form->ends[form->end_count++][1] = point[1];
    return true;
}

static bool is_known(expr *const leap[2]) {
    return leap[0]->kind == EXPR_VALUE && leap[1]->kind == EXPR_VALUE;
}

static bool goes_back(expr *const leap[2]) {
    return is_known(leap) && (leap[0]->constant.number ? leap[0] : leap[1])->constant.number < 0;
}

/* Leaves it out if it is known to be among those from `base` on. */
static bool push_leap(maker with, size_t base, expr *down, expr *right) {
    parser *p = with.p;
    expr *leap = node_new(p, EXPR_ATTACK, with.where, 2, (expr *[]){down, right});
    for (size_t k = base; leap && k < p->stack.count; k++) {
        expr *const *other = p->stack.at[k]->operands;
        if (is_known(leap->operands) && is_known(other) && value_equal(down->constant, other[0]->constant) &&
            value_equal(right->constant, other[1]->constant))
            return true;
    }
    return node_push(p, leap) && LIST_PUSH(p->ctx, &p->model->settings, down) &&
           LIST_PUSH(p->ctx, &p->model->settings, right);
}

/* A leap joins two cells both ways, so it and its opposite are one. */
static bool push_stated_leaps(maker with, size_t base) {
    const expr *stated = parse_attacks(with.p, 0);
    bool ok = stated != NULL;
    for (size_t k = 0; ok && k < stated->count; k++) {
        const expr *leap = stated->operands[k];
        if (leap->index)
            return parser_fail(with.p, leap->where,
                               "this attack slides, but neighbours are a leap apart\n"
                               "use wazir, ferz, king, knight or an offset such as (1, 2)");
        ok = goes_back(leap->operands) || push_leap(with, base, leap->operands[0], leap->operands[1]);
    }
    for (size_t k = 0; ok && k < stated->count; k++) {
        expr *const *leap = stated->operands[k]->operands;
        ok = !goes_back(leap) ||
             push_leap(with, base, make_negated(with, leap[0]), make_negated(with, leap[1]));
    }
    return ok;
}

/* leaps = [MARK attacks] */
static expr *parse_leaps(maker with, const char *mark) {
    parser *p = with.p;
    size_t base = p->stack.count;
    bool stated = parser_accept(p, mark);
    if (stated && p->model->on_graph)
        return parser_refuse(p, parser_span(p, p->next - 1),
                             "a graph takes no leaps\nits edges say which vertices are neighbours");
    expr *zero = make_integer(with, 0), *one = make_integer(with, 1);
    bool ok =
        stated ? push_stated_leaps(with, base)
               : p->model->on_graph || (push_leap(with, base, zero, one) && push_leap(with, base, one, zero));
    return ok ? node_from_stack(p, EXPR_AROUND, with.where, base) : NULL;
}

bool declare_choice(parser *p) {
    static const char *const words[] = {
        [CHOOSE_EDGES] = "edges",  [CHOOSE_MATCHING] = "matching", [CHOOSE_FOREST] = "forest",
        [CHOOSE_TREE] = "tree",    [CHOOSE_PATH] = "path",         [CHOOSE_CYCLE] = "cycle",
        [CHOOSE_CYCLES] = "cycles"};
    choice_form *form = &p->model->choice;
    if (p->choice)
        return parser_fail(p, parser_span(p, p->next - 1),
                           "the model already has a `choose`\nnarrow the choice with rules");
    p->choice = p->next - 1;
    bool perfect = parser_accept(p, "perfect");
    form->spanning = perfect || parser_accept(p, "spanning");
    size_t last = perfect ? CHOOSE_MATCHING : CHOOSE_CYCLES;
    for (size_t k = perfect ? last : form->spanning ? CHOOSE_TREE : CHOOSE_EDGES; k <= last; k++)
        if (parser_at(p, words[k]))
            form->kind = (choice_kind)k;
    return form->kind != CHOOSE_NOTHING ||
           parser_fail_expected(p, "what to choose",
                                "choose edges, matching, perfect matching, forest, tree, path, cycle or "
                                "cycles; the last four may be `spanning`");
}

/* choose = "choose" ["spanning" | "perfect"] WORD ["from" point ["to" point]] ["by" attacks] */
bool parse_choose(parser *p) {
    choice_form *form = &p->model->choice;
    maker with = {p, form->where = p->statement->where};
    p->next += 1 + form->spanning;
    if (form->kind == CHOOSE_PATH && parser_accept(p, "from") &&
        (!parse_path_end(p) || (parser_accept(p, "to") && !parse_path_end(p))))
        return false;
    if (!(form->leaps = parse_leaps(with, "by")) ||
        !parser_expect_end(p, "as in `choose path from (1, 1) to (n, n) by king`; only a path has ends"))
        return false;
    if (form->leaps->count > MOST_LEAPS)
        return fail_at(
            p->ctx, WAYS_LIMIT, with.where,
            "there are more than %d leaps, not counting their opposites\nstate the edges in a `graph`",
            MOST_LEAPS);
    expr *bounds[] = {make_integer(with, 0), make_integer(with, (1 << MAX(form->leaps->count, 1)) - 1)};
    const expr *symbols = node_new(p, EXPR_RANGE, with.where, 2, bounds);
    return symbols && LIST_PUSH(p->ctx, &p->model->symbols, symbols);
}

bool refuse_choice_symbols(parser *p) {
    return !parser_at(p, "of") ||
           parser_fail(p, parser_span(p, p->next),
                       "an outcome of `choose` is a set of edges, so there are no symbols\n"
                       "remove `of ...`; for regions of symbols, use components(V) without `choose`");
}

/* `points` holds a row and a column for each. With `choose` there are no leaps, and only regions have a set.
 */
static expr *make_connection(maker with, connect_kind kind, expr *const *points, const expr *leaps,
                             expr *set) {
    parser *p = with.p;
    size_t base = p->stack.count, count = connect_point_count(p->model, kind);
    bool ok = true;
    for (size_t k = 0; ok && k < 2 * count; k++)
        ok = node_push(p, points[k]);
    for (size_t k = 0; ok && leaps && k < leaps->count; k++) {
        expr *const *leap = leaps->operands[k]->operands;
        ok = node_push(p, leap[0]) && node_push(p, leap[1]) && node_push(p, make_negated(with, leap[0])) &&
             node_push(p, make_negated(with, leap[1]));
    }
    expr *node =
        ok && (!set || node_push(p, set)) ? node_from_stack(p, EXPR_CONNECT, with.where, base) : NULL;
    if (!node)
        return NULL;
    node->index = kind;
    p->model->connects = true;
    p->model->reads_neighbours |= p->model->on_graph && !p->choice;
    for (size_t k = 0; k < count; k++)
        node = make_naming(with, points + 2 * k, node);
    return node;
}

/* Of a matching or of cycles, which need no more than that. */
static expr *make_degree_rule(maker with, statement *repeated) {
    parser *p = with.p;
    const choice_form *form = &p->model->choice;
    bool on_graph = p->model->on_graph;
    expr *point[] = {on_graph ? add_vertex_counter(p, repeated, with.where)
                              : node_new(p, EXPR_ROW, with.where, 0, NULL),
                     on_graph ? make_integer(with, 1) : node_new(p, EXPR_COLUMN, with.where, 0, NULL)};
    expr *degree = make_degree(with, point), *most = make_integer(with, 1 + (form->kind == CHOOSE_CYCLES));
    if (form->spanning || form->kind == CHOOSE_MATCHING)
        return make_operation(with, form->spanning ? OP_EQUAL : OP_AT_MOST, degree, most);
    expr *allowed = node_new(p, EXPR_SET, with.where, 2, (expr *[]){make_integer(with, 0), most});
    return node_new(p, EXPR_IN, with.where, 2, (expr *[]){degree, allowed});
}

static bool add_rule(parser *p, const statement *repeated, const expr *condition) {
    return condition && LIST_PUSH(p->ctx, &p->model->rules, (rule_form){repeated, condition, false});
}

bool finish_choice(parser *p) {
    choice_form *form = &p->model->choice;
    maker with = {p, form->where};
    form->stated_rules = p->model->rules.count;
    p->variables.count = p->slots = 0;
    statement *own =
        p->choice ? arena_copy(p->ctx, &p->model->pool, &(statement){.where = form->where}, 1, sizeof *own)
                  : NULL;
    if (!own || (!p->model->on_graph && !add_rule(p, own, make_edges_exist(with))) ||
        form->kind == CHOOSE_EDGES)
        return context_ok(p->ctx);
    if (form->kind == CHOOSE_MATCHING || form->kind == CHOOSE_CYCLES)
        return add_rule(p, own, make_degree_rule(with, own));
    expr *ends[4];
    for (size_t k = 0; k < 2 * form->end_count; k++)
        ends[k] = (expr *)form->ends[k / 2][k % 2];
    expr *shaped = make_connection(with, CONNECT_SHAPE, ends, NULL, NULL);
    return add_rule(p, own, form->end_count ? make_optional(with, shaped) : shaped);
}

/* The sizes and the choice are read first, and may meet these functions in a `let`. */
static bool has_edges(parser *p, span where, const char *function) {
    if (p->model->choice.leaps)
        return true;
    return p->choice
               ? parser_fail(
                     p, where,
                     "a size or a `choose` cannot depend on the chosen edges\nsay that with `require`")
               : parser_fail(p, where, "`%s` is about a set of edges\nit belongs with `choose`", function);
}

static bool has_neighbours(parser *p, span where, const char *function) {
    family counted = p->model->family;
    if (p->choice)
        return has_edges(p, where, function);
    return counted == FAMILY_BOARD || counted == FAMILY_PIECES ||
           (counted == FAMILY_SEQUENCE && p->model->on_graph) ||
           parser_fail(p, where,
                       "`%s` needs a board of symbols or pieces, a graph of symbols, or `choose`\n%s",
                       function,
                       counted == FAMILY_SEQUENCE ? "a sequence is a `board 1 by N`"
                       : counted == FAMILY_PATHS  ? "routes that never cross themselves are `choose path`"
                                                  : "a rule about a tiling can only count tiles");
}

/* components "(" [(value | range | set) ["," attacks]] ")" */
expr *parse_components(parser *p, span where) {
    maker with = {p, where};
    if (!has_neighbours(p, where, "components"))
        return NULL;
    if (parser_at(p, ")") != (p->choice != NULL))
        return parser_refuse(p, where, "%s",
                             p->choice ? "with `choose`, this takes no argument\nwrite components()"
                                       : "this needs the symbols that make up a region\nas in components(1)");
    if (p->choice)
        return make_connection(with, CONNECT_COUNT, NULL, NULL, NULL);
    expr *set = node_limited(p, as_set(p, parse_expression(p)), USES_POSITION, "the symbols of `components`");
    for (size_t k = 0; set && k < set->count; k++)
        if (set->operands[k]->kind == EXPR_PAIR)
            return as_value(p, set->operands[k]);
    const expr *leaps = set ? parse_leaps(with, ",") : NULL;
    return leaps ? make_connection(with, CONNECT_COUNT, NULL, leaps, set) : NULL;
}

/* joined "(" point "," point ["," attacks] ")" */
expr *parse_joined_points(parser *p, span where) {
    maker with = {p, where};
    expr *points[4];
    const expr *leaps = NULL;
    if (!has_neighbours(p, where, "joined") || !parse_point(p, USES_POSITION, points) ||
        !parser_expect(p, ",", "`joined` takes two cells or vertices") ||
        !parse_point(p, USES_POSITION, points + 2) || (!p->choice && !(leaps = parse_leaps(with, ","))))
        return NULL;
    return make_connection(with, CONNECT_JOINED, points, leaps, NULL);
}

/* degree "(" (number "," number | number | STRING) ")" */
expr *parse_degree(parser *p, span where) {
    maker with = {p, where};
    bool on_graph = p->model->on_graph;
    if (!has_edges(p, where, "degree"))
        return NULL;
    expr *point[] = {on_graph && parser_at_quotes(p)
                         ? parse_vertex(p, 0, "a vertex")
                         : as_index(p, parse_number(p, USES_POSITION, "the place of `degree`")),
                     make_integer(with, 1)};
    if (!point[0] || (!on_graph && !(parser_expect(p, ",", "as in degree(i, j)") &&
                                     (point[1] = parse_number(p, USES_POSITION, "the place of `degree`")))))
        return NULL;
    return node_floored(p, make_degree(with, point), where);
}

/* link "(" ("right" | "down" | "left" | "up" | offsets) ")" */
expr *parse_link(parser *p, span where) {
    static const char *const names[] = {"up", "left", "right", "down"};
    maker with = {p, where};
    expr *direction[2] = {NULL, NULL}, *point[2];
    if (!has_edges(p, where, "link"))
        return NULL;
    if (p->model->on_graph)
        return parser_refuse(p, where, "a graph has no directions\nx[e] is 1 if the edge e is chosen");
    for (int k = 0; k < 4 && !direction[0]; k++)
        if (parser_accept(p, names[k])) {
            direction[0] = make_integer(with, (2 * k + 1) / 3 - 1);
            direction[1] = make_integer(with, (2 * k + 1) % 3 - 1);
        }
    if (!direction[0] &&
        !(parser_at(p, "(")
              ? parse_offsets(p, USES_POSITION, "a direction", direction)
              : parser_fail_expected(p, "a direction",
                                     "use right, down, left, up, or an offset, as in link((1, 2))")))
        return NULL;
    for (size_t axis = 0; axis < 2; axis++) {
        expr *bound = names_bound(p, p->index_names[axis]);
        point[axis] =
            bound ? as_number(p, bound) : node_new(p, axis ? EXPR_COLUMN : EXPR_ROW, where, 0, NULL);
    }
    return node_floored(p, make_link(with, point, direction), where);
}

/* sum "(" "x" ")" | count "(" "1" ["," "x"] ")" */
expr *parse_edge_count(parser *p, bool counted, span where) {
    bool one = counted && p->next->kind == TOKEN_INTEGER && p->next->number == 1;
    p->next += one;
    bool fits = counted ? one && (!parser_accept(p, ",") || parser_accept(p, "x")) : parser_accept(p, "x");
    if (!fits || !parser_at(p, ")"))
        return refuse_board_cells(p, where);
    return has_edges(p, where, "sum") ? node_floored(p, make_edge_count((maker){p, where}), where) : NULL;
}

expr *refuse_board_cells(parser *p, span where) {
    return parser_refuse(p, where,
                         "with `choose`, the cells of a board hold no symbols\n"
                         "use degree(i, j), link(right), or sum(x) for the number of edges");
}
