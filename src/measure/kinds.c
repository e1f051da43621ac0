/* A new measure needs its arithmetic, which it puts into the loops of loops.h, and a row in this table. */
#include "measure/kinds.h"

#include "measure/rates.h"

const measure_traits *measure_traits_of(const measure *how) {
    static const measure_traits *const table[MEASURE_KINDS] = {
        [MEASURE_EXACT] = &EXACT_COUNTS,
        [MEASURE_RESIDUE] = &RESIDUE_COUNTS,
        [MEASURE_WEIGHT_EXACT] = &EXACT_WEIGHTS,
        [MEASURE_WEIGHT_RESIDUE] = &RESIDUE_WEIGHTS,
        [MEASURE_WEIGHT_FLOAT] = &FLOAT_WEIGHTS,
        [MEASURE_BEST] = &BEST_SCORES,
        [MEASURE_BEST_WEIGHT] = &BEST_EXACT_WEIGHTS,
    };
    return how->kind == MEASURE_BEST_WEIGHT && how->modulus != EXACT ? &BEST_RESIDUE_WEIGHTS
                                                                     : table[how->kind];
}

void whole_one(const measure *how, uint64_t *number) {
    if (measure_has_best(how))
        number[1] = (uint64_t)(SCORE_BIAS >> 64);
    if (how->kind != MEASURE_BEST)
        number[measure_score_limbs(how)] = how->modulus != 1;
}

static bool read_best(ways_context *ctx, const measure *how, uint128 biased, measured *found) {
    int128 score = (int128)biased - (int128)SCORE_BIAS;
    score = how->minimizes ? -score : score;
    found->reached = true;
    found->best = (int64_t)score;
    const problem *question = machine_problem(how->rates->compiled);
    return found->best == score ||
           problem_fail(ctx, question, FAULT_OVERFLOW, question->model->goal.expression);
}

bool whole_read(ways_context *ctx, const measure *how, const amounts *layer, size_t state, extent totals,
                measured *found) {
    (void)state;
    size_t head = measure_score_limbs(how), size = layer->used - head;
    const uint64_t *first = layer->limbs.at + totals.start * layer->stride;
    size_t bits = (size + layer->denominator.count) * GMP_NUMB_BITS;
    if (!memory_fits(ctx, (double)(layer->denominator.count ? product_scratch(bits) : bits / 8)))
        return false;
    uint128 best = 0;
    for (size_t k = 0; head && k < totals.length; k++)
        best = MAX(best, score_at(first + k * layer->stride));
    mpz_ptr sum = mpq_numref(found->sum), negatives = mpq_denref(found->sum);
    mpz_t view;
    mpz_set_ui(negatives, 0);
    for (size_t k = 0; size && k < totals.length; k++) {
        const uint64_t *number = first + k * layer->stride;
        if (head && score_at(number) != best)
            continue;
        mpz_add(sum, sum, mpz_roinit_n(view, number + head, (mp_size_t)size));
        if (!measure_is_count(how) && number[layer->used - 1] >> 63) /* weights are in two's complement */
            mpz_add_ui(negatives, negatives, 1);
    }
    mpz_mul_2exp(negatives, negatives, size * GMP_NUMB_BITS);
    mpz_sub(sum, sum, negatives);
    if (how->modulus != EXACT)
        mpz_fdiv_r_ui(sum, sum, how->modulus);
    mpz_set_ui(mpq_denref(found->sum), 1);
    if (layer->denominator.count) {
        mpq_set_den(found->sum,
                    mpz_roinit_n(view, layer->denominator.at, (mp_size_t)layer->denominator.count));
        mpq_canonicalize(found->sum);
    }
    return !best || read_best(ctx, how, best, found);
}
