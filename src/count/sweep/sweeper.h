/* The state of a sweep. Callers may read the first part, and change it only through sweep.h. */
#pragma once

#include "base/ledger.h"
#include "compile/forecast.h"
#include "compile/states.h"
#include "count/sweep/ranges.h"

/* Whether states are numbered in a diagram, which keeps their transitions for when the steps repeat. */
typedef enum { DIAGRAM_AS_PAYS, DIAGRAM_KEPT, DIAGRAM_FORGOTTEN } diagram_policy;

/* A shortcut that costs as much as a step is tried less and less often while it gains little. */
typedef struct {
    int wait, gap;
} backoff;

enum { LONGEST_GAP = 64 };

static inline void back_off(backoff *attempts, bool paid) {
    attempts->wait = attempts->gap = paid ? 0 : MIN(2 * attempts->gap + 1, LONGEST_GAP);
}

/* A state's transitions at the last kind of step that it took, and its place in the last layer that had it.
 */
typedef struct {
    const transition *out;
    const uint32_t *prices;
    uint32_t count, step; /* the step's number + 1 */
    uint32_t place, layer;
} visit;

typedef struct {
    ways_context *ctx;
    machine *compiled;
    measure measure;
    position next; /* the cell that the layer stands before */
    size_t work;   /* so far, in new transitions or what takes as long */
    size_t peak;   /* the most states in one layer */
    int64_t peak_line;
    diagram *states;
    bool numbered;  /* the layer is `live`, else `packed` */
    word_list live; /* numbers in the diagram */
    state_set packed;
    amounts amount;

    /* The rest is the sweep's own. */
    diagram_policy policy;
    word_list visited; /* the order of a graph's cells, if it is not their own */
    bool adds_ranges, prunes, replays, anticipates;
    bool has_unreached;              /* the layer may hold states that no outcome reaches */
    int64_t least_total, most_total; /* that are wanted at the end */
    forecast ahead;                  /* a trial is bound for no line, so it is never refused */
    ledger *ledger;
    uint64_t fingerprint; /* of its snapshots */
    word_list next_live;
    LIST(visit) visits; /* by the diagram's numbers */
    uint32_t layer;
    state_set next_packed;
    amounts next_amount;
    range_stepper ranges;
    bool step_repeats;
    transition_list batch;
    LIST(uint64_t) waiting; /* packed states that the batch leads to, not yet placed in the next layer */
    LIST(uint8_t) kinds_seen;
    word_list total_prices; /* of a deferred tally, from the last layer's least total on */
    size_t line_visits, line_expanded, effort_counted;
    backoff pruning, line_pruning, grouping, replaying, anticipating;
    size_t line_known; /* the diagram's size at the start of the last line */
} sweeper;

static inline size_t sweep_size(const sweeper *run) {
    return run->numbered ? run->live.count : run->packed.count;
}

static inline const uint64_t *sweep_state(const sweeper *run, size_t index, size_t *words) {
    *words = run->packed.words;
    return run->numbered ? diagram_state(run->states, run->live.at[index], words)
                         : state_set_at(&run->packed, index);
}

/* The label of a move in a batch. 0 on failure. */
static inline uint32_t sweep_label(sweeper *run, uint32_t price, uint32_t times) {
    return run->measure.rates ? rates_label(run->measure.rates, price, times) : times;
}

static inline bool sweep_poll(const sweeper *run) {
    const order *sweep = machine_order(run->compiled);
    double done =
        ((double)run->next.line + (double)run->next.offset / (double)sweep->width) / (double)sweep->lines;
    return context_poll(run->ctx, "sweeping", run->policy == DIAGRAM_KEPT ? -1 : done);
}
