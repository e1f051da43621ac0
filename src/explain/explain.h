/* Teaches the DP of a model, as an editorial would: the states, the recurrence, the start of the table, the
 * answer, and the method that a count would take. */
#pragma once

#include "count/count.h"

typedef enum { EXPLAIN_TEXT, EXPLAIN_MARKDOWN, EXPLAIN_JSON, EXPLAIN_DOT } explain_format;

typedef struct {
    explain_format format;
    const uint64_t *modulus; /* instead of the model's: a modulus or EXACT; NULL for the model's */
    count_method method;
} explain_options;

/* Adds the explanation to `out`. `given` has a binding for each parameter, and any of them may lack a value.
 * A missing length stays a letter. Any other missing number or array gets a small example, and the text says
 * so; a missing word is WAYS_INVALID. The method and its cost are told only when nothing is missing. The
 * work is bounded, whatever the sizes: a large machine is summarised. */
bool explain_model(ways_context *ctx, const model *parsed, const binding *given,
                   const explain_options *options, text *out);
