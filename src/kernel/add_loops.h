/* The loops of add.h, which are the same for every instruction set. The file that includes this defines
 *
 *   VECTOR_BYTES                                        the size of its vectors,
 *   add_narrow(to, a, b, modulus) and add_wide(...)     on one vector,
 *   transpose_narrow and transpose_wide                 as in add_kernel,
 *
 * and then has ADD_KERNELS to fill its table with. A sum s of two residues does not overflow its lane, and
 * s - modulus either is the reduced sum or wraps round to have its top bit set.
 *
 * Scores and products are loops over the lanes of one vector, which the compiler turns into the vectors of
 * the file's instruction set. */
#pragma once

#include "base/modular.h"

#include <string.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE void add_float(void *to, const void *a, const void *b) {
    float __attribute__((vector_size(VECTOR_BYTES))) left, right;
    memcpy(&left, a, sizeof left);
    memcpy(&right, b, sizeof right);
    left += right;
    memcpy(to, &left, sizeof left);
}

ALWAYS_INLINE void add_slot(lane_type type, char *to, const char *a, const char *b, uint64_t modulus) {
    size_t size = lane_slot_bytes(type);
#pragma GCC unroll 8
    for (size_t at = 0; at < size; at += VECTOR_BYTES) {
        if (type == LANE_NARROW)
            add_narrow(to + at, a + at, b + at, (uint32_t)modulus);
        else if (type == LANE_WIDE)
            add_wide(to + at, a + at, b + at, modulus);
        else
            add_float(to + at, a + at, b + at);
    }
}

ALWAYS_INLINE void run_additions(lane_type type, char *slots, const addition *program, size_t count,
                                 uint64_t modulus) {
    size_t size = lane_slot_bytes(type);
#pragma GCC unroll 2
    for (size_t k = 0; k < count; k++) {
        addition next = program[k];
        add_slot(type, slots + next.to * size, slots + next.a * size, slots + next.b * size, modulus);
    }
}

/* From the highest term down, so that a sum may take the place of its b. */
ALWAYS_INLINE void run_series(lane_type type, char *slots, const addition *program, const uint32_t *lags,
                              size_t count, size_t terms, uint64_t modulus) {
    size_t size = lane_slot_bytes(type), series = terms * size;
    for (size_t k = 0; k < count; k++) {
        char *to = slots + program[k].to * series;
        const char *a = slots + program[k].a * series, *b = slots + program[k].b * series;
        size_t lag = MIN(lags[k], terms) * size;
        for (size_t at = series; at > lag;) {
            at -= size;
            add_slot(type, to + at, a + at, b + at - lag, modulus);
        }
        for (size_t at = 0; at < lag && to != a; at += size)
            memcpy(to + at, a + at, size);
    }
}

/* Sets each lane of `to` to an expression in those of a and b, which are x and y. */
#define EACH_LANE(number, expression)                                                                        \
    do {                                                                                                     \
        typedef number vector __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));             \
        _Pragma("GCC unroll 8") for (size_t at = 0; at < lane_bundle(type) * lane_slot_bytes(type);          \
                                     at += VECTOR_BYTES) {                                                   \
            union {                                                                                          \
                vector whole;                                                                                \
                number lanes[VECTOR_BYTES / sizeof(number)];                                                 \
            } left = {*(const vector *)(a + at)}, right = {*(const vector *)(b + at)}, result;               \
            for (size_t lane = 0; lane < VECTOR_BYTES / sizeof(number); lane++) {                            \
                number x = left.lanes[lane], y = right.lanes[lane];                                          \
                result.lanes[lane] = (expression);                                                           \
            }                                                                                                \
            *(vector *)(to + at) = result.whole;                                                             \
        }                                                                                                    \
    } while (0)

#define DEFINE_BETTER(bits)                                                                                  \
    ALWAYS_INLINE uint##bits##_t better_##bits(uint##bits##_t x, uint##bits##_t y, uint##bits##_t loss) {    \
        y = y > loss ? y : loss;                                                                             \
        y -= loss;                                                                                           \
        return x > y ? x : y;                                                                                \
    }

DEFINE_BETTER(8)
DEFINE_BETTER(16)
DEFINE_BETTER(32)
DEFINE_BETTER(64)

ALWAYS_INLINE uint32_t reduce_once(uint32_t sum, uint32_t modulus) {
    return sum - modulus < sum ? sum - modulus : sum;
}

/* The scores are below 2^31, so they are compared with their signs, which more CPUs can do in vectors. */
ALWAYS_INLINE uint64_t better_counted(uint64_t x, uint64_t y, uint32_t loss, uint32_t modulus) {
    int64_t left = (int64_t)x, right = (int64_t)(y - ((uint64_t)loss << 32));
    int64_t sum = (int64_t)(x + (y & UINT32_MAX));
    sum -= (sum & UINT32_MAX) >= modulus ? modulus : 0;
    return (uint64_t)((left ^ right) >> 32 == 0 ? sum : left > right ? left : right);
}

/* The estimate of the quotient is at most 1 too low, so the rest is below twice the modulus. */
ALWAYS_INLINE uint32_t add_product_narrow(uint32_t x, uint32_t y, lane_factor by, uint32_t modulus) {
    uint32_t quotient = (uint32_t)((uint64_t)y * (uint32_t)(by.quotient >> 32) >> 32);
    return reduce_once(x + reduce_once(y * (uint32_t)by.residue - quotient * modulus, modulus), modulus);
}

ALWAYS_INLINE uint64_t add_product_wide(uint64_t x, uint64_t y, lane_factor by, uint64_t modulus) {
    uint64_t quotient = (uint64_t)((uint128)y * by.quotient >> 64);
    return mod_add(x, mod_add(0, y * by.residue - quotient * modulus, modulus), modulus);
}

ALWAYS_INLINE void add_priced(lane_type type, char *to, const char *a, const char *b, uint32_t price,
                              const lane_factor *factors, uint64_t modulus) {
    lane_factor by = type < LANE_BEST_8 ? factors[price] : (lane_factor){0};
    if (type == LANE_BEST_8)
        EACH_LANE(uint8_t, better_8(x, y, (uint8_t)price));
    else if (type == LANE_BEST_16)
        EACH_LANE(uint16_t, better_16(x, y, (uint16_t)price));
    else if (type == LANE_BEST_32)
        EACH_LANE(uint32_t, better_32(x, y, price));
    else if (type == LANE_BEST_64)
        EACH_LANE(uint64_t, better_64(x, y, price));
    else if (type == LANE_BEST_COUNT)
        EACH_LANE(uint64_t, better_counted(x, y, price, (uint32_t)modulus));
    else if (type == LANE_DOUBLE)
        EACH_LANE(double, x + y * by.real);
    else if (!price)
        add_slot(type, to, a, b, modulus);
    else if (type == LANE_NARROW)
        EACH_LANE(uint32_t, add_product_narrow(x, y, by, (uint32_t)modulus));
    else
        EACH_LANE(uint64_t, add_product_wide(x, y, by, modulus));
}

#define DEFINE_PRICED(name, type)                                                                            \
    static void run_priced_##name(void *slots, const addition *program, const uint32_t *prices,              \
                                  size_t count, const lane_factor *factors, uint64_t modulus) {              \
        char *first = slots;                                                                                 \
        size_t size = lane_bundle(type) * lane_slot_bytes(type);                                             \
        _Pragma("GCC unroll 2") for (size_t k = 0; k < count; k++) {                                         \
            addition next = program[k];                                                                      \
            add_priced(type, first + next.to * size, first + next.a * size, first + next.b * size,           \
                       prices[k], factors, modulus);                                                         \
        }                                                                                                    \
    }

DEFINE_PRICED(narrow, LANE_NARROW)
DEFINE_PRICED(wide, LANE_WIDE)
DEFINE_PRICED(double, LANE_DOUBLE)
DEFINE_PRICED(8, LANE_BEST_8)
DEFINE_PRICED(16, LANE_BEST_16)
DEFINE_PRICED(32, LANE_BEST_32)
DEFINE_PRICED(64, LANE_BEST_64)
DEFINE_PRICED(count, LANE_BEST_COUNT)

/* A zero less one is the largest number, so it is never the least. Compilers turn a memcpy of a slot into a
 * string instruction, which is several times slower than the vectors of `spread`. */
#define DEFINE_MOVES(bits)                                                                                   \
    static void lift_##bits(void *patch, uint64_t added, lane_range *range) {                                \
        uint##bits##_t __attribute__((may_alias)) *numbers = patch;                                          \
        uint##bits##_t below_least = UINT##bits##_MAX, most = 0;                                             \
        for (size_t k = 0; k < LANES * LANES; k++) {                                                         \
            uint##bits##_t lifted = numbers[k] + (numbers[k] ? (uint##bits##_t)added : 0),                   \
                           below = lifted - 1;                                                               \
            numbers[k] = lifted;                                                                             \
            below_least = below < below_least ? below : below_least;                                         \
            most = lifted > most ? lifted : most;                                                            \
        }                                                                                                    \
        if (most)                                                                                            \
            *range = (lane_range){MIN(range->least, (uint64_t)below_least + 1), MAX(range->most, most)};     \
    }                                                                                                        \
    static void spread_##bits(void *slots, const void *patch, size_t stride) {                               \
        enum { SIZE = LANES * (bits) / 8, WIDTH = SIZE < (int)VECTOR_BYTES ? SIZE : VECTOR_BYTES };          \
        typedef uint8_t vector __attribute__((vector_size(WIDTH), aligned(1), may_alias));                   \
        _Pragma("GCC unroll 4") for (size_t r = 0; r < LANES; r++)                                           \
                _Pragma("GCC unroll 8") for (size_t at = 0; at < SIZE; at += WIDTH) *                        \
            (vector *)((char *)slots + r * stride * SIZE + at) =                                             \
            *(const vector *)((const char *)patch + r * SIZE + at);                                          \
    }

DEFINE_MOVES(8)
DEFINE_MOVES(16)
DEFINE_MOVES(32)
DEFINE_MOVES(64)

ALWAYS_INLINE void scatter(char *numbers, const char *patch, const size_t *starts, size_t size) {
    typedef uint8_t vector __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));
#pragma GCC unroll 16
    for (size_t r = 0; r < LANES; r++) {
        size_t start = starts[r];
#pragma GCC unroll 8
        for (size_t at = 0; at < LANES * size; at += VECTOR_BYTES)
            if (start)
                *(vector *)(numbers + start * size + at) = *(const vector *)(patch + r * LANES * size + at);
    }
}

static void scatter_32(void *numbers, const void *patch, const size_t *starts) {
    scatter(numbers, patch, starts, sizeof(uint32_t));
}

static void scatter_64(void *numbers, const void *patch, const size_t *starts) {
    scatter(numbers, patch, starts, sizeof(uint64_t));
}

typedef uint8_t bytes_16 __attribute__((vector_size(16), aligned(1), may_alias));

#if defined(__clang__)
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (bytes_16){__VA_ARGS__})
#endif

/* Interleaves the first halves of two vectors, or the second, by numbers of 1 or 2 bytes. */
ALWAYS_INLINE bytes_16 interleave(bytes_16 a, bytes_16 b, size_t size, bool second) {
    if (size == 1)
        return second ? SHUFFLE(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)
                      : SHUFFLE(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    return second ? SHUFFLE(a, b, 8, 9, 24, 25, 10, 11, 26, 27, 12, 13, 28, 29, 14, 15, 30, 31)
                  : SHUFFLE(a, b, 0, 1, 16, 17, 2, 3, 18, 19, 4, 5, 20, 21, 6, 7, 22, 23);
}

/* Transposes the n by n numbers that begin at `first` in these rows, by log2(n) perfect shuffles. */
ALWAYS_INLINE void transpose_small(char *out, const char *first, const uint32_t *rows, size_t size) {
    size_t n = sizeof(bytes_16) / size;
    bytes_16 square[2][LANES];
#pragma GCC unroll 16
    for (size_t r = 0; r < n; r++)
        square[0][r] = *(const bytes_16 *)(first + rows[r] * lane_slot_bytes(LANE_NARROW));
    int rounds = __builtin_ctzl(n);
#pragma GCC unroll 4
    for (int round = 0; round < rounds; round++)
#pragma GCC unroll 16
        for (size_t r = 0; r < n; r++)
            square[~round & 1][r] =
                interleave(square[round & 1][r / 2], square[round & 1][r / 2 + n / 2], size, r % 2);
#pragma GCC unroll 16
    for (size_t c = 0; c < n; c++)
        *(bytes_16 *)(out + c * LANES * size) = square[rounds & 1][c];
}

static void transpose_8(void *patch, const void *slots, const uint32_t *rows) {
    transpose_small(patch, slots, rows, 1);
}

static void transpose_16(void *patch, const void *slots, const uint32_t *rows) {
    for (size_t r = 0; r < LANES; r += 8)
        for (size_t c = 0; c < LANES; c += 8)
            transpose_small((char *)patch + 2 * (c * LANES + r), (const char *)slots + 2 * c, rows + r, 2);
}

ALWAYS_INLINE void add_short(lane_type type, char *slots, const short_addition *next, uint64_t modulus) {
    size_t unit = lane_slot_bytes(type) / 8;
    add_slot(type, slots + next->to * unit, slots + next->a * unit, slots + next->b * unit, modulus);
}

ALWAYS_INLINE const char *place_at(lane_type type, char *const *bands, uint32_t place) {
    return bands[place / LANES] + place % LANES * lane_slot_bytes(type);
}

ALWAYS_INLINE void run_short(lane_type type, char *slots, const short_addition *program, size_t count,
                             uint64_t modulus, char *const *bands, const uint32_t *places, size_t fetches) {
    const short_addition *next = program;
    for (size_t k = 0; k < fetches; k++) {
        for (size_t at = 0; at < lane_slot_bytes(type); at += lane_slot_bytes(LANE_NARROW))
            __builtin_prefetch(place_at(type, bands, places[k]) + at, 0, 2);
#pragma GCC unroll 4
        for (size_t step = 0; step < ADDITIONS_PER_FETCH; step++)
            add_short(type, slots, next++, modulus);
    }
#pragma GCC unroll 2
    for (; next < program + count; next++)
        add_short(type, slots, next, modulus);
}

ALWAYS_INLINE void copy_slot(lane_type type, char *to, const char *from) {
    typedef uint8_t vector __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));
#pragma GCC unroll 8
    for (size_t at = 0; at < lane_slot_bytes(type); at += VECTOR_BYTES)
        *(vector *)(to + at) = *(const vector *)(from + at);
}

#define DEFINE_RUNS(name, type)                                                                              \
    static void run_##name(void *slots, const addition *program, size_t count, uint64_t modulus) {           \
        run_additions(type, slots, program, count, modulus);                                                 \
    }                                                                                                        \
    static void run_series_##name(void *slots, const addition *program, const uint32_t *lags, size_t count,  \
                                  size_t terms, uint64_t modulus) {                                          \
        run_series(type, slots, program, lags, count, terms, modulus);                                       \
    }                                                                                                        \
    static void run_short_##name(void *slots, const short_addition *program, size_t count, uint64_t modulus, \
                                 char *const *bands, const uint32_t *places, size_t fetches) {               \
        run_short(type, slots, program, count, modulus, bands, places, fetches);                             \
    }                                                                                                        \
    static void gather_##name(void *slots, char *const *bands, const uint32_t *places, size_t count) {       \
        for (size_t k = 0; k < count; k++)                                                                   \
            copy_slot(type, (char *)slots + k * lane_slot_bytes(type), place_at(type, bands, places[k]));    \
    }                                                                                                        \
    static void copy_##name(void *slots, const uint32_t *pairs, size_t count) {                              \
        for (size_t k = 0, size = lane_slot_bytes(type); k < 2 * count; k += 2)                              \
            copy_slot(type, (char *)slots + pairs[k] * size, (char *)slots + pairs[k + 1] * size);           \
    }

DEFINE_RUNS(narrow, LANE_NARROW)
DEFINE_RUNS(wide, LANE_WIDE)
DEFINE_RUNS(float, LANE_FLOAT)

#define RUNS(name)                                                                                           \
    .run = run_##name, .run_series = run_series_##name, .run_short = run_short_##name,                       \
    .gather = gather_##name, .copy = copy_##name
#define MOVES(bits, transposing) .lift = lift_##bits, .transpose = (transposing), .spread = spread_##bits
#define MOVES_32 MOVES(32, transpose_narrow), .scatter = scatter_32
#define MOVES_64 MOVES(64, transpose_wide), .scatter = scatter_64

#define ADD_KERNELS                                                                                          \
    {                                                                                                        \
        [LANE_NARROW] = {RUNS(narrow), .run_priced = run_priced_narrow, MOVES_32},                           \
        [LANE_WIDE] = {RUNS(wide), .run_priced = run_priced_wide, MOVES_64},                                 \
        [LANE_FLOAT] = {RUNS(float), MOVES_32}, [LANE_DOUBLE] = {.run_priced = run_priced_double, MOVES_64}, \
        [LANE_BEST_8] = {.run_priced = run_priced_8, MOVES(8, transpose_8)},                                 \
        [LANE_BEST_16] = {.run_priced = run_priced_16, MOVES(16, transpose_16)},                             \
        [LANE_BEST_32] = {.run_priced = run_priced_32, MOVES_32},                                            \
        [LANE_BEST_64] = {.run_priced = run_priced_64, MOVES_64},                                            \
        [LANE_BEST_COUNT] = {.run_priced = run_priced_count, MOVES_64},                                      \
    }
