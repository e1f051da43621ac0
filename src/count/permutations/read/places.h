/* Rules and a total whose terms each read one cell, or the difference of two neighbours. */
#pragma once

#include "count/permutations/read/reading.h"

bool places_read(form_reading *reading);
