/* Makes each allocation fail in turn, for every command on every family of model. A call then fails for lack
 * of memory or, having found a leaner way, writes what it always does; and it gives back every byte. */
#include "support/asking.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef enum {
    COUNT,
    SOLVE,
    SHOW,
    SORT,
    CHECKPOINTED,
    FORMULA,
    LIST,
    SAMPLE,
    UNRANK,
    RANK,
    CHECK,
    EXPLAIN,
    EMIT
} command;

typedef struct {
    command asked;
    const char *model, *settings, *input;
    const char *option; /* the method of a count, else the format */
    const char *lines;
} trial;

static const char WORDS[] = "input n; input w[1] as text; sequence n of \"abc\"; forbid contains(w)\n"
                            "forbid \"a{2}c\"; require count(a) <= 2";
static const char RING[] = "input n; sequence n of 1..3; wrap; forbid x[i] == x[i+1]";
static const char ORDERS[] = "input t cases; input n, top[n]; sequence n of 1..n; require distinct(x) == n\n"
                             "require x[i] <= top[i]";
static const char DIGITS[] = "input s as text; sequence len(s) of 0..9; require x <= s\n"
                             "require number(x, 10) % 3 == 0";
static const char COLOURS[] = "board 2 by n of 0..2; blocked at (1, 1); forbid x[i, j] == x[i, j+1]\n"
                              "require count(0, around(wazir)) < 2";
static const char KINGS[] = "board r by n; piece p attacks king";
static const char SOME_KINGS[] = "board 2 by 3; piece p attacks king; require count(p) == k";
static const char TILES[] = "input n; board 2 by n; tile 1 by 2; tile ell = \"#./##\"; mod 1e9";
static const char MAP[] = "input r, c, m[r, c] of \".#\"; paths r by c; move right, down; blocked on \"#\"";
static const char ROOK[] = "input n; paths 2 by n; slide right, down; mod 1e9+7";
static const char PICK[] = "input t cases; input k; sequence 2 of 0..1; require sum(x) == k\n"
                           "maximize x[2]; otherwise \"NO\"";
static const char COINS[] = "sequence n of 0..1; weight 1/3 if x[i] == 1 else 2/3; average x[1]; digits 3";
static const char GRAPH[] =
    "graph 5 of 0..1; edge (a / 2, a) for a in 2..5; edge (1, 5); weight (x[u] + 1) / 3\n"
    "require x[v] + sum(around(v)) >= 1; require max(x[a] for a in 1..5) + sum(x) < 6";
static const char COVER[] = "graph 4 of 0..1; edge (a, a % 3 + 1) for a in 1..4; require x[u] + x[v] > 0\n"
                            "minimize sum(x); require a > 0 for a in 1..1100";
static const char HOLE[] = "3 3\n...\n.#.\n. . .\n";

static const trial TRIALS[] = {
    {COUNT, WORDS, NULL, "5 bab", NULL, NULL},
    {COUNT, RING, "n=0..5", NULL, NULL, NULL},
    {COUNT, "sequence 2 of 0..1; wrap; forbid \"0{2}|11\"; require sum(x) == 1; up to shift, renaming", NULL,
     NULL, NULL, NULL},
    {COUNT, "board 1 by 3; blocked at (1, 2); tile t = 1 by 1; maximize count(t); up to rotation", NULL, NULL,
     NULL, NULL},
    {LIST, "sequence 3 of 0..1; forbid \"01+0\"; up to reflection", NULL, NULL, NULL, NULL},
    {COUNT, "sequence 3 of 0..1; observe max(x[i+d] for d in 0..1)", NULL, NULL, NULL, NULL},
    {COUNT, "board 1 by 3; choose path; up to rotation", NULL, NULL, NULL, NULL},
    {COUNT, "board 1 by 2 of 0..1; require components(1) == 1; up to rotation", NULL, NULL, NULL, NULL},
    {COUNT, RING, "n=300", NULL, "matrix", NULL},
    {COUNT, ORDERS, NULL, "2\n3 3 3 2\n2 2 2", NULL, NULL},
    {COUNT, ORDERS, "t=1 n=3 top=3,3,2", NULL, "subsets", NULL},
    {COUNT, DIGITS, "s=250", NULL, NULL, NULL},
    {COUNT, COLOURS, "n=3", NULL, "sweep", NULL},
    {COUNT, KINGS, "r=4 n=4", NULL, "split", NULL},
    {COUNT, "board 3 by 3; blocked at (2, 2); choose path from (1, 1) to (3, 3)", NULL, NULL, "motzkin",
     NULL},
    {COUNT, "board 3 by 2 of 0..1; require components(1) == 1", NULL, NULL, "regions", NULL},
    {COUNT, SOME_KINGS, "k=0..2", NULL, NULL, NULL},
    {COUNT, TILES, "n=1e18", NULL, "recurrence", NULL},
    {COUNT, MAP, NULL, HOLE, NULL, NULL},
    {COUNT, ROOK, "n=1e18", NULL, NULL, NULL},
    {COUNT, GRAPH, NULL, NULL, NULL, NULL},
    {SORT, "graph n of 0..1; edge (a, a + 1) for a in 1..n - 1; forbid x[u] + x[v] == 2", NULL, NULL, NULL,
     NULL},
    {CHECKPOINTED, "graph 70 of 0..1; edge (1, 2); forbid x[u] > x[v]", NULL, NULL, NULL, NULL},
    {SHOW, COVER, NULL, NULL, NULL, NULL},
    {LIST, COVER, NULL, NULL, "text", NULL},
    {SAMPLE, COVER, NULL, NULL, "text", NULL},
    {UNRANK, COVER, NULL, NULL, "text", "1\n"},
    {SOLVE, COINS, "n=1..2", NULL, NULL, NULL},
    {SHOW, PICK, NULL, "2 1 3", NULL, NULL},
    {SORT, COINS, "n=2", NULL, NULL, NULL},
    {CHECKPOINTED, COINS, "n=2", NULL, NULL, NULL},
    {CHECKPOINTED, KINGS, "r=1 n=2..3", NULL, "sweep", NULL},
    {CHECKPOINTED, MAP, NULL, HOLE, NULL, NULL},
    {FORMULA, RING, NULL, NULL, "text", NULL},
    {FORMULA, KINGS, "r=2", NULL, "oeis", NULL},
    {FORMULA, TILES, NULL, NULL, "json", NULL},
    {FORMULA, ROOK, NULL, NULL, "latex", NULL},
    {LIST, WORDS, NULL, "3 bab", "json", NULL},
    {LIST, KINGS, "r=2 n=3", NULL, "grid", NULL},
    {LIST, TILES, "n=3", NULL, "svg", NULL},
    {LIST, MAP, NULL, HOLE, "text", NULL},
    {SAMPLE, RING, "n=4", NULL, "text", NULL},
    {SAMPLE, COLOURS, "n=2", NULL, "svg", NULL},
    {SAMPLE, TILES, "n=4", NULL, "grid", NULL},
    {SAMPLE, MAP, NULL, HOLE, "svg", NULL},
    {UNRANK, DIGITS, NULL, "250", "text", "0\n2^3\n1e1+1\n"},
    {UNRANK, KINGS, "r=3 n=2", NULL, "json", "3\n"},
    {UNRANK, TILES, "n=3", NULL, "text", "4\n"},
    {UNRANK, ROOK, "n=4", NULL, "grid", "5\n"},
    {RANK, RING, "n=3", NULL, "text", "123\n321\n"},
    {RANK, COLOURS, "n=2", NULL, "json", "#1/12\n"},
    {RANK, MAP, NULL, HOLE, "text", "(1,1) (2,1) (3,1) (3,2) (3,3)\n"},
    {CHECK, WORDS, NULL, "3 bab", "text", "abc\n"},
    {CHECK, KINGS, "r=1 n=2", NULL, "json", "empty p\n"},
    {CHECK, ROOK, "n=3", NULL, "text", "(1,1) (1,3) (2,3)\n"},
    {EXPLAIN, WORDS, NULL, "4 bab", "text", NULL},
    {EXPLAIN, KINGS, "r=2", NULL, "dot", NULL},
    {EXPLAIN, TILES, NULL, NULL, "json", NULL},
    {EXPLAIN, MAP, NULL, HOLE, "markdown", NULL},
    {EMIT, RING, NULL, NULL, "python", NULL},
    {EMIT, KINGS, "r=2", NULL, "c", NULL},
    {EMIT, TILES, NULL, NULL, "c", NULL},
    {EMIT, MAP, NULL, NULL, "python", NULL},
};

/* The second count finds the first one's files. */
static ways_status count_twice(ways_query *query, transcript *out) {
    scratch_folder folder = scratch_new();
    ways_status status = ways_query_set_checkpoint(query, folder.path, 0);
    for (int time = 0; time < 2 && !status; time++)
        status = ways_write_counts(query, "json", transcript_write, out);
    scratch_remove(&folder);
    return status;
}

static ways_status answer_lines(const trial *test, ways_query *query, transcript *out) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], test->lines, strlen(test->lines)), strlen(test->lines));
    close(ends[1]);
    ways_status status = ways_query_set_lines(query, "lines", ends[0]);
    if (!status)
        status =
            (test->asked == UNRANK ? ways_write_unranked
             : test->asked == RANK ? ways_write_ranks
                                   : ways_write_checks)(query, NULL, test->option, transcript_write, out);
    close(ends[0]);
    return status;
}

static ways_status count_by_sum(ways_context *ctx, const ways_model *plain, transcript *out) {
    asking sorted = {0};
    ways_status status = ways_model_by(ctx, &sorted.model, plain, "sum(x)");
    status = status ? status : ways_query_new(ctx, &sorted.query, sorted.model);
    status = status ? status : ways_query_set_integer(sorted.query, "n", 2);
    status = status ? status : ways_write_counts(sorted.query, NULL, transcript_write, out);
    asking_close(&sorted);
    return status;
}

static ways_status ask(ways_context *ctx, const trial *test, const asking *asked, transcript *out) {
    ways_query *query = asked->query;
    if (test->asked <= CHECKPOINTED)
        assert_int_equal(ways_query_set_method(query, test->option), WAYS_OK);
    switch (test->asked) {
    case COUNT:
        return ways_write_counts(query, NULL, transcript_write, out);
    case SOLVE:
    case SHOW:
        return ways_write_answers(query, test->asked == SHOW ? WAYS_SHOW : WAYS_SOLVE, NULL, transcript_write,
                                  out);
    case SORT:
        return count_by_sum(ctx, asked->model, out);
    case CHECKPOINTED:
        return count_twice(query, out);
    case FORMULA:
        return ways_write_formula(query, test->option, transcript_write, out);
    case LIST:
        return ways_write_list(query, 4, test->option, transcript_write, out);
    case SAMPLE:
        return ways_write_samples(query, 1, 3, test->option, transcript_write, out);
    case EXPLAIN:
        return ways_write_explanation(query, test->option, transcript_write, out);
    case EMIT:
        return ways_write_program(query, test->option, transcript_write, out);
    default:
        return answer_lines(test, query, out);
    }
}

/* Whether the allocation of that number was reached. */
static bool run_failing(const trial *test, long failing, transcript *out, ways_status *status) {
    CONTEXT_BEGIN();
    ctx->threads = 1;
    ctx->allocations_to_failure = failing;
    out->size = 0;
    asking asked;
    *status = asking_open(ctx, &asked, test->model, test->settings, test->input);
    *status = *status ? *status : ask(ctx, test, &asked, out);
    asking_close(&asked);
    if (*status && (!failing || *status != WAYS_LIMIT || !strstr(ctx->message, "memory")))
        test_abandon("allocation %ld: status %d: %s", failing, *status, ctx->message);
    if (ctx->memory_used)
        test_abandon("allocation %ld: %zu bytes leak", failing, atomic_load(&ctx->memory_used));
    return ctx->allocations_to_failure <= 0;
}

static void each_allocation_may_fail(void **state) {
    const trial *test = *state;
    static transcript expected, written;
    ways_status status;
    run_failing(test, 0, &expected, &status);
    long failing = 1, refusals = 0;
    for (; run_failing(test, failing, &written, &status); failing++) {
        refusals += status != WAYS_OK;
        bool may_differ = test->asked == EXPLAIN && !status; /* it tells less, or of another method */
        if (!may_differ && (written.size > expected.size || (!status && written.size < expected.size) ||
                            memcmp(written.text, expected.text, written.size) != 0))
            test_abandon("allocation %ld: wrote\n%s\nand not\n%s", failing, written.text, expected.text);
    }
    assert_true(refusals > 10);
}

/* An argument such as 'formula*' chooses among the trials. */
int main(int count, char **words) {
    static const char *const commands[] = {"count",   "solve",   "show",   "sort",   "checkpoint",
                                           "formula", "list",    "sample", "unrank", "rank",
                                           "check",   "explain", "emit"};
    static char names[COUNT_OF(TRIALS)][80];
    struct CMUnitTest tests[COUNT_OF(TRIALS)];
    for (size_t k = 0; k < COUNT_OF(TRIALS); k++) {
        snprintf(names[k], sizeof names[k], "%s %.40s", commands[TRIALS[k].asked], TRIALS[k].model);
        tests[k] =
            (struct CMUnitTest){names[k], each_allocation_may_fail, .initial_state = (void *)&TRIALS[k]};
    }
    if (count > 1)
        cmocka_set_test_filter(words[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
