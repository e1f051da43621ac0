/* The views of all the steps are found first. Going backwards, those that lead to the same sights and the
 * same later views are merged, and those that lead nowhere are dropped. That leaves far fewer and smaller
 * sets. */
#include "count/observe/sets.h"

#include <stdlib.h>

bool sets_start(watcher *watch, set_layer *first) {
    return watch_start(watch, &first->layer) &&
           intern_add(watch->ctx, &first->sets, &(uint32_t){0}, 1) != NO_ID;
}

void set_layer_free(ways_context *ctx, set_layer *sets) {
    view_layer_free(ctx, &sets->layer);
    intern_free(ctx, &sets->sets);
    *sets = (set_layer){0};
}

static bool find_views(watcher *watch, const view_layer *from, size_t step, view_layer *to,
                       view_steps *steps) {
    bool ok = true;
    for (; ok && from->step < step; from = to) {
        view_layer next = {0};
        ok = LIST_PUSH(watch->ctx, steps, (view_moves){0}) &&
             watch_step(watch, from, &next, &steps->at[steps->count - 1]);
        view_layer_free(watch->ctx, to);
        *to = next;
    }
    return ok;
}

static int compare_moves(const void *left, const void *right) {
    const view_move *a = left, *b = right;
    return a->seen != b->seen ? compare_words(&a->seen, &b->seen) : compare_words(&a->view, &b->view);
}

/* Sorts them, and drops the repeats and those that lead nowhere. Returns how many are left. */
static size_t settle_moves(view_move *moves, size_t count, const word_list *numbers) {
    size_t kept = 0;
    for (size_t k = 0; k < count; k++)
        moves[k].view = numbers->at[moves[k].view];
    if (count > 1)
        qsort(moves, count, sizeof *moves, compare_moves);
    for (size_t k = 0; k < count; k++)
        if (moves[k].view != NO_ID && (!kept || compare_moves(&moves[kept - 1], &moves[k])))
            moves[kept++] = moves[k];
    return kept;
}

/* `numbers` has the new number of each view after the step, or NO_ID, and gets those before it. */
static bool merge_views(ways_context *ctx, view_moves *step, word_list *numbers, bool merges) {
    view_moves merged = {.sights = step->sights};
    intern_table kinds = {0};
    word_list own = {0};
    bool ok = context_poll(ctx, "merging views", -1) && LIST_PUSH(ctx, &merged.ends, 0) &&
              LIST_RESERVE(ctx, &step->moves, 1) && LIST_RESERVE(ctx, &own, step->ends.count);
    for (uint32_t view = 0; ok && view + 1 < step->ends.count; view++) {
        view_move *moves = step->moves.at + step->ends.at[view];
        size_t count = settle_moves(moves, step->ends.at[view + 1] - step->ends.at[view], numbers);
        uint32_t number = !merges ? view : count ? intern_add(ctx, &kinds, &moves->view, 2 * count) : NO_ID;
        ok = context_ok(ctx) && LIST_PUSH(ctx, &own, number) &&
             (number != merged.ends.count - 1 || (LIST_APPEND(ctx, &merged.moves, moves, count) &&
                                                  LIST_PUSH(ctx, &merged.ends, merged.moves.count)));
    }
    SWAP(*step, merged);
    SWAP(*numbers, own);
    intern_free(ctx, &kinds);
    LIST_FREE(ctx, &merged.moves, &merged.ends, &own);
    return ok;
}

typedef struct {
    ways_context *ctx;
    word_list *reached; /* for each sight */
    word_list met;      /* the sights whose lists are not empty */
    uint64_t *marks;    /* a bit for each view, all 0 between uses */
    size_t mark_words;
    set_step *made;
} set_mover;

/* Sorts a list and drops its repeats, by marks if it holds a fair share of all the views. */
static size_t settle_set(set_mover *mover, word_list *set) {
    enum { WORDS_FOR_EACH_VIEW = 16 };
    size_t count = 0;
    if (set->count * WORDS_FOR_EACH_VIEW < mover->mark_words)
        return sort_distinct_words(set->at, set->count);
    for (size_t k = 0; k < set->count; k++)
        mover->marks[set->at[k] / 64] |= (uint64_t)1 << set->at[k] % 64;
    for (size_t word = 0; word < mover->mark_words; word++)
        for (uint64_t *bits = &mover->marks[word]; *bits; *bits &= *bits - 1)
            set->at[count++] = (uint32_t)(word * 64) + (uint32_t)__builtin_ctzll(*bits);
    return count;
}

static bool move_set(set_mover *mover, const view_moves *step, const intern_table *from, uint32_t id) {
    ways_context *ctx = mover->ctx;
    const uint32_t *views = intern_words(from, id);
    mover->met.count = 0;
    for (size_t k = 0; k < intern_length(from, id); k++)
        for (size_t at = step->ends.at[views[k]]; at < step->ends.at[views[k] + 1]; at++) {
            view_move next = step->moves.at[at];
            word_list *set = &mover->reached[next.seen];
            if ((!set->count && !LIST_PUSH(ctx, &mover->met, next.seen)) || !LIST_PUSH(ctx, set, next.view))
                return false;
        }
    for (size_t k = 0; k < mover->met.count; k++) {
        word_list *set = &mover->reached[mover->met.at[k]];
        uint32_t target = intern_add(ctx, &mover->made->to, set->at, settle_set(mover, set));
        set->count = 0;
        if (target == NO_ID || !LIST_PUSH(ctx, &mover->made->links, (transition){id, target, 1, 0}))
            return false;
    }
    return true;
}

bool sets_move(ways_context *ctx, const view_moves *step, const intern_table *from, set_step *made) {
    set_mover mover = {.ctx = ctx, .mark_words = 1, .made = made};
    for (size_t k = 0; k < step->moves.count; k++)
        mover.mark_words = MAX(mover.mark_words, step->moves.at[k].view / 64 + 1);
    mover.reached = memory_new(ctx, step->sights + 1, sizeof *mover.reached);
    mover.marks = memory_new(ctx, mover.mark_words, sizeof *mover.marks);
    bool ok = mover.reached && mover.marks;
    for (uint32_t id = 0; ok && id < intern_count(from); id++)
        ok = (id % 64 || ((!made->poll || made->poll(made->job)) && context_poll(ctx, "observing", -1))) &&
             move_set(&mover, step, from, id);
    for (size_t k = 0; mover.reached && k < step->sights; k++)
        LIST_FREE(ctx, &mover.reached[k]);
    MEMORY_FREE_ALL(ctx, mover.reached, mover.met.at, mover.marks);
    return ok;
}

bool view_steps_find(watcher *watch, const view_layer *from, size_t step, view_layer *to, view_steps *steps) {
    ways_context *ctx = watch->ctx;
    word_list numbers = {0};
    bool ends = step == watch->cells;
    bool ok = find_views(watch, from, step, to, steps) && (!ends || watch_finish(watch, to)) &&
              LIST_RESERVE(ctx, &numbers, intern_count(&to->views));
    for (uint32_t view = 0; ok && view < intern_count(&to->views); view++)
        ok = LIST_PUSH(ctx, &numbers, ends ? 0 : view);
    for (size_t k = steps->count; ok && k-- > 0;)
        ok = merge_views(ctx, &steps->at[k], &numbers, k > 0);
    LIST_FREE(ctx, &numbers);
    return ok;
}

void view_steps_free(ways_context *ctx, view_steps *steps) {
    for (size_t k = 0; k < steps->count; k++)
        LIST_FREE(ctx, &steps->at[k].moves, &steps->at[k].ends);
    LIST_FREE(ctx, steps);
}
