/* Each kernel of additions against the definition, worked out a number at a time. */
#include "base/modular.h"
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

/* Gathers from a few bands, adds with some of the places fetched, and copies. */
static void check_stage(const add_kernel *kernel, lane_type type, uint64_t modulus) {
    static numbers found, expected, patches;
    size_t size = lane_slot_bytes(type);
    char *bands[] = {(char *)&patches + 3 * LANES * size, (char *)&patches, (char *)&patches + LANES * size};
    uint32_t places[SLOTS], pairs[2 * SLOTS];
    short_addition program[ADDITIONS];
    fill(&patches, type, modulus);
    for (size_t k = 0; k < SLOTS; k++) {
        places[k] = (uint32_t)(kernel_random(&seed) % (COUNT_OF(bands) * LANES));
        memcpy((char *)&expected + k * size, bands[places[k] / LANES] + places[k] % LANES * size, size);
    }
    for (size_t k = 0; k < ADDITIONS; k++) {
        uint64_t word = kernel_random(&seed);
        addition next = {word % SLOTS, (word >> 16) % SLOTS, (word >> 32) % SLOTS};
        program[k] = short_addition_of(next);
        kernel->run(&expected, &next, 1, modulus);
    }
    for (size_t k = 0; k < SLOTS; k++) {
        pairs[2 * k] = (uint32_t)(2 * SLOTS - 1 - k);
        pairs[2 * k + 1] = (uint32_t)(kernel_random(&seed) % SLOTS);
        memcpy((char *)&expected + pairs[2 * k] * size, (char *)&expected + pairs[2 * k + 1] * size, size);
    }
    kernel->gather(&found, bands, places, SLOTS);
    kernel->run_short(&found, program, ADDITIONS, modulus, bands, places, kernel_random(&seed) % SLOTS);
    kernel->copy(&found, pairs, SLOTS);
    kernel_check(!memcmp(found.wide, expected.wide, 2 * SLOTS * size), "a stage of lane type %d", (int)type);
}

static void check_scatter(const add_kernel *kernel, const char *patch, size_t size) {
    char *found = kernel_allocate(2 * LANES * LANES, size),
         *expected = kernel_allocate(2 * LANES * LANES, size);
    size_t starts[LANES];
    for (size_t r = 0; r < LANES; r++) {
        starts[r] = kernel_random(&seed) % 4 ? 2 * LANES * (LANES - 1 - r) + 1 + r : 0;
        if (starts[r])
            memcpy(expected + starts[r] * size, patch + r * LANES * size, LANES * size);
    }
    kernel->scatter(found, patch, starts);
    kernel_check(!memcmp(found, expected, 2 * LANES * LANES * size), "scatter of %zu bytes", size);
    free(found);
    free(expected);
}

static void check_moves(const add_kernel *kernel, lane_type type) {
    static numbers slots;
    size_t size = lane_slot_bytes(type) / LANES;
    char *patch = kernel_allocate(LANES * LANES, size);
    uint32_t rows[LANES];
    fill(&slots, LANE_WIDE, INT64_MAX);
    for (size_t r = 0; r < LANES; r++)
        rows[r] = (uint32_t)(kernel_random(&seed) % SLOTS);
    kernel->transpose(patch, &slots, rows);
    for (size_t r = 0; r < LANES; r++)
        for (size_t c = 0; c < LANES; c++)
            kernel_check(!memcmp(patch + (c * LANES + r) * size,
                                 (char *)&slots + (rows[r] * lane_bundle(type) * LANES + c) * size, size),
                         "lane type %d, row %zu, column %zu", (int)type, r, c);
    for (size_t stride = 1; stride <= 3; stride++) {
        static numbers expected;
        expected = slots;
        for (size_t r = 0; r < LANES; r++)
            memcpy((char *)&expected + r * stride * LANES * size, patch + r * LANES * size, LANES * size);
        kernel->spread(&slots, patch, stride);
        kernel_check(!memcmp(slots.wide, expected.wide, sizeof slots.wide), "spread with stride %zu", stride);
    }
    if (kernel->scatter)
        check_scatter(kernel, patch, size);
    free(patch);
}

static uint64_t number_at(const numbers *slots, size_t size, size_t index) {
    uint64_t number = 0;
    memcpy(&number, (const char *)slots + index * size, size);
    return number;
}

static void put_number(numbers *slots, size_t size, size_t index, uint64_t number) {
    memcpy((char *)slots + index * size, &number, size);
}

static uint64_t bits_of(double real) {
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

/* Scores lie near the top, so that they tie often and no loss takes them to 0. Doubles are small whole
 * numbers, so that no rounding is in question. */
static uint64_t draw_number(lane_type type, uint64_t modulus) {
    uint64_t word = kernel_random(&seed), residue = word % 2 ? word / 2 % modulus : modulus - 1;
    if (word >> 62 == 0)
        return 0;
    if (type < LANE_BEST_8)
        return type == LANE_DOUBLE ? bits_of((double)(word % 1000)) : residue;
    if (type == LANE_BEST_COUNT)
        return (INT32_MAX - (word >> 40) % 4) << 32 | residue;
    return (UINT64_MAX >> (64 - 8 * lane_slot_bytes(type) / LANES)) - word % 4;
}

static uint64_t priced_sum(lane_type type, uint64_t a, uint64_t b, uint32_t price, lane_factor by,
                           uint64_t modulus) {
    if (type == LANE_DOUBLE) {
        double reals[2];
        memcpy(reals, (uint64_t[]){a, b}, sizeof reals);
        return bits_of(reals[0] + reals[1] * by.real);
    }
    if (type < LANE_BEST_8)
        return (a + mod_multiply(b, by.residue, modulus)) % modulus;
    int unit = type == LANE_BEST_COUNT ? 32 : 0;
    b = b ? b - ((uint64_t)price << unit) : 0;
    if (unit && a >> unit == b >> unit)
        return a >> unit << unit | ((a & UINT32_MAX) + (b & UINT32_MAX)) % modulus;
    return MAX(a, b);
}

static void check_prices(const add_kernel *kernel, lane_type type, uint64_t modulus) {
    enum { PRICES = 4, STEPS = 21 };
    static numbers found, expected;
    size_t size = lane_slot_bytes(type) / LANES, lanes = lane_bundle(type) * LANES;
    lane_factor factors[PRICES];
    for (size_t k = 0; k < PRICES; k++) {
        uint64_t residue = (k == 0 ? 1 : k == 1 ? modulus - 1 : kernel_random(&seed)) % modulus;
        factors[k] = (lane_factor){residue, (uint64_t)(((uint128)residue << 64) / modulus), 1 + (double)k};
    }
    for (size_t k = 0; k < SLOTS * lanes; k++)
        put_number(&found, size, k, draw_number(type, modulus));
    expected = found;
    addition program[STEPS];
    uint32_t prices[STEPS];
    for (size_t k = 0; k < STEPS; k++) {
        uint64_t word = kernel_random(&seed);
        addition next = program[k] = (addition){word % SLOTS, (word >> 16) % SLOTS, (word >> 32) % SLOTS};
        prices[k] = (word >> 48) % PRICES;
        for (size_t lane = 0; lane < lanes; lane++)
            put_number(&expected, size, next.to * lanes + lane,
                       priced_sum(type, number_at(&expected, size, next.a * lanes + lane),
                                  number_at(&expected, size, next.b * lanes + lane), prices[k],
                                  factors[prices[k]], modulus));
    }
    kernel->run_priced(&found, program, prices, STEPS, factors, modulus);
    kernel_check(!memcmp(found.wide, expected.wide, sizeof found.wide),
                 "prices in lane type %d, modulus %llu", (int)type, (unsigned long long)modulus);
}

static void check_lift(const add_kernel *kernel, lane_type type) {
    static numbers found, expected;
    size_t size = lane_slot_bytes(type) / LANES;
    lane_range range = {UINT64_MAX, 0}, expected_range = range;
    uint64_t rarity = kernel_random(&seed) % 500 + 1, added = kernel_random(&seed) % 7 - 3;
    for (size_t k = 0; k < LANES * LANES; k++) {
        uint64_t word = kernel_random(&seed),
                 number = word % rarity ? 0 : (word >> (64 - 8 * size) & ~15ULL) + 4;
        put_number(&found, size, k, number);
        put_number(&expected, size, k, number ? number + added : 0);
        if (number)
            expected_range = (lane_range){MIN(expected_range.least, number + added),
                                          MAX(expected_range.most, number + added)};
    }
    kernel->lift(&found, added, &range);
    kernel_check(!memcmp(found.wide, expected.wide, sizeof found.wide) &&
                     range.least == expected_range.least && range.most == expected_range.most,
                 "lift in lane type %d", (int)type);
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
            check_lift(kernel, type);
            if (type != LANE_WIDE && lane_type_for(moduli[m]) != LANE_NARROW)
                continue;
            for (size_t terms = 0; type <= LANE_FLOAT && terms <= MOST_TERMS; terms++)
                check_program(kernel, type, moduli[m], terms);
            if (type <= LANE_FLOAT)
                check_stage(kernel, type, moduli[m]);
            if (type != LANE_FLOAT)
                check_prices(kernel, type, moduli[m]);
        }
    }
}

int main(void) {
    kernel_test_each(check_set);
    return 0;
}
