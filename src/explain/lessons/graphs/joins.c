/* Each rule at each place is a factor over a few cells. The cell with the fewest neighbours goes next: `dp`
 * is the product of the tables that wait for it, and `up` takes in the factors that are left, and sums the
 * cell out. */
#include "explain/lessons/graphs/joins.h"

#include "explain/lessons/evaluation.h"

#include <inttypes.h>

enum { MOST_CELLS = 8, MOST_SYMBOLS_TRIED = 4, MOST_LOCAL_FACTORS = 64, MOST_LOOP_VALUES = 1000 };

typedef struct {
    enum { FACTOR_RULE, FACTOR_WEIGHT, FACTOR_GOAL, FACTOR_TOTAL } role;
    size_t index; /* of the share or the total; for a rule, whether it is forbidden */
    const lowered *node;
    bool valued, taken;
    scope at;
    uint64_t cells;
    bool on_edge; /* a tree's listing takes it at its edge, even if it reads only one end */
} local_factor;

typedef struct {
    uint32_t symbols[MOST_CELLS], entry;
    int64_t totals[MOST_KEPT_TOTALS];
} table_row;

typedef struct {
    uint64_t cells;
    size_t first, end; /* its rows */
    bool taken;
} joined_table;

typedef struct {
    const account *asked;
    worksheet *sheet;
    bool lists_tree;
    size_t factor_count, table_count, row_count;
    local_factor factors[MOST_LOCAL_FACTORS];
    joined_table tables[2 * MOST_CELLS + 1];
    table_row rows[MOST_ENTRIES];
    bool sound;
    mpq_t amount;
} joiner;

/* One table in the making, from rows of the `parts`, the factors, and each symbol for the cells of `open`. */
typedef struct {
    const char *name;
    uint64_t cells, open;
    size_t part_count;
    const joined_table *parts[MOST_CELLS];
    uint64_t factors; /* a bit for each */
    uint32_t from[MOST_CELLS];
} join;

bool graph_is_tree(ways_context *ctx, const problem *question) {
    int64_t edges = problem_edges(question)->rows;
    uint32_t *leaders =
        edges + 1 == question->vertices ? memory_new(ctx, (size_t)edges + 2, sizeof *leaders) : NULL;
    bool is_tree = leaders != NULL;
    for (int64_t edge = 1; is_tree && edge <= edges; edge++) {
        uint32_t ends[2];
        for (size_t side = 0; side < 2; side++)
            for (ends[side] = (uint32_t)problem_edge_ends(question, edge)[side]; leaders[ends[side]];
                 ends[side] = leaders[ends[side]])
                if (leaders[leaders[ends[side]]])
                    leaders[ends[side]] = leaders[leaders[ends[side]]];
        is_tree = ends[0] != ends[1];
        leaders[ends[0]] = is_tree ? ends[1] : 0;
    }
    memory_free(ctx, leaders);
    return is_tree;
}

static uint64_t ends_of(const problem *sample, int64_t edge) {
    return (uint64_t)1 << (problem_edge_ends(sample, edge)[0] - 1) |
           (uint64_t)1 << (problem_edge_ends(sample, edge)[1] - 1);
}

static void add_places(joiner *self, local_factor made) {
    const problem *sample = self->sheet->sample;
    bool by_cell = made.node->kind == LOWERED_FOLD && made.node->area->shape == AREA_WHOLE, applies = true;
    for (int64_t row = 1;
         self->sound && row <= (by_cell || made.node->uses & USES_ROW || !made.at.row ? sample->rows : 1);
         row++) {
        local_factor own = made;
        own.at.row = row;
        own.at.column = 1;
        own.cells = (uint64_t)1 << (row - 1);
        self->sound = self->factor_count < MOST_LOCAL_FACTORS &&
                      (by_cell || evaluation_applies(self->sheet->book.ctx, sample, own.node, own.at,
                                                     &applies, &own.cells));
        own.cells |= made.on_edge ? ends_of(sample, made.at.loops[0]) : 0;
        if (self->sound && applies)
            self->factors[self->factor_count++] = own;
    }
}

typedef struct {
    joiner *self;
    local_factor made;
} repeated_factor;

static bool add_repeat(void *job, const int64_t *loops) {
    repeated_factor *each = job;
    worksheet *sheet = each->self->sheet;
    each->made.at =
        (scope){arena_copy(sheet->book.ctx, &sheet->book.pool, loops, MOST_SLOTS, sizeof *loops), 1, 1, {0}};
    if (each->made.at.loops)
        add_places(each->self, each->made);
    return each->self->sound;
}

/* A `total` with no index runs over all the cells, which the row 0 stands for. */
static void add_terms(joiner *self, const lowered *read, local_factor made) {
    made.node = read->inner ? read->inner->condition : read;
    made.valued = !read->inner || read->inner->valued;
    size_t allowance = MOST_LOOP_VALUES;
    const expr *culprit;
    made.on_edge = self->lists_tree && read->kind == LOWERED_OVER;
    if (read->kind != LOWERED_OVER)
        add_places(self, made);
    else if (problem_repeat(self->sheet->book.ctx, self->sheet->sample, read->repeats, (scope){0}, &allowance,
                            add_repeat, &(repeated_factor){self, made}, &culprit))
        self->sound = false;
}

static void gather_factors(joiner *self) {
    const account *asked = self->asked;
    const problem *sample = self->sheet->sample;
    for (int64_t edge = 1; self->lists_tree && edge < sample->rows;
         edge++) /* these only tie the ends together */
        self->factors[self->factor_count++] = (local_factor){.cells = ends_of(sample, edge)};
    for (const rule *own = sample->rules.at; own < LIST_END(&sample->rules); own++)
        if (!account_waits(asked, lowered_of(own->form->condition)))
            add_places(self, (local_factor){FACTOR_RULE, own->form->forbidden,
                                            lowered_of(own->form->condition), .at = {own->loops, 1, 1, {0}},
                                            .on_edge = self->lists_tree && own->form->statement->loop_count});
    for (const weight_factor *factor = asked->factors; factor < asked->factors + asked->factor_count;
         factor++)
        for (const rule *own = sample->weights.at; !factor->at_end && own < LIST_END(&sample->weights); own++)
            if (own->form == factor->form)
                add_places(self,
                           (local_factor){FACTOR_WEIGHT, 0, factor->node, true, .at = {own->loops, 1, 1, {0}},
                                          .on_edge = self->lists_tree && own->form->statement->loop_count});
    for (size_t k = 0; k < asked->share_count; k++)
        if (asked->shares[k].read)
            add_terms(self, asked->shares[k].read, (local_factor){FACTOR_GOAL, .index = k});
    for (size_t k = 0; k < asked->total_count; k++)
        add_terms(self, asked->totals[k].read, (local_factor){FACTOR_TOTAL, .index = k});
}

/* Charges the factor to the next term. False if it forbids the row. */
static bool apply(joiner *self, const local_factor *factor, table_row *row) {
    worksheet *sheet = self->sheet;
    ways_context *ctx = sheet->book.ctx;
    const lowered *node = factor->node;
    self->sound &=
        node->kind == LOWERED_FOLD && node->area->shape == AREA_WHOLE
            ? evaluation_share(ctx, sheet->sample, node, NULL, row->symbols[factor->at.row - 1], self->amount)
            : evaluation_value(ctx, sheet->sample, node, factor->valued, factor->at, row->symbols,
                               self->amount);
    if (factor->role == FACTOR_RULE)
        return (mpq_sgn(self->amount) != 0) != factor->index;
    if (factor->role == FACTOR_TOTAL) {
        self->sound &= fraction_is_word(self->amount) &&
                       account_gain(sheet, &self->asked->totals[factor->index],
                                    mpz_get_si(mpq_numref(self->amount)), &row->totals[factor->index]);
        return true;
    }
    self->sound &= factor->role == FACTOR_WEIGHT ||
                   account_share(sheet, &self->asked->shares[factor->index], self->amount);
    sheet_charge(sheet, self->amount);
    return true;
}

static void add_row(joiner *self, const join *made, table_row row) {
    worksheet *sheet = self->sheet;
    phrasebook *book = &sheet->book;
    for (size_t k = 0; k < self->factor_count; k++)
        if (made->factors >> k & 1 && self->factors[k].node && !apply(self, &self->factors[k], &row)) {
            sheet_neutral_price(sheet);
            return;
        }
    phrase_list symbols = {0}, cells = {0};
    const char *name = made->name;
    for (size_t k = 0; k < MOST_CELLS; k++)
        if (made->cells >> k & 1) {
            const char *symbol = phrase_symbol(book, sheet->sample, row.symbols[k]);
            phrase_push(book, &symbols, symbol);
            phrase_add(book, &cells, "x[%zu]", k + 1);
            name = phrase(book, "%s[%s]", name, symbol);
        }
    if (self->asked->total_count || !symbols.count)
        phrase_push(book, &symbols,
                    self->asked->total_count ? account_key(self->asked, sheet, row.totals, true) : "any");
    size_t known = sheet->count;
    row.entry = sheet_entry_for(
        sheet, phrase(book, "%s%s", name, account_key(self->asked, sheet, row.totals, false)),
        cells.count ? phrase(book, "%s by %s", made->name, phrase_join(book, &cells, " ")) : made->name,
        phrase_join(book, &symbols, " "));
    sheet_add_product(sheet, row.entry, made->from, made->part_count, "");
    if (sheet->count > known)
        self->rows[self->row_count++] = row;
}

/* Chooses a row of each part from this one on, and then a symbol for each open cell. `set` has its symbols.
 */
static void extend(joiner *self, join *made, size_t part, uint64_t set, table_row row) {
    uint64_t open = made->open & ~set;
    if (self->sheet->full || !self->sound)
        return;
    if (part == made->part_count) {
        for (uint32_t symbol = 0; open && symbol < self->sheet->sample->symbols.count; symbol++) {
            row.symbols[__builtin_ctzll(open)] = symbol;
            extend(self, made, part, set | (open & -open), row);
        }
        if (!open)
            add_row(self, made, row);
        return;
    }
    const joined_table *own = made->parts[part];
    for (const table_row *other = self->rows + own->first; other < self->rows + own->end; other++) {
        table_row both = row;
        bool agrees = true;
        for (size_t k = 0; k < MOST_CELLS; k++) {
            agrees &= !((own->cells & set) >> k & 1) || row.symbols[k] == other->symbols[k];
            both.symbols[k] = own->cells >> k & 1 ? other->symbols[k] : row.symbols[k];
        }
        for (size_t k = 0; k < self->asked->total_count; k++)
            self->sound &=
                account_gain(self->sheet, &self->asked->totals[k], other->totals[k], &both.totals[k]);
        made->from[part] = other->entry;
        if (agrees)
            extend(self, made, part + 1, set | own->cells, both);
    }
}

/* Joins the tables that hold the cell `own`, and the factors over that alone or over more. 0 stands for those
 * that hold none. */
static const joined_table *join_at(joiner *self, const char *name, uint64_t own, bool sums_out) {
    join made = {name, .open = own};
    for (joined_table *table = self->tables; table < self->tables + self->table_count; table++)
        if (!table->taken && (table->cells & own || !own) && (self->sound &= made.part_count < MOST_CELLS)) {
            made.parts[made.part_count++] = table;
            made.open |= table->cells;
            table->taken = true;
        }
    for (size_t k = 0; k < self->factor_count; k++) {
        local_factor *factor = &self->factors[k];
        if (!factor->taken && (sums_out ? factor->cells & own : factor->cells == own)) {
            made.factors |= (uint64_t)1 << k;
            made.open |= factor->cells;
            factor->taken = true;
        }
    }
    made.cells = made.open & ~(sums_out ? own : 0);
    size_t first = self->row_count;
    extend(self, &made, 0, 0, (table_row){0});
    self->tables[self->table_count] = (joined_table){made.cells, first, self->row_count, false};
    return &self->tables[self->table_count++];
}

static uint64_t neighbours_of(const joiner *self, uint64_t own) {
    uint64_t all = 0;
    for (size_t k = 0; k < self->table_count; k++)
        all |= !self->tables[k].taken && self->tables[k].cells & own ? self->tables[k].cells : 0;
    for (size_t k = 0; k < self->factor_count; k++)
        all |= !self->factors[k].taken && self->factors[k].cells & own ? self->factors[k].cells : 0;
    return all & ~own;
}

static bool leaves_nothing_else(const joiner *self) {
    size_t left = 0;
    for (size_t k = 0; k < self->table_count; k++)
        left += !self->tables[k].taken;
    for (size_t k = 0; k < self->factor_count; k++)
        left += !self->factors[k].taken;
    return left == 1;
}

/* The first cell is kept for last, as the root. */
static const joined_table *eliminate_all(joiner *self) {
    for (uint64_t left = ((uint64_t)1 << self->sheet->sample->rows) - 1; left;) {
        uint64_t chosen = 1;
        for (uint64_t own = 2; own <= left; own *= 2)
            if (left & own && (chosen == 1 || __builtin_popcountll(neighbours_of(self, own)) <=
                                                  __builtin_popcountll(neighbours_of(self, chosen))))
                chosen = own;
        left ^= chosen;
        int number = __builtin_ctzll(chosen) + 1;
        const joined_table *whole = join_at(self, sheet_phrase(self->sheet, "dp[%d]", number), chosen, false);
        if (!left && leaves_nothing_else(self))
            return whole;
        join_at(self, sheet_phrase(self->sheet, "up[%d]", number), chosen, true);
    }
    return join_at(self, "all", 0, false);
}

bool joins_fill(worksheet *sheet, const void *job) {
    const join_recipe *recipe = job;
    const problem *sample = sheet->sample;
    ways_context *ctx = sheet->book.ctx;
    if (!sample->rows || sample->rows > MOST_CELLS || sample->columns != 1 ||
        sample->symbols.count > MOST_SYMBOLS_TRIED || (recipe->is_tree && !graph_is_tree(ctx, sample)))
        return false;
    joiner *self = memory_new(ctx, 1, sizeof *self);
    if (!self)
        return false;
    self->asked = &recipe->asked;
    self->sheet = sheet;
    self->lists_tree = recipe->lists_tree;
    self->sound = true;
    mpq_init(self->amount);
    gather_factors(self);
    const joined_table *last = eliminate_all(self);
    account_open_answer(self->asked, sheet);
    bool sound = self->sound;
    for (size_t k = last->first; sound && k < last->end; k++)
        sound =
            account_close(self->asked, sheet, self->rows[k].totals, (entry_pair){self->rows[k].entry, NO_ID});
    mpq_clear(self->amount);
    memory_free(ctx, self);
    return sound;
}
