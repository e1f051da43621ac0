/* Many cases of a small model differ only in their length and in the numbers that their rules name. One
 * problem then serves them all in turn. */
#pragma once

#include "lang/problem.h"

/* Whether no parameter changes a problem's symbols or its lists of rules. */
bool model_is_renewable(const model *parsed);

/* Makes a problem of such a model what problem_new would give. After a failure it can only be freed. */
bool problem_renew(ways_context *ctx, problem *question, const binding *given);
