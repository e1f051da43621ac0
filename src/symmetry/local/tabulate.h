/* Turns a local expression into clauses, by trying every filling of its cells with the direct evaluator. */
#pragma once

#include "symmetry/local/form.h"

/* A rule, or the inside of a total. */
typedef struct {
    const lowered_rule *checked;
    const int64_t *loops;
    uint32_t role;
    bool forbidden;
} tabulated;

/* The form has its cells. False after a failure, and also if it is then unfit. */
bool tabulate_places(local_form *form, tabulated what);
