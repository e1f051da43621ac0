/* Routes of very many moves, as powers of the matrix of one move. */
#pragma once

#include "count/method.h"
#include "count/routes/network/graph/network.h"

/* The model has `steps`, and the network is trimmed. */
bool powers_apply(const network *net);

/* Whether they should be faster than unrolling. */
bool powers_pay(const network *net, const measure *how);

bool powers_run(network *net, const measure *how, count_method method, measured *found);
