#include "explain/lessons/cells/outline.h"

#include <string.h>

enum { MOST_SITES = 24, MOST_PATTERN_STATES = 12, MOST_PATTERN_SYMBOLS = 10, MOST_KEPT_CELLS = 6 };

const named_part *outline_find(const outline *self, const scheme_part *part) {
    for (size_t k = 0; k < self->count; k++)
        if (self->parts[k].part == part)
            return &self->parts[k];
    return NULL;
}

int64_t outline_first_step(const outline *self, const scheme_site *site, board_axis along) {
    int64_t first = 1; /* of the site's own places */
    for (const scheme_read *read = site->reads.at; read < LIST_END(&site->reads); read++)
        if (read->kind == READ_NEAR || (read->part && read->part->kind == PART_MEMO))
            first = MAX(first, 1 - read->offset[along]);
        else if (read->kind == READ_AREA)
            first = MAX(first, 1 - site->low[along]);
        else if (read->part && read->part->kind == PART_DEFINITION && along == AXIS_ROWS)
            first = MAX(first, part_first_place(&self->plan, read->part) - read->offset[along]);
    return first + site->high[along];
}

/* The listing puts a number in place of the name of a `for`. */
static bool has_plain_turn(const outline *self, const scheme_turn *turn) {
    if (!turn || !turn->unrolled || !turn->statement->loop_count)
        return true;
    const char *loops = spell_loops(self->told->book, turn->statement);
    return !turn->statement->filter && turn->statement->loop_count == 1 && strstr(loops, "..") &&
           !strpbrk(loops, "'[");
}

/* On a ring every index names a cell, but a listing meets only those from 1 to the length. */
static bool goes_round(const outline *self, const scheme_site *site, const lowered *node) {
    const problem *question = self->told->question;
    int64_t loops[MOST_SLOTS] = {0}, index;
    if (!self->parsed->wrap_rows || node->kind != LOWERED_CELL || node->uses & USES_ROW)
        return false;
    if (node->uses & USES_LOOP && !(site->turn && site->turn->unrolled))
        return true;
    list_copy(loops, site->turn ? site->turn->loops : NULL, site->turn ? sizeof site->turn->loops : 0);
    return !problem_try_integer(self->told->ctx, question, node->area->first[AXIS_ROWS]->syntax,
                                (scope){.loops = loops}, &index) ||
           index < 1 || index > question->rows;
}

/* Its i would have to go round the ring as well. */
static bool names_a_definition(const lowered *node) {
    bool found = node->kind == LOWERED_AT;
    for (size_t k = 0; k < node->count && !found; k++)
        found = names_a_definition(node->operands[k]);
    return found;
}

static bool can_tell_site(const outline *self, const scheme_site *site) {
    bool is_moved = site->high[0] || site->high[1] || site->loose;
    bool fits = has_plain_turn(self, site->turn) && !(is_moved && spell_hides_index(site->node)) &&
                !(site->loose && names_a_definition(site->node)) &&
                (site->when != SITE_EACH || outline_first_step(self, site, AXIS_ROWS) >= 1) &&
                (!site_closes_ring(site) || (self->parsed->wrap_rows && site->high[0] - site->low[0] == 1 &&
                                             site->low[0] <= 0 && site->high[0] >= 0));
    for (const scheme_read *read = site->reads.at; fits && read < LIST_END(&site->reads); read++)
        fits = !goes_round(self, site, read->node) &&
               !(read->kind == READ_AREA && (read->optional || site->loose)) &&
               !(self->parsed->wrap_rows && site->when == SITE_EACH && !site->loose && read->offset[0]);
    return fits;
}

static bool can_tell_shares(const share_list *shares, bool as_gains) {
    for (const scheme_share *share = shares->at; share < LIST_END(shares); share++)
        if (share->matcher || !fold_starts_at_one(share->term.node) ||
            (share->site && share->site->loose && !as_gains))
            return false;
    return true;
}

/* The cells must be the digits of the bound's base, and as many as the word has. */
static bool compares_digits(const outline *self, const lowered *node) {
    const problem *question = self->told->question;
    const char *symbols = spell_symbols(self->told->book, self->parsed);
    if (node->kind == LOWERED_TRACKER)
        return lowered_of(self->parsed->rows)->kind == LOWERED_LENGTH &&
               lowered_of(self->parsed->rows)->index == node->index && strlen(symbols) == strlen("0..9") &&
               symbols[1] == '.' && question->symbols.count && !question->symbols.at->named;
    return node->operands[0]->kind == LOWERED_CONSTANT && strlen(symbols) == strlen("0..9") &&
           symbols[1] == '.' && symbols[0] <= '9' && symbols[3] - '0' < node->operands[0]->constant.number;
}

static bool can_tell_part(const outline *self, const scheme_part *part) {
    if (!has_plain_turn(self, part->turn) || !can_tell_shares(&part->shares, false) ||
        part->depth > (part->kind == PART_CELLS || part->kind == PART_DEFINITION ? MOST_KEPT_CELLS : 1))
        return false;
    if (part_is_order(part))
        return compares_digits(self, part->node);
    if (part->kind == PART_TRACKER)
        return part->node->tracker == TRACK_PATTERN && !self->parsed->wrap_rows &&
               part->matcher.states <= MOST_PATTERN_STATES &&
               part->matcher.class_of.count <= MOST_PATTERN_SYMBOLS;
    return part->kind == PART_FOLD ? fold_starts_at_one(part->node)
                                   : part->kind != PART_COVERED && !part->source;
}

static bool never_negative(const problem *question, const lowered *node) {
    const array *items = node->kind == LOWERED_ELEMENT ? question->bindings[node->index].array : NULL;
    bool holds = true;
    if (node->kind == LOWERED_CELL || (node->kind == LOWERED_FOLD && node->fold == FOLD_SUM))
        return question->runs.count && !question->runs.at->first.named &&
               question->runs.at->first.number >= 0;
    for (size_t k = 0; items && items->integers && k < array_size(items) && holds; k++)
        holds = items->integers[k] >= 0;
    if (node->kind == LOWERED_ELEMENT || node->kind == LOWERED_INDEX ||
        (node->kind == LOWERED_FOLD && node->fold == FOLD_COUNT))
        return holds;
    if (node->kind == LOWERED_CONSTANT || node->kind == LOWERED_PARAMETER)
        return (node->kind == LOWERED_CONSTANT ? node->constant.number
                                               : question->bindings[node->index].number) >= 0;
    if (node->kind == LOWERED_PLACES)
        return !node->inner->valued || never_negative(question, node->inner->condition);
    if (node->kind == LOWERED_OPERATION && (is_comparison(node->op) || node->op == OP_ABS))
        return true;
    holds = node->kind == LOWERED_IF || (node->kind == LOWERED_OPERATION && node->op != OP_SUBTRACT);
    for (size_t k = node->kind == LOWERED_IF; k < node->count && holds; k++)
        holds = never_negative(question, node->operands[k]);
    return holds;
}

static const scheme_test *bound_of(const outline *self, const scheme_part *part) {
    const problem *question = self->told->question;
    bool rises = part->kind == PART_TOTAL && !part->modulus;
    for (const scheme_share *share = part->shares.at; rises && share < LIST_END(&part->shares); share++) {
        rises = !share->term.negative && never_negative(question, share->term.node);
        for (size_t k = 0; k < share->term.factor_count; k++)
            rises = rises && never_negative(question, share->term.factors[k]);
    }
    return rises ? part_upper_bound(part) : NULL;
}

static bool is_all_different(const outline *self, const scheme_part *part) {
    for (size_t k = 0; part_is_fold(part, FOLD_DISTINCT) && !self->is_board && k < part->tests.count; k++) {
        const scheme_test *test = &part->tests.at[k];
        if (test->required && !order_satisfies(test->op, -1) &&
            lowered_same(test->bound.at->node, lowered_of(self->parsed->rows)))
            return true;
    }
    return false;
}

static const char *letter_for(const scheme_part *part) {
    static const char *const folds[] = {
        [FOLD_DISTINCT] = "used", [FOLD_REMAINDER] = "rest", [FOLD_PRODUCT] = "prod",
        [FOLD_XOR] = "bits",      [FOLD_DIGITS] = "value",   [FOLD_LIST] = NULL};
    if (part_is_order(part))
        return "order";
    if (part->kind == PART_FOLD)
        return part->node->fold == FOLD_EXTREME ? part->node->op == OP_MAX ? "high" : "low"
               : folds[part->node->fold]        ? folds[part->node->fold]
                                                : "s";
    return part->kind == PART_TRACKER ? "match"
           : part->kind == PART_MEMO  ? "prior"
           : part->kind == PART_KEPT  ? part->index == 1 ? "first" : "kept"
           : part->kind == PART_CELLS ? "profile"
                                      : "s";
}

static const char *name_for(const outline *self, const scheme_part *part) {
    phrasebook *book = self->told->book;
    if (part->kind == PART_DEFINITION || (part->kind == PART_CELLS && !self->is_board))
        return part->kind == PART_CELLS ? "x" : self->parsed->definitions.at[part->index].name;
    const char *name = spell_fresh(book, self->parsed, letter_for(part));
    for (size_t k = 0; k < self->count; k++)
        if (strcmp(self->parts[k].name, name) == 0)
            name = spell_fresh(book, self->parsed, phrase(book, "%s%zu", letter_for(part), k + 1));
    return name;
}

static void name_part(outline *self, const scheme_part *part, bool *begun);

static void name_needs(outline *self, const scheme_site *site, bool *begun) {
    for (size_t k = 0; site && k < site->reads.count; k++)
        if (read_is_new(site, &site->reads.at[k]))
            name_part(self, site->reads.at[k].part, begun);
}

static void name_part(outline *self, const scheme_part *part, bool *begun) {
    if (begun[part->number])
        return;
    begun[part->number] = true;
    for (size_t k = 0; k < part->lines.count; k++)
        name_needs(self, part->lines.at[k], begun);
    for (size_t k = 0; k < part->shares.count; k++)
        name_needs(self, part->shares.at[k].site, begun);
    self->parts[self->count] =
        (named_part){part, name_for(self, part), bound_of(self, part), is_all_different(self, part)};
    self->count++;
}

static void find_reach(outline *self) {
    for (size_t k = 0; self->is_board && k < self->plan.sites.count; k++) {
        const scheme_site *site = self->plan.sites.at[k];
        int64_t lines = site->high[self->by_columns] - site->low[self->by_columns],
                more = site->high[!self->by_columns] - site->low[!self->by_columns];
        if (site->when == SITE_EACH &&
            (lines > self->reach[0] || (lines == self->reach[0] && more > self->reach[1])))
            memcpy(self->reach, (int64_t[]){lines, more}, sizeof self->reach);
    }
}

/* No value is given to the scheme, so that it holds for every sample too. */
bool outline_open(lesson *told, outline *self) {
    const problem *question = told->question;
    const model *parsed = question->model;
    *self = (outline){told, parsed,
                      .asked = {told, parsed, .best = goal_is_best(&parsed->goal),
                                .averages = parsed->goal.kind == GOAL_AVERAGE},
                      .is_board = parsed->family == FAMILY_BOARD,
                      .by_columns = order_of_outcomes(question).by_columns};
    const binding *nothing = book_new(told->book, parsed->parameters.count + 1, sizeof *nothing);
    bool fits = nothing && model_lists_symbols(parsed) && !parsed->blocked.count &&
                scheme_derive(told->ctx, parsed, nothing, &self->plan) &&
                self->plan.parts.count <= MOST_NAMED_PARTS && self->plan.sites.count <= MOST_SITES &&
                can_tell_shares(&self->plan.gains, true);
    for (size_t k = 0; fits && k < self->plan.sites.count; k++)
        fits = can_tell_site(self, self->plan.sites.at[k]);
    for (size_t k = 0; fits && k < self->plan.parts.count; k++)
        fits = can_tell_part(self, self->plan.parts.at[k]);
    bool begun[MOST_NAMED_PARTS] = {0};
    for (size_t k = 0; fits && k < self->plan.parts.count; k++)
        name_part(self, self->plan.parts.at[k], begun);
    if (fits)
        find_reach(self);
    self->has_sums = !self->asked.best && self->plan.gains.count;
    self->asked.goal_adds = self->plan.gains.count;
    return lesson_forgive(told->ctx) && fits;
}
