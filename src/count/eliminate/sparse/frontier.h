/* Follows a sparse course, with a hash table of states for each step. */
#pragma once

#include "base/ledger.h"
#include "count/eliminate/pass/descent.h"
#include "count/eliminate/sparse/course.h"

/* As pass_run, but no table is kept. */
bool sparse_run(const schedule *plan, const sparse_course *course, ring numbers, table_pass *pass);

/* The same, with snapshots that the ledger files under this modulus. The ledger may be NULL. */
bool sparse_run_saving(const schedule *plan, const sparse_course *course, ring numbers, ledger *book,
                       uint64_t modulus, table_pass *pass);

/* As sparse_run, but it keeps every state with its ways to finish, for descents. Free it before the pass. */
typedef struct sparse_sweep sparse_sweep;
sparse_sweep *sparse_keep(const schedule *plan, const sparse_course *course, ring numbers, table_pass *pass);
void sparse_sweep_free(sparse_sweep *self);

/* As pass_descend. */
bool sparse_descend(sparse_sweep *self, dice *thrown, uint32_t *symbols);

typedef struct {
    double states, transitions; /* at the widest step, and in all */
    bool guessed;               /* from how the states were growing */
} sparse_size;

/* Sweeps for about so many transitions. */
bool sparse_probe(const schedule *plan, const sparse_course *course, double transitions, sparse_size *size);
