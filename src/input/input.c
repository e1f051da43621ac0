/* Reads each kind of parameter, and words. Numbers and rows have files of their own. */
#include "input/buffer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static bool read_size(input_reader *in, const model *parsed, const binding *given, const parameter *declared,
                      size_t dimension, int64_t *size) {
    *size = 1;
    if (dimension >= declared->dimensions)
        return true;
    const expr *node = declared->sizes[dimension];
    if (!binding_evaluate(in->ctx, parsed, given, node, size))
        return false;
    return *size >= 0 ||
           fail_at(in->ctx, WAYS_INVALID, expr_span(node),
                   "the size of `%s` is negative: %" PRId64 "\na size is 0 or more", declared->name, *size);
}

static bool read_sizes(input_reader *in, const model *parsed, const binding *given, const parameter *declared,
                       int64_t *rows, int64_t *columns) {
    return read_size(in, parsed, given, declared, 0, rows) &&
           read_size(in, parsed, given, declared, 1, columns);
}

bool input_map_begin(input_reader *in, const model *parsed, const binding *given, size_t parameter_index,
                     int64_t *rows, int64_t *columns) {
    const parameter *declared = in->awaited = &parsed->parameters.at[parameter_index];
    if (!read_sizes(in, parsed, given, declared, rows, columns))
        return false;
    input_rows_begin(in, declared, *rows, *columns);
    return context_ok(in->ctx);
}

static bool refuse_missing(input_reader *in, const parameter *declared) {
    char missing[EXCERPT_SIDE], hint[EXCERPT_SIDE];
    snprintf(missing, sizeof missing, "the value of `%.100s`", declared->name);
    snprintf(hint, sizeof hint, "add it to the input, or give %.100s=VALUE on the command line",
             declared->name);
    return input_fail_short(in, missing, hint);
}

static bool read_number(input_reader *in, const parameter *declared, int64_t *number) {
    if (input_skip_lines(in) == INPUT_END)
        return refuse_missing(in, declared);
    if (declared->kind != PARAMETER_CASES)
        return input_integer(in, declared, number);
    input_mark mark;
    span where = input_mark_here(in, input_token_end(in, 0), &mark);
    return input_integer(in, declared, number) &&
           (*number >= 0 || fail_at(in->ctx, WAYS_INVALID, where,
                                    "the number of cases is negative\n`%s` is 0 or more", declared->name));
}

static bool read_characters(input_reader *in, const model *parsed, const parameter *declared, array *items) {
    bool table = declared->dimensions == 2;
    int64_t rows = table ? items->rows : 1, columns = table ? items->columns : items->rows;
    word_list codes = {0};
    input_rows_begin(in, declared, rows, columns);
    in->map.shares_line = !table && parsed->inputs.count > 0 &&
                          declared != &parsed->parameters.at[parsed->inputs.at[parsed->inputs.count - 1]];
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
static bool parts_words(const model *parsed, uint32_t code) {
    return decode_is_blank(code) || (input_is_separator(code) && !model_quotes(parsed, (char)code));
}

static uint32_t skip_to_word(input_reader *in, const model *parsed) {
    for (size_t size;;) {
        uint32_t code = input_look(in, &size);
        if (code == INPUT_LINE_END)
            input_end_line(in);
        else if (parts_words(parsed, code))
            in->at += size;
        else
            return code;
    }
}

/* An accent, or a part of a Hangul syllable, that was saved apart from its letter would never match. */
static bool check_composed(input_reader *in, const model *parsed, uint32_t code, size_t size) {
    input_mark mark;
    if (code < ASCII_COUNT || unicode_width(code) > 0 ||
        memmem(parsed->source.text, parsed->source.size, in->bytes + in->at, size))
        return true;
    return fail_at(in->ctx, WAYS_INVALID, input_mark_here(in, size, &mark),
                   "U+%04X is a mark that was saved apart from its letter, and the model has no such symbol\n"
                   "save the text in composed form (NFC)",
                   code);
}

static bool append_word(input_reader *in, const model *parsed, word_list *codes) {
    for (size_t size;; in->at += size) {
        uint32_t code = input_look(in, &size);
        if (input_is_boundary(code) || parts_words(parsed, code))
            return context_ok(in->ctx);
        if ((code == UNICODE_INVALID || unicode_is_control(code) || in->foreign) && !input_check_text(in))
            return false;
        if (!check_composed(in, parsed, code, size) || !LIST_PUSH(in->ctx, codes, code))
            return false;
    }
}

static bool read_word(input_reader *in, const model *parsed, const parameter *declared, array *items) {
    word_list codes = {0};
    bool ok = (skip_to_word(in, parsed) != INPUT_END || refuse_missing(in, declared)) &&
              append_word(in, parsed, &codes);
    items->characters = codes.at;
    items->rows = (int64_t)codes.count;
    return ok;
}

static bool read_words(input_reader *in, const model *parsed, const parameter *declared, array *items) {
    word_list codes = {0};
    LIST(size_t) starts = {0};
    bool ok = LIST_RESERVE(in->ctx, &codes, 1) && LIST_PUSH(in->ctx, &starts, 0);
    for (int64_t word = 1; ok && word <= items->rows; word++) {
        if (skip_to_word(in, parsed) == INPUT_END) {
            char missing[EXCERPT_SIDE];
            snprintf(missing, sizeof missing, "word %" PRId64 " of the %" PRId64 " in `%.100s`", word,
                     items->rows, declared->name);
            ok = input_fail_short(in, missing, "check the size, and put a space or a line end between words");
        }
        ok = ok && append_word(in, parsed, &codes) && LIST_PUSH(in->ctx, &starts, codes.count);
    }
    items->characters = codes.at;
    items->word_starts = starts.at;
    return ok;
}

static bool read_array(input_reader *in, const model *parsed, const binding *given, const parameter *declared,
                       array *items) {
    if (declared->kind == PARAMETER_WORD) {
        items->columns = 1;
        return read_word(in, parsed, declared, items);
    }
    if (!read_sizes(in, parsed, given, declared, &items->rows, &items->columns))
        return false;
    if (declared->kind == PARAMETER_WORDS)
        return read_words(in, parsed, declared, items);
    return declared->kind == PARAMETER_INTEGERS ? input_integers(in, declared, items)
                                                : read_characters(in, parsed, declared, items);
}

bool input_read(input_reader *in, const model *parsed, binding *given, size_t parameter_index) {
    const parameter *declared = in->awaited = &parsed->parameters.at[parameter_index];
    binding *slot = &given[parameter_index];
    if (slot->array)
        array_release(in->ctx, slot->array);
    *slot = (binding){0};
    if (declared->kind == PARAMETER_INTEGER || declared->kind == PARAMETER_CASES) {
        slot->given = read_number(in, declared, &slot->number);
        return slot->given;
    }
    array *items = array_new(in->ctx);
    if (items && read_array(in, parsed, given, declared, items))
        *slot = (binding){.given = true, .array = items};
    else if (items)
        array_release(in->ctx, items);
    return slot->given;
}

bool input_finish(input_reader *in) {
    in->ended |= in->terminal;
    if (input_skip_lines(in) == INPUT_END)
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
        if (!given[parsed->inputs.at[k]].given && !input_read(in, parsed, given, parsed->inputs.at[k]))
            return false;
    return input_finish(in);
}

bool input_line(input_reader *in, text *line, source *typed, bool *found) {
    size_t size;
    in->awaited = NULL;
    if (input_inside_line(in) && input_skip_in_line(in) == INPUT_LINE_END)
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
