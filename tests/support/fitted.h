/* A far term from the first ones, with nothing of the library's algebra. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FITTED_PRIME = 1000000007, FITTED_TERMS = 200 };

/* The shortest recurrence of the first terms, modulo FITTED_PRIME. */
typedef struct {
    uint64_t terms[FITTED_TERMS];
    uint64_t relation[FITTED_TERMS + 1]; /* the sum of relation[k] * terms[n - k] is 0; relation[0] is 1 */
    size_t order;
} fitted_recurrence;

/* Takes the terms. False unless a third of them are left over to confirm the recurrence. */
bool fitted_find(fitted_recurrence *fitted);
uint64_t fitted_term(const fitted_recurrence *fitted, int64_t n);
