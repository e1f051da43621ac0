#include "count/split/ranged.h"

#include "base/modular.h"
#include "count/split/engine/levels.h"

#include <float.h>
#include <math.h>

enum { PATCH_NUMBERS = LANES * LANES };

/* Lower than this, a number is less than one rounding of the sum. */
enum { NEGLIGIBLE_LEVELS = 2 * LDBL_MANT_DIG };

static long double at_level(ranged_sum sum, int64_t level) {
    return ldexpl(sum.real, (int)MAX(sum.level - level, -NEGLIGIBLE_LEVELS));
}

void ranged_add(const pass_engine *engine, ranged_sum *sum, ranged_sum added) {
    if (!added.reached)
        return;
    if (engine->type == LANE_DOUBLE) {
        int exponent;
        added.real = frexpl(added.real, &exponent);
        added.level += exponent;
        int64_t level = sum->reached ? MAX(sum->level, added.level) : added.level;
        *sum = (ranged_sum){true, level,
                            .real = at_level(added, level) + (sum->reached ? at_level(*sum, level) : 0)};
    } else if (!sum->reached || added.level > sum->level) {
        *sum = added;
    } else if (added.level == sum->level) {
        sum->residue = mod_add(sum->residue, added.residue, engine->modulus);
    }
}

void ranged_add_count(const pass_engine *engine, ranged_sum *sum, const count_vector *counts, count_spot spot,
                      uint64_t times) {
    const void *patch = engine_patch(engine, counts, spot.patch);
    ranged_sum added = {.level = counts->scale.shift};
    if (engine->type == LANE_DOUBLE) {
        int exponent;
        added.real = frexpl(((const double *)patch)[spot.index], &exponent) * (long double)times;
        added.level += exponent;
        added.reached = added.real > 0;
    } else {
        uint64_t number = patch_number(patch, lane_slot_bytes(engine->type) / LANES, spot.index);
        added.level += (int64_t)(number >> lane_levels_of(engine->type).unit_bits);
        added.residue =
            engine->type == LANE_BEST_COUNT ? mod_multiply((uint32_t)number, times, engine->modulus) : 0;
        added.reached = number > 0;
    }
    ranged_add(engine, sum, added);
}

/* Each end keeps to half the exponents, less enough for the sum of a patch. */
bool ranged_prepare_join(pass_engine *engine, count_vector *counts) {
    return engine->type != LANE_DOUBLE ||
           engine_make_room(engine, counts, DBL_MAX_EXP / 2.0, DBL_MAX_EXP / 2.0 + 8);
}

static ranged_sum multiply_doubles(const double *a, const double *b) {
    double totals[LANES] = {0}, total = 0;
    for (size_t k = 0; k < PATCH_NUMBERS; k += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            totals[lane] += a[k + lane] * b[k + lane];
    for (size_t lane = 0; lane < LANES; lane++)
        total += totals[lane];
    return (ranged_sum){total > 0, .real = total};
}

/* The sums take twice the bits, or what the top level has left free. */
#define DEFINE_BEST_PAIR(name, number, sum, unit_bits)                                                       \
    static ranged_sum best_pair_##name(const number *a, const number *b) {                                   \
        sum best = 0;                                                                                        \
        for (size_t k = 0; k < PATCH_NUMBERS; k++) {                                                         \
            sum near = (sum)(a[k] >> (unit_bits)), far = (sum)(b[k] >> (unit_bits));                         \
            sum both = (sum)((near + far) & -((sum)(near > 0) & (sum)(far > 0)));                            \
            best = both > best ? both : best;                                                                \
        }                                                                                                    \
        return (ranged_sum){best > 0, .level = best};                                                        \
    }

DEFINE_BEST_PAIR(8, uint8_t, int16_t, 0)
DEFINE_BEST_PAIR(16, uint16_t, int32_t, 0)
DEFINE_BEST_PAIR(32, uint32_t, int64_t, 0)
DEFINE_BEST_PAIR(64, uint64_t, int64_t, 0)
DEFINE_BEST_PAIR(counted, uint64_t, int64_t, 32)

/* Where either has no score, its count is 0. */
static ranged_sum count_best_pairs(const uint64_t *a, const uint64_t *b, uint64_t modulus) {
    ranged_sum best = best_pair_counted(a, b);
    uint128 ways = 0;
    for (size_t k = 0; k < PATCH_NUMBERS; k++)
        if ((a[k] >> 32) + (b[k] >> 32) == (uint64_t)best.level)
            ways += (uint128)((a[k] & UINT32_MAX) * (b[k] & UINT32_MAX));
    best.residue = (uint64_t)(ways % modulus);
    return best;
}

void ranged_add_products(const pass_engine *engine, ranged_sum *sum, const void *a, const void *b,
                         int64_t shift) {
    ranged_sum added = engine->type == LANE_DOUBLE       ? multiply_doubles(a, b)
                       : engine->type == LANE_BEST_COUNT ? count_best_pairs(a, b, engine->modulus)
                       : engine->type == LANE_BEST_8     ? best_pair_8(a, b)
                       : engine->type == LANE_BEST_16    ? best_pair_16(a, b)
                       : engine->type == LANE_BEST_32    ? best_pair_32(a, b)
                                                         : best_pair_64(a, b);
    added.level += shift;
    ranged_add(engine, sum, added);
}
