/* Each path kernel against the textbook table. */
#include "kernel/path.h"
#include "support/kernel_testing.h"

#include <string.h>

enum { MOST_WIDTH = 200, MOST_LETTERS = 6, LINE_END = 2, ALL_PLANES = (1 << PLANE_COUNT) - 1 };

typedef struct {
    size_t rows, width, stride;
    uint32_t modulus;
    unsigned stored, everywhere;
    uint8_t planes_of[128];
    path_alphabet letters;
    char *text;
} test_map;

typedef struct {
    uint64_t paths;
    unsigned seen;
} result;

static bool has(unsigned planes, unsigned plane) {
    return planes >> plane & 1;
}

/* The first letter is a common, open cell, so that counts grow and some blocks have no start or end. */
static void make_map(test_map *map, size_t rows, size_t width, uint64_t *seed) {
    static const uint32_t moduli[] = {1, 2, 9901, 1000000009, PATH_MOST_MODULUS - 1, PATH_MOST_MODULUS};
    *map = (test_map){.rows = rows, .width = width, .stride = width + LINE_END};
    map->modulus = moduli[kernel_random(seed) % COUNT_OF(moduli)];
    map->stored = kernel_random(seed) & ALL_PLANES;
    map->everywhere =
        (1U << PLANE_RIGHT | 1U << PLANE_DOWN | (kernel_random(seed) & ALL_PLANES)) & ~(1U << PLANE_BLOCKED);
    if (kernel_random(seed) % 8 == 0)
        map->everywhere = kernel_random(seed) & ALL_PLANES;
    char alphabet[MOST_LETTERS];
    for (size_t k = 0, first = kernel_random(seed) % 95; k < MOST_LETTERS; k++) {
        unsigned letter = ' ' + (first + 16 * k) % 95;
        unsigned planes = k ? kernel_random(seed) & map->stored : map->everywhere & map->stored;
        map->planes_of[letter] = planes | (map->everywhere & ~map->stored);
        path_alphabet_add(&map->letters, letter, map->planes_of[letter]);
        alphabet[k] = (char)letter;
    }
    size_t size = rows * map->stride + PATH_TEXT_PADDING, odds = (size_t)8 << (kernel_random(seed) % 10);
    map->text = memset(kernel_allocate(size, 1), '\n', size);
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < width; column++) {
            size_t draw = kernel_random(seed) % odds;
            map->text[row * map->stride + column] = alphabet[draw < MOST_LETTERS ? draw : 0];
        }
}

static result count_by_table(const test_map *map) {
    result found = {0};
    uint64_t above[MOST_WIDTH] = {0};
    for (size_t row = 0; row < map->rows; row++) {
        uint64_t left = 0;
        for (size_t column = 0; column < map->width; column++) {
            unsigned planes = map->planes_of[(uint8_t)map->text[row * map->stride + column]];
            uint64_t here = (left + above[column] + has(planes, PLANE_START)) % map->modulus;
            here *= !has(planes, PLANE_BLOCKED);
            left = here * has(planes, PLANE_RIGHT);
            above[column] = here * has(planes, PLANE_DOWN);
            found.paths = (found.paths + here * has(planes, PLANE_END)) % map->modulus;
            found.seen |= planes & (1U << PLANE_START | 1U << PLANE_END);
        }
    }
    return found;
}

static path_band make_band(const test_map *map, isa set) {
    path_band band = path_band_make(path_kernel_for(set), map->width, map->stored, map->everywhere);
    band.words = kernel_allocate(path_band_words(&band), sizeof *band.words);
    return band;
}

/* Rows are classified, and blocks swept, in two pieces of any sizes. */
static result count_by_kernel(const test_map *map, isa set, uint64_t *seed) {
    path_band band = make_band(map, set);
    uint32_t *carry = kernel_allocate(path_carry_size(&band), sizeof *carry);
    path_front front = {.modulus = map->modulus};
    for (size_t top = 0; top < map->rows; top += BAND_ROWS) {
        band.rows = MIN(map->rows - top, BAND_ROWS);
        size_t cut = kernel_random(seed) % band.rows;
        const char *text = map->text + top * map->stride;
        kernel_check(band.kernel->classify(&band, &map->letters, 0, cut, text, map->stride) &&
                         band.kernel->classify(&band, &map->letters, cut, band.rows - cut,
                                               text + cut * map->stride, map->stride),
                     "%s refuses a sound map of width %zu", isa_name(set), map->width);
        cut = kernel_random(seed) % (band.blocks + 1);
        band.kernel->sweep(&band, &front, carry, 0, cut);
        band.kernel->sweep(&band, &front, carry, cut, band.blocks + 1);
    }
    result found = {0, front.seen};
    for (size_t row = 0; row < BAND_ROWS; row++)
        found.paths = (found.paths + front.ended[row]) % map->modulus;
    free(carry);
    free(band.words);
    return found;
}

static void test_counts(isa set) {
    uint64_t seed = 1;
    size_t nonzero = 0, trials = 0;
    for (size_t width = 1; width <= MOST_WIDTH; width++)
        for (int trial = 0; trial < 8; trial++, trials++) {
            test_map map;
            make_map(&map, 1 + kernel_random(&seed) % (3 * BAND_ROWS + 4), width, &seed);
            result wanted = count_by_table(&map), found = count_by_kernel(&map, set, &seed);
            kernel_check(found.paths == wanted.paths && found.seen == wanted.seen,
                         "%s differs on %zu by %zu, trial %d", isa_name(set), map.rows, width, trial);
            nonzero += wanted.paths != 0;
            free(map.text);
        }
    kernel_check(nonzero > trials / 4, "too few maps have a path");
}

/* Every byte is tried somewhere, and a foreign one in every column. */
static void test_foreign_characters(isa set) {
    uint64_t seed = 2;
    unsigned tried = 0;
    for (size_t width = 1; width <= MOST_WIDTH; width++) {
        test_map map;
        make_map(&map, 3, width, &seed);
        path_band band = make_band(&map, set);
        for (size_t column = 0; column < width; column++) {
            char *place = &map.text[kernel_random(&seed) % map.rows * map.stride + column], kept = *place;
            uint8_t byte = tried++ % 256;
            *place = (char)byte;
            bool accepted = band.kernel->classify(&band, &map.letters, 0, map.rows, map.text, map.stride);
            kernel_check(accepted == (map.letters.spread[byte] != 0),
                         "%s misjudges byte %u in column %zu of %zu", isa_name(set), byte, column, width);
            *place = kept;
        }
        free(band.words);
        free(map.text);
    }
}

static void test_kernel(isa set) {
    test_counts(set);
    test_foreign_characters(set);
}

int main(void) {
    kernel_test_each(test_kernel);
    return EXIT_SUCCESS;
}
