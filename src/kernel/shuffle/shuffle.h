/* Adds rows of residues to a row: as they stand, or with their numbers moved to other places. */
#pragma once

#include "kernel/tropical/tropical.h"

/* A block of TROPICAL_BLOCK_BYTES has so many 32-bit words. A wide number is two of them. */
enum { SHUFFLE_WORDS = 8 };

/* Word k of the block at `to` gets the word lanes[k] - SHUFFLE_WORDS of the block at `from`, or nothing if
 * lanes[k] is 0. Both places count words, and all of both blocks is read. */
typedef struct {
    uint16_t to, from;
    uint8_t lanes[SHUFFLE_WORDS];
} shuffle;

/* Appends the move of a word to a list, and returns its length. It is short if both places only rise. */
size_t shuffles_add(shuffle *list, size_t count, size_t from, size_t to);

typedef struct {
    /* The rows are whole blocks, and their costs play no part. */
    void (*add_rows)(void *to, const costed_row *terms, size_t count, size_t bytes, uint64_t modulus);
    void (*add_shuffled)(void *to, const void *from, const shuffle *list, size_t count, uint64_t modulus);
} shuffle_kernel;

/* For uint64_t below a modulus of less than 2^63 if `wide`, else for uint32_t below one of at most 2^31. The
 * set must be supported. NULL if it has no kernel, as numbers are then better moved one at a time. */
const shuffle_kernel *shuffle_kernel_for(isa set, bool wide);

extern const shuffle_kernel shuffle_avx2[2];
