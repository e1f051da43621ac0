#include "explain/states/residual.h"

#include "explain/states/terms.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_WORDED_TERMS = 60, MOST_READ_TERMS = 600, LONGEST_WORDS = 300 };

uint32_t residual_value(const line_trellis *lines, uint32_t node, size_t field) {
    size_t words;
    const uint64_t *state = diagram_state(lines->states, lines->nodes.at[node].state, &words);
    return machine_field_value(lines->compiled, state, words, field);
}

static term term_of(const line_trellis *lines, uint32_t node, size_t field) {
    return machine_field_term(lines->compiled, field, residual_value(lines, node, field));
}

static term_node conjuncts(const terms *store, const term *whole) {
    term_node node = term_open(store, *whole);
    return node.kind == TERM_AND || node.kind == TERM_ALL
               ? node
               : (term_node){.count = *whole != TERM_TRUE, .operands = whole};
}

static bool looks_far(const terms *store, term t, int *budget) {
    term_node node = term_open(store, t);
    bool far =
        --*budget < 0 || node.kind == TERM_FIXED_CELL || (term_is_feed(node.kind) && node.kind != TERM_EVERY);
    for (size_t k = 0; k < node.count && !far; k++)
        far = looks_far(store, node.operands[k], budget);
    return far;
}

bool residual_is_local(const line_trellis *lines, uint32_t node, size_t field) {
    return !looks_far(machine_terms(lines->compiled), term_of(lines, node, field), &(int){MOST_READ_TERMS});
}

static void gather_readers(const line_trellis *lines, term t, word_list *readers, int *budget) {
    term_node node = term_open(machine_terms(lines->compiled), t);
    uint32_t reader[] = {(uint32_t)node.a, (uint32_t)node.b};
    if (node.kind == TERM_TRACKER)
        (void)LIST_APPEND(lines->ctx, readers, reader, 2);
    for (size_t k = 0; k < node.count && --*budget > 0; k++)
        gather_readers(lines, node.operands[k], readers, budget);
}

bool residual_readers(const line_trellis *lines, uint32_t node, word_list *readers) {
    bool sequence = lines->question->model->family == FAMILY_SEQUENCE;
    readers->count = 0;
    for (size_t field = 0; sequence && field < machine_field_count(lines->compiled); field++)
        gather_readers(lines, term_of(lines, node, field), readers, &(int){MOST_READ_TERMS});
    return context_ok(lines->ctx);
}

/* The instances of a rule that are all still to come, just as it is written, tell nothing about the state. */
static bool is_untouched(const wording *self, term t, size_t field) {
    if (term_kind_of(self->store, t) != TERM_EVERY)
        return false;
    term start = machine_field_term(self->lines->compiled, field, 0);
    term_node all = conjuncts(self->store, &start);
    for (size_t k = 0; k < all.count; k++)
        if (all.operands[k] == t && !looks_far(self->store, t, &(int){MOST_READ_TERMS}))
            return true;
    return term_open(self->store, t).operands[0] == TERM_TRUE;
}

/* Only totals over cells, with their factors; the constant is left out. */
static bool same_totals(const terms *store, term a, term b, int64_t *gain) {
    term_node sums[] = {term_open(store, a), term_open(store, b)};
    for (int k = 0; k < 2; k++)
        if (sums[k].kind != TERM_SUM)
            sums[k] = (term_node){.count = 1, .operands = k ? &b : &a};
    bool same = sums[0].count == sums[1].count && !__builtin_sub_overflow(sums[1].a, sums[0].a, gain);
    for (size_t k = 0; same && k < sums[0].count; k++) {
        term_node part = term_open(store, sums[0].operands[k]);
        part = part.kind == TERM_SCALED ? term_open(store, part.operands[0]) : part;
        same = sums[0].operands[k] == sums[1].operands[k] && part.kind == TERM_TOTAL && !part.b;
    }
    return same;
}

/* People remember a total so far, not what the rest must make up. That can be told when the residual is the
 * rule as it was at the start, but for a constant. NULL if it is not, or if a plain count has better words.
 */
static const char *total_so_far(wording *self, term start, term now) {
    term_node before = term_open(self->store, start), after = term_open(self->store, now);
    if (before.kind != after.kind || !before.count)
        return NULL;
    term inner = before.operands[0];
    if (before.kind == TERM_NOT || before.kind == TERM_EVERY ||
        (before.kind == TERM_WITHIN && term_kind_of(self->store, inner) == TERM_OPERATION))
        return total_so_far(self, inner, after.operands[0]);
    int64_t gain;
    if (before.kind == TERM_OPERATION) {
        term_node divisor = term_open(self->store, before.operands[before.count - 1]),
                  total = term_open(self->store, inner);
        bool plain = before.a == OP_REMAINDER && after.a == OP_REMAINDER &&
                     before.operands[1] == after.operands[1] && divisor.kind == TERM_INTEGER &&
                     divisor.a > 0 && (total.kind != TERM_SUM || !total.a);
        return plain && same_totals(self->store, inner, after.operands[0], &gain)
                   ? phrase(self->book, "%s is %" PRId64 " modulo %" PRId64, tell_number(self, inner),
                            gain % divisor.a + (gain % divisor.a < 0 ? divisor.a : 0), divisor.a)
                   : NULL;
    }
    if (before.kind != TERM_WITHIN || inner != after.operands[0] ||
        !same_totals(self->store, inner, inner, &gain))
        return NULL;
    const feed *only = term_kind_of(self->store, inner) == TERM_TOTAL
                           ? machine_feed(self->lines->compiled, (size_t)term_open(self->store, inner).a)
                           : NULL;
    bool lower = before.a != INT64_MIN && after.a != INT64_MIN,
         upper = before.b != INT64_MAX && after.b != INT64_MAX;
    if ((only && only->kind == FEED_COUNT && only->slot == NO_ID) || !(lower || upper) ||
        __builtin_sub_overflow(lower ? before.a : before.b, lower ? after.a : after.b, &gain))
        return NULL;
    return phrase(self->book, "%s is %" PRId64, tell_number(self, inner), gain);
}

static const char *shortened(phrasebook *book, const char *words) {
    words = phrase_replace(book, words, "must be not", "must not be");
    return strlen(words) <= LONGEST_WORDS
               ? words
               : phrase(book, "%.*s ...", (int)(LONGEST_WORDS + strcspn(words + LONGEST_WORDS, " ")), words);
}

const char *residual_words(const line_trellis *lines, uint32_t node, size_t field) {
    wording self = {lines->book, lines, machine_terms(lines->compiled), .budget = MOST_WORDED_TERMS,
                    .past = true};
    term whole = term_of(lines, node, field);
    term_node all = conjuncts(self.store, &whole);
    phrase_list parts = {0};
    const char *total = total_so_far(&self, machine_field_term(lines->compiled, field, 0), whole);
    if (total)
        return total;
    self.past = false;
    for (size_t k = 0; k < all.count && self.budget > 0; k++)
        if (!is_untouched(&self, all.operands[k], field))
            phrase_push(lines->book, &parts, tell_condition(&self, all.operands[k], true));
    return parts.count ? shortened(lines->book, phrase_join(lines->book, &parts, "; ")) : NULL;
}

enum { DRAWN_LINES = 16, MOST_DEMANDS = 8 };

/* The cells, in the next lines, that are allowed one set of symbols. */
typedef struct {
    uint32_t set;
    uint64_t offsets[DRAWN_LINES];
    size_t lines;
} cell_demand;

static const char *demand_words(const wording *self, const cell_demand *demand) {
    const line_trellis *lines = self->lines;
    const char *line = lines->noun, *allowed = tell_allowed(self, demand->set, true);
    phrase_list parts = {0};
    size_t marked = 0;
    for (size_t ahead = 0; ahead < demand->lines; ahead++) {
        marked += demand->offsets[ahead] != 0;
        phrase_push(self->book, &parts, names_bits(lines, demand->offsets[ahead]));
    }
    int64_t last = (int64_t)demand->lines - 1;
    if (marked == 1)
        return phrase(self->book, "%s must be %s", names_cells_ahead(lines, demand->offsets[last], last),
                      allowed);
    if (lines->sweep.width == 1 && marked == demand->lines)
        return phrase(self->book, "the next %zu cells must be %s", marked, allowed);
    const char *between = lines->sweep.width > 1 ? " " : "";
    return phrase(self->book, "in the next %ss, the cells marked 1 in %s must be %s", line,
                  phrase_join(self->book, &parts, between), allowed);
}

/* False if the cell is too far ahead to draw, or the sets are too many. */
static bool mark_cell(cell_demand *demands, uint32_t set, term_node where) {
    cell_demand *own = demands;
    while (own < demands + MOST_DEMANDS && own->lines && own->set != set)
        own++;
    if (own == demands + MOST_DEMANDS || where.kind != TERM_CELL || where.b >= DRAWN_LINES)
        return false;
    own->set = set;
    own->offsets[where.b] |= (uint64_t)1 << where.a;
    own->lines = MAX(own->lines, (size_t)where.b + 1);
    return true;
}

void residual_of_cells(const line_trellis *lines, uint32_t node, const bool *silent, phrase_list *clauses) {
    phrasebook *book = lines->book;
    wording self = {lines->book, lines, machine_terms(lines->compiled), .budget = INT32_MAX};
    cell_demand demands[MOST_DEMANDS] = {0};
    phrase_list others = {0};
    for (size_t field = 0; field < machine_field_count(lines->compiled); field++) {
        term whole = silent[field] || machine_field(lines->compiled, field).kind != FIELD_CELLS
                         ? TERM_TRUE
                         : term_of(lines, node, field);
        term_node all = conjuncts(self.store, &whole);
        for (size_t k = 0; k < all.count; k++) {
            term_node part = term_open(self.store, all.operands[k]);
            bool drawn = part.kind == TERM_IN &&
                         mark_cell(demands, (uint32_t)part.a, term_open(self.store, part.operands[0]));
            if (!drawn && (part.kind == TERM_IN || part.kind == TERM_BEAM) &&
                others.count < MOST_WORDED_TERMS)
                phrase_push(book, &others, tell_condition(&self, all.operands[k], true));
        }
    }
    for (size_t k = 0; k < MOST_DEMANDS && demands[k].lines; k++)
        phrase_push(book, clauses, shortened(book, demand_words(&self, &demands[k])));
    for (size_t k = 0; k < others.count; k++)
        phrase_push(book, clauses, shortened(book, others.at[k]));
}
