#include "support/random_paths.h"

#include "outcome/space.h"

#include <inttypes.h>

static void add_place(text *out, uint64_t *seed, bool periodic) {
    static const char *const repeating[] = {
        "anywhere",
        "at (2, 2)",
        "at (r, 1)",
        "at (1, c)",
        "at (r - 1, c)",
        "at (r / 2, c / 2)",
        "where i == 1",
        "where j == 1",
        "where i == r",
        "where j >= c - 1",
        "where i % 2 == 0",
        "where j % 3 != 0",
        "where i < 3 or j % 2 == 0",
        "where (i + j) % 3 == 1",
    };
    static const char *const others[] = {"where i == j", "where i * j % 5 < 3", "where i + 2 * j == 7",
                                         "where j > i + 1"};
    text_format(out, " %s",
                periodic || random_between(seed, 0, 3) ? PICK(seed, repeating) : PICK(seed, others));
}

static void add_statements(text *out, uint64_t *seed, bool periodic) {
    static const char *const offsets[] = {
        "right",          "down",           "(1, 1)",     "(1, -1)",         "(0, 2)",
        "(2, 0)",         "(1, -2)",        "(2, -1)",    "(0, 0)",          "(1, 2)",
        "(0, 1 + i % 2)", "(1, j % 3 - 1)", "(j % 2, 1)", "(1 + i % 2, -1)", "(i % 3, 0)",
        "(0, j % 3)",
    };
    text_format(out, "; %s right", random_between(seed, 0, 5) ? "move" : "slide");
    text_format(out, "; %s down", random_between(seed, 0, 5) ? "move" : "slide");
    for (int64_t more = random_between(seed, 0, 3); more >= 0; more--) {
        if (random_between(seed, 0, 1))
            add_place(out, seed, periodic);
        if (more)
            text_format(out, "; %s %s", random_between(seed, 0, 2) ? "move" : "slide", PICK(seed, offsets));
    }
    if (!random_between(seed, 0, 5))
        text_add(out, "; move (1, q), (q % 2, 1) where j % 3 != q for q in -1..1");
    static const char *const marks[] = {"start", "start", "end", "end", "blocked"};
    for (size_t k = 0; k < COUNT_OF(marks); k++)
        if (!random_between(seed, 0, 2)) {
            text_format(out, "; %s", marks[k]);
            add_place(out, seed, periodic);
        }
}

bool random_paths_open(ways_context *ctx, uint64_t seed, int64_t rows, int64_t columns, bool periodic,
                       text *shown, sample_problem *opened) {
    text_clear(shown);
    text_format(shown, "let r = %" PRId64 "; let c = %" PRId64 "; paths r by c", rows, columns);
    add_statements(shown, &seed, periodic);
    assert_done(ctx, sample_open(ctx, opened, text_string(shown), NULL, NULL));
    space *paths = space_new(ctx, opened->question);
    outcome first = {0};
    bool found, sound = paths && space_next(paths, &first, &found);
    outcome_free(ctx, &first);
    space_free(paths);
    if (!sound) {
        assert_failure(ctx, WAYS_INVALID, "parallel");
        sample_close(ctx, opened);
    }
    return sound;
}
