#include "kernel/scaled/scaled.h"
#include "support/testing.h"

enum { LONGEST = 41, MOST_TERMS_HERE = 6 };

static void rows_are_combined_as_by_the_portable_kernel(void **state) {
    (void)state;
    uint64_t seed = 1, rows[MOST_TERMS_HERE][LONGEST];
    scaled_row terms[MOST_TERMS_HERE];
    for (size_t term = 0; term < MOST_TERMS_HERE; term++) {
        terms[term] = (scaled_row){rows[term], random_word(&seed) >> 32};
        for (size_t k = 0; k < LONGEST; k++)
            rows[term][k] = random_word(&seed) >> 32;
    }
    for (isa set = ISA_PORTABLE; set < ISA_COUNT; set++) {
        for (size_t length = 1; isa_supported(set) && length <= LONGEST; length++) {
            uint64_t expected[LONGEST + 1] = {0}, got[LONGEST + 1] = {0};
            scaled_portable.combine(expected, terms, 1 + length % MOST_TERMS_HERE, length);
            scaled_kernel_for(set)->combine(got, terms, 1 + length % MOST_TERMS_HERE, length);
            assert_memory_equal(got, expected, sizeof got);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(rows_are_combined_as_by_the_portable_kernel)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
