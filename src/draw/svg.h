/* Draws outcomes side by side on one SVG sheet. */
#pragma once

#include "draw/scene.h"

/* The drawings wait here until their number, and so their arrangement, is known. Starts as {.drawings.ctx =
 * ctx}. */
typedef struct {
    text drawings;
    LIST(size_t) ends;
} svg_sheet;

/* The scene is showing the outcome. */
bool svg_add(svg_sheet *page, const scene *view, const outcome *item);

bool svg_write(const svg_sheet *page, const scene *view, text *out);
void svg_free(svg_sheet *page);
