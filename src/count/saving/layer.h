/* The snapshot of a layer whose states hold those of a machine. It is the machine's archive, then the layer's
 * sizes, its totals, its amounts and its states. Under a measure with prices, what scales the amounts comes
 * last. */
#pragma once

#include "compile/diagram.h"
#include "compile/states.h"
#include "count/saving/saver.h"
#include "measure/measure.h"

typedef struct {
    ways_context *ctx;
    machine *compiled;
    const measure *how;
    amounts *amount;
    state_set *states;
    /* For saving a layer that is held as numbers in a diagram, and not in `states`; else NULL. */
    const diagram *numbered;
    const word_list *numbers;
} machine_layer;

bool machine_layer_save(snapshot_saver *saver, int64_t reached, machine_layer layer);

/* The machine has taken no step. Replaces the states and the amounts, if there is a snapshot. */
bool machine_layer_resume(snapshot_saver *saver, machine_layer layer);
