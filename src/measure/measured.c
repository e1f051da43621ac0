#include "measure/measured.h"

#include "base/modular.h"

#include <inttypes.h>

bool fraction_residue(ways_context *ctx, const mpq_t fraction, uint64_t modulus, uint64_t *residue) {
    uint64_t below = mpz_fdiv_ui(mpq_denref(fraction), modulus);
    *residue = mpz_fdiv_ui(mpq_numref(fraction), modulus);
    if (below == 1 || modulus == 1)
        return true;
    uint64_t shared = mpz_gcd_ui(NULL, mpq_denref(fraction), modulus);
    if (shared != 1)
        return fail_with(ctx, WAYS_LIMIT,
                         "a denominator has no inverse modulo %" PRIu64 ", as both are multiples of %" PRIu64
                         "\nuse another modulus, or --exact or --digits",
                         modulus, shared);
    *residue = mod_multiply(*residue, mod_inverse(below, modulus), modulus);
    return true;
}

bool measured_divide(ways_context *ctx, measured *found, const mpz_t denominator, uint64_t modulus) {
    if (mpz_cmp_ui(denominator, 1) == 0 || modulus == 1)
        return true;
    if (!memory_fits(ctx, (double)product_scratch(
                              GMP_NUMB_BITS * (mpz_size(mpq_numref(found->sum)) + mpz_size(denominator)))))
        return false;
    mpq_set_den(found->sum, denominator);
    uint64_t residue;
    if (modulus == EXACT)
        mpq_canonicalize(found->sum);
    else if (fraction_residue(ctx, found->sum, modulus, &residue))
        mpq_set_ui(found->sum, residue, 1);
    return context_ok(ctx);
}

bool measured_set_cost(ways_context *ctx, const problem *question, measured *found, int128 cost,
                       bool minimizes) {
    int128 best = minimizes ? cost : -cost;
    found->reached = true;
    found->best = (int64_t)best;
    return found->best == best ||
           problem_fail(ctx, question, FAULT_OVERFLOW, question->model->goal.expression);
}
