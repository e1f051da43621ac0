/* The sides of a claimed equation, such as 2*a(n-1) - a(n-3) + (n^2 + 3*2^n)/2. Reading one also works it
 * out, so it is read once to learn its form, and then again for each n. */
#pragma once

#include "count/entry/words.h"

/* A side is a sum of terms a(n + shift) with constant coefficients, and of polynomials times powers b^n. */
typedef struct {
    bool has_terms;
    double degree, bases; /* at most: of the polynomials, and how many b are not 1 */
} side_form;

typedef struct {
    ways_context *ctx;
    const claim_text *read;
    const char *index; /* it may stand for n */
    const claim_word *next;
    const integers *terms; /* from a(0); NULL while only the form is wanted */
    int64_t n;
    int64_t lowest, highest; /* of the shifts so far */
    int depth;
} side_reader;

/* Reads from `next` on, and sets the value. Only the form can be at fault, or a power that is not whole. */
bool side_read(side_reader *in, mpq_t result, side_form *form);

bool side_is_index(const side_reader *in, const claim_word *word);

/* Whether `a(` begins here. */
bool side_is_term(const claim_word *word);

/* Reads a number below 10^9, perhaps with a sign. */
bool side_read_integer(side_reader *in, int64_t *number);

/* Fails at the next word, unless it is of this kind; then passes it. */
bool side_expect(side_reader *in, int kind, const char *wanted);
