#include "compile/machine/step/steps.h"

#include "base/table/search.h"
#include "compile/shape.h"

#include <stdlib.h>

static bool holds(box area, position at) {
    return at.line >= area.first.line && at.line <= area.last.line && at.offset >= area.first.offset &&
           at.offset <= area.last.offset;
}

static void narrow_allowed(step_table *self, uint32_t set) {
    uint32_t both = term_set_combine(&self->rules->store, SET_BOTH, self->step_words.at[STEP_ALLOWED], set);
    self->step_words.at[STEP_ALLOWED] = both;
}

/* Whether the instance demands nothing else. */
static bool narrow_by_instance(step_table *self, term whole, position at) {
    terms *store = &self->rules->store;
    whole = term_join_two(store, TERM_ALL, whole, TERM_TRUE);
    term_node all = term_conjuncts(store, &whole);
    bool enforced = true;
    for (size_t k = 0; k < all.count && whole != TERM_TRUE; k++) {
        term_node part = term_open(store, all.operands[k]);
        bool here = part.kind == TERM_IN && part.operands[0] == term_leaf(store, TERM_CELL, at.offset, 0);
        if (here)
            narrow_allowed(self, (uint32_t)part.a);
        enforced &= here;
    }
    return enforced;
}

/* What a purely local rule demands of this very cell is known before any state is seen. The step enforces it,
 * and the births that are left are more often those of other cells. */
static term narrow_by_births(step_table *self, const feed *from, term born, position at) {
    terms *store = &self->rules->store;
    term_node births = term_open(store, born);
    if (from->kind != FEED_EVERY || term_facts_of(store, from->members.template).offsets)
        return born;
    size_t base = term_base(store);
    for (size_t k = 0; k < births.count; k++)
        if (!narrow_by_instance(self, instance_fill(self->rules, from->members.template, births.operands[k]),
                                at))
            term_push(store, births.operands[k]);
    return term_make(store, TERM_LIST, 0, 0, 0, base);
}

static bool push_entry(step_table *self, size_t owner, uint32_t index, position at) {
    const feed *from = &self->rules->feeds.at[index];
    bool last = from->slot == NO_ID && at.line == from->area.last.line && at.offset == from->area.last.offset;
    uint32_t entry[ENTRY_WORDS] = {[ENTRY_FEED] = index, [ENTRY_LAST] = last};
    if (from->kind == FEED_ORDER) {
        const array *word = self->rules->question->bindings[from->node->index].array;
        entry[ENTRY_DETAIL] = problem_find_symbol(self->rules->question, array_at(word, at.line + 1, 1));
    } else if (from->connections) {
        entry[ENTRY_DETAIL] = connections_describe(from->connections, at);
    } else if (from->kind == FEED_CARRY) {
        entry[ENTRY_DETAIL] = carry_births(self->rules, owner, at.line);
    } else if (feed_is_family(from->kind)) {
        term born = instances_born(self->rules, owner, index, at.line);
        entry[ENTRY_DETAIL] = narrow_by_births(self, &self->rules->feeds.at[index], born, at);
    }
    return LIST_APPEND(self->rules->ctx, &self->action_words, entry, ENTRY_WORDS);
}

static bool push_residual(step_table *self, uint32_t owner, position at, bool blocked) {
    const residual *own = &self->rules->residuals.at[owner];
    if (at.line < own->first_line || at.line > own->last_line)
        return true;
    uint32_t head[ACTION_HEAD] = {residual_field(self->rules, owner), (uint32_t)at.offset, blocked, NO_TERM};
    word_list *action = &self->action_words;
    action->count = 0;
    if (!LIST_APPEND(self->rules->ctx, action, head, ACTION_HEAD))
        return false;
    for (size_t k = 0; k < own->feeds.count; k++)
        if (holds(self->rules->feeds.at[own->feeds.at[k]].area, at) &&
            !push_entry(self, owner, own->feeds.at[k], at))
            return false;
    action->at[ACTION_FIXED_CELL] = fixed_cell_find(self->rules, owner, at);
    /* A piece's demands all go to other fields at once, so its residual has no cells to rename. */
    bool moves =
        own->rule != THE_PIECES && own->moving.count &&
        bsearch(&head[ACTION_OFFSET], own->moving.at, own->moving.count, sizeof(uint32_t), compare_words);
    if (!moves && action->count == ACTION_HEAD && action->at[ACTION_FIXED_CELL] == NO_TERM)
        return true;
    return LIST_PUSH(self->rules->ctx, &self->step_words,
                     intern_add(self->rules->ctx, &self->actions, action->at, action->count));
}

static int64_t tile_reach(const step_table *self) {
    int64_t reach = 0;
    for (size_t k = 0; k < self->rules->question->tiles.count; k++) {
        const tile *shape = &self->rules->question->tiles.at[k];
        reach = MAX(reach, (self->rules->sweep.by_columns ? shape->width : shape->height) - 1);
    }
    return reach;
}

/* How many of the first lines can reach back over the seam. */
static int64_t seam_lines(const step_table *self) {
    int64_t lines = 1 + tile_reach(self);
    for (size_t p = 0; p < self->rules->question->pieces.count; p++)
        for (size_t a = 0; a < self->rules->question->pieces.at[p].attacks.count; a++) {
            int64_t reach =
                shape_attack_reach(&self->rules->sweep, self->rules->question->pieces.at[p].attacks.at[a]);
            lines = MAX(lines, reach == INT64_MAX ? 0 : reach);
        }
    return lines;
}

/* A list with, for each placement, a list of its symbol and its cells but this one. */
static term describe_tiles(step_table *self, position at) {
    terms *store = &self->rules->store;
    if (!placements_at(self->rules->ctx, self->rules->question, &self->rules->sweep, at, &self->tiles))
        return TERM_FALSE;
    int64_t reach = tile_reach(self);
    size_t base = term_base(store);
    for (size_t t = 0; t < self->tiles.tiles.count; t++) {
        placement laid = self->tiles.tiles.at[t];
        size_t own = term_base(store);
        term_push(store, term_integer(store, laid.symbol));
        for (size_t k = 1; k < laid.count; k++) {
            position to = self->tiles.cells.at[laid.first + k];
            int64_t ahead = to.line - at.line;
            term_push(store, ahead > reach
                                 ? fixed_cell_name(self->rules, THE_TILES, to)
                                 : term_leaf(store, TERM_CELL, to.offset, ahead - (to.offset <= at.offset)));
        }
        term_push(store, term_make(store, TERM_LIST, 0, 0, 0, own));
    }
    return term_make(store, TERM_LIST, 0, 0, 0, base);
}

static void narrow_by_pins(step_table *self, position at) {
    const pin *pins = self->rules->pins.at;
    size_t count = self->rules->pins.count;
    for (size_t next = LOWER_BOUND(k, count, position_before(pins[k].at, at));
         next < count && !position_before(at, pins[next].at); next++)
        narrow_allowed(self, pins[next].set);
}

static bool spans_lines(const residual_set *rules, const residual *own) {
    return own->rule != THE_PIECES && own->moving.count >= WIDE_LINE &&
           (int64_t)own->moving.count == rules->sweep.width;
}

static void list_touched(step_table *self, const uint32_t *words, size_t count, bool usual,
                         word_list *touched) {
    ways_context *ctx = self->rules->ctx;
    (void)LIST_PUSH(ctx, touched, cells_field(words[STEP_OFFSET]));
    for (size_t k = STEP_HEAD; k < count; k++) {
        uint32_t owner = intern_words(&self->actions, words[k])[ACTION_FIELD];
        const residual *own = field_residual(self->rules, owner);
        (void)LIST_PUSH(ctx, touched, owner);

        bool silent = own->keeps_demands || (own->rule == THE_PIECES && own->offset != words[STEP_OFFSET]);
        silent |= usual && spans_lines(self->rules, own);
        for (size_t n = 0; !silent && n < own->moving.count; n++)
            (void)LIST_PUSH(ctx, touched, cells_field(own->moving.at[n]));
    }
    for (size_t k = 0; k < self->rules->beam_offsets.count; k++)
        (void)LIST_PUSH(
            ctx, touched,
            cells_field((words[STEP_OFFSET] + self->rules->beam_offsets.at[k]) % self->rules->sweep.width));
    for (uint32_t k = 1; self->touches_all && k < residual_field(self->rules, self->rules->residuals.count);
         k++)
        (void)LIST_PUSH(ctx, touched, k);
    term_node tiles = term_open(&self->rules->store, words[STEP_TILES]);
    for (size_t t = 0; t < tiles.count; t++) {
        term_node laid = term_open(&self->rules->store, tiles.operands[t]);
        for (size_t k = 1; k < laid.count; k++)
            (void)LIST_PUSH(ctx, touched, cells_field(term_open(&self->rules->store, laid.operands[k]).a));
    }
}

/* NULL on failure. */
static const uint32_t *keep_touched(step_table *self, const uint32_t *words, size_t count, bool usual,
                                    size_t *kept) {
    word_list *touched = &self->action_words;
    touched->count = 0;
    list_touched(self, words, count, usual, touched);
    if (!context_ok(self->rules->ctx))
        return NULL;
    *kept = sort_distinct_words(touched->at, touched->count);
    return arena_copy(self->rules->ctx, &self->pool, touched->at, *kept, sizeof *touched->at);
}

static bool add_kind(step_table *self, const uint32_t *words, size_t count) {
    uint32_t own[ACTION_HEAD] = {cells_field(words[STEP_OFFSET]), words[STEP_OFFSET], words[STEP_BLOCKED],
                                 words[STEP_FIXED_CELL]};
    step_kind kind = {.own_action = intern_add(self->rules->ctx, &self->actions, own, ACTION_HEAD)};
    kind.usual = kind.touched = keep_touched(self, words, count, false, &kind.touched_count);
    kind.usual_count = kind.touched_count;
    if (self->rules->condenses && self->rules->sweep.width >= WIDE_LINE)
        kind.usual = keep_touched(self, words, count, true, &kind.usual_count);
    return context_ok(self->rules->ctx) && LIST_PUSH(self->rules->ctx, &self->kinds, kind);
}

static uint32_t describe_step(step_table *self, position at) {
    ways_context *ctx = self->rules->ctx;
    bool blocked = false, tiled = self->rules->question->model->family == FAMILY_TILES;
    if (!residuals_tick(self->rules) ||
        !problem_blocked(ctx, self->rules->question, order_cell(&self->rules->sweep, at), &blocked))
        return NO_ID;
    uint32_t head[STEP_HEAD] = {(uint32_t)at.offset, blocked, self->rules->store.all_symbols,
                                tiled && !blocked ? describe_tiles(self, at) : TERM_FALSE,
                                fixed_cell_find(self->rules, THE_TILES, at)};
    self->step_words.count = 0;
    if (!LIST_APPEND(ctx, &self->step_words, head, STEP_HEAD))
        return NO_ID;
    narrow_by_pins(self, at);
    const word_list *acting = &self->residuals_at[at.offset];
    for (size_t k = 0; k < acting->count; k++)
        if (!push_residual(self, acting->at[k], at, blocked))
            return NO_ID;
    uint32_t step =
        context_ok(ctx) ? intern_add(ctx, &self->words, self->step_words.at, self->step_words.count) : NO_ID;
    return step == self->kinds.count && !add_kind(self, self->step_words.at, self->step_words.count) ? NO_ID
                                                                                                     : step;
}

uint32_t steps_find(step_table *self, position at) {
    const zone *repeating = zones_at(&self->repeats, at.line);
    if (!repeating || !context_ok(self->rules->ctx))
        return describe_step(self, at);
    int64_t phase = (at.line - repeating->first) % self->repeats.period;
    uint32_t which = (uint32_t)(repeating - self->repeats.repeating.at);
    uint32_t step = memo_get(&self->repeated, which, (uint32_t)phase, (uint32_t)at.offset);
    if (step != NO_ID)
        return step;
    step = describe_step(self, (position){repeating->first + phase, at.offset});
    return step != NO_ID && memo_put(self->rules->ctx, &self->repeated, which, (uint32_t)phase,
                                     (uint32_t)at.offset, step)
               ? step
               : NO_ID;
}

bool steps_init(step_table *self) {
    const residual_set *rules = self->rules;
    self->residuals_at = memory_new(rules->ctx, (size_t)rules->sweep.width, sizeof *self->residuals_at);
    if (!self->residuals_at)
        return false;
    for (uint32_t k = 0; k < rules->residuals.count; k++)
        for (size_t n = 0; n < rules->residuals.at[k].offsets.count; n++)
            (void)LIST_PUSH(rules->ctx, &self->residuals_at[rules->residuals.at[k].offsets.at[n]], k);
    /* What crosses the seam names the last lines, and their steps must know of it whenever they are made. */
    int64_t early = rules->sweep.lines_wrap ? MIN(seam_lines(self), rules->sweep.lines) : 0;
    for (position at = {0, 0}; at.line < early && context_ok(rules->ctx); at.line++)
        for (at.offset = 0; at.offset < rules->sweep.width && context_ok(rules->ctx); at.offset++)
            steps_find(self, at);
    return context_ok(rules->ctx);
}

void steps_free(step_table *self) {
    ways_context *ctx = self->rules->ctx;
    for (int64_t offset = 0; self->residuals_at && offset < self->rules->sweep.width; offset++)
        LIST_FREE(ctx, &self->residuals_at[offset]);
    MEMORY_FREE_ALL(ctx, self->residuals_at, self->kinds.at, self->step_words.at, self->action_words.at);
    intern_free(ctx, &self->words);
    intern_free(ctx, &self->actions);
    memo_free(ctx, &self->repeated);
    placements_free(ctx, &self->tiles);
    arena_free(ctx, &self->pool);
    zones_free(ctx, &self->repeats);
    alike_free(ctx, &self->alike);
}
