/* Each kernel of additions against the definition, worked out a number at a time. */
#include "kernel/add.h"
#include "support/kernel_testing.h"

#include <string.h>

enum { SLOTS = 23, ADDITIONS = 201, MOST_TERMS = 5, NUMBERS = SLOTS * MOST_TERMS * LANES };

typedef union {
    uint32_t narrow[NUMBERS];
    uint64_t wide[NUMBERS];
    float real[NUMBERS];
} numbers;

static uint64_t seed;

/* Half of them lie at the ends of the range, where a reduction goes wrong first. */
static void fill(numbers *slots, lane_type type, uint64_t modulus) {
    memset(slots, 0, sizeof *slots);
    for (size_t k = 0; k < NUMBERS; k++) {
        uint64_t word = kernel_random(&seed), extremes[] = {0, 1 % modulus, modulus / 2, modulus - 1};
        uint64_t number = word % 2 ? word / 2 % modulus : extremes[word / 2 % COUNT_OF(extremes)];
        if (type == LANE_WIDE)
            slots->wide[k] = number;
        else if (type == LANE_NARROW)
            slots->narrow[k] = (uint32_t)number;
        else
            slots->real[k] = (float)number;
    }
}

/* Without a b it copies. */
static void add_number(numbers *slots, lane_type type, uint64_t modulus, size_t to, size_t a,
                       const size_t *b) {
    if (type == LANE_WIDE)
        slots->wide[to] = (slots->wide[a] + (b ? slots->wide[*b] : 0)) % modulus;
    else if (type == LANE_NARROW)
        slots->narrow[to] = (uint32_t)(((uint64_t)slots->narrow[a] + (b ? slots->narrow[*b] : 0)) % modulus);
    else
        slots->real[to] = slots->real[a] + (b ? slots->real[*b] : 0);
}

/* No terms stands for the kernel without series. */
static void check_program(const add_kernel *kernel, lane_type type, uint64_t modulus, size_t terms) {
    static numbers found, expected;
    addition program[ADDITIONS];
    uint32_t lags[ADDITIONS];
    size_t length = MAX(terms, 1) * LANES;
    fill(&found, type, modulus);
    expected = found;
    for (size_t k = 0; k < ADDITIONS; k++) {
        uint64_t word = kernel_random(&seed);
        addition next = program[k] = (addition){word % SLOTS, (word >> 16) % SLOTS, (word >> 32) % SLOTS};
        lags[k] = terms ? (uint32_t)((word >> 48) % (terms + 2)) : 0;
        for (size_t at = length, lag = lags[k] * LANES; at-- > 0;)
            add_number(&expected, type, modulus, next.to * length + at, next.a * length + at,
                       at < lag ? NULL : &(size_t){next.b * length + at - lag});
    }
    if (terms)
        kernel->run_series(&found, program, lags, ADDITIONS, terms, modulus);
    else
        kernel->run(&found, program, ADDITIONS, modulus);
    kernel_check(!memcmp(found.wide, expected.wide, sizeof found.wide),
                 "lane type %d, modulus %llu, %zu terms", (int)type, (unsigned long long)modulus, terms);
}

static void check_moves(const add_kernel *kernel, lane_type type) {
    static numbers slots;
    size_t size = lane_slot_bytes(type) / LANES;
    char *patch = kernel_allocate(LANES * LANES, size);
    uint32_t rows[LANES];
    fill(&slots, type, type == LANE_WIDE ? INT64_MAX : INT32_MAX);
    for (size_t r = 0; r < LANES; r++)
        rows[r] = (uint32_t)(kernel_random(&seed) % SLOTS);
    kernel->transpose(patch, &slots, rows);
    for (size_t r = 0; r < LANES; r++)
        for (size_t c = 0; c < LANES; c++)
            kernel_check(
                !memcmp(patch + (c * LANES + r) * size, (char *)&slots + (rows[r] * LANES + c) * size, size),
                "lane type %d, row %zu, column %zu", (int)type, r, c);
    for (size_t stride = 1; stride <= 3; stride++) {
        static numbers expected;
        expected = slots;
        for (size_t r = 0; r < LANES; r++)
            memcpy((char *)&expected + r * stride * LANES * size, patch + r * LANES * size, LANES * size);
        kernel->spread(&slots, patch, stride);
        kernel_check(!memcmp(slots.wide, expected.wide, sizeof slots.wide), "spread with stride %zu", stride);
    }
    free(patch);
}

static void check_set(isa set) {
    static const uint64_t moduli[] = {1,
                                      2,
                                      3,
                                      1000000007,
                                      INT32_MAX,
                                      1U << 31,
                                      (1U << 31) + 1,
                                      UINT32_MAX,
                                      (uint64_t)1 << 32,
                                      (uint64_t)1 << 62,
                                      INT64_MAX};
    for (lane_type type = 0; type < LANE_TYPES; type++) {
        const add_kernel *kernel = add_kernel_for(set, type);
        for (size_t m = 0; m < COUNT_OF(moduli); m++) {
            check_moves(kernel, type);
            for (size_t terms = 0; terms <= MOST_TERMS; terms++)
                if (type == LANE_WIDE || lane_type_for(moduli[m]) == LANE_NARROW)
                    check_program(kernel, type, moduli[m], terms);
        }
    }
}

int main(void) {
    kernel_test_each(check_set);
    return 0;
}
