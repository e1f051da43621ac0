/* The ranking of a map's paths. Cells are numbered in reading order, and a stretch is a run of them. Each
 * cell has a node for the paths from it, and one for each fixed slide: the paths from all the cells that the
 * slide reaches from there on. Branches are read from the map when they are needed, and never stored. */
#pragma once

#include "outcome/outcome.h"
#include "outcome/route/targets.h"
#include "trellis/ranking.h"

/* Starts as {0}. */
typedef struct {
    ranking base;
    const paths_view *view;
    uint64_t cells, spacing; /* of the map, and of a stretch */
    uint64_t reach;          /* no branch leads more cells ahead */
    unsigned seen;           /* the marks of all cells */
    LIST(uint8_t) starts;    /* a bit for each cell, up to the last at which a path starts */
    step_list steps, slides;
    LIST(branch) branches;

    /* While a batch descends: */
    struct route_descent *routes; /* in the order of their starts */
    size_t begun;                 /* how many of them have come to their starts */
    mpz_t earlier, scratch;       /* the paths from the starts so far */
} route_table;

/* Counts. Close it even after a failure. */
bool route_table_open(const paths_view *view, size_t allowance, route_table *table);
void route_table_close(route_table *table);

/* Either ranks the `given` paths, which have passed check_route, or unranks into `made`. */
bool route_table_descend(route_table *table, descent_batch *batch, const outcome *given, outcome *made);
