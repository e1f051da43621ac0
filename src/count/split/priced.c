#include "count/split/priced.h"

#include "base/threads.h"

#include <float.h>
#include <math.h>

static pass_planner *planner_of(const runner *run) {
    return run->engines.at->planner;
}

static bool give_up(const runner *run, const char *obstacle) {
    return context_ok(run->ctx) && frontier_give_up(&planner_of(run)->front, obstacle);
}

/* Each cell of an outcome is in one pass. This is pass k of them, or NULL after the last. */
static const pass *outcome_pass(const pass_schedule *plan, size_t k) {
    const pass_list *lists[] = {&plan->trunk, &plan->near_end, &plan->trunk,
                                plan->far_end.count ? &plan->far_end : &plan->near_end};
    for (size_t list = 0; list < (plan->mirrored ? COUNT_OF(lists) : 1); k -= lists[list++]->count)
        if (k < lists[list]->count)
            return lists[list]->at[k];
    return NULL;
}

/* How many numbers are added up in the end. */
static double last_terms(const pass_schedule *plan) {
    double terms = 1;
    for (size_t k = 0; k < plan->sweeps.count; k++)
        terms += (double)plan->sweeps.at[k].times;
    return plan->mirrored ? (double)pass_schedule_totals(plan).patches * LANES * LANES : terms;
}

/* A proved bound on the size of the sum of all weights. The last factor allows for the rounding of doubles.
 */
static double bound_bits(const pass_schedule *plan) {
    double bits = log2(last_terms(plan)) + 1;
    const pass *half;
    for (size_t k = 0; (half = outcome_pass(plan, k)); k++)
        bits += half->growth_bits + 1e-5;
    return bits * (1 + 1e-6);
}

static bool reopen(runner *run, lane_type type) {
    runner old = *run;
    pass_planner *planner = planner_of(run);
    if (type == run->engines.at->sizes.type)
        return true;
    runner_close(run);
    bool ok = runner_open(run, planner, old.plan, type, 1);
    run->book = old.book;
    run->share = old.share;
    return ok;
}

/* The engine proves at each pass that no score falls out of its lane. If one might, wider lanes start again.
 */
static bool find_best(runner *run, measured *found, size_t *score_bytes) {
    ranged_sum best = {0};
    bool done = false;
    for (lane_type type = LANE_BEST_8; !done && type <= LANE_BEST_64 && context_ok(run->ctx); type++) {
        done = reopen(run, type) && runner_ranged(run, EXACT, &best);
        *score_bytes = lane_slot_bytes(type) / LANES;
    }
    if (!done)
        return give_up(run, "its scores are too far apart");
    int64_t cost = pass_schedule_totals(run->plan).least - best.level;
    found->reached = best.reached;
    found->best = !best.reached ? 0 : planner_of(run)->front.how->minimizes ? cost : -cost;
    return true;
}

static void share_progress(runner *run, size_t index, size_t count) {
    run->share = 1 / (double)count;
    run->done = run->share * (double)index;
}

static bool count_best_modulo(void *job, uint64_t modulus, size_t index, size_t count, uint64_t *residue) {
    runner *run = job;
    ranged_sum best;
    share_progress(run, index, count);
    if (!runner_ranged(run, modulus, &best))
        return give_up(run, "its scores are too far apart");
    *residue = best.residue;
    return true;
}

/* A count shares its lane with a score, so for a wide modulus it is found exactly. */
static bool count_best(runner *run, uint64_t modulus, mpz_t answer) {
    crt_task task = {lane_type_for(modulus) == LANE_NARROW ? modulus : EXACT,
                     PRIME_BITS,
                     bound_bits(run->plan),
                     1,
                     run->book,
                     count_best_modulo,
                     run};
    if (task.modulus == EXACT && !isfinite(task.answer_bits))
        return give_up(run, "its numbers grow too fast along a line");
    if (!reopen(run, LANE_BEST_COUNT) || !crt_solve(run->ctx, &task, answer))
        return false;
    if (modulus != EXACT)
        mpz_fdiv_r_ui(answer, answer, modulus);
    return true;
}

typedef struct {
    runner *run;
    lane_factor *factors;
    /* The residues are of the sum times `scale`, plus `offset`, which makes it whole and not negative. */
    mpz_t scale, offset;
} weighing;

/* False if a weight has no residue; or, with EXACT, no double that a bound on the error can be proved for. */
static bool set_factors(weighing *work, uint64_t modulus) {
    const frontier *front = &planner_of(work->run)->front;
    mpq_t weight;
    mpq_init(weight);
    bool ok = true;
    for (uint32_t price = 0; ok && price < front->weights.count; price++) {
        machine_price_weight(front->compiled, price, weight);
        if (modulus == EXACT) {
            ok = mpq_sgn(weight) >= 0 && fabs(front->weights.at[price].bits) < DBL_MAX_EXP / 2.0;
            work->factors[price].real = ok ? mpq_get_d(weight) : 0;
            continue;
        }
        uint64_t below = mpz_fdiv_ui(mpq_denref(weight), modulus);
        ok = wide_gcd(below, modulus) == 1;
        uint64_t residue =
            ok ? mod_multiply(mpz_fdiv_ui(mpq_numref(weight), modulus), mod_inverse(below, modulus), modulus)
               : 0;
        work->factors[price] =
            (lane_factor){residue, .quotient = (uint64_t)(((uint128)residue << 64) / modulus)};
    }
    mpq_clear(weight);
    return ok;
}

static bool weigh_modulo(void *job, uint64_t modulus, size_t index, size_t count, uint64_t *residue) {
    weighing *work = job;
    share_progress(work->run, index, count);
    if (!set_factors(work, modulus))
        return give_up(work->run, "the denominator of a weight has no inverse");
    if (!runner_residues(work->run, modulus, ALL_GAINS, residue))
        return false;
    *residue = mod_add(mod_multiply(*residue, mpz_fdiv_ui(work->scale, modulus), modulus),
                       mpz_fdiv_ui(work->offset, modulus), modulus);
    return true;
}

/* The bits of a common denominator of all outcomes' weights, or infinity. Also multiplies `scale` by it,
 * unless that is NULL. */
static double common_denominator(const pass_schedule *plan, mpz_ptr scale) {
    double bits = 0;
    const pass *half;
    for (size_t k = 0; (half = outcome_pass(plan, k)); k++)
        for (size_t at = 0; at < half->denominator_count; at++) {
            bits += half->denominators[at] ? log2((double)half->denominators[at]) : INFINITY;
            if (scale)
                mpz_mul_ui(scale, scale, half->denominators[at]);
        }
    return bits * (1 + 1e-6);
}

static bool weigh_by_residues(weighing *work, uint64_t modulus, mpq_t sum) {
    runner *run = work->run;
    double bits = modulus == EXACT ? ceil(bound_bits(run->plan) + common_denominator(run->plan, NULL)) : 0;
    if (!(bits < UINT32_MAX))
        return give_up(run, "its weights are too long");
    size_t bytes = 2 * product_scratch((size_t)bits);
    if (!memory_reserve(run->ctx, bytes))
        return false;
    mpz_init_set_ui(work->scale, 1);
    mpz_init(work->offset);
    if (modulus == EXACT) {
        common_denominator(run->plan, work->scale);
        mpz_setbit(work->offset, (mp_bitcnt_t)bits);
    }
    crt_task task = {modulus, PRIME_BITS, bits + 1, 1, run->book, weigh_modulo, work};
    bool ok = crt_solve(run->ctx, &task, mpq_numref(sum));
    mpz_sub(mpq_numref(sum), mpq_numref(sum), work->offset);
    mpz_swap(mpq_denref(sum), work->scale);
    mpq_canonicalize(sum);
    mpz_clears(work->scale, work->offset, NULL);
    memory_release(run->ctx, bytes);
    return ok;
}

/* No number is negative, and none leaves the range of doubles. So each rounding is within a factor of
 * 1 + 2^-53 of the truth, and after n of them in a row, for n below 2^50, the error is below n * 2^-52 of
 * the sum that was found. Without that proof, the error is left negative. */
static bool weigh_in_doubles(weighing *work, measured *found) {
    const pass_schedule *plan = work->run->plan;
    ranged_sum sum;
    if (!set_factors(work, EXACT) || !runner_ranged(work->run, EXACT, &sum)) {
        mpq_set_si(found->error, -1, 1);
        return context_ok(work->run->ctx);
    }
    double additions = (double)(plan->mirrored ? pass_schedule_totals(plan).patches : 2 * plan->sweeps.count);
    double roundings =
        PRODUCT_ROUNDINGS + 1 + 3 * (additions + MOST_THREADS) * (double)(LDBL_EPSILON / DBL_EPSILON);
    const pass *half;
    for (size_t k = 0; (half = outcome_pass(plan, k)); k++)
        roundings += half->roundings;
    mpq_set_d(found->sum, (double)sum.real);
    found->exponent = sum.level;
    mpq_set_d(found->error, ceil(roundings) * DBL_EPSILON);
    mpq_mul(found->error, found->error, found->sum);
    return true;
}

bool priced_run(runner *run, measured *found, size_t *score_bytes) {
    const frontier *front = &planner_of(run)->front;
    const measure *how = front->how;
    run->share = 1;
    if (measure_has_best(how))
        return find_best(run, found, score_bytes) && (how->kind == MEASURE_BEST || !found->reached ||
                                                      count_best(run, how->modulus, mpq_numref(found->sum)));
    weighing work = {run, .factors = memory_new(run->ctx, front->weights.count + 1, sizeof *work.factors)};
    run->factors = work.factors;
    bool ok = work.factors &&
              (how->kind == MEASURE_WEIGHT_FLOAT ? weigh_in_doubles(&work, found)
                                                 : weigh_by_residues(&work, how->modulus, found->sum));
    memory_free(run->ctx, work.factors);
    return ok;
}
