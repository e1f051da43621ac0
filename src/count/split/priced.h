/* Runs a schedule under a measure with prices: for the best score, or for the sum of the weights. */
#pragma once

#include "count/split/run.h"
#include "measure/measured.h"

/* The runner is open in the lanes of measure_lanes(), and may be opened again in others. Sets *score_bytes
 * to the width that a best score took. False without a failure if the frontier has an obstacle. */
bool priced_run(runner *run, measured *found, size_t *score_bytes);
