/* The kind of step at a cell: everything that the cell's place decides, as words. Equal words are one kind,
 * so cells that read equal input share all their work. */
#include "compile/ground/grounding.h"

#include <stdlib.h>

static bool holds(box area, position at) {
    return at.line >= area.first.line && at.line <= area.last.line && at.offset >= area.first.offset &&
           at.offset <= area.last.offset;
}

static bool push_words(ways_context *ctx, word_list *list, const uint32_t *words, size_t count) {
    for (size_t k = 0; k < count; k++)
        if (!LIST_PUSH(ctx, list, words[k]))
            return false;
    return true;
}

/* The cell's TERM_FIXED_CELL if the lane names it so, else NO_TERM. */
static term fixed_name(machine *rules, size_t lane, position at) {
    if (!intern_count(&rules->fixed_cells))
        return NO_TERM;
    uint32_t key[] = {(uint32_t)lane, (uint32_t)at.offset, (uint32_t)at.line, (uint32_t)(at.line >> 32)};
    return intern_find(&rules->fixed_cells, key, COUNT_OF(key)) == NO_ID
               ? NO_TERM
               : term_leaf(&rules->store, TERM_FIXED_CELL, at.offset, at.line);
}

term machine_name_fixed(machine *rules, size_t lane, position at) {
    uint32_t key[] = {(uint32_t)lane, (uint32_t)at.offset, (uint32_t)at.line, (uint32_t)(at.line >> 32)};
    intern_add(rules->ctx, &rules->fixed_cells, key, COUNT_OF(key));
    return term_leaf(&rules->store, TERM_FIXED_CELL, at.offset, at.line);
}

static void narrow_allowed(machine *rules, uint32_t set) {
    uint32_t both = term_set_combine(&rules->store, SET_BOTH, rules->words.at[STEP_ALLOWED], set);
    rules->words.at[STEP_ALLOWED] = both;
}

/* Whether the instance demands nothing else. */
static bool narrow_by_instance(machine *rules, term whole, position at) {
    terms *store = &rules->store;
    whole = term_join_two(store, TERM_ALL, whole, TERM_TRUE);
    term_node all = term_conjuncts(store, &whole);
    bool enforced = true;
    for (size_t k = 0; k < all.count && whole != TERM_TRUE; k++) {
        term_node part = term_open(store, all.operands[k]);
        bool here = part.kind == TERM_IN && part.operands[0] == term_leaf(store, TERM_CELL, at.offset, 0);
        if (here)
            narrow_allowed(rules, (uint32_t)part.a);
        enforced &= here;
    }
    return enforced;
}

/* What a purely local rule demands of this very cell is known before any state is seen. The step enforces it,
 * and the births that are left are more often those of other cells. */
static term narrow_by_births(machine *rules, const feed *from, term born, position at) {
    terms *store = &rules->store;
    term_node births = term_open(store, born);
    if (from->kind != FEED_EVERY || term_facts_of(store, from->members.template).offsets)
        return born;
    size_t base = term_base(store);
    for (size_t k = 0; k < births.count; k++)
        if (!narrow_by_instance(rules, instance_fill(rules, from->members.template, births.operands[k]), at))
            term_push(store, births.operands[k]);
    return term_make(store, TERM_LIST, 0, 0, 0, base);
}

static bool push_entry(machine *rules, size_t lane, uint32_t index, position at) {
    const feed *from = &rules->feeds.at[index];
    bool last = from->slot == NO_ID && at.line == from->area.last.line && at.offset == from->area.last.offset;
    uint32_t entry[ENTRY_WORDS] = {[ENTRY_FEED] = index, [ENTRY_LAST] = last};
    if (from->kind == FEED_ORDER) {
        const array *word = rules->question->bindings[from->node->index].array;
        entry[ENTRY_DETAIL] = problem_find_symbol(rules->question, array_at(word, at.line + 1, 1));
    } else if (from->kind >= FEED_EVERY) {
        term born = instances_born(rules, lane, index, at.line);
        entry[ENTRY_DETAIL] = narrow_by_births(rules, &rules->feeds.at[index], born, at);
    }
    return push_words(rules->ctx, &rules->action_words, entry, ENTRY_WORDS);
}

static bool push_lane(machine *rules, uint32_t lane, position at, bool blocked) {
    const field *own = &rules->fields.at[lane];
    if (at.line < own->first_line || at.line > own->last_line)
        return true;
    uint32_t head[ACTION_HEAD] = {lane, (uint32_t)at.offset, blocked, NO_TERM};
    word_list *action = &rules->action_words;
    action->count = 0;
    if (!push_words(rules->ctx, action, head, ACTION_HEAD))
        return false;
    for (size_t k = 0; k < own->feeds.count; k++)
        if (holds(rules->feeds.at[own->feeds.at[k]].area, at) &&
            !push_entry(rules, lane, own->feeds.at[k], at))
            return false;
    action->at[ACTION_FIXED_CELL] = fixed_name(rules, lane, at);
    /* A piece's demands all go to other fields at once, so its lane has no cells to rename. */
    bool moves =
        own->rule != SIZE_MAX && own->moving.count &&
        bsearch(&head[ACTION_OFFSET], own->moving.at, own->moving.count, sizeof(uint32_t), compare_words);
    if (!moves && action->count == ACTION_HEAD && action->at[ACTION_FIXED_CELL] == NO_TERM)
        return true;
    return LIST_PUSH(rules->ctx, &rules->words,
                     intern_add(rules->ctx, &rules->actions, action->at, action->count));
}

static int64_t tile_reach(const machine *rules) {
    int64_t reach = 0;
    for (size_t k = 0; k < rules->question->tiles.count; k++) {
        const tile *shape = &rules->question->tiles.at[k];
        reach = MAX(reach, (rules->sweep.by_columns ? shape->width : shape->height) - 1);
    }
    return reach;
}

int64_t machine_seam_lines(const machine *rules) {
    int64_t lines = 1 + tile_reach(rules);
    for (size_t p = 0; p < rules->question->pieces.count; p++)
        for (size_t a = 0; a < rules->question->pieces.at[p].attacks.count; a++) {
            int64_t reach = shape_attack_reach(&rules->sweep, rules->question->pieces.at[p].attacks.at[a]);
            lines = MAX(lines, reach == INT64_MAX ? 0 : reach);
        }
    return lines;
}

/* A list with, for each placement, a list of its symbol and its cells but this one. */
static term describe_tiles(machine *rules, position at) {
    terms *store = &rules->store;
    if (!placements_at(rules->ctx, rules->question, &rules->sweep, at, &rules->tiles))
        return TERM_FALSE;
    int64_t reach = tile_reach(rules);
    size_t base = term_base(store);
    for (size_t t = 0; t < rules->tiles.tiles.count; t++) {
        placement laid = rules->tiles.tiles.at[t];
        size_t own = term_base(store);
        term_push(store, term_integer(store, laid.symbol));
        for (size_t k = 1; k < laid.count; k++) {
            position to = rules->tiles.cells.at[laid.first + k];
            int64_t ahead = to.line - at.line;
            term_push(store, ahead > reach
                                 ? machine_name_fixed(rules, 0, to)
                                 : term_leaf(store, TERM_CELL, to.offset, ahead - (to.offset <= at.offset)));
        }
        term_push(store, term_make(store, TERM_LIST, 0, 0, 0, own));
    }
    return term_make(store, TERM_LIST, 0, 0, 0, base);
}

static void narrow_by_pins(machine *rules, position at) {
    size_t low = 0, high = rules->pins.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (position_before(rules->pins.at[middle].at, at))
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < rules->pins.count && !position_before(at, rules->pins.at[low].at); low++)
        narrow_allowed(rules, rules->pins.at[low].set);
}

static void list_touched(machine *rules, const uint32_t *words, size_t count, word_list *touched) {
    ways_context *ctx = rules->ctx;
    (void)LIST_PUSH(ctx, touched, (uint32_t)cells_field(words[STEP_OFFSET]));
    for (size_t k = STEP_HEAD; k < count; k++) {
        uint32_t lane = intern_words(&rules->actions, words[k])[ACTION_FIELD];
        const field *own = &rules->fields.at[lane];
        (void)LIST_PUSH(ctx, touched, lane);

        bool silent = own->keeps_demands || (own->rule == SIZE_MAX && own->info.offset != words[STEP_OFFSET]);
        for (size_t n = 0; !silent && n < own->moving.count; n++)
            (void)LIST_PUSH(ctx, touched, (uint32_t)cells_field(own->moving.at[n]));
    }
    for (size_t k = 0; k < rules->beam_offsets.count; k++)
        (void)LIST_PUSH(
            ctx, touched,
            (uint32_t)cells_field((words[STEP_OFFSET] + rules->beam_offsets.at[k]) % rules->sweep.width));
    for (uint32_t k = 1; rules->nameless && k < rules->fields.count; k++)
        (void)LIST_PUSH(ctx, touched, k);
    term_node tiles = term_open(&rules->store, words[STEP_TILES]);
    for (size_t t = 0; t < tiles.count; t++) {
        term_node laid = term_open(&rules->store, tiles.operands[t]);
        for (size_t k = 1; k < laid.count; k++)
            (void)LIST_PUSH(ctx, touched,
                            (uint32_t)cells_field(term_open(&rules->store, laid.operands[k]).a));
    }
}

static bool add_kind(machine *rules, const uint32_t *words, size_t count) {
    word_list *touched = &rules->action_words;
    touched->count = 0;
    list_touched(rules, words, count, touched);
    if (!context_ok(rules->ctx))
        return false;
    touched->count = sort_distinct_words(touched->at, touched->count);
    uint32_t own[ACTION_HEAD] = {(uint32_t)cells_field(words[STEP_OFFSET]), words[STEP_OFFSET],
                                 words[STEP_BLOCKED], words[STEP_FIXED_CELL]};
    step_kind kind = {
        .touched = arena_copy(rules->ctx, &rules->pool, touched->at, touched->count, sizeof *touched->at),
        .touched_count = touched->count,
        .own_action = intern_add(rules->ctx, &rules->actions, own, ACTION_HEAD)};
    return context_ok(rules->ctx) && LIST_PUSH(rules->ctx, &rules->kinds, kind);
}

static uint32_t describe_step(machine *rules, position at) {
    ways_context *ctx = rules->ctx;
    bool blocked = false, tiled = rules->question->model->family == FAMILY_TILES;
    if (!machine_tick(rules) ||
        !problem_blocked(ctx, rules->question, order_cell(&rules->sweep, at), &blocked))
        return NO_ID;
    uint32_t head[STEP_HEAD] = {(uint32_t)at.offset, blocked, rules->store.all_symbols,
                                tiled && !blocked ? describe_tiles(rules, at) : TERM_FALSE,
                                fixed_name(rules, 0, at)};
    rules->words.count = 0;
    if (!push_words(ctx, &rules->words, head, STEP_HEAD))
        return NO_ID;
    narrow_by_pins(rules, at);
    const word_list *lanes = &rules->lanes_at[at.offset];
    for (size_t k = 0; k < lanes->count; k++)
        if (!push_lane(rules, lanes->at[k], at, blocked))
            return NO_ID;
    uint32_t step =
        context_ok(ctx) ? intern_add(ctx, &rules->steps, rules->words.at, rules->words.count) : NO_ID;
    return step == rules->kinds.count && !add_kind(rules, rules->words.at, rules->words.count) ? NO_ID : step;
}

uint32_t machine_step_at(machine *rules, position at) {
    const zone *repeating = zones_at(&rules->repeats, at.line);
    if (!repeating || !context_ok(rules->ctx))
        return describe_step(rules, at);
    int64_t phase = (at.line - repeating->first) % rules->repeats.period;
    uint32_t which = (uint32_t)(repeating - rules->repeats.repeating.at);
    uint32_t step = memo_get(&rules->repeated_steps, which, (uint32_t)phase, (uint32_t)at.offset);
    if (step != NO_ID)
        return step;
    step = describe_step(rules, (position){repeating->first + phase, at.offset});
    return step != NO_ID && memo_put(rules->ctx, &rules->repeated_steps, which, (uint32_t)phase,
                                     (uint32_t)at.offset, step)
               ? step
               : NO_ID;
}

const uint32_t *machine_touched(const machine *rules, uint32_t step, size_t *count) {
    *count = rules->kinds.at[step].touched_count;
    return rules->kinds.at[step].touched;
}
