/* Finds one outcome, by going back down a pass that has kept its tables. */
#pragma once

#include "count/eliminate/pass/pass.h"

/* Word number `depth` of an endless binary fraction, which is random for each choice. */
typedef uint64_t fraction_source(void *job, uint64_t choice, uint32_t depth);

typedef struct {
    fraction_source *word; /* NULL for merits: the first best way is taken */
    void *job;
    /* Reals could not tell on which side of a boundary a fraction lies. Whole numbers make the same choices,
     * and can always tell. */
    bool unsure;
} dice;

/* There is an outcome; with dice, one that weighs more than 0. Sets a symbol for each cell. */
bool pass_descend(table_pass *pass, dice *thrown, uint32_t *symbols);

/* Whether some outcome that the rules accept meets a faulty entry. If the problem is large and the direct
 * evaluator finds a fault there, that is the failure. */
bool schedule_find_fault(const schedule *plan, const problem *question, const measure *how, bool *suspect);
