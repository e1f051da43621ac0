/* The machine of the rules that are left, unrolled a cell at a time. A node is one of its states, with the
 * last few symbols if the terms read them. A stage leads from the nodes before a cell to those after it, and
 * is made once however often it comes round. */
#pragma once

#include "base/table/memo.h"
#include "compile/diagram.h"
#include "count/lanes/sums.h"

/* Nodes are numbered within their layers. A window is the symbols that the terms read: this one, and earlier
 * ones. */
typedef struct {
    uint32_t from, to, window;
} stage_edge;

typedef struct stage {
    uint32_t number, step, layer; /* the layer is the one after it */
    uint32_t nodes_before, nodes_after;
    bool faulty; /* some node after it carries a fault */
    size_t edge_count;
    const stage_edge *edges; /* by their `from`, and then their symbols */
    const uint32_t *prices;  /* the machine's, for each edge; only with weights */
    struct stage *follower;  /* the one that last came next */
} stage;

typedef struct {
    ways_context *ctx;
    const sums *parts;
    machine *compiled;
    diagram *states;

    /* The last symbols are the digits of a number, the newest lowest. */
    uint64_t base, histories;
    size_t distance_count;
    unsigned distances[LONGEST_WINDOW];
    uint64_t powers[LONGEST_WINDOW];
    size_t window_count;
    LIST(int64_t) symbols[LONGEST_WINDOW]; /* for each of the distances, by window */
    memo_table window_numbers, stage_numbers;
    intern_table layers;
    LIST(stage *) made;
    size_t edge_count, most_edges; /* the caller may lower the limit */
    LIST(stage_edge) edges;
    LIST(uint64_t) targets, nodes;
    word_list numbers, prices;
    arena pool;

    stage start, *last;
    position next;
    size_t cells, cells_done;
    int64_t zone_end; /* until this line, the steps go round `ring` */
    word_list ring;
    size_t turn;

    /* The block of cells that was last taken. */
    size_t block_size;
    bool block_repeats;
    stage *block[COLUMN_LANES];
    int64_t places[AXES][COLUMN_LANES];
} stages;

/* False if the windows are too long or no symbol may repeat, or on a failure. Close them either way. */
bool stages_open(ways_context *ctx, stages *self, const sums *parts);
void stages_close(stages *self);
void stages_restart(stages *self);

/* Takes the next block, of at least one cell. False if the stages have grown too large, or on a failure. */
bool stages_advance(stages *self);

/* Binds the places of the block, a cell in each lane. */
void stages_bind_block(const stages *self);

/* Binds the place of one cell of the block, or the symbols of one window, in all the lanes. */
void stages_bind_place(const stages *self, size_t index);
void stages_bind_window(const stages *self, uint32_t window);

/* With up to so many windows, each is priced for a whole block at once. */
enum { FEW_WINDOWS = 32 };

typedef LIST(int64_t) price_table;

/* Sets entry (c * window_count + w) * count + k to column k at the block's cell c with window w, and *least
 * to a bound on them all. */
bool stages_price(stages *self, const column_id *priced, size_t count, price_table *table, int64_t *least);
