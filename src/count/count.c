/* The table of methods, and the choice between them. Each estimates its own cost. The states of a plain sweep
 * cannot be foretold, so it is tried for a small share of the time that its best rival would take. */
#include "count/count.h"

#include "count/costs.h"
#include "count/eliminate/eliminate.h"
#include "count/eliminate/factors/suits.h"
#include "count/far/far.h"
#include "count/lanes/lanes.h"
#include "count/mates/mates.h"
#include "count/motzkin/motzkin.h"
#include "count/permutations/permutations.h"
#include "count/regions/regions.h"
#include "count/routes/paths.h"
#include "count/search/search.h"
#include "count/split/split.h"
#include "count/subsets/subsets.h"
#include "count/sweep/trial.h"
#include "count/totals/totals.h"
#include "lower/segments/distinct.h"

#include <assert.h>
#include <math.h>

typedef struct {
    const char *name;
    unsigned measures; /* a bit for each kind that it serves */
    bool (*plan)(count_attempt *attempt);
    count_ending (*run)(count_attempt *attempt, measured *found);
    void (*release)(count_attempt *attempt); /* or NULL */
} method_row;

enum {
    BY_STATISTIC = 1 << MEASURE_KINDS, /* it can also sort the outcomes by the statistic */
    UNSORTED = BY_STATISTIC - 1,
    EVERY_MEASURE = UNSORTED | BY_STATISTIC
};

static const method_row METHODS[METHOD_COUNT] = {
    [METHOD_AUTO] = {.name = "auto"},
    [METHOD_SWEEP] = {"sweep", EVERY_MEASURE, sweep_plan, sweep_run, sweep_release},
    [METHOD_SUBSETS] = {"subsets", UNSORTED, subsets_plan, subsets_run, subsets_release},
    [METHOD_SPLIT] = {"split", UNSORTED, split_consider, split_run, split_release},
    [METHOD_MATRIX] = {"matrix", UNSORTED, far_plan, far_run, far_release},
    [METHOD_RECURRENCE] = {"recurrence", UNSORTED, far_plan, far_run, far_release},
    [METHOD_PATHS] = {"paths", EVERY_MEASURE, paths_plan, paths_run, NULL},
    [METHOD_LANES] = {"lanes", 1 << MEASURE_BEST | 1 << MEASURE_EXACT | 1 << MEASURE_RESIDUE, lanes_plan,
                      lanes_run, lanes_release},
    [METHOD_ELIMINATE] = {"eliminate", EVERY_MEASURE, eliminate_plan, eliminate_run, eliminate_release},
    [METHOD_MOTZKIN] = {"motzkin", 1 << MEASURE_EXACT | 1 << MEASURE_RESIDUE, motzkin_plan, motzkin_run,
                        motzkin_release},
    [METHOD_MATES] = {"mates", UNSORTED, mates_plan, mates_run, mates_release},
    [METHOD_REGIONS] = {"regions", UNSORTED, regions_plan, regions_run, regions_release},
    [METHOD_TOTALS] = {"totals", UNSORTED, totals_plan, totals_run, totals_release},
    [METHOD_PERMUTATIONS] = {"permutations", EVERY_MEASURE, permutations_plan, permutations_run,
                             permutations_release},
    [METHOD_SEARCH] = {"search", 1 << MEASURE_EXACT | 1 << MEASURE_RESIDUE, search_plan, search_run,
                       search_release},
};

/* These are taken wherever they say that they apply. */
static const count_method UNRIVALLED[] = {METHOD_MOTZKIN, METHOD_REGIONS, METHOD_TOTALS, METHOD_PERMUTATIONS};

/* The first of these that applies is weighed against the sweep. */
static const struct {
    count_method method;
    const double *trial_share;
} RIVALS[] = {{METHOD_SUBSETS, &SUBSETS_TRIAL_SHARE}, {METHOD_SPLIT, &SPLIT_TRIAL_SHARE}};

const char *count_method_name(count_method method) {
    return METHODS[method].name;
}

/* The long side, unless joining its ends would cost more states than the other way round. */
static bool usual_direction(const problem *question) {
    const model *parsed = question->model;
    double by_rows = (double)question->columns * (parsed->wrap_rows ? 2 : 1);
    double by_columns = (double)question->rows * (parsed->wrap_columns ? 2 : 1);
    return parsed->family != FAMILY_SEQUENCE && by_columns < by_rows;
}

static count_attempt attempt_at(ways_context *ctx, const problem *question, const count_options *options,
                                measure how) {
    return (count_attempt){ctx,     question,
                           options, count_method_name(options->method),
                           how,     .plan.by_columns = usual_direction(question)};
}

static void release(count_attempt *attempt) {
    if (attempt->kept)
        METHODS[attempt->plan.method].release(attempt);
    attempt->kept = NULL;
}

/* These take the states apart, or the cells, and a partition of the frontier has no parts. */
static bool is_ruled_out(count_method method, const problem *question) {
    return question->model->connects &&
           (method == METHOD_SUBSETS || method == METHOD_SPLIT || method == METHOD_LANES);
}

/* Makes `attempt` one by this method, on the same question and in the same direction as `like`. */
static bool plan_by(count_method method, const count_attempt *like, count_attempt *attempt) {
    release(attempt);
    *attempt = (count_attempt){
        like->ctx,    like->question, like->options,
        like->wanted, like->measure,  .plan = {.method = method, .by_columns = like->plan.by_columns}};
    unsigned needed = 1U << like->measure.kind | (like->measure.duties.statistic ? BY_STATISTIC : 0);
    return (METHODS[method].measures & needed) != needed || is_ruled_out(method, like->question) ||
           METHODS[method].plan(attempt);
}

static bool weigh_rivals(count_attempt *best, count_attempt *rival) {
    for (size_t k = 0; k < COUNT_OF(RIVALS); k++) {
        bool planned =
            rival->plan.method == RIVALS[k].method && rival->plan.by_columns == best->plan.by_columns;
        if (!planned && !plan_by(RIVALS[k].method, best, rival))
            return false;
        if (!rival->plan.applies)
            continue;
        double seconds = rival->plan.seconds,
               work = fmin(seconds * *RIVALS[k].trial_share, LONGEST_TRIAL_SECONDS) / SWEEP_FIND_SECONDS;
        if (best->plan.seconds < seconds && work > 2 * TRIAL_WORK && !sweep_plan_further(best, (size_t)work))
            return false;
        if (!best->plan.finished && !(best->plan.tried > 1.0 / 3 && best->plan.seconds < seconds))
            SWAP(*best, *rival);
        break;
    }
    return true;
}

static bool is_open_sweep(const count_attempt *attempt) {
    return attempt->plan.method == METHOD_SWEEP && !attempt->plan.finished;
}

/* Whatever stops the plan of a search, but for the caller, is left for the other methods to meet. */
static bool plan_search(const count_attempt *like, double ceiling, double allowance, count_attempt *search) {
    ways_context *ctx = like->ctx;
    release(search);
    *search = (count_attempt){ctx,          like->question, like->options,
                              like->wanted, like->measure,  .plan.method = METHOD_SEARCH};
    if (!search_plan_within(search, ceiling, allowance) &&
        (ctx->out_of_memory || ctx->status == WAYS_INVALID))
        context_recover(ctx);
    return context_ok(ctx);
}

static bool still_grows(const count_attempt *attempt) {
    return is_open_sweep(attempt) && attempt->plan.at_least;
}

/* The less a growing sweep has done, the further it is likely to outgrow its estimate. */
static double seconds_to_beat(const count_attempt *attempt) {
    const count_plan *plan = &attempt->plan;
    double seconds = still_grows(attempt) ? plan->seconds / pow(plan->tried, 4) : plan->seconds;
    return plan->finished || seconds < BRIEF_SWEEP_SECONDS ? 0 : fmin(seconds, BACKTRACK_LONGEST_SECONDS);
}

static bool sweep_for(count_attempt *sweep, double seconds) {
    double work = fmin(seconds, LAST_TRIAL_SECONDS) / SWEEP_FIND_SECONDS /
                  (1 + (double)duty_count(sweep->question) / SWEEP_RULES_IN_A_FIND);
    return !is_open_sweep(sweep) || work <= 2 * TRIAL_WORK || sweep_plan_further(sweep, (size_t)work);
}

/* Whether it still looks slower than a search after a trial, which goes on only while that is in doubt. A
 * sweep that runs out of memory loses. */
static bool outlasts(count_attempt *best, double seconds) {
    double longest = fmin(seconds * BACKTRACK_TRIAL_SHARE, LONGEST_TRIAL_SECONDS);
    bool ok = true;
    for (int halvings = 8; ok && halvings >= 0 && (still_grows(best) || seconds < seconds_to_beat(best));)
        ok = sweep_for(best, ldexp(longest, -halvings--));
    if (ok || !best->ctx->out_of_memory)
        return ok && seconds < seconds_to_beat(best);
    context_recover(best->ctx);
    return true;
}

/* Takes a search that beats both `best` and the ceiling. If the rules take long to read, a sweep must first
 * show that it keeps growing. */
static bool weigh_search(count_attempt *best, double ceiling) {
    if (best->plan.method == METHOD_SEARCH)
        return true;
    count_attempt search = {0};
    bool suits = search_suits(best->question), ok = true;
    for (double trial = TRIAL_WORK * SWEEP_FIND_SECONDS; ok && seconds_to_beat(best) > 0; trial *= 4) {
        double allowance = fmax(fmin(best->plan.seconds, ceiling) * BACKTRACK_PLAN_SHARE,
                                suits * BACKTRACK_SUITED_SECONDS + trial / 4);
        double longest = suits && still_grows(best) ? BACKTRACK_LONGEST_SECONDS : seconds_to_beat(best);
        ok = plan_search(best, fmin(longest, ceiling), fmin(allowance, BACKTRACK_READING_SECONDS), &search);
        if (!search.plan.at_least || !still_grows(best) || trial > fmin(ceiling, LAST_TRIAL_SECONDS))
            break;
        ok = ok && sweep_for(best, 4 * trial);
    }
    if (ok && search.plan.applies && outlasts(best, search.plan.seconds))
        SWAP(*best, search);
    release(&search);
    return context_ok(best->ctx);
}

/* Where the states are likely to hardly merge, the rivals' plans and trials would outlast a short search. */
static bool weigh_after_trial(count_attempt *best, count_attempt *rival) {
    if (!best->plan.finished && search_suits(best->question) && !weigh_search(best, BACKTRACK_EARLY_SECONDS))
        return false;
    return !is_open_sweep(best) || weigh_rivals(best, rival);
}

/* Under prices even a trial of the sweep is slow, so a rival that is sure to end soon goes without one. */
static bool find_quick_rival(const count_attempt *like, count_attempt *rival, bool *quick) {
    rival->plan.method = METHOD_SPLIT;
    if (is_ruled_out(METHOD_SPLIT, like->question))
        return true;
    if (!split_try(rival) || (!rival->plan.finished && !plan_by(METHOD_SUBSETS, like, rival)))
        return false;
    *quick = rival->plan.finished || (rival->plan.applies && rival->plan.seconds < UNTRIED_SUBSETS_SECONDS);
    return true;
}

/* A jump over repeating lines wins outright if its states could be listed. Otherwise it comes last, and takes
 * the winner's estimate of them. */
static bool weigh_methods(count_attempt *best, count_attempt *far, count_attempt *rival) {
    if (!plan_by(METHOD_RECURRENCE, best, far))
        return false;
    bool jumps = far->plan.applies && far->plan.seconds >= 0;
    bool quick = false;
    if (!jumps && !measure_is_count(&far->measure) && !find_quick_rival(far, rival, &quick))
        return false;
    if (quick) {
        SWAP(*best, *rival);
        return true;
    }
    if (!jumps && !(plan_by(METHOD_SWEEP, far, best) && weigh_after_trial(best, rival)))
        return false;
    if (jumps || (far->plan.applies && !best->plan.finished && best->plan.method != METHOD_SEARCH &&
                  far_beats(far, &best->plan)))
        SWAP(*best, *far);
    return true;
}

static bool refuse_forced(const count_attempt *attempt) {
    return fail_with(attempt->ctx, WAYS_LIMIT, "the method `%s` does not apply%s%s\nleave --method out",
                     attempt->wanted, attempt->obstacle ? ": " : " to this model at this size",
                     attempt->obstacle ? attempt->obstacle : "");
}

static bool weigh_in_order(count_attempt *best) {
    count_attempt other = *best, rival = *best;
    bool ok =
        plan_by(METHOD_LANES, &other, best) && (best->plan.applies || weigh_methods(best, &other, &rival));
    release(&other);
    release(&rival);
    return ok;
}

/* Whether a method that goes in the order of the cells is sure enough to beat this time. The states of a
 * graph may rise again at any vertex. */
static bool ends_within(const count_attempt *attempt, double seconds) {
    const count_plan *plan = &attempt->plan;
    if (!is_open_sweep(attempt) || plan->tried > 2.0 / 3)
        return plan->finished || plan->seconds < seconds;
    return !attempt->question->model->on_graph &&
           plan->seconds < seconds * (plan->at_least ? plan->tried * plan->tried : 1);
}

/* Memory that is too short for the tables may still do for the sweep. */
static bool plan_tables(const count_attempt *like, count_attempt *tables) {
    if (plan_by(METHOD_ELIMINATE, like, tables))
        return true;
    if (!like->ctx->out_of_memory || like->question->model->on_graph)
        return false;
    release(tables);
    tables->plan.width = 0;
    context_recover(like->ctx);
    return true;
}

/* The sweep's states may be far fewer than the entries of the tables, so it gets a share of their time.
 * Regular rules are not worth a search for a better order. */
static bool weigh_tables(count_attempt *best, count_attempt *tables) {
    const count_plan *plan = &tables->plan;
    if (!plan->width || ends_within(best, fmin(plan->seconds / SEARCH_GAIN, LONGEST_SEARCH_SECONDS)))
        return true;
    if (!weigh_search(best, fmin(plan->seconds / SEARCH_GAIN, BACKTRACK_EARLY_SECONDS)) ||
        best->plan.method == METHOD_SEARCH)
        return context_ok(best->ctx);
    if (eliminate_suits(best->question) && !eliminate_refine(tables))
        return false;
    bool refusable = best->question->model->on_graph;
    double seconds = plan->applies ? plan->seconds : INFINITY,
           work = fmin(seconds * ELIMINATE_TRIAL_SHARE, LAST_TRIAL_SECONDS) / SWEEP_FIND_SECONDS /
                  (1 + (double)duty_count(best->question) / SWEEP_RULES_IN_A_FIND);
    if (is_open_sweep(best) && (plan->applies || refusable) && work > 2 * TRIAL_WORK &&
        !sweep_plan_further(best, (size_t)work)) {
        if (!best->ctx->out_of_memory)
            return false;
        context_recover(best->ctx);
    } else if (ends_within(best, seconds)) {
        return true;
    }
    if (plan->applies)
        SWAP(*best, *tables);
    return best->plan.method != METHOD_SWEEP || !refusable || eliminate_refuse(tables);
}

/* Some of the methods that go in order would list all their states while they plan. */
static bool weigh_tables_first(count_attempt *best, count_attempt *tables) {
    double size = (double)best->question->rows + (double)duty_count(best->question);
    const count_plan *plan = &tables->plan;
    if (!plan_tables(best, tables))
        return false;
    if (!plan->width)
        return weigh_in_order(best);
    bool quick = plan->applies && plan->seconds < (size + SWEEP_SETUP_RULES) * SWEEP_RULE_SECONDS;
    if (quick || (best->question->model->on_graph && size > LARGEST_SWEPT_GRAPH)) {
        SWAP(*best, *tables);
        return eliminate_refine(best) && (best->plan.applies || eliminate_refuse(best));
    }
    return (eliminate_is_banded(tables) ? weigh_in_order(best)
                                        : context_ok(best->ctx) && plan_by(METHOD_SWEEP, tables, best)) &&
           weigh_tables(best, tables);
}

static bool blows_up(const count_attempt *attempt, double states) {
    return still_grows(attempt) && attempt->plan.states >= states;
}

/* Regular rules may tie far cells too, as x[i] == x[i+50] does. That shows when the sweep blows up. */
static bool weigh_order_first(count_attempt *best, count_attempt *tables) {
    if (!weigh_in_order(best))
        return false;
    if (!eliminate_can_hold(best->question) || best->question->rows > LONGEST_REGULAR)
        return true;
    bool jumps_blindly =
        best->plan.method == METHOD_RECURRENCE && best->plan.at_least && best->plan.states >= MANY_STATES;
    if (jumps_blindly && (double)best->question->rows * SWEEP_RULE_SECONDS < best->plan.seconds)
        return plan_tables(best, tables) && weigh_tables(best, tables);
    if (!blows_up(best, MANY_STATES))
        return true;
    return sweep_plan_further(best, (size_t)(BRIEF_SWEEP_SECONDS / SWEEP_FIND_SECONDS)) &&
           (!blows_up(best, 8 * MANY_STATES) || (plan_tables(best, tables) && weigh_tables(best, tables)));
}

/* Leaves the attempt as it is unless the method applies. */
static bool prefer(count_method method, count_attempt *best) {
    count_attempt preferred = *best;
    bool ok = plan_by(method, best, &preferred);
    if (preferred.plan.applies)
        SWAP(*best, preferred);
    release(&preferred);
    return ok;
}

/* Mates go first for `choose`, but for a strip that is long enough to be jumped along. `cycles` needs only
 * degrees, so tables may do better on a graph, and the split frontier on a board. */
static bool weigh_mates(count_attempt *best, count_attempt *rival) {
    const problem *question = best->question;
    bool on_graph = question->model->on_graph;
    if (!question->model->choice.kind ||
        (!on_graph && MAX(question->rows, question->columns) > LONGEST_MATES_STRIP))
        return true;
    if (!prefer(METHOD_MATES, best))
        return false;
    if (!best->plan.applies || question->model->connects || best->plan.seconds < BRIEF_SWEEP_SECONDS)
        return true;
    if (!(on_graph ? plan_tables(best, rival) : plan_by(METHOD_SPLIT, best, rival)))
        return false;
    if (rival->plan.applies && rival->plan.seconds < best->plan.seconds)
        SWAP(*best, *rival);
    return true;
}

/* Where no symbol repeats, the rules tie all the cells, and tables are of no use. A trial of the sweep is
 * slow there too, so quick subsets go without one. */
static bool weigh_arrangements(count_attempt *best, count_attempt *rival) {
    distinct_rules distinct;
    if (!distinct_rules_find(best->ctx, best->question, &distinct) || !distinct.count)
        return context_ok(best->ctx);
    if (!plan_by(METHOD_SUBSETS, best, rival))
        return false;
    if (rival->plan.applies && rival->plan.seconds < UNTRIED_SUBSETS_SECONDS)
        SWAP(*best, *rival);
    else if (rival->plan.applies)
        return plan_by(METHOD_SWEEP, rival, best) && (best->plan.finished || weigh_rivals(best, rival));
    return true;
}

/* A search that is over sooner than a trial of the sweep needs none. */
static bool weigh_search_first(count_attempt *best) {
    count_attempt search = {0};
    if (!search_goes_first(best->question))
        return true;
    bool ok =
        plan_search(best, BACKTRACK_FIRST_SECONDS, BACKTRACK_FIRST_SECONDS * BACKTRACK_PLAN_SHARE, &search);
    if (search.plan.applies)
        SWAP(*best, search);
    release(&search);
    return ok;
}

/* A search is weighed here only where the rules suit it. */
static bool choose_by_rules(count_attempt *best, bool *contested) {
    const problem *question = best->question;
    count_method wanted = best->options->method;
    for (size_t k = 0; wanted == METHOD_AUTO && k < COUNT_OF(UNRIVALLED); k++)
        if (!prefer(UNRIVALLED[k], best) || best->plan.applies)
            return context_ok(best->ctx);
    count_attempt other = *best;
    if (question->model->family == FAMILY_PATHS && wanted != METHOD_TOTALS)
        return plan_by(METHOD_PATHS, &other, best);
    if (!question->rows || !question->columns)
        return plan_by(METHOD_SWEEP, &other, best);
    if (wanted != METHOD_AUTO)
        return plan_by(wanted, &other, best) && (best->plan.applies || refuse_forced(best));
    bool ok = weigh_search_first(best) && weigh_mates(best, &other) &&
              (best->plan.applies || weigh_arrangements(best, &other)) &&
              (best->plan.applies ||
               (eliminate_suits(question) ? weigh_tables_first : weigh_order_first)(best, &other));
    release(&other);
    return *contested = ok;
}

/* The one place that chooses. Release the attempt also after a failure. */
static bool choose(count_attempt *best) {
    bool contested = false;
    return choose_by_rules(best, &contested) && (!contested || weigh_search(best, INFINITY));
}

bool count_choose_shared(ways_context *ctx, const problem *question, const count_options *options,
                         count_plan *plan) {
    count_attempt best = attempt_at(ctx, question, options, measure_counting(options->modulus));
    bool contested, ok = choose_by_rules(&best, &contested);
    release(&best);
    *plan = best.plan;
    return ok;
}

bool count_choose_under(ways_context *ctx, const problem *question, const count_options *options, measure how,
                        count_plan *plan) {
    count_attempt best = attempt_at(ctx, question, options, how);
    bool ok = choose(&best);
    release(&best);
    *plan = best.plan;
    return ok;
}

bool count_choose(ways_context *ctx, const problem *question, const count_options *options,
                  count_plan *plan) {
    return count_choose_under(ctx, question, options, measure_counting(options->modulus), plan);
}

/* Tells the ledger which sum this is. Methods scale weights in their own ways, so their residues differ. */
static count_ending run(count_method method, count_attempt *attempt, measured *found) {
    const measure *how = &attempt->measure;
    const duty_choice *duties = &how->duties;
    unsigned followed = duties->weights | duties->score << 1 | duties->statistic << 2 | duties->averaged << 3;
    if (attempt->options->ledger)
        attempt->options->ledger->pass = measure_is_count(how) && !followed
                                             ? 0
                                             : (uint64_t)method << 16 | (uint64_t)how->kind << 8 | followed;
    count_ending ending = METHODS[method].run(attempt, found);
    if (ending != RUN_DECLINED)
        context_tell_run(attempt->ctx, METHODS[method].name, attempt->plan.states);
    return ending;
}

bool count_under(ways_context *ctx, const problem *question, const count_options *options, measure how,
                 measured *found) {
    assert(how.modulus == options->modulus);
    measured_reset(found);
    count_attempt best = attempt_at(ctx, question, options, how);
    /* Routes that no formula counts have no rival, and are planned as the map is read. */
    bool by_map = question->model->family == FAMILY_PATHS;
    bool by_formula = options->method == METHOD_AUTO || options->method == METHOD_TOTALS;
    count_ending ending =
        (by_map ? !by_formula || prefer(METHOD_TOTALS, &best) : choose(&best))
            ? run(by_map && !best.plan.applies ? METHOD_PATHS : best.plan.method, &best, found)
            : RUN_FAILED;
    release(&best);
    assert((ending == RUN_FAILED) != context_ok(ctx));
    if (ending != RUN_DECLINED)
        return ending == RUN_DONE;
    count_options plain = {options->modulus, METHOD_SWEEP, options->ledger};
    return options->method == METHOD_AUTO ? count_under(ctx, question, &plain, how, found)
                                          : refuse_forced(&best);
}

bool count_problem(ways_context *ctx, const problem *question, const count_options *options, mpz_t answer) {
    measured found;
    measured_init(&found);
    bool ok = count_under(ctx, question, options, measure_counting(options->modulus), &found);
    mpz_swap(answer, mpq_numref(found.sum));
    measured_clear(&found);
    return ok;
}
