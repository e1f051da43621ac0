#include "count/entry/sides.h"

#include "lang/value.h"

#include <math.h>

enum { DEEPEST = 40, LARGEST_INTEGER = 1000000000 };

static const char EXAMPLE[] = "write it like a(n) = 2*a(n-1) - a(n-3) + 1 for n > 4";

static bool take(side_reader *in, int kind) {
    bool found = in->next->kind == kind;
    in->next += found;
    return found;
}

bool side_expect(side_reader *in, int kind, const char *wanted) {
    return take(in, kind) ||
           fail_at(in->ctx, WAYS_INVALID, in->next->where, "expected %s\n%s", wanted, EXAMPLE);
}

bool side_is_index(const side_reader *in, const claim_word *word) {
    return word_is_among(word, "n") || (word_is_among(word, in->index) && !side_is_term(word));
}

bool side_is_term(const claim_word *word) {
    return word_is_among(word, "a") && (word[1].kind == '(' || word[1].kind == '[');
}

bool side_read_integer(side_reader *in, int64_t *number) {
    bool negative = !take(in, '+') && take(in, '-');
    const claim_word *word = in->next;
    if (!side_expect(in, WORD_NUMBER, "a number"))
        return false;
    mpz_srcptr size = in->read->numbers.at[word->number];
    if (mpz_cmp_ui(size, LARGEST_INTEGER) >= 0)
        return fail_at(in->ctx, WAYS_LIMIT, word->where,
                       "this index is too large\nthe terms before it are all counted");
    *number = negative ? -mpz_get_si(size) : mpz_get_si(size);
    return true;
}

static bool is_constant(side_form form) {
    return !form.has_terms && form.degree == 0 && form.bases == 0;
}

static span since(const side_reader *in, const claim_word *first) {
    span last = in->next[-1].where;
    return (span){last.source, first->where.offset, last.offset + last.length - first->where.offset};
}

/* There may be a number of this size at each depth. Small ones are not worth the question. */
static bool has_room(const side_reader *in, double bits) {
    return bits < 1e6 || memory_fits(in->ctx, bits * DEEPEST);
}

/* term = "a(" "n" [("+" | "-") NUMBER] ")" */
static bool read_term(side_reader *in, mpq_t result, side_form *form) {
    int closing = in->next[1].kind == '(' ? ')' : ']';
    int64_t shift = 0;
    in->next += 2;
    if (!side_expect(in, side_is_index(in, in->next) ? WORD_NAME : -1, "`n`") ||
        ((in->next->kind == '+' || in->next->kind == '-') && !side_read_integer(in, &shift)) ||
        !side_expect(in, closing, closing == ')' ? "`)`" : "`]`"))
        return false;
    in->lowest = MIN(in->lowest, shift);
    in->highest = MAX(in->highest, shift);
    form->has_terms = true;
    if (in->terms)
        mpq_set_z(result, in->terms->at[in->n + shift]);
    return true;
}

/* atom = NUMBER | "n" | term | "(" side ")" */
static bool read_atom(side_reader *in, mpq_t result, side_form *form) {
    const claim_word *word = in->next;
    *form = (side_form){0};
    mpq_set_ui(result, 0, 1);
    if (side_is_term(word))
        return read_term(in, result, form);
    if (take(in, '('))
        return side_read(in, result, form) && side_expect(in, ')', "`)`");
    if (side_is_index(in, word)) {
        in->next++;
        form->degree = 1;
        mpq_set_si(result, in->n, 1);
        return true;
    }
    if (!side_expect(in, WORD_NUMBER, "a number, `n` or a term such as a(n-1)"))
        return false;
    mpq_set_z(result, in->read->numbers.at[word->number]);
    return true;
}

/* An exponent that is linear in n, and whole for two n in a row, is whole for all. */
static bool exponentiate(side_reader *in, span where, mpq_t result, side_form *form, const mpq_t exponent,
                         side_form above) {
    bool fixed = is_constant(above), whole = mpz_cmp_ui(mpq_denref(exponent), 1) == 0;
    bool inverts = !fixed || mpq_sgn(exponent) < 0;
    if (form->has_terms || above.has_terms || above.degree > 1 || above.bases > 0 || !whole ||
        (inverts && (!is_constant(*form) || !mpq_sgn(result))))
        return fail_at(in->ctx, WAYS_INVALID, where,
                       "this power cannot be checked\npowers such as n^3, 2^(n-1) and (-1)^n can");
    double times = fabs(mpq_get_d(exponent));
    if (times >= LARGEST_INTEGER)
        return fail_at(in->ctx, WAYS_LIMIT, where, "this power is too large");
    if (!has_room(in, times * (double)fraction_bits(result)))
        return false;
    *form = fixed ? (side_form){false, form->degree * times, pow(form->bases + 1, times) - 1}
                  : (side_form){.bases = 1};
    if (mpq_sgn(exponent) < 0)
        mpq_inv(result, result);
    mpz_pow_ui(mpq_numref(result), mpq_numref(result), (unsigned long)times);
    mpz_pow_ui(mpq_denref(result), mpq_denref(result), (unsigned long)times);
    return true;
}

/* power = ["+" | "-"] atom ["^" power] */
static bool read_power(side_reader *in, mpq_t result, side_form *form) {
    bool negative = !take(in, '+') && take(in, '-');
    const claim_word *first = in->next;
    if (in->depth == DEEPEST)
        return fail_at(in->ctx, WAYS_INVALID, first->where, "this is nested too deeply");
    in->depth++;
    bool done = read_atom(in, result, form);
    if (done && take(in, '^')) {
        mpq_t exponent;
        side_form above;
        mpq_init(exponent);
        done = read_power(in, exponent, &above) &&
               exponentiate(in, since(in, first), result, form, exponent, above);
        mpq_clear(exponent);
    }
    in->depth--;
    if (negative)
        mpq_neg(result, result);
    return done;
}

/* The `*` may be left out, but `n > 3` and `(End)` are no factors. */
static bool begins_factor(const side_reader *in) {
    const claim_word *word = in->next + (in->next->kind == '(');
    if (side_is_index(in, word))
        return word[1].kind != '>' && word[1].kind != WORD_AT_LEAST;
    return side_is_term(word) || (word > in->next && word->kind != WORD_NAME);
}

static bool multiply(side_reader *in, span where, bool divides, mpq_t result, side_form *form,
                     const mpq_t factor, side_form other) {
    if (divides && (!is_constant(other) || !mpq_sgn(factor)))
        return fail_at(in->ctx, WAYS_INVALID, where, "a divisor must be a number other than 0");
    if ((form->has_terms && !is_constant(other)) || (other.has_terms && !is_constant(*form)))
        return fail_at(in->ctx, WAYS_INVALID, where,
                       "only a linear recurrence with constant coefficients can be checked\n"
                       "is a `+` or a `-` missing here?");
    if (!has_room(in, (double)fraction_bits(result) + (double)fraction_bits(factor)))
        return false;
    *form = (side_form){form->has_terms || other.has_terms, form->degree + other.degree,
                        (form->bases + 1) * (other.bases + 1) - 1};
    (divides ? mpq_div : mpq_mul)(result, result, factor);
    return true;
}

/* product = power {["*" | "/"] power} */
static bool read_product(side_reader *in, mpq_t result, side_form *form) {
    const claim_word *first = in->next;
    mpq_t factor;
    mpq_init(factor);
    bool done = read_power(in, result, form);
    while (done) {
        side_form other;
        bool divides = take(in, '/');
        if (!divides && !take(in, '*') && !begins_factor(in))
            break;
        done = read_power(in, factor, &other) &&
               multiply(in, since(in, first), divides, result, form, factor, other);
    }
    mpq_clear(factor);
    return done;
}

/* A dash may also begin a signature, as in "- _R. H. Hardin_". */
static bool begins_summand(const side_reader *in) {
    const claim_word *word = in->next;
    if (word->kind != '-')
        return word->kind == '+';
    bool is_author = word_is_capitalised(&word[1]) &&
                     (word[2].kind == WORD_NAME || word[2].kind == '.' || word[2].kind == ',') &&
                     !word_is_among(&word[2], "for") && word[3].kind != WORD_END;
    return word[1].kind != '_' && !is_author;
}

/* side = product {("+" | "-") product} */
bool side_read(side_reader *in, mpq_t result, side_form *form) {
    mpq_t summand;
    mpq_init(summand);
    bool done = read_product(in, result, form);
    while (done && begins_summand(in)) {
        side_form other = {0};
        bool subtracts = in->next++->kind == '-';
        done = read_product(in, summand, &other);
        *form = (side_form){form->has_terms || other.has_terms, fmax(form->degree, other.degree),
                            form->bases + other.bases};
        (subtracts ? mpq_sub : mpq_add)(result, result, summand);
    }
    mpq_clear(summand);
    return done;
}
