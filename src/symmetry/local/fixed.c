/* A fixed outcome is known from one cell of each orbit. So the fixed outcomes are those of a shorter model,
 * which is written out here and counted by the usual methods. It has a variable for each orbit of
 * cells, whose rules are the images of the clauses. For a tiling it has a 0 or a 1 for each orbit of
 * placements, and each orbit of cells must be covered once. */
#include "symmetry/local/fixed.h"

#include "compile/order.h"
#include "symmetry/local/quotient.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

static const char MODEL_NAME[] = "the fixed outcomes";

/* Orbits are numbered along the long side, which keeps the shorter model narrow. */
static bool find_orbits(quotient *self) {
    const local_form *form = self->form;
    order sweep = order_of_outcomes(form->question);
    size_t count = form->edge_at ? form->edges.count : form->cells;
    self->orbits = memory_new(self->ctx, count, sizeof *self->orbits);
    self->phases = memory_new(self->ctx, count, sizeof *self->phases);
    if (!self->orbits || !self->phases)
        return false;
    memset(self->orbits, 0xFF, count * sizeof *self->orbits);
    for (size_t step = 0, width = (size_t)sweep.width; step < count; step++) {
        uint32_t index =
            (uint32_t)(sweep.by_columns && !form->edge_at ? step % width * (size_t)sweep.lines + step / width
                                                          : step);
        uint32_t length = 0;
        for (; (form->edge_at || !form->blocked[index]) && self->orbits[index] == NO_ID;
             index = local_form_move(form, self->group, self->moved, index)) {
            self->orbits[index] = (uint32_t)self->lengths.count;
            self->phases[index] = length++;
        }
        if (length && !LIST_PUSH(self->ctx, &self->lengths, length))
            return false;
    }
    return true;
}

static bool add_single(quotient *self, uint32_t role, literal only, int64_t amount) {
    return (role == 0 && !amount) ||
           clauses_add(self->ctx, &self->clauses, role, &(literal_list){&only, 1, 1}, amount);
}

/* What a cell or a tile with this symbol adds to the packed totals. */
static int64_t packed_share(const local_form *form, uint32_t symbol) {
    int64_t share = 0;
    for (size_t k = 0; k < form->totals.count; k++)
        share += form->totals.at[k].shares ? form->totals.at[k].shares[symbol] * form->totals.at[k].unit : 0;
    return share;
}

/* Round an orbit, a symbol must come back to itself. */
static bool add_orbit(quotient *self, uint32_t orbit) {
    uint32_t length = self->lengths.at[orbit];
    bool ok = true;
    for (uint32_t symbol = 0; ok && symbol < self->renamed->live; symbol++) {
        uint32_t cycle = renaming_cycle(self->renamed, symbol);
        assert(cycle > 0);
        int64_t share = 0;
        for (uint32_t k = 0; k < cycle; k++)
            share += packed_share(self->form, renaming_undo(self->renamed, symbol, k)) * (length / cycle);
        ok = add_single(self, length % cycle ? ROLE_FORBIDDEN : 0, (literal){self->starts.at[orbit], symbol},
                        share);
    }
    return ok;
}

static bool add_image(quotient *self, clause own) {
    self->literals.count = 0;
    for (const literal *at = own.literals; at != own.literals + own.count; at++) {
        if (at->symbol >= self->renamed->live)
            return true;
        literal first = {self->starts.at[self->orbits[at->index]],
                         renaming_undo(self->renamed, at->symbol, self->phases[at->index])};
        if (!LIST_PUSH(self->ctx, &self->literals, first))
            return false;
    }
    bool forbidden = own.role == ROLE_FORBIDDEN;
    return !literals_settle(&self->literals) ||
           clauses_add(self->ctx, &self->clauses, forbidden ? ROLE_FORBIDDEN : 0, &self->literals,
                       forbidden ? 0 : own.amount * self->form->totals.at[own.role].unit);
}

static bool tie_symbols(quotient *self) {
    const clause_table *clauses = &self->form->clauses;

    self->values = self->renamed->live;
    bool ok = true;
    for (uint32_t orbit = 0; ok && orbit < self->lengths.count; orbit++) {
        ok = LIST_PUSH(self->ctx, &self->starts, (uint32_t)self->variables) && add_orbit(self, orbit);
        self->variables += self->form->question->model->connects ? self->lengths.at[orbit] : 1;
    }
    for (size_t id = 0; ok && id < clauses->amounts.count; id++)
        ok = add_image(self, clauses_at(clauses, id));
    return ok;
}

/* The number of the placement that this one moves to. The symmetry is proved, so there is one. */
static uint32_t move_tile(quotient *self, uint32_t id, word_list *key) {
    clause own = clauses_at(&self->form->clauses, id);
    self->literals.count = key->count = 0;
    if (!LIST_APPEND(self->ctx, &self->literals, own.literals, own.count))
        return NO_ID;
    for (literal *at = self->literals.at; at && at != self->literals.at + own.count; at++)
        at->index = (uint32_t)motion_apply(self->group, self->moved, at->index);
    return literals_settle(&self->literals) && LIST_PUSH(self->ctx, key, ROLE_TILE) &&
                   LIST_APPEND(self->ctx, key, self->literals.at, 2 * own.count)
               ? intern_find(&self->form->clauses.keys, key->at, key->count)
               : NO_ID;
}

/* The tiles of an orbit cover whole orbits of cells. They do not overlap if those have just as many cells.
 * `covers` gets a literal of an orbit of cells and the new variable, for each one that it covers. */
static bool add_tile_orbit(quotient *self, clause first, uint32_t tiles, literal_list *covers) {
    size_t covered = 0;
    self->literals.count = 0;
    for (size_t k = 0; k < first.count; k++)
        if (!LIST_PUSH(self->ctx, &self->literals,
                       (literal){self->orbits[first.literals[k].index], (uint32_t)self->variables}))
            return false;
    (void)literals_settle(&self->literals);
    for (size_t k = 0; k < self->literals.count; k++)
        covered += self->lengths.at[self->literals.at[k].index];
    return covered != tiles * first.count ||
           (LIST_APPEND(self->ctx, covers, self->literals.at, self->literals.count) &&
            add_single(self, 0, (literal){(uint32_t)self->variables++, 1},
                       tiles * packed_share(self->form, first.literals->symbol)));
}

/* One table for the orbits of cells with each number of ways to be covered. */
static bool write_covers(quotient *self, const literal_list *covers) {
    size_t orbits = self->lengths.count, most = 0;
    uint32_t *counts = memory_new(self->ctx, orbits + 1, sizeof *counts);
    int64_t **next = memory_new(self->ctx, orbits + 1, sizeof *next);
    bool ok = counts && next;
    for (size_t k = 0; ok && k < covers->count; k++) {
        counts[covers->at[k].index]++;
        most = MAX(most, counts[covers->at[k].index]);
    }
    for (size_t ways = 0; ok && ways <= most; ways++) {
        size_t rows = 0, number = self->tables.count;
        for (size_t orbit = 0; orbit < orbits; orbit++)
            rows += counts[orbit] == ways;
        if (rows && !ways)
            text_add(&self->rules, "require 0\n");
        if (!rows || !ways)
            continue;
        input_table *table = quotient_add_table(self, ways);
        ok = table && LIST_RESERVE(self->ctx, &table->numbers, rows * ways);
        for (size_t orbit = 0; ok && orbit < orbits; orbit++)
            if (counts[orbit] == ways) {
                next[orbit] = table->numbers.at + table->numbers.count;
                table->numbers.count += ways;
            }
        text_format(&self->rules, "require sum(x[t%zu[r, c]] for c in 1..%zu) == 1 for r in 1..%zu\n", number,
                    ways, rows);
    }
    for (size_t k = 0; ok && k < covers->count; k++)
        *next[covers->at[k].index]++ = covers->at[k].symbol + 1;
    MEMORY_FREE_ALL(self->ctx, counts, next);
    return ok;
}

static bool tie_tiles(quotient *self) {
    const clause_table *clauses = &self->form->clauses;
    bool *seen = memory_new(self->ctx, clauses->amounts.count + 1, sizeof *seen), ok = seen != NULL;
    literal_list covers = {0};
    word_list key = {0};
    self->values = 2;
    for (uint32_t id = 0; ok && id < clauses->amounts.count; id++) {
        clause own = clauses_at(clauses, id);
        uint32_t tiles = 0;
        for (uint32_t at = id; own.role == ROLE_TILE && at != NO_ID && !seen[at]; tiles++) {
            seen[at] = true;
            at = move_tile(self, at, &key);
        }
        if (own.role == ROLE_FORBIDDEN) /* a rule on a tiling names no cell, so this rejects them all */
            text_add(&self->rules, "require 0\n");
        ok = context_ok(self->ctx) && (!tiles || add_tile_orbit(self, own, tiles, &covers));
    }
    ok = ok && write_covers(self, &covers);
    LIST_FREE(self->ctx, &covers, &key);
    memory_free(self->ctx, seen);
    return ok;
}

static void write_match(text *out, size_t table, size_t width) {
    text_add(out, width ? "" : "1");
    for (size_t k = 0; k < width; k++)
        text_format(out, "%sx[t%zu[r, %zu]] == t%zu[r, %zu]", k ? " and " : "", table, 2 * k + 2, table,
                    2 * k + 3);
}

/* A table of the clauses with this role and width. A row is the amount, and then the literals. */
static bool write_clauses(quotient *self, uint32_t role, size_t width) {
    size_t number = self->tables.count, rows = 0;
    input_table *table = NULL;
    for (size_t id = 0; id < self->clauses.amounts.count; id++) {
        clause own = clauses_at(&self->clauses, id);
        if (own.role != role || own.count != width)
            continue;
        table = rows++ ? table : quotient_add_table(self, 2 * width + 1);
        bool ok = table && LIST_PUSH(self->ctx, &table->numbers, own.amount);
        for (size_t k = 0; ok && k < width; k++)
            ok = LIST_PUSH(self->ctx, &table->numbers, own.literals[k].index + 1) &&
                 LIST_PUSH(self->ctx, &table->numbers, own.literals[k].symbol);
        if (!ok)
            return false;
    }
    if (rows && role == ROLE_FORBIDDEN) {
        text_add(&self->rules, "forbid ");
        write_match(&self->rules, number, width);
        text_format(&self->rules, " for r in 1..%zu\n", rows);
    } else if (rows) {
        text_format(&self->statistic, "%ssum(t%zu[r, 1] * (", self->statistic.count ? " + " : "", number);
        write_match(&self->statistic, number, width);
        text_format(&self->statistic, ") for r in 1..%zu)", rows);
    }
    return true;
}

/* What single variables add is one `total`, which a sweep carries along without naming its cells. */
static bool write_shares(quotient *self, const char *index) {
    input_table *table = quotient_add_table(self, self->values);
    if (!table || !LIST_RESERVE(self->ctx, &table->numbers, self->variables * self->values))
        return false;
    table->numbers.count = self->variables * self->values;
    for (size_t id = 0; id < self->clauses.amounts.count; id++) {
        clause own = clauses_at(&self->clauses, id);
        if (own.role == 0 && own.count == 1)
            table->numbers.at[own.literals->index * self->values + own.literals->symbol] = own.amount;
    }
    text_format(&self->statistic, "total(t%zu[%s, x[%s] + 1])", self->tables.count - 1, index, index);
    return true;
}

/* An orbit that holds one symbol of a cycle holds them all. */
static void write_variety(quotient *self, int64_t unit) {
    const renaming *renamed = self->renamed;
    text_format(&self->statistic, " + %" PRId64 " * (%s", unit, renamed->lengths ? "0" : "distinct(x)");
    for (uint32_t first = 0; renamed->lengths && first < renamed->live; first += renamed->lengths[first])
        text_format(&self->statistic, " + %" PRIu32 " * (count(%" PRIu32 "..%" PRIu32 ") > 0)",
                    renamed->lengths[first], first, first + renamed->lengths[first] - 1);
    text_add(&self->statistic, ")");
}

static bool write_model(quotient *self) {
    enum { MOST_SWEPT_PLACEMENTS = 2000 };
    /* A graph is swept in a searched order. A small tiling is better off with the order of its cells. */
    bool is_graph =
        self->form->question->model->family != FAMILY_TILES || self->variables > MOST_SWEPT_PLACEMENTS;
    bool covers = self->form->question->model->connects;
    if (self->form->totals.count && self->variables &&
        !write_shares(self, covers && self->form->edge_at ? "e"
                            : is_graph                    ? "v"
                                                          : "i"))
        return false;
    size_t widest = 0;
    for (size_t id = 0; id < self->clauses.amounts.count; id++)
        widest = MAX(widest, clauses_at(&self->clauses, id).count);
    for (size_t width = 0; width <= widest; width++)
        if (!write_clauses(self, ROLE_FORBIDDEN, width) || (width != 1 && !write_clauses(self, 0, width)))
            return false;
    for (size_t k = 0; k < self->form->totals.count; k++)
        if (self->form->totals.at[k].varies)
            write_variety(self, self->form->totals.at[k].unit);
    if (covers && !quotient_write_cover(self))
        return false;
    if (self->form->totals.count && !self->statistic.count)
        text_add(&self->statistic, "0");
    if (!covers)
        text_format(&self->rules, "%s %zu of 0..%zu\n", is_graph ? "graph" : "sequence", self->variables,
                    self->values - 1);
    for (size_t k = 0; k < self->tables.count; k++)
        text_format(&self->rules, "input t%zu[%zu, %zu]\n", k,
                    self->tables.at[k].numbers.count / self->tables.at[k].columns,
                    self->tables.at[k].columns);
    return context_ok(self->ctx);
}

/* The problem takes over the tables. */
static problem *bind_tables(quotient *self, const model *parsed) {
    binding *given = memory_new(self->ctx, parsed->parameters.count + 1, sizeof *given);
    bool ok = given != NULL;
    for (size_t k = 0; ok && k < self->tables.count; k++) {
        input_table *table = &self->tables.at[k];
        array *items = array_new(self->ctx);
        if (!(ok = items != NULL))
            break;
        items->rows = (int64_t)(table->numbers.count / table->columns);
        items->columns = (int64_t)table->columns;
        SWAP(items->integers, table->numbers.at);
        given[parsed->inputs.at[k]] = (binding){.given = true, .array = items};
    }
    problem *question = ok ? problem_new(self->ctx, parsed, given) : NULL;
    for (size_t k = 0; given && k < parsed->parameters.count; k++)
        array_release(self->ctx, given[k].array);
    memory_free(self->ctx, given);
    return question;
}

/* The user has not written the shorter model, so a limit is not blamed on its lines. */
static bool blame_statement(const quotient *self) {
    ways_context *ctx = self->ctx;
    if (ctx->status != WAYS_LIMIT || !strstr(ctx->message, MODEL_NAME))
        return false;
    context_recover(ctx);
    return fail_at(ctx, WAYS_LIMIT, self->form->question->model->merging,
                   "the outcomes that one of these symmetries fixes are too hard to count\n"
                   "try a smaller size, or raise --max-memory if the machine has more");
}

static bool count_model(quotient *self, uint64_t modulus, statistic_visitor *visit, void *job) {
    ways_context *ctx = self->ctx;
    model *parsed = model_parse_by(ctx, MODEL_NAME, self->rules.at, self->rules.count, self->statistic.at);
    if (parsed) /* a sweep must not look for another order, which would part the orbits */
        parsed->reads_in_order = parsed->connects;
    problem *question = parsed ? bind_tables(self, parsed) : NULL;
    solve_options options = {{.modulus = modulus}, -1};
    solution found;
    mpq_init(found.number);
    bool ok = question &&
              (parsed->statistic ? solve_by_statistic(ctx, question, &options, visit, job)
                                 : solve_count(ctx, question, &options, &found) && visit(job, 0, &found));
    mpq_clear(found.number);
    problem_free(ctx, question);
    model_free(ctx, parsed);
    return ok || blame_statement(self);
}

/* With no clause and no total, each orbit takes any symbol that comes back to itself round it. */
typedef struct {
    ways_context *ctx;
    const renaming *renamed;
    uint64_t modulus;
    solution product;
} free_orbits;

static bool multiply_by_orbits(void *job, int64_t length, uint128 count) {
    free_orbits *self = job;
    mpz_ptr product = mpq_numref(self->product.number);
    uint64_t symbols = self->renamed->lengths ? 0 : self->renamed->live;
    for (uint32_t k = 0; self->renamed->lengths && k < self->renamed->live; k++)
        symbols += length % self->renamed->lengths[k] == 0;
    if (self->modulus != EXACT) {
        uint64_t result = mpz_get_ui(product);
        for (; count; count /= 2, symbols = mod_multiply(symbols, symbols, self->modulus))
            result = count % 2 ? mod_multiply(result, symbols, self->modulus) : result;
        mpz_set_ui(product, result);
        return true;
    }
    double bits =
        (symbols > 1 ? (double)count * log2((double)symbols) : 0) + (double)mpz_sizeinbase(product, 2);
    if (bits > 0x1p36)
        return fail_with(self->ctx, WAYS_LIMIT, "the answer has about %.2g digits\nask for it with --mod",
                         bits * log10(2));
    if (!memory_fits(self->ctx, (double)product_scratch((size_t)bits)))
        return false;
    mpz_t power;
    mpz_init(power);
    mpz_ui_pow_ui(power, symbols, symbols > 1 ? (uint64_t)count : 1);
    mpz_mul(product, product, power);
    mpz_clear(power);
    return true;
}

bool local_count_fixed(const local_form *form, const motion_group *group, motion moved,
                       const renaming *renamed, uint64_t modulus, statistic_visitor *visit, void *job) {
    ways_context *ctx = form->ctx;
    if (!form->cells) {
        free_orbits orbits = {ctx, renamed, modulus, {.kind = ANSWER_FRACTION}};
        mpq_init(orbits.product.number);
        mpq_set_ui(orbits.product.number, 1, 1);
        bool ok = motion_visit_orbits(ctx, group, moved, multiply_by_orbits, &orbits) &&
                  visit(job, 0, &orbits.product);
        mpq_clear(orbits.product.number);
        return ok;
    }
    static const renaming chosen_or_not = {.live = 2};
    quotient self = {ctx,
                     form,
                     group,
                     moved,
                     form->edge_at ? &chosen_or_not : renamed,
                     .rules.ctx = ctx,
                     .statistic.ctx = ctx};
    bool ok = find_orbits(&self) &&
              (form->question->model->family == FAMILY_TILES ? tie_tiles : tie_symbols)(&self) &&
              write_model(&self);
    clause_table_free(ctx, &self.clauses);
    ok = ok && count_model(&self, modulus, visit, job);
    for (size_t k = 0; k < self.tables.count; k++)
        LIST_FREE(ctx, &self.tables.at[k].numbers);
    MEMORY_FREE_ALL(ctx, self.orbits, self.phases, self.lengths.at, self.starts.at, self.literals.at,
                    self.tables.at);
    text_free(&self.rules);
    text_free(&self.statistic);
    return ok;
}
