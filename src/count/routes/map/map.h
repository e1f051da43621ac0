/* The rows of the map that `on` tests, from top to bottom, whether it is held or streamed. */
#pragma once

#include "input/input.h"

/* {0} if there is no such map. */
typedef struct {
    input_reader *in;     /* if it is streamed */
    const uint32_t *held; /* if it is held */
    int64_t rows, columns;
    int64_t rows_taken;
} map_source;

/* *codes is NULL past the last row. */
static inline bool map_next_row(map_source *map, const uint32_t **codes) {
    *codes = NULL;
    if (map->rows_taken >= map->rows || !map->columns)
        return true;
    int64_t row = map->rows_taken++;
    if (map->in)
        return input_row(map->in, codes);
    *codes = map->held + row * map->columns;
    return true;
}
