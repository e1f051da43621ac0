/* What motions and renamings do to single outcomes. */
#pragma once

#include "outcome/filling/tiling.h"
#include "symmetry/group/motions.h"

typedef struct {
    const outcome_form *form;
    const motion_group *group;
    tiler *tiles; /* or NULL */
    outcome image;
    uint32_t *choices[2]; /* of two tilings */
    uint32_t *numbers;    /* scratch: NO_ID for each symbol or tile */
} outcome_mover;

/* Close it also after a failure. */
bool mover_open(const outcome_form *form, const motion_group *group, outcome_mover *mover);
void mover_close(outcome_mover *mover);

/* Sets mover->image. The motion is followed by the renaming_generate of that number, unless it is SIZE_MAX.
 * False, with no failure, if the board lacks an edge of the image. */
bool mover_apply(outcome_mover *mover, const outcome *item, motion moved, size_t renamed);

/* Whether no outcome of its class comes before it in their order. The symmetry must be proved. */
bool mover_is_first(outcome_mover *mover, const outcome *item, bool *first);

/* The cells as the evaluator takes them, valid until the mover is next used. */
const uint32_t *mover_symbols(outcome_mover *mover, const outcome *item);
