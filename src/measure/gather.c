#include "measure/gather.h"

#include "measure/kinds.h"
#include "measure/rates.h"

#include <math.h>

bool gather_serve(const measure *how) {
    return measure_traits_of(how)->add_gathered && !how->tallied && how->modulus >> 32 == 0;
}

static row_entry entry_of(const measure *how, transition along) {
    row_entry made = {along.from, along.from + 1, .residue = along.label};
    if (how->kind == MEASURE_WEIGHT_FLOAT)
        made.real = how->rates->rates.at[along.label].real;
    else
        made.residue =
            how->rates ? how->rates->rates.at[along.label].residue.value : along.label % how->modulus;
    return made;
}

/* Neighbours with one factor become one entry, whose sum is a difference of two prefix sums. */
static void join_neighbours(gather *sorted) {
    row_entry *entries = sorted->entries.at;
    uint32_t kept = 0;
    for (size_t row = 0, k = 0; row < sorted->ends.count; row++) {
        uint128 rates = 0;
        for (uint32_t first = kept; k < sorted->ends.at[row]; k++) {
            rates += entries[k].residue;
            if (kept > first && entries[kept - 1].end == entries[k].first &&
                entries[kept - 1].residue == entries[k].residue)
                entries[kept - 1].end++;
            else
                entries[kept++] = entries[k];
        }
        sorted->ends.at[row] = kept;
        sorted->wide |= rates >> 32 != 0;
        sorted->growth = fmax(sorted->growth, (double)rates);
    }
    sorted->entries.count = kept;
}

/* A band is many rows with one entry each, which moves on by one state from row to row, as along a track. */
static bool find_bands(ways_context *ctx, gather *sorted) {
    enum { SHORTEST_BAND = 16 };
    const uint32_t *ends = sorted->ends.at;
    for (uint32_t first = 0, row; !sorted->wide && first < sorted->ends.count; first = row) {
        uint32_t start = first ? ends[first - 1] : 0;
        for (row = first + 1;
             row < sorted->ends.count && ends[first] == start + 1 && ends[row] == ends[row - 1] + 1; row++) {
            const row_entry *own = &sorted->entries.at[ends[row] - 1];
            if (own->first != own[-1].first + 1 || own->end != own[-1].end + 1 ||
                own->residue != own[-1].residue)
                break;
        }
        if (row - first >= SHORTEST_BAND &&
            !(LIST_PUSH(ctx, &sorted->bands, first) && LIST_PUSH(ctx, &sorted->bands, row)))
            return false;
    }
    return true;
}

static void survey_reals(gather *sorted) {
    sorted->least_rate = 1;
    for (size_t row = 0; row < sorted->ends.count; row++)
        sorted->longest = fmax(sorted->longest, sorted->ends.at[row] - (row ? sorted->ends.at[row - 1] : 0));
    for (size_t k = 0; k < sorted->entries.count; k++) {
        double weight = sorted->entries.at[k].real, size = fabs(weight);
        sorted->most_rate = MAX(sorted->most_rate, size);
        sorted->least_rate = size > 0 ? MIN(sorted->least_rate, size) : sorted->least_rate;
        sorted->has_negatives |= weight < 0;
    }
}

bool gather_build(ways_context *ctx, const measure *how, gather *sorted, size_t sources, size_t targets,
                  const transition *batch, size_t count) {
    if (!LIST_RESERVE(ctx, &sorted->ends, targets + 1) || !LIST_RESERVE(ctx, &sorted->entries, count) ||
        !LIST_RESERVE(ctx, &sorted->prefixes, sources + 1))
        return false;
    uint32_t *places = sorted->ends.at;
    for (size_t k = 0; k < count; k++)
        places[batch[k].to + 1]++;
    for (size_t row = 1; row < targets; row++)
        places[row] += places[row - 1];
    for (size_t k = 0; k < count; k++)
        sorted->entries.at[places[batch[k].to]++] = entry_of(how, batch[k]);
    sorted->ends.count = targets;
    sorted->entries.count = count;
    (how->kind == MEASURE_WEIGHT_FLOAT ? survey_reals : join_neighbours)(sorted);
    return how->kind == MEASURE_WEIGHT_FLOAT || find_bands(ctx, sorted);
}

void gather_free(ways_context *ctx, gather *sorted) {
    LIST_FREE(ctx, &sorted->ends, &sorted->entries, &sorted->bands, &sorted->prefixes);
}

static inline uint64_t reduced(uint64_t word, uint64_t reciprocal, uint64_t modulus) {
    return mod_add(word - (uint64_t)((uint128)word * reciprocal >> 64) * modulus, 0, modulus);
}

/* A prefix sum may wrap round, but the difference of two that an entry takes fits in a word. */
static inline __attribute__((always_inline)) void sum_rows(const gather *sorted, bool wide, bool defers,
                                                           uint64_t modulus, uint64_t *sums) {
    const uint64_t *prefixes = sorted->prefixes.at, reciprocal = UINT64_MAX / modulus;
    const uint64_t wrapped = wide ? (UINT64_MAX - reciprocal * modulus + 1) % modulus : 0; /* 2^64 */
    const row_entry *entries = sorted->entries.at, *entry = entries;
    const uint32_t *ends = sorted->ends.at;
    for (size_t row = 0, band = 0;; band += 2) {
        bool last = band == sorted->bands.count;
        for (size_t count = last ? sorted->ends.count : sorted->bands.at[band]; row < count; row++) {
            uint128 sum = 0;
            for (const row_entry *end = entries + ends[row]; entry < end; entry++)
                sum += (uint128)entry->residue * (prefixes[entry->end] - prefixes[entry->first]);
            uint64_t low = (uint64_t)sum;
            if (wide && __builtin_add_overflow(low, (uint64_t)(sum >> 64) * wrapped, &low))
                low += wrapped;
            sums[row] = defers ? low : reduced(low, reciprocal, modulus);
        }
        if (last)
            return;
        const uint64_t *upper = prefixes + entry->end, *lower = prefixes + entry->first,
                       factor = entry->residue;
        size_t rows = sorted->bands.at[band + 1] - row;
#pragma GCC unroll 4
        for (size_t k = 0; k < rows; k++) {
            uint64_t low = factor * (upper[k] - lower[k]);
            sums[row + k] = defers ? low : reduced(low, reciprocal, modulus);
        }
        row += rows;
        entry += rows;
    }
}

void residue_gather(const measure *how, amounts *next, const amounts *last, gather *sorted) {
    uint64_t *prefixes = sorted->prefixes.at, sum = 0;
    const uint64_t *terms = last->limbs.at;
#pragma GCC unroll 4
    for (size_t k = 0, count = last->states; k < count; k++)
        prefixes[k + 1] = sum += terms[k];
    if (sorted->wide)
        sum_rows(sorted, true, false, how->modulus, next->limbs.at);
    else if (sorted->defers)
        sum_rows(sorted, false, true, how->modulus, next->limbs.at);
    else
        sum_rows(sorted, false, false, how->modulus, next->limbs.at);
}
