#include "count/solve/independent.h"

#include "algebra/integers.h"
#include "base/modular.h"
#include "count/lanes/terms.h"

#include <stdlib.h>

enum { MOST_CELLS = 1 << 13, MOST_READS = 8, MOST_STATEMENTS = 128, TERMS_BETWEEN_POLLS = 1 << 8 };

/* No term is larger in size, nor the sum of the sizes of a cell's weights. So a cell's weights times terms
 * fit in 64 bits, and two cells' in 128. */
enum { LARGEST = INT32_MAX };

/* The term for each symbol of one cell, or for each two symbols of two. */
typedef struct {
    int64_t *values;
    unsigned sides; /* a bit for each read that is of the second cell */
    bool known;
} term_table;

typedef struct {
    ways_context *ctx;
    const problem *question;
    size_t symbols, terms;
    int64_t *weights, *wholes; /* whole numbers, for each cell and symbol; and their sums */
    const lowered_rule *term;
    bool alike; /* the term is the same function of its cells everywhere */
    term_table tables[2];

    /* The table of two, with one side's cell summed out. */
    int64_t *folded, last_cells[2];
    int folded_side; /* or -1 */

    bool ok;
    mpq_ptr mean;
    mpq_t part;
} averager;

typedef struct {
    averager *whole;
    const lowered_rule *inner;
    int64_t row;
} open_sum;

static bool is_sum(const lowered *node) {
    return (node->kind == LOWERED_OVER && node->over == OVER_SUM && !node->count) ||
           (node->kind == LOWERED_PLACES && node->inner->valued && node->inner->indices == USES_ROW);
}

static bool is_alike(const lowered *node) {
    if (node->kind == LOWERED_CELL || !(node->uses & (USES_LOOP | BOTH_AXES)))
        return true;
    bool alike = node->kind == LOWERED_OPERATION || node->kind == LOWERED_NOT || node->kind == LOWERED_AND ||
                 node->kind == LOWERED_OR || node->kind == LOWERED_IF || node->kind == LOWERED_ELEMENT;
    for (size_t k = 0; alike && k < node->count; k++)
        alike = is_alike(node->operands[k]);
    return alike;
}

/* The inside of sums that run over two indices or more, if it reads only single cells. Else NULL. */
static const lowered_rule *find_term(const lowered *node) {
    const lowered_rule *term = NULL;
    size_t indices = 0;
    for (; is_sum(node); node = term->condition) {
        indices += node->kind == LOWERED_OVER ? node->repeats->loop_count : 1;
        term = node->inner;
    }
    for (size_t k = 0; indices > 1 && k < term->read_count; k++)
        if (term->reads[k]->kind != LOWERED_CELL)
            return NULL;
    return indices > 1 && term->read_count <= MOST_READS ? term : NULL;
}

/* Brings one cell's weights to a common denominator, which then cancels. */
static bool keep_weights(averager *self, size_t index, column_values allowed, column_values tops,
                         column_values bottoms) {
    int128 common = 1, sizes = 0;
    for (size_t k = 0; k < self->symbols; k++) {
        int64_t holds = column_lane(&allowed, k), bottom = column_lane(&bottoms, k);
        if (holds == COLUMN_FAULT || (holds && MIN(column_lane(&tops, k), bottom) < COLUMN_LEAST_INTEGER))
            return false;
        if (holds && (common *= llabs(bottom) / wide_gcd(common, bottom)) > LARGEST)
            return false;
    }
    for (size_t k = 0; k < self->symbols; k++) {
        int64_t bottom = column_lane(&allowed, k) ? column_lane(&bottoms, k) : 0;
        int128 weight = bottom ? common / bottom * column_lane(&tops, k) : 0;
        if ((sizes += weight < 0 ? -weight : weight) > LARGEST)
            return false;
        self->wholes[index] += self->weights[index * self->symbols + k] = (int64_t)weight;
    }
    return self->wholes[index] != 0;
}

static bool find_weights(averager *self, term_reader *reader) {
    const problem *question = self->question;
    column_set *set = reader->columns;
    column_id allowed = terms_of_rules(reader, false), one = column_constant(set, 1);
    column_fraction weight = {one, one};
    for (size_t k = 0; k < question->weights.count; k++)
        weight = term_times_weight(reader, weight, &question->weights.at[k]);
    if (allowed == NO_ID || terms_of_rules(reader, true) != one || weight.top == NO_ID ||
        (column_variables(set, allowed) | column_variables(set, weight.top) |
         column_variables(set, weight.bottom)) >>
            (FIRST_CELL + 1))
        return false;
    int64_t symbols[COLUMN_LANES];
    for (size_t k = 0; k < self->symbols; k++)
        symbols[k] = column_encode(question->symbols.at[k]);
    column_bind(set, FIRST_CELL, column_values_of(symbols, self->symbols));
    column_bind_all(set, AXIS_COLUMNS, 1);
    bool ok = true;
    for (int64_t k = 0; ok && k < question->rows; k++) {
        column_bind_all(set, AXIS_ROWS, k + 1);
        ok = keep_weights(self, (size_t)k, column_evaluate(set, allowed, self->symbols),
                          column_evaluate(set, weight.top, self->symbols),
                          column_evaluate(set, weight.bottom, self->symbols));
    }
    return ok;
}

static bool fill_table(averager *self, term_table *table, unsigned sides, scope at) {
    substitution cells[MOST_READS];
    const expr *culprit;
    *table = (term_table){table->values, sides, self->alike};
    self->folded_side = sides ? -1 : self->folded_side;
    for (size_t k = 0; k < (sides ? self->symbols : 1) * self->symbols; k++) {
        for (size_t r = 0; r < self->term->read_count; r++)
            cells[r] = (substitution){
                self->term->reads[r]->syntax,
                .stands_for =
                    self->question->symbols.at[sides >> r & 1 ? k / self->symbols : k % self->symbols]};
        if (problem_evaluate_exact(self->ctx, self->question, self->term->condition->syntax, at, cells,
                                   self->term->read_count, self->part, &culprit) != FAULT_NONE ||
            mpz_cmp_ui(mpq_denref(self->part), 1) || mpz_cmpabs_ui(mpq_numref(self->part), LARGEST) > 0)
            return false;
        table->values[k] = mpz_get_si(mpq_numref(self->part));
    }
    return true;
}

/* Sums out the cell that has not changed since the last term, as it is likely to stay. Gives its side. */
static int fold_table(averager *self, const int64_t cells[2]) {
    size_t count = self->symbols;
    int side = self->folded_side;
    if (side < 0 || cells[side] != self->last_cells[side]) {
        side = self->folded_side = cells[0] != self->last_cells[0];
        const int64_t *weights = self->weights + (size_t)cells[side] * count,
                      *values = self->tables[1].values;
        for (size_t other = 0; other < count; other++) {
            self->folded[other] = 0;
            for (size_t k = 0; k < count; k++)
                self->folded[other] += weights[k] * values[side ? k * count + other : other * count + k];
        }
    }
    self->last_cells[0] = cells[0];
    self->last_cells[1] = cells[1];
    return side;
}

static bool add_mean(averager *self, const int64_t *values, int64_t index, int64_t other_whole) {
    int128 sum = 0;
    for (size_t k = 0; k < self->symbols; k++)
        sum += (int128)values[k] * self->weights[(size_t)index * self->symbols + k];
    mpz_ptr top = mpq_numref(self->part);
    mpz_set_si(top, (int64_t)(sum >> 64));
    mpz_mul_2exp(top, top, 64);
    mpz_add_ui(top, top, (uint64_t)sum);
    mpz_set_si(mpq_denref(self->part), self->wholes[index] * other_whole);
    mpq_canonicalize(self->part);
    mpq_add(self->mean, self->mean, self->part);
    return (++self->terms % TERMS_BETWEEN_POLLS && self->alike) || context_poll(self->ctx, "averaging", -1);
}

/* A term that names a missing cell drops out. */
static bool add_term(averager *self, scope at) {
    int64_t cells[2] = {0};
    unsigned sides = 0;
    bool exists = true;
    for (size_t r = 0; r < self->term->read_count; r++) {
        value index;
        const expr *culprit;
        if (problem_evaluate(self->ctx, self->question, self->term->reads[r]->area->first[AXIS_ROWS]->syntax,
                             at, &index, &culprit) != FAULT_NONE ||
            index.named)
            return false;
        exists &= index.number >= 1 && index.number <= self->question->rows;
        if (!exists)
            continue;
        unsigned side = r && index.number - 1 != cells[0];
        if (side && sides && index.number - 1 != cells[1])
            return false;
        cells[side] = index.number - 1;
        sides |= side << r;
    }
    term_table *table = &self->tables[sides != 0];
    if (!exists || (!(table->known && table->sides == sides) && !fill_table(self, table, sides, at)))
        return !exists;
    if (!sides)
        return add_mean(self, table->values, cells[0], 1);
    int side = fold_table(self, cells);
    return add_mean(self, self->folded, cells[!side], self->wholes[cells[side]]);
}

static bool add_up(averager *self, const lowered *node, scope at);

static bool add_repeat(void *job, const int64_t *loops) {
    const open_sum *own = job;
    return own->whole->ok = add_up(own->whole, own->inner->condition, (scope){loops, own->row, .column = 1});
}

static bool add_up(averager *self, const lowered *node, scope at) {
    if (node == self->term->condition)
        return add_term(self, at);
    open_sum own = {self, node->inner, at.row};
    const expr *culprit;
    if (node->kind == LOWERED_OVER)
        return problem_repeat(self->ctx, self->question, node->repeats, at, NULL, add_repeat, &own,
                              &culprit) == FAULT_NONE &&
               self->ok;
    for (own.row = 1; own.row <= self->question->rows && add_repeat(&own, at.loops);)
        own.row++;
    return self->ok;
}

bool independent_may_suit(const problem *question) {
    const model *parsed = question->model;
    size_t cells = (size_t)question->rows, symbols = question->symbols.count;
    return find_term(lowered_of(parsed->goal.expression)) && parsed->family == FAMILY_SEQUENCE &&
           !parsed->on_graph && !parsed->wrap_rows && !parsed->blocked.count && cells &&
           cells <= MOST_CELLS && symbols && symbols <= COLUMN_LANES &&
           question->rules.count + question->weights.count <= MOST_STATEMENTS;
}

bool independent_mean(ways_context *ctx, const problem *question, mpq_t mean) {
    const model *parsed = question->model;
    const lowered *goal = lowered_of(parsed->goal.expression);
    size_t cells = (size_t)question->rows, symbols = question->symbols.count;
    averager self = {ctx,        question,    symbols, .term = find_term(goal), .folded_side = -1,
                     .ok = true, .mean = mean};
    if (!independent_may_suit(question))
        return false;
    self.alike = is_alike(self.term->condition);
    self.weights = memory_new(ctx, cells, symbols * sizeof(int64_t));
    self.wholes = memory_new(ctx, cells, sizeof(int64_t));
    self.folded = memory_new(ctx, symbols, sizeof(int64_t));
    self.tables[0].values = memory_new(ctx, symbols, sizeof(int64_t));
    self.tables[1].values = memory_new(ctx, symbols, symbols * sizeof(int64_t));
    term_reader reader = {0};
    mpq_init(self.part);
    mpq_set_ui(mean, 0, 1);
    /* The denominator divides the square of the product of the wholes. */
    bool ok = context_ok(ctx) && memory_fits(ctx, (double)product_scratch(64 * (cells + 4))) &&
              terms_open(ctx, &reader, question, order_of(question, false)) && find_weights(&self, &reader) &&
              add_up(&self, goal, (scope){.row = 1, .column = 1});
    mpq_clear(self.part);
    columns_free(reader.columns);
    MEMORY_FREE_ALL(ctx, self.weights, self.wholes, self.folded, self.tables[0].values,
                    self.tables[1].values);
    return ok && context_ok(ctx);
}
