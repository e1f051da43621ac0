/* One arithmetic for every measure with prices, on numbers of any size. A worth is a cost and a sum. A
 * product adds the costs and multiplies the sums; a sum keeps the least cost, and adds the sums that have it.
 */
#pragma once

#include "algebra/integers.h"

/* The cost where there is no outcome. Every other is less than MOST_COST in size. */
#define NEVER ((int128)(~(uint128)0 >> 1))
#define MOST_COST 0x1p125

typedef struct {
    ways_context *ctx;
    bool has_costs, has_sums;
    uint64_t modulus; /* of the sums, or EXACT */
    /* If not 0, a worth is the floating-point number sum * 2^cost, and has no cost. Each operation errs by
     * less than 2^(2 - precision) times the larger of its two terms. */
    size_t precision;
} semiring;

/* Starts as {0}. */
typedef struct {
    LIST(int128) costs;
    integers sums; /* empty unless the semiring has them */
} worths;

typedef struct {
    int128 cost;
    mpz_srcptr sum;
} worth;

/* It reads as 0. */
static const mpz_t NO_SUM = MPZ_ROINIT_N(NULL, 0);

static inline worth worths_at(const worths *list, size_t index) {
    return (worth){list->costs.at[index], list->sums.count ? list->sums.at[index] : NO_SUM};
}

static inline void worths_set(worths *list, size_t index, worth from) {
    list->costs.at[index] = from.cost;
    if (list->sums.count)
        mpz_set(list->sums.at[index], from.sum);
}

/* Makes it so many worths of no outcome, with room for sums of products of a's and b's, which may be NULL. */
bool worths_clear(const semiring *ring, worths *list, size_t count, const worths *a, const worths *b);

/* Makes it so many worths of the empty outcome. */
bool worths_ones(const semiring *ring, worths *list, size_t count);
bool worths_copy(const semiring *ring, worths *to, const worths *from);
void worths_free(const semiring *ring, worths *list);

/* Adds a * b * times to one worth. The scratch is the calling thread's own. Call worths_reduce afterwards. */
void worths_add_product(const semiring *ring, worths *list, size_t index, worth a, worth b, uint32_t times,
                        mpz_t scratch);
void worths_reduce(const semiring *ring, worths *list);

/* Makes `sum` the one worth that is the sum of a[k] * b[k], or of a[k] if b is NULL. */
bool worths_dot(const semiring *ring, worths *sum, const worths *a, const worths *b);

/* The largest size of a cost other than NEVER. */
double worths_largest_cost(const worths *list);
