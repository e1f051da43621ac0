/* After Reeds and Sloane, "Shift-register synthesis (modulo m)", 1985; for a prime it is Berlekamp-Massey.
 *
 * For each power of the prime it keeps a shortest relation that begins with that power. A relation that
 * misses the next term is mended with an earlier failure whose miss divides its own: among those, with the
 * one that held for longest. Every relation holds by its construction, whichever is chosen. */
#include "algebra/recurrence/reeds_sloane.h"

#include <assert.h>
#include <string.h>

enum { MOST_EXPONENT = 62 };

typedef struct {
    uint64_t *at; /* length + 1 coefficients */
    size_t length;
} relation;

typedef struct {
    relation held;
    size_t terms; /* how many it had seen, with the one that it missed; 0 if there is no failure yet */
    uint64_t miss_inverse; /* the inverse of its error, once the prime is divided out of that */
} failure;

typedef struct {
    prime_power modulus;
    relation current[MOST_EXPONENT], mended[MOST_EXPONENT];
    failure failures[MOST_EXPONENT]; /* by how often the prime divides the miss */
    uint64_t store[];
} synthesis;

/* How many terms the relation held for beyond its own length, before it failed. */
static size_t endurance(const failure *old) {
    return old->terms - old->held.length;
}

static unsigned divide_out(uint64_t *miss, uint64_t prime) {
    unsigned times = 0;
    for (; *miss % prime == 0; times++)
        *miss /= prime;
    return times;
}

/* With no earlier failure, the relation simply starts after the term that it missed. */
static void mend(const synthesis *work, const relation *wrong, uint64_t miss, size_t terms,
                 relation *mended) {
    uint64_t modulus = work->modulus.power, prime = work->modulus.prime, quotient = miss;
    const failure *best = work->failures;
    for (const failure *old = best + 1; miss % prime == 0; old++) {
        miss /= prime;
        if (endurance(old) > endurance(best)) {
            best = old;
            quotient = miss;
        }
    }
    mended->length = MAX(wrong->length, terms - endurance(best));
    memcpy(mended->at, wrong->at, (wrong->length + 1) * sizeof(uint64_t));
    memset(mended->at + wrong->length + 1, 0, (mended->length - wrong->length) * sizeof(uint64_t));
    if (best->terms)
        residues_add_multiple(mended->at + terms - best->terms, best->held.at, best->held.length + 1,
                              mod_negate(mod_multiply(quotient, best->miss_inverse, modulus), modulus),
                              modulus);
}

static void take_term(synthesis *work, const uint64_t *terms, size_t index) {
    uint64_t misses[MOST_EXPONENT], modulus = work->modulus.power;
    unsigned exponent = work->modulus.exponent;
    for (unsigned k = 0; k < exponent; k++) {
        const relation *tried = &work->current[k];
        misses[k] = residues_dot(tried->at, terms + index, -1, tried->length + 1, modulus);
        if (misses[k])
            mend(work, tried, misses[k], index + 1, &work->mended[k]);
    }
    for (unsigned k = 0; k < exponent; k++) {
        if (!misses[k])
            continue;
        failure *old = &work->failures[divide_out(&misses[k], work->modulus.prime)];
        if (index + 1 - work->current[k].length > endurance(old)) {
            SWAP(old->held, work->current[k]);
            old->terms = index + 1;
            old->miss_inverse = mod_inverse(misses[k], modulus);
        }
        SWAP(work->current[k], work->mended[k]);
    }
}

bool reeds_sloane(ways_context *ctx, const uint64_t *terms, size_t count, prime_power modulus,
                  residue_list *denominator) {
    assert(modulus.exponent >= 1 && modulus.exponent <= MOST_EXPONENT);
    synthesis *work =
        memory_new(ctx, 1, sizeof *work + 3 * modulus.exponent * (count + 1) * sizeof(uint64_t));
    if (!work)
        return false;
    work->modulus = modulus;
    for (uint64_t k = 0, power = 1; k < modulus.exponent; k++, power *= modulus.prime) {
        work->current[k].at = work->store + 3 * k * (count + 1);
        work->mended[k].at = work->current[k].at + count + 1;
        work->failures[k].held.at = work->mended[k].at + count + 1;
        work->current[k].at[0] = power;
    }
    bool done = true;
    for (size_t index = 0; done && index < count; index++) {
        take_term(work, terms, index);
        done = index % 64 < 63 || context_poll(ctx, "finding the recurrence", (double)index / (double)count);
    }
    const relation *monic = &work->current[0];
    done = done && LIST_RESERVE(ctx, denominator, monic->length + 1);
    denominator->count = done ? monic->length + 1 : 0;
    if (done)
        memcpy(denominator->at, monic->at, denominator->count * sizeof *monic->at);
    memory_free(ctx, work);
    return done;
}
