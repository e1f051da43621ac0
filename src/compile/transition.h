/* The one record for a step from a numbered state to another. */
#pragma once

#include "base/memory.h"

typedef struct {
    uint32_t from, to;
    uint32_t label; /* the choice that it makes; where parallel transitions are merged, how many they were */
    int32_t gain;   /* what it adds to the tally */
} transition;

typedef LIST(transition) transition_list;
