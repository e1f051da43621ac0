/* Linking FLINT would cost every run the start-up of it and of the libraries behind it, which is longer than
 * a small count. So each call looks its functions up; after the first, that takes microseconds. */
#include "algebra/flint.h"

#include "base/message.h"

#include <assert.h>
#include <dlfcn.h>
#include <flint/fmpz.h>
#include <flint/fmpz_poly.h>
#include <flint/nmod.h>
#include <flint/nmod_poly.h>
#include <flint/ulong_extras.h>

/* Some of these are inline in the headers, but both FLINT 2.9 and 3 export them all. */
#define FLINT_FUNCTIONS(X)                                                                                   \
    X(flint_cleanup)                                                                                         \
    X(n_factor)                                                                                              \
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
    X(fmpz_poly_gcd)                                                                                         \
    X(fmpz_poly_div)

typedef struct {
#define DECLARE(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
    FLINT_FUNCTIONS(DECLARE)
    ways_context *ctx;
    void *library;
    size_t reserved;
} session;

enum { SCRATCH_BASE = 1 << 16, BITS_PER_COEFFICIENT = 256 };

static void *open_library(int mode) {
    mode |= RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE;
    void *library = dlopen(WAYS_FLINT_SONAME, mode);
    return library ? library : dlopen(WAYS_FLINT_FOLDER "/" WAYS_FLINT_SONAME, mode);
}

static bool session_open(ways_context *ctx, session *flint, double result_bytes) {
    double bytes = FLINT_SCRATCH_FACTOR * result_bytes + SCRATCH_BASE;
    if (!memory_fits(ctx, bytes) || !memory_reserve(ctx, (size_t)bytes))
        return false;
    *flint = (session){.ctx = ctx, .library = open_library(0), .reserved = (size_t)bytes};
    bool complete = flint->library != NULL;
#define LOOK_UP(name) complete = complete && (flint->name = (__typeof__(name) *)dlsym(flint->library, #name));
    FLINT_FUNCTIONS(LOOK_UP)
    if (complete)
        return true;
    message_fail(ctx, WAYS_LIMIT, (span){0},
                 "this needs the FLINT library, which would not load: %s\n"
                 "install the package that has " WAYS_FLINT_SONAME ", or raise `ulimit -v`",
                 dlerror());
    if (flint->library)
        dlclose(flint->library);
    memory_release(ctx, flint->reserved);
    return false;
}

static bool session_close(session *flint) {
    dlclose(flint->library);
    memory_release(flint->ctx, flint->reserved);
    return context_ok(flint->ctx);
}

/* Also frees the integers and tables of primes that FLINT keeps for the thread, which may be about to end. */
static bool session_clean_and_close(session *flint) {
    flint->flint_cleanup();
    return session_close(flint);
}

bool flint_factor(ways_context *ctx, uint64_t number, factors *found) {
    session flint;
    if (!session_open(ctx, &flint, 1 << 14))
        return false;
    n_factor_t parts = {.num = 0};
    flint.n_factor(&parts, number, 1);
    for (int k = 0; k < parts.num; k++) {
        prime_power part = {parts.p[k], 1, (unsigned)parts.exp[k]};
        for (unsigned times = 0; times < part.exponent; times++)
            part.power *= part.prime;
        found->at[found->count++] = part;
    }
    return session_clean_and_close(&flint);
}

bool flint_multiply_residues(ways_context *ctx, const uint64_t *a, size_t a_count, const uint64_t *b,
                             size_t b_count, uint64_t modulus, uint64_t *product) {
    assert(a_count > 0 && b_count > 0 && modulus > 1);
    session flint;
    if (!session_open(ctx, &flint, (double)(a_count + b_count) * 2 * sizeof *a))
        return false;
    nmod_t ring;
    flint.nmod_init(&ring, modulus);
    bool a_first = a_count >= b_count; /* FLINT wants the longer first */
    flint._nmod_poly_mul(product, a_first ? a : b, (slong)MAX(a_count, b_count), a_first ? b : a,
                         (slong)MIN(a_count, b_count), ring);
    return session_close(&flint);
}

void flint_forget(void) {
    void *library = open_library(RTLD_NOLOAD);
    if (!library)
        return;
    __typeof__(flint_cleanup) *clean = (__typeof__(flint_cleanup) *)dlsym(library, "flint_cleanup");
    if (clean)
        clean();
    dlclose(library);
}

bool flint_fit(ways_context *ctx, const uint64_t *terms, size_t count, uint64_t prime,
               residue_list *denominator) {
    session flint;
    if (!session_open(ctx, &flint, (double)count * 4 * sizeof *terms))
        return false;
    nmod_berlekamp_massey_t state;
    flint.nmod_berlekamp_massey_init(state, prime);
    flint.nmod_berlekamp_massey_add_points(state, terms, (slong)count);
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
    return session_clean_and_close(&flint);
}

static void import(const session *flint, fmpz_poly_t to, const integers *from) {
    flint->fmpz_poly_init2(to, (slong)from->count);
    for (size_t k = 0; k < from->count; k++)
        flint->fmpz_set_mpz(to->coeffs + k, from->at[k]);
    to->length = (slong)from->count;
    flint->_fmpz_poly_normalise(to);
}

/* Also clears `from`. A failure is left in the context. */
static void export(const session *flint, integers *to, fmpz_poly_t from) {
    mpz_t number;
    mpz_init(number);
    integers_free(flint->ctx, to);
    for (slong k = 0; k < from->length && context_ok(flint->ctx); k++) {
        flint->fmpz_get_mpz(number, from->coeffs + k);
        integers_push(flint->ctx, to, number);
    }
    mpz_clear(number);
    flint->fmpz_poly_clear(from);
}

static double product_bytes(const integers *a, const integers *b) {
    return (double)(a->count + b->count) *
           (double)(integers_bits(a) + integers_bits(b) + BITS_PER_COEFFICIENT) / 8;
}

bool flint_multiply(ways_context *ctx, const integers *a, const integers *b, integers *product) {
    session flint;
    if (!session_open(ctx, &flint, product_bytes(a, b)))
        return false;
    fmpz_poly_t left, right;
    import(&flint, left, a);
    import(&flint, right, a == b ? &(integers){0} : b);
    flint.fmpz_poly_mul(left, left, a == b ? left : right);
    flint.fmpz_poly_clear(right);
    export(&flint, product, left);
    return session_clean_and_close(&flint);
}

bool flint_cancel(ways_context *ctx, integers *a, integers *b) {
    session flint;
    if (!session_open(ctx, &flint, product_bytes(a, b)))
        return false;
    fmpz_poly_t left, right, common;
    import(&flint, left, a);
    import(&flint, right, b);
    flint.fmpz_poly_init2(common, 0);
    flint.fmpz_poly_gcd(common, left, right);
    flint.fmpz_poly_div(left, left, common);
    flint.fmpz_poly_div(right, right, common);
    flint.fmpz_poly_clear(common);
    export(&flint, a, left);
    export(&flint, b, right);
    return session_clean_and_close(&flint);
}
