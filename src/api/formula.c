/* Formulas and proofs: finds which parameter is the free one, and reads any other input. */
#include "explain/format/formula.h"
#include "algebra/closed/form.h"
#include "api/reading.h"
#include "count/entry/proof.h"
#include "count/routes/map/view.h"

#include <inttypes.h>

struct ways_formula {
    ways_context *ctx;
    formula *found;
    closed_form closed;
};

static bool find_free_parameter(const ways_query *query, size_t *index) {
    const model *parsed = query->parsed;
    *index = SIZE_MAX;
    for (size_t k = 0; k < parsed->parameters.count; k++) {
        const parameter *declared = &parsed->parameters.at[k];
        if ((declared->kind != PARAMETER_FREE && declared->kind != PARAMETER_INTEGER) ||
            !query_lacks(query, k) || declared->measured_by)
            continue;
        if (*index != SIZE_MAX)
            return fail_at(query->ctx, WAYS_INVALID, declared->where,
                           "a formula is in one parameter, but neither `%s` nor `%s` has a value\n"
                           "set all but one, as in %s=3",
                           parsed->parameters.at[*index].name, declared->name, declared->name);
        *index = k;
    }
    return *index != SIZE_MAX || fail_at(query->ctx, WAYS_INVALID, parsed->shape,
                                         "a formula needs a parameter without a value, and there is none\n"
                                         "make the length a name such as n, and do not set it");
}

static bool read_other_inputs(reading *pass) {
    const model *parsed = pass->query->parsed;
    for (size_t k = 0; k < parsed->inputs.count; k++) {
        size_t index = parsed->inputs.at[k];
        if (parsed->parameters.at[index].kind == PARAMETER_CASES && query_lacks(pass->query, index))
            pass->given[index] = (binding){.given = true, .number = 1};
        else if (!reading_take(pass, k, k + 1))
            return false;
    }
    return reading_finish(pass);
}

static bool check_offset(const ways_query *query) {
    return (query->offset >= 0 && query->offset <= LARGEST_OFFSET) ||
           fail_with(query->ctx, query->offset < 0 ? WAYS_INVALID : WAYS_LIMIT,
                     "a formula cannot start at %" PRId64
                     "\nthe offset is from 0 to %d; shift the model's parameter",
                     query->offset, LARGEST_OFFSET);
}

/* The least sizes are odd cases that the user may not have thought of, so the model is reviewed at a later n
 * unless the offset names one. Routes that lack a start or an end show that only when they are counted. Any
 * fault is left to come again, if it matters. */
static bool warn_of_model(const entry *counts, bool has_offset) {
    enum { USUAL_DISTANCE = 16, MOST_CELLS = 1 << 12 };
    ways_context *ctx = counts->ctx;
    if (!ctx->on_warning)
        return true;
    problem *question = entry_problem(counts, counts->first + (has_offset ? 0 : USUAL_DISTANCE));
    if (question)
        problem_warn(ctx, question);
    if (question && counts->parsed->family == FAMILY_PATHS &&
        (double)question->rows * (double)question->columns <= MOST_CELLS && paths_are_plain(ctx, question)) {
        mpz_t unused;
        mpz_init(unused);
        count_problem(ctx, question, &(count_options){.modulus = EXACT}, unused);
        mpz_clear(unused);
    }
    problem_free(ctx, question);
    if (ctx->status == WAYS_INVALID || ctx->status == WAYS_LIMIT)
        context_recover(ctx);
    return context_ok(ctx);
}

/* The counts that a formula or a proof is about. While it is open, nothing more is warned of. */
typedef struct {
    reading pass;
    entry counts;
    ways_warning_callback *on_warning;
} open_entry;

/* Close it even if it fails. */
static bool entry_open(open_entry *opened, const ways_query *query) {
    reading *pass = &opened->pass;
    opened->on_warning = query->ctx->on_warning;
    if (!reading_open(pass, query) || !reading_refuse_ranges(query, "a formula") || !check_offset(query) ||
        !find_free_parameter(query, &pass->passed_over) || !reading_check_sizes(query, pass->passed_over) ||
        !read_other_inputs(pass))
        return false;
    opened->counts =
        (entry){query->ctx, query->parsed, pass->given, pass->passed_over, (size_t)query->offset};
    bool done = entry_find_first(&opened->counts) && warn_of_model(&opened->counts, query->has_offset);
    query->ctx->on_warning = NULL;
    return done;
}

static void entry_close(open_entry *opened) {
    opened->pass.ctx->on_warning = opened->on_warning;
    reading_close(&opened->pass);
}

static formula *find_formula(const ways_query *query) {
    open_entry opened;
    formula *found = entry_open(&opened, query) ? entry_formula(&opened.counts) : NULL;
    entry_close(&opened);
    return found;
}

ways_status ways_formula_new(ways_query *query, ways_formula **made) {
    ways_context *ctx = api_begin(query->ctx);
    formula *found = find_formula(query);
    *made = found && context_ok(ctx) ? memory_new(ctx, 1, sizeof **made) : NULL;
    if (*made)
        **made = (ways_formula){.ctx = ctx, .found = found};
    else
        formula_free(ctx, found);
    return api_end(ctx, *made);
}

void ways_formula_free(ways_formula *handle) {
    if (!handle)
        return;
    formula_free(handle->ctx, handle->found);
    closed_form_free(handle->ctx, &handle->closed);
    memory_free(handle->ctx, handle);
}

static mpz_srcptr coefficient(const integers *polynomial, size_t power) {
    return power < polynomial->count ? polynomial->at[power] : NULL;
}

mpz_srcptr ways_formula_numerator(const ways_formula *handle, size_t power) {
    return coefficient(&handle->found->numerator, power);
}

mpz_srcptr ways_formula_denominator(const ways_formula *handle, size_t power) {
    return coefficient(&handle->found->denominator, power);
}

size_t ways_formula_order(const ways_formula *handle) {
    return handle->found->order;
}

size_t ways_formula_valid_from(const ways_formula *handle) {
    return handle->found->valid_from;
}

const char *ways_formula_growth(const ways_formula *handle) {
    return text_string(&handle->found->growth);
}

size_t ways_formula_offset(const ways_formula *handle) {
    return handle->found->first;
}

ways_status ways_formula_factorise(ways_formula *handle) {
    ways_context *ctx = api_begin(handle->ctx);
    const formula *found = handle->found;
    bool done =
        handle->closed.factors.count || closed_form_find(ctx, &found->denominator, &found->terms,
                                                         found->valid_from - found->order, &handle->closed);
    if (!done)
        closed_form_free(ctx, &handle->closed);
    return api_end(ctx, done);
}

mpz_srcptr ways_formula_factor(const ways_formula *handle, size_t index, size_t power) {
    const factor_list *all = &handle->closed.factors;
    return index < all->count ? coefficient(&all->at[index].coefficients, power) : NULL;
}

size_t ways_formula_multiplicity(const ways_formula *handle, size_t index) {
    return index < handle->closed.factors.count ? handle->closed.factors.at[index].multiplicity : 0;
}

size_t ways_formula_period(const ways_formula *handle) {
    return handle->closed.period;
}

mpz_srcptr ways_formula_polynomial(const ways_formula *handle, size_t residue, size_t power) {
    const closed_form *closed = &handle->closed;
    return residue < closed->pieces.count ? coefficient(&closed->pieces.at[residue].coefficients, power)
                                          : NULL;
}

mpz_srcptr ways_formula_divisor(const ways_formula *handle, size_t residue) {
    return residue < handle->closed.pieces.count ? handle->closed.pieces.at[residue].divisor.at[0] : NULL;
}

/* *n is as in claim_prove. */
static bool prove(const ways_query *query, const char *bytes, size_t size, int64_t *n) {
    open_entry opened;
    claim made = {0};
    bool done = entry_open(&opened, query) &&
                claim_read(query->ctx, bytes, size,
                           query->parsed->parameters.at[opened.counts.parameter].name, &made) &&
                claim_prove(&opened.counts, &made, n);
    claim_free(query->ctx, &made);
    entry_close(&opened);
    return done;
}

ways_status ways_prove(ways_query *query, const char *bytes, size_t size, int64_t *failing) {
    ways_context *ctx = api_begin(query->ctx);
    int64_t n = 0;
    ways_status status = api_end(ctx, prove(query, bytes, size, &n));
    if (status == WAYS_REJECTED && failing)
        *failing = n;
    return status;
}

ways_status ways_write_proof(ways_query *query, const char *bytes, size_t size, const char *format,
                             ways_write_callback *write, void *user) {
    writer out;
    ways_context *ctx = writer_begin(&out, query->ctx, write, user);
    size_t chosen;
    int64_t from = 0;
    if (!api_choose(ctx, "format", format, sheet_format_names, PLAIN_FORMATS, &chosen) ||
        !prove(query, bytes, size, &from))
        return writer_end(&out, false);
    if (chosen) {
        json_open(&out.json, NULL, JSON_LINE_OBJECT);
        json_bool(&out.json, "proved", true);
        json_integer(&out.json, "valid_from", from);
    } else {
        text_add(&out.pending, "proved\n");
    }
    return writer_end(&out, true);
}

ways_status ways_write_formula(ways_query *query, const char *format, ways_write_callback *write,
                               void *user) {
    static const char *const formats[] = {[FORMULA_TEXT] = "text",
                                          [FORMULA_JSON] = "json",
                                          [FORMULA_LATEX] = "latex",
                                          [FORMULA_GP] = "gp",
                                          [FORMULA_MATHEMATICA] = "mathematica",
                                          [FORMULA_OEIS] = "oeis"};
    writer out;
    ways_context *ctx = writer_begin(&out, query->ctx, write, user);
    size_t chosen;
    formula *found =
        api_choose(ctx, "format", format, formats, COUNT_OF(formats), &chosen) ? find_formula(query) : NULL;
    if (found)
        formula_write(found, (formula_format)chosen, &out.pending);
    formula_free(ctx, found);
    return writer_end(&out, found != NULL);
}
