/* The bytes are a graph file. Its ends must be vertices, and each name must lead back to its vertex. */
#include "harness.h"
#include "lower/lowered.h"

#include "input/input.h"

enum { MOST_NAMES_TRIED = 1000 };

static void check_graph(ways_context *ctx, const problem *question) {
    const array *edges = problem_edges(question);
    for (int64_t row = 1; row <= edges->rows; row++) {
        fuzz_check(ctx, array_has(edges, row, 1) && array_has(edges, row, 2));
        fuzz_check(ctx, array_row_length(edges, row) <= edges->columns);
        fuzz_check(ctx, array_has(edges, row, array_row_length(edges, row)));
    }
    text name = {.ctx = ctx};
    for (int64_t vertex = 1; vertex <= MIN(question->rows, MOST_NAMES_TRIED); vertex++) {
        text_clear(&name);
        problem_name_vertex(question, vertex, &name);
        fuzz_check(ctx, !context_ok(ctx) || problem_find_vertex(question, name.at, name.count) == vertex);
    }
    text_free(&name);
}

bool fuzz_reader(ways_context *ctx, const char *bytes, size_t size) {
    static const char written[] = "input g as graph; graph g of 0, 1";
    model *parsed = model_parse(ctx, "model", written, sizeof written - 1);
    fuzz_check(ctx, parsed);
    binding *given = memory_new(ctx, parsed->parameters.count, sizeof *given);
    input_reader *in = input_open_memory(ctx, "input", bytes, size);
    fuzz_check(ctx, given && in);
    bool read = input_read_all(in, parsed, given);
    problem *question = read ? problem_new(ctx, parsed, given) : NULL;
    fuzz_check(ctx, question || !read || ctx->status != WAYS_INVALID);
    if (question)
        check_graph(ctx, question);
    problem_free(ctx, question);
    input_close(in);
    fuzz_release(ctx, parsed, given);
    model_free(ctx, parsed);
    return question && context_ok(ctx);
}
