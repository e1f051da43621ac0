/* An answer as the caller sees it: a whole number, a fraction, a decimal, or none. */
#include "api/answer/value.h"

#include <inttypes.h>
#include <string.h>

enum { OWN_NUMERATOR, OWN_DENOMINATOR, OWN_NUMBERS };

static mp_limb_t limb_one = 1;
static const mpz_t ZERO = MPZ_ROINIT_N(&limb_one, 0), ONE = MPZ_ROINIT_N(&limb_one, 1);

static void set(ways_value *answer, ways_value_kind kind, mpz_srcptr numerator, mpz_srcptr denominator,
                int64_t digits) {
    *answer = (ways_value){kind, numerator, denominator, digits, false, answer->written, answer->own};
}

void value_set_fraction(ways_value *answer, mpz_srcptr numerator, mpz_srcptr denominator) {
    bool whole = !denominator || mpz_cmp_ui(denominator, 1) == 0;
    set(answer, whole ? WAYS_VALUE_INTEGER : WAYS_VALUE_FRACTION, numerator, whole ? ONE : denominator, 0);
}

bool value_set_decimal(ways_value *answer, mpz_srcptr number, bool whole, int64_t digits) {
    ways_context *ctx = answer->written.ctx;
    size_t bits = mpz_sizeinbase(number, 2) + 4 * (size_t)digits;
    if (!integers_resize(ctx, &answer->own, OWN_NUMBERS) ||
        !integers_expect(ctx, &answer->own, (double)bits) || !memory_fits(ctx, (double)product_scratch(bits)))
        return false;
    mpz_t *own = answer->own.at;
    mpz_ui_pow_ui(own[OWN_DENOMINATOR], 10, (unsigned long)digits);
    if (whole)
        mpz_mul(own[OWN_NUMERATOR], number, own[OWN_DENOMINATOR]);
    set(answer, WAYS_VALUE_DECIMAL, whole ? own[OWN_NUMERATOR] : number, own[OWN_DENOMINATOR], digits);
    return true;
}

void value_set_none(ways_value *answer, const model *parsed, int64_t otherwise) {
    set(answer, WAYS_VALUE_NONE, ZERO, ONE, 0);
    answer->has_text = parsed->otherwise.number || parsed->otherwise.text;
    text_clear(&answer->written);
    if (parsed->otherwise.number)
        text_format(&answer->written, "%" PRId64, otherwise);
    else if (parsed->otherwise.text)
        text_add(&answer->written, parsed->otherwise.text);
}

/* Writes the numerator, and moves its last digits along to make room for the point and any zeros. */
static void write_decimal(const ways_value *answer, text *out) {
    size_t start = out->count + (mpz_sgn(answer->numerator) < 0), places = (size_t)answer->digits;
    text_integer(out, answer->numerator);
    if (!places || !context_ok(out->ctx))
        return;
    size_t length = out->count - start, moved = MIN(length, places);
    size_t from = out->count - moved, gap = length > places ? 1 : 2 + places - length;
    text_format(out, "%0*d", (int)gap, 0);
    if (!context_ok(out->ctx))
        return;
    memmove(out->at + from + gap, out->at + from, moved);
    memset(out->at + from, '0', gap);
    out->at[out->count - places - 1] = '.';
}

void value_write(const ways_value *answer, text *out) {
    switch (answer->kind) {
    case WAYS_VALUE_NONE:
        text_add(out, text_string(&answer->written));
        break;
    case WAYS_VALUE_INTEGER:
        text_integer(out, answer->numerator);
        break;
    case WAYS_VALUE_FRACTION:
        text_integer(out, answer->numerator);
        text_add(out, "/");
        text_integer(out, answer->denominator);
        break;
    case WAYS_VALUE_DECIMAL:
        write_decimal(answer, out);
        break;
    }
}

ways_value *value_copy(const ways_value *answer) {
    ways_context *ctx = answer->written.ctx;
    ways_value *copy = memory_new(ctx, 1, sizeof *copy);
    if (!copy)
        return NULL;
    *copy = (ways_value){answer->kind, .digits = answer->digits, answer->has_text, {.ctx = ctx}};
    if (answer->has_text)
        text_add(&copy->written, text_string(&answer->written));
    if (!integers_push(ctx, &copy->own, answer->numerator) ||
        !integers_push(ctx, &copy->own, answer->denominator) || !context_ok(ctx)) {
        ways_value_free(copy);
        return NULL;
    }
    copy->numerator = copy->own.at[OWN_NUMERATOR];
    copy->denominator = copy->own.at[OWN_DENOMINATOR];
    return copy;
}

void value_clear(ways_value *answer) {
    integers_free(answer->written.ctx, &answer->own);
    text_free(&answer->written);
}

void ways_value_free(ways_value *answer) {
    if (!answer)
        return;
    ways_context *ctx = answer->written.ctx;
    value_clear(answer);
    memory_free(ctx, answer);
}

ways_value_kind ways_value_kind_of(const ways_value *answer) {
    return answer->kind;
}

mpz_srcptr ways_value_numerator(const ways_value *answer) {
    return answer->numerator;
}

mpz_srcptr ways_value_denominator(const ways_value *answer) {
    return answer->denominator;
}

int64_t ways_value_digits(const ways_value *answer) {
    return answer->digits;
}

ways_status ways_value_text(ways_value *answer, const char **printed) {
    ways_context *ctx = api_begin(answer->written.ctx);
    if (!answer->has_text && answer->kind != WAYS_VALUE_NONE) {
        text_clear(&answer->written);
        value_write(answer, &answer->written);
        answer->has_text = context_ok(ctx);
    }
    *printed = answer->has_text ? text_string(&answer->written) : NULL;
    return api_end(ctx, context_ok(ctx));
}
