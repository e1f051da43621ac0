/* On the axis of a tally that is only capped, index t counts the totals up to t, so what lies past a box
 * repeats its edge. Exact counts all have as many limbs, with room to spare, so a run of them adds as one
 * long integer. */
#include "count/lanes/counts/boxes.h"

#include "base/modular.h"
#include "count/lanes/box.h"
#include "kernel/residue/residue.h"

#include <math.h>
#include <string.h>

/* Up to so many moves of a run are quicker one by one. A window takes about so many passes over a box. */
enum { SHORT_RUN = 4, WINDOW_PASSES = 5, BYTES_BETWEEN_POLLS = 1 << 24 };

enum { TURNS_AT_ONCE = 32, LONGEST_TURNED = 1 << 16 }; /* bytes */

/* A top limb stays below this before a cell. No sum in the cell has 2^40 terms. */
enum { FULL_LIMB = 1 << 24 };

typedef struct {
    ways_context *ctx;
    box_form form;
    uint64_t modulus;
    const residue_kernel *kernel; /* NULL for exact counts */
    LIST(char) layers[2], scratch;
    size_t work; /* bytes since the last poll */
    box_shortcuts *taken;
} box_pass;

typedef enum { ADDING, SUBTRACTING, ACCUMULATING } combination;

/* With ACCUMULATING, `in` lies before `out` in one box, and each sum builds on those just made. */
static inline void combine(const box_pass *self, combination how, char *out, char *in, size_t count) {
    size_t bytes = self->form.number_bytes, lag = how == ACCUMULATING ? (size_t)(out - in) / bytes : count;
    if (self->kernel && lag < count)
        self->kernel->pull(in, lag, lag + count, &lag, 1, self->modulus);
    else if (self->kernel)
        (how == SUBTRACTING ? self->kernel->subtract : self->kernel->add)(out, in, count, self->modulus);
    for (size_t done = 0; !self->kernel && done < count; done += lag) {
        mp_ptr made = (void *)(out + done * bytes), terms = (void *)(in + done * bytes);
        mp_size_t limbs = (mp_size_t)(MIN(lag, count - done) * bytes / sizeof(mp_limb_t));
        if (how == SUBTRACTING)
            mpn_sub_n(made, made, terms, limbs);
        else
            mpn_add_n(made, made, terms, limbs);
    }
}

typedef struct {
    const box *to, *from;
    box_move by;
    combination how;
} shifted_sum;

static uint64_t remainder_of(int64_t number, uint64_t modulus) {
    int64_t rest = (uint64_t)number < modulus ? number : number % (int64_t)modulus;
    return (uint64_t)rest + (rest < 0 ? modulus : 0);
}

static void combine_along(const box_pass *self, const shifted_sum *sum, char *out, char *in, size_t axis) {
    const box *to = sum->to, *from = sum->from;
    int64_t modulus = self->form.modulus[axis], edge = from->along[axis].most;
    int64_t shift =
        modulus ? (int64_t)remainder_of(sum->by.shift[axis], (uint64_t)modulus) : sum->by.shift[axis];
    bool innermost = axis + 1 == self->form.layout.axis_count;
    for (int turns = modulus ? 2 : 1; turns > 0; turns--, shift -= modulus) {
        int64_t first = MAX(to->along[axis].least, from->along[axis].least + shift),
                last = MIN(to->along[axis].most, edge + shift),
                end = self->form.capped[axis] ? to->along[axis].most : last;
        if (innermost && first <= last) {
            combine(self, sum->how, box_place(to, out, axis, first), box_place(from, in, axis, first - shift),
                    (size_t)(last - first + 1));
            first = last + 1;
        }
        for (int64_t t = first; t <= end; t++) {
            char *target = box_place(to, out, axis, t),
                 *origin = box_place(from, in, axis, MIN(t - shift, edge));
            if (innermost)
                combine(self, sum->how, target, origin, 1);
            else
                combine_along(self, sum, target, origin, axis + 1);
        }
    }
}

static void combine_boxes(box_pass *self, combination how, const box *to, const box *from, box_move by) {
    combine_along(self, &(shifted_sum){to, from, by, how}, to->at, from->at, 0);
    self->work += to->bytes;
}

static bool poll(box_pass *self) {
    if (self->work < BYTES_BETWEEN_POLLS)
        return true;
    self->work = 0;
    return context_poll(self->ctx, "sweeping", -1);
}

/* Makes `own` a copy of `from` in the scratch space. It may be larger. False if there is no room. */
static bool copy_box(box_pass *self, box *own, const box *from) {
    if (!box_measure(&self->form, own) ||
        (own->bytes > self->scratch.room && own->bytes > memory_available(self->ctx) / 4) ||
        !LIST_RESERVE(self->ctx, &self->scratch, own->bytes))
        return false;
    own->at = memset(self->scratch.at, 0, own->bytes);
    combine_boxes(self, ADDING, own, from, (box_move){.price = 0});
    return true;
}

/* The moves are all alike, so the box is doubled once for each bit of their number. */
static bool take_multiple(box_pass *self, size_t run, const box *to, const box *from) {
    box own = *from;
    if (!copy_box(self, &own, from))
        return false;
    for (uint32_t count = self->form.route->runs.at[run].count; count; count /= 2) {
        if (count % 2)
            combine_boxes(self, ADDING, to, &own, box_move_of(&self->form, run, 1, 0));
        combine(self, ADDING, own.at, own.at, own.bytes / self->form.number_bytes);
    }
    self->taken->multiples++;
    return true;
}

/* The sum over a run is a difference of two prefix sums along its step. Those are taken in a box that holds
 * both `from` and all that the first move reads, or in `from` itself if nothing else needs that. */
static bool take_window(box_pass *self, size_t run, int direction, const box *to, const box *from,
                        bool last) {
    int64_t count = self->form.route->runs.at[run].count;
    box_move first = box_move_of(&self->form, run, 1, direction > 0 ? 0 : count - 1);
    box own = *from;
    for (size_t k = 0; k < self->form.layout.axis_count; k++) {
        int64_t step = box_move_of(&self->form, run, 0, direction).shift[k];
        if (step < 0)
            own.along[k].least = MIN(own.along[k].least, to->along[k].least - first.shift[k]);
        if (step > 0)
            own.along[k].most = MAX(own.along[k].most, to->along[k].most - first.shift[k]);
    }
    if ((!last || memcmp(own.along, from->along, sizeof own.along) != 0) && !copy_box(self, &own, from))
        return false;
    combine_boxes(self, ACCUMULATING, &own, &own, box_move_of(&self->form, run, 0, direction));
    combine_boxes(self, ADDING, to, &own, first);
    combine_boxes(self, SUBTRACTING, to, &own, box_move_of(&self->form, run, 1, direction > 0 ? count : -1));
    self->taken->windows++;
    return true;
}

/* Whether the run can be taken as a whole. *direction is then 1 or -1, whichever makes its step go forwards
 * in memory, or 0 if it has no step. Prefix sums cannot go round an axis, nor down one that has no upper end.
 */
static bool goes_whole(const box_form *form, size_t run, int *direction) {
    bool whole = form->route->runs.at[run].count > SHORT_RUN;
    box_move step = whole ? box_move_of(form, run, 0, 1) : (box_move){.price = 0};
    *direction = 0;
    for (size_t k = 0; whole && k < form->layout.axis_count; k++) {
        *direction = *direction ? *direction : (step.shift[k] > 0) - (step.shift[k] < 0);
        whole = !(form->modulus[k] && step.shift[k]) && !(form->capped[k] && step.shift[k] * *direction < 0);
    }
    return whole;
}

/* For residues whose one axis is a remainder. Each move reads one stretch of the box written out twice, so
 * that many are summed in registers. */
static bool take_turns(box_pass *self, size_t run, const box *to, const box *from) {
    const course *route = self->form.route;
    if (!LIST_RESERVE(self->ctx, &self->scratch, 3 * to->bytes + (size_t)2 * RESIDUE_SLACK))
        return false;
    char *twice = self->scratch.at, *summed = twice + 2 * to->bytes + RESIDUE_SLACK;
    memcpy(twice, from->at, to->bytes);
    memcpy(twice + to->bytes, from->at, to->bytes);
    memset(twice + 2 * to->bytes, 0, RESIDUE_SLACK);
    progression gains = route->gains.at[run * route->totals];
    uint64_t length = (uint64_t)self->form.modulus[0], shift = remainder_of(gains.first, length),
             step = remainder_of(gains.step, length);
    for (size_t left = route->runs.at[run].count, count, shifts[TURNS_AT_ONCE]; left; left -= count) {
        count = MIN(left, TURNS_AT_ONCE);
        for (size_t k = 0; k < count; k++, shift = mod_add(shift, step, length))
            shifts[k] = length - shift;
        self->kernel->sum_shifted(summed, twice, shifts, count, length, self->modulus);
        self->kernel->add(to->at, summed, length, self->modulus);
        self->work += count * to->bytes;
        if (!poll(self))
            return false;
    }
    self->taken->turns++;
    return true;
}

static bool take_run(box_pass *self, size_t run, const box *to, const box *from, bool last) {
    const course *route = self->form.route;
    if (self->kernel && self->form.layout.axis_count == 1 && self->form.modulus[0] &&
        from->bytes == to->bytes && to->bytes <= LONGEST_TURNED && route->runs.at[run].count > 1 &&
        route->gains.at[run * route->totals].step)
        return take_turns(self, run, to, from);
    int direction;
    if (goes_whole(&self->form, run, &direction) &&
        (direction ? take_window(self, run, direction, to, from, last) : take_multiple(self, run, to, from)))
        return poll(self);
    box_move by = box_move_of(&self->form, run, 1, 0), step = box_move_of(&self->form, run, 0, 1);
    bool ok = context_ok(self->ctx);
    for (uint32_t left = route->runs.at[run].count; ok && left; left--) {
        combine_boxes(self, ADDING, to, from, by);
        for (size_t k = 0; k < MOST_TALLIES; k++)
            by.shift[k] += step.shift[k];
        ok = poll(self);
    }
    return ok;
}

/* Both layers get room for the largest. */
static bool make_room(box_pass *self) {
    double bytes = self->form.layout.numbers * (double)self->form.number_bytes;
    return bytes <= (double)self->layers[0].room ||
           (4 * bytes <= (double)memory_available(self->ctx) &&
            LIST_RESERVE(self->ctx, &self->layers[0], (size_t)bytes) &&
            LIST_RESERVE(self->ctx, &self->layers[1], (size_t)bytes));
}

/* Gives the layer's exact counts another limb if one of them is nearly full. */
static bool widen(box_pass *self, size_t layer, box *own) {
    size_t bytes = self->form.number_bytes, limbs = bytes / sizeof(mp_limb_t);
    size_t count = own->bytes / bytes * self->form.route->layers[layer].nodes;
    mp_limb_t tops = 0;
    for (size_t k = 1; k <= count; k++)
        tops |= ((const mp_limb_t *)(void *)own->at)[k * limbs - 1];
    if (tops < FULL_LIMB)
        return true;
    size_t wider = self->form.number_bytes += sizeof(mp_limb_t);
    if (!make_room(self))
        return false;
    *own = box_of(&self->form, layer, self->layers[layer % 2].at);
    while (count--) {
        memmove(own->at + count * wider, own->at + count * bytes, bytes);
        memset(own->at + count * wider + bytes, 0, sizeof(mp_limb_t));
    }
    return true;
}

static bool take_cell(box_pass *self, size_t c, box *from) {
    const course *route = self->form.route;
    if (!self->kernel && !widen(self, c, from))
        return false;
    box to = box_of(&self->form, c + 1, self->layers[(c + 1) % 2].at);
    memset(to.at, 0, to.bytes * route->layers[c + 1].nodes);
    for (size_t k = route->layers[c].first_run, end = route->layers[c + 1].first_run; k < end; k++) {
        const course_run *run = &route->runs.at[k];
        box target = box_at_node(to, run->to), origin = box_at_node(*from, run->from);
        if (!take_run(self, k, &target, &origin, k + 1 == end || run[1].from != run->from))
            return false;
    }
    *from = to;
    return true;
}

static void add_to_answer(const box_pass *self, const void *number, mpz_t answer) {
    mpz_t view;
    if (self->form.number_bytes == sizeof(uint32_t))
        mpz_add_ui(answer, answer, *(const uint32_t *)number);
    else
        mpz_add(answer, answer,
                mpz_roinit_n(view, number, (mp_size_t)(self->form.number_bytes / sizeof(mp_limb_t))));
}

/* A residue of 0 may stand for some outcomes, so a fault at any total makes it give up. */
static bool read_off(const box_pass *self, const box *last, mpz_t answer) {
    const course *route = self->form.route;
    const sums *parts = route->parts;
    size_t size = self->form.number_bytes, end = last->bytes * route->layers[route->cells].nodes;
    int64_t totals[MOST_TOTALS][COLUMN_LANES] = {{0}};
    mpz_set_ui(answer, 0);
    for (size_t at = 0, lanes; at < end; at += lanes * size) {
        lanes = MIN(COLUMN_LANES, (end - at) / size);
        for (size_t lane = 0; lane < lanes; lane++)
            box_totals_at(&self->form, last, at + lane * size, totals, lane);
        for (size_t t = 0; t < parts->tally_count; t++) {
            for (size_t lane = 0; lane < lanes; lane++)
                totals[t][lane] *= route->units[t];
            column_bind(parts->reader.columns, parts->tallies[t].variable,
                        column_values_of(totals[t], lanes));
        }
        column_values endings = column_evaluate(parts->reader.columns, parts->ending, lanes);
        for (size_t lane = 0; lane < lanes; lane++) {
            if (column_lane(&endings, lane) == COLUMN_FAULT)
                return false;
            if (column_lane(&endings, lane) != COLUMN_MISSING)
                add_to_answer(self, last->at + at + lane * size, answer);
        }
    }
    if (self->kernel)
        mpz_fdiv_r_ui(answer, answer, self->modulus);
    return true;
}

static box_form form_for_counts(const course *route) {
    dense_layout layout = dense_layout_holding(route, route->parts->tally_count);
    return box_form_of(route, &layout);
}

box_costs boxes_estimate(const course *route) {
    box_form form = form_for_counts(route);
    box_costs costs = {.numbers = form.layout.numbers};
    double outcomes = 1;
    for (size_t c = 0; c < route->cells; c++) {
        double numbers = 1, moves = 0, passes = 0;
        for (size_t t = 0; t < route->parts->tally_count; t++) {
            total_range along = course_box(route, c + 1, t);
            numbers *= (double)(along.most - along.least) + 1;
        }
        int direction;
        for (size_t k = route->layers[c].first_run; k < route->layers[c + 1].first_run; k++) {
            moves += route->runs.at[k].count;
            passes += goes_whole(&form, k, &direction) ? WINDOW_PASSES : route->runs.at[k].count;
        }
        outcomes = fmin(outcomes * moves / route->layers[c].nodes, costs.numbers);
        costs.work += numbers * passes;
        costs.reached_work += fmin(outcomes, numbers) * passes;
    }
    return costs;
}

bool boxes_count(ways_context *ctx, const course *route, uint64_t modulus, box_shortcuts *taken,
                 mpz_t answer) {
    isa set;
    if (!isa_choose(ctx, &set))
        return false;
    box_pass self = {ctx, form_for_counts(route), modulus,
                     modulus == EXACT ? NULL : residue_kernel_for(set, modulus), .taken = taken};
    self.form.number_bytes = self.kernel ? self.kernel->bytes : sizeof(mp_limb_t);
    bool ok = make_room(&self) && self.layers[0].at;
    box last = box_of(&self.form, 0, self.layers[0].at); /* one number */
    if (ok && self.form.number_bytes == sizeof(uint32_t))
        *(uint32_t *)(void *)last.at = modulus != 1;
    else if (ok)
        *(uint64_t *)(void *)last.at = 1;
    for (size_t c = 0; ok && c < route->cells; c++)
        ok = take_cell(&self, c, &last);
    ok = ok && read_off(&self, &last, answer);
    LIST_FREE(ctx, &self.layers[0], &self.layers[1], &self.scratch);
    return ok && context_ok(ctx);
}
