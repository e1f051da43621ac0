#include "count/split/engine/levels.h"

#include <float.h>
#include <math.h>

enum { TOP_FLOAT_BITS = 125 };

static float largest_float(const pass_engine *engine, const count_vector *counts) {
    float largest[LANES] = {0};
    for (size_t patch = 0; patch < counts->shape->patches; patch++) {
        const float *numbers = (const float *)engine_patch(engine, counts, patch);
        for (size_t slot = 0; slot < counts->terms * LANES; slot++, numbers += LANES)
            for (size_t lane = 0; lane < LANES; lane++)
                largest[lane] = MAX(largest[lane], numbers[lane]);
    }
    for (size_t lane = 1; lane < LANES; lane++)
        largest[0] = MAX(largest[0], largest[lane]);
    return largest[0];
}

double engine_measure(const pass_engine *engine, count_vector *counts) {
    counts->scale.top_bits = log2(fmax(largest_float(engine, counts), 1));
    return counts->scale.top_bits + counts->scale.scale_bits + 1e-6;
}

/* Divides by 2^shift, which is exact, but first raises a count that would underflow, which only loosens the
 * bound. */
static void shrink_floats(const pass_engine *engine, count_vector *counts, int shift) {
    float least = ldexpf(FLT_MIN, shift), factor = ldexpf(1, -shift);
    for (size_t patch = 0; patch < counts->shape->patches; patch++) {
        float *numbers = (float *)engine_patch(engine, counts, patch);
        for (size_t slot = 0; slot < counts->terms * LANES; slot++, numbers += LANES)
            for (size_t lane = 0; lane < LANES; lane++) {
                float floor = numbers[lane] > 0 ? least : 0;
                numbers[lane] = MAX(numbers[lane], floor) * factor;
            }
    }
    counts->scale.scale_bits += shift;
    counts->scale.top_bits -= shift;
}

/* Keeps the floats finite through the pass, and allows for its rounding: each addition of positive floats is
 * within a factor 1 + 2^-23 of the truth, and no chain of them is longer than the program. */
static void prepare_floats(const pass_engine *engine, const pass *half, count_vector *counts) {
    double rounding_bits = ldexp((double)half->longest, -22), grown_bits = half->growth_bits + rounding_bits;
    if (counts->scale.top_bits + grown_bits > TOP_FLOAT_BITS) {
        engine_measure(engine, counts);
        double aim = fmin(0, TOP_FLOAT_BITS - grown_bits);
        while (counts->scale.top_bits > aim)
            shrink_floats(engine, counts, (int)fmin(ceil(counts->scale.top_bits - aim), TOP_FLOAT_BITS));
    }
    counts->scale.top_bits += grown_bits;
    counts->scale.scale_bits += rounding_bits;
}

static lane_range lift_all(const pass_engine *engine, const count_vector *counts, uint64_t added) {
    lane_range range = {UINT64_MAX, 0};
    for (size_t patch = 0; patch < counts->shape->patches; patch++)
        engine->kernel->lift(engine_patch(engine, counts, patch), added, &range);
    return range;
}

/* The bounds on the levels only widen from pass to pass. When they leave no room, the true ones are found. */
bool engine_make_room(pass_engine *engine, count_vector *counts, double fall, double rise) {
    lane_levels levels = lane_levels_of(engine->type);
    count_scale *scale = &counts->scale;
    if (!(fall + rise < (double)levels.top)) {
        engine->outranged = true;
        return false;
    }
    int64_t bottom = 1 + (int64_t)fall, top = levels.top - (int64_t)rise;
    if (scale->low < bottom || scale->high > top) {
        lane_range found = lift_all(engine, counts, 0);
        int64_t lift = top - (int64_t)(found.most >> levels.unit_bits);
        scale->low = found.most ? (int64_t)(found.least >> levels.unit_bits) + lift : top;
        scale->high = top;
        scale->shift -= lift;
        if (scale->low < bottom) {
            engine->outranged = true;
            return false;
        }
        lift_all(engine, counts, (uint64_t)lift << levels.unit_bits);
    }
    scale->low -= (int64_t)fall;
    scale->high += (int64_t)rise;
    return true;
}

/* One more level each way allows for rounding. */
bool engine_prepare_numbers(pass_engine *engine, const pass *half, count_vector *counts) {
    if (engine->type == LANE_FLOAT)
        prepare_floats(engine, half, counts);
    if (engine->type == LANE_DOUBLE)
        return engine_make_room(engine, counts, ceil(half->shrink_bits) + 1, ceil(half->growth_bits) + 1);
    return engine->planner->front.gains != GAINS_LOSS ||
           engine_make_room(engine, counts, (double)half->top_gain, 0);
}
