/* Sums of runs of residues, in each instruction set and width, against the same work done a word at a time.
 */
#include "kernel/residue/residue.h"
#include "support/kernel_testing.h"

enum { LONGEST = 150, MOST_LAGS = 5, ADD = 0, SUBTRACT, ADD_WHERE, PULL, OPERATIONS };

static uint64_t number_at(const residue_kernel *kernel, const void *row, size_t k) {
    return kernel->bytes == sizeof(uint32_t) ? ((const uint32_t *)row)[k] : ((const uint64_t *)row)[k];
}

/* Half of the numbers are the largest residue. */
static void *random_row(const residue_kernel *kernel, uint64_t *seed, uint64_t modulus, size_t length,
                        uint64_t *words) {
    void *row = kernel_allocate(length, kernel->bytes);
    for (size_t k = 0; k < length; k++) {
        words[k] = kernel_random(seed) % 2 ? kernel_random(seed) % modulus : modulus - 1;
        if (kernel->bytes == sizeof(uint32_t))
            ((uint32_t *)row)[k] = (uint32_t)words[k];
        else
            ((uint64_t *)row)[k] = words[k];
    }
    return row;
}

static void pull_both(const residue_kernel *kernel, uint64_t *seed, uint64_t modulus, size_t length,
                      void *row, uint64_t *words) {
    size_t lags[MOST_LAGS], count = kernel_random(seed) % (MOST_LAGS + 1),
                            first = kernel_random(seed) % length;
    for (size_t n = 0; n < count; n++)
        lags[n] = (n ? lags[n - 1] : 0) + 1 + kernel_random(seed) % (length % 2 ? 3 : 50);
    first = length % 3 ? first / 4 : 0;
    kernel->pull(row, first, length, lags, count, modulus);
    for (size_t k = first; k < length; k++)
        for (size_t n = 0; n < count && lags[n] <= k; n++)
            words[k] = (words[k] + words[k - lags[n]]) % modulus;
}

static void check_run(const residue_kernel *kernel, uint64_t *seed, uint64_t modulus, size_t length,
                      int operation) {
    uint64_t plain[LONGEST], added[LONGEST];
    uint8_t *allowed = kernel_allocate(length, 1);
    void *sums = random_row(kernel, seed, modulus, length, plain),
         *terms = random_row(kernel, seed, modulus, length, added);
    for (size_t k = 0; operation != PULL && k < length; k++) {
        allowed[k] = operation != ADD_WHERE || kernel_random(seed) % 2;
        plain[k] =
            (plain[k] + (operation == SUBTRACT ? modulus - added[k] : added[k] * allowed[k])) % modulus;
    }
    if (operation == PULL)
        pull_both(kernel, seed, modulus, length, sums, plain);
    else if (operation == ADD_WHERE)
        kernel->add_where(sums, terms, allowed, length, modulus);
    else
        (operation == ADD ? kernel->add : kernel->subtract)(sums, terms, length, modulus);
    for (size_t k = 0; k < length; k++)
        kernel_check(number_at(kernel, sums, k) == plain[k], "operation %d: sum %zu of %zu differs",
                     operation, k, length);
    free(allowed);
    free(sums);
    free(terms);
}

static void check_shifted(const residue_kernel *kernel, uint64_t *seed, uint64_t modulus, size_t length) {
    uint64_t words[2 * LONGEST + RESIDUE_SLACK];
    size_t shifts[MOST_LAGS], count = 1 + length % MOST_LAGS, slack = RESIDUE_SLACK / kernel->bytes;
    void *terms = random_row(kernel, seed, modulus, 2 * length + slack, words),
         *sums = kernel_allocate(length + slack, kernel->bytes);
    for (size_t n = 0; n < count; n++)
        shifts[n] = kernel_random(seed) % (length + 1);
    kernel->sum_shifted(sums, terms, shifts, count, length, modulus);
    for (size_t k = 0; k < length; k++) {
        uint64_t plain = 0;
        for (size_t n = 0; n < count; n++)
            plain = (plain + words[shifts[n] + k]) % modulus;
        kernel_check(number_at(kernel, sums, k) == plain, "shifted sum %zu of %zu differs", k, length);
    }
    free(sums);
    free(terms);
}

static void check_set(isa set) {
    static const uint64_t moduli[] = {1, 6, 1000000007, NARROW_MODULUS, NARROW_MODULUS + 1, INT64_MAX};
    uint64_t seed = 1;
    for (size_t m = 0; m < COUNT_OF(moduli); m++)
        for (size_t length = 1; length <= LONGEST; length++) {
            const residue_kernel *kernel = residue_kernel_for(set, moduli[m]);
            for (int operation = 0; operation < OPERATIONS; operation++)
                check_run(kernel, &seed, moduli[m], length, operation);
            check_shifted(kernel, &seed, moduli[m], length);
        }
}

int main(void) {
    kernel_test_each(check_set);
    return 0;
}
