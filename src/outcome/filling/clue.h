/* What a broken rule saw in an outcome, beyond the cells that it names: its totals, and where it matched. */
#pragma once

#include "lang/evaluate/evaluate.h"

/* Appends ", where count(a) = 3" and the like, and adds the cells of a match to the verdict's. `symbols` is
 * as for evaluate_outcome. A failure is left in the context. */
void clue_gather(const problem *question, const uint32_t *symbols, verdict *result, text *totals);
