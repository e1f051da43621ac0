/* The formula of each shortcut, and what it costs. */
#pragma once

#include "algebra/binomial/series.h"
#include "algebra/binomial/terms.h"
#include "count/totals/form.h"

/* The efforts for a whole answer are those for this modulus. Only then do they need their `bits`. */
#define PLANNING_PRIME (((uint64_t)1 << 61) - 1)

typedef struct {
    binomial_demand wanted;
    double powers;       /* that are multiplied into terms */
    double seconds;      /* of all else, for one modulus */
    double kept_seconds; /* the same for series that a question with another target can use again */
    double bytes, bits;  /* for one modulus; and a bound on the answer */
    bool needs_modulus;  /* so a whole answer is joined from residues */
} sum_effort;

/* The running sums of the coefficients of a power. Starts as {0}. */
typedef struct {
    uint64_t modulus;
    int64_t exponent;
    residue_list base, sums;
} kept_power;

typedef struct {
    const totals_form *form;
    bool by_series;   /* where there is a choice between that and binomials */
    kept_power *kept; /* two, for the two ends */
    term_sum sum;
} sum_run;

/* An effort is for the table's modulus. A sum is false on a failure, and if a condition faults. */
sum_effort coefficients_effort(const totals_form *form, const binomials *table, bool by_series);
sum_effort walks_effort(const totals_form *form, const binomials *table, bool by_series);
sum_effort obstacles_effort(const totals_form *form, const binomials *table, bool by_series);
sum_effort distinct_effort(const totals_form *form, const binomials *table, bool by_series);
sum_effort census_effort(const totals_form *form, const binomials *table, bool by_series);
bool coefficients_sum(sum_run *run);
bool walks_sum(sum_run *run);
bool obstacles_sum(sum_run *run);
bool distinct_sum(sum_run *run);
bool census_sum(sum_run *run);

/* The running sums of so many coefficients of base^cells, from `kept` if they are there. NULL on a failure.
 */
const residue_list *sums_of_power(sum_run *run, const residue_list *base, size_t length, bool second);

/* Of the coefficients from first to last. */
static inline uint64_t sums_between(const residue_list *sums, int64_t first, int64_t last, uint64_t modulus) {
    return mod_add(sums->at[last], first ? mod_negate(sums->at[first - 1], modulus) : 0, modulus);
}

/* Adds the sequences of so many cells that use each of `needed` symbols, and any of `spare` others. */
bool add_surjections(term_sum *sum, int64_t cells, int64_t needed, int64_t spare);
sum_effort surjections_effort(int64_t cells, int64_t needed, int64_t spare);

/* The sum of the polynomial's weights. */
uint64_t polynomial_weight(const totals_form *form);
