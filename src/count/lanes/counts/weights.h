/* Adds up the weights of a long sequence, in floating point or under a modulus, where they read the input at
 * each cell. The machine keeps the other weights and the goal, but for one that is a total, a small power
 * of one, or any function of a tally. */
#pragma once

#include "count/lanes/stages.h"
#include "count/method.h"

/* Fills in the attempt's plan. The caller frees the sums and closes the stages, which come as {0}. */
void weights_plan(sums *parts, stages *walk, count_attempt *attempt);

/* False if a weight may fault or leave 64 bits, or the stages give up; or on a failure. */
bool weights_run(stages *walk, const measure *how, measured *found);
