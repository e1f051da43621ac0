/* Sets of small numbers, as strings of words. */
#pragma once

#include "base/modular.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline size_t bits_words(size_t count) {
    return (count + 63) / 64;
}

static inline bool bits_has(const uint64_t *set, size_t member) {
    return set[member / 64] >> member % 64 & 1;
}

static inline void bits_add(uint64_t *set, size_t member) {
    set[member / 64] |= UINT64_C(1) << member % 64;
}

static inline void bits_remove(uint64_t *set, size_t member) {
    set[member / 64] &= ~(UINT64_C(1) << member % 64);
}

/* Sets the words to the numbers below `count`. */
static inline void bits_fill(uint64_t *set, size_t count) {
    for (size_t word = 0; word < bits_words(count); word++)
        set[word] = word < count / 64 ? UINT64_MAX : (UINT64_C(1) << count % 64) - 1;
}

static inline void bits_intersect(uint64_t *to, const uint64_t *a, const uint64_t *b, size_t words) {
    for (size_t word = 0; word < words; word++)
        to[word] = a[word] & b[word];
}

/* The least member of a word that is not 0, and that stands at this place in its set. */
static inline uint32_t bits_lowest(size_t word, uint64_t bits) {
    return (uint32_t)(word * 64) + (uint32_t)__builtin_ctzll(bits);
}
