/* A cost that is not reached starts at WORDS_UNREACHED, and negative prices cannot bring it down to a true
 * one. */
#include "count/routes/network/direct/direct.h"

#include "count/routes/network/direct/scan.h"

/* Where a varying move leads from each cell of the block, and at what price. */
typedef struct {
    word_run distances, prices;
    int64_t distance_room[COLUMN_LANES], price_room[COLUMN_LANES];
    bool has_faults, faults[COLUMN_LANES];
} pushed_block;

static bool is_reached(int64_t cost) {
    return cost <= SCAN_LARGEST;
}

/* False if one leads backwards or its offsets fault. One that is not allowed leads to its own cell, and
 * lowers nothing. */
static bool price_pushes(map_scan *scan, const scan_push *own, pushed_block *block) {
    column_set *set = scan->at->columns;
    const size_t count = scan->count;
    const column_values allowed = column_evaluate(set, own->allowed, count),
                        prices = scan_prices(scan, &own->price),
                        onwards = column_evaluate(set, scan->by_columns ? own->right : own->down, count),
                        along = column_evaluate(set, scan->by_columns ? own->down : own->right, count),
                        lines = scan->at->bound[scan->by_columns],
                        offsets = scan->at->bound[!scan->by_columns];
    const int64_t line_count = (int64_t)scan->lines, width = (int64_t)scan->width,
                  stride = (int64_t)scan->stride;
    size_t farthest = 0;
    bool sound = true, faults = false;
    /* Mostly the bounds show that all go along the line and stay on it. Blocked cells then push nothing. */
    if (allowed.least > 0 && !onwards.least && !onwards.most && along.least > 0 &&
        along.most <= width - offsets.most && prices.least >= COLUMN_LEAST_INTEGER) {
        block->distances = column_run(along);
        block->prices = column_run(prices);
        block->has_faults = false;
        return scan_make_room(scan, count + (size_t)along.most);
    }
    for (size_t k = 0; k < count; k++) {
        int64_t down = column_lane(&onwards, k), right = column_lane(&along, k),
                offset = column_lane(&offsets, k), price = column_lane(&prices, k);
        bool taken = column_lane(&allowed, k) && !(scan->marks[k] & MARK_BLOCKED);
        sound &= !taken || (column_lane(&allowed, k) > 0 && right >= COLUMN_LEAST_INTEGER &&
                            (down > 0 || (down == 0 && right >= 0)));
        taken &= (uint64_t)down <= (uint64_t)(line_count - column_lane(&lines, k)) && right > -offset &&
                 right <= width - offset && (down || right);
        block->distance_room[k] = taken ? down * stride + right : 0;
        faults |= block->faults[k] = taken && price < COLUMN_LEAST_INTEGER;
        block->price_room[k] = taken && price >= COLUMN_LEAST_INTEGER ? price : 0;
        farthest = MAX(farthest, (size_t)block->distance_room[k]);
    }
    block->distances = (word_run){block->distance_room, SIZE_MAX};
    block->prices = (word_run){block->price_room, SIZE_MAX};
    scan->has_faults |= block->has_faults = faults;
    return sound && scan_make_room(scan, count + farthest);
}

static inline __attribute__((always_inline)) void
push_and_pull(const map_scan *scan, const pushed_block *restrict blocks, size_t pushes, size_t moves) {
    int64_t *restrict costs = scan_plane(scan, 0);
    const pulled_move *restrict pulled = scan->pulled;
    const word_run entries = scan->entries;
    for (size_t k = 0, count = scan->count; k < count; k++) {
        words_pull_one(costs, k, pulled, moves, entries);
        const int64_t cost = costs[k];
        for (const pushed_block *own = blocks; own < blocks + pushes; own++) {
            int64_t *there = costs + k + own->distances.at[k & own->distances.mask];
            *there = MIN(*there, cost + own->prices.at[k & own->prices.mask]);
        }
    }
}

static bool fault_is_reached(const map_scan *scan, const pushed_block *blocks) {
    const int64_t *costs = scan_plane(scan, 0);
    bool reached = false;
    for (size_t k = 0; k < scan->count; k++) {
        if (!is_reached(costs[k]))
            continue;
        reached |= column_lane(&scan->entry_prices, k) < COLUMN_LEAST_INTEGER;
        for (const scan_move *own = scan->moves.at; own < LIST_END(&scan->moves); own++)
            reached |= column_lane(&own->priced, k) < COLUMN_LEAST_INTEGER &&
                       is_reached(*(costs + k - own->distance));
        for (size_t n = 0; n < scan->pushes.count; n++)
            reached |= blocks[n].has_faults && blocks[n].faults[k];
    }
    return reached;
}

static bool take_block(map_scan *scan, pushed_block *blocks, int64_t *least) {
    for (size_t k = 0; k < scan->pushes.count; k++)
        if (!price_pushes(scan, &scan->pushes.at[k], blocks + k))
            return false;
    int64_t *costs = scan_plane(scan, 0);
    for (size_t k = 0; scan->found & MARK_START && k < scan->count; k++)
        costs[k] = scan->marks[k] & MARK_START ? MIN(costs[k], 0) : costs[k];
    if (scan->pushes.count == 1 && scan->moves.count == 1) /* take a job or leave it */
        push_and_pull(scan, blocks, 1, 1);
    else if (scan->pushes.count)
        push_and_pull(scan, blocks, scan->pushes.count, scan->moves.count);
    else
        columns_kernel(scan->at->columns)
            ->pull(costs, scan->count, scan->pulled, scan->moves.count, scan->entries);
    for (size_t k = 0; scan->found & MARK_END && k < scan->count; k++)
        *least = scan->marks[k] & MARK_END ? MIN(*least, costs[k]) : *least;
    return !scan->has_faults || !fault_is_reached(scan, blocks);
}

bool direct_cheapest(route_totals *totals, bool *reached, int128 *least) {
    map_scan scan;
    int64_t cheapest = WORDS_UNREACHED;
    bool ok = scan_open(totals, &totals->costs.along, 1, WORDS_UNREACHED, &scan);
    pushed_block *blocks = ok ? memory_new(totals->ctx, scan.pushes.count, sizeof *blocks) : NULL;
    for (ok = blocks; ok && scan_next(&scan);)
        ok = take_block(&scan, blocks, &cheapest);
    if ((ok = ok && context_ok(totals->ctx)))
        marker_warn(&scan.marking);
    *reached = is_reached(cheapest);
    *least = cheapest;
    memory_free(totals->ctx, blocks);
    scan_close(&scan);
    return ok;
}
