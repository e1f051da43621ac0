/* The numbers in the tables of a pass. One that is all zero bytes stands for no outcome. Except for plain
 * residues, a number begins with a merit: the best score of its outcomes, plus MERIT_BIAS. The rest of it
 * then adds up the weights of just those. */
#pragma once

#include "algebra/reducer.h"
#include "count/eliminate/factors/factors.h"

#include <float.h>

#define MERIT_BIAS ((uint64_t)1 << 62)

/* One rounding of a real changes it by less than this share. */
#define REAL_ROUNDING (LDBL_EPSILON > 0x1p-62 ? (double)LDBL_EPSILON : 0x1p-62)

typedef enum { RING_RESIDUES, RING_MERITS, RING_BEST_RESIDUES, RING_REALS, RING_WHOLES } ring_kind;

typedef struct {
    uint64_t merit, residue;
} best_residue;

/* It is never negative. */
typedef struct {
    uint64_t merit;
    int64_t exponent;     /* of 2 */
    long double mantissa; /* 0, or at least 1 */
} real_number;

typedef struct {
    uint64_t merit;
    size_t room; /* the limbs that are counted; `amount` is only initialised if there are any */
    mpz_t amount;
} whole_number;

typedef union {
    uint64_t word;
    best_residue best;
    real_number real;
    whole_number whole;
} any_number;

typedef struct {
    ways_context *ctx;
    ring_kind kind;
    size_t size; /* of a number, in bytes */
    reducer by;
    uint64_t word_room; /* its reducer_room */
    bool drops_signs;   /* of the weights, as reals always do */
    bool seeks_faults;  /* the score is the number of faults */
} ring;

ring ring_of(ways_context *ctx, ring_kind kind, uint64_t modulus);

static inline void *ring_at(const ring *numbers, const void *first, size_t index) {
    return (char *)first + index * numbers->size;
}

/* The merit; of a plain residue, that residue. So it is 0 just if the number adds nothing. */
static inline uint64_t ring_merit(const void *number) {
    return *(const uint64_t *)number;
}

/* The merit with a score added. A plain residue only ever gets the score 0. */
static inline uint64_t ring_scored(uint64_t merit, int64_t score) {
    return merit ? merit + (uint64_t)score : 0;
}

/* Only whole numbers can fail, for want of memory. That is left in the context. */

/* The number is zero before. */
void ring_set(const ring *numbers, void *number, const factor_graph *net, const table_entry *entry);
void ring_clear(const ring *numbers, void *first, size_t count);

/* Where the two factors of a product lie. */
typedef struct {
    uint32_t left, right;
} offsets;

typedef struct {
    const offsets *at;
    size_t count;
} offset_span;

/* Adds to out[k], for each of the terms, the product of the numbers at entries[k] plus that term. */
void ring_add_products(const ring *numbers, void *out, const void *left, const void *right,
                       offset_span entries, offset_span terms);

/* Adds factor * run[k] to out[k]. */
void ring_add_multiple(const ring *numbers, void *out, const void *factor, const void *run, size_t count);

/* Multiplies onto[b] by the sum of from[a] * table[a * strides.left + b * strides.right]. */
void ring_fold(const ring *numbers, void *onto, const void *from, const void *table, offsets strides,
               size_t count);

/* The same in linear time, for residues and merits, if the table has table[0] on its diagonal and table[1]
 * off it. `scratch` has room for `count` numbers. */
void ring_fold_compared(const ring *numbers, void *onto, const void *from, const void *table, size_t count,
                        void *scratch);

/* One product in a sum. The right factor has a second place, for a table that is turned over. */
typedef struct {
    uint16_t out, left, right[2];
    bool gain; /* for the tally, where there is one */
} graft_step;

typedef LIST(graft_step) graft_step_list;

/* How a parent takes in a child. Closing multiplies the child's states by the edge, and gives the states of a
 * parent that has just this child. Joining multiplies the parent's states so far by those. */
typedef struct {
    graft_step_list closing, joining;
    size_t states; /* of the parent */
} graft_steps;

typedef struct {
    const void *factor;
    const int64_t *scores;
    bool factor_turned, scores_turned;
} graft_edge;

/* `scratch` has two zeros for each state, and is left so. */
void ring_graft(const ring *numbers, void *parent, const void *child, const graft_edge *edge,
                const graft_steps *steps, void *scratch);
