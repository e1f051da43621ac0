/* The lesson of a machine that is too large to write out, or whose steps differ from line to line: what a
 * state remembers, and the first few states with their transitions. */
#include "explain/lesson.h"

#include <inttypes.h>

enum { SHOWN_STATES = 8, SHOWN_STEPS = 6, SHOWN_TARGETS = 5, TABLE_ROWS = 6 };

typedef struct {
    lesson *told;
    phrasebook *book;
    const line_trellis *lines;
    const char *line;
    uint32_t shown[SHOWN_STATES]; /* states of the diagram */
} summary;

static bool is_past_the_end(const line_trellis *lines, uint32_t node) {
    return !lines->repeats && lines->nodes.at[node].line == lines->sweep.lines;
}

/* The node's place among the states that are shown; their number if it is not one of them. */
static size_t place_of(const summary *self, uint32_t node) {
    size_t shown_at = 0;
    while (shown_at < self->told->shown && self->shown[shown_at] != self->lines->nodes.at[node].state)
        shown_at++;
    return is_past_the_end(self->lines, node) ? self->told->shown : shown_at;
}

static void tell_states(summary *self) {
    lesson *told = self->told;
    const line_trellis *lines = self->lines;
    intern_table different = {0};
    for (uint32_t node = 0; node < lines->nodes.count && context_ok(told->ctx); node++) {
        if (is_past_the_end(lines, node))
            continue;
        intern_add(told->ctx, &different, &lines->nodes.at[node].state, 1);
        if (told->shown == SHOWN_STATES || place_of(self, node) < told->shown)
            continue;
        lesson_state state = {.words = names_of_node(self->book, lines, node), .base = node ? "0" : "1"};
        state.words.name = phrase(self->book, "s%zu", told->shown);
        if (LIST_PUSH(told->ctx, &told->states, state))
            self->shown[told->shown++] = lines->nodes.at[node].state;
    }
    size_t count = intern_count(&different);
    intern_free(told->ctx, &different);
    if (!lines_complete(lines))
        lesson_say(told, TOPIC_STATE_LIST,
                   "There are at least %zu states, too many to list. The first of them are:", count);
    else
        lesson_say(told, TOPIC_STATE_LIST, "Between one %s and the next, %zu state%s%s:", self->line, count,
                   count > 1 ? "s occur" : " occurs", count > told->shown ? ". The first of them are" : "");
}

static void tell_step(summary *self, uint32_t from) {
    const line_trellis *lines = self->lines;
    lesson *told = self->told;
    const line_node *node = &lines->nodes.at[from];
    const char *name = told->states.at[place_of(self, from)].words.name;
    phrase_list ways = {0};
    word_list labels = {0};
    size_t others = node->end_move - node->first_move;
    for (size_t shown_at = 0; shown_at < told->shown && ways.count < SHOWN_TARGETS; shown_at++) {
        labels.count = 0;
        for (size_t k = node->first_move; k < node->end_move; k++)
            if (place_of(self, lines->moves.at[k].to) == shown_at)
                (void)LIST_PUSH(told->ctx, &labels, lines->moves.at[k].label);
        if (!labels.count)
            continue;
        lesson_transition step = {name, told->states.at[shown_at].words.name,
                                  names_labels(self->book, lines, &labels), labels.count};
        phrase_add(self->book, &ways, "%s leads to %s", step.choices, step.to);
        if (!lines->repeats)
            step.choices =
                phrase(self->book, "%s %" PRId64 ": %s", self->line, node->depth + 1, step.choices);
        (void)LIST_PUSH(told->ctx, &told->transitions, step);
        others -= labels.count;
    }
    LIST_FREE(told->ctx, &labels);
    bool last = !lines->repeats && node->line + 1 == lines->sweep.lines;
    if (others)
        phrase_add(self->book, &ways, "%zu %s%s%s %s", others, ways.count ? "more " : "",
                   others > 1 ? "ways" : "way",
                   last         ? ""
                   : others > 1 ? " lead"
                                : " leads",
                   last ? "to finish" : "to other states");
    lesson_say(told, TOPIC_STEP_LIST, "From %s, at %s %" PRId64 ": %s.", name, self->line, node->depth + 1,
               ways.count ? phrase_join(self->book, &ways, "; ", "; ") : "nothing can follow");
}

static void tell_transitions(summary *self) {
    const line_trellis *lines = self->lines;
    lesson_say(
        self->told, TOPIC_STEP,
        "Try each way to fill the next %s, drop those that break a rule, and work out the new state. %s%s",
        self->line,
        lines->repeats ? "Away from the ends, the same steps come round again."
                       : "The steps change along the way, so they depend on k too.",
        names_notation(self->book, lines));
    bool told[SHOWN_STATES] = {0};
    for (uint32_t node = 0; node < lines->expanded && self->told->topics[TOPIC_STEP_LIST].count < SHOWN_STEPS;
         node++) {
        size_t shown_at = place_of(self, node);
        if (shown_at == self->told->shown || (told[shown_at] && lines->repeats && lines->period == 1))
            continue;
        told[shown_at] = true;
        tell_step(self, node);
    }
}

/* Adds the row to the table, and says whether the next one can be worked out. */
static bool tell_row(summary *self, int64_t row, const integers *counts) {
    const line_trellis *lines = self->lines;
    lesson_table *table = &self->told->table;
    size_t reached = 0, shown = self->told->shown;
    const char *entries[SHOWN_STATES + 1] = {0};
    bool goes_on = true;
    mpz_t all;
    mpz_init(all);
    for (uint32_t node = 0; node < lines->nodes.count; node++)
        if (mpz_sgn(counts->at[node])) {
            reached++;
            mpz_add(all, all, counts->at[node]);
            goes_on &= node < lines->expanded;
            if (place_of(self, node) < shown)
                entries[place_of(self, node)] = phrase_integer(self->book, counts->at[node]);
        }
    phrase_add(self->book, &table->cells, "%" PRId64, row);
    for (size_t shown_at = 0; shown_at < shown; shown_at++)
        phrase_push(self->book, &table->cells,
                    row == lines->sweep.lines ? "-"
                    : entries[shown_at]       ? entries[shown_at]
                                              : "0");
    phrase_add(self->book, &table->cells, "%zu", reached);
    phrase_push(self->book, &table->cells, phrase_integer(self->book, all));
    mpz_clear(all);
    return goes_on;
}

static void tell_table(summary *self) {
    const line_trellis *lines = self->lines;
    lesson *told = self->told;
    phrase_push(self->book, &told->table.heads, "k");
    for (size_t shown_at = 0; shown_at < told->shown; shown_at++)
        phrase_push(self->book, &told->table.heads, told->states.at[shown_at].words.name);
    phrase_push(self->book, &told->table.heads, "states");
    phrase_push(self->book, &told->table.heads, "sum");
    lesson_say(told, TOPIC_TABLE,
               "The first rows of " CODE(
                   "dp") ", with the number of states that are reached, and the sum over all of them:");
    integers counts = {0}, next = {0};
    int64_t last = MIN(TABLE_ROWS - 1, lines->repeats ? lines->body.end : lines->sweep.lines);
    for (int64_t row = 0; row <= last; row++) {
        integers_free(told->ctx, &next);
        if (!integers_resize(told->ctx, &next, lines->nodes.count) ||
            !integers_expect(told->ctx, &next, 32.0 * TABLE_ROWS))
            break;
        mpz_set_ui(next.at[0], row == 0);
        for (size_t k = 0; row && k < lines->moves.count; k++)
            mpz_add(next.at[lines->moves.at[k].to], next.at[lines->moves.at[k].to],
                    counts.at[lines->moves.at[k].from]);
        SWAP(counts, next);
        if (!tell_row(self, row, &counts))
            break;
    }
    integers_free(told->ctx, &counts);
    integers_free(told->ctx, &next);
}

bool lesson_of_many_states(lesson *told, const line_trellis *lines, bool by_columns, const char *size) {
    summary self = {
        .told = told, .book = told->book, .lines = lines, .line = names_line(told->question, by_columns)};
    lesson_say(told, TOPIC_STATE,
               "A state is all that the %ss still to come need to know about those that are filled.",
               self.line);
    lesson_list_memory(told, by_columns);
    if (lines && lines->expanded) {
        tell_states(&self);
        tell_transitions(&self);
        tell_table(&self);
    } else {
        (void)LIST_PUSH(told->ctx, &told->states,
                        (lesson_state){.words = {"s0", "nothing is filled yet", NULL}, .base = "1"});
        lesson_say(told, TOPIC_STEP, "Even the first %s can be filled in too many ways to list.", self.line);
    }
    if (order_of(told->question, by_columns).width > 4)
        lesson_say(told, TOPIC_REMARKS,
                   "A program is much faster if it takes one cell at a time instead of a whole %s. Its state "
                   "is then the same "
                   "memory along a broken line, the frontier between the filled cells and the rest.",
                   self.line);
    lesson_say(told, TOPIC_DEFINITION,
               "Let " CODE("dp[k][s]") " be the number of ways to fill the first k %ss and be in state s. "
                                       "Keep each row as a map from the states that are reached to their "
                                       "counts, and hand each count on:",
               self.line);
    lesson_say(told, TOPIC_EQUATIONS,
               "dp[k][t] += dp[k-1][s]   for each way to fill %s k that leads from s to t", self.line);
    lesson_say(told, TOPIC_BASE, "There is one way to fill no %ss, and its state is s0:", self.line);
    lesson_say(told, TOPIC_BASE_EQUATIONS, "dp[0][s0] = 1");
    lesson_say(told, TOPIC_ANSWER,
               "At the last %s, drop whatever leaves a rule unmet%s. Then add up the row:", self.line,
               told->question->model->family == FAMILY_TILES ? " or a tile sticking out" : "");
    lesson_conclude(told, phrase(told->book, "the sum of dp[%s][s] over every state s", size));
    return context_ok(told->ctx);
}
