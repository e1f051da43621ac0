#include "algebra/binomial/terms.h"

enum { TERMS_PER_POLL = 1 << 12 };

void term_sum_open(ways_context *ctx, term_sum *sum, binomials *table) {
    *sum = (term_sum){ctx, table, .term = table && table->by.modulus > 1};
    if (table)
        return;
    mpz_init_set_ui(sum->whole_term, 1);
    mpz_inits(sum->whole_total, sum->factor, NULL);
}

void term_sum_close(term_sum *sum, mpz_t answer) {
    if (sum->table) {
        mpz_set_ui(answer, sum->total);
        return;
    }
    mpz_swap(answer, sum->whole_total);
    mpz_clears(sum->whole_term, sum->whole_total, sum->factor, NULL);
}

/* GMP goes by primes only where k is a good part of n. Elsewhere its product tree is the faster. */
void term_times_whole_binomial(term_sum *sum, int64_t n, int64_t k) {
    enum { LONG_PRODUCT = 1000 };
    int64_t lesser = k < 0 || k > n ? -1 : MIN(k, n - k);
    mpz_set_si(sum->factor, lesser < 0 ? 0 : n);
    if (lesser > LONG_PRODUCT && lesser <= n / 16)
        mpz_bin_ui(sum->factor, sum->factor, (unsigned long)lesser);
    else if (lesser >= 0)
        mpz_bin_uiui(sum->factor, (unsigned long)n, (unsigned long)lesser);
    mpz_mul(sum->whole_term, sum->whole_term, sum->factor);
}

void term_times_large_power(term_sum *sum, uint64_t base, int64_t exponent) {
    if (sum->table) {
        term_times_residue(sum, reduce_power(&sum->table->by, base, (uint64_t)exponent));
        return;
    }
    mpz_ui_pow_ui(sum->factor, base, (unsigned long)exponent);
    mpz_mul(sum->whole_term, sum->whole_term, sum->factor);
}

void term_times_factorial(term_sum *sum, int64_t n) {
    if (sum->table) {
        term_times_residue(sum, binomials_factorial(sum->table, (uint64_t)n));
        return;
    }
    mpz_fac_ui(sum->factor, (unsigned long)n);
    mpz_mul(sum->whole_term, sum->whole_term, sum->factor);
}

static bool end_term(term_sum *sum) {
    if (sum->table)
        sum->term = sum->table->by.modulus > 1;
    else
        mpz_set_ui(sum->whole_term, 1);
    return sum->table && ++sum->added % TERMS_PER_POLL ? context_ok(sum->ctx)
                                                       : context_poll(sum->ctx, "counting", -1);
}

bool term_add(term_sum *sum, bool negative) {
    uint64_t modulus = sum->table ? sum->table->by.modulus : EXACT;
    if (sum->table)
        sum->total = mod_add(sum->total, negative ? mod_negate(sum->term, modulus) : sum->term, modulus);
    else
        (negative ? mpz_sub : mpz_add)(sum->whole_total, sum->whole_total, sum->whole_term);
    return end_term(sum);
}

bool term_scale(term_sum *sum) {
    if (sum->table)
        sum->total = reduce_product(&sum->table->by, sum->total, sum->term);
    else
        mpz_mul(sum->whole_total, sum->whole_total, sum->whole_term);
    return end_term(sum);
}
