/* Works out a state's successors from its fields' terms. It joins the fields' reactions to each choice, and
 * remembers each narrowing of what a cell may hold. */
#pragma once

#include "compile/machine/machine.h"
#include "compile/machine/step/reactions.h"

typedef struct deriver deriver;

typedef struct {
    uint32_t field;
    term value;
    uint32_t code; /* NO_ID if not yet known */
} field_change;

/* Valid until the next call. */
typedef struct {
    size_t count;
    machine_move *moves;
    const field_change *changes; /* those of each move in turn, up to one with the field NO_ID */
    bool unusual;                /* they depend on a field that is not among the step's usual ones */
} derived_moves;

/* A price's words are the two halves of its score, and its weight as a term. */
enum { PRICE_WEIGHT = 2, PRICE_WORDS };

deriver *deriver_new(step_table *steps, field_table *fields, intern_table *prices, special_fields special);
void deriver_free(deriver *self);

const reaction_table *deriver_reactions(const deriver *self);

bool derive_moves(deriver *self, uint32_t step, packed_state state, derived_moves *found);
