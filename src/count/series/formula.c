/* The small n are counted one by one. From there on, each residue class of n has a chain or a bound on
 * its order, and so a proved recurrence. Their least common multiple is a denominator for the whole sequence;
 * the numerator is read from enough terms, and common factors are cancelled. Where the symbols grow, the form
 * of the rules gives the denominator. */
#include "count/series/formula.h"

#include "algebra/recurrence/polynomial.h"
#include "algebra/recurrence/recurrence.h"
#include "algebra/recurrence/root.h"
#include "count/observe/observe.h"
#include "count/routes/map/view.h"
#include "count/series/bounds/orders.h"
#include "count/series/bounds/quasi.h"
#include "count/series/counter.h"
#include "count/series/strip.h"
#include "count/series/weighted.h"
#include "lower/linear/arrange.h"
#include "lower/parameters.h"
#include "lower/reword.h"

#include <math.h>
#include <string.h>

enum { MOST_IRREGULAR_TERMS = 1000000, MOST_FITTED_TERMS = 5000 };

typedef struct {
    ways_context *ctx;
    const model *parsed;
    size_t parameter_index;
    binding *bindings;
    model *reworded;   /* or NULL */
    problem *question; /* at the first n, and in that wording */
    growth grows;      /* with no step if the sizes are negative from `least` on, or if the symbols grow */
    growth_parts parts;
    double bound; /* on the order for each residue, which then has a fit; or 0, and it has a chain */
    LIST(chain *) chains;
    LIST(recurrence *) fits;
    size_t longest; /* of their recurrences */
    bool is_signed; /* their terms may be negative */
    formula *found;
    mpz_t number;
} derivation;

static const char *free_name(const derivation *work) {
    return work->parsed->parameters.at[work->parameter_index].name;
}

static bool size_at(derivation *work, const expr *size, int64_t n, int64_t *number) {
    work->bindings[work->parameter_index] = (binding){.given = true, .number = n};
    return binding_evaluate(work->ctx, work->parsed, work->bindings, size, number);
}

static bool sizes_exist(derivation *work, int64_t n, bool *exist) {
    const model *parsed = work->parsed;
    const expr *sizes[] = {parsed->rows, parsed->columns, parsed->steps[0], parsed->steps[1]};
    *exist = true;
    for (size_t k = 0; k < COUNT_OF(sizes) && sizes[k]; k++) {
        int64_t size;
        if (!size_at(work, sizes[k], n, &size))
            return false;
        *exist &= size >= 0;
    }
    return true;
}

static bool find_first(derivation *work) {
    for (bool exist = false; work->found->first < MOST_IRREGULAR_TERMS; work->found->first++) {
        if (!sizes_exist(work, (int64_t)work->found->first, &exist))
            return false;
        if (exist)
            return (work->question = problem_new(work->ctx, work->parsed, work->bindings)) != NULL;
    }
    return fail_at(work->ctx, WAYS_INVALID, work->parsed->shape,
                   "a size is negative for every `%s` below %d\na size is 0 or more", free_name(work),
                   MOST_IRREGULAR_TERMS);
}

/* A size such as 10 - n ends the sequence, whatever the rules are. */
static bool find_end(derivation *work, const expr *size) {
    int64_t first = (int64_t)work->found->first, now, next;
    if (work->grows.found ||
        parameter_degree(work->parsed, work->bindings, lowered_of(size), work->parameter_index) != 1)
        return true;
    if (!size_at(work, size, first, &now) || !size_at(work, size, first + 1, &next))
        return false;
    if (next < now) {
        uint64_t steps = (uint64_t)now / ((uint64_t)now - (uint64_t)next);
        work->grows = (growth){.found = true, .least = first + (int64_t)MIN(steps, MOST_IRREGULAR_TERMS) + 1};
    }
    return true;
}

static bool grows_in_parts(derivation *work, const problem *question) {
    growth grows;
    if (!zones_growth_in_parts(work->ctx, question, work->parameter_index, &grows, &work->parts))
        return false;
    work->grows = grows.found ? grows : work->grows;
    return true;
}

/* Keeps the wording, if the parameter only stretches it. */
static bool try_wording(derivation *work, size_t wording) {
    ways_context *ctx = work->ctx;
    model *reworded = model_reworded(ctx, work->question, work->parameter_index, wording);
    problem *question = reworded ? problem_new(ctx, reworded, work->bindings) : NULL;
    if (question && grows_in_parts(work, question) && work->grows.found) {
        SWAP(work->question, question);
        SWAP(work->reworded, reworded);
    }
    problem_free(ctx, question);
    model_free(ctx, reworded);
    return context_ok(ctx);
}

/* The obstacle is that of the model as it is written. */
static bool seek_growth(derivation *work) {
    const model *parsed = work->parsed;
    if (parsed->observed.count)
        return observed_growth(work->ctx, work->question, work->parameter_index, &work->grows);
    if (steps_grow(parsed, work->parameter_index))
        return order_of_steps(work->ctx, work->question, work->parameter_index, &work->grows, &work->bound);
    bool done = zones_growth(work->ctx, work->question, work->parameter_index, &work->grows) &&
                (work->grows.found || grows_in_parts(work, work->question));
    size_t wordings = done && !work->grows.found ? wording_count(work->question, work->parameter_index) : 0;
    work->bindings[work->parameter_index].number = (int64_t)work->found->first;
    for (size_t wording = 0; done && !work->grows.found && wording < wordings; wording++)
        done = try_wording(work, wording);
    return done && (work->grows.found || order_of_marks(work->ctx, work->question, work->parameter_index,
                                                        &work->grows, &work->bound));
}

static bool find_growth(derivation *work) {
    growth *grows = &work->grows;
    if (!find_end(work, work->parsed->rows) || !find_end(work, work->parsed->columns) ||
        (!grows->found && !seek_growth(work)))
        return false;
    if (!grows->found)
        return fail_at(work->ctx, WAYS_LIMIT, grows->obstacle,
                       "no formula can be proved: because of `" SPAN_FORMAT "`, a larger `%s` does not just "
                       "repeat the same steps over a finite set of states\n"
                       "`ways count` still gives the terms, as with %s=0..20",
                       SPAN_TEXT(grows->obstacle), free_name(work), free_name(work));
    grows->least = MAX(grows->least, (int64_t)work->found->first);
    return grows->least <= MOST_IRREGULAR_TERMS - grows->step ||
           fail_at(work->ctx, WAYS_LIMIT, work->parsed->shape,
                   "the counts do not settle into a pattern while `%s` is below %d, so the formula is too "
                   "long to write\n`ways count` still gives any term",
                   free_name(work), MOST_IRREGULAR_TERMS);
}

/* Sets the bound where no one chain gives the terms. */
static bool find_bound(derivation *work) {
    ways_context *ctx = work->ctx;
    const model *parsed = work->parsed;
    size_t zone_count = MAX(work->parts.count, 1);
    bool routes = parsed->family == FAMILY_PATHS;
    if (!work->grows.lines ||
        (zone_count == 1 && !(routes && (parsed->weights.count || !paths_are_plain(ctx, work->question)))))
        return context_ok(ctx);
    return routes ? order_of_routes(ctx, work->question, work->parameter_index, &work->grows, zone_count,
                                    &work->bound)
                  : order_of_parts(ctx, work->question, work->parameter_index, &work->grows, &work->parts,
                                   &work->bound);
}

/* Multiplies the denominator, still in z^step, by the factors that it lacks. */
static bool include_factors(derivation *work, integers *own) {
    ways_context *ctx = work->ctx;
    integers known = {0}, *denominator = &work->found->denominator;
    work->longest = MAX(work->longest, own->count);
    bool done = integers_set(ctx, &known, denominator->at, denominator->count) &&
                flint_cancel(ctx, &known, own) && polynomial_multiply(ctx, denominator, own, denominator);
    integers_free(ctx, &known);
    return done;
}

static bool add_chain(derivation *work, int64_t n, integers *own) {
    ways_context *ctx = work->ctx;
    if (!LIST_RESERVE(ctx, &work->chains, work->chains.count + 1))
        return false;
    chain *links = (work->parsed->observed.count ? observed_chain : strip_chain)(
        ctx, work->question, work->parameter_index, &work->grows, n, EXACT);
    if (!links)
        return false;
    work->chains.at[work->chains.count++] = links;
    work->is_signed |= chain_is_signed(links);
    return chain_recurrence(ctx, links, own);
}

/* From the counted terms of n's residue class, which are twice as many as the bound. */
static bool add_fit(derivation *work, int64_t n, integers *own) {
    ways_context *ctx = work->ctx;
    const integers *terms = &work->found->terms;
    vector class = {.modulus = EXACT};
    bool done = LIST_RESERVE(ctx, &work->fits, work->fits.count + 1);
    for (size_t k = (size_t)n; done && k < terms->count; k += (size_t)work->grows.step)
        done = vector_push(ctx, &class, terms->at[k]);
    recurrence *fitted = done ? recurrence_new(ctx, &class, work->is_signed) : NULL;
    vector_free(ctx, &class);
    if (!fitted)
        return false;
    work->fits.at[work->fits.count++] = fitted;
    return integers_set(ctx, own, recurrence_denominator(fitted)->at, recurrence_denominator(fitted)->count);
}

static bool find_denominator(derivation *work) {
    mpz_set_ui(work->number, 1);
    bool done = integers_push(work->ctx, &work->found->denominator, work->number);
    for (int64_t residue = 0; done && residue < work->grows.step; residue++) {
        integers own = {0};
        done = (work->bound ? add_fit : add_chain)(work, work->grows.least + residue, &own) &&
               include_factors(work, &own);
        integers_free(work->ctx, &own);
    }
    return done && polynomial_spread(work->ctx, &work->found->denominator, (size_t)work->grows.step);
}

static bool count_one(derivation *work, counter *run, int64_t n) {
    bool exist;
    mpz_set_ui(work->number, 0);
    if (!sizes_exist(work, n, &exist))
        return false;
    if (!exist)
        return true;
    problem *question = problem_new(work->ctx, work->parsed, work->bindings);
    bool done =
        question && (work->parsed->weights.count
                         ? weighted_whole_sum(work->ctx, question, work->number)
                         : counter_count(run, question, &(count_options){.modulus = EXACT}, work->number));
    problem_free(work->ctx, question);
    return done;
}

static bool count_terms(derivation *work, int64_t end) {
    counter *run = counter_new(work->ctx, work->parsed);
    if (!run)
        return false;
    if (end > (int64_t)work->found->first)
        counter_expect(run, work->parameter_index, (int64_t)work->found->first, end - 1);
    bool done = true;
    for (int64_t n = 0; done && n < end; n++)
        done = context_poll(work->ctx, "counting terms", (double)n / (double)end) &&
               count_one(work, run, n) && integers_push(work->ctx, &work->found->terms, work->number);
    counter_free(run);
    return done;
}

/* Without a step, the terms so far are enough to start the denominator's own recurrence. */
static bool find_next_term(derivation *work) {
    const integers *terms = &work->found->terms, *denominator = &work->found->denominator;
    size_t step = (size_t)work->grows.step, past = terms->count - (size_t)work->grows.least;
    if (step)
        return work->bound ? recurrence_term(work->ctx, work->fits.at[past % step], (int64_t)(past / step),
                                             work->number)
                           : chain_term(work->ctx, work->chains.at[past % step], (int64_t)(past / step),
                                        CHAIN_BEST, work->number);
    mpz_set_ui(work->number, 0);
    for (size_t back = 1; back < denominator->count && back <= terms->count; back++)
        mpz_submul(work->number, denominator->at[back], terms->at[terms->count - back]);
    return true;
}

static bool extend_terms(derivation *work, size_t count) {
    while (work->found->terms.count < count)
        if (!find_next_term(work) || !integers_push(work->ctx, &work->found->terms, work->number))
            return false;
    return true;
}

/* Each part of the sum, times the denominator, is a polynomial of fewer than `count` coefficients. */
static bool find_fraction(derivation *work) {
    ways_context *ctx = work->ctx;
    formula *found = work->found;
    size_t count =
        (size_t)work->grows.least + (size_t)work->grows.step * work->longest + found->denominator.count;
    if (!extend_terms(work, count) ||
        !polynomial_multiply(ctx, &found->terms, &found->denominator, &found->numerator) ||
        !integers_resize(ctx, &found->numerator, count) ||
        !flint_cancel(ctx, &found->numerator, &found->denominator))
        return false;
    found->order = found->denominator.count - 1;
    found->valid_from = MAX(found->numerator.count, found->first + found->order);
    count = MAX(found->valid_from, found->first + FORMULA_TERMS);
    return integers_resize(ctx, &found->numerator, MAX(found->numerator.count, 1)) &&
           extend_terms(work, count) && integers_resize(ctx, &found->terms, count);
}

/* A rate of at least 1 has at least GROWTH_DIGITS digits here, and cutting a floor gives the floor. */
static bool find_rate(derivation *work) {
    enum { DECIMALS = GROWTH_DIGITS - 1 };
    formula *found = work->found;
    text digits = {.ctx = work->ctx};
    if (work->is_signed && found->order > LONGEST_SIGNED_ROOT)
        return fail_at(work->ctx, WAYS_LIMIT, expr_span(work->parsed->weights.at[0].condition),
                       "with weights that may be negative, the growth can be proved up to order %d, and this "
                       "has order %zu\n"
                       "`ways count` still gives any term",
                       LONGEST_SIGNED_ROOT, found->order);
    if (!work->grows.step) /* the terms end, or are a quasi-polynomial */
        mpz_ui_pow_ui(work->number, found->order ? 10 : 0, DECIMALS);
    else if (!(work->is_signed ? root_largest : root_dominant)(work->ctx, &found->denominator, DECIMALS,
                                                               work->number))
        return false;
    found->capacity = found->order ? root_log2(work->number, DECIMALS) : -INFINITY;
    text_integer(&digits, work->number);
    size_t whole = digits.count > DECIMALS ? digits.count - DECIMALS : digits.count;
    for (size_t k = 0; k < MIN(digits.count, MAX(whole, GROWTH_DIGITS)); k++)
        text_format(&found->growth, k == whole ? ".%c" : "%c", k < GROWTH_DIGITS ? digits.at[k] : '0');
    text_free(&digits);
    return context_ok(work->ctx);
}

/* Both count the first terms, and find a denominator. */
static bool start_with_more_symbols(derivation *work) {
    int64_t *least = &work->grows.least;
    if (!quasi_denominator(work->ctx, work->question, work->parameter_index, least,
                           &work->found->denominator))
        return false;
    *least = MAX(*least, (int64_t)work->found->first);
    return count_terms(work, *least + (int64_t)work->found->denominator.count - 1);
}

static bool start_stretched(derivation *work) {
    const growth *grows = &work->grows;
    if (!find_growth(work) || !find_bound(work))
        return false;
    if (!work->bound)
        return find_denominator(work) && count_terms(work, grows->least);
    double terms = 2 * work->bound * (double)grows->step;
    if (terms > MOST_FITTED_TERMS)
        return fail_at(work->ctx, WAYS_LIMIT, work->parsed->shape,
                       "the counts obey a recurrence, but its proof needs %.3g terms, and the limit is %d\n"
                       "`ways count` still gives the terms",
                       terms, MOST_FITTED_TERMS);
    return weights_check_form(work->ctx, work->parsed, &work->is_signed) &&
           count_terms(work, grows->least + (int64_t)terms) && find_denominator(work);
}

/* What is only odd about the smallest members is not worth a warning. */
static bool warn_of_model(derivation *work) {
    bool exist = false;
    if (sizes_exist(work, work->grows.least + 1, &exist) && !exist)
        work->bindings[work->parameter_index].number = (int64_t)work->found->first;
    problem *settled = context_ok(work->ctx) ? problem_new(work->ctx, work->parsed, work->bindings) : NULL;
    if (settled)
        problem_warn(work->ctx, settled);
    problem_free(work->ctx, settled);
    return context_ok(work->ctx);
}

static bool derive(derivation *work, const binding *given) {
    size_t count = work->parsed->parameters.count;
    if (!(work->bindings = memory_new(work->ctx, count, sizeof *given)))
        return false;
    memcpy(work->bindings, given, count * sizeof *given);
    text_add(&work->found->parameter, free_name(work));
    return find_first(work) &&
           (symbols_grow(work->parsed, work->parameter_index) ? start_with_more_symbols
                                                              : start_stretched)(work) &&
           warn_of_model(work) && find_fraction(work) && find_rate(work);
}

formula *formula_find(ways_context *ctx, const model *parsed, const binding *given, size_t parameter_index) {
    if (goal_is_best(&parsed->goal))
        fail_at(ctx, WAYS_LIMIT, parsed->goal.where,
                "there is no formula for best values or their number\n"
                "`ways solve` and `ways count` take ranges and far lengths");
    if (parsed->up_to)
        fail_at(ctx, WAYS_LIMIT, parsed->merging,
                "there is no formula for classes\n`ways count` still gives the terms, as with a range");
    formula *found = context_ok(ctx) ? memory_new(ctx, 1, sizeof *found) : NULL;
    if (!found)
        return NULL;
    found->parameter.ctx = found->growth.ctx = ctx;
    derivation work = {.ctx = ctx, .parsed = parsed, .parameter_index = parameter_index, .found = found};
    mpz_init(work.number);
    if (!derive(&work, given)) {
        formula_free(ctx, found);
        found = NULL;
    }
    mpz_clear(work.number);
    for (size_t k = 0; k < work.chains.count; k++)
        chain_free(ctx, work.chains.at[k]);
    for (size_t k = 0; k < work.fits.count; k++)
        recurrence_free(ctx, work.fits.at[k]);
    LIST_FREE(ctx, &work.chains, &work.fits);
    problem_free(ctx, work.question);
    model_free(ctx, work.reworded);
    memory_free(ctx, work.bindings);
    return found;
}

void formula_free(ways_context *ctx, formula *found) {
    if (!found)
        return;
    text_free(&found->parameter);
    text_free(&found->growth);
    integers_free(ctx, &found->numerator);
    integers_free(ctx, &found->denominator);
    integers_free(ctx, &found->terms);
    memory_free(ctx, found);
}
