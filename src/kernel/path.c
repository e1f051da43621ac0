#include "kernel/path.h"

#include "kernel/intrinsics.h"

#include <assert.h>

void path_alphabet_add(path_alphabet *letters, unsigned character, unsigned planes) {
    assert(character < 128);
    planes |= 1U << PLANE_KNOWN;
    for (unsigned plane = 0; plane <= PLANE_KNOWN; plane++) {
        uint64_t inside = planes >> plane & 1;
        letters->by_nibble[plane][character % 16] |= inside << (character / 16);
        letters->spread[character] |= inside << (8 * plane);
    }
}

path_band path_band_make(const path_kernel *kernel, size_t width, unsigned stored, unsigned everywhere) {
    path_band band = {.kernel = kernel, .width = width, .stored = stored, .everywhere = everywhere};
    band.blocks = (width + BLOCK_COLUMNS - 1) / BLOCK_COLUMNS;
    for (unsigned plane = 0; plane < PLANE_COUNT; plane++)
        if (stored >> plane & 1)
            band.slot_of_plane[plane] = band.stored_count++;
    /* Neighbouring rows are the same lane of neighbouring vectors, so only one vector a step changes lanes.
     */
    size_t vectors = BAND_ROWS / kernel->lanes;
    for (size_t row = 0; row < BAND_ROWS; row++)
        band.slot_of_row[row] = row % vectors * kernel->lanes + row / vectors;
    return band;
}

size_t path_band_words(const path_band *band) {
    return (band->blocks + 1) * band->stored_count * BAND_ROWS; /* two blocks may be classified at once */
}

const path_kernel *path_kernel_for(isa set) {
    static const path_kernel *const kernels[ISA_COUNT] = {[ISA_PORTABLE] = &path_kernel_portable,
                                                          VECTOR_KERNELS(&path_kernel)};
    assert(kernels[set]);
    return kernels[set];
}
