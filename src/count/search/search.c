#include "count/search/search.h"

bool search_plan(count_attempt *attempt) {
    return context_ok(attempt->ctx);
}

count_ending search_run(count_attempt *attempt, measured *found) {
    (void)attempt, (void)found;
    return RUN_DECLINED;
}

void search_release(count_attempt *attempt) {
    (void)attempt;
}
