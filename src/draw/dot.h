/* An outcome of a graph model, in Graphviz's language. */
#pragma once

#include "outcome/form.h"

/* Appends one whole graph. WAYS_LIMIT if it is too large to draw. */
bool dot_draw(const outcome_form *form, const outcome *item, text *out);
