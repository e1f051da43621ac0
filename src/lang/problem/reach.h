/* Whether a rule names a cell that is off the board wherever it is checked, whatever the board's size. */
#pragma once

#include "lang/problem.h"

/* True only if that is proved. */
bool rule_applies_nowhere(const model *parsed, const rule *tested);
