/* Some repeating lines as a matrix of worths, and what any number of turns through them comes to. */
#pragma once

#include "count/chain/chain.h"
#include "count/far/priced/course.h"

typedef struct {
    priced_sweep *run;
    priced_steps cells;
    mpz_t denominator;  /* of one turn */
    priced_layer start; /* with every state of the closure */
    size_t live;        /* so many of them, the first, have outcomes at the start */
    worths finish;
    chain *links;   /* of the sums, once a term has needed it */
    worths reached; /* after the turns of the last term */
    int64_t taken;  /* those turns, or -1 */
} priced_turns;

/* The closure is from this layer. Free the turns even after a failure. */
bool turns_new(priced_sweep *run, const priced_layer *layer, const closure *found, priced_turns *made);
void turns_free(priced_turns *turn);

/* Sets the layer's states and worths to those after so many turns. */
bool turns_jump(priced_turns *turn, const closure *found, int64_t turns, chain_method method,
                priced_layer *layer);

/* Makes the lines from this one on follow the turns, for turns_term. *fault_state is as in priced_finish. */
bool turns_end_at(priced_turns *turn, int64_t line, uint32_t *fault_state);

/* Terms may be asked for in any order, and a run of consecutive ones is cheap. */
bool turns_term(priced_turns *turn, int64_t turns, chain_method method, measured *found);

/* The chain of the sums, with its finish; the turns own it. There are no costs and no floats. */
chain *turns_chain(priced_turns *turn);

/* Takes a state through so many turns of any square steps; and a denominator likewise. */
bool turns_advance(priced_steps *cells, const problem *question, chain_method method, int64_t turns,
                   worths *state);
bool turns_scale(ways_context *ctx, const mpz_t each, int64_t turns, mpz_t denominator);

double turns_seconds(const semiring *ring, size_t states, size_t entries, int64_t turns);
