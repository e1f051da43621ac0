/* A sweep over worths, for the lines before, between and after the jumps. Unlike the plain sweep, it holds
 * costs past 64 bits and floats of any precision, and can turn any lines into matrices. */
#pragma once

#include "count/far/closure.h"
#include "count/far/priced/sparse.h"

/* Where a sweep stands. */
typedef struct {
    int64_t line;   /* at its start */
    word_list live; /* numbers in the diagram */
    worths state;
    mpz_t denominator; /* of exact sums */
} priced_layer;

typedef struct {
    uint64_t step;   /* the last one that met it, from 1 */
    uint32_t factor; /* its place there */
    bool known;
} price_use;

typedef struct {
    semiring ring;
    measure how;
    const problem *question;
    machine *compiled;
    diagram *states;
    bool prunes;       /* drops states whose totals are out of reach */
    bool absolute;     /* takes each weight without its sign */
    bool met_negative; /* a weight */
    size_t sure_bits;  /* of a float, after all its roundings */

    /* The rest is its own. */
    worths by_price;
    integers denominators; /* by price */
    LIST(price_use) uses;
    uint64_t steps_made;
    word_list met, places, next_live;
    priced_steps cell;
    mpq_t weight;
} priced_sweep;

semiring priced_ring(ways_context *ctx, const measure *how);

/* It borrows the machine and the diagram, which is merged. It must not be moved. Close it even after a
 * failure. */
void priced_open(ways_context *ctx, priced_sweep *run, machine *compiled, diagram *states,
                 const measure *how);
void priced_close(priced_sweep *run);

/* The same without a machine, for a caller that makes its own steps: about so many in a row. */
void priced_open_plain(ways_context *ctx, priced_sweep *run, const problem *question, const measure *how,
                       double cells);

/* Makes run->weight a residue, or a float whose exponent goes to *cost, if the semiring has those. */
bool priced_round_weight(priced_sweep *run, int128 *cost);

/* Makes a layer that is like another, or before the first cell if that is NULL. Free it even after a failure.
 */
bool priced_layer_new(const priced_sweep *run, priced_layer *layer, const priced_layer *like);
void priced_layer_free(const priced_sweep *run, priced_layer *layer);

/* Goes on to the start of this line. */
bool priced_to(priced_sweep *run, priced_layer *layer, int64_t line);

/* Sets `cells` to the steps of a closure, and multiplies the denominator by theirs. */
bool priced_turn(priced_sweep *run, const closure *found, priced_steps *cells, mpz_t denominator);

/* Sets `finish` to the worth of going from each of a layer's states to the end, and multiplies the layer's
 * denominator by theirs. *fault_state is a faulty state that one of them can end in, or NO_ID. */
bool priced_finish(priced_sweep *run, priced_layer *layer, worths *finish, uint32_t *fault_state);

/* Reads one worth. The error of a float is right only if no weight was negative. */
bool priced_read(const priced_sweep *run, const worths *total, const mpz_t denominator, measured *found);

/* The same for the sum of the layer after the last line. A fault is an error. */
bool priced_read_layer(const priced_sweep *run, const priced_layer *layer, measured *found);
