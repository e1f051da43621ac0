/* One pass over all the counts. The patterns outside a window that have equally many ends share a program, so
 * LANES of them go through it at once. Their counts are a panel, which stays in the cache for the whole
 * window, and threads share the panels out. */
#pragma once

#include "base/threads.h"
#include "count/motzkin/store.h"

/* One lane of a panel. */
typedef struct {
    uint32_t outside; /* a pattern with the window's edges unused */
    uint32_t index;   /* of that pattern */
    uint64_t live;    /* a bit for each pattern of the window that is live beside it */
} panel_lane;

typedef struct {
    const link_program *program;
    size_t first_lane, lanes;
} link_panel;

/* By the number of ends outside the window; NULL until it is needed. */
typedef struct {
    const link_program *by_ends[WIDEST_BOARD + 1];
} window_programs;

typedef struct {
    ways_context *ctx;
    count_store store;
    link_tables links;
    link_compiler compiler;
    intern_table windows;
    LIST(window_programs) programs; /* for each of those */
    LIST(panel_lane) found, lanes;
    LIST(link_panel) panels;
    char *slots; /* for each worker */
    size_t slots_bytes;
    int most_workers;
    double least_shared; /* the least work, in slots, that is worth another thread */
    uint64_t modulus;
    double done; /* the share of the whole count, for reports */
} link_engine;

/* Close it also after a failure. It must not move. */
bool link_engine_open(ways_context *ctx, link_engine *engine, const motzkin_board *board, lane_type type,
                      isa set);
void link_engine_close(link_engine *engine);

/* Takes the counts, and their ring, past the window. */
bool link_engine_pass(link_engine *engine, cut_counts *counts, const board_window *window);

/* Counts the outcomes that are made of two parts, each of which has been swept to the end of a row. They may
 * be the same. With `turns`, their columns are in opposite orders. */
bool link_engine_join(link_engine *engine, cut_counts *near, const cut_counts *far, bool turns,
                      uint64_t *residue);
