/* Adds up the weights of the routes of an unrolled network. */
#pragma once

#include "count/routes/network/unrolled.h"
#include "measure/measure.h"

/* Sets the sum in `found`, and leaves its best score; or shows its parts, if it follows the statistic. */
bool sums_of_routes(const unrolled *routes, const measure *how, measured *found);
