/* What view.h says of one cell, for a whole row at once: its marks, and for each move whose offsets are
 * the same all along it, the columns that allow the move. */
#pragma once

#include "count/routes/map/place.h"

typedef struct {
    region area;
    unsigned mark; /* or 0 for the place of a move */
    uint8_t *buffer;
    const uint8_t *inside; /* in the current row */
} row_place;

/* The places of the marks, with MARK_BLOCKED first, and then those of the moves. */
typedef struct {
    LIST(row_place) all;
    size_t *of_move; /* moves with the same place may share one */
} place_set;

/* Close it even after a failure. */
bool place_set_open(const paths_view *view, place_set *places);
void place_set_close(ways_context *ctx, place_set *places);

typedef struct {
    path_step step;
    const uint8_t *allowed; /* 0 or 1 for each column */
} row_move;

typedef struct {
    const paths_view *view;
    place_set *places;
    int64_t row;
    uint8_t *marks;
    unsigned marked;            /* all of them together */
    LIST(row_move) moves;       /* sorted, each once; the fixed slides are always among them */
    LIST(const move *) by_row;  /* varying moves that are worked out once a row, and join `moves` */
    LIST(const move *) by_cell; /* the other varying moves */
    uint8_t *everywhere, *nowhere, *scratch;
    LIST(uint8_t *) unions; /* of the places of moves that repeat */
} paths_row;

/* The problem has cells. Close it even after a failure. */
bool paths_row_open(const paths_view *view, place_set *places, paths_row *line);
void paths_row_close(paths_row *line);

/* `codes` is this row of the map that `on` tests. */
bool paths_row_fill(paths_row *line, int64_t row, const uint32_t *codes, size_t code_count);

/* The steps from an unblocked cell that `moves` does not hold. Columns count from 0 here. */
bool paths_row_other_steps(const paths_row *line, size_t column, step_list *steps);
