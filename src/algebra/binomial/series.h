/* Products and powers of truncated power series, modulo the number of a table of binomials. A series is its
 * coefficients from z^0 up, and those past its end are 0. A result is cut off after `length` of them. */
#pragma once

#include "algebra/binomial/binomials.h"

typedef enum {
    SERIES_ORDINARY,
    SERIES_EXPONENTIAL /* item m stands for itself times z^m / m!, so a product counts interleavings */
} series_kind;

static inline uint64_t series_at(const residue_list *series, size_t index) {
    return index < series->count ? series->at[index] : 0;
}

/* Makes it so many zeros. */
bool series_zero(ways_context *ctx, residue_list *series, size_t count);

/* The factor may be the product itself. */
bool series_multiply(binomials *table, series_kind kind, residue_list *product, const residue_list *factor,
                     size_t length);
bool series_power(binomials *table, series_kind kind, residue_list *series, uint64_t exponent, size_t length);

/* Replaces it with its product by 1 - z^step, or with its quotient by that. Its length stays. */
void series_difference(residue_list *series, size_t step, uint64_t modulus);
void series_accumulate(residue_list *series, size_t step, uint64_t modulus);

/* For factors of these lengths. */
double series_multiply_seconds(const binomials *table, series_kind kind, double shorter, double longer);

/* For a base with so many terms that are not 0, or with so many after two differences, if that is fewer. */
double series_power_seconds(const binomials *table, series_kind kind, double terms, double exponent,
                            double length);
