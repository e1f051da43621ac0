/* Counts paths. */
#pragma once

#include "count/method.h"
#include "input/input.h"

/* Row by row, or by a chain where a side is very long and its lines repeat. */
bool paths_plan(count_attempt *attempt);
count_ending paths_run(count_attempt *attempt, measured *found);

/* Whether nothing but `on` reads the model's map, so that it need not be held. */
bool paths_can_stream(const model *parsed);

/* Counts while it reads the map, for which the problem has no value. It follows input_map_begin, which gave
 * the map's sizes, and consumes every row. Memory grows with the width only. */
bool paths_count_stream(ways_context *ctx, const problem *question, const count_options *options,
                        input_reader *in, int64_t map_rows, int64_t map_columns, mpz_t answer);
