/* The steps from the form's text to a program. */
#pragma once

#include "emit/form/syntax.h"

/* Gives a block of definitions. The comments that begin the first text go to the opening. */
form_node *form_parse(form *tree, const char *written);

/* Writes out the macros, brings in the helpers, drops what is not used, finds the globals and spells the
 * names. */
void form_link(form *tree);

void form_print_c(form *tree);
void form_print_python(form *tree);
