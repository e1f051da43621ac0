/* Weighs the method `search` against the best attempt so far. */
#pragma once

#include "count/method.h"

/* Takes a search that is over sooner than a trial of the sweep, where the rules promise one. */
bool weigh_search_first(count_attempt *best);

/* Takes a search that beats both `best` and the ceiling, in seconds. */
bool weigh_search(count_attempt *best, double ceiling);
