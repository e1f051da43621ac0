/* A query's settings. Nothing is read or counted here. */
#include "api/api.h"
#include "base/text/suggest.h"
#include "explain/example.h"

#include <inttypes.h>
#include <string.h>

ways_status ways_query_new(ways_context *ctx, ways_query **made, const ways_model *handle) {
    const model *parsed = handle->parsed;
    ways_query query = {api_begin(ctx), parsed, .saving.team.members = 1};
    query.given = memory_new(ctx, parsed->parameters.count, sizeof *query.given);
    query.typed = memory_new(ctx, parsed->parameters.count, sizeof *query.typed);
    for (size_t k = 0; k < parsed->inputs.count; k++)
        if (parsed->parameters.at[parsed->inputs.at[k]].kind == PARAMETER_CASES)
            query.first_case = k + 1;
    *made = context_ok(ctx) ? memory_new(ctx, 1, sizeof query) : NULL;
    if (*made)
        **made = query;
    else
        MEMORY_FREE_ALL(ctx, query.given, query.typed);
    return api_end(ctx, *made);
}

void ways_query_free(ways_query *query) {
    if (!query)
        return;
    ways_context *ctx = query->ctx;
    for (size_t k = 0; k < query->parsed->parameters.count; k++) {
        array_release(ctx, query->given[k].array);
        memory_free(ctx, query->typed[k]);
    }
    for (size_t k = 0; k < query->ranges.count; k++)
        range_free(ctx, &query->ranges.at[k]);
    MEMORY_FREE_ALL(ctx, query->ranges.at, query->given, query->typed, query->input.name, query->lines.name,
                    query->saving.folder, query);
}

static bool replace_string(ways_context *ctx, char **slot, const char *string) {
    char *copy = string ? memory_new(ctx, strlen(string) + 1, 1) : NULL;
    if (string && !copy)
        return false;
    if (copy)
        memcpy(copy, string, strlen(string) + 1);
    memory_free(ctx, *slot);
    *slot = copy;
    return true;
}

static bool find_parameter(const ways_query *query, const char *name, size_t *index) {
    const model *parsed = query->parsed;
    *index = model_find_parameter(parsed, name);
    if (*index != SIZE_MAX) {
        const parameter *declared = &parsed->parameters.at[*index];
        return declared->used || declared->kind != PARAMETER_LET ||
               fail_at(query->ctx, WAYS_INVALID, declared->where,
                       "the model never uses `%s`\nsetting it would change nothing", name);
    }
    suggestion search = suggest_begin(name, strlen(name));
    text known = {.ctx = query->ctx};
    for (size_t k = 0; k < parsed->parameters.count; k++) {
        if (parameter_is_hidden(&parsed->parameters.at[k]))
            continue;
        suggest_offer(&search, parsed->parameters.at[k].name);
        text_format(&known, "%s`%s`", known.count ? ", " : "its parameters are ",
                    parsed->parameters.at[k].name);
    }
    message_fail(query->ctx, WAYS_INVALID, (span){0}, "the model never uses a parameter `%.100s`\n%s", name,
                 suggest_hint(&search, known.count ? text_string(&known) : "it has no parameters"));
    text_free(&known);
    return false;
}

static bool set_integer(ways_query *query, size_t index, int64_t number) {
    const parameter *declared = &query->parsed->parameters.at[index];
    if (parameter_is_array(declared))
        return fail_at(query->ctx, WAYS_INVALID, declared->where, "`%s` is not an integer", declared->name);
    if (declared->kind == PARAMETER_CASES && number < 0)
        return fail_with(query->ctx, WAYS_INVALID, "the number of cases is negative\n`%s` is 0 or more",
                         declared->name);
    size_t kept = 0;
    for (size_t k = 0; k < query->ranges.count; k++)
        if (query->ranges.at[k].parameter != index)
            query->ranges.at[kept++] = query->ranges.at[k];
        else
            range_free(query->ctx, &query->ranges.at[k]);
    query->ranges.count = kept;
    query->given[index] = (binding){.given = true, .number = number};
    return true;
}

/* Takes over the range's pieces, if it succeeds. */
static bool set_range(ways_query *query, parameter_range *range) {
    const parameter *declared = &query->parsed->parameters.at[range->parameter];
    if (declared->kind == PARAMETER_CASES)
        return fail_with(query->ctx, WAYS_INVALID, "`%s` is the number of cases, so it cannot be a range",
                         declared->name);
    if (!LIST_RESERVE(query->ctx, &query->ranges, query->ranges.count + 1) ||
        !set_integer(query, range->parameter, range->pieces.at[0].first.number))
        return false;
    query->ranges.at[query->ranges.count++] = *range;
    *range = (parameter_range){0};
    return true;
}

static bool set_typed_integer(ways_query *query, size_t index, const char *typed) {
    parameter_range range = {.parameter = index};
    int64_t number = 0;
    bool done = range_read(query->ctx, query->parsed, typed, &range, &number) &&
                (range.pieces.count ? set_range(query, &range) : set_integer(query, index, number));
    range_free(query->ctx, &range);
    return done;
}

/* A word is taken just as it is typed, so that it may be empty or hold a comma. */
static bool set_word(ways_query *query, size_t index, const char *typed) {
    ways_context *ctx = query->ctx;
    size_t size = strlen(typed);
    array *word = array_new(ctx);
    if (!word)
        return false;
    word->columns = 1;
    word->characters = memory_new(ctx, size, sizeof *word->characters);
    for (size_t at = 0; at < size && context_ok(ctx); word->rows++) {
        at += utf8_decode(typed + at, size - at, &word->characters[word->rows]);
        if (word->characters[word->rows] == UNICODE_INVALID)
            message_fail(ctx, WAYS_INVALID, (span){0}, "the value of `%s` is not valid UTF-8",
                         query->parsed->parameters.at[index].name);
    }
    array *unwanted = context_ok(ctx) ? query->given[index].array : word;
    if (context_ok(ctx))
        query->given[index] = (binding){.given = true, .array = word};
    array_release(ctx, unwanted);
    return context_ok(ctx);
}

static bool set_typed_array(ways_query *query, size_t index, const char *typed) {
    const parameter *declared = &query->parsed->parameters.at[index];
    char row_end = parameter_holds_fractions(declared) ? ';' : '/';
    bool has_rows = declared->dimensions == 2;
    for (size_t k = 0; k < declared->characters.count; k++)
        has_rows &= declared->characters.codes[k] != '/';
    if (!replace_string(query->ctx, &query->typed[index], typed))
        return false;
    array_release(query->ctx, query->given[index].array);
    query->given[index] = (binding){0};
    for (char *at = query->typed[index]; has_rows && at && *at; at++)
        if (*at == row_end)
            *at = '\n';
    return true;
}

ways_status ways_query_set(ways_query *query, const char *name, const char *typed) {
    ways_context *ctx = api_begin(query->ctx);
    size_t index;
    if (!find_parameter(query, name, &index))
        return api_end(ctx, false);
    const parameter *declared = &query->parsed->parameters.at[index];
    if (!parameter_is_array(declared))
        return api_end(ctx, set_typed_integer(query, index, typed));
    return api_end(ctx, (declared->kind == PARAMETER_WORD ? set_word : set_typed_array)(query, index, typed));
}

ways_status ways_query_set_integer(ways_query *query, const char *name, int64_t number) {
    ways_context *ctx = api_begin(query->ctx);
    size_t index;
    return api_end(ctx, find_parameter(query, name, &index) && set_integer(query, index, number));
}

ways_status ways_query_set_range(ways_query *query, const char *name, int64_t first, int64_t last) {
    ways_context *ctx = api_begin(query->ctx);
    parameter_range range = {0};
    range_piece stretch = {.first.number = first, .last.number = last, .step = 1};
    bool done = find_parameter(query, name, &range.parameter) &&
                range_add(ctx, query->parsed, &range, stretch) && set_range(query, &range);
    range_free(ctx, &range);
    return api_end(ctx, done);
}

ways_status ways_query_set_antidiagonals(ways_query *query, bool wanted) {
    query->by_antidiagonals = wanted;
    return api_end(api_begin(query->ctx), true);
}

ways_status ways_query_set_offset(ways_query *query, int64_t offset) {
    query->has_offset = true;
    query->offset = offset;
    return api_end(api_begin(query->ctx), true);
}

static bool check_array(ways_context *ctx, const parameter *declared, bool of_fractions, size_t rows,
                        size_t columns) {
    bool holds_fractions = parameter_holds_fractions(declared);
    if (declared->is_graph)
        return fail_at(ctx, WAYS_INVALID, declared->where,
                       "`%s` is a graph file\ncall ways_query_set_input, or ways_query_set", declared->name);
    if (declared->ragged || (!holds_fractions && declared->kind != PARAMETER_INTEGERS))
        return fail_at(ctx, WAYS_INVALID, declared->where,
                       "`%s` is not a list or a rectangle of numbers\ncall ways_query_set", declared->name);
    if (of_fractions && !holds_fractions)
        return fail_at(ctx, WAYS_INVALID, declared->where, "`%s` holds integers\nadd `as fraction`",
                       declared->name);
    if ((declared->dimensions < 2 && columns != 1) || (declared->dimensions < 1 && rows != 1))
        return fail_at(ctx, WAYS_INVALID, declared->where, "`%s` cannot be %zu by %zu\n%s", declared->name,
                       rows, columns, declared->dimensions ? "a list has one column" : "it is one number");
    return MAX(rows, columns) <= INT64_MAX
               ? memory_fits(ctx, (double)rows * (double)columns * sizeof(int64_t))
               : fail_with(ctx, WAYS_INVALID, "a size is at most 2^63-1");
}

static bool fill_fractions(ways_context *ctx, array *items, const int64_t *numerators,
                           const int64_t *denominators) {
    enum { FRACTION_BYTES = 64 }; /* two blocks from malloc */
    size_t count = array_size(items);
    for (size_t k = 0; denominators && k < count; k++)
        if (!denominators[k])
            return fail_with(ctx, WAYS_INVALID, "denominators[%zu] is 0", k);
    if (!memory_reserve(ctx, count * FRACTION_BYTES))
        return false;
    items->reserved = count * FRACTION_BYTES;
    items->fractions = memory_new(ctx, count, sizeof *items->fractions);
    for (size_t k = 0; items->fractions && k < count; k++) {
        mpz_init_set_si(mpq_numref(items->fractions[k]), numerators[k]);
        mpz_init_set_si(mpq_denref(items->fractions[k]), denominators ? denominators[k] : 1);
        mpq_canonicalize(items->fractions[k]);
    }
    return items->fractions;
}

ways_status ways_query_set_fractions(ways_query *query, const char *name, const int64_t *numerators,
                                     const int64_t *denominators, size_t rows, size_t columns) {
    ways_context *ctx = api_begin(query->ctx);
    size_t index;
    if (!find_parameter(query, name, &index))
        return api_end(ctx, false);
    const parameter *declared = &query->parsed->parameters.at[index];
    array *items = check_array(ctx, declared, denominators, rows, columns) ? array_new(ctx) : NULL;
    if (!items)
        return api_end(ctx, false);
    items->rows = (int64_t)rows;
    items->columns = (int64_t)columns;
    if (parameter_holds_fractions(declared))
        fill_fractions(ctx, items, numerators, denominators);
    else if ((items->integers = memory_new(ctx, rows * columns, sizeof *numerators)) && rows && columns)
        memcpy(items->integers, numerators, rows * columns * sizeof *numerators);
    if (context_ok(ctx) && replace_string(ctx, &query->typed[index], NULL)) {
        SWAP(items, query->given[index].array);
        query->given[index].given = true;
    }
    array_release(ctx, items);
    return api_end(ctx, context_ok(ctx));
}

ways_status ways_query_set_array(ways_query *query, const char *name, const int64_t *numbers, size_t rows,
                                 size_t columns) {
    return ways_query_set_fractions(query, name, numbers, NULL, rows, columns);
}

ways_status ways_query_set_modulus(ways_query *query, uint64_t modulus) {
    ways_context *ctx = api_begin(query->ctx);
    if (modulus > INT64_MAX)
        return api_end(ctx, fail_with(ctx, WAYS_INVALID, "a modulus is at most 2^63-1"));
    query->has_modulus = true;
    query->modulus = modulus;
    query->digits = -1;
    return WAYS_OK;
}

ways_status ways_query_set_digits(ways_query *query, int64_t digits) {
    ways_context *ctx = api_begin(query->ctx);
    if (digits < 0 || digits > MOST_DIGITS)
        return api_end(ctx,
                       fail_with(ctx, digits < 0 ? WAYS_INVALID : WAYS_LIMIT,
                                 "there cannot be %" PRId64 " digits\nask for 0 to %d", digits, MOST_DIGITS));
    query->has_modulus = true;
    query->modulus = EXACT;
    query->digits = digits;
    return WAYS_OK;
}

ways_status ways_query_set_method(ways_query *query, const char *name) {
    const char *names[METHOD_COUNT];
    size_t chosen;
    for (size_t k = 0; k < METHOD_COUNT; k++)
        names[k] = count_method_name((count_method)k);
    if (!api_choose(api_begin(query->ctx), "method", name, names, METHOD_COUNT, &chosen))
        return api_end(query->ctx, false);
    query->method = (count_method)chosen;
    return WAYS_OK;
}

static ways_status set_origin(ways_context *ctx, input_origin *origin, const char *name,
                              input_origin wanted) {
    if (!replace_string(api_begin(ctx), &origin->name, name ? name : "input"))
        return api_end(ctx, false);
    wanted.name = origin->name;
    *origin = wanted;
    return WAYS_OK;
}

static ways_status set_descriptor(ways_context *ctx, input_origin *origin, const char *name, int descriptor) {
    if (descriptor < 0)
        return api_end(ctx, fail_with(api_begin(ctx), WAYS_INVALID, "%d is not a descriptor", descriptor));
    return set_origin(ctx, origin, name, (input_origin){.descriptor = descriptor});
}

ways_status ways_query_set_input(ways_query *query, const char *name, const char *bytes, size_t size) {
    return set_origin(query->ctx, &query->input, name, (input_origin){NULL, -1, bytes, size});
}

ways_status ways_query_set_input_descriptor(ways_query *query, const char *name, int descriptor) {
    return set_descriptor(query->ctx, &query->input, name, descriptor);
}

ways_status ways_query_set_lines(ways_query *query, const char *name, int descriptor) {
    return set_descriptor(query->ctx, &query->lines, name, descriptor);
}

bool ways_query_needs_input(const ways_query *query) {
    for (size_t k = 0; k < query->parsed->inputs.count; k++)
        if (query_lacks(query, query->parsed->inputs.at[k]) &&
            !query->parsed->parameters.at[query->parsed->inputs.at[k]].open_ended)
            return true;
    return false;
}

ways_status ways_query_set_checkpoint(ways_query *query, const char *folder, double seconds) {
    ways_context *ctx = api_begin(query->ctx);
    if (!(seconds >= 0))
        return api_end(ctx, fail_with(ctx, WAYS_INVALID, "the time between snapshots is 0 or more"));
    query->saving.snapshot_seconds = seconds;
    return api_end(ctx, replace_string(ctx, &query->saving.folder, folder));
}

ways_status ways_query_set_team(ways_query *query, int member, int members, ways_exchange_callback *exchange,
                                void *user) {
    ways_context *ctx = api_begin(query->ctx);
    if (member < 0 || member >= members || (members > 1 && !exchange))
        return api_end(ctx, fail_with(ctx, WAYS_INVALID,
                                      "there is no member %d in a team of %d, or no way to reach the others",
                                      member, members));
    query->saving.team = (team_link){member, members, exchange, user};
    return WAYS_OK;
}
