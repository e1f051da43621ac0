#include "lang/value.h"

#include "base/memory.h"

#include <assert.h>

static uint64_t magnitude(int64_t number) {
    return number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
}

static fault from_magnitude(uint64_t size, int64_t *result) {
    *result = (int64_t)size;
    return size > INT64_MAX ? FAULT_OVERFLOW : FAULT_NONE;
}

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    while (b != 0) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* The base is squared only when the square is needed, so only a result that does not fit overflows. */
static fault power(int64_t base, int64_t exponent, int64_t *result) {
    if (exponent < 0)
        return FAULT_NEGATIVE_POWER;
    for (*result = 1; exponent > 0; exponent /= 2)
        if ((exponent % 2 && __builtin_mul_overflow(*result, base, result)) ||
            (exponent > 1 && __builtin_mul_overflow(base, base, &base)))
            return FAULT_OVERFLOW;
    return FAULT_NONE;
}

static fault divide(operation op, int64_t a, int64_t b, int64_t *result) {
    if (b == 0)
        return FAULT_DIVISION_BY_ZERO;
    if (b == -1) /* which traps on the least integer */
        return __builtin_sub_overflow(0, op == OP_DIVIDE ? a : 0, result) ? FAULT_OVERFLOW : FAULT_NONE;
    int64_t quotient = a / b, rest = a % b;
    bool rounded_up = rest != 0 && (rest < 0) != (b < 0);
    *result = op == OP_DIVIDE ? quotient - rounded_up : rest + (rounded_up ? b : 0);
    return FAULT_NONE;
}

static fault apply_to_integers(operation op, int64_t a, int64_t b, int64_t *result) {
    switch (op) {
    case OP_ADD:
        return __builtin_add_overflow(a, b, result) ? FAULT_OVERFLOW : FAULT_NONE;
    case OP_SUBTRACT:
        return __builtin_sub_overflow(a, b, result) ? FAULT_OVERFLOW : FAULT_NONE;
    case OP_MULTIPLY:
        return __builtin_mul_overflow(a, b, result) ? FAULT_OVERFLOW : FAULT_NONE;
    case OP_DIVIDE:
    case OP_REMAINDER:
        return divide(op, a, b, result);
    case OP_POWER:
        return power(a, b, result);
    case OP_ABS:
        return from_magnitude(magnitude(a), result);
    case OP_GCD:
        return from_magnitude(common_divisor(magnitude(a), magnitude(b)), result);
    case OP_XOR:
        *result = a ^ b;
        return FAULT_NONE;
    case OP_MIN:
    case OP_MAX:
        *result = (a < b) == (op == OP_MIN) ? a : b;
        return FAULT_NONE;
    case OP_EQUAL:
    case OP_UNEQUAL:
    case OP_LESS:
    case OP_AT_MOST:
    case OP_GREATER:
    case OP_AT_LEAST:
        break;
    }
    *result = order_satisfies(op, (a > b) - (a < b));
    return FAULT_NONE;
}

fault value_apply(operation op, value a, value b, value *result) {
    *result = value_of_integer(0);
    if (op == OP_EQUAL || op == OP_UNEQUAL) {
        result->number = value_equal(a, b) == (op == OP_EQUAL);
        return FAULT_NONE;
    }
    if (a.named || (b.named && op != OP_ABS))
        return FAULT_NAMED_SYMBOL;
    return apply_to_integers(op, a.number, b.number, &result->number);
}

/* GMP aborts when it runs out of memory, or past 2^37 bits. Its scratch is a few times the result. */
static bool has_room(ways_context *ctx, double bits) {
    return bits < 0x1p16 || (bits < 0x1p36 && bits < (double)memory_available(ctx));
}

static fault fraction_power(ways_context *ctx, const mpq_t base, const mpq_t exponent, mpq_t result) {
    mpz_srcptr times = mpq_numref(exponent);
    bool inverts = mpz_sgn(times) < 0;
    if (mpz_cmp_ui(mpq_denref(exponent), 1) != 0)
        return FAULT_FRACTIONAL_POWER;
    if (inverts && mpq_sgn(base) == 0)
        return FAULT_DIVISION_BY_ZERO;
    unsigned long size = mpz_get_ui(times); /* without its sign */
    if (fraction_bits(base) <= 2)           /* -1, 0 or 1, which take any power */
        size = mpz_sgn(times) == 0 ? 0 : 2 - size % 2;
    else if (!mpz_fits_slong_p(times) || !has_room(ctx, ((double)fraction_bits(base) - 1) * (double)size))
        return FAULT_TOO_LARGE;
    mpz_pow_ui(mpq_numref(result), mpq_numref(base), size);
    mpz_pow_ui(mpq_denref(result), mpq_denref(base), size);
    if (inverts)
        mpq_inv(result, result);
    return FAULT_NONE;
}

fault fraction_apply(ways_context *ctx, operation op, const mpq_t a, const mpq_t b, mpq_t result) {
    static void (*const arithmetic[])(mpq_ptr, mpq_srcptr, mpq_srcptr) = {
        [OP_ADD] = mpq_add, [OP_SUBTRACT] = mpq_sub, [OP_MULTIPLY] = mpq_mul, [OP_DIVIDE] = mpq_div};
    if (op == OP_POWER)
        return fraction_power(ctx, a, b, result);
    if (op == OP_ABS) {
        mpq_abs(result, a);
    } else if (op == OP_MIN || op == OP_MAX) {
        mpq_set(result, (mpq_cmp(a, b) < 0) == (op == OP_MIN) ? a : b);
    } else {
        assert(op < COUNT_OF(arithmetic));
        if (op == OP_DIVIDE && mpq_sgn(b) == 0)
            return FAULT_DIVISION_BY_ZERO;
        if (!has_room(ctx, (double)fraction_bits(a) + (double)fraction_bits(b)))
            return FAULT_TOO_LARGE;
        arithmetic[op](result, a, b);
    }
    return FAULT_NONE;
}
