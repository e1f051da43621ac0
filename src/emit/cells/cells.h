/* The family for sequences and boards that have a scheme (scheme/scheme.h). */
#pragma once

#include "emit/program.h"

bool emit_cells(program *code);
