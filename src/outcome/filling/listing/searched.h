/* Lists fillings in their order by the search of count/search. At each cell it tries the labels in turn, and
 * goes on with one only if a search in its own best order finds an outcome that has it. */
#pragma once

#include "outcome/filling/tiling.h"

typedef struct searched_listing searched_listing;

/* NULL on a failure, or if the rules cannot be searched. Then *short_of_time tells whether more than
 * `allowance` seconds might do. `tiles` is NULL but for a tiling. */
searched_listing *searched_new(const outcome_form *form, tiler *tiles, double allowance, bool *short_of_time);
void searched_free(searched_listing *self);

/* As listing_try: it pauses after so many steps, and otherwise tells whether there is a next outcome. */
void searched_try(searched_listing *self, size_t steps, bool *found, bool *paused);

/* Of that outcome, as a trellis has them. */
const uint32_t *searched_labels(const searched_listing *self);
