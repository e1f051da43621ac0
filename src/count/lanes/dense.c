/* A move shifts a node's box along its gains, adds its price, and keeps the lesser numbers. On the axis of a
 * tally that is only capped, index t stands for "at most t", so what lies past a box repeats its edge.
 *
 * Numbers and prices are cut off at the lanes' ceiling, and so is "unreached". If negative prices can take
 * off no more than `fall`, a number below ceiling - fall was never cut off, and is exact. So narrow lanes are
 * tried first, and wider ones only if the answer lies above that. */
#include "count/lanes/box.h"
#include "kernel/relax/relax.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Up to so many moves of a run are quicker one by one; and a slice of this size stays in the first cache. */
enum { SHORT_RUN = 4, SLICE_BYTES = 1 << 14 };

typedef struct {
    ways_context *ctx;
    box_form form;
    const relax_kernel *kernel;
    LIST(char) layers[2], scratch[2];
} dense_sweep;

static double length_of(total_range range) {
    return (double)(range.most - range.least) + 1;
}

/* A run over an axis that wraps is not doubled. */
static bool goes_singly(const course *route, const course_run *run) {
    bool wraps = false;
    for (size_t t = 0; t < route->parts->tally_count; t++)
        wraps |= route->parts->tallies[t].modulus != 0;
    return wraps || run->count <= SHORT_RUN;
}

dense_layout dense_layout_holding(const course *route, size_t held) {
    dense_layout layout = {.held = held};
    double lengths[MOST_TOTALS] = {0};
    for (size_t c = 0; c < route->cells; c++) {
        double numbers = 1, passes = route->layers[c + 1].nodes;
        for (size_t t = 0; t < route->totals; t++) {
            double length = t == held ? 1 : length_of(course_box(route, c + 1, t));
            numbers *= length;
            lengths[t] += length;
        }
        for (size_t k = route->layers[c].first_run; k < route->layers[c + 1].first_run; k++)
            passes += goes_singly(route, &route->runs.at[k]) ? route->runs.at[k].count
                                                             : SHORT_RUN + log2(route->runs.at[k].count);
        layout.numbers = MAX(layout.numbers, numbers * route->layers[c + 1].nodes);
        layout.work += numbers * passes;
    }
    for (size_t t = 0; t < route->totals; t++) {
        if (t == held)
            continue;
        size_t k = layout.axis_count++;
        for (; k && lengths[layout.axes[k - 1]] > lengths[t]; k--)
            layout.axes[k] = layout.axes[k - 1];
        layout.axes[k] = t;
    }
    return layout;
}

dense_layout dense_choose(const course *route) {
    size_t tallies = route->parts->tally_count;
    dense_layout best = dense_layout_holding(route, tallies);
    for (size_t t = 0; t < tallies; t++) {
        dense_layout other = only_capped(&route->parts->tallies[t]) ? dense_layout_holding(route, t) : best;
        best = other.work < best.work ? other : best;
    }
    return best;
}

/* One move from a box into a slice of another, along this axis and the later ones. */
static void relax(const dense_sweep *self, const box *to, char *out, const box *from, char *in,
                  const box_move *taken, size_t axis, total_range slice) {
    int64_t modulus = self->form.modulus[axis], price = MIN(taken->price, self->kernel->ceiling);
    int64_t shift = modulus ? (taken->shift[axis] % modulus + modulus) % modulus : taken->shift[axis];
    for (int turns = modulus ? 2 : 1; turns > 0; turns--, shift -= modulus) {
        int64_t edge = from->along[axis].most, first = MAX(slice.least, from->along[axis].least + shift),
                last = MIN(slice.most, edge + shift), end = self->form.capped[axis] ? slice.most : last;
        if (axis + 1 < self->form.layout.axis_count) {
            for (int64_t t = first; t <= end; t++)
                relax(self, to, box_place(to, out, axis, t), from,
                      box_place(from, in, axis, MIN(t - shift, edge)), taken, axis + 1, to->along[axis + 1]);
            continue;
        }
        if (first <= last)
            self->kernel->row(box_place(to, out, axis, first), box_place(from, in, axis, first - shift),
                              price, (size_t)(last - first + 1));
        first = MAX(first, last + 1);
        if (first <= end)
            self->kernel->level(box_place(to, out, axis, first),
                                self->kernel->read(box_place(from, in, axis, edge)) + price,
                                (size_t)(end - first + 1));
    }
}

static void relax_all(const dense_sweep *self, const box *to, const box *from, box_move taken) {
    relax(self, to, to->at, from, from->at, &taken, 0, to->along[0]);
}

/* If the steps all go upwards, and the box ends before the run does: the bytes of one step. Else 0. */
static size_t endless_stride(const dense_sweep *self, const box *own, const box_move *step, int64_t count) {
    size_t stride = 0;
    bool endless = false;
    for (size_t k = 0; k < self->form.layout.axis_count; k++) {
        int64_t length = own->along[k].most - own->along[k].least;
        if (step->shift[k] < 0 || step->shift[k] > length)
            return 0;
        endless |= step->shift[k] && length / step->shift[k] < count;
        stride += (size_t)step->shift[k] * own->strides[k];
    }
    return endless ? stride : 0;
}

/* Takes a run's first move into a box of its own, and doubles the moves that this stands for. An endless run
 * is finished by one pass in place, in which each number builds on those just written. */
static bool take_run(dense_sweep *self, size_t run, const box *to, const box *from) {
    int64_t count = self->form.route->runs.at[run].count;
    box_move first = box_move_of(&self->form, run, 1, 0), step = box_move_of(&self->form, run, 0, 1);
    box own = *to;
    for (size_t k = 0; k < self->form.layout.axis_count; k++) {
        if (step.shift[k] > 0)
            own.along[k].least = MIN(own.along[k].least, from->along[k].least + first.shift[k]);
        if (step.shift[k] < 0)
            own.along[k].most = MAX(own.along[k].most, from->along[k].most + first.shift[k]);
    }
    if (!box_measure(&self->form, &own) ||
        (own.bytes > self->scratch[0].room && own.bytes > memory_available(self->ctx) / 4) ||
        !LIST_RESERVE(self->ctx, &self->scratch[0], own.bytes) ||
        !LIST_RESERVE(self->ctx, &self->scratch[1], own.bytes))
        return false;
    box copy = own;
    own.at = self->scratch[0].at;
    copy.at = self->scratch[1].at;
    self->kernel->clear(own.at, own.bytes / self->kernel->bytes);
    relax_all(self, &own, from, first);
    size_t stride = endless_stride(self, &own, &step, count);
    for (int64_t done = 1; done < count; done *= 2) {
        if (stride * (size_t)done >= RELAX_LAG_BYTES) {
            relax_all(self, &own, &own, box_move_of(&self->form, run, 0, done));
            break;
        }
        memcpy(copy.at, own.at, own.bytes);
        relax_all(self, &own, &copy, box_move_of(&self->form, run, 0, MIN(done, count - done)));
    }
    relax_all(self, to, &own, (box_move){.price = 0});
    return true;
}

static bool take_cell(dense_sweep *self, size_t c, const box *from, const box *to) {
    const course *route = self->form.route;
    size_t first_run = route->layers[c].first_run, end_run = route->layers[c + 1].first_run;
    int64_t thickness = (int64_t)MAX(SLICE_BYTES / to->strides[0], 1);
    for (int64_t least = to->along[0].least; least <= to->along[0].most; least += thickness) {
        total_range slice = {least, MIN(least + thickness - 1, to->along[0].most)};
        for (uint32_t node = 0; node < route->layers[c + 1].nodes; node++)
            self->kernel->clear(box_place(to, to->at + node * to->bytes, 0, least),
                                (size_t)(slice.most - least + 1) * to->strides[0] / self->kernel->bytes);
        for (size_t k = first_run; k < end_run; k++) {
            const course_run *run = &route->runs.at[k];
            for (uint32_t steps = 0, count = goes_singly(route, run) ? run->count : 0; steps < count;
                 steps++) {
                box_move taken = box_move_of(&self->form, k, 1, steps);
                relax(self, to, to->at + run->to * to->bytes, from, from->at + run->from * from->bytes,
                      &taken, 0, slice);
            }
        }
    }
    for (size_t k = first_run; k < end_run; k++) {
        const course_run *run = &route->runs.at[k];
        if (goes_singly(route, run))
            continue;
        box target = box_at_node(*to, run->to), origin = box_at_node(*from, run->from);
        if (!take_run(self, k, &target, &origin))
            return false;
    }
    return (c % COLUMN_LANES && to->bytes < SLICE_BYTES) ||
           context_poll(self->ctx, "sweeping", (double)c / (double)route->cells);
}

/* Offers the last layer's numbers up to `most` to the ending. Returns whether there were no others. */
static bool read_off(const dense_sweep *self, const box *last, int64_t most, int64_t *least) {
    const sums *parts = self->form.route->parts;
    size_t size = self->kernel->bytes,
           end = last->bytes * self->form.route->layers[self->form.route->cells].nodes;
    int64_t totals[MOST_TOTALS][COLUMN_LANES];
    bool complete = true;
    for (size_t k = 0; k < self->form.layout.axis_count; k++)
        assert(last->strides[k]);
    for (size_t at = 0; at < end;) {
        size_t lanes = 0;
        for (; at < end && lanes < COLUMN_LANES; at += size) {
            int64_t number = totals[self->form.layout.held][lanes] = self->kernel->read(last->at + at);
            complete &= number <= most;
            if (number > most)
                continue;
            box_totals_at(&self->form, last, at, totals, lanes++);
        }
        for (size_t t = 0; lanes && t < parts->tally_count; t++)
            column_bind(parts->reader.columns, parts->tallies[t].variable,
                        column_values_of(totals[t], lanes));
        if (lanes)
            sums_end(parts, totals[parts->tally_count], lanes, least);
    }
    return complete;
}

/* Also the most that the first move or the first step of a run adds. */
static int64_t greatest_fall(const course *route, size_t held, int64_t *unit) {
    int64_t fall = 0;
    for (size_t c = 0; c < route->cells; c++) {
        int64_t own = 0;
        for (size_t k = route->layers[c].first_run; k < route->layers[c + 1].first_run; k++) {
            progression gains = route->gains.at[k * route->totals + held];
            own = MAX(own, MAX(-gains.first, 0) + MAX(-gains.step, 0) * (route->runs.at[k].count - 1));
            *unit = MAX(*unit, MAX(gains.first, gains.step));
        }
        fall += own;
    }
    return fall;
}

static bool sweep_all(dense_sweep *self, box *last) {
    double bytes = self->form.layout.numbers * (double)self->kernel->bytes;
    LIST_FREE(self->ctx, &self->layers[0], &self->layers[1]);
    if (2 * bytes > (double)memory_available(self->ctx))
        return false;
    for (size_t k = 0; k < 2; k++)
        self->layers[k].at = memory_new(self->ctx, (size_t)bytes + self->kernel->bytes, 1);
    *last = box_of(&self->form, 0, self->layers[0].at); /* one number, which is 0 */
    bool ok = context_ok(self->ctx);
    for (size_t c = 0; ok && c < self->form.route->cells; c++) {
        box next = box_of(&self->form, c + 1, self->layers[(c + 1) % 2].at);
        ok = take_cell(self, c, last, &next);
        *last = next;
    }
    return ok;
}

bool dense_pass(ways_context *ctx, const course *route, const dense_layout *layout, int64_t *least) {
    const sums *parts = route->parts;
    dense_sweep self = {ctx, .form = box_form_of(route, layout)};
    bool holds_cost = layout->held == parts->tally_count, settled = false;
    int64_t unit = 0, fall = greatest_fall(route, layout->held, &unit);
    int64_t most = MIN(route->reached[route->cells * route->totals + layout->held].most,
                       holds_cost ? NO_BOUND : parts->tallies[layout->held].most);
    /* With a constant ending, any exact number beats all that were cut off. */
    bool first_wins = holds_cost && !column_variables(parts->reader.columns, parts->ending);
    isa set;
    bool ok = isa_choose(ctx, &set);
    for (relax_width width = 0; ok && !settled && width < RELAX_WIDTHS; width++) {
        self.kernel = relax_kernel_for(set, width);
        self.form.number_bytes = self.kernel->bytes;
        int64_t exact = self.kernel->ceiling - fall - 1;
        bool hopeful = first_wins && (double)unit * sqrt((double)route->cells) < (double)exact;
        if (exact < 0 || (exact < most && !hopeful))
            continue;
        box last;
        ok = sweep_all(&self, &last);
        settled =
            ok && (read_off(&self, &last, MIN(exact, most), least) || exact >= most || *least != NO_OUTCOME);
    }
    LIST_FREE(ctx, &self.layers[0], &self.layers[1], &self.scratch[0], &self.scratch[1]);
    return settled && context_ok(ctx);
}
