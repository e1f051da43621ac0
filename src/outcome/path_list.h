/* Lists paths in order by a depth-first search. It remembers the cells from which no path finishes, so it
 * never explores one twice, and it looks at no more of a vast map than it needs. */
#ifndef WAYS_OUTCOME_PATH_LIST_H
#define WAYS_OUTCOME_PATH_LIST_H

#include "count/routes/map/row.h"
#include "outcome/path_targets.h"

typedef struct {
    size_t first_cursor;
    uint64_t listed; /* when the cell was entered */
} search_frame;

/* Starts as {0}. */
typedef struct {
    const paths_view *view;
    place_set places;
    cell start;    /* the last that was tried */
    cell last_end; /* no end comes after it */
    cell_list path;
    LIST(search_frame) frames;
    cursor_list cursors;
    step_list steps;
    uint64_t listed, visits;
    intern_table dead_runs; /* of 64 columns */
    LIST(uint64_t) dead;
} path_search;

/* Close it even after a failure. */
bool path_search_open(const paths_view *view, path_search *search);
void path_search_close(path_search *search);

/* Leaves the next path in search->path, which is empty after the last. */
bool path_search_next(path_search *search);

#endif
