/* Factorials and binomial coefficients of any size, modulo any number from 1 to 2^63 - 1.
 *
 * A few are multiplied out one by one. Once that has cost as much as a table would, the table is made, so the
 * caller need not know how many it will ask for. A failure is left in the context. */
#pragma once

#include "algebra/reducer.h"
#include "algebra/residues.h"

/* A number as a unit times a power of one prime. */
typedef struct {
    uint64_t unit, exponent;
} split_number;

/* What is kept for one prime power of the modulus. */
typedef struct {
    prime_power of;
    reducer by;
    uint64_t idempotent; /* 1 modulo this power, and 0 modulo the others */
    /* Entry k is the product of the numbers up to k that the prime does not divide, and then its inverse. The
     * words have 32 bits if the power fits in those. */
    void *table;
    uint64_t size;
    double owed; /* the products that a larger table would have saved */
    struct {
        uint64_t n, k;
        split_number product;
    } falling; /* the last n (n - 1) ... (n - k + 1), which a larger k goes on from */
} binomial_part;

/* Starts as {0}, which has the modulus EXACT and can only be closed. */
typedef struct {
    ways_context *ctx;
    reducer by;
    uint64_t least_prime;
    uint64_t direct; /* a binomial with n below this is three entries of the first table */
    size_t count;
    binomial_part parts[COUNT_OF(((factors *)0)->at)];
} binomials;

bool binomials_open(ways_context *ctx, binomials *table, uint64_t modulus);
void binomials_open_prime(ways_context *ctx, binomials *table, uint64_t prime);
void binomials_close(binomials *table);

/* Of two residues. */
static inline uint64_t reduce_product(const reducer *by, uint64_t a, uint64_t b) {
    return by->modulus >> 32 ? reduce_wide(by, (uint128)a * b) : reduce_word(by, a * b);
}

uint64_t reduce_power(const reducer *by, uint64_t base, uint64_t exponent);

/* Whether all the numbers from 1 to `top` have inverses. */
static inline bool binomials_can_divide(const binomials *table, uint64_t top) {
    return top < table->least_prime;
}

static inline uint64_t binomial_part_entry(const binomial_part *part, uint64_t k, bool inverse) {
    return part->of.power >> 32 ? ((const uint64_t *)part->table)[2 * k + inverse]
                                : ((const uint32_t *)part->table)[2 * k + inverse];
}

uint64_t binomial_by_parts(binomials *table, uint64_t n, uint64_t k);

/* 0 unless 0 <= k <= n. */
static inline uint64_t binomial(binomials *table, int64_t n, int64_t k) {
    const binomial_part *part = table->parts;
    if (k < 0 || k > n)
        return 0;
    if ((uint64_t)n >= table->direct)
        return binomial_by_parts(table, (uint64_t)n, (uint64_t)k);
    uint64_t below = reduce_product(&part->by, binomial_part_entry(part, (uint64_t)k, true),
                                    binomial_part_entry(part, (uint64_t)(n - k), true));
    return reduce_product(&part->by, binomial_part_entry(part, (uint64_t)n, false), below);
}

/* Starts to load the entries that this binomial will need. Any numbers will do. GCC would drop the call if it
 * were not inlined, as it has no effect. */
static inline __attribute__((always_inline)) void binomial_prefetch(const binomials *table, int64_t n,
                                                                    int64_t k) {
    if (k < 0 || k > n || (uint64_t)n >= table->direct)
        return;
    const char *entries = table->parts->table;
    int64_t bytes = table->by.modulus >> 32 ? 2 * sizeof(uint64_t) : 2 * sizeof(uint32_t);
    __builtin_prefetch(entries + bytes * n);
    __builtin_prefetch(entries + bytes * k);
    __builtin_prefetch(entries + bytes * (n - k));
}

uint64_t binomials_factorial(binomials *table, uint64_t n);

/* So many binomials, with n up to `top`, and the lesser of k and n - k up to `lesser`. */
typedef struct {
    double count;
    int64_t top, lesser;
    bool stepwise; /* they have one n, and a rising k */
} binomial_demand;

/* With `shared`, making the table is free, as many questions will use it. */
double binomials_seconds(const binomials *table, binomial_demand wanted, bool shared);

/* Makes the table now, if it will be worth it. */
void binomials_expect(binomials *table, binomial_demand wanted);
