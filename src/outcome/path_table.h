/* For each cell, the exact number of ways to finish a path from it.
 *
 * Cells are numbered in reading order and cut into blocks. A block can be worked out again from the first few
 * cells of the next one, as far as the longest move spans; so when memory is short only those are kept, and
 * blocks are about the square root of the whole. */
#ifndef WAYS_OUTCOME_PATH_TABLE_H
#define WAYS_OUTCOME_PATH_TABLE_H

#include "count/routes/amount.h"
#include "outcome/path_targets.h"

typedef struct {
    amount *counts; /* for each cell its count, then each fixed slide's sum from it on */
    uint8_t *marks; /* NULL while only the first cells are held */
    bool stays;
} table_block;

/* Starts as {0}. */
typedef struct {
    const paths_view *view;
    uint64_t cells, span;
    unsigned block_bits;
    size_t block_count, layers;
    table_block *blocks;
    amount_pool pool;
    amount total;
    unsigned seen; /* the marks of all cells */
    step_list steps, slides;
} path_table;

/* Close it even after a failure. */
bool path_table_build(const paths_view *view, path_table *table);
void path_table_close(path_table *table);

/* Makes a block's counts and marks readable until it is put away. */
bool path_table_load(path_table *table, size_t block);
bool path_table_put_away(path_table *table, size_t block);

static inline uint64_t path_table_index(const path_table *table, cell at) {
    return (uint64_t)((at.row - 1) * table->view->question->columns + at.column - 1);
}

static inline cell path_table_cell(const path_table *table, uint64_t index) {
    int64_t columns = table->view->question->columns;
    return (cell){(int64_t)index / columns + 1, (int64_t)index % columns + 1};
}

static inline uint64_t path_table_first(const path_table *table, size_t block) {
    return MIN((uint64_t)block << table->block_bits, table->cells);
}

static inline size_t path_table_offset(const path_table *table, uint64_t index) {
    return index & (((uint64_t)1 << table->block_bits) - 1);
}

static inline amount *path_table_counts(const path_table *table, uint64_t index) {
    return table->blocks[index >> table->block_bits].counts + path_table_offset(table, index) * table->layers;
}

static inline unsigned path_table_marks(const path_table *table, uint64_t index) {
    return table->blocks[index >> table->block_bits].marks[path_table_offset(table, index)];
}

#endif
