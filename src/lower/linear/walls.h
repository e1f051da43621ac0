/* The rules of a fixed board whose symbols grow with a parameter n, as geometry. An outcome is a point with
 * a coordinate for each cell, and one more for n. A wall is a hyperplane on which some comparison changes, so
 * all the points between the same walls, and with the same remainders, pass the same rules. */
#pragma once

#include "base/table/intern.h"

/* A linear form has a coefficient for each cell, and last that of n. These limits keep a sum of products of
 * a coefficient and a constant, or of two coefficients, inside 64 bits. */
enum { MOST_COORDINATES = 257, LARGEST_COEFFICIENT = 1 << 20, LARGEST_CONSTANT = 1 << 30 };

/* A numbered form, plus any constant from `least` to `most`. */
typedef struct {
    uint32_t form;
    int64_t least, most;
} band;

/* slope * n + constant */
typedef struct {
    int64_t slope, constant;
} in_n;

typedef struct {
    uint32_t form;
    int64_t modulus;
} congruence;

/* Starts as {.width = ...}. */
typedef struct {
    size_t width;   /* the cells, and one */
    in_n low, high; /* every cell lies between them; this is called the box */
    int64_t least;  /* from this n on, the walls that were left out miss the inside of the box */
    intern_table forms;
    LIST(band) walls;             /* each is zero on its walls; its first coefficient is positive */
    word_list wall_of;            /* by form: its place among those, plus 1 */
    LIST(band) demands;           /* each is at least 0 in every outcome, with its constant `most` */
    LIST(congruence) congruences; /* the remainders that the rules see */
    size_t weight_degree;         /* between walls, an outcome's weight is a polynomial of this degree */
} arrangement;

void arrangement_free(ways_context *ctx, arrangement *space);

/* NO_ID on failure, and also, without one, if a coefficient is too large. */
uint32_t arrangement_number(ways_context *ctx, arrangement *space, const int64_t *coefficients);

static inline const int32_t *arrangement_form(const arrangement *space, uint32_t form) {
    return (const int32_t *)intern_words(&space->forms, form);
}

/* The least value over the box of the band times `sign`, which is 1 or -1. */
in_n arrangement_least(const arrangement *space, band part, int sign);

static inline bool ends_at_least_zero(in_n amount) {
    return amount.slope > 0 || (amount.slope == 0 && amount.constant >= 0);
}

/* Adds the walls on which the band is zero. False on a failure, or if its constants are too large. */
bool arrangement_add_wall(ways_context *ctx, arrangement *space, band part);
