/* What the lowering pass works out about a node or a rule, once their parts are lowered. */
#pragma once

#include "lower/lowered.h"

void area_find_spreads(cell_area *area);
void node_find_facts(lowered *node);

/* The rule has its condition and indices. Its list of reads is put in `pool`. */
bool rule_find_facts(ways_context *ctx, arena *pool, lowered_rule *made);
