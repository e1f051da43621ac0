/* Counts the outcomes that a motion and a renaming fix. */
#pragma once

#include "count/solve/solve.h"
#include "symmetry/group/renamings.h"
#include "symmetry/local/form.h"

/* Shows how many of them obey the clauses, for each value of the packed totals that one has. Without totals
 * it shows one number, which may be 0. */
bool local_count_fixed(const local_form *form, const motion_group *group, motion moved,
                       const renaming *renamed, uint64_t modulus, statistic_visitor *visit, void *job);
