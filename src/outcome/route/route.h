/* The paths of a map, ordered by their cells in reading order, a prefix first. */
#pragma once

#include "outcome/family.h"

/* The form outlives the family. */
outcome_family *route_family_new(const outcome_form *form);
