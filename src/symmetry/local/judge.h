/* What the packed totals of a local form say of an outcome that obeys its clauses. */
#pragma once

#include "symmetry/local/form.h"

typedef struct {
    bool accepted, faulty;
    int64_t goal, statistic; /* 0 if there is none, or it is not accepted */
} judgement;

/* Of the outcome as it is, or after the renaming_generate of that number unless it is SIZE_MAX. */
bool local_form_judge(local_form *form, int64_t packed, size_t renamed, judgement *found);
