/* A problem as one of the shortcuts of the method `totals` sees it. The outcomes are sequences of `cells`
 * steps or symbols. A weight is how many symbols are alike, or the sum of their weights in whole numbers. */
#pragma once

#include "count/totals/condition.h"

typedef enum {
    SHORTCUT_NOTHING,      /* there is no outcome */
    SHORTCUT_COEFFICIENTS, /* `picks` among the coefficients of the polynomial to the power `cells` */
    SHORTCUT_SORTED,    /* the same for multisets of `symbols` symbols, whose totals go from 0 to `degree` */
    SHORTCUT_DISTINCT,  /* the number of different symbols is in `ranges` */
    SHORTCUT_CENSUS,    /* each of `groups` is used as its own rules allow, beside `symbols` free ones */
    SHORTCUT_WALK,      /* `legs`, by reflection; the polynomial weighs the steps down, level and up */
    SHORTCUT_OBSTACLES, /* `lattice` */
    SHORTCUT_KINDS
} totals_shortcut;

/* The coefficients from `first` to `last`, counted from the low or the high end. */
typedef struct {
    int64_t first, last;
    bool from_top, negative;
} coefficient_pick;

/* Walks that begin at height 0, touch no height beyond the walls, and end from `first` to `last`. The floor
 * is the nearer wall. */
typedef struct {
    int64_t floor, ceiling, first, last;
    bool upside_down;
    uint64_t weights[2]; /* of the steps before and after it */
} walk_leg;

enum { MOST_CLASSES = 4 };

/* What each symbol of a group's classes adds to one variable of its conditions. */
typedef struct {
    uint32_t variable;
    int64_t start, gains[MOST_CLASSES];
} class_gains;

/* Symbols that rules tie to each other and to no others. A class is those that no rule tells apart. */
typedef struct {
    int64_t copies; /* so many groups are just like this */
    size_t classes;
    uint64_t weights[MOST_CLASSES];
    size_t first_range, ranges; /* with one class: how often it may be used */
    size_t first_check, checks, first_gains, gains;
    double share; /* with several: about how many of the ways to split some cells between two of them hold */
} symbol_group;

/* Routes with two moves, as points that count how often each has been made. */
typedef struct {
    cell_list points;       /* the obstacles in reading order, and then the end; the start is (0, 0) */
    bool diagonal;          /* a third move is both at once */
    int64_t floor, ceiling; /* bounds on row - column */
} lattice;

/* Starts as {0}. */
typedef struct {
    totals_shortcut kind;
    int64_t cells;
    uint64_t symbols;
    uint64_t denominator; /* of the weights, for each cell */

    /* The weight of the symbols that add 0, 1, ... `degree` to the total. If `flat`, each has that one. */
    int64_t degree;
    uint64_t flat;
    LIST(uint64_t) polynomial;

    int64_t wholes; /* so many times all the coefficients, beside the picks */
    LIST(coefficient_pick) picks;
    LIST(walk_leg) legs;
    range_list ranges;
    LIST(symbol_group) groups;
    condition_list checks;
    LIST(class_gains) gains;
    condition_set conditions;
    lattice routes;

    /* For comparing costs: about how many lines a sweep would have, states in each, and steps from each. */
    double lines, states, choices;
} totals_form;

static inline uint64_t form_weight(const totals_form *form, int64_t power) {
    return form->flat ? form->flat : form->polynomial.at[power];
}

/* Whether the group is used a fixed number of times. */
static inline bool group_is_fixed(const totals_form *form, const symbol_group *group) {
    return group->ranges == 1 &&
           form->ranges.at[group->first_range].first == form->ranges.at[group->first_range].last;
}

/* Empties the form, and keeps its memory. */
bool form_begin(ways_context *ctx, totals_form *form, const problem *question);
void form_free(ways_context *ctx, totals_form *form);

/* Rough times of the methods that this one competes with, for numbers of so many words. */
double form_sweep_seconds(const totals_form *form, double limbs);
double form_rival_seconds(const totals_form *form, double limbs);
