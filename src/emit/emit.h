/* Writes a standalone program that reads a model's input and prints its answer. */
#pragma once

#include "base/modular.h"
#include "lang/binding.h"

typedef enum { EMIT_C, EMIT_PYTHON, EMIT_CPP } emit_language;

typedef struct {
    emit_language language;
    const uint64_t *modulus; /* instead of the model's: a modulus or EXACT; NULL for the model's */
} emit_options;

/* Adds the program to `out`. `given` has a binding for each parameter. Those with a value become constants;
 * the program reads the others: first the undeclared ones, then the model's input. If no family of programs
 * covers the model, that is WAYS_LIMIT, with what is in the way. */
bool emit_program(ways_context *ctx, const model *parsed, const binding *given, const emit_options *options,
                  text *out);
