/* Sequences by the number of different symbols in them, by inclusion and exclusion over the symbols that are
 * left out. The powers j^n come from a sieve, so only those of primes are worked out. */
#include "count/costs.h"
#include "count/totals/sum/sums.h"

#include <math.h>

enum { POWERS_PER_POLL = 1 << 16 };

/* Leaves the list empty for whole numbers. `last` is a few times the number of symbols at most. */
static bool sieve_powers(const term_sum *sum, int64_t exponent, size_t last, residue_list *powers) {
    if (!sum->table)
        return true;
    const reducer by = sum->table->by;
    uint16_t *factor = memory_new(sum->ctx, last + 1, sizeof *factor); /* 0 for a prime */
    bool ok = factor && LIST_RESERVE(sum->ctx, powers, last + 1);
    for (size_t j = 0; ok && j <= last; j++) {
        for (size_t multiple = j * j; j > 1 && !factor[j] && multiple <= last; multiple += j)
            factor[multiple] = (uint16_t)j;
        powers->at[j] = factor[j]
                            ? reduce_product(&by, powers->at[factor[j]], powers->at[(uint32_t)j / factor[j]])
                            : reduce_power(&by, j, (uint64_t)exponent);
        ok = (j + 1) % POWERS_PER_POLL || context_poll(sum->ctx, "counting", -1);
    }
    powers->count = ok ? last + 1 : 0;
    memory_free(sum->ctx, factor);
    return ok;
}

static void times_power(term_sum *sum, const residue_list *powers, int64_t base, int64_t exponent) {
    if ((size_t)base < powers->count)
        term_times_residue(sum, powers->at[base]);
    else
        term_times_power(sum, (uint64_t)base, exponent);
}

/* For each choice of `needed` symbols out of so many. */
static bool add_onto(term_sum *sum, const residue_list *powers, int64_t cells, int64_t needed, int64_t spare,
                     int64_t among) {
    bool ok = true;
    for (int64_t left_out = 0; ok && left_out <= needed; left_out++) {
        if (among > needed)
            term_times_binomial(sum, among, needed);
        term_times_binomial(sum, needed, left_out);
        times_power(sum, powers, spare + needed - left_out, cells);
        ok = term_add(sum, left_out % 2);
    }
    return ok;
}

static bool is_worth_a_sieve(int64_t needed, int64_t spare) {
    return spare <= 4 * needed;
}

bool add_surjections(term_sum *sum, int64_t cells, int64_t needed, int64_t spare) {
    residue_list powers = {0};
    bool ok =
        (!is_worth_a_sieve(needed, spare) || sieve_powers(sum, cells, (size_t)(needed + spare), &powers)) &&
        add_onto(sum, &powers, cells, needed, spare, needed);
    LIST_FREE(sum->ctx, &powers);
    return ok;
}

sum_effort surjections_effort(int64_t cells, int64_t needed, int64_t spare) {
    double terms = (double)needed + 1;
    return (sum_effort){{terms, needed, needed / 2, false},
                        is_worth_a_sieve(needed, spare) ? 1 + terms / 8 : terms,
                        terms * TOTALS_SIEVE_SECONDS,
                        .bytes = 50 * terms,
                        .bits = (double)cells * log2(terms + (double)spare) + terms + 8};
}

static bool add_at_most(sum_run *run, const residue_list *powers, int64_t most, bool negative) {
    int64_t cells = run->form->cells, symbols = (int64_t)run->form->symbols;
    if (most >= MIN(cells, symbols)) {
        term_times_power(&run->sum, (uint64_t)symbols, cells);
        return term_add(&run->sum, negative);
    }
    bool ok = true;
    for (int64_t j = 1; ok && j <= most; j++) {
        term_times_binomial(&run->sum, symbols, j);
        term_times_binomial(&run->sum, symbols - j - 1, most - j);
        times_power(&run->sum, powers, j, cells);
        ok = term_add(&run->sum, negative != ((most - j) % 2));
    }
    return ok;
}

/* The largest base of a power that the range needs. */
static int64_t largest_base(const totals_form *form, point_range range) {
    if (range.first == form->cells)
        return 0;
    return range.first == range.last || range.last < MIN(form->cells, (int64_t)form->symbols)
               ? range.last
               : range.first - 1;
}

bool distinct_sum(sum_run *run) {
    const totals_form *form = run->form;
    int64_t last = 0;
    for (size_t k = 0; k < form->ranges.count; k++)
        last = MAX(last, largest_base(form, form->ranges.at[k]));
    residue_list powers = {0};
    bool ok = sieve_powers(&run->sum, form->cells, (size_t)last, &powers);
    for (size_t k = 0; ok && k < form->ranges.count; k++) {
        point_range range = form->ranges.at[k];
        if (range.first == form->cells) {
            term_times_binomial(&run->sum, (int64_t)form->symbols, form->cells);
            term_times_factorial(&run->sum, form->cells);
            ok = term_add(&run->sum, false);
        } else {
            ok = range.first == range.last
                     ? add_onto(&run->sum, &powers, form->cells, range.first, 0, (int64_t)form->symbols)
                     : add_at_most(run, &powers, range.last, false) &&
                           add_at_most(run, &powers, range.first - 1, true);
        }
    }
    LIST_FREE(run->sum.ctx, &powers);
    return ok;
}

sum_effort distinct_effort(const totals_form *form, const binomials *table, bool by_series) {
    int64_t terms = 0, symbols = (int64_t)form->symbols;
    (void)table, (void)by_series;
    for (size_t k = 0; k < form->ranges.count; k++)
        terms += largest_base(form, form->ranges.at[k]);
    sum_effort effort = surjections_effort(form->cells, terms, 0);
    effort.wanted = (binomial_demand){2 * (double)terms + 2, symbols, MIN(symbols / 2, form->cells), false};
    effort.bits = (double)form->cells * log2((double)symbols) * (1 + 1e-9) + 8;
    return effort;
}
