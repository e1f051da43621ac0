#pragma once

#include "emit/program.h"

/* The family of programs for a `graph` with symbols. */
bool emit_graph(program *code);
