/* The listing of a map's paths. A node is a cell, and it looks at no more of a vast map than it needs. */
#pragma once

#include "count/routes/map/row.h"
#include "outcome/route/targets.h"
#include "trellis/listing.h"

/* Starts as {0}. */
typedef struct {
    listing base;
    const paths_view *view;
    place_set places;
    cell start;    /* the last that was tried */
    cell last_end; /* no end comes after it */
    cell_list path;
    LIST(size_t) first_cursors; /* for each cell of the path */
    cursor_list cursors;
    step_list steps;
} route_search;

/* Close it even after a failure. */
bool route_search_open(const paths_view *view, route_search *search);
void route_search_close(route_search *search);
