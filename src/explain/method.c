/* Tells the method that `count` or `solve` would take, what it would cost, and which rule is to blame. */
#include "explain/method.h"

#include "count/solve/independent.h"

#include "compile/machine/machine.h"
#include "explain/example.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* So many states are worth a culprit, which is sought among so many transitions. */
enum { BLAMED_STATES = 10000, BLAMING_WORK = 20000, FOLLOWED_STATES = 16, WIDEST_STATE = 64 };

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

static const char *idea_of(const lesson *told) {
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
            "it fills the same table, but works out what reads the input or a total for many entries at once",
        [METHOD_ELIMINATE] =
            "it sums the cells out from the leaves of a tree, or by small tables in a searched order",
        [METHOD_MOTZKIN] =
            "the strands cannot cross, so it writes each state as brackets, which are its index in the table",
        [METHOD_REGIONS] =
            "it packs which cells hang together into a word, beside the state of the other rules",
        [METHOD_MATES] =
            "it keeps how the open vertices are joined, edge by edge, or else takes a determinant",
        [METHOD_TOTALS] =
            "the rules see only totals or the like, so the answer is a short sum or a coefficient",
        [METHOD_PERMUTATIONS] = "it counts by ranks or by rook numbers, and never lists what has been used",
        [METHOD_SEARCH] = "the states would hardly merge, so it searches depth first over bit sets",
    };
    bool by_routes = told->question->model->family == FAMILY_PATHS && told->plan.method != METHOD_TOTALS;
    return by_routes && told->technique ? told->technique
           : ideas[told->plan.method]   ? ideas[told->plan.method]
                                        : "the best one";
}

/* Follows a few states through the cells, so that the machine meets what its rules must remember. */
static void wander(ways_context *ctx, machine *compiled) {
    const order *sweep = machine_order(compiled);
    uint64_t *now = memory_new(ctx, (size_t)2 * FOLLOWED_STATES * WIDEST_STATE, sizeof *now), *room = now,
             random = 1;
    uint64_t *next = now ? now + (size_t)FOLLOWED_STATES * WIDEST_STATE : NULL;
    size_t count = now != NULL, work = 0;
    for (int64_t k = 0; count && work < BLAMING_WORK && k / sweep->width < sweep->lines; k++) {
        uint32_t step = machine_step_at(compiled, order_after(sweep, k));
        size_t met = 0;
        successors found;
        for (size_t from = 0; step != NO_ID && from < count && work < BLAMING_WORK &&
                              machine_expand(compiled, step, now + from * WIDEST_STATE,
                                             MIN(machine_words(compiled), (size_t)WIDEST_STATE), &found) &&
                              found.words <= WIDEST_STATE;
             from++, work = machine_effort(compiled) / 8 + (size_t)k * FOLLOWED_STATES)
            for (size_t taken = 0; taken < found.count; taken++) {
                random = hash_mix(random, taken);
                size_t slot = met < FOLLOWED_STATES ? met : (random >> 20) % (met + 1);
                met++;
                if (slot < FOLLOWED_STATES)
                    memcpy(memset(next + slot * WIDEST_STATE, 0, WIDEST_STATE * sizeof *next),
                           found.states + taken * found.words, found.words * sizeof *next);
            }
        count = MIN(met, (size_t)FOLLOWED_STATES);
        SWAP(now, next);
    }
    memory_free(ctx, room);
}

static void tell_culprit(lesson *told) {
    const problem *question = told->question;
    const model *parsed = question->model;
    count_method method = told->plan.method;
    if (parsed->family == FAMILY_PATHS || parsed->on_graph || parsed->connects || parsed->choice.kind ||
        !question->rows || !question->columns || question->symbols.count > BLAMED_STATES ||
        question->rules.count > BLAMED_STATES || MIN(question->rows, question->columns) > BLAMED_STATES ||
        method == METHOD_TOTALS || method == METHOD_PERMUTATIONS || told->plan.states < BLAMED_STATES)
        return;
    bool best = goal_is_best(&parsed->goal);
    machine *compiled =
        machine_new(told->ctx, question,
                    (machine_options){.by_columns = told->plan.by_columns,
                                      .duties = {!best && parsed->weights.count, best,
                                                 .averaged = parsed->goal.kind == GOAL_AVERAGE}});
    if (compiled)
        wander(told->ctx, compiled);
    span blamed = compiled && context_ok(told->ctx) ? machine_blame(compiled) : (span){0};
    machine_free(compiled);
    if (lesson_forgive(told->ctx) && blamed.source)
        lesson_say(told, TOPIC_METHOD, "The states are many because of `%s`, which has the most to remember.",
                   phrase_source(told->book, blamed));
}

/* A formula has no states, and a lower bound of 1 tells nothing. */
static const char *states_words(lesson *told) {
    const count_plan *plan = &told->plan;
    if (plan->method == METHOD_TOTALS || (plan->states <= 1 && (plan->at_least || !told->is_small)))
        return "";
    return phrase(told->book, "%s %s%s, ",
                  plan->states < 100 ? phrase(told->book, "%.0f", ceil(plan->states))
                                     : rough_number(told, plan->states),
                  plan->method == METHOD_SEARCH ? "step" : "state", ceil(plan->states) == 1 ? "" : "s");
}

static void tell_plan(lesson *told) {
    const count_plan *plan = &told->plan;
    const model *parsed = told->question->model;
    if (parsed->up_to && parsed->goal.kind == GOAL_NONE)
        lesson_say(told, TOPIC_METHOD,
                   "The motion that moves nothing fixes every outcome, and usually costs the most. What "
                   "follows is for that one.");
    lesson_say(told, TOPIC_METHOD, "`ways %s` would take the `%s` method: %s.", answering_command(told),
               count_method_name(plan->method), idea_of(told));
    if (plan->method == METHOD_LANES && goal_is_best(&parsed->goal) && told->keeps_totals)
        lesson_say(told, TOPIC_METHOD,
                   "A total is the index of an array, which each choice shifts. Symbols that each add the "
                   "same amount more are taken one unit at a time, as in an unbounded knapsack. Where few of "
                   "its values occur, it keeps a sorted list instead, without the entries that another beats "
                   "in both the total and the goal.");
    if (plan->method == METHOD_ELIMINATE)
        lesson_say(told, TOPIC_METHOD,
                   plan->sparse
                       ? "The tables would be mostly zeros, so it keeps only the states that are reached, "
                         "over a frontier of width %zu."
                       : "The order that it has found has width %zu.",
                   plan->width);
    if (plan->method == METHOD_MATES && plan->width)
        lesson_say(told, TOPIC_METHOD,
                   "In the order that it has found, the frontier has at most %zu vertices.", plan->width);
    const char *states = states_words(told);
    lesson_say(told, TOPIC_METHOD, "Estimated, without doing the work: %s%s%s and %s of memory.%s", states,
               rough_time(told, plan->seconds), *states ? "," : "",
               plan->bytes < 1e18 ? memory_label(plan->bytes).text
                                  : phrase(told->book, "%s bytes", rough_number(told, plan->bytes)),
               plan->at_least ? " These are only lower bounds: it may take far more." : "");
    tell_culprit(told);
}

/* Observations, and classes without rules, are not counted by one of the methods. */
static bool has_plan(const model *parsed) {
    return !parsed->observed.count &&
           !(parsed->up_to && parsed->goal.kind == GOAL_NONE && lesson_has_no_rules(parsed));
}

bool method_choose(lesson *told, const solve_options *wanted) {
    ways_context *ctx = told->ctx;
    if (told->lacks_values || !has_plan(told->question->model) ||
        solve_choose(ctx, told->question, wanted, true, &told->plan) || ctx->status != WAYS_LIMIT ||
        ctx->out_of_memory)
        return context_ok(ctx);
    char why[MESSAGE_SIZE];
    const char *start = strstr(ctx->message, "error: ");
    snprintf(why, sizeof why, "%s", start ? start + strlen("error: ") : ctx->message);
    context_recover(ctx);
    told->plan.applies = false;
    lesson_say(told, TOPIC_METHOD, "`ways %s` would refuse this: %s.", answering_command(told),
               phrase_plain(told->book, why, strcspn(why, "\n")));
    return context_ok(ctx);
}

bool method_tell(lesson *told) {
    const model *parsed = told->question->model;
    phrase_list lacking = {0};
    for (size_t k = 0; k < parsed->parameters.count; k++)
        if (example_lacks(parsed, told->given, k))
            phrase_push(told->book, &lacking, parsed->parameters.at[k].name);
    if (!has_plan(parsed))
        lesson_say(told, TOPIC_METHOD,
                   "`ways count` goes about it as above, and does not estimate that beforehand.");
    else if (lacking.count)
        lesson_say(told, TOPIC_METHOD, "Give %s to see which method `ways %s` would take, and its cost.",
                   lesson_codes(told->book, &lacking), answering_command(told));
    else if (!told->topics[TOPIC_METHOD].count)
        tell_plan(told);
    if (parsed->goal.kind == GOAL_AVERAGE && independent_may_suit(told->question))
        lesson_say(told, TOPIC_METHOD,
                   "But if each rule and weight reads one cell, the cells are independent. `ways solve` may "
                   "then need no method, and just add up the means of the terms.");
    return context_ok(told->ctx);
}
