/* Takes the leaves off a graph, again and again. That is all of a forest, but for one root in each tree. */
#pragma once

#include "base/memory.h"

enum { PENDANTS_AHEAD = 16 };

/* The top bits of a degree tell whether the cell is pendant, and whether it has had a pendant neighbour. */
enum { PENDANT = 1 << 30, HOST = 1 << 29, DEGREE = HOST - 1 };

typedef struct {
    uint32_t cell, neighbour;
    uint32_t factor; /* twice the number of what ties them, plus the cell's side in that */
} pendant;

typedef LIST(pendant) pendant_list;

/* With one tie left, the exclusive ors are that tie's own words, so no lists are needed. */
typedef struct {
    uint32_t degree, neighbours, factors;
} cell_links;

static inline void links_tie(cell_links *links, uint32_t first, uint32_t second, uint32_t number) {
    links[first].degree++;
    links[first].neighbours ^= second;
    links[first].factors ^= 2 * number;
    links[second].degree++;
    links[second].neighbours ^= first;
    links[second].factors ^= 2 * number + 1;
}

/* Lists each pendant cell before its neighbour. The list may be read PENDANTS_AHEAD past its end. */
bool pendants_find(ways_context *ctx, cell_links *links, size_t cells, pendant_list *found);
