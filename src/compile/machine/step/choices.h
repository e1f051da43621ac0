/* Works out a state's successors from its fields' terms. Each residual's reaction to a symbol, and each
 * narrowing of what a cell may hold, is worked out once and remembered. */
#pragma once

#include "compile/machine/machine.h"
#include "compile/machine/step/steps.h"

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
} derived_moves;

/* The two fields are the tally's, and that of a rule which says that no symbol repeats; or 0. */
deriver *deriver_new(step_table *steps, field_table *fields, size_t tally_field, size_t different_field);
void deriver_free(deriver *self);

bool derive_moves(deriver *self, uint32_t step, packed_state state, derived_moves *found);
