#include "lower/linear/piecewise.h"

#include "base/modular.h"

enum { MOST_BANDS = 1 << 12, MOST_FACTORS = 64, MOST_WORK = 1 << 27 };

/* It stands for any higher one, as no proof can count so many terms. */
enum { HIGHEST_DEGREE = 1 << 20 };

piecewise piecewise_give_up(linear_reader *self, int trouble) {
    if (self->trouble == LINEAR_SO_FAR)
        self->trouble = trouble;
    return piecewise_unknown(0);
}

bool linear_spend(linear_reader *self, size_t work) {
    enum { POLL_BITS = 18 };
    if ((self->work + work) >> POLL_BITS != self->work >> POLL_BITS)
        context_poll(self->ctx, "reading the rules", -1);
    self->work += work;
    if (self->work > MOST_WORK)
        piecewise_give_up(self, TOO_INTRICATE);
    return linear_ok(self);
}

static band band_of(const linear_reader *self, piecewise a, size_t k) {
    return self->bands.at[a.first + k];
}

static piecewise begin(const linear_reader *self, int64_t scale) {
    return (piecewise){.first = self->bands.count, .scale = scale};
}

/* Adds a band to the value that was begun last. */
static void include(linear_reader *self, piecewise *made, const int64_t *form, int64_t least, int64_t most) {
    band next = {arrangement_number(self->ctx, self->space, form), least, most};
    if (next.form == NO_ID || least < -LARGEST_CONSTANT || most > LARGEST_CONSTANT ||
        made->count == MOST_BANDS || made->scale > LARGEST_COEFFICIENT)
        piecewise_give_up(self, TOO_INTRICATE);
    if (!linear_spend(self, self->space->width + made->count / 4))
        return;
    for (size_t k = 0; k < self->space->width; k++)
        made->degree |= form[k] != 0;
    for (size_t k = 0; k < made->count; k++) {
        band *known = &self->bands.at[made->first + k];
        if (known->form == next.form) {
            *known = (band){next.form, MIN(known->least, least), MAX(known->most, most)};
            return;
        }
    }
    made->count += LIST_PUSH(self->ctx, &self->bands, next);
}

/* The same for a * a_times + b * b_times, where b_times is not negative. */
static void include_sum(linear_reader *self, piecewise *made, band a, int64_t a_times, band b,
                        int64_t b_times) {
    const int32_t *left = arrangement_form(self->space, a.form),
                  *right = arrangement_form(self->space, b.form);
    int64_t form[MOST_COORDINATES];
    for (size_t k = 0; k < self->space->width; k++)
        form[k] = left[k] * a_times + right[k] * b_times;
    include(self, made, form, MIN(a.least * a_times, a.most * a_times) + b.least * b_times,
            MAX(a.least * a_times, a.most * a_times) + b.most * b_times);
}

static void include_all(linear_reader *self, piecewise *made, piecewise a, int64_t times) {
    for (size_t k = 0; k < a.count && linear_ok(self); k++)
        include_sum(self, made, band_of(self, a, k), times, band_of(self, a, k), 0);
}

static piecewise finish(linear_reader *self, piecewise made, bool above, bool below) {
    if (!linear_ok(self))
        return piecewise_unknown(0);
    if (made.count && !made.degree && made.scale > 1) {
        band only = band_of(self, made, 0);
        return piecewise_between(self, (int64_t)wide_floor_divide(only.least, made.scale),
                                 (int64_t)wide_floor_divide(only.most, made.scale));
    }
    made.above = above || made.count == 1;
    made.below = below || made.count == 1;
    return made;
}

piecewise piecewise_between(linear_reader *self, int64_t least, int64_t most) {
    static const int64_t zero[MOST_COORDINATES];
    piecewise made = begin(self, 1);
    if (least >= -LARGEST_CONSTANT && most <= LARGEST_CONSTANT)
        include(self, &made, zero, least, most);
    return finish(self, made, false, false);
}

piecewise piecewise_coordinate(linear_reader *self, size_t coordinate) {
    int64_t form[MOST_COORDINATES] = {0};
    form[coordinate] = 1;
    piecewise made = begin(self, 1);
    include(self, &made, form, 0, 0);
    return finish(self, made, true, true);
}

bool piecewise_is_number(const linear_reader *self, piecewise a, int64_t *number) {
    if (a.degree || !a.count || band_of(self, a, 0).least != band_of(self, a, 0).most)
        return false;
    *number = band_of(self, a, 0).least;
    return true;
}

static int64_t common_scale(piecewise a, piecewise b) {
    return a.scale / MAX((int64_t)wide_gcd(a.scale, b.scale), 1) * b.scale;
}

piecewise piecewise_add(linear_reader *self, piecewise a, piecewise b) {
    if (!a.count || !b.count)
        return piecewise_unknown(MAX(a.degree, b.degree));
    piecewise made = begin(self, common_scale(a, b));
    for (size_t k = 0; k < a.count * b.count && linear_ok(self); k++)
        include_sum(self, &made, band_of(self, a, k / b.count), made.scale / a.scale,
                    band_of(self, b, k % b.count), made.scale / b.scale);
    return finish(self, made, a.above && b.above, a.below && b.below);
}

static piecewise times(linear_reader *self, piecewise a, int64_t factor) {
    if (!a.count)
        return a;
    piecewise made = begin(self, a.scale);
    include_all(self, &made, a, factor);
    return finish(self, made, factor < 0 ? a.below : a.above, factor < 0 ? a.above : a.below);
}

piecewise piecewise_subtract(linear_reader *self, piecewise a, piecewise b) {
    return piecewise_add(self, a, times(self, b, -1));
}

piecewise piecewise_multiply(linear_reader *self, piecewise a, piecewise b) {
    if (b.degree)
        SWAP(a, b);
    if (!a.count || !b.count || b.degree)
        return piecewise_unknown(MIN(a.degree + b.degree, HIGHEST_DEGREE));
    band factors = band_of(self, b, 0), own = band_of(self, a, 0);
    if (!a.degree) {
        int64_t corners[] = {own.least * factors.least, own.least * factors.most, own.most * factors.least,
                             own.most * factors.most};
        return piecewise_between(self, MIN(MIN(corners[0], corners[1]), MIN(corners[2], corners[3])),
                                 MAX(MAX(corners[0], corners[1]), MAX(corners[2], corners[3])));
    }
    if (factors.most - factors.least >= MOST_FACTORS)
        return piecewise_unknown(a.degree);
    piecewise made = times(self, a, factors.least);
    for (int64_t factor = factors.least + 1; factor <= factors.most; factor++)
        made = piecewise_either(self, made, times(self, a, factor));
    return made;
}

piecewise piecewise_either(linear_reader *self, piecewise a, piecewise b) {
    if (!a.count || !b.count)
        return piecewise_unknown(MAX(a.degree, b.degree));
    piecewise made = begin(self, common_scale(a, b));
    include_all(self, &made, a, made.scale / a.scale);
    include_all(self, &made, b, made.scale / b.scale);
    return finish(self, made, false, false);
}

piecewise piecewise_extreme(linear_reader *self, piecewise a, piecewise b, int sign) {
    piecewise made = piecewise_either(self, a, b);
    if (!made.count && made.degree)
        return piecewise_give_up(self, NOT_LINEAR);
    return finish(self, made, sign > 0 && a.above && b.above, sign < 0 && a.below && b.below);
}

piecewise piecewise_compare(linear_reader *self, piecewise a, piecewise b) {
    piecewise difference = a.degree || b.degree ? piecewise_subtract(self, a, b) : piecewise_unknown(0);
    if (!difference.count && difference.degree)
        return piecewise_give_up(self, NOT_LINEAR);
    for (size_t k = 0; k < difference.count; k++)
        if (!arrangement_add_wall(self->ctx, self->space, band_of(self, difference, k)))
            return piecewise_give_up(self, TOO_INTRICATE);
    return piecewise_between(self, 0, 1);
}

static void note_congruence(linear_reader *self, congruence next) {
    arrangement *space = self->space;
    bool known = false;
    for (size_t k = 0; k < space->congruences.count; k++)
        known |= space->congruences.at[k].form == next.form &&
                 space->congruences.at[k].modulus % next.modulus == 0;
    if (linear_spend(self, space->congruences.count) && !known)
        (void)LIST_PUSH(self->ctx, &space->congruences, next);
}

/* The divisor is positive. A quotient is the dividend less a remainder, over the divisor. */
static piecewise divide_by_number(linear_reader *self, piecewise a, int64_t divisor, bool remainder) {
    for (size_t k = 0; a.degree && k < a.count; k++)
        note_congruence(self, (congruence){band_of(self, a, k).form, a.scale * divisor});
    piecewise rest = piecewise_between(self, 0, divisor - 1);
    if (remainder)
        return rest;
    piecewise made = piecewise_subtract(self, a, rest);
    made.scale *= divisor;
    return made.degree && made.scale > LARGEST_COEFFICIENT ? piecewise_give_up(self, TOO_INTRICATE)
                                                           : finish(self, made, made.above, made.below);
}

/* Whether it is, all over the box, for every large n. */
static bool is_at_least_zero(const linear_reader *self, piecewise a) {
    bool holds = true;
    for (size_t k = 0; k < a.count; k++)
        holds &= ends_at_least_zero(arrangement_least(self->space, band_of(self, a, k), 1));
    return holds;
}

/* The dividend is at most a few times the divisor, so comparisons decide the quotient. */
static piecewise divide_by_growing(linear_reader *self, piecewise a, piecewise divisor, bool remainder) {
    int64_t least = MOST_FACTORS, end = -MOST_FACTORS;
    piecewise next = piecewise_add(self, a, piecewise_between(self, 1, 1));
    while (least > -MOST_FACTORS &&
           !is_at_least_zero(self, piecewise_subtract(self, a, times(self, divisor, least))))
        least--;
    while (end < MOST_FACTORS &&
           !is_at_least_zero(self, piecewise_subtract(self, times(self, divisor, end), next)))
        end++;
    if (least == -MOST_FACTORS || end == MOST_FACTORS || end <= least)
        return piecewise_give_up(self, TOO_INTRICATE);
    piecewise_compare(self, divisor, piecewise_between(self, 0, 0));
    for (int64_t quotient = least; quotient <= end; quotient++)
        piecewise_compare(self, a, times(self, divisor, quotient));
    piecewise quotient = piecewise_between(self, least, end - 1);
    return remainder ? piecewise_subtract(self, a, piecewise_multiply(self, divisor, quotient)) : quotient;
}

static bool grows_with_n_alone(const linear_reader *self, piecewise a) {
    if (a.count != 1)
        return false;
    const int32_t *form = arrangement_form(self->space, band_of(self, a, 0).form);
    size_t zeros = 0;
    while (zeros + 1 < self->space->width && !form[zeros])
        zeros++;
    return zeros + 1 == self->space->width && form[zeros] > 0;
}

piecewise piecewise_divide(linear_reader *self, piecewise a, piecewise divisor, bool remainder) {
    int64_t number = 0;
    if (!a.count && a.degree)
        return piecewise_give_up(self, NOT_LINEAR);
    if (!piecewise_is_number(self, divisor, &number) || !number)
        return a.count && grows_with_n_alone(self, divisor) ? divide_by_growing(self, a, divisor, remainder)
                                                            : piecewise_give_up(self, NOT_LINEAR);
    piecewise made =
        divide_by_number(self, number < 0 ? times(self, a, -1) : a, MAX(number, -number), remainder);
    return remainder && number < 0 ? times(self, made, -1) : made;
}

void piecewise_demand(linear_reader *self, piecewise a, piecewise b) {
    piecewise difference = piecewise_subtract(self, a, b);
    for (size_t k = 0; difference.below && difference.degree && k < difference.count; k++) {
        band part = band_of(self, difference, k);
        part.least = part.most;
        if (!ends_at_least_zero(arrangement_least(self->space, part, 1)))
            (void)LIST_PUSH(self->ctx, &self->space->demands, part);
    }
}
