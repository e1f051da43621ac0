/* Kronecker's substitution. A polynomial is packed into one number, its value at a large power of two, with
 * `width` limbs for each coefficient. GMP then multiplies or divides the numbers. */
#include "algebra/kronecker.h"

#include <assert.h>

/* The operands, the result and GMP's scratch, as a multiple of the result's size. */
enum { PRODUCT_COPIES = 10, CANCEL_COPIES = 20 };

static size_t bit_length(uint64_t number) {
    return 64 - (size_t)__builtin_clzll(number | 1);
}

static size_t width_for(size_t bits) {
    return bits / GMP_NUMB_BITS + 1;
}

/* Gives the bytes that it has reserved, or 0 on failure. */
static size_t reserve(ways_context *ctx, size_t count, size_t width, int copies) {
    double bytes = (double)(count + 1) * (double)width * sizeof(mp_limb_t) * copies;
    return memory_fits(ctx, bytes) && memory_reserve(ctx, (size_t)bytes) ? (size_t)bytes : 0;
}

static mp_limb_t *zeroed_limbs(mpz_t number, size_t count) {
    mp_limb_t *limbs = mpz_limbs_write(number, (mp_size_t)count + 1);
    mpn_zero(limbs, (mp_size_t)count + 1);
    return limbs;
}

/* The limbs at this place, without the sign. */
static mpz_srcptr digit_of(mpz_t view, const mpz_t number, size_t place, size_t width) {
    size_t first = MIN(place * width, mpz_size(number));
    return mpz_roinit_n(view, mpz_limbs_read(number) + first,
                        (mp_size_t)MIN(width, mpz_size(number) - first));
}

static void pack_residues(mpz_t number, const uint64_t *residues, size_t count, size_t width) {
    mp_limb_t *limbs = zeroed_limbs(number, count * width);
    for (size_t k = 0; k < count; k++)
        limbs[k * width] = residues[k];
    mpz_limbs_finish(number, (mp_size_t)(count * width));
}

bool kronecker_multiply_residues(ways_context *ctx, const uint64_t *a, size_t a_count, const uint64_t *b,
                                 size_t b_count, uint64_t modulus, uint64_t *product) {
    size_t width = width_for(2 * bit_length(modulus) + bit_length(MIN(a_count, b_count)));
    size_t reserved = reserve(ctx, a_count + b_count, width, PRODUCT_COPIES);
    if (!reserved)
        return false;
    mpz_t left, right, view;
    mpz_inits(left, right, NULL);
    pack_residues(left, a, a_count, width);
    pack_residues(right, b, b_count, width);
    mpz_mul(left, left, a == b && a_count == b_count ? left : right);
    for (size_t k = 0; k < a_count + b_count - 1; k++)
        product[k] = mpz_fdiv_ui(digit_of(view, left, k, width), modulus);
    mpz_clears(left, right, NULL);
    memory_release(ctx, reserved);
    return context_ok(ctx);
}

static void pack(mpz_t number, const integers *from, size_t width) {
    size_t size = from->count * width;
    mpz_t negative;
    mpz_init(negative);
    mp_limb_t *plus = zeroed_limbs(number, size), *minus = zeroed_limbs(negative, size);
    for (size_t k = 0; k < from->count; k++)
        list_copy((mpz_sgn(from->at[k]) < 0 ? minus : plus) + k * width, mpz_limbs_read(from->at[k]),
                  mpz_size(from->at[k]) * sizeof *plus);
    mpz_limbs_finish(number, (mp_size_t)size);
    mpz_limbs_finish(negative, (mp_size_t)size);
    mpz_sub(number, number, negative);
    mpz_clear(negative);
}

/* Takes the digits nearest to 0, so it undoes `pack` if each coefficient is below half the base in size. */
static bool unpack(ways_context *ctx, integers *to, const mpz_t number, size_t width) {
    mpz_t digit, base, view;
    mpz_inits(digit, base, NULL);
    mpz_setbit(base, width * GMP_NUMB_BITS);
    integers_free(ctx, to);
    bool borrowed = false, done = true;
    for (size_t k = 0; done && (borrowed || k * width < mpz_size(number)); k++) {
        mpz_add_ui(digit, digit_of(view, number, k, width), borrowed);
        borrowed = mpz_sizeinbase(digit, 2) >= width * GMP_NUMB_BITS;
        if (borrowed)
            mpz_sub(digit, digit, base);
        if (mpz_sgn(number) < 0)
            mpz_neg(digit, digit);
        done = integers_push(ctx, to, digit);
    }
    mpz_clears(digit, base, NULL);
    return done;
}

/* Enough for the coefficients of a product, with their signs. */
static size_t product_width(const integers *a, const integers *b) {
    return width_for(integers_bits(a) + integers_bits(b) + bit_length(MIN(a->count, b->count)));
}

bool kronecker_multiply(ways_context *ctx, const integers *a, const integers *b, integers *product) {
    size_t width = product_width(a, b), reserved = reserve(ctx, a->count + b->count, width, PRODUCT_COPIES);
    if (!reserved)
        return false;
    mpz_t left, right;
    mpz_inits(left, right, NULL);
    pack(left, a, width);
    if (a != b)
        pack(right, b, width);
    mpz_mul(left, left, a == b ? left : right);
    bool done = unpack(ctx, product, left, width);
    mpz_clears(left, right, NULL);
    memory_release(ctx, reserved);
    return done;
}

/* Unpacks a number that is not 0, after dividing it by the common factor of its digits. The first digit is
 * then not negative. */
static bool unpack_primitive(ways_context *ctx, integers *to, mpz_t number, size_t width) {
    if (!unpack(ctx, to, number, width))
        return false;
    mpz_t content;
    mpz_init(content);
    for (size_t k = 0; k < to->count; k++)
        mpz_gcd(content, content, to->at[k]);
    if (mpz_sgn(to->at[0]) < 0)
        mpz_neg(content, content);
    for (size_t k = 0; k < to->count; k++)
        mpz_divexact(to->at[k], to->at[k], content);
    mpz_divexact(number, number, content);
    mpz_clear(content);
    return true;
}

/* Char, Geddes and Gonnet's method. The digits of the greatest common divisor of the packed numbers give a
 * polynomial. If that divides both, it is their greatest common divisor, since the base is more than twice
 * their coefficients plus 2. It does divide them if its products with the unpacked quotients fit the width,
 * for polynomials that fit are equal when their numbers are. */
static bool try_cancel(ways_context *ctx, integers *a, integers *b, size_t width, bool *cancelled) {
    size_t reserved = reserve(ctx, MAX(a->count, b->count), width, CANCEL_COPIES);
    if (!reserved)
        return false;
    integers common = {0}, above = {0}, below = {0};
    mpz_t left, right, divisor;
    mpz_inits(left, right, divisor, NULL);
    pack(left, a, width);
    pack(right, b, width);
    mpz_gcd(divisor, left, right);
    bool done = unpack_primitive(ctx, &common, divisor, width);
    mpz_divexact(left, left, divisor);
    mpz_divexact(right, right, divisor);
    done = done && unpack(ctx, &above, left, width) && unpack(ctx, &below, right, width);
    *cancelled = done && product_width(&common, &above) <= width && product_width(&common, &below) <= width;
    if (*cancelled) {
        SWAP(*a, above);
        SWAP(*b, below);
    }
    mpz_clears(left, right, divisor, NULL);
    integers_free(ctx, &common);
    integers_free(ctx, &above);
    integers_free(ctx, &below);
    memory_release(ctx, reserved);
    return done;
}

/* The numbers share no more than the resultant besides, so some width is enough. */
bool kronecker_cancel(ways_context *ctx, integers *a, integers *b) {
    assert(b->count && mpz_cmp_ui(b->at[0], 1) == 0);
    bool cancelled = false;
    for (size_t width = width_for(MAX(integers_bits(a), integers_bits(b)) + 2); !cancelled; width *= 2)
        if (!context_poll(ctx, "cancelling common factors", -1) || !try_cancel(ctx, a, b, width, &cancelled))
            return false;
    return true;
}
