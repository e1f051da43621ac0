/* The loops of a words kernel, for a file that has set VECTOR_BYTES. It may also give instructions of its own
 * for LESSER, GREATER and SIZE_OF, and SHIFTED, which moves the lanes of a vector up. */
#include "kernel/words/words.h"

typedef int64_t lanes __attribute__((vector_size(VECTOR_BYTES), aligned(8), may_alias));

/* The loops take a stretch of several vectors at a time. */
enum { LANES = VECTOR_BYTES / sizeof(int64_t), VECTORS = 4, STRETCH = VECTORS * LANES };

#define INLINED static inline __attribute__((always_inline))
#define LOAD(words) (*(const lanes *)(words))
#define SPREAD(word) ((lanes){0} + (word))
#define PICK(mask, yes, no) (((yes) & (mask)) | ((no) & ~(mask)))
#define EACH_VECTOR(v, count) _Pragma("GCC unroll 4") for (size_t v = 0; (v) < (count); (v) += LANES)
#ifndef LESSER
#define LESSER(a, b) PICK((a) < (b), a, b)
#define GREATER(a, b) PICK((a) < (b), b, a)
#define SIZE_OF(a) PICK((a) < 0, -(a), a)
#endif

/* Lets a constant be loaded like any other run. */
INLINED word_run spread_into(int64_t room[STRETCH], word_run run) {
    if (run.mask)
        return run;
    lanes each = SPREAD(run.at[0]);
    EACH_VECTOR(v, STRETCH) * (lanes *)(room + v) = each;
    return (word_run){room, 0};
}

#define FOR_ALL(of_vectors, of_words)                                                                        \
    do {                                                                                                     \
        size_t k = 0;                                                                                        \
        for (; k + STRETCH <= count; k += STRETCH)                                                           \
            EACH_VECTOR(v, STRETCH) {                                                                        \
                lanes x = LOAD(a.at + (k & a.mask) + v), y = LOAD(b.at + (k & b.mask) + v);                  \
                *(lanes *)(out + k + v) = ((void)y, (of_vectors));                                           \
            }                                                                                                \
        for (; k < count; k++) {                                                                             \
            int64_t x = a.at[k & a.mask], y = b.at[k & b.mask];                                              \
            out[k] = ((void)y, (of_words));                                                                  \
        }                                                                                                    \
    } while (0)

static void apply(words_operation op, word_run a, word_run b, int64_t *out, size_t count) {
    _Alignas(VECTOR_BYTES) int64_t rooms[2][STRETCH];
    a = spread_into(rooms[0], a);
    b = spread_into(rooms[1], b);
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
        FOR_ALL(SIZE_OF(x), MAX(x, -x));
        break;
    case WORDS_MIN:
        FOR_ALL(LESSER(x, y), MIN(x, y));
        break;
    case WORDS_MAX:
        FOR_ALL(GREATER(x, y), MAX(x, y));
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
    _Alignas(VECTOR_BYTES) int64_t rooms[3][STRETCH];
    word_run c = spread_into(rooms[2], condition);
    a = spread_into(rooms[0], a);
    b = spread_into(rooms[1], b);
    FOR_ALL(PICK(LOAD(c.at + (k & c.mask) + v) == 0, y, x), c.at[k & c.mask] ? x : y);
}

static void count_up(int64_t first, int64_t *out, size_t count) {
    static const int64_t rising[] = {0, 1, 2, 3, 4, 5, 6, 7};
    size_t k = 0;
    for (; k + STRETCH <= count; k += STRETCH) {
        lanes start = LOAD(rising) + (first + (int64_t)k);
        EACH_VECTOR(v, STRETCH) * (lanes *)(out + k + v) = start + (int64_t)v;
    }
    for (; k < count; k++)
        out[k] = first + (int64_t)k;
}

static void bound(const int64_t *words, size_t count, int64_t *least, int64_t *most) {
    lanes low = SPREAD(words[0]), high = low;
    size_t k = 0;
    for (; k + LANES <= count; k += LANES) {
        lanes next = LOAD(words + k);
        low = LESSER(low, next);
        high = GREATER(high, next);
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

/* Lowers so many costs by the moves from `next` to `end`, which all come from before them. */
INLINED void pull_far(int64_t *costs, size_t first, size_t count, const pulled_move *next,
                      const pulled_move *end) {
    lanes least[VECTORS];
    EACH_VECTOR(v, count) least[v / LANES] = LOAD(costs + first + v);
    for (; next < end; next++) {
        const int64_t *sources = costs + first - next->distance;
        EACH_VECTOR(v, count) {
            lanes along = LOAD(sources + v) + prices_at(next->prices, first + v);
            least[v / LANES] = LESSER(along, least[v / LANES]);
        }
    }
    EACH_VECTOR(v, count) * (lanes *)(costs + first + v) = least[v / LANES];
}

/* With no short move but the one from the place before, all that waits for a cost is one sum and one minimum.
 */
INLINED void pull_from_last(int64_t *costs, size_t first, word_run prices, word_run entries) {
    int64_t own[STRETCH], along[STRETCH], last = *(costs + first - 1);
    EACH_VECTOR(v, STRETCH) {
        lanes entry = prices_at(entries, first + v), sum = LOAD(costs + first + v) + entry;
        *(lanes *)(own + v) = LESSER(sum, SPREAD(WORDS_UNREACHED));
        *(lanes *)(along + v) = prices_at(prices, first + v) + entry;
    }
#pragma GCC unroll 32
    for (size_t k = 0; k < STRETCH; k++)
        costs[first + k] = last = MIN(own[k], last + along[k]);
}

/* The same where that move and the entry cost the same everywhere. A running minimum then doubles its reach
 * within a vector. False if it does not apply. */
INLINED bool pull_from_last_evenly(int64_t *costs, size_t first, word_run prices, word_run entries) {
#ifdef SHIFTED
    const int64_t each = prices.at[0] + entries.at[0];
    if (prices.mask || entries.mask || each >= WORDS_UNREACHED / STRETCH ||
        each <= -WORDS_UNREACHED / STRETCH)
        return false;
    const lanes never = SPREAD(WORDS_UNREACHED), ramp = (lanes){1, 2, 3, 4, 5, 6, 7, 8} * each;
    lanes before = SPREAD(*(costs + first - 1));
    EACH_VECTOR(v, STRETCH) {
        lanes own = LESSER(LOAD(costs + first + v) + entries.at[0], never) - ramp;
        own = LESSER(own, SHIFTED(own, 1, SPREAD(INT64_MAX)));
        own = LESSER(own, SHIFTED(own, 2, SPREAD(INT64_MAX)));
        own = LESSER(own, SHIFTED(own, 4, SPREAD(INT64_MAX)));
        own = LESSER(own, before) + ramp;
        *(lanes *)(costs + first + v) = own;
        before = SPREAD(own[LANES - 1]);
    }
    return true;
#else
    (void)costs, (void)first, (void)prices, (void)entries;
    return false;
#endif
}

static void pull(int64_t *costs, size_t count, const pulled_move *moves, size_t move_count,
                 word_run entries) {
    const pulled_move *end = moves + move_count, *middle = moves, *near = moves;
    for (; near < end && near->distance >= LANES; near++)
        middle += near->distance >= STRETCH;
    const bool from_last = middle == end || middle->distance == 1;
    size_t at = 0;
    for (; at + STRETCH <= count; at += STRETCH) {
        pull_far(costs, at, STRETCH, moves, middle);
        if (middle == end)
            EACH_VECTOR(v, STRETCH) {
                lanes sum = LOAD(costs + at + v) + prices_at(entries, at + v);
                *(lanes *)(costs + at + v) = LESSER(sum, SPREAD(WORDS_UNREACHED));
            }
        else if (from_last && !pull_from_last_evenly(costs, at, middle->prices, entries))
            pull_from_last(costs, at, middle->prices, entries);
        for (size_t first = at; !from_last && first < at + STRETCH; first += LANES) {
            pull_far(costs, first, LANES, middle, near);
            for (size_t k = first; k < first + LANES; k++)
                words_pull_one(costs, k, near, (size_t)(end - near), entries);
        }
    }
    for (; at < count; at++)
        words_pull_one(costs, at, moves, move_count, entries);
}

#define WORDS_LOOPS apply, choose, count_up, bound, pull
