/* How the values in a problem's rules change from line to line, and with a free parameter.
 *
 * Seen from a probed line, a value is per_period * u + per_step * t + a rest, on the line u periods further
 * on and with the parameter t steps larger. The rest has bounds, and depends only on the cells and on the
 * line's place in its period. A comparison narrows the u and t over which its result stays the same, and a
 * remainder asks for a period or a step that it divides. Within what is left, all periods are alike. */
#pragma once

#include "base/modular.h"
#include "compile/duties.h"
#include "compile/shape.h"

typedef struct {
    int128 per_period, per_step, least, most;
} drift;

typedef struct {
    viewpoint view;
    const duty_choice *duties; /* or NULL for all */
    size_t parameter;          /* the free one, or SIZE_MAX */
    int64_t step, period, lines_per_step;
    drift line;      /* the index of the line, counted from 1 */
    bool whole_zone; /* else one line is looked at, and only for how it changes with the parameter */
    int64_t offset;
    int64_t first_rate, last_rate; /* the lines by which a step moves the two ends of the zone */
    bool may_split;                /* a boundary that moves at a rate between them is no obstacle */

    int64_t least_period, most_period, least_step; /* the u and t that are alike */
    int64_t wanted_period, wanted_step;            /* if they differ from those above, ask again with them */
    int64_t wanted_rate;                           /* unless it is 0: split the zone there, and ask again */
    int64_t behind, ahead;                         /* the furthest lines that a line's rules name */
    int64_t furthest_left;                         /* of a path's moves */
    span varies; /* if it has a source: what differs from line to line, up to most_period */
    span grows;  /* likewise: what changes with the parameter for ever */
    size_t work;
} probe;

/* Forgets the findings. */
void probe_reset(probe *look);

/* drift_value.c: of an expression at look->offset. */
drift drift_of(probe *look, const lowered *node);

/* Whether the value is above (1) or below (-1) zero for all the u and t that are left, else 0. */
int drift_keep_sign(probe *look, drift difference, span where);
drift drift_minus(drift a, drift b);
void drift_require_steady(probe *look, drift found, span where);

/* probe.c: looks at every rule, place, piece, tile and move. */
void probe_problem(probe *look);
void probe_condition(probe *look, const lowered_rule *checked);

/* Of a LOWERED_OVER: each of its terms. */
void probe_repeats(probe *look, const lowered *node, bool naming);

static inline drift drift_exact(int128 number) {
    return (drift){0, 0, number, number};
}
