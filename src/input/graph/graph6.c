/* McKay's graph6: the number of vertices, and then the upper triangle of the adjacency matrix, column by
 * column. Each character from `?` to `~` holds six bits. */
#include "input/graph/reader.h"

#include <inttypes.h>
#include <string.h>

static const char BANNER[] = ">>graph6<<";

enum { BITS = 6, LEAST_CODE = '?', LONG_SIZE = '~' };

typedef struct {
    int64_t vertices;
    const char *bits;
    uint64_t size, wanted; /* characters after those of the vertices */
    bool valid;
} coded_graph;

static size_t coded_prefix(field found) {
    size_t count = 0;
    while (count < found.size && found.at[count] >= LEAST_CODE && found.at[count] <= LONG_SIZE)
        count++;
    return count;
}

static coded_graph decode_size(field code) {
    size_t marks = 0;
    while (marks < MIN(code.size, 2) && code.at[marks] == LONG_SIZE)
        marks++;
    size_t head = marks + (marks ? 3 * marks : 1);
    coded_graph found = {0};
    if (head > code.size || coded_prefix(code) < code.size)
        return found;
    for (size_t k = marks; k < head; k++)
        found.vertices = found.vertices << BITS | (code.at[k] - LEAST_CODE);
    uint64_t side = (uint64_t)MIN(found.vertices, MOST_VERTICES), pairs = side * (side - 1) / 2;
    found.bits = code.at + head;
    found.size = code.size - head;
    found.wanted = (pairs + BITS - 1) / BITS;
    found.valid = found.size == found.wanted &&
                  (code.at[code.size - 1] - LEAST_CODE) % (1 << (found.wanted * BITS - pairs)) == 0;
    return found;
}

/* A line that holds one whole graph, or that has the characters of one and is not spelled like a name. */
static bool holds_code(const graph_reader *r) {
    field first = r->fields.at[0];
    if (r->fields.count != 1 || first.quoted || coded_prefix(first) < first.size)
        return false;
    bool signs = false;
    size_t capitals = 0;
    for (size_t k = 0; k < first.size; k++) {
        signs |= strchr("?@[\\]^`{|}~", first.at[k]) != NULL;
        capitals += k && first.at[k] <= 'Z';
    }
    return signs || (capitals && capitals + 1 < first.size) || decode_size(first).valid;
}

bool graph_is_graph6(graph_reader *r) {
    const char *first = r->line.at;
    if (field_begins(r->fields.at[0], BANNER))
        return true;
    bool coded = holds_code(r), whole = coded && decode_size(r->fields.at[0]).valid;
    if (coded && graph_next_fields(r))
        coded = whole && holds_code(r);
    r->next = first;
    return graph_next_fields(r) && coded;
}

static bool add_edges(graph_reader *r, coded_graph code) {
    r->fields.count = 0;
    uint64_t bit = 0;
    for (int64_t to = 2; to <= code.vertices; to++) {
        for (int64_t from = 1; from < to; from++, bit++)
            if ((code.bits[bit / BITS] - LEAST_CODE) >> (BITS - 1 - bit % BITS) & 1 &&
                !graph_add_row(r, from, to, 0))
                return false;
        if (!context_poll(r->ctx, "reading the graph", -1))
            return false;
    }
    r->edges->graph->vertices = code.vertices;
    return true;
}

bool graph_read_graph6(graph_reader *r) {
    field code = r->fields.at[0];
    size_t banner = field_begins(code, BANNER) ? strlen(BANNER) : 0;
    bool more = r->fields.count > 1;
    code = (field){code.at + banner, code.size - banner, false};
    coded_graph found = decode_size(code);
    if (found.bits && found.size != found.wanted)
        return graph_fail(
            r, code,
            "in graph6, %" PRId64 " vertices take %" PRIu64 " more characters, but this line has %" PRIu64
            "\ncheck that the file is complete; if this is the name of a vertex, put it in double quotes",
            found.vertices, found.wanted, found.size);
    if (!found.valid || more)
        return graph_fail(
            r, code,
            "this is not valid graph6\ncheck that the file is complete; if this is the name of a "
            "vertex, put it in double quotes");
    if (!add_edges(r, found))
        return false;
    return graph_next_fields(r)
               ? graph_fail(r, r->line,
                            "this graph6 file holds several graphs\nrun `ways` once for each line; "
                            "`split -l 1 FILE` gives each a file")
               : context_ok(r->ctx);
}
