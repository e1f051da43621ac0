#include "count/lanes/counts/tally.h"

#include "base/modular.h"

/* Beyond a short array, wide steps are left to the sweep, which holds only the totals that are reached. */
enum { MOST_TOTALS = 1 << 21, SHORT_ARRAY = 1 << 12, TOTALS_FOR_A_CHOICE = 64 };

typedef struct {
    int64_t least, most;
} gain_range;

static gain_range range_of(const stage *own, const int64_t *gains, size_t spacing) {
    gain_range found = {INT64_MAX, INT64_MIN};
    for (size_t k = 0; k < own->edge_count; k++) {
        found.least = MIN(found.least, gains[own->edges[k].window * spacing]);
        found.most = MAX(found.most, gains[own->edges[k].window * spacing]);
    }
    return found;
}

/* No sum overflows: see LARGEST_SUM. The stride stays 0 if there is only one total. */
static bool add_cell(const stage *own, const int64_t *gains, gain_range *whole, int64_t *stride) {
    gain_range range = range_of(own, gains, 1);
    if (!own->edge_count || range.least < COLUMN_LEAST_INTEGER)
        return false;
    whole->least += range.least;
    whole->most += range.most;
    for (size_t k = 0; *stride != 1 && k < own->edge_count; k++) {
        int64_t above = gains[own->edges[k].window] - range.least;
        if (above && above != *stride)
            *stride = (int64_t)wide_gcd(*stride, above);
    }
    return true;
}

static bool find_range(stages *walk, gain_range *whole, int64_t *stride) {
    price_table gains = {0};
    int64_t least;
    bool ok = true;
    for (stages_restart(walk); ok && walk->cells_done < walk->cells;) {
        ok = stages_advance(walk) && stages_price(walk, &walk->parts->tallies->gain, 1, &gains, &least);
        for (size_t c = 0; ok && c < walk->block_size; c++)
            ok = add_cell(walk->block[c], gains.at + c * walk->window_count, whole, stride);
    }
    LIST_FREE(walk->ctx, &gains);
    return ok;
}

static bool list_endings(const sums *parts, int64_t least, tally_layout *found) {
    const kept_sum *kept = parts->tallies;
    int64_t totals[COLUMN_LANES];
    for (size_t first = 0; first < found->endings.count; first += COLUMN_LANES) {
        size_t lanes = MIN(COLUMN_LANES, found->endings.count - first);
        for (size_t k = 0; k < lanes; k++)
            totals[k] = least + (int64_t)(first + k) * found->stride;
        column_bind(parts->reader.columns, kept->variable, column_values_of(totals, lanes));
        column_values values = column_evaluate(parts->reader.columns, parts->ending, lanes);
        for (size_t k = 0; k < lanes; k++) {
            int64_t worth = column_lane(&values, k);
            if (totals[k] < kept->least || totals[k] > kept->most || worth == COLUMN_MISSING)
                worth = COLUMN_MISSING;
            else if (worth < COLUMN_LEAST_INTEGER)
                return false;
            else if (!parts->averages)
                worth = 1;
            found->rejects |= worth == COLUMN_MISSING;
            found->selects &= worth == COLUMN_MISSING || worth == 0 || worth == 1;
            found->endings.at[first + k] = worth;
        }
    }
    return true;
}

/* The longer run of equal endings, at either end, comes last and becomes one number. */
static void merge_alike(tally_layout *found) {
    int64_t *endings = found->endings.at;
    size_t count = found->endings.count, low = 1, high = 1;
    while (low < count && endings[low] == endings[0])
        low++;
    while (high < count && endings[count - 1 - high] == endings[count - 1])
        high++;
    found->falls = low > high;
    for (size_t k = 0; found->falls && k < count / 2; k++)
        SWAP(endings[k], endings[count - 1 - k]);
    found->endings.count -= MAX(low, high) - 1;
}

bool tally_lay_out(stages *walk, tally_layout *found) {
    gain_range whole = {0};
    if (!find_range(walk, &whole, &found->stride))
        return false;
    found->stride = MAX(found->stride, 1);
    found->selects = true;
    size_t count = (size_t)((whole.most - whole.least) / found->stride) + 1,
           choices = walk->cells * walk->parts->reader.question->symbols.count;
    if (count > MIN(MOST_TOTALS, SHORT_ARRAY + TOTALS_FOR_A_CHOICE * choices) ||
        !LIST_RESERVE(walk->ctx, &found->endings, count))
        return false;
    found->endings.count = count;
    if (!list_endings(walk->parts, whole.least, found))
        return false;
    merge_alike(found);
    return true;
}

void tally_set_gains(const tally_layout *layout, const stage *own, const int64_t *gains, size_t spacing,
                     transition *batch) {
    gain_range range = range_of(own, gains, spacing);
    for (size_t k = 0; k < own->edge_count; k++) {
        int64_t gain = gains[own->edges[k].window * spacing];
        batch[k].gain = (int32_t)((layout->falls ? range.most - gain : gain - range.least) / layout->stride);
    }
}
