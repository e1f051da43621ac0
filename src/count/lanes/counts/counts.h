/* The lanes for counts of sequences. There are three passes: pairs.h for many symbols, boxes.h for tallies,
 * and else one count for each node. */
#pragma once

#include "count/lanes/counts/boxes.h"
#include "count/lanes/counts/pairs.h"
#include "count/method.h"

/* Starts as {0}. */
typedef struct {
    enum { COUNT_BY_PAIRS, COUNT_BY_BOXES, COUNT_BY_NODES } pass;
    pair_sequence pairs;
    sums parts;
    stages walk;
    course route;
    box_shortcuts taken;
} lane_counter;

/* Whether it is worth making a counter for. */
bool counts_may_apply(const count_attempt *attempt);

/* Fills in the attempt's plan. */
void counts_plan(lane_counter *self, count_attempt *attempt);

/* False if it gives up, or on a failure. */
bool counts_run(lane_counter *self, const count_attempt *attempt, mpz_t answer);
void counts_free(ways_context *ctx, lane_counter *self);
