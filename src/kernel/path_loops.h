/* The loops of the path kernel, written once. A file defines these for its instruction set, and then includes
 * this one, which gives it `classify` and `sweep`:
 *
 *   LANES, lanes                     a vector of 32-bit numbers
 *   lanes_keep(values, bits, step)   the values, or 0 where bit number `step` is clear
 *   lanes_reduce(sum, less)          less = sum - modulus, unless that has wrapped
 *   lanes_pass(values, in, out)      each moves up one lane; *in enters, and the last leaves to *out
 *   CHUNK_BLOCKS, chunk, chunk_load  so many blocks of text
 *   letter_set, letter_set_load      the characters in one plane
 *   chunk_bits(chunk, set)           a bit for each character: whether it is in the set */
#pragma once

#include <string.h>

#define INLINED static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8")

enum { VECTORS = BAND_ROWS / LANES, CHUNK_COLUMNS = CHUNK_BLOCKS * BLOCK_COLUMNS };

INLINED bool classify_planes(const path_band *band, const path_alphabet *letters, size_t first_row,
                             size_t rows, const char *text, size_t stride, size_t planes) {
    letter_set known = letter_set_load(letters, PLANE_KNOWN), sets[PLANE_COUNT];
    unsigned left = band->stored;
    UNROLLED
    for (size_t slot = 0; slot < planes; slot++, left &= left - 1)
        sets[slot] = letter_set_load(letters, (unsigned)__builtin_ctz(left));
    const uint8_t *slot_of_row = band->slot_of_row + first_row;
    uint32_t *words = band->words;
    for (size_t column = 0, width = band->width; column < width; column += CHUNK_COLUMNS) {
        uint64_t all_known = UINT64_MAX;
        for (size_t row = 0; row < rows; row++) {
            chunk characters = chunk_load(letters, text + row * stride + column);
            all_known &= chunk_bits(characters, known);
            uint32_t *word = words + slot_of_row[row];
            UNROLLED
            for (size_t slot = 0; slot < planes; slot++) {
                uint64_t bits = chunk_bits(characters, sets[slot]);
                for (size_t block = 0; block < CHUNK_BLOCKS; block++)
                    word[(block * planes + slot) * BAND_ROWS] = (uint32_t)(bits >> (block * BLOCK_COLUMNS));
            }
        }
        if (~all_known << (64 - MIN(width - column, CHUNK_COLUMNS)))
            return false;
        words += CHUNK_BLOCKS * planes * BAND_ROWS;
    }
    return true;
}

static bool classify(const path_band *band, const path_alphabet *letters, size_t first_row, size_t rows,
                     const char *text, size_t stride) {
    switch (band->stored_count) {
    case 1:
        return classify_planes(band, letters, first_row, rows, text, stride, 1);
    case 2:
        return classify_planes(band, letters, first_row, rows, text, stride, 2);
    case 3:
        return classify_planes(band, letters, first_row, rows, text, stride, 3);
    default:
        return classify_planes(band, letters, first_row, rows, text, stride, band->stored_count);
    }
}

INLINED lanes lanes_load(const uint32_t *from) {
    lanes loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

INLINED lanes lanes_of(uint32_t each) {
    return (lanes){0} + each;
}

INLINED bool lanes_any(lanes bits) {
    uint64_t words[LANES / 2], any = 0;
    memcpy(words, &bits, sizeof bits);
    UNROLLED
    for (size_t k = 0; k < LANES / 2; k++)
        any |= words[k];
    return any;
}

/* The bits that each row meets in one block's steps: row r is r columns behind. */
INLINED lanes slant(lanes before, lanes here, lanes row) {
    return here << row | before >> 1 >> (BLOCK_COLUMNS - 1 - row);
}

/* A block that is off the map gives any bits. */
INLINED lanes slant_plane(const path_band *band, unsigned plane, size_t block, size_t vector, lanes row) {
    if (!(band->stored >> plane & 1))
        return lanes_of(-(band->everywhere >> plane & 1));
    return slant(lanes_load(path_band_word(band, block - (block > 0), plane) + vector * LANES),
                 lanes_load(path_band_word(band, block, plane) + vector * LANES), row);
}

INLINED uint32_t columns_on_map(const path_band *band, size_t block) {
    if (block >= band->blocks)
        return 0;
    return UINT32_MAX >> (BLOCK_COLUMNS - MIN(band->width - block * BLOCK_COLUMNS, BLOCK_COLUMNS));
}

/* A cell that is blocked or off the map is in no plane here, so whatever reaches it goes no further. */
typedef struct {
    lanes right[VECTORS], down[VECTORS], start[VECTORS], end[VECTORS];
} block_bits;

/* Most blocks have no end, and all starts or none. */
typedef enum { BLOCK_PLAIN, BLOCK_ALL_START, BLOCK_SOME_START, BLOCK_ANY } block_kind;

INLINED block_kind load_block(const path_band *band, size_t block, lanes first_rows, block_bits *bits,
                              unsigned *seen) {
    lanes before = lanes_of(columns_on_map(band, block - 1)), here = lanes_of(columns_on_map(band, block));
    lanes starts = {0}, others = {0}, ends = {0};
    UNROLLED
    for (size_t k = 0; k < VECTORS; k++) {
        lanes row = first_rows + (uint32_t)k;
        lanes on_map = slant(before, here, row) & (lanes)(row < (uint32_t)band->rows);
        lanes open = on_map & ~slant_plane(band, PLANE_BLOCKED, block, k, row);
        lanes start = on_map & slant_plane(band, PLANE_START, block, k, row);
        lanes end = on_map & slant_plane(band, PLANE_END, block, k, row);
        bits->right[k] = open & slant_plane(band, PLANE_RIGHT, block, k, row);
        bits->down[k] = open & slant_plane(band, PLANE_DOWN, block, k, row);
        bits->start[k] = start;
        bits->end[k] = open & end;
        starts |= start;
        others |= open & ~start;
        ends |= end;
    }
    bool any_start = lanes_any(starts), any_end = lanes_any(ends);
    *seen |= (unsigned)any_start << PLANE_START | (unsigned)any_end << PLANE_END;
    if (any_end)
        return BLOCK_ANY;
    return !any_start ? BLOCK_PLAIN : lanes_any(others) ? BLOCK_SOME_START : BLOCK_ALL_START;
}

/* The last row leaves a count one block behind where the first row takes one. */
INLINED void sweep_block(const block_bits *bits, path_front *front, uint32_t *carry, block_kind kind) {
    lanes right[VECTORS], down[VECTORS], ended[VECTORS];
    UNROLLED
    for (size_t k = 0; k < VECTORS; k++) {
        right[k] = lanes_load(front->going_right + k * LANES);
        down[k] = lanes_load(front->going_down + k * LANES);
        ended[k] = lanes_load(front->ended + k * LANES);
    }
    lanes modulus = lanes_of(front->modulus), one = lanes_of(1);
    for (unsigned step = 0; step < BLOCK_COLUMNS; step++) {
        lanes passed = lanes_pass(down[VECTORS - 1], carry + BLOCK_COLUMNS + step, carry + step);
        UNROLLED
        for (int k = VECTORS - 1; k >= 0; k--) { /* the first comes last, as changing lanes is slow */
            lanes sum = right[k] + (k ? down[k - 1] : passed);
            if (kind != BLOCK_PLAIN)
                sum += kind == BLOCK_ALL_START ? one : lanes_keep(one, bits->start[k], step);
            lanes count = lanes_reduce(sum, sum - modulus);
            right[k] = lanes_keep(count, bits->right[k], step);
            down[k] = lanes_keep(count, bits->down[k], step);
            if (kind == BLOCK_ANY) {
                sum = ended[k] + lanes_keep(count, bits->end[k], step);
                ended[k] = lanes_reduce(sum, sum - modulus);
            }
        }
    }
    UNROLLED
    for (size_t k = 0; k < VECTORS; k++) {
        memcpy(front->going_right + k * LANES, &right[k], sizeof(lanes));
        memcpy(front->going_down + k * LANES, &down[k], sizeof(lanes));
        if (kind == BLOCK_ANY)
            memcpy(front->ended + k * LANES, &ended[k], sizeof(lanes));
    }
}

static void sweep(const path_band *band, path_front *front, uint32_t *carry, size_t first, size_t end) {
    uint32_t first_rows[LANES];
    for (uint32_t lane = 0; lane < LANES; lane++)
        first_rows[lane] = lane * VECTORS;
    for (size_t block = first; block < end; block++) {
        block_bits bits;
        uint32_t *here = carry + block * BLOCK_COLUMNS;
        switch (load_block(band, block, lanes_load(first_rows), &bits, &front->seen)) {
        case BLOCK_PLAIN:
            sweep_block(&bits, front, here, BLOCK_PLAIN);
            break;
        case BLOCK_ALL_START:
            sweep_block(&bits, front, here, BLOCK_ALL_START);
            break;
        case BLOCK_SOME_START:
            sweep_block(&bits, front, here, BLOCK_SOME_START);
            break;
        case BLOCK_ANY:
            sweep_block(&bits, front, here, BLOCK_ANY);
            break;
        }
    }
}
