/* What the Motzkin sweep counts, and the windows that it cuts the rows into. Rows and columns count from 0.
 */
#pragma once

#include "base/context.h"

/* A pattern, which has one bit more than the board has columns, fits in a word of 32 bits. The patterns of a
 * window have one bit each in a word of 64. */
enum { WIDEST_BOARD = 30, WIDEST_WINDOW = 5, WINDOW_PATTERNS = 2 << WIDEST_WINDOW };

typedef enum { STRANDS_PATH, STRANDS_CYCLE, STRANDS_CYCLES } strands_kind;

typedef struct {
    int64_t row;
    int column;
} board_spot;

typedef struct {
    int64_t rows; /* at least 2, as the columns are */
    int columns;
    const uint32_t *blocked; /* for each row, a bit for each column; or NULL */
    strands_kind kind;
    bool spanning;
    board_spot ends[2]; /* of a path: two different free cells on the border */
} motzkin_board;

/* An arc round the outside of the board closes a path to a cycle. It crosses the cut once while just one end
 * has been passed. At an end it lies next to the vertex's own edges, before them or after. */
enum {
    VERTEX_BLOCKED = 1,
    VERTEX_FIRST_COLUMN = 2,
    VERTEX_LAST_COLUMN = 4,
    VERTEX_LAST_ROW = 8,
    VERTEX_ARC_BEFORE = 16,
    VERTEX_ARC_AFTER = 32,
    VERTEX_END = VERTEX_ARC_BEFORE | VERTEX_ARC_AFTER
};

/* Some neighbouring vertices of a row, which one pass takes. Equal windows have equal bytes. */
typedef struct {
    uint32_t width;
    uint32_t arc_crosses; /* before the first vertex */
    uint32_t vertices[WIDEST_WINDOW];
} board_window;

board_window board_window_at(const motzkin_board *board, board_spot first, int width, bool arc_crosses);

/* The motion, if any, that takes the first rows / 2 rows to the last, and one end of a path to the other. */
typedef enum { MIRROR_NONE, MIRROR_FLIP, MIRROR_HALF_TURN } board_mirror;

board_mirror board_find_mirror(const motzkin_board *board);

/* The count is at most 2 to this power. */
double board_answer_bits(const motzkin_board *board);

/* The most edges between two rows. */
int board_widest_cut(const motzkin_board *board);

uint64_t board_hash(const motzkin_board *board);

/* The lowest `width` bits, in the opposite order. */
uint32_t reversed_bits(uint32_t bits, int width);
