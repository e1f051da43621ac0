/* Nodes are called by their numbers and labelled with their names, so no name can be taken for a keyword. */
#include "draw/dot.h"

#include "draw/scene.h"

#include <inttypes.h>
#include <stdlib.h>

/* One move of a route. */
typedef struct {
    uint32_t edge;
    bool backwards;
    size_t number;
} crossing;

static void add_escaped(const text *plain, text *out) {
    for (const char *c = text_string(plain); *c; c++)
        if (*c == '"' || *c == '\\' || *c == '&')
            text_add(out, *c == '"' ? "\\\"" : *c == '\\' ? "\\\\" : "&amp;");
        else
            text_bytes(out, c, 1);
}

/* Leaves the label's quote open. */
static void begin_node(const outcome_form *form, int64_t vertex, text *scratch, text *out) {
    text_clear(scratch);
    problem_name_vertex(form->question, vertex, scratch);
    text_format(out, "  %" PRId64 " [label=\"", vertex);
    add_escaped(scratch, out);
}

static void draw_filling(const outcome_form *form, const outcome *item, text *scratch, text *out) {
    text_add(out, "graph {\n  node [style=filled];\n");
    for (size_t k = 0; k < form->cells; k++) {
        uint32_t symbol = item->symbols.at[k];
        begin_node(form, (int64_t)k + 1, scratch, out);
        text_clear(scratch);
        scene_add_name(form, symbol, false, scratch);
        text_add(out, "\\n");
        add_escaped(scratch, out);
        const paint *used = &palette[scene_symbol_colour(form, symbol)];
        text_format(out, "\", fillcolor=\"%s\"%s];\n", used->fills[0], used->deep ? ", fontcolor=white" : "");
    }
    for (int64_t edge = 1; edge <= problem_edges(form->question)->rows; edge++) {
        const int64_t *ends = problem_edge_ends(form->question, edge);
        text_format(out, "  %" PRId64 " -- %" PRId64 ";\n", ends[0], ends[1]);
    }
}

static void draw_chosen(const outcome_form *form, const outcome *item, text *scratch, text *out) {
    text_add(out, "graph {\n  edge [color=\"" FAINT_INK "\"];\n");
    for (int64_t vertex = 1; vertex <= form->question->vertices; vertex++) {
        begin_node(form, vertex, scratch, out);
        text_add(out, "\"];\n");
    }
    for (size_t k = 0; k < form->cells; k++) {
        const int64_t *ends = problem_edge_ends(form->question, (int64_t)k + 1);
        text_format(out, "  %" PRId64 " -- %" PRId64 "%s;\n", ends[0], ends[1],
                    item->symbols.at[k] ? " [color=\"" ROUTE_COLOUR "\", penwidth=2.5]" : "");
    }
}

static int compare_crossings(const void *left, const void *right) {
    const crossing *a = left, *b = right;
    return a->edge != b->edge             ? (a->edge > b->edge) - (a->edge < b->edge)
           : a->backwards != b->backwards ? a->backwards - b->backwards
                                          : (a->number > b->number) - (a->number < b->number);
}

/* Draws an arrow for the moves from `first` on that cross its edge in its direction, and gives the next. */
static const crossing *draw_crossings(const int64_t *ends, const crossing *first, text *out) {
    const crossing *next = first;
    text_format(out, "  %" PRId64 " -> %" PRId64 " [label=\"", ends[first->backwards],
                ends[!first->backwards]);
    for (; next->edge == first->edge && next->backwards == first->backwards; next++)
        text_format(out, "%s%zu", next > first ? ", " : "", next->number);
    text_add(out, "\", color=\"" ROUTE_COLOUR "\", penwidth=2.5];\n");
    return next;
}

/* The moves end with one whose edge is 0. */
static void draw_edges(const problem *question, const crossing *moves, text *out) {
    size_t form = 0;
    for (int64_t edge = 1; edge <= problem_edges(question)->rows; edge++) {
        const int64_t *ends = problem_edge_ends(question, edge);
        while (edge > question->last_edges.at[form])
            form++;
        if (moves->edge != edge)
            text_format(out, "  %" PRId64 " -> %" PRId64 "%s;\n", ends[0], ends[1],
                        question->model->edges.at[form].both_ways ? " [dir=none]" : "");
        while (moves->edge == edge)
            moves = draw_crossings(ends, moves, out);
    }
}

static void draw_route(const outcome_form *form, const outcome *item, text *scratch, text *out) {
    const problem *question = form->question;
    const cell *path = item->path.at;
    size_t count = item->edges.count;
    crossing *moves = memory_new(form->ctx, count + 1, sizeof *moves);
    bool *visited = memory_new(form->ctx, (size_t)question->rows + 1, sizeof *visited);
    if (moves && visited) {
        for (size_t k = 0; k <= count; k++)
            visited[path[k].row] = true;
        for (size_t k = 0; k < count; k++)
            moves[k] = (crossing){item->edges.at[k],
                                  problem_edge_ends(question, item->edges.at[k])[0] != path[k].row, k + 1};
        qsort(moves, count, sizeof *moves, compare_crossings);
        text_add(out, "digraph {\n  edge [color=\"" FAINT_INK "\"];\n");
        for (int64_t vertex = 1; vertex <= question->rows; vertex++) {
            begin_node(form, vertex, scratch, out);
            text_add(out, "\"");
            if (visited[vertex])
                text_format(out, ", style=filled, fillcolor=\"%s\"", palette[ROUTE_FILL].fills[0]);
            text_format(out, "%s%s];\n", vertex == path[0].row ? ", shape=box" : "",
                        vertex == path[count].row ? ", peripheries=2" : "");
        }
        draw_edges(question, moves, out);
    }
    MEMORY_FREE_ALL(form->ctx, moves, visited);
}

bool dot_draw(const outcome_form *form, const outcome *item, text *out) {
    const problem *question = form->question;
    if (question->vertices + problem_edges(question)->rows > MOST_DRAWN_CELLS)
        return fail_at(
            form->ctx, WAYS_LIMIT, question->model->shape,
            "this is too large to draw: the limit is %d vertices and edges\nuse --format text or json",
            MOST_DRAWN_CELLS);
    text scratch = {.ctx = form->ctx};
    (form->family == FAMILY_PATHS ? draw_route
     : form_chooses(form)         ? draw_chosen
                                  : draw_filling)(form, item, &scratch, out);
    text_add(out, "}\n");
    text_free(&scratch);
    return context_ok(form->ctx);
}
