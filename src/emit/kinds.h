/* The kinds of program that emit.c chooses between. Each writes every part but the first lines of the
 * opening. Those that may not apply return false, without a failure and before they write anything. */
#pragma once

#include "compile/repeat/zones.h"
#include "emit/input.h"

/* Cell by cell over a map. */
bool emit_paths(program *code);

/* Powers of a matrix over named states. It does not apply if they are many. */
bool emit_matrix(program *code, const problem *question, size_t length, const growth *grows);

/* The proved recurrence. It fails, with the rule to blame, if the states are not finitely many. */
bool emit_recurrence(program *code, size_t length);

/* A table of the last cells and the running totals. It applies to some sequences; if it does not, what it has
 * written is of no use. */
bool emit_totals(program *code, const problem *question);
