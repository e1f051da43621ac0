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

/* Is shown the transitions of each step in turn, and may take them over. */
typedef bool step_visitor(void *job, transition_list *links, size_t sources, size_t targets);

/* Fills in the sets before a later step. After the last cell there is one, or none if there is no outcome,
 * and a fault that an outcome has met is an error. */
bool sets_advance(watcher *watch, const set_layer *from, size_t step, set_layer *to, step_visitor *visit,
                  void *job);
