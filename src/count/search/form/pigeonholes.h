/* A count that must reach 1 may need two cells for that, as `any(x[p] == v and x[p+3] == v for ...)` does. If
 * such counts want different symbols, and together need every cell, none can pass 1 and each cell serves just
 * one of them. A search would take very long to see that. */
#pragma once

#include "count/search/form/choices.h"

/* Adds those bounds where they follow. */
bool pigeonholes_add(choice_set *set);
