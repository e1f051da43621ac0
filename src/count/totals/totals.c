/* Chooses how a form is summed, and whether that beats the other methods. A whole answer comes straight from
 * GMP's binomials if it has few terms, and otherwise from residues. */
#include "count/totals/totals.h"

#include "count/costs.h"
#include "count/totals/changes.h"
#include "count/totals/extremes.h"
#include "count/totals/marks/marks.h"
#include "count/totals/read/shape.h"
#include "count/totals/sum/sums.h"

#include <math.h>

enum { PRIME_BITS = 62, WHOLE_COPIES = 24 };

static const struct {
    sum_effort (*effort)(const totals_form *form, const binomials *table, bool by_series);
    bool (*sum)(sum_run *run);
    bool has_series; /* as a second way */
} SUMS[SHORTCUT_KINDS] = {
    [SHORTCUT_COEFFICIENTS] = {coefficients_effort, coefficients_sum, true},
    [SHORTCUT_SORTED] = {coefficients_effort, coefficients_sum, true},
    [SHORTCUT_DISTINCT] = {distinct_effort, distinct_sum, false},
    [SHORTCUT_CENSUS] = {census_effort, census_sum, false},
    [SHORTCUT_WALK] = {walks_effort, walks_sum, false},
    [SHORTCUT_OBSTACLES] = {obstacles_effort, obstacles_sum, false},
};

typedef struct {
    sum_effort effort;
    bool by_series, by_residues;
    totals_quote quote;
} summing;

struct totals_session {
    ways_context *ctx;
    rule_survey survey;
    totals_form form;
    uint64_t modulus;
    summing way;
    kept_power kept[2];
    binomials table;
};

totals_session *totals_session_new(ways_context *ctx, const model *parsed) {
    bool suits =
        parsed->family == FAMILY_PATHS ? !parsed->on_graph && parsed->map == SIZE_MAX : survey_suits(parsed);
    totals_session *session = suits ? memory_new(ctx, 1, sizeof *session) : NULL;
    if (session)
        session->ctx = session->form.conditions.ctx = ctx;
    return session;
}

void totals_session_free(totals_session *session) {
    if (!session)
        return;
    ways_context *ctx = session->ctx;
    survey_free(ctx, &session->survey);
    form_free(ctx, &session->form);
    binomials_close(&session->table);
    LIST_FREE(ctx, &session->kept[0].base, &session->kept[0].sums, &session->kept[1].base,
              &session->kept[1].sums);
    memory_free(ctx, session);
}

const totals_form *totals_form_of(const totals_session *session) {
    return &session->form;
}

static summing weigh(const totals_session *session, bool by_series) {
    const totals_form *form = &session->form;
    sum_effort effort = SUMS[form->kind].effort(form, &session->table, by_series);
    double rest = effort.seconds + effort.powers * (64 - __builtin_clzll((uint64_t)form->cells | 1)) *
                                       TOTALS_POWER_STEP_SECONDS;
    summing way = {effort, by_series, .quote.bytes = effort.bytes};
    way.quote.seconds = rest + effort.kept_seconds + binomials_seconds(&session->table, effort.wanted, false);
    way.quote.next_target = rest + binomials_seconds(&session->table, effort.wanted, true);
    way.quote.next_size = way.quote.next_target + effort.kept_seconds;
    if (session->modulus != EXACT)
        return way;
    double words = effort.bits / PRIME_BITS + 2;
    double by_residues = words * (way.quote.seconds + TOTALS_PRIME_SECONDS + words * TOTALS_JOIN_SECONDS);
    double whole = effort.needs_modulus ? INFINITY
                                        : effort.seconds + (1 + effort.wanted.count + effort.powers) * words *
                                                               log2(words) * TOTALS_WHOLE_WORD_SECONDS;
    way.by_residues = by_residues < whole;
    way.quote.seconds = way.quote.next_size = way.quote.next_target = fmin(by_residues, whole);
    way.quote.bytes += effort.bits / 8 * WHOLE_COPIES;
    return way;
}

static bool fits(const totals_session *session, const summing *way) {
    return way->quote.seconds < TOTALS_LONGEST_SECONDS &&
           (session->modulus != EXACT || way->effort.bits < TOTALS_MOST_BITS) &&
           (way->quote.bytes < 1 << 20 || way->quote.bytes < (double)memory_available(session->ctx));
}

static bool open_table(totals_session *session) {
    uint64_t modulus = session->modulus == EXACT ? PLANNING_PRIME : session->modulus;
    if (session->table.by.modulus == modulus)
        return true;
    binomials_close(&session->table);
    if (session->modulus == EXACT)
        binomials_open_prime(session->ctx, &session->table, modulus);
    return session->modulus == EXACT || binomials_open(session->ctx, &session->table, modulus);
}

/* Prefers a way that is next to free for many problems, unless it takes much longer for the first. */
static void choose_way(totals_session *session) {
    summing *way = &session->way;
    *way = weigh(session, false);
    way->quote.applies = fits(session, way);
    if (!SUMS[session->form.kind].has_series ||
        (way->quote.applies && way->quote.next_size < NEXT_TO_FREE_SECONDS))
        return;
    summing other = weigh(session, true);
    other.quote.applies = fits(session, &other);
    const kept_power *kept = session->kept;
    double seconds = other.quote.seconds;
    if (session->modulus != EXACT &&
        (kept[0].exponent == session->form.cells || kept[1].exponent == session->form.cells))
        seconds = other.quote.next_target;
    if (other.quote.applies && (!way->quote.applies || seconds < way->quote.seconds))
        *way = other;
}

static bool serves(const measure *how) {
    return !measure_has_best(how) && !how->duties.score && !how->duties.statistic &&
           !how->duties.left_out_count;
}

bool totals_consider(totals_session *session, const problem *question, const measure *how, bool forced,
                     totals_quote *quote) {
    totals_form *form = &session->form;
    *quote = (totals_quote){0};
    session->modulus = how->modulus;
    if (!serves(how) || !form_begin(session->ctx, form, question) ||
        !(question->model->family == FAMILY_PATHS
              ? shape_of_routes(form)
              : shape_of_cells(&session->survey, &how->duties, forced, form)) ||
        !open_table(session))
        return context_ok(session->ctx);
    if (form->picks.count) /* many cases would each wait for the table */
        binomial_prefetch(&session->table, form->cells, form->picks.at->first);
    session->way = (summing){.quote.applies = true};
    if (form->kind != SHORTCUT_NOTHING)
        choose_way(session);
    *quote = session->way.quote;
    if (form->denominator > 1)
        quote->applies &=
            how->modulus == EXACT
                ? form->lines * log2((double)form->denominator) <
                      fmin(TOTALS_MOST_BITS, (double)memory_available(session->ctx) / WHOLE_COPIES)
                : wide_gcd(form->denominator, how->modulus) == 1;
    double limbs =
        how->modulus == EXACT && how->kind != MEASURE_WEIGHT_FLOAT ? 1 + session->way.effort.bits / 128 : 1;
    quote->sweep = form_sweep_seconds(form, limbs);
    quote->rival = form_rival_seconds(form, limbs);
    return context_ok(session->ctx);
}

static bool sum_with(totals_session *session, binomials *table, mpz_t answer) {
    sum_run run = {&session->form, session->way.by_series, .kept = session->kept};
    term_sum_open(session->ctx, &run.sum, table);
    if (table)
        binomials_expect(table, session->way.effort.wanted);
    bool ok = session->form.kind == SHORTCUT_NOTHING || SUMS[session->form.kind].sum(&run);
    term_sum_close(&run.sum, answer);
    return ok && context_ok(session->ctx);
}

static bool sum_modulo_prime(void *job, uint64_t prime, size_t index, size_t count, uint64_t *residue) {
    totals_session *session = job;
    binomials table;
    mpz_t found;
    mpz_init(found);
    binomials_open_prime(session->ctx, &table, prime);
    bool ok = context_poll(session->ctx, "counting", (double)index / (double)count) &&
              sum_with(session, &table, found);
    *residue = mpz_get_ui(found);
    binomials_close(&table);
    mpz_clear(found);
    return ok;
}

static bool sum_exactly(totals_session *session, mpz_t answer) {
    double bits = session->way.effort.bits;
    size_t bytes = (size_t)(bits / 8 * WHOLE_COPIES);
    if (!memory_reserve(session->ctx, bytes))
        return false;
    bool ok =
        session->way.by_residues
            ? crt_solve(session->ctx,
                        &(crt_task){EXACT, PRIME_BITS, bits, 1, NULL, sum_modulo_prime, session}, answer)
            : sum_with(session, NULL, answer);
    memory_release(session->ctx, bytes);
    return ok;
}

count_ending totals_answer(totals_session *session, mpz_t answer) {
    bool ok =
        session->modulus == EXACT ? sum_exactly(session, answer) : sum_with(session, &session->table, answer);
    return ok ? RUN_DONE : context_ok(session->ctx) ? RUN_DECLINED : RUN_FAILED;
}

/* Factorials are tabulated once the binomials would take more products one by one. */
static double table_bytes(const totals_session *session) {
    binomial_demand wanted = session->way.effort.wanted;
    double entries = fmin((double)wanted.top, (double)session->table.by.modulus);
    return !wanted.stepwise && wanted.count * (double)wanted.lesser > 4 * entries ? entries * sizeof(uint64_t)
                                                                                  : 0;
}

/* Whether it applies. */
static bool session_plan(count_attempt *attempt) {
    bool forced = attempt->options->method == METHOD_TOTALS;
    totals_quote quote = {0};
    attempt->kept = totals_session_new(attempt->ctx, attempt->question->model);
    if (!attempt->kept ||
        !totals_consider(attempt->kept, attempt->question, &attempt->measure, forced, &quote))
        return false;
    attempt->plan.applies =
        quote.applies && (forced || (quote.sweep > BRIEFEST_SWEEP_SECONDS && quote.seconds < quote.rival));
    attempt->plan.states = 1;
    attempt->plan.seconds = quote.seconds;
    attempt->plan.bytes = quote.bytes + table_bytes(attempt->kept);
    return attempt->plan.applies;
}

bool totals_plan(count_attempt *attempt) {
    ways_context *ctx = attempt->ctx;
    if (!serves(&attempt->measure) || changes_plan(attempt) ||
        (has_alike_cells(attempt->question->model) && extremes_plan(attempt)) || !context_ok(ctx) ||
        session_plan(attempt))
        return context_ok(ctx);
    totals_release(attempt);
    attempt->kept = NULL;
    if (context_ok(ctx))
        marks_plan(attempt);
    return context_ok(ctx);
}

count_ending totals_run(count_attempt *attempt, measured *found) {
    totals_session *session = attempt->kept;
    if (!session) {
        count_ending ending = changes_run(attempt, found);
        ending = ending == RUN_DECLINED ? marks_run(attempt, found) : ending;
        return ending == RUN_DECLINED ? extremes_run(attempt, found) : ending;
    }
    const totals_form *form = totals_form_of(session);
    count_ending ending = totals_answer(session, mpq_numref(found->sum));
    if (ending != RUN_DONE || form->denominator == 1)
        return ending;
    uint64_t cells = (uint64_t)session->survey.cells;
    mpz_t below;
    mpz_init(below);
    if (session->modulus == EXACT)
        mpz_ui_pow_ui(below, form->denominator, cells);
    else
        mpz_set_ui(below, reduce_power(&session->table.by, form->denominator, cells));
    bool ok = measured_divide(attempt->ctx, found, below, session->modulus);
    mpz_clear(below);
    return ok ? RUN_DONE : RUN_FAILED;
}

void totals_release(count_attempt *attempt) {
    totals_session_free(attempt->kept);
}
