/* A lowered rule as one sweep sees it. A regular rule looks the same from every line, so it is compiled once;
 * any other is spelled out line by line. The compiler and the zones both ask here, so they agree. */
#pragma once

#include "compile/order.h"
#include "lower/lowered.h"

enum {
    MOST_REACH = 1 << 16, /* lines between a regular condition's own line and its cells */
    SHORT_SLICE = 4,      /* lines of a slice that are named cell by cell, not kept as a running value */
};

typedef struct {
    ways_context *ctx;
    const problem *question;
    const order *sweep;
    const int64_t *loops;
    bool counts_lines; /* see shape_counts_lines */
} viewpoint;

/* The axis that runs over the lines, and the other. */
static inline board_axis line_axis(const order *sweep) {
    return sweep->by_columns ? AXIS_COLUMNS : AXIS_ROWS;
}

static inline board_axis offset_axis(const order *sweep) {
    return sweep->by_columns ? AXIS_ROWS : AXIS_COLUMNS;
}

static inline unsigned line_index(const order *sweep) {
    return axis_flag(line_axis(sweep));
}

static inline unsigned offset_index(const order *sweep) {
    return axis_flag(offset_axis(sweep));
}

static inline scope scope_at(const viewpoint *view, position at) {
    cell here = order_cell(view->sweep, at);
    return (scope){.loops = view->loops, .row = here.row, .column = here.column};
}

/* The most lines that an attack crosses, or INT64_MAX if that is past MOST_REACH or has no end. */
int64_t shape_attack_reach(const order *sweep, attack leap);

/* False unless the slide is the same from every cell. */
bool shape_slide_of(const viewpoint *view, const leap_form *form, attack *slide);

/* Whether a piece's slide goes on for as many lines as there are, and can be followed a step at a time. */
bool shape_is_beam(const order *sweep, attack leap);

spread shape_spread(const viewpoint *view, const cell_area *area);

/* Whether the sweep meets the fold's cells once each and in an order that it can fold. */
bool shape_can_run(const viewpoint *view, const lowered *fold);

/* An index that is only weighed against prefix sums is taken as one itself, of 1 for each line. It then
 * merges with them into one running value. */
static inline bool shape_counts_lines(const viewpoint *view, const lowered_rule *checked) {
    return checked->weighs_index & line_index(view->sweep) && !view->sweep->lines_wrap;
}

/* Whether this part of a regular rule needs nothing from before the first line that it names. */
static inline bool shape_is_local(const viewpoint *view, const lowered *node) {
    return node->local & ~(view->counts_lines ? node->bare_indices : 0) & line_index(view->sweep);
}

bool shape_is_regular(const viewpoint *view, const lowered_rule *checked);

enum { MOST_CARRIED = 32, LONGEST_CARRY = 64 };

/* The carried definitions are regular if their cells and their own earlier values all lie at short, fixed
 * distances from the place. */
typedef struct {
    bool regular;
    size_t count;
    int64_t behind, ahead;        /* from a place to the first and the last cell that its values read */
    uint8_t depths[MOST_CARRIED]; /* how many of each one's earlier values are read */
} carry_shape;

carry_shape shape_of_definitions(const viewpoint *view);
