/* Counts a large board with few marks (form.h) from small boards under the same rules. */
#pragma once

#include "algebra/integers.h"
#include "count/method.h"
#include "count/totals/marks/form.h"

/* These two are as in method.h, and keep nothing. The first tells whether it applies. */
bool marks_plan(count_attempt *attempt);
count_ending marks_run(const count_attempt *attempt, measured *found);

/* Starts as {0}, and serves problems that differ only in their sides. */
typedef struct {
    marks_form form;
    integers differences; /* of the counts at the least sides, of each order along the rows and the columns */
} marks_table;

/* Sets *known, and if so the answer, if the table pays over about so many problems like this one. */
bool marks_term(ways_context *ctx, marks_table *table, const problem *question, double problems,
                uint64_t modulus, mpz_t answer, bool *known);
void marks_free(ways_context *ctx, marks_table *table);
