/* Improves a schedule, and weighs a sparse sweep against it. Neither the memory nor the clock has a say, so
 * a seed's draws can follow the choice. */
#pragma once

#include "count/eliminate/sparse/frontier.h"

/* Starts as {0}. */
typedef struct {
    sparse_course course;
    sparse_size size;
    double seconds;  /* for one pass */
    double expected; /* the same, allowing for a guess; infinite if there is no sweep */
} sparse_choice;

/* The schedule is to be followed about so many times. Free the course in any case. */
bool schedule_improve(schedule *plan, double repeats, sparse_choice *sparse);

/* For one pass; infinite if it cannot be followed. */
double schedule_seconds(const schedule *plan);
