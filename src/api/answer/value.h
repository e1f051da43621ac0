/* The inside of a ways_value. */
#pragma once

#include "api/api.h"

/* Starts as {.written.ctx = ctx}, and can be set again. Its numbers are borrowed, until value_copy. */
struct ways_value {
    ways_value_kind kind;
    mpz_srcptr numerator, denominator;
    int64_t digits;
    bool has_text; /* `written` is this value's */
    text written;
    integers own;
};

/* `denominator` is NULL for a whole number. */
void value_set_fraction(ways_value *answer, mpz_srcptr numerator, mpz_srcptr denominator);

/* `number` is the decimal itself if `whole`, else the decimal times 10^digits. */
bool value_set_decimal(ways_value *answer, mpz_srcptr number, bool whole, int64_t digits);

/* Its text is what the model's `otherwise` says, if it has one. */
void value_set_none(ways_value *answer, const model *parsed, int64_t otherwise);

/* Appends what the command prints. */
void value_write(const ways_value *answer, text *out);

ways_value *value_copy(const ways_value *answer);
void value_clear(ways_value *answer);
