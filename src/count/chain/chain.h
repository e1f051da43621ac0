/* The repeating part of a count as linear algebra: term k is start * (stage 1 * ... * stage s)^k * finish.
 * Machines and paths both reduce to it, and far terms and formulas are read from it. */
#ifndef WAYS_COUNT_CHAIN_CHAIN_H
#define WAYS_COUNT_CHAIN_CHAIN_H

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
    struct chain_cache *cache; /* what earlier terms have found out */
} chain;

/* With zero vectors and no stage. The caller fills it in before asking anything of it. */
chain *chain_new(ways_context *ctx, size_t states, uint64_t modulus);
void chain_free(ways_context *ctx, chain *links);

/* The entries of all the stages, and the most states before or after any of them. */
size_t chain_entries(const chain *links);
size_t chain_widest(const chain *links);

typedef enum { CHAIN_BEST, CHAIN_STEPS, CHAIN_MATRIX, CHAIN_RECURRENCE } chain_method;

/* Terms may be asked for in any order, and a run of consecutive ones is cheap. An exact term that is too
 * large to hold is refused at once, with its number of digits. */
bool chain_term(ways_context *ctx, chain *links, int64_t k, chain_method method, mpz_t term);

/* Sets `denominator` to the shortest recurrence of all the terms, as in algebra/recurrence/fit.h, with proof.
 */
bool chain_recurrence(ways_context *ctx, chain *links, integers *denominator);

/* Replaces start by start * (stages)^k. */
bool chain_advance(ways_context *ctx, chain *links, int64_t k);

/* Estimated seconds for term k by the best method. */
double chain_seconds(size_t states, size_t entries, int64_t k, uint64_t modulus);

#endif
