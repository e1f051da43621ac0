/* The outcomes of routes that need a network: on a graph, in any direction, or under rules, weights or a
 * goal. */
#pragma once

#include "outcome/family.h"

typedef enum {
    ROUTES_ALL,
    ROUTES_BY_WEIGHT, /* each takes as many ranks as it weighs, and can be unranked but not ranked */
    ROUTES_ANY_BEST,  /* if the best are endlessly many, only some of them */
} route_selection;

outcome_family *network_family_new(const outcome_form *form, route_selection which);
