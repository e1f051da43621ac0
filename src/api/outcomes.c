/* Outcomes one at a time, as text. */
#include "api/outcomes.h"

#include "symmetry/listing.h"

#include <string.h>

ways_outcomes *outcomes_open(reading *pass, const char *what, bool input_goes_on) {
    ways_context *ctx = pass->ctx;
    if (input_goes_on && reading_reader(pass))
        input_expect_lines(pass->in);
    if (!reading_take_one_case(pass, what) || (!input_goes_on && !reading_finish(pass)))
        return NULL;
    ways_outcomes *handle = memory_new(ctx, 1, sizeof *handle);
    if (!handle)
        return NULL;
    *handle =
        (ways_outcomes){ctx, problem_new(ctx, pass->query->parsed, pass->given), .written = {.ctx = ctx}};
    if (handle->question)
        problem_warn(ctx, handle->question);
    if (context_ok(ctx))
        handle->all = classes_space_new(ctx, handle->question);
    if (context_ok(ctx))
        return handle;
    ways_outcomes_free(handle);
    return NULL;
}

ways_status ways_outcomes_new(ways_query *query, ways_outcomes **made) {
    ways_context *ctx = api_begin(query->ctx);
    reading pass;
    *made = reading_open(&pass, query) ? outcomes_open(&pass, "a set of outcomes", false) : NULL;
    reading_close(&pass);
    return api_end(ctx, *made);
}

void ways_outcomes_free(ways_outcomes *handle) {
    if (!handle)
        return;
    space_free(handle->all);
    problem_free(handle->ctx, handle->question);
    outcome_free(handle->ctx, &handle->item);
    text_free(&handle->written);
    memory_free(handle->ctx, handle);
}

static ways_status give_number(ways_context *ctx, bool done, mpz_t from, mpz_t to) {
    if (done && context_ok(ctx))
        mpz_swap(from, to);
    mpz_clear(from);
    return api_end(ctx, done);
}

static ways_status give_item(ways_outcomes *handle, bool done, const char **found) {
    text_clear(&handle->written);
    done = done && space_write(handle->all, &handle->item, &handle->written) && context_ok(handle->ctx);
    *found = done ? text_string(&handle->written) : NULL;
    return api_end(handle->ctx, done);
}

static bool read_item(ways_outcomes *handle, const char *typed) {
    return space_read(handle->all, &(source){.name = "outcome", typed, strlen(typed)}, &handle->item);
}

ways_status ways_outcomes_count(ways_outcomes *handle, mpz_t count) {
    ways_context *ctx = api_begin(handle->ctx);
    mpz_t total;
    mpz_init(total);
    return give_number(ctx, space_count(handle->all, total), total, count);
}

ways_status ways_outcomes_next(ways_outcomes *handle, const char **found) {
    ways_context *ctx = api_begin(handle->ctx);
    bool more = false, done = space_next(handle->all, &handle->item, &more);
    *found = NULL;
    return done && more ? give_item(handle, true, found) : api_end(ctx, done);
}

ways_status ways_outcomes_unrank(ways_outcomes *handle, const mpz_t rank, const char **found) {
    size_t answered;
    api_begin(handle->ctx);
    return give_item(handle, space_unrank(handle->all, rank, 1, &handle->item, &answered), found);
}

ways_status ways_outcomes_sample(ways_outcomes *handle, uint64_t seed, uint64_t draw, const char **found) {
    api_begin(handle->ctx);
    return give_item(handle, space_sample(handle->all, seed, draw, 1, &handle->item), found);
}

ways_status ways_outcomes_rank(ways_outcomes *handle, const char *typed, mpz_t rank) {
    ways_context *ctx = api_begin(handle->ctx);
    size_t answered;
    mpz_t number;
    mpz_init(number);
    bool done = read_item(handle, typed) && space_rank(handle->all, &handle->item, 1, number, &answered);
    return give_number(ctx, done, number, rank);
}

ways_status ways_outcomes_check(ways_outcomes *handle, const char *typed) {
    ways_context *ctx = api_begin(handle->ctx);
    return api_end(ctx, read_item(handle, typed) && space_check(handle->all, &handle->item));
}
