#include "count/lanes/counts/pairs.h"

#include "count/lanes/counts/digits.h"

#include <string.h>

enum { MOST_PAIR_RULES = 128, MOST_KEPT_ENTRIES = 1 << 22, WORK_BETWEEN_POLLS = 1 << 22 };

static bool has_consecutive_symbols(const problem *question) {
    const value *symbols = question->symbols.at;
    bool holds = question->symbols.count && symbols->number >= INT32_MIN && symbols->number <= INT32_MAX;
    for (size_t k = 0; holds && k < question->symbols.count; k++)
        holds = value_equal(symbols[k], value_of_integer(symbols->number + (int64_t)k));
    return holds;
}

static bool read_rules(pair_sequence *self, const problem *question) {
    column_set *set = self->on_two.set;
    self->on_one = self->on_two.holds = column_constant(set, 1);
    for (size_t k = 0; k < question->rules.count; k++) {
        const rule *stated = &question->rules.at[k];
        column_id term = is_placed(rule_lowered(stated->form)) ? term_of_rule(&self->reader, stated) : NO_ID;
        uint64_t cells = term == NO_ID ? UINT64_MAX : column_variables(set, term) >> FIRST_CELL;
        if (cells >> PAIR_SIDES)
            return false;
        column_id *joined = cells > 1 ? &self->on_two.holds : &self->on_one;
        *joined = column_and(set, *joined, term);
    }
    return self->on_one != NO_ID && self->on_two.holds != NO_ID &&
           column_parts(set, self->on_two.holds, VARIABLE_BITS(0, AXES), self->parts, &self->part_count,
                        MOST_PLACED_PARTS);
}

/* Sets the kinds of so many cells, from this one on. */
static bool find_kinds(pair_sequence *self, int64_t first, size_t count, uint32_t *kinds) {
    column_set *set = self->on_two.set;
    column_values parts[MOST_PLACED_PARTS];
    int64_t key[MOST_PLACED_PARTS] = {0};
    uint32_t words[2 * MOST_PLACED_PARTS];
    column_bind(set, AXIS_ROWS, column_counting_up(first, count));
    for (size_t k = 0; k < self->part_count; k++)
        parts[k] = column_evaluate(set, self->parts[k], count);
    for (size_t lane = 0; lane < count; lane++) {
        bool same = lane > 0;
        for (size_t k = 0; k < self->part_count; k++) {
            same &= key[k] == column_lane(&parts[k], lane);
            key[k] = column_lane(&parts[k], lane);
        }
        kinds[lane] = same ? kinds[lane - 1]
                           : intern_add(self->on_two.ctx, &self->kinds, memcpy(words, key, sizeof key),
                                        2 * self->part_count);
    }
    return context_ok(self->on_two.ctx) &&
           LIST_RESERVE(self->on_two.ctx, &self->relations, intern_count(&self->kinds));
}

static void forget_relations(ways_context *ctx, pair_sequence *self) {
    for (size_t k = 0; k < self->relations.room; k++)
        relation_free(ctx, &self->relations.at[k]);
    self->entries = 0;
}

static size_t size_of(const relation *made) {
    return relation_size(&made->halves[EARLIER]) + relation_size(&made->halves[LATER]);
}

/* Of the cell whose place is bound. One that allows nothing is built again each time. */
static const relation *relation_of(pair_sequence *self, uint32_t kind) {
    ways_context *ctx = self->on_two.ctx;
    relation *own = &self->relations.at[kind];
    if (size_of(own))
        return own;
    if (self->entries > MOST_KEPT_ENTRIES && memory_available(ctx) < memory_limit(ctx) / 8 * 7)
        forget_relations(ctx, self);
    if (!relation_build(own, &self->on_two, relation_sample(&self->on_two)))
        return NULL;
    self->entries += size_of(own);
    return LIST_RESERVE(ctx, &self->scratch, MAX(own->halves[EARLIER].slots, own->halves[LATER].slots) + 1)
               ? own
               : NULL;
}

/* Sums are quicker to gather than to scatter, and the sequence may be counted from either end. */
static bool survey_middle(pair_sequence *self, int64_t cells) {
    uint32_t kind;
    if (!find_kinds(self, cells / 2 + 1, 1, &kind))
        return false;
    self->survey = relation_sample(&self->on_two);
    const relation *own = self->survey.tests_each ? NULL : relation_of(self, kind);
    if (!own)
        return false;
    self->step_size = size_of(own) + self->on_two.symbols;
    self->backwards = relation_size(&own->halves[EARLIER]) > relation_size(&own->halves[LATER]);
    self->strides = own->halves[EARLIER].tracks.count > 1 || own->halves[LATER].tracks.count > 1;
    return true;
}

bool pairs_open(ways_context *ctx, pair_sequence *self, const problem *question) {
    *self = (pair_sequence){0};
    if (question->rules.count > MOST_PAIR_RULES || question->model->blocked.count || question->rows < 2 ||
        !has_consecutive_symbols(question) ||
        !terms_open(ctx, &self->reader, question, order_of(question, false)))
        return false;
    self->on_two = (pair_rule){ctx, self->reader.columns, NO_ID, question->symbols.at->number,
                               .symbols = (uint32_t)question->symbols.count};
    if (!read_rules(self, question))
        return false;
    column_bind_all(self->on_two.set, AXIS_COLUMNS, 1);
    return survey_middle(self, question->rows);
}

void pairs_close(ways_context *ctx, pair_sequence *self) {
    forget_relations(ctx, self);
    columns_free(self->reader.columns);
    intern_free(ctx, &self->kinds);
    LIST_FREE(ctx, &self->relations, &self->scratch);
    *self = (pair_sequence){0};
}

/* Empties the counts of the symbols that the cell may not hold. False if that may fault. */
static bool keep_allowed(const pair_sequence *self, column_id allowed, digit_layer *counts) {
    column_set *set = self->on_two.set;
    for (size_t first = 0, lanes; first < counts->count; first += lanes) {
        lanes = MIN(COLUMN_LANES, counts->count - first);
        column_bind(set, FIRST_CELL, column_counting_up(self->on_two.first_symbol + (int64_t)first, lanes));
        column_values held = column_evaluate(set, allowed, lanes);
        if (held.least < 0)
            return false;
        for (size_t plane = 0; held.least < 1 && plane < counts->planes; plane++) {
            uint64_t *words = counts->words.at + plane * counts->count + first;
            for (size_t k = 0; k < lanes; k++)
                words[k] &= -(uint64_t)column_lane(&held, k);
        }
    }
    return true;
}

/* Crosses between the cell whose place is bound and the one before it. */
static bool cross(pair_sequence *self, uint32_t kind, digit_layer *counts, size_t *work) {
    const relation *own = relation_of(self, kind);
    if (!own || !digits_begin(counts, counts->count, counts->count))
        return false;
    for (size_t at = 0; at < counts->planes * counts->count; at += counts->count)
        relation_apply(own, self->backwards ? EARLIER : LATER, counts->next.at + at, counts->words.at + at,
                       self->scratch.at);
    digits_end(counts);
    *work += counts->planes * (size_of(own) + counts->count);
    return true;
}

/* No cell comes before the first, but a definition may still make the rules on two say something of it. */
static bool take_first(pair_sequence *self, digit_layer *counts) {
    column_bind_all(self->on_two.set, AXIS_ROWS, 1);
    column_bind_all(self->on_two.set, FIRST_CELL + 1, COLUMN_MISSING);
    return keep_allowed(self, self->on_one, counts) && keep_allowed(self, self->on_two.holds, counts);
}

static bool take_others(pair_sequence *self, digit_layer *counts) {
    int64_t others = self->reader.question->rows - 1;
    uint32_t kinds[COLUMN_LANES];
    size_t work = 0;
    for (int64_t done = 0; done < others; done += COLUMN_LANES) {
        size_t count = (size_t)MIN(COLUMN_LANES, others - done);
        int64_t first = 2 + (self->backwards ? others - done - (int64_t)count : done);
        if (!find_kinds(self, first, count, kinds))
            return false;
        for (size_t k = 0; k < count; k++) {
            size_t lane = self->backwards ? count - 1 - k : k;
            column_bind_all(self->on_two.set, AXIS_ROWS, first + (int64_t)lane);
            if ((self->backwards && !keep_allowed(self, self->on_one, counts)) ||
                !cross(self, kinds[lane], counts, &work) ||
                (!self->backwards && !keep_allowed(self, self->on_one, counts)) ||
                (work >= WORK_BETWEEN_POLLS &&
                 !context_poll(counts->ctx, "sweeping", ((double)done + (double)k) / (double)others)))
                return false;
            work %= WORK_BETWEEN_POLLS;
        }
    }
    return true;
}

bool pairs_count(pair_sequence *self, uint64_t modulus, mpz_t answer) {
    digit_layer counts;
    bool ok = digits_open(self->on_two.ctx, &counts, modulus, self->on_two.symbols) &&
              (self->backwards || take_first(self, &counts)) && take_others(self, &counts) &&
              (!self->backwards || take_first(self, &counts)) && digits_sum(&counts, answer);
    digits_close(&counts);
    return ok && context_ok(self->on_two.ctx);
}
