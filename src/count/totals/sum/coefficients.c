/* Coefficients of P(z)^n. With two terms each is a binomial. With equal terms P is (1 - z^k) / (1 - z), which
 * gives an alternating sum of binomials. Multisets have the Gaussian binomial in place of the power. */
#include "count/costs.h"
#include "count/totals/sum/sums.h"

#include <math.h>
#include <string.h>

uint64_t polynomial_weight(const totals_form *form) {
    uint64_t sum = form->flat * (uint64_t)(form->degree + 1);
    for (size_t k = 0; !form->flat && k < form->polynomial.count; k++)
        sum += form->polynomial.at[k];
    return sum;
}

/* The product of (1 - z^(b + j)) / (1 - z^j) for j from 1 to a. */
static bool fill_gaussian(const sum_run *run, residue_list *series, size_t length) {
    uint64_t modulus = run->sum.table->by.modulus;
    size_t a = (size_t)MIN(run->form->cells, run->form->degree),
           b = (size_t)MAX(run->form->cells, run->form->degree);
    if (!series_zero(run->sum.ctx, series, length))
        return false;
    series->at[0] = modulus > 1;
    for (size_t j = 1; j <= MIN(a, length) && context_poll(run->sum.ctx, "counting", -1); j++) {
        series_difference(series, b + j, modulus);
        series_accumulate(series, j, modulus);
    }
    return context_ok(run->sum.ctx);
}

const residue_list *sums_of_power(sum_run *run, const residue_list *base, size_t length, bool second) {
    ways_context *ctx = run->sum.ctx;
    const totals_form *form = run->form;
    uint64_t modulus = run->sum.table->by.modulus;
    int64_t exponent = form->kind == SHORTCUT_SORTED ? -form->cells : form->cells;
    kept_power *kept = &run->kept[second];
    for (kept_power *old = run->kept; old < run->kept + 2; old++) {
        if (old->modulus != modulus || old->exponent != exponent || old->base.count != base->count ||
            memcmp(old->base.at, base->at, base->count * sizeof *base->at) != 0)
            continue;
        if (old->sums.count >= length)
            return &old->sums;
        kept = old;
        length = MAX(length, MIN(2 * old->sums.count, (size_t)(form->cells * form->degree) / 2 + 1));
    }
    residue_list *sums = &kept->sums;
    kept->modulus = kept->base.count = sums->count = 0;
    if (!LIST_APPEND(ctx, &kept->base, base->at, base->count) ||
        !(form->kind == SHORTCUT_SORTED
              ? fill_gaussian(run, sums, length)
              : LIST_APPEND(ctx, sums, base->at, base->count) &&
                    series_power(run->sum.table, SERIES_ORDINARY, sums, (uint64_t)form->cells, length)) ||
        !LIST_RESERVE(ctx, sums, length))
        return NULL;
    while (sums->count < length)
        sums->at[sums->count++] = 0;
    series_accumulate(sums, 1, modulus);
    kept->modulus = modulus;
    kept->exponent = exponent;
    return sums;
}

/* How many coefficients are needed from that end. */
static int64_t length_needed(const totals_form *form, bool from_top) {
    int64_t length = 0;
    for (size_t k = 0; k < form->picks.count; k++)
        if (form->picks.at[k].from_top == from_top)
            length = MAX(length, form->picks.at[k].last + 1);
    return length;
}

static bool add_from_series(sum_run *run, bool from_top) {
    const totals_form *form = run->form;
    const reducer *by = &run->sum.table->by;
    size_t length = (size_t)length_needed(form, from_top);
    if (!length)
        return true;
    residue_list base = {0};
    bool ok = series_zero(run->sum.ctx, &base, (size_t)form->degree + 1);
    for (int64_t k = 0; ok && k <= form->degree; k++)
        base.at[k] = reduce_word(by, form_weight(form, from_top ? form->degree - k : k));
    const residue_list *sums = ok ? sums_of_power(run, &base, length, from_top) : NULL;
    LIST_FREE(run->sum.ctx, &base);
    ok = sums;
    for (size_t k = 0; ok && k < form->picks.count; k++) {
        coefficient_pick pick = form->picks.at[k];
        if (pick.from_top != from_top)
            continue;
        term_times_residue(&run->sum, sums_between(sums, pick.first, pick.last, by->modulus));
        ok = term_add(&run->sum, pick.negative);
    }
    return ok;
}

static bool add_binomials(sum_run *run, coefficient_pick pick) {
    const totals_form *form = run->form;
    bool ok = true;
    for (int64_t t = pick.first; ok && t <= pick.last; t++) {
        term_times_binomial(&run->sum, form->cells, t);
        term_times_power(&run->sum, form_weight(form, pick.from_top), form->cells - t);
        term_times_power(&run->sum, form_weight(form, !pick.from_top), t);
        ok = term_add(&run->sum, pick.negative);
    }
    return ok;
}

/* Stars and bars, with j cells that are too large. One more bar takes up the slack of a total up to `total`.
 */
static bool add_compositions(sum_run *run, int64_t total, bool up_to, bool negative) {
    const totals_form *form = run->form;
    int64_t bars = form->cells - 1 + up_to;
    bool ok = true;
    for (int64_t j = 0; ok && total >= 0; j++, total -= form->degree + 1) {
        term_times_binomial(&run->sum, form->cells, j);
        term_times_binomial(&run->sum, total + bars, bars);
        term_times_power(&run->sum, form->flat, form->cells);
        ok = term_add(&run->sum, negative != (j % 2));
    }
    return ok;
}

bool coefficients_sum(sum_run *run) {
    const totals_form *form = run->form;
    bool ok = true;
    for (int64_t k = 0; ok && k < form->wholes; k++) {
        if (form->kind == SHORTCUT_SORTED)
            term_times_binomial(&run->sum, form->cells + (int64_t)form->symbols - 1, form->cells);
        else
            term_times_power(&run->sum, polynomial_weight(form), form->cells);
        ok = term_add(&run->sum, false);
    }
    if (run->by_series)
        return ok && add_from_series(run, false) && add_from_series(run, true);
    for (size_t k = 0; ok && k < form->picks.count; k++) {
        coefficient_pick pick = form->picks.at[k];
        bool single = pick.first == pick.last;
        ok = form->degree == 1 ? add_binomials(run, pick)
                               : add_compositions(run, pick.last, !single, pick.negative) &&
                                     (single || add_compositions(run, pick.first - 1, true, !pick.negative));
    }
    return ok;
}

/* Of P, or of (1 - z)^2 P if that has fewer. */
static double count_terms(const totals_form *form) {
    double plain = 0, changes = 0;
    for (size_t k = 0; k < form->polynomial.count; k++) {
        plain += form->polynomial.at[k] != 0;
        changes += k && form->polynomial.at[k] != form->polynomial.at[k - 1];
    }
    return form->flat ? MIN((double)form->degree, 4) : MIN(plain, 2 * changes + 4);
}

/* Up to the total t, no more than t cells hold another symbol than the lowest. */
static double bound_bits(const totals_form *form) {
    double cells = (double)form->cells, weight = (double)polynomial_weight(form), all = cells * log2(weight),
           bits = 0;
    if (form->kind == SHORTCUT_SORTED) {
        double symbols = (double)form->symbols;
        return 2 + fmin(cells + symbols, fmin(cells, symbols) * log2(cells + symbols));
    }
    for (int side = 0; side < 2; side++) {
        double length = (double)length_needed(form, side),
               lowest = (double)form_weight(form, side ? form->degree : 0);
        bits = length ? fmax(bits, cells * log2(lowest) + length * log2(1 + cells * weight)) : bits;
    }
    return (form->wholes ? all : fmin(bits, all)) * (1 + 1e-9) + 8;
}

sum_effort coefficients_effort(const totals_form *form, const binomials *table, bool by_series) {
    bool sorted = form->kind == SHORTCUT_SORTED;
    sum_effort effort = {.powers = (double)form->wholes, .needs_modulus = by_series};
    effort.bits = table->by.modulus == PLANNING_PRIME ? bound_bits(form) : 0;
    if (sorted)
        effort.wanted = (binomial_demand){1, form->cells + (int64_t)form->symbols,
                                          MIN(form->cells, (int64_t)form->symbols), false};
    for (int side = 0; by_series && side < 2; side++) {
        double length = (double)length_needed(form, side);
        effort.bytes += (sorted || length < (double)table->least_prime ? 8 : 200) * length;
        effort.seconds += length ? (double)form->degree * TOTALS_GAUSS_SECONDS : 0;
        effort.kept_seconds +=
            !length  ? 0
            : sorted ? length * fmin(length, (double)MIN(form->cells, form->degree)) * TOTALS_GAUSS_SECONDS
                     : series_power_seconds(table, SERIES_ORDINARY, count_terms(form), (double)form->cells,
                                            length) +
                           length * TOTALS_GAUSS_SECONDS;
    }
    for (size_t k = 0; !by_series && k < form->picks.count; k++) {
        coefficient_pick pick = form->picks.at[k];
        if (sorted || (form->degree > 1 && (!form->flat || pick.last > LARGEST_MOVING - form->cells)))
            return (sum_effort){.seconds = INFINITY};
        int64_t terms =
            form->degree == 1 ? pick.last - pick.first + 1 : 4 * (pick.last / (form->degree + 1)) + 2;
        effort.wanted.count += (double)terms;
        effort.powers += form->flat == 1 ? 0 : (double)terms;
        effort.wanted.top = MAX(effort.wanted.top, form->cells + (form->degree == 1 ? 0 : pick.last));
        effort.wanted.lesser = MAX(effort.wanted.lesser, MIN(pick.last, form->cells));
        effort.wanted.stepwise = form->degree == 1 && k < 4 && pick.last <= form->cells / 2;
    }
    return effort;
}
