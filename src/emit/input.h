/* How main begins: it reads the model's input, case by case. */
#pragma once

#include "emit/expression.h"

/* Reads and declares the parameters, opens the loop over the cases, and sets MOD if the input decides it.
 * What is written before this runs once for all cases. The map `streamed`, which is the last input or
 * SIZE_MAX, is left unread. A graph's PARAMETER_EDGES and PARAMETER_VERTEX are not declared: a family that
 * has them fills in code->parameters and code->shapes. */
void emit_read_input(program *code, size_t streamed);

/* A call that reads the next character of the array, which is at this place in a row of this length. */
snippet emit_read_character(program *code, size_t parameter_index, const char *at, const char *length);

/* Works out a size, and stops the program unless it is from 0 to LARGEST_SIDE. */
snippet emit_size(program *code, const expr *size, const char *wish);

/* The names of what the program reads, in order. */
const char *emit_input_names(program *code);
