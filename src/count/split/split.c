/* Lays out the course of a count, and runs it once for a modulus, or once for each of enough primes. */
#include "count/split/split.h"

#include "algebra/crt.h"

#include "count/costs.h"
#include "count/split/priced.h"
#include "count/split/symmetry/clauses.h"
#include "count/split/symmetry/mirror.h"
#include "count/split/symmetry/torus.h"
#include "count/split/symmetry/trace.h"

#include <math.h>

/* Measured: with fewer states, a fold saves less than its blocks waste. */
static const double LEAST_FOLDED_STATES = 1e5;

/* A shorter sweep has no need of snapshots, nor of other processes. */
static const double LONG_SWEEP_SECONDS = 1;

/* The halves of a board that needs more would take seconds to list. */
static const double UNLISTED_BYTES = 1e12;

typedef struct {
    ways_context *ctx;
    const count_options *options;
    const measure *how;
    split_tactics *tactics;
    int64_t each_up_to; /* every total to this is asked for; or -1 for the tally's own range */
    unrolled_problem longer;
    pass_planner planner;
    pass_schedule plan;
    runner run;
} course;

/* The answer is the terms of a window, all outcomes, or all outcomes less the terms. */
typedef struct {
    bool all;
    term_window window; /* none if its end is 0 */
    size_t terms;       /* that a sweep must keep */
} request;

static request request_for(const course *job) {
    const tally *total = machine_tally(job->planner.front.compiled);
    if (!total)
        return (request){.all = true, .terms = 1};
    pass_totals range = pass_schedule_totals(&job->plan);
    bool each = job->each_up_to >= 0;
    int64_t least = each ? range.least : MAX(total->least, range.least);
    int64_t most = MIN(each ? job->each_up_to : total->most, range.most);
    if (least > most)
        return (request){.all = each, .terms = 1};
    request asked = {each, {(size_t)(least - range.least), (size_t)(most - range.least) + 1}, 1};
    if (!each && most == range.most && asked.window.first < range.terms)
        asked = (request){true, {0, asked.window.first}, 1};
    asked.terms = MAX(1, MIN(asked.window.end, range.terms));
    return asked;
}

/* What the lines from the fork on would cost without the mirror, by the last that is known. */
static double straight_seconds(const course *job, int64_t fork) {
    const pass_list *trunk = &job->plan.trunk;
    double line = trunk->count < 2 ? 0 : passes_seconds(&(pass_list){trunk->at + trunk->count - 2, 2, 2});
    return line * (double)((int64_t)job->planner.line_kinds.count - fork);
}

/* Whether the most that the mirror can save repays compiling its ends. It reckons with two cores whatever
 * there are, so that a snapshot serves any number. */
static bool mirror_may_pay(const course *job, const mirror *twin) {
    const pass_list *trunk = &job->plan.trunk;
    pass *const *end = trunk->count < 2 ? NULL : trunk->at + trunk->count;
    double transitions = end ? (double)(end[-1]->transitions + end[-2]->transitions) : 0;
    double runs = job->planner.sweeps * (double)request_for(job).terms / 2;
    return job->tactics->shortcuts == SHORTCUTS_ALL || twin->unmarked ||
           straight_seconds(job, twin->fork) * runs >
               2 * (double)twin->near_kinds.count * transitions * TRANSITION_SECONDS;
}

static bool mirror_pays(const course *job, const layout *forked, int64_t fork) {
    const pass_schedule *plan = &job->plan;
    request asked = request_for(job);
    double ends = passes_seconds(&plan->near_end) + passes_seconds(&plan->far_end);
    const layout *joined = plan->near_end.count ? plan->near_end.at[plan->near_end.count - 1]->after : forked;
    double join = join_seconds(joined, asked.terms, asked.window);
    return runner_bytes(plan, measure_lanes(job->how), asked.terms) <= (double)memory_available(job->ctx) &&
           (job->tactics->shortcuts == SHORTCUTS_ALL ||
            ends + join / (double)asked.terms < straight_seconds(job, fork));
}

/* Takes the trunk to the last line, after which there is one state or none. */
static bool lay_rest(course *job, int64_t first_line, const layout *shape) {
    pass_schedule *plan = &job->plan;
    plan->mirrored = plan->trunk_is_far_end = false;
    plan->near_end.count = plan->far_end.count = 0;
    return planner_add_lines(&job->planner, first_line, (int64_t)job->planner.line_kinds.count, &shape,
                             &plan->trunk) &&
           (!shape->patches || LIST_PUSH(job->ctx, &plan->sweeps, (endpoints){.times = 1}));
}

static bool lay_straight(course *job, bool seeks_mirror, folding folds) {
    pass_planner *planner = &job->planner;
    mirror twin = {0};
    bool mirrored = seeks_mirror && mirror_find(planner, folds, &twin);
    int64_t fork = mirrored ? twin.fork : 0;
    const layout *shape = job->plan.first = planner->start;
    bool ok = context_ok(job->ctx) && planner_add_lines(planner, 0, fork, &shape, &job->plan.trunk);
    mirrored = ok && mirrored && mirror_may_pay(job, &twin) &&
               mirror_add_ends(planner, &twin, shape, &job->plan) && mirror_pays(job, shape, fork);
    LIST_FREE(job->ctx, &twin.near_kinds, &twin.far_kinds);
    job->tactics->mirrored = mirrored;
    job->tactics->unmarked = mirrored && twin.unmarked;
    job->tactics->folded = planner->folded.words;
    return ok && context_ok(job->ctx) && (mirrored || lay_rest(job, fork, shape));
}

static folding folding_for(const split_tactics *tactics, const count_plan *plan) {
    if (tactics->shuns_stencils)
        return FOLD_NEVER;
    return tactics->shortcuts == SHORTCUTS_ALL   ? FOLD_ALWAYS
           : plan->states >= LEAST_FOLDED_STATES ? FOLD_IF_IT_PAYS
                                                 : FOLD_NEVER;
}

static bool lay_course(course *job, const problem *question, const count_plan *plan) {
    ways_context *ctx = job->ctx;
    double sweeps = split_sweeps(question, job->how);
    double proof = (double)question->rows * (double)question->columns * PROOF_SECONDS;
    bool shortcuts = job->tactics->shortcuts == SHORTCUTS_ALL ||
                     (job->tactics->shortcuts == SHORTCUTS_THAT_PAY && plan->seconds > 4 * proof);
    job->tactics->unrolled = job->tactics->shortcuts != SHORTCUTS_NONE &&
                             torus_plan(ctx, question, job->how, plan->by_columns, sweeps, &job->longer,
                                        &job->planner, &job->plan);
    if (job->tactics->unrolled || !context_ok(ctx))
        return context_ok(ctx);
    planner_close(&job->planner);
    pass_schedule_free(ctx, &job->plan);
    machine_options options = frontier_options(question, job->how, plan->by_columns);
    options.marks_blocked = job->tactics->only_small;
    if (!planner_open(ctx, &job->planner, question, job->how, options, sweeps))
        return false;
    if (job->tactics->keeps_no_programs)
        job->planner.program_bytes = 0;
    job->planner.stages_all = job->tactics->stages_all;
    if (!job->tactics->only_small)
        return lay_straight(job, shortcuts, folding_for(job->tactics, plan));
    job->planner.front.most_states = SMALL_HALF_STATES;
    return lay_straight(job, false, FOLD_NEVER) &&
           passes_seconds(&job->plan.trunk) * sweeps < TRIAL_WORK * SWEEP_FIND_SECONDS;
}

/* The estimate refuses what is far too large even to list; anything nearer is measured. */
static bool course_open(course *job, const problem *question, const count_plan *plan) {
    if (plan->bytes > UNLISTED_BYTES && !memory_fits(job->ctx, plan->bytes))
        return false;
    if (lay_course(job, question, plan))
        return runner_open(&job->run, &job->planner, &job->plan, measure_lanes(job->how),
                           request_for(job).terms);
    if (context_ok(job->ctx)) /* no other method would do with less */
        memory_fits(job->ctx, plan->bytes);
    return false;
}

static void course_close(course *job, bool finished) {
    job->tactics->obstacle = !finished && context_ok(job->ctx) ? job->planner.front.obstacle : NULL;
    runner_close(&job->run);
    pass_schedule_free(job->ctx, &job->plan);
    planner_close(&job->planner);
}

typedef struct {
    runner *run;
    request asked;
    bool each;                  /* every term of the window is an answer, and not only their sum */
    uint64_t *terms;            /* room for them */
    double first_done;          /* the progress before the first residue */
    bool may_share, must_share; /* the early lines */
    size_t last_index;          /* of the residue before, plus 1 */
} residue_job;

/* A long count with a ledger first sweeps for one prime alone. So it gets on however often it is stopped,
 * and the gap before its second prime tells how many processes take turns at the primes. */
static bool share_when_due(residue_job *work, size_t index, size_t count) {
    size_t gap = work->last_index ? index + 1 - work->last_index : 0;
    work->last_index = index + 1;
    if (!work->may_share ||
        (!gap && work->run->book && passes_seconds(&work->run->plan->trunk) > LONG_SWEEP_SECONDS))
        return true;
    work->may_share = false;
    double processes = (double)MAX(gap, 1);
    return runner_share_lines(work->run, ceil((double)(count - index) / processes), processes,
                              work->must_share);
}

static bool work_out_residues(void *argument, uint64_t modulus, size_t index, size_t count,
                              uint64_t *residues) {
    residue_job *work = argument;
    runner *run = work->run;
    term_window window = work->asked.window;
    uint64_t all = 0, inside = 0;
    double share = (1 - work->first_done) / (double)count;
    run->done = work->first_done + share * (double)index;
    run->share = share / (work->asked.all + (window.end > 0));
    if (!share_when_due(work, index, count))
        return false;
    if (work->each)
        return runner_residues(run, modulus, window, residues);
    if ((work->asked.all && !runner_residues(run, modulus, ALL_GAINS, &all)) ||
        (window.end && !runner_residues(run, modulus, window, work->terms)))
        return false;
    for (size_t k = 0; k < window.end - window.first; k++)
        inside = mod_add(inside, work->terms[k], modulus);
    *residues = work->asked.all ? mod_add(all, (modulus - inside) % modulus, modulus) : inside;
    return true;
}

/* Sets one answer; or with `each`, one for every term of a window that begins at 0. */
static bool count_request(course *job, request asked, bool each, mpz_ptr answers) {
    mpz_set_ui(answers, 0);
    if (!asked.all && !asked.window.end)
        return true;
    residue_job work = {&job->run, asked, each,
                        .terms = memory_new(job->ctx, asked.window.end + 1, sizeof *work.terms)};
    crt_task task = {job->options->modulus, PRIME_BITS,        .answers = each ? asked.window.end : 1,
                     job->run.book,         work_out_residues, &work};
    job->run.done = 0;
    job->run.share = 1 / job->planner.sweeps;
    bool ok =
        work.terms && (task.modulus != EXACT ||
                       runner_bound(&job->run, asked.all ? ALL_GAINS : asked.window, &task.answer_bits));
    work.first_done = job->run.done;
    work.may_share = task.modulus == EXACT && job->planner.front.gains == GAINS_NONE &&
                     job->tactics->shortcuts != SHORTCUTS_NONE;
    work.must_share = job->tactics->shortcuts == SHORTCUTS_ALL;
    ok = ok && crt_solve(job->ctx, &task, answers);
    job->tactics->shared_lines = job->run.early.lines;
    memory_free(job->ctx, work.terms);
    return ok;
}

static course course_for(ways_context *ctx, const count_options *options, const measure *how,
                         split_tactics *tactics, int64_t each) {
    return (course){
        ctx, options, how, tactics, each, .planner = {.front.ctx = ctx, .layouts.ctx = ctx}, .run.ctx = ctx};
}

bool split_count_by(ways_context *ctx, const problem *question, const count_options *options,
                    const measure *how, const count_plan *plan, split_tactics *tactics, measured *found) {
    tactics->traced = tactics->shortcuts != SHORTCUTS_NONE && !tactics->shuns_stencils &&
                      plan->bytes <= UNLISTED_BYTES &&
                      trace_count(ctx, question, options, how, plan->by_columns, &tactics->unmarked,
                                  mpq_numref(found->sum));
    if (tactics->traced || !context_ok(ctx))
        return tactics->traced;
    tactics->unmarked = false;
    course job = course_for(ctx, options, how, tactics, -1);
    bool ok = course_open(&job, question, plan);
    job.run.book = options->ledger;
    ok = ok && (measure_is_count(how) ? count_request(&job, request_for(&job), false, mpq_numref(found->sum))
                                      : priced_run(&job.run, found, &tactics->score_bytes));
    pass_totals work = ok ? pass_schedule_totals(&job.plan) : (pass_totals){0};
    tactics->numbers = (double)work.patches * LANES * LANES;
    tactics->additions = work.additions * LANES;
    tactics->bytes_passed = work.moved * LANES * (double)lane_slot_bytes(LANE_NARROW);
    course_close(&job, ok);
    return ok;
}

bool split_try(count_attempt *attempt) {
    order sweep = order_of(attempt->question, attempt->plan.by_columns);
    if (!split_serves(attempt->question, &attempt->measure) || sweep.lines_wrap ||
        sweep.width < NARROWEST_SMALL_SPLIT || sweep.lines > LONGEST_SMALL_SPLIT)
        return true;
    measured *found = attempt->kept = memory_new(attempt->ctx, 1, sizeof *found);
    if (!found)
        return false;
    measured_init(found);
    split_tactics tactics = {SHORTCUTS_NONE, .only_small = true};
    count_options unrecorded = {attempt->options->modulus, METHOD_SPLIT, NULL};
    attempt->plan.applies = attempt->plan.finished = split_count_by(
        attempt->ctx, attempt->question, &unrecorded, &attempt->measure, &attempt->plan, &tactics, found);
    attempt->plan.states = tactics.numbers;
    attempt->plan.bytes = tactics.numbers * sizeof(uint64_t);
    return context_ok(attempt->ctx);
}

void split_release(count_attempt *attempt) {
    measured_clear(attempt->kept);
    memory_free(attempt->ctx, attempt->kept);
}

count_ending split_run(count_attempt *attempt, measured *found) {
    if (attempt->plan.finished) {
        measured *kept = attempt->kept;
        mpq_swap(found->sum, kept->sum);
        mpq_swap(found->error, kept->error);
        found->exponent = kept->exponent;
        found->reached = kept->reached;
        found->best = kept->best;
        return RUN_DONE;
    }
    split_tactics tactics = {0};
    bool ok = split_count_by(attempt->ctx, attempt->question, attempt->options, &attempt->measure,
                             &attempt->plan, &tactics, found);
    attempt->obstacle = tactics.obstacle;
    return ok ? RUN_DONE : tactics.obstacle ? RUN_DECLINED : RUN_FAILED;
}

static bool count_totals(course *job, int64_t most, mpz_t *by_total) {
    if (job->planner.front.gains != GAINS_TALLY)
        return frontier_give_up(&job->planner.front, "its total cannot be kept apart from the states");
    term_window window = request_for(job).window;
    for (int64_t t = 0; t <= most; t++)
        mpz_set_ui(by_total[t], 0);
    if (!count_request(job, (request){.all = true}, false, by_total[most + 1]) ||
        (window.end && !count_request(job, (request){.window = window}, true,
                                      by_total[pass_schedule_totals(&job->plan).least])))
        return false;
    for (int64_t t = 0; t <= most; t++)
        mpz_sub(by_total[most + 1], by_total[most + 1], by_total[t]);
    if (job->options->modulus != EXACT)
        mpz_fdiv_r_ui(by_total[most + 1], by_total[most + 1], job->options->modulus);
    return true;
}

bool split_count_totals(ways_context *ctx, const problem *question, const count_options *options,
                        const count_plan *plan, int64_t most, mpz_t *by_total) {
    split_tactics tactics = {0};
    measure how = measure_counting(options->modulus);
    course job = course_for(ctx, options, &how, &tactics, most);
    bool ok = course_open(&job, question, plan) && count_totals(&job, most, by_total);
    course_close(&job, ok);
    return ok;
}
