/* A step over many symbols by prefix sums, as for x[i] <= x[i+1].
 *
 * States that differ only in which symbols the next cell may hold have the same successor for each symbol. So
 * their amounts are first added up for each symbol, which costs two additions for each range of symbols that
 * a state allows, and each successor is then reached once. */
#pragma once

#include "base/table/memo.h"
#include "compile/diagram.h"
#include "measure/amounts.h"
#include "measure/rates.h"

typedef struct {
    bool known;
    uint32_t rest; /* the number of the state that allows every symbol, and is otherwise the same */
    uint32_t symbols, first_bound, bounds;
} factored_state;

typedef struct {
    uint32_t rest, index;
} group_member;

typedef struct {
    uint32_t symbol, to, price;
} symbol_move;

/* Starts as {0}, and serves one diagram. */
typedef struct {
    LIST(factored_state) factors; /* by the diagram's numbers */
    word_list bounds;             /* where ranges begin and end */
    LIST(group_member) members;   /* of the layer, by their rest */
    LIST(symbol_range) ranges;
    word_list allowing; /* how many of the group's states allow each symbol */
    amounts by_symbol;
    memo_table kept; /* by step and rest: a place in `moves`, where their number comes first, as a `to` */
    LIST(symbol_move) moves;
} range_stepper;

/* Groups the layer, and tells whether the step is then cheaper. */
bool ranges_group(ways_context *ctx, range_stepper *stepper, machine *compiled, diagram *states,
                  const word_list *live, bool *pays);

/* Sets by_symbol and allowing for the group that begins at members[*first], and moves *first past it. */
bool ranges_add_up(ways_context *ctx, range_stepper *stepper, const measure *how, const amounts *layer,
                   const word_list *live, size_t symbols, size_t *first);

/* The moves of a rest; valid until the next call. NULL on failure. */
const symbol_move *ranges_moves(ways_context *ctx, range_stepper *stepper, machine *compiled, diagram *states,
                                uint32_t step, uint32_t rest, bool keeps, size_t *count);
void ranges_free(ways_context *ctx, range_stepper *stepper);
