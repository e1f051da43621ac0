#include "compile/placement.h"

#include <stdlib.h>
#include <string.h>

static bool laid_before(const placements *found, placement next) {
    for (size_t k = 0; k < found->tiles.count; k++) {
        placement other = found->tiles.at[k];
        if (other.symbol == next.symbol && other.count == next.count &&
            memcmp(found->cells.at + other.first, found->cells.at + next.first,
                   next.count * sizeof(position)) == 0)
            return true;
    }
    return false;
}

static bool shift(int64_t *index, int64_t by, int64_t size, bool wraps) {
    __int128 moved = (__int128)*index + by;
    if (wraps)
        moved = (moved % size + size) % size;
    *index = (int64_t)moved;
    return moved >= 0 && moved < size;
}

/* Tries the tile with its cell `anchor` at `at`. */
static bool try_tile(ways_context *ctx, const problem *question, const order *sweep, position at,
                     const tile *shape, position anchor, placements *found) {
    placement next = {shape->symbol, found->cells.count, shape->count};
    if (!LIST_RESERVE(ctx, &found->cells, next.first + next.count))
        return false;
    position *cells = found->cells.at + next.first;
    for (size_t k = 0; k < shape->count; k++) {
        position own = order_position(sweep, shape->cells[k]);
        bool blocked = false;
        cells[k] = at;
        if (!shift(&cells[k].line, own.line - anchor.line, sweep->lines, sweep->lines_wrap) ||
            !shift(&cells[k].offset, own.offset - anchor.offset, sweep->width, sweep->offsets_wrap) ||
            position_before(cells[k], at) ||
            !problem_blocked(ctx, question, order_cell(sweep, cells[k]), &blocked) || blocked)
            return context_ok(ctx);
    }
    qsort(cells, next.count, sizeof *cells, compare_positions);
    for (size_t k = 1; k < next.count; k++)
        if (!position_before(cells[k - 1], cells[k]))
            return true;
    if ((sweep->lines_wrap || sweep->offsets_wrap) && laid_before(found, next))
        return true;
    found->cells.count += next.count;
    return LIST_PUSH(ctx, &found->tiles, next);
}

bool placements_at(ways_context *ctx, const problem *question, const order *sweep, position at,
                   placements *found) {
    found->tiles.count = found->cells.count = 0;
    for (size_t t = 0; t < question->tiles.count; t++) {
        const tile *shape = &question->tiles.at[t];
        position first = order_position(sweep, shape->cells[0]);
        for (size_t k = 1; k < shape->count; k++)
            if (position_before(order_position(sweep, shape->cells[k]), first))
                first = order_position(sweep, shape->cells[k]);
        /* Only a seam lets another cell of the tile come first. */
        for (size_t k = 0; k < shape->count; k++) {
            position anchor = order_position(sweep, shape->cells[k]);
            bool can_lead = anchor.line != first.line ? sweep->lines_wrap
                                                      : anchor.offset == first.offset || sweep->offsets_wrap;
            if (can_lead && !try_tile(ctx, question, sweep, at, shape, anchor, found))
                return false;
        }
    }
    return true;
}

void placements_free(ways_context *ctx, placements *found) {
    LIST_FREE(ctx, &found->tiles, &found->cells);
}
