/* The cells that one move or slide can reach from a cell, handed out in reading order. A slide is followed
 * only as far as it is asked for. */
#pragma once

#include "count/routes/map/view.h"

typedef struct {
    cell next;
    path_step step;
} target_cursor;

/* A stack: the cursors of one cell are those from where the count stood when it was opened. */
typedef LIST(target_cursor) cursor_list;

/* `steps` is scratch space. */
bool targets_open(const paths_view *view, cell from, step_list *steps, cursor_list *cursors);

/* The next unblocked target of the cursors from `first` on. Its row is 0 after the last. */
bool targets_next(const paths_view *view, cursor_list *cursors, size_t first, cell *target);
