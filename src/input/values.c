/* Reads each kind of parameter, and words. Numbers and rows have files of their own. */
#include "input/buffer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* A parameter that does not come after the last one begins a new case. */
static void begin_task(input_reader *in, const model *parsed, const binding *given, size_t parameter_index) {
    const parameter *declared = in->awaited = &parsed->parameters.at[parameter_index],
                    *last = in->task.declared;
    in->task = (input_task){
        parsed, given, declared, last, in->task.case_number + (!last || declared <= last), in->task.table};
}

static bool read_size(input_reader *in, size_t dimension, int64_t *size) {
    const parameter *declared = in->task.declared;
    *size = 1;
    if (dimension >= declared->dimensions)
        return true;
    const expr *node = declared->sizes[dimension];
    if (!binding_evaluate(in->ctx, in->task.parsed, in->task.given, node, size))
        return false;
    return *size >= 0 ||
           fail_at(in->ctx, WAYS_INVALID, expr_span(node),
                   "the size of `%s` is negative: %" PRId64 "\na size is 0 or more", declared->name, *size);
}

bool input_map_begin(input_reader *in, const model *parsed, const binding *given, size_t parameter_index,
                     int64_t *rows, int64_t *columns) {
    begin_task(in, parsed, given, parameter_index);
    if (!read_size(in, 0, rows) || !read_size(in, 1, columns))
        return false;
    input_rows_begin(in, *rows, *columns);
    return context_ok(in->ctx);
}

static bool refuse_missing(input_reader *in) {
    const char *name = in->task.declared->name;
    char missing[EXCERPT_SIDE], hint[EXCERPT_SIDE];
    snprintf(missing, sizeof missing, "the value of `%.100s`", name);
    snprintf(hint, sizeof hint, "add it to the input, or give %.100s=VALUE on the command line", name);
    return input_fail_short(in, missing, hint);
}

static bool read_number(input_reader *in, int64_t *number) {
    const parameter *declared = in->task.declared;
    if (input_skip_lines(in, NULL) == INPUT_END)
        return refuse_missing(in);
    if (declared->kind != PARAMETER_CASES)
        return input_integer(in, number);
    span where = input_here(in, input_token_end(in, 0));
    return input_integer(in, number) &&
           (*number >= 0 || fail_at(in->ctx, WAYS_INVALID, where,
                                    "the number of cases is negative\n`%s` is 0 or more", declared->name));
}

static bool read_characters(input_reader *in, array *items) {
    const model *parsed = in->task.parsed;
    bool table = in->task.declared->dimensions == 2;
    int64_t rows = table ? items->rows : 1, columns = table ? items->columns : items->rows;
    word_list codes = {0};
    input_rows_begin(in, rows, columns);
    in->map.shares_line =
        !table && in->task.declared != &parsed->parameters.at[parsed->inputs.at[parsed->inputs.count - 1]];
    bool ok = LIST_RESERVE(in->ctx, &codes, 1);
    for (int64_t row = 0; ok && columns > 0 && row < rows; row++)
        ok = input_append_row(in, &codes);
    items->characters = codes.at;
    return ok;
}

/* Whether the model quotes this ASCII character, alone, in a string, or within a range such as '!'..'~'. */
static bool model_quotes(const model *parsed, char wanted) {
    const char *at = parsed->source.text, *end = at + parsed->source.size;
    for (char closer = 0; at < end; at++) {
        if (closer)
            closer = (char)(*at == closer || *at == '\n' ? 0 : closer);
        else if (*at == '#' || *at == '"')
            closer = *at == '#' ? '\n' : '"';
        else if (*at == '\'' && end - at > 2 && at[2] == '\'') {
            bool range = end - at > 6 && at[3] == '.' && at[5] == '\'';
            if (at[1] <= wanted && wanted <= at[range ? 6 : 1])
                return true;
            at += 2;
        }
        if (closer == '"' && *at == wanted && (wanted != '"' || at[-1] == '\\'))
            return true;
    }
    return false;
}

/* Punctuation parts words as it parts numbers, unless it can be one of the model's characters. */
static bool is_in_word(const input_reader *in, uint32_t code) {
    return !input_is_separator(code) || (!decode_is_blank(code) && model_quotes(in->task.parsed, (char)code));
}

/* An accent, or a part of a Hangul syllable, that was saved apart from its letter would never match. */
static bool check_composed(input_reader *in, uint32_t code, size_t size) {
    const source *model_text = &in->task.parsed->source;
    if (code < ASCII_COUNT || !unicode_is_detached(code) ||
        memmem(model_text->text, model_text->size, in->bytes + in->at, size))
        return true;
    return fail_at(in->ctx, WAYS_INVALID, input_here(in, size),
                   "U+%04X is a mark that was saved apart from its letter, and the model has no such symbol\n"
                   "save the text in composed form (NFC)",
                   code);
}

static bool append_word(input_reader *in, word_list *codes) {
    for (size_t size;; in->at += size) {
        uint32_t code = input_look(in, &size);
        if (input_is_boundary(code) || !is_in_word(in, code))
            return context_ok(in->ctx);
        if (!input_check_character(in, code) || !check_composed(in, code, size) ||
            !LIST_PUSH(in->ctx, codes, code))
            return false;
    }
}

static bool read_word(input_reader *in, array *items) {
    word_list codes = {0};
    bool ok =
        (input_skip_lines(in, is_in_word) != INPUT_END || refuse_missing(in)) && append_word(in, &codes);
    items->characters = codes.at;
    items->rows = (int64_t)codes.count;
    items->columns = 1;
    return ok;
}

static bool read_words(input_reader *in, array *items) {
    word_list codes = {0};
    LIST(size_t) starts = {0};
    bool ok = LIST_RESERVE(in->ctx, &codes, 1) && LIST_PUSH(in->ctx, &starts, 0);
    for (int64_t word = 1; ok && word <= items->rows; word++) {
        if (input_skip_lines(in, is_in_word) == INPUT_END) {
            char missing[EXCERPT_SIDE];
            snprintf(missing, sizeof missing, "word %" PRId64 " of the %" PRId64 " in `%.100s`", word,
                     items->rows, in->task.declared->name);
            ok = input_fail_short(in, missing, "check the size, and put a space or a line end between words");
        }
        ok = ok && append_word(in, &codes) && LIST_PUSH(in->ctx, &starts, codes.count);
    }
    items->characters = codes.at;
    items->word_starts = starts.at;
    return ok;
}

static bool read_array(input_reader *in, array *items) {
    parameter_kind kind = in->task.declared->kind;
    if (kind == PARAMETER_WORD)
        return read_word(in, items);
    if (!read_size(in, 0, &items->rows) || !read_size(in, 1, &items->columns))
        return false;
    return kind == PARAMETER_WORDS      ? read_words(in, items)
           : kind == PARAMETER_INTEGERS ? input_integers(in, items)
                                        : read_characters(in, items);
}

bool input_read(input_reader *in, const model *parsed, binding *given, size_t parameter_index) {
    begin_task(in, parsed, given, parameter_index);
    const parameter *declared = in->task.declared;
    binding *slot = &given[parameter_index];
    if (slot->array)
        array_release(in->ctx, slot->array);
    *slot = (binding){0};
    if (declared->kind == PARAMETER_INTEGER || declared->kind == PARAMETER_CASES) {
        slot->given = read_number(in, &slot->number);
        return slot->given;
    }
    array *items = array_new(in->ctx);
    if (items && read_array(in, items))
        *slot = (binding){.given = true, .array = items};
    else if (items)
        array_release(in->ctx, items);
    return slot->given;
}

bool input_finish(input_reader *in) {
    in->ended |= in->terminal; /* nobody should have to press Ctrl-D */
    in->task.previous = in->task.declared;
    if (input_skip_lines(in, NULL) == INPUT_END)
        return context_ok(in->ctx);
    input_mark mark = {0};
    span where = input_mark_here(in, input_token_end(in, 0), &mark);
    bool like_thousands =
        where.length == 3 && where.offset > 0 && strspn(mark.text + where.offset, "0123456789") == 3;
    return input_check_text(in) &&
           fail_at(in->ctx, WAYS_INVALID, where,
                   "`" SPAN_FORMAT "` is left over after all that the model reads\n%s", SPAN_TEXT(where),
                   like_thousands ? "check the sizes, and write thousands without a space, as 1000 or 1,000"
                                  : "check the sizes; a space parts two values, and one that is set on the "
                                    "command line is not read");
}

bool input_read_all(input_reader *in, const model *parsed, binding *given) {
    for (size_t k = 0; k < parsed->inputs.count; k++)
        if (!given[parsed->inputs.at[k]].given)
            input_expect(in, parsed->inputs.at[k]);
    for (size_t k = 0; k < parsed->inputs.count; k++)
        if (!given[parsed->inputs.at[k]].given && !input_read(in, parsed, given, parsed->inputs.at[k]))
            return false;
    return input_finish(in);
}

bool input_line(input_reader *in, text *line, source *typed, bool *found) {
    size_t size;
    in->awaited = NULL;
    if (input_inside_line(in) && input_skip_in_line(in, NULL) == INPUT_LINE_END)
        input_end_line(in);
    text_clear(line);
    *found = input_look(in, &size) != INPUT_END;
    for (; !input_is_boundary(input_look(in, &size)) && context_ok(in->ctx); in->at += size) {
        while (in->at + size < in->end && in->bytes[in->at + size] >= ' ' && in->bytes[in->at + size] <= '~')
            size++;
        text_bytes(line, in->bytes + in->at, size);
    }
    *typed = (source){in->name, text_string(line), line->count, in->lines, 0};
    input_end_line(in);
    return context_ok(in->ctx);
}
