#include "count/totals/totals.h"

bool totals_plan(count_attempt *attempt) {
    return context_ok(attempt->ctx);
}

count_ending totals_run(count_attempt *attempt, measured *found) {
    (void)attempt, (void)found;
    return RUN_DECLINED;
}

void totals_release(count_attempt *attempt) {
    (void)attempt;
}
