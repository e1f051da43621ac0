/* Reads the text form of an outcome. */
#pragma once

#include "outcome/form.h"

typedef struct outcome_reader outcome_reader;

/* The form outlives the reader. */
outcome_reader *outcome_reader_new(const outcome_form *form);
void outcome_reader_free(outcome_reader *reader);

/* As space_read. A blocked cell may come back filled, but a free one never empty. */
bool outcome_read(outcome_reader *reader, const source *typed, outcome *item);
