/* The paths of a map, ordered by their cells in reading order, a prefix first. */
#ifndef WAYS_OUTCOME_ROUTE_ROUTE_H
#define WAYS_OUTCOME_ROUTE_ROUTE_H

#include "outcome/family.h"

/* The form outlives the family. */
outcome_family *route_family_new(const outcome_form *form);

#endif
