/* The family for `paths` over a map. */
#pragma once

#include "emit/program.h"

bool emit_routes(program *code);
