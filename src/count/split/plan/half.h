/* Lists the transitions of half a line, on the states of its side and the middle. */
#pragma once

#include "compile/transition.h"
#include "count/split/plan/frontier.h"

typedef struct {
    uint32_t middle, own;
} half_state;

typedef LIST(half_state) half_states;

/* The states and transitions of half a line, as a directed acyclic graph (dag). Its nodes are numbered cell
 * by cell: the inputs come first and the outputs last. Starts as {0}. */
typedef struct {
    size_t nodes, widest;
    size_t middles; /* more than any middle value of its states */
    half_states inputs, outputs;
    transition_list transitions; /* cell by cell; each leads on to some output */
    LIST(size_t) cell_ends;      /* where each cell's transitions end */
    int64_t base_gain;           /* taken out of the gains, so that none is negative */
    LIST(uint64_t) denominators; /* of the weights: a common one for each cell; 0 if it does not fit */
} half_dag;

/* Measured: listing and compiling a half takes about this time and memory for each transition. */
#define TRANSITION_SECONDS 6e-8
#define TRANSITION_BYTES 36

/* Fills in a dag that has only its inputs, which all differ. */
bool half_explore(frontier *front, uint32_t kind, part side, half_dag *dag);

/* Keeps only the transitions that lead on to an output. */
bool half_drop_dead_ends(ways_context *ctx, half_dag *dag);

/* Empties it for another half. A small one keeps its memory. */
void half_dag_clear(ways_context *ctx, half_dag *dag);
void half_dag_free(ways_context *ctx, half_dag *dag);
