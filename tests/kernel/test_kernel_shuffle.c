/* Sums of rows, straight and shuffled, in each instruction set, against the same work a number at a time. */
#include "base/modular.h"
#include "kernel/shuffle/shuffle.h"
#include "support/kernel_testing.h"

enum { NUMBERS = 48, ROWS = 3 };

typedef union {
    uint64_t wide[NUMBERS + SHUFFLE_WORDS];
    uint32_t narrow[NUMBERS + SHUFFLE_WORDS];
} row;

static uint64_t number_at(const row *numbers, bool wide, size_t k) {
    return wide ? numbers->wide[k] : numbers->narrow[k];
}

static void check_modulus(const shuffle_kernel *kernel, bool wide, uint64_t modulus, uint64_t *seed) {
    row rows[ROWS + 1] = {0};
    uint64_t sums[NUMBERS] = {0};
    costed_row terms[ROWS + 1];
    for (size_t r = 0; r <= ROWS; r++) {
        terms[r] = (costed_row){&rows[r], 0};
        for (size_t k = 0; k < NUMBERS; k++) {
            uint64_t number = kernel_random(seed) % 3 ? kernel_random(seed) % modulus : modulus - 1;
            sums[k] = mod_add(sums[k], number, modulus);
            if (wide)
                rows[r].wide[k] = number;
            else
                rows[r].narrow[k] = (uint32_t)number;
        }
    }
    size_t words = wide ? 2 : 1, count = 0;
    shuffle list[NUMBERS];
    for (size_t to = 0; to < NUMBERS; to += 1 + kernel_random(seed) % 2) {
        size_t from = (to + kernel_random(seed) % 5) % NUMBERS;
        sums[to] = mod_add(sums[to], number_at(&rows[1], wide, from), modulus);
        for (size_t word = 0; word < words; word++)
            count = shuffles_add(list, count, from * words + word, to * words + word);
    }
    kernel->add_rows(rows, terms + 1, ROWS, NUMBERS * words * sizeof(uint32_t), modulus);
    kernel->add_shuffled(rows, &rows[1], list, count, modulus);
    for (size_t k = 0; k < NUMBERS; k++)
        kernel_check(number_at(rows, wide, k) == sums[k], "sum %zu differs", k);
}

static void check_set(isa set) {
    static const uint64_t moduli[] = {1,        2, 1000000007, (uint64_t)1 << 31, ((uint64_t)1 << 31) + 1,
                                      INT64_MAX};
    uint64_t seed = 1;
    for (size_t round = 0; round < 20 * COUNT_OF(moduli); round++) {
        uint64_t modulus = moduli[round % COUNT_OF(moduli)];
        bool wide = modulus > (uint64_t)1 << 31;
        const shuffle_kernel *kernel = shuffle_kernel_for(set, wide);
        if (kernel)
            check_modulus(kernel, wide, modulus, &seed);
    }
}

int main(void) {
    kernel_test_each(check_set);
    return 0;
}
