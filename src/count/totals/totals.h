/* The method `totals`: formulas for rules that see only totals, for walks between walls, and for routes past
 * few obstacles. form.h tells what it has recognised. Sessions leave out what changes.h, extremes.h and
 * marks/ serve.
 *
 * Binomials work for any modulus, since each of its prime powers is taken out of the factorials. Counts share
 * one table of those, which is made once single binomials have cost as much. The coefficients of Q = P^n
 * follow from P Q' = n P' Q, which divides. So where the modulus has a small factor, P is squared instead,
 * and generating functions are multiplied by binomial convolution. An exact answer with few terms is worked
 * out in whole numbers, and any other is joined from its residues. */
#pragma once

#include "count/method.h"
#include "count/totals/form.h"

bool totals_plan(count_attempt *attempt);
count_ending totals_run(count_attempt *attempt, measured *found);
void totals_release(count_attempt *attempt);

/* Answers problems of one model in turn, and keeps its factorials and series between them. */
typedef struct totals_session totals_session;

/* NULL if the model is of no kind that it serves, and on a failure. */
totals_session *totals_session_new(ways_context *ctx, const model *parsed);
void totals_session_free(totals_session *session);

typedef struct {
    bool applies;
    double seconds; /* for this problem alone */
    double next_size,
        next_target;     /* for each of many that differ from it in their sizes, or only in a target */
    double sweep, rival; /* what a sweep would take, and the best of the other methods */
    double bytes;
} totals_quote;

/* Reads a problem, which must outlive the calls below. False only on a failure. */
bool totals_consider(totals_session *session, const problem *question, const measure *how, bool forced,
                     totals_quote *quote);

/* For the last problem, if its quote applies. Weights are whole, without the form's denominator. */
const totals_form *totals_form_of(const totals_session *session);
count_ending totals_answer(totals_session *session, mpz_t answer);
