/* The family of programs for a `graph` with symbols. */
#pragma once

#include "emit/program.h"

bool emit_graph(program *code);
