/* The outcomes of a problem, as texts. A helper that returns a text fails the test if its call fails, and the
 * text lasts until the next helper is called. */
#pragma once

#include "draw/sheet.h"
#include "support/sample_problem.h"

typedef struct {
    ways_context *ctx;
    sample_problem opened;
    space *all;
    outcome item; /* the last one that was made or read */
    text out;
} trial;

/* `input` may be NULL. */
trial trial_open(ways_context *ctx, const char *model_text, const char *input);

/* Takes over the problem. */
trial trial_of(ways_context *ctx, sample_problem opened);
void trial_close(trial *test);

bool trial_read(trial *test, const char *typed);
const char *trial_write(trial *test, const outcome *item);
const char *trial_unrank(trial *test, const char *rank);
const char *trial_rank(trial *test, const char *typed);
const char *trial_sample(trial *test, uint64_t seed, uint64_t draw);

/* The next outcomes, at most so many. */
const char *trial_list(trial *test, size_t most, sheet_format format);

/* The one that was read. */
const char *trial_draw(trial *test, const char *typed, sheet_format format);

outcome *outcomes_new(ways_context *ctx, size_t count);
void outcomes_free(ways_context *ctx, outcome *items, size_t count);
