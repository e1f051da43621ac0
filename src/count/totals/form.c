#include "count/totals/form.h"

#include "count/costs.h"

#include <math.h>

bool form_begin(ways_context *ctx, totals_form *form, const problem *question) {
    form->kind = SHORTCUT_NOTHING;
    form->cells = form->degree = form->wholes = 0;
    form->symbols = form->flat = 0;
    form->denominator = 1;
    form->lines = form->states = form->choices = 1;
    form->polynomial.count = form->picks.count = form->legs.count = form->ranges.count = form->groups.count =
        0;
    form->checks.count = form->gains.count = form->routes.points.count = 0;
    return conditions_begin(ctx, &form->conditions, question);
}

void form_free(ways_context *ctx, totals_form *form) {
    LIST_FREE(ctx, &form->polynomial, &form->picks, &form->legs, &form->ranges);
    LIST_FREE(ctx, &form->groups, &form->checks, &form->gains, &form->routes.points);
    conditions_free(&form->conditions);
}

double form_sweep_seconds(const totals_form *form, double limbs) {
    double steps = form->states * form->choices;
    if (form->kind == SHORTCUT_OBSTACLES)
        return form->lines * (SWEEP_LINE_SECONDS +
                              form->states * (limbs > 1 ? limbs * PATHS_ADD_SECONDS : PATHS_LANE_SECONDS));
    return form->lines * (SWEEP_LINE_SECONDS + steps * limbs * SWEEP_LIMB_SECONDS) +
           steps * SWEEP_FIND_SECONDS;
}

double form_rival_seconds(const totals_form *form, double limbs) {
    enum { SQUARINGS = 40, WHOLE_PRODUCT_STEPS = 20 };
    double products = form->states * form->states * (form->choices + SQUARINGS) *
                      (limbs > 1 ? WHOLE_PRODUCT_STEPS * limbs : 1);
    double jump =
        FAR_JUMP_SECONDS + form->states * form->choices * FAR_FIND_SECONDS + products * FAR_ADD_SECONDS;
    double sweep = form_sweep_seconds(form, limbs);
    return MIN(sweep, jump * (1 + (double)form->routes.points.count));
}
