#include "count/eliminate/sparse/choice.h"

#include "count/costs.h"

enum { SMALL_TABLE = 256, MOST_STATES = 1 << 29 };

double schedule_seconds(const schedule *plan) {
    double products = plan->work * ELIMINATE_PRODUCT_SECONDS,
           joins = (double)plan->tree.nodes.count * ELIMINATE_JOIN_SECONDS;
    return plan->peak < MOST_NUMBERS ? products + joins : INFINITY;
}

/* The probe gets a share of the time of the dense tables. */
static bool try_sparse(const schedule *plan, double dense_seconds, sparse_choice *sparse) {
    if (plan->tree.largest <= SMALL_TABLE || !sparse_course_make(plan, &sparse->course) ||
        !sparse->course.applies)
        return context_ok(plan->net.ctx);
    double each = SPARSE_SECONDS + SPARSE_WORD_SECONDS * (double)sparse->course.words;
    double trial = fmin(dense_seconds * ELIMINATE_TRIAL_SHARE, LAST_TRIAL_SECONDS / 2);
    if (!sparse_probe(plan, &sparse->course, trial / each, &sparse->size))
        return false;
    sparse->seconds = sparse->size.transitions * each;
    if (sparse->size.states < MOST_STATES)
        sparse->expected = sparse->seconds * (sparse->size.guessed ? SPARSE_DOUBT : 1);
    return true;
}

bool schedule_improve(schedule *plan, double repeats, sparse_choice *sparse) {
    sparse->expected = INFINITY;
    if (!schedule_refine(plan, repeats, FIRST_SEARCH_SECONDS))
        return false;
    double seconds = repeats * schedule_seconds(plan);
    return seconds < BRIEF_TABLES_SECONDS ||
           (try_sparse(plan, seconds, sparse) &&
            schedule_refine(
                plan, repeats,
                fmin(repeats * sparse->expected * ELIMINATE_TRIAL_SHARE, LONGEST_SEARCH_SECONDS)));
}
