#include "count/search/search.h"

#include "base/threads.h"
#include "count/costs.h"
#include "count/search/crew.h"
#include "count/search/motions.h"
#include "count/search/probe.h"

#include <math.h>

enum { FEWEST_BRANCHES = 1 << 6, MOST_BRANCHES = 1 << 14, SEVERAL_TOTALS = 4 };

typedef struct {
    search_form form;
    branch_list branches;
    item_order ranked;
    search_cost cost;
} kept_search;

bool search_goes_first(const problem *question) {
    for (size_t k = 0; k < question->pieces.count; k++) {
        const attack_list *attacks = &question->pieces.at[k].attacks;
        for (size_t leap = 0; leap < attacks->count; leap++)
            if (attacks->at[leap].slides && attacks->at[leap].down && attacks->at[leap].right)
                return true;
    }
    return false;
}

/* How many totals over long stretches a sweep would keep for the rule. */
static double totals_kept(const problem *question, const lowered_rule *checked) {
    double totals = 0;
    for (size_t k = 0; k < checked->read_count; k++) {
        const lowered *read = checked->reads[k];
        bool whole = read->area && read->area->shape == AREA_WHOLE;
        bool down_a_line = read->area && read->kind == LOWERED_FOLD && read->area->shape == AREA_RECTANGLE &&
                           read->area->spreads[AXIS_ROWS] == SPREAD_FIXED;
        if (whole || down_a_line || read->inner)
            totals += down_a_line && read->uses & USES_COLUMN ? (double)question->columns : 1;
    }
    return totals;
}

bool search_suits(const problem *question) {
    double cells = (double)question->rows * (double)question->columns, totals = 0;
    if (cells > MOST_OPTIONS || question->rules.count > MOST_OPTIONS || question->model->on_graph)
        return false;
    for (size_t k = 0; k < question->rules.count; k++)
        totals += totals_kept(question, rule_lowered(question->rules.at[k].form));
    return search_goes_first(question) || totals >= SEVERAL_TOTALS ||
           (double)question->rules.count >= cells * (cells - 1) / 2;
}

static int threads_for(const ways_context *ctx, double seconds) {
    return seconds < 4 * THREAD_SECONDS ? 1 : (int)fmin(threads_allowed(ctx), seconds / (2 * THREAD_SECONDS));
}

/* A first look shows whether symmetries and a better estimate are worth their time. */
static bool prepare(kept_search *kept, double ceiling) {
    const search_form *form = &kept->form;
    bool ok = branches_begin(form, &kept->branches) &&
              probe_orders(form, &kept->branches, ceiling * BACKTRACK_MOST_FOLDING, false, &kept->ranked,
                           &kept->cost);
    double seconds = kept->cost.seconds;
    if (!ok || isinf(seconds) ||
        (seconds < 4 * BACKTRACK_BRIEF_SECONDS && search_goes_first(form->source.question)))
        return ok;
    word_list images = {0};
    ok = search_find_motions(form, fmin(fmin(seconds, ceiling) * BACKTRACK_PLAN_SHARE, LAST_TRIAL_SECONDS),
                             &images) &&
         branches_fold(form, &images, &kept->branches) &&
         ((!images.count && seconds > ceiling * BACKTRACK_DOUBT) ||
          probe_orders(form, &kept->branches, ceiling, true, &kept->ranked, &kept->cost));
    LIST_FREE(form->source.ctx, &images);
    return ok;
}

static bool only_counts(const measure *how) {
    const duty_choice *duties = &how->duties;
    return measure_is_count(how) && !how->tallied && !duties->weights && !duties->score &&
           !duties->statistic && !duties->averaged && !duties->left_out_count;
}

bool search_plan_within(count_attempt *attempt, double ceiling, double allowance) {
    ways_context *ctx = attempt->ctx;
    if (!only_counts(&attempt->measure))
        return true;
    kept_search *kept = attempt->kept = memory_new(ctx, 1, sizeof *kept);
    if (!kept)
        return false;
    if (!search_form_open(ctx, attempt->question, allowance, &kept->form) || !prepare(kept, ceiling)) {
        attempt->obstacle = kept->form.source.obstacle;
        attempt->plan.at_least = kept->form.source.short_of_time;
        return context_ok(ctx);
    }
    attempt->plan.applies = kept->cost.seconds <= ceiling;
    attempt->obstacle = attempt->plan.applies ? NULL : "it would take years";
    attempt->plan.states = kept->cost.steps;
    attempt->plan.seconds =
        kept->cost.seconds / (attempt->plan.applies ? threads_for(ctx, kept->cost.seconds) : 1);
    attempt->plan.bytes = 2.0 * (double)(kept->form.options.count * kept->form.words * sizeof(uint64_t));
    return true;
}

bool search_plan(count_attempt *attempt) {
    return search_plan_within(attempt, BACKTRACK_FORCED_SECONDS, BACKTRACK_READING_SECONDS);
}

/* The branches do not depend on the threads, so a checkpoint fits any number of them. */
count_ending search_run(count_attempt *attempt, measured *found) {
    kept_search *kept = attempt->kept;
    const count_options *options = attempt->options;
    search_cost cost = kept->cost;
    bool brief = cost.seconds < 4 * THREAD_SECONDS;
    search_task task = {&kept->form,
                        &kept->ranked,
                        &kept->branches,
                        threads_for(attempt->ctx, cost.seconds),
                        options->method == METHOD_SEARCH
                            ? INFINITY
                            : cost.steps *
                                  (BACKTRACK_OVERRUN + LAST_TRIAL_SECONDS / fmax(cost.seconds, 1e-9)),
                        options->ledger,
                        options->modulus};
    double wanted = brief ? 1 : fmin(FEWEST_BRANCHES + cost.seconds / BACKTRACK_POLL_SECONDS, MOST_BRANCHES);
    mpz_ptr total = mpq_numref(found->sum);
    if (!branches_split(&kept->form, &kept->ranked, (size_t)wanted, &kept->branches) ||
        !crew_count(&task, total))
        return context_ok(attempt->ctx) ? RUN_DECLINED : RUN_FAILED;
    if (options->modulus != EXACT)
        mpz_mod_ui(total, total, options->modulus);
    return RUN_DONE;
}

void search_release(count_attempt *attempt) {
    kept_search *kept = attempt->kept;
    branches_free(&kept->form, &kept->branches);
    LIST_FREE(attempt->ctx, &kept->ranked);
    search_form_close(&kept->form);
    memory_free(attempt->ctx, kept);
}
