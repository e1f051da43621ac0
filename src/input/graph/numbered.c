/* The formats that state their sizes, and number the vertices from 1: DIMACS, PACE and Matrix Market. */
#include "input/graph/reader.h"

#include <inttypes.h>

typedef struct {
    field sizes; /* the line that states them */
    int64_t vertices, edges;
    char letter; /* that begins the line of an edge, or 0 */
    size_t least_width;
    const char *usage;
} edge_section;

static bool take_size(graph_reader *r, size_t index, const char *usage, int64_t *size) {
    field found = index < r->fields.count ? r->fields.at[index] : (field){.at = r->line.at + r->line.size};
    return (field_is_digits(found) && graph_integer(r, found, size)) ||
           graph_fail(r, found, "expected a size here\nthis line is written `%s`", usage);
}

static bool take_end(graph_reader *r, const edge_section *section, field found, int64_t *end) {
    if (!graph_integer(r, found, end))
        return graph_check_text(r, found) &&
               graph_fail(r, found,
                          "expected the number of a vertex, but found `%.*s`\nan edge is written `%s`",
                          FIELD_TEXT(found), section->usage);
    return (*end >= 1 && *end <= section->vertices) ||
           graph_fail(r, found, "there is no vertex %" PRId64 ", as the vertices are 1..%" PRId64 "\n%s",
                      *end, section->vertices,
                      *end ? "check the line that states the sizes"
                           : "this format counts from 1; a plain edge list may count from 0");
}

static bool take_edge(graph_reader *r, const edge_section *section) {
    const field *parts = r->fields.at;
    size_t first = section->letter != 0;
    int64_t from, to;
    if (field_is(*parts, "p"))
        return graph_fail(r, r->line, "a second graph begins here\nput each graph in a file of its own");
    if (first && !field_is(*parts, (char[]){section->letter, 0}))
        return graph_check_text(r, *parts) &&
               graph_fail(r, *parts,
                          "expected `%c`, but found `%.*s`\nan edge is written `%s`, and a comment `c ...`",
                          section->letter, FIELD_TEXT(*parts), section->usage);
    if (r->fields.count < first + section->least_width)
        return graph_fail(r, ((field){.at = r->line.at + r->line.size}),
                          "this line ends too soon\nan edge is written `%s`; check that the file is complete",
                          section->usage);
    if ((int64_t)r->rows == section->edges)
        return graph_fail(r, r->line,
                          "the file states %" PRId64 " edge%s, but this is one more\ncorrect the line `%.*s`",
                          section->edges, plural(section->edges), FIELD_TEXT(section->sizes));
    return take_end(r, section, parts[first], &from) && take_end(r, section, parts[first + 1], &to) &&
           graph_add_row(r, from, to, first + 2);
}

static bool take_edges(graph_reader *r, const edge_section *section) {
    if (section->vertices > MOST_VERTICES)
        return fail_at(r->ctx, WAYS_LIMIT, graph_mark(r, section->sizes, &(input_mark){0}),
                       "a graph has at most %d vertices\ncheck the sizes", MOST_VERTICES);
    r->edges->graph->vertices = section->vertices;
    edge_line shape = {section->letter, r->separator, .least = 1, .most = section->vertices};
    while (graph_add_plain_rows(r, shape, (size_t)section->edges) && graph_next_fields(r))
        if (!(section->letter && field_is(r->fields.at[0], "n")) &&
            !take_edge(r, section)) /* a vertex's weight */
            return false;
    return context_ok(r->ctx) &&
           ((int64_t)r->rows == section->edges ||
            graph_fail(r, section->sizes,
                       "this line states %" PRId64 " edge%s, but the file ends after %zu\n"
                       "check that the file is complete, or correct the number",
                       section->edges, plural(section->edges), r->rows));
}

/* "p" KIND N M */
bool graph_read_dimacs(graph_reader *r) {
    static const char usage[] = "p KIND VERTICES EDGES";
    field kind = r->fields.at[1];
    edge_section section = {r->line, .least_width = 2, .usage = "U V"};
    if (field_is(kind, "sp"))
        section = (edge_section){r->line, .letter = 'a', .least_width = 3, .usage = "a FROM TO LENGTH"};
    else if (field_begins(kind, "edge") || field_is(kind, "col"))
        section = (edge_section){r->line, .letter = 'e', .least_width = 2, .usage = "e U V"};
    return take_size(r, 2, usage, &section.vertices) && take_size(r, 3, usage, &section.edges) &&
           take_edges(r, &section);
}

/* banner = "%%MatrixMarket" "matrix" "coordinate" FIELD SYMMETRY, and then ROWS COLUMNS ENTRIES */
bool graph_read_matrix(graph_reader *r, field banner) {
    static const char usage[] = "ROWS COLUMNS ENTRIES";
    edge_section section = {r->line, .least_width = 3, .usage = "ROW COLUMN VALUE"};
    bool coordinates = false;
    for (field rest = banner; rest.size; rest.at++, rest.size--) {
        coordinates |= field_begins(rest, "coordinate");
        if (field_begins(rest, "pattern"))
            section = (edge_section){r->line, .least_width = 2, .usage = "ROW COLUMN"};
    }
    if (!coordinates)
        return graph_fail(r, banner,
                          "only Matrix Market's coordinate form is read as a graph\n"
                          "write it as a sparse matrix, as SciPy's mmwrite(FILE, coo_matrix(A)) does");
    int64_t columns;
    if (!take_size(r, 0, usage, &section.vertices) || !take_size(r, 1, usage, &columns) ||
        !take_size(r, 2, usage, &section.edges))
        return false;
    if (columns != section.vertices)
        return graph_fail(
            r, r->line,
            "this matrix is %" PRId64 " by %" PRId64 ", but that of a graph is square\n"
            "for a bipartite graph, write an edge list in which the two sides have different names",
            section.vertices, columns);
    return take_edges(r, &section);
}
