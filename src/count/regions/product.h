/* A sweep whose states pair partitions with a state of the machine of the other rules. */
#pragma once

#include "count/method.h"
#include "count/regions/partition.h"

enum { MOST_REGION_RULES = 4 };

typedef struct {
    order sweep;
    size_t count;
    region_rule rules[MOST_REGION_RULES];
    const lowered_rule *taken[MOST_REGION_RULES];
} region_task;

/* It declines if an outcome may fault, or a state does not fit in its words. */
count_ending product_sweep(count_attempt *attempt, region_task *task, measured *found);
