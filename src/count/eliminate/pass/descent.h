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

/* The same with another way through the core, which sets a value for each of its variables. */
typedef struct descender descender;
typedef void core_descent(void *job, descender *self, uint32_t *values);
bool pass_descend_by(table_pass *pass, core_descent *descend, void *job, dice *thrown, uint32_t *symbols);

/* Chooses a k by the product of left[k] and right[k * right_stride]. */
uint32_t descent_choose(descender *self, const void *left, const void *right, uint32_t right_stride,
                        size_t count);

/* False after a failure, or a choice that was unsure. */
bool descent_goes_on(const descender *self);

/* Whether some outcome that the rules accept meets a faulty entry. If the problem is large and the direct
 * evaluator finds a fault there, that is the failure. */
bool schedule_find_fault(const schedule *plan, const problem *question, const measure *how, bool *suspect);
