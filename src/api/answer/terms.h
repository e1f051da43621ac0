/* Runs through the cases and the ranges of a query, and hands on each term. */
#pragma once

#include "api/answer/value.h"
#include "draw/sheet.h"

typedef struct {
    ways_question question;
    bool whole;      /* for the calls that give an mpz_t: `digits` is ignored, and a fraction is a failure */
    bool needs_text; /* a term without an answer is a failure, unless the model says `otherwise` */
    bool fills_gaps; /* a statistic also has the values that it skips from 0 on, each with the count 0 */
    sheet_format shown; /* how the outcome of WAYS_SHOW is drawn */
    ways_term_callback *callback;
    void *user;
} term_request;

bool terms_answer(const ways_query *query, const term_request *request);

static inline bool query_has_many_terms(const ways_query *query) {
    return query->ranges.count || query->first_case || query->parsed->statistic;
}
