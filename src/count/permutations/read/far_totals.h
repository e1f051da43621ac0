/* Totals that compare each cell with all those on one side of it: inversions and records. */
#pragma once

#include "count/permutations/read/reading.h"

bool far_totals_read(form_reading *reading);
