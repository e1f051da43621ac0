/* The loops for lanes of the type NUMBER, named by NAMED; relax_widths.h includes this once for each. The
 * compiler makes vector instructions of the short loops over LANES. A row's last vector overlaps the one
 * before it, which does no harm. */

#define LANES (VECTOR_BYTES / sizeof(NUMBER))

static int64_t NAMED(read)(const void *number) {
    return *(const NUMBER *)number;
}

static void NAMED(clear)(void *row, size_t count) {
    NUMBER *to = row;
    size_t at = 0;
    for (; at + LANES <= count; at += LANES)
        for (size_t k = 0; k < LANES; k++)
            to[at + k] = CEILING;
    for (; at < count; at++)
        to[at] = CEILING;
}

static inline void NAMED(lanes)(NUMBER *restrict to, const NUMBER *restrict from, NUMBER price,
                                size_t lanes) {
    for (size_t k = 0; k < lanes; k++) {
        NUMBER offered = (NUMBER)(from[k] + price);
        to[k] = (NUMBER)MIN(to[k], offered);
    }
}

/* `from` goes on by `pace` numbers for each of `to`. */
static inline void NAMED(pass)(NUMBER *to, const NUMBER *from, size_t pace, NUMBER price, size_t count) {
    if (count < LANES) {
        NAMED(lanes)(to, from, price, count);
        return;
    }
#pragma GCC unroll 2
    for (size_t at = 0; at < count - LANES; at += LANES)
        NAMED(lanes)(to + at, from + at * pace, price, LANES);
    NAMED(lanes)(to + count - LANES, from + (count - LANES) * pace, price, LANES);
}

static void NAMED(row)(void *to, const void *from, int64_t price, size_t count) {
    NAMED(pass)(to, from, 1, (NUMBER)price, count);
}

static void NAMED(level)(void *to, int64_t level, size_t count) {
    static const NUMBER zeros[LANES];
    NAMED(pass)(to, zeros, 0, (NUMBER)level, count);
}

#undef LANES
#undef NUMBER
#undef NAMED
