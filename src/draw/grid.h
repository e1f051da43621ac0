/* Draws outcomes in the characters of a terminal. */
#pragma once

#include "draw/scene.h"

/* The scene is showing the outcome. */
bool grid_draw(const scene *view, const outcome *item, bool coloured, text *out);

/* A line that says what the initials stand for, if the scene uses them. */
void grid_legend(const scene *view, text *out);
