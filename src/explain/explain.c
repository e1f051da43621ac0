/* Chooses the lesson, and tells the method that a count would take. */
#include "explain/explain.h"

#include "count/solve/solve.h"
#include "explain/example.h"
#include "explain/lesson.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LISTED_SYMBOLS = 12, LISTED_GRAPH = 40 };

static const char *symbol_words(lesson *told) {
    const problem *question = told->question;
    phrase_list symbols = {0};
    for (size_t k = 0; k < question->symbols.count; k++)
        if (question->symbols.count <= LISTED_SYMBOLS || k < 3 || k + 1 == question->symbols.count)
            phrase_push(told->book, &symbols,
                        phrase_value(told->book, question->model, question->symbols.at[k]));
    const char *joined = phrase_join(told->book, &symbols, ", ",
                                     question->symbols.count > LISTED_SYMBOLS ? ", ..., " : " or ");
    return symbols.count ? joined : "one of no symbols at all";
}

/* A side that grows with the length keeps its letter, even when that has a value. */
static const char *side_words(lesson *told, const expr *side) {
    return model_depends_on(told->question->model, side, told->length.index)
               ? phrase_source(told->book, expr_span(side))
               : lesson_quantity(told, side);
}

static void tell_measure(lesson *told) {
    const model *parsed = told->question->model;
    if (parsed->weights.count)
        lesson_say(told, TOPIC_PROBLEM,
                   "The lesson below leaves out the weights, so every outcome counts as one. To weigh them, "
                   "multiply the ways along each step by the weights that become known there.");
    if (goal_is_best(&parsed->goal))
        lesson_say(
            told, TOPIC_PROBLEM,
            "The lesson below leaves out the goal, and counts all outcomes, best or not. To find the best "
            "value, let each step add its share of the goal, and keep the best way into a state instead of "
            "their sum.");
    else if (parsed->goal.kind == GOAL_AVERAGE)
        lesson_say(told, TOPIC_PROBLEM,
                   "The lesson below leaves out the average. That is a quotient of two such sums, with the "
                   "averaged value as one more weight in the first.");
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

/* False, with nothing said, if the steps never repeat: the lesson would then hold for this one length only.
 */
static bool teach_lines(lesson *told, const problem *question) {
    ways_context *ctx = told->ctx;
    bool by_columns = told->by_columns, has_length = told->length.index != SIZE_MAX;
    told->size = has_length ? side_words(told, by_columns ? question->model->columns : question->model->rows)
                            : phrase(told->book, "%" PRId64, order_of(question, by_columns).lines);
    line_trellis lines = {.ctx = ctx};
    small_dp dp = {0};
    bool listed = lines_can_open(question, by_columns) &&
                  lines_open(told->book, question, by_columns, &lines) && dp_find(&lines, &told->length, &dp);
    if (ctx->status == WAYS_LIMIT && !ctx->out_of_memory)
        context_recover(ctx);
    bool taught = dp.found || !has_length || !listed || !lines_complete(&lines) || !dp.ways;
    if (context_ok(ctx) && dp.found)
        lesson_of_dp(told, &dp);
    else if (context_ok(ctx) && taught)
        lesson_of_many_states(told, listed ? &lines : NULL);
    dp_close(&dp);
    lines_close(&lines);
    return taught;
}

static void lesson_of_cells(lesson *told) {
    const problem *question = told->question;
    if (!example_length(told->ctx, question, told->given, &told->length))
        return;
    bool has_length = told->length.index != SIZE_MAX;
    told->by_columns = has_length ? told->length.grows.by_columns : order_of_outcomes(question).by_columns;
    told->line = lines_noun(question, told->by_columns);
    tell_problem(told);
    tell_measure(told);
    has_length &= order_of(question, told->by_columns).width > 0;
    problem *longer = has_length ? dp_long_problem(told->ctx, question, &told->length) : NULL;
    bool taught = longer && teach_lines(told, longer);
    problem_free(told->ctx, longer);
    if (!taught)
        told->length = (length_parameter){.index = SIZE_MAX};
    lesson_admit_examples(told);
    if (taught || !context_ok(told->ctx))
        return;
    if (question->rows && question->columns)
        teach_lines(told, question);
    else
        lesson_say(
            told, TOPIC_ANSWER,
            "There is no cell to fill, and so no DP. The one empty outcome counts unless a rule rejects it.");
}

/* The states of a large graph in the order of its numbers would take long to list, and teach nothing. */
static void lesson_of_graph(lesson *told) {
    const problem *question = told->question;
    if (question->rows + problem_edges(question)->rows <= LISTED_GRAPH) {
        lesson_of_cells(told);
        return;
    }
    lesson_say(told, TOPIC_PROBLEM,
               "Count the ways to fill a graph of %" PRId64 " vertices and %" PRId64
               " edges by the rules, where each vertex is %s.",
               question->rows, problem_edges(question)->rows, symbol_words(told));
    lesson_admit_examples(told);
    lesson_say(
        told, TOPIC_STATE,
        "Take a part of the rules. Its border is the vertices that other rules read too, and a state is a "
        "symbol for each of those. The part's table holds, for each state, the ways to fill its other "
        "vertices.");
    lesson_say(
        told, TOPIC_STEP,
        "Start with a table for each rule. To join two parts, multiply their entries that agree, and add "
        "up over each vertex that is no longer on the border. In a tree, go from the leaves inwards, so "
        "that each border is one vertex.");
    lesson_say(told, TOPIC_ANSWER, "The last table has no border, and its one entry is the answer.");
    tell_measure(told);
}

/* Partitions are too many to list even on a narrow board, so the lesson tells what they are. */
static void lesson_of_connections(lesson *told) {
    const model *parsed = told->question->model;
    bool chooses = parsed->choice.kind != CHOOSE_NOTHING;
    const char *whole = parsed->on_graph ? "graph" : "board",
               *parts = chooses || parsed->on_graph ? "vertices" : "cells";
    if (chooses)
        lesson_say(told, TOPIC_PROBLEM,
                   "Count the sets of edges of the %s that fit " CODE(
                       "%s") " and obey the rules. Decide the edges in turn.",
                   whole, phrase_source(told->book, parsed->choice.where));
    else
        lesson_say(
            told, TOPIC_PROBLEM,
            "Count the ways to fill the %s by the rules, where each cell is %s. Fill the cells in turn.",
            whole, symbol_words(told));
    lesson_admit_examples(told);
    lesson_say(
        told, TOPIC_STATE,
        "The frontier is the %s that touch both what is decided and what is not. A state holds what the "
        "rules still ask of them, such as their %s.",
        parts, chooses ? "degrees" : "symbols");
    if (parsed->connects) {
        lesson_say(
            told, TOPIC_STATE,
            "It also tells which of them hang together so far. Number those components in the order that "
            "they first appear, so that equal partitions are one state.");
        lesson_say(
            told, TOPIC_STEP,
            "A step merges the components that it joins, and to join one with itself closes a cycle. A "
            "component that leaves the frontier is finished, as nothing later can reach it.");
    }
    lesson_say(told, TOPIC_STEP,
               "Try each choice, drop those that break a rule, and add up the ways into each next state.");
    lesson_say(told, TOPIC_ANSWER,
               "After the last step the frontier is empty, and the ways that remain are the answer.");
    tell_measure(told);
}

static const char *rough_number(lesson *told, double amount) {
    if (!isfinite(amount))
        return "more than 10^308";
    double unit = amount < 100 ? 1 : pow(10, floor(log10(amount)) - 1); /* two digits */
    return amount < 1e9 ? phrase(told->book, "about %.0f", round(amount / unit) * unit)
                        : phrase(told->book, "about 10^%.0f", round(log10(amount)));
}

static const char *rough_time(lesson *told, double seconds) {
    static const struct {
        double seconds;
        const char *name;
    } units[] = {{31557600, "years"}, {86400, "days"}, {3600, "hours"},
                 {60, "minutes"},     {1, "seconds"},  {1e-3, "milliseconds"}};
    for (size_t k = 0; k < COUNT_OF(units); k++)
        if (seconds >= 1.5 * units[k].seconds)
            return phrase(told->book, "%s %s", rough_number(told, round(seconds / units[k].seconds)),
                          units[k].name);
    return "a millisecond or so";
}

static const char *answering_command(const lesson *told) {
    return told->question->model->goal.kind == GOAL_NONE ? "count" : "solve";
}

static void tell_plan(lesson *told) {
    static const char *const ideas[METHOD_COUNT] = {
        [METHOD_SWEEP] = "it fills the table one cell at a time, keeping only the states that are reached",
        [METHOD_SUBSETS] = "it fills the table one cell at a time, with the set of used symbols as the index",
        [METHOD_SPLIT] =
            "it cuts each state into two halves, and crosses each half of a line with vector additions",
        [METHOD_MATRIX] =
            "the steps repeat, so it raises their matrix to a power by squaring, in O(log n) products",
        [METHOD_RECURRENCE] =
            "the steps repeat, so it proves a linear recurrence and follows it in O(log n) steps",
        [METHOD_PATHS] = "it fills the table row by row, keeping only the rows that a move can reach",
        [METHOD_LANES] =
            "it keeps the scores and totals out of the states, and works them out many at a time",
        [METHOD_ELIMINATE] =
            "it makes a small table for each rule, and sums the cells out in a searched order",
        [METHOD_MOTZKIN] =
            "the strands cannot cross, so it writes each state as brackets, which are its index in the table",
        [METHOD_REGIONS] =
            "it packs which cells hang together into a word, beside the state of the other rules",
        [METHOD_MATES] =
            "it keeps how the open vertices are joined, edge by edge, or else takes a determinant",
        [METHOD_TOTALS] = "the rules see only totals, so the answer is a coefficient or a sum of binomials",
        [METHOD_PERMUTATIONS] = "it counts by ranks or by forbidden places, and never lists the used symbols",
        [METHOD_SEARCH] = "the states would hardly merge, so it searches depth first over bit sets",
    };
    const count_plan *plan = &told->plan;
    lesson_say(told, TOPIC_METHOD, CODE("ways %s") " would take the " CODE("%s") " method: %s.",
               answering_command(told), count_method_name(plan->method),
               ideas[plan->method] ? ideas[plan->method] : "the best one");
    if (plan->method == METHOD_ELIMINATE)
        lesson_say(told, TOPIC_METHOD,
                   plan->sparse
                       ? "The tables would be mostly zeros, so it keeps only the states that are reached, "
                         "over a frontier of width %zu."
                       : "The order that it has found has width %zu.",
                   plan->width);
    lesson_say(told, TOPIC_METHOD, "Estimated, without doing the work: %s state%s, %s, and %s of memory.%s",
               plan->states < 100 ? phrase(told->book, "%.0f", ceil(plan->states))
                                  : rough_number(told, plan->states),
               ceil(plan->states) == 1 ? "" : "s", rough_time(told, plan->seconds),
               plan->bytes < 1e18 ? memory_label(plan->bytes).text
                                  : phrase(told->book, "%s bytes", rough_number(told, plan->bytes)),
               plan->at_least ? " These are only lower bounds: it may take far more." : "");
}

static bool tell_method(lesson *told, const explain_options *options) {
    ways_context *ctx = told->ctx;
    const model *parsed = told->question->model;
    phrase_list lacking = {0};
    for (size_t k = 0; k < parsed->parameters.count; k++)
        if (example_lacks(parsed, told->given, k))
            phrase_add(told->book, &lacking, CODE("%s"), parsed->parameters.at[k].name);
    solve_options wanted = {
        {options->modulus ? *options->modulus : told->question->modulus, options->method, NULL},
        options->modulus ? -1 : told->question->digits};
    if (lacking.count) {
        lesson_say(told, TOPIC_METHOD,
                   "Give %s to see which method " CODE("ways %s") " would take, and its cost.",
                   phrase_join(told->book, &lacking, ", ", " and "), answering_command(told));
    } else if (solve_choose(ctx, told->question, &wanted, true, &told->plan)) {
        tell_plan(told);
    } else if (ctx->status == WAYS_LIMIT && !ctx->out_of_memory) {
        char why[MESSAGE_SIZE];
        const char *start = strstr(ctx->message, "error: ");
        snprintf(why, sizeof why, "%s", start ? start + strlen("error: ") : ctx->message);
        context_recover(ctx);
        told->plan.applies = false;
        lesson_say(told, TOPIC_METHOD, CODE("ways %s") " would refuse this: %s.", answering_command(told),
                   phrase_plain(told->book, why, strcspn(why, "\n")));
    }
    return context_ok(ctx);
}

/* Any example that has an outcome will do. */
static double score_cells(ways_context *ctx, const problem *candidate) {
    count_options options = {.modulus = EXACT};
    count_plan plan;
    if (!count_choose(ctx, candidate, &options, &plan) || plan.seconds > 1e-3)
        return INFINITY;
    mpz_t answer;
    mpz_init(answer);
    double score = count_problem(ctx, candidate, &options, answer) && mpz_cmp_ui(answer, 1) > 0
                       ? INFINITY
                       : mpz_sgn(answer);
    mpz_clear(answer);
    return score;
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
    (parsed->family == FAMILY_PATHS            ? lesson_of_paths
     : parsed->connects || parsed->choice.kind ? lesson_of_connections
     : parsed->on_graph                        ? lesson_of_graph
                                               : lesson_of_cells)(told);
    if (!context_ok(told->ctx) || !tell_method(told, options))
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
        example_problem(ctx, parsed, given, parsed->family == FAMILY_PATHS ? lesson_score_map : score_cells);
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
    arena_free(ctx, &book.pool);
    problem_free(ctx, question);
    return done;
}
