#include "count/split/mirror.h"

#include "count/split/patterns.h"

#include <string.h>

/* Beyond this, the ends would cost more than the lines that they save. */
enum { MOST_GROWTH = 4, FEW_STATES = 1 << 12 };

typedef struct {
    route *way;
    pattern_set patterns;
    bool tiled;
    int64_t depth;              /* the marked lines of each end */
    intern_table shared;        /* a pattern for each bit of the record, as it lies on the board */
    uint32_t sides[MOST_MARKS]; /* the halves that set each bit */
    LIST(choice_mark) marks;    /* of one line */
    placements tiles;
} marker;

/* Marks a choice that makes the pattern in hand. */
static bool mark(marker *work, bool far, size_t offset, size_t choice) {
    patterns_move(&work->patterns, (motion){.flips_lines = far});
    uint32_t bit = patterns_number(&work->patterns, &work->shared);
    if (bit >= MOST_MARKS)
        return false;
    work->sides[bit] |= 1U << (offset < work->way->front.cut ? LEFT : RIGHT);
    return LIST_PUSH(work->patterns.ctx, &work->marks,
                     (choice_mark){(uint32_t)offset, (uint32_t)choice, bit});
}

static bool mark_tiles(marker *work, bool far, position at, int64_t end) {
    pattern_set *set = &work->patterns;
    if (!placements_at(set->ctx, machine_problem(work->way->front.rules), &set->sweep, at, &work->tiles))
        return false;
    for (size_t k = 0; k < work->tiles.tiles.count; k++)
        if (!patterns_take_tile(set, &work->tiles, k) ||
            (set->cells.at[set->cells.count - 1].line >= end && !mark(work, far, (size_t)at.offset, k)))
            return false;
    return true;
}

/* The first symbol needs no mark, unless its weight must be left out. */
static bool mark_symbols(marker *work, bool far, position at) {
    pattern_set *set = &work->patterns;
    size_t symbols = machine_problem(work->way->front.rules)->symbols.count;
    for (uint32_t symbol = !route_weighted(work->way); symbol < symbols; symbol++) {
        set->cells.count = 0;
        if (!LIST_PUSH(set->ctx, &set->cells,
                       (pattern_cell){(uint32_t)at.line, (uint32_t)at.offset, symbol}) ||
            !mark(work, far, (size_t)at.offset, symbol))
            return false;
    }
    return true;
}

static bool list_end(marker *work, bool far, int64_t fork, int64_t end, word_list *kinds) {
    route *way = work->way;
    for (int64_t line = fork; line < end; line++) {
        work->marks.count = 0;
        bool marked = line >= end - work->depth;
        for (position at = {line, 0}; marked && at.offset < (int64_t)way->front.width; at.offset++)
            if (!(work->tiled ? mark_tiles(work, far, at, end) : mark_symbols(work, far, at)))
                return false;
        uint32_t flags =
            (line + 1 == end ? LINE_LAST : 0) | (marked && far && route_weighted(way) ? LINE_SHARED : 0);
        uint32_t kind = frontier_marked_line(&way->front, way->line_kinds.at[line], flags, work->marks.at,
                                             work->marks.count);
        if (kind == NO_ID || !LIST_PUSH(way->front.ctx, kinds, kind))
            return false;
    }
    return true;
}

static bool list_ends(marker *work, mirror *found) {
    work->depth = MAX(work->patterns.reach, 1);
    int64_t lines = work->patterns.sweep.lines, both = work->tiled ? lines : lines + work->depth;
    int64_t near_end = both / 2, far_end = both - near_end;
    found->fork = near_end - work->depth;
    return found->fork >= 0 && far_end < lines &&
           list_end(work, false, found->fork, near_end, &found->near_kinds) &&
           list_end(work, true, found->fork, far_end, &found->far_kinds);
}

bool mirror_find(route *way, mirror *found) {
    ways_context *ctx = way->front.ctx;
    const machine *rules = way->front.rules;
    if (machine_order(rules)->lines_wrap)
        return false;
    marker work = {.way = way, .tiled = machine_problem(rules)->model->family == FAMILY_TILES};
    bool ok = patterns_find(ctx, rules, &work.patterns) &&
              patterns_map_onto(&work.patterns, (motion){.flips_lines = true}, &work.patterns) &&
              list_ends(&work, found);
    for (uint32_t bit = 0; ok && bit < intern_count(&work.shared); bit++)
        frontier_add_mark(&way->front, bit, part_touched_by(work.sides[bit]));
    patterns_free(&work.patterns);
    intern_free(ctx, &work.shared);
    LIST_FREE(ctx, &work.marks);
    placements_free(ctx, &work.tiles);
    return ok;
}

void mirror_free(ways_context *ctx, mirror *found) {
    LIST_FREE(ctx, &found->near_kinds);
    LIST_FREE(ctx, &found->far_kinds);
}

static bool add_end(route *way, const word_list *kinds, const layout *shape, pass_list *passes) {
    for (size_t k = 0; k < kinds->count; k++)
        if (!route_add_line(way, kinds->at[k], &shape, passes))
            return false;
    return true;
}

bool mirror_add_ends(route *way, const mirror *found, const layout *shape, itinerary *plan) {
    size_t usual = way->front.most_states, widest = 0;
    for (size_t k = 0; k < way->passes.count; k++)
        widest = MAX(widest, way->passes.at[k]->widest);
    way->front.most_states = MIN(usual, MOST_GROWTH * widest + FEW_STATES);
    bool alike =
        found->near_kinds.count == found->far_kinds.count &&
        !memcmp(found->near_kinds.at, found->far_kinds.at, found->far_kinds.count * sizeof(uint32_t));
    plan->mirrored = true;
    bool ok = add_end(way, &found->near_kinds, shape, &plan->near_end) &&
              (alike || add_end(way, &found->far_kinds, shape, &plan->far_end));
    way->front.most_states = usual;
    return ok;
}
