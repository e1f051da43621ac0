#include "support/outcome_testing.h"

#include <string.h>

trial trial_of(ways_context *ctx, sample_problem opened) {
    trial test = {.ctx = ctx, .opened = opened, .all = space_new(ctx, opened.question), .out = {.ctx = ctx}};
    assert_done(ctx, test.all);
    return test;
}

trial trial_open(ways_context *ctx, const char *model_text, const char *input) {
    sample_problem opened;
    assert_done(ctx, sample_open(ctx, &opened, model_text, NULL, input));
    return trial_of(ctx, opened);
}

void trial_close(trial *test) {
    outcome_free(test->ctx, &test->item);
    text_free(&test->out);
    space_free(test->all);
    sample_close(test->ctx, &test->opened);
}

bool trial_read(trial *test, const char *typed) {
    return space_read(test->all, &(source){.name = "outcome", .text = typed, .size = strlen(typed)},
                      &test->item);
}

const char *trial_write(trial *test, const outcome *item) {
    text_clear(&test->out);
    assert_done(test->ctx, space_write(test->all, item, &test->out));
    return text_string(&test->out);
}

const char *trial_unrank(trial *test, const char *rank) {
    mpz_t number;
    size_t done;
    mpz_init_set_str(number, rank, 10);
    assert_done(test->ctx, space_unrank(test->all, number, 1, &test->item, &done));
    mpz_clear(number);
    return trial_write(test, &test->item);
}

const char *trial_rank(trial *test, const char *typed) {
    mpz_t number;
    size_t done;
    mpz_init(number);
    assert_done(test->ctx, trial_read(test, typed) && space_rank(test->all, &test->item, 1, number, &done));
    text_clear(&test->out);
    text_integer(&test->out, number);
    mpz_clear(number);
    return text_string(&test->out);
}

const char *trial_sample(trial *test, uint64_t seed, uint64_t draw) {
    assert_done(test->ctx, space_sample(test->all, seed, draw, 1, &test->item));
    return trial_write(test, &test->item);
}

static sheet *begin_sheet(trial *test, sheet_format format) {
    sheet *page = sheet_new(test->all, format, &test->out);
    assert_done(test->ctx, page);
    text_clear(&test->out);
    return page;
}

static const char *end_sheet(trial *test, sheet *page) {
    assert_done(test->ctx, sheet_end(page));
    sheet_free(page);
    return text_string(&test->out);
}

const char *trial_list(trial *test, size_t most, sheet_format format) {
    sheet *page = begin_sheet(test, format);
    for (bool found = true; found && most; most--)
        assert_done(test->ctx,
                    space_next(test->all, &test->item, &found) && (!found || sheet_add(page, &test->item)));
    return end_sheet(test, page);
}

const char *trial_draw(trial *test, const char *typed, sheet_format format) {
    assert_done(test->ctx, trial_read(test, typed));
    sheet *page = begin_sheet(test, format);
    assert_done(test->ctx, sheet_add(page, &test->item));
    return end_sheet(test, page);
}

outcome *outcomes_new(ways_context *ctx, size_t count) {
    outcome *items = memory_new(ctx, count, sizeof *items);
    assert_done(ctx, items);
    return items;
}

void outcomes_free(ways_context *ctx, outcome *items, size_t count) {
    for (size_t k = 0; k < count; k++)
        outcome_free(ctx, items + k);
    memory_free(ctx, items);
}
