/* Problems that differ in one integer share work, if it only stretches them or only sets a total's target.
 * Sharing is never needed: whatever goes wrong with it, the problem is then counted on its own. */
#include "count/series/counter.h"

#include "count/costs.h"
#include "count/observe/observe.h"
#include "count/routes/corners.h"
#include "count/routes/map/view.h"
#include "count/series/strip.h"
#include "count/series/targets.h"
#include "count/totals/marks/marks.h"
#include "count/totals/totals.h"
#include "lower/parameters.h"

struct counter {
    ways_context *ctx;
    const model *parsed;
    size_t ranging; /* or SIZE_MAX */
    int64_t first, last;

    binding *given; /* of the problem before; NULL at first */
    uint64_t modulus;
    size_t varying; /* the parameter that the shared work is for, or SIZE_MAX */
    bool alone;     /* sharing has failed */
    growth grows;
    LIST(strip_series *) series; /* for each residue of the step */
    target_table targets;
    corner_table corners;
    bool resizes; /* the parameter changes only the sides */
    marks_table marks;

    totals_session *formulas; /* or NULL */
    double asked;             /* how many problems there have been */
    bool stretches;           /* the range changes more than a target */
};

counter *counter_new(ways_context *ctx, const model *parsed) {
    counter *run = memory_new(ctx, 1, sizeof *run);
    if (run)
        *run = (counter){.ctx = ctx,
                         .parsed = parsed,
                         .ranging = SIZE_MAX,
                         .varying = SIZE_MAX,
                         .formulas = totals_session_new(ctx, parsed)};
    if (context_ok(ctx))
        return run;
    counter_free(run);
    return NULL;
}

static void drop_shared_work(counter *run) {
    for (size_t k = 0; k < run->series.count; k++)
        strip_series_free(run->series.at[k]);
    LIST_FREE(run->ctx, &run->series);
    targets_free(run->ctx, &run->targets);
    corners_free(run->ctx, &run->corners);
    marks_free(run->ctx, &run->marks);
    run->resizes = false;
    run->grows.found = false;
}

static void forget_bindings(counter *run) {
    for (size_t k = 0; run->given && k < run->parsed->parameters.count; k++)
        if (run->given[k].array)
            array_release(run->ctx, run->given[k].array);
    memory_free(run->ctx, run->given);
    run->given = NULL;
}

void counter_free(counter *run) {
    if (!run)
        return;
    drop_shared_work(run);
    forget_bindings(run);
    totals_session_free(run->formulas);
    memory_free(run->ctx, run);
}

void counter_expect(counter *run, size_t parameter_index, int64_t first, int64_t last) {
    run->ranging = last > first ? parameter_index : SIZE_MAX;
    run->first = first;
    run->last = last;
    run->stretches = run->formulas && parameter_roles_of(run->parsed, parameter_index).in_sizes;
}

static bool remember(counter *run, const problem *question, uint64_t modulus) {
    forget_bindings(run);
    run->modulus = modulus;
    run->given = memory_new(run->ctx, run->parsed->parameters.count, sizeof *run->given);
    for (size_t k = 0; run->given && k < run->parsed->parameters.count; k++) {
        run->given[k] = question->bindings[k];
        if (run->given[k].array)
            array_retain(run->given[k].array);
    }
    return run->given != NULL;
}

/* Whether the problem differs from the last in at most one integer; *changed is that one, or SIZE_MAX. */
static bool is_relative(const counter *run, const problem *question, uint64_t modulus, size_t *changed) {
    *changed = SIZE_MAX;
    for (size_t k = 0; run->given && k < run->parsed->parameters.count; k++) {
        binding old = run->given[k], now = question->bindings[k];
        if (old.given != now.given || !old.array != !now.array ||
            (old.array != now.array && !array_equal(old.array, now.array)))
            return false;
        if (!now.given || now.array || old.number == now.number)
            continue;
        if (*changed != SIZE_MAX)
            return false;
        *changed = k;
    }
    return run->given && modulus == run->modulus;
}

/* A strip that is wide enough for the split frontier or Motzkin words may be counted faster one length at a
 * time. */
static bool series_pays(counter *run, const problem *question, const count_options *options) {
    bool ranges = run->ranging == run->varying;
    problem *longest = problem_with(run->ctx, question, run->varying,
                                    ranges ? run->last : question->bindings[run->varying].number);
    count_plan plan = {0};
    order sweep = longest ? order_of(longest, run->grows.by_columns) : (order){0};
    bool known = longest && (sweep.width == 1 || question->model->family == FAMILY_PATHS ||
                             count_choose(run->ctx, longest, options, &plan));
    problem_free(run->ctx, longest);
    if (!known || (plan.applies && plan.by_columns != sweep.by_columns && sweep.lines < sweep.width))
        return false;
    double terms = ranges ? (double)run->last - (double)run->first + 1 : 4;
    double each_turn = 2 * plan.states * (double)sweep.width * (double)run->grows.step;
    return (plan.method != METHOD_SPLIT && plan.method != METHOD_MOTZKIN) ||
           each_turn * (SERIES_FIND_SECONDS + SERIES_ADD_SECONDS * (double)sweep.lines) <
               plan.seconds * terms / 2;
}

static bool prepare(counter *run, const problem *question, const count_options *options) {
    if (run->ranging == run->varying &&
        !targets_count(run->ctx, question, options, run->varying, run->first, run->last, &run->targets))
        return false;
    if (run->targets.targets.count || options->method != METHOD_AUTO)
        return true;
    run->resizes = marks_only_resize(run->parsed, run->varying);
    if (!zones_growth(run->ctx, question, run->varying, &run->grows))
        return false;
    run->grows.found = run->grows.found && run->grows.lines && series_pays(run, question, options) &&
                       LIST_RESERVE(run->ctx, &run->series, (size_t)run->grows.step);
    run->series.count = run->grows.found ? (size_t)run->grows.step : 0;
    return context_ok(run->ctx);
}

static bool look_up(counter *run, const problem *question, const count_options *options, mpz_t answer,
                    bool *known) {
    int64_t n = question->bindings[run->varying].number;
    if (!targets_answer(run->ctx, &run->targets, n, answer, known))
        return false;
    double problems = run->ranging == run->varying ? (double)run->last - (double)n + 1 : run->asked;
    if (!*known && run->resizes &&
        !marks_term(run->ctx, &run->marks, question, problems, run->modulus, answer, known))
        return false;
    if (!*known && !run->grows.found && run->ranging == run->varying && options->method == METHOD_AUTO &&
        !run->alone)
        return corners_term(run->ctx, &run->corners, question, run->varying, run->last, run->modulus, answer,
                            known);
    if (*known || !run->grows.found || n < run->grows.least)
        return true;
    int64_t residue = (n - run->grows.least) % run->grows.step;
    strip_series **series = &run->series.at[residue];
    *series = *series ? *series
                      : strip_series_new(run->ctx, question, run->varying, &run->grows,
                                         run->grows.least + residue, run->modulus);
    double width = run->ranging == run->varying ? (double)((int128)run->last - run->first) : 0;
    return *series && strip_series_race(*series, question, options, width,
                                        (n - run->grows.least) / run->grows.step, answer, known);
}

static bool share_sweep(counter *run, const problem *question, const count_options *options, mpz_t answer,
                        bool *known) {
    if (question->model->family == FAMILY_PATHS && !paths_are_plain(run->ctx, question))
        return true;
    size_t changed;
    bool related = is_relative(run, question, options->modulus, &changed);
    bool fresh = !related || (changed != SIZE_MAX && changed != run->varying);
    if (fresh) {
        drop_shared_work(run);
        run->alone = false;
        bool modulus_varies = run->given && run->modulus != options->modulus;
        run->varying = modulus_varies             ? SIZE_MAX
                       : run->ranging != SIZE_MAX ? run->ranging
                       : related                  ? changed
                                                  : SIZE_MAX;
    }
    if (!remember(run, question, options->modulus))
        return false;
    if (run->varying != SIZE_MAX &&
        !((!fresh || prepare(run, question, options)) && look_up(run, question, options, answer, known))) {
        if (run->ctx->status != WAYS_LIMIT && run->ctx->status != WAYS_INVALID)
            return false;
        context_recover(run->ctx);
        drop_shared_work(run);
        *known = false;
        run->alone = true;
    }
    return true;
}

/* Whether a formula for each problem beats one sweep for them all. Cases are expected to go on for as long
 * again as they have so far. */
static bool formulas_pay(const counter *run, const totals_quote *quote) {
    bool ranges = run->ranging != SIZE_MAX;
    double terms = ranges ? (double)run->last - (double)run->first + 1 : run->asked;
    if (ranges && !run->stretches)
        return quote->next_target < SERIES_TERM_SECONDS + quote->rival / terms &&
               quote->seconds < SERIES_TERM_SECONDS * terms + quote->rival;
    return quote->next_size <
           SERIES_TERM_SECONDS + quote->rival / MIN(terms, totals_form_of(run->formulas)->lines);
}

bool counter_count(counter *run, const problem *question, const count_options *options, mpz_t answer) {
    if (question->model->observed.count)
        return observed_count(run->ctx, question, options, answer);
    bool forced = options->method == METHOD_TOTALS, known = false;
    bool many = ++run->asked > 1 || run->ranging != SIZE_MAX;
    totals_quote quote = {0};
    measure how = measure_counting(options->modulus);
    if (run->formulas && many && (forced || options->method == METHOD_AUTO) &&
        !totals_consider(run->formulas, question, &how, forced, &quote))
        return false;
    bool first_choice = quote.applies && (forced || formulas_pay(run, &quote));
    if (!first_choice && !share_sweep(run, question, options, answer, &known))
        return false;
    if (first_choice || (!known && quote.applies && quote.seconds < quote.rival))
        known = totals_answer(run->formulas, answer) == RUN_DONE;
    return known || (context_ok(run->ctx) && count_problem(run->ctx, question, options, answer));
}
