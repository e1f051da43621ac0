/* Spellings that are valid here, but mean something else in the regular expressions of Perl or POSIX. */
#pragma once

#include "base/message.h"

/* The texts are constants. `meaning` is NULL if there is no habit. */
typedef struct {
    span where;
    const char *meaning; /* what it is here, as in "is just that character" */
    const char *advice;
} regex_habit;

/* Each judges the start of `rest`, which runs to the end of the pattern. */

/* `\d`, `\b`, `\1` and the like. */
regex_habit habit_of_escape(span rest);

/* `[:digit:]` and the like. */
regex_habit habit_of_class(span rest);

/* A space where the space is a symbol. */
regex_habit habit_of_space(span rest);

/* The `?` or `+` that makes a repeat lazy or possessive; `rest` follows a repeat. */
regex_habit habit_of_repeat(span rest);
