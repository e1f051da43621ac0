/* The outcomes of a graph, or of a sequence that ties far cells, through the tables of an elimination. */
#pragma once

#include "outcome/family.h"

/* Takes over the family of the trellis, and leaves to it whatever that does better. NULL on failure. */
outcome_family *tables_family_new(outcome_family *plain);
