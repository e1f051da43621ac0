/* Reads a `choose` model as a task for the method `mates`. */
#pragma once

#include "count/mates/graph/task.h"
#include "count/method.h"

typedef struct {
    edge_task task;
    bool impossible; /* a path's end is missing, so there is no outcome */
    mpq_t factor;    /* of every outcome's weight, besides the whole weights of the task */
    int128 cost;     /* of every outcome, besides the scores of the task */
} task_reading;

/* Sets attempt->obstacle if the model is not one for this method. Free it also after a failure. */
bool task_read(count_attempt *attempt, task_reading *read);
void task_reading_free(ways_context *ctx, task_reading *read);
