/* What the lowering pass works out about a node or a rule, once their parts are lowered. */
#ifndef WAYS_LOWER_FACTS_H
#define WAYS_LOWER_FACTS_H

#include "lower/lowered.h"

void area_find_spreads(cell_area *area);
void node_find_facts(lowered *node);

/* The rule has its condition and indices. Its list of reads is put in `pool`. */
bool rule_find_facts(ways_context *ctx, arena *pool, lowered_rule *made);

#endif
