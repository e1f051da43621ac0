/* Chooses the lesson that fits the model and the method that will run. */
#include "explain/explain.h"

#include "count/eliminate/factors/suits.h"
#include "explain/example.h"
#include "explain/lessons/lessons.h"
#include "explain/lessons/routes/order.h"
#include "explain/method.h"
#include "explain/shortcuts/shortcuts.h"

#include <inttypes.h>
#include <string.h>

enum { LISTED_SYMBOLS = 12 };

static const char *symbol_words(lesson *told) {
    const problem *question = told->question;
    phrase_list symbols = {0};
    for (size_t k = 0; k < question->symbols.count; k++)
        if (question->symbols.count <= LISTED_SYMBOLS || k < 3 || k + 1 == question->symbols.count)
            phrase_push(told->book, &symbols, phrase_symbol(told->book, question, k));
    const char *joined = phrase_series(told->book, &symbols, ", ",
                                       question->symbols.count > LISTED_SYMBOLS ? ", ..., " : " or ");
    return symbols.count ? joined : "one of no symbols at all";
}

/* A side that grows with the length keeps its letter, even when that has a value. */
static const char *side_words(lesson *told, const expr *side) {
    return model_depends_on(told->question->model, side, told->length.index)
               ? phrase_source(told->book, expr_span(side))
               : lesson_quantity(told, side);
}

static void tell_problem(lesson *told) {
    const model *parsed = told->question->model;
    const char *rows = side_words(told, parsed->rows);
    if (parsed->family == FAMILY_SEQUENCE)
        lesson_say(told, TOPIC_PROBLEM,
                   "Count the %s of length %s that obey the rules, where each cell is %s. Fill one cell at a "
                   "time, from the first.",
                   parsed->wrap_rows ? "rings" : "sequences", rows, symbol_words(told));
    else
        lesson_say(told, TOPIC_PROBLEM,
                   "Count the ways to %s a board of %s by %s cells%s. Fill one %s at a time, from the %s.",
                   parsed->family == FAMILY_TILES ? "tile" : "fill", rows, side_words(told, parsed->columns),
                   parsed->family == FAMILY_TILES
                       ? ""
                       : phrase(told->book, " by the rules, where each cell is %s", symbol_words(told)),
                   told->line, told->by_columns ? "left" : "top");
}

/* `states` is 0 if they are too many to count. */
static void tell_cost(lesson *told, size_t states, bool repeats) {
    if (!states)
        lesson_say(told, TOPIC_COST, "There are `%s` %ss, and each tries every way on from every state.",
                   told->size, told->line);
    else
        lesson_say(told, TOPIC_COST, "There are `%s` %ss, and each has %zu entr%s to fill.%s", told->size,
                   told->line, states, states > 1 ? "ies" : "y",
                   repeats ? prose(told->book,
                                   " As the steps are alike, squaring their matrix takes about `%zu^3 * "
                                   "log(%s)` operations instead.",
                                   states, told->size)
                           : "");
}

/* Which lessons the machine of the rules may give. */
typedef enum { ONLY_SMALL_DP, ALSO_A_SUMMARY } machine_use;

/* False if it gives no lesson. A summary of steps that never repeat would hold for this one length only. */
static bool teach_lines(lesson *told, const problem *question, machine_use use) {
    ways_context *ctx = told->ctx;
    bool by_columns = told->by_columns, has_length = told->length.index != SIZE_MAX;
    told->size = has_length ? side_words(told, by_columns ? question->model->columns : question->model->rows)
                            : phrase(told->book, "%" PRId64, order_of(question, by_columns).lines);
    line_trellis lines = {.ctx = ctx};
    small_dp dp = {0};
    bool listed = lines_open(told->book, question, by_columns, &lines) && dp_find(&lines, &told->length, &dp);
    if (ctx->status == WAYS_LIMIT && !ctx->out_of_memory)
        context_recover(ctx);
    bool taught = dp.found ||
                  (use == ALSO_A_SUMMARY && (!has_length || !listed || !lines_complete(&lines) || !dp.ways));
    if (taught)
        tell_problem(told);
    if (context_ok(ctx) && dp.found)
        lesson_of_dp(told, &dp);
    else if (context_ok(ctx) && taught)
        lesson_of_many_states(told, listed ? &lines : NULL);
    told->is_small = dp.found;
    if (context_ok(ctx) && taught)
        tell_cost(told, dp.found ? dp.count : 0, has_length);
    dp_close(&dp);
    lines_close(&lines);
    return taught;
}

static bool lacks_more_than_the_length(const lesson *told) {
    const model *parsed = told->question->model;
    for (size_t k = 0; k < parsed->parameters.count; k++)
        if (k != told->length.index && example_lacks(parsed, told->given, k))
            return true;
    return false;
}

/* The states and transitions of the machine itself. They are never those of a made-up input. */
static bool lesson_of_machine(lesson *told, machine_use use) {
    const problem *question = told->question;
    if (!example_length(told->ctx, question, told->given, &told->length) || lacks_more_than_the_length(told))
        return false;
    bool has_length = told->length.index != SIZE_MAX;
    told->by_columns = has_length ? told->length.grows.by_columns : order_of_outcomes(question).by_columns;
    told->line = lines_noun(question, told->by_columns);
    has_length &= order_of(question, told->by_columns).width > 0;
    problem *longer = has_length ? dp_long_problem(told->ctx, question, &told->length) : NULL;
    bool taught = longer && teach_lines(told, longer, use);
    problem_free(told->ctx, longer);
    if (taught || !context_ok(told->ctx))
        return taught;
    told->length = (length_parameter){.index = SIZE_MAX};
    if (told->lacks_values)
        return false;
    if (question->rows && question->columns)
        return teach_lines(told, question, use);
    tell_problem(told);
    lesson_say(
        told, TOPIC_ANSWER,
        "There is no cell to fill, and so no DP. The one empty outcome counts unless a rule rejects it.");
    return true;
}

static bool reads_numbers(const model *parsed) {
    for (size_t k = 0; k < parsed->parameters.count; k++)
        if (parameter_is_array(&parsed->parameters.at[k]) && parsed->parameters.at[k].used)
            return true;
    return false;
}

/* A few states are best told one by one. Otherwise their parts are named, if they can be. */
static void lesson_of_cells(lesson *told) {
    const model *parsed = told->question->model;
    bool counts = model_only_counts(parsed);
    bool eliminates = told->plan.applies ? told->plan.method == METHOD_ELIMINATE
                                         : reads_numbers(parsed) && eliminate_suits(told->question);
    bool by_frontier = parsed->connects || parsed->choice.kind || parsed->on_graph;
    if ((eliminates || (parsed->on_graph && (!told->plan.applies || !parsed->choice.kind))) &&
        lesson_of_tables(told))
        return;
    if (by_frontier || !((counts && !reads_numbers(parsed) && lesson_of_machine(told, ONLY_SMALL_DP)) ||
                         lesson_of_scheme(told) || (counts && lesson_of_machine(told, ALSO_A_SUMMARY))))
        lesson_of_frontier(told);
}

/* Only a move that is the same everywhere is one term of a sum. */
static bool has_fixed_moves(ways_context *ctx, const model *parsed, const binding *given) {
    for (size_t k = 0; k < parsed->moves.count; k++) {
        const move_form *form = &parsed->moves.at[k];
        bool known = expr_is_known(parsed, given, form->down) && expr_is_known(parsed, given, form->right);
        if (move_form_uses(form) || form->statement->loop_count || (!known && move_may_go_back(form)))
            return false;
    }
    return example_has_plain_routes(ctx, parsed, given);
}

static void choose_lesson(lesson *told, const solve_options *wanted) {
    const model *parsed = told->question->model;
    if (parsed->observed.count)
        lesson_of_observations(told);
    else if (parsed->up_to && parsed->goal.kind == GOAL_NONE)
        lesson_of_classes(told);
    else if (parsed->family != FAMILY_PATHS)
        lesson_of_cells(told);
    else if (has_fixed_moves(told->ctx, parsed, told->given))
        lesson_of_paths(told);
    else
        lesson_of_routes(told, wanted);
    if (parsed->up_to && parsed->goal.kind != GOAL_NONE)
        lesson_say(
            told, TOPIC_PROBLEM,
            "Outcomes that `%s` takes for one must have the same value, so it does not change the best.",
            phrase_source(told->book, parsed->merging));
}

static bool teach(lesson *told, const explain_options *options) {
    const model *parsed = told->question->model;
    told->markdown = options->format == EXPLAIN_MARKDOWN;
    const char *name = parsed->source.name, *slash = strrchr(name, '/');
    name = slash ? slash + 1 : name;
    told->name = phrase_plain(told->book, name, strlen(name));
    told->title = phrase(told->book, "The DP of %s",
                         strcmp(name, "-e") != 0 && *name != '<' ? told->name : "the model");
    if (options->modulus ? *options->modulus != EXACT : parsed->modulus != NULL)
        told->modulus = options->modulus ? phrase(told->book, "%" PRIu64, *options->modulus)
                                         : lesson_quantity(told, parsed->modulus);
    for (size_t k = 0; k < parsed->parameters.count; k++)
        told->lacks_values |= example_lacks(parsed, told->given, k);
    solve_options wanted = {
        {options->modulus ? *options->modulus : told->question->modulus, options->method, NULL},
        options->modulus ? -1 : told->question->digits};
    if (!method_choose(told, &wanted))
        return false;
    choose_lesson(told, &wanted);
    if (context_ok(told->ctx) && !parsed->merging.source)
        lesson_of_shortcut(told, &wanted);
    if (!context_ok(told->ctx) || !method_tell(told))
        return false;
    if (options->format == EXPLAIN_JSON)
        lesson_write_json(told);
    else if (options->format == EXPLAIN_DOT)
        lesson_write_dot(told);
    else
        lesson_write_page(told);
    return context_ok(told->ctx);
}

bool explain_model(ways_context *ctx, const model *parsed, const binding *given,
                   const explain_options *options, text *out) {
    problem *question =
        example_problem(ctx, parsed, given, has_fixed_moves(ctx, parsed, given) ? lesson_score_map : NULL);
    if (!question)
        return false;
    phrasebook book = {.ctx = ctx};
    lesson told = {.ctx = ctx,
                   .book = &book,
                   .question = question,
                   .given = given,
                   .out = out,
                   .length.index = SIZE_MAX};
    bool done = teach(&told, options);
    LIST_FREE(ctx, &told.states, &told.transitions);
    worksheet_free(told.worked.sheet);
    worksheet_free(told.shortcut_worked.sheet);
    arena_free(ctx, &book.pool);
    problem_free(ctx, question);
    return done;
}
