/* Runs a schedule under a measure with prices: for the best score, or for the sum of the weights. The
 * programs are those of a count. A move's price goes where the shift of a total would, so any total stays in
 * the states.
 *
 * For a best value, a lane holds a score of 8 to 64 bits, or 0 for none. An addition takes a loss from one
 * operand and keeps the greater, and to count the best outcomes it also adds the residues where the scores
 * tie. A loss is how much worse a move is than the best one at its cell, so scores only fall. Before each
 * pass, the lowest score and the greatest loss prove that none can reach 0, and when room runs out all are
 * lifted to the top of the lane. So a lane need only hold how far apart the states are. If it cannot, the
 * count starts again in wider lanes.
 *
 * For weights, a lane holds a residue or a double, and an addition multiplies one operand. Doubles are kept
 * in range by their exponents in the same way. Nothing underflows, so the number of roundings bounds the
 * error. With a negative weight, or states too far apart, the sum is found exactly. An exact sum is bounded
 * by the product of how much each pass can multiply a number by, and of each cell's common denominator. */
#pragma once

#include "count/split/run.h"
#include "measure/measured.h"

/* The runner is open in the lanes of measure_lanes(), and may be opened again in others. Sets *score_bytes
 * to the width that a best score took. False without a failure if the frontier has an obstacle. */
bool priced_run(runner *run, measured *found, size_t *score_bytes);
