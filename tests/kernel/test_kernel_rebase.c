/* Residues for a new prime, against numbers that are built from their digits in a mixed radix. */
#include "kernel/rebase/rebase.h"
#include "support/kernel_testing.h"

static uint32_t primes[MOST_BASE_PRIMES + 1];

static void find_primes(void) {
    uint32_t candidate = INT32_MAX;
    for (size_t k = 0; k < COUNT_OF(primes); candidate -= 2) {
        uint32_t divisor = 3;
        while (divisor < 1U << 16 && candidate % divisor)
            divisor += 2;
        if (divisor >= 1U << 16)
            primes[k++] = candidate;
    }
}

static uint64_t product_without(size_t count, size_t left_out, uint64_t modulus) {
    uint64_t product = 1;
    for (size_t k = 0; k < count; k++)
        product = k == left_out ? product : product * primes[k] % modulus;
    return product;
}

static uint64_t inverse_of(uint64_t unit, uint64_t prime) {
    uint64_t power = 1;
    for (uint64_t exponent = prime - 2; exponent; exponent /= 2, unit = unit * unit % prime)
        power = exponent % 2 ? power * unit % prime : power;
    return power;
}

static rebase_plan plan_for(size_t count, uint32_t prime) {
    uint64_t whole = product_without(count, count, prime);
    rebase_plan plan = {count, prime, .product = {1, (double)whole / prime, (uint32_t)whole}};
    for (size_t k = 0; k < count; k++) {
        uint64_t inverse = inverse_of(product_without(count, k, primes[k]), primes[k]);
        uint64_t residue = inverse * product_without(count, k, prime) % prime;
        plan.terms[k] =
            (rebase_term){(double)inverse / primes[k], (double)residue / prime, (uint32_t)residue};
    }
    return plan;
}

static uint32_t residue_of(const uint64_t *digits, size_t count, uint64_t modulus) {
    uint64_t residue = 0;
    for (size_t k = count; k-- > 0;)
        residue = (residue * primes[k] + digits[k]) % modulus;
    return (uint32_t)residue;
}

/* The first two numbers are 0 and about the largest that is allowed, and others have few digits. */
static void check_count(rebase_kernel *kernel, size_t count, uint64_t seed) {
    static uint32_t known[MOST_BASE_PRIMES][REBASED_NUMBERS], expected[REBASED_NUMBERS],
        found[REBASED_NUMBERS];
    const uint32_t *rows[MOST_BASE_PRIMES];
    rebase_plan plan = plan_for(count, primes[count]);
    for (size_t at = 0; at < REBASED_NUMBERS; at++) {
        uint64_t digits[MOST_BASE_PRIMES] = {0};
        for (size_t k = 0; k < (at % 2 ? count : MIN(at / 2, count)); k++) {
            uint64_t limit = MAX(k + 1 == count ? primes[k] / 4 : primes[k], 1);
            digits[k] = at == 1 ? limit - 1 : kernel_random(&seed) % limit;
        }
        for (size_t k = 0; k < count; k++)
            known[k][at] = residue_of(digits, count, primes[k]);
        expected[at] = residue_of(digits, count, plan.prime);
    }
    for (size_t k = 0; k < count; k++)
        rows[k] = known[k];
    kernel(&plan, found, rows, rows);
    for (size_t at = 0; at < REBASED_NUMBERS; at++)
        kernel_check(found[at] == expected[at], "number %zu differs, with %zu primes", at, count);
}

static void check_set(isa set) {
    for (size_t count = 1; count <= MOST_BASE_PRIMES; count++)
        check_count(rebase_kernel_for(set), count, count);
}

int main(void) {
    find_primes();
    kernel_test_each(check_set);
    return 0;
}
