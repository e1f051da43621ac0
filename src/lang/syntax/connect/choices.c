/* The statement `choose`. */
#include "lang/syntax/parser.h"

static const char kinds_hint[] =
    "choose edges, matching, perfect matching, forest, tree, path, cycle or cycles; "
    "the last four may be `spanning`";

/* point = offsets | vertex */
static bool parse_point(parser *p, unsigned allowed, expr *point[2]) {
    if (!p->model->on_graph)
        return parse_offsets(p, allowed, "a cell", point);
    return (point[0] = parse_vertex(p, "a vertex")) &&
           (point[1] = node_constant(p, value_of_integer(1), point[0]->where));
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

static expr *wazir(parser *p, span where) {
    size_t base = p->stack.count;
    for (int k = 1; k < 9; k += 2) {
        expr *offsets[] = {node_constant(p, value_of_integer(k / 3 - 1), where),
                           node_constant(p, value_of_integer(k % 3 - 1), where)};
        if (!node_push(p, node_new(p, EXPR_ATTACK, where, 2, offsets)))
            return NULL;
    }
    return node_from_stack(p, EXPR_AROUND, where, base);
}

/* leaps = [MARK attacks] */
static expr *parse_leaps(parser *p, const char *mark, span where) {
    if (!parser_accept(p, mark))
        return p->model->on_graph ? node_new(p, EXPR_AROUND, where, 0, NULL) : wazir(p, where);
    if (p->model->on_graph)
        return parser_refuse(p, parser_span(p, p->next - 1),
                             "a graph takes no leaps\nits edges say which vertices are neighbours");
    expr *leaps = parse_attacks(p, 0);
    for (size_t k = 0; leaps && k < leaps->count; k++) {
        const expr *leap = leaps->operands[k];
        if (leap->index)
            return parser_refuse(p, leap->where,
                                 "this attack slides, but neighbours are a leap apart\n"
                                 "use wazir, ferz, king, knight or an offset such as (1, 2)");
        if (!LIST_PUSH(p->ctx, &p->model->settings, leap->operands[0]) ||
            !LIST_PUSH(p->ctx, &p->model->settings, leap->operands[1]))
            return NULL;
    }
    return leaps;
}

bool declare_choice(parser *p) {
    static const char *const words[] = {
        [CHOOSE_EDGES] = "edges",  [CHOOSE_MATCHING] = "matching", [CHOOSE_FOREST] = "forest",
        [CHOOSE_TREE] = "tree",    [CHOOSE_PATH] = "path",         [CHOOSE_CYCLE] = "cycle",
        [CHOOSE_CYCLES] = "cycles"};
    choice_form *form = &p->model->choice;
    if (form->kind != CHOOSE_NOTHING)
        return parser_fail(p, parser_span(p, p->next - 1),
                           "the model already has a `choose`\nnarrow the choice with rules");
    bool perfect = parser_accept(p, "perfect");
    form->spanning = perfect || parser_accept(p, "spanning");
    size_t last = perfect ? CHOOSE_MATCHING : CHOOSE_CYCLES;
    for (size_t k = perfect ? last : form->spanning ? CHOOSE_TREE : CHOOSE_EDGES; k <= last; k++)
        if (parser_at(p, words[k]))
            form->kind = (choice_kind)k;
    return form->kind != CHOOSE_NOTHING || parser_fail_expected(p, "what to choose", kinds_hint);
}

/* choose = "choose" ["spanning" | "perfect"] WORD ["from" point ["to" point]] ["by" attacks] */
bool parse_choose(parser *p) {
    choice_form *form = &p->model->choice;
    form->where = p->statement->where;
    p->next += 1 + form->spanning;
    if (form->kind == CHOOSE_PATH && parser_accept(p, "from") &&
        (!parse_path_end(p) || (parser_accept(p, "to") && !parse_path_end(p))))
        return false;
    return (form->leaps = parse_leaps(p, "by", form->where)) &&
           parser_expect_end(p, "as in `choose path from (1, 1) to (n, n) by king`; only a path has ends");
}

bool declare_choice_symbols(parser *p) {
    if (parser_at(p, "of"))
        return parser_fail(p, parser_span(p, p->next),
                           "an outcome of `choose` is a set of edges, so there are no symbols\n"
                           "remove `of ...`; for regions of symbols, use components(V) without `choose`");
    return names_list_symbol(p, value_of_integer(0), p->model->shape) &&
           names_list_symbol(p, value_of_integer(1), p->model->shape);
}
