#include "explain/states/terms.h"

#include "explain/worked/spelling.h"
#include "scheme/linear.h"

#include <inttypes.h>
#include <string.h>

const char *tell_pattern(const line_trellis *lines, uint32_t which) {
    const lowered *node = machine_feed(lines->compiled, which)->node;
    if (node->tracker != TRACK_MATCHES)
        return phrase_source(lines->book, node->where);
    const char *written = node->pattern.source->text + node->pattern.offset;
    return phrase(lines->book, "\"%s\"", phrase_plain(lines->book, written, node->pattern.length));
}

static const char *line_words(const wording *self, term_node where) {
    const char *line = self->lines->noun;
    int64_t from_end = self->lines->sweep.lines - 1 - where.b;
    if (from_end && (!self->lines->repeats || where.b < self->lines->body.end))
        return phrase(self->book, "%s %" PRId64, line, where.b + 1);
    return from_end ? phrase(self->book, "the %s %" PRId64 " before the final one", line, from_end)
                    : phrase(self->book, "the final %s", line);
}

static const char *cell_words(const wording *self, term_node where) {
    if (where.kind == TERM_CELL)
        return names_cells_ahead(self->lines, (uint64_t)1 << where.a, where.b);
    if (self->lines->sweep.width == 1)
        return line_words(self, where);
    return phrase(self->book, "%s %" PRId64 " of %s", names_offset(self->lines), where.a + 1,
                  line_words(self, where));
}

/* The symbols that are in the set, or those that are not. */
static const char *set_words(const wording *self, uint32_t set, bool inside) {
    word_list symbols = {0};
    for (uint32_t symbol = 0; symbol < self->lines->question->symbols.count; symbol++)
        if (term_set_has(self->store, set, symbol) == inside)
            (void)LIST_PUSH(self->book->ctx, &symbols, symbol);
    const char *words = symbols.count ? names_symbols(self->lines, &symbols) : "none";
    LIST_FREE(self->book->ctx, &symbols);
    return words;
}

const char *tell_allowed(const wording *self, uint32_t set, bool inside) {
    const char *yes = set_words(self, set, inside), *no = set_words(self, set, !inside);
    bool single = !strchr(yes, ' ') && !strstr(yes, "..");
    return single || strlen(yes) <= strlen(no) + 2 ? yes : phrase(self->book, "not %s", no);
}

static const char *operand_words(wording *self, term t) {
    term_kind kind = term_kind_of(self->store, t);
    const char *words = tell_number(self, t);
    return kind == TERM_SUM || kind == TERM_OPERATION ? phrase(self->book, "(%s)", words) : words;
}

static const char *listed_words(wording *self, term_node node, size_t first) {
    phrase_list parts = {0};
    for (size_t k = first; k < node.count && self->budget > 0; k++)
        phrase_push(self->book, &parts, tell_number(self, node.operands[k]));
    return phrase_join(self->book, &parts, ", ");
}

static const char *sum_words(wording *self, term_node node) {
    const char *words = node.a ? phrase(self->book, "%" PRId64, node.a) : "";
    for (size_t k = 0; k < node.count && self->budget > 0; k++) {
        const char *part = tell_number(self, node.operands[k]);
        bool negative = *part == '-';
        words = *words ? phrase(self->book, "%s %c %s", words, negative ? '-' : '+', part + negative) : part;
    }
    return words;
}

static const char *operation_words(wording *self, term_node node, bool holds) {
    operation op = holds ? (operation)node.a : comparison_negated((operation)node.a);
    if (spell_is_function(op))
        return phrase(self->book, "%s(%s)", spell_operator(op),
                      op == OP_ABS ? tell_number(self, node.operands[0]) : listed_words(self, node, 0));
    const char *left = operand_words(self, node.operands[0]);
    return phrase(self->book, "%s %s %s", left, spell_operator(op), operand_words(self, node.operands[1]));
}

/* Which of the unfilled cells a feed covers. */
static const char *rest_words(const wording *self, const feed *from) {
    const order *sweep = &self->lines->sweep;
    const char *words = self->past            ? "the cells so far"
                        : from->slot != NO_ID ? "the new cells up to there"
                                              : "the cells to come";
    if (from->area.first.offset == from->area.last.offset && sweep->width > 1)
        words = phrase(self->book, "%s in %s %" PRId64, words, names_offset(self->lines),
                       from->area.first.offset + 1);
    bool part = from->area.first.line > 0 || from->area.last.line < sweep->lines - 1 ||
                (from->area.first.offset != from->area.last.offset &&
                 from->area.last.offset - from->area.first.offset + 1 < sweep->width);
    return part && from->slot == NO_ID && from->node
               ? phrase(self->book, "%s of %s", words, phrase_source(self->book, from->node->where))
               : words;
}

static const char *feed_words(wording *self, term_node node) {
    const feed *from = machine_feed(self->lines->compiled, (size_t)node.a);
    switch (from->kind) {
    case FEED_COUNT:
        return phrase_replace(self->book,
                              phrase(self->book, "the count of %s in %s", set_words(self, from->set, true),
                                     rest_words(self, from)),
                              " in the cells so far", " so far");
    case FEED_LINES:
        return phrase(self->book, "the number of %s", rest_words(self, from));
    case FEED_PLACES:
        return phrase(self->book, "the later places where %s",
                      from->node ? phrase_source(self->book, from->node->where) : "the rule holds");
    case FEED_SUM:
        return phrase(self->book, "the sum of %s", rest_words(self, from));
    case FEED_CELLS:
        return rest_words(self, from);
    case FEED_TRACKER:
        return phrase(self->book, "the further matches of %s", tell_pattern(self->lines, (uint32_t)node.a));
    case FEED_ORDER:
    case FEED_EVERY:
    case FEED_LONG_TOTAL:
    case FEED_EXACT_TOTAL:
    case FEED_WEIGHTS:
    case FEED_EXACT_SUM:
    case FEED_POWER:
    case FEED_DIGITS:
    case FEED_EXACT_PRODUCT:
    case FEED_CARRY:
        break;
    }
    return phrase(self->book, "the rest of %s",
                  from->node ? phrase_source(self->book, from->node->where) : "the board");
}

static const char *hole_words(wording *self, size_t index) {
    bool known = self->family && index < self->family->members.slots.count;
    slot filled = known ? self->family->members.slots.at[index] : (slot){.feed = NO_ID};
    if (filled.feed != NO_ID)
        return feed_words(self, (term_node){.a = filled.feed});
    return filled.node ? phrase_source(self->book, filled.node->where) : "a later value";
}

const char *tell_number(wording *self, term t) {
    phrasebook *book = self->book;
    term_node node = term_open(self->store, t);
    if (self->budget-- <= 0)
        return "...";
    switch (node.kind) {
    case TERM_INTEGER:
    case TERM_NAMED:
        return phrase_value(book, self->lines->question->model, (value){node.a, node.kind == TERM_NAMED});
    case TERM_FAULT:
        return "an error";
    case TERM_CELL:
    case TERM_FIXED_CELL:
        return cell_words(self, node);
    case TERM_HOLE:
        return hole_words(self, node.tag >> HOLE_FLAG_BITS);
    case TERM_SUM:
        return sum_words(self, node);
    case TERM_LONG_SUM:
        node.a = node.b; /* the low half */
        return sum_words(self, node);
    case TERM_SCALED:
        return node.a == -1 ? phrase(book, "-%s", operand_words(self, node.operands[0]))
                            : phrase(book, "%" PRId64 " * %s", node.a, operand_words(self, node.operands[0]));
    case TERM_OPERATION:
        return operation_words(self, node, true);
    case TERM_LOOKUP:
        return phrase(book, "%s[%s]", self->lines->question->model->parameters.at[node.a].name,
                      listed_words(self, node, 0));
    case TERM_EXTREME:
        return phrase(book, "%s(%s)", node.a == OP_MIN ? "min" : "max", listed_words(self, node, 0));
    case TERM_DISTINCT:
        return phrase(book, "distinct(%s; used so far: %s)", listed_words(self, node, 0),
                      set_words(self, (uint32_t)node.a, true));
    case TERM_NUMBER:
        return phrase(book, "the number that goes on from %" PRId64 " with %s", node.b,
                      listed_words(self, node, 2));
    case TERM_REST:
    case TERM_TOTAL:
        return node.b ? phrase(book, "%s but the first %" PRId64, feed_words(self, node), node.b)
                      : feed_words(self, node);
    case TERM_TRACKER:
    case TERM_ORDER:
    case TERM_PLACES:
        return feed_words(self, node);
    case TERM_LIST:
        return listed_words(self, node, 0);
    case TERM_IF:
        return phrase(book, "(%s if %s else %s)", tell_number(self, node.operands[1]),
                      tell_number(self, node.operands[0]), tell_number(self, node.operands[2]));
    case TERM_PRODUCT:
    case TERM_XOR:
        return phrase(book, "%s, which goes on from %" PRId64,
                      phrase_source(book, expr_span(term_site_expr(self->store, node.tag))), node.b);
    case TERM_APPLY:
    case TERM_PAIRS:
        return phrase(book, "%s with %s",
                      phrase_source(book, expr_span(term_site_expr(self->store, node.tag))),
                      listed_words(self, node, 0));
    case TERM_VARIETY:
        return phrase(book, "distinct(%s)", listed_words(self, node, 0));
    case TERM_CARRIED:
        return phrase(book, "a later %s, which goes on from %s",
                      self->lines->question->model->definitions.at[node.tag].name,
                      tell_number(self, (term)node.b));
    case TERM_FRACTION:
    case TERM_EXACT:
        return "a fraction";
    case TERM_IN:
    case TERM_BEAM:
    case TERM_WITHIN:
    case TERM_BETWEEN:
    case TERM_MEMBER:
    case TERM_NOT:
    case TERM_AND:
    case TERM_OR:
    case TERM_ALL:
    case TERM_EVERY:
        break;
    }
    const char *holds = phrase_replace(book, tell_condition(self, t, true), "must be", "is");
    return phrase(book, "(1 if %s)", phrase_replace(book, holds, "must not be", "is not"));
}

static const char *bounds_words(wording *self, int64_t least, int64_t most) {
    if (least == most)
        return phrase(self->book, "%" PRId64, least);
    if (least == INT64_MIN)
        return phrase(self->book, "at most %" PRId64, most);
    if (most == INT64_MAX)
        return phrase(self->book, "at least %" PRId64, least);
    return phrase(self->book, "from %" PRId64 " to %" PRId64, least, most);
}

/* The totals that most rules have, in words of their own; NULL for any other. */
static const char *total_words(wording *self, term_node total, int64_t least, int64_t most) {
    const feed *from = total.kind == TERM_TOTAL ? machine_feed(self->lines->compiled, (size_t)total.a) : NULL;
    if (total.kind == TERM_DISTINCT && total.count == 1 &&
        term_kind_of(self->store, total.operands[0]) == TERM_REST) {
        const char *used = phrase_replace(self->book, set_words(self, (uint32_t)total.a, true), " or ", ", ");
        return total.a == self->store->no_symbols ? "no value is used yet"
                                                  : phrase(self->book, "the values used are {%s}", used);
    }
    if (total.kind == TERM_ORDER)
        return "the cells so far equal the start of the word";
    if (!from || total.b || from->kind != FEED_COUNT ||
        strcmp(rest_words(self, from), "the cells to come") != 0)
        return NULL;
    const char *symbols = set_words(self, from->set, true);
    if (!most)
        return phrase(self->book, "no more %s may come", symbols);
    return least <= 0 ? phrase(self->book, "at most %" PRId64 " more %s may come", most, symbols)
                      : phrase(self->book, "%s%s more %s must come", least == most ? "exactly " : "",
                               bounds_words(self, least, most), symbols);
}

static const char *number_so_far(wording *self, term_node node) {
    bool remainder = lowered_of(term_site_expr(self->store, node.tag))->op == OP_REMAINDER;
    if (node.a != (node.b < 0 ? -1 : 0))
        return "the digits so far leave the comparison open";
    return phrase(self->book,
                  remainder ? "the number so far leaves the remainder %" PRId64
                            : "the number so far is %" PRId64,
                  node.b);
}

static const char *within_words(wording *self, term_node node, bool holds) {
    if (!holds && (node.a == INT64_MIN) != (node.b == INT64_MAX)) {
        node = (term_node){.operands = node.operands,
                           .a = node.a == INT64_MIN ? node.b + 1 : INT64_MIN,
                           .b = node.a == INT64_MIN ? INT64_MAX : node.a - 1};
        holds = true;
    }
    term_node inner = term_open(self->store, node.operands[0]);
    const char *words = holds || inner.kind != TERM_TOTAL ? total_words(self, inner, node.a, node.b) : NULL;
    if (words)
        return words;
    if (holds && node.a == INT64_MIN && node.b == term_facts_of(self->store, node.operands[0]).range.least)
        node.a = node.b;
    if (inner.kind == TERM_NUMBER)
        return number_so_far(self, inner);
    return phrase(self->book, "%s must %sbe %s", tell_number(self, node.operands[0]), holds ? "" : "not ",
                  bounds_words(self, node.a, node.b));
}

static const char *beam_words(wording *self, term_node node, bool holds) {
    position step = beam_step(node.b);
    const char *beyond = step.line == 1 && !step.offset ? "every cell straight on from it"
                                                        : "every cell that a slide reaches from it";
    return phrase(self->book, "%s%s and %s must be %s", holds ? "" : "not all of ",
                  tell_number(self, node.operands[0]), beyond, tell_allowed(self, (uint32_t)node.a, true));
}

static const char *junction_words(wording *self, term_node node, bool holds) {
    phrase_list parts = {0};
    for (size_t k = 0; k < node.count && self->budget > 0; k++) {
        term_kind kind = term_kind_of(self->store, node.operands[k]);
        const char *words = tell_condition(self, node.operands[k], holds);
        phrase_push(self->book, &parts,
                    kind == TERM_AND || kind == TERM_OR || kind == TERM_ALL
                        ? phrase(self->book, "(%s)", words)
                        : words);
    }
    if (parts.count < node.count)
        phrase_push(self->book, &parts, "...");
    const char *between = (node.kind == TERM_OR) == holds ? ", or " : ", and ";
    return phrase_join(self->book, &parts, between);
}

const char *tell_condition(wording *self, term t, bool holds) {
    phrasebook *book = self->book;
    term_node node = term_open(self->store, t);
    self->budget--;
    if (node.kind == TERM_IN)
        return phrase(book, "%s must be %s", tell_number(self, node.operands[0]),
                      tell_allowed(self, (uint32_t)node.a, holds));
    if (node.kind == TERM_BEAM)
        return beam_words(self, node, holds);
    if (node.kind == TERM_NOT)
        return tell_condition(self, node.operands[0], !holds);
    if (node.kind == TERM_AND || node.kind == TERM_OR || node.kind == TERM_ALL)
        return junction_words(self, node, holds);
    if (node.kind == TERM_WITHIN)
        return within_words(self, node, holds);
    if (node.kind == TERM_BETWEEN)
        return phrase(book, "%s must %slie between %s", tell_number(self, node.operands[0]),
                      holds ? "" : "not ", listed_words(self, node, 1));
    if (node.kind == TERM_MEMBER)
        return phrase(book, "(%s) must %sbe in %s", listed_words(self, node, 0), holds ? "" : "not ",
                      self->lines->question->model->parameters.at[node.a].name);
    if (node.kind == TERM_TRACKER)
        return phrase(book, holds ? "%s has yet to match" : "%s must not match",
                      tell_pattern(self->lines, (uint32_t)node.a));
    if (node.kind == TERM_NUMBER)
        return number_so_far(self, node);
    if (node.kind == TERM_EVERY) {
        self->family = machine_feed(self->lines->compiled, (size_t)node.a);
        return phrase(book, "at every later place, %s", tell_condition(self, node.operands[0], true));
    }
    if (node.kind == TERM_OPERATION && is_comparison((operation)node.a))
        return operation_words(self, node, holds);
    return phrase(book, "%s must %shold", tell_number(self, t), holds ? "" : "not "); /* true of any term */
}
