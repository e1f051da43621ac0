/* The chain of some repeating lines: their trellis, folded onto one turn through them and extended until no
 * new state appears. */
#pragma once

#include "count/chain/chain.h"
#include "count/sweep/sweep.h"

typedef struct {
    size_t most_states, most_branches;
    int64_t most_turns;
    size_t branches_for_a_turn; /* each turn that it has taken allows so many more */
} closure_limits;

/* As many as any method here can use. */
#define CLOSURE_UNLIMITED ((closure_limits){1 << 20, SIZE_MAX, INT64_MAX, 0})

/* Every state that a sweep can have between turns of some repeating lines. Starts as {0}. */
typedef struct {
    enum { CLOSED, TOO_MANY_STATES, TOO_MANY_BRANCHES, TOO_MANY_TURNS } outcome;
    size_t states, branches;
    size_t followed;   /* states before any cell, whose branches those are */
    word_list numbers; /* of the states in the sweep's diagram; the first are its live ones */
    chain *links;      /* if closed: without a finish. An entry's price is in the high half of `times` */
} closure;

/* The live states of a merged diagram, at the start of a line. */
typedef struct {
    machine *compiled;
    diagram *states;
    int64_t line;
    const word_list *live;
} closure_origin;

/* For so many lines from there. Reaching a limit is no failure. */
bool closure_from(ways_context *ctx, closure_origin origin, int64_t lines, closure_limits limits,
                  closure *found);

/* The same from where a count without a tally stands. Its amounts become the chain's start. */
bool closure_find(sweeper *run, int64_t lines, closure_limits limits, closure *found);
void closure_free(ways_context *ctx, closure *found);

/* Sets finish[k] to the number of ways to go from state numbers[k], at the start of `line`, to the end; and
 * faults[k] to a faulty state that it can end in, or NO_ID. */
bool closure_finish(sweeper *run, int64_t line, const uint32_t *numbers, size_t count, mpz_t *finish,
                    uint32_t *faults);

/* A flag for each state that some outcome reaches in so many turns from the first `live`, which a sum of 0
 * cannot tell. The caller frees it. */
uint8_t *closure_presence(ways_context *ctx, const machine *compiled, const closure *found, size_t live,
                          int64_t turns);

/* Records that the machine has too many states for a chain, and returns false. */
bool closure_refuse(ways_context *ctx, const machine *compiled);
