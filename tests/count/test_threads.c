/* The library from several threads: queries that share a model, and queries that share work as a team. CI
 * also runs it under a race detector. */
#include "support/asking.h"

#include <pthread.h>
#include <sched.h>
#include <string.h>

enum { CALLERS = 3, PACKET_ROOM = 4096 };

static const char SQUARES[] = "input r, n; board r by n; piece p attacks wazir";

typedef struct {
    atomic_int arrivals;
    char packets[CALLERS * PACKET_ROOM];
} meeting;

typedef struct {
    const ways_model *model;
    const char *rows, *columns, *method, *folder;
    uint64_t modulus;
    meeting *team; /* or NULL */
    int member, exchanges;
    ways_status status;
    char message[MESSAGE_SIZE];
    transcript written;
} caller;

/* macOS has no pthread_barrier_t. */
static void await_all(meeting *team) {
    int round = team->arrivals++ / CALLERS;
    while (team->arrivals / CALLERS == round)
        sched_yield();
}

static bool exchange(void *user, const void *mine, void *all, size_t size) {
    caller *self = user;
    self->exchanges++;
    memcpy(self->team->packets + (size_t)self->member * size, mine, size);
    await_all(self->team);
    memcpy(all, self->team->packets, CALLERS * size);
    await_all(self->team);
    return true;
}

static ways_status ask_others(ways_query *query, transcript *out) {
    ways_status status = ways_query_set(query, "r", "3");
    status = status ? status : ways_write_formula(query, "json", transcript_write, out);
    status = status ? status : ways_write_program(query, "c", transcript_write, out);
    status = status ? status : ways_query_set(query, "n", "5");
    return status ? status : ways_write_samples(query, 1, 200, NULL, transcript_write, out);
}

static void *call(void *argument) {
    caller *self = argument;
    ways_context *ctx = ways_context_new();
    ways_query *query = NULL;
    ways_set_threads(ctx, 2);
    ways_status status = ways_query_new(ctx, &query, self->model);
    if (!status && !self->rows) {
        status = ask_others(query, &self->written);
    } else if (!status) {
        status = ways_query_set(query, "r", self->rows);
        status = status ? status : ways_query_set(query, "n", self->columns);
        status = status ? status : ways_query_set_method(query, self->method);
        status = status ? status : ways_query_set_modulus(query, self->modulus);
        status = status ? status : ways_query_set_checkpoint(query, self->folder, 0);
        if (!status && self->team)
            status = ways_query_set_team(query, self->member, CALLERS, exchange, self);
        status = status ? status : ways_write_counts(query, NULL, transcript_write, &self->written);
    }
    self->status = status;
    memcpy(self->message, ctx->message, sizeof self->message);
    ways_query_free(query);
    ways_context_free(ctx);
    return NULL;
}

static caller alone, callers[CALLERS];

/* Asks once alone, and then from every thread at once. The last member may be given other columns. */
static void call_together(const caller *wanted, bool as_team, const char *other_columns) {
    CONTEXT_BEGIN();
    static meeting team;
    ways_model *model;
    pthread_t threads[CALLERS];
    assert_done(ctx, !ways_model_parse(ctx, &model, "model", SQUARES, strlen(SQUARES)));
    team.arrivals = 0;
    for (int k = 0; k < CALLERS; k++) {
        callers[k] = *wanted;
        callers[k].model = model;
        callers[k].member = k;
        callers[k].team = as_team ? &team : NULL;
        callers[k].columns = other_columns && k == CALLERS - 1 ? other_columns : wanted->columns;
        assert_int_equal(pthread_create(&threads[k], NULL, call, &callers[k]), 0);
    }
    for (int k = 0; k < CALLERS; k++)
        pthread_join(threads[k], NULL);
    alone = *wanted;
    alone.model = model;
    alone.folder = NULL;
    call(&alone);
    ways_model_free(model);
    context_end(ctx);
}

static void assert_all_agree(void) {
    assert_string_equal(alone.message, "");
    assert_true(alone.written.size > 0);
    for (int k = 0; k < CALLERS; k++) {
        assert_string_equal(callers[k].message, "");
        assert_string_equal(callers[k].written.text, alone.written.text);
    }
}

static void threads_share_a_model(void **state) {
    (void)state;
    static const caller questions[] = {
        {.rows = "18", .columns = "18", .method = "split", .modulus = 1000000007},
        {.rows = "8", .columns = "1e18", .modulus = 1000000000},
        {.rows = "2", .columns = "150000"},
        {.rows = NULL}};
    for (size_t k = 0; k < COUNT_OF(questions); k++) {
        call_together(&questions[k], false, NULL);
        assert_all_agree();
    }
}

static void a_team_shares_terms_and_residues(void **state) {
    (void)state;
    static const caller questions[] = {{.rows = "1..4", .columns = "0..6", .modulus = 97},
                                       {.rows = "2", .columns = "30000..30001"},
                                       {.rows = "12", .columns = "20", .method = "split"},
                                       {.rows = "9..10", .columns = "14", .method = "split"}};
    static caller question;
    for (size_t k = 0; k < COUNT_OF(questions); k++) {
        scratch_folder folder = scratch_new();
        question = questions[k];
        question.folder = folder.path;
        for (int time = 0; time < 2; time++) {
            call_together(&question, true, NULL);
            assert_all_agree();
            assert_true(callers[0].exchanges > 0);
        }
        scratch_remove(&folder);
    }
}

static void members_with_different_questions_notice(void **state) {
    (void)state;
    static const caller question = {.rows = "3", .columns = "4"};
    call_together(&question, true, "5");
    for (int k = 0; k < CALLERS; k++) {
        assert_int_equal(callers[k].status, WAYS_INVALID);
        assert_non_null(strstr(callers[k].message, "not doing the same work"));
        assert_int_equal(callers[k].written.size, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_share_a_model),
        cmocka_unit_test(a_team_shares_terms_and_residues),
        cmocka_unit_test(members_with_different_questions_notice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
