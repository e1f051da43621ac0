/* A machine as people think of it: a whole line is one step of its trellis. Where the lines repeat, they are
 * folded onto one period, so that the trellis holds for every length. It is extended up to a budget. */
#pragma once

#include "compile/diagram.h"
#include "explain/phrase.h"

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
    phrasebook *book; /* holds the words about it, and whatever else is as small */
    const problem *question;
    const char *noun; /* for a line */
    bool tiling;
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
    uint32_t *witness; /* room for the longest, and one more label */
} line_trellis;

/* "cell", "row" or "column" */
const char *lines_noun(const problem *question, bool by_columns);

/* Whether its lines are worth trying: they have cells, but neither too many nor too many symbols. */
bool lines_can_open(const problem *question, bool by_columns);

/* The problem has at least one line and outlives its lines. Close it even after a failure. False also,
 * with nothing recorded, if the rules are too large to follow. */
bool lines_open(phrasebook *book, const problem *question, bool by_columns, line_trellis *lines);
void lines_close(line_trellis *lines);

static inline bool lines_complete(const line_trellis *lines) {
    return lines->expanded == lines->nodes.count;
}

int64_t lines_fold(const line_trellis *lines, int64_t line);

/* The labels of the node's shortest way from the start. They last until the next call. */
word_list lines_witness(const line_trellis *lines, uint32_t node);

/* Sets covered[k] to the offsets, as bits, that the witness's tiles cover in line k after it; the last entry
 * takes all further lines too. Returns how many lines they stick out. */
size_t lines_overhang(const line_trellis *lines, word_list labels, uint64_t *covered, size_t room);
