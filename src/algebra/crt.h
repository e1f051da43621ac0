/* Whole numbers from their residues modulo word-sized primes. None of this loads FLINT. */
#pragma once

#include "base/ledger.h"
#include "base/memory.h"
#include "base/modular.h"

bool word_is_prime(uint64_t number);

/* The largest prime below `bound`, which is at least 3. */
uint64_t prime_below(uint64_t bound);

/* The inverse of a unit. */
uint64_t mod_inverse(uint64_t unit, uint64_t modulus);

typedef LIST(uint64_t) residue_list;

/* Fills an empty list with the primes below 2^prime_bits, descending, until their product passes
 * 2^answer_bits, and then one spare. prime_bits is from 20 to 63. */
bool crt_primes(ways_context *ctx, int prime_bits, double answer_bits, residue_list *primes);

/* Sets `answer` to the least number >= 0 with these residues. The last prime is the spare: it takes no part,
 * and if it disagrees, a residue or the bound was wrong, and the call fails. Costs O(count^2) word steps. */
bool crt_join(ways_context *ctx, const uint64_t *primes, const uint64_t *residues, size_t count,
              mpz_t answer);

/* A count that can be made modulo any number. */
typedef struct {
    uint64_t modulus;   /* of the answers, or EXACT */
    int prime_bits;     /* with EXACT: as in crt_primes */
    double answer_bits; /* with EXACT: a proved bound on each answer */
    size_t answers;
    ledger *book; /* keeps the residues of a single answer, and shares them out; or NULL */
    /* Sets a residue for each answer. This is modulus number `index` of `count`. */
    bool (*work)(void *job, uint64_t modulus, size_t index, size_t count, uint64_t *residues);
    void *job;
} crt_task;

/* Makes the count once for its modulus, or once for each of enough primes, and sets the answers. */
bool crt_solve(ways_context *ctx, const crt_task *task, mpz_ptr answers);

/* One step of joining. `number` is known modulo `product`, whose inverse modulo the prime is given. Returns
 * the multiple of `product`, below the prime, that must be added to give it this residue too. */
uint64_t crt_correction(const mpz_t number, uint64_t residue, uint64_t product_inverse, uint64_t prime);
