/* A chain's step as vector additions, with the parts that are alike side by side in the lanes. */
#pragma once

#include "count/chain/stages.h"

typedef struct lane_plan lane_plan;

/* The chain has a modulus. Sets *plan to NULL if a step would take more than about `most_cycles`. */
bool lane_plan_new(ways_context *ctx, const chain *links, double most_cycles, lane_plan **plan);
void lanes_free(ways_context *ctx, lane_plan *plan);

/* `again` says that the state is as the plan's last step left it, which saves reading it. */
void lanes_step(lane_plan *plan, uint64_t *state, bool again);
