/* The frame of an emitted program's main function: it reads the input, case by case, and prints the answer.
 */
#pragma once

#include "emit/expression.h"

/* Reads and declares the parameters, and sets MOD if the input decides it. The array `streamed`, which is the
 * last input or SIZE_MAX, is left unread. */
void emit_read_input(program *code, size_t streamed);

/* The variable of a parameter that has been read. One that was given is declared here. */
snippet emit_integer_parameter(program *code, size_t parameter_index);

/* Prints the count, and ends the case. */
void emit_print_answer(program *code, const char *count);

/* The expression that reads one character of the array in C, or a row of `length` in Python. */
const char *emit_read_characters(program *code, size_t parameter_index, const char *length);

/* The names of what the program reads, in order. */
const char *emit_input_names(program *code);
