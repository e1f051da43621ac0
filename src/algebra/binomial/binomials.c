/* Modulo a prime power p^e, a factorial is a power of p times a unit, and units can be divided. The unit of
 * n! is the product of the numbers up to n that p does not divide, times the unit of (n / p)!. That product
 * repeats with the period p^e, up to a sign (Wilson's theorem), so no table is longer than p^e. For e = 1
 * this is Lucas's theorem. The prime powers of the modulus are joined by CRT. */
#include "algebra/binomial/binomials.h"

#include "algebra/residues.h"

#include <math.h>

/* A product waits for the one before it, so this many chains of them run side by side. */
enum { CHAINS = 4, STEPS_PER_POLL = 1 << 20, LONGEST_TABLE = 1 << 28, SMALL_TABLE = 1 << 16 };

/* Three factors below this take one reduction. */
enum { CUBE_IN_A_WORD = 1 << 21 };

/* Costs, counted in factors of a plain product, and the time of one. */
enum { ENTRY_STEPS = 5, LOOKUP_STEPS = 10, DIGIT_STEPS = 50, INVERSION_STEPS = 250 };
static const double STEP_SECONDS = 1.2e-9;

uint64_t reduce_power(const reducer *by, uint64_t base, uint64_t exponent) {
    uint64_t power = by->modulus > 1;
    for (base = reduce_word(by, base); exponent; exponent /= 2) {
        if (exponent % 2)
            power = reduce_product(by, power, base);
        base = reduce_product(by, base, base);
    }
    return power;
}

static void open_factored(ways_context *ctx, binomials *table, uint64_t modulus, const factors *found) {
    *table = (binomials){ctx, reducer_of(modulus), UINT64_MAX, .count = found->count};
    for (size_t k = 0; k < found->count; k++) {
        uint64_t power = found->at[k].power, others = modulus / power;
        table->parts[k] =
            (binomial_part){found->at[k], reducer_of(power), others * mod_inverse(others % power, power),
                            .falling.product.unit = 1};
        table->least_prime = MIN(table->least_prime, found->at[k].prime);
    }
}

bool binomials_open(ways_context *ctx, binomials *table, uint64_t modulus) {
    factors found;
    if (!factor_word(ctx, modulus, &found))
        return false;
    open_factored(ctx, table, modulus, &found);
    return true;
}

void binomials_open_prime(ways_context *ctx, binomials *table, uint64_t prime) {
    open_factored(ctx, table, prime, &(factors){{{prime, prime, 1}}, 1});
}

void binomials_close(binomials *table) {
    for (size_t k = 0; k < table->count; k++)
        memory_free(table->ctx, table->parts[k].table);
    table->count = table->direct = table->by.modulus = 0;
}

/* Of consecutive residues. */
static uint64_t run_product(reducer by, uint64_t first, uint64_t count) {
    uint64_t chains[CHAINS] = {1, 1, 1, 1}, end = first + count;
    for (; end <= CUBE_IN_A_WORD && end - first >= (uint64_t)3 * CHAINS; first += (uint64_t)3 * CHAINS)
#pragma GCC unroll 4
        for (uint64_t k = 0; k < CHAINS; k++) {
            uint64_t low = first + 3 * k, three = low * (low + 1) * (low + 2);
            chains[k] = reduce_wide(&by, (uint128)chains[k] * three);
        }
    for (; end - first >= CHAINS; first += CHAINS)
#pragma GCC unroll 4
        for (uint64_t k = 0; k < CHAINS; k++)
            chains[k] = reduce_product(&by, chains[k], first + k);
    for (; first < end; first++)
        chains[0] = reduce_product(&by, chains[0], first);
    return reduce_product(&by, reduce_product(&by, chains[0], chains[1]),
                          reduce_product(&by, chains[2], chains[3]));
}

/* All the units multiply to -1, but to 1 modulo a power of 2 from 8 up. */
static uint64_t periods_product(const binomial_part *part, uint64_t periods) {
    return periods % 2 && (part->of.prime > 2 || part->of.exponent < 3) ? part->of.power - 1 : 1;
}

/* Of so many numbers from `first` on, leaving out the multiples of the prime. */
static uint64_t coprime_product(ways_context *ctx, const binomial_part *part, uint64_t first,
                                uint64_t count) {
    uint64_t prime = part->of.prime, power = part->of.power, product = periods_product(part, count / power);
    count %= power;
    for (uint64_t unpolled = 0; count && context_ok(ctx);) {
        uint64_t offset = first % prime;
        uint64_t length = offset ? MIN(MIN(count, prime - offset), STEPS_PER_POLL) : 1;
        if (offset)
            product = reduce_product(&part->by, product, run_product(part->by, first % power, length));
        first += length;
        count -= length;
        unpolled += length;
        if (unpolled >= STEPS_PER_POLL && context_poll(ctx, "counting", -1))
            unpolled = 0;
    }
    return product;
}

/* Multiplies by the numbers above `low`, up to `high`. */
static split_number times_range(ways_context *ctx, const binomial_part *part, split_number product,
                                uint64_t low, uint64_t high) {
    while (high > low) {
        product.unit =
            reduce_product(&part->by, product.unit, coprime_product(ctx, part, low + 1, high - low));
        high /= part->of.prime;
        low /= part->of.prime;
        product.exponent += high - low;
    }
    return product;
}

static inline uint64_t factor_of(const binomial_part *part, uint64_t k) {
    return k - 1 < part->of.prime - 1 ? k : k % part->of.prime ? k % part->of.power : 1;
}

static inline void set_entry(const binomial_part *part, uint64_t k, bool inverse, uint64_t residue) {
    if (part->of.power >> 32)
        ((uint64_t *)part->table)[2 * k + inverse] = residue;
    else
        ((uint32_t *)part->table)[2 * k + inverse] = (uint32_t)residue;
}

/* Adds `length` entries for each chain. With the products at the ends of the chains known, the entries are
 * filled forwards and their inverses backwards at the same time. */
static void add_entries(ways_context *ctx, binomial_part *growing, uint64_t length) {
    const binomial_part part = *growing;
    uint64_t rising[CHAINS], falling[CHAINS];
    uint64_t product = part.size ? binomial_part_entry(&part, part.size - 1, false) : 1;
    for (uint64_t k = 0; k < CHAINS; k++) {
        rising[k] = product;
        product =
            reduce_product(&part.by, product, coprime_product(ctx, &part, part.size + k * length, length));
        falling[k] = mod_inverse(product, part.of.power);
    }
    for (uint64_t step = 0; step < length; step++)
#pragma GCC unroll 4
        for (uint64_t k = 0; k < CHAINS; k++) {
            uint64_t up = part.size + k * length + step, down = part.size + (k + 1) * length - 1 - step;
            rising[k] = reduce_product(&part.by, rising[k], factor_of(&part, up));
            set_entry(&part, up, false, rising[k]);
            set_entry(&part, down, true, falling[k]);
            falling[k] = reduce_product(&part.by, falling[k], factor_of(&part, down));
        }
    growing->size += context_ok(ctx) ? CHAINS * length : 0;
}

static size_t entry_bytes(const binomial_part *part) {
    return 2 * (part->of.power >> 32 ? sizeof(uint64_t) : sizeof(uint32_t));
}

static bool can_hold(const binomials *table, const binomial_part *part, uint64_t last) {
    return last < MAX(part->size, SMALL_TABLE) ||
           (last < LONGEST_TABLE && last * entry_bytes(part) < memory_available(table->ctx) / 3);
}

static bool grow(binomials *table, binomial_part *part, uint64_t last) {
    enum { LONGEST_CHAIN = 1 << 13 }; /* all the chains stay in the cache */
    uint64_t size = MIN(MAX(last + 1, part->size + part->size / 8 + 64), part->of.power);
    size = (size + CHAINS - 1) / CHAINS * CHAINS;
    void *moved = memory_resize(table->ctx, part->table, size, entry_bytes(part));
    part->table = moved ? moved : part->table;
    part->owed = fmax(part->owed - (double)(size - part->size), 0);
    while (moved && part->size < size && context_poll(table->ctx, "counting", -1))
        add_entries(table->ctx, part, MIN((size - part->size) / CHAINS, LONGEST_CHAIN));
    table->direct = table->count == 1 ? MIN(part->size, part->of.prime) : 0;
    return part->size == size;
}

/* Whether the table has n!, or now deserves to. Otherwise the caller will take so many steps. */
static bool has_factorial(binomials *table, binomial_part *part, uint64_t n, double steps) {
    uint64_t last = MIN(n, part->of.power - 1);
    if (last < part->size)
        return true;
    part->owed += steps;
    return part->owed >= ENTRY_STEPS * (double)(last - part->size) && can_hold(table, part, last) &&
           grow(table, part, last);
}

/* With `inverse` the unit is inverted, and the exponent is left as it is. */
static split_number look_up_factorial(const binomial_part *part, uint64_t n, bool inverse) {
    split_number found = {1, 0};
    for (uint64_t power = part->of.power; n; n /= part->of.prime, found.exponent += n) {
        found.unit = reduce_product(&part->by, found.unit, binomial_part_entry(part, n % power, inverse));
        found.unit = periods_product(part, n / power) == 1 ? found.unit : power - found.unit;
    }
    return found;
}

static split_number part_factorial(binomials *table, binomial_part *part, uint64_t n, bool inverse) {
    if (has_factorial(table, part, n, (double)n + INVERSION_STEPS))
        return look_up_factorial(part, n, inverse);
    split_number found = times_range(table->ctx, part, (split_number){1, 0}, 0, n);
    found.unit = inverse ? mod_inverse(found.unit, part->of.power) : found.unit;
    return found;
}

static split_number divide(const binomial_part *part, split_number above, split_number inverted) {
    return (split_number){reduce_product(&part->by, above.unit, inverted.unit),
                          above.exponent - inverted.exponent};
}

static split_number part_falling(binomials *table, binomial_part *part, uint64_t n, uint64_t k) {
    bool goes_on = part->falling.n == n && part->falling.k <= k;
    uint64_t done = goes_on ? part->falling.k : 0;
    if (has_factorial(table, part, n, (double)(k - done) + DIGIT_STEPS))
        return divide(part, look_up_factorial(part, n, false), look_up_factorial(part, n - k, true));
    split_number product = times_range(
        table->ctx, part, goes_on ? part->falling.product : (split_number){1, 0}, n - k, n - done);
    part->falling.n = context_ok(table->ctx) ? n : 0;
    part->falling.k = k;
    return part->falling.product = product;
}

/* Adds the part's share to a residue of the whole modulus. */
static uint64_t join(const binomials *table, const binomial_part *part, split_number number, uint64_t sum) {
    if (number.exponent >= part->of.exponent)
        return sum;
    uint64_t residue =
        reduce_product(&part->by, number.unit, reduce_power(&part->by, part->of.prime, number.exponent));
    return mod_add(sum, reduce_product(&table->by, residue, part->idempotent), table->by.modulus);
}

uint64_t binomial_by_parts(binomials *table, uint64_t n, uint64_t k) {
    uint64_t sum = 0;
    k = MIN(k, n - k);
    if (!k)
        return table->by.modulus > 1;
    for (binomial_part *part = table->parts; part < table->parts + table->count; part++) {
        split_number above = part_falling(table, part, n, k);
        sum = join(table, part, divide(part, above, part_factorial(table, part, k, true)), sum);
    }
    return sum;
}

uint64_t binomials_factorial(binomials *table, uint64_t n) {
    uint64_t sum = 0;
    for (binomial_part *part = table->parts; part < table->parts + table->count; part++)
        if (n / part->of.prime < part->of.exponent)
            sum = join(table, part, part_factorial(table, part, n, false), sum);
    return sum;
}

static double digits_of(const binomial_part *part, int64_t number) {
    return (uint64_t)number < part->of.prime ? 1 : 1 + log((double)number) / log((double)part->of.prime);
}

static double steps_without_table(const binomial_part *part, binomial_demand wanted) {
    double digits = digits_of(part, wanted.top),
           once = 2 * fmin((double)wanted.lesser, (double)part->of.power * digits);
    return wanted.stepwise ? ENTRY_STEPS * once + wanted.count * DIGIT_STEPS * digits
                           : wanted.count * (once + INVERSION_STEPS * digits);
}

double binomials_seconds(const binomials *table, binomial_demand wanted, bool shared) {
    if ((uint64_t)wanted.top < table->direct)
        return wanted.count * LOOKUP_STEPS * STEP_SECONDS;
    double steps = 0;
    for (const binomial_part *part = table->parts; part < table->parts + table->count; part++) {
        uint64_t last = MIN((uint64_t)wanted.top, part->of.power - 1);
        double digits = digits_of(part, wanted.top);
        double with_table =
            wanted.count * (table->count == 1 && digits == 1 ? LOOKUP_STEPS : DIGIT_STEPS * digits) +
            (shared || last < part->size ? 0 : ENTRY_STEPS * (double)(last - part->size));
        steps += fmin(steps_without_table(part, wanted), can_hold(table, part, last) ? with_table : INFINITY);
    }
    return steps * STEP_SECONDS;
}

void binomials_expect(binomials *table, binomial_demand wanted) {
    enum { FEW = 64 }; /* so few find out soon enough by themselves */
    for (binomial_part *part = table->parts; wanted.count > FEW && part < table->parts + table->count; part++)
        has_factorial(table, part, (uint64_t)wanted.top, steps_without_table(part, wanted));
}
