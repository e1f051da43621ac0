/* Streamed maps, from memory and from files, against the plain pass over the same map when it is held. */
#include "count/count.h"
#include "count/routes/paths.h"
#include "kernel/isa.h"
#include "support/sample_problem.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MODULUS = 1000000009 };

/* A multiple of MODULUS that is too large for the kernel. */
#define PLAIN_MODULUS ((uint64_t)MODULUS * 1000)

typedef struct {
    const char *statements;
    const char *letters[8]; /* the first two are common */
} map_model;

static const map_model models[] = {
    {"move right on \"EB\"; move down on \"SBX\"; start anywhere; end on \"X\"", {"B", "B", "E", "S", "X"}},
    {"move right, down; blocked on \"#\"; start on \"o\"; start at (1, 1); end on \"o#\"; end at (r, c)",
     {".", " ", "#", "o", ","}},
    {"move right on \"→+\"; move down on \"↓+\"; move down at (2, 2); start anywhere; end anywhere; blocked "
     "at (35, 2)",
     {"+", "+", "→", "↓"}},
    {"slide right on \"ab\"; move down, (2, -1); blocked on \"c\"; start anywhere; end on \"d\"",
     {"a", "b", "c", "d"}},
};

typedef struct {
    int64_t rows, columns;
    const char *line_end;
    int64_t odd_row; /* it is saved after a blank line; 0 for none */
    int64_t bad_row; /* it ends in a foreign character; 0 for none */
    bool in_file;
} map_layout;

static size_t letter_count(const map_model *kind) {
    size_t count = 0;
    while (kind->letters[count])
        count++;
    return count;
}

static void write_model(text *out, const map_model *kind) {
    text_add(out, "input r, c; input map[r, c] of \"");
    for (size_t k = 0; kind->letters[k]; k++)
        text_add(out, k && !strcmp(kind->letters[k], kind->letters[k - 1]) ? "" : kind->letters[k]);
    text_format(out, "\"; paths r by c; %s", kind->statements);
}

static void write_map(text *out, const map_model *kind, map_layout layout, uint64_t seed) {
    text_format(out, "%" PRId64 " %" PRId64, layout.rows, layout.columns);
    for (int64_t row = 1, letters = (int64_t)letter_count(kind); row <= layout.rows; row++) {
        text_format(out, "%s%s", layout.line_end, row == layout.odd_row ? layout.line_end : "");
        for (int64_t column = 1; column <= layout.columns; column++) {
            uint64_t draw = random_word(&seed) % 24;
            bool bad = row == layout.bad_row && column == layout.columns;
            text_add(out, bad ? "?" : kind->letters[draw < (uint64_t)letters ? draw : draw % 2]);
        }
    }
    text_add(out, seed % 2 ? layout.line_end : "");
}

static bool stream_from(ways_context *ctx, const model *parsed, input_reader *in, uint64_t modulus,
                        mpz_t answer) {
    binding given[3] = {0};
    int64_t rows, columns;
    assert_int_equal(parsed->parameters.count, COUNT_OF(given));
    assert_true(paths_can_stream(parsed));
    bool begun = in && input_read(in, parsed, given, parsed->inputs.at[0]) &&
                 input_read(in, parsed, given, parsed->inputs.at[1]) &&
                 input_map_begin(in, parsed, given, parsed->map, &rows, &columns);
    problem *question = begun ? problem_new(ctx, parsed, given) : NULL;
    bool done =
        question &&
        paths_count_stream(ctx, question, &(count_options){.modulus = modulus}, in, rows, columns, answer) &&
        input_finish(in);
    if (question)
        problem_free(ctx, question);
    input_close(in);
    return done;
}

static bool stream(ways_context *ctx, const model *parsed, const text *map, bool in_file, mpz_t answer) {
    if (!in_file)
        return stream_from(ctx, parsed, input_open_memory(ctx, "map", map->at, map->count), MODULUS, answer);
    FILE *file = tmpfile();
    assert_non_null(file);
    assert_int_equal(fwrite(map->at, 1, map->count, file), map->count);
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    bool done = stream_from(ctx, parsed, input_open_descriptor(ctx, "map", fileno(file)), MODULUS, answer);
    fclose(file);
    return done;
}

/* Returns whether the count was other than 0. */
static bool assert_as_plain(ways_context *ctx, const char *model_text, const text *map, bool in_file) {
    sample_problem held;
    mpz_t answer;
    mpz_init(answer);
    assert_done(ctx, sample_open(ctx, &held, model_text, NULL, map->at));
    assert_done(ctx,
                count_problem(ctx, held.question,
                              &(count_options){.modulus = PLAIN_MODULUS, .method = METHOD_PATHS}, answer));
    uint64_t wanted = mpz_fdiv_ui(answer, MODULUS);
    assert_done(ctx, count_problem(ctx, held.question, &(count_options){.modulus = MODULUS}, answer));
    assert_int_equal(mpz_get_ui(answer), wanted);
    for (int set = 0; set < ISA_COUNT; set++) {
        if (!isa_supported((isa)set))
            continue;
        setenv("WAYS_KERNEL", isa_name((isa)set), 1);
        assert_done(ctx, stream(ctx, held.parsed, map, in_file, answer));
        assert_int_equal(mpz_get_ui(answer), wanted);
    }
    mpz_clear(answer);
    sample_close(ctx, &held);
    return wanted;
}

static bool assert_layout(ways_context *ctx, const map_model *kind, map_layout layout, uint64_t seed) {
    text model_text = {.ctx = ctx}, map = {.ctx = ctx};
    write_model(&model_text, kind);
    write_map(&map, kind, layout, seed);
    bool some = assert_as_plain(ctx, model_text.at, &map, layout.in_file);
    text_free(&model_text);
    text_free(&map);
    return some;
}

static void test_every_width(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    uint64_t seed = 1;
    size_t nonzero = 0;
    for (int64_t columns = 1; columns <= 140; columns++)
        for (size_t k = 0; k < COUNT_OF(models); k++) {
            map_layout layout = {.rows = random_between(&seed, 1, 70), .columns = columns};
            layout.line_end = line_ends[random_word(&seed) % COUNT_OF(line_ends)];
            layout.odd_row = random_between(&seed, 0, 140);
            nonzero += assert_layout(ctx, &models[k], layout, random_word(&seed));
        }
    assert_true(nonzero > 400);
    context_end(ctx);
}

/* Large enough for three threads. */
static const map_layout large = {.rows = 1000, .columns = 3200, .line_end = "\n", .in_file = true};

static void test_threads_share_a_file(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    map_layout layout = large;
    ctx->threads = 3;
    assert_true(assert_layout(ctx, &models[0], layout, 1));
    layout.odd_row = 500;
    layout.line_end = "\r\n";
    ctx->threads = 2;
    assert_true(assert_layout(ctx, &models[1], layout, 2));
    context_end(ctx);
}

static void test_a_large_file_is_checked_in_little_memory(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    text model_text = {.ctx = ctx}, map = {.ctx = ctx};
    write_model(&model_text, &models[0]);
    model *parsed = model_parse(ctx, "model", model_text.at, model_text.count);
    assert_done(ctx, parsed);
    map_layout layout = large;
    layout.bad_row = 777;
    write_map(&map, &models[0], layout, 3);
    mpz_t answer;
    mpz_init(answer);
    ctx->threads = 3;
    ctx->memory_limit = atomic_load(&ctx->memory_used) + (2 << 20);
    for (int in_file = 0; in_file <= 1; in_file++) {
        assert_false(stream(ctx, parsed, &map, in_file, answer));
        assert_failure(ctx, WAYS_INVALID, "map:778:3200:");
    }
    map.count = strlen("1000 3200\n") + 600 * 3201 + 5;
    assert_false(stream(ctx, parsed, &map, true, answer));
    assert_failure(ctx, WAYS_INVALID, "map:602:");
    text_clear(&map);
    text_add(&map, "1000000000 1000000000\nBS\n");
    assert_false(stream(ctx, parsed, &map, true, answer));
    assert_failure(ctx, WAYS_INVALID, "map:2:");
    mpz_clear(answer);
    model_free(ctx, parsed);
    text_free(&model_text);
    text_free(&map);
    context_end(ctx);
}

static void test_maps_of_other_sizes(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    text map = {.ctx = ctx};
    text_add(&map, "5 3\n...\n.#.\n...\n...\n..#\n");
    const char *smaller =
        "input r, c; input m[r, c] of \".#\"; paths 4 by 2; move right, down; blocked on \"#\"";
    assert_true(assert_as_plain(ctx, smaller, &map, false));
    const char *larger =
        "input r, c; input m[r, c] of \".#\"; paths 5 by 4; move right, down; blocked on \"#\"";
    model *parsed = model_parse(ctx, "model", larger, strlen(larger));
    assert_done(ctx, parsed);
    mpz_t answer;
    mpz_init(answer);
    assert_false(stream(ctx, parsed, &map, false, answer));
    assert_failure(ctx, WAYS_INVALID, "outside the map");
    mpz_clear(answer);
    model_free(ctx, parsed);
    text_free(&map);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_width),
        cmocka_unit_test(test_threads_share_a_file),
        cmocka_unit_test(test_a_large_file_is_checked_in_little_memory),
        cmocka_unit_test(test_maps_of_other_sizes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
