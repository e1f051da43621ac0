/* A measure says what is added up along the transitions of a machine. Its numbers are strings of words, and
 * it works on a batch of transitions at a time, so that choosing it costs nothing in the inner loops. */
#pragma once

#include "base/modular.h"
#include "compile/duties.h"
#include "compile/transition.h"
#include "measure/measured.h"

typedef struct rate_table rate_table;
typedef struct gather gather;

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
    int64_t cap;      /* the largest total that is kept */
    int64_t digits;   /* in floating point: the decimal places that will be printed */
    bool tallied;
    bool saturates;     /* larger totals count as `cap`, instead of being dropped */
    bool weighs_totals; /* the totals will get weights of their own, so none is too light to keep */
    bool minimizes;     /* the best score is the least */
    /* The machine_options of the same names that its machine is built with. */
    bool forks_sums;
    bool defers_average; /* a method that follows this may also find the average's bottom */
    duty_choice duties;
    rate_table *rates; /* for its machine's prices, unless it is a count; whoever adds up makes it */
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

/* With a best score, a number begins with so many limbs for it. */
enum { SCORE_LIMBS = 2 };

/* Fewer than 2^62 scores of 64 bits cannot take this to 0, or past 128 bits. */
#define SCORE_BIAS ((uint128)1 << 126)

static inline uint128 score_at(const uint64_t *number) {
    return (uint128)number[1] << 64 | number[0];
}

static inline size_t measure_score_limbs(const measure *how) {
    return measure_has_best(how) ? SCORE_LIMBS : 0;
}

/* A state's totals are `least` and the length - 1 after it. Their numbers begin at index `start`. */
typedef struct {
    int64_t least;
    size_t length, start;
} extent;

/* What bounds the error of a state's floating numbers, all together. See floats.c. */
typedef struct {
    double magnitude; /* what they would add up to if no weight were negative and no total were dropped */
    double lost;      /* what has been taken for zero */
    double terms;     /* the most that one of them is a sum of */
} doubt;

/* What the numbers of a layer in floating point share. */
typedef struct {
    int64_t exponent; /* each stands for itself times 2^this */
    double
        roundings; /* the most that a partial outcome's weight has been through; infinite if it is unknown */
    double least, most; /* bounds on the sizes of the numbers that are not 0; or 0 if there are none yet */
    uint64_t has_negatives; /* a whole word, so that a snapshot holds no padding */
} float_scale;

/* The numbers of one layer of states; amounts.h has its functions. Starts as {0}. */
typedef struct {
    size_t states, numbers;
    size_t stride, used; /* limbs that each number has room for, and that any needs */
    LIST(uint64_t) limbs;
    LIST(extent) extents;       /* only with a tally */
    bool begun;                 /* it has had a batch */
    LIST(uint64_t) denominator; /* of exact weights; none stands for 1 */
    LIST(doubt) doubts;         /* in floating point, for each state */
    float_scale scale;
} amounts;

/* A state's amount goes to the symbols from first to end - 1. */
typedef struct {
    uint32_t from, first, end;
} symbol_range;

/* The number of a state that nothing reaches is all zeros, under every measure. */
typedef struct {
    bool grows; /* a sum may need one limb more than its terms; else all numbers are as long */

    /* Sets a zeroed number to that of the empty outcome. */
    void (*set_one)(const measure *how, uint64_t *number);

    /* Adds the number of each transition's `from` in `last`, at its label's rate, to that of its `to` in
     * `next`. */
    void (*add)(const measure *how, amounts *next, const amounts *last, const transition *batch,
                size_t count);

    /* Adds each range's number to the zeros of its symbols, by prefix sums. NULL if it cannot subtract. */
    void (*spread)(const measure *how, amounts *by_symbol, const amounts *last, const symbol_range *ranges,
                   size_t count);

    /* These two may be NULL. One makes `next` ready for a batch, and the other follows its last batch. */
    bool (*prepare)(ways_context *ctx, const measure *how, amounts *next, const amounts *last,
                    const transition *batch, size_t count);
    void (*finish)(const measure *how, amounts *next);

    /* Sets `found` to the sum of some numbers of a layer's state. */
    bool (*read)(ways_context *ctx, const measure *how, const amounts *layer, size_t state, extent totals,
                 measured *found);

    /* Or NULL: sets all the numbers of `next`, as one batch would. See gather.h. */
    void (*add_gathered)(const measure *how, amounts *next, const amounts *last, gather *sorted);
} measure_traits;

const measure_traits *measure_traits_of(const measure *how);

static inline bool measure_subtracts(const measure *how) {
    return measure_traits_of(how)->spread != NULL;
}
