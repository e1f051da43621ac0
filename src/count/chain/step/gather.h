/* Fills slots of lanes from other slots, as the lanes of one run of stages become the rows of the next. */
#pragma once

#include "base/memory.h"
#include "kernel/add.h"

/* Copies number places[k] of `from` to number k of `to`; either has 64-bit numbers if it is wide. */
void gather_numbers(void *to, bool to_wide, const void *from, bool from_wide, const uint32_t *places,
                    size_t count);

typedef struct gather_move gather_move;

/* The moves that fill some consecutive slots. Starts as {0}. */
typedef LIST(gather_move) gathering;

/* Slot k is to get the numbers at places[k * LANES] and on, of which only the first `lanes` matter. The
 * places must outlive the plan. */
bool gather_plan(ways_context *ctx, const uint32_t *places, size_t slots, size_t lanes, gathering *plan);

void gather_run(const gathering *plan, const add_kernel *kernel, bool wide, void *to, const void *slots);
