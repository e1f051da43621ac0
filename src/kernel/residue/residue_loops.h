/* The loops for one signed type NUMBER. A sum is taken as a - (modulus - b), which cannot overflow, and gets
 * the modulus back if it is negative. The modulus itself may not fit, so `top` is one less. */

typedef NUMBER NAMED(vector) __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));
typedef int8_t NAMED(flags)
    __attribute__((vector_size(VECTOR_BYTES / sizeof(NUMBER)), aligned(1), may_alias));

#define VECTOR NAMED(vector)
#define LANES (VECTOR_BYTES / sizeof(NUMBER))
#define AT(numbers, k) (*(VECTOR *)((numbers) + (k)))

static inline NUMBER NAMED(mend)(NUMBER difference, NUMBER top) {
    return difference < 0 ? difference + 1 + top : difference;
}

static inline NUMBER NAMED(sum)(NUMBER a, NUMBER b, NUMBER top) {
    return NAMED(mend)(a + (b + ~top), top);
}

static inline VECTOR NAMED(mend_all)(VECTOR difference, NUMBER top) {
    return difference - ((difference < 0) & ~top);
}

static inline VECTOR NAMED(sum_all)(VECTOR a, VECTOR b, NUMBER top) {
    return NAMED(mend_all)(a + (b + ~top), top);
}

static void NAMED(add)(void *sums, const void *terms, size_t count, uint64_t modulus) {
    NUMBER *out = sums, top = (NUMBER)(modulus - 1);
    const NUMBER *in = terms;
    size_t k = 0;
#pragma GCC unroll 2
    for (; k + LANES <= count; k += LANES)
        AT(out, k) = NAMED(sum_all)(AT(out, k), AT(in, k), top);
    for (; k < count; k++)
        out[k] = NAMED(sum)(out[k], in[k], top);
}

static void NAMED(subtract)(void *sums, const void *terms, size_t count, uint64_t modulus) {
    NUMBER *out = sums, top = (NUMBER)(modulus - 1);
    const NUMBER *in = terms;
    size_t k = 0;
    for (; k + LANES <= count; k += LANES)
        AT(out, k) = NAMED(mend_all)(AT(out, k) - AT(in, k), top);
    for (; k < count; k++)
        out[k] = NAMED(mend)(out[k] - in[k], top);
}

static void NAMED(add_where)(void *sums, const void *terms, const uint8_t *allowed, size_t count,
                             uint64_t modulus) {
    NUMBER *out = sums, top = (NUMBER)(modulus - 1);
    const NUMBER *in = terms;
    size_t k = 0;
    for (; k + LANES <= count; k += LANES) {
        VECTOR wanted = -__builtin_convertvector(*(const NAMED(flags) *)(allowed + k), VECTOR);
        AT(out, k) = NAMED(sum_all)(AT(out, k), AT(in, k) & wanted, top);
    }
    for (; k < count; k++)
        out[k] = NAMED(sum)(out[k], in[k] & -(NUMBER)allowed[k], top);
}

static void NAMED(sum_shifted)(void *sums, const void *terms, const size_t *shifts, size_t shift_count,
                               size_t count, uint64_t modulus) {
    NUMBER *out = sums, top = (NUMBER)(modulus - 1);
    const NUMBER *in = terms;
    for (size_t k = 0; k < count; k += 2 * LANES) {
        VECTOR low = AT(in, shifts[0] + k), high = AT(in, shifts[0] + k + LANES);
        for (size_t n = 1; n < shift_count; n++) {
            low = NAMED(sum_all)(low, AT(in, shifts[n] + k), top);
            high = NAMED(sum_all)(high, AT(in, shifts[n] + k + LANES), top);
        }
        AT(out, k) = low;
        AT(out, k + LANES) = high;
    }
}

static inline void NAMED(pull_singly)(NUMBER *row, size_t first, size_t end, const size_t *lags, size_t count,
                                      NUMBER top) {
    if (count == 1 && lags[0] == 1) {
        for (NUMBER sum = first ? row[first - 1] : 0; first < end; first++)
            row[first] = sum = NAMED(sum)(sum, row[first], top);
        return;
    }
    for (size_t k = first; count && k < end; k++) {
        NUMBER sum = row[k];
        for (size_t n = count; n--;) /* the nearest is the last to be known */
            sum = lags[n] <= k ? NAMED(sum)(sum, row[k - lags[n]], top) : sum;
        row[k] = sum;
    }
}

/* The lags that are longer than a block of `held` vectors are added to it in registers. The others follow one
 * number at a time, as do those that reach the start of the row only from a part of the block. */
static inline __attribute__((always_inline)) void NAMED(pull_blocks)(size_t held, NUMBER *row, size_t first,
                                                                     size_t end, const size_t *lags,
                                                                     size_t count, NUMBER top) {
    size_t block = held * LANES, near = 0;
    while (near < count && lags[near] < block)
        near++;
    for (size_t whole = near; near < count && first + block <= end; first += block) {
        while (whole < count && lags[whole] <= first)
            whole++;
        VECTOR sums[4];
#pragma GCC unroll 4
        for (size_t v = 0; v < held; v++)
            sums[v] = AT(row, first + v * LANES);
        for (size_t n = near; n < whole; n++) {
#pragma GCC unroll 4
            for (size_t v = 0; v < held; v++)
                sums[v] = NAMED(sum_all)(sums[v], AT(row, first - lags[n] + v * LANES), top);
        }
#pragma GCC unroll 4
        for (size_t v = 0; v < held; v++)
            AT(row, first + v * LANES) = sums[v];
        for (size_t n = whole; n < count && lags[n] < first + block; n++)
            NAMED(add)(row + lags[n], row, first + block - lags[n], (uint64_t)top + 1);
        if (near)
            NAMED(pull_singly)(row, first, first + block, lags, near, top);
    }
    NAMED(pull_singly)(row, first, end, lags, count, top);
}

static void NAMED(pull)(void *row, size_t first, size_t end, const size_t *lags, size_t lag_count,
                        uint64_t modulus) {
    if (lag_count == 1 && lags[0] < 4 * LANES)
        NAMED(pull_blocks)(1, row, first, end, lags, 1, (NUMBER)(modulus - 1));
    else
        NAMED(pull_blocks)(4, row, first, end, lags, lag_count, (NUMBER)(modulus - 1));
}

#undef AT
#undef LANES
#undef VECTOR
#undef NAMED
#undef NUMBER
