/* The subset construction. What has been observed so far leaves a set of views possible, and the next
 * observations lead from each set to just one. So there is one path through the sets for each thing that can
 * be seen. */
#pragma once

#include "count/observe/watch.h"

/* Starts as {0}. */
typedef struct {
    view_layer layer;
    intern_table sets; /* of its views, in rising order */
} set_layer;

bool sets_start(watcher *watch, set_layer *first);
void set_layer_free(ways_context *ctx, set_layer *sets);

/* The moves of the views, for each step of a stretch. Starts as {0}. */
typedef LIST(view_moves) view_steps;

/* Fills in the views before a later step, and the moves that lead there. After the last cell there is one
 * view, or none if there is no outcome, and a fault that an outcome has met is an error. */
bool view_steps_find(watcher *watch, const view_layer *from, size_t step, view_layer *to, view_steps *steps);
void view_steps_free(ways_context *ctx, view_steps *steps);

/* Takes sets through one step. */
typedef struct {
    bool (*poll)(void *job); /* or NULL; it is called before each poll of the context */
    void *job;
    intern_table to; /* these two start as {0}, and the caller frees them */
    transition_list links;
} set_step;

bool sets_move(ways_context *ctx, const view_moves *step, const intern_table *from, set_step *made);
