/* What ways.h promises, beyond what the command's tests see through it. */
#include "support/asking.h"

#include <string.h>

static const char NO_PAIR[] = "input n; sequence n of 0..1; forbid \"11\"";

static void assert_number(mpz_srcptr number, long expected) {
    assert_true(number && mpz_cmp_si(number, expected) == 0);
}

static void a_query_can_be_changed_and_asked_again(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    asking asked;
    mpz_t count;
    mpz_init(count);
    assert_done(ctx, !asking_open(ctx, &asked, NO_PAIR, NULL, "10") && !ways_count(asked.query, count));
    assert_number(count, 144);
    assert_done(ctx, !ways_query_set_modulus(asked.query, 100) && !ways_count(asked.query, count));
    assert_number(count, 44);
    assert_true(ways_query_needs_input(asked.query));
    assert_int_equal(ways_query_set_range(asked.query, "n", 1, 3), WAYS_OK);
    assert_false(ways_query_needs_input(asked.query));
    assert_int_equal(ways_count(asked.query, count), WAYS_INVALID);
    assert_non_null(strstr(ways_message(ctx), "ways_count_each"));
    assert_number(count, 44);
    assert_done(ctx, !ways_query_set_integer(asked.query, "n", 3) && !ways_count(asked.query, count));
    assert_number(count, 5);
    assert_string_equal(ways_message(ctx), "");
    mpz_clear(count);
    asking_close(&asked);
    context_end(ctx);
}

static void faulty_settings_are_refused(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    asking asked;
    assert_done(
        ctx, !asking_open(ctx, &asked, "input s as text; sequence size of 0..1; require x <= s", NULL, NULL));
    assert_int_equal(ways_query_set_integer(asked.query, "sise", 1), WAYS_INVALID);
    assert_failure(ctx, WAYS_INVALID, "did you mean `size`?");
    assert_int_equal(ways_query_set_integer(asked.query, "s", 1), WAYS_INVALID);
    assert_int_equal(ways_query_set(asked.query, "s", "\xFF"), WAYS_INVALID);
    assert_int_equal(ways_query_set_range(asked.query, "size", 2, 1), WAYS_INVALID);
    assert_int_equal(ways_query_set_modulus(asked.query, (uint64_t)1 << 63), WAYS_INVALID);
    assert_int_equal(ways_query_set_method(asked.query, "swep"), WAYS_INVALID);
    assert_int_equal(ways_query_set_input_descriptor(asked.query, "none", -1), WAYS_INVALID);
    assert_int_equal(ways_query_set_team(asked.query, 2, 2, NULL, NULL), WAYS_INVALID);
    assert_int_equal(ways_query_set_checkpoint(asked.query, "folder", -1), WAYS_INVALID);
    assert_int_equal(ways_write_ranks(asked.query, NULL, NULL, transcript_write, NULL), WAYS_INVALID);
    asking_close(&asked);
    assert_int_equal(asking_open(ctx, &asked, "sequence", NULL, NULL), WAYS_INVALID);
    assert_null(asked.model);
    asking_close(&asked);
    context_end(ctx);
}

static bool take_three(void *user, const ways_term *term) {
    static const long expected[][3] = {{1, 2, 1}, {1, 3, 1}, {2, 2, 4}};
    size_t *taken = user;
    assert_true(term->ranges == 2 && term->case_number == 0 && term->modulus == WAYS_EXACT);
    assert_string_equal(term->names[0], "k");
    assert_true(term->values[0] == expected[*taken][0] && term->values[1] == expected[*taken][1]);
    assert_number(term->count, expected[*taken][2]);
    return ++*taken < COUNT_OF(expected);
}

static bool refuse_lines(void *user, const char *bytes, size_t size) {
    (void)user, (void)bytes, (void)size;
    return false;
}

static bool cancel_soon(void *user) {
    return ++*(int *)user > 3;
}

static void keep_progress(void *user, const ways_progress *progress) {
    *(ways_progress *)user = *progress;
}

static bool ignore_term(void *user, const ways_term *term) {
    (void)user, (void)term;
    return true;
}

static void callbacks_and_limits_stop_the_work(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    asking asked;
    size_t taken = 0;
    int polls = 0;
    ways_progress progress = {0};
    assert_done(ctx, !asking_open(ctx, &asked, "sequence n of 1..k", "k=1..1e18 n=2..3", NULL));
    assert_int_equal(ways_count_each(asked.query, take_three, &taken), WAYS_CANCELLED);
    assert_int_equal(taken, 3);
    assert_int_equal(ways_write_counts(asked.query, NULL, refuse_lines, NULL), WAYS_IO);
    ways_on_cancel(ctx, cancel_soon, &polls);
    ways_on_progress(ctx, keep_progress, &progress);
    assert_int_equal(ways_count_each(asked.query, ignore_term, NULL), WAYS_CANCELLED);
    assert_true(progress.phase && progress.bytes > 0);
    ways_on_cancel(ctx, NULL, NULL);
    ways_set_time_limit(ctx, 0.01);
    assert_int_equal(ways_count_each(asked.query, ignore_term, NULL), WAYS_LIMIT);
    assert_failure(ctx, WAYS_LIMIT, "time limit");
    asking_close(&asked);
    context_end(ctx);
}

static void a_formula_outlives_its_query(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    asking asked;
    ways_formula *found = NULL;
    assert_done(ctx,
                !asking_open(ctx, &asked, NO_PAIR, NULL, NULL) && !ways_formula_new(asked.query, &found));
    asking_close(&asked);
    assert_int_equal(ways_formula_order(found), 2);
    assert_int_equal(ways_formula_valid_from(found), 2);
    assert_number(ways_formula_numerator(found, 1), 1);
    assert_null(ways_formula_numerator(found, 2));
    assert_number(ways_formula_denominator(found, 2), -1);
    assert_string_equal(ways_formula_growth(found), "1.61803398874989484820458683436");
    ways_formula_free(found);
    context_end(ctx);
}

static void outcomes_are_listed_ranked_and_checked(void **state) {
    (void)state;
    static const char *const expected[] = {"000", "001", "010", "100", "101"};
    CONTEXT_BEGIN();
    asking asked;
    ways_outcomes *all = NULL;
    const char *found;
    mpz_t rank;
    mpz_init(rank);
    assert_done(ctx, !asking_open(ctx, &asked, NO_PAIR, NULL, "3") && !ways_outcomes_new(asked.query, &all));
    for (size_t k = 0; k < COUNT_OF(expected); k++) {
        assert_done(ctx, !ways_outcomes_next(all, &found));
        assert_string_equal(found, expected[k]);
        assert_done(ctx,
                    !ways_outcomes_rank(all, expected[k], rank) && !ways_outcomes_unrank(all, rank, &found));
        assert_number(rank, (long)k);
        assert_string_equal(found, expected[k]);
    }
    assert_done(ctx, !ways_outcomes_next(all, &found) && !found && !ways_outcomes_count(all, rank));
    assert_int_equal(ways_outcomes_unrank(all, rank, &found), WAYS_LIMIT);
    assert_int_equal(ways_outcomes_check(all, "110"), WAYS_REJECTED);
    assert_int_equal(ways_outcomes_rank(all, "0", rank), WAYS_INVALID);
    assert_number(rank, 5);
    static transcript drawn;
    assert_done(ctx, !ways_write_samples(asked.query, 7, 9, NULL, transcript_write, &drawn));
    for (size_t draw = 0; draw < 9; draw++) {
        assert_done(ctx, !ways_outcomes_sample(all, 7, draw, &found));
        assert_memory_equal(found, drawn.text + 4 * draw, 3);
    }
    mpz_clear(rank);
    ways_outcomes_free(all);
    asking_close(&asked);
    context_end(ctx);
}

static void every_builtin_loads(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    size_t count = 0;
    for (const char *name; (name = ways_builtin_name(count)); count++) {
        ways_model *loaded;
        assert_true(count == 0 || strcmp(ways_builtin_name(count - 1), name) < 0);
        assert_done(ctx, !ways_model_load(ctx, &loaded, name));
        ways_model_free(loaded);
    }
    assert_true(count >= 3);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_query_can_be_changed_and_asked_again),
        cmocka_unit_test(faulty_settings_are_refused),
        cmocka_unit_test(callbacks_and_limits_stop_the_work),
        cmocka_unit_test(a_formula_outlives_its_query),
        cmocka_unit_test(outcomes_are_listed_ranked_and_checked),
        cmocka_unit_test(every_builtin_loads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
