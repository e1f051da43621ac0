/* CRC-64/XZ, eight bytes at a time (Kounavis and Berry's slicing). It guards checkpoint files, and is the
 * fingerprint of a model or a question. */
#pragma once

#include "lang/problem.h"

enum { WORD_BYTES = 8 };

typedef struct {
    uint64_t after[WORD_BYTES][256]; /* the effect on the sum of a byte that so many more bytes follow */
} checksum_table;

void checksum_prepare(checksum_table *table);

/* Goes on from the checksum of the earlier bytes, which is 0 at the start. */
uint64_t checksum_add(const checksum_table *table, uint64_t sum, const void *bytes, size_t size);

uint64_t fingerprint_model(const checksum_table *table, const model *parsed);

/* Of the model and all its values, but not of a modulus that replaces the model's. */
uint64_t fingerprint_question(const checksum_table *table, const problem *question);

/* Files and fingerprints are little-endian on every machine. */
static inline uint64_t word_load(const void *bytes) {
    uint64_t word;
    __builtin_memcpy(&word, bytes, sizeof word);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

static inline void word_store(void *bytes, uint64_t word) {
    word = word_load(&word);
    __builtin_memcpy(bytes, &word, sizeof word);
}
