/* What a machine follows: the rules always, and the weights, the goal and the statistic if it is asked to. */
#pragma once

#include "lower/lowered.h"

typedef enum {
    DUTY_RULE,
    DUTY_WEIGHT,   /* a factor of the outcome's weight */
    DUTY_SCORE,    /* the goal to maximize or minimize */
    DUTY_STATISTIC /* what `--by` sorts by */
} duty_role;

typedef struct {
    bool weights, score, statistic;
    bool averaged; /* the goal of `average` is one more factor, so the count is the top of that fraction */
    /* The caller sees to these itself. */
    const lowered_rule *const *left_out;
    size_t left_out_count;
} duty_choice;

typedef struct {
    duty_role role;
    const lowered_rule *checked;
    const int64_t *loops;
    bool forbidden;
} duty;

/* The duties are numbered: first the problem's rules, then its weights, the goal and the statistic. */
static inline size_t duty_of_goal(const problem *question) {
    return question->rules.count + question->weights.count;
}

static inline size_t duty_count(const problem *question) {
    return duty_of_goal(question) + 2;
}

/* False if the problem has no such duty, or it is not chosen. A NULL choice is of all that the model has. */
bool duty_at(const problem *question, const duty_choice *choice, size_t index, duty *found);
