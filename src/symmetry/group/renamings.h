/* The permutations of the symbols, in classes that fix equally many outcomes when they follow a motion.
 *
 * A fixed outcome can hold a symbol only if the length of its cycle divides the motion's order. Such symbols
 * are called live, and a class is told by the lengths of their cycles. */
#pragma once

#include "algebra/integers.h"

enum { MOST_RENAMED = 1 << 10 };

/* The live symbols are the first of the list, and each cycle is a run of them. */
typedef struct {
    uint32_t live;
    /* For each of them, the first symbol of its cycle and the length. NULL if none is renamed. */
    const uint32_t *starts, *lengths;
} renaming;

static inline uint32_t renaming_cycle(const renaming *renamed, uint32_t symbol) {
    return renamed->lengths ? renamed->lengths[symbol] : 1;
}

/* The live symbol that becomes this one after so many renamings. */
static inline uint32_t renaming_undo(const renaming *renamed, uint32_t symbol, uint32_t times) {
    uint32_t length = renaming_cycle(renamed, symbol);
    if (length == 1)
        return symbol;
    uint32_t start = renamed->starts[symbol];
    return start + (symbol - start + length - times % length) % length;
}

/* Two renamings, 0 and 1, of which all are combinations: a swap and a cycle. There are at least two symbols.
 */
enum { RENAMING_GENERATORS = 2 };

static inline uint32_t renaming_generate(size_t which, uint32_t symbol, size_t symbols) {
    return which ? (uint32_t)((symbol + 1) % symbols) : symbol < 2 ? 1 - symbol : symbol;
}

/* Visits each class that has a live symbol, with the number of its members. */
typedef bool renaming_visitor(void *job, const renaming *renamed, const mpz_t times);
bool renamings_visit_classes(ways_context *ctx, uint32_t symbols, int64_t order, renaming_visitor *visit,
                             void *job);
