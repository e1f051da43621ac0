/* Runs passes over the counts. A panel is copied into slots that stay in the cache, its program is run, and
 * the result is written back transposed into the very patches that were read. So a pass goes over memory
 * once, and needs no second copy of it. */
#pragma once

#include "count/split/engine/pool.h"

/* Moves the counts on. After each whole line they are in the table that they began in. */
bool engine_pass(pass_engine *engine, pass *half, count_vector *counts);

/* Accounts for a pass whose work a restored block already holds. */
void engine_skip(pass_engine *engine, const pass *half, count_vector *counts);

/* Makes `branch` the counts after the pass, and keeps the old ones. Once in each sweep. */
bool engine_branch(pass_engine *engine, pass *half, count_vector *counts, count_vector *branch);
