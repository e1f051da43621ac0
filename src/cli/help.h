/* What the program says about itself. */
#pragma once

#include "arguments.h"

/* Answers --help, --version or `models`. A failure to write shows when the output is closed. */
bool help_answer(ways_context *ctx);
