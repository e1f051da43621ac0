/* The compiler's terms in words. The sweep stands between two lines. */
#pragma once

#include "compile/machine/inspect.h"
#include "explain/states/labels.h"

typedef struct {
    phrasebook *book;
    const line_trellis *lines;
    const terms *store;
    const feed *family; /* whose template is being told */
    int budget;         /* how many more terms may be told before the rest becomes "..." */
    bool past;          /* totals are told of the filled cells instead */
} wording;

const char *tell_number(wording *self, term t);

/* That the condition must hold, or must not. */
const char *tell_condition(wording *self, term t, bool holds);

/* The symbols in a set, or outside it: "1 or 2", or "not 3", whichever is shorter. */
const char *tell_allowed(const wording *self, uint32_t set, bool inside);

/* The pattern that a feed reads. */
const char *tell_pattern(const line_trellis *lines, uint32_t which);
