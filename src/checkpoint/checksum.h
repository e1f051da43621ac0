/* CRC-64/XZ, eight bytes at a time (Kounavis and Berry's slicing). It guards checkpoint files, and is the
 * fingerprint of a model or a question. */
#pragma once

#include "lang/problem.h"

enum { WORD_BYTES = 8 };

/* Goes on from the checksum of the earlier bytes, which is 0 at the start. */
uint64_t checksum_add(uint64_t sum, const void *bytes, size_t size);

uint64_t fingerprint_model(const model *parsed);

/* Of the model and all its values, but not of a modulus that replaces the model's. */
uint64_t fingerprint_question(const problem *question);

/* Files and fingerprints are little-endian on every machine. This converts either way. */
static inline uint64_t little_endian(uint64_t word) {
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
}

static inline uint64_t word_load(const void *bytes) {
    uint64_t word;
    __builtin_memcpy(&word, bytes, sizeof word);
    return little_endian(word);
}

static inline void word_store(void *bytes, uint64_t word) {
    __builtin_memcpy(bytes, &(uint64_t){little_endian(word)}, sizeof word);
}
