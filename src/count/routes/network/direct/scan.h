/* Goes over a map whose moves all lead onwards, by rows or by columns, and prices the moves into a block of
 * cells at a time. No arc is stored. The lines lie one after another, with enough blocked places between them
 * that each fixed move spans one distance. */
#pragma once

#include "count/routes/network/read/ending.h"
#include "count/routes/network/read/marks.h"

/* No route costs more than this in size. */
#define SCAN_LARGEST (WORDS_UNREACHED >> 2)

enum { SCAN_PLANES = 2 };

/* `checked` faults where the sum is too large, and `plain` is the same as long as it is not. */
typedef struct {
    column_id sum, plain, checked;
} scan_price;

typedef struct {
    int64_t down, right;
    size_t distance;
    column_id allowed;
    scan_price price;
    column_values priced; /* for the block in hand, by the cell that it leads to */
    int64_t *spare;
} scan_move;

/* A move whose offsets vary. Its columns go by the cell that it leaves. */
typedef struct {
    column_id allowed, down, right;
    scan_price price;
} scan_push;

typedef struct {
    ways_context *ctx;
    const problem *question;
    route_totals *totals;
    const part_list *priced;
    sites *at;
    marker marking;
    bool by_columns;
    size_t lines, width, stride;
    double longest;        /* no route has more cells */
    LIST(scan_move) moves; /* by falling distance */
    LIST(scan_push) pushes;
    scan_price entry; /* of a cell */
    int64_t largest_price;

    /* The block in hand. A price that faults is 0 in `pulled` and `entries`, and sets `has_faults`. */
    size_t first, count;
    uint8_t marks[COLUMN_LANES];
    unsigned found; /* all of those marks */
    pulled_move *pulled;
    word_run entries;
    column_values entry_prices;
    int64_t entry_room[COLUMN_LANES];
    bool has_faults;

    /* A word for each place from `base` on, as far back as a move reaches. */
    size_t plane_count, reach, base, filled, room, blocks;
    int64_t blank, *planes[SCAN_PLANES];
} map_scan;

/* The prices are the sums of `priced`, and WORDS_UNREACHED where a move or a cell is not allowed. Every word
 * of the planes starts as `blank`. With no plane, the moves may lead any way, and a distance backwards wraps
 * round. False if the problem has another form, or on a failure. Close it either way. */
bool scan_open(route_totals *totals, const part_list *priced, size_t planes, int64_t blank, map_scan *self);
void scan_close(map_scan *self);

/* Takes the next block. False after the last, or on a failure. */
bool scan_next(map_scan *self);

/* For the block in hand. */
column_values scan_prices(const map_scan *self, const scan_price *price);

/* Makes the planes reach so many places from the block's first. */
bool scan_make_room(map_scan *self, size_t places);

static inline int64_t *scan_plane(const map_scan *self, size_t plane) {
    return self->planes[plane] + (self->first + self->reach - self->base);
}
