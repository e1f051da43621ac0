/* The count of paths on a very long map whose lines repeat. */
#pragma once

#include "count/method.h"
#include "count/routes/map/view.h"

/* The problem has cells. If the plan does not apply, *obstacle may tell what keeps the lines from repeating.
 */
bool paths_far_plan(const paths_view *view, const count_options *options, count_plan *plan, span *obstacle);

/* The plan applies. *seen gets the marks of all the cells. */
bool paths_count_far(const paths_view *view, const count_options *options, mpz_t answer, unsigned *seen);
