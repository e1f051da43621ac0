/* The family for counts whose only unknown is a length along which the steps repeat: powers of a matrix over
 * named states, or the proved recurrence. It also serves routes along a strip. */
#pragma once

#include "emit/program.h"

bool emit_length(program *code);
