/* Makes the instances of expressions, and the terms of sums. See grounding.h for how they fail. */
#pragma once

#include "count/eliminate/factors/grounding.h"

/* Whether all the cells that it names here exist. */
bool site_exists(grounder *self, const ground_site *site, const scope *at, bool *exists);

/* Hands the instance's table to the sink, unless it names a missing cell. `own_cell` is for a site of one
 * cell, and else NO_ID. */
bool ground_instance(grounder *self, ground_site *site, const scope *at, uint32_t own_cell, term_use use);

/* The same for each term of a fold, a total or a function with a `for`. */
bool ground_terms(grounder *self, const lowered *node, const scope *at, term_use use);

/* The same for each term of anything whose cells exist, as far as it can be taken apart. */
bool ground_sum(grounder *self, const lowered *node, const scope *at, term_use use);
