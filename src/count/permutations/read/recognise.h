/* Finds which shortcut, if any, counts a problem. */
#pragma once

#include "count/permutations/form.h"

/* The form serves the rules and the chosen duties, of which none is a score. Free it in any case. False only
 * on a failure. */
bool permutation_recognise(ways_context *ctx, const problem *question, const duty_choice *choice,
                           permutation_form *form, bool *found);

/* Sets a value for each read of a rule that sees only the form's totals. */
void permutation_substitute(const permutation_form *form, const duty *closing, int64_t tally,
                            substitution *values);
