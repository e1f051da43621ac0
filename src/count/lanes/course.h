/* All the priced moves of a problem with tallies, and the values that are worth keeping after each cell. The
 * totals are numbered: the tallies, and then the cost. */
#pragma once

#include "count/lanes/stages.h"

enum { MOST_TOTALS = MOST_TALLIES + 1 };

/* A run of moves between two nodes. Move k of them adds first + k * step to each total. */
typedef struct {
    uint32_t from, to, count;
} course_run;

typedef struct {
    int64_t first, step;
} progression;

typedef struct {
    int64_t least, most;
} total_range;

typedef struct {
    size_t first_run; /* of the next cell */
    uint32_t nodes;
} course_layer;

typedef struct {
    const sums *parts;
    size_t cells, totals;
    LIST(course_run) runs;
    LIST(progression) gains;           /* `totals` for each run */
    course_layer *layers;              /* one more than the cells */
    total_range *reached;              /* `totals` for each layer: bounds on what the cells before it add */
    total_range allowed[MOST_TALLIES]; /* at the end */
    int64_t units[MOST_TALLIES];       /* that the gains and all these bounds are in */
    bool hopeless;                     /* there is no outcome */
    bool costed; /* else the costs fault or read registers, and the moves are only a superset */
} course;

/* False if a tally may fault or the stages give up, or on a failure. Free it either way. */
bool course_find(course *self, stages *walk);

/* Takes each tally in units of the greatest common divisor of its gains, as for 2 * sum(x) == k. Only passes
 * that read `units` can follow. */
void course_shrink(course *self);
void course_free(ways_context *ctx, course *self);

/* The values of a total at a layer that can be reached and can still end within its bounds. A tally that is
 * only capped gains nothing by lying below them. */
total_range course_box(const course *self, size_t layer, size_t total);
