/* A formula as people and other programs read it. */
#pragma once

#include "count/series/formula.h"

typedef enum {
    FORMULA_TEXT,
    FORMULA_JSON,
    FORMULA_LATEX,
    FORMULA_GP,
    FORMULA_MATHEMATICA,
    FORMULA_OEIS
} formula_format;

/* Whole lines. A failure is left in the text's context. */
void formula_write(const formula *found, formula_format format, text *out);
