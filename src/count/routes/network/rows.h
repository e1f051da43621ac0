/* One tally with a short range, as the index of a row at each node. Nothing is unrolled. */
#pragma once

#include "count/routes/network/graph/network.h"
#include "measure/measure.h"

/* The least cost, or a count's residue. The network has been ordered, and has no circle. False if the problem
 * has another form, or on a failure. */
bool rows_answer(network *net, const measure *how, measured *found);
