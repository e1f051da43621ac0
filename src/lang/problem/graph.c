/* The edges of a graph, gathered from its statements into one table, and the neighbours of each vertex. */
#include "lang/problem/builder.h"

#include <inttypes.h>
#include <string.h>

static const int64_t AHEAD = 12;

typedef LIST(int64_t) end_list;

typedef struct {
    const edge_form *form;
    end_list *ends;
} edge_source;

static bool is_vertex(const problem *question, int64_t number) {
    return number >= 1 && number <= question->vertices;
}

static bool add_edge(builder *build, const void *visited, const int64_t *loops) {
    const edge_source *from = visited;
    for (size_t side = 0; side < 2; side++) {
        int64_t end;
        if (!problem_integer(build->ctx, build->question, from->form->ends[side], (scope){.loops = loops},
                             &end))
            return false;
        if (!is_vertex(build->question, end))
            return fail_at(build->ctx, WAYS_INVALID, from->form->ends[side]->where,
                           "this end of an edge is %" PRId64 ", but the vertices are 1..%" PRId64 "\n%s", end,
                           build->question->rows,
                           end ? "guard the edge with an `if` after its `for`s" : "vertices count from 1");
        if (!LIST_PUSH(build->ctx, from->ends, end))
            return false;
    }
    return true;
}

static bool fail_stray_end(builder *build, const edge_form *form, int64_t row, int64_t end) {
    const char *name = build->question->model->parameters.at[form->table].name;
    text hint = {.ctx = build->ctx};
    if (end == 0)
        text_format(&hint, "if they are numbered from 0, write `edge (a + 1, b + 1) for a, b in %s`", name);
    else
        text_add(&hint, "the first two columns of a row are the ends of its edge");
    fail_at(build->ctx, WAYS_INVALID, form->statement->where,
            "row %" PRId64 " of `%s` names the vertex %" PRId64 ", but the vertices are 1..%" PRId64 "\n%s",
            row, name, end, build->question->rows, text_string(&hint));
    text_free(&hint);
    return false;
}

/* With `ends`, it also appends them. */
static bool check_table(builder *build, const edge_form *form, end_list *ends) {
    const array *table = build->question->bindings[form->table].array;
    for (int64_t row = 1; row <= table->rows; row++) {
        if (array_row_length(table, row) < 2)
            return fail_at(build->ctx, WAYS_INVALID, form->statement->where,
                           "row %" PRId64 " of this table is too short for an edge\nit needs two ends", row);
        const int64_t *pair = table->integers + array_row_start(table, row);
        for (size_t side = 0; side < 2; side++) {
            if (!is_vertex(build->question, pair[side]))
                return fail_stray_end(build, form, row, pair[side]);
            if (ends && !LIST_PUSH(build->ctx, ends, pair[side]))
                return false;
        }
    }
    return true;
}

static array *gather_edges(builder *build) {
    problem *question = build->question;
    const model *parsed = question->model;
    if (parsed->edges.count == 1 && parsed->edges.at->table != SIZE_MAX) {
        array *only = question->bindings[parsed->edges.at->table].array;
        return check_table(build, parsed->edges.at, NULL) &&
                       LIST_PUSH(build->ctx, &question->last_edges, only->rows)
                   ? array_retain(only)
                   : NULL;
    }
    end_list ends = {0};
    bool ok = LIST_RESERVE(build->ctx, &ends, 2);
    for (size_t k = 0; ok && k < parsed->edges.count; k++) {
        const edge_form *form = &parsed->edges.at[k];
        ok = (form->table == SIZE_MAX
                  ? builder_repeat(build, form->statement, add_edge, &(edge_source){form, &ends})
                  : check_table(build, form, &ends)) &&
             LIST_PUSH(build->ctx, &question->last_edges, (int64_t)ends.count / 2);
    }
    array *all = ok ? array_new(build->ctx) : NULL;
    if (!all) {
        LIST_FREE(build->ctx, &ends);
        return NULL;
    }
    all->rows = (int64_t)ends.count / 2;
    all->columns = 2;
    all->integers = ends.at;
    return all;
}

static bool find_neighbours(ways_context *ctx, problem *question) {
    const array *edges = problem_edges(question);
    size_t vertices = (size_t)question->vertices;
    bool of_edges = model_chooses_on_graph(question->model);
    size_t *ends = question->neighbour_ends = memory_new(ctx, vertices + 2, sizeof *ends);
    uint32_t *all = question->neighbours = memory_new(ctx, 2 * (size_t)edges->rows + 1, sizeof *all);
    if (!ends || !all)
        return false;
    for (int pass = 0; pass < 2; pass++) { /* the first counts, and the second fills in */
        for (int64_t row = 1; row <= edges->rows; row++) {
            const int64_t *pair = edges->integers + array_row_start(edges, row);
            if (pass && row + 2 * AHEAD <= edges->rows) { /* each end takes two reads that miss the cache */
                const int64_t *near = problem_edge_ends(question, row + AHEAD),
                              *far = problem_edge_ends(question, row + 2 * AHEAD);
                for (size_t side = 0; side < 2; side++) {
                    __builtin_prefetch(&ends[far[side]], 1);
                    __builtin_prefetch(&all[ends[near[side]]], 1);
                }
            }
            for (size_t side = 0; side < 2 && (of_edges || pair[0] != pair[1]); side++)
                if (pass)
                    all[ends[pair[side]]++] = (uint32_t)(of_edges ? row : pair[!side]);
                else
                    ends[pair[side] + 1]++;
        }
        for (size_t vertex = 1; !pass && vertex <= vertices; vertex++)
            ends[vertex + 1] += ends[vertex];
    }
    for (size_t vertex = 1, first = 0; !of_edges && vertex <= vertices; vertex++) {
        size_t count = sort_distinct_words(all + first, ends[vertex] - first);
        memmove(all + ends[vertex - 1], all + first, count * sizeof *all);
        first = ends[vertex];
        ends[vertex] = ends[vertex - 1] + count;
    }
    return true;
}

bool build_graph(builder *build) {
    problem *question = build->question;
    const model *parsed = question->model;
    if (!parsed->on_graph)
        return true;
    if (question->rows > MOST_VERTICES)
        return fail_at(build->ctx, WAYS_LIMIT, parsed->rows->where,
                       "a graph has at most %d vertices\na long chain is a `sequence`, or a `paths 1 by N`",
                       MOST_VERTICES);
    question->vertices = question->rows;
    array **edges = &question->bindings[parsed->edge_table].array;
    array_release(build->ctx, *edges); /* those of the problem that this one was made from */
    *edges = NULL;
    if (!pick_vertices(build) || !(*edges = gather_edges(build)))
        return false;
    question->rows = model_chooses_on_graph(parsed) ? (*edges)->rows : question->rows;
    return !parsed->reads_neighbours || find_neighbours(build->ctx, question);
}

bool problem_fail_gap(ways_context *ctx, const problem *question, size_t table, int64_t column, span where) {
    const char *name = question->model->parameters.at[table].name;
    const array *edges = question->bindings[table].array;
    for (size_t k = 0; k < edges->graph->gaps.count; k++) {
        const column_gap *gap = &edges->graph->gaps.at[k];
        if (*gap->found && (!column || column == gap->column))
            return fail_at(ctx, WAYS_INVALID, where,
                           "this reads a value of `%s` that is no integer\n"
                           "line %" PRId64 " of the graph has %s in column %" PRId64
                           "; a column that is read holds whole numbers, written in digits",
                           name, gap->line, gap->found, gap->column);
        if (!*gap->found && column >= gap->column)
            return fail_at(ctx, WAYS_INVALID, where,
                           "this reads a value that `%s` does not have\n"
                           "the edge on line %" PRId64 " of the graph has no column %" PRId64,
                           name, gap->line, column);
    }
    return fail_at(ctx, WAYS_INVALID, where,
                   "this reads outside the table `%s`\nit has a row for each of %" PRId64
                   " edges, with the two ends and then the further integers of its line",
                   name, edges->rows);
}

bool check_graph_reads(builder *build, size_t table) {
    const parameter *declared = &build->question->model->parameters.at[table];
    const graph_file *graph = build->question->bindings[table].array->graph;
    for (size_t k = 0; (declared->read_whole || declared->searched[0]) && k < graph->gaps.count; k++)
        if (*graph->gaps.at[k].found)
            return problem_fail_gap(build->ctx, build->question, table, 0, declared->where);
    return true;
}
