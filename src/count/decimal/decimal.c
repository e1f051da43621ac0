#include "count/decimal/decimal.h"

/* A decimal digit has fewer than 4 bits. */
static bool room_for(ways_context *ctx, size_t bits, int64_t digits) {
    return memory_fits(ctx, 2 * (double)product_scratch(bits + 4 * (size_t)digits));
}

bool decimal_round(ways_context *ctx, const mpq_t exact, int64_t digits, mpz_t rounded) {
    if (!room_for(ctx, fraction_bits(exact), digits))
        return false;
    mpz_t rest;
    mpz_init(rest);
    mpz_ui_pow_ui(rounded, 10, (unsigned long)digits);
    mpz_mul(rounded, rounded, mpq_numref(exact));
    mpz_fdiv_qr(rounded, rest, rounded, mpq_denref(exact));
    mpz_mul_2exp(rest, rest, 1);
    int past_half = mpz_cmp(rest, mpq_denref(exact));
    if (past_half > 0 || (past_half == 0 && mpz_odd_p(rounded)))
        mpz_add_ui(rounded, rounded, 1);
    mpz_clear(rest);
    return true;
}

static void end_of(const measured *part, bool upper, mpq_t end) {
    if (part)
        (upper ? mpq_add : mpq_sub)(end, part->sum, part->error);
    else
        mpq_set_ui(end, 1, 1);
}

/* Rounds ratio * 2^exponent, and changes the ratio. A number that is too large to write is left undecided. */
static bool round_scaled(ways_context *ctx, mpq_t ratio, int128 exponent, int64_t digits, mpz_t rounded,
                         bool *decided) {
    int128 vanishing = -(int128)fraction_bits(ratio) - 4 * digits - 2;
    exponent = mpq_sgn(ratio) ? MAX(exponent, vanishing) : 0;
    *decided = exponent / 8 < (int128)memory_limit(ctx);
    if (!*decided)
        return true;
    size_t shift = (size_t)(exponent < 0 ? -exponent : exponent);
    if (!room_for(ctx, fraction_bits(ratio) + shift, digits))
        return false;
    (exponent < 0 ? mpq_div_2exp : mpq_mul_2exp)(ratio, ratio, shift);
    return decimal_round(ctx, ratio, digits, rounded);
}

/* While the bottom keeps its sign, the quotient is extreme at the corners; and rounding keeps the order. */
bool decimal_round_bounded(ways_context *ctx, const measured *top, const measured *bottom, int64_t digits,
                           mpz_t rounded, bool *decided) {
    *decided = mpq_sgn(top->error) >= 0 && (!bottom || mpq_sgn(bottom->error) >= 0);
    if (!room_for(ctx, fraction_bits(top->sum) + (bottom ? fraction_bits(bottom->sum) : 0), 0))
        return false;
    mpq_t above, below;
    mpz_t corner;
    mpq_inits(above, below, NULL);
    mpz_init(corner);
    bool ok = true;
    for (int k = 0; ok && *decided && k < 4; k++) {
        if ((k & 1 && !mpq_sgn(top->error)) || (k & 2 && !(bottom && mpq_sgn(bottom->error))))
            continue;
        end_of(top, k & 1, above);
        end_of(bottom, k & 2, below);
        *decided = !bottom || mpq_sgn(below) * mpq_sgn(bottom->sum) > 0;
        if (!*decided)
            break;
        mpq_div(above, above, below);
        ok = round_scaled(ctx, above, top->exponent - (bottom ? bottom->exponent : 0), digits,
                          k ? corner : rounded, decided);
        *decided = *decided && (!k || !mpz_cmp(corner, rounded));
    }
    mpq_clears(above, below, NULL);
    mpz_clear(corner);
    return ok;
}
