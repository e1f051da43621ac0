/* Sorts what a model asks of its routes. Whatever is a sum or a product over the cells and moves becomes a
 * price of each move. Any other function of totals is worked out at the end, from tallies that are carried
 * along. */
#pragma once

#include "compile/duties.h"
#include "count/routes/network/read/sites.h"

/* It is taken at each move if it uses the step, else at each cell; or once, at the end. */
typedef struct {
    site_expression expression;
    bool counts; /* its truth is taken for its value */
    term factor; /* a coefficient, or the base of which it is the exponent; of a rule, the truth that it needs
                  */
} route_part;

typedef LIST(route_part) part_list;

typedef struct {
    part_list along, at_end;
} route_duty;

/* The expression `read` is the sum of the parts plus a constant; or that modulo a number; or its comparison
 * with 0. */
typedef struct {
    site_expression read;
    part_list parts;
    int64_t constant, modulus;
    bool compares;
    bool rejects_below, rejects_above; /* a rule fails if the sum with its constant is below 0, or above */
} route_tally;

typedef struct {
    ways_context *ctx;
    const problem *question;
    terms store; /* of constants only */
    route_duty rules;
    route_duty costs;   /* the score, negated if the greatest is best */
    route_duty weights; /* a factor is NO_TERM unless it is a base */
    route_duty
        moments; /* a sum that is one more weight: the goal of an average, or a weight that is linear */
    bool has_costs, has_moments, forks_sums;
    bool may_circle; /* it has costs, and neither they nor the rules need a tally */
    const lowered *statistic;
    LIST(route_tally) tallies;
    memo_table results;
    arena pool;
} route_totals;

/* With `forks_sums`, a weight that is a sum may become the moments. Close it even after a failure. */
bool totals_open(ways_context *ctx, const problem *question, const duty_choice *duties, bool forks_sums,
                 route_totals *self);
void totals_close(route_totals *self);

/* OP_ADD, OP_MULTIPLY or OP_POWER, of numbers or faults. */
term totals_combine(route_totals *self, operation op, term a, term b, const lowered *blamed);

/* Records the error of a TERM_FAULT, and returns false. */
bool totals_fail(const route_totals *self, term faulted);

static inline bool part_is_on_moves(const route_part *part) {
    return part->expression.node->uses & USES_STEP;
}
