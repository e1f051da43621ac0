/* Rules and totals whose terms see only the order of a few neighbouring cells. */
#pragma once

#include "count/permutations/read/reading.h"

bool windows_read(form_reading *reading);
