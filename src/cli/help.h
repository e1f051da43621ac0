/* What the program says about itself. */
#pragma once

#include "arguments.h"

/* COMMAND_NONE gives the overview. */
void help_print(command topic);
ways_status help_print_version(ways_context *ctx);

/* The built-in models, or the text of one. */
ways_status help_print_models(ways_context *ctx, const char *name);
