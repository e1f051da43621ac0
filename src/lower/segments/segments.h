/* A set of places in a table, as runs along its rows. */
#pragma once

#include "base/memory.h"

typedef struct {
    int64_t row, first, last;
} segment;

typedef LIST(segment) segment_list;

/* Passes over an empty segment, and joins one that goes on from the last. */
bool segments_add(ways_context *ctx, segment_list *list, segment added);

/* The places, each as often as it was added. */
int64_t segments_size(const segment_list *list);

/* Sorts them, and joins those that touch. Returns whether no place was there twice. */
bool segments_merge(segment_list *list);
