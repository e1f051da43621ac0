#pragma once

#include "emit/program.h"

/* The family for sequences and boards that have a scheme (scheme/scheme.h). */
bool emit_cells(program *code);
