/* The edges of a graph, and its indices u, v and e. */
#include "lang/syntax/parser.h"

enum { STEP_FROM, STEP_EDGE };

bool declare_graph(parser *p) {
    p->model->edge_table = p->model->parameters.count;
    return !p->model->on_graph || LIST_PUSH(p->ctx, &p->model->parameters,
                                            (parameter){.name = "edges",
                                                        .kind = PARAMETER_EDGES,
                                                        .where = p->model->shape,
                                                        .dimensions = 2});
}

static bool add_edges(parser *p, edge_form form) {
    const token *first = p->next;
    form.both_ways = parser_accept(p, "both");
    if (form.both_ways && !parser_expect(p, "ways", "as in `edges road both ways`"))
        return false;
    if (form.both_ways && p->model->family != FAMILY_PATHS)
        return parser_fail(p, parser_since(p, first),
                           "`both ways` is for routes\na rule is checked once for each edge, and may treat "
                           "`u` and `v` alike");
    return LIST_PUSH(p->ctx, &p->model->edges, form);
}

/* edges = "edges" NAME ["both" "ways"] */
bool parse_edges(parser *p) {
    expr *table = parse_without_if(p);
    if (!table)
        return false;
    const parameter *declared = table->kind == EXPR_ARRAY ? &p->model->parameters.at[table->index] : NULL;
    if (!declared || declared->kind != PARAMETER_INTEGERS || declared->dimensions != 2)
        return parser_fail(p, table->where,
                           "`edges` needs an input table of integers, with a row for each edge\n"
                           "declare one, as in `input road[m, 2]`; `edge (a, b)` states a single edge");
    return add_edges(p, (edge_form){p->statement, .table = table->index});
}

/* edge = "edge" "(" number "," number ")" ["both" "ways"] */
bool parse_edge(parser *p) {
    const statement *repeated = p->statement;
    expr *ends[2];
    bool ok = parse_offsets(p, USES_LOOP, "an end of an edge", ends);
    for (size_t side = 0; ok && side < 2; side++)
        ok = as_index(p, ends[side]) && LIST_PUSH(p->ctx, &p->model->settings, ends[side]);
    for (size_t k = 0; ok && k < repeated->loop_count; k++)
        ok = LIST_PUSH(p->ctx, &p->model->settings, repeated->loops[k].first) &&
             LIST_PUSH(p->ctx, &p->model->settings, repeated->loops[k].last);
    return ok && add_edges(p, (edge_form){repeated, SIZE_MAX, .ends = {ends[0], ends[1]}});
}

static expr *end_of_edge(parser *p, expr *edge, int64_t side, span where) {
    expr *indices[] = {edge, node_constant(p, value_of_integer(side), where)};
    return make_element(p, p->model->edge_table, 2, indices, where);
}

expr *resolve_graph_index(parser *p, const token *name) {
    span where = parser_span(p, name);
    expr *edge = names_bound(p, p->index_names[1]);
    bool from = parser_is(p, name, "u");
    if (parser_is(p, name, "v"))
        return node_new(p, EXPR_ROW, where, 0, NULL);
    if (!edge)
        return node_of_step(p, from ? STEP_FROM : STEP_EDGE, where);
    return from ? end_of_edge(p, edge, 1, where) : node_copy(p, edge, where);
}

expr *parse_over_edges(parser *p, expr *node, const token *first, statement *repeated,
                       expr *(*parse)(parser *p)) {
    if (!node || !(node->uses & USES_STEP) || p->model->family == FAMILY_PATHS)
        return node;
    size_t outer_variables = p->variables.count, outer_slots = p->slots;
    expr *count = node_new(p, EXPR_LENGTH, node->where, 0, NULL);
    if (count)
        count->index = p->model->edge_table;
    expr *edge = add_counter(
        p, repeated, (loop){"e", node_constant(p, value_of_integer(1), node->where), count}, node->where);
    expr *to = end_of_edge(p, edge, 2, node->where);
    p->next = first;
    node = to && names_bind(p, "v", to) && names_bind(p, p->index_names[1], edge) ? parse(p) : NULL;
    p->variables.count = outer_variables;
    p->slots = outer_slots;
    return node;
}
