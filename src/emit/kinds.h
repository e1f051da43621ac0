/* The kinds of program that emit.c chooses between. Each writes every part but the first lines of the
 * opening. Those that may not apply return false, without a failure and before they write anything. */
#pragma once

#include "compile/repeat/zones.h"
#include "emit/expression.h"

/* Cell by cell over a map. */
bool emit_paths(program *code);

/* Powers of a matrix over named states. It does not apply if they are many. */
bool emit_matrix(program *code, const problem *question, size_t length, const growth *grows);

/* The proved recurrence. It fails, with the rule to blame, if the states are not finitely many. */
bool emit_recurrence(program *code, size_t length);

/* A table of the last cells and the running totals. It applies to some sequences; if it does not, what it has
 * written is of no use. */
bool emit_totals(program *code, const problem *question);

/* In input.c, the frame of every main function: it reads the input, case by case, and prints the answer. */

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
