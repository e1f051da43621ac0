/* Counts the paths or cycles of a board, row by row, once for a modulus or once for each of enough primes. */
#pragma once

#include "base/ledger.h"
#include "count/motzkin/board.h"
#include "kernel/isa.h"

/* These decide only how fast the answer comes. */
typedef struct {
    isa set;
    int window;          /* the most vertices in one pass, up to WIDEST_WINDOW */
    bool mirrors;        /* if it can, it sweeps half the board and joins that to itself */
    double thread_slots; /* the least work in a pass that is worth a thread; more than 0 */
} motzkin_tactics;

typedef struct {
    double states, sweeps, seconds, bytes;
} motzkin_cost;

/* All but the instruction set. */
motzkin_tactics motzkin_usual_tactics(void);

motzkin_cost motzkin_estimate(const motzkin_board *board, const motzkin_tactics *tactics, uint64_t modulus);

/* The modulus is EXACT, or from 1 to 2^63 - 1. The ledger may be NULL. What cannot fit is refused at once. */
bool motzkin_count(ways_context *ctx, const motzkin_board *board, const motzkin_tactics *tactics,
                   uint64_t modulus, ledger *book, mpz_t answer);
