/* A chain is the repeating part of a count as linear algebra: term k is start * (stage 1 * ... * stage s)^k *
 * finish. On a strip, the stages together take the counts through the lines that repeat. */
#pragma once

#include "algebra/integers.h"

typedef struct {
    uint32_t from, to;
    uint64_t times;
} chain_entry;

/* A sparse matrix. Its entries come in any order, and a pair may come twice. */
typedef struct {
    size_t sources, targets;
    LIST(chain_entry) entries;
} chain_stage;

typedef struct {
    size_t states;    /* the first stage's sources, and the last one's targets */
    uint64_t modulus; /* of start and finish, and of every term; or EXACT */
    mpz_t *start, *finish;
    LIST(chain_stage) stages;
    /* If there are any, an entry's `times` is a place in this list. Only exact chains need it, for weights
     * that are negative or longer than a word. */
    integers weights;
    struct chain_cache *cache; /* what earlier terms have found out */
} chain;

/* With zero vectors and no stage. The caller fills it in before asking anything of it. */
chain *chain_new(ways_context *ctx, size_t states, uint64_t modulus);

/* Frees a chain that has no cache; chain_free() frees any. */
void chain_free_stages(ways_context *ctx, chain *links);

/* The entries of all the stages, and the most states before or after any of them. */
size_t chain_entries(const chain *links);
size_t chain_widest(const chain *links);

/* Whether a weight, or a number of the start or the finish, is negative. */
bool chain_is_signed(const chain *links);

/* Fails, with the number of digits, only if a lower bound on term k is already too large to hold. With no
 * `finish`, the term is the sum of the whole vector. */
bool chain_may_fit(ways_context *ctx, const chain *links, mpz_t *finish, int64_t k);
