/* How a seed becomes ranks. Seeded samples depend on every detail of this, so it never changes. */
#pragma once

#include "base/context.h"

enum { CHACHA_WORDS = 16 };

/* The ChaCha20 block function of RFC 8439, on little-endian words. */
void random_block(const uint32_t key[8], uint32_t counter, const uint32_t nonce[3],
                  uint32_t block[CHACHA_WORDS]);

/* Sets `rank` to a uniform number below total > 0, which depends only on the arguments. The caller reserves
 * the memory of a number as long as `total`. */
void random_rank(mpz_t rank, const mpz_t total, uint64_t seed, uint64_t draw);
