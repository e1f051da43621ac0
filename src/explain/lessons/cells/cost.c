/* How many states a scheme has, and which rules make them many. */
#include "explain/lessons/cells/words.h"

#include <inttypes.h>
#include <string.h>

/* How many values the part can have, in the model's words; or NULL. */
static const char *range_words(const outline *self, const named_part *named) {
    phrasebook *book = self->told->book;
    const scheme_part *part = named->part;
    const char *symbols = spell_bound(book, lesson_symbol_count(self->told), BINDS_ATOM);
    if (part->kind == PART_CELLS && (self->is_board || part->depth > 1))
        return phrase(
            book, "%s^%s", symbols,
            spell_bound(book, self->is_board ? words_of_reach(self) : phrase(book, "%" PRId64, part->depth),
                        BINDS_ATOM));
    if (part->kind == PART_TOTAL)
        return part->modulus  ? spell_node(book, part->modulus)
               : named->bound ? phrase(book, "%s + 1", words_of_bound(self, named->bound))
                              : NULL;
    if (part_is_order(part) || part->kind == PART_TRACKER)
        return phrase(book, "%zu",
                      part_is_order(part) ? (size_t)3 - order_is_lost(part, -1) - order_is_lost(part, 1)
                                          : part->matcher.states - (part->verdict != 0));
    if (part->kind == PART_FOLD && part->node->fold != FOLD_EXTREME)
        return part->node->fold == FOLD_DISTINCT ? phrase(book, "2^%s", symbols)
               : fold_modulus(part->node)        ? spell_node(book, fold_modulus(part->node))
                                                 : NULL;
    return part->kind == PART_DEFINITION ? NULL : symbols;
}

/* The rule that ties the cells that are furthest apart. */
static const char *widest_rule(const outline *self) {
    const scheme_site *widest = NULL;
    board_axis along = self->by_columns ? AXIS_COLUMNS : AXIS_ROWS;
    for (size_t k = 0; k < self->plan.sites.count; k++) {
        const scheme_site *site = self->plan.sites.at[k];
        if (!widest || site->high[along] - site->low[along] > widest->high[along] - widest->low[along])
            widest = site;
    }
    return widest ? spell_node(self->told->book, widest->node) : NULL;
}

/* What to blame for the part; NULL if it has only a few values, or those of one cell. */
static const char *cause_words(const outline *self, const named_part *named, const char *range) {
    const scheme_part *part = named->part;
    if (part->kind == PART_KEPT || part->kind == PART_MEMO ||
        (range && strspn(range, "0123456789 +^") == strlen(range)))
        return NULL;
    if (part->kind == PART_CELLS)
        return self->is_board || part->depth > 1 ? widest_rule(self) : NULL;
    return part->kind == PART_DEFINITION ? words_of_label(self, named)
                                         : spell_node(self->told->book, part->node);
}

/* Whether the total is the goal again, and its rules only ask for a good one. */
static bool repeats_the_goal(const outline *self, const scheme_part *part) {
    const share_list *gains = &self->plan.gains;
    bool repeats =
        self->asked.best && part->kind == PART_TOTAL && !part->untested && !self->plan.finish.count &&
        strcmp(words_of_shares(self, &part->shares, IN_A_STEP), words_of_shares(self, gains, IN_A_STEP)) == 0;
    for (size_t k = 0; repeats && k < part->tests.count; k++)
        repeats = part->tests.at[k].required && part->tests.at[k].op != OP_UNEQUAL &&
                  order_satisfies(part->tests.at[k].op, self->parsed->goal.kind == GOAL_MAXIMIZE ? 1 : -1);
    return repeats;
}

/* A set of used symbols tells how many cells are filled, so its sets are shared among the rows. */
void outline_tell_cost(const outline *self) {
    lesson *told = self->told;
    phrasebook *book = told->book;
    phrase_list factors = {0}, causes = {0};
    bool by_sets = false;
    for (const named_part *named = self->parts; named < self->parts + self->count; named++) {
        const char *range = range_words(self, named), *label = words_of_label(self, named);
        by_sets |= named->all_different;
        if (part_is_fold(named->part, FOLD_EXTREME) && !named->part->untested)
            lesson_say(told, TOPIC_REMARKS,
                       "Only how `%s` compares with its bounds matters, so a program can keep a flag for "
                       "each instead.",
                       label);
        if (repeats_the_goal(self, named->part))
            lesson_say(told, TOPIC_REMARKS,
                       "`%s` is the goal itself, and its rule only asks for a good one. So a program can "
                       "leave it out of the state, and test the answer instead.",
                       label);
        if (named->part->depth)
            phrase_push(book, &factors,
                        range ? strchr(range, '^') && !strchr(range, ' ')
                                    ? range
                                    : spell_bound(book, range, BINDS_PRODUCT)
                              : phrase(book, "values(%s)", label));
        const char *cause = named->part->depth ? cause_words(self, named, range) : NULL;
        if (cause && !phrase_listed(&causes, cause))
            phrase_push(book, &causes, cause);
    }
    const char *cells = spell_bound(book, words_of_cell_count(self), BINDS_PRODUCT),
               *states = phrase_join(book, &factors, " * ");
    const char *entries = by_sets ? states : *states ? phrase(book, "%s * %s", cells, states) : cells;
    lesson_say(
        told, TOPIC_COST,
        "There are at most `%s` entries%s, and each tries `%s` symbols. Only two rows are needed at a "
        "time.%s%s",
        entries, by_sets ? ", as the size of the set tells the row" : "", lesson_symbol_count(told),
        strstr(states, "values(") ? prose(book, " Here `values` counts the different ones that occur.") : "",
        causes.count ? phrase(book, " The states are many because of %s.", lesson_codes(book, &causes)) : "");
}
