/* Works a scheme through. Each state keeps the first cells that led to it, and the direct evaluator reads the
 * rules off those. */
#include "explain/lessons/cells/outline.h"
#include "explain/lessons/evaluation.h"
#include "lang/evaluate/evaluate.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_CELLS = 64, MOST_SYMBOLS_TRIED = 32, MOST_LOOP_VALUES = 1000 };

typedef struct {
    uint32_t symbols[MOST_CELLS];
    entry_pair entries;
    int64_t parts[MOST_NAMED_PARTS]; /* those that are one number */
} witness;

typedef struct {
    const outline *lines;
    worksheet *sheet;
    const problem *sample;
    LIST(witness) states;
    witness now;
    int64_t filled; /* cells, with the one in hand */
    bool finishing, sound;
    mpq_t amount, factor, gain, weight;
} filler;

static cell cell_of(const filler *self, int64_t step) {
    order sweep = order_of(self->sample, self->lines->by_columns);
    return order_cell(&sweep, order_after(&sweep, step - 1));
}

static uint32_t *symbol_of(filler *self, int64_t step) {
    cell at = cell_of(self, step);
    return &self->now.symbols[problem_cell_index(self->sample, at)];
}

static scope scope_of(const scheme_turn *turn, int64_t *loops) {
    memset(loops, 0, MOST_SLOTS * sizeof *loops);
    list_copy(loops, turn ? turn->loops : NULL, turn ? sizeof turn->loops : 0);
    return (scope){loops, 1, 1, {0}};
}

static void evaluate(filler *self, const lowered *node, bool valued, scope at, mpq_t result) {
    self->sound = self->sound && evaluation_value(self->sheet->book.ctx, self->sample, node, valued, at,
                                                  self->now.symbols, result);
}

static int64_t whole(filler *self, const mpq_t number) {
    self->sound &= fraction_is_word(number);
    return self->sound ? mpz_get_si(mpq_numref(number)) : 0;
}

static int64_t integer_of(filler *self, const lowered *node, const scheme_turn *turn) {
    int64_t loops[MOST_SLOTS];
    evaluate(self, node, true, scope_of(turn, loops), self->factor);
    return whole(self, self->factor);
}

static bool is_at(filler *self, const cell_area *area, scope at) {
    cell here = cell_of(self, self->filled);
    evaluate(self, area->first[0], true, at, self->factor);
    if (whole(self, self->factor) != here.row || !self->lines->is_board)
        return whole(self, self->factor) == here.row;
    evaluate(self, area->first[1], true, at, self->factor);
    return whole(self, self->factor) == here.column;
}

/* Whether the site is worked out now; and then sets its place. */
static bool is_due(filler *self, const scheme_site *site, scope *at) {
    if (self->finishing) {
        bool applies = site->when == SITE_END || site_closes_ring(site);
        at->row = site->when == SITE_EACH && site->high[0] ? self->sample->rows : 1;
        if (applies && site->skippable) /* a listing takes the cells that it names for granted */
            self->sound = self->sound &&
                          evaluation_applies(self->sheet->book.ctx, self->sample, site->node, *at, &applies,
                                             &(uint64_t){0}) &&
                          applies;
        return applies;
    }
    if (site->when != SITE_EACH)
        return site->when == SITE_CELL && is_at(self, site->at, *at);
    cell here = cell_of(self, self->filled);
    at->row = here.row - site->high[0];
    at->column = here.column - site->high[1];
    return here.row >= outline_first_step(self->lines, site, AXIS_ROWS) &&
           here.column >= outline_first_step(self->lines, site, AXIS_COLUMNS) &&
           at->row <= self->sample->rows && at->column <= self->sample->columns;
}

typedef struct {
    filler *self;
    const scheme_site *site;
    bool obeyed;
} site_visit;

/* Checks a rule, or multiplies a weight in. */
static bool visit_site(void *job, const int64_t *loops) {
    site_visit *visit = job;
    filler *self = visit->self;
    scope at = {loops, 1, 1, {0}};
    if (!is_due(self, visit->site, &at))
        return true;
    evaluate(self, visit->site->node, visit->site->valued, at, self->amount);
    if (visit->site->valued)
        self->sound = self->sound && !fraction_apply(self->sheet->book.ctx, OP_MULTIPLY, self->weight,
                                                     self->amount, self->weight);
    else
        visit->obeyed = (mpq_sgn(self->amount) != 0) != visit->site->forbidden;
    return visit->obeyed && self->sound;
}

static bool visit_sites(filler *self, const site_list *sites) {
    site_visit visit = {self, .obeyed = true};
    for (size_t k = 0; k < sites->count && visit.obeyed; k++) {
        const scheme_turn *turn = (visit.site = sites->at[k])->turn;
        int64_t loops[MOST_SLOTS];
        size_t allowance = MOST_LOOP_VALUES;
        const expr *culprit;
        if (!turn || turn->unrolled)
            visit_site(&visit, scope_of(turn, loops).loops);
        else if (problem_repeat(self->sheet->book.ctx, self->sample, turn->statement, (scope){0}, &allowance,
                                visit_site, &visit, &culprit))
            self->sound = false;
    }
    return visit.obeyed;
}

/* Adds self->amount, as this term of a sum, to `sum`. */
static void add_term(filler *self, const linear_term *term, scope at, mpq_t sum) {
    ways_context *ctx = self->sheet->book.ctx;
    for (size_t k = 0; k < term->factor_count; k++) {
        evaluate(self, term->factors[k], true, at, self->factor);
        self->sound = self->sound && !fraction_apply(ctx, term->divides[k] ? OP_DIVIDE : OP_MULTIPLY,
                                                     self->amount, self->factor, self->amount);
    }
    self->sound =
        self->sound && !fraction_apply(ctx, term->negative ? OP_SUBTRACT : OP_ADD, sum, self->amount, sum);
}

static void add_terms(filler *self, const term_list *terms, const scheme_turn *turn, mpq_t sum) {
    int64_t loops[MOST_SLOTS];
    for (size_t k = 0; k < terms->count; k++) {
        evaluate(self, terms->at[k].node, true, scope_of(turn, loops), self->amount);
        add_term(self, &terms->at[k], scope_of(turn, loops), sum);
    }
}

/* Sets self->gain to what they gain now. */
static void gain_shares(filler *self, const share_list *shares) {
    mpq_set_ui(self->gain, 0, 1);
    for (const scheme_share *share = shares->at; share < LIST_END(shares); share++) {
        int64_t loops[MOST_SLOTS];
        scope at = scope_of(share->turn, loops);
        const lowered *node = share->term.node;
        if (share->site ? !is_due(self, share->site, &at) : self->finishing)
            continue;
        if (share->site)
            evaluate(self, share->site->node, share->site->valued, at, self->amount);
        else
            self->sound &= evaluation_share(self->sheet->book.ctx, self->sample, node, loops,
                                            *symbol_of(self, self->filled), self->amount);
        for (int64_t k = self->filled; !share->site && node->fold == FOLD_DIGITS && k < self->sample->rows;
             k++) {
            evaluate(self, node->operands[0], true, at, self->factor);
            self->sound = self->sound && !fraction_apply(self->sheet->book.ctx, OP_MULTIPLY, self->amount,
                                                         self->factor, self->amount);
        }
        add_term(self, &share->term, at, self->gain);
    }
}

static int64_t apply(filler *self, operation op, int64_t a, int64_t b) {
    value result = {0};
    self->sound &= !value_apply(op, value_of_integer(a), value_of_integer(b), &result);
    return result.number;
}

/* The bound's digits down to that of the cell in hand. */
static int64_t leading_digits(filler *self, const scheme_part *part) {
    int64_t bound = integer_of(self, part->node->operands[1], part->turn);
    for (int64_t k = self->filled; k < self->sample->rows; k++)
        bound = apply(self, OP_DIVIDE, bound, part->node->operands[0]->constant.number);
    return bound;
}

static int64_t next_of_fold(filler *self, const scheme_part *part, int64_t old, uint32_t symbol) {
    const lowered *node = part->node;
    int64_t own = self->sample->symbols.at[symbol].number;
    if (part_is_order(part)) {
        int64_t digit =
            node->kind == LOWERED_TRACKER
                ? array_at(self->sample->bindings[node->index].array, self->filled, 1).number
                : apply(self, OP_REMAINDER, leading_digits(self, part), node->operands[0]->constant.number);
        return old ? old : (own > digit) - (own < digit);
    }
    if (node->fold == FOLD_DISTINCT)
        return old | (int64_t)1 << symbol;
    self->sound &= !self->sample->symbols.at[symbol].named;
    if (node->fold == FOLD_EXTREME || node->fold == FOLD_XOR)
        return self->filled == 1 ? own : apply(self, node->fold == FOLD_XOR ? OP_XOR : node->op, old, own);
    int64_t next =
        node->fold == FOLD_PRODUCT
            ? apply(self, OP_MULTIPLY, old, own)
            : apply(self, OP_ADD,
                    apply(self, OP_MULTIPLY, old, integer_of(self, node->operands[0], part->turn)), own);
    const lowered *modulus = fold_modulus(node);
    return modulus ? apply(self, OP_REMAINDER, next, integer_of(self, modulus, part->turn)) : next;
}

static bool advance_total(filler *self, const named_part *named, int64_t *total) {
    const scheme_part *part = named->part;
    gain_shares(self, &part->shares);
    *total = apply(self, OP_ADD, *total, whole(self, self->gain));
    if (part->modulus)
        *total = apply(self, OP_REMAINDER, *total, integer_of(self, part->modulus, part->turn));
    if (!named->bound)
        return true;
    self->sound &= mpq_sgn(self->gain) >= 0;
    mpq_set_ui(self->gain, 0, 1);
    add_terms(self, &named->bound->bound, named->bound->site->turn, self->gain);
    return *total < whole(self, self->gain) ||
           (*total == whole(self, self->gain) && named->bound->op != OP_LESS);
}

/* False if the state is dropped. */
static bool advance(filler *self, const named_part *named, int64_t *held) {
    const scheme_part *part = named->part;
    uint32_t symbol = *symbol_of(self, self->filled);
    int64_t old = *held, loops[MOST_SLOTS];
    if (part->kind == PART_TOTAL)
        return advance_total(self, named, held);
    if (part->kind == PART_KEPT && (part->node ? is_at(self, part->node->area, scope_of(part->turn, loops))
                                               : part->index == self->filled))
        *held = (int64_t)symbol + 1;
    if (part->kind == PART_FOLD || part_is_order(part)) {
        *held = next_of_fold(self, part, old, symbol);
        return part_is_order(part) ? !*held || !order_is_lost(part, (int)*held)
                                   : !named->all_different || *held != old;
    }
    if (part->kind != PART_TRACKER)
        return true;
    const scheme_matcher *matcher = &part->matcher;
    *held = matcher->next[self->filled == self->sample->rows]
                .at[(size_t)old * matcher->classes + matcher->class_of.at[symbol]];
    return !part->verdict || *held != matcher_lost_state(part);
}

static const char *symbol_words(const filler *self, uint32_t symbol) {
    return phrase_symbol(&self->sheet->book, self->sample, symbol);
}

static const char *value_words(filler *self, const expr *node, int64_t index) {
    value found = {0};
    const expr *culprit;
    self->sound &= !evaluate_value(self->sheet->book.ctx, self->sample, node, (scope){NULL, index, 1, {0}},
                                   self->now.symbols, &found, &culprit);
    return phrase_value(&self->sheet->book, self->sample->model, found);
}

/* The symbols of a set, or of the last cells of a board. */
static const char *many_words(filler *self, const scheme_part *part, int64_t held) {
    phrasebook *book = &self->sheet->book;
    const outline *lines = self->lines;
    phrase_list all = {0};
    int64_t reach = lines->reach[0] * order_of(self->sample, lines->by_columns).width + lines->reach[1];
    for (int64_t step = MAX(self->filled - reach + 1, 1); part->kind == PART_CELLS && step <= self->filled;
         step++)
        phrase_push(book, &all, symbol_words(self, *symbol_of(self, step)));
    for (uint32_t symbol = 0; part->kind != PART_CELLS && symbol < self->sample->symbols.count; symbol++)
        if (held >> symbol & 1)
            phrase_push(book, &all, symbol_words(self, symbol));
    return phrase(book, part->kind == PART_CELLS ? "(%s)" : "{%s}", phrase_join(book, &all, ","));
}

static const char *slot_words(filler *self, const scheme_part *part, int64_t held, int64_t index) {
    if ((part->kind == PART_CELLS && self->lines->is_board) || part_is_fold(part, FOLD_DISTINCT))
        return many_words(self, part, held);
    if (part->kind == PART_DEFINITION) {
        const definition_form *defined = &self->sample->model->definitions.at[part->index];
        return definition_is_fixed(defined, index) || index >= part->exists_from
                   ? value_words(self, definition_line(defined, index), index)
                   : "none";
    }
    if (part->kind == PART_KEPT)
        return held ? symbol_words(self, (uint32_t)held - 1) : "none";
    if (part->kind == PART_CELLS || part->kind == PART_MEMO)
        return index < 1 ? "none"
               : part->kind == PART_CELLS
                   ? symbol_words(self, *symbol_of(self, index))
                   : value_words(self, part->node->syntax, index - part->lines.at[0]->high[0]);
    return !index && part_is_fold(part, FOLD_EXTREME) ? "none" : sheet_phrase(self->sheet, "%" PRId64, held);
}

static uint32_t entry_for(filler *self, const char *table, const phrase_list *state) {
    phrasebook *book = &self->sheet->book;
    const char *step = self->lines->is_board ? "k" : "i";
    return sheet_entry_for(self->sheet,
                           phrase(book, state->count ? "%s[%" PRId64 "][%s]" : "%s[%" PRId64 "]%s", table,
                                  self->filled, phrase_join(book, state, "][")),
                           phrase(book, "%s%s%s=%" PRId64, self->lines->has_sums ? table : "",
                                  self->lines->has_sums ? " " : "", step, self->filled),
                           state->count ? phrase_join(book, state, " ") : "value");
}

/* Sets the entries of the state in hand, and keeps it if it is new. */
static void find_entries(filler *self) {
    const outline *lines = self->lines;
    phrase_list state = {0};
    for (size_t k = 0; k < lines->count; k++)
        for (int64_t back = lines->parts[k].part->depth; back-- > 0;)
            phrase_push(&self->sheet->book, &state,
                        slot_words(self, lines->parts[k].part, self->now.parts[k], self->filled - back));
    size_t known = self->sheet->count;
    self->now.entries.ways = entry_for(self, "dp", &state);
    self->now.entries.sums = lines->has_sums ? entry_for(self, "sums", &state) : NO_ID;
    if (self->sheet->count > known && !self->sheet->full)
        self->sound &= LIST_PUSH(self->sheet->book.ctx, &self->states, self->now);
}

static void try_symbol(filler *self, witness from, uint32_t symbol) {
    const outline *lines = self->lines;
    self->now = from;
    *symbol_of(self, self->filled) = symbol;
    mpq_set_ui(self->weight, 1, 1);
    bool kept = visit_sites(self, &lines->plan.rules);
    for (size_t k = 0; kept && k < lines->count; k++)
        kept = advance(self, &lines->parts[k], &self->now.parts[k]);
    if (!kept)
        return;
    visit_sites(self, &lines->plan.weights);
    gain_shares(self, &lines->plan.gains);
    find_entries(self);
    account_hand_on(&lines->asked, self->sheet, self->now.entries, from.entries, self->weight, self->gain,
                    symbol_words(self, symbol));
}

static void finish(filler *self, witness last) {
    const scheme *plan = &self->lines->plan;
    worksheet *sheet = self->sheet;
    self->now = last;
    mpq_set_ui(self->weight, 1, 1);
    if (!visit_sites(self, &plan->rules))
        return;
    visit_sites(self, &plan->weights);
    gain_shares(self, &plan->gains);
    add_terms(self, &plan->finish, NULL, self->gain);
    bool sums = plan->goal && !self->lines->asked.best;
    account_hand_on(&self->lines->asked, sheet, account_answer_entries(sheet, sums), last.entries,
                    self->weight, self->gain, "");
}

static void start(filler *self) {
    for (size_t k = 0; k < self->lines->count; k++) {
        const scheme_part *part = self->lines->parts[k].part;
        int64_t above = part->kind == PART_FOLD && part_is_order(part) ? leading_digits(self, part) : 0;
        self->now.parts[k] = part_is_order(part)
                                 ? (above < 0) - (above > 0)
                                 : part->kind == PART_TRACKER || part_is_fold(part, FOLD_PRODUCT);
    }
    find_entries(self);
    sheet_start(self->sheet, self->now.entries.ways);
}

bool outline_fill(worksheet *sheet, const void *job) {
    const problem *sample = sheet->sample;
    if (!sheet_sample_fits(sheet, MOST_CELLS, MOST_SYMBOLS_TRIED))
        return false;
    filler self = {job, sheet, sample, .sound = true};
    mpq_inits(self.amount, self.factor, self.gain, self.weight, NULL);
    sheet->sorts_rows = true;
    start(&self);
    size_t first = 0;
    while (self.filled < sample->rows * sample->columns && self.sound && !sheet->cut) {
        size_t entries = sheet->count;
        self.filled++;
        for (size_t end = self.states.count; first < end; first++)
            for (uint32_t symbol = 0; symbol < sample->symbols.count && self.sound && !sheet->full; symbol++)
                try_symbol(&self, self.states.at[first], symbol);
        if (sheet->full)
            sheet_cut(sheet, entries);
    }
    self.finishing = true;
    if (!sheet->cut)
        account_open_answer(&self.lines->asked, sheet);
    for (; first < self.states.count && self.sound && !sheet->cut; first++)
        finish(&self, self.states.at[first]);
    mpq_clears(self.amount, self.factor, self.gain, self.weight, NULL);
    LIST_FREE(sheet->book.ctx, &self.states);
    return self.sound;
}
