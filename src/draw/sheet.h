/* Writes a run of outcomes as text, as one JSON array, as grids for a terminal, as one SVG sheet, or as
 * graphs in DOT. */
#pragma once

#include "outcome/space.h"

typedef enum { SHEET_TEXT, SHEET_JSON, SHEET_GRID, SHEET_COLOUR_GRID, SHEET_SVG, SHEET_DOT } sheet_format;

typedef struct sheet sheet;

/* Fails unless the model's outcomes can be written in the format. */
bool sheet_check_format(ways_context *ctx, const model *parsed, sheet_format format);

/* The space and the text outlive the sheet, and have one context. */
sheet *sheet_new(space *all, sheet_format format, text *out);
void sheet_free(sheet *page);

/* Both append to the text, which the caller may print and clear between calls. An SVG sheet comes all at once
 * from sheet_end; one that would be too large to look at is WAYS_LIMIT. */
bool sheet_add(sheet *page, const outcome *item);
bool sheet_end(sheet *page);
