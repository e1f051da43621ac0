/* A sequence that is known to obey a linear recurrence, and any of its terms. */
#pragma once

#include "algebra/vector.h"

typedef struct recurrence recurrence;

/* The caller has proved that the sequence obeys some recurrence whose length is at most half of these first
 * terms; they then determine the shortest. Whole terms may be negative only if `is_signed`. On success it
 * takes the terms. */
recurrence *recurrence_new(ways_context *ctx, vector *terms, bool is_signed);
void recurrence_free(ways_context *ctx, recurrence *sequence);

/* The shortest recurrence, in the form that fit.h describes. */
const integers *recurrence_denominator(const recurrence *sequence);

/* Terms may be asked for in any order. A far one costs O(log k) products of polynomials, and each that
 * follows it O(length). A whole one that is too large to hold is refused at once. */
bool recurrence_term(ways_context *ctx, recurrence *sequence, int64_t k, mpz_t term);

/* Fails, with the number of digits, if `copies` numbers of so many bits cannot be held. */
bool answer_fits(ways_context *ctx, double bits, double copies);
