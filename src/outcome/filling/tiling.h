/* A tiling as a list of choices: at the first uncovered cell of the sweep, which of the tiles that fit there.
 *
 * Those tiles are ordered by their cells, taken in the sweep's order and compared as in a dictionary with a
 * prefix first, and then by their names' places in the model. Ranks depend on this, so it never changes.
 * Choices are kept row by row, with NO_ID at a cell where no tile begins. */
#pragma once

#include "compile/order.h"
#include "outcome/form.h"

typedef struct tiler tiler;

tiler *tiler_new(const outcome_form *form);
void tiler_free(tiler *tiles);

/* For each place in placements_at() of the cell, its choice. NULL on failure. */
const uint32_t *tiler_choices_at(tiler *tiles, size_t index);

/* Turns the choices in item->symbols into the outcome. */
bool tiler_lay(tiler *tiles, outcome *item);

/* The reverse. Sets *misfit to a tile of the outcome that the model does not have, or NO_ID. */
bool tiler_lift(tiler *tiles, const outcome *item, uint32_t *choices, uint32_t *misfit);

/* The place in an outcome's lists of the sweep's cell number `step`, from 0. */
static inline size_t sweep_index(const order *sweep, size_t step) {
    size_t width = (size_t)sweep->width;
    return sweep->by_columns ? step % width * (size_t)sweep->lines + step / width : step;
}
