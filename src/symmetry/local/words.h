/* A pattern that matches only a few words, as a list of them. */
#pragma once

#include "lang/problem.h"

/* Adds the words to an empty table. False, perhaps without a failure, if they are many or long, or if it has
 * an anchor. */
bool pattern_words(ways_context *ctx, const problem *question, const expr *pattern, const int64_t *loops,
                   intern_table *words);
