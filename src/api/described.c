/* What a binding to another language needs to treat values as data: the form of each parameter, strings that
 * are taken just as they are, and the picture of an outcome that it holds. */
#include "api/outcomes.h"
#include "draw/sheet.h"

#include <stdio.h>
#include <string.h>

enum { SIZE_TEXT_BYTES = 256 };

static ways_holds holds_of(const parameter *declared) {
    if (declared->is_graph)
        return WAYS_HOLDS_GRAPH;
    if (declared->kind == PARAMETER_WORD || declared->kind == PARAMETER_WORDS)
        return WAYS_HOLDS_WORDS;
    if (declared->kind == PARAMETER_CHARACTERS)
        return WAYS_HOLDS_CHARACTERS;
    return parameter_holds_fractions(declared) ? WAYS_HOLDS_FRACTIONS : WAYS_HOLDS_INTEGERS;
}

static bool is_one_way(const model *parsed, size_t index) {
    bool forwards = false, backwards = false;
    for (size_t k = 0; parsed->family == FAMILY_PATHS && k < parsed->edges.count; k++) {
        forwards |= parsed->edges.at[k].table == index;
        backwards |= parsed->edges.at[k].table == index && parsed->edges.at[k].both_ways;
    }
    return forwards && !backwards;
}

void ways_model_parameters(const ways_model *handle, ways_parameter_callback *callback, void *user) {
    const model *parsed = handle->parsed;
    for (size_t k = 0; k < parsed->parameters.count; k++) {
        const parameter *declared = &parsed->parameters.at[k];
        if (parameter_is_hidden(declared))
            continue;
        char sizes[2][SIZE_TEXT_BYTES];
        ways_parameter described = {
            declared->name,
            holds_of(declared),
            declared->is_graph || declared->kind == PARAMETER_WORD ? 0 : declared->dimensions,
            .has_default = declared->kind == PARAMETER_LET,
            .ragged = declared->ragged,
            .one_way = declared->is_graph && is_one_way(parsed, k),
            .is_input = declared->kind == PARAMETER_FREE ? declared->measured_by > 0
                                                         : declared->kind != PARAMETER_LET,
            .is_idle = declared->kind == PARAMETER_LET && !declared->used};
        for (size_t side = 0; side < described.dimensions && declared->sizes[side]; side++) {
            span where = expr_span(declared->sizes[side]);
            snprintf(sizes[side], SIZE_TEXT_BYTES, "%.*s", (int)where.length,
                     parsed->source.text + where.offset);
            described.sizes[side] = sizes[side];
        }
        callback(user, &described);
    }
}

ways_goal ways_model_goal(const ways_model *handle) {
    static const ways_goal goals[] = {[GOAL_NONE] = WAYS_GOAL_NONE,
                                      [GOAL_MAXIMIZE] = WAYS_GOAL_MAXIMIZE,
                                      [GOAL_MINIMIZE] = WAYS_GOAL_MINIMIZE,
                                      [GOAL_AVERAGE] = WAYS_GOAL_AVERAGE};
    return goals[handle->parsed->goal.kind];
}

static bool decode_row(ways_context *ctx, const parameter *declared, const char *string, size_t row,
                       word_list *codes) {
    size_t size = strlen(string), start = codes->count;
    if (!LIST_RESERVE(ctx, codes, start + size + 1))
        return false;
    for (size_t at = 0, width; at < size; at += width) {
        uint32_t code;
        width = utf8_decode(string + at, size - at, &code);
        if (code == UNICODE_INVALID)
            return fail_with(ctx, WAYS_INVALID, "the value of `%s` is not valid UTF-8", declared->name);
        if (declared->kind == PARAMETER_CHARACTERS && !characters_have(&declared->characters, code))
            return fail_at(ctx, WAYS_INVALID, declared->where,
                           "`%.*s` cannot stand in `%s`\nit is character %zu of row %zu",
                           unicode_is_control(code) ? 0 : (int)width, string + at, declared->name,
                           codes->count - start + 1, row + 1);
        codes->at[codes->count++] = code;
    }
    return true;
}

/* NULL on failure. */
static array *decode_rows(ways_context *ctx, const parameter *declared, const char *const *strings,
                          size_t count) {
    bool of_words = declared->kind == PARAMETER_WORDS;
    word_list codes = {0};
    size_t *starts = memory_new(ctx, count + 1, sizeof *starts);
    bool done = starts && LIST_RESERVE(ctx, &codes, 1);
    for (size_t row = 0; done && row < count; row++) {
        done = decode_row(ctx, declared, strings[row], row, &codes);
        starts[row + 1] = codes.count;
        if (done && !of_words && !declared->ragged && codes.count - starts[row] != starts[1])
            done = fail_at(ctx, WAYS_INVALID, declared->where,
                           "the rows of `%s` differ in length\nrow 1 has %zu characters, and row %zu has %zu",
                           declared->name, starts[1], row + 1, codes.count - starts[row]);
    }
    array *items = done ? array_new(ctx) : NULL;
    if (items) {
        bool is_map = declared->dimensions == 2;
        items->rows = (int64_t)(is_map || of_words ? count : codes.count);
        items->columns = !is_map ? 1 : count ? (int64_t)starts[1] : 0;
        SWAP(items->characters, codes.at);
        if (of_words)
            SWAP(items->word_starts, starts);
    }
    MEMORY_FREE_ALL(ctx, codes.at, starts);
    return items;
}

/* A graph, and rows whose lengths the model works out, are left to the reader of the input. */
static char *join_lines(ways_context *ctx, const char *const *strings, size_t count) {
    size_t size = 1;
    for (size_t k = 0; k < count; k++)
        size += strlen(strings[k]) + 1;
    char *joined = memory_new(ctx, size, 1), *end = joined;
    for (size_t k = 0; joined && k < count; k++) {
        end = stpcpy(end, strings[k]);
        *end++ = '\n';
    }
    return joined;
}

ways_status ways_query_set_strings(ways_query *query, const char *name, const char *const *strings,
                                   size_t count) {
    ways_context *ctx = api_begin(query->ctx);
    size_t index = model_find_parameter(query->parsed, name);
    if (index == SIZE_MAX)
        return ways_query_set(query, name, ""); /* for its message */
    const parameter *declared = &query->parsed->parameters.at[index];
    ways_holds holds = holds_of(declared);
    if (holds == WAYS_HOLDS_INTEGERS || holds == WAYS_HOLDS_FRACTIONS)
        return api_end(ctx, fail_at(ctx, WAYS_INVALID, declared->where, "`%s` holds numbers", name));
    if (count != 1 && declared->kind != PARAMETER_WORDS && declared->dimensions < 2 && !declared->is_graph)
        return api_end(ctx, fail_at(ctx, WAYS_INVALID, declared->where, "`%s` takes one string", name));
    array *items = declared->is_graph ? NULL : decode_rows(ctx, declared, strings, count);
    bool as_text = declared->is_graph || declared->ragged;
    char *typed = as_text && context_ok(ctx) ? join_lines(ctx, strings, count) : NULL;
    if (context_ok(ctx)) {
        binding *slot = &query->given[index];
        array_release(ctx, slot->array);
        *slot = (binding){.given = !as_text, .array = as_text ? NULL : array_retain(items)};
        SWAP(typed, query->typed[index]);
    }
    array_release(ctx, items);
    memory_free(ctx, typed);
    return api_end(ctx, context_ok(ctx));
}

ways_status ways_write_outcomes(ways_outcomes *handle, const char *const *typed, size_t count,
                                const char *format, ways_write_callback *write, void *user) {
    writer out;
    ways_context *ctx = writer_begin(&out, handle->ctx, write, user);
    size_t chosen;
    sheet *page = api_choose(ctx, "format", format, sheet_format_names, SHEET_FORMATS, &chosen) &&
                          sheet_check_format(ctx, handle->question->model, (sheet_format)chosen)
                      ? sheet_new(handle->all, (sheet_format)chosen, &out.pending)
                      : NULL;
    outcome item = {0};
    bool done = page != NULL;
    for (size_t k = 0; done && k < count; k++)
        done = space_read(handle->all, &(source){.name = "outcome", typed[k], strlen(typed[k])}, &item) &&
               sheet_add(page, &item) && writer_flush(&out);
    done = done && sheet_end(page);
    sheet_free(page);
    outcome_free(ctx, &item);
    return writer_end(&out, done);
}
