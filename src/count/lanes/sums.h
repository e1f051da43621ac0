/* Takes the goal and some rules away from the machine, as sums of terms. The best outcome is then the one of
 * the least cost. */
#pragma once

#include "compile/duties.h"
#include "count/lanes/terms.h"

/* No sum over the cells is larger than the first in size, and no bound than the second. */
#define LARGEST_SUM ((int64_t)1 << 59)
#define NO_BOUND ((int64_t)1 << 62)

enum { HIGHEST_MOMENT = 3, MOST_REPEATS_TAKEN = 128 };

/* How many from this one on are repeats of one statement. */
static inline size_t repeats_from(const rule_list *all, size_t first) {
    size_t end = first + 1;
    while (end < all->count && all->at[end].form == all->at[first].form)
        end++;
    return end - first;
}

/* A sum whose value matters to a rule, or to the goal other than linearly. */
typedef struct {
    column_id gain;      /* what a cell adds; it reads no register */
    int64_t least, most; /* that the rules allow */
    int64_t modulus;     /* if only its remainder is kept; else 0 */
    unsigned variable;
    bool read; /* by the ending */
} kept_sum;

/* Then nothing is lost by its being smaller. */
static inline bool only_capped(const kept_sum *kept) {
    return !kept->read && kept->least == -NO_BOUND;
}

typedef struct {
    term_reader reader;
    column_id allowed;             /* whether the rules that were taken hold at a cell */
    column_id cost;                /* what a cell adds */
    column_id own_cost, pair_cost; /* its parts that read no earlier cell, and that do */
    column_id price;               /* the cost, or COLUMN_MISSING if it is not allowed */
    column_id ending;  /* of the tallies: the rest of the cost, or COLUMN_MISSING if a rule rejects them */
    int64_t most_cost; /* that the rules allow */
    size_t tally_count;
    kept_sum tallies[MOST_TALLIES];
    uint64_t variables; /* that any of these needs, also through the registers */
    bool varies;        /* something here reads the input at each cell, or a register */
    LIST(const lowered_rule *) taken;

    /* The rest is for weights. An outcome weighs what the machine says, times the product of `weight` over
     * the cells, times the sum of `summed` over them to the `power`, which may be 0. */
    bool weighs, averages; /* that power is the goal */
    duty_choice duties;    /* what the machine is to follow */
    column_fraction weight, summed;
    size_t power;
} sums;

/* False if the goal has another form, or on a failure. Free them either way. */
bool sums_find(ways_context *ctx, sums *found, const problem *question, order sweep, bool minimizes);

/* The same for a count, in which every cost is 0. */
bool sums_find_rules(ways_context *ctx, sums *found, const problem *question);

/* The same, but with no tallies. */
bool sums_find_placed_rules(ways_context *ctx, sums *found, const problem *question);
void sums_free(ways_context *ctx, sums *found);

/* The one register that they need, and its variable; or NULL. */
const carried_register *sums_only_register(const sums *found, unsigned *variable);

/* Whether a register is better small, or large: its next value follows it, the rules change with it only one
 * way, and nothing else changes at all. Gives the trend of the rules, or TREND_ANY. */
unsigned sums_register_trend(const sums *found, unsigned variable);

/* The least cost so far. Starts as NO_OUTCOME; COLUMN_FAULT if the outcomes may hold a fault. */
#define NO_OUTCOME INT64_MAX

/* Lowers *least by these finished lanes, whose tallies the caller has bound and found within their bounds. A
 * cost may be NO_OUTCOME or COLUMN_FAULT. */
void sums_end(const sums *found, const int64_t *costs, size_t lanes, int64_t *least);
