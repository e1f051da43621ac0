/* Works each formula of the method `totals` through on a small form. */
#pragma once

#include "count/totals/form.h"
#include "explain/shortcuts/formulas.h"

typedef enum {
    BY_NOTHING,
    BY_BINOMIALS,
    BY_STARS_AND_BARS,
    BY_POLYNOMIAL,
    BY_MULTISETS,
    BY_PARTITIONS,
    BY_SURJECTIONS,
    BY_MULTINOMIAL,
    BY_INTERLEAVING,
    BY_REFLECTION,
    BY_REFLECTION_WITH_RESTS,
    BY_OBSTACLES,
    BY_DIAGONAL_OBSTACLES,
    BY_WALLED_OBSTACLES,
    FORMULAS
} totals_formula;

/* The formula is the form's, and one that has a table. */
void totals_fill_table(worksheet *sheet, const totals_form *form, totals_formula kind);

/* How often the answer takes the coefficient of t; and up to which total that stays so. */
int64_t totals_times_wanted(const totals_form *form, int64_t t, int64_t *last);

/* A wall that no walk can pass is brought near. */
walk_leg totals_near_leg(const totals_form *form, size_t index);
