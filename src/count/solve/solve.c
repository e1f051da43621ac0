/* An average is the quotient of two sums of weights. With `digits`, sums are first taken in floating point,
 * and exactly only if their errors leave a digit in doubt. */
#include "count/solve/solve.h"

#include "count/count.h"
#include "count/decimal/decimal.h"
#include "count/solve/independent.h"
#include "lang/evaluate/evaluate.h"

/* A sum that is 0 modulo the user's number is tried modulo this prime, before it is worked out exactly. */
static const uint64_t WITNESS_PRIME = ((uint64_t)1 << 61) - 1;

/* Fewer are soon swept. */
enum { FEWEST_INDEPENDENT_CELLS = 5 };

typedef struct {
    ways_context *ctx;
    const problem *question;
    const solve_options *options;
    measured top, bottom;
} solver;

static bool has_best(const problem *question) {
    return goal_is_best(&question->model->goal);
}

static measure best_measure(const problem *question) {
    return (measure){MEASURE_BEST, EXACT, .cap = INT64_MAX,
                     .minimizes = question->model->goal.kind == GOAL_MINIMIZE,
                     .duties.score = has_best(question)};
}

/* The sum of the weights of the outcomes that remain, each perhaps times the goal of `average`. */
static measure sum_measure(const problem *question, uint64_t modulus, bool averaged) {
    measure how = best_measure(question);
    how.modulus = modulus;
    how.duties.weights = question->weights.count > 0;
    how.duties.averaged = averaged;
    /* Without weights, or on a board, the bottom's own sweep costs less than keeping every total. */
    how.defers_average = averaged && how.duties.weights && question->model->family == FAMILY_SEQUENCE;
    how.forks_sums = how.duties.weights || averaged;
    how.kind = has_best(question) ? MEASURE_BEST_WEIGHT
               : !how.forks_sums  ? measure_counting(modulus).kind
               : modulus == EXACT ? MEASURE_WEIGHT_EXACT
                                  : MEASURE_WEIGHT_RESIDUE;
    return how;
}

static measure first_measure(const problem *question, const solve_options *options, bool for_goal) {
    if (for_goal && has_best(question))
        return best_measure(question);
    measure how = sum_measure(question, options->counting.modulus,
                              for_goal && question->model->goal.kind == GOAL_AVERAGE);
    if (options->digits >= 0 && how.kind == MEASURE_WEIGHT_EXACT)
        how.kind = MEASURE_WEIGHT_FLOAT;
    return how;
}

/* Every count goes through here. */
static bool add_up(const solver *self, measure how, measured *found) {
    count_options options = self->options->counting;
    options.modulus = how.modulus;
    how.digits = self->options->digits;
    return count_under(self->ctx, self->question, &options, how, found);
}

static bool add_up_top(solver *self, measure how) {
    self->top.wanted_bottom = how.duties.averaged ? &self->bottom : NULL;
    return add_up(self, how, &self->top);
}

static bool set_solution(const solver *self, const mpq_t number, solution *found) {
    bool rounds = self->options->digits >= 0;
    found->kind = rounds ? ANSWER_DECIMAL : ANSWER_FRACTION;
    if (rounds) {
        mpz_set_ui(mpq_denref(found->number), 1);
        return decimal_round(self->ctx, number, self->options->digits, mpq_numref(found->number));
    }
    size_t limbs = mpz_size(mpq_numref(number)) + mpz_size(mpq_denref(number));
    if (!memory_fits(self->ctx, (double)limbs * sizeof(uint64_t)))
        return false;
    mpq_set(found->number, number);
    return true;
}

static bool is_zero(const measured *found) {
    return !mpq_sgn(found->sum) && !mpq_sgn(found->error);
}

static bool solve_in_floats(solver *self, measure how, solution *found, bool *decided) {
    measure below = sum_measure(self->question, EXACT, false);
    below.kind = MEASURE_WEIGHT_FLOAT;
    bool divides = how.duties.averaged;
    if (!add_up_top(self, how) || (self->top.wanted_bottom && !add_up(self, below, &self->bottom)))
        return false;
    *decided = divides && is_zero(&self->bottom);
    found->kind = *decided ? ANSWER_NONE : ANSWER_DECIMAL;
    mpq_set_ui(found->number, 0, 1);
    return *decided || decimal_round_bounded(self->ctx, &self->top, divides ? &self->bottom : NULL,
                                             self->options->digits, mpq_numref(found->number), decided);
}

/* Sets the bottom of an average, so that it is 0 only if there is no weight to divide by. A multiple of the
 * modulus stands for any other such multiple. */
static bool add_up_bottom(solver *self, uint64_t modulus) {
    const uint64_t moduli[] = {modulus, WITNESS_PRIME, EXACT};
    for (size_t k = 0; k < COUNT_OF(moduli); k++) {
        if ((k || self->top.wanted_bottom) &&
            !add_up(self, sum_measure(self->question, moduli[k], false), &self->bottom))
            return false;
        if (k && !is_zero(&self->bottom))
            mpq_set_ui(self->bottom.sum, modulus, 1);
        if (modulus == EXACT || !is_zero(&self->bottom))
            break;
    }
    return true;
}

static bool divide(solver *self, uint64_t modulus) {
    mpq_ptr top = self->top.sum, bottom = self->bottom.sum;
    uint64_t inverse;
    if (modulus == EXACT) {
        size_t limbs = mpz_size(mpq_numref(top)) + mpz_size(mpq_denref(top)) + mpz_size(mpq_numref(bottom)) +
                       mpz_size(mpq_denref(bottom));
        if (!memory_fits(self->ctx, (double)product_scratch(limbs * GMP_NUMB_BITS)))
            return false;
        mpq_div(top, top, bottom);
        return true;
    }
    mpq_inv(bottom, bottom);
    if (!fraction_residue(self->ctx, bottom, modulus, &inverse))
        return false;
    mpq_set_ui(top, mod_multiply(mpz_get_ui(mpq_numref(top)), inverse, modulus), 1);
    return true;
}

/* A denominator without an inverse is left to the methods, which report it. */
static bool average_independent_cells(solver *self, uint64_t modulus) {
    mpq_ptr mean = self->top.sum;
    if (self->options->counting.method != METHOD_AUTO || !independent_mean(self->ctx, self->question, mean) ||
        (modulus != EXACT && mpz_gcd_ui(NULL, mpq_denref(mean), modulus) != 1))
        return false;
    uint64_t residue;
    if (modulus != EXACT && fraction_residue(self->ctx, mean, modulus, &residue))
        mpq_set_ui(mean, residue, 1);
    context_tell_run(self->ctx, "independent cells", 1);
    return true;
}

static bool solve_under(solver *self, measure how, solution *found) {
    if (how.duties.averaged && self->question->rows >= FEWEST_INDEPENDENT_CELLS &&
        average_independent_cells(self, how.modulus))
        return set_solution(self, self->top.sum, found);
    if (!context_ok(self->ctx))
        return false;
    if (how.kind == MEASURE_WEIGHT_FLOAT) {
        bool decided;
        if (!solve_in_floats(self, how, found, &decided) || decided)
            return context_ok(self->ctx);
        how.kind = MEASURE_WEIGHT_EXACT;
    }
    if (!add_up_top(self, how) || (how.duties.averaged && !add_up_bottom(self, how.modulus)))
        return false;
    if (how.kind == MEASURE_BEST) {
        found->kind = self->top.reached ? ANSWER_FRACTION : ANSWER_NONE;
        mpq_set_si(found->number, self->top.best, 1);
        return true;
    }
    if (how.duties.averaged && is_zero(&self->bottom)) {
        found->kind = ANSWER_NONE;
        return true;
    }
    return (!how.duties.averaged || divide(self, how.modulus)) && set_solution(self, self->top.sum, found);
}

static bool solve(ways_context *ctx, const problem *question, const solve_options *options, bool for_goal,
                  solution *found) {
    solver self = {.ctx = ctx, .question = question, .options = options};
    measured_init(&self.top);
    measured_init(&self.bottom);
    bool ok = evaluate_goal_cells(ctx, question) &&
              solve_under(&self, first_measure(question, options, for_goal), found);
    measured_clear(&self.top);
    measured_clear(&self.bottom);
    return ok;
}

bool solve_count(ways_context *ctx, const problem *question, const solve_options *options, solution *found) {
    return solve(ctx, question, options, false, found);
}

bool solve_goal(ways_context *ctx, const problem *question, const solve_options *options, solution *found) {
    return solve(ctx, question, options, true, found);
}

typedef struct {
    solver whole;
    statistic_visitor *visit;
    void *job;
    solution part;
} sorter;

static bool show_part(void *job, int64_t statistic, const measured *part) {
    sorter *self = job;
    return set_solution(&self->whole, part->sum, &self->part) &&
           self->visit(self->job, statistic, &self->part);
}

/* Only an exact count is 0 just where there is no outcome. Otherwise a best score tells, even if all are 0.
 */
bool solve_by_statistic(ways_context *ctx, const problem *question, const solve_options *options,
                        statistic_visitor *visit, void *job) {
    measure how = sum_measure(question, options->counting.modulus, false);
    how.duties.statistic = true;
    how.kind = how.kind == MEASURE_EXACT ? MEASURE_EXACT : MEASURE_BEST_WEIGHT;
    sorter self = {{.ctx = ctx, .question = question, .options = options}, visit, .job = job};
    measured *parts = &self.whole.top;
    measured_init(parts);
    mpq_init(self.part.number);
    parts->visit = show_part;
    parts->job = &self;
    bool ok = evaluate_goal_cells(ctx, question) && add_up(&self.whole, how, parts);
    mpq_clear(self.part.number);
    measured_clear(parts);
    return ok;
}

bool solve_choose(ways_context *ctx, const problem *question, const solve_options *options, bool for_goal,
                  count_plan *plan) {
    measure how = first_measure(question, options, for_goal);
    count_options counting = options->counting;
    counting.modulus = how.modulus;
    how.digits = options->digits;
    return evaluate_goal_cells(ctx, question) && count_estimate(ctx, question, &counting, how, plan);
}
