/* A place, prepared to answer for a whole row at once. A condition without j is evaluated once a row, and one
 * without i once a column. `at` and `(i, j) in pairs` become sorted lists. Any other condition is evaluated
 * in vectors, unless its form shows that it is the same all along the row. */
#pragma once

#include "count/routes/map/view.h"
#include "lower/columns/columns.h"

enum { ASCII_SIZE = 128 };

typedef enum {
    REGION_ALL,
    REGION_CELLS,      /* `at`, or `(i, j) in` an array of pairs */
    REGION_CHARACTERS, /* `on` */
    REGION_ROWS,       /* a condition without j */
    REGION_COLUMNS,    /* a condition without i */
    REGION_ANY,
} region_kind;

typedef struct {
    region_kind kind;
    const place *where;
    const int64_t *loops;
    cell_list cells;  /* those on the map, in reading order */
    uint8_t *columns; /* once they are known */
    column_set *set;  /* for a condition on long rows, once it has been asked */
    column_id holds;
} region;

/* A NULL place stands for the one cell `otherwise`. Close it even after a failure. */
bool region_open(const paths_view *view, const place *where, const int64_t *loops, cell otherwise,
                 region *area);
void region_close(ways_context *ctx, region *area);

/* The place in `cells` of the first one in this row or below. */
size_t region_first_from(const region *area, int64_t row);

typedef struct {
    int64_t row;
    const uint32_t *codes; /* the row of the map, which may be short */
    size_t code_count;
    const uint8_t *marks;
    unsigned excused;          /* a fault is no error on a cell with this mark */
    const uint8_t *everywhere; /* a row of ones */
} region_query;

/* Sets *inside to a 0 or 1 for each column, or to NULL if there would be only zeros. It may be written in
 * *buffer, which is allocated when first needed. */
bool region_row(const paths_view *view, region *area, const region_query *query, uint8_t **buffer,
                const uint8_t **inside);
