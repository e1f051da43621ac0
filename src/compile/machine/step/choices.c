#include "compile/machine/step/choices.h"

#include "compile/machine/step/rename.h"

#include <assert.h>
#include <stdlib.h>

enum { MOST_PARTITION_REACTIONS = 1 << 21 };

/* A residual of the state that is being expanded. */
typedef struct {
    reacting its;
    uint32_t field;
    bool rejects;              /* its term is a condition */
    uint32_t row, first_entry; /* its reactions to a row of symbols lie together */
} consulted_residual;

struct deriver {
    ways_context *ctx;
    residual_set *rules;
    terms *store;
    const step_table *steps;
    field_table *fields;
    intern_table *prices;
    reaction_table reactions;
    memo_table narrowings, products;

    /* Of the call in hand. */
    const uint32_t *step;
    const step_kind *kind;
    bool unusual;
    packed_state state;
    field_change own; /* of the field of the step's own offset, whatever the choice */
    reaction cells;   /* which gave that, and passes its beams on */
    int64_t score;    /* these are of the choice in hand */
    term factor;
    uint32_t first_fork, fork_end; /* in `pushes` */
    LIST(consulted_residual) consulted;
    LIST(field_change) changed, kept;
    word_list places; /* of each field in `changed` */
    LIST(machine_move) moves;
    renamer names;
};

deriver *deriver_new(step_table *steps, field_table *fields, intern_table *prices, special_fields special) {
    residual_set *rules = steps->rules;
    deriver *self = memory_new(rules->ctx, 1, sizeof *self);
    if (self)
        *self = (deriver){rules->ctx,
                          rules,
                          &rules->store,
                          steps,
                          fields,
                          prices,
                          {.rules = rules, .steps = steps, .special = special},
                          .names.store = &rules->store};
    return self;
}

void deriver_free(deriver *self) {
    if (!self)
        return;
    reactions_forget(&self->reactions);
    memo_free(self->ctx, &self->narrowings);
    memo_free(self->ctx, &self->products);
    renamer_free(&self->names);
    MEMORY_FREE_ALL(self->ctx, self->consulted.at, self->changed.at, self->kept.at, self->places.at,
                    self->moves.at, self);
}

const reaction_table *deriver_reactions(const deriver *self) {
    return &self->reactions;
}

static term cover(terms *store, term covered, term added) {
    term_node cells = term_open(store, covered);
    size_t base = term_base(store);
    term_push(store, added);
    for (size_t k = 0; k < cells.count; k++)
        term_push(store, cells.operands[k]);
    bool overlaps = sort_distinct_words(store->stack.at + base, term_base(store) - base) <= cells.count;
    return overlaps ? term_drop(store, base, TERM_FALSE) : term_make(store, TERM_LIST, 0, 0, 0, base);
}

/* The change to a field that several residuals may write to. */
static field_change *changing(deriver *self, uint32_t index) {
    uint32_t *at = &self->places.at[index];
    if (*at >= self->changed.count || self->changed.at[*at].field != index) {
        uint32_t code = field_read(&self->fields->at[index], self->state);
        *at = (uint32_t)self->changed.count++;
        self->changed.at[*at] = (field_change){index, self->fields->at[index].values.at[code], code};
    }
    return &self->changed.at[*at];
}

/* Adds demands on one offset's cells, or a covered cell, to its field. False if nothing is then
 * possible. */
static bool narrow(deriver *self, int64_t offset, term added) {
    terms *store = self->store;
    field_change *own = changing(self, cells_field(offset));
    const step_kind *kind = self->kind;
    self->unusual |=
        kind->usual_count < kind->touched_count &&
        !bsearch(&own->field, kind->usual, kind->usual_count, sizeof *kind->usual, compare_words);
    term narrowed = memo_get(&self->narrowings, own->value, added, 0);
    if (narrowed == NO_TERM) {
        narrowed = term_has(store, added, IS_CONDITION) ? term_join_two(store, TERM_ALL, own->value, added)
                                                        : cover(store, own->value, added);
        narrowed = self->rules->beam_offsets.count ? pieces_behind_beams(store, narrowed) : narrowed;
        memo_put(self->ctx, &self->narrowings, own->value, added, 0, narrowed);
    }
    if (narrowed != own->value)
        *own = (field_change){own->field, narrowed, NO_ID};
    return narrowed != TERM_FALSE;
}

static uint32_t price_in_hand(deriver *self) {
    uint32_t words[PRICE_WORDS] = {(uint32_t)self->score, (uint32_t)((uint64_t)self->score >> 32),
                                   self->factor};
    return self->score || self->factor != TERM_TRUE ? intern_add(self->ctx, self->prices, words, PRICE_WORDS)
                                                    : 0;
}

/* A product of numbers faults only if it is too large to hold. */
static void multiply_factor(deriver *self, term by) {
    term product = self->factor == TERM_TRUE ? by : memo_get(&self->products, self->factor, by, 0);
    if (product == NO_TERM) {
        product = term_exact_two(self->store, OP_MULTIPLY, self->factor, by, 0);
        memo_put(self->ctx, &self->products, self->factor, by, 0, product);
    }
    self->factor = product;
    if (term_kind_of(self->store, product) == TERM_FAULT)
        problem_fail(self->ctx, self->rules->question, (fault)term_open(self->store, product).a, NULL);
}

static bool keep(deriver *self, machine_move taken) {
    taken.price = price_in_hand(self);
    if (!LIST_PUSH(self->ctx, &self->moves, taken) ||
        !LIST_RESERVE(self->ctx, &self->kept, self->kept.count + self->changed.count + 1))
        return false;
    for (size_t k = 0; k < self->changed.count; k++) {
        field_change next = self->changed.at[k];
        next.code = next.code == NO_ID ? field_code(self->fields, next.field, next.value) : next.code;
        self->kept.at[self->kept.count++] = next;
    }
    self->kept.at[self->kept.count++] = (field_change){.field = NO_ID};
    self->store->effort += self->changed.count / 2;
    return context_ok(self->ctx);
}

static bool push_all(deriver *self, const reaction *result) {
    for (uint32_t k = result->first_push; k < result->first_push + result->push_count; k += 2)
        if (!narrow(self, self->reactions.pushes.at[k], self->reactions.pushes.at[k + 1]))
            return false;
    return true;
}

/* False if the residual rejects the symbol, and after a failure. */
static bool consult(deriver *self, consulted_residual *asked, uint32_t symbol, machine_move *taken) {
    const symbol_classes *alike = &self->steps->alike;
    uint32_t index = symbol == NO_ID ? 0 : alike->leaders.count ? alike->class_of.at[symbol] : symbol;
    if (asked->row != index / ROW_SYMBOLS) {
        asked->row = index / ROW_SYMBOLS;
        size_t tried = alike->leaders.count ? alike->leaders.count : MAX(self->store->symbols.count, 1);
        asked->first_entry = reactions_row(&self->reactions, asked->its.action, asked->its.value, asked->row,
                                           MIN(tried, ROW_SYMBOLS));
    }
    reaction *result = asked->first_entry == NO_ID ? NULL
                                                   : reaction_at(&self->reactions, &asked->its, symbol,
                                                                 asked->first_entry + index % ROW_SYMBOLS);
    if (!result || (result->next == TERM_FALSE && asked->rejects))
        return false;
    taken->gain += result->gain;
    self->score += result->score;
    if (result->factor != TERM_TRUE)
        multiply_factor(self, result->factor);
    if (result->next != asked->its.value) {
        result->code =
            result->code == NO_ID ? field_code(self->fields, asked->field, result->next) : result->code;
        self->changed.at[self->changed.count++] = (field_change){asked->field, result->next, result->code};
    }
    if (result->fault != NO_TERM)
        *changing(self, 0) = (field_change){0, result->fault, NO_ID};
    if (asked->field != self->reactions.special.forked)
        return push_all(self, result);
    self->first_fork = result->first_push;
    self->fork_end = result->first_push + result->push_count;
    return true;
}

/* Replaces `changed` with every field of the successor, renamed. */
static bool rename_successor(deriver *self) {
    if (!rename_read(&self->names, self->fields, self->state))
        return false;
    for (size_t k = 0; k < self->changed.count; k++)
        self->names.field_terms.at[self->changed.at[k].field] = self->changed.at[k].value;
    if (!rename_state(&self->names))
        return false;
    for (uint32_t k = 0; k < self->fields->count; k++)
        self->changed.at[k] = (field_change){k, self->names.field_terms.at[k], NO_ID};
    self->changed.count = self->fields->count;
    return residuals_tick(self->rules);
}

/* The last change to a field is the one that stands. */
static bool keep_forks(deriver *self, machine_move taken) {
    term common = self->factor;
    size_t changes = self->changed.count;
    for (uint32_t k = self->first_fork; k < self->fork_end; k += 2) {
        self->factor = common;
        self->changed.count = changes;
        multiply_factor(self, self->reactions.pushes.at[k]);
        if (!LIST_PUSH(self->ctx, &self->changed,
                       (field_change){(uint32_t)self->reactions.special.forked,
                                      self->reactions.pushes.at[k + 1], NO_ID}) ||
            !keep(self, taken))
            return false;
    }
    return true;
}

/* False only on failure. */
static bool try_choice(deriver *self, machine_move taken, uint32_t symbol, term_node laid) {
    self->score = 0;
    self->factor = TERM_TRUE;
    self->fork_end = 0;
    self->changed.count = 1;
    self->changed.at[0] = self->own;
    self->places.at[self->own.field] = 0;

    if (!push_all(self, &self->cells))
        return context_ok(self->ctx);
    for (size_t k = 1; k < laid.count; k++)
        if (!narrow(self, term_open(self->store, laid.operands[k]).a, laid.operands[k]))
            return context_ok(self->ctx);
    for (size_t k = 0; k < self->consulted.count; k++)
        if (!consult(self, &self->consulted.at[k], symbol, &taken))
            return context_ok(self->ctx);
    return (!self->steps->touches_all || rename_successor(self)) && keep(self, taken) &&
           keep_forks(self, taken);
}

static bool try_tiles(deriver *self, int32_t times_covered) {
    const terms *store = self->store;
    if (times_covered)
        return times_covered > 1 || try_choice(self, (machine_move){NO_CHOICE, 0, 1, 0}, 0, (term_node){0});
    term_node tiles = term_open(store, self->step[STEP_TILES]);
    for (uint32_t k = 0; k < tiles.count; k++) {
        term_node laid = term_open(store, tiles.operands[k]);
        if (!try_choice(self, (machine_move){k, 0, 1, 0}, (uint32_t)term_open(store, laid.operands[0]).a,
                        laid))
            return false;
    }
    return true;
}

static bool try_symbols(deriver *self, uint32_t possible) {
    const terms *store = self->store;
    const uint32_t *by_state = intern_words(&store->sets, possible),
                   *by_step = intern_words(&store->sets, self->step[STEP_ALLOWED]);
    for (uint32_t word = 0; word < store->set_words; word++)
        for (uint32_t left = by_state[word] & by_step[word]; left; left &= left - 1) {
            uint32_t symbol = 32 * word + (uint32_t)__builtin_ctz(left);
            if (!try_choice(self, (machine_move){symbol, 0, 1, 0}, symbol, (term_node){0}))
                return false;
        }
    return true;
}

static bool try_classes(deriver *self, uint32_t possible) {
    const symbol_classes *alike = &self->steps->alike;
    for (size_t k = 0; k < alike->leaders.count; k++) {
        uint32_t symbol = alike->leaders.at[k];
        if (term_set_has(self->store, possible, symbol) &&
            term_set_has(self->store, self->step[STEP_ALLOWED], symbol) &&
            !try_choice(self, (machine_move){symbol, 0, alike->sizes.at[k], 0}, symbol, (term_node){0}))
            return false;
    }
    return true;
}

static bool try_runs(deriver *self, uint32_t possible) {
    if (!rename_read(&self->names, self->fields, self->state) || !rename_find_runs(&self->names))
        return false;
    for (size_t k = 0; k + 1 < self->names.run_starts.count; k++) {
        uint32_t symbol = self->names.run_starts.at[k], times = self->names.run_starts.at[k + 1] - symbol;
        if (term_set_has(self->store, possible, symbol) &&
            !try_choice(self, (machine_move){symbol, 0, times, 0}, symbol, (term_node){0}))
            return false;
    }
    return true;
}

static void list_residuals(deriver *self, size_t end) {
    self->consulted.count = 0;
    for (size_t k = STEP_HEAD; k < end; k++) {
        uint32_t index = intern_words(&self->steps->actions, self->step[k])[ACTION_FIELD];
        term t = field_term(&self->fields->at[index], self->state);
        duty_role role = field_residual(self->rules, index)->role;
        bool idle = role == DUTY_WEIGHT  ? t == TERM_TRUE
                    : role == DUTY_SCORE ? t == TERM_FALSE
                                         : term_is_small(t);
        if (!idle)
            self->consulted.at[self->consulted.count++] =
                (consulted_residual){{.action = self->step[k], .value = t},
                                     index,
                                     role == DUTY_RULE && index != self->reactions.special.tally,
                                     NO_ID,
                                     NO_ID};
    }
}

static bool try_all(deriver *self, uint32_t step) {
    const step_kind *kind = self->kind = &self->steps->kinds.at[step];
    if (!residuals_tick(self->rules) || !LIST_RESERVE(self->ctx, &self->changed, kind->touched_count + 1) ||
        !LIST_RESERVE(self->ctx, &self->consulted, kind->touched_count) ||
        !LIST_RESERVE(self->ctx, &self->places, self->fields->count))
        return false;
    list_residuals(self, intern_length(&self->steps->words, step));
    uint32_t index = cells_field(self->step[STEP_OFFSET]);
    term before = field_term(&self->fields->at[index], self->state);
    uint32_t entry = reactions_row(&self->reactions, kind->own_action, before, 0, 1);
    reacting own = {.action = kind->own_action, .value = before};
    const reaction *cells = entry == NO_ID ? NULL : reaction_at(&self->reactions, &own, NO_ID, entry);
    if (!cells)
        return false;
    self->own = (field_change){index, cells->next, NO_ID};
    self->cells = *cells;
    if (self->step[STEP_BLOCKED])
        return try_choice(self, (machine_move){NO_CHOICE, 0, 1, 0}, NO_ID, (term_node){0});
    if (self->steps->touches_all)
        return try_runs(self, (uint32_t)cells->gain);
    if (self->steps->alike.leaders.count)
        return try_classes(self, (uint32_t)cells->gain);
    return self->rules->question->model->family == FAMILY_TILES ? try_tiles(self, cells->gain)
                                                                : try_symbols(self, (uint32_t)cells->gain);
}

bool derive_moves(deriver *self, uint32_t step, packed_state state, derived_moves *found) {
    assert(step < self->steps->kinds.count);
    self->step = intern_words(&self->steps->words, step);
    self->state = state;
    self->unusual = false;
    self->moves.count = self->kept.count = 0;
    /* Where nearly every state has a partition of its own, the reactions would outweigh the states. */
    if (self->reactions.rows.count > MOST_PARTITION_REACTIONS && self->rules->question->model->connects)
        reactions_forget(&self->reactions);
    bool ok = self->rules->hopeless || try_all(self, step);
    *found = (derived_moves){self->moves.count, self->moves.at, self->kept.at, self->unusual};
    return ok;
}
