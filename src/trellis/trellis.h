/* A trellis is a machine unrolled: layers of nodes, each of which is a state at that layer, and the
 * transitions from one layer to the next. It is extended forwards from any set of states, its values are
 * added up backwards, and outcomes descend through it (descent.h). Nodes are numbered from 0, layer by layer.
 */
#pragma once

#include "compile/diagram.h"
#include "compile/forecast.h"
#include "measure/amounts.h"
#include "trellis/values.h"

/* What is unrolled. It is the first member of a structure that holds whatever its functions need. */
typedef struct trellis_source trellis_source;
struct trellis_source {
    ways_context *ctx;
    size_t steps; /* its layers are numbered from 0 to this */
    bool merged;  /* a label tells how many choices its transition stands for */
    bool priced;  /* the trellis keeps the gain and the price of each branch */

    /* The transitions of a state, in the order of their labels. They are valid until the next call. */
    bool (*leave)(trellis_source *unrolled, size_t layer, uint32_t state, transitions *out);

    /* Clears *open if the state surely cannot be finished. May be NULL, except for a listing. */
    bool (*enter)(trellis_source *unrolled, size_t layer, uint32_t state, bool *open);

    /* Where an outcome keeps the label of this step. Only listings and descents need it. */
    size_t (*place)(const trellis_source *unrolled, size_t step);

    /* The whole number that a price multiplies the ways by, once all the layer's nodes have been left. It is
     * valid until the next call. NULL if the outcomes all count as one; else the source is priced, and its
     * outcomes can be unranked but not ranked. */
    natural (*weigh)(trellis_source *unrolled, size_t layer, uint32_t price);

    forecast *ahead; /* refuses early a trellis that cannot fit; or NULL */
};

typedef struct {
    int32_t gain;
    uint32_t price;
} branch_terms;

/* Starts as {.source = ..., .phase = ...}, and keeps its room when it is begun again. */
typedef struct {
    trellis_source *source;
    const char *phase; /* for progress, which runs from the last layer to the first if `backwards` */
    bool backwards;

    /* With a period, the layers from `head` on are folded onto one period. A state that has a node at the
     * same place in the period keeps that node, so the trellis stops growing once its states recur. Such a
     * trellis has circles: it is begun only once, at layer 0, and cannot be added up. */
    size_t head, period;

    size_t first_layer;
    word_list layers; /* the first node of each */
    word_list states; /* by node */
    word_list starts; /* where each node's branches begin, for those that have been followed, and one more */
    LIST(branch) branches;
    LIST(branch_terms) terms; /* by branch, if the source is priced */
    node_values factors;      /* by branch, if the source weighs */
    word_list weighed;        /* by price: the last branch whose factor was worked out from it */
    size_t factor_bits;       /* no factor in the last layer of branches is above 2 to this power */
    size_t most_choices;      /* of a node in the layer that is being followed */
    size_t last_folded;       /* the number of the last layer, after folding */

    /* One more than each state's node. The folded layers have a table each, and all the others share the
     * first, in which an entry counts only if its node is in the last layer and has that state. */
    LIST(word_list) tables;
    word_list *node_of;  /* the last layer's */
    word_list closed_at; /* by state: one more than the last layer that it could not enter */
    size_t work;
} trellis;

/* Drops everything, and starts at this layer with the states that can enter it. */
bool trellis_begin(trellis *part, size_t layer, const uint32_t *states, size_t count);
void trellis_free(trellis *part);

/* A long trellis is cut into stretches, each of which can be found again from the states at its start. */
typedef LIST(word_list) boundary_list;

/* Adds the states of the last layer. */
bool trellis_add_boundary(const trellis *part, boundary_list *boundaries);
void boundaries_free(ways_context *ctx, boundary_list *boundaries);

/* As trellis_begin, where each stretch has `spacing` steps. */
static inline bool trellis_begin_stretch(trellis *part, const boundary_list *boundaries, size_t spacing,
                                         size_t stretch) {
    return trellis_begin(part, stretch * spacing, boundaries->at[stretch].at, boundaries->at[stretch].count);
}

/* The state's node in the last layer, or NO_ID. */
uint32_t trellis_find(const trellis *part, uint32_t state);

/* Adds the branches of the first node that lacks them, and the nodes that they lead to. */
bool trellis_follow(trellis *part);

/* Adds a layer, by following every node of the last one. */
bool trellis_extend(trellis *part);

/* Works out the values of every node from those of the last layer. A descent needs them all. */
bool trellis_add_up(trellis *part, node_values *values);

/* The same under any measure, holding two layers at a time: replaces the last layer's amounts with the
 * first's.
 */
bool trellis_add_up_amounts(trellis *part, const measure *how, amounts *layer);

static inline size_t trellis_last_layer(const trellis *part) {
    return part->first_layer + part->layers.count - 1;
}

/* The first node of a layer, counted from the trellis's first. Past the last layer, the number of nodes. */
static inline size_t trellis_first_node(const trellis *part, size_t depth) {
    return depth < part->layers.count ? part->layers.at[depth] : part->states.count;
}

/* The nodes before this one have their branches. */
static inline size_t trellis_followed(const trellis *part) {
    return part->starts.count - 1;
}

/* A node's branches end where those of the next begin. */
static inline const branch *trellis_branches(const trellis *part, size_t node) {
    return part->branches.at + part->starts.at[node];
}

static inline size_t trellis_fold(const trellis *part, size_t layer) {
    return part->period && layer > part->head ? part->head + (layer - part->head) % part->period : layer;
}
