/* Tells the format of a graph file by its first lines. */
#include "input/graph/reader.h"

#include <stdio.h>
#include <string.h>

static bool is_any_of(field found, const char *const *words) {
    while (*words && !field_is(found, *words))
        words++;
    return *words != NULL;
}

static bool is_problem_line(const graph_reader *r, const char *const *kinds) {
    return r->fields.count >= 2 && field_is(r->fields.at[0], "p") && is_any_of(r->fields.at[1], kinds);
}

/* The bracket that opens a GML or a DOT graph, on this line or at the start of the next; or 0. */
static char opening_bracket(const graph_reader *r) {
    for (size_t k = 0; k < r->line.size; k++)
        if (r->line.at[k] == '[' || r->line.at[k] == '{')
            return r->line.at[k];
    char next = r->next[strspn(r->next, " \t\r\n")];
    return (char)(next == '[' || next == '{' ? next : 0);
}

static bool begins_with_keyword(field found, const char *word) {
    return field_begins(found, word) && (found.size == strlen(word) || strchr("[{", found.at[strlen(word)]));
}

static bool refuse_format(graph_reader *r, const char *format, const char *loader) {
    return graph_fail(
        r, r->line,
        "this is %s, which `as graph` does not read\nconvert it to an edge list, as with NetworkX: "
        "nx.write_edgelist(nx.%s, \"edges.tsv\", delimiter=\"\\t\")",
        format, loader);
}

static bool check_format(graph_reader *r) {
    field first = r->fields.at[0];
    bool graph = begins_with_keyword(first, "graph");
    /* The brace of `graph a {}` is NetworkX's. */
    bool attributes =
        r->fields.count == 3 && (field_begins(r->fields.at[2], "{}") || field_begins(r->fields.at[2], "{'"));
    if (first.quoted)
        return true;
    if (field_begins(first, "```"))
        return graph_fail(r, first,
                          "this is no part of a graph\nremove the Markdown fence that was pasted with it");
    if (field_begins(first, "<?xml") || field_begins(first, "<graphml") || field_begins(first, "<gexf") ||
        field_begins(first, "<!"))
        return strstr(first.at, "<gexf") ? refuse_format(r, "GEXF", "read_gexf(FILE)")
                                         : refuse_format(r, "GraphML", "read_graphml(FILE)");
    if ((graph && opening_bracket(r) == '[') || (field_is(first, "Creator") && strstr(first.at, "\ngraph")))
        return refuse_format(r, "GML", "read_gml(FILE)");
    if (field_begins(first, "//") || field_begins(first, "/*") ||
        ((graph || begins_with_keyword(first, "digraph") || field_is(first, "strict")) && !attributes &&
         opening_bracket(r) == '{'))
        return refuse_format(r, "Graphviz's DOT", "nx_pydot.read_dot(FILE)");
    if (field_is(first, "*vertices") || field_is(first, "*network"))
        return refuse_format(r, "Pajek's format", "read_pajek(FILE)");
    if (field_begins(first, ">>sparse6<<") ||
        (*first.at == ':' && r->fields.count == 1 && !strpbrk(first.at, " \t,;")))
        return graph_fail(
            r, r->line,
            "this is sparse6, which `as graph` does not read\nconvert it to graph6 with nauty's `copyg -g`");
    if (field_begins(first, ">>digraph6<<") ||
        (*first.at == '&' && r->fields.count == 1 && !strpbrk(first.at, " \t,;")))
        return graph_fail(r, r->line,
                          "this is digraph6, which `as graph` does not read\nwrite its arcs as an edge list");
    if (field_is(first, "{") || field_is(first, "[") || field_begins(first, "{\"") ||
        field_begins(first, "[[") || field_begins(first, "[(") || field_begins(first, "[{"))
        return graph_fail(r, r->line,
                          "this is JSON or a list in a program, which `as graph` does not read\n"
                          "write an edge list, with the two ends of an edge on each line");
    return true;
}

/* Whether this line and all after it are `e U V` or `a U V W`, which is more likely DIMACS than a star. */
static bool lacks_problem_line(graph_reader *r) {
    size_t count = 0;
    do {
        const field *parts = r->fields.at;
        if (r->fields.count < 3 || !field_is_digits(parts[1]) || !field_is_digits(parts[2]) ||
            !(field_is(*parts, "e") || (field_is(*parts, "a") && r->fields.count == 4)))
            return false;
        count++;
    } while (graph_next_fields(r));
    return count > 1;
}

/* Leaves the problem line in hand, if the file has one. */
static bool find_problem_line(graph_reader *r) {
    static const char *const graphs[] = {"edge", "edges", "col", "sp", "tw", "td", "tww", "ds", "cep", NULL};
    static const char *const others[] = {"cnf", "wcnf", "max", "min", "asn", "hs", "ocr", NULL};
    r->comment = 'c';
    if (!graph_next_fields(r))
        return false;
    field line = r->line;
    if (is_problem_line(r, graphs))
        return true;
    if (is_problem_line(r, others) && r->fields.count > 3)
        return graph_fail(r, line,
                          "`as graph` does not read this kind of DIMACS file\n"
                          "it reads `p edge`, `p col`, `p sp` and `p tw`");
    if (lacks_problem_line(r))
        return graph_fail(r, line,
                          "this looks like DIMACS, but no line states the sizes\n"
                          "put `p edge VERTICES EDGES` or `p sp VERTICES EDGES` above it; if the letter "
                          "is a vertex, put the header `source target` there");
    return false;
}

static bool read_any_format(graph_reader *r) {
    field banner = {0};
    while (!banner.size && graph_next_line(r))
        banner = r->line;
    r->next = r->start;
    if (!graph_next_fields(r))
        return context_ok(r->ctx) &&
               graph_fail(
                   r, ((field){.at = r->end}),
                   "the input ends before the graph `%s`\ngive an edge list, DIMACS, PACE, Matrix Market "
                   "or graph6, on standard input or with --input FILE",
                   r->in->task.declared->name);
    if (field_begins(banner, "%%MatrixMarket") || field_begins(banner, "%MatrixMarket"))
        return graph_read_matrix(r, banner);
    if (!check_format(r))
        return false;
    const char *first = r->next = r->line.at;
    if (find_problem_line(r))
        return graph_read_dimacs(r);
    r->comment = 0;
    r->next = first;
    if (!context_ok(r->ctx) || !graph_next_fields(r))
        return false;
    return graph_is_graph6(r) ? graph_read_graph6(r) : context_ok(r->ctx) && graph_read_edge_list(r);
}

static bool check_nothing_follows(input_reader *in) {
    const parameter *declared = in->task.declared, *all = in->task.parsed->parameters.at;
    for (size_t k = (size_t)(declared - all) + 1; k < in->task.parsed->parameters.count; k++)
        if (input_is_expected(in, k))
            return fail_at(in->ctx, WAYS_INVALID, all[k].where,
                           "this cannot be read, as the graph `%s` takes the rest of the input\n"
                           "declare it before the graph, or give it as NAME=VALUE on the command line",
                           declared->name);
    return !in->lines_follow || fail_at(in->ctx, WAYS_INVALID, declared->where,
                                        "the graph takes the rest of the input, so no lines can follow "
                                        "it\ngive the graph with --input FILE");
}

array *input_graph(input_reader *in) {
    if (!check_nothing_follows(in) || !input_fill_all(in) || (in->foreign && !input_check_text(in)))
        return NULL;
    const char *start = in->bytes + in->at;
    graph_reader r = {in->ctx,
                      in,
                      start,
                      in->bytes + in->end,
                      start,
                      in->lines,
                      in->line_start,
                      .separator = ' ',
                      .edges = array_new(in->ctx)};
    bool ok = r.edges && (r.edges->graph = memory_new(r.ctx, 1, sizeof *r.edges->graph)) &&
              read_any_format(&r) && graph_finish_rows(&r) && context_ok(r.ctx);
    graph_clear(&r);
    LIST_FREE(r.ctx, &r.fields);
    in->at = in->end;
    if (ok)
        return r.edges;
    array_release(r.ctx, r.edges);
    return NULL;
}
