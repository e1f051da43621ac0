/* The lesson of a sequence or a board whose state is a few named parts. */
#include "explain/lessons/cells/words.h"
#include "explain/lessons/lessons.h"

#include <inttypes.h>
#include <string.h>

static const char *subscripted(const outline *self, const char *table, const char *step, moment when) {
    phrasebook *book = self->told->book;
    phrase_list state = words_of_state(self, when);
    return phrase(book, state.count ? "%s[%s][%s]" : "%s[%s]%s", table, step,
                  phrase_join(book, &state, "]["));
}

static entry_names entries_at(const outline *self, const char *step, moment when) {
    return (entry_names){subscripted(self, "dp", step, when),
                         self->has_sums ? subscripted(self, "sums", step, when) : NULL};
}

static const char *step_letter(const outline *self) {
    return self->is_board ? spell_fresh(self->told->book, self->parsed, "k") : "i";
}

/* Lists the loop over the states, if they have parts, and returns the depth within it. */
static int list_states(const outline *self, topic subject, int depth, const char *step, moment when) {
    phrasebook *book = self->told->book;
    phrase_list state = words_of_state(self, when);
    if (state.count)
        lesson_list(self->told, subject, depth,
                    phrase(book, state.count > 1 ? "for each (%s) in dp[%s]:" : "for each %s in dp[%s]:",
                           phrase_join(book, &state, ", "), step));
    return depth + (state.count > 0);
}

static bool is_due(const scheme_site *site, moment when) {
    return when == IN_A_STEP ? site->when != SITE_END : site->when == SITE_END || site_closes_ring(site);
}

static bool reads_new_parts(const scheme_site *site) {
    for (size_t k = 0; k < site->reads.count; k++)
        if (site->reads.at[k].part)
            return true;
    return false;
}

/* A statement's `for`s are written out only where they have not been unrolled. */
static rule_form form_of(const scheme_site *site, bool forbidden) {
    static const statement no_loops;
    return (rule_form){site->turn && !site->turn->unrolled ? site->turn->statement : &no_loops, NULL,
                       forbidden};
}

static const char *guard_of(const outline *self, const scheme_site *site, moment when) {
    return when == IN_A_STEP ? words_of_guard(self, site) : "";
}

static void list_rules(const outline *self, topic subject, int depth, moment when, bool late) {
    phrasebook *book = self->told->book;
    for (size_t k = 0; k < self->plan.rules.count; k++) {
        const scheme_site *site = self->plan.rules.at[k];
        const scheme_read *whole = site_find(site, site->node);
        bool settled = whole && whole->part && whole->part->kind == PART_TRACKER &&
                       !part_is_order(whole->part) && whole->part->verdict < 0 && site->forbidden;
        if (!is_due(site, when) || (when == IN_A_STEP && reads_new_parts(site) != late) || settled)
            continue;
        const char *words = words_of(self, site, site->node, when), *guard = guard_of(self, site, when);
        words = site->forbidden ? words : spell_negation(book, words);
        rule_form form = form_of(site, true);
        lesson_list(
            self->told, subject, depth,
            account_skip_words(book, &form,
                               *guard ? phrase(book, "%s and %s", guard, spell_bound(book, words, BINDS_AND))
                                      : words));
    }
}

static const char *weight_words(const outline *self, moment when) {
    phrasebook *book = self->told->book;
    phrase_list factors = {0};
    for (size_t k = 0; k < self->plan.weights.count; k++) {
        const scheme_site *site = self->plan.weights.at[k];
        if (!is_due(site, when))
            continue;
        const char *words = words_of(self, site, site->node, when), *guard = guard_of(self, site, when);
        rule_form form = form_of(site, false);
        phrase_push(
            book, &factors,
            account_factor_words(
                book, &form,
                *guard ? phrase(book, "%s if %s else 1", spell_bound(book, words, BINDS_OR), guard) : words));
    }
    return phrase_join(book, &factors, " * ");
}

/* A price that would crowd its line gets one of its own. */
static const char *named_if_long(const outline *self, topic subject, int depth, const char *name,
                                 const char *words) {
    enum { LONGEST_INLINE = 20 };
    if (strlen(words) <= LONGEST_INLINE)
        return words;
    name = spell_fresh(self->told->book, self->parsed, name);
    lesson_list(self->told, subject, depth,
                phrase(self->told->book, "%s = %s", name, spell_unbound(self->told->book, words)));
    return name;
}

static void list_part(const outline *self, const named_part *named, int depth) {
    lesson *told = self->told;
    phrasebook *book = told->book;
    const scheme_part *part = named->part;
    const char *name = named->name;
    if (part->kind == PART_CELLS && !(self->is_board && part->depth))
        return;
    if (named->all_different)
        lesson_list(told, TOPIC_EQUATIONS, depth, phrase(book, "if x[i] in %s: skip", name));
    lesson_list(told, TOPIC_EQUATIONS, depth,
                phrase(book, part->kind == PART_DEFINITION ? "%s[i] = %s" : "new_%s = %s", name,
                       words_of_update(self, named)));
    if (named->bound)
        lesson_list(told, TOPIC_EQUATIONS, depth,
                    phrase(book, "if new_%s %s %s: skip", name, named->bound->op == OP_LESS ? ">=" : ">",
                           words_of_bound(self, named->bound)));
    if (named->bound && told->lacks_values)
        lesson_say(told, TOPIC_REMARKS, "To drop `new_%s` early assumes that none of its terms is negative.",
                   name);
    for (int sign = -1; part_is_order(part) && sign <= 1; sign += 2)
        if (order_is_lost(part, sign))
            lesson_list(told, TOPIC_EQUATIONS, depth, phrase(book, "if new_%s == %d: skip", name, sign));
    if (part->kind == PART_TRACKER && !part_is_order(part) && part->verdict)
        lesson_list(told, TOPIC_EQUATIONS, depth,
                    phrase(book, "if new_%s == %d: skip", name, matcher_lost_state(part)));
}

static int list_cells(const outline *self) {
    lesson *told = self->told;
    board_axis outer = self->by_columns ? AXIS_COLUMNS : AXIS_ROWS,
               inner = self->by_columns ? AXIS_ROWS : AXIS_COLUMNS;
    lesson_list(told, TOPIC_EQUATIONS, 0,
                phrase(told->book, "for %c in 1..%s:", "ij"[outer], words_of_side(self, outer, BINDS_SUM)));
    if (!self->is_board)
        return 1;
    lesson_list(told, TOPIC_EQUATIONS, 1,
                phrase(told->book, "for %c in 1..%s:", "ij"[inner], words_of_side(self, inner, BINDS_SUM)));
    lesson_list(told, TOPIC_EQUATIONS, 2,
                phrase(told->book, "%s = (%c - 1) * %s + %c", step_letter(self), "ij"[outer],
                       words_of_side(self, inner, BINDS_ATOM), "ij"[inner]));
    return 2;
}

static void list_step(const outline *self) {
    lesson *told = self->told;
    phrasebook *book = told->book;
    const char *step = step_letter(self), *before = phrase(book, "%s-1", step);
    lesson_say(told, TOPIC_DEFINITION,
               "Try each symbol for the next cell, work out the new state, and hand the entry on:");
    int depth = list_states(self, TOPIC_EQUATIONS, list_cells(self), before, BEFORE_A_STEP);
    if (self->is_board && self->plan.cells->depth)
        lesson_list(
            told, TOPIC_EQUATIONS, depth,
            phrase(book, "take the last R cells from %s", outline_find(self, self->plan.cells)->name));
    lesson_list(told, TOPIC_EQUATIONS, depth++,
                phrase(book, "for %s in %s:", words_of_cell(self), spell_symbols(book, self->parsed)));
    list_rules(self, TOPIC_EQUATIONS, depth, IN_A_STEP, false);
    for (size_t k = 0; k < self->count; k++)
        list_part(self, &self->parts[k], depth);
    list_rules(self, TOPIC_EQUATIONS, depth, IN_A_STEP, true);
    const char *gain = named_if_long(self, TOPIC_EQUATIONS, depth, "gain",
                                     words_of_shares(self, &self->plan.gains, IN_A_STEP));
    const char *weight = named_if_long(self, TOPIC_EQUATIONS, depth, "factor", weight_words(self, IN_A_STEP));
    account_list_step(&self->asked, depth, entries_at(self, step, IN_A_STEP),
                      entries_at(self, before, BEFORE_A_STEP), weight, gain);
}

static void list_matcher(const outline *self, const named_part *named, size_t last) {
    const scheme_matcher *matcher = &named->part->matcher;
    const problem *question = self->told->question;
    phrasebook *book = self->told->book;
    for (size_t from = 0; from < matcher->states; from++) {
        phrase_list steps = {0};
        for (size_t k = 0; k < matcher->class_of.count; k++)
            phrase_add(book, &steps, "%s: %" PRIu32, phrase_symbol(book, question, k),
                       matcher->next[last].at[from * matcher->classes + matcher->class_of.at[k]]);
        if (!named->part->verdict || (int)from != matcher_lost_state(named->part))
            lesson_say(self->told, TOPIC_BASE_EQUATIONS, "%s_%s[%zu] = {%s}", last ? "last" : "next",
                       named->name, from, phrase_join(book, &steps, ", "));
    }
}

static void list_start(const outline *self) {
    lesson *told = self->told;
    lesson_say(told, TOPIC_BASE, "%s Before the first cell there is one state:", lesson_empty_words(told));
    lesson_say(told, TOPIC_BASE_EQUATIONS, "%s = %d", subscripted(self, "dp", "0", AT_THE_START),
               !self->asked.best);
    if (self->is_board && self->plan.cells->depth)
        lesson_say(told, TOPIC_BASE_EQUATIONS, "R = %s", words_of_reach(self));
    for (const named_part *named = self->parts; named < self->parts + self->count; named++)
        for (size_t last = 0; named->part->kind == PART_TRACKER && !part_is_order(named->part) &&
                              last <= (strstr(words_of_update(self, named), " if ") != NULL);
             last++)
            list_matcher(self, named, last);
}

/* What the finish adds to the goal, or "". */
static const char *closing_gain(const outline *self) {
    phrasebook *book = self->told->book;
    const char *rest = self->plan.goal
                           ? words_of_terms(self, self->plan.goal, &self->plan.finish, AT_THE_FINISH)
                           : "",
               *ring = words_of_shares(self, &self->plan.gains, AT_THE_FINISH);
    return *rest && *ring ? phrase(book, "%s + %s", rest, ring) : *rest ? rest : ring;
}

static void list_finish(const outline *self) {
    lesson *told = self->told;
    phrasebook *book = told->book;
    const topic subject = TOPIC_ANSWER_EQUATION;
    const char *last = words_of_cell_count(self);
    entry_names entries = entries_at(self, last, AT_THE_FINISH);
    int depth = list_states(self, subject, 0, last, AT_THE_FINISH);
    lesson_say(told, TOPIC_ANSWER, "%s",
               !depth                    ? "Read off the last row:"
               : self->parsed->wrap_rows ? "Close the ring, and judge each state of the last row:"
                                         : "Judge each state of the last row:");
    list_rules(self, subject, depth, AT_THE_FINISH, true);
    const char *gain = closing_gain(self), *weight = weight_words(self, AT_THE_FINISH);
    const char *top =
        !self->asked.best && self->plan.goal ? account_top_words(book, entries, gain) : entries.ways;
    account_list_result(&self->asked, depth, top, entries.ways, self->asked.best ? gain : weight);
}

static void tell_state(const outline *self) {
    lesson *told = self->told;
    phrasebook *book = told->book;
    phrase_list state = words_of_state(self, IN_A_STEP);
    const char *step = step_letter(self),
               *entry = phrase_replace(book, subscripted(self, "dp", step, IN_A_STEP), "[new_", "[");
    lesson_define(
        told, entry,
        phrase(book, "%s ways to fill the first %s cells%s%s", account_value_words(&self->asked), step,
               self->is_board ? self->by_columns ? ", column by column" : ", row by row" : "",
               state.count ? self->is_board ? ", that leave this state" : " that leave this state" : ""),
        state.count ? "The cells still to come need to know nothing more:"
                    : "The cells still to come need to know nothing about them.");
    for (const named_part *named = self->parts; named < self->parts + self->count; named++) {
        told->keeps_totals |= named->part->kind == PART_TOTAL;
        if (named->part->depth)
            lesson_say(told, TOPIC_REMEMBERS, "`%s` is %s.", words_of_label(self, named),
                       words_of_meaning(self, named));
    }
    if (self->has_sums)
        lesson_say(told, TOPIC_REMEMBERS,
                   "A second table, `sums`, adds up `%s` so far over the same ways, so that it need not be "
                   "in the state.",
                   spell_node(book, self->plan.goal->node));
}

bool lesson_of_scheme(lesson *told) {
    outline self;
    bool fits = outline_open(told, &self);
    if (fits) {
        lesson_tell_task(told);
        tell_state(&self);
        list_step(&self);
        list_start(&self);
        list_finish(&self);
        outline_tell_cost(&self);
        lesson_work(
            told, TOPIC_TABLE,
            (worked_recipe){outline_fill, &self, .shows = self.has_sums ? "`dp` and `sums`" : "`dp`"});
    }
    arena_free(told->ctx, &self.plan.pool);
    return fits;
}
