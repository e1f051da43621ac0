/* The machine is made for a very long member of the family, whose head and tail serve every member. */
#include "count/series/strip.h"

#include "count/costs.h"
#include "count/count.h"
#include "count/far/closure.h"
#include "count/routes/far.h"
#include "count/series/weighted.h"

#include <assert.h>
#include <math.h>

/* A series looks for a closure once it has swept so many turns, and again at each fourfold length. Beyond a
 * few branches, it gives up on one that costs more than sweeping would. */
enum { FIRST_CLOSURE = 16, FREE_BRANCHES = 1 << 18, LONGEST_SERIES = 1 << 22 };

/* How a series has fared against counting each term on its own. Starts as {0}. */
typedef struct {
    double terms; /* so far */
    int64_t last_k;
    double alone_seconds; /* for the last term that was counted so */
    double lost_seconds;  /* that the series had when it last lost */
} race_record;

struct strip_series {
    ways_context *ctx;
    problem *member;
    growth grows;
    race_record race;
    order sweep;
    zone body; /* the lines that the member has beyond those of term 0 */
    uint64_t modulus;
    sweeper run;
    chain *links;
    int64_t links_from, next_closure; /* the term that the chain starts at; and that at which to seek one */
    integers terms, finish;           /* finish is by the diagram's numbers */
    word_list faults, fresh;
    LIST(uint8_t) finish_known;
    bool must_close; /* it is of no use without a chain */
    bool started;
    bool stalled; /* by a fault */
};

/* Takes it back to before its start. */
static void forget_work(strip_series *series) {
    ways_context *ctx = series->ctx;
    sweep_close(&series->run);
    if (series->links)
        chain_free(ctx, series->links);
    integers_free(ctx, &series->terms);
    integers_free(ctx, &series->finish);
    LIST_FREE(ctx, &series->faults, &series->fresh, &series->finish_known);
    series->run = (sweeper){.ctx = ctx};
    series->links = NULL;
    series->links_from = 0;
    series->next_closure = FIRST_CLOSURE;
    series->started = series->stalled = false;
}

void strip_series_free(strip_series *series) {
    if (!series)
        return;
    forget_work(series);
    problem_free(series->ctx, series->member);
    memory_free(series->ctx, series);
}

static bool is_weighted(const strip_series *series) {
    return series->member->model->weights.count > 0;
}

static bool start_constant(strip_series *series) {
    series->links = chain_new(series->ctx, 1, series->modulus);
    if (!series->links)
        return false;
    mpz_set_ui(series->links->finish[0], series->modulus != 1);
    mpz_ptr count = series->links->start[0];
    return is_weighted(series) ? weighted_whole_sum(series->ctx, series->member, count)
                               : count_problem(series->ctx, series->member,
                                               &(count_options){.modulus = series->modulus}, count);
}

static bool start(strip_series *series) {
    const growth *grows = &series->grows;
    series->started = true;
    if (!grows->lines || !series->sweep.width)
        return start_constant(series);
    if (series->member->model->family == FAMILY_PATHS) {
        series->links = paths_chain(series->ctx, series->member, &series->sweep, series->body, grows->lines,
                                    series->modulus);
        return series->links != NULL;
    }
    if (is_weighted(series)) {
        assert(series->modulus == EXACT);
        series->links = weighted_chain(series->ctx, series->member, grows->by_columns, series->body.first,
                                       series->body.end, grows->lines);
        return series->links != NULL;
    }
    sweep_options options =
        sweep_usual(series->member, grows->by_columns, false, measure_counting(series->modulus));
    options.most_at_end = series->must_close ? (double)CLOSURE_UNLIMITED.most_states : 0;
    options.open_ended = options.shape.any_length = true;
    options.policy = DIAGRAM_KEPT;
    return sweep_open(series->ctx, &series->run, series->member, options) &&
           sweep_to(&series->run, series->body.first) && sweep_number_states(&series->run);
}

strip_series *strip_series_new(ways_context *ctx, const problem *question, size_t parameter_index,
                               const growth *grows, int64_t n, uint64_t modulus) {
    strip_series *series = memory_new(ctx, 1, sizeof *series);
    if (!series)
        return NULL;
    int64_t steps = MAX((GROWTH_FAR - n) / grows->step, 1);
    *series = (strip_series){.ctx = ctx,
                             .body = {grows->head, grows->head + steps * grows->lines},
                             .grows = *grows,
                             .modulus = modulus,
                             .run = {.ctx = ctx},
                             .next_closure = FIRST_CLOSURE};
    series->member = problem_with(ctx, question, parameter_index, n + steps * grows->step);
    if (series->member) {
        series->sweep = order_of(series->member, grows->by_columns);
        return series;
    }
    strip_series_free(series);
    return NULL;
}

/* Sets series->links if the states close. *fault is then a faulty state that some term ends in, or NO_ID. */
static bool close_series(strip_series *series, closure_limits limits, uint32_t *fault_state) {
    closure found;
    word_list faults = {0};
    *fault_state = NO_ID;
    bool ok = closure_find(&series->run, series->grows.lines, limits, &found);
    if (ok && found.outcome == CLOSED) {
        ok = LIST_RESERVE(series->ctx, &faults, found.states) &&
             closure_finish(&series->run, series->body.end, found.numbers.at, found.states,
                            found.links->finish, faults.at);
        for (size_t k = 0; ok && k < found.states; k++)
            *fault_state = MIN(*fault_state, faults.at[k]);
        if (ok && *fault_state == NO_ID)
            SWAP(series->links, found.links);
    }
    series->links_from = (series->run.next.line - series->body.first) / series->grows.lines;
    LIST_FREE(series->ctx, &faults);
    closure_free(series->ctx, &found);
    return ok;
}

chain *strip_chain(ways_context *ctx, const problem *question, size_t parameter_index, const growth *grows,
                   int64_t n, uint64_t modulus) {
    strip_series *series = strip_series_new(ctx, question, parameter_index, grows, n, modulus);
    if (!series)
        return NULL;
    chain *links = NULL;
    uint32_t fault_state;
    series->must_close = true;
    if (start(series) && !series->links && close_series(series, CLOSURE_UNLIMITED, &fault_state) &&
        !series->links)
        (void)(fault_state == NO_ID ? closure_refuse(ctx, series->run.compiled)
                                    : diagram_fail(series->run.states, fault_state));
    if (context_ok(ctx))
        SWAP(links, series->links);
    strip_series_free(series);
    return links;
}

static bool finish_fresh_states(strip_series *series) {
    ways_context *ctx = series->ctx;
    const sweeper *run = &series->run;
    series->fresh.count = 0;
    size_t size = diagram_size(run->states);
    if (!LIST_RESERVE(ctx, &series->finish_known, size) ||
        !LIST_RESERVE(ctx, &series->faults, run->live.count))
        return false;
    for (size_t k = 0; k < run->live.count; k++)
        if (!series->finish_known.at[run->live.at[k]] && !LIST_PUSH(ctx, &series->fresh, run->live.at[k]))
            return false;
    if (!series->fresh.count)
        return true;
    integers found = {0};
    bool ok = integers_resize(ctx, &found, series->fresh.count) &&
              integers_resize(ctx, &series->finish, size) &&
              closure_finish(&series->run, series->body.end, series->fresh.at, series->fresh.count, found.at,
                             series->faults.at) &&
              integers_expect(ctx, &series->finish, (double)integers_bits(&found));
    for (size_t k = 0; ok && k < series->fresh.count; k++) {
        mpz_swap(series->finish.at[series->fresh.at[k]], found.at[k]);
        series->finish_known.at[series->fresh.at[k]] = true;
        series->stalled |= series->faults.at[k] != NO_ID;
    }
    integers_free(ctx, &found);
    return ok;
}

static bool add_term(strip_series *series, mpz_t scratch) {
    sweeper *run = &series->run;
    if (!sweep_to(run, series->body.first + (int64_t)series->terms.count * series->grows.lines) ||
        !finish_fresh_states(series))
        return false;
    mpz_t view;
    mpz_set_ui(scratch, 0);
    for (size_t k = 0; k < run->live.count; k++)
        if (mpz_sgn(series->finish.at[run->live.at[k]]))
            mpz_addmul(scratch, series->finish.at[run->live.at[k]], amounts_number(&run->amount, k, view));
    if (series->modulus != EXACT)
        mpz_fdiv_r_ui(scratch, scratch, series->modulus);
    return series->stalled || integers_push(series->ctx, &series->terms, scratch);
}

/* *known is false if the term is better counted on its own. */
static bool strip_series_term(strip_series *series, int64_t k, mpz_t term, bool *known) {
    uint32_t fault_state;
    if (!series->started && !start(series))
        return false;
    if (!series->links && k >= series->next_closure) {
        closure_limits limits = CLOSURE_UNLIMITED;
        double turn_work =
            (double)series->run.work / (double)series->run.next.line * (double)series->grows.lines;
        limits.most_turns = k / 2;
        limits.most_branches = (size_t)MIN(FREE_BRANCHES + turn_work * (double)k / 4, 1e18);
        series->next_closure = k > INT64_MAX / 4 ? INT64_MAX : 4 * k;
        if (!close_series(series, limits, &fault_state))
            return false;
    }
    *known = true;
    if (series->links && k >= series->links_from)
        return chain_term(series->ctx, series->links, k - series->links_from, CHAIN_BEST, term);
    while (k <= LONGEST_SERIES && !series->stalled && (int64_t)series->terms.count <= k)
        if (!add_term(series, term))
            return false;
    *known = k < (int64_t)series->terms.count;
    if (*known)
        mpz_set(term, series->terms.at[k]);
    return true;
}

/* If the time runs out, it forgets its work, and *known is false. */
static bool term_within(strip_series *series, double seconds, int64_t k, mpz_t term, bool *known) {
    ways_context *ctx = series->ctx;
    double outer = ctx->deadline, own = clock_seconds() + seconds;
    ctx->deadline = outer == 0 ? own : fmin(outer, own);
    bool done = strip_series_term(series, k, term, known);
    ctx->deadline = outer;
    if (done || ctx->status != WAYS_LIMIT || clock_seconds() < own)
        return done;
    context_recover(ctx);
    forget_work(series);
    series->race.lost_seconds = seconds;
    *known = false;
    return true;
}

/* Other methods may beat a series by any factor, and their estimates are rough, so the clock decides. It
 * decides only how a term is found, and never what it is. */
bool strip_series_race(strip_series *series, const problem *question, const count_options *options,
                       double width, int64_t k, mpz_t term, bool *known) {
    race_record *race = &series->race;
    double stride = fmax(fabs((double)(k - race->last_k)), 1) * (double)series->grows.step;
    double share = (width / stride + 1 - race->terms) * SERIES_RACE_SHARE;
    bool first = race->terms++ == 0;
    race->last_k = k;
    if (width == 0 ||
        (series->started && (series->links || k <= 2 * (int64_t)series->terms.count + FIRST_CLOSURE)))
        return strip_series_term(series, k, term, known);
    /* Catching up costs about one term at least, so a smaller share would be wasted. */
    double seconds = SERIES_FREE_SECONDS + (share >= 1 ? share * race->alone_seconds : 0);
    *known = false;
    if (seconds >= SERIES_RETRY_FACTOR * race->lost_seconds && !term_within(series, seconds, k, term, known))
        return false;
    count_plan plan = {0};
    if (*known || (first && !count_choose(series->ctx, question, options, &plan)))
        return *known;
    if (plan.method == METHOD_RECURRENCE || plan.method == METHOD_MATRIX) /* it would make the same chain */
        return strip_series_term(series, k, term, known);
    double began = clock_seconds();
    *known = count_problem(series->ctx, question, options, term);
    race->alone_seconds = clock_seconds() - began;
    return *known;
}
