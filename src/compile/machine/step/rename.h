/* Rules that only ask whether cells are equal cannot tell the symbols apart, so states that differ by a
 * renaming have the same count ahead of them. Each state is renamed so that the symbols which it treats alike
 * are neighbours, in a fixed order; one of each such run is then tried, for all of them. Any renaming is
 * sound, and a better one only merges more. */
#pragma once

#include "compile/machine/step/fields.h"

/* Starts as {.store = store}. */
typedef struct {
    terms *store;
    word_list field_terms; /* of the state in hand */
    word_list run_starts;
    word_list named_sets, old_names;
} renamer;

bool rename_applies(const residual_set *rules);
void renamer_free(renamer *self);

/* Takes a state in hand. */
bool rename_read(renamer *self, const field_table *fields, packed_state state);

/* Sets run_starts to where each run of alike symbols begins, and then to the number of symbols. */
bool rename_find_runs(renamer *self);

/* Renames the state in hand. */
bool rename_state(renamer *self);
