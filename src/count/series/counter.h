/* Counts problems of one model in turn, and shares work between them: a range's terms, or an input's cases.
 */
#pragma once

#include "count/count.h"

typedef struct counter counter;

counter *counter_new(ways_context *ctx, const model *parsed);
void counter_free(counter *run);

/* Tells that a parameter will run over a range; call it for the range that varies fastest. */
void counter_expect(counter *run, size_t parameter_index, int64_t first, int64_t last);

/* As count_problem. It keeps no pointer to the problem. */
bool counter_count(counter *run, const problem *question, const count_options *options, mpz_t answer);
