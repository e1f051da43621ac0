/* The edges of a graph, and its indices u, v and e. */
#include "lang/syntax/parser.h"

#include <stdio.h>
#include <string.h>

enum { STEP_FROM, STEP_EDGE };

bool declare_graph(parser *p) {
    p->model->edge_table = p->model->parameters.count;
    return !p->model->on_graph || names_add_parameter(p, (parameter){.name = "edges",
                                                                     .kind = PARAMETER_EDGES,
                                                                     .where = p->model->shape,
                                                                     .dimensions = 2});
}

/* graph file = NAME "as" "graph" */
bool declare_graph_file(parser *p) {
    parameter *declared = &p->model->parameters.at[p->model->parameters.count - 1];
    p->next += 2;
    if (declared->dimensions)
        return parser_fail(p, declared->where, "a graph file tells its own sizes\nwrite `input %s as graph`",
                           declared->name);
    for (const parameter *earlier = p->model->parameters.at; earlier < declared; earlier++)
        if (earlier->kind == PARAMETER_CASES)
            return parser_fail(p, declared->where,
                               "a graph file takes the rest of the input, so it cannot be a part of a case\n"
                               "read each case's edges as a table, as in `input n, m, road[m, 2]`");
    declared->kind = PARAMETER_INTEGERS;
    declared->dimensions = 2;
    declared->is_graph = true;
    size_t size = strlen(declared->name) + sizeof "vertices()";
    char *name = arena_new(p->ctx, &p->model->pool, size, 1);
    if (!name)
        return false;
    snprintf(name, size, "vertices(%s)", declared->name);
    return names_add_parameter(
        p, (parameter){name, PARAMETER_VERTICES, declared->where, .measured_by = p->model->parameters.count});
}

static bool is_graph_file(const parser *p, const expr *node) {
    return node && node->kind == EXPR_ARRAY && p->model->parameters.at[node->index].is_graph;
}

expr *make_vertex_count(parser *p, const expr *graph, span where) {
    if (is_graph_file(p, graph))
        return node_of_parameter(p, EXPR_PARAMETER, where, graph->index + 1);
    return graph ? parser_refuse(p, graph->where,
                                 "`vertices` needs a graph file\ndeclare one with `input g as graph`")
                 : NULL;
}

static bool is_one_word(const parser *p, const expr *node) {
    if (!expr_is_input_slice(node))
        return false;
    parameter_kind kind = p->model->parameters.at[node->index].kind;
    return kind == PARAMETER_WORD || (kind == PARAMETER_WORDS && node->kind == EXPR_INPUT_SLICE);
}

/* vertex = STRING | word | number */
expr *parse_vertex(parser *p, unsigned allowed, const char *role) {
    const token *first = p->next;
    vertex_form form = {0};
    expr *number = NULL;
    if (parser_at_quotes(p)) {
        if (!parser_characters(p, "", &form.spelled))
            return NULL;
    } else if (!(number = node_limited(p, parse_expression(p), allowed, role))) {
        return NULL;
    } else if (number->kind == EXPR_PAIR) {
        return parser_refuse(
            p, number->where,
            "a vertex is one number or name, but this is a pair\nas in `at 3` or `at \"Rome\"`");
    }
    if (number && !is_one_word(p, number)) {
        if (number->kind == EXPR_VALUE && !number->constant.number)
            return parser_refuse(p, number->where,
                                 "there is no vertex 0\nvertices count from 1; in a graph file, the one that "
                                 "is called 0 is written \"0\"");
        form.number = as_index(p, number);
        return form.number && LIST_PUSH(p->ctx, &p->model->picked_vertices, form) ? number : NULL;
    }
    if (number && !node_limited(p, number, 0, "the name of a vertex"))
        return NULL;
    form.word = number;
    form.number = number = node_new(p, EXPR_PARAMETER, parser_since(p, first), 0, NULL);
    if (!number)
        return NULL;
    number->index = p->model->parameters.count;
    return names_add_parameter(p, (parameter){.name = "vertex", PARAMETER_VERTEX, number->where}) &&
                   LIST_PUSH(p->ctx, &p->model->picked_vertices, form)
               ? number
               : NULL;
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

/* vertices = number | NAME ["both" "ways"] */
bool parse_vertices(parser *p) {
    if (p->next->kind == TOKEN_END)
        return parser_fail_expected(p, "a size", "as in `paths R by C`, `paths N` or `graph N of 0..1`");
    expr *stated = parse_expression(p);
    if (is_graph_file(p, stated))
        return (p->model->rows = make_vertex_count(p, stated, stated->where)) &&
               add_edges(p, (edge_form){p->statement, .table = stated->index});
    if (stated && stated->kind == EXPR_ARRAY)
        return parser_fail(p, stated->where,
                           "`" SPAN_FORMAT "` is an array, but no graph file\n"
                           "give the number of vertices here, and add `edges " SPAN_FORMAT "`",
                           SPAN_TEXT(stated->where), SPAN_TEXT(stated->where));
    if (stated && parser_at(p, "both"))
        return parser_fail(p, parser_span(p, p->next),
                           "`both ways` follows the edges\nas in `edges road both ways`, or `paths g both "
                           "ways` after `input g as graph`");
    /* As a setting, it is never taken for a length along which the steps repeat. */
    return (p->model->rows = node_limited(p, as_number(p, stated), 0, "a size")) &&
           LIST_PUSH(p->ctx, &p->model->settings, p->model->rows);
}

/* edges = "edges" NAME ["both" "ways"] */
bool parse_edges(parser *p) {
    if (p->next->kind == TOKEN_END)
        return parser_fail_expected(p, "a table", "as in `edges road`, after `input road[m, 2]`");
    expr *table = parse_without_if(p);
    if (!table)
        return false;
    const parameter *declared = table->kind == EXPR_ARRAY ? &p->model->parameters.at[table->index] : NULL;
    if (!declared || declared->kind != PARAMETER_INTEGERS || declared->dimensions != 2)
        return parser_fail(p, table->where,
                           "`edges` needs an input table of integers, with a row for each edge\n"
                           "declare one, as in `input road[m, 2]`; `edge (a, b)` states a single edge");
    const edge_form *earliest = p->model->edges.at;
    if (earliest && earliest->statement->where.offset == p->model->shape.offset &&
        earliest->table == table->index)
        return parser_fail(
            p, p->statement->where, "`" SPAN_FORMAT "` already gives these edges\nremove this line%s",
            SPAN_TEXT(p->model->shape), parser_at(p, "both") ? ", and put `both ways` there" : "");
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
    expr *end = make_element(p, p->model->edge_table, 2, indices, where);
    if (end)
        end->is_vertex = true;
    return end;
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

expr *add_vertex_counter(parser *p, statement *repeated, span where) {
    if (!p->model->rows)
        return parser_refuse(p, where,
                             "a size cannot depend on the vertices\nit may use parameters and the input");
    expr *vertex = add_counter(
        p, repeated, (loop){"v", node_constant(p, value_of_integer(1), where), p->model->rows}, where);
    if (vertex)
        vertex->is_vertex = true;
    return vertex;
}

expr *parse_over_vertices(parser *p, expr *node, const token *first, statement *repeated,
                          expr *(*parse)(parser *p)) {
    if (!node || !(node->uses & USES_ROW) || !model_chooses_on_graph(p->model))
        return node;
    size_t outer_variables = p->variables.count, outer_slots = p->slots;
    expr *vertex = add_vertex_counter(p, repeated, node->where);
    p->next = first;
    node = vertex && names_bind(p, "v", vertex) ? parse(p) : NULL;
    p->variables.count = outer_variables;
    p->slots = outer_slots;
    return node;
}

expr *parse_over_edges(parser *p, expr *node, const token *first, statement *repeated,
                       expr *(*parse)(parser *p)) {
    if (!node || !(node->uses & USES_STEP) || p->model->family == FAMILY_PATHS)
        return parse_over_vertices(p, node, first, repeated, parse);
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
