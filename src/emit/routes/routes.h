#pragma once

#include "emit/program.h"

/* The family for `paths` over a map. */
bool emit_routes(program *code);
