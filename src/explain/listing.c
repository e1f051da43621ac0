/* What the lessons with listings have in common. */
#include "explain/lesson.h"
#include "explain/worked/spelling.h"
#include "scheme/linear.h"

#include <string.h>

void lesson_list(lesson *told, topic subject, int depth, const char *line) {
    lesson_say(told, subject, "%*s%s", 4 * depth, "", line);
}

const char *lesson_task_words(lesson *told, const char *outcomes) {
    static const char *const goals[] = {
        [GOAL_MAXIMIZE] = "greatest", [GOAL_MINIMIZE] = "least", [GOAL_AVERAGE] = "mean of"};
    const model *parsed = told->question->model;
    if (parsed->goal.kind == GOAL_NONE)
        return phrase(told->book, "%s the %s", parsed->weights.count ? "Add up the weights of" : "Count",
                      outcomes);
    const lowered *goal = lowered_of(parsed->goal.expression);
    bool is_event = parsed->goal.kind == GOAL_AVERAGE &&
                    (goal->kind == LOWERED_AND || goal->kind == LOWERED_OR || goal->kind == LOWERED_NOT ||
                     goal->kind == LOWERED_MEMBER || lowered_compares(goal));
    return prose(told->book, "Find the %s `%s`%s over the %s",
                 is_event ? "probability of" : goals[parsed->goal.kind], spell_node(told->book, goal),
                 parsed->goal.kind == GOAL_AVERAGE && parsed->weights.count ? ", by weight," : "", outcomes);
}

void lesson_tell_task(lesson *told) {
    const model *parsed = told->question->model;
    phrasebook *book = told->book;
    const char *size = prose(book, "`%s`", lesson_size(told, parsed->rows)), *outcomes;
    const char *whole =
        parsed->on_graph ? phrase(book, "a graph of %s vertices", size)
        : parsed->family == FAMILY_SEQUENCE
            ? phrase(book, "a %s of %s cells", parsed->wrap_rows ? "ring" : "sequence", size)
            : prose(book, "a board of %s by `%s` cells", size, spell_expr(book, parsed->columns));
    if (parsed->choice.kind)
        outcomes = prose(book, "ways to `%s` on %s", phrase_source(book, parsed->choice.where), whole);
    else if (parsed->family == FAMILY_TILES || parsed->family == FAMILY_PIECES)
        outcomes =
            phrase(book, "ways to %s %s", parsed->family == FAMILY_TILES ? "tile" : "put pieces on", whole);
    else
        outcomes = prose(book, "ways to fill %s from `%s`", whole, spell_symbols(book, parsed));
    lesson_say(told, TOPIC_PROBLEM, "%s%s.", lesson_task_words(told, outcomes),
               (parsed->choice.kind ? parsed->choice.stated_rules : parsed->rules.count) ? " by the rules"
                                                                                         : "");
}

bool lesson_has_no_rules(const model *parsed) {
    return !parsed->rules.count && !parsed->blocked.count && !parsed->choice.kind &&
           model_lists_symbols(parsed);
}

static const char *range_size(lesson *told, const char *first, const char *last) {
    phrasebook *book = told->book;
    return strcmp(first, "1") == 0 ? last
           : strcmp(first, "0") == 0
               ? phrase(book, "%s + 1", last)
               : phrase(book, "%s - %s + 1", last, spell_bound(book, first, BINDS_PRODUCT));
}

const char *lesson_symbol_count(lesson *told) {
    const model *parsed = told->question->model;
    phrasebook *book = told->book;
    bool varies = false;
    for (size_t k = 0; k < parsed->symbols.count * parsed->parameters.count; k++)
        varies |= model_depends_on(parsed, parsed->symbols.at[k / parsed->parameters.count],
                                   k % parsed->parameters.count);
    if (!varies)
        return phrase(book, "%zu", told->question->symbols.count);
    const char *written = spell_symbols(book, parsed), *dots = strstr(written, "..");
    return parsed->symbols.count == 1 && dots
               ? range_size(told, phrase(book, "%.*s", (int)(dots - written), written), dots + 2)
               : phrase(book, "len(%s)", written);
}

void lesson_define(lesson *told, const char *entry, const char *meaning, const char *why) {
    told->has_listing = true;
    lesson_say(told, TOPIC_STATE, "Let `%s` be %s. %s", entry, meaning, why);
    (void)LIST_PUSH(told->ctx, &told->states,
                    (lesson_state){.words = {entry, lesson_plain(told, meaning), NULL}});
}

const char *lesson_empty_words(const lesson *told) {
    static const char *const words[] = {[COMBINE_SUM] = "Every entry starts as 0.",
                                        [COMBINE_MAX] = "Every entry starts as minus infinity.",
                                        [COMBINE_MIN] = "Every entry starts as infinity."};
    return words[lesson_combining(told->question->model)];
}

void lesson_tell_form_of_answer(lesson *told) {
    const model *parsed = told->question->model;
    bool best = goal_is_best(&parsed->goal);
    if (told->modulus && !best)
        lesson_say(told, TOPIC_SHORT_ANSWERS, "Work modulo `%s`%s.", told->modulus,
                   parsed->goal.kind == GOAL_AVERAGE ? ", where to divide is to multiply by the inverse"
                                                     : "");
    if (parsed->goal.kind != GOAL_NONE && (parsed->otherwise.number || parsed->otherwise.text))
        lesson_say(told, TOPIC_SHORT_ANSWERS, "If %s, the answer is `%s`.",
                   best ? "nothing gets that far" : "there is nothing to divide by",
                   parsed->otherwise.text
                       ? phrase_plain(told->book, parsed->otherwise.text, strlen(parsed->otherwise.text))
                       : spell_expr(told->book, parsed->otherwise.number));
    if (best && parsed->weights.count)
        lesson_say(told, TOPIC_SHORT_ANSWERS, "The weights play no part in the best value.");
}

void lesson_list_in_general(lesson *told, const char *step) {
    const model *parsed = told->question->model;
    bool best = goal_is_best(&parsed->goal),
         weighs = parsed->weights.count || parsed->goal.kind == GOAL_AVERAGE;
    const char *better = parsed->goal.kind == GOAL_MAXIMIZE ? "max" : "min";
    lesson_list(told, TOPIC_EQUATIONS, 0,
                phrase(told->book, "for each %s k in turn, and each state s in dp[k-1]:", step));
    lesson_list(told, TOPIC_EQUATIONS, 1, "for each choice that breaks no rule, and leads to the state t:");
    lesson_list(told, TOPIC_EQUATIONS, 2,
                best ? phrase(told->book, "dp[k][t] = %s(dp[k][t], dp[k-1][s] + gain)", better)
                     : phrase(told->book, "dp[k][t] += dp[k-1][s]%s", weighs ? " * weight" : ""));
    if (best)
        lesson_say(told, TOPIC_REMARKS, "The `gain` is the part of `%s` that becomes known with that choice.",
                   spell_expr(told->book, parsed->goal.expression));
    else if (weighs)
        lesson_say(told, TOPIC_REMARKS,
                   "The `weight` is the product of the weights that become known with that choice.%s",
                   parsed->goal.kind == GOAL_AVERAGE ? prose(told->book,
                                                             " Fill the table twice: as `top` with `%s` for "
                                                             "one more weight, and as `bottom` without.",
                                                             spell_expr(told->book, parsed->goal.expression))
                                                     : "");
    lesson_say(told, TOPIC_BASE, "%s Before the first %s there is one state:", lesson_empty_words(told),
               step);
    lesson_say(told, TOPIC_BASE_EQUATIONS, "dp[0][start] = %d", !best);
    lesson_say(told, TOPIC_ANSWER, "Drop the states that leave a rule unmet at the end:");
    lesson_say(told, TOPIC_ANSWER_EQUATION, "answer = the %s of the last entries%s", best ? better : "sum",
               parsed->goal.kind == GOAL_AVERAGE ? " of top, divided by that of bottom" : "");
    lesson_tell_form_of_answer(told);
}

const char *lesson_size(lesson *told, const expr *size) {
    const lowered *node = lowered_of(size);
    const parameter *all = told->question->model->parameters.at;
    if (node->kind == LOWERED_LENGTH && !parameter_is_hidden(&all[node->index]))
        return all[node->index].dimensions && !all[node->index].is_graph && all[node->index].sizes[0]
                   ? spell_expr(told->book, all[node->index].sizes[0])
                   : phrase(told->book, "len(%s)", all[node->index].name);
    return node->kind == LOWERED_PARAMETER ? all[node->index].name : spell_node(told->book, node);
}

const char *lesson_edges(lesson *told) {
    const model *parsed = told->question->model;
    if (parsed->edges.count != 1 || parsed->edges.at->table == SIZE_MAX)
        return "edges";
    const parameter *table = &parsed->parameters.at[parsed->edges.at->table];
    return table->is_graph ? phrase(told->book, "len(%s)", table->name)
                           : spell_expr_bound(told->book, table->sizes[0], BINDS_PRODUCT);
}

const char *lesson_repeats(lesson *told, const statement *repeated) {
    phrasebook *book = told->book;
    phrase_list counts = {0};
    for (const loop *own = repeated->loops; own < repeated->loops + repeated->loop_count; own++) {
        const lowered *first = lowered_of(own->first);
        const char *from =
            first->kind == LOWERED_CONSTANT && first->constant.number == 1 ? "1" : spell_node(book, first);
        phrase_push(book, &counts,
                    spell_bound(book, range_size(told, from, lesson_size(told, own->last)), BINDS_PRODUCT));
    }
    return phrase_join(book, &counts, " * ");
}

const char *lesson_codes(phrasebook *book, const phrase_list *items) {
    phrase_list marked = {0};
    for (size_t k = 0; k < items->count; k++)
        prose_add(book, &marked, "`%s`", items->at[k]);
    return phrase_series(book, &marked, ", ", " and ");
}

void lesson_of_powers(lesson *told, const char *steps, const char *states) {
    combining combine = lesson_combining(told->question->model);
    const char *over = combine == COMBINE_SUM ? "sum" : combine == COMBINE_MAX ? "max" : "min";
    told->shortcut = "powers";
    lesson_say(told, TOPIC_SHORTCUT,
               "The steps are alike, so one step is a matrix: `M[s][t]` is %s from the state s to t. Two "
               "stretches of steps join at some state in the middle, so a stretch can be doubled:",
               combine == COMBINE_SUM ? "the ways, with their weights," : "the best that is gained");
    lesson_say(told, TOPIC_SHORTCUT_EQUATIONS, "twice[s][t] = %s(M[s][m] %c M[m][t] for each state m)", over,
               combine == COMBINE_SUM ? '*' : '+');
    lesson_say(told, TOPIC_SHORTCUT_COST,
               "Join the stretches for the binary digits of `%s`. That takes `%s^3 * log(%s)` operations%s.",
               steps, spell_bound(told->book, states, BINDS_ATOM), steps,
               combine == COMBINE_SUM ? ". The answers also follow a linear recurrence, no longer than there "
                                        "are states, which needs only products of polynomials"
                                      : "");
}
