/* Three ways to a term: a table from the start, a run of consecutive terms that slides along, and a jump. The
 * table is extended only once the jumps that it would have saved have cost as much, so no order of questions
 * takes much more than twice the better of the two. */
#include "algebra/recurrence/recurrence.h"

#include "algebra/recurrence/fit.h"
#include "algebra/recurrence/polynomial.h"
#include "algebra/recurrence/power.h"
#include "algebra/recurrence/root.h"
#include "base/message.h"

#include <assert.h>
#include <math.h>

enum { SMALL_TABLE_BYTES = 1 << 19, MOST_TABLE_BYTES = 1 << 27, MOST_RUN_GAP = 64 };

/* Printing holds the answer, its digits, which are 2.4 times as large, and 7.5 times as much for GMP. */
static const double COPIES_TO_PRINT = 10.9;

static const double SMALL_ANSWER_BITS = 1e6;
static const double MOST_GMP_BITS = 6e10; /* it counts limbs in an int, and a square must fit */

struct recurrence {
    integers denominator;
    size_t length;
    vector feedback; /* a term is the dot product of these with the `length` terms before it */
    vector table;    /* the first terms, at least twice the length of them */
    vector run;      /* the terms from run_first on: none, or at least the length of them */
    int64_t run_first, last_jump;
    double spent; /* on jumps since the table last grew, in products */
    vector coefficients;
    halving_cache powers;
    double bits_per_term; /* an upper bound until `rate_known` */
    bool rate_known, is_signed;
};

void recurrence_free(ways_context *ctx, recurrence *sequence) {
    if (!sequence)
        return;
    integers_free(ctx, &sequence->denominator);
    vector_free(ctx, &sequence->feedback);
    vector_free(ctx, &sequence->table);
    vector_free(ctx, &sequence->run);
    vector_free(ctx, &sequence->coefficients);
    halving_cache_free(ctx, &sequence->powers);
    memory_free(ctx, sequence);
}

static bool derive_feedback(ways_context *ctx, recurrence *sequence) {
    if (!sequence->denominator.count)
        return fail_with(ctx, WAYS_LIMIT,
                         "the terms obey no recurrence of the proved length, so no number is given\n"
                         "this is a fault in ways; please report it");
    sequence->length = sequence->denominator.count - 1;
    sequence->bits_per_term = sequence->table.modulus ? 0 : root_log2_bound(&sequence->denominator);
    mpz_t negated;
    mpz_init(negated);
    bool done = true;
    for (size_t k = sequence->length; done && k > 0; k--) {
        mpz_neg(negated, sequence->denominator.at[k]);
        done = vector_push(ctx, &sequence->feedback, negated);
    }
    mpz_clear(negated);
    return done;
}

recurrence *recurrence_new(ways_context *ctx, vector *terms, bool is_signed) {
    recurrence *sequence = memory_new(ctx, 1, sizeof *sequence);
    if (!sequence)
        return NULL;
    sequence->is_signed = is_signed;
    sequence->feedback = sequence->table = sequence->run = sequence->coefficients =
        (vector){.modulus = terms->modulus};
    if (!fit_recurrence(ctx, terms, vector_size(terms) / 2, &sequence->denominator) ||
        !derive_feedback(ctx, sequence)) {
        recurrence_free(ctx, sequence);
        return NULL;
    }
    SWAP(sequence->table, *terms);
    return sequence;
}

const integers *recurrence_denominator(const recurrence *sequence) {
    return &sequence->denominator;
}

static bool extend(ways_context *ctx, const recurrence *sequence, vector *terms, size_t size, mpz_t scratch) {
    for (size_t next = vector_size(terms); next < size; next++)
        if (!vector_dot(ctx, &sequence->feedback, terms, next - sequence->length, scratch) ||
            !vector_push(ctx, terms, scratch) ||
            (next % 256 == 0 && !context_poll(ctx, "following the recurrence", (double)next / (double)size)))
            return false;
    return true;
}

/* The copies have gone by the time of the printing. This only refuses early: each step still reserves its
 * own. */
static bool can_hold(ways_context *ctx, double bits, double copies) {
    return bits < SMALL_ANSWER_BITS || (bits < MOST_GMP_BITS && bits / 8 * fmax(copies + 1, COPIES_TO_PRINT) <
                                                                    (double)memory_available(ctx));
}

bool answer_fits(ways_context *ctx, double bits, double copies) {
    return can_hold(ctx, bits, copies) ||
           fail_with(ctx, WAYS_LIMIT,
                     "the answer has about %.3g digits, too many to hold in memory\n"
                     "ask for its remainder instead, as with --mod 1e9+7",
                     bits * log10(2));
}

static bool learn_rate(ways_context *ctx, recurrence *sequence) {
    enum { DECIMALS = 12 };
    if (sequence->is_signed && sequence->length > LONGEST_SIGNED_ROOT)
        return sequence->rate_known = true; /* the bound has to do */
    mpz_t rate;
    mpz_init(rate);
    sequence->rate_known =
        (sequence->is_signed ? root_largest : root_dominant)(ctx, &sequence->denominator, DECIMALS, rate);
    if (sequence->rate_known)
        sequence->bits_per_term = mpz_sgn(rate) ? root_log2(rate, DECIMALS) : 0;
    mpz_clear(rate);
    return sequence->rate_known;
}

/* The coefficients reach half the answer's size. */
static double jump_copies(const recurrence *sequence) {
    return polynomial_square_copies(sequence->length) / 2;
}

/* A stride along which the terms through k are much smaller than the others, or 0. It is only a guess at
 * where to look: the number of tilings of 3 by n is vast for even n, and 0 for odd n. */
static size_t thin_stride(const integers *table, int64_t k) {
    enum { MOST_STRIDE = 128 };
    size_t from = table->count - table->count / 4;
    size_t largest = integers_bits(&(integers){.at = table->at + from, .count = table->count - from});
    for (size_t stride = 2; stride <= MOST_STRIDE; stride++) {
        size_t bits = 0;
        for (size_t n = (from / stride + 1) * stride + (size_t)k % stride; n < table->count; n += stride)
            bits = MAX(bits, mpz_sizeinbase(table->at[n], 2));
        if (4 * bits < 3 * largest)
            return stride;
    }
    return 0;
}

/* Every stride-th term obeys a recurrence that is no longer, since its roots are powers of these. */
static bool term_of_thin_part(ways_context *ctx, recurrence *sequence, int64_t k, mpz_t term) {
    enum { TERMS_TO_COMPARE = 2048 };
    if (!extend(ctx, sequence, &sequence->table, TERMS_TO_COMPARE, term))
        return false;
    size_t stride = thin_stride(&sequence->table.whole, k), count = 2 * sequence->length;
    if (!stride)
        return answer_fits(ctx, (double)k * sequence->bits_per_term, jump_copies(sequence));
    vector thin = {.modulus = EXACT};
    bool done = extend(ctx, sequence, &sequence->table, count * stride, term);
    for (size_t n = 0; done && n < count; n++)
        done = vector_push(ctx, &thin, sequence->table.whole.at[n * stride + (size_t)k % stride]);
    recurrence *part = done ? recurrence_new(ctx, &thin, sequence->is_signed) : NULL;
    done = part && recurrence_term(ctx, part, k / (int64_t)stride, term);
    recurrence_free(ctx, part);
    vector_free(ctx, &thin);
    return done;
}

/* Makes the run as long as the recurrence, from k + offset on; the offset is 0 or 1. */
static bool start_run(ways_context *ctx, recurrence *sequence, int64_t k, size_t offset, mpz_t scratch) {
    vector_free(ctx, &sequence->run);
    sequence->run_first = k + (int64_t)offset;
    bool done =
        power_coefficients(ctx, &sequence->denominator, k, &sequence->powers, &sequence->coefficients);
    for (size_t n = 0; done && n < sequence->length; n++)
        done = vector_dot(ctx, &sequence->coefficients, &sequence->table, n + offset, scratch) &&
               vector_push(ctx, &sequence->run, scratch) && context_poll(ctx, "raising to a power", -1);
    if (!done)
        vector_free(ctx, &sequence->run);
    return done;
}

/* A whole term takes two jumps by half, which saves the last and longest squaring. */
static bool jump(ways_context *ctx, recurrence *sequence, int64_t k, mpz_t term) {
    if (sequence->table.modulus)
        return halving_term(ctx, &sequence->denominator, &sequence->table, k, &sequence->powers, term);
    bool done = start_run(ctx, sequence, k / 2, (size_t)k % 2, term) &&
                vector_dot(ctx, &sequence->coefficients, &sequence->run, 0, term);
    vector_free(ctx, &sequence->coefficients);
    vector_free(ctx, &sequence->run);
    return done;
}

static bool term_of_run(ways_context *ctx, recurrence *sequence, int64_t k, mpz_t term) {
    size_t index = (size_t)(k - sequence->run_first), length = sequence->length;
    if (!extend(ctx, sequence, &sequence->run, index + 1, term))
        return false;
    vector_get(&sequence->run, index, term);
    if (index < 2 * length + (sequence->run.modulus ? 256 : 0))
        return true;
    if (!vector_slice(ctx, &sequence->coefficients, &sequence->run, index + 1 - length, length))
        return false;
    SWAP(sequence->coefficients, sequence->run);
    sequence->run_first = k - (int64_t)(length - 1);
    return true;
}

static bool in_reach_of_run(const recurrence *sequence, int64_t k) {
    size_t size = vector_size(&sequence->run);
    return size && k >= sequence->run_first && (uint64_t)(k - sequence->run_first) < size + MOST_RUN_GAP;
}

static double jump_cost(const recurrence *sequence, int64_t k) {
    double length = (double)sequence->length;
    return log2((double)k) * length * (fmin(length, 200) + 10);
}

static bool table_pays(ways_context *ctx, const recurrence *sequence, int64_t k) {
    double missing = (double)k - (double)vector_size(&sequence->table);
    if (missing * ((double)sequence->length + 10) > sequence->spent + jump_cost(sequence, k))
        return false;
    double bytes = (double)k * (sequence->table.modulus ? 16 : 48 + (double)k * sequence->bits_per_term / 16);
    return bytes <= SMALL_TABLE_BYTES || bytes <= fmin(MOST_TABLE_BYTES, (double)memory_available(ctx) / 4);
}

static bool far_term(ways_context *ctx, recurrence *sequence, int64_t k, mpz_t term) {
    if (!sequence->table.modulus) {
        double copies = jump_copies(sequence);
        if (!sequence->rate_known && !can_hold(ctx, (double)k * sequence->bits_per_term, copies) &&
            !learn_rate(ctx, sequence))
            return false;
        if (!can_hold(ctx, (double)k * sequence->bits_per_term, copies))
            return term_of_thin_part(ctx, sequence, k, term);
    }
    bool follows = k > sequence->last_jump && k - sequence->last_jump <= MOST_RUN_GAP;
    sequence->last_jump = k;
    sequence->spent += jump_cost(sequence, k);
    if (!follows)
        return jump(ctx, sequence, k, term);
    return start_run(ctx, sequence, k, 0, term) && term_of_run(ctx, sequence, k, term);
}

bool recurrence_term(ways_context *ctx, recurrence *sequence, int64_t k, mpz_t term) {
    assert(k >= 0);
    if (!sequence->length) {
        mpz_set_ui(term, 0);
        return true;
    }
    size_t known = vector_size(&sequence->table);
    if ((uint64_t)k >= known) {
        if (in_reach_of_run(sequence, k))
            return term_of_run(ctx, sequence, k, term);
        if (!table_pays(ctx, sequence, k))
            return far_term(ctx, sequence, k, term);
        sequence->spent = fmax(0, sequence->spent - (double)((size_t)k - known) * (double)sequence->length);
        if (!extend(ctx, sequence, &sequence->table, (size_t)k + 1, term))
            return false;
    }
    vector_get(&sequence->table, (size_t)k, term);
    return true;
}
