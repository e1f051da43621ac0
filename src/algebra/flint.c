/* Linking FLINT would cost every run the start-up of it and of the libraries behind it, which is longer than
 * a small count. So the first call opens it, for good, unless the build has WAYS_LINK_FLINT. */
#include "algebra/flint.h"

#include "algebra/factors.h"
#include "algebra/kronecker.h"
#include "base/message.h"

#include <assert.h>
#include <dlfcn.h>
#include <flint/fmpz.h>
#include <flint/fmpz_poly.h>
#include <flint/fmpz_poly_factor.h>
#include <flint/nmod_poly.h>
#include <pthread.h>
#include <stdio.h>

#if __FLINT_RELEASE >= 20900 /* before that, nmod_poly.h brings it all */
#include <flint/nmod.h>
#endif

/* Some of these are inline in the headers, but FLINT 2.8, 2.9 and 3 export them all. */
#define FLINT_FUNCTIONS(X)                                                                                   \
    X(flint_cleanup)                                                                                         \
    X(nmod_init)                                                                                             \
    X(_nmod_poly_mul)                                                                                        \
    X(nmod_berlekamp_massey_init)                                                                            \
    X(nmod_berlekamp_massey_add_points)                                                                      \
    X(nmod_berlekamp_massey_reduce)                                                                          \
    X(nmod_berlekamp_massey_clear)                                                                           \
    X(fmpz_set_mpz)                                                                                          \
    X(fmpz_get_mpz)                                                                                          \
    X(fmpz_poly_init2)                                                                                       \
    X(fmpz_poly_clear)                                                                                       \
    X(_fmpz_poly_normalise)                                                                                  \
    X(fmpz_poly_mul)                                                                                         \
    X(fmpz_poly_neg)                                                                                         \
    X(fmpz_poly_factor_init)                                                                                 \
    X(fmpz_poly_factor)                                                                                      \
    X(fmpz_poly_factor_clear)                                                                                \
    X(fmpz_poly_gcd)                                                                                         \
    X(fmpz_poly_div)

static struct {
#define DECLARE(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
    FLINT_FUNCTIONS(DECLARE)
    atomic_bool loaded;
    char complaint[512]; /* why it would not load, and a hint */
} flint;

_Static_assert(sizeof(ulong) == sizeof(uint64_t), "FLINT's word may be another type, but is as wide");

enum { SCRATCH_BASE = 1 << 16, BITS_PER_COEFFICIENT = 256 };

#ifdef WAYS_LINK_FLINT
static void load(ways_context *ctx) {
    (void)ctx;
#define POINT_AT(name) flint.name = name;
    FLINT_FUNCTIONS(POINT_AT)
    flint.loaded = true;
}
#else
/* The libraries take addresses, so `ulimit -v` then leaves less than it did when the limit was set. */
static void load(ways_context *ctx) {
    void *library = dlopen(WAYS_FLINT_SONAME, RTLD_LAZY | RTLD_LOCAL);
    library = library ? library : dlopen(WAYS_FLINT_FOLDER "/" WAYS_FLINT_SONAME, RTLD_LAZY | RTLD_LOCAL);
    bool complete = library != NULL;
#define LOOK_UP(name) complete = complete && (flint.name = (__typeof__(name) *)dlsym(library, #name));
    FLINT_FUNCTIONS(LOOK_UP)
    flint.loaded = complete;
    if (complete)
        memory_set_limit(ctx, memory_limit(ctx));
    else
        snprintf(flint.complaint, sizeof flint.complaint,
                 "%.300s\ninstall the package that has " WAYS_FLINT_SONAME ", or raise `ulimit -v`",
                 dlerror());
}
#endif

/* After a failure, only work that cannot do without FLINT tries again. */
static bool is_loaded(ways_context *ctx, bool needed) {
    static pthread_mutex_t loading = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&loading);
    if (!flint.loaded && (needed || !flint.complaint[0]))
        load(ctx);
    bool loaded = flint.loaded;
    if (!loaded && needed)
        message_fail(ctx, WAYS_LIMIT, (span){0}, "this needs the FLINT library, which would not load: %s",
                     flint.complaint);
    pthread_mutex_unlock(&loading);
    return loaded;
}

bool flint_is_present(ways_context *ctx) {
    return is_loaded(ctx, false);
}

/* Gives the bytes that it has reserved for a call with such a result, or 0 on failure. */
static size_t prepare(ways_context *ctx, double result_bytes) {
    double bytes = FLINT_SCRATCH_FACTOR * result_bytes + SCRATCH_BASE;
    return is_loaded(ctx, true) && memory_fits(ctx, bytes) && memory_reserve(ctx, (size_t)bytes)
               ? (size_t)bytes
               : 0;
}

/* Also frees the integers and tables of primes that FLINT keeps for the thread, which may be about to end. */
static bool finish(ways_context *ctx, size_t reserved) {
    flint.flint_cleanup();
    memory_release(ctx, reserved);
    return context_ok(ctx);
}

bool flint_multiply_residues(ways_context *ctx, const uint64_t *a, size_t a_count, const uint64_t *b,
                             size_t b_count, uint64_t modulus, uint64_t *product) {
    assert(a_count > 0 && b_count > 0 && modulus > 1);
    if (!flint_is_present(ctx))
        return kronecker_multiply_residues(ctx, a, a_count, b, b_count, modulus, product);
    size_t reserved = prepare(ctx, (double)(a_count + b_count) * 2 * sizeof *a);
    if (!reserved)
        return false;
    nmod_t ring;
    flint.nmod_init(&ring, modulus);
    bool a_first = a_count >= b_count; /* FLINT wants the longer first */
    flint._nmod_poly_mul((ulong *)product, (const ulong *)(a_first ? a : b), (slong)MAX(a_count, b_count),
                         (const ulong *)(a_first ? b : a), (slong)MIN(a_count, b_count), ring);
    memory_release(ctx, reserved);
    return context_ok(ctx);
}

void flint_forget(void) {
    if (flint.loaded)
        flint.flint_cleanup();
}

bool flint_fit(ways_context *ctx, const uint64_t *terms, size_t count, uint64_t prime,
               residue_list *denominator) {
    size_t reserved = prepare(ctx, (double)count * 4 * sizeof *terms);
    if (!reserved)
        return false;
    nmod_berlekamp_massey_t state;
    flint.nmod_berlekamp_massey_init(state, prime);
    flint.nmod_berlekamp_massey_add_points(state, (const ulong *)terms, (slong)count);
    flint.nmod_berlekamp_massey_reduce(state);
    /* V is the characteristic polynomial, up to a unit, exactly when the remainder R has a lower degree. */
    size_t size = (size_t)state->V1->length;
    denominator->count = 0;
    if (state->R1->length < state->V1->length && LIST_RESERVE(ctx, denominator, size)) {
        uint64_t unit = mod_inverse(state->V1->coeffs[size - 1], prime);
        while (size)
            denominator->at[denominator->count++] = mod_multiply(state->V1->coeffs[--size], unit, prime);
    }
    flint.nmod_berlekamp_massey_clear(state);
    return finish(ctx, reserved);
}

static void import(fmpz_poly_t to, const integers *from) {
    flint.fmpz_poly_init2(to, (slong)from->count);
    for (size_t k = 0; k < from->count; k++)
        flint.fmpz_set_mpz(to->coeffs + k, from->at[k]);
    to->length = (slong)from->count;
    flint._fmpz_poly_normalise(to);
}

/* A failure is left in the context. */
static void copy_out(ways_context *ctx, integers *to, const fmpz_poly_t from) {
    mpz_t number;
    mpz_init(number);
    integers_free(ctx, to);
    for (slong k = 0; k < from->length && context_ok(ctx); k++) {
        flint.fmpz_get_mpz(number, from->coeffs + k);
        integers_push(ctx, to, number);
    }
    mpz_clear(number);
}

/* The same, but it also clears `from`. */
static void export(ways_context *ctx, integers *to, fmpz_poly_t from) {
    copy_out(ctx, to, from);
    flint.fmpz_poly_clear(from);
}

static double product_bytes(const integers *a, const integers *b) {
    return (double)(a->count + b->count) *
           (double)(integers_bits(a) + integers_bits(b) + BITS_PER_COEFFICIENT) / 8;
}

bool flint_multiply(ways_context *ctx, const integers *a, const integers *b, integers *product) {
    if (!flint_is_present(ctx))
        return kronecker_multiply(ctx, a, b, product);
    size_t reserved = prepare(ctx, product_bytes(a, b));
    if (!reserved)
        return false;
    fmpz_poly_t left, right;
    import(left, a);
    import(right, a == b ? &(integers){0} : b);
    flint.fmpz_poly_mul(left, left, a == b ? left : right);
    flint.fmpz_poly_clear(right);
    export(ctx, product, left);
    return finish(ctx, reserved);
}

bool flint_cancel(ways_context *ctx, integers *a, integers *b) {
    if (!flint_is_present(ctx))
        return kronecker_cancel(ctx, a, b);
    size_t reserved = prepare(ctx, product_bytes(a, b));
    if (!reserved)
        return false;
    fmpz_poly_t left, right, common;
    import(left, a);
    import(right, b);
    flint.fmpz_poly_init2(common, 0);
    flint.fmpz_poly_gcd(common, left, right);
    if (common->coeffs[0] < 0) /* it is 1 or -1, which an fmpz holds as it is */
        flint.fmpz_poly_neg(common, common);
    flint.fmpz_poly_div(left, left, common);
    flint.fmpz_poly_div(right, right, common);
    flint.fmpz_poly_clear(common);
    export(ctx, a, left);
    export(ctx, b, right);
    return finish(ctx, reserved);
}

/* The lattice that joins the factors modulo a prime has a row for each, with entries as long as the bound on
 * a factor's coefficients. */
bool flint_factor_polynomial(ways_context *ctx, const integers *polynomial, factor_list *found) {
    double count = (double)polynomial->count;
    size_t reserved = prepare(ctx, product_bytes(polynomial, polynomial) + count * count * 8);
    if (!reserved)
        return false;
    fmpz_poly_t whole;
    fmpz_poly_factor_t parts;
    import(whole, polynomial);
    flint.fmpz_poly_factor_init(parts);
    flint.fmpz_poly_factor(parts, whole);
    for (slong k = 0; k < parts->num && context_ok(ctx); k++) {
        if (parts->p[k].coeffs[0] < 0) /* it is 1 or -1, as above */
            flint.fmpz_poly_neg(parts->p + k, parts->p + k);
        if (LIST_PUSH(ctx, found, (polynomial_factor){.multiplicity = (size_t)parts->exp[k]}))
            copy_out(ctx, &found->at[found->count - 1].coefficients, parts->p + k);
    }
    flint.fmpz_poly_factor_clear(parts);
    flint.fmpz_poly_clear(whole);
    return finish(ctx, reserved);
}
