/* Reads the rules as clashes and bounds. */
#pragma once

#include "count/search/form/choices.h"

/* Why the model cannot be read so, whatever its sizes; or NULL. It takes microseconds. */
const char *rules_obstacle(const model *parsed);

/* Adds them to a set that is open. */
bool rules_read(choice_set *set);
