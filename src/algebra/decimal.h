/* Huge numbers in decimal. */
#ifndef WAYS_ALGEBRA_DECIMAL_H
#define WAYS_ALGEBRA_DECIMAL_H

#include "base/text/text.h"

/* As text_integer, but a long number is shared between the context's threads. */
void text_decimal(text *out, const mpz_t number);

#endif
