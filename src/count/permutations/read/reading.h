/* What the readers of the shortcuts share. Each returns whether it has filled in the form; a failure is told
 * by the context. */
#pragma once

#include "count/permutations/form.h"
#include "lower/segments/terms.h"

typedef struct {
    ways_context *ctx;
    const problem *question;
    LIST(duty) rules; /* all but those that forbid repeats, or see only the totals */
    permutation_form *form;
} form_reading;

/* Visits the terms of the rules, and first sets *forbidden for each rule. */
static inline bool reading_visit_rules(const form_reading *reading, run_visitor *visit, void *job,
                                       bool *forbidden) {
    for (size_t k = 0; k < reading->rules.count; k++) {
        const duty *own = &reading->rules.at[k];
        *forbidden = own->forbidden;
        if (!terms_of_rule((term_reader){reading->ctx, reading->question, visit, job}, own->checked,
                           own->loops, own->forbidden))
            return false;
    }
    return true;
}

static inline bool reading_visit_total(const form_reading *reading, size_t total, run_visitor *visit,
                                       void *job) {
    const tallied_total *own = &reading->form->totals[total];
    return terms_of_total((term_reader){reading->ctx, reading->question, visit, job}, own->node, own->loops);
}
