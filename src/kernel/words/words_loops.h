/* The loops of a words kernel, for a file that has set VECTOR_BYTES. */
#include "kernel/words/words.h"

typedef int64_t lanes __attribute__((vector_size(VECTOR_BYTES), aligned(8), may_alias));

enum { LANES = VECTOR_BYTES / sizeof(int64_t), PULLED_VECTORS = 4, PULLED = PULLED_VECTORS * LANES };

#define INLINED static inline __attribute__((always_inline))
#define LOAD(words) (*(const lanes *)(words))
#define SPREAD(word) ((lanes){0} + (word))
#define PICK(mask, yes, no) (((yes) & (mask)) | ((no) & ~(mask)))
#define LESSER(a, b) PICK((a) < (b), a, b)

/* Lets a constant be loaded like any other run. */
INLINED word_run spread_into(lanes *room, word_run run) {
    *room = SPREAD(run.at[0]);
    return run.mask ? run : (word_run){(const int64_t *)room, 0};
}

#define FOR_ALL(of_vectors, of_words)                                                                        \
    do {                                                                                                     \
        size_t k = 0;                                                                                        \
        for (; k + LANES <= count; k += LANES) {                                                             \
            lanes x = LOAD(a.at + (k & a.mask)), y = LOAD(b.at + (k & b.mask));                              \
            *(lanes *)(out + k) = ((void)y, (of_vectors));                                                   \
        }                                                                                                    \
        for (; k < count; k++) {                                                                             \
            int64_t x = a.at[k & a.mask], y = b.at[k & b.mask];                                              \
            out[k] = ((void)y, (of_words));                                                                  \
        }                                                                                                    \
    } while (0)

static void apply(words_operation op, word_run a, word_run b, int64_t *out, size_t count) {
    lanes rooms[2];
    a = spread_into(&rooms[0], a);
    b = spread_into(&rooms[1], b);
    switch (op) {
    case WORDS_ADD:
        FOR_ALL(x + y, x + y);
        break;
    case WORDS_SUBTRACT:
        FOR_ALL(x - y, x - y);
        break;
    case WORDS_MULTIPLY:
        FOR_ALL(x * y, x * y);
        break;
    case WORDS_ABS:
        FOR_ALL(PICK(x < 0, -x, x), MAX(x, -x));
        break;
    case WORDS_MIN:
        FOR_ALL(LESSER(x, y), MIN(x, y));
        break;
    case WORDS_MAX:
        FOR_ALL(PICK(x < y, y, x), MAX(x, y));
        break;
    case WORDS_EQUAL:
        FOR_ALL(-(x == y), x == y);
        break;
    case WORDS_UNEQUAL:
        FOR_ALL((x == y) + 1, x != y);
        break;
    case WORDS_LESS:
        FOR_ALL(-(x < y), x < y);
        break;
    case WORDS_AT_MOST:
        FOR_ALL((x > y) + 1, x <= y);
    }
}

static void choose(word_run condition, word_run a, word_run b, int64_t *out, size_t count) {
    lanes rooms[3];
    word_run c = spread_into(&rooms[2], condition);
    a = spread_into(&rooms[0], a);
    b = spread_into(&rooms[1], b);
    FOR_ALL(PICK(LOAD(c.at + (k & c.mask)) == 0, y, x), c.at[k & c.mask] ? x : y);
}

static void count_up(int64_t first, int64_t *out, size_t count) {
    size_t k = 0;
    for (; k < MIN(count, LANES); k++)
        out[k] = first + (int64_t)k;
    if (count >= 2 * (size_t)LANES)
        for (lanes last = LOAD(out); k + LANES <= count; k += LANES)
            *(lanes *)(out + k) = last += LANES;
    for (; k < count; k++)
        out[k] = first + (int64_t)k;
}

static void bound(const int64_t *words, size_t count, int64_t *least, int64_t *most) {
    lanes low = SPREAD(words[0]), high = low;
    size_t k = 0;
    for (; k + LANES <= count; k += LANES) {
        lanes next = LOAD(words + k);
        low = LESSER(low, next);
        high = PICK(high < next, next, high);
    }
    int64_t lowest = words[0], highest = lowest;
    for (int lane = 0; lane < LANES; lane++) {
        lowest = MIN(lowest, low[lane]);
        highest = MAX(highest, high[lane]);
    }
    for (; k < count; k++) {
        lowest = MIN(lowest, words[k]);
        highest = MAX(highest, words[k]);
    }
    *least = lowest;
    *most = highest;
}

INLINED lanes prices_at(word_run prices, size_t at) {
    if (prices.mask)
        return LOAD(prices.at + at);
    return SPREAD(prices.at[0]);
}

/* The moves that come from before this stretch of places. */
INLINED void pull_far(int64_t *costs, size_t first, const pulled_move *moves, size_t count) {
    lanes least[PULLED_VECTORS];
#pragma GCC unroll 4
    for (size_t v = 0; v < PULLED_VECTORS; v++)
        least[v] = LOAD(costs + first + v * LANES);
    for (const pulled_move *next = moves; next < moves + count; next++) {
        const int64_t *sources = costs + first - next->distance;
#pragma GCC unroll 4
        for (size_t v = 0; v < PULLED_VECTORS; v++) {
            lanes along = LOAD(sources + v * LANES) + prices_at(next->prices, first + v * LANES);
            least[v] = LESSER(along, least[v]);
        }
    }
#pragma GCC unroll 4
    for (size_t v = 0; v < PULLED_VECTORS; v++)
        *(lanes *)(costs + first + v * LANES) = least[v];
}

/* With no short move but the one from the place before, all that waits for a cost is one sum and one minimum.
 */
INLINED void pull_from_last(int64_t *costs, size_t first, word_run prices, word_run entries) {
    int64_t own[PULLED], along[PULLED], last = *(costs + first - 1);
#pragma GCC unroll 4
    for (size_t k = 0; k < PULLED; k += LANES) {
        lanes entry = prices_at(entries, first + k), sum = LOAD(costs + first + k) + entry;
        *(lanes *)(own + k) = LESSER(sum, SPREAD(WORDS_UNREACHED));
        *(lanes *)(along + k) = prices_at(prices, first + k) + entry;
    }
#pragma GCC unroll 16
    for (size_t k = 0; k < PULLED; k++)
        costs[first + k] = last = MIN(own[k], last + along[k]);
}

static void pull(int64_t *costs, size_t count, const pulled_move *moves, size_t move_count,
                 word_run entries) {
    static const int64_t never = WORDS_UNREACHED;
    size_t far = 0, at = 0;
    while (far < move_count && moves[far].distance >= PULLED)
        far++;
    for (; at + PULLED <= count; at += PULLED) {
        pull_far(costs, at, moves, far);
        if (far == move_count || (far + 1 == move_count && moves[far].distance == 1))
            pull_from_last(costs, at, far < move_count ? moves[far].prices : (word_run){&never, 0}, entries);
        else
            for (size_t k = at; k < at + PULLED; k++)
                words_pull_one(costs, k, moves + far, move_count - far, entries);
    }
    for (; at < count; at++)
        words_pull_one(costs, at, moves, move_count, entries);
}

#define WORDS_LOOPS                                                                                          \
    { apply, choose, count_up, bound, pull }
