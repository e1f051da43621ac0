/* A machine as people think of it: a whole line is one step of its trellis. Where the lines repeat, they are
 * folded onto one period, so that the trellis holds for every length. It is extended up to a budget. */
#pragma once

#include "compile/diagram.h"

enum { WIDEST_LINE = 64 };

/* The parameter that only makes the problem longer. */
typedef struct {
    size_t index; /* SIZE_MAX if there is none */
    growth grows;
} length_parameter;

typedef struct {
    uint32_t state;   /* in the diagram */
    int64_t line;     /* the next one, folded */
    int64_t depth;    /* the fewest lines that lead here */
    uint32_t arrival; /* the last move of those; NO_ID for the start, which is node 0 */
    size_t first_move, end_move;
} line_node;

typedef struct {
    ways_context *ctx;
    const problem *question;
    machine *compiled;
    diagram *states;
    order sweep;
    bool repeats; /* one zone does: `body`, with `period` */
    zone body;
    int64_t period;
    LIST(line_node) nodes; /* by depth */
    transition_list moves; /* a label is one way to fill the line */
    size_t expanded;       /* the nodes before this one have their moves */
    /* A label has a word for each offset: a symbol's place, a tile, or NO_CHOICE. A tile is its symbol, then
     * for each cell the lines ahead and the offset. */
    intern_table labels, tiles;
} line_trellis;

/* Whether its lines are worth trying: they have cells, but neither too many nor too many symbols. */
bool lines_can_open(const problem *question, bool by_columns);

/* The problem has at least one line and outlives its lines. Close it even after a failure. */
bool lines_open(ways_context *ctx, const problem *question, bool by_columns, line_trellis *lines);
void lines_close(line_trellis *lines);

static inline bool lines_complete(const line_trellis *lines) {
    return lines->expanded == lines->nodes.count;
}

int64_t lines_fold(const line_trellis *lines, int64_t line);

/* Sets `labels` to those of the node's shortest way from the start. */
bool lines_witness(const line_trellis *lines, uint32_t node, word_list *labels);

/* Sets covered[k] to the offsets, as bits, that the witness's tiles cover in line k after it; the last entry
 * takes all further lines too. Returns how many lines they stick out. */
size_t lines_overhang(const line_trellis *lines, const word_list *labels, uint64_t *covered, size_t room);
