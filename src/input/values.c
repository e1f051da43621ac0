/* Reads each kind of parameter, its sizes, and words. Numbers and rows have files of their own. */
#include "input/buffer.h"
#include "input/graph/reader.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* A parameter that does not come after the last one begins a new case. */
static void begin_task(input_reader *in, const model *parsed, binding *given, size_t parameter_index) {
    const parameter *declared = in->awaited = &parsed->parameters.at[parameter_index],
                    *last = in->task.declared;
    in->task = (input_task){
        parsed,         given, declared, last, in->task.case_number + (!last || declared <= last),
        in->task.table, false};
}

/* The parameter that one of the sizes is to be measured for, plus 1; or 0. Each case measures it afresh. */
static size_t open_size(const model *parsed, const binding *given, size_t parameter_index, size_t side) {
    size_t name = parsed->parameters.at[parameter_index].size_names[side];
    bool open =
        name &&
        (!given[name - 1].given ||
         (given[name - 1].measured && parsed->parameters.at[name - 1].measured_by == parameter_index + 1));
    return open ? name : 0;
}

bool input_measures(const model *parsed, const binding *given, size_t parameter_index) {
    return open_size(parsed, given, parameter_index, 0) || open_size(parsed, given, parameter_index, 1);
}

static size_t task_index(const input_reader *in) {
    return (size_t)(in->task.declared - in->task.parsed->parameters.at);
}

bool input_takes_the_rest(const input_reader *in) {
    const model *parsed = in->task.parsed;
    if (!input_is_expected(in, task_index(in))) /* it has a reader of its own */
        return true;
    for (size_t k = 0; k < parsed->parameters.count; k++)
        if (parsed->parameters.at[k].kind == PARAMETER_CASES ||
            (k > task_index(in) && input_is_expected(in, k)))
            return false;
    return !in->lines_follow;
}

static bool evaluate_size(input_reader *in, size_t side, int64_t row, int64_t *size) {
    const parameter *declared = in->task.declared;
    const expr *node = declared->sizes[side];
    if (!binding_evaluate_row(in->ctx, in->task.parsed, in->task.given, node, row, size))
        return false;
    if (*size == OPEN_SIZE)
        return fail_at(in->ctx, WAYS_INVALID, expr_span(node),
                       "the size of `%s` is too large\na size is below 2^63-1", declared->name);
    return *size >= 0 ||
           fail_at(in->ctx, WAYS_INVALID, expr_span(node),
                   "the size of `%s` is negative: %" PRId64 "\na size is 0 or more", declared->name, *size);
}

bool input_row_length(input_reader *in, int64_t row, int64_t *length) {
    return evaluate_size(in, 1, row, length) && context_poll(in->ctx, "reading the input", -1);
}

static bool read_size(input_reader *in, size_t side, int64_t *size) {
    const parameter *declared = in->task.declared;
    bool open = open_size(in->task.parsed, in->task.given, task_index(in), side);
    *size = open ? OPEN_SIZE : 1;
    return open || side >= declared->dimensions || (side == 1 && declared->ragged) ||
           evaluate_size(in, side, 0, size);
}

bool input_map_begin(input_reader *in, const model *parsed, binding *given, size_t parameter_index,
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

/* Moves to the next row of characters, if there is one. */
static bool has_next_row(input_reader *in) {
    input_map *map = &in->map;
    if (map->done == 1 && map->rows == OPEN_SIZE && input_is_square(in))
        map->rows = map->columns;
    if (map->rows == OPEN_SIZE && map->done > 0 && input_rows_end(in, input_is_cell))
        map->rows = map->done;
    return map->done < map->rows;
}

static bool read_characters(input_reader *in, array *items) {
    const model *parsed = in->task.parsed;
    bool table = in->task.declared->dimensions == 2, ragged = in->task.declared->ragged;
    input_map *map = &in->map;
    word_list codes = {0};
    LIST(size_t) starts = {0};
    input_rows_begin(in, table ? items->rows : 1, table ? items->columns : items->rows);
    map->shares_line =
        !table && in->task.declared != &parsed->parameters.at[parsed->inputs.at[parsed->inputs.count - 1]];
    bool ok = LIST_RESERVE(in->ctx, &codes, 1) && (!ragged || LIST_PUSH(in->ctx, &starts, 0));
    int64_t longest = 0;
    while (ok && (ragged || map->columns > 0) && has_next_row(in)) {
        ok = !ragged || input_row_length(in, map->done + 1, &map->columns);
        if (ok && map->columns == 0)
            map->done++;
        else
            ok = ok && input_append_row(in, &codes);
        ok = ok && (!ragged || LIST_PUSH(in->ctx, &starts, codes.count));
        longest = MAX(longest, map->columns);
    }
    items->characters = codes.at;
    items->word_starts = starts.at;
    items->rows = !table ? map->columns : map->rows == OPEN_SIZE ? map->done : map->rows;
    items->columns = !table ? 1 : ragged || map->columns == OPEN_SIZE ? longest : map->columns;
    return ok;
}

bool model_quotes(const model *parsed, char wanted) {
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
                   "save the text in composed form (NFC), or delete the mark if it is invisible",
                   code);
}

static bool is_letter_or_digit(char byte) {
    return ((uint8_t)((byte | ('a' - 'A')) - 'a') < 26) | ((uint8_t)(byte - '0') < 10);
}

/* Loops of this fixed length become vector instructions. */
enum { LETTER_BLOCK = 16 };

static bool is_plain_block(const char *bytes) {
    uint8_t others = 0;
    for (size_t k = 0; k < LETTER_BLOCK; k++)
        others |= !is_letter_or_digit(bytes[k]);
    return !others;
}

static void widen_block(uint32_t *restrict codes, const char *restrict bytes) {
    for (size_t k = 0; k < LETTER_BLOCK; k++)
        codes[k] = (uint8_t)bytes[k];
}

/* Copies the run of ASCII letters and digits that is in the buffer, as they need no checks. A long list goes
 * straight to a size from which it grows without being copied. */
static bool take_plain_letters(input_reader *in, word_list *codes) {
    enum { LONG_LIST = 1 << 14, UNCOPIED_LIST = 1 << 18 };
    const char *bytes = in->bytes + in->at;
    size_t count = 0, most = in->end - in->at, done = 0;
    while (count + LETTER_BLOCK <= most && is_plain_block(bytes + count))
        count += LETTER_BLOCK;
    while (count < most && is_letter_or_digit(bytes[count]))
        count++;
    size_t wanted = codes->count + count;
    if (!count || !LIST_RESERVE(in->ctx, codes, wanted > LONG_LIST ? MAX(wanted, UNCOPIED_LIST) : wanted))
        return !count;
    uint32_t *out = codes->at + codes->count;
    for (; done + LETTER_BLOCK <= count; done += LETTER_BLOCK)
        widen_block(out + done, bytes + done);
    for (; done < count; done++)
        out[done] = (uint8_t)bytes[done];
    codes->count += count;
    in->at += count;
    return true;
}

static bool append_word(input_reader *in, word_list *codes) {
    for (size_t size;; in->at += size) {
        if (in->at < in->end && !take_plain_letters(in, codes))
            return false;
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
    bool open = items->rows == OPEN_SIZE, to_end = open && input_takes_the_rest(in);
    for (int64_t word = 1; ok && word <= items->rows; word++) {
        if (to_end ? input_skip_lines(in, is_in_word) == INPUT_END
                   : open && word > 1 && input_is_boundary(input_skip_in_line(in, is_in_word))) {
            items->rows = word - 1;
            break;
        }
        if (input_skip_lines(in, is_in_word) == INPUT_END) {
            char missing[EXCERPT_SIDE];
            snprintf(missing, sizeof missing, "word %" PRId64 " of the %" PRId64 " in `%.100s`", word,
                     items->rows, in->task.declared->name);
            ok = open ? refuse_missing(in)
                      : input_fail_short(in, missing,
                                         "check the size, and put a space or a line end between words");
        }
        ok = ok && append_word(in, &codes) && LIST_PUSH(in->ctx, &starts, codes.count);
    }
    items->characters = codes.at;
    items->word_starts = starts.at;
    return ok;
}

/* `names` is how many lists share the rows. */
static bool read_array(input_reader *in, array *items, size_t names) {
    parameter_kind kind = in->task.declared->kind;
    if (kind == PARAMETER_WORD)
        return read_word(in, items);
    size_t open[2];
    for (size_t side = 0; side < 2; side++)
        if ((open[side] = open_size(in->task.parsed, in->task.given, task_index(in), side)))
            in->task.given[open[side] - 1] = (binding){0};
    in->task.measuring = open[0] || open[1];
    if (!read_size(in, 0, &items->rows) || !read_size(in, 1, &items->columns))
        return false;
    if (names > 1)
        items->columns = (int64_t)names;
    if (kind == PARAMETER_FRACTION && input_skip_lines(in, NULL) == INPUT_END)
        return refuse_missing(in);
    bool ok = (kind == PARAMETER_WORDS        ? read_words
               : kind == PARAMETER_CHARACTERS ? read_characters
                                              : input_table)(in, items);
    for (size_t side = 0; ok && side < 2; side++)
        if (open[side])
            in->task.given[open[side] - 1] =
                (binding){.given = true, .measured = true, .number = side ? items->columns : items->rows};
    return ok;
}

/* Moves one column of a table to a list of its own. The last one takes over the table's integers. */
static array *take_column(ways_context *ctx, array *table, size_t column) {
    array *list = array_new(ctx);
    size_t rows = (size_t)table->rows, width = (size_t)table->columns;
    const int64_t *cells = table->integers;
    if (list && table->fractions)
        list->fractions = memory_new(ctx, rows, sizeof *list->fractions);
    else if (list && column + 1 == width && cells)
        SWAP(list->integers, table->integers);
    else if (list)
        list->integers = memory_new(ctx, rows, sizeof *list->integers);
    if (!list || !(list->fractions || list->integers)) {
        array_release(ctx, list);
        return NULL;
    }
    for (size_t k = 0; cells && k < rows; k++)
        list->integers[k] = cells[k * width + column];
    for (size_t k = 0; list->fractions && k < rows; k++) {
        mpq_init(list->fractions[k]);
        mpq_swap(list->fractions[k], table->fractions[k * width + column]);
    }
    list->rows = table->rows;
    list->columns = 1;
    list->reserved = table->reserved / (width - column);
    table->reserved -= list->reserved;
    return list;
}

/* The next name of the same `(w, v)[n]` that is read, or 0. */
static size_t next_in_row(const input_reader *in, const model *parsed, size_t parameter_index) {
    for (size_t k = parameter_index + 1;
         k < parsed->parameters.count && parsed->parameters.at[k].continues_row; k++)
        if (input_is_expected(in, k))
            return k;
    return 0;
}

static bool read_with_earlier_name(const input_reader *in, const model *parsed, size_t parameter_index) {
    for (size_t k = parameter_index; parsed->parameters.at[k].continues_row; k--)
        if (input_is_expected(in, k - 1))
            return true;
    return false;
}

static bool bind_array(ways_context *ctx, binding *slot, array *items) {
    array_release(ctx, slot->array);
    *slot = (binding){.given = items != NULL, .array = items};
    return slot->given;
}

bool input_read(input_reader *in, const model *parsed, binding *given, size_t parameter_index) {
    const parameter *declared = &parsed->parameters.at[parameter_index];
    binding *slot = &given[parameter_index];
    if (read_with_earlier_name(in, parsed, parameter_index))
        return true;
    begin_task(in, parsed, given, parameter_index);
    if (slot->array && slot->array->integers) {
        SWAP(slot->array, in->outgrown[0]);
        SWAP(slot->array, in->outgrown[1]);
    }
    array_release(in->ctx, slot->array);
    *slot = (binding){0};
    if (declared->kind == PARAMETER_INTEGER || declared->kind == PARAMETER_CASES) {
        slot->given = declared->open_ended || read_number(in, &slot->number);
        return slot->given;
    }
    if (declared->is_graph) {
        if (!bind_array(in->ctx, slot, input_graph(in)))
            return false;
        given[parameter_index + 1] =
            (binding){.given = true, .number = slot->array->graph->vertices, .measured = true};
        return true;
    }
    size_t names = 1;
    for (size_t k = parameter_index; (k = next_in_row(in, parsed, k));)
        names++;
    array *items = array_new(in->ctx);
    bool ok = items && read_array(in, items, names);
    for (size_t column = 0, k = parameter_index; ok && column < names;
         column++, k = next_in_row(in, parsed, k))
        ok = bind_array(in->ctx, &given[k],
                        names == 1 ? array_retain(items) : take_column(in->ctx, items, column));
    array_release(in->ctx, items);
    return ok;
}

bool input_seek(input_reader *in, const model *parsed, binding *given, size_t parameter_index) {
    input_task before = in->task;
    begin_task(in, parsed, given, parameter_index);
    parameter_kind kind = in->task.declared->kind;
    if (kind == PARAMETER_CHARACTERS)
        input_rows_begin(in, 1, 1);
    value_test *is_value = kind == PARAMETER_CHARACTERS                        ? input_is_cell
                           : kind == PARAMETER_WORD || kind == PARAMETER_WORDS ? is_in_word
                                                                               : NULL;
    bool found = input_skip_lines(in, is_value) != INPUT_END;
    in->task = before;
    return found;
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
                   : in->task.measuring
                       ? "without a size, a blank line ends the rows, and the end of its line ends a list"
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
