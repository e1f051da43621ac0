/* Small values for the parameters of any model. */
#pragma once

#include "support/asking.h"

/* Sets what `settings` gives, as in "n=1..5 k=2", and then invents the rest. The parameter `left_out`, unless
 * that is NULL, gets no value. */
bool invent_values(ways_query *query, const char *settings, const char *left_out);
