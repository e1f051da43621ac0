/* Modulo a number, the index is halved, after Bostan and Mori, "A simple and fast algorithm for computing the
 * N-th term of a linearly recurrent sequence", 2021. With Q(z) Q(-z) = V(z^2), the series P / Q is P(z) Q(-z)
 * / V(z^2), so its term k is term k / 2 of the even or the odd half of that numerator over V. Read the other
 * way, a window of the series 1 / Q at k is Q(-z) times a window of 1 / V at k / 2. Nothing is divided, so
 * any modulus will do; and the denominators Q, V, ..., one for each level, do not depend on k, so they are
 * kept. */
#include "algebra/recurrence/power.h"

#include "algebra/recurrence/polynomial.h"
#include "algebra/residues.h"
#include "base/threads.h"

#include <assert.h>
#include <string.h>

/* From this length, a product takes several times as long as starting a thread. */
enum { THREADS_FROM_LENGTH = 1200 };

/* An index up to this is cheaper to reach term by term than by more levels. */
enum { LAST_INDEX = 1024 };

typedef struct {
    ways_context *ctx;
    uint64_t modulus;
    size_t length, levels;
    int threads;
    residue_list *denominators;
    uint64_t *numerator, *window; /* a window ends at the index that has been reached */
    uint64_t *squares[2], *products[2];
} jump;

/* Denominators and the numerator are kept as their even coefficients, then their odd ones. */
static size_t place_of(size_t power, size_t count) {
    return power % 2 * ((count + 1) / 2) + power / 2;
}

static residue_span half_of(const uint64_t *parted, size_t count, size_t parity) {
    return (residue_span){parted + place_of(parity, count), (count + 1 - parity) / 2};
}

static uint64_t *denominator_at(const jump *work, size_t level) {
    return work->denominators->at + level * (work->length + 1);
}

/* The products of one level, a thread for each half of its denominator. */
typedef struct {
    jump *work;
    size_t level;
    bool squares;
    residue_span factors[2]; /* or empty */
    size_t first[2], end[2]; /* the coefficients of each product that are wanted */
} level_job;

static void multiply_halves(void *job, int worker, int workers) {
    const level_job *now = job;
    const jump *work = now->work;
    for (size_t parity = (size_t)worker; parity < 2; parity += (size_t)workers) {
        residue_span half = half_of(denominator_at(work, now->level), work->length + 1, parity);
        if (now->squares)
            residues_multiply(work->ctx, half, half, 0, work->length + 1, work->modulus,
                              work->squares[parity]);
        residues_multiply(work->ctx, half, now->factors[parity], now->first[parity], now->end[parity],
                          work->modulus, work->products[parity]);
    }
    if (worker)
        flint_forget();
}

/* Sets `parted`, with its even coefficients first, to pair[0] - z^lag pair[1]. */
static void subtract(const jump *work, uint64_t *const pair[2], size_t lag, size_t count, uint64_t *parted) {
    for (size_t power = 0; power < count; power++) {
        uint64_t second = power < lag ? 0 : mod_negate(pair[1][power - lag], work->modulus);
        parted[place_of(power, count)] = mod_add(pair[0][power], second, work->modulus);
    }
}

/* Also finds the next level's denominator, even^2 - z odd^2, if that is not known. */
static bool run_level(level_job *now) {
    jump *work = now->work;
    size_t size = work->length + 1;
    now->squares = work->denominators->count == (now->level + 1) * size;
    threads_run(work->threads, multiply_halves, now);
    if (work->length >= FLINT_FROM_COEFFICIENTS && !context_poll(work->ctx, "raising to a power", -1))
        return false;
    if (now->squares) {
        subtract(work, work->squares, 1, size, denominator_at(work, now->level + 1));
        work->denominators->count += size;
    }
    return true;
}

static bool halve_numerator(jump *work, size_t level, size_t bit) {
    size_t length = work->length;
    level_job now = {
        .work = work,
        .level = level,
        .factors = {half_of(work->numerator, length, bit), half_of(work->numerator, length, !bit)},
        .end = {length, length}};
    if (!run_level(&now))
        return false;
    subtract(work, work->products, !bit, length, work->numerator);
    return true;
}

static bool double_window(jump *work, size_t level, size_t bit) {
    size_t first = work->length - 1 + bit, end = first + work->length;
    residue_span window = {work->window, work->length};
    level_job now = {.work = work,
                     .level = level,
                     .factors = {window, window},
                     .first = {(first + 1) / 2, first / 2},
                     .end = {(end + 1) / 2, end / 2}};
    if (!run_level(&now))
        return false;
    for (size_t at = first; at < end; at++) {
        uint64_t product = work->products[at % 2][at / 2];
        work->window[at - first] = at % 2 ? mod_negate(product, work->modulus) : product;
    }
    return true;
}

static const uint64_t *in_order(jump *work, const uint64_t *parted, size_t count) {
    for (size_t power = 0; power < count; power++)
        work->products[0][power] = parted[place_of(power, count)];
    return work->products[0];
}

/* Works out the window of the last level term by term. Its index is below the length. */
static void last_window(jump *work, int64_t k) {
    const uint64_t *denominator = in_order(work, denominator_at(work, work->levels), work->length + 1);
    size_t index = (size_t)(k >> work->levels);
    memset(work->window, 0, work->length * sizeof(uint64_t));
    uint64_t *series = work->window + work->length - 1 - index;
    series[0] = denominator[0];
    for (size_t n = 1; n <= index; n++)
        series[n] =
            mod_negate(residues_dot(denominator + 1, series + n - 1, -1, n, work->modulus), work->modulus);
}

/* Multiplies the original denominator by `factor`, and leaves the first `length` coefficients in products[1].
 */
static bool times_denominator(jump *work, const uint64_t *factor) {
    residue_span denominator = {in_order(work, denominator_at(work, 0), work->length + 1), work->length};
    return residues_multiply(work->ctx, denominator, (residue_span){factor, work->length}, 0, work->length,
                             work->modulus, work->products[1]);
}

static bool jump_open(jump *work, const integers *denominator, int64_t k, halving_cache *cache) {
    size_t size = denominator->count;
    assert(size > 1 && k >= 0 && work->modulus != EXACT);
    work->length = size - 1;
    work->threads = size > THREADS_FROM_LENGTH ? MIN(threads_allowed(work->ctx), 2) : 1;
    work->denominators = &cache->denominators;
    while ((uint64_t)k >> work->levels > MIN(work->length - 1, LAST_INDEX))
        work->levels++;
    if (!LIST_RESERVE(work->ctx, &cache->scratch, 10 * size) ||
        !LIST_RESERVE(work->ctx, work->denominators, (work->levels + 1) * size))
        return false;
    work->numerator = cache->scratch.at;
    work->window = work->numerator + size;
    for (size_t parity = 0; parity < 2; parity++) {
        work->squares[parity] = work->window + (1 + 4 * parity) * size;
        work->products[parity] = work->squares[parity] + 2 * size;
    }
    for (size_t *power = &work->denominators->count; *power < size; ++*power)
        work->denominators->at[place_of(*power, size)] = mpz_fdiv_ui(denominator->at[*power], work->modulus);
    return true;
}

static bool jump_close(const jump *work, bool done) {
    if (work->length >= FLINT_FROM_COEFFICIENTS)
        flint_forget();
    return done;
}

bool halving_term(ways_context *ctx, const integers *denominator, const vector *terms, int64_t k,
                  halving_cache *cache, mpz_t term) {
    jump work = {.ctx = ctx, .modulus = terms->modulus};
    bool done = jump_open(&work, denominator, k, cache) && times_denominator(&work, terms->residues.at);
    size_t length = work.length;
    for (size_t power = 0; done && power < length; power++)
        work.numerator[place_of(power, length)] = work.products[1][power];
    for (size_t level = 0; done && level < work.levels; level++)
        done = halve_numerator(&work, level, (size_t)(k >> level & 1));
    if (done) {
        last_window(&work, k);
        const uint64_t *numerator = in_order(&work, work.numerator, length);
        mpz_set_ui(term, residues_dot(numerator, work.window + length - 1, -1, length, work.modulus));
    }
    return jump_close(&work, done);
}

static bool halving_coefficients(ways_context *ctx, const integers *denominator, int64_t k,
                                 halving_cache *cache, vector *coefficients) {
    jump work = {.ctx = ctx, .modulus = coefficients->modulus};
    bool done = jump_open(&work, denominator, k, cache) && vector_zero(ctx, coefficients, work.length);
    for (size_t level = 0; done && level < work.levels; level++)
        done = run_level(&(level_job){.work = &work, .level = level});
    if (done)
        last_window(&work, k);
    for (size_t level = work.levels; done && level--;)
        done = double_window(&work, level, (size_t)(k >> level & 1));
    done = done && times_denominator(&work, work.window);
    for (size_t power = 0; done && power < work.length; power++)
        coefficients->residues.at[power] = work.products[1][work.length - 1 - power];
    return jump_close(&work, done);
}

void halving_cache_free(ways_context *ctx, halving_cache *cache) {
    LIST_FREE(ctx, &cache->denominators, &cache->scratch);
}

static bool reduce_whole(ways_context *ctx, const integers *denominator, integers *power) {
    size_t length = denominator->count - 1, growth = integers_bits(denominator) + 1;
    for (size_t top = power->count; top-- > length;) {
        double bits = (double)(mpz_sizeinbase(power->at[top], 2) + growth);
        if (!integers_expect(ctx, power, bits) || !context_poll(ctx, "raising to a power", -1))
            return false;
        for (size_t k = 1; k <= length; k++)
            mpz_submul(power->at[top - k], power->at[top], denominator->at[k]);
    }
    return integers_resize(ctx, power, MIN(length, power->count));
}

/* Over the integers: square and reduce, so that the long numbers meet only at the end. */
static bool whole_coefficients(ways_context *ctx, const integers *denominator, int64_t k, integers *power) {
    bool done = integers_set(ctx, power, denominator->at, 1);
    for (int bit = 63 - __builtin_clzll((uint64_t)k | 1); done && bit >= 0; bit--) {
        done = polynomial_multiply(ctx, power, power, power) &&
               integers_resize(ctx, power, power->count + (size_t)(k >> bit & 1));
        for (size_t top = power->count; done && k >> bit & 1 && --top;) /* times z */
            mpz_swap(power->at[top], power->at[top - 1]);
        done = done && reduce_whole(ctx, denominator, power);
    }
    return done && integers_resize(ctx, power, denominator->count - 1);
}

bool power_coefficients(ways_context *ctx, const integers *denominator, int64_t k, halving_cache *cache,
                        vector *coefficients) {
    if (denominator->count == 1)
        return vector_zero(ctx, coefficients, 0);
    return coefficients->modulus ? halving_coefficients(ctx, denominator, k, cache, coefficients)
                                 : whole_coefficients(ctx, denominator, k, &coefficients->whole);
}
