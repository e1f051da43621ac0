#include "lang/problem/chosen.h"

#include "base/modular.h"
#include "lang/problem/builder.h"

#include <stdlib.h>

static int compare_edges(const void *left, const void *right) {
    const uint32_t *a = ((const chosen_edge *)left)->ends, *b = ((const chosen_edge *)right)->ends;
    return a[0] != b[0] ? (a[0] > b[0]) - (a[0] < b[0]) : (a[1] > b[1]) - (a[1] < b[1]);
}

uint32_t chosen_vertex_at(const problem *question, const chosen_graph *graph, cell at) {
    const cell *found = graph->cells.count && problem_wrap(question, &at)
                            ? bsearch(&at, graph->cells.at, graph->cells.count, sizeof at, compare_cells)
                            : NULL;
    return found ? (uint32_t)(found - graph->cells.at) : NO_ID;
}

uint32_t chosen_edge_between(const problem *question, const chosen_graph *graph, cell one, cell other) {
    uint32_t a = chosen_vertex_at(question, graph, one), b = chosen_vertex_at(question, graph, other);
    chosen_edge wanted = {{MIN(a, b), MAX(a, b)}};
    const chosen_edge *found = graph->edges.count ? bsearch(&wanted, graph->edges.at, graph->edges.count,
                                                            sizeof wanted, compare_edges)
                                                  : NULL;
    return found ? (uint32_t)(found - graph->edges.at) : NO_ID;
}

static bool list_cells(ways_context *ctx, const problem *question, chosen_graph *graph) {
    if (question->columns && question->rows > MOST_VERTICES / question->columns)
        return fail_at(ctx, WAYS_LIMIT, question->model->shape,
                       "this board has too many cells to list its edges\nthe most is %d", MOST_VERTICES);
    for (int64_t k = 0; k < question->rows * question->columns; k++) {
        cell at = {k / question->columns + 1, k % question->columns + 1};
        bool blocked;
        if (!problem_blocked(ctx, question, at, &blocked) || (!blocked && !LIST_PUSH(ctx, &graph->cells, at)))
            return false;
    }
    graph->vertex_count = graph->cells.count;
    return true;
}

static bool join_cells(ways_context *ctx, const problem *question, chosen_graph *graph) {
    cell_list reached = {0};
    bool ok = true;
    for (uint32_t vertex = 0; ok && vertex < graph->vertex_count; vertex++) {
        ok = problem_attacked(ctx, question, question->leaps.at, question->leaps.count,
                              graph->cells.at[vertex], &reached) &&
             (vertex % 4096 || context_poll(ctx, "listing the edges", -1));
        for (size_t k = 0; ok && k < reached.count; k++) {
            uint32_t other = chosen_vertex_at(question, graph, reached.at[k]);
            ok = other <= vertex || LIST_PUSH(ctx, &graph->edges, ((chosen_edge){{vertex, other}}));
        }
    }
    LIST_FREE(ctx, &reached);
    return ok;
}

static bool copy_edges(ways_context *ctx, const problem *question, chosen_graph *graph) {
    const array *table = problem_edges(question);
    graph->vertex_count = (size_t)question->vertices;
    for (int64_t row = 1; row <= table->rows; row++) {
        const int64_t *pair = problem_edge_ends(question, row);
        if (!LIST_PUSH(ctx, &graph->edges, ((chosen_edge){{(uint32_t)pair[0] - 1, (uint32_t)pair[1] - 1}})))
            return false;
    }
    return true;
}

bool chosen_graph_build(ways_context *ctx, const problem *question, chosen_graph *graph) {
    const model *parsed = question->model;
    *graph = (chosen_graph){.path_ends = {NO_ID, NO_ID}};
    if (parsed->on_graph ? !copy_edges(ctx, question, graph)
                         : !list_cells(ctx, question, graph) || !join_cells(ctx, question, graph))
        return false;
    for (size_t k = 0; k < parsed->choice.end_count; k++) {
        cell end = question->path_ends[k];
        graph->path_ends[k] = !parsed->on_graph ? chosen_vertex_at(question, graph, end)
                              : end.row >= 1 && end.row <= question->vertices ? (uint32_t)end.row - 1
                                                                              : NO_ID;
    }
    return true;
}

void chosen_graph_free(ways_context *ctx, chosen_graph *graph) {
    LIST_FREE(ctx, &graph->cells, &graph->edges);
}

static bool leaps_to(const problem *question, cell from, attack leap, cell to) {
    int128 gaps[] = {(int128)from.row + leap.down - to.row, (int128)from.column + leap.right - to.column};
    return (question->model->wrap_rows ? gaps[0] % question->rows : gaps[0]) == 0 &&
           (question->model->wrap_columns ? gaps[1] % question->columns : gaps[1]) == 0;
}

uint32_t chosen_bit_between(const problem *question, cell one, cell other, cell *owner) {
    int order = compare_cells(&one, &other);
    const cell ends[] = {order < 0 ? one : other, order < 0 ? other : one};
    for (uint32_t bit = 0; order && bit < question->links.count; bit++)
        for (size_t side = 0; side < 2; side++)
            if (leaps_to(question, *owner = ends[side], question->links.at[bit], ends[!side]))
                return bit;
    return NO_ID;
}

static int compare_links(const void *left, const void *right) {
    const cell *a = ((const chosen_link *)left)->ends, *b = ((const chosen_link *)right)->ends;
    int order = compare_cells(a, b);
    return order ? order : compare_cells(a + 1, b + 1);
}

static bool add_link(ways_context *ctx, chosen_link_list *links, cell from, attack leap, cell to) {
    return LIST_PUSH(ctx, links,
                     compare_cells(&from, &to) < 0
                         ? ((chosen_link){{from, to}, leap})
                         : ((chosen_link){{to, from}, {-leap.down, -leap.right, false}}));
}

bool chosen_links(ways_context *ctx, const problem *question, const uint32_t *symbols,
                  chosen_link_list *links) {
    cell_list reached = {0};
    bool ok = true;
    links->count = 0;
    for (int64_t k = 0; ok && k < question->rows * question->columns; k++) {
        cell from = {k / question->columns + 1, k % question->columns + 1};
        for (uint32_t left = symbols[k] == NO_ID ? 0 : symbols[k]; ok && left; left &= left - 1) {
            const attack *leap = &question->links.at[__builtin_ctz(left)];
            ok = problem_attacked(ctx, question, leap, 1, from, &reached) &&
                 (!reached.count || add_link(ctx, links, from, *leap, reached.at[0]));
        }
    }
    if (links->count > 1)
        qsort(links->at, links->count, sizeof *links->at, compare_links);
    LIST_FREE(ctx, &reached);
    return ok;
}

static bool add_leap(builder *build, attack leap) {
    attack_list *leaps = &build->question->leaps;
    for (size_t k = 0; k < leaps->count; k++)
        if (leaps->at[k].down == leap.down && leaps->at[k].right == leap.right)
            return true;
    return (!leap.down && !leap.right) || LIST_PUSH(build->ctx, leaps, leap);
}

static bool build_leap(builder *build, const expr *node) {
    attack leap = {0};
    if (!problem_integer(build->ctx, build->question, node->operands[0], (scope){0}, &leap.down) ||
        !problem_integer(build->ctx, build->question, node->operands[1], (scope){0}, &leap.right))
        return false;
    if (leap.down == INT64_MIN || leap.right == INT64_MIN)
        return problem_fail(build->ctx, build->question, FAULT_OVERFLOW, node);
    return LIST_PUSH(build->ctx, &build->question->links, leap) && add_leap(build, leap) &&
           add_leap(build, (attack){-leap.down, -leap.right, false});
}

bool build_choice(builder *build) {
    problem *question = build->question;
    const choice_form *form = &question->model->choice;
    bool ok = true;
    for (size_t k = 0; ok && form->leaps && k < form->leaps->count; k++)
        ok = build_leap(build, form->leaps->operands[k]);
    for (size_t k = 0; ok && k < form->end_count; k++)
        ok = problem_integer(build->ctx, question, form->ends[k][0], (scope){0},
                             &question->path_ends[k].row) &&
             problem_integer(build->ctx, question, form->ends[k][1], (scope){0},
                             &question->path_ends[k].column);
    return ok;
}
