/* An outcome as a JSON object on one line. */
#pragma once

#include "base/text/json.h"
#include "outcome/form.h"

bool outcome_json(const outcome_form *form, const outcome *item, json_writer *json);
