/* Decides one edge for a batch of entries: each goes on without the edge, and with it. */
#pragma once

#include "count/mates/sweep/entry.h"

/* Where the slots are in a state, and what is known of their vertices so far in the sweep. */
typedef struct {
    const edge_course *course;
    unsigned bits; /* of a slot */
    size_t key_words;
    uint8_t word[STATE_SLOTS], shift[STATE_SLOTS];
    uint64_t ones; /* the lowest bit of each slot in a word */
    uint32_t parting[STATE_SLOTS];
    uint64_t required[MOST_KEY_WORDS]; /* the lowest bits of the slots whose vertex must be reached */
} slot_map;

/* Starts as {0}, and may be prepared again. The caller frees `changes`. */
typedef struct {
    const course_edge *edge;
    slot_map map; /* after the edge */
    LIST(uint64_t) changes;
} edge_decision;

slot_map slot_map_of(const edge_course *course);

/* Call one of these two for each edge in turn, as they move the map on. */
void slot_map_advance(slot_map *map, const course_edge *edge);
bool decision_prepare(ways_context *ctx, slot_map *map, const course_edge *edge, edge_decision *decision);

/* Returns how many entries it wrote. `to` has room for twice as many as `count`, and amounts have room to
 * grow. */
size_t decision_apply(const edge_decision *decision, entry_form form, const uint64_t *from, size_t count,
                      uint64_t *to);
