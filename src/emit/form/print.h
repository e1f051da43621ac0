/* What the printers share. */
#pragma once

#include "emit/form/syntax.h"

enum { LINE_WIDTH = 100 };

/* An indented line, and its remark unless that is NULL. */
void print_line(form *tree, const char *remark, const char *format, ...) PRINTF_LIKE(3, 4);

/* Wrapped. NULL is no comment. */
void print_comment(form *tree, const char *words);

/* In the language of the variant, in brackets unless it binds at least so tightly. `special` spells what
 * differs between the languages, or gives NULL. */
typedef const char *speller(form *tree, const form_node *node);
const char *print_expression(form *tree, speller *special, const form_node *node, int level);

/* The node and its later siblings, with commas. */
const char *print_list(form *tree, speller *special, const form_node *node);

/* A constant's items between `start` and `end`, on as many lines as they need. */
void print_items(form *tree, speller *special, const char *start, const form_node *items, const char *end);

static inline bool print_runs_down(const form_node *step) {
    return step->kind == FORM_INTEGER ? step->number < 0 : form_is(step, FORM_UNARY, "-");
}
