/* Each method estimates its own cost, and the cheapest wins. The states of a plain sweep cannot be foretold,
 * so it is tried for a small share of the time that the best other method would take. */
#include "count/choose.h"

#include "count/far/far.h"
#include "count/routes/paths.h"
#include "count/split/split.h"
#include "count/subsets/subsets.h"
#include "count/sweep/sweep.h"

#include <math.h>

/* Measured: a sweep follows about so many new edges in two milliseconds, which is what the other methods
 * take to make their plans. */
enum { TRIAL_WORK = 1 << 14, NARROWEST_SPLIT = 4, WIDEST_SPLIT = 256, WIDEST_TURNED = 1 << 12 };
static const double NEW_EDGE_SECONDS = 1e-7, KNOWN_EDGE_SECONDS = 5e-9, LIMB_SECONDS = 1.5e-9,
                    BYTES_FOR_A_STATE = 80;

/* A sweep that looks cheaper than another method gets a share of that one's time to show it. The split
 * frontier also counts states that cannot occur, so against it the sweep is more often right. */
static const double TRIAL_SHARE = 0.05, HOPEFUL_SHARE = 0.15, LONGEST_TRIAL = 0.5;

/* The long side, unless joining its ends would cost more states than the other way round. */
static bool usual_direction(const problem *question) {
    const model *parsed = question->model;
    double by_rows = (double)question->columns * (parsed->wrap_rows ? 2 : 1);
    double by_columns = (double)question->rows * (parsed->wrap_columns ? 2 : 1);
    return parsed->family != FAMILY_SEQUENCE && by_columns < by_rows;
}

typedef struct {
    count_plan plan;
    double cells_done;
    bool answered;
} trial;

static void extrapolate(const sweeper *run, trial *tried) {
    const order *sweep = machine_order(run->rules);
    double width = (double)sweep->width, cells = (double)sweep->lines * width;
    tried->cells_done = fmax((double)run->next.line * width + (double)run->next.offset, 1);
    /* Within the first line, the states are still multiplying with each cell. */
    double states = pow((double)MAX(run->peak, 1), fmax(width / tried->cells_done, 1));
    double repeating = machine_zones(run->rules)->repeating.count ? 1 : 0,
           edges_each = fmax(2 * states, (double)run->work / tried->cells_done);
    double new_cells = repeating ? fmin(cells, 4 * width) : cells;
    tried->plan.states = states;
    tried->plan.seconds =
        edges_each * (new_cells * NEW_EDGE_SECONDS + (cells - new_cells) * KNOWN_EDGE_SECONDS);
    double totals = !run->measure.tallied ? 1 : fmax(fmin((double)run->measure.cap, cells) / 2, 1);
    double limbs =
        run->measure.modulus == EXACT ? 2 + cells / 200 : 1; /* a third of a bit for each cell, on average */
    tried->plan.seconds += edges_each * cells * (totals * limbs - 1) * LIMB_SECONDS;
    tried->plan.bytes = states * (BYTES_FOR_A_STATE + 2 * totals * limbs * sizeof(uint64_t));
    tried->plan.at_least = run->next.line < sweep->lines && run->next.line <= run->peak_line + 1;
}

static bool try_sweep(ways_context *ctx, const problem *question, uint64_t modulus, bool by_columns,
                      size_t work, mpz_t answer, trial *tried) {
    *tried = (trial){.plan = {.applies = true, .method = METHOD_SWEEP, .by_columns = by_columns}};
    sweeper run;
    bool unsure = false,
         ok = sweep_open(ctx, &run, question, sweep_shape(question, by_columns, true), modulus);
    run.most_work = work;
    int64_t lines = order_of(question, by_columns).lines;
    ok = ok && sweep_to(&run, lines);
    if (ok && run.next.line == lines) {
        ok = sweep_check_faults(&run, &unsure) && (unsure || sweep_answer(&run, answer));
        tried->answered = ok && !unsure;
    }
    if (ok)
        extrapolate(&run, tried);
    sweep_close(&run);
    return ok;
}

/* Rules that only run one way, such as those on rows, may leave nearly no states the other way round. */
static bool try_both_ways(ways_context *ctx, const problem *question, uint64_t modulus, mpz_t answer,
                          trial *tried) {
    bool by_columns = usual_direction(question);
    if (!try_sweep(ctx, question, modulus, by_columns, TRIAL_WORK, answer, tried))
        return false;
    if (tried->answered || question->model->family == FAMILY_SEQUENCE ||
        order_of(question, !by_columns).width > WIDEST_TURNED ||
        tried->plan.seconds < 10 * TRIAL_WORK * NEW_EDGE_SECONDS)
        return true;
    trial turned;
    if (!try_sweep(ctx, question, modulus, !by_columns, TRIAL_WORK, answer, &turned))
        return false;
    if (turned.answered ||
        (turned.cells_done > 2 * tried->cells_done && turned.plan.seconds < tried->plan.seconds))
        *tried = turned;
    return true;
}

static bool choose_forced(ways_context *ctx, const problem *question, const count_options *options,
                          count_plan *plan) {
    bool by_columns = usual_direction(question), ok = true;
    *plan = (count_plan){0};
    if (options->method == METHOD_SUBSETS)
        ok = subsets_plan(ctx, question, options, by_columns, plan);
    else if (options->method == METHOD_SPLIT)
        ok = split_plan(ctx, question, options, plan);
    else if (options->method != METHOD_PATHS)
        ok = far_plan(ctx, question, options, by_columns, plan);
    return ok && (plan->applies ||
                  fail_with(ctx, WAYS_LIMIT,
                            "the method `%s` does not apply to this model at this size\nleave --method out",
                            count_method_name(options->method)));
}

/* The best of the methods that can foretell their cost. */
static bool best_rival(ways_context *ctx, const problem *question, const count_options *options,
                       const count_plan *swept, count_plan *rival) {
    if (!subsets_plan(ctx, question, options, swept->by_columns, rival))
        return false;
    if (rival->applies && rival->bytes <= (double)memory_available(ctx))
        return true;
    rival->applies = false;
    int64_t narrow = MIN(question->rows, question->columns);
    return question->model->family == FAMILY_SEQUENCE || narrow < NARROWEST_SPLIT || narrow > WIDEST_SPLIT ||
           split_plan(ctx, question, options, rival);
}

/* `far` has more states than it could list quickly, so it borrows the other plan's estimate of them. */
static void consider_far(const problem *question, uint64_t modulus, count_plan far, count_plan *plan) {
    order sweep = order_of(question, far.by_columns);
    far.states = fmax(plan->states, far.states);
    far.seconds = far_seconds(question, &far, modulus);
    far.bytes = far.states * BYTES_FOR_A_STATE * (double)sweep.width;
    if (far.seconds < plan->seconds || sweep.lines > (int64_t)1 << 32)
        *plan = far;
}

static bool choose_among_large(ways_context *ctx, const problem *question, const count_options *options,
                               mpz_t answer, trial *tried) {
    count_plan rival;
    if (!best_rival(ctx, question, options, &tried->plan, &rival) || !rival.applies)
        return context_ok(ctx);
    bool promising = tried->plan.seconds < rival.seconds;
    double work =
        fmin(rival.seconds * (rival.method == METHOD_SPLIT ? HOPEFUL_SHARE : TRIAL_SHARE), LONGEST_TRIAL) /
        NEW_EDGE_SECONDS;
    if (promising && work > 2 * TRIAL_WORK &&
        !try_sweep(ctx, question, options->modulus, tried->plan.by_columns, (size_t)work, answer, tried))
        return false;
    double cells = (double)question->rows * (double)question->columns;
    bool well_on = tried->cells_done > cells / 3 && tried->plan.seconds < rival.seconds;
    if (!tried->answered && !well_on)
        tried->plan = rival;
    return true;
}

bool choose_method(ways_context *ctx, const problem *question, const count_options *options, count_plan *plan,
                   mpz_t answer, bool *answered) {
    *answered = false;
    *plan = (count_plan){.applies = true, .method = METHOD_SWEEP, .states = 1};
    if (question->model->family == FAMILY_PATHS)
        return paths_plan(ctx, question, options, plan);
    if (!question->rows || !question->columns)
        return true;
    if (options->method != METHOD_AUTO && options->method != METHOD_SWEEP)
        return choose_forced(ctx, question, options, plan);
    count_plan far = {0};
    if (options->method == METHOD_AUTO && !far_plan(ctx, question, options, usual_direction(question), &far))
        return false;
    if (far.applies && far.seconds >= 0) {
        *plan = far;
        return true;
    }
    trial tried;
    if (!try_both_ways(ctx, question, options->modulus, answer, &tried) ||
        (!tried.answered && options->method == METHOD_AUTO &&
         !choose_among_large(ctx, question, options, answer, &tried)))
        return false;
    *plan = tried.plan;
    *answered = tried.answered;
    if (far.applies && !tried.answered)
        consider_far(question, options->modulus, far, plan);
    return true;
}

bool count_choose(ways_context *ctx, const problem *question, const count_options *options,
                  count_plan *plan) {
    mpz_t unwanted;
    bool answered;
    mpz_init(unwanted);
    bool ok = choose_method(ctx, question, options, plan, unwanted, &answered);
    mpz_clear(unwanted);
    return ok;
}
