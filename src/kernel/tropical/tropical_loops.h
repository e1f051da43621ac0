/* The loops of a tropical kernel. The file that includes them defines `lanes`, lanes_of and lanes_lower. */
#pragma once

#define INLINED static inline __attribute__((always_inline))

/* So many vectors of the result stay in registers while the terms go by. */
enum { MOST_HELD = 8 };

INLINED void lower_vectors(bool wide, size_t held, lanes *to, size_t first, const costed_row *terms,
                           size_t count) {
    lanes least[MOST_HELD];
#pragma GCC unroll 8
    for (size_t k = 0; k < held; k++)
        least[k] = to[first + k];
    for (const costed_row *term = terms; term < terms + count; term++) {
        const lanes *row = (const lanes *)term->row + first;
        lanes cost = lanes_of(wide, term->cost);
#pragma GCC unroll 8
        for (size_t k = 0; k < held; k++)
            least[k] = lanes_lower(wide, least[k], row[k], cost);
    }
#pragma GCC unroll 8
    for (size_t k = 0; k < held; k++)
        to[first + k] = least[k];
}

INLINED void lower_row(bool wide, void *to, const costed_row *terms, size_t count, size_t bytes) {
    size_t first = 0, end = bytes / sizeof(lanes);
    for (; first + MOST_HELD <= end; first += MOST_HELD)
        lower_vectors(wide, MOST_HELD, to, first, terms, count);
    for (; first + 3 <= end; first += 3)
        lower_vectors(wide, 3, to, first, terms, count);
    for (; first < end; first++)
        lower_vectors(wide, 1, to, first, terms, count);
}
