/* What a machine's fields mean, for those who put them into words. */
#pragma once

#include "compile/ground/feed.h"
#include "compile/machine/machine.h"

/* What a value stands for: a condition on the unfilled cells, the rest of the tally's total, or a list of
 * covered cells. */
term machine_field_term(const machine *self, size_t index, uint32_t code);
const terms *machine_terms(const machine *self);
const feed *machine_feed(const machine *self, size_t index);
