#include "count/choice/methods.h"

#include "count/eliminate/eliminate.h"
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

typedef struct {
    const char *name;
    unsigned measures; /* a bit for each kind that it serves */
    bool (*plan)(count_attempt *attempt);
    count_ending (*run)(count_attempt *attempt, measured *found);
    void (*release)(count_attempt *attempt);  /* or NULL */
    bool (*foretell)(count_attempt *attempt); /* or NULL */
} method_row;

enum {
    BY_STATISTIC = 1 << MEASURE_KINDS, /* it can also sort the outcomes by the statistic */
    UNSORTED = BY_STATISTIC - 1,
    EVERY_MEASURE = UNSORTED | BY_STATISTIC
};

static const method_row METHODS[METHOD_COUNT] = {
    [METHOD_AUTO] = {.name = "auto"},
    [METHOD_SWEEP] = {"sweep", EVERY_MEASURE, sweep_plan, sweep_run, sweep_release, sweep_foretell},
    [METHOD_SUBSETS] = {"subsets", UNSORTED, subsets_plan, subsets_run, subsets_release, NULL},
    [METHOD_SPLIT] = {"split", UNSORTED, split_consider, split_run, split_release, NULL},
    [METHOD_MATRIX] = {"matrix", UNSORTED, far_plan, far_run, far_release, far_foretell},
    [METHOD_RECURRENCE] = {"recurrence", UNSORTED, far_plan, far_run, far_release, far_foretell},
    [METHOD_PATHS] = {"paths", EVERY_MEASURE, paths_plan, paths_run, NULL, NULL},
    [METHOD_LANES] = {"lanes", UNSORTED & ~(1U << MEASURE_WEIGHT_EXACT | 1U << MEASURE_BEST_WEIGHT),
                      lanes_plan, lanes_run, lanes_release, lanes_foretell},
    [METHOD_ELIMINATE] = {"eliminate", EVERY_MEASURE, eliminate_plan, eliminate_run, eliminate_release, NULL},
    [METHOD_MOTZKIN] = {"motzkin", 1 << MEASURE_EXACT | 1 << MEASURE_RESIDUE, motzkin_plan, motzkin_run,
                        motzkin_release, NULL},
    [METHOD_MATES] = {"mates", UNSORTED, mates_plan, mates_run, mates_release, NULL},
    [METHOD_REGIONS] = {"regions", UNSORTED, regions_plan, regions_run, regions_release, NULL},
    [METHOD_TOTALS] = {"totals", UNSORTED, totals_plan, totals_run, totals_release, NULL},
    [METHOD_PERMUTATIONS] = {"permutations", EVERY_MEASURE, permutations_plan, permutations_run,
                             permutations_release, NULL},
    [METHOD_SEARCH] = {"search", 1 << MEASURE_EXACT | 1 << MEASURE_RESIDUE, search_plan, search_run,
                       search_release, NULL},
};

const char *method_name(count_method method) {
    return METHODS[method].name;
}

/* These take the states apart, or the cells, and a partition of the frontier has no parts. */
bool method_is_ruled_out(count_method method, const problem *question) {
    return question->model->connects &&
           (method == METHOD_SUBSETS || method == METHOD_SPLIT || method == METHOD_LANES);
}

/* The long side, unless joining its ends would cost more states than the other way round. */
static bool usual_direction(const problem *question) {
    const model *parsed = question->model;
    double by_rows = (double)question->columns * (parsed->wrap_rows ? 2 : 1);
    double by_columns = (double)question->rows * (parsed->wrap_columns ? 2 : 1);
    return parsed->family != FAMILY_SEQUENCE && by_columns < by_rows;
}

count_attempt attempt_at(ways_context *ctx, const problem *question, const count_options *options,
                         measure how) {
    return (count_attempt){ctx,     question,
                           options, method_name(options->method),
                           how,     .plan.by_columns = usual_direction(question)};
}

void attempt_turn_to(count_method method, const count_attempt *like, count_attempt *attempt) {
    attempt_release(attempt);
    *attempt = (count_attempt){
        like->ctx,    like->question, like->options,
        like->wanted, like->measure,  .plan = {.method = method, .by_columns = like->plan.by_columns}};
}

bool attempt_plan_by(count_method method, const count_attempt *like, count_attempt *attempt) {
    attempt_turn_to(method, like, attempt);
    unsigned needed = 1U << like->measure.kind | (like->measure.duties.statistic ? BY_STATISTIC : 0);
    return (METHODS[method].measures & needed) != needed || method_is_ruled_out(method, like->question) ||
           METHODS[method].plan(attempt);
}

bool attempt_foretell(count_attempt *attempt) {
    const method_row *row = &METHODS[attempt->plan.method];
    return !row->foretell || !attempt->kept || row->foretell(attempt);
}

/* Tells the ledger which sum this is. Methods scale weights in their own ways, so their residues differ. */
count_ending attempt_run(count_attempt *attempt, measured *found) {
    count_method method = attempt->plan.method;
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

void attempt_release(count_attempt *attempt) {
    if (attempt->kept)
        METHODS[attempt->plan.method].release(attempt);
    attempt->kept = NULL;
}

bool attempt_refuse(const count_attempt *attempt) {
    return fail_with(attempt->ctx, WAYS_LIMIT, "the method `%s` does not apply%s%s\nleave --method out",
                     attempt->wanted, attempt->obstacle ? ": " : " to this model at this size",
                     attempt->obstacle ? attempt->obstacle : "");
}
