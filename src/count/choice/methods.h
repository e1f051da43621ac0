/* The table of methods, and the steps of an attempt by any of them. */
#pragma once

#include "count/method.h"

const char *method_name(count_method method);

/* Whether the model keeps the method out, whatever its sizes. */
bool method_is_ruled_out(count_method method, const problem *question);

/* An attempt that has no method yet. */
count_attempt attempt_at(ways_context *ctx, const problem *question, const count_options *options,
                         measure how);

/* Makes `attempt` one by this method, on the same question and in the same direction as `like`, which is
 * another attempt. The second also plans it. */
void attempt_turn_to(count_method method, const count_attempt *like, count_attempt *attempt);
bool attempt_plan_by(count_method method, const count_attempt *like, count_attempt *attempt);

/* Looks further than a choice can afford to, for the user who asks what the plan will take. */
bool attempt_foretell(count_attempt *attempt);

count_ending attempt_run(count_attempt *attempt, measured *found);
void attempt_release(count_attempt *attempt);

/* Records that the method which the user has forced does not apply, and returns false. */
bool attempt_refuse(const count_attempt *attempt);
