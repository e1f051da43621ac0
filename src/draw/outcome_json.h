/* An outcome as a JSON object on one line. */
#ifndef WAYS_DRAW_OUTCOME_JSON_H
#define WAYS_DRAW_OUTCOME_JSON_H

#include "base/text/json.h"
#include "outcome/form.h"

bool outcome_json(const outcome_form *form, const outcome *item, json_writer *json);

#endif
