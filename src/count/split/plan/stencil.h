/* A board's rules as masks of bits, where they are tiles, or pairs of symbols that exclude each other.
 *
 * Unlike a machine, a stencil can visit a line's cells in any order, and a flip or a turn of the board acts
 * on its states. A state is a few words, each with a bit for every offset. A bit says that a cell of this
 * line or of a later one may not hold some symbol, or that it is covered. The words of the record come last,
 * and note the symbols of the lines that a mirror shares. */
#pragma once

#include "count/split/plan/half.h"

enum { WIDEST_STENCIL = 64 };

/* It is open to a state whose bits under `mask` are `value`. */
typedef struct {
    uint64_t visit;
    marked_state mask, value, sets;
} stencil_move;

typedef LIST(stencil_move) stencil_moves;

/* Starts as {0}. */
typedef struct {
    size_t width;
    size_t line_words, ahead_words, words; /* for one line; for all the lines in reach; with the record */
    size_t outer_visits;                   /* if it is folded, the cells of the first pass; else 0 */
    uint64_t touched[2];                   /* the offsets that the outer and the inner moves have bits in */
    intern_table kinds;                    /* of line: the moves, by rising visit */
} stencil;

/* A folded line is visited from both edges inwards. */
static inline uint32_t stencil_offset(const stencil *rules, size_t visit) {
    return (uint32_t)(!rules->outer_visits ? visit : visit % 2 ? rules->width - 1 - visit / 2 : visit / 2);
}

static inline size_t stencil_visit(const stencil *rules, size_t offset) {
    return !rules->outer_visits ? offset : MIN(2 * offset, 2 * (rules->width - 1 - offset) + 1);
}

/* Numbers the kind of line that has these moves, which it sorts. NO_ID on failure. */
uint32_t stencil_number_line(ways_context *ctx, stencil *rules, stencil_moves *moves);

/* Takes the states, which are the dag's last nodes, across the visits from first to end - 1, and adds the
 * transitions. False without a failure if a cell has more than `most` states. */
bool stencil_cross(ways_context *ctx, const stencil *rules, uint32_t kind, size_t first, size_t end,
                   size_t most, state_set *states, half_dag *dag);

/* Moves these offsets on to the next line. */
void stencil_advance(const stencil *rules, uint64_t offsets, uint64_t *state);

/* The mirror image of a word of a state. */
uint64_t stencil_flip(const stencil *rules, uint64_t word);

static inline uint64_t stencil_offsets(const stencil *rules) {
    return UINT64_MAX >> (WIDEST_STENCIL - rules->width);
}
