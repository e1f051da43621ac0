/* Counts paths a row at a time, where each move has the same offsets all along a row. A move is then one sum
 * of two rows, in vectors, over just the columns that have been reached.
 *
 * If `down` is the only move to a later row, the row is kept in place. Moves along the row are summed a block
 * of columns at a time. They go a column at a time if they are shorter than a block, or the row has a blocked
 * cell or a `where`. Sixteen or more moves to neighbouring columns are one difference of prefix sums. */
#pragma once

#include "algebra/reducer.h"
#include "count/routes/map/row.h"
#include "count/routes/rows/ring.h"
#include "kernel/residue/residue.h"

/* Moves that differ only in going from `least` to `most` columns right. */
typedef struct {
    int64_t down, least, most;
    const uint8_t *allowed; /* NULL for everywhere; else it is a single move */
} move_span;

typedef struct {
    const paths_row *line;
    const residue_kernel *kernel;
    reducer by;
    row_ring ring;
    LIST(move_span) spans; /* of the current row, in reading order */
    LIST(size_t) lags;
    LIST(uint64_t) prefixes; /* entry k is the sum of the row's first k reached columns */
    size_t work;             /* since the last poll */
    uint64_t total;
} rowwise_pass;

/* Whether it can count these paths. */
bool rowwise_serves(const paths_view *view, uint64_t modulus);

/* Close it even after a failure. */
bool rowwise_open(rowwise_pass *run, const paths_row *line, uint64_t modulus);
void rowwise_close(rowwise_pass *run);

/* Passes on the counts of the row that `line` has just been filled with. */
bool rowwise_take(rowwise_pass *run);
