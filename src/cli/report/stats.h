/* What `--stats` tells on standard error. */
#pragma once

#include "ways.h"

void stats_begin(ways_context *ctx);

/* Does nothing unless they were begun. `counts` says whether the command is one that runs methods. */
void stats_report(const ways_context *ctx, bool counts);
