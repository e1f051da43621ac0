/* From some n on, each residue class of the counts is the terms of a chain, and so obeys a recurrence no
 * longer than the chain has states. In each class, the claim's error is a sum of those sequences, shifted,
 * and of its own polynomials and powers. It therefore obeys a recurrence as long as all theirs together, and
 * is zero for ever once it has been zero that often in a row. So the terms are only made and tried, one by
 * one. */
#include "count/entry/proof.h"

#include "algebra/closed/form.h"
#include "count/chain/krylov.h"
#include "count/chain/reduce.h"
#include "count/observe/observe.h"
#include "count/routes/map/view.h"
#include "count/series/counter.h"
#include "count/series/strip.h"
#include "count/series/weighted.h"

#include <inttypes.h>

enum { LONGEST_SHOWN = 200 }; /* digits of a number in a message */

typedef struct {
    chain *links;
    krylov *iteration;
    size_t order; /* its terms are proved to obey a recurrence of at most this length */
} strand;

typedef struct {
    ways_context *ctx;
    const entry *counts;
    const claim *made;
    integers terms;       /* from a(0), and 0 before the first */
    size_t regular;       /* the n from which they obey the recurrences */
    LIST(strand) strands; /* for each residue class */
    counter *counting;    /* for the terms before those */
    formula *found;       /* in place of the strands, for a model that is no strip */
    mpq_t left, right;
} prover;

static void drop_strands(prover *work) {
    for (size_t k = 0; k < work->strands.count; k++) {
        krylov_free(work->strands.at[k].iteration);
        chain_free(work->ctx, work->strands.at[k].links);
    }
    LIST_FREE(work->ctx, &work->strands);
}

static bool add_strand(prover *work, const problem *question, const growth *grows, int64_t n) {
    ways_context *ctx = work->ctx;
    if (!LIST_PUSH(ctx, &work->strands, (strand){0}))
        return false;
    strand *added = &work->strands.at[work->strands.count - 1];
    chain *whole = (question->model->observed.count ? observed_chain : strip_chain)(
        ctx, question, work->counts->parameter, grows, n, EXACT);
    added->links = whole && whole->stages.count && !whole->weights.count ? chain_reduce(ctx, whole) : whole;
    if (added->links != whole)
        chain_free(ctx, whole);
    added->order = added->links ? added->links->states : 0;
    return added->links && (added->iteration = krylov_new(ctx, added->links));
}

/* The chain of a map knows nothing of a route's rules or weights. */
static bool may_have_chains(ways_context *ctx, const problem *question) {
    const model *parsed = question->model;
    return !goal_is_best(&parsed->goal) && !parsed->up_to &&
           (parsed->family != FAMILY_PATHS || (!parsed->weights.count && paths_are_plain(ctx, question)));
}

/* Adds none if the model is no strip. */
static bool find_strands(prover *work) {
    const entry *counts = work->counts;
    const model *parsed = counts->parsed;
    problem *question = entry_problem(counts, counts->first);
    growth grows = {0};
    if (question && may_have_chains(work->ctx, question))
        (parsed->observed.count ? observed_growth : zones_growth)(work->ctx, question, counts->parameter,
                                                                  &grows);
    bool done = context_ok(work->ctx);
    grows.least = MAX(grows.least, (int64_t)counts->first);
    work->regular = (size_t)grows.least;
    for (int64_t k = 0; done && grows.found && grows.least <= LARGEST_OFFSET - grows.step && k < grows.step;
         k++)
        done = add_strand(work, question, &grows, grows.least + k);
    problem_free(work->ctx, question);
    return done;
}

/* Whatever keeps a model from being a strip, formula_find may know another way, or else names the cause. */
static bool start(prover *work) {
    ways_context *ctx = work->ctx;
    const entry *counts = work->counts;
    if (!find_strands(work)) {
        if (ctx->out_of_memory || (ctx->status != WAYS_LIMIT && ctx->status != WAYS_INVALID))
            return false;
        context_recover(ctx);
        drop_strands(work);
    }
    if (!work->strands.count) {
        if (!(work->found = entry_formula(counts)))
            return false;
        work->regular = work->found->valid_from - work->found->order;
        SWAP(work->terms, work->found->terms);
        return true;
    }
    if (!(work->counting = counter_new(ctx, counts->parsed)))
        return false;
    counter_expect(work->counting, counts->parameter, (int64_t)counts->first, (int64_t)work->regular - 1);
    return integers_resize(ctx, &work->terms, counts->first);
}

static bool count_early_term(prover *work, mpz_t term) {
    problem *question = entry_problem(work->counts, work->terms.count);
    bool done =
        question && (question->model->weights.count
                         ? weighted_whole_sum(work->ctx, question, term)
                         : counter_count(work->counting, question, &(count_options){.modulus = EXACT}, term));
    problem_free(work->ctx, question);
    return done;
}

/* The iteration stops short once it has proved a shorter recurrence than the states promise. */
static bool step_strand(prover *work, mpz_t term) {
    size_t past = work->terms.count - work->regular, k = past / work->strands.count;
    strand *own = &work->strands.at[past % work->strands.count];
    const vector *known = krylov_terms(own->iteration);
    if (!krylov_extend(own->iteration, (int64_t)k, true))
        return false;
    if (vector_size(known) <= k)
        own->order = MIN(own->order, vector_size(known) / 2);
    if (!krylov_extend(own->iteration, (int64_t)k, false))
        return false;
    vector_get(known, k, term);
    return true;
}

static bool reach(prover *work, int64_t n) {
    if (work->found)
        return terms_extend(work->ctx, &work->found->denominator, &work->terms, (size_t)n + 1);
    mpz_t term;
    mpz_init(term);
    while (work->terms.count <= (size_t)n && context_poll(work->ctx, "counting", -1) &&
           (work->terms.count < work->regular ? count_early_term : step_strand)(work, term))
        integers_push(work->ctx, &work->terms, term);
    mpz_clear(term);
    return context_ok(work->ctx);
}

/* How many n in a row prove the claim. */
static double zeros_needed(const prover *work) {
    double length = work->made->free_order + (work->found ? (double)work->found->order : 0);
    for (size_t k = 0; k < work->strands.count; k++)
        length += (double)work->strands.at[k].order;
    return length * (double)MAX(work->strands.count, 1);
}

static bool refute(prover *work, const char *what, int64_t n) {
    char sides[2 * LONGEST_SHOWN];
    bool fits = gmp_snprintf(sides, sizeof sides, "the left side is %Qd, and the right side is %Qd",
                             work->left, work->right) < (int)sizeof sides;
    return fail_with(work->ctx, WAYS_REJECTED, "the %s fails at n = %" PRId64 "\n%s", what, n,
                     fits ? sides : "`ways count` gives the terms");
}

/* Tries those after `low`, up to `high`, from the least n up. */
static bool try_first_values(prover *work, int64_t low, int64_t high, int64_t *failing) {
    const claim *made = work->made;
    size_t wrong = SIZE_MAX;
    for (size_t k = 0; k < made->first_values.count; k++) {
        int64_t n = made->first_values.at[k].n;
        if (n <= low || n > high)
            continue;
        if (!reach(work, n) || !claim_first_value(made, k, work->right))
            return false;
        if (mpq_cmp_z(work->right, work->terms.at[n]) != 0) {
            wrong = k;
            high = n;
        }
    }
    if (wrong == SIZE_MAX)
        return true;
    *failing = high;
    mpq_set_z(work->left, work->terms.at[high]);
    return claim_first_value(made, wrong, work->right) && refute(work, "first value", high);
}

static bool try_terms(prover *work, int64_t *n) {
    const side_reader *sides = &work->made->sides;
    int64_t from = *n, steady = MAX(from, (int64_t)work->regular - sides->lowest), tried = -1;
    for (; (double)(*n - steady) < zeros_needed(work); ++*n) {
        if (!try_first_values(work, tried, *n, n) || !reach(work, *n + sides->highest) ||
            !context_poll(work->ctx, "checking the recurrence",
                          (double)MAX(*n - steady, 0) / zeros_needed(work)) ||
            !claim_evaluate(work->made, &work->terms, *n, work->left, work->right))
            return false;
        if (!mpq_equal(work->left, work->right))
            return refute(work, "recurrence", *n);
        tried = *n;
    }
    *n = from;
    return try_first_values(work, tried, INT64_MAX, n);
}

/* Without a bound, the claim starts where it has all its terms, and after the first values. */
static bool find_from(const entry *counts, const claim *made, int64_t *from) {
    int64_t first = (int64_t)counts->first, least = first - made->sides.lowest, latest = 0;
    for (size_t k = 0; k < made->first_values.count; k++) {
        first_value item = made->first_values.at[k];
        if (item.n < first)
            return fail_at(counts->ctx, WAYS_INVALID, item.term->where,
                           "there is no a(%" PRId64 "), as the terms start at a(%" PRId64
                           ")\ncheck the offset",
                           item.n, first);
        latest = MAX(latest, item.n + 1);
    }
    *from = made->bound.source ? made->from : latest ? MAX(least, latest - made->sides.highest) : least;
    if (*from < least)
        return fail_at(counts->ctx, WAYS_INVALID, made->bound,
                       "at n = %" PRId64 " this needs a(%" PRId64 "), but the terms start at a(%" PRId64 ")\n"
                       "claim it for n >= %" PRId64 ", or check the offset",
                       *from, *from + made->sides.lowest, first, least);
    return (MAX(*from + made->sides.highest, latest) <= 2 * (int64_t)LARGEST_OFFSET &&
            made->free_order <= LARGEST_OFFSET) ||
           fail_at(counts->ctx, WAYS_LIMIT, made->sides.next->where,
                   "a proof of this would take more than a million terms");
}

bool claim_prove(const entry *counts, const claim *made, int64_t *n) {
    prover work = {.ctx = counts->ctx, .counts = counts, .made = made};
    mpq_inits(work.left, work.right, NULL);
    bool done = find_from(counts, made, n) && start(&work) && try_terms(&work, n);
    mpq_clears(work.left, work.right, NULL);
    drop_strands(&work);
    counter_free(work.counting);
    formula_free(work.ctx, work.found);
    integers_free(work.ctx, &work.terms);
    return done;
}
