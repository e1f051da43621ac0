#include "api/range/walk.h"

/* A range without end is taken to go on for so many more values, or for so many times those it has had. */
enum { LEAST_AHEAD = 32, AHEAD_FACTOR = 3 };

static const char *name_of(const range_walk *walk, size_t k) {
    return walk->parsed->parameters.at[walk->ranges->at[k].parameter].name;
}

static bool check_range(const range_walk *walk, size_t k) {
    const range_list *ranges = walk->ranges;
    for (size_t later = k; later < ranges->count; later++)
        if (range_uses(walk->parsed, &ranges->at[k], walk->given, ranges->at[later].parameter))
            return fail_with(walk->ctx, WAYS_INVALID,
                             "the range of `%s` uses `%s`, which has no value yet\n"
                             "a range may use those before it, as in n=0..9 k=0..n",
                             name_of(walk, k), name_of(walk, later));
    return !k || walk->by_antidiagonals || !range_is_endless(&ranges->at[k]) ||
           fail_with(walk->ctx, WAYS_INVALID,
                     "`%s` has no end, so `%s` would never get past its first value\n"
                     "put it first, or add --antidiagonals",
                     name_of(walk, k), name_of(walk, k - 1));
}

bool walk_open(range_walk *walk) {
    size_t count = walk->ranges->count;
    if (walk->by_antidiagonals && count != 2)
        return fail_with(walk->ctx, WAYS_INVALID,
                         "antidiagonals need two ranges, not %zu\nas in n=1..9 k=1..9", count);
    for (size_t k = 0; k < count; k++)
        if (!check_range(walk, k))
            return false;
    walk->places = memory_new(walk->ctx, count, sizeof *walk->places);
    walk->axes = memory_new(walk->ctx, count, sizeof *walk->axes);
    return context_ok(walk->ctx);
}

void walk_close(range_walk *walk) {
    MEMORY_FREE_ALL(walk->ctx, walk->places, walk->axes);
}

/* Gives range k its value at this place. False if it has none, or on a failure. */
static bool go_to(range_walk *walk, size_t k, uint64_t position) {
    const parameter_range *range = &walk->ranges->at[k];
    table_axis *axis = &walk->axes[k];
    *axis = (table_axis){range->parameter, INT64_MAX, INT64_MIN, (double)position, 0};
    walk->places[k] = position;
    int128 skipped = position;
    for (const range_piece *stretch = range->pieces.at; stretch < LIST_END(&range->pieces); stretch++) {
        int64_t first, last;
        if (!range_end_value(walk->ctx, walk->parsed, &stretch->first, walk->given, &first) ||
            !range_end_value(walk->ctx, walk->parsed, &stretch->last, walk->given, &last))
            return false;
        int128 count = (stretch->step > 0 ? last < first : last > first)
                           ? 0
                           : ((int128)last - first) / stretch->step + 1;
        int128 from = MIN(skipped, count);
        skipped -= from;
        if (from == count)
            continue;
        if (stretch->endless)
            count = MIN(count, from + MAX(LEAST_AHEAD, AHEAD_FACTOR * from));
        int64_t near = (int64_t)(first + from * stretch->step),
                far = (int64_t)(first + (count - 1) * stretch->step);
        if (axis->left == 0)
            walk->given[range->parameter].number = near;
        axis->least = MIN(axis->least, MIN(near, far));
        axis->most = MAX(axis->most, MAX(near, far));
        axis->left += (double)(count - from);
    }
    return axis->left > 0;
}

static bool next_in_rows(range_walk *walk) {
    size_t count = walk->ranges->count, k = walk->begun ? count - 1 : 0;
    for (uint64_t position = walk->begun ? walk->places[k] + 1 : 0; k < count;) {
        if (go_to(walk, k, position)) {
            k++;
            position = 0;
        } else if (k && context_poll(walk->ctx, "counting", -1)) {
            position = walk->places[--k] + 1;
        } else {
            return false;
        }
    }
    return true;
}

/* An antidiagonal is first gone through backwards, to see that it is whole. */
static bool next_in_antidiagonals(range_walk *walk) {
    if (walk->begun && walk->places[1])
        return go_to(walk, 0, walk->places[0] + 1) && go_to(walk, 1, walk->places[1] - 1);
    uint64_t sum = walk->begun ? walk->places[0] + 1 : 0;
    for (uint64_t second = 0; second <= sum; second++)
        if (!go_to(walk, 0, sum - second) || !go_to(walk, 1, second))
            return false;
    return true;
}

bool walk_next(range_walk *walk) {
    if (!walk->ranges->count)
        walk->begun = !walk->begun;
    else
        walk->begun = (walk->by_antidiagonals ? next_in_antidiagonals : next_in_rows)(walk);
    return walk->begun;
}
