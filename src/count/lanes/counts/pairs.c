#include "count/lanes/counts/pairs.h"

#include "count/lanes/counts/digits.h"

#include <string.h>

enum { MOST_KEPT_ENTRIES = 1 << 22, WORK_BETWEEN_POLLS = 1 << 22 };

static bool find_parts(const column_set *set, column_id condition, placed_parts *parts) {
    return column_parts(set, condition, VARIABLE_BITS(0, AXES), parts->at, &parts->count, MOST_PLACED_PARTS);
}

static bool read_rules(pair_sequence *self) {
    column_set *set = self->on_two.set;
    return terms_of_neighbours(&self->reader, &self->on_one, &self->on_two.holds) &&
           find_parts(set, self->on_one, &self->of_one) && find_parts(set, self->on_two.holds, &self->of_two);
}

/* Works the parts out at so many cells, from this one on, and tells at which they differ from the one before.
 */
static void find_changes(column_set *set, const placed_parts *parts, int64_t first, size_t count,
                         column_values *values, bool *changes) {
    column_bind(set, AXIS_ROWS, column_counting_up(first, count));
    memset(changes, 0, count * sizeof *changes);
    changes[0] = true;
    for (size_t k = 0; k < parts->count; k++) {
        values[k] = column_evaluate(set, parts->at[k], count);
        for (size_t lane = 1; values[k].mask && lane < count; lane++)
            changes[lane] |= values[k].at[lane] != values[k].at[lane - 1];
    }
}

static bool find_kinds(pair_sequence *self, int64_t first, size_t count, uint32_t *kinds) {
    ways_context *ctx = self->on_two.ctx;
    column_values values[MOST_PLACED_PARTS];
    bool changes[COLUMN_LANES];
    const placed_parts parts = self->of_two;
    find_changes(self->on_two.set, &parts, first, count, values, changes);
    for (size_t lane = 0; lane < count; lane++)
        kinds[lane] = !lane || changes[lane]
                          ? column_number_lane(ctx, &self->kinds, values, parts.count, lane)
                          : kinds[lane - 1];
    return context_ok(ctx) && LIST_RESERVE(ctx, &self->relations, intern_count(&self->kinds));
}

static void forget_relations(ways_context *ctx, pair_sequence *self) {
    for (size_t k = 0; k < self->relations.room; k++)
        relation_free(ctx, &self->relations.at[k]);
    relation_free(ctx, &self->all_pairs);
    self->entries = 0;
}

static size_t size_of(const relation *made) {
    return relation_size(&made->halves[EARLIER]) + relation_size(&made->halves[LATER]);
}

/* Rules that only rise or fall with each symbol allow all pairs if they allow the four extreme ones. */
static bool allows_all(pair_sequence *self) {
    enum { CORNERS = 4 };
    column_set *set = self->on_two.set;
    if (!self->monotone)
        return false;
    for (unsigned side = 0; side < PAIR_SIDES; side++) {
        for (size_t k = 0; k < CORNERS; k++)
            self->corners[side][k] =
                self->on_two.first_symbol + (k >> side & 1 ? self->on_two.symbols - 1 : 0);
        column_bind(set, FIRST_CELL + side, column_values_of(self->corners[side], CORNERS));
    }
    columns_take_doubts(set);
    column_values held = column_evaluate(set, self->on_two.holds, CORNERS);
    return column_values_of(held.at, held.mask ? CORNERS : 1).least == 1 &&
           !(columns_take_doubts(set).faults >> FIRST_CELL);
}

/* Of the cell whose place is bound. One that allows nothing is built again each time. */
static relation *relation_of(pair_sequence *self, uint32_t kind) {
    ways_context *ctx = self->on_two.ctx;
    relation *own = &self->relations.at[kind];
    if (!size_of(own) && allows_all(self))
        own = &self->all_pairs;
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
    column_bind_all(self->on_two.set, AXIS_ROWS, cells / 2 + 1); /* in every lane, as relation_of needs */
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
    if (question->rows < 2 || !terms_open(ctx, &self->reader, question, order_of(question, false)))
        return false;
    self->on_two = (pair_rule){ctx, self->reader.columns, NO_ID, question->symbols.at->number,
                               .symbols = (uint32_t)question->symbols.count};
    if (!read_rules(self))
        return false;
    column_bind_all(self->on_two.set, AXIS_COLUMNS, 1);
    self->monotone = column_trend(self->on_two.set, self->on_two.holds, FIRST_CELL) != TREND_ANY &&
                     column_trend(self->on_two.set, self->on_two.holds, FIRST_CELL + 1) != TREND_ANY;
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
static bool keep_allowed(const pair_sequence *self, column_id allowed, digit_layer *counts, bool *keeps_all) {
    column_set *set = self->on_two.set;
    *keeps_all = true;
    for (size_t first = 0, lanes; first < counts->count; first += lanes) {
        lanes = MIN(COLUMN_LANES, counts->count - first);
        column_bind(set, FIRST_CELL, column_counting_up(self->on_two.first_symbol + (int64_t)first, lanes));
        column_values held = column_evaluate(set, allowed, lanes);
        if (held.least < 0)
            return false;
        *keeps_all &= held.least == 1;
        for (size_t plane = 0; held.least < 1 && plane < counts->planes; plane++) {
            uint64_t *words = counts->words.at + plane * counts->count + first;
            for (size_t k = 0; k < lanes; k++)
                words[k] &= -(uint64_t)column_lane(&held, k);
        }
    }
    return true;
}

/* A step from counts of 1 tells how many terms its sums have. */
static bool count_terms(const pair_sequence *self, relation *own) {
    size_t symbols = self->on_two.symbols;
    uint64_t *ones = memory_new(self->on_two.ctx, 2 * symbols, sizeof *ones);
    if (!ones)
        return false;
    for (size_t k = 0; k < symbols; k++)
        ones[k] = 1;
    relation_apply(own, self->backwards ? EARLIER : LATER, ones + symbols, ones, self->scratch.at);
    for (size_t k = 0; k < 2 * symbols; k++)
        own->terms = MAX(own->terms, ones[k]);
    memory_free(self->on_two.ctx, ones);
    return true;
}

/* Crosses between the cell whose place is bound and the one before it. */
static bool cross(pair_sequence *self, uint32_t kind, digit_layer *counts, size_t *work) {
    relation *own = relation_of(self, kind);
    if (!own || (!own->terms && !count_terms(self, own)) || !digits_begin(counts, counts->count, own->terms))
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
    bool keeps_all;
    return keep_allowed(self, self->on_one, counts, &keeps_all) &&
           keep_allowed(self, self->on_two.holds, counts, &keeps_all);
}

/* So many cells, from this one on. Rules on one cell that allow everything are not asked again until they
 * change. */
static bool take_block(pair_sequence *self, int64_t first, size_t count, digit_layer *counts, size_t *work) {
    uint32_t kinds[COLUMN_LANES];
    column_values unused[MOST_PLACED_PARTS];
    bool changes[COLUMN_LANES], keeps_all = false, backwards = self->backwards;
    find_changes(self->on_two.set, &self->of_one, first, count, unused, changes);
    bool ok = find_kinds(self, first, count, kinds);
    for (size_t k = 0; ok && k < count; k++) {
        size_t lane = backwards ? count - 1 - k : k;
        bool asks = !keeps_all || changes[lane + backwards];
        column_bind_all(self->on_two.set, AXIS_ROWS, first + (int64_t)lane);
        ok = (backwards || cross(self, kinds[lane], counts, work)) &&
             (!asks || keep_allowed(self, self->on_one, counts, &keeps_all)) &&
             (!backwards || cross(self, kinds[lane], counts, work)) &&
             (*work < WORK_BETWEEN_POLLS || context_poll(counts->ctx, "sweeping", -1));
        *work %= WORK_BETWEEN_POLLS;
    }
    return ok;
}

static bool take_others(pair_sequence *self, digit_layer *counts) {
    int64_t others = self->reader.question->rows - 1;
    size_t work = 0;
    for (int64_t done = 0, count; done < others && !digits_are_zero(counts); done += count) {
        count = MIN(COLUMN_LANES, others - done);
        if (!take_block(self, 2 + (self->backwards ? others - done - count : done), (size_t)count, counts,
                        &work))
            return false;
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
