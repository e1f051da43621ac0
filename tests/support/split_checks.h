/* Holds the split frontier against the plain sweep. */
#pragma once

#include "count/count.h"
#include "count/split/split.h"
#include "support/testing.h"

/* How a test expects a board to be crossed. */
typedef enum { STRAIGHT, MIRRORED, UNROLLED } split_crossing;

/* Exact, then moduli on both sides of each width of lane. */
extern const uint64_t SPLIT_MODULI[8];

count_plan split_plan_for(ways_context *ctx, const problem *question, const count_options *options);
bool split_count_with(ways_context *ctx, const problem *question, const count_options *options,
                      const count_plan *plan, split_tactics *tactics, mpz_t answer);
void assert_same_count(const mpz_t found, const mpz_t expected, const char *what);

/* Both ways round, with every shortcut and with none. Returns the shortcuts that were taken either way. */
split_tactics split_check(ways_context *ctx, const problem *question, uint64_t modulus, const char *what);
