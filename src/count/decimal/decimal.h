/* Rounds to a number of decimal places, half to even. A decimal is kept as a whole number, over 10^digits. */
#pragma once

#include "measure/measured.h"

bool decimal_round(ways_context *ctx, const mpq_t exact, int64_t digits, mpz_t rounded);

/* Rounds top / bottom, if all the values that their errors allow round alike. A NULL bottom is 1. */
bool decimal_round_bounded(ways_context *ctx, const measured *top, const measured *bottom, int64_t digits,
                           mpz_t rounded, bool *decided);
