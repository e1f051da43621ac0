/* The lesson of a machine that is too large to write out, or whose steps differ from line to line: what a
 * state remembers, and the first few states with their transitions. */
#include "explain/lesson.h"

#include <inttypes.h>

enum { SHOWN_STATES = 8, SHOWN_STEPS = 6, SHOWN_TARGETS = 5, TABLE_ROWS = 6 };

/* Sets places[node] to the place of its state among those that are shown, or to NO_ID. */
static void tell_states(lesson *told, const line_trellis *lines, uint32_t *places) {
    intern_table different = {0};
    for (uint32_t node = 0; node < lines->nodes.count; node++) {
        bool past_the_end = !lines->repeats && lines->nodes.at[node].line == lines->sweep.lines;
        uint32_t number =
            past_the_end ? NO_ID : intern_add(told->ctx, &different, &lines->nodes.at[node].state, 1);
        places[node] = number < SHOWN_STATES ? number : NO_ID;
        if (places[node] != told->shown)
            continue;
        lesson_state state = {.words = names_of_node(lines, node), .base = node ? "0" : "1"};
        state.words.name = phrase(told->book, "s%zu", told->shown);
        told->shown += LIST_PUSH(told->ctx, &told->states, state);
    }
    size_t count = intern_count(&different);
    intern_free(told->ctx, &different);
    if (!lines_complete(lines))
        lesson_say(told, TOPIC_STATE_LIST,
                   "There are at least %zu states, too many to list. The first of them are:", count);
    else
        lesson_say(told, TOPIC_STATE_LIST, "Between one %s and the next, %zu state%s%s:", told->line, count,
                   count > 1 ? "s occur" : " occurs", count > told->shown ? ". The first of them are" : "");
}

static void tell_step(lesson *told, const line_trellis *lines, const uint32_t *places, uint32_t from) {
    const line_node *node = &lines->nodes.at[from];
    const char *name = told->states.at[places[from]].words.name;
    phrase_list ways = {0};
    size_t others = node->end_move - node->first_move;
    for (uint32_t shown_at = 0; shown_at < told->shown && ways.count < SHOWN_TARGETS; shown_at++) {
        size_t count = 0;
        for (size_t k = node->first_move; k < node->end_move; k++)
            count += places[lines->moves.at[k].to] == shown_at;
        if (!count)
            continue;
        lesson_transition step = {name, told->states.at[shown_at].words.name,
                                  names_moves(lines, from, places, shown_at), count};
        phrase_add(told->book, &ways, "%s leads to %s", step.choices, step.to);
        if (!lines->repeats)
            step.choices =
                phrase(told->book, "%s %" PRId64 ": %s", told->line, node->depth + 1, step.choices);
        (void)LIST_PUSH(told->ctx, &told->transitions, step);
        others -= count;
    }
    bool last = !lines->repeats && node->line + 1 == lines->sweep.lines;
    const char *onwards = last ? "to finish" : others > 1 ? "lead to other states" : "leads to other states";
    if (others)
        phrase_add(told->book, &ways, "%zu %sway%s %s", others, ways.count ? "more " : "",
                   others > 1 ? "s" : "", onwards);
    lesson_say(told, TOPIC_STEP_LIST, "From %s, at %s %" PRId64 ": %s.", name, told->line, node->depth + 1,
               ways.count ? phrase_join(told->book, &ways, "; ") : "nothing can follow");
}

static void tell_transitions(lesson *told, const line_trellis *lines, const uint32_t *places) {
    lesson_say(
        told, TOPIC_STEP,
        "Try each way to fill the next %s, drop those that break a rule, and work out the new state. %s%s",
        told->line,
        lines->repeats ? "Away from the ends, the same steps come round again."
                       : "The steps change along the way, so they depend on k too.",
        names_notation(lines));
    bool seen[SHOWN_STATES] = {0};
    for (uint32_t node = 0; node < lines->expanded && told->topics[TOPIC_STEP_LIST].count < SHOWN_STEPS;
         node++) {
        if (places[node] == NO_ID || (seen[places[node]] && lines->repeats && lines->period == 1))
            continue;
        seen[places[node]] = true;
        tell_step(told, lines, places, node);
    }
}

/* Adds the row to the table, and says whether the next one can be worked out. */
static bool tell_row(lesson *told, const line_trellis *lines, const uint32_t *places, int64_t row,
                     mpz_t *counts) {
    size_t reached = 0, shown = told->shown;
    const char *entries[SHOWN_STATES + 1] = {0};
    bool goes_on = true;
    mpz_t all;
    mpz_init(all);
    for (uint32_t node = 0; node < lines->nodes.count; node++)
        if (mpz_sgn(counts[node])) {
            reached++;
            mpz_add(all, all, counts[node]);
            goes_on &= node < lines->expanded;
            if (places[node] < shown)
                entries[places[node]] = phrase_integer(told->book, counts[node]);
        }
    lesson_cell(told, "%" PRId64, row);
    for (size_t shown_at = 0; shown_at < shown; shown_at++)
        lesson_cell(told, "%s",
                    row == lines->sweep.lines ? "-"
                    : entries[shown_at]       ? entries[shown_at]
                                              : "0");
    lesson_cell(told, "%zu", reached);
    lesson_cell(told, "%s", phrase_integer(told->book, all));
    mpz_clear(all);
    return goes_on;
}

static void tell_table(lesson *told, const line_trellis *lines, const uint32_t *places) {
    lesson_head(told, "k");
    for (size_t shown_at = 0; shown_at < told->shown; shown_at++)
        lesson_head(told, "%s", told->states.at[shown_at].words.name);
    lesson_head(told, "states");
    lesson_head(told, "sum");
    lesson_say(
        told, TOPIC_TABLE,
        "The first rows of `dp`, with the number of states that are reached, and the sum over all of them:");
    integers counts = {0};
    size_t nodes = lines->nodes.count;
    int64_t last = MIN(TABLE_ROWS - 1, lines->repeats ? lines->body.end : lines->sweep.lines);
    if (integers_resize(told->ctx, &counts, TABLE_ROWS * nodes) &&
        integers_expect(told->ctx, &counts, 32.0 * TABLE_ROWS)) {
        mpz_t *now = counts.at;
        mpz_set_ui(now[0], 1);
        for (int64_t row = 0; tell_row(told, lines, places, row, now) && row < last; row++, now += nodes)
            for (size_t k = 0; k < lines->moves.count; k++) {
                transition taken = lines->moves.at[k];
                mpz_add(now[nodes + taken.to], now[nodes + taken.to], now[taken.from]);
            }
    }
    integers_free(told->ctx, &counts);
}

void lesson_of_many_states(lesson *told, const line_trellis *lines) {
    lesson_say(told, TOPIC_STATE,
               "A state is all that the %ss still to come need to know about those that are filled.",
               told->line);
    lesson_list_memory(told);
    uint32_t *places =
        lines && lines->expanded ? book_new(told->book, lines->nodes.count, sizeof *places) : NULL;
    if (places) {
        tell_states(told, lines, places);
        if (!context_ok(told->ctx))
            return;
        tell_transitions(told, lines, places);
        tell_table(told, lines, places);
    } else {
        (void)LIST_PUSH(told->ctx, &told->states,
                        (lesson_state){.words = {"s0", "nothing is filled yet", NULL}, .base = "1"});
        lesson_say(told, TOPIC_STEP, "Even the first %s can be filled in too many ways to list.", told->line);
    }
    if (order_of(told->question, told->by_columns).width > 4)
        lesson_say(told, TOPIC_REMARKS,
                   "A program is much faster if it takes one cell at a time instead of a whole %s. Its state "
                   "is then the same memory along a broken line, the frontier between the filled cells and "
                   "the rest.",
                   told->line);
    lesson_say(told, TOPIC_DEFINITION,
               "Let `dp[k][s]` be the number of ways to fill the first k %ss and be in state s. Keep each "
               "row as a map from the states that are reached to their counts, and hand each count on:",
               told->line);
    lesson_say(told, TOPIC_EQUATIONS,
               "dp[k][t] += dp[k-1][s]   for each way to fill %s k that leads from s to t", told->line);
    lesson_say(told, TOPIC_BASE, "There is one way to fill no %ss, and its state is s0:", told->line);
    lesson_say(told, TOPIC_BASE_EQUATIONS, "dp[0][s0] = 1");
    lesson_say(told, TOPIC_ANSWER,
               "At the last %s, drop whatever leaves a rule unmet%s. Then add up the row:", told->line,
               told->question->model->family == FAMILY_TILES ? " or a tile sticking out" : "");
    lesson_conclude(told, phrase(told->book, "the sum of dp[%s][s] over every state s", told->size));
}
