/* A shortcut is what a method does in place of the lesson's DP: its formula, why that holds, and a table. A
 * formula is written with capital letters, whose values are told for the user's input and for the sample. */
#pragma once

#include "count/solve/solve.h"
#include "explain/lesson.h"

/* Tells the shortcut of the plan's method. With values missing, it tells one that a large example has. */
void lesson_of_shortcut(lesson *told, const solve_options *wanted);
