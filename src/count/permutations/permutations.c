#include "count/permutations/permutations.h"

bool permutations_plan(count_attempt *attempt) {
    return context_ok(attempt->ctx);
}

count_ending permutations_run(count_attempt *attempt, measured *found) {
    (void)attempt, (void)found;
    return RUN_DECLINED;
}

void permutations_release(count_attempt *attempt) {
    (void)attempt;
}
