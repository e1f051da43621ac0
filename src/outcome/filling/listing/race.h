/* Two listings of the same outcomes take turns. The trellis remembers its dead ends, and the search sees them
 * coming. Whichever found the last outcome goes first, and the other gets a turn only while that one is
 * stuck. The clock decides who finds an outcome, but never which one it is. */
#pragma once

#include "outcome/filling/listing/searched.h"
#include "trellis/listing.h"

/* Starts with only its first four members. */
typedef struct {
    const outcome_form *form;
    tiler *tiles;
    layered_listing *layers;
    bool may_search;
    searched_listing *searched; /* NULL until the trellis is first stuck */
    double waited;              /* seconds, for which it has been so */
    uint64_t given, passed[2];  /* outcomes, by the race and by each of the two */
    bool search_leads;
} listing_race;

/* Sets *labels to those of the next outcome, or to NULL after the last. */
bool race_next(listing_race *self, const uint32_t **labels);
void race_close(listing_race *self);
