/* Loops over runs of signed 64-bit words. The caller has made sure that nothing overflows. */
#pragma once

#include "kernel/isa.h"

/* Word k is at[k & mask], where the mask is SIZE_MAX or 0. */
typedef struct {
    const int64_t *at;
    size_t mask;
} word_run;

/* A comparison gives 0 or 1, and WORDS_ABS ignores its second operand. */
typedef enum {
    WORDS_ADD,
    WORDS_SUBTRACT,
    WORDS_MULTIPLY,
    WORDS_ABS,
    WORDS_MIN,
    WORDS_MAX,
    WORDS_EQUAL,
    WORDS_UNEQUAL,
    WORDS_LESS,
    WORDS_AT_MOST,
} words_operation;

/* The cost of a place that nothing reaches, and the price of a move that is not allowed. */
#define WORDS_UNREACHED ((int64_t)1 << 61)

/* A move to each place of a run, from the one `distance` before it. */
typedef struct {
    word_run prices;
    size_t distance;
} pulled_move;

enum { NARROW_NODES = 8 };

/* A step between two layers of at most NARROW_NODES. A way into node n leaves node from[n], at price
 * price[n]. */
typedef struct {
    size_t count;
    struct {
        int64_t from[NARROW_NODES], price[NARROW_NODES];
    } ways[NARROW_NODES];
} narrow_step;

typedef struct {
    void (*apply)(words_operation op, word_run a, word_run b, int64_t *out, size_t count);
    void (*choose)(word_run condition, word_run yes, word_run no, int64_t *out, size_t count);
    void (*count_up)(int64_t first, int64_t *out, size_t count);

    /* Of at least one word. */
    void (*bound)(const int64_t *words, size_t count, int64_t *least, int64_t *most);

    /* Lowers each cost in turn to that of its cheapest move, adds its entry, and cuts the sum off at
     * WORDS_UNREACHED. The moves are in the order of falling distance, no two have the same, and none has 0.
     */
    void (*pull)(int64_t *costs, size_t count, const pulled_move *moves, size_t move_count, word_run entries);

    /* Takes NARROW_NODES costs through the steps, and cuts them off at the ceiling. Step k has the prices
     * from k * stride on, and NARROW_NODES of them must be readable. NULL where no vector holds them all. */
    void (*take_steps)(int64_t *costs, const narrow_step *const *steps, size_t count, const int64_t *prices,
                       size_t stride, int64_t ceiling);
} words_kernel;

const words_kernel *words_kernel_for(isa set);

extern const words_kernel WORDS_AVX2, WORDS_AVX512;

/* The same as `pull` for one place. */
static inline void words_pull_one(int64_t *costs, size_t at, const pulled_move *moves, size_t move_count,
                                  word_run entries) {
    int64_t least = costs[at];
    for (const pulled_move *next = moves; next < moves + move_count; next++)
        least = MIN(least, *(costs + at - next->distance) + next->prices.at[at & next->prices.mask]);
    costs[at] = MIN(least + entries.at[at & entries.mask], WORDS_UNREACHED);
}
