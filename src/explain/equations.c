/* The lesson of a DP with few states: every equation is written out. */
#include "explain/lesson.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_SHOWN = 20,
    SHOWN_OF_MANY = 8,
    TABLE_ROWS = 6,
    TABLE_WIDTH = 76,
    MOST_SHORT_ANSWERS = 8,
    LONG_SUM = 6
};

typedef struct {
    lesson *told;
    phrasebook *book;
    const small_dp *dp;
    const length_parameter *length;
    const char *line, *size;
    state_words words[MOST_DP_STATES];
    bool by_last_line;
    uint32_t twin[MOST_DP_STATES];
    integers table;
    size_t rows;
    bool uses_all; /* some equation is written with all[k] */
} dp_writer;

static const char *entry(dp_writer *self, const char *row, size_t state) {
    return phrase(self->book, "dp[%s][%s]", row, self->words[state].name);
}

static const char *multiple(dp_writer *self, uint64_t times, const char *what) {
    return times == 1 ? what : phrase(self->book, "%" PRIu64 "*%s", times, what);
}

/* The sum of factors[s * stride] * dp[row][s]. If most factors are the same, it starts from the sum of all.
 */
static const char *linear_sum(dp_writer *self, const char *row, const uint64_t *factors, size_t stride) {
    size_t count = self->dp->lasting, terms = 0, others = count;
    uint64_t common = 0;
    for (size_t state = 0; state < count; state++) {
        size_t differ = 0;
        for (size_t other = 0; other < count; other++)
            differ += factors[other * stride] != factors[state * stride];
        terms += factors[state * stride] != 0;
        common = differ < others ? factors[state * stride] : common;
        others = MIN(others, differ);
    }
    common = terms >= LONG_SUM && others + 3 <= terms ? common : 0;
    self->uses_all |= common != 0;
    text sum = {.ctx = self->told->ctx};
    if (common)
        text_add(&sum, multiple(self, common, phrase(self->book, "all[%s]", row)));
    for (size_t state = 0; state < count; state++) {
        uint64_t factor = factors[state * stride];
        if (factor != common)
            text_format(&sum, "%s%s",
                        factor < common ? " - "
                        : sum.count     ? " + "
                                        : "",
                        multiple(self, MAX(factor, common) - MIN(factor, common), entry(self, row, state)));
    }
    text_add(&sum, sum.count ? "" : "0");
    return phrase_take(self->book, &sum);
}

static void define_all(dp_writer *self, topic subject) {
    if (self->uses_all && !self->told->topics[TOPIC_REMARKS].count)
        lesson_say(self->told, subject,
                   "Here " CODE("all[k]") " is the sum of " CODE("dp[k][s]") " over every state s.");
}

static void tell_states(dp_writer *self) {
    lesson *told = self->told;
    const small_dp *dp = self->dp;
    const char *idea = names_of_states(self->book, dp, self->words, &self->by_last_line);
    lesson_say(told, TOPIC_STATE,
               "A state is all that the %ss still to come need to know about those that are filled. %s",
               self->line, idea ? phrase(self->book, "Here that is %s.", idea) : "Here it remembers:");
    if (!idea)
        lesson_list_memory(told, dp->lines->sweep.by_columns);
    told->shown = dp->lasting <= MOST_SHOWN ? dp->lasting : SHOWN_OF_MANY;
    if (told->shown < dp->lasting)
        lesson_say(
            told, TOPIC_STATE_LIST,
            "There are %zu states. These are the first %zu, and " CODE("--format json") " has them all:",
            dp->lasting, told->shown);
    else
        lesson_say(told, TOPIC_STATE_LIST,
                   dp->lasting == 1 ? "There is only %zu state:" : "There are %zu states:", dp->lasting);
    for (size_t state = 0; state < dp->lasting && context_ok(told->ctx); state++)
        (void)LIST_PUSH(
            told->ctx, &told->states,
            (lesson_state){self->words[state],
                           phrase_integer(self->book, self->table.at[(size_t)dp->base * dp->count + state]),
                           phrase(self->book, "%" PRIu64, dp->finish[state]),
                           self->twin[state] == state ? NULL : self->words[self->twin[state]].name});
}

/* The ways to fill a line in this state that lead to that one, or with NO_ID to any. */
static const char *choices(dp_writer *self, size_t from, uint32_t to) {
    const line_trellis *lines = self->dp->lines;
    const line_node *node = &lines->nodes.at[self->dp->node_of[from]];
    word_list labels = {0};
    for (size_t k = node->first_move; k < node->end_move; k++) {
        uint32_t reached = self->dp->state_of[lines->moves.at[k].to];
        if (reached != NO_ID && (to == NO_ID || reached == to))
            (void)LIST_PUSH(lines->ctx, &labels, lines->moves.at[k].label);
    }
    const char *words = names_labels(self->book, lines, &labels);
    LIST_FREE(lines->ctx, &labels);
    return words;
}

static void tell_transitions(dp_writer *self) {
    lesson *told = self->told;
    const small_dp *dp = self->dp;
    const char *notation = names_notation(self->book, dp->lines);
    lesson_say(told, TOPIC_STEP,
               self->by_last_line
                   ? "Each state allows some %ss next, and the one that is chosen gives the new state.%s"
                   : "Each way to fill the next %s leads to a new state.%s",
               self->line, notation);
    for (size_t from = 0; from < dp->lasting; from++) {
        phrase_list ways = {0};
        for (uint32_t to = 0; to < dp->lasting && context_ok(told->ctx); to++) {
            lesson_transition step = {self->words[from].name, self->words[to].name, NULL,
                                      dp->ways[from * dp->count + to]};
            if (!step.ways)
                continue;
            step.choices = choices(self, from, to);
            (void)LIST_PUSH(told->ctx, &told->transitions, step);
            if (ways.count <= SHOWN_OF_MANY)
                phrase_push(self->book, &ways,
                            ways.count < SHOWN_OF_MANY
                                ? phrase(self->book, "%s leads to %s", step.choices, step.to)
                                : "and so on");
        }
        if (from >= told->shown)
            continue;
        const char *name = self->words[from].name;
        if (!ways.count)
            lesson_say(told, TOPIC_STEP_LIST, "From %s: nothing can follow.", name);
        else if (self->by_last_line)
            lesson_say(told, TOPIC_STEP_LIST, "From %s: the next %s may be %s.", name, self->line,
                       choices(self, from, NO_ID));
        else
            lesson_say(told, TOPIC_STEP_LIST, "From %s: %s.", name,
                       phrase_join(self->book, &ways, "; ", "; "));
    }
}

static void tell_recurrence(dp_writer *self) {
    lesson *told = self->told;
    const small_dp *dp = self->dp;
    lesson_say(told, TOPIC_DEFINITION,
               "Let " CODE("dp[k][s]") " be the number of ways to fill the first k %ss and be in state s. "
                                       "Add up the ways to come into each state, for k > %" PRId64 ":",
               self->line, dp->base);
    for (size_t state = 0; state < told->shown; state++)
        lesson_say(told, TOPIC_EQUATIONS, "%s = %s", entry(self, "k", state),
                   linear_sum(self, "k-1", dp->ways + state, dp->count));
    if (told->shown < dp->lasting)
        lesson_say(told, TOPIC_EQUATIONS, "...");
}

static void tell_base(dp_writer *self) {
    lesson *told = self->told;
    const small_dp *dp = self->dp;
    mpz_t *row = self->table.at + (size_t)dp->base * dp->count;
    size_t usual = 0, most = 0;
    for (size_t state = 0; state < dp->lasting; state++) {
        size_t same = mpz_sgn(row[state]) == 0;
        for (size_t other = 0; other < dp->lasting; other++)
            same += mpz_cmp(row[state], row[other]) == 0;
        usual = same > most ? state : usual;
        most = MAX(most, same);
    }
    if (!dp->base)
        lesson_say(
            told, TOPIC_BASE,
            "Before the first %s there is one way, with nothing filled, and it acts just like the state %s:",
            self->line, self->words[dp->start].name);
    else if (dp->base == 1)
        lesson_say(told, TOPIC_BASE,
                   "The first %s is unlike the rest, so count its choices directly:", self->line);
    else
        lesson_say(told, TOPIC_BASE,
                   "The first %" PRId64 " %ss are unlike the rest, so count the ways to fill them directly:",
                   dp->base, self->line);
    const char *index = phrase(self->book, "%" PRId64, dp->base);
    size_t listed = 0;
    for (size_t state = 0; state < dp->lasting; state++)
        if ((dp->lasting <= 2 || mpz_cmp(row[state], row[usual]) != 0) && listed++ <= MOST_SHOWN)
            lesson_say(told, TOPIC_BASE_EQUATIONS, "%s",
                       listed > MOST_SHOWN ? "..."
                                           : phrase(self->book, "%s = %s", entry(self, index, state),
                                                    phrase_integer(self->book, row[state])));
    if (dp->lasting > 2 && listed <= MOST_SHOWN)
        lesson_say(told, TOPIC_BASE_EQUATIONS, "dp[%s][s] = %s   for every %sstate s", index,
                   phrase_integer(self->book, row[usual]), listed ? "other " : "");
}

static void tell_twins(dp_writer *self) {
    phrase_list sets = {0};
    size_t different = 0;
    for (size_t state = 0; state < self->dp->lasting; state++) {
        phrase_list same = {0};
        for (size_t other = state; other < self->dp->lasting; other++)
            if (self->twin[other] == state && same.count <= SHOWN_OF_MANY)
                phrase_push(self->book, &same, same.count < SHOWN_OF_MANY ? entry(self, "k", other) : "...");
        different += same.count > 0;
        if (same.count > 1 && sets.count <= SHOWN_OF_MANY)
            phrase_push(self->book, &sets,
                        sets.count < SHOWN_OF_MANY
                            ? phrase(self->book, CODE("%s"), phrase_join(self->book, &same, " = ", " = "))
                            : "more");
    }
    if (sets.count)
        lesson_say(self->told, TOPIC_EQUAL_COUNTS,
                   "For every k from %" PRId64
                   " on, %s. So %zu number%s for each k would do, instead of %zu.",
                   MAX(self->dp->base, 1), phrase_join(self->book, &sets, ", ", " and "), different,
                   different > 1 ? "s" : "", self->dp->lasting);
}

/* The row that gives the answer for this value of the length. */
static int64_t row_of_length(dp_writer *self, int64_t n) {
    problem *shorter = problem_with(self->told->ctx, self->dp->lines->question, self->length->index, n);
    int64_t row =
        shorter ? order_of(shorter, self->dp->lines->sweep.by_columns).lines - self->dp->tail : INT64_MAX;
    if (shorter)
        problem_free(self->told->ctx, shorter);
    return row;
}

static const char *answer_in_row(dp_writer *self, size_t row) {
    mpz_t answer;
    mpz_init(answer);
    dp_answer(self->dp, &self->table, row, answer);
    const char *words = phrase_integer(self->book, answer);
    mpz_clear(answer);
    return words;
}

/* Returns the first length that the equations answer. */
static int64_t tell_short_answers(dp_writer *self) {
    const small_dp *dp = self->dp;
    const char *name = dp->lines->question->model->parameters.at[self->length->index].name;
    phrase_list answers = {0};
    int64_t n = dp->lowest;
    for (; n < (int64_t)dp->early.count || row_of_length(self, n) < dp->base; n++)
        if (answers.count < MOST_SHORT_ANSWERS)
            phrase_push(self->book, &answers,
                        phrase(self->book, "%s for " CODE("%s=%" PRId64),
                               n < (int64_t)dp->early.count
                                   ? phrase_integer(self->book, dp->early.at[n])
                                   : answer_in_row(self, (size_t)row_of_length(self, n)),
                               name, n));
    if (answers.count)
        lesson_say(
            self->told, TOPIC_SHORT_ANSWERS,
            "That holds from " CODE("%s=%" PRId64) " on. The answer is %s%s.", name, n,
            phrase_join(self->book, &answers, ", ", " and "),
            n - dp->lowest > MOST_SHORT_ANSWERS
                ? phrase(self->book,
                         "; " CODE("ways count") " with " CODE("%s=%" PRId64 "..%" PRId64) " has the rest",
                         name, dp->lowest, n - 1)
                : "");
    return n;
}

static void tell_table(dp_writer *self, int64_t n) {
    const small_dp *dp = self->dp;
    lesson *told = self->told;
    bool answers = self->length->index != SIZE_MAX;
    const char *name = answers ? dp->lines->question->model->parameters.at[self->length->index].name : "";
    size_t columns = 0;
    phrase_push(self->book, &told->table.heads, "k");
    for (size_t width = 0; columns < told->shown; columns++) {
        width += 2 + MAX(strlen(self->words[columns].name),
                         mpz_sizeinbase(self->table.at[(self->rows - 1) * dp->count + columns], 10));
        if (width > TABLE_WIDTH && columns)
            break;
        phrase_push(self->book, &told->table.heads, self->words[columns].name);
    }
    bool lengths = answers && (dp->tail || strcmp(self->size, name) != 0);
    if (lengths)
        phrase_push(self->book, &told->table.heads, name);
    if (answers)
        phrase_push(self->book, &told->table.heads, "answer");
    for (size_t row = (size_t)dp->base; row < self->rows; row++) {
        phrase_push(self->book, &told->table.cells, phrase(self->book, "%zu", row));
        for (size_t state = 0; state < columns; state++)
            phrase_push(self->book, &told->table.cells,
                        phrase_integer(self->book, self->table.at[row * dp->count + state]));
        while (answers && row_of_length(self, n) < (int64_t)row)
            n++;
        bool answered = answers && row_of_length(self, n) == (int64_t)row;
        if (lengths)
            phrase_push(self->book, &told->table.cells, answered ? phrase(self->book, "%" PRId64, n) : "-");
        if (answers)
            phrase_push(self->book, &told->table.cells, answered ? answer_in_row(self, row) : "-");
    }
    lesson_say(told, TOPIC_TABLE, "The first rows of " CODE("dp") "%s%s:",
               columns < dp->lasting ? phrase(self->book, ", for the first %zu states", columns) : "",
               told->modulus ? ", before any remainder is taken" : "");
}

static void tell_answer(dp_writer *self) {
    const small_dp *dp = self->dp;
    size_t ending = 0;
    for (size_t state = 0; state < dp->lasting; state++)
        ending += dp->finish[state] != 0;
    if (dp->tail)
        lesson_say(
            self->told, TOPIC_ANSWER,
            "The rules treat the last %s apart. So stop short, and weight each state by its ways to finish:",
            dp->tail > 1 ? phrase(self->book, "%" PRId64 " %ss", dp->tail, self->line) : self->line);
    else if (ending == dp->lasting)
        lesson_say(self->told, TOPIC_ANSWER, "An outcome may end in any state, so add up the last row:");
    else
        lesson_say(self->told, TOPIC_ANSWER,
                   "Take the last row, and only the states in which an outcome may end, with %s:",
                   dp->lines->question->model->family != FAMILY_TILES ? "every rule met"
                   : dp->lines->question->rules.count ? "no tile sticking out and every rule met"
                                                      : "no tile sticking out");
    const char *row = dp->tail ? phrase(self->book, "%s-%" PRId64, self->size, dp->tail) : self->size;
    lesson_conclude(self->told, linear_sum(self, row, dp->finish, 1));
}

bool lesson_of_dp(lesson *told, const small_dp *dp, const length_parameter *length, const char *size) {
    dp_writer self = {.told = told,
                      .book = told->book,
                      .dp = dp,
                      .length = length,
                      .size = size,
                      .line = names_line(dp->lines->question, dp->lines->sweep.by_columns),
                      .rows = (size_t)dp->base + TABLE_ROWS};
    told->complete = true;
    told->base_row = dp->base;
    told->tail = dp->tail;
    if (dp_twins(dp, (size_t)MAX(dp->base, 1), self.twin) && dp_table(dp, self.rows, &self.table))
        tell_states(&self);
    if (context_ok(told->ctx)) {
        tell_transitions(&self);
        tell_recurrence(&self);
        define_all(&self, TOPIC_REMARKS);
        tell_base(&self);
        tell_twins(&self);
        tell_answer(&self);
        define_all(&self, TOPIC_SHORT_ANSWERS);
        tell_table(&self, length->index == SIZE_MAX ? 0 : tell_short_answers(&self));
    }
    integers_free(told->ctx, &self.table);
    return context_ok(told->ctx);
}
