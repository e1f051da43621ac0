/* The part of a lesson that tells how `count` or `solve` would go about it. */
#pragma once

#include "count/solve/solve.h"
#include "explain/lesson.h"

/* Sets the lesson's plan if every value is given, so that the lesson can follow it. A refusal is no failure.
 */
bool method_choose(lesson *told, const solve_options *wanted);
bool method_tell(lesson *told);
