#include "algebra/residues.h"

#include <string.h>

enum { TRIAL_DIVISORS_BELOW = 1000 };

uint64_t residues_dot(const uint64_t *a, const uint64_t *b, ptrdiff_t stride, size_t count,
                      uint64_t modulus) {
    uint128 sum = 0;
    size_t k = 0;
    if (modulus <= (uint64_t)1 << 31) /* four products stay below 2^64 */
        for (ptrdiff_t at = 0; k + 4 <= count; k += 4, at += 4 * stride)
            sum += a[k] * b[at] + a[k + 1] * b[at + stride] + a[k + 2] * b[at + 2 * stride] +
                   a[k + 3] * b[at + 3 * stride];
    uint64_t carries = 0;
    for (; k < count; k++)
        carries += __builtin_add_overflow(sum, (uint128)a[k] * b[(ptrdiff_t)k * stride], &sum);
    if (carries)
        sum = ((uint128)carries << 64 | sum >> 64) % modulus << 64 | (uint64_t)sum;
    return (uint64_t)(sum % modulus);
}

void residues_add_multiple(uint64_t *to, const uint64_t *from, size_t count, uint64_t factor,
                           uint64_t modulus) {
    multiplier ready = multiplier_of(factor, modulus);
    for (size_t k = 0; k < count; k++)
        to[k] = mod_add(to[k], multiplier_apply(ready, from[k], modulus), modulus);
}

bool residues_multiply(ways_context *ctx, residue_span a, residue_span b, size_t first, size_t end,
                       uint64_t modulus, uint64_t *product) {
    size_t size = a.count && b.count ? a.count + b.count - 1 : 0;
    if (end > size)
        memset(product + size, 0, (end - size) * sizeof *product);
    if (MIN(a.count, b.count) >= FLINT_FROM_COEFFICIENTS && modulus > 1)
        return flint_multiply_residues(ctx, a.at, a.count, b.at, b.count, modulus, product);
    for (size_t n = first; n < MIN(end, size); n++) {
        size_t least = n < b.count ? 0 : n - b.count + 1, most = MIN(n, a.count - 1);
        product[n] = residues_dot(a.at + least, b.at + n - least, -1, most - least + 1, modulus);
    }
    return true;
}

/* Pollard's rho with Brent's search for the cycle, on a composite number. It takes about 2^16 steps at most.
 */
static uint64_t proper_divisor(uint64_t number) {
    uint64_t divisor = number;
    for (uint64_t shift = 1; divisor == number; shift++) {
        uint64_t kept = 2, now = 2;
        divisor = 1;
        for (uint64_t step = 1; divisor == 1; step++) {
            now = mod_add(mod_multiply(now, now, number), shift, number);
            mp_limb_t gap = MAX(now, kept) - MIN(now, kept);
            divisor = gap ? mpn_gcd_1(&gap, 1, number) : number;
            kept = step & (step - 1) ? kept : now;
        }
    }
    return divisor;
}

static void take_out(uint64_t *number, uint64_t prime, factors *found) {
    prime_power part = {prime, 1, 0};
    for (; *number % prime == 0; *number /= prime) {
        part.power *= prime;
        part.exponent++;
    }
    if (part.exponent)
        found->at[found->count++] = part;
}

bool factor_word(ways_context *ctx, uint64_t number, factors *found) {
    found->count = 0;
    for (uint64_t trial = 2; trial < TRIAL_DIVISORS_BELOW && trial <= number; trial += 1 + trial % 2)
        take_out(&number, trial, found);
    while (number > 1) {
        uint64_t prime = number;
        while (prime >= (uint64_t)TRIAL_DIVISORS_BELOW * TRIAL_DIVISORS_BELOW && !word_is_prime(prime))
            prime = proper_divisor(prime);
        take_out(&number, prime, found);
    }
    return context_ok(ctx);
}
