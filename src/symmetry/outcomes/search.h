/* Decides a symmetry by going through all the outcomes, whatever the rules are. */
#pragma once

#include "symmetry/group/motions.h"

/* Is shown the first outcome of each class, by its goal and its statistic; they are 0 if there is none. */
typedef bool class_visitor(void *job, int64_t goal, int64_t statistic);

/* Fails with WAYS_INVALID and an example if the symmetry does not hold, and with WAYS_LIMIT if there are too
 * many outcomes and none of a sample is an example. `visit` may be NULL. */
bool search_classes(ways_context *ctx, const motion_group *group, class_visitor *visit, void *job);
