/* The machine of a sequence, a board or a tiling: what a sweep must remember, and how each cell changes it.
 *
 * A state is a tuple of fields packed into words, and the start is all zeros. Fields gain values, and with
 * them bits, as the sweep meets them. New bits go at the end, so an older, shorter state stays valid: its
 * missing words are zero. A step reads and writes only the fields that it touches, so it can also be run on
 * a part of a state. Most callers want diagram.h, which numbers the states.
 *
 * A machine grows as it is used, so only one thread may use it. */
#pragma once

#include "compile/repeat/zones.h"
#include "compile/transition.h"

typedef struct machine machine;

/* The choice at a blocked cell, or at one that a tile already covers. */
#define NO_CHOICE UINT32_MAX

typedef struct {
    bool by_columns;
    bool tally;         /* keep one total out of the states, if there is one: see machine_tally */
    bool all_different; /* leave out a rule that says that no symbol repeats: see machine_all_different */
    /* Only for counting: if the rules cannot tell symbols apart, states that differ by a renaming are one. A
     * step then touches every field, and a move stands for several choices. */
    bool nameless;
    bool merges_alike; /* only for counting: one move stands for all the symbols that nothing tells apart */
    /* Long windows are automata, and implied demands are dropped. That makes fewer states, but not those that
     * `explain` has words for, nor those of the first release's snapshots. */
    bool condenses;
    bool any_length;    /* the problem stands for a family, whose longer members have larger totals */
    duty_choice duties; /* what it follows besides the rules; see machine_price */
    /* Only for adding up weights: a weight that is taken once and is a sum, as sum(x), is not kept in the
     * states. A move that adds to it gets twins instead, each of which takes a part of what was added as its
     * weight and forgets the rest of the sum. The weights of all ways through the machine still add up right,
     * but an outcome has several of them. */
    bool forks_sums;
    /* With `tally`: it may be the total of which a duty is a function, and the caller then applies that: see
     * machine_price_totals. `defers_average` asks for this even if an averaged condition only bounds a total.
     */
    bool defers, defers_average;
    /* Leaps also mark the blocked cells that they attack. That makes more states, but fewer kinds of step. */
    bool marks_blocked;
    bool sparse_tally;       /* with `tally`: the caller holds no dense vectors, so wide gaps will do */
    const uint32_t *visited; /* a graph's cells, from 0, in the order of the steps; or NULL. It is borrowed */
    const rule_form *tally_rule; /* with `tally`: only this rule will do; or NULL */
} machine_options;

/* The problem has at least one cell, and outlives the machine. */
machine *machine_new(ways_context *ctx, const problem *question, machine_options options);
void machine_free(machine *self);

const problem *machine_problem(const machine *self);
const order *machine_order(const machine *self);
const zones *machine_zones(const machine *self);

/* The kind of step at a cell, numbered from 0; cells of one kind act alike on every state. NO_ID on failure.
 * Cells may be asked for in any order. */
uint32_t machine_step_at(machine *self, position at);

/* A rule that holds exactly when the gains of the steps taken add up to a number from least to most. */
typedef struct {
    size_t rule; /* a number of duties.h, so past the problem's rules for an average or the statistic */
    int64_t least, most; /* INT64_MIN or INT64_MAX for no bound */
    bool rising;         /* no gain is negative */
    bool deferred;       /* the bounds are not all of it: see machine_price_totals */
    bool selects;        /* it only accepts or rejects a total, and cannot fault */
    int64_t alike_from;  /* it treats all totals from here on alike; or INT64_MAX */
} tally;

/* NULL unless one was asked for and found. The caller must then enforce it. */
const tally *machine_tally(const machine *self);

/* Whether such a rule was asked for and left out. The caller must then enforce it. */
bool machine_all_different(const machine *self);

typedef struct {
    uint32_t choice; /* a symbol's place in the list; for a tiling, a place in placements_at() */
    int32_t gain;    /* what it adds to the tally */
    uint32_t times;  /* how many choices it stands for: 1, unless it is nameless or merges_alike */
    uint32_t price;  /* what it is worth; 0 for a score of 0 and a weight of 1 */
} machine_move;

/* The scores of an outcome's moves add up to its goal, and their weights multiply to its weight. Prices are
 * numbered from 0 as they are met. A sum of scores fits in 64 bits, except perhaps over more than MANY_CELLS
 * cells. */
size_t machine_price_count(const machine *self);
int64_t machine_price_score(const machine *self, uint32_t price);
void machine_price_weight(const machine *self, uint32_t price, mpq_t weight);

/* What a deferred tally's totals are worth after the last cell, from `least` on: a price, or one of these. */
#define PRICE_REJECTED UINT32_MAX
#define PRICE_FAULTY (UINT32_MAX - 1)
bool machine_price_totals(machine *self, int64_t least, size_t count, uint32_t *prices);

/* After the last cell, the statistic is this, plus the tally's total if machine_tallies_statistic. That tally
 * has no bounds. With `tally`, a statistic of small steps is preferred to a rule. */
int64_t machine_statistic(const machine *self, const uint64_t *state, size_t words);
bool machine_tallies_statistic(const machine *self);

/* In the order of their choices. Valid until the machine is next called. */
typedef struct {
    size_t count, words;
    const machine_move *moves;
    const uint64_t *states; /* `words` for each */
} successors;

/* Grows with the terms and fields that it has had to work on: a measure of time that is the same in every
 * run. */
size_t machine_effort(const machine *self);

size_t machine_words(const machine *self);
bool machine_expand(machine *self, uint32_t step, const uint64_t *state, size_t words, successors *next);

/* Transitions whose ends are not numbered yet. Each has `times` for its label, and its end in `states`. */
typedef struct {
    transition *at;
    uint64_t *states;
    size_t count, room;
} open_transitions;

/* Faster, for a machine without prices. It adds the moves of the states from `first` on, each of
 * machine_words() words, for as long as it remembers them and they fit. It gives the first state that is left
 * to machine_expand. */
size_t machine_recall(machine *self, uint32_t step, const uint64_t *states, size_t first, size_t end,
                      open_transitions *out);

/* For a sequence: splits a state into the symbols that its next cell may hold, and the one state that is the
 * same but allows them all. Appends where each range of those symbols begins and ends. */
bool machine_can_factor(const machine *self);
bool machine_factor(machine *self, const uint64_t *state, size_t words, word_list *ends, successors *rest);

/* Every state that gets past the last cell is accepted, unless it carries a fault: the question is then in
 * error, and machine_fail records it and returns false. */
bool machine_faulty(const machine *self, const uint64_t *state, size_t words);
bool machine_fail(machine *self, const uint64_t *state, size_t words);

/* False if a total is out of reach of the cells from `next` on. Steps do not know their distance from the
 * end, so that they repeat; this optional filter does. */
bool machine_viable(machine *self, const uint64_t *state, size_t words, position next);

/* Bounds on what the steps from `next` on can add to the tally. */
void machine_tally_outlook(const machine *self, const uint64_t *state, size_t words, position next,
                           int64_t *least, int64_t *most);

/* Whether machine_viable can ever be false. */
bool machine_has_totals(const machine *self);

typedef enum {
    FIELD_FAULT, /* field 0: a fault that was met. Any step may set it, though none lists it */
    FIELD_CELLS, /* for one offset: which symbols its next cells may still hold, or which are covered */
    FIELD_RULE,  /* what is left to check of one rule, or of the pieces, at one offset or at all */
} field_kind;

typedef struct {
    field_kind kind;
    int64_t offset; /* or -1 */
    span where;     /* of the rule */
    size_t values;  /* met so far; 1 means that it has never changed */
    bool priced;    /* it follows a weight or a score */
} field_info;

size_t machine_field_count(const machine *self);
field_info machine_field(const machine *self, size_t index);

/* The fields that the step may read or write, ascending. Valid until the machine is freed. */
const uint32_t *machine_touched(const machine *self, uint32_t step, size_t *count);

/* A field's value, numbered from 0, which is its value at the start. */
uint32_t machine_field_value(const machine *self, const uint64_t *state, size_t words, size_t index);

/* Sets the bits of `mask`, of machine_words() words, that the field has so far. */
void machine_field_mask(const machine *self, size_t index, uint64_t *mask);

/* The rule that takes the most bits: the one to blame when the states do not fit. */
span machine_blame(const machine *self);

/* If memory ran out, makes the message name that rule. Returns false. */
bool machine_blame_memory(const machine *self);
