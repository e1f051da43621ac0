/* Turns the prices of the moves into small numbers, and makes as many passes with them as the measure needs.
 * Scores become costs, of which the least is best and each cell's least is 0. Weights become whole numbers
 * over one denominator for each cell, and are added up modulo primes. */
#include "count/subsets/subsets.h"

#include "count/costs.h"
#include "count/subsets/assignment.h"
#include "count/subsets/layers.h"
#include "kernel/tropical/tropical.h"

#include <math.h>

enum { PRIME_BITS = 62 };

typedef struct {
    ways_context *ctx;
    subset_schedule plan;
    set_pass pass;
    bool assigns;      /* by the Hungarian method, with no pass */
    int64_t *costs;    /* by move */
    int128 base_cost;  /* what an outcome costs besides those */
    integers weights;  /* by move, if any is not 1 */
    mpz_t denominator; /* of an outcome's weight */
    double sum_bits;   /* the sum is less than 2^sum_bits in size */
    bool is_signed;
    multiplier *residues; /* of the weights */
    mpz_t shift;          /* which makes the sum positive */
    int64_t least_cost;
} subset_task;

/* Returns the most that an outcome can cost. */
static int128 find_costs(subset_task *task, bool minimizes) {
    const subset_schedule *plan = &task->plan;
    int128 range = 0;
    for (const subset_cell *own = plan->cells.at; own < LIST_END(&plan->cells); own++) {
        int64_t least = INT64_MAX, most = INT64_MIN, *costs = task->costs + own->first_move;
        for (size_t k = 0; k < own->moves; k++) {
            costs[k] = machine_price_score(plan->compiled, plan->moves.at[own->first_move + k].price);
            least = MIN(least, costs[k]);
            most = MAX(most, costs[k]);
        }
        if ((range += (int128)most - least) >= WIDE_NEVER)
            break;
        for (size_t k = 0; k < own->moves; k++)
            costs[k] = minimizes ? costs[k] - least : most - costs[k];
        task->base_cost += minimizes ? least : -(int128)most;
    }
    return range;
}

static bool scale_cell(subset_task *task, const subset_cell *own, mpq_t weight, mpz_t common) {
    const subset_move *moves = task->plan.moves.at + own->first_move;
    integers scaled = {.at = task->weights.at + own->first_move, .count = own->moves};
    size_t longest = 0;
    mpz_set_ui(common, 1);
    for (size_t k = 0; k < own->moves; k++) {
        machine_price_weight(task->plan.compiled, moves[k].price, weight);
        mpz_lcm(common, common, mpq_denref(weight));
        longest = MAX(longest, mpz_sizeinbase(mpq_numref(weight), 2));
    }
    if (!integers_expect(task->ctx, &task->weights, (double)(longest + mpz_sizeinbase(common, 2))))
        return false;
    for (size_t k = 0; k < own->moves; k++) {
        machine_price_weight(task->plan.compiled, moves[k].price, weight);
        mpz_divexact(scaled.at[k], common, mpq_denref(weight));
        mpz_mul(scaled.at[k], scaled.at[k], mpq_numref(weight));
        task->is_signed |= mpq_sgn(weight) < 0;
    }
    task->sum_bits += (double)integers_bits(&scaled) + log2((double)task->plan.most_parallel);
    mpz_mul(task->denominator, task->denominator, common);
    if (task->pass.modulus != EXACT)
        mpz_fdiv_r_ui(task->denominator, task->denominator, task->pass.modulus);
    return context_poll(task->ctx, "reading the weights", -1);
}

static bool find_weights(subset_task *task) {
    mpq_t weight;
    mpz_t common;
    mpq_init(weight);
    mpz_init(common);
    bool ok = integers_resize(task->ctx, &task->weights, task->plan.moves.count) &&
              (task->residues = memory_new(task->ctx, task->plan.moves.count, sizeof *task->residues));
    for (size_t c = 0; ok && c < task->plan.steps.count; c++)
        ok = scale_cell(task, &task->plan.steps.at[c], weight, common);
    mpq_clear(weight);
    mpz_clear(common);
    return ok;
}

static bool read_prices(subset_task *task, const measure *how) {
    int128 range = 0;
    if (measure_has_best(how)) {
        if (!(task->costs = memory_new(task->ctx, task->plan.moves.count, sizeof *task->costs)))
            return false;
        range = find_costs(task, how->minimizes);
    }
    task->plan.applies = range < WIDE_NEVER;
    task->pass = (set_pass){&task->plan,
                            !measure_has_best(how)             ? SETS_ADD_RESIDUES
                            : how->kind == MEASURE_BEST_WEIGHT ? SETS_ADD_CHEAPEST
                            : range < NARROW_NEVER             ? SETS_LOWER_NARROW
                                                               : SETS_LOWER_WIDE,
                            how->modulus, task->costs, .share = 1};
    task->sum_bits = task->plan.log2_bound + 1; /* the extra bit covers the rounding of the logarithms */
    bool weighs = how->kind != MEASURE_BEST && (how->duties.weights || how->duties.averaged) &&
                  (machine_price_count(task->plan.compiled) > 1 || task->plan.most_parallel > 1);
    bool ok = !weighs || !task->plan.indexed || find_weights(task);
    task->pass.weights = task->residues;
    return ok;
}

static bool is_assignment(const subset_schedule *plan) {
    for (size_t c = 0; c < plan->cells.count; c++)
        if (plan->cells.at[c].states != 1)
            return false;
    return true;
}

static void estimate(subset_task *task, const measure *how, count_plan *plan) {
    set_estimate passes =
        task->plan.indexed ? layers_estimate(&task->pass) : (set_estimate){.seconds = INFINITY};
    if (how->kind != MEASURE_BEST && how->modulus == EXACT && task->sum_bits >= PRIME_BITS)
        passes.seconds *= task->sum_bits / PRIME_BITS + 2;
    double moves = (double)task->plan.moves.count,
           assigning = SUBSETS_LANE_SECONDS * moves * (double)task->plan.cells.count;
    task->assigns = how->kind == MEASURE_BEST && is_assignment(&task->plan) && assigning < passes.seconds;
    task->plan.applies &= task->assigns || task->plan.indexed;
    plan->states = task->assigns ? 1 : passes.states;
    plan->seconds = task->assigns ? assigning : passes.seconds;
    plan->bytes = task->assigns ? moves * sizeof(subset_move) : passes.bytes;
}

bool subsets_plan(count_attempt *attempt) {
    const measure *how = &attempt->measure;
    count_plan *plan = &attempt->plan;
    subset_task *task = attempt->kept = memory_new(attempt->ctx, 1, sizeof *task);
    if (!task)
        return false;
    task->ctx = attempt->ctx;
    mpz_init_set_ui(task->denominator, 1);
    mpz_init(task->shift);
    machine_options shape = {plan->by_columns, .duties = how->duties, .forks_sums = how->forks_sums};
    if (!subset_schedule_make(task->ctx, attempt->question, shape, &task->plan))
        return false;
    if (task->plan.applies && !task->plan.hopeless) {
        if (!read_prices(task, how))
            return false;
        estimate(task, how, plan);
    }
    plan->applies = task->plan.applies && (attempt->options->method == METHOD_SUBSETS ||
                                           plan->bytes <= (double)memory_available(task->ctx));
    return true;
}

void subsets_release(count_attempt *attempt) {
    subset_task *task = attempt->kept;
    subset_schedule_free(task->ctx, &task->plan);
    integers_free(task->ctx, &task->weights);
    mpz_clears(task->denominator, task->shift, NULL);
    MEMORY_FREE_ALL(task->ctx, task->costs, task->residues, task);
}

static bool find_residue(void *job, uint64_t modulus, size_t index, size_t count, uint64_t *residue) {
    subset_task *task = job;
    set_pass pass = task->pass;
    pass.modulus = modulus;
    pass.share = 1 / (double)count;
    pass.done = (double)index * pass.share;
    for (size_t k = 0; k < task->weights.count; k++)
        task->residues[k] = multiplier_of(mpz_fdiv_ui(task->weights.at[k], modulus), modulus);
    cheapest_sum total;
    if (!layers_pass(task->ctx, &pass, &total))
        return false;
    task->least_cost = total.cost;
    *residue = mod_add(total.residue, mpz_fdiv_ui(task->shift, modulus), modulus);
    return true;
}

static bool add_up(subset_task *task, const count_attempt *attempt, mpz_t sum) {
    uint64_t modulus = task->pass.modulus;
    crt_task primes = {modulus, PRIME_BITS, task->sum_bits, .answers = 1, .work = find_residue, task};
    if (modulus == EXACT && task->is_signed) {
        mpz_setbit(task->shift, (mp_bitcnt_t)ceil(task->sum_bits));
        primes.answer_bits += 2;
    }
    if (modulus == EXACT && primes.answer_bits < PRIME_BITS)
        primes.modulus = INT64_MAX; /* the sum is its own residue */
    if (primes.modulus == EXACT && measure_is_count(&attempt->measure))
        primes.book = attempt->options->ledger;
    bool ok = crt_solve(task->ctx, &primes, sum);
    mpz_sub(sum, sum, task->shift);
    return ok;
}

static bool find_least_cost(subset_task *task, size_t symbols) {
    if (task->assigns)
        return assignment_solve(task->ctx, &task->plan, symbols, task->costs, &task->least_cost);
    cheapest_sum total = {0};
    bool ok = layers_pass(task->ctx, &task->pass, &total);
    task->least_cost = total.cost;
    return ok;
}

count_ending subsets_run(count_attempt *attempt, measured *found) {
    subset_task *task = attempt->kept;
    const measure *how = &attempt->measure;
    if (task->plan.hopeless)
        return RUN_DONE;
    /* Only the sweep can tell whether an outcome really meets such a denominator. */
    if (how->modulus != EXACT && mpz_gcd_ui(NULL, task->denominator, how->modulus) != 1) {
        attempt->obstacle = "a weight's denominator has no inverse";
        return RUN_DECLINED;
    }
    if (!memory_fits(task->ctx, attempt->plan.bytes) ||
        !(how->kind == MEASURE_BEST ? find_least_cost(task, attempt->question->symbols.count)
                                    : add_up(task, attempt, mpq_numref(found->sum))))
        return RUN_FAILED;
    bool ok = measured_divide(task->ctx, found, task->denominator, how->modulus) &&
              (!measure_has_best(how) || task->least_cost == WIDE_NEVER ||
               measured_set_cost(task->ctx, attempt->question, found, task->base_cost + task->least_cost,
                                 how->minimizes));
    return ok ? RUN_DONE : RUN_FAILED;
}
