#include "outcome/best.h"

#include "count/solve/solve.h"

#include <assert.h>
#include <inttypes.h>

static bool find_best(const outcome_form *form, best_value *best) {
    solution found;
    mpq_init(found.number);
    best->known = solve_goal(form->ctx, form->question, &(solve_options){{.modulus = EXACT}, -1}, &found);
    assert(!best->known || found.kind == ANSWER_FRACTION); /* the outcome in hand is one */
    best->number = mpz_get_si(mpq_numref(found.number));
    mpq_clear(found.number);
    return best->known;
}

bool best_check(const outcome_form *form, best_value *best, const mpq_t own) {
    const goal_form *goal = &form->question->model->goal;
    int64_t number = mpz_get_si(mpq_numref(own));
    return (best->known || find_best(form, best)) &&
           (number == best->number ||
            fail_at(form->ctx, WAYS_REJECTED, goal->where,
                    "the outcome obeys the rules, but is not best: its value is %" PRId64
                    ", and the %s is %" PRId64,
                    number, goal->kind == GOAL_MAXIMIZE ? "maximum" : "minimum", best->number));
}
