/* The lesson of a DP with few states: every equation is written out. */
#include "explain/lesson.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_SHOWN = 20, SHOWN_OF_MANY = 8, MOST_SHORT_ANSWERS = 8, LONG_SUM = 6 };
enum { TABLE_ROWS = 6, TABLE_WIDTH = 76 };

static const char *entry(lesson *told, const small_dp *dp, const char *row, size_t state) {
    return phrase(told->book, "dp[%s][%s]", row, dp->words[state].name);
}

static void add_term(text *sum, bool negative, uint64_t times, const char *what) {
    text_add(sum, negative ? " - " : sum->count ? " + " : "");
    if (times != 1)
        text_format(sum, "%" PRIu64 "*", times);
    text_add(sum, what);
}

/* The sum of factors[s * stride] * dp[row][s]. If most factors are the same, it starts from the sum of all.
 */
static const char *row_sum(lesson *told, const small_dp *dp, const char *row, const uint64_t *factors,
                           size_t stride) {
    size_t count = dp->lasting, terms = 0, others = count;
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
    told->uses_all |= common != 0;
    text sum = {.ctx = told->ctx};
    if (common)
        add_term(&sum, false, common, phrase(told->book, "all[%s]", row));
    for (size_t state = 0; state < count; state++) {
        uint64_t factor = factors[state * stride];
        if (factor != common)
            add_term(&sum, factor < common, MAX(factor, common) - MIN(factor, common),
                     entry(told, dp, row, state));
    }
    text_add(&sum, sum.count ? "" : "0");
    return phrase_take(told->book, &sum);
}

static void define_all(lesson *told, topic subject) {
    if (told->uses_all && !told->topics[TOPIC_REMARKS].count)
        lesson_say(told, subject, "Here `all[k]` is the sum of `dp[k][s]` over every state s.");
}

static void tell_states(lesson *told, small_dp *dp) {
    const char *idea = names_of_states(dp);
    lesson_say(told, TOPIC_STATE,
               "A state is all that the %ss still to come need to know about those that are filled. %s",
               told->line, idea ? phrase(told->book, "Here that is %s.", idea) : "Here it remembers:");
    if (!idea)
        lesson_list_memory(told);
    told->shown = dp->lasting <= MOST_SHOWN ? dp->lasting : SHOWN_OF_MANY;
    if (told->shown < dp->lasting)
        lesson_say(told, TOPIC_STATE_LIST,
                   "There are %zu states. These are the first %zu, and `--format json` has them all:",
                   dp->lasting, told->shown);
    else
        lesson_say(told, TOPIC_STATE_LIST,
                   dp->lasting == 1 ? "There is only %zu state:" : "There are %zu states:", dp->lasting);
    for (size_t state = 0; state < dp->lasting; state++) {
        lesson_state one = {dp->words[state],
                            phrase_integer(told->book, dp->table.at[(size_t)dp->base * dp->count + state]),
                            phrase(told->book, "%" PRIu64, dp->finish[state]),
                            dp->twin[state] == state ? NULL : dp->words[dp->twin[state]].name};
        (void)LIST_PUSH(told->ctx, &told->states, one);
    }
}

static const phrase_list *cut_short(phrase_list *list, const char *rest) {
    if (list->count > SHOWN_OF_MANY)
        list->at[SHOWN_OF_MANY] = rest;
    list->count = MIN(list->count, SHOWN_OF_MANY + 1U);
    return list;
}

static void tell_transitions(lesson *told, const small_dp *dp) {
    const char *notation = names_notation(dp->lines);
    lesson_say(told, TOPIC_STEP,
               dp->by_last_line
                   ? "Each state allows some %ss next, and the one that is chosen gives the new state.%s"
                   : "Each way to fill the next %s leads to a new state.%s",
               told->line, notation);
    for (size_t from = 0; from < dp->lasting; from++) {
        phrase_list ways = {0};
        for (uint32_t to = 0; to < dp->lasting && context_ok(told->ctx); to++) {
            lesson_transition step = {dp->words[from].name, dp->words[to].name, NULL,
                                      dp->ways[from * dp->count + to]};
            if (!step.ways)
                continue;
            step.choices = names_moves(dp->lines, dp->node_of[from], dp->state_of, to);
            (void)LIST_PUSH(told->ctx, &told->transitions, step);
            phrase_add(told->book, &ways, "%s leads to %s", step.choices, step.to);
        }
        if (from >= told->shown)
            continue;
        const char *name = dp->words[from].name;
        if (!ways.count)
            lesson_say(told, TOPIC_STEP_LIST, "From %s: nothing can follow.", name);
        else if (dp->by_last_line)
            lesson_say(told, TOPIC_STEP_LIST, "From %s: the next %s may be %s.", name, told->line,
                       names_moves(dp->lines, dp->node_of[from], dp->state_of, NO_ID));
        else
            lesson_say(told, TOPIC_STEP_LIST, "From %s: %s.", name,
                       phrase_join(told->book, cut_short(&ways, "and so on"), "; "));
    }
}

static void tell_recurrence(lesson *told, const small_dp *dp) {
    lesson_say(told, TOPIC_DEFINITION,
               "Let `dp[k][s]` be the number of ways to fill the first k %ss and be in state s. Add up the "
               "ways to come into each state, for k > %" PRId64 ":",
               told->line, dp->base);
    for (size_t state = 0; state < told->shown; state++)
        lesson_say(told, TOPIC_EQUATIONS, "%s = %s", entry(told, dp, "k", state),
                   row_sum(told, dp, "k-1", dp->ways + state, dp->count));
    if (told->shown < dp->lasting)
        lesson_say(told, TOPIC_EQUATIONS, "...");
}

static void tell_base(lesson *told, const small_dp *dp) {
    mpz_t *row = dp->table.at + (size_t)dp->base * dp->count;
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
            told->line, dp->words[dp->start].name);
    else if (dp->base == 1)
        lesson_say(told, TOPIC_BASE,
                   "The first %s is unlike the rest, so count its choices directly:", told->line);
    else
        lesson_say(told, TOPIC_BASE,
                   "The first %" PRId64 " %ss are unlike the rest, so count the ways to fill them directly:",
                   dp->base, told->line);
    const char *index = phrase(told->book, "%" PRId64, dp->base);
    size_t listed = 0;
    for (size_t state = 0; state < dp->lasting; state++)
        if ((dp->lasting <= 2 || mpz_cmp(row[state], row[usual]) != 0) && listed++ <= MOST_SHOWN)
            lesson_say(told, TOPIC_BASE_EQUATIONS, "%s",
                       listed > MOST_SHOWN ? "..."
                                           : phrase(told->book, "%s = %s", entry(told, dp, index, state),
                                                    phrase_integer(told->book, row[state])));
    if (dp->lasting > 2 && listed <= MOST_SHOWN)
        lesson_say(told, TOPIC_BASE_EQUATIONS, "dp[%s][s] = %s   for every %sstate s", index,
                   phrase_integer(told->book, row[usual]), listed ? "other " : "");
}

static void tell_twins(lesson *told, const small_dp *dp) {
    phrase_list sets = {0};
    size_t different = 0;
    for (size_t state = 0; state < dp->lasting; state++) {
        phrase_list same = {0};
        for (size_t other = state; other < dp->lasting; other++)
            if (dp->twin[other] == state)
                phrase_push(told->book, &same, entry(told, dp, "k", other));
        different += same.count > 0;
        if (same.count > 1)
            prose_add(told->book, &sets, "`%s`", phrase_join(told->book, cut_short(&same, "..."), " = "));
    }
    if (sets.count)
        lesson_say(told, TOPIC_EQUAL_COUNTS,
                   "For every k from %" PRId64
                   " on, %s. So %zu number%s for each k would do, instead of %zu.",
                   MAX(dp->base, 1), phrase_series(told->book, cut_short(&sets, "more"), ", ", " and "),
                   different, different > 1 ? "s" : "", dp->lasting);
}

/* The row that gives the answer for this value of the length. */
static int64_t row_of_length(lesson *told, const small_dp *dp, int64_t n) {
    problem *shorter = problem_with(told->ctx, dp->lines->question, told->length.index, n);
    int64_t row = shorter ? order_of(shorter, told->by_columns).lines - dp->tail : INT64_MAX;
    problem_free(told->ctx, shorter);
    return row;
}

/* Returns the first length that the equations answer. */
static int64_t tell_short_answers(lesson *told, const small_dp *dp) {
    const char *name = told->question->model->parameters.at[told->length.index].name;
    phrase_list answers = {0};
    int64_t n = dp->lowest;
    for (; n < (int64_t)dp->early.count || row_of_length(told, dp, n) < dp->base; n++)
        if (answers.count < MOST_SHORT_ANSWERS)
            prose_add(told->book, &answers, "%s for `%s=%" PRId64 "`",
                      phrase_integer(told->book, n < (int64_t)dp->early.count
                                                     ? dp->early.at[n]
                                                     : dp->answers.at[row_of_length(told, dp, n)]),
                      name, n);
    const char *rest = prose(told->book, "; `ways count` with `%s=%" PRId64 "..%" PRId64 "` has the rest",
                             name, dp->lowest, n - 1);
    if (answers.count)
        lesson_say(told, TOPIC_SHORT_ANSWERS, "That holds from `%s=%" PRId64 "` on. The answer is %s%s.",
                   name, n, phrase_series(told->book, &answers, ", ", " and "),
                   n - dp->lowest > MOST_SHORT_ANSWERS ? rest : "");
    return n;
}

static void tell_table(lesson *told, const small_dp *dp, int64_t n) {
    bool answers = told->length.index != SIZE_MAX;
    const char *name = answers ? told->question->model->parameters.at[told->length.index].name : "";
    size_t columns = 0, rows = (size_t)dp->base + TABLE_ROWS;
    lesson_head(told, "k");
    for (size_t width = 0; columns < told->shown; columns++) {
        width += 2 + MAX(strlen(dp->words[columns].name),
                         mpz_sizeinbase(dp->table.at[(rows - 1) * dp->count + columns], 10));
        if (width > TABLE_WIDTH && columns)
            break;
        lesson_head(told, "%s", dp->words[columns].name);
    }
    bool lengths = answers && (dp->tail || strcmp(told->size, name) != 0);
    if (lengths)
        lesson_head(told, "%s", name);
    if (answers)
        lesson_head(told, "answer");
    for (size_t row = (size_t)dp->base; row < rows; row++) {
        lesson_cell(told, "%zu", row);
        for (size_t state = 0; state < columns; state++)
            lesson_cell(told, "%s", phrase_integer(told->book, dp->table.at[row * dp->count + state]));
        while (answers && row_of_length(told, dp, n) < (int64_t)row)
            n++;
        bool answered = answers && row_of_length(told, dp, n) == (int64_t)row;
        if (lengths)
            lesson_cell(told, "%s", answered ? phrase(told->book, "%" PRId64, n) : "-");
        if (answers)
            lesson_cell(told, "%s", answered ? phrase_integer(told->book, dp->answers.at[row]) : "-");
    }
    lesson_say(told, TOPIC_TABLE, "The first rows of `dp`%s%s:",
               columns < dp->lasting ? phrase(told->book, ", for the first %zu states", columns) : "",
               told->modulus ? ", before any remainder is taken" : "");
}

static void tell_answer(lesson *told, const small_dp *dp) {
    size_t ending = 0;
    for (size_t state = 0; state < dp->lasting; state++)
        ending += dp->finish[state] != 0;
    if (dp->tail)
        lesson_say(
            told, TOPIC_ANSWER,
            "The rules treat the last %s apart. So stop short, and weight each state by its ways to finish:",
            dp->tail > 1 ? phrase(told->book, "%" PRId64 " %ss", dp->tail, told->line) : told->line);
    else if (ending == dp->lasting)
        lesson_say(told, TOPIC_ANSWER, "An outcome may end in any state, so add up the last row:");
    else
        lesson_say(told, TOPIC_ANSWER,
                   "Take the last row, and only the states in which an outcome may end, with %s:",
                   !dp->lines->tiling            ? "every rule met"
                   : told->question->rules.count ? "no tile sticking out and every rule met"
                                                 : "no tile sticking out");
    const char *row = dp->tail ? phrase(told->book, "%s-%" PRId64, told->size, dp->tail) : told->size;
    lesson_conclude(told, row_sum(told, dp, row, dp->finish, 1));
}

void lesson_of_dp(lesson *told, small_dp *dp) {
    told->complete = true;
    told->base_row = dp->base;
    told->tail = dp->tail;
    if (dp_twins(dp, (size_t)MAX(dp->base, 1)) && dp_table(dp, (size_t)dp->base + TABLE_ROWS))
        tell_states(told, dp);
    if (!context_ok(told->ctx))
        return;
    tell_transitions(told, dp);
    tell_recurrence(told, dp);
    define_all(told, TOPIC_REMARKS);
    tell_base(told, dp);
    tell_twins(told, dp);
    tell_answer(told, dp);
    define_all(told, TOPIC_SHORT_ANSWERS);
    tell_table(told, dp, told->length.index == SIZE_MAX ? 0 : tell_short_answers(told, dp));
}
