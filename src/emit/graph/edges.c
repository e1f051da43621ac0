#include "emit/graph/edges.h"

static snippet end_in(program *code, size_t table, snippet row, int64_t side) {
    return snippet_element(code, table, row, snippet_integer(code, side));
}

/* Several statements make one flat table, with its rows two apart. */
static void gather(program *code, edge_list *edges) {
    const model *parsed = code->model;
    const char *name = program_name(code, "edges"), *count = program_name(code, "edge_count");
    snippet one = snippet_integer(code, 1);
    WRITE(code, "int listed_ends[]\nbyte two_ways[]\npush(two_ways, 0)");
    for (size_t k = 0; k < parsed->edges.count && context_ok(code->ctx); k++) {
        const edge_form *form = &parsed->edges.at[k];
        translation here = {.code = code};
        int depth = code->depth;
        if (form->table == SIZE_MAX) {
            translate_loops(&here, form->statement);
        } else {
            here.row = snippet_between("e", one, code->shapes[form->table].rows);
            WRITE(code, "for e in 1..$1 {", code->shapes[form->table].rows.text);
        }
        for (int side = 0; side < 2; side++)
            WRITE(code, "push(listed_ends, $1)",
                  form->table == SIZE_MAX ? translate_written(&here, form->ends[side]).text
                                          : end_in(code, form->table, here.row, side + 1).text);
        WRITE(code, "push(two_ways, $1)", form->both_ways ? "1" : "0");
        program_close(code, depth);
    }
    WRITE(code,
          "int $2 = len(two_ways) - 1\nint $1[$2 + 1][3]\n"
          "for e in 1..$2: for side in 1..2: $1[e][side] = listed_ends[2 * e + side - 3]",
          name, count);
    code->parameters[parsed->edge_table] = snippet_number(name);
    code->shapes[parsed->edge_table] =
        (input_shape){snippet_variable(count, 0, LARGEST_SIDE), snippet_integer(code, 2), .is_table = true};
    edges->two_ways = snippet_of_sort("(two_ways[e] != 0)", SORT_TRUTH);
}

edge_list emit_edges(program *code) {
    const model *parsed = code->model;
    edge_list edges = {.vertices = emit_size(code, parsed->rows, "vertices")};
    const edge_form *first = parsed->edges.at;
    if (parsed->edges.count == 1 && first->table != SIZE_MAX) {
        code->parameters[parsed->edge_table] = code->parameters[first->table];
        code->shapes[parsed->edge_table] = code->shapes[first->table];
        edges.two_ways = snippet_bool(first->both_ways);
    } else {
        gather(code, &edges);
    }
    edges.count = code->shapes[parsed->edge_table].rows;
    edges.edge = snippet_between("e", snippet_integer(code, 1), edges.count);
    for (int side = 0; side < 2; side++)
        edges.ends[side] = end_in(code, parsed->edge_table, edges.edge, side + 1);
    WRITE(code, "for e in 1..$1 {", edges.count.text);
    WRITE(code, "if min($1, $2) < 1 or max($1, $2) > $3: stop(\"an end of an edge is no vertex\")\n}",
          edges.ends[0].text, edges.ends[1].text, edges.vertices.text);
    return edges;
}
