/* Takes a rule or a total of a sequence apart into its terms, however its places and `for`s are nested. The
 * innermost of them comes as a run, so that a visitor can deal with many terms at once. */
#pragma once

#include "lower/segments/linear.h"

/* It lowers run->reach to the further terms that it has dealt with. False ends the visits. */
typedef bool run_visitor(void *job, const lowered_rule *term, linear_run *run);

typedef struct {
    ways_context *ctx;
    const problem *question;
    run_visitor *visit;
    void *job;
} term_reader;

/* Both return false if the visitor does, or a `for` faults. Terms that name missing cells are visited too.
 * The rule holds if all the terms are true; or with `forbidden`, if none is. */
bool terms_of_rule(term_reader reader, const lowered_rule *checked, const int64_t *loops, bool forbidden);

/* The total is the sum of its terms: of their values if they are `valued`, else of their truths. */
bool terms_of_total(term_reader reader, const lowered *total, const int64_t *loops);

/* Whether it is `places`, `total`, or `sum` with a `for`. */
bool is_sum_of_terms(const lowered *node);

/* Where an index points, throughout the reach. False on a fault, or if a ring would wrap it. */
bool term_index(linear_run *run, const lowered *index, linear *found, bool *exists);
