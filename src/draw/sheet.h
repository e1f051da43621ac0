/* Writes a run of outcomes as text, as one JSON array, as grids for a terminal, or as one SVG sheet. */
#pragma once

#include "outcome/space.h"

typedef enum { SHEET_TEXT, SHEET_JSON, SHEET_GRID, SHEET_COLOUR_GRID, SHEET_SVG } sheet_format;

typedef struct sheet sheet;

/* The space and the text outlive the sheet, and have one context. */
sheet *sheet_new(space *all, sheet_format format, text *out);
void sheet_free(sheet *page);

/* Both append to the text, which the caller may print and clear between calls. An SVG sheet comes all at once
 * from sheet_end; one that would be too large to look at is WAYS_LIMIT. */
bool sheet_add(sheet *page, const outcome *item);
bool sheet_end(sheet *page);
