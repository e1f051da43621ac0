/* The numbers of a node, with an axis for each of some totals. */
#pragma once

#include "count/lanes/passes.h"

typedef struct {
    total_range along[MOST_TALLIES];
    size_t strides[MOST_TALLIES], bytes; /* of one node's box */
    char *at;
} box;

typedef struct {
    int64_t shift[MOST_TALLIES], price;
} box_move;

/* What the boxes of one pass share. */
typedef struct {
    const course *route;
    dense_layout layout;
    size_t number_bytes;
    bool capped[MOST_TALLIES];
    int64_t modulus[MOST_TALLIES];
} box_form;

static inline box_form box_form_of(const course *route, const dense_layout *layout) {
    box_form form = {.route = route, .layout = *layout};
    for (size_t k = 0; k < layout->axis_count; k++) {
        const kept_sum *kept =
            layout->axes[k] < route->parts->tally_count ? &route->parts->tallies[layout->axes[k]] : NULL;
        form.capped[k] = kept && only_capped(kept);
        form.modulus[k] = kept ? kept->modulus : 0;
    }
    return form;
}

/* Sets the strides. False if it is too large to count. */
static inline bool box_measure(const box_form *form, box *own) {
    own->bytes = form->number_bytes;
    for (size_t k = form->layout.axis_count; k-- > 0;) {
        own->strides[k] = own->bytes;
        if (__builtin_mul_overflow(own->bytes, own->along[k].most - own->along[k].least + 1, &own->bytes))
            return false;
    }
    return true;
}

/* That of the layer's first node. */
static inline box box_of(const box_form *form, size_t layer, void *numbers) {
    box own = {.at = numbers};
    for (size_t k = 0; k < form->layout.axis_count; k++)
        own.along[k] = course_box(form->route, layer, form->layout.axes[k]);
    box_measure(form, &own);
    return own;
}

static inline box box_at_node(box own, uint32_t node) {
    own.at += node * own.bytes;
    return own;
}

static inline char *box_place(const box *own, char *start, size_t axis, int64_t index) {
    return start + (size_t)(index - own->along[axis].least) * own->strides[axis];
}

/* Sets a lane of the totals, which are numbered as in the course, to those of the number at this byte. */
static inline void box_totals_at(const box_form *form, const box *own, size_t byte,
                                 int64_t totals[][COLUMN_LANES], size_t lane) {
    for (size_t k = 0, rest = byte % own->bytes; k < form->layout.axis_count; rest %= own->strides[k++])
        totals[form->layout.axes[k]][lane] = own->along[k].least + (int64_t)(rest / own->strides[k]);
}

/* `firsts` times the run's first move, and `steps` times its step. */
static inline box_move box_move_of(const box_form *form, size_t run, int64_t firsts, int64_t steps) {
    const progression *gains = form->route->gains.at + run * form->route->totals;
    box_move taken = {.price =
                          firsts * gains[form->layout.held].first + steps * gains[form->layout.held].step};
    for (size_t k = 0; k < form->layout.axis_count; k++)
        taken.shift[k] =
            firsts * gains[form->layout.axes[k]].first + steps * gains[form->layout.axes[k]].step;
    return taken;
}
