/* A problem made from the texts that the command would be given. */
#pragma once

#include "lang/problem.h"
#include "lower/lowered.h"
#include "support/testing.h"

typedef struct {
    model *parsed;
    problem *question;
} sample_problem;

/* `arguments` is such as "n=5 k=2", integers only; it and `input` may be NULL. Maps are read whole. On
 * failure the context has the message and nothing is left to close. */
bool sample_open(ways_context *ctx, sample_problem *opened, const char *model_text, const char *arguments,
                 const char *input);

/* The same, with the expression of `count --by` unless that is NULL. */
bool sample_open_by(ways_context *ctx, sample_problem *opened, const char *model_text, const char *arguments,
                    const char *input, const char *statistic);
void sample_close(ways_context *ctx, sample_problem *opened);

/* Fails the test if the model is refused. */
model *sample_parse(ways_context *ctx, const char *model_text);
