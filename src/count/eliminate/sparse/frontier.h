/* Follows a sparse course, with a hash table of states for each step. */
#pragma once

#include "count/eliminate/pass/pass.h"
#include "count/eliminate/sparse/course.h"

/* As pass_run, but no table is kept. The numbers are not whole ones. */
bool sparse_run(const schedule *plan, const sparse_course *course, ring numbers, table_pass *pass);

typedef struct {
    double states, transitions; /* at the widest step, and in all */
    bool guessed;               /* from how the states were growing */
} sparse_size;

/* Sweeps for about so many transitions. */
bool sparse_probe(const schedule *plan, const sparse_course *course, double transitions, sparse_size *size);
