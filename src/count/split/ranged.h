/* Adds up the scores or the doubles that sweeps end with. Each sweep has moved their levels by a shift of its
 * own (engine/pool.h), which is undone here. */
#pragma once

#include "count/split/engine/pool.h"

/* Starts as {0}. */
typedef struct {
    bool reached;
    int64_t level;    /* the best score; or the power of two that multiplies `real` */
    uint64_t residue; /* how many ways lead to that score */
    long double real;
} ranged_sum;

/* With doubles, it rounds at most twice, as a long double. */
void ranged_add(const pass_engine *engine, ranged_sum *sum, ranged_sum added);

/* Adds one state's number, so many times. */
void ranged_add_count(const pass_engine *engine, ranged_sum *sum, const count_vector *counts, count_spot spot,
                      uint64_t times);

/* Makes room for the products of two ends. False if the levels are too far apart. Any type may be given. */
bool ranged_prepare_join(pass_engine *engine, count_vector *counts);

/* Adds the products of two patches, number by number, whose shifts add up to this. */
enum { PRODUCT_ROUNDINGS = 1 + 2 * LANES };
void ranged_add_products(const pass_engine *engine, ranged_sum *sum, const void *a, const void *b,
                         int64_t shift);
