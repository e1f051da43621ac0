#include "explain/lessons/cells/words.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const outline *self;
    const scheme_site *site;
    moment when;
} site_reader;

static const char *length_words(const outline *self) {
    return spell_expr(self->told->book, self->parsed->rows);
}

static const char *with_turn(const outline *self, const scheme_turn *turn, const char *words) {
    phrasebook *book = self->told->book;
    return turn && turn->unrolled && turn->statement->loop_count
               ? spell_with(book, words, turn->statement->loops->name,
                            phrase(book, "%" PRId64, turn->loops[0]))
               : words;
}

static const char *scaled(phrasebook *book, const linear_term *term, const char *words) {
    words = spell_bound(book, words, term->factor_count ? BINDS_ATOM : BINDS_SUM);
    for (size_t k = 0; k < term->factor_count; k++) {
        const char *factor = spell_node_bound(book, term->factors[k], BINDS_ATOM);
        words = term->divides[k] ? phrase(book, "%s / %s", words, factor)
                                 : phrase(book, "%s * %s", factor, words);
    }
    return term->negative ? spell_opposite(book, words) : words;
}

static const char *name_of(const void *job, const lowered *node);

static const char *sum_in_place(const site_reader *reader, const term_list *terms) {
    phrasebook *book = reader->self->told->book;
    phrase_list all = {0};
    for (const linear_term *term = terms->at; term < LIST_END(terms); term++)
        if (term->node->kind != LOWERED_CONSTANT || term->node->constant.number)
            phrase_push(book, &all, scaled(book, term, spell_named(book, term->node, name_of, reader)));
    return spell_sum(book, &all);
}

static const char *first_cell(const outline *self) {
    for (size_t k = 0; k < self->count; k++)
        if (self->parts[k].part->kind == PART_KEPT && self->parts[k].part->index == 1)
            return self->parts[k].name;
    return "x[1]";
}

static const char *name_of(const void *job, const lowered *node) {
    const site_reader *reader = job;
    phrasebook *book = reader->self->told->book;
    const scheme_site *site = reader->site;
    const scheme_read *read = site_find(site, node);
    if (read && read->kind == READ_NEAR && reader->when == AT_THE_FINISH)
        return read->offset[0] == site->high[0] ? first_cell(reader->self)
                                                : phrase(book, "x[%s]", length_words(reader->self));
    const named_part *named = read && read->part ? outline_find(reader->self, read->part) : NULL;
    if (!named || read->part->kind == PART_DEFINITION)
        return NULL;
    bool is_new = reader->when == IN_A_STEP && read_is_new(site, read);
    const char *name = phrase(book, "%s%s", is_new ? "new_" : "", named->name);
    if (read->kind == READ_TOTAL) {
        const char *rest = sum_in_place(reader, &read->rest);
        if (lowered_compares(node))
            return phrase(book, "%s %s %s", name, spell_operator(read->op), *rest ? rest : "0");
        name = *rest ? spell_plus(book, name, rest) : name;
        return *rest && read->part->modulus
                   ? phrase(book, "(%s) %% %s", name, spell_node_bound(book, read->part->modulus, BINDS_ATOM))
                   : name;
    }
    if (part_is_order(read->part))
        return phrase(book, "%s %s 0", name, spell_operator(node->op));
    if (read->part->kind == PART_TRACKER)
        return phrase(book, "%s == %d", name, MATCHER_FOUND);
    return read->part->kind == PART_FOLD && node->fold == FOLD_DISTINCT ? phrase(book, "len(%s)", name)
                                                                        : name;
}

static const char *moved(const outline *self, const scheme_site *site, const char *words, moment when) {
    phrasebook *book = self->told->book;
    words = with_turn(self, site->turn, words);
    if (site->when != SITE_EACH)
        return words;
    if (when == AT_THE_FINISH)
        return spell_with(book, words, "i", site->high[0] ? length_words(self) : "1");
    return spell_shifted(book, spell_shifted(book, words, "i", -site->high[0]), "j",
                         self->is_board ? -site->high[1] : 0);
}

const char *words_of(const outline *self, const scheme_site *site, const lowered *node, moment when) {
    return moved(self, site, spell_named(self->told->book, node, name_of, &(site_reader){self, site, when}),
                 when);
}

const char *words_of_terms(const outline *self, const scheme_site *site, const term_list *terms,
                           moment when) {
    return moved(self, site, sum_in_place(&(site_reader){self, site, when}, terms), when);
}

static const char *is_here(const outline *self, const cell_area *at) {
    phrasebook *book = self->told->book;
    return self->is_board ? phrase(book, "(i, j) == (%s, %s)", spell_node(book, at->first[0]),
                                   spell_node(book, at->first[1]))
                          : phrase(book, "i == %s", spell_node(book, at->first[0]));
}

const char *words_of_guard(const outline *self, const scheme_site *site) {
    phrasebook *book = self->told->book;
    if (site->when == SITE_CELL)
        return with_turn(self, site->turn, is_here(self, site->at));
    phrase_list bounds = {0};
    for (board_axis along = 0; along <= (board_axis)self->is_board; along++) {
        int64_t first = outline_first_step(self, site, along);
        if (first > 1)
            phrase_add(book, &bounds, "%c >= %" PRId64, "ij"[along], first);
        if (site->high[along] < 0)
            phrase_add(book, &bounds, "%c <= %s - %" PRId64, "ij"[along],
                       spell_expr(book, along ? self->parsed->columns : self->parsed->rows),
                       -site->high[along]);
    }
    return phrase_join(book, &bounds, " and ");
}

static const char *words_of_share(const outline *self, const scheme_share *share, moment when) {
    phrasebook *book = self->told->book;
    const lowered *node = share->term.node;
    if (!share->site && node->fold == FOLD_DIGITS)
        return phrase(book, "x[i] * %s^(%s - i)", spell_node_bound(book, node->operands[0], BINDS_ATOM),
                      length_words(self));
    if (!share->site)
        return spell_term(book, node, words_of_cell(self));
    const char *words = words_of(self, share->site, share->site->node, when),
               *guard = when == IN_A_STEP ? words_of_guard(self, share->site) : "";
    if (!share->site->valued)
        return phrase(book, "1 if %s%s%s else 0", guard, *guard ? " and " : "",
                      spell_bound(book, words, *guard ? BINDS_AND : BINDS_OR));
    return *guard ? phrase(book, "%s if %s else 0", spell_bound(book, words, BINDS_OR), guard) : words;
}

const char *words_of_shares(const outline *self, const share_list *shares, moment when) {
    phrasebook *book = self->told->book;
    phrase_list all = {0};
    for (const scheme_share *share = shares->at; share < LIST_END(shares); share++)
        if (when == IN_A_STEP || (share->site && site_closes_ring(share->site)))
            phrase_push(
                book, &all,
                with_turn(self, share->turn, scaled(book, &share->term, words_of_share(self, share, when))));
    return spell_sum(book, &all);
}

/* The digits of the bound, all but so many of the last, as a number. */
static const char *leading_digits(const outline *self, const lowered *node, const char *left_out) {
    phrasebook *book = self->told->book;
    return phrase(book, "floor(%s / %s^%s)", spell_node_bound(book, node->operands[1], BINDS_ATOM),
                  spell_node(book, node->operands[0]), spell_bound(book, left_out, BINDS_ATOM));
}

static const char *start_of(const outline *self, const scheme_part *part) {
    phrasebook *book = self->told->book;
    if (part->kind == PART_TRACKER || part->kind == PART_TOTAL || part->kind == PART_CELLS)
        return part->kind == PART_CELLS ? "()" : part->kind == PART_TOTAL || part_is_order(part) ? "0" : "1";
    if (part->kind != PART_FOLD || part->node->fold == FOLD_EXTREME)
        return "none";
    if (part_is_order(part))
        return with_turn(self, part->turn,
                         phrase(book, "sign(-%s)", leading_digits(self, part->node, length_words(self))));
    return part->node->fold == FOLD_DISTINCT ? "{}" : part->node->fold == FOLD_PRODUCT ? "1" : "0";
}

static const char *earlier_value(const outline *self, const named_part *named, int64_t back, moment when) {
    phrasebook *book = self->told->book;
    const definition_form *defined =
        named->part->kind == PART_DEFINITION ? &self->parsed->definitions.at[named->part->index] : NULL;
    if (when == AT_THE_START)
        return defined && definition_is_fixed(defined, -back)
                   ? spell_expr(book, definition_line(defined, -back))
                   : "none";
    back += when == BEFORE_A_STEP;
    const char *last = when == AT_THE_FINISH ? length_words(self) : "i";
    return back ? phrase(book, "%s[%s-%" PRId64 "]", named->name, last, back)
                : phrase(book, "%s[%s]", named->name, last);
}

phrase_list words_of_state(const outline *self, moment when) {
    phrasebook *book = self->told->book;
    phrase_list all = {0};
    for (const named_part *named = self->parts; named < self->parts + self->count; named++)
        for (int64_t back = named->part->depth; back-- > 0;)
            phrase_push(
                book, &all,
                named->part->kind == PART_DEFINITION || (named->part->kind == PART_CELLS && !self->is_board)
                    ? earlier_value(self, named, back, when)
                : when == AT_THE_START ? start_of(self, named->part)
                                       : phrase(book, "%s%s", when == IN_A_STEP ? "new_" : "", named->name));
    return all;
}

static const char *update_of_fold(const outline *self, const named_part *named) {
    phrasebook *book = self->told->book;
    const lowered *node = named->part->node;
    const char *name = named->name, *own = words_of_cell(self), *operands[2] = {"", ""};
    for (size_t k = 0; k < MIN(node->count, 2U); k++)
        operands[k] = spell_node_bound(book, node->operands[k], BINDS_ATOM);
    if (part_is_order(named->part))
        return phrase(book, "%s if %s != 0 else sign(x[i] - %s)", name, name,
                      node->kind == LOWERED_TRACKER
                          ? phrase(book, "%s[i]", self->parsed->parameters.at[node->index].name)
                          : phrase(book, "%s %% %s",
                                   leading_digits(self, node, phrase(book, "%s - i", length_words(self))),
                                   operands[0]));
    if (node->fold == FOLD_DISTINCT)
        return phrase(book, "%s | {%s}", name, own);
    if (node->fold == FOLD_EXTREME)
        return phrase(book, "%s if %s == none else %s(%s, %s)", own, name, node->op == OP_MAX ? "max" : "min",
                      name, own);
    if (node->fold == FOLD_PRODUCT)
        return phrase(book, "%s * %s%s%s", name, own, node->count ? " % " : "", operands[0]);
    if (node->fold == FOLD_XOR)
        return phrase(book, "xor(%s, %s)", name, own);
    const char *longer = phrase(book, "%s * %s + %s", name, operands[0], own);
    return node->fold == FOLD_REMAINDER ? phrase(book, "(%s) %% %s", longer, operands[1]) : longer;
}

static const char *update_of_definition(const outline *self, const scheme_part *part) {
    phrasebook *book = self->told->book;
    const definition_form *defined = &self->parsed->definitions.at[part->index];
    const char *words = words_of(self, part->lines.at[0], part->lines.at[0]->node, IN_A_STEP);
    bool has_gap = false;
    for (int64_t at = 1; at < part->exists_from; at++)
        has_gap |= !definition_is_fixed(defined, at);
    if (has_gap)
        words = phrase(book, "none if i < %" PRId64 " else %s", part->exists_from, words);
    for (size_t k = defined->fixed_count; k-- > 0 && defined->fixed[k].index >= 1;)
        words =
            phrase(book, "%s if i == %" PRId64 " else %s",
                   spell_expr_bound(book, defined->fixed[k].value, BINDS_OR), defined->fixed[k].index, words);
    return words;
}

static bool last_cell_differs(const scheme_matcher *matcher) {
    return matcher->next[0].count && memcmp(matcher->next[0].at, matcher->next[1].at,
                                            matcher->next[0].count * sizeof *matcher->next[0].at) != 0;
}

static const char *update_in_any_turn(const outline *self, const named_part *named) {
    phrasebook *book = self->told->book;
    const scheme_part *part = named->part;
    const char *name = named->name, *sum;
    switch (part->kind) {
    case PART_TOTAL:
        sum = spell_plus(book, name, words_of_shares(self, &part->shares, IN_A_STEP));
        return part->modulus
                   ? phrase(book, "(%s) %% %s", sum, spell_node_bound(book, part->modulus, BINDS_ATOM))
                   : sum;
    case PART_KEPT:
        return phrase(
            book, "%s if %s else %s", words_of_cell(self),
            part->node ? is_here(self, part->node->area) : phrase(book, "i == %" PRId64, part->index), name);
    case PART_MEMO:
        return words_of(self, part->lines.at[0], part->node, IN_A_STEP);
    case PART_DEFINITION:
        return update_of_definition(self, part);
    case PART_TRACKER:
        if (part_is_order(part))
            break;
        sum = phrase(book, "next_%s[%s][x[i]]", name, name);
        return last_cell_differs(&part->matcher)
                   ? phrase(book, "%s if i < %s else last_%s[%s][x[i]]", sum, length_words(self), name, name)
                   : sum;
    case PART_CELLS:
    case PART_COVERED:
        return "the last R cells";
    case PART_FOLD:
        break;
    }
    return update_of_fold(self, named);
}

const char *words_of_update(const outline *self, const named_part *named) {
    return with_turn(self, named->part->turn, update_in_any_turn(self, named));
}

static const char *total_words(const outline *self, const scheme_part *part) {
    phrasebook *book = self->told->book;
    phrase_list all = {0};
    for (size_t k = 0; k < part->shares.count; k++)
        phrase_push(book, &all,
                    scaled(book, &part->shares.at[k].term, spell_node(book, part->shares.at[k].term.node)));
    return with_turn(self, part->turn, spell_sum(book, &all));
}

const char *words_of_meaning(const outline *self, const named_part *named) {
    phrasebook *book = self->told->book;
    const scheme_part *part = named->part;
    const char *written = part->node ? with_turn(self, part->turn, spell_node(book, part->node))
                                     : phrase(book, "x[%" PRId64 "]", part->index);
    if (part->kind == PART_CELLS || part->kind == PART_DEFINITION)
        return self->is_board ? "the last R cells, which are all that rules tie to later ones"
               : part->depth == 1
                   ? phrase(book, "the last %s",
                            part->kind == PART_CELLS ? "cell" : "value of the model's definition")
                   : phrase(book, "the last %" PRId64 " %s", part->depth,
                            part->kind == PART_CELLS ? "cells" : "values of the model's definition");
    if (part->kind == PART_TOTAL)
        return prose(book, "`%s` so far%s", total_words(self, part),
                     part->modulus ? prose(book, ", modulo `%s`", spell_node(book, part->modulus)) : "");
    if (part_is_order(part))
        return prose(book, "-1, 0 or 1, as the digits so far are below, equal to or above those of `%s`",
                     part->kind == PART_TRACKER ? self->parsed->parameters.at[part->node->index].name
                                                : spell_node(book, part->node->operands[1]));
    if (part->kind == PART_TRACKER)
        return prose(book,
                     "how far a match of `%s` has got: %d at the start, %d once it has matched, and %d if it "
                     "never can",
                     written, MATCHER_START, MATCHER_FOUND, MATCHER_DEAD);
    if (part->kind == PART_FOLD)
        return part->node && part->node->fold == FOLD_DISTINCT
                   ? "the set of the symbols used so far, which a program keeps as a bit mask"
                   : prose(book, "`%s` so far", written);
    return prose(book, "`%s`%s", written,
                 part->kind == PART_MEMO ? " of the last cell, which is all that is needed of that"
                                         : ", once that is filled");
}

const char *words_of_side(const outline *self, board_axis along, binding_power wanted) {
    return spell_expr_bound(self->told->book, along ? self->parsed->columns : self->parsed->rows, wanted);
}

const char *words_of_cell_count(const outline *self) {
    return self->is_board ? phrase(self->told->book, "%s * %s", words_of_side(self, AXIS_ROWS, BINDS_PRODUCT),
                                   words_of_side(self, AXIS_COLUMNS, BINDS_PRODUCT))
                          : words_of_side(self, AXIS_ROWS, BINDS_ANY);
}

const char *words_of_reach(const outline *self) {
    phrasebook *book = self->told->book;
    const char *width = words_of_side(self, self->by_columns ? AXIS_ROWS : AXIS_COLUMNS, BINDS_PRODUCT);
    const char *lines = self->reach[0] == 1 ? width : phrase(book, "%" PRId64 " * %s", self->reach[0], width);
    return !self->reach[0]  ? phrase(book, "%" PRId64, self->reach[1])
           : self->reach[1] ? phrase(book, "%s + %" PRId64, lines, self->reach[1])
                            : lines;
}

const char *words_of_bound(const outline *self, const scheme_test *bound) {
    const char *words = words_of_terms(self, bound->site, &bound->bound, AT_THE_FINISH);
    return *words ? words : "0";
}

const char *words_of_label(const outline *self, const named_part *named) {
    bool indexed =
        named->part->kind == PART_DEFINITION || (named->part->kind == PART_CELLS && !self->is_board);
    return !indexed ? named->name
           : named->part->depth == 1
               ? phrase(self->told->book, "%s[i]", named->name)
               : phrase(self->told->book, "%s[i-%" PRId64 "..i]", named->name, named->part->depth - 1);
}
