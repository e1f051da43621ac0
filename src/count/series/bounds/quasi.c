/* Three proofs bound where the quasi-polynomial starts and what its poles are, and the best of each is taken.
 */
#include "count/series/bounds/quasi.h"

#include "count/series/bounds/flats.h"
#include "count/series/bounds/projection.h"
#include "lower/linear/arrange.h"

/* The search of the flats takes about a second at most, and less where it could only save a few terms. */
enum { MOST_TERMS_COUNTED = 2000, MOST_FLAT_WORK = 400000000, FLAT_WORK_FOR_SQUARED_TERMS = 20000 };

/* The denominator is the product of (1 - z^k)^powers[k], some of them negative. Returns its degree. */
static int64_t find_powers(const pole_bound *bound, size_t weight_degree, int64_t *powers) {
    int64_t degree = 0;
    for (int64_t k = LONGEST_QUASI_PERIOD; k > 0; k--) {
        powers[k] = bound->orders[k] ? bound->orders[k] + (int64_t)weight_degree : 0;
        for (int64_t multiple = 2 * k; multiple <= LONGEST_QUASI_PERIOD; multiple += k)
            powers[k] -= powers[multiple];
        degree += k * powers[k];
    }
    return degree;
}

static bool expand(ways_context *ctx, const int64_t *powers, size_t degree, integers *product) {
    double factors = 0;
    for (size_t k = 1; k <= degree && k <= LONGEST_QUASI_PERIOD; k++)
        factors += (double)MAX(powers[k], -powers[k]);
    if (!integers_resize(ctx, product, degree + 1) || !integers_expect(ctx, product, 16 * factors + 1))
        return false;
    mpz_t *at = product->at;
    mpz_set_ui(at[0], 1);
    for (size_t k = 1; k <= degree && k <= LONGEST_QUASI_PERIOD; k++) {
        for (int64_t times = 0; times < powers[k]; times++)
            for (size_t power = degree; power >= k; power--)
                mpz_sub(at[power], at[power], at[power - k]);
        for (int64_t times = 0; times > powers[k]; times--)
            for (size_t power = k; power <= degree; power++)
                mpz_add(at[power], at[power], at[power - k]);
    }
    return true;
}

static void take_better(pole_bound *best, const pole_bound *other) {
    if (other->has_least && (!best->has_least || other->least < best->least))
        best->least = other->least;
    for (size_t k = 1; other->has_orders && k <= LONGEST_QUASI_PERIOD; k++)
        best->orders[k] = best->has_orders ? MIN(best->orders[k], other->orders[k]) : other->orders[k];
    best->has_least |= other->has_least;
    best->has_orders |= other->has_orders;
}

static double terms_needed(const pole_bound *bound, size_t weight_degree, int64_t *powers) {
    return bound->has_least && bound->has_orders
               ? (double)bound->least + (double)find_powers(bound, weight_degree, powers)
               : 1e18;
}

typedef struct {
    arrangement space, projected;
    pole_bound best, paired, tight;
    int64_t powers[LONGEST_QUASI_PERIOD + 1];
} proof;

static bool prove(ways_context *ctx, const problem *question, size_t parameter_index, proof *work) {
    if (!arrangement_find(ctx, question, parameter_index, &work->space) ||
        !arrangement_find(ctx, question, parameter_index, &work->projected) ||
        !projection_bound(ctx, &work->projected, &work->best))
        return false;
    pairs_bound(&work->space, &work->paired);
    take_better(&work->best, &work->paired);
    double terms = terms_needed(&work->best, work->space.weight_degree, work->powers);
    if (!flats_bound(ctx, &work->space,
                     (size_t)MIN(FLAT_WORK_FOR_SQUARED_TERMS * terms * terms, MOST_FLAT_WORK), &work->tight))
        return false;
    take_better(&work->best, &work->tight);
    return terms_needed(&work->best, work->space.weight_degree, work->powers) <= MOST_TERMS_COUNTED ||
           fail_at(
               ctx, WAYS_LIMIT, question->model->shape,
               "the count is a quasi-polynomial for large `%s`, but no proof was found that needs at most %d "
               "terms\ntry fewer cells or smaller numbers; `ways count` still gives the terms",
               question->model->parameters.at[parameter_index].name, MOST_TERMS_COUNTED);
}

bool quasi_denominator(ways_context *ctx, const problem *question, size_t parameter_index, int64_t *least,
                       integers *denominator) {
    proof *work = memory_new(ctx, 1, sizeof *work);
    if (!work)
        return false;
    bool done =
        prove(ctx, question, parameter_index, work) &&
        expand(ctx, work->powers, (size_t)find_powers(&work->best, work->space.weight_degree, work->powers),
               denominator);
    *least = work->best.least;
    arrangement_free(ctx, &work->space);
    arrangement_free(ctx, &work->projected);
    memory_free(ctx, work);
    return done;
}
