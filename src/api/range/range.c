/* Reads ranges. A text that can be read as one number or one piece is that, so `100,000` is never a list. */
#include "api/range/range.h"

#include "base/text/suggest.h"
#include "lower/lowered.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    ways_context *ctx;
    const model *parsed;
    parameter_range *range;
    source typed; /* named after the parameter */
    text scratch;
} range_reader;

static void piece_free(ways_context *ctx, range_piece *stretch) {
    model_free(ctx, stretch->first.formula);
    model_free(ctx, stretch->last.formula);
}

void range_free(ways_context *ctx, parameter_range *range) {
    for (size_t k = 0; k < range->pieces.count; k++)
        piece_free(ctx, &range->pieces.at[k]);
    LIST_FREE(ctx, &range->pieces);
}

bool range_add(ways_context *ctx, const model *parsed, parameter_range *range, range_piece stretch) {
    const char *name = parsed->parameters.at[range->parameter].name;
    int64_t first = stretch.first.number, last = stretch.last.number;
    if (!stretch.step || (stretch.endless && stretch.step < 0))
        message_fail(ctx, WAYS_INVALID, (span){0}, "the step of `%s` cannot be %" PRId64 "\n%s", name,
                     stretch.step,
                     stretch.endless ? "a range without end rises" : "write it like 0..100:10 or 9..1:-1");
    else if (!stretch.first.formula && !stretch.last.formula &&
             (stretch.step > 0 ? last < first : last > first))
        message_fail(ctx, WAYS_INVALID, (span){0}, "the range %s=%" PRId64 "..%" PRId64 " is empty\n%s", name,
                     first, last,
                     stretch.step > 0 ? "put the smaller end first, or add the step :-1"
                                      : "with a negative step, put the larger end first");
    else if (range->pieces.count && range_is_endless(range))
        message_fail(ctx, WAYS_INVALID, (span){0},
                     "`%s` would never get past its range without end\nput that last", name);
    else if (LIST_PUSH(ctx, &range->pieces, stretch))
        return true;
    piece_free(ctx, &stretch);
    return false;
}

static const char *text_at(span part) {
    return part.source->text + part.offset;
}

static span trimmed(const range_reader *in, size_t from, size_t to) {
    while (from < to && in->typed.text[from] == ' ')
        from++;
    while (from < to && in->typed.text[to - 1] == ' ')
        to--;
    return (span){&in->typed, from, to - from};
}

/* Parts it at the first such mark outside brackets. If there is none, *after is empty. */
static bool split(const range_reader *in, span *part, const char *mark, span *after) {
    size_t size = strlen(mark), end = part->offset + part->length;
    ptrdiff_t depth = 0;
    *after = (span){&in->typed, end, 0};
    for (size_t at = part->offset; at + size <= end; at++) {
        depth += (in->typed.text[at] == '(') - (in->typed.text[at] == ')');
        if (depth <= 0 && memcmp(in->typed.text + at, mark, size) == 0) {
            *after = trimmed(in, at + size, end);
            *part = trimmed(in, part->offset, at);
            return true;
        }
    }
    return false;
}

static bool read_integer(range_reader *in, span part, int64_t *number) {
    const char *name = in->typed.name;
    if (!part.length)
        return fail_with(
            in->ctx, WAYS_INVALID,
            "a number is missing in `%s=%.100s`\nwrite %s=10, %s=1..10, or with a step %s=0..100:10", name,
            in->typed.text, name, name, name);
    text_clear(&in->scratch);
    text_bytes(&in->scratch, text_at(part), part.length);
    return context_ok(in->ctx) && model_parse_integer(in->ctx, name, text_string(&in->scratch), number);
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* The `e` of 1e9 is no name. */
static bool has_name(span part) {
    const char *at = text_at(part);
    for (size_t k = 0; k < part.length; k++) {
        int small = at[k] | ' ';
        if (small >= 'a' && small <= 'z' && !(small == 'e' && k && is_digit(at[k - 1])))
            return true;
    }
    return false;
}

static bool stays_in_brackets(span part) {
    ptrdiff_t depth = 0;
    for (size_t k = 0; depth >= 0 && k < part.length; k++)
        depth += (text_at(part)[k] == '(') - (text_at(part)[k] == ')');
    return depth == 0 && !memchr(text_at(part), '#', part.length) && !memchr(text_at(part), '"', part.length);
}

static bool check_name(const range_reader *in, const char *name, span part) {
    const model *parsed = in->parsed;
    size_t index = model_find_parameter(parsed, name);
    if (index != SIZE_MAX && !parameter_is_array(&parsed->parameters.at[index]))
        return true;
    suggestion search = suggest_begin(name, strlen(name));
    for (size_t k = 0; index == SIZE_MAX && k < parsed->parameters.count; k++)
        if (!parameter_is_hidden(&parsed->parameters.at[k]))
            suggest_offer(&search, parsed->parameters.at[k].name);
    return fail_at(in->ctx, WAYS_INVALID, part, "the model has no integer parameter `%.100s`\n%s", name,
                   suggest_hint(&search, "a range may use the model's integers, as in n=0..9 k=0..n"));
}

/* An end is written as a size is, so it is read as the length of a model. It gets a line of its own there,
 * so that a fault in its arithmetic shows nothing else. */
static bool read_formula(range_reader *in, span part, model **formula) {
    ways_context *ctx = in->ctx;
    text_clear(&in->scratch);
    text_format(&in->scratch, "sequence (\n%.*s\n) of 0..1", (int)part.length, text_at(part));
    if (context_ok(ctx) && stays_in_brackets(part))
        *formula = model_parse(ctx, in->typed.name, in->scratch.at, in->scratch.count);
    if (!*formula && ctx->status == WAYS_INVALID)
        context_recover(ctx);
    if (!*formula)
        return fail_at(ctx, WAYS_INVALID, part,
                       "expected an integer expression\nwrite it like 10, 2*n - 1 or min(n, 5)");
    (*formula)->source.lines_before = -1;
    for (size_t k = 0; k < (*formula)->parameters.count; k++)
        if (!check_name(in, (*formula)->parameters.at[k].name, part))
            return false;
    return true;
}

static bool read_end(range_reader *in, span part, range_end *end) {
    if (read_integer(in, part, &end->number))
        return true;
    if (in->ctx->status != WAYS_INVALID || !has_name(part))
        return false;
    context_recover(in->ctx);
    return read_formula(in, part, &end->formula);
}

/* piece = END | END ".." [END] [":" INTEGER] */
static bool read_piece(range_reader *in, span first) {
    span last, step, more;
    bool runs = split(in, &first, "..", &last), steps = split(in, &last, ":", &step);
    range_piece stretch = {.last.number = INT64_MAX, .step = 1, .endless = runs && !last.length};
    if (split(in, &last, "..", &more))
        return fail_at(in->ctx, WAYS_INVALID, more,
                       "a range has two ends\na step follows a colon, as in 0..100:10");
    if (read_end(in, first, &stretch.first) &&
        (stretch.endless || read_end(in, runs ? last : first, &stretch.last)) &&
        (!steps || read_integer(in, step, &stretch.step)))
        return range_add(in->ctx, in->parsed, in->range, stretch);
    piece_free(in->ctx, &stretch);
    return false;
}

/* A group such as the 000 of `1,000` shows that its comma was meant to join. */
static bool may_be_list(span all) {
    const char *at = text_at(all);
    for (size_t k = 0; k + 2 < all.length; k++)
        if (at[k] == ',' && at[k + 1] == '0' && is_digit(at[k + 2]))
            return false;
    return true;
}

/* list = piece {"," piece} [","] */
static bool read_list(range_reader *in, span item) {
    if (!may_be_list(item))
        return fail_at(in->ctx, WAYS_INVALID, item,
                       "in a list, every comma parts numbers\nwrite 1000 or 1e3");
    for (span rest;; item = rest) {
        split(in, &item, ",", &rest);
        if (!read_piece(in, item))
            return false;
        if (!rest.length)
            return true;
    }
}

static bool read_all(range_reader *in, int64_t *number) {
    span all = trimmed(in, 0, in->typed.size), head = all, rest;
    if (all.length > 1 && *text_at(all) == '[' && text_at(all)[all.length - 1] == ']')
        return read_list(in, trimmed(in, all.offset + 1, all.offset + all.length - 1));
    if (strstr(in->typed.text, "..") ? read_piece(in, all) : read_integer(in, all, number))
        return true;
    if (in->ctx->status != WAYS_INVALID || !split(in, &head, ",", &rest) || !may_be_list(all))
        return false;
    context_recover(in->ctx);
    return read_list(in, all);
}

bool range_read(ways_context *ctx, const model *parsed, const char *typed, parameter_range *range,
                int64_t *number) {
    source whole = {
        .name = parsed->parameters.at[range->parameter].name, .text = typed, .size = strlen(typed)};
    range_reader in = {ctx, parsed, range, whole, {.ctx = ctx}};
    bool done = read_all(&in, number);
    text_free(&in.scratch);
    return done;
}

static bool end_uses(const model *parsed, const range_end *end, const binding *given,
                     size_t parameter_index) {
    for (size_t k = 0; end->formula && k < end->formula->parameters.count; k++) {
        size_t index = model_find_parameter(parsed, end->formula->parameters.at[k].name);
        if (index == parameter_index ||
            (!given[index].given &&
             model_depends_on(parsed, parsed->parameters.at[index].definition, parameter_index)))
            return true;
    }
    return false;
}

bool range_uses(const model *parsed, const parameter_range *range, const binding *given,
                size_t parameter_index) {
    for (size_t k = 0; k < range->pieces.count; k++)
        if (end_uses(parsed, &range->pieces.at[k].first, given, parameter_index) ||
            end_uses(parsed, &range->pieces.at[k].last, given, parameter_index))
            return true;
    return false;
}

bool range_end_value(ways_context *ctx, const model *parsed, const range_end *end, const binding *given,
                     int64_t *number) {
    *number = end->number;
    if (!end->formula)
        return true;
    binding own[MOST_PARAMETERS];
    for (size_t k = 0; k < end->formula->parameters.count; k++) {
        size_t index = model_find_parameter(parsed, end->formula->parameters.at[k].name);
        const expr *definition = parsed->parameters.at[index].definition;
        own[k] = (binding){.given = true, .number = given[index].number};
        if (!given[index].given &&
            !(definition ? binding_evaluate(ctx, parsed, given, definition, &own[k].number)
                         : model_fail_unset(ctx, parsed, index)))
            return false;
    }
    return binding_evaluate(ctx, end->formula, own, end->formula->rows, number);
}
