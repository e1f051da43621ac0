#include "api/reading.h"

#include "lang/problem/renew.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

bool reading_open(reading *pass, const ways_query *query) {
    const model *parsed = query->parsed;
    *pass = (reading){query->ctx, query, .passed_over = SIZE_MAX, .renews = model_is_renewable(parsed)};
    pass->given = memory_new(pass->ctx, parsed->parameters.count, sizeof *pass->given);
    for (size_t k = 0; pass->given && k < parsed->parameters.count; k++) {
        pass->given[k] = query->given[k];
        if (pass->given[k].array)
            array_retain(pass->given[k].array);
    }
    return pass->given;
}

void reading_close(reading *pass) {
    for (size_t k = 0; pass->given && k < pass->query->parsed->parameters.count; k++)
        array_release(pass->ctx, pass->given[k].array);
    memory_free(pass->ctx, pass->given);
    input_close(pass->in);
    problem_free(pass->ctx, pass->spare);
}

problem *reading_problem(reading *pass) {
    problem *question = pass->spare;
    if (!question)
        return problem_new(pass->ctx, pass->query->parsed, pass->given);
    if (!problem_renew(pass->ctx, question, pass->given))
        return NULL;
    pass->spare = NULL;
    return question;
}

void reading_recycle(reading *pass, problem *question) {
    if (pass->renews && !pass->spare)
        pass->spare = question;
    else
        problem_free(pass->ctx, question);
}

input_reader *reading_reader(reading *pass) {
    const input_origin *from = &pass->query->input;
    if (pass->in)
        return pass->in;
    if (from->name && from->descriptor >= 0)
        pass->in = input_open_descriptor(pass->ctx, from->name, from->descriptor);
    else
        pass->in = input_open_memory(pass->ctx, from->name ? from->name : "input", from->bytes, from->size);
    const model *parsed = pass->query->parsed;
    for (size_t k = 0; pass->in && k < parsed->inputs.count; k++)
        if (query_lacks(pass->query, parsed->inputs.at[k]) && parsed->inputs.at[k] != pass->passed_over)
            input_expect(pass->in, parsed->inputs.at[k]);
    return pass->in;
}

static bool take_typed(reading *pass, size_t index) {
    const model *parsed = pass->query->parsed;
    const char *typed = pass->query->typed[index];
    input_reader *in = input_open_memory(pass->ctx, parsed->parameters.at[index].name, typed, strlen(typed));
    bool done = in && input_read(in, parsed, pass->given, index) && input_finish(in);
    input_close(in);
    return done;
}

/* An array that the caller gave whole sets the sizes that are open, and must agree with the others. */
static bool fit_sizes(reading *pass, size_t index) {
    const model *parsed = pass->query->parsed;
    const parameter *declared = &parsed->parameters.at[index];
    const array *items = pass->given[index].array;
    for (size_t side = 0; items && side < declared->dimensions && declared->sizes[side]; side++) {
        int64_t size = side ? items->columns : items->rows, wanted = size;
        size_t name = declared->size_names[side];
        if (name && !pass->given[name - 1].given)
            pass->given[name - 1] = (binding){.given = true, .number = size};
        else if (!binding_evaluate(pass->ctx, parsed, pass->given, declared->sizes[side], &wanted))
            return false;
        if (size != wanted)
            return fail_at(pass->ctx, WAYS_INVALID, expr_span(declared->sizes[side]),
                           "this size is %" PRId64 ", but the array given for `%s` has %" PRId64 " %s",
                           wanted, declared->name, size,
                           side                        ? "columns"
                           : declared->dimensions == 2 ? "rows"
                                                       : "values");
    }
    return true;
}

bool reading_take(reading *pass, size_t first, size_t end) {
    const model *parsed = pass->query->parsed;
    assert(end <= parsed->inputs.count);
    for (size_t k = first; k < end; k++) {
        size_t index = parsed->inputs.at[k];
        if (pass->query->given[index].given && !fit_sizes(pass, index))
            return false;
        if (pass->query->given[index].given || index == pass->passed_over)
            continue;
        if (pass->query->typed[index]
                ? !take_typed(pass, index)
                : !reading_reader(pass) || !input_read(pass->in, parsed, pass->given, index))
            return false;
    }
    return true;
}

static bool take_for_reader(void *pass, size_t first, size_t end) {
    return reading_take(pass, first, end);
}

static size_t cases_parameter(const reading *pass) {
    return pass->query->parsed->inputs.at[pass->query->first_case - 1];
}

bool reading_next_case(reading *pass, int64_t done, size_t *next, bool *found) {
    const model *parsed = pass->query->parsed;
    *next = pass->query->first_case;
    *found = done < pass->given[cases_parameter(pass)].number;
    if (parsed->parameters.at[cases_parameter(pass)].open_ended &&
        !(reading_reader(pass) &&
          input_open_case(pass->in, parsed, pass->given, *next, take_for_reader, pass, next, found)))
        return false;
    return *found || reading_finish(pass);
}

bool reading_is_last_case(const reading *pass, int64_t number) {
    return number == pass->given[cases_parameter(pass)].number;
}

bool reading_finish(reading *pass) {
    size_t next;
    bool found = false, open = pass->case_is_open;
    pass->case_is_open = false;
    if (!open)
        return !pass->in || input_finish(pass->in);
    /* The closing case is read apart, so that the one case keeps its values. */
    reading rest = *pass;
    size_t count = pass->query->parsed->parameters.count;
    if (!(rest.given = memory_new(pass->ctx, count, sizeof *rest.given)))
        return false;
    for (size_t k = 0; k < count; k++) {
        rest.given[k] = pass->given[k];
        array_retain(rest.given[k].array);
    }
    bool done = reading_next_case(&rest, 1, &next, &found);
    rest.in = NULL;
    rest.spare = NULL;
    reading_close(&rest);
    return done &&
           (!found ||
            fail_at(pass->ctx, WAYS_INVALID, pass->query->parsed->parameters.at[cases_parameter(pass)].where,
                    "this command takes one case, but there are more\ngive an input with one case"));
}

bool reading_refuse_ranges(const ways_query *query, const char *what) {
    if (!query->ranges.count)
        return true;
    const char *name = query->parsed->parameters.at[query->ranges.at[0].parameter].name;
    return fail_with(query->ctx, WAYS_INVALID, "%s cannot take a range\ngive `%s` one value", what, name);
}

bool reading_check_sizes(const ways_query *query, size_t varying) {
    const model *parsed = query->parsed;
    for (size_t k = 0; k < parsed->inputs.count; k++) {
        const parameter *declared = &parsed->parameters.at[parsed->inputs.at[k]];
        for (size_t side = 0; side < declared->dimensions; side++)
            if (declared->sizes[side] && model_depends_on(parsed, declared->sizes[side], varying))
                return fail_at(query->ctx, WAYS_INVALID, expr_span(declared->sizes[side]),
                               "`%s` cannot vary, since the size of the input `%s` depends on it\n"
                               "count with one value of it",
                               parsed->parameters.at[varying].name, declared->name);
    }
    return true;
}

bool reading_check_values(const ways_query *query) {
    for (size_t k = 0; k < query->parsed->parameters.count; k++)
        if (query->parsed->parameters.at[k].kind == PARAMETER_FREE &&
            !query->parsed->parameters.at[k].measured_by && query_lacks(query, k))
            return model_fail_unset(query->ctx, query->parsed, k);
    return true;
}

bool reading_take_one_case(reading *pass, const char *what) {
    const model *parsed = pass->query->parsed;
    size_t head = pass->query->first_case;
    if (!reading_refuse_ranges(pass->query, what) || !reading_check_values(pass->query) ||
        !reading_take(pass, 0, head))
        return false;
    size_t cases = head ? parsed->inputs.at[head - 1] : 0;
    if (head && parsed->parameters.at[cases].open_ended) {
        bool found;
        if (!reading_next_case(pass, 0, &head, &found))
            return false;
        if (!found)
            return fail_at(pass->ctx, WAYS_INVALID, parsed->parameters.at[cases].where,
                           "%s takes one case, but there is none\ngive an input with one case", what);
        pass->case_is_open = true;
    } else if (head && pass->given[cases].number != 1)
        return fail_at(pass->ctx, WAYS_INVALID, parsed->parameters.at[cases].where,
                       "%s takes one case, but there are %" PRId64 "\ngive an input with one case", what,
                       pass->given[cases].number);
    return reading_take(pass, head, parsed->inputs.count);
}
