/* Each line of a map as a linear map on the counts that are on their way to later lines.
 *
 * A line is a row or a column. Where columns are the lines and a move goes left, the lines slant: each row is
 * `slant` columns behind the one above, which is enough for every move to go forwards. */
#pragma once

#include "compile/repeat/zones.h"
#include "count/chain/chain.h"
#include "count/routes/map/view.h"

/* The first two states: the number 1, which each start adds, and the paths that have ended. */
enum { STATE_ONE, STATE_ENDED, FIRST_COUNT_STATE };

/* The counts that moves have carried to each cell ahead (plane 0), or the running sums of one slide. */
typedef struct {
    path_step slide;
    size_t reach; /* lines ahead */
    size_t first_slot;
} line_plane;

typedef struct {
    const paths_view *view;
    order sweep;
    zones found;
    int64_t longest; /* a step of so many lines is left out */
    int64_t slant;
    double states;       /* until the slots are numbered, it may be too large for a size */
    double unlike_lines; /* how many lines are not a repeat of an earlier one */
    double step_count;   /* the most steps from one cell */
    LIST(line_plane) planes;
    size_t slots;
    unsigned seen;
} paths_lines;

/* Finds the zones. With `any_length`, the result also serves longer maps. Close it even after a failure. */
bool paths_lines_open(const paths_view *view, const order *sweep, bool any_length, paths_lines *lines);
void paths_lines_close(paths_lines *lines);

/* Finds the slant and the states. If moves vary, it reads every cell of the `unlike_lines`. */
bool paths_lines_survey(paths_lines *lines);

/* Fails if the states are too many to hold. */
bool paths_lines_number_slots(paths_lines *lines);

/* How many more lines there are for the slant. Line t holds cells of the map's lines t - lag to t. */
static inline uint64_t paths_lines_lag(const paths_lines *lines) {
    return (uint64_t)lines->slant * (uint64_t)(lines->sweep.width - 1);
}

/* Appends the stages of one line. */
bool paths_lines_add(paths_lines *lines, uint64_t line, chain *links);
