/* Walks between two walls are the free walks to the end and to its images in the walls, with alternating
 * signs (the reflection principle). Routes past obstacles are all the routes, less those that meet each
 * obstacle first. */
#include "count/costs.h"
#include "count/totals/sum/sums.h"

#include <math.h>

typedef struct {
    sum_run *run;
    walk_leg leg;
    const residue_list *sums; /* with a level step: of (1 + level z + up down z^2)^cells */
} leg_run;

/* A walk to the image `shift` above its end is weighed as one to the end. Its up and down steps that cancel
 * are weighed in pairs. */
static bool add_images(const leg_run *self, point_range ends, int64_t shift, bool negative) {
    const totals_form *form = self->run->form;
    term_sum *sum = &self->run->sum;
    int64_t cells = form->cells, first = MAX(ends.first + shift, -cells), stride = self->sums ? 1 : 2;
    uint64_t up = form_weight(form, self->leg.upside_down ? 0 : form->degree),
             down = form_weight(form, self->leg.upside_down ? form->degree : 0);
    bool ok = true;
    for (int64_t image = first + (first + cells) % stride; ok && image <= MIN(ends.last + shift, cells);
         image += stride) {
        int64_t away = MAX(image, -image), end = image - shift, pairs = self->sums ? 0 : (cells - away) / 2;
        if (self->sums)
            term_times_residue(sum,
                               sums_between(self->sums, cells - away, cells - away, sum->table->by.modulus));
        else
            term_times_binomial(sum, cells, pairs);
        term_times_power(sum, up, pairs + (away + end) / 2);
        term_times_power(sum, down, pairs + (away - end) / 2);
        term_times_power(sum, self->leg.weights[0], 1);
        term_times_power(sum, self->leg.weights[1], 1);
        ok = term_add(sum, negative);
    }
    return ok;
}

/* With equal weights up and down, an end cancels the mirror image of the one `mirror` below it. */
static int64_t uncancelled_ends(const totals_form *form, walk_leg leg, int64_t mirror) {
    int64_t ends = leg.last - leg.first + 1;
    return form_weight(form, 0) == form_weight(form, form->degree) ? MIN(ends, mirror) : ends;
}

static bool add_leg(const leg_run *self) {
    walk_leg leg = self->leg;
    int64_t mirror = 2 * (1 - leg.floor), period = 2 * (leg.ceiling - leg.floor + 2);
    int64_t turns = self->run->form->cells / period + 2,
            ends = uncancelled_ends(self->run->form, leg, mirror);
    bool ok = true;
    for (int64_t k = -turns; ok && k <= turns; k++)
        ok = add_images(self, (point_range){leg.first, leg.first + ends - 1}, k * period, false) &&
             add_images(self, (point_range){leg.last - ends + 1, leg.last}, k * period + mirror, true);
    return ok;
}

bool walks_sum(sum_run *run) {
    const totals_form *form = run->form;
    leg_run self = {.run = run};
    bool ok = true;
    if (form->degree == 2 && form->legs.count) {
        const reducer *by = &run->sum.table->by;
        uint64_t base[] = {reduce_word(by, 1), reduce_word(by, form_weight(form, 1)),
                           mod_multiply(form_weight(form, 0), form_weight(form, 2), by->modulus)};
        self.sums =
            sums_of_power(run, &(residue_list){base, COUNT_OF(base), 0}, (size_t)form->cells + 1, false);
        ok = self.sums;
    }
    for (size_t k = 0; ok && k < form->legs.count; k++) {
        self.leg = form->legs.at[k];
        ok = add_leg(&self);
    }
    return ok;
}

sum_effort walks_effort(const totals_form *form, const binomials *table, bool by_series) {
    double cells = (double)form->cells, terms = 0;
    sum_effort effort = {.wanted.top = form->cells, .needs_modulus = form->degree == 2};
    (void)by_series;
    for (size_t k = 0; k < form->legs.count; k++) {
        walk_leg leg = form->legs.at[k];
        terms += (cells / (double)(leg.ceiling - leg.floor + 2) + 1) *
                 (double)uncancelled_ends(form, leg, 2 * (1 - leg.floor)) * (double)form->degree;
        effort.wanted.lesser =
            MAX(effort.wanted.lesser, (form->cells - MAX(MAX(leg.first, -leg.last), 0)) / 2);
    }
    effort.bits = (cells + 2) * log2((double)polynomial_weight(form)) * (1 + 1e-9) + 8;
    effort.powers = form_weight(form, 0) == 1 && form_weight(form, form->degree) == 1 ? 0 : 2 * terms;
    effort.seconds = terms * TOTALS_IMAGE_SECONDS;
    effort.wanted.count = form->degree == 1 ? terms : 0;
    if (form->degree == 2) {
        effort.kept_seconds = series_power_seconds(table, SERIES_ORDINARY, 3, cells, cells + 1);
        effort.bytes = (cells < (double)table->least_prime ? 8 : 200) * cells;
    }
    return effort;
}

/* With j diagonal moves. `times` is a residue, and counts only with a table. */
static inline bool add_free_routes(term_sum *sum, const lattice *routes, cell by, uint64_t times,
                                   bool negative) {
    bool ok = true;
    for (int64_t j = 0; ok && j <= MIN(by.row, by.column) && (routes->diagonal || !j); j++) {
        if (j)
            term_times_binomial(sum, by.row + by.column - j, j);
        term_times_binomial(sum, by.row + by.column - 2 * j, by.row - j);
        if (sum->table)
            term_times_residue(sum, times);
        ok = term_add(sum, negative);
    }
    return ok;
}

static bool is_between_walls(const lattice *routes, cell at) {
    return at.row - at.column >= routes->floor && at.row - at.column <= routes->ceiling;
}

static bool has_walls(const lattice *routes) {
    cell goal = routes->points.at[routes->points.count - 1];
    return routes->floor > -goal.column || routes->ceiling < goal.row;
}

/* An image moves the end by whole steps down and as many to the left. */
static bool add_routes(term_sum *sum, const lattice *routes, cell from, cell to, uint64_t times,
                       bool negative) {
    cell by = {to.row - from.row, to.column - from.column};
    if (by.row < 0 || by.column < 0 || !is_between_walls(routes, from) || !is_between_walls(routes, to))
        return true;
    if (!has_walls(routes))
        return add_free_routes(sum, routes, by, times, negative);
    int64_t period = routes->ceiling - routes->floor + 2, mirror = from.row - from.column - routes->floor + 1;
    bool ok = true;
    for (int64_t shift = -(by.row / period + 1) * period; ok && shift <= by.column; shift += period)
        ok = add_free_routes(sum, routes, (cell){by.row + shift, by.column - shift}, times, negative) &&
             add_free_routes(sum, routes, (cell){by.row + shift + mirror, by.column - shift - mirror}, times,
                             !negative);
    return ok;
}

/* Lists the obstacles that lie before point k, without a branch that could not be foretold. */
static size_t list_earlier(const cell *points, size_t k, size_t *earlier) {
    size_t count = 0;
    for (size_t met = 0; met < k; met++) {
        earlier[count] = met;
        count += points[met].column <= points[k].column;
    }
    return count;
}

bool obstacles_sum(sum_run *run) {
    enum { AHEAD = 8 }; /* the table is far larger than the cache */
    const lattice *routes = &run->form->routes;
    const cell *points = routes->points.at;
    term_sum *sum = &run->sum;
    uint64_t *firsts = memory_new(sum->ctx, routes->points.count, sizeof *firsts), one = sum->term;
    size_t *earlier = memory_new(sum->ctx, routes->points.count, sizeof *earlier);
    bool ok = firsts && earlier;
    for (size_t k = 0; ok && k < routes->points.count; k++) {
        sum->total = 0;
        ok = add_routes(sum, routes, (cell){0, 0}, points[k], one, false) &&
             (k % 64 || context_poll(sum->ctx, "counting", -1));
        for (size_t at = 0, count = list_earlier(points, k, earlier); ok && at < count; at++) {
            cell soon = points[earlier[MIN(at + AHEAD, count - 1)]];
            binomial_prefetch(sum->table, points[k].row - soon.row + points[k].column - soon.column,
                              points[k].row - soon.row);
            ok = add_routes(sum, routes, points[earlier[at]], points[k], firsts[earlier[at]], true);
        }
        firsts[k] = sum->total;
    }
    MEMORY_FREE_ALL(sum->ctx, firsts, earlier);
    return ok;
}

sum_effort obstacles_effort(const totals_form *form, const binomials *table, bool by_series) {
    const lattice *routes = &form->routes;
    cell goal = routes->points.at[routes->points.count - 1];
    double points = (double)routes->points.count, cells = (double)form->cells;
    int64_t lesser = MAX(MIN(goal.row, goal.column), 0);
    double images =
        has_walls(routes) ? 2 * (cells / (double)MAX(routes->ceiling - routes->floor + 2, 1) + 1) : 1;
    double terms = points * (points + 3) / 4 * images * (routes->diagonal ? 2 * (double)lesser + 1 : 1);
    (void)table, (void)by_series;
    return (sum_effort){
        {terms, form->cells, lesser, false},
        .bits = fmin(cells * (routes->diagonal ? 1.6 : 1), (double)lesser * (log2(cells + 1) + 2)) + 8,
        .needs_modulus = routes->points.count > 1};
}
