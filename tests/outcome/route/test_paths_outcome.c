/* Listing, ranking and checking paths, against brute force. */
#include "count/count.h"
#include "count/routes/paths.h"
#include "outcome/space.h"
#include "support/brute.h"
#include "support/random_model.h"
#include "support/random_paths.h"

#include <string.h>

enum { MOST_KEPT = 4000, BATCH = 24 };

static bool same_path(const cell_list *path, const cell *cells, size_t count) {
    return path->count == count && memcmp(path->at, cells, count * sizeof *cells) == 0;
}

typedef struct {
    ways_context *ctx;
    space *paths;
    const char *shown;
    outcome listed;
    intern_table all; /* numbered by rank */
} comparison;

static size_t words_of(const cell_list *path) {
    return path->count * sizeof(cell) / sizeof(uint32_t);
}

static void compare_next(void *user, const brute_outcome *wanted) {
    comparison *self = user;
    bool found;
    assert_done(self->ctx, space_next(self->paths, &self->listed, &found));
    if (!found || !same_path(&self->listed.path, wanted->path, wanted->length))
        test_abandon("%s\nlists a wrong path at rank %zu", self->shown, intern_count(&self->all));
    intern_add(self->ctx, &self->all, (const uint32_t *)self->listed.path.at, words_of(&self->listed.path));
}

static uint32_t rank_in_list(const comparison *self, const outcome *item) {
    return intern_find(&self->all, (const uint32_t *)item->path.at, words_of(&item->path));
}

/* Check must accept a changed path exactly if it was listed. */
static void assert_check_of_a_change(const comparison *self, outcome *item, uint64_t *seed) {
    cell *changed = &item->path.at[random_word(seed) % item->path.count];
    if (random_word(seed) % 2 && item->path.count > 1) {
        memmove(changed, changed + 1, (size_t)(item->path.at + --item->path.count - changed) * sizeof(cell));
    } else {
        changed->row += random_between(seed, -1, 1);
        changed->column += random_between(seed, -1, 1);
    }
    bool accepted = space_check(self->paths, item);
    if (accepted != (rank_in_list(self, item) != NO_ID))
        test_abandon("%s\nis checked wrongly", self->shown);
    if (!accepted)
        assert_failure(self->ctx, WAYS_REJECTED, "model:1:");
}

/* Unranks a batch of random ranks, and ranks it again. */
static void assert_round_trip(ways_context *ctx, space *paths, const mpz_t total, mpz_t *ranks,
                              outcome *items, uint64_t *seed) {
    mpz_t again[BATCH];
    for (size_t k = 0; k < BATCH; k++) {
        mpz_init(again[k]);
        mpz_mul_ui(ranks[k], total, k == 1 ? 0 : random_word(seed));
        mpz_fdiv_q_2exp(ranks[k], ranks[k], 64);
    }
    mpz_sub_ui(ranks[0], total, 1);
    assert_done(ctx, space_unrank(paths, ranks[0], BATCH, items, &(size_t){0}));
    for (size_t k = 0; k < BATCH; k++)
        assert_done(ctx, space_check(paths, &items[k]));
    assert_done(ctx, space_rank(paths, items, BATCH, again[0], &(size_t){0}));
    for (size_t k = 0; k < BATCH; k++) {
        assert_true(mpz_cmp(again[k], ranks[k]) == 0);
        mpz_clear(again[k]);
    }
}

typedef struct {
    mpz_t total, ranks[BATCH];
    outcome items[BATCH];
} batch;

static void batch_begin(batch *work) {
    memset(work, 0, sizeof *work);
    mpz_init(work->total);
    for (size_t k = 0; k < BATCH; k++)
        mpz_init(work->ranks[k]);
}

static void batch_end(ways_context *ctx, batch *work) {
    mpz_clear(work->total);
    for (size_t k = 0; k < BATCH; k++) {
        mpz_clear(work->ranks[k]);
        outcome_free(ctx, &work->items[k]);
    }
}

static void assert_as_brute_force(ways_context *ctx, const problem *question, const char *shown,
                                  uint64_t seed) {
    comparison self = {.ctx = ctx, .paths = space_new(ctx, question), .shown = shown};
    uint64_t count;
    bool found;
    batch work;
    batch_begin(&work);
    assert_done(ctx, self.paths && brute_force(ctx, question, compare_next, &self, &count));
    assert_done(ctx, space_next(self.paths, &self.listed, &found) && space_count(self.paths, work.total));
    assert_true(!found && mpz_cmp_ui(work.total, count) == 0);
    if (count)
        assert_round_trip(ctx, self.paths, work.total, work.ranks, work.items, &seed);
    for (size_t k = 0; count && k < BATCH; k++) {
        assert_int_equal(rank_in_list(&self, &work.items[k]), mpz_get_ui(work.ranks[k]));
        assert_check_of_a_change(&self, &work.items[k], &seed);
    }
    batch_end(ctx, &work);
    intern_free(ctx, &self.all);
    outcome_free(ctx, &self.listed);
    space_free(self.paths);
}

static void test_small_maps(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    text shown = {.ctx = ctx};
    for (uint64_t seed = random_first_seed(); seed < random_end_seed(400); seed++) {
        sample_problem opened;
        random_model made;
        random_model_make(&made, seed, (random_options){.families = FAMILY_BIT(FAMILY_PATHS)});
        random_model_open(ctx, &made, &opened);
        assert_as_brute_force(ctx, opened.question, random_model_command(&made), seed);
        sample_close(ctx, &opened);
        int64_t rows = 1 + (int64_t)(seed % 5);
        if (random_paths_open(ctx, seed, rows, MIN(12 / rows, 9), false, &shown, &opened))
            assert_as_brute_force(ctx, opened.question, shown.at, seed);
        sample_close(ctx, &opened);
    }
    text_free(&shown);
    context_end(ctx);
}

/* With room for about `bytes`; returns the most that was in use. */
static size_t assert_large_round_trip(ways_context *ctx, const problem *question, size_t bytes,
                                      uint64_t seed) {
    batch work;
    batch_begin(&work);
    mpz_t counted;
    mpz_init(counted);
    assert_done(ctx, count_problem(ctx, question, &(count_options){.method = METHOD_PATHS}, counted));
    size_t limit = ctx->memory_limit;
    ctx->memory_limit = atomic_load(&ctx->memory_used) + bytes;
    atomic_store(&ctx->memory_peak, 0);
    space *paths = space_new(ctx, question);
    assert_done(ctx, paths && space_count(paths, work.total));
    size_t peak = atomic_load(&ctx->memory_peak);
    ctx->memory_limit = limit;
    assert_true(mpz_cmp(work.total, counted) == 0);
    if (mpz_sgn(counted))
        assert_round_trip(ctx, paths, work.total, work.ranks, work.items, &seed);
    space_free(paths);
    mpz_clear(counted);
    batch_end(ctx, &work);
    return peak;
}

static void test_stretches_are_worked_out_again(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    text shown = {.ctx = ctx};
    sample_problem opened;
    for (uint64_t seed = random_first_seed(); seed < random_end_seed(60); seed++) {
        if (random_paths_open(ctx, seed, 150, 12, false, &shown, &opened))
            assert_large_round_trip(ctx, opened.question, seed % 2 ? 1 << 18 : 1 << 28, seed);
        sample_close(ctx, &opened);
    }
    assert_done(ctx, sample_open(ctx, &opened, "paths 1 by 12000; move right, (0, 2)", NULL, NULL));
    assert_true(assert_large_round_trip(ctx, opened.question, 1 << 28, 1) > 6 << 20);
    assert_large_round_trip(ctx, opened.question, 1 << 20, 1);
    sample_close(ctx, &opened);
    text_free(&shown);
    context_end(ctx);
}

static size_t count_by_listing(ways_context *ctx, const problem *question) {
    space *paths = space_new(ctx, question);
    outcome item = {0};
    size_t count = 0;
    for (bool found; paths && count < MOST_KEPT && space_next(paths, &item, &found) && found;)
        count++;
    outcome_free(ctx, &item);
    space_free(paths);
    return count;
}

static void test_vast_maps_are_listed_at_once(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    static const struct {
        const char *text;
        size_t count;
    } cases[] = {
        {"paths 1e9 by 1e9; slide right; move down; end anywhere", MOST_KEPT},
        {"paths 1e18 by 3; move right, down; end at (3, 3)", 6},
        {"paths 1e18 by 1e18; move right, down; start at (1e18 - 2, 1e18 - 2)", 6},
        {"paths 2000 by 60; move right, down where j < 60 and i < 60; move down where j == 1; end at (2000, "
         "1)",
         1},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        sample_problem opened;
        assert_done(ctx, sample_open(ctx, &opened, cases[k].text, NULL, NULL));
        assert_int_equal(count_by_listing(ctx, opened.question), cases[k].count);
        sample_close(ctx, &opened);
    }
    context_end(ctx);
}

static void test_rejections_name_the_cause(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    const char *model_text = "paths 3 by 4\nslide right\nmove down where j > 1\nblocked at (2, 3)";
    static struct {
        cell cells[4];
        size_t count;
        const char *message;
    } cases[] = {
        {{{1, 2}}, 1, "begins at (1,2), which is no start"},
        {{{1, 1}, {1, 4}}, 2, "finishes at (1,4), which is no end"},
        {{{1, 1}, {INT64_MIN, INT64_MAX}}, 2, "off the 3 by 4 map"},
        {{{1, 1}, {2, 1}}, 2, "model:3:1: error: the path goes from (1,1) to (2,1)"},
        {{{1, 1}, {1, 1}}, 2, "no move leads from (1,1) to (1,1)"},
        {{{1, 1}, {1, 3}, {2, 3}}, 3, "lands on (2,3)"},
        {{{1, 1}, {1, 2}, {2, 2}, {2, 4}}, 4, "is stopped by (2,3)"},
    };
    sample_problem opened;
    assert_done(ctx, sample_open(ctx, &opened, model_text, NULL, NULL));
    space *paths = space_new(ctx, opened.question);
    assert_done(ctx, paths);
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        assert_false(space_check(paths, &(outcome){.path = {cases[k].cells, cases[k].count, 0}}));
        assert_failure(ctx, WAYS_REJECTED, cases[k].message);
    }
    space_free(paths);
    sample_close(ctx, &opened);
    context_end(ctx);
}

static void test_each_allocation_may_fail(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    sample_problem opened;
    assert_done(ctx, sample_open(ctx, &opened, "paths 2 by 70; slide right; move (1, j % 2); end at (2, 69)",
                                 NULL, NULL));
    for (long failing = 1, left = 0; !left; failing++) {
        batch work;
        bool found;
        batch_begin(&work);
        atomic_store(&ctx->allocations_to_failure, failing);
        space *paths = space_new(ctx, opened.question);
        bool done = paths && space_next(paths, work.items, &found) && space_check(paths, work.items) &&
                    space_count(paths, work.total) &&
                    space_unrank(paths, work.ranks[0], 2, work.items, &(size_t){0}) &&
                    space_rank(paths, work.items, 2, work.ranks[0], &(size_t){0});
        left = atomic_exchange(&ctx->allocations_to_failure, 0);
        assert_true(done == (left > 0));
        if (!done)
            assert_failure(ctx, WAYS_LIMIT, "memory");
        space_free(paths);
        batch_end(ctx, &work);
    }
    sample_close(ctx, &opened);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_small_maps),
        cmocka_unit_test(test_stretches_are_worked_out_again),
        cmocka_unit_test(test_vast_maps_are_listed_at_once),
        cmocka_unit_test(test_rejections_name_the_cause),
        cmocka_unit_test(test_each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
