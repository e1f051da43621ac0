/* What a table of a program holds. A family is written once, with these names of the form, and they suit the
 * model: it may count, sum weights, seek a best value or take an average.
 *
 * An `amount` stands for a set of partial outcomes:
 *
 *   NONE, UNIT      no outcome; the one empty outcome
 *   is_none(a)      whether it can add nothing to the answer
 *   merge(a, b)     either a or b
 *   join(a, b)      an outcome of a together with one of b
 *   weigh(a, w)     each outcome's weight is multiplied by the number w
 *   gain(a, g)      each outcome's value grows by g: an int for a best value, and a number for a mean
 *
 * A best value is an int, so amounts may then be compared, and NONE is worse than any other. An AMOUNT_SUM is
 * a number. Numbers have ZERO, ONE, whole(int), add, subtract, multiply, quotient, raised(a, int) and
 * is_zero; but NUMBERS_CAPPED has no subtract, and a quotient needs a modulus or fractions. MOD is the
 * modulus, if any. Arguments may be worked out more than once. */
#pragma once

#include "emit/expression.h"

/* Sets the kinds of number and amount from the model. `modulus` is as in emit_options. */
bool amount_choose(program *code, const uint64_t *modulus);

/* Whether the weights matter. A best value ignores them. */
static inline bool amount_has_weights(const program *code) {
    return code->model->weights.count && !(code->amounts & AMOUNT_BEST);
}

/* For counts with negative terms. */
void amount_allow_subtraction(program *code);

/* weigh(...) and gain(...), with the snippet converted; or the amount itself if that changes nothing. */
const char *amount_weigh(program *code, const char *amount, snippet weight);
const char *amount_gain(program *code, const char *amount, snippet gain);

/* Writes `target = merge(target, amount)`. */
void amount_merge_into(program *code, const char *target, const char *amount);

/* A count as a literal of a whole kind of number: reduced, or TOO_LARGE if the C cannot hold it. */
const char *amount_literal(program *code, const mpz_t count);

/* Prints an average from the two numbers, for a family that has set code->amounts to AMOUNT_SUM because the
 * goal has no gains. Under a modulus it cannot tell when `otherwise` applies. */
void emit_print_mean(program *code, const char *total, const char *weight);

/* Prints the answer as `solve` would, given the amount of all the outcomes, whose gains add up to the goal.
 *
 * A model without a goal may have one weight that is a sum along the outcome, as in `weight total(a[i])`. Its
 * family may set code->amounts to AMOUNT_MEAN, and treat that weight's terms as gains. */
void emit_print_answer(program *code, const char *amount);
