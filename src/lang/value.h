/* Values, and the arithmetic of the language on them. */
#pragma once

#include "base/context.h"
#include "base/unicode.h"

/* A named symbol of one character is numbered by its code point, and a longer name from here up. */
enum { FIRST_LONG_NAME = UNICODE_INVALID + 1 };

typedef struct {
    int64_t number;
    bool named;
} value;

static inline value value_of_integer(int64_t number) {
    return (value){number, false};
}

static inline value value_of_character(uint32_t code) {
    return code >= '0' && code <= '9' ? (value){code - '0', false} : (value){code, true};
}

static inline bool value_equal(value a, value b) {
    return a.number == b.number && a.named == b.named;
}

/* Checkpoints store these numbers, so a new one goes at the end. */
typedef enum {
    FAULT_NONE,
    FAULT_OVERFLOW,
    FAULT_DIVISION_BY_ZERO,
    FAULT_NEGATIVE_POWER,
    FAULT_NAMED_SYMBOL, /* arithmetic, ordering or an index on one, or one used as a condition */
    FAULT_OUTSIDE_ARRAY,
    FAULT_EMPTY_SLICE,
    FAULT_STOPPED,          /* not the rule's: the context holds a failure */
    FAULT_NOT_A_SYMBOL,     /* the order of two slices hangs on an input value that is no symbol */
    FAULT_FRACTIONAL_POWER, /* in exact arithmetic */
    FAULT_TOO_LARGE,        /* an exact result would not fit in the memory budget */
    FAULT_TOO_MANY_REPEATS, /* `for`s have used up their allowance */
} fault;

/* Unary minus is 0 - a. OP_ABS ignores b. Checkpoints store these numbers, so a new one goes at the end. */
typedef enum {
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_POWER,
    OP_ABS,
    OP_GCD,
    OP_MIN,
    OP_MAX,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_LESS,
    OP_AT_MOST,
    OP_GREATER,
    OP_AT_LEAST,
    OP_XOR, /* of the bits, in two's complement */
} operation;

/* Whether it holds of two things whose difference has this sign; never, if it is no comparison. */
static inline bool order_satisfies(operation op, int sign) {
    return sign < 0   ? op == OP_LESS || op == OP_AT_MOST || op == OP_UNEQUAL
           : sign > 0 ? op == OP_GREATER || op == OP_AT_LEAST || op == OP_UNEQUAL
                      : op == OP_EQUAL || op == OP_AT_MOST || op == OP_AT_LEAST;
}

static inline bool is_comparison(operation op) {
    return order_satisfies(op, -1) || order_satisfies(op, 0) || order_satisfies(op, 1);
}

/* The comparison with its sides swapped. */
static inline operation comparison_mirrored(operation op) {
    return op == OP_LESS       ? OP_GREATER
           : op == OP_GREATER  ? OP_LESS
           : op == OP_AT_MOST  ? OP_AT_LEAST
           : op == OP_AT_LEAST ? OP_AT_MOST
                               : op;
}

/* A comparison gives 0 or 1. */
fault value_apply(operation op, value a, value b, value *result);

/* The exact twin, for + - * / ^ abs min and max. `result` may be an operand. It can fault by division by zero
 * (also 0 to a negative power), FAULT_FRACTIONAL_POWER and FAULT_TOO_LARGE, and leaves the context alone. */
fault fraction_apply(ways_context *ctx, operation op, const mpq_t a, const mpq_t b, mpq_t result);

static inline size_t fraction_bits(const mpq_t number) {
    return mpz_sizeinbase(mpq_numref(number), 2) + mpz_sizeinbase(mpq_denref(number), 2);
}
