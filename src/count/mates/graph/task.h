/* Sets of edges to add up, as the method `mates` sees them: a graph, a shape, and a price on each edge. */
#pragma once

#include "base/memory.h"
#include "base/modular.h"

#define NO_VERTEX UINT32_MAX

typedef enum {
    SHAPE_PATH,
    SHAPE_CYCLE,
    SHAPE_CYCLES,
    SHAPE_FOREST,
    SHAPE_TREE,
    SHAPE_CONNECTED, /* any edges that leave one component; it is always spanning */
    SHAPE_JOINED     /* any edges that join `from` and `to` */
} edge_shape;

typedef struct {
    uint32_t ends[2];
    uint64_t weights[2]; /* if it is left out, and if it is chosen; below the modulus */
    int64_t score;       /* if it is chosen; the sizes of all the scores add up to less than 2^62 */
} priced_edge;

typedef struct {
    uint32_t vertices;
    LIST(priced_edge) edges;
    edge_shape shape;
    bool spanning;     /* never with a forest, or with SHAPE_JOINED */
    uint32_t from, to; /* or NO_VERTEX; there is no `to` without a `from` */
    uint64_t modulus;  /* or EXACT */
    bool weighted;     /* some weight is not 1 */
    bool scored;       /* only the sets with the least score count */
} edge_task;

/* No vertex has more than two of the edges, so the chosen ones form strands, each with two ends. */
static inline bool shape_has_strands(edge_shape shape) {
    return shape == SHAPE_PATH || shape == SHAPE_CYCLE || shape == SHAPE_CYCLES;
}
