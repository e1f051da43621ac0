/* Counts the branches of a search on all threads. */
#pragma once

#include "base/ledger.h"
#include "count/search/branches.h"

typedef struct {
    const search_form *form;
    const item_order *ranked; /* if it is empty, the plain search runs */
    const branch_list *branches;
    int threads;
    double most_steps;
    ledger *book;     /* keeps the counts of finished branches; or NULL */
    uint64_t modulus; /* they are filed under it, but the count is exact */
} search_task;

/* Returns false, without a failure, if it has run out of steps. */
bool crew_count(const search_task *task, mpz_t total);
