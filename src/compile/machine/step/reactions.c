#include "compile/machine/step/reactions.h"

enum { LARGEST_GAIN = INT32_MAX };

/* With fewer symbols, it takes longer to find that two reactions are alike than to work both out. */
enum { FEWEST_FRAMED_SYMBOLS = 3 };

void reactions_forget(reaction_table *self) {
    ways_context *ctx = self->rules->ctx;
    memo_free(ctx, &self->row_starts);
    memo_free(ctx, &self->by_value);
    intern_free(ctx, &self->frames);
    LIST_FREE(ctx, &self->all, &self->pushes, &self->rows);
    *self = (reaction_table){.rules = self->rules, .steps = self->steps, .special = self->special};
}

static bool is_push(const terms *store, term t) {
    term_node node = term_open(store, t);
    return (node.kind == TERM_IN || node.kind == TERM_BEAM) &&
           term_kind_of(store, node.operands[0]) == TERM_CELL;
}

/* Adds a demand on one cell to the result's others at that offset. */
static void add_push(reaction_table *self, reaction *result, term demand) {
    terms *store = &self->rules->store;
    uint32_t offset = (uint32_t)term_open(store, term_open(store, demand).operands[0]).a;
    for (size_t k = result->first_push + result->push_count; k > result->first_push; k -= 2) {
        if (self->pushes.at[k - 2] != offset)
            continue;
        self->pushes.at[k - 1] = term_join_two(store, TERM_ALL, self->pushes.at[k - 1], demand);
        return;
    }
    if (LIST_PUSH(self->rules->ctx, &self->pushes, offset) &&
        LIST_PUSH(self->rules->ctx, &self->pushes, demand))
        result->push_count += 2;
}

/* Sorts a residual's new demands: a fault, those on one cell, and the rest. */
static void settle(reaction_table *self, const residual *own, term whole, reaction *result) {
    terms *store = &self->rules->store;
    if (term_kind_of(store, whole) != TERM_ALL)
        whole = term_join_two(store, TERM_ALL, whole, TERM_TRUE);
    term_node all = term_conjuncts(store, &whole);
    size_t base = term_base(store);
    for (size_t k = 0; k < all.count; k++) {
        if (term_kind_of(store, all.operands[k]) == TERM_FAULT)
            result->fault = all.operands[k];
        else if (!own->keeps_demands && is_push(store, all.operands[k]))
            add_push(self, result, all.operands[k]);
        else
            term_push(store, all.operands[k]);
    }
    result->next = term_base(store) - base == all.count ? term_drop(store, base, whole)
                                                        : term_join(store, TERM_ALL, base);
}

/* A tiling's field of cells is the sorted list of its covered cells, or TERM_TRUE for none. */
static term uncover(reaction_table *self, const uint32_t *action, term covered, int32_t *times_covered) {
    terms *store = &self->rules->store;
    term_node cells = term_open(store, covered);
    size_t base = term_base(store);
    for (size_t k = 0; k < cells.count; k++) {
        term_node where = term_open(store, cells.operands[k]);
        if (cells.operands[k] == action[ACTION_FIXED_CELL] || (where.kind == TERM_CELL && where.b == 0))
            ++*times_covered;
        else
            term_push(store, where.kind == TERM_CELL ? term_leaf(store, TERM_CELL, where.a, where.b - 1)
                                                     : cells.operands[k]);
    }
    store->stack.count = base + sort_distinct_words(store->stack.at + base, term_base(store) - base);
    return term_base(store) == base ? TERM_TRUE : term_make(store, TERM_LIST, 0, 0, 0, base);
}

/* For a field of cells, `gain` tells of the step's own cell: the set that it may hold, or how often it is
 * covered. */
static void advance_cells(reaction_table *self, uint32_t action, term t, reaction *result) {
    terms *store = &self->rules->store;
    if (self->rules->question->model->family == FAMILY_TILES) {
        result->next = uncover(self, intern_words(&self->steps->actions, action), t, &result->gain);
        return;
    }
    term_node all = term_conjuncts(store, &t);
    size_t base = term_base(store);
    result->gain = (int32_t)store->all_symbols;
    for (size_t k = 0; k < all.count; k++) {
        term_node part = term_open(store, all.operands[k]);
        term_node where = part.count ? term_open(store, part.operands[0]) : (term_node){.b = 1};
        if (where.b != 0) {
            term_push(store,
                      residual_advance(self->rules, &self->steps->actions, action, all.operands[k], NO_ID));
            continue;
        }
        result->gain = (int32_t)term_set_combine(store, SET_BOTH, (uint32_t)result->gain, (uint32_t)part.a);
        if (part.kind == TERM_BEAM)
            add_push(self, result, pieces_beam(self->rules, where.a, (uint32_t)part.a, part.b, true));
    }
    result->next = term_join(store, TERM_ALL, base);
}

static void add_fork(reaction_table *self, term part, reaction *result) {
    term factor, rest = term_split(&self->rules->store, OP_MULTIPLY, part, &factor);
    if (part != TERM_FALSE && LIST_PUSH(self->rules->ctx, &self->pushes, factor) &&
        LIST_PUSH(self->rules->ctx, &self->pushes, rest))
        result->push_count += 2;
}

/* What a sum has gained goes its own way, and so do the summands that the cell has made. */
static void fork_sum(reaction_table *self, term before, reaction *result) {
    term gained, made;
    result->next = term_split(&self->rules->store, OP_ADD, result->next, &gained);
    result->next = term_shared_summands(&self->rules->store, result->next, before, &made);
    add_fork(self, gained, result);
    add_fork(self, made, result);
}

/* Takes what is now known of a weight or a goal out of its term. */
static void settle_value(reaction_table *self, duty_role role, term whole, reaction *result) {
    terms *store = &self->rules->store;
    result->next = whole;
    if (term_kind_of(store, whole) == TERM_FAULT) {
        result->fault = whole;
        result->next = role == DUTY_WEIGHT ? TERM_TRUE : TERM_FALSE;
    } else if (role == DUTY_SCORE) {
        result->next = term_without_constant(store, whole, &result->score);
    } else if (role == DUTY_WEIGHT) {
        result->next = term_split(store, OP_MULTIPLY, whole, &result->factor);
    }
}

/* A rising total may gain only what it is sure to keep: nothing of 5 - x[i+1], if that cell may hold 5. */
static term without_gain(terms *store, term whole, int64_t *gain) {
    term rest = term_without_constant(store, whole, gain);
    int64_t sure = term_facts_of(store, whole).range.least;
    if (sure < 0 || (*gain >= 0 && *gain <= sure))
        return rest;
    *gain = sure;
    size_t base = term_base(store);
    term_push(store, whole);
    return term_sum(store, -sure, base);
}

static bool work_out(reaction_table *self, uint32_t action, term t, uint32_t symbol, reaction *result) {
    size_t index = intern_words(&self->steps->actions, action)[ACTION_FIELD];
    *result = (reaction){
        .fault = NO_TERM, .code = NO_ID, .factor = TERM_TRUE, .first_push = (uint32_t)self->pushes.count};
    const residual *own = field_residual(self->rules, index);
    int64_t gain = 0;
    term next = own ? residual_advance(self->rules, &self->steps->actions, action, t, symbol) : NO_TERM;
    if (!own) {
        advance_cells(self, action, t, result);
    } else if (index == self->special.tally) {
        result->next = without_gain(&self->rules->store, next, &gain);
        result->gain = (int32_t)gain;
    } else if (own->role != DUTY_RULE) {
        settle_value(self, own->role, next, result);
        if (index == self->special.forked && result->next != TERM_TRUE)
            fork_sum(self, t, result);
    } else {
        settle(self, own, next, result);
        result->next = index == self->special.different && result->next == t ? TERM_FALSE : result->next;
    }
    if (own && (gain > LARGEST_GAIN || gain < -LARGEST_GAIN))
        return fail_at(self->rules->ctx, WAYS_LIMIT, own->where,
                       "this total changes by too much in one step");
    return residuals_tick(self->rules);
}

static bool can_number(const reaction_table *self, size_t count) {
    return count < NO_ID - ROW_SYMBOLS ||
           fail_at(self->rules->ctx, WAYS_LIMIT, self->rules->question->model->shape,
                   "this makes more steps than can be numbered in memory");
}

uint32_t reactions_row(reaction_table *self, uint32_t action, term t, uint32_t row, size_t count) {
    ways_context *ctx = self->rules->ctx;
    uint32_t first = memo_get(&self->row_starts, action, t, row);
    if (first != NO_ID)
        return first;
    first = (uint32_t)self->rows.count;
    if (!can_number(self, first) || !LIST_RESERVE(ctx, &self->rows, first + count) ||
        !memo_put(ctx, &self->row_starts, action, t, row, first))
        return NO_ID;
    self->rows.count += count;
    return first;
}

/* The value that the term's carried definition takes next, if the reaction depends on nothing else but the
 * term's frame; or NO_TERM. A die of ten sides then takes ten squares to one reaction. */
static term deciding_value(reaction_table *self, reacting *asked, uint32_t symbol) {
    residual_set *rules = self->rules;
    if (asked->frame == NO_ID || symbol == NO_ID)
        return NO_TERM;
    const uint32_t *action = intern_words(&self->steps->actions, asked->action);
    if (!asked->frame) {
        bool suits = rules->carry.count && rules->condenses &&
                     rules->store.symbols.count >= FEWEST_FRAMED_SYMBOLS &&
                     intern_length(&self->steps->actions, asked->action) == ACTION_HEAD + ENTRY_WORDS &&
                     action[ACTION_FIELD] != self->special.forked;
        uint32_t frame =
            suits ? carry_frame(rules, &self->frames, asked->value, action + ACTION_HEAD, &asked->carried)
                  : NO_ID;
        asked->frame = frame + (frame != NO_ID);
    }
    return asked->frame == NO_ID
               ? NO_TERM
               : term_filled(&rules->store, asked->carried.line, asked->carried.window, symbol);
}

bool reactions_fill(reaction_table *self, reacting *asked, uint32_t symbol, uint32_t entry) {
    ways_context *ctx = self->rules->ctx;
    term next = deciding_value(self, asked, symbol);
    uint32_t index = next == NO_TERM ? NO_ID : memo_get(&self->by_value, asked->action, asked->frame, next);
    if (index == NO_ID) {
        index = (uint32_t)self->all.count;
        if (!LIST_RESERVE(ctx, &self->all, (size_t)index + 1) ||
            !work_out(self, asked->action, asked->value, symbol, &self->all.at[index]) ||
            (next != NO_TERM && !memo_put(ctx, &self->by_value, asked->action, asked->frame, next, index)))
            return false;
        self->all.count++;
    }
    self->rows.at[entry] = index + 1;
    return true;
}
