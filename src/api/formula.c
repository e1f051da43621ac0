/* Formulas: finds which parameter is the free one, and reads any other input. */
#include "explain/format/formula.h"
#include "api/reading.h"

struct ways_formula {
    ways_context *ctx;
    formula *found;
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

static formula *find_formula(const ways_query *query) {
    reading pass;
    bool ready = reading_open(&pass, query) && reading_refuse_ranges(query, "a formula") &&
                 find_free_parameter(query, &pass.passed_over) &&
                 reading_check_sizes(query, pass.passed_over) && read_other_inputs(&pass);
    formula *found = ready ? formula_find(query->ctx, query->parsed, pass.given, pass.passed_over) : NULL;
    reading_close(&pass);
    return found;
}

ways_status ways_formula_new(ways_query *query, ways_formula **made) {
    ways_context *ctx = api_begin(query->ctx);
    formula *found = find_formula(query);
    *made = found && context_ok(ctx) ? memory_new(ctx, 1, sizeof **made) : NULL;
    if (*made)
        **made = (ways_formula){ctx, found};
    else
        formula_free(ctx, found);
    return api_end(ctx, *made);
}

void ways_formula_free(ways_formula *handle) {
    if (!handle)
        return;
    formula_free(handle->ctx, handle->found);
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
