/* A measure says what is added up along the transitions of a machine. Its numbers are strings of words, and
 * it works on a batch of transitions at a time, so that choosing it costs nothing in the inner loops. */
#pragma once

#include "base/modular.h"
#include "compile/duties.h"
#include "compile/transition.h"

typedef enum {
    MEASURE_EXACT,          /* how many outcomes there are */
    MEASURE_RESIDUE,        /* the same, modulo a number */
    MEASURE_WEIGHT_EXACT,   /* the sum of their weights: a fraction, of either sign */
    MEASURE_WEIGHT_RESIDUE, /* the same, modulo any number */
    MEASURE_WEIGHT_FLOAT,   /* the same in floating point, with a proved bound on its error */
    MEASURE_BEST,           /* the best score that an outcome has, whatever it weighs */
    MEASURE_BEST_WEIGHT,    /* that, and the sum of the weights of the best outcomes, exact or modular */
    MEASURE_KINDS
} measure_kind;

/* With a tally, a state has one number for each total that its transitions' gains can add up to. */
typedef struct {
    measure_kind kind;
    uint64_t modulus; /* or EXACT */
    bool tallied;
    int64_t cap;    /* the largest total that is kept */
    bool saturates; /* larger totals count as `cap`, instead of being dropped */
    bool minimizes; /* the best score is the least */
    /* The machine_options of the same names that its machine is built with. */
    duty_choice duties;
    bool forks_sums;
} measure;

static inline measure measure_counting(uint64_t modulus) {
    return (measure){modulus == EXACT ? MEASURE_EXACT : MEASURE_RESIDUE, modulus, .cap = INT64_MAX};
}

static inline bool measure_is_count(const measure *how) {
    return how->kind == MEASURE_EXACT || how->kind == MEASURE_RESIDUE;
}

static inline bool measure_has_best(const measure *how) {
    return how->kind == MEASURE_BEST || how->kind == MEASURE_BEST_WEIGHT;
}

/* A state's totals are `least` and the length - 1 after it. Their numbers begin at index `start`. */
typedef struct {
    int64_t least;
    size_t length, start;
} extent;

/* The numbers of one layer of states; amounts.h has its functions. Starts as {0}. */
typedef struct {
    size_t states, numbers;
    size_t stride, used; /* limbs that each number has room for, and that any needs */
    LIST(uint64_t) limbs;
    LIST(extent) extents; /* only with a tally */
} amounts;

/* A state's amount goes to the symbols from first to end - 1. */
typedef struct {
    uint32_t from, first, end;
} symbol_range;

/* The number of a state that nothing reaches is all zeros, under every measure. */
typedef struct {
    bool grows; /* a sum may need one limb more than its terms; else every number is one limb */

    /* Sets a zeroed number to that of the empty outcome. */
    void (*set_one)(const measure *how, uint64_t *number);

    /* Adds the number of each transition's `from` in `last`, `label` times, to that of its `to` in `next`. */
    void (*add)(const measure *how, amounts *next, const amounts *last, const transition *batch,
                size_t count);

    /* Adds each range's number to the zeros of its symbols, by prefix sums. NULL if it cannot subtract. */
    void (*spread)(const measure *how, amounts *by_symbol, const amounts *last, const symbol_range *ranges,
                   size_t count);
} measure_traits;

const measure_traits *measure_traits_of(const measure *how);

static inline bool measure_subtracts(const measure *how) {
    return measure_traits_of(how)->spread != NULL;
}
