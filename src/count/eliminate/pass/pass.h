/* Follows a schedule once, with one kind of number. */
#pragma once

#include "count/eliminate/pass/join.h"

enum { SPARE_TABLES = 4, LEAST_SPARE = 1 << 17, LARGEST_SPARE = 1 << 22 };

typedef struct {
    void *at;
    size_t count;
} spare_table;

/* Starts as {0}. */
typedef struct {
    const schedule *plan;
    ring numbers;
    bool keeps;       /* every table, for descents and pins */
    void *entries;    /* those of the factor graph's tables; the first is 1 */
    void *potentials; /* for each cell and symbol: its own factors, times all that was folded into it */
    void **tables;    /* of the nodes, where they have memory of their own */
    void *total;      /* over all outcomes; and then one number for each value of the tally */
    double roundings; /* as the schedule's, for the way that it really took */
    join_layout layout;
    uint32_t *parents; /* for pins */
    word_list stale;
    spare_table spares[SPARE_TABLES];
    size_t next_spare;
} table_pass;

/* The schedule outlives the pass. Close it even after a failure. */
bool pass_run(const schedule *plan, ring numbers, bool keeps, table_pass *pass);
void pass_close(table_pass *pass);

/* Only turns the entries of the factors into numbers. */
bool pass_open(const schedule *plan, ring numbers, bool keeps, table_pass *pass);

/* For another way through the core: pass_begin stops after the pendant cells, pass_leaf gives the numbers of
 * a leaf without their gains, and pass_add_part takes what the core adds up to. */
bool pass_begin(const schedule *plan, ring numbers, bool keeps, table_pass *pass);
const void *pass_leaf(const table_pass *pass, uint32_t leaf);
void pass_add_part(table_pass *pass, size_t tally_value, const void *number);

/* What all the outcomes with this tally add up to. */
static inline const void *pass_part(const table_pass *pass, size_t tally_value) {
    return ring_at(&pass->numbers, pass->total, 1 + tally_value);
}

static inline void *pass_factor(const table_pass *pass, uint32_t table) {
    return ring_at(&pass->numbers, pass->entries, pass->plan->net.tables.at[table].first);
}

static inline void *pass_potential(const table_pass *pass, size_t cell_index) {
    return ring_at(&pass->numbers, pass->potentials, cell_index * pass->plan->net.symbols);
}

/* For a pass that keeps its tables; of NO_ID, the number 1. */
const void *pass_table(const table_pass *pass, uint32_t node);

/* The strides of a pendant cell and of its neighbour in their factor. */
static inline offsets pendant_strides(const factor_graph *net, const pendant *own) {
    return own->factor % 2 ? (offsets){(uint32_t)net->symbols, 1} : (offsets){1, (uint32_t)net->symbols};
}

/* For a pinned schedule, whose tables are kept: lets the cell hold only the symbols from first to end - 1.
 * pass_refresh then works out again the joins above the cells that have changed. */
bool pass_pin(table_pass *pass, uint32_t cell_index, uint32_t first, uint32_t end);
bool pass_refresh(table_pass *pass);
