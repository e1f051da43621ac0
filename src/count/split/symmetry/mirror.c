#include "count/split/symmetry/mirror.h"

#include "count/split/symmetry/masks.h"
#include "count/split/symmetry/prices.h"

#include <string.h>

/* The marks may multiply the states by so much. Beyond that, the ends would cost more than the lines that
 * they save. */
enum { MOST_GROWTH = 4, FEW_STATES = 1 << 12 };

/* A fold has two seams, where the straight cut of an open board has one. Measured: it pays only while each
 * seam is a single bit of a line, as for hard squares and dominoes, and not for kings or colourings. */
enum { NARROWEST_FOLD = 4, MOST_FOLDED_MIDDLE_BITS = 2 };

typedef struct {
    pass_planner *planner;
    clause_set clauses;
    bool tiled;
    int64_t depth;              /* the marked lines of each end */
    intern_table shared;        /* a clause for each bit of the record, as it lies on the board */
    uint32_t sides[MOST_MARKS]; /* the halves that set each bit */
    LIST(choice_mark) marks;    /* of one line */
    placements tiles;
} marker;

/* Marks the choice that places the current clause. Both ends give the same cells of the board the same bit.
 */
static bool mark(marker *work, bool far, size_t offset, size_t choice) {
    clauses_move(&work->clauses, (motion){.flips_lines = far});
    uint32_t bit = clauses_number(&work->clauses, &work->shared);
    if (bit >= MOST_MARKS)
        return false;
    work->sides[bit] |= 1U << (offset < work->planner->front.cut ? LEFT : RIGHT);
    return LIST_PUSH(work->clauses.ctx, &work->marks, (choice_mark){(uint32_t)offset, (uint32_t)choice, bit});
}

static bool mark_tiles(marker *work, bool far, position at, int64_t end) {
    clause_set *set = &work->clauses;
    if (!placements_at(set->ctx, machine_problem(work->planner->front.compiled), &set->sweep, at,
                       &work->tiles))
        return false;
    for (size_t k = 0; k < work->tiles.tiles.count; k++)
        if (!clauses_take_tile(set, &work->tiles, k) ||
            (set->cells.at[set->cells.count - 1].line >= end && !mark(work, far, (size_t)at.offset, k)))
            return false;
    return true;
}

/* The first symbol needs no mark, unless its gain must be left out. */
static bool mark_symbols(marker *work, bool far, position at) {
    clause_set *set = &work->clauses;
    size_t symbols = machine_problem(work->planner->front.compiled)->symbols.count;
    for (uint32_t symbol = work->planner->front.gains == GAINS_NONE; symbol < symbols; symbol++) {
        set->cells.count = 0;
        if (!LIST_PUSH(set->ctx, &set->cells,
                       (clause_cell){(uint32_t)at.line, (uint32_t)at.offset, symbol}) ||
            !mark(work, far, (size_t)at.offset, symbol))
            return false;
    }
    return true;
}

static bool list_end(marker *work, bool far, int64_t fork, int64_t end, word_list *kinds) {
    pass_planner *planner = work->planner;
    for (int64_t line = fork; line < end; line++) {
        work->marks.count = 0;
        bool marked = line >= end - work->depth;
        for (position at = {line, 0}; marked && at.offset < (int64_t)planner->front.width; at.offset++)
            if (!(work->tiled ? mark_tiles(work, far, at, end) : mark_symbols(work, far, at)))
                return false;
        uint32_t flags = (line + 1 == end ? LINE_LAST : 0) |
                         (marked && far && planner->front.gains != GAINS_NONE ? LINE_SHARED : 0);
        uint32_t kind = frontier_marked_line(&planner->front, planner->line_kinds.at[line], flags,
                                             work->marks.at, work->marks.count);
        if (kind == NO_ID || !LIST_PUSH(planner->front.ctx, kinds, kind))
            return false;
    }
    return true;
}

static bool list_ends(marker *work, mirror *found) {
    work->depth = MAX(work->clauses.reach, 1);
    int64_t lines = work->clauses.sweep.lines, both = work->tiled ? lines : lines + work->depth;
    int64_t near_end = both / 2, far_end = both - near_end;
    found->fork = near_end - work->depth;
    return found->fork >= 0 && far_end < lines &&
           list_end(work, false, found->fork, near_end, &found->near_kinds) &&
           list_end(work, true, found->fork, far_end, &found->far_kinds);
}

/* The far end's last lines are the near end's in reverse. */
static bool list_folded_end(mask_maker *maker, bool far, int64_t fork, int64_t end, word_list *kinds) {
    for (int64_t line = fork; line < end; line++) {
        int64_t noted = far ? end - 1 - line : line - fork;
        uint32_t kind = masks_line(maker, line, end, noted < maker->reach ? (uint32_t)noted : NO_ID);
        if (kind == NO_ID || !LIST_PUSH(maker->clauses->ctx, kinds, kind))
            return false;
    }
    return true;
}

/* False without a failure if the ends of the other mirror cannot be folded. */
static bool list_folded_ends(mask_maker *maker, mirror *found) {
    int64_t lines = maker->clauses->sweep.lines, both = maker->tiled ? lines : lines + maker->reach;
    int64_t near_end = both / 2, far_end = both - near_end;
    found->fork = near_end - maker->reach;
    if (found->fork < 0 || far_end >= lines)
        return false;
    uint32_t last = masks_line(maker, near_end - 1, lines, NO_ID);
    if (last != NO_ID && masks_line_is_its_state(maker) &&
        masks_line(maker, far_end - 1, lines, NO_ID) == last) {
        found->unmarked = true;
        found->fork = near_end;
        return near_end == far_end || LIST_PUSH(maker->clauses->ctx, &found->near_kinds, last);
    }
    return context_ok(maker->clauses->ctx) && masks_add_record(maker) &&
           list_folded_end(maker, false, found->fork, near_end, &found->near_kinds) &&
           list_folded_end(maker, true, found->fork, far_end, &found->far_kinds);
}

/* Gives the planner the stencil's kinds of line in place of the machine's. */
static bool adopt_lines(pass_planner *planner, const word_list *kinds) {
    size_t count = intern_count(&planner->folded.kinds);
    if (!LIST_RESERVE(planner->front.ctx, &planner->kind_uses, count))
        return false;
    planner->kind_uses.count = count;
    memset(planner->kind_uses.at, 0, count * sizeof *planner->kind_uses.at);
    for (size_t line = 0; line < kinds->count; line++)
        planner->kind_uses.at[planner->line_kinds.at[line] = kinds->at[line]]++;
    return true;
}

/* If the lines mirror too, it folds only where it can keep that shortcut. */
static bool fold(pass_planner *planner, clause_set *clauses, folding folds, bool mirrors, mirror *found) {
    const frontier *front = &planner->front;
    const problem *question = machine_problem(front->compiled);
    if (folds == FOLD_NEVER || front->gains != GAINS_NONE || front->width < NARROWEST_FOLD ||
        !masks_may_serve(question, front->how, clauses->sweep.by_columns))
        return false;
    mask_maker maker;
    word_list kinds = {0};
    bool ok = masks_open(&maker, question, clauses, 2 * MAX((front->width - 1) / 4, 1), &planner->folded) &&
              clauses_map_onto(clauses, (motion){.flips_offsets = true}, clauses);
    for (int64_t line = 0; ok && line < clauses->sweep.lines; line++)
        ok = LIST_PUSH(front->ctx, &kinds, masks_line(&maker, line, clauses->sweep.lines, NO_ID)) &&
             context_ok(front->ctx);
    ok = ok &&
         (folds == FOLD_ALWAYS || clauses->sweep.offsets_wrap ||
          folded_middle_bits(&planner->folded) <= MOST_FOLDED_MIDDLE_BITS) &&
         (!mirrors || list_folded_ends(&maker, found)) && adopt_lines(planner, &kinds);
    masks_close(&maker);
    LIST_FREE(front->ctx, &kinds);
    if (!ok) {
        intern_free(front->ctx, &planner->folded.kinds);
        planner->folded = (stencil){0};
    }
    return ok;
}

bool mirror_find(pass_planner *planner, folding folds, mirror *found) {
    ways_context *ctx = planner->front.ctx;
    const machine *compiled = planner->front.compiled;
    if (machine_order(compiled)->lines_wrap || !prices_ignore_position(&planner->front))
        return false;
    marker work = {.planner = planner, .tiled = machine_problem(compiled)->model->family == FAMILY_TILES};
    bool local = clauses_find(ctx, compiled, &work.clauses);
    bool ok = local && clauses_map_onto(&work.clauses, (motion){.flips_lines = true}, &work.clauses);
    if (local && context_ok(ctx) && !fold(planner, &work.clauses, folds, ok, found))
        ok = ok && context_ok(ctx) && list_ends(&work, found);
    for (uint32_t bit = 0; ok && bit < intern_count(&work.shared); bit++)
        frontier_add_mark(&planner->front, bit, part_touched_by(work.sides[bit]));
    clauses_free(&work.clauses);
    intern_free(ctx, &work.shared);
    LIST_FREE(ctx, &work.marks);
    placements_free(ctx, &work.tiles);
    return ok;
}

static bool add_end(pass_planner *planner, const word_list *kinds, const layout *shape, pass_list *passes) {
    for (size_t k = 0; k < kinds->count; k++)
        if (!planner_add_line(planner, kinds->at[k], &shape, passes))
            return false;
    return true;
}

bool mirror_add_ends(pass_planner *planner, const mirror *found, const layout *shape,
                     pass_schedule *schedule) {
    size_t usual = planner->front.most_states, widest = 0;
    for (size_t k = 0; k < planner->passes.count; k++)
        widest = MAX(widest, planner->passes.at[k]->widest);
    planner->front.most_states = MIN(usual, MOST_GROWTH * widest + FEW_STATES);
    bool alike = found->unmarked || (found->near_kinds.count == found->far_kinds.count &&
                                     !memcmp(found->near_kinds.at, found->far_kinds.at,
                                             found->far_kinds.count * sizeof(uint32_t)));
    schedule->trunk_is_far_end = found->unmarked;
    schedule->mirrored = true;
    bool ok = add_end(planner, &found->near_kinds, shape, &schedule->near_end) &&
              (alike || add_end(planner, &found->far_kinds, shape, &schedule->far_end));
    planner->front.most_states = usual;
    return ok && prices_ignore_position(&planner->front);
}
