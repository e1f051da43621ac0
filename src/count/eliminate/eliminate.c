/* Chooses the numbers for a measure, and reads its answer off the passes. Short exact answers are joined from
 * residues. Long ones are kept whole, since most tables of a large tree hold short numbers. */
#include "count/eliminate/eliminate.h"

#include "count/costs.h"
#include "count/eliminate/factors/suits.h"
#include "count/eliminate/pass/descent.h"
#include "count/eliminate/rooted/rooted.h"
#include "count/eliminate/sparse/choice.h"

enum { PRIME_BITS = 62, MOST_PRIMES = 24 };

typedef struct {
    schedule plan;
    sparse_choice sparse;
    bool sweeps;           /* by that, and not by the schedule's tree */
    rooted_forest *forest; /* or NULL; it too takes the place of that tree */
    const measure *how;
    ledger *book; /* or NULL */
    ring_kind kind;
    double passes;
    size_t parts;     /* one for each value of the statistic, or else one */
    uint64_t *merits; /* of those; or of residues, just whether they are 0 */
    integers sums;
    mpz_t shift; /* which makes the sums positive */
} elimination;

bool eliminate_is_banded(const count_attempt *attempt) {
    return !attempt->question->model->reads_neighbours &&
           factors_is_banded(&((const elimination *)attempt->kept)->plan.net);
}

static double count_primes(const schedule *plan, const measure *how) {
    return how->modulus != EXACT || plan->log2_bound < PRIME_BITS - 2
               ? 1
               : ceil(plan->log2_bound / PRIME_BITS) + 1;
}

static void estimate(count_attempt *attempt) {
    elimination *task = attempt->kept;
    const measure *how = &attempt->measure;
    const schedule *own = &task->plan;
    count_plan *plan = &attempt->plan;
    double available = own->peak < 1e4 ? 1e7 : (double)memory_available(attempt->ctx);
    /* Only the tables near the root have long numbers, and those of a chain hold few. */
    double long_numbers = task->forest ? 0 : own->peak - (double)(own->net.cells * own->net.symbols);
    double whole_bytes = own->peak * 2 * sizeof(whole_number) + long_numbers * MIN(own->log2_bound, 1e4) / 16;
    task->passes = count_primes(own, how);
    task->kind = measure_has_best(how) ? RING_BEST_RESIDUES : RING_RESIDUES;
    if (how->kind == MEASURE_BEST || how->kind == MEASURE_WEIGHT_FLOAT) {
        task->kind = how->kind == MEASURE_BEST ? RING_MERITS : RING_REALS;
        task->passes = how->kind == MEASURE_BEST ? 1 : ELIMINATE_REAL_PASSES;
    } else if (task->passes > MOST_PRIMES && whole_bytes < available / 2) {
        task->kind = RING_WHOLES;
        task->passes = MOST_PRIMES;
    }
    plan->width = MAX(own->tree.width, 1);
    plan->states = fmax(own->tree.largest, (double)own->net.symbols);
    plan->seconds = task->passes * (own->work * ELIMINATE_PRODUCT_SECONDS +
                                    (double)own->tree.nodes.count * ELIMINATE_JOIN_SECONDS);
    double bytes = own->peak * (double)ring_of(NULL, task->kind, EXACT).size;
    plan->bytes =
        task->kind == RING_WHOLES ? whole_bytes : bytes + fmin(bytes / 2, SPARE_TABLES * LARGEST_SPARE);
    plan->applies = own->peak < MOST_NUMBERS && plan->bytes <= available;
}

bool eliminate_plan(count_attempt *attempt) {
    const problem *question = attempt->question;
    if (!eliminate_can_hold(question) && !question->model->on_graph)
        return true;
    elimination *task = attempt->kept = memory_new(attempt->ctx, 1, sizeof *task);
    if (!task)
        return false;
    mpz_init(task->shift);
    task->forest = rooted_plan(attempt->ctx, question, &attempt->measure, &task->plan);
    if (!context_ok(attempt->ctx) || (!task->forest && !eliminate_can_hold(question)))
        return context_ok(attempt->ctx);
    if (!task->forest && !schedule_make(attempt->ctx, question, &attempt->measure, false, &task->plan))
        return false;
    attempt->obstacle = task->plan.net.obstacle;
    if (attempt->obstacle)
        return true;
    estimate(attempt);
    return attempt->options->method != METHOD_ELIMINATE ||
           (eliminate_refine(attempt) && (attempt->plan.applies || eliminate_refuse(attempt)));
}

/* Takes the sparse sweep if it fits, and the tables are slower or do not. */
static void weigh_sparse(count_attempt *attempt) {
    elimination *task = attempt->kept;
    const sparse_choice *sparse = &task->sparse;
    ring_kind kind = task->kind;
    if (kind == RING_WHOLES)
        kind = measure_has_best(&attempt->measure) ? RING_BEST_RESIDUES : RING_RESIDUES;
    double passes =
        kind == RING_MERITS || kind == RING_REALS ? 1 : count_primes(&task->plan, &attempt->measure);
    /* Two layers, with their hash tables and some room to grow. */
    size_t state_bytes = (sparse->course.words + 3) * sizeof(uint64_t) + ring_of(NULL, kind, EXACT).size;
    double bytes = 2.5 * sparse->size.states * (double)state_bytes;
    if (!(passes * sparse->expected < (attempt->plan.applies ? attempt->plan.seconds : INFINITY)) ||
        bytes > (double)memory_available(attempt->ctx))
        return;
    task->kind = kind;
    attempt->plan = (count_plan){true,
                                 METHOD_ELIMINATE,
                                 .states = sparse->size.states,
                                 .seconds = passes * sparse->seconds,
                                 .bytes = bytes,
                                 .at_least = sparse->size.guessed,
                                 .width = sparse->course.width,
                                 .sparse = true};
}

bool eliminate_refine(count_attempt *attempt) {
    elimination *task = attempt->kept;
    if (task->forest)
        return true;
    if (!schedule_improve(&task->plan, fmin(task->passes, MOST_PRIMES), &task->sparse))
        return false;
    estimate(attempt);
    weigh_sparse(attempt);
    task->sweeps = attempt->plan.sparse;
    return true;
}

bool eliminate_refuse(const count_attempt *attempt) {
    const count_plan *plan = &attempt->plan;
    const elimination *task = attempt->kept;
    bool in_reach = task->plan.peak < MOST_NUMBERS;
    size_label limit = memory_label((double)memory_limit(attempt->ctx));
    return fail_at(attempt->ctx, WAYS_LIMIT, attempt->question->model->shape,
                   "this is too wide for the memory: the best order that was found has width %zu, and needs "
                   "%s%s\nthe limit is %s; try fewer edges or symbols%s",
                   plan->width, plan->bytes < 1e18 ? "" : "more than ",
                   memory_label(fmin(plan->bytes, 0x1p60)).text, limit.text,
                   in_reach ? ", or raise --max-memory if the machine has more" : "");
}

void eliminate_release(count_attempt *attempt) {
    elimination *task = attempt->kept;
    sparse_course_free(attempt->ctx, &task->sparse.course);
    rooted_free(task->forest);
    schedule_free(&task->plan);
    integers_free(attempt->ctx, &task->sums);
    mpz_clear(task->shift);
    MEMORY_FREE_ALL(attempt->ctx, task->merits, task);
}

static const void *part_of(const elimination *task, const table_pass *pass, size_t index) {
    return task->how->duties.statistic ? pass_part(pass, index) : pass->total;
}

static bool run_pass(elimination *task, uint64_t modulus, table_pass *pass) {
    ring numbers = ring_of(task->plan.net.ctx, task->kind, modulus);
    if (!(task->forest ? rooted_run(task->forest, numbers, pass)
          : task->sweeps
              ? sparse_run_saving(&task->plan, &task->sparse.course, numbers, task->book, modulus, pass)
              : pass_run(&task->plan, numbers, false, pass)))
        return false;
    for (size_t k = 0; k < task->parts; k++)
        task->merits[k] =
            MAX(task->merits[k], task->kind == RING_RESIDUES ? ring_merit(part_of(task, pass, k)) != 0
                                                             : ring_merit(part_of(task, pass, k)));
    return true;
}

static bool find_residues(void *job, uint64_t modulus, size_t index, size_t count, uint64_t *residues) {
    elimination *task = job;
    table_pass pass = {0};
    bool ok = context_poll(task->plan.net.ctx, "joining tables", (double)index / (double)count) &&
              run_pass(task, modulus, &pass);
    for (size_t k = 0; ok && k < task->parts; k++)
        residues[k] = mod_add(((const uint64_t *)part_of(task, &pass, k))[task->kind == RING_BEST_RESIDUES],
                              mpz_fdiv_ui(task->shift, modulus), modulus);
    pass_close(&pass);
    return ok;
}

static bool add_up_residues(elimination *task, const count_attempt *attempt) {
    crt_task primes = {task->how->modulus,    PRIME_BITS, task->plan.log2_bound, task->parts,
                       .work = find_residues, task};
    if (primes.modulus == EXACT && task->plan.net.is_signed) {
        mpz_setbit(task->shift, (mp_bitcnt_t)ceil(primes.answer_bits));
        primes.answer_bits += 2;
    }
    if (primes.modulus == EXACT && primes.answer_bits < PRIME_BITS)
        primes.modulus = INT64_MAX; /* the sum is its own residue */
    if (primes.modulus == EXACT && task->kind == RING_RESIDUES && !task->how->duties.statistic)
        primes.book = attempt->options->ledger;
    bool ok = integers_resize(attempt->ctx, &task->sums, task->parts) &&
              integers_expect(attempt->ctx, &task->sums,
                              task->how->modulus == EXACT ? primes.answer_bits + 128 : 64) &&
              crt_solve(attempt->ctx, &primes, task->sums.at[0]);
    for (size_t k = 0; ok && k < task->parts; k++)
        mpz_sub(task->sums.at[k], task->sums.at[k], task->shift);
    return ok;
}

/* Each rounding changes the sum by less than REAL_ROUNDING of itself, as no term is negative. */
static void read_real(const table_pass *pass, const mpz_t denominator, measured *found) {
    const real_number *total = pass->total;
    int exponent;
    long double leading = frexpl(total->mantissa, &exponent);
    found->exponent = (int128)total->exponent + exponent - 63;
    mpq_set_ui(found->sum, (uint64_t)(leading * 0x1p63L), 1);
    mpq_set_den(found->sum, denominator);
    mpq_canonicalize(found->sum);
    double share = 2 * REAL_ROUNDING * (pass->roundings + 2);
    mpq_set_d(found->error, share < 0.01 ? share : -1);
    mpq_mul(found->error, found->error, found->sum);
}

static bool add_up(elimination *task, const count_attempt *attempt, const mpz_t denominator,
                   measured *found) {
    if (task->kind == RING_RESIDUES || task->kind == RING_BEST_RESIDUES)
        return add_up_residues(task, attempt);
    table_pass pass = {0};
    bool ok = run_pass(task, EXACT, &pass);
    if (ok && task->kind == RING_REALS)
        read_real(&pass, denominator, found);
    for (size_t k = 0; ok && task->kind == RING_WHOLES && k < task->parts; k++) {
        const whole_number *part = part_of(task, &pass, k);
        ok = integers_push(attempt->ctx, &task->sums, part->room ? part->amount : task->shift);
    }
    pass_close(&pass);
    return ok;
}

static bool report(elimination *task, const count_attempt *attempt, const mpz_t denominator,
                   measured *found) {
    const measure *how = task->how;
    uint64_t best = 0;
    for (size_t k = 0; k < task->parts; k++)
        best = MAX(best, task->merits[k]);
    measured own;
    measured_init(&own);
    measured *part = how->duties.statistic ? &own : found;
    bool ok = true;
    for (size_t k = 0; ok && k < task->parts; k++) {
        if (how->duties.statistic && (!best || task->merits[k] != best))
            continue;
        if (task->kind != RING_MERITS) {
            mpq_set_z(part->sum, task->sums.at[k]);
            ok = measured_divide(attempt->ctx, part, denominator, how->modulus);
        }
        ok = ok &&
             (!measure_has_best(how) || !best ||
              measured_set_cost(attempt->ctx, attempt->question, part, (int128)MERIT_BIAS - best,
                                how->minimizes)) &&
             (!how->duties.statistic ||
              found->visit(found->job, task->plan.net.least_statistic + (int64_t)k, part));
    }
    measured_clear(&own);
    return ok;
}

/* Only the sweep can tell whether an outcome really meets a denominator that has no inverse. */
static bool answer(elimination *task, count_attempt *attempt, mpz_t denominator, measured *found) {
    const measure *how = task->how;
    bool suspect;
    if (!schedule_find_fault(&task->plan, attempt->question, how, &suspect) ||
        !factors_denominator(&task->plan.net, how->modulus, denominator))
        return false;
    if (suspect || (how->modulus != EXACT && mpz_gcd_ui(NULL, denominator, how->modulus) != 1)) {
        attempt->obstacle = suspect ? "some outcome may fault" : "a weight's denominator has no inverse";
        return true;
    }
    if (task->kind == RING_REALS && task->plan.net.is_signed) {
        mpq_set_si(found->error, -1, 1);
        return true;
    }
    task->parts = how->duties.statistic ? task->plan.net.tally.size : 1;
    return (task->merits = memory_new(attempt->ctx, task->parts, sizeof *task->merits)) &&
           add_up(task, attempt, denominator, found) &&
           (task->kind == RING_REALS || report(task, attempt, denominator, found));
}

count_ending eliminate_run(count_attempt *attempt, measured *found) {
    elimination *task = attempt->kept;
    task->how = &attempt->measure;
    task->book = attempt->options->ledger;
    mpz_t denominator;
    mpz_init(denominator);
    bool ok = answer(task, attempt, denominator, found);
    mpz_clear(denominator);
    return !ok ? RUN_FAILED : attempt->obstacle ? RUN_DECLINED : RUN_DONE;
}
