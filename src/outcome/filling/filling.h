/* The ways to fill the cells of a sequence, a board or a tiling, ordered by their choices along the sweep. */
#pragma once

#include "outcome/family.h"

/* The form outlives the family. */
outcome_family *filling_family_new(const outcome_form *form);

/* One in which an outcome has as many ranks as its weight, times a constant. It only counts and unranks. */
outcome_family *filling_family_by_weight(const outcome_form *form);

/* One that visits the cells of a graph in a searched order, so its ranks are not the problem's. */
outcome_family *filling_family_in_any_order(const outcome_form *form);
