/* Arithmetic on the values of expressions that are linear piece by piece. A value lists the bands that it can
 * be, and each comparison adds the walls that decide it.
 *
 * Between walls, a value is made of its bands by min and max alone. Its sign then follows from theirs, so
 * `abs`, `min` and `max` need no walls of their own unless it matters which band is taken. */
#pragma once

#include "lower/linear/walls.h"

/* A value without bands is only known to be a polynomial between walls. */
typedef struct {
    size_t first, count; /* of the bands; no two have the same form */
    int64_t scale;       /* it is a band divided by this */
    size_t degree;       /* 0 if it is constant between walls */
    bool above, below;   /* it is at least, or at most, as large as every one of its bands */
} piecewise;

typedef struct {
    ways_context *ctx;
    arrangement *space;
    LIST(band) bands;
    size_t work;
    /* Why the rules are beyond this. After that, or a failure, the functions give meaningless values. */
    enum { LINEAR_SO_FAR, NOT_LINEAR, TOO_INTRICATE } trouble;
} linear_reader;

static inline bool linear_ok(const linear_reader *self) {
    return self->trouble == LINEAR_SO_FAR && context_ok(self->ctx);
}

static inline piecewise piecewise_unknown(size_t degree) {
    return (piecewise){.scale = 1, .degree = degree};
}

/* Records the trouble, unless there is one already. */
piecewise piecewise_give_up(linear_reader *self, int trouble);

/* Counts so much work, and gives up past a limit. */
bool linear_spend(linear_reader *self, size_t work);

piecewise piecewise_between(linear_reader *self, int64_t least, int64_t most);
piecewise piecewise_coordinate(linear_reader *self, size_t coordinate);
bool piecewise_is_number(const linear_reader *self, piecewise a, int64_t *number);

piecewise piecewise_add(linear_reader *self, piecewise a, piecewise b);
piecewise piecewise_subtract(linear_reader *self, piecewise a, piecewise b);
piecewise piecewise_multiply(linear_reader *self, piecewise a, piecewise b);

/* One or the other, as the walls decide. */
piecewise piecewise_either(linear_reader *self, piecewise a, piecewise b);

/* The larger for the sign 1, and the smaller for -1. */
piecewise piecewise_extreme(linear_reader *self, piecewise a, piecewise b, int sign);

/* Adds the walls that decide which is larger, and gives a truth. */
piecewise piecewise_compare(linear_reader *self, piecewise a, piecewise b);

/* The divisor is a number other than 0, or grows with n alone. For a remainder by a number, the walls must
 * decide which band the dividend is. */
piecewise piecewise_divide(linear_reader *self, piecewise a, piecewise divisor, bool remainder);

/* Records that a >= b in every outcome. */
void piecewise_demand(linear_reader *self, piecewise a, piecewise b);
