#include "count/motzkin/board.h"

#include "base/table/intern.h"

static uint32_t blocked_in(const motzkin_board *board, int64_t row) {
    return board->blocked ? board->blocked[row] : 0;
}

static bool same_spot(board_spot a, board_spot b) {
    return a.row == b.row && a.column == b.column;
}

static uint32_t vertex_at(const motzkin_board *board, board_spot at) {
    uint32_t vertex = (blocked_in(board, at.row) >> at.column & 1 ? VERTEX_BLOCKED : 0) |
                      (at.column == 0 ? VERTEX_FIRST_COLUMN : 0) |
                      (at.column == board->columns - 1 ? VERTEX_LAST_COLUMN : 0) |
                      (at.row == board->rows - 1 ? VERTEX_LAST_ROW : 0);
    if (board->kind == STRANDS_PATH && (same_spot(at, board->ends[0]) || same_spot(at, board->ends[1])))
        vertex |= vertex & (VERTEX_FIRST_COLUMN | VERTEX_LAST_ROW) ? VERTEX_ARC_BEFORE : VERTEX_ARC_AFTER;
    return vertex;
}

board_window board_window_at(const motzkin_board *board, board_spot first, int width, bool arc_crosses) {
    board_window window = {.width = (uint32_t)width, .arc_crosses = arc_crosses};
    for (int k = 0; k < width; k++)
        window.vertices[k] = vertex_at(board, (board_spot){first.row, first.column + k});
    return window;
}

uint32_t reversed_bits(uint32_t bits, int width) {
    uint32_t reversed = 0;
    for (int k = 0; k < width; k++)
        reversed = reversed << 1 | (bits >> k & 1);
    return reversed;
}

/* The middle row of an odd number is swept with the first half, so it may be anything. */
static bool has_mirror(const motzkin_board *board, bool turns) {
    board_spot end = board->ends[0],
               image = {board->rows - 1 - end.row, turns ? board->columns - 1 - end.column : end.column};
    if (board->kind == STRANDS_PATH && (image.row == end.row || !same_spot(image, board->ends[1])))
        return false;
    for (int64_t row = 0; board->blocked && row < board->rows / 2; row++)
        if (board->blocked[board->rows - 1 - row] !=
            (turns ? reversed_bits(board->blocked[row], board->columns) : board->blocked[row]))
            return false;
    return true;
}

board_mirror board_find_mirror(const motzkin_board *board) {
    return has_mirror(board, false) ? MIRROR_FLIP : has_mirror(board, true) ? MIRROR_HALF_TURN : MIRROR_NONE;
}

/* Every vertex has a degree of known parity, so the edges outside a forest decide those in it. One forest has
 * an edge from each vertex to the left or upwards, and leaves one out where there are both. */
double board_answer_bits(const motzkin_board *board) {
    if (!board->blocked)
        return (double)(board->rows - 1) * (board->columns - 1);
    double bits = 0;
    for (int64_t row = 1; row < board->rows; row++) {
        uint32_t open = ~board->blocked[row] & ((1U << board->columns) - 1);
        bits += __builtin_popcount(open & open << 1 & ~board->blocked[row - 1]);
    }
    return bits;
}

int board_widest_cut(const motzkin_board *board) {
    int widest = board->blocked ? 0 : board->columns;
    for (int64_t row = 1; board->blocked && row < board->rows; row++)
        widest =
            MAX(widest, board->columns - __builtin_popcount(board->blocked[row - 1] | board->blocked[row]));
    return widest;
}

uint64_t board_hash(const motzkin_board *board) {
    const int64_t facts[] = {board->rows,        board->columns,       board->kind,
                             board->spanning,    board->ends[0].row,   board->ends[0].column,
                             board->ends[1].row, board->ends[1].column};
    uint64_t hash = 0;
    for (size_t k = 0; k < COUNT_OF(facts); k++)
        hash = hash_mix(hash + 1, (uint64_t)facts[k]);
    for (int64_t row = 0; board->blocked && row < board->rows; row++)
        hash = hash_mix(hash + 1, board->blocked[row]);
    return hash;
}
