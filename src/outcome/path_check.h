/* Tells why a list of cells is not a path of the problem. */
#ifndef WAYS_OUTCOME_PATH_CHECK_H
#define WAYS_OUTCOME_PATH_CHECK_H

#include "count/routes/map/view.h"

/* As path_space_check. */
bool path_check(const paths_view *view, const cell_list *path);

#endif
