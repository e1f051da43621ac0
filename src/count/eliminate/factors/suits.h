/* Tells from the rules alone, and so at once, which problems are worth making tables for. */
#pragma once

#include "lower/lowered.h"

/* Whether it is a sequence or a graph, with a symbol, and with some cells but not too many. */
bool eliminate_can_hold(const problem *question);

/* Whether it is also a graph, or has rules that name pairs of cells in no regular way. */
bool eliminate_suits(const problem *question);

/* Whether the node is made of constants, and of reads that pass the test. */
bool reads_only(const lowered *node, bool (*test)(const lowered *read));

/* Whether it is checked at every vertex of a graph, and sees only sums over the neighbours and the vertex's
 * own symbol; or with `choose`, only the degree. */
bool rule_is_local(const model *parsed, const rule_form *form);
