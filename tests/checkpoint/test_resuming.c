/* Each method that saves within a count is stopped in the middle, and resumed. On one thread a count polls
 * equally often in every run. So a stop at a given poll is at a known place, and fewer polls show that the
 * work before it was not done again. */
#include "support/asking.h"

#include <stdio.h>

typedef struct {
    const char *method, *model;
    ways_question question;
    uint64_t modulus; /* or 0 */
    int64_t digits;   /* or 0 */
} long_count;

#define SQUARES "board 15 by 15; piece p attacks wazir"
#define ISLAND "board 6 by 7 of 0..1; require components(1) == 1"
#define RULED_ISLAND                                                                                         \
    ISLAND "; forbid x[i, j] + x[i+1, j] + x[i, j+1] + x[i+1, j+1] == 4; require count(1) % 3 == 1"
#define WEIGHTED_ISLAND ISLAND "; weight (i + j) / 3 if x[i, j] == 1 else 1"
#define NETWORK "graph 40; edge (a, a + d) for d in {1, 2, 5} for a in 1..40 - d"
#define CROWDED                                                                                              \
    "graph 60 of 0..1; edge (a, b) for a in 1..60 for b in a+1..60 "                                         \
    "if (a * a * b + b^3) % 101 % 3 == 0; forbid x[u] + x[v] == 2"
#define TREES "board 12 by 12; choose spanning tree"
#define OBSERVED "board 6 by 5 of 0..1; observe x[i, j] + x[i+1, j] + x[i, j+1] + x[i+1, j+1] >= 2"

enum { PRIME = 1000003, MOST_POLLS_LEFT = 20 };

static const long_count COUNTS[] = {
    {"sweep", SQUARES "; require count(p) % 3 == 0", .question = WAYS_COUNT},
    {"split", "board 12 by 12; piece p attacks wazir; require count(p) == 9", .question = WAYS_COUNT},
    {"split", SQUARES, .question = WAYS_COUNT, PRIME},
    {"motzkin", "board 10 by 10; choose spanning cycle", .question = WAYS_COUNT},
    {"motzkin", "board 10 by 10; choose spanning cycle", .question = WAYS_COUNT, PRIME},
    {"search", "board 13 by 13; piece Q attacks queen; require count(Q) == 13", .question = WAYS_COUNT},
    {"search", "board 13 by 13; piece Q attacks queen; require count(Q) == 13", .question = WAYS_COUNT, 1000},
    {"search", "board 13 by 13; piece Q attacks queen; require count(Q) == 13; up to rotation",
     .question = WAYS_COUNT},
    {"mates", NETWORK "; choose forest", .question = WAYS_COUNT},
    {"mates", NETWORK "; choose path", .question = WAYS_COUNT, PRIME},
    {"mates", NETWORK "; choose spanning cycle; minimize total(u * v % 7 * x[e])", .question = WAYS_SOLVE},
    {"mates", NETWORK "; choose spanning tree; minimize total(u * v % 3 * x[e])", .question = WAYS_COUNT},
    {"mates", NETWORK "; choose cycle; weight u / 2 if x[e] == 1 else 1", .question = WAYS_COUNT},
    {"mates", TREES, .question = WAYS_COUNT},
    {"regions", ISLAND, .question = WAYS_COUNT},
    {"regions", RULED_ISLAND, .question = WAYS_COUNT, PRIME},
    {"regions", ISLAND "; require components(0) <= 2", .question = WAYS_COUNT},
    {"regions", ISLAND "; maximize total((i * j % 5 - 2) * x[i, j])", .question = WAYS_SOLVE},
    {"regions", ISLAND "; maximize total((i * j % 5 - 2) * x[i, j])", .question = WAYS_COUNT},
    {"regions", WEIGHTED_ISLAND, .question = WAYS_COUNT},
    {"regions", WEIGHTED_ISLAND "; average x[3, 3]", .question = WAYS_SOLVE, .digits = 8},
    {"eliminate", CROWDED, .question = WAYS_COUNT},
    {"eliminate", CROWDED, .question = WAYS_COUNT, PRIME},
    {"eliminate", CROWDED "; maximize total(v % 5 * x[v])", .question = WAYS_SOLVE},
    {"eliminate", CROWDED "; weight 1 + x[v] / 3", .question = WAYS_COUNT, .digits = 3},
    {"auto", OBSERVED, .question = WAYS_COUNT},
    {"auto", OBSERVED, .question = WAYS_COUNT, PRIME},
    {"sweep", SQUARES "; observe count(p) % 5", .question = WAYS_COUNT},
};

typedef struct {
    size_t polls, last_poll; /* it is cancelled at that one, unless that is 0 */
    char answer[512];
} run;

static bool count_poll(void *user) {
    run *own = user;
    return ++own->polls == own->last_poll;
}

/* No snapshot is due by the clock, so only the cancellation brings one about. */
static run run_in(const scratch_folder *folder, const long_count *row, int threads, size_t last_poll) {
    CONTEXT_BEGIN();
    run made = {.last_poll = last_poll};
    asking asked;
    ways_value *answer = NULL;
    const char *printed = "";
    ways_set_threads(ctx, threads);
    assert_done(ctx, !asking_open(ctx, &asked, row->model, NULL, NULL) &&
                         !ways_query_set_method(asked.query, row->method) &&
                         !ways_query_set_checkpoint(asked.query, folder->path, 1e9) &&
                         !(row->modulus && ways_query_set_modulus(asked.query, row->modulus)) &&
                         !(row->digits && ways_query_set_digits(asked.query, row->digits)));
    ways_on_cancel(ctx, count_poll, &made);
    ways_status status = ways_answer(asked.query, row->question, &answer);
    ways_on_cancel(ctx, NULL, NULL);
    if (status != (last_poll ? WAYS_CANCELLED : WAYS_OK))
        test_abandon("status %d after %zu polls: %s", status, made.polls, ctx->message);
    assert_done(ctx, last_poll || !ways_value_text(answer, &printed));
    assert_in_range(snprintf(made.answer, sizeof made.answer, "%s", printed), 0, sizeof made.answer - 1);
    ways_value_free(answer);
    asking_close(&asked);
    context_end(ctx);
    return made;
}

/* In a new folder. The run that is stopped has one thread. */
static run finish_after(const long_count *row, size_t stopped_at, int threads) {
    scratch_folder folder = scratch_new();
    if (stopped_at)
        run_in(&folder, row, 1, stopped_at);
    run finished = run_in(&folder, row, threads, 0);
    scratch_remove(&folder);
    return finished;
}

/* The stops are counted from the end, since planning polls too. */
static void a_stopped_count_goes_on(void **state) {
    const long_count *row = *state;
    run whole = finish_after(row, 0, 1);
    size_t left = MIN(whole.polls / 4, MOST_POLLS_LEFT);
    run resumed = finish_after(row, whole.polls - left, 1);
    assert_string_equal(resumed.answer, whole.answer);
    assert_in_range(resumed.polls, 1, whole.polls - 1);
    resumed = finish_after(row, whole.polls - 2 * left, 3);
    assert_string_equal(resumed.answer, whole.answer);
}

int main(void) {
    struct CMUnitTest tests[COUNT_OF(COUNTS)];
    for (size_t k = 0; k < COUNT_OF(COUNTS); k++)
        tests[k] = (struct CMUnitTest){COUNTS[k].model, a_stopped_count_goes_on,
                                       .initial_state = (void *)&COUNTS[k]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
