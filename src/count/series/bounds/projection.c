/* The cells are eliminated one by one, as Fourier and Motzkin do, but each two walls give a new one where
 * they cross. Above any region between the new walls, the old ones lie in a fixed order. In the end only
 * walls in n are left, and past the last of them nothing changes shape. A corner is then found from the last
 * cell back, each cell from one of its own walls, which bounds its denominator. */
#include "count/series/bounds/projection.h"

#include "base/modular.h"

#include <stdlib.h>

enum { MOST_WORK = 1 << 25, MOST_WALLS = 1 << 16 };

typedef struct {
    ways_context *ctx;
    arrangement *space;
    LIST(band) own; /* the walls whose first cell is the one that is being eliminated */
    size_t work;
} projection;

static size_t first_cell(const arrangement *space, band wall) {
    size_t coordinate = 0;
    while (!arrangement_form(space, wall.form)[coordinate])
        coordinate++;
    return coordinate;
}

static bool add_crossing(projection *self, size_t coordinate, band a, band b) {
    arrangement *space = self->space;
    const int32_t *left = arrangement_form(space, a.form), *right = arrangement_form(space, b.form);
    int64_t form[MOST_COORDINATES], a_times = right[coordinate], b_times = left[coordinate];
    for (size_t k = 0; k < space->width; k++)
        form[k] = left[k] * a_times - right[k] * b_times;
    band crossing = {arrangement_number(self->ctx, space, form), a.least * a_times - b.most * b_times,
                     a.most * a_times - b.least * b_times};
    self->work += space->width + 16;
    return crossing.form != NO_ID && arrangement_add_wall(self->ctx, space, crossing) &&
           self->work <= MOST_WORK && space->walls.count <= MOST_WALLS;
}

static bool add_side(projection *self, size_t coordinate, in_n side) {
    int64_t form[MOST_COORDINATES] = {0};
    form[coordinate] = 1;
    form[self->space->width - 1] = -side.slope;
    band wall = {arrangement_number(self->ctx, self->space, form), -side.constant, -side.constant};
    return wall.form != NO_ID && LIST_PUSH(self->ctx, &self->own, wall);
}

static bool eliminate(projection *self, size_t coordinate) {
    const arrangement *space = self->space;
    self->own.count = 0;
    bool done = add_side(self, coordinate, space->low) && add_side(self, coordinate, space->high);
    for (size_t k = 0; done && k < space->walls.count; k++)
        if (first_cell(space, space->walls.at[k]) == coordinate)
            done = LIST_PUSH(self->ctx, &self->own, space->walls.at[k]);
    for (size_t a = 0; done && a < self->own.count; a++)
        for (size_t b = 0; done && b < a; b++)
            done = add_crossing(self, coordinate, self->own.at[a], self->own.at[b]);
    return done && context_poll(self->ctx, "bounding the period", -1);
}

/* It stops just past the longest period, and stays there. */
static int64_t common_period(int64_t a, int64_t b) {
    if (a > LONGEST_QUASI_PERIOD || b > LONGEST_QUASI_PERIOD)
        return LONGEST_QUASI_PERIOD + 1;
    return MIN(a / MAX((int64_t)wide_gcd(a, b), 1) * b, LONGEST_QUASI_PERIOD + 1);
}

static int64_t period_of_remainders(const arrangement *space) {
    int64_t period = 1;
    for (size_t k = 0; k < space->congruences.count; k++)
        period = common_period(period, space->congruences.at[k].modulus);
    return period;
}

static int64_t find_period(const arrangement *space) {
    int64_t denominators[MOST_COORDINATES], corners = 1;
    for (size_t coordinate = space->width - 1; coordinate-- > 0;) {
        denominators[coordinate] = 1;
        for (size_t k = 0; k < space->walls.count; k++) {
            const int32_t *form = arrangement_form(space, space->walls.at[k].form);
            if (!form[coordinate] || first_cell(space, space->walls.at[k]) != coordinate)
                continue;
            int64_t later = 1;
            for (size_t other = coordinate + 1; other + 1 < space->width; other++)
                later = form[other] ? common_period(later, denominators[other]) : later;
            denominators[coordinate] = common_period(denominators[coordinate], later * form[coordinate]);
        }
        corners = common_period(corners, denominators[coordinate]);
    }
    return corners * period_of_remainders(space);
}

static void set_period(const arrangement *space, int64_t period, pole_bound *found) {
    found->has_orders = period <= LONGEST_QUASI_PERIOD;
    if (found->has_orders)
        poles_allow(found, period, space->width);
}

/* Such walls are the edges of a graph with signs. The n of a corner comes from adding up at most one wall
 * more than there are cells: round a cycle if all are differences, and else each at most twice. */
void pairs_bound(const arrangement *space, pole_bound *found) {
    int64_t largest = MAX(llabs(space->low.constant), llabs(space->high.constant)), halves = 1;
    for (size_t k = 0; k < space->walls.count; k++) {
        band wall = space->walls.at[k];
        const int32_t *form = arrangement_form(space, wall.form);
        int64_t cells = 0, sum = 0;
        for (size_t coordinate = 0; coordinate + 1 < space->width; coordinate++) {
            cells += abs(form[coordinate]);
            sum += form[coordinate];
        }
        if (cells > 2)
            return;
        halves = MAX(halves, sum);
        largest = MAX(largest, MAX(-wall.least, wall.most));
    }
    found->has_least = true;
    found->least = MAX(space->least, halves * largest * (int64_t)space->width + 1);
    set_period(space, halves * period_of_remainders(space), found);
}

bool projection_bound(ways_context *ctx, arrangement *space, pole_bound *found) {
    projection self = {.ctx = ctx, .space = space};
    found->has_least = true;
    for (size_t coordinate = 0; found->has_least && coordinate + 1 < space->width; coordinate++)
        found->has_least = eliminate(&self, coordinate);
    found->least = space->least;
    if (found->has_least)
        set_period(space, find_period(space), found);
    LIST_FREE(ctx, &self.own);
    return context_ok(ctx);
}
