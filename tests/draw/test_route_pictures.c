/* Pictures of routes that are given cell by cell, so that they may be any at all. */
#include "support/outcome_testing.h"

#include <string.h>

static const char *draw(trial *test, const cell *path, size_t count, const uint32_t *edges,
                        sheet_format format) {
    outcome *item = &test->item;
    item->path.count = item->edges.count = 0;
    text_clear(&test->out);
    sheet *page = sheet_new(test->all, format, &test->out);
    assert_done(test->ctx, page && LIST_APPEND(test->ctx, &item->path, path, count) &&
                               LIST_APPEND(test->ctx, &item->edges, edges, edges ? count - 1 : 0) &&
                               sheet_add(page, item) && sheet_end(page));
    sheet_free(page);
    return text_string(&test->out);
}

static size_t occurrences(const char *whole, const char *part) {
    size_t count = 0;
    for (; (whole = strstr(whole, part)); whole++)
        count++;
    return count;
}

static void a_route_that_turns_back_is_numbered(void **state) {
    (void)state;
    static const cell path[] = {{2, 3}, {2, 1}, {1, 2}, {1, 1}, {2, 2}, {1, 1}, {2, 3}, {1, 1}};
    CONTEXT_BEGIN();
    trial test = trial_open(ctx, "paths 2 by 3; move right, down", NULL);
    assert_string_equal(draw(&test, path, COUNT_OF(path), NULL, SHEET_GRID), "┌──────────────────────┐\n"
                                                                             "│ (3,5+)─( 2  )   ·    │\n"
                                                                             "│       ╳              │\n"
                                                                             "│ ( 1  )─( 4  )─(0,6 ) │\n"
                                                                             "└──────────────────────┘\n");
    const char *svg = draw(&test, path, COUNT_OF(path), NULL, SHEET_SVG);
    assert_non_null(strstr(svg, "points=\"100,60 20,60 60,20 20,20 60,60 20,20 100,60 20,20\""));
    assert_non_null(strstr(svg, ">0,6</text>"));
    trial_close(&test);
    context_end(ctx);
}

static void any_cells_are_drawn_within_the_frame(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    trial test =
        trial_open(ctx, "input h[3, 4]; paths 3 by 4; move right, down", "1 2 3 4 5 6 7 8 9 10 11 12");
    for (uint64_t seed = 0; seed < 300; seed++) {
        uint64_t random = seed;
        cell path[15];
        size_t count = (size_t)random_between(&random, 1, COUNT_OF(path)), different = 0;
        unsigned visited = 0;
        for (size_t k = 0; k < count; k++) {
            path[k] = (cell){random_between(&random, 1, 3), random_between(&random, 1, 4)};
            unsigned bit = 1U << (4 * path[k].row + path[k].column);
            different += !(visited & bit);
            visited |= bit;
        }
        const char *grid = draw(&test, path, count, NULL, SHEET_GRID);
        assert_int_equal(occurrences(grid, "("), different);
        for (const char *line = grid; *line; line = strchr(line, '\n') + 1)
            assert_int_equal(utf8_width(line, strcspn(line, "\n")), utf8_width(grid, strcspn(grid, "\n")));
        assert_int_equal(occurrences(draw(&test, path, count, NULL, SHEET_SVG), "<circle"), count);
    }
    trial_close(&test);
    context_end(ctx);
}

static void a_route_on_a_graph_shows_its_edges_in_order(void **state) {
    (void)state;
    static const cell path[] = {{1, 1}, {2, 1}, {1, 1}, {2, 1}, {3, 1}};
    static const uint32_t edges[] = {2, 2, 2, 3};
    CONTEXT_BEGIN();
    trial test = trial_open(ctx, "input g as graph; paths g both ways; edge (3, 4); steps 4",
                            "a,New York\na,New York\nb,New York\nc\n");
    const char *json = draw(&test, path, COUNT_OF(path), edges, SHEET_JSON);
    assert_non_null(
        strstr(json, "\"path\": [\"a\", \"New York\", \"a\", \"New York\", \"b\"], \"edges\": [2, 2, 2, 3]"));
    assert_string_equal(draw(&test, path, COUNT_OF(path), edges, SHEET_DOT),
                        "digraph {\n"
                        "  edge [color=\"#8793a1\"];\n"
                        "  1 [label=\"a\", style=filled, fillcolor=\"#ffd98a\", shape=box];\n"
                        "  2 [label=\"New York\", style=filled, fillcolor=\"#ffd98a\"];\n"
                        "  3 [label=\"b\", style=filled, fillcolor=\"#ffd98a\", peripheries=2];\n"
                        "  4 [label=\"c\"];\n"
                        "  1 -> 2 [dir=none];\n"
                        "  1 -> 2 [label=\"1, 3\", color=\"#e8703a\", penwidth=2.5];\n"
                        "  2 -> 1 [label=\"2\", color=\"#e8703a\", penwidth=2.5];\n"
                        "  2 -> 3 [label=\"4\", color=\"#e8703a\", penwidth=2.5];\n"
                        "  3 -> 4;\n"
                        "}\n");
    trial_close(&test);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_route_that_turns_back_is_numbered),
                                       cmocka_unit_test(any_cells_are_drawn_within_the_frame),
                                       cmocka_unit_test(a_route_on_a_graph_shows_its_edges_in_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
