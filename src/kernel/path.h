/* Counts paths that step right and down, on a band of 32 rows at a time.
 *
 * A cell needs its left and upper neighbours, so a row alone is one long chain. But if each row runs one
 * column behind the row above, the 32 cells of a step are independent, and each is a vector lane. The map is
 * first reduced to a bit for each cell and property; a lane then holds the next 32 bits of its own row, so
 * that nothing has to be transposed. */
#pragma once

#include "kernel/isa.h"

enum { BAND_ROWS = 32, BLOCK_COLUMNS = 32 };

/* Two residues and a start add up to less than twice the modulus, which must fit in 32 bits. */
#define PATH_MOST_MODULUS ((uint32_t)1 << 31)

/* A plane is one property of the cells, with a bit for each: whether a path may go right from the cell, say.
 * A set of planes has the bit 1 << plane for each. */
enum { PLANE_RIGHT, PLANE_DOWN, PLANE_START, PLANE_END, PLANE_BLOCKED, PLANE_COUNT };

/* In an alphabet, one more plane tells that a character may appear at all. */
enum { PLANE_KNOWN = PLANE_COUNT };

/* Only ASCII. Starts as {0}. */
typedef struct {
    uint8_t by_nibble[PLANE_KNOWN + 1][16]; /* bit h of entry l is for the character 16 h + l */
    uint64_t spread[256];                   /* byte p is 1 if the character is in plane p */
} path_alphabet;

void path_alphabet_add(path_alphabet *letters, unsigned character, unsigned planes);

typedef struct path_kernel path_kernel;

typedef struct {
    const path_kernel *kernel;
    size_t width, rows;
    size_t blocks;               /* that hold a column */
    unsigned stored, everywhere; /* sets of planes; one that is not stored is the same for every cell */
    size_t stored_count;
    uint8_t slot_of_plane[PLANE_COUNT], slot_of_row[BAND_ROWS];
    uint32_t *words; /* by block, then plane's slot, then row's slot; bit c is the block's column c */
} path_band;

/* The caller sets `words` to path_band_words() of them, and `rows`. */
path_band path_band_make(const path_kernel *kernel, size_t width, unsigned stored, unsigned everywhere);
size_t path_band_words(const path_band *band);

static inline uint32_t *path_band_word(const path_band *band, size_t block, unsigned plane) {
    return band->words + (block * band->stored_count + band->slot_of_plane[plane]) * BAND_ROWS;
}

/* Puts a cell into a stored plane. Rows and columns count from 0. */
static inline void path_band_set(const path_band *band, unsigned plane, size_t row, size_t column) {
    path_band_word(band, column / BLOCK_COLUMNS, plane)[band->slot_of_row[row]] |=
        (uint32_t)1 << (column % BLOCK_COLUMNS);
}

/* The counts in the 32 rows of a band, part of the way across it. Starts as {.modulus = m}. */
typedef struct {
    uint32_t going_right[BAND_ROWS], going_down[BAND_ROWS];
    uint32_t ended[BAND_ROWS]; /* the paths that have ended in each row's slot */
    uint32_t modulus;
    unsigned seen; /* PLANE_START and PLANE_END, if some cell was in them */
} path_front;

/* How many counts pass from one band to the next, with the margins that the slant needs. They start as 0. */
static inline size_t path_carry_size(const path_band *band) {
    return (band->blocks + 2) * BLOCK_COLUMNS;
}

/* So many bytes past a row's end may be loaded. */
enum { PATH_TEXT_PADDING = 64 };

struct path_kernel {
    size_t lanes;
    /* Sets the stored planes of some rows from their text, with `stride` bytes from one row to the next.
     * False if a character is not in the alphabet. */
    bool (*classify)(const path_band *band, const path_alphabet *letters, size_t first_row, size_t rows,
                     const char *text, size_t stride);
    /* Sweeps blocks first to end - 1; a whole band is those from 0 to band->blocks, inclusive. It takes what
     * comes down from `carry` and leaves what goes on down there. The next band may sweep block b once this
     * one has swept block b + 1, or its last. */
    void (*sweep)(const path_band *band, path_front *front, uint32_t *carry, size_t first, size_t end);
};

/* The CPU must have the set. */
const path_kernel *path_kernel_for(isa set);

extern const path_kernel path_kernel_portable, path_kernel_neon, path_kernel_avx2, path_kernel_avx512;
