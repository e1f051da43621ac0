/* The usual integers, quickly. Bit masks mark the digits and the gaps in 64 bytes at once, and three
 * multiplications turn eight digits into their number, so no branch depends on a short number's length or
 * sign. Anything unusual is left to number.c. */
#include "input/buffer.h"

#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { BLOCK = 64, WORD_DIGITS = 8 };

/* A bit for each byte of a block. */
typedef struct {
    uint64_t digit, minus, blank, carriage, newline;
} byte_masks;

static inline byte_masks classify(const char *block) {
    byte_masks found = {0};
#ifdef __SSE2__
#pragma GCC unroll 4
    for (size_t k = 0; k < BLOCK; k += sizeof(__m128i)) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(block + k));
#define BITS(test) ((uint64_t)(unsigned)_mm_movemask_epi8(test) << k)
#define IS(byte) _mm_cmpeq_epi8(bytes, _mm_set1_epi8(byte))
        /* The sum wraps so that only the digits are the ten least signed bytes. */
        found.digit |=
            BITS(_mm_cmplt_epi8(_mm_add_epi8(bytes, _mm_set1_epi8(128 - '0')), _mm_set1_epi8(-128 + 10)));
        found.minus |= BITS(IS('-'));
        found.blank |= BITS(_mm_or_si128(IS(' '), IS('\t')));
        found.carriage |= BITS(IS('\r'));
        found.newline |= BITS(IS('\n'));
    }
#else
    for (size_t k = 0; k < BLOCK; k++) {
        found.digit |= (uint64_t)(block[k] >= '0' && block[k] <= '9') << k;
        found.minus |= (uint64_t)(block[k] == '-') << k;
        found.blank |= (uint64_t)(block[k] == ' ' || block[k] == '\t') << k;
        found.carriage |= (uint64_t)(block[k] == '\r') << k;
        found.newline |= (uint64_t)(block[k] == '\n') << k;
    }
#endif
    return found;
}

static inline uint64_t bits_below(size_t count) {
    return ((uint64_t)1 << count) - 1;
}

/* The number in the 1 to 8 digits before `end`. */
static inline uint64_t word_value(const char *end, size_t digits) {
    uint64_t word;
    memcpy(&word, end - WORD_DIGITS, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    word &= UINT64_C(0x0F0F0F0F0F0F0F0F) << (64 - 8 * digits);
    word = (word * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
    word = (word * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
    return (word * ((uint64_t)10000 << 32 | 1)) >> 32;
}

/* The same for 1 to 4 digits. */
static inline uint64_t half_word_value(const char *end, size_t digits) {
    uint32_t word;
    memcpy(&word, end - sizeof word, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap32(word);
#endif
    word &= (uint32_t)(UINT64_C(0x0F0F0F0F00000000) >> 8 * digits);
    word = (word * (10 << 8 | 1)) >> 8 & 0x00FF00FF;
    return (word * (100 << 16 | 1)) >> 16;
}

static inline uint64_t digits_value(const char *end, size_t digits) {
    if (digits <= WORD_DIGITS)
        return word_value(end, digits);
    uint64_t high = word_value(end - WORD_DIGITS, MIN(digits - WORD_DIGITS, (size_t)WORD_DIGITS));
    if (digits > 2 * (size_t)WORD_DIGITS)
        high += word_value(end - 2 * (size_t)WORD_DIGITS, digits - 2 * (size_t)WORD_DIGITS) * 100000000;
    return high * 100000000 + word_value(end, WORD_DIGITS);
}

/* Converts the numbers that end at the bits of `ends`, from the lowest bit of `starts` on. */
__attribute__((always_inline)) static inline int64_t *
convert(const char *block, uint64_t starts, uint64_t ends, uint64_t signs, bool all_short, int64_t *into) {
    for (; ends; starts &= starts - 1, ends &= ends - 1) {
        size_t start = (unsigned)__builtin_ctzll(starts), end = (unsigned)__builtin_ctzll(ends);
        int64_t sign = -(int64_t)(signs >> start & 1);
        *into++ =
            ((int64_t)(all_short ? half_word_value : digits_value)(block + end, end - start) ^ sign) - sign;
    }
    return into;
}

static inline uint64_t below_lowest(uint64_t bits) {
    return (bits - 1) & ~bits;
}

static inline uint64_t lowest_bits(uint64_t bits, size_t count) {
    uint64_t rest = bits;
    for (; count && rest; count--)
        rest &= rest - 1;
    return bits ^ rest;
}

/* Each block begins at a number, or at the gap after one. */
size_t input_plain_integers(input_reader *in, int64_t *numbers, size_t wanted, int64_t columns,
                            size_t *before_line) {
    int64_t *into = numbers;
    for (uint64_t ends = 0; !ends;) {
        const char *block = in->bytes + in->at;
        byte_masks is = classify(block);
        uint64_t gap = is.blank | is.newline | (is.carriage & is.newline >> 1);
        /* These mark where so many digits in a row begin. Nineteen might not fit. */
        uint64_t two = is.digit & is.digit >> 1, four = two & two >> 2, five = four & is.digit >> 4;
        uint64_t ten = five & five >> 5, nineteen = ten & ten >> 9;
        uint64_t unusual = nineteen | ~(is.digit | gap | (is.minus & is.digit >> 1 & (gap << 1 | 1)));
        if (in->end - in->at < BLOCK)
            unusual |= ~bits_below(in->end - in->at);
        ends = gap & is.digit << 1 & below_lowest(unusual);
        if (wanted - (size_t)(into - numbers) < BLOCK / 2)
            ends = lowest_bits(ends, wanted - (size_t)(into - numbers));
        uint64_t starts = is.digit & ~(is.digit << 1), taken = 0;
        for (uint64_t line_ends = columns == 1 ? 0 : is.newline;; line_ends &= line_ends - 1) {
            uint64_t line = line_ends ^ (line_ends - 1);
            into = five || is.minus ? convert(block, starts, ends & line, is.minus << 1, false, into)
                                    : convert(block, starts, ends & line, 0, true, into);
            taken |= ends & line;
            starts &= ~line;
            ends &= ~line;
            size_t count = (size_t)(into - numbers);
            if (!ends || (count - *before_line != (size_t)columns && count % (size_t)columns))
                break;
            *before_line = count;
        }
        if (!taken)
            break;
        size_t used = BLOCK - 1 - (size_t)__builtin_clzll(taken);
        for (uint64_t passed = is.newline & bits_below(used); passed; passed &= passed - 1) {
            in->lines++;
            in->line_start = in->dropped + (int64_t)in->at + __builtin_ctzll(passed) + 1;
        }
        in->at += used;
    }
    return (size_t)(into - numbers);
}

/* How many digits begin here, or 16 if there are more. */
static inline size_t leading_digits(const char *at) {
    size_t count = 0;
    for (uint64_t word; count < 2 * (size_t)WORD_DIGITS; count += WORD_DIGITS) {
        memcpy(&word, at + count, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
        word = __builtin_bswap64(word);
#endif
        word ^= UINT64_C(0x3030303030303030);
        /* A byte's top bit is set unless it is below 10. A carry spoils only the bytes after such a one. */
        word = (word | (word + UINT64_C(0x7676767676767676))) & UINT64_C(0x8080808080808080);
        if (word)
            return count + (size_t)__builtin_ctzll(word) / 8;
    }
    return count;
}

/* Gives the start of the next line, or NULL. */
static inline const char *read_edge(const char *at, edge_line shape, int64_t *into) {
    if (shape.letter && (*at++ != shape.letter || *at++ != shape.separator))
        return NULL;
    for (size_t column = 0; column < shape.width; column++) {
        if (column && *at++ != shape.separator)
            return NULL;
        bool negative = column >= 2 && *at == '-';
        at += negative;
        size_t digits = leading_digits(at);
        if (!digits)
            return NULL;
        int64_t number = (int64_t)digits_value(at + digits, digits);
        if (column < 2 && (number < shape.least || number > shape.most || (*at == '0' && digits > 1)))
            return NULL;
        into[column] = negative ? -number : number;
        at += digits;
    }
    if (*at == '\n')
        return at + 1;
    at += *at == ' ';
    at += *at == '\r';
    return *at == '\n' ? at + 1 : NULL;
}

size_t input_plain_edges(const char **cursor, edge_line shape, int64_t *numbers, size_t wanted) {
    const char *at = *cursor;
    size_t count = 0;
    for (const char *next; count < wanted && (next = read_edge(at, shape, numbers + count * shape.width));
         count++)
        at = next;
    *cursor = at;
    return count;
}
