/* What one integer parameter does in a model, for the methods that share work as it varies. */
#pragma once

#include "lower/lowered.h"

typedef struct {
    bool in_sizes, in_places, in_moves;
    span setting; /* if it has a source: where it changes the symbols, a tile, a pattern or a `for` */
    /* The only rule that it enters, if that is checked once and the parameter only bounds its one total. */
    const rule_form *target;
} parameter_roles;

parameter_roles parameter_roles_of(const model *parsed, size_t parameter_index);

/* The degree of a size as a polynomial in the parameter; 2 if that is more, or if it is no polynomial. */
int parameter_degree(const model *parsed, const binding *given, const lowered *size, size_t parameter_index);
