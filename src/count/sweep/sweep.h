/* The general method: visit the cells in order, and keep how many partial outcomes reach each state.
 *
 * Where steps repeat, states are numbered in a diagram and their edges are found once. Elsewhere a layer is a
 * flat hash table of packed states, and nothing is kept from one layer to the next. */
#ifndef WAYS_COUNT_SWEEP_SWEEP_H
#define WAYS_COUNT_SWEEP_SWEEP_H

#include "base/ledger.h"
#include "compile/diagram.h"
#include "compile/states.h"
#include "count/sweep/ranges.h"

typedef enum { EDGES_AS_PAYS, EDGES_KEPT, EDGES_FORGOTTEN } edge_policy;

/* What costs as much as a step is tried less often while it gains little. */
typedef struct {
    int wait, gap;
} patience;

/* A state's edges at the last kind of step that it took, and its place in the last layer that reached it. */
typedef struct {
    const transition *edges;
    uint32_t count, step; /* the step's number + 1 */
    uint32_t place, layer;
} visit;

typedef struct {
    ways_context *ctx;
    machine *rules;
    measure measure;
    edge_policy policy;
    bool adds_ranges; /* see ranges.h */
    bool prunes;      /* drops states whose totals are out of reach, which ties the sweep to its length */
    int64_t least_total, most_total; /* that are wanted at the end */
    ledger *ledger;
    uint64_t layout; /* of its snapshots */
    position next;
    size_t work, most_work; /* in edges; the sweep pauses between cells once it has done the most */
    size_t peak;            /* states in one layer */
    int64_t peak_line;

    diagram *states;
    bool numbered;  /* the layer is `live`, else `packed` */
    word_list live; /* numbers in the diagram */
    state_set packed;
    amounts amount;

    /* Scratch. */
    word_list next_live;
    LIST(visit) visits; /* by the diagram's numbers */
    uint32_t layer;
    state_set next_packed;
    amounts next_amount;
    range_stepper ranges;
    bool step_repeats;
    transition_list flows;
    LIST(uint64_t) waiting;
    LIST(uint8_t) kinds_seen;
    size_t line_visits, line_expanded;
    patience pruning, line_pruning, grouping;
    size_t effort_counted;
    double growth_marks[2];
} sweeper;

/* The machine that counts fastest. */
machine_options sweep_shape(const problem *question, bool by_columns, bool tallies);

/* It makes its own machine. Close it also after a failure. With a tally, it keeps the totals that the tally's
 * rule needs. */
bool sweep_open(ways_context *ctx, sweeper *run, const problem *question, machine_options options,
                uint64_t modulus);
void sweep_close(sweeper *run);

static inline size_t sweep_size(const sweeper *run) {
    return run->numbered ? run->live.count : run->packed.count;
}

const uint64_t *sweep_state(const sweeper *run, size_t index, size_t *words);

/* Goes on to the start of this line, unless most_work stops it first. */
bool sweep_to(sweeper *run, int64_t line);

/* Refuses a sweep that would never end. */
bool sweep_check_length(const sweeper *run, bool skips_zones);

/* Makes the layer `live`. */
bool sweep_number_states(sweeper *run);

/* After the last line. A fault is an error; but with a tally it may not be real, and *unsure is set instead.
 */
bool sweep_check_faults(sweeper *run, bool *unsure);

/* Sums the layer, over the totals that the tally accepts. */
bool sweep_answer(const sweeper *run, mpz_t answer);

#endif
