/* Tells why a list of cells is not a path of the problem. */
#pragma once

#include "count/routes/map/view.h"
#include "outcome/best.h"

/* As space_check. The path has at least one cell, and its cells may be any numbers. */
bool check_route(const paths_view *view, const cell_list *path);

/* The same for routes of any kind, with their rules and their goal. */
bool check_any_route(const outcome_form *form, best_value *best, const outcome *item);
