/* Sums of scaled rows, in each instruction set, against the same work done a word at a time. */
#include "kernel/scaled/scaled.h"
#include "support/kernel_testing.h"

enum { LONGEST = 41, MOST_TERMS = 6 };

static void check_set(isa set) {
    uint64_t seed = 1, rows[MOST_TERMS][LONGEST];
    scaled_row terms[MOST_TERMS];
    for (size_t term = 0; term < MOST_TERMS; term++) {
        terms[term] = (scaled_row){rows[term], kernel_random(&seed) >> 32};
        for (size_t k = 0; k < LONGEST; k++)
            rows[term][k] = kernel_random(&seed) >> 32;
    }
    for (size_t length = 1; length <= LONGEST; length++) {
        size_t count = 1 + length % MOST_TERMS;
        uint64_t *sums = kernel_allocate(length, sizeof *sums);
        scaled_kernel_for(set)->combine(sums, terms, count, length);
        for (size_t k = 0; k < length; k++) {
            uint64_t plain = 0;
            for (size_t term = 0; term < count; term++)
                plain += rows[term][k] * terms[term].factor;
            kernel_check(sums[k] == plain, "sum %zu of %zu differs", k, length);
        }
        free(sums);
    }
}

int main(void) {
    kernel_test_each(check_set);
    return 0;
}
