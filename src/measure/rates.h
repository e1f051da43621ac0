/* A rate is a machine's price, taken some number of times, in the form that one measure multiplies by. Under
 * a measure that has prices, the label of a transition is the number of its rate.
 *
 * Exact weights are whole numbers over one denominator. Each step has a common denominator of its own, the
 * least one of the rates that it meets. */
#pragma once

#include "algebra/residues.h"
#include "base/table/memo.h"
#include "compile/machine/machine.h"
#include "kernel/scaled/scaled.h"
#include "measure/measure.h"

/* The label of the price 0, taken once. So it means what it does in a count. */
enum { UNIT_RATE = 1 };

/* A floating weight other than 0 is between 2^-this and 2^this in size; or else it is infinite. */
enum { REAL_RATE_BITS = 400 };

typedef struct {
    int128 score; /* negated if the least is best */
    union {
        uint64_t times; /* in a count */
        multiplier residue;
        double real; /* it is off by less than 2^-52 of itself */
        struct {
            const uint64_t *limbs; /* the weight times the step's denominator */
            mp_size_t size;        /* with the weight's sign */
        };
    };
} rate;

typedef struct {
    mpz_t numerator, denominator; /* read-only views */
    uint64_t step;                /* the last one that met it */
} rate_fraction;

struct rate_table {
    ways_context *ctx;
    const machine *compiled;
    measure how;
    const scaled_kernel *kernel;
    LIST(rate) rates;
    word_list by_price; /* labels for one time, or 0 */
    memo_table by_times;
    mpq_t weight;

    /* The rest is for exact weights. */
    LIST(rate_fraction) fractions;
    arena pool;
    uint64_t step;
    word_list met; /* the labels of this step */
    mpz_t common;  /* their denominator */
    mpz_t growth;  /* the factor by which the last rates_admit raised it */
    size_t widest; /* the most limbs that one of them has */
    LIST(uint64_t) scaled;
};

/* The machine outlives the table. */
rate_table *rates_new(ways_context *ctx, const machine *compiled, const measure *how);
void rates_free(rate_table *table);

uint32_t rates_find(rate_table *table, uint32_t price, uint32_t times);

/* 0 on failure, which includes a denominator that has no inverse. */
static inline uint32_t rates_label(rate_table *table, uint32_t price, uint32_t times) {
    uint32_t known = times == 1 && price < table->by_price.room ? table->by_price.at[price] : 0;
    return known ? known : rates_find(table, price, times);
}

/* Exact weights: starts a step with the denominator 1, and brings a batch's rates to the common one. */
void rates_begin_step(rate_table *table);
bool rates_admit(rate_table *table, const transition *batch, size_t count);
