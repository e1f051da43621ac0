#include "count/search/form/terms.h"

#include "count/costs.h"
#include "lang/evaluate/evaluate.h"

#include <string.h>

bool term_reader_open(term_reader *self, choice_set *set) {
    *self = (term_reader){set, memory_new(set->ctx, set->cells, sizeof *self->filling),
                          .alone = memory_new(set->ctx, set->cells, sizeof *self->alone)};
    for (size_t index = 0; self->filling && self->alone && index < set->cells; index++) {
        self->filling[index] = set->first_choice[index] == NO_ID ? NO_ID : 0;
        self->alone[index] = NO_ID;
    }
    return self->filling && self->alone && LIST_PUSH(set->ctx, &self->table_ends, 0);
}

void term_reader_close(term_reader *self) {
    ways_context *ctx = self->set->ctx;
    MEMORY_FREE_ALL(ctx, self->filling, self->alone);
    intern_free(ctx, &self->tables);
    LIST_FREE(ctx, &self->named, &self->key, &self->table_ends, &self->table_cases);
}

void reads_collect(const lowered *node, read_list *reads) {
    if (!node || !(node->uses & USES_CELLS) || reads->count > MOST_TERM_READS)
        return;
    for (size_t k = 0; k < reads->count; k++)
        if (reads->at[k]->syntax == node->syntax)
            return;
    if (node->area || node->inner || node->kind == LOWERED_TRACKER || node->kind == LOWERED_CARRIED) {
        if (reads->count < MOST_TERM_READS)
            reads->at[reads->count] = node;
        reads->count++;
    }
    for (size_t k = 0; k < node->count; k++)
        reads_collect(node->operands[k], reads);
    for (size_t k = 0; node->set && k < node->set->width * node->set->count; k++) {
        reads_collect(node->set->items[k].first, reads);
        reads_collect(node->set->items[k].last, reads);
    }
}

bool term_name_cells(term_reader *self, const lowered *node, scope at, bool *applies) {
    const rule tested = {&(rule_form){.condition = node->syntax}, at.loops};
    choice_set *set = self->set;
    return evaluate_rule_cells(set->ctx, set->question, &tested, at.row, at.column, applies, &self->named) &&
           choice_set_spend(set,
                            BACKTRACK_EVALUATE_SECONDS + (double)self->named.count * BACKTRACK_ATOM_SECONDS);
}

/* Unlike evaluate_part, this also finds a fault in an index that the evaluation does not reach. */
static bool evaluate(term_reader *self, const lowered *node, scope at, const uint32_t *symbols,
                     value *result) {
    const expr *culprit;
    return evaluate_value(self->set->ctx, self->set->question, node->syntax, at, symbols, result, &culprit) ==
               FAULT_NONE ||
           choice_set_decline(self->set, TERM_FAULTS);
}

bool term_is_small(term_reader *self, const lowered *node, scope at, bool *small) {
    read_list reads = {0};
    reads_collect(node, &reads);
    *small = reads.count <= MOST_TERM_READS && self->set->question->model->family != FAMILY_TILES;
    for (size_t k = 0; *small && k < reads.count; k++)
        *small = reads.at[k]->area && reads.at[k]->area->shape != AREA_WHOLE;
    *small |= !reads.count;
    bool applies;
    if (*small && !term_name_cells(self, node, at, &applies))
        return false;
    *small &= self->named.count <= 2;
    self->term_cells = *small ? self->named.count : 0;
    for (size_t k = 0; k < self->term_cells; k++)
        self->cells[k] = choice_set_index(self->set, self->named.at[k]);
    return true;
}

static size_t tuple_count(const term_reader *self) {
    size_t symbols = self->set->symbols;
    return self->term_cells == 2 ? symbols * symbols : self->term_cells ? symbols : 1;
}

static bool poll_at(const choice_set *set, size_t tuple) {
    return (tuple + 1) % (1 << 16) || context_poll(set->ctx, "reading the rules", -1);
}

/* Puts a tuple in the term's cells, and gives its first and last choice. False if one is banned. */
static bool place_tuple(term_reader *self, size_t tuple, uint32_t chosen[2]) {
    const choice_set *set = self->set;
    chosen[0] = chosen[1] = NO_ID;
    for (size_t k = self->term_cells; k--; tuple /= set->symbols) {
        self->filling[self->cells[k]] = (uint32_t)(tuple % set->symbols);
        chosen[k] = set->first_choice[self->cells[k]] + self->filling[self->cells[k]];
        if (set->choices.at[chosen[k]].banned)
            return false;
    }
    chosen[1] = self->term_cells == 2 ? chosen[1] : chosen[0];
    return true;
}

bool term_require(term_reader *self, const lowered *node, scope at, bool wanted) {
    choice_set *set = self->set;
    size_t tuples = tuple_count(self);
    bool ok = choice_set_spend(set, (double)tuples * BACKTRACK_EVALUATE_SECONDS), surveyed = false;
    for (size_t tuple = 0; ok && tuple < tuples; tuple++) {
        uint32_t chosen[2];
        value result = {0};
        if (!poll_at(set, tuple))
            return false;
        if (!place_tuple(self, tuple, chosen))
            continue;
        ok = surveyed ? evaluate_part(set->ctx, set->question, node->syntax, at, self->filling,
                                      &result.number, &result.named)
                      : evaluate(self, node, at, self->filling, &result);
        surveyed = true;
        ok = ok && (!result.named || choice_set_decline(set, TERM_FAULTS));
        if (ok && (result.number != 0) != wanted)
            ok = self->term_cells
                     ? choice_set_clash(set, chosen[0], chosen[1])
                     : LIST_PUSH(set->ctx, &set->bounds, (search_bound){BOUND_COUNT, .least = 1, .most = 1});
    }
    return ok;
}

/* The key of a table is its two cells, and then an entry for each tuple. */
enum { ENTRY_WORDS = 3, ENTRY_INTEGER = 0, ENTRY_NAMED = 1, ENTRY_TAKEN = 2 };

static uint32_t *entry_at(const term_reader *self, size_t first, size_t second) {
    return self->key.at + 2 + (first * self->set->symbols + second) * ENTRY_WORDS;
}

static bool entry_is(const uint32_t *entry, const uint32_t *wanted) {
    return !memcmp(entry, wanted, ENTRY_WORDS * sizeof *entry);
}

/* A case is a box: the rows of the table that have its result in the same columns as the row `first`. */
static bool add_box(term_reader *self, size_t first, const uint32_t *result, bool *inside) {
    choice_set *set = self->set;
    uint32_t symbols = set->symbols, made = (uint32_t)set->choices.count;
    size_t first_atom = set->atoms.count;
    for (size_t second = 0; second < symbols; second++)
        inside[symbols + second] = entry_is(entry_at(self, first, second), result);
    for (size_t row = 0; row < symbols; row++) {
        inside[row] = true;
        for (size_t second = 0; inside[row] && second < symbols; second++)
            inside[row] = entry_is(entry_at(self, row, second), result) == inside[symbols + second];
        for (size_t second = 0; inside[row] && second < symbols; second++)
            if (inside[symbols + second])
                entry_at(self, row, second)[0] = ENTRY_TAKEN;
    }
    bool ok = choice_set_spend(set, 4.0 * symbols * BACKTRACK_ATOM_SECONDS);
    for (uint32_t k = 0; ok && k < 2 * symbols; k++)
        ok = !inside[k] || LIST_PUSH(set->ctx, &set->atoms, self->cells[k / symbols] * symbols + k % symbols);
    value held = {(int64_t)((uint64_t)result[2] << 32 | result[1]), result[0] == ENTRY_NAMED};
    ok = ok && choice_set_add(set, NO_ID, 0, first_atom) && LIST_PUSH(set->ctx, &set->members, made) &&
         LIST_PUSH(set->ctx, &self->table_cases, (term_case){made, held});
    for (uint32_t k = 0; ok && k < 2 * symbols; k++)
        ok = inside[k] ||
             choice_set_clash(set, made, set->first_choice[self->cells[k / symbols]] + k % symbols);
    return ok;
}

static bool add_table(term_reader *self) {
    choice_set *set = self->set;
    search_bound bound = {BOUND_TERM, {self->cells[0], self->cells[1]}, (uint32_t)set->members.count, 0, 1,
                          1};
    bool *inside = memory_new(set->ctx, set->symbols, 2 * sizeof *inside), ok = inside;
    for (size_t tuple = 0; ok && tuple < tuple_count(self); tuple++) {
        uint32_t result[ENTRY_WORDS];
        memcpy(result, entry_at(self, 0, tuple), sizeof result);
        ok = result[0] == ENTRY_TAKEN || add_box(self, tuple / set->symbols, result, inside);
    }
    memory_free(set->ctx, inside);
    bound.count = (uint32_t)set->members.count - bound.first;
    return ok && LIST_PUSH(set->ctx, &set->bounds, bound) &&
           LIST_PUSH(set->ctx, &self->table_ends, (uint32_t)self->table_cases.count);
}

bool term_cases(term_reader *self, const lowered *node, scope at, case_list *cases) {
    choice_set *set = self->set;
    bool tabled = self->term_cells == 2;
    self->key.count = 0;
    if (!choice_set_spend(set, 2 * (double)tuple_count(self) * BACKTRACK_EVALUATE_SECONDS) ||
        !LIST_APPEND(set->ctx, &self->key, self->cells, 2))
        return false;
    for (size_t tuple = 0; tuple < tuple_count(self); tuple++) {
        if (!poll_at(set, tuple))
            return false;
        uint32_t chosen[2];
        value result = {0};
        bool occurs = place_tuple(self, tuple, chosen);
        if (occurs && !evaluate(self, node, at, self->filling, &result))
            return false;
        const uint32_t entry[] = {!occurs        ? ENTRY_TAKEN
                                  : result.named ? ENTRY_NAMED
                                                 : ENTRY_INTEGER,
                                  (uint32_t)result.number, (uint32_t)((uint64_t)result.number >> 32)};
        if (tabled ? !LIST_APPEND(set->ctx, &self->key, entry, ENTRY_WORDS)
                   : occurs && !LIST_PUSH(set->ctx, cases, (term_case){chosen[0], result}))
            return false;
    }
    if (!tabled)
        return true;
    uint32_t table = intern_add(set->ctx, &self->tables, self->key.at, self->key.count);
    if (table == NO_ID || (table + 1 == self->table_ends.count && !add_table(self)))
        return false;
    for (size_t k = self->table_ends.at[table]; k < self->table_ends.at[table + 1]; k++)
        if (!LIST_PUSH(set->ctx, cases, self->table_cases.at[k]))
            return false;
    return true;
}

static bool name_area(term_reader *self, const lowered *node, scope at) {
    const choice_set *set = self->set;
    int64_t columns = set->question->columns;
    bool applies;
    if (node->area->shape != AREA_WHOLE)
        return term_name_cells(self, node, at, &applies);
    self->named.count = 0;
    for (uint32_t index = 0; index < set->cells; index++)
        if (set->first_choice[index] != NO_ID &&
            !LIST_PUSH(set->ctx, &self->named, (cell){index / columns + 1, index % columns + 1}))
            return false;
    return true;
}

/* What each symbol in this cell adds to the fold, which is `base` without it. */
static bool find_shares(term_reader *self, const lowered *node, scope at, uint32_t index, value base,
                        value *shares) {
    choice_set *set = self->set;
    bool ok = choice_set_spend(set, set->symbols * (BACKTRACK_EVALUATE_SECONDS +
                                                    (double)self->named.count * BACKTRACK_ATOM_SECONDS / 4));
    for (uint32_t symbol = 0; ok && symbol < set->symbols; symbol++) {
        self->alone[index] = symbol;
        ok = evaluate(self, node, at, self->alone, &shares[symbol]) &&
             (!__builtin_sub_overflow(shares[symbol].number, base.number, &shares[symbol].number) ||
              choice_set_decline(set, TERM_FAULTS));
    }
    self->alone[index] = NO_ID;
    /* The symbol 0 stands for the rest of a tile, which has no choice of its own. */
    return ok && (set->question->model->family != FAMILY_TILES || !shares[0].number ||
                  choice_set_decline(set, "a rule counts the cells of tiles"));
}

bool fold_cases(term_reader *self, const lowered *node, scope at, uint32_t pivot, case_list *cases,
                size_t *cells) {
    choice_set *set = self->set;
    const model *parsed = set->question->model;
    bool adds = node->fold != FOLD_DISTINCT;
    /* Round a seam, a slice may hold some cells more often than others. */
    bool uneven = (parsed->wrap_rows || parsed->wrap_columns) && node->area->shape == AREA_RECTANGLE;
    uint32_t pivot_cell = pivot == NO_ID ? NO_ID : set->choices.at[pivot].cell;
    value base = {0}, *shares = memory_new(set->ctx, set->symbols, sizeof *shares);
    if (pivot != NO_ID)
        self->alone[pivot_cell] = set->choices.at[pivot].label;
    bool ok = shares && name_area(self, node, at) && evaluate(self, node, at, self->alone, &base) &&
              (!adds || LIST_PUSH(set->ctx, cases, (term_case){NO_ID, base}));
    *cells = 0;
    for (size_t k = 0; ok && k < self->named.count; k++) {
        uint32_t index = choice_set_index(set, self->named.at[k]);
        if (index == pivot_cell)
            continue;
        if (adds && (uneven || !*cells))
            ok = find_shares(self, node, at, index, base, shares);
        ++*cells;
        for (uint32_t chosen = set->first_choice[index]; ok && choice_set_begins_at(set, chosen, index);
             chosen++) {
            value result = (adds ? shares : set->question->symbols.at)[choice_set_symbol(set, chosen)];
            ok = set->choices.at[chosen].banned || (adds && !result.number) ||
                 LIST_PUSH(set->ctx, cases, (term_case){chosen, result});
        }
    }
    if (pivot != NO_ID)
        self->alone[pivot_cell] = NO_ID;
    memory_free(set->ctx, shares);
    return ok && choice_set_spend(set, (double)(*cells + cases->count) * BACKTRACK_ATOM_SECONDS);
}
