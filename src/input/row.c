/* Rows of characters. A row is a line; what is in the model's list is a cell, even a space or a comma. */
#include "input/buffer.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

enum { NOT_LISTED = 0, LISTED_SHOWN = 40 };

/* The same letter in the other case, for Latin, Greek and Cyrillic; any other character stays as it is. */
static uint32_t other_case(uint32_t code) {
    static const struct {
        uint32_t first, last, to_lower;
    } capitals[] = {{'A', 'Z', 32},     {0xC0, 0xD6, 32},   {0xD8, 0xDE, 32},
                    {0x391, 0x3AB, 32}, {0x400, 0x40F, 80}, {0x410, 0x42F, 32}};
    for (size_t k = 0; k < COUNT_OF(capitals); k++) {
        uint32_t upper = code - capitals[k].to_lower;
        if (code >= capitals[k].first && code <= capitals[k].last)
            return code + capitals[k].to_lower;
        if (upper >= capitals[k].first && upper <= capitals[k].last)
            return upper;
    }
    return code;
}

/* The character of the model's list that this one stands for, or NOT_LISTED. */
static uint32_t listed_form(const input_map *map, uint32_t code) {
    if (code < ASCII_COUNT)
        return map->spelling[code];
    uint32_t near = code == 0xA0 ? ' ' : other_case(code), found = NOT_LISTED;
    for (size_t k = 0; k < map->listed.count; k++) {
        uint32_t listed = map->listed.codes[k];
        if (listed == code)
            return code;
        found = listed == near ? near : found;
    }
    return found;
}

bool input_is_cell(const input_reader *in, uint32_t code) {
    return listed_form(&in->map, code) != NOT_LISTED;
}

/* Moves to the next cell of this line, or to whatever stands in its place. */
static uint32_t skip_to_cell(input_reader *in, size_t *size) {
    uint32_t code = input_look(in, size);
    if (!input_is_separator(code))
        return code;
    input_skip_in_line(in, input_is_cell);
    return input_look(in, size);
}

bool input_looks_like_row(input_reader *in) {
    for (size_t ahead = 0, size; ahead < EXCERPT_SIDE; ahead += size) {
        uint32_t code = input_look_ahead(in, ahead, &size);
        if (!input_is_cell(in, code) && !input_is_separator(code))
            return input_is_boundary(code);
    }
    return true;
}

/* What follows the sizes on their own line is no row, even where spaces and commas are cells. */
static void leave_header(input_reader *in) {
    size_t size, ahead = 0;
    if (!input_inside_line(in))
        return;
    while (decode_is_blank(input_look(in, &size)))
        in->at += size;
    while (ahead < EXCERPT_SIDE && input_is_separator(input_look_ahead(in, ahead, &size)))
        ahead += size;
    if (input_is_boundary(input_look_ahead(in, ahead, &size)))
        in->at += ahead;
}

void input_rows_begin(input_reader *in, int64_t rows, int64_t columns) {
    input_map *map = &in->map;
    character_list list = in->task.declared->characters;
    *map = (input_map){list, rows, columns, .codes = map->codes};
    for (size_t k = 0; k < list.count; k++)
        if (list.codes[k] < ASCII_COUNT)
            map->spelling[other_case(list.codes[k])] = (uint8_t)list.codes[k];
    for (size_t k = 0; k < list.count; k++)
        if (list.codes[k] < ASCII_COUNT)
            map->spelling[list.codes[k]] = (uint8_t)list.codes[k];
    if (rows > 0 && columns > 0) {
        leave_header(in);
        input_skip_lines(in, input_is_cell);
    }
}

typedef struct {
    char text[EXCERPT_SIDE];
} row_label;

static row_label name_row(const input_reader *in) {
    row_label label;
    if (in->task.declared->dimensions == 2)
        snprintf(label.text, sizeof label.text, "row %" PRId64 " of `%.100s`", in->map.done + 1,
                 in->task.declared->name);
    else
        snprintf(label.text, sizeof label.text, "`%.100s`", in->task.declared->name);
    return label;
}

static bool refuse_character(input_reader *in, uint32_t code, size_t size) {
    span where = input_here(in, size);
    if (!input_check_character(in, code))
        return false;
    character_list list = in->map.listed;
    char allowed[4 * LISTED_SHOWN + 1], number[16] = "";
    size_t length = 0;
    for (size_t k = 0; k < MIN(list.count, (size_t)LISTED_SHOWN); k++)
        length += utf8_encode(list.codes[k], allowed + length);
    if (code >= ASCII_COUNT) /* it may look just like a listed one */
        snprintf(number, sizeof number, " (U+%04X)", code);
    return fail_at(in->ctx, WAYS_INVALID, where,
                   "`" SPAN_FORMAT "`%s cannot stand in %s\nits characters are \"%.*s%s\"", SPAN_TEXT(where),
                   number, name_row(in).text, (int)length, allowed, list.count > LISTED_SHOWN ? "..." : "");
}

static bool refuse_length(input_reader *in, span where, int64_t found) {
    const input_map *map = &in->map;
    const char *hint = "each row is one line; check it, and the sizes";
    if (found < map->columns && map->spelling[' '])
        hint = "spaces are cells here; an editor may have cut them from the end of the line";
    else if (in->task.declared->dimensions == 2 && map->done == 0 && found == map->rows)
        hint = "the sizes may be the wrong way round: rows come first, then columns";
    return fail_at(in->ctx, WAYS_INVALID, where,
                   "%s has %" PRId64 " character%s, but it needs %" PRId64 "\n%s", name_row(in).text, found,
                   plural(found), map->columns, hint);
}

static bool refuse_long(input_reader *in) {
    size_t size;
    uint32_t code = input_look(in, &size);
    if (!input_is_cell(in, code))
        return refuse_character(in, code, size);
    span where = input_here(in, size);
    int64_t found = in->map.columns;
    for (; !input_is_boundary(skip_to_cell(in, &size)); in->at += size)
        found++;
    return refuse_length(in, where, found);
}

/* Copies the run of listed ASCII characters that is in the buffer. */
static bool take_plain_cells(input_reader *in, word_list *codes, int64_t *missing) {
    size_t most = MIN(in->end - in->at, (size_t)*missing), count = 0;
    if (!LIST_RESERVE(in->ctx, codes, codes->count + most))
        return false;
    const unsigned char *bytes = (const unsigned char *)in->bytes + in->at;
    uint32_t *out = codes->at + codes->count;
    for (; count < most && bytes[count] < ASCII_COUNT && in->map.spelling[bytes[count]]; count++)
        out[count] = in->map.spelling[bytes[count]];
    in->at += count;
    codes->count += count;
    *missing -= (int64_t)count;
    return true;
}

/* The next input may follow on the line, as in `011 4`, unless separators also stood between the cells. */
static bool end_row(input_reader *in, bool spaced) {
    size_t size;
    uint32_t next = input_look(in, &size);
    if (in->map.shares_line && !spaced && input_is_separator(next) && !input_is_cell(in, next))
        return true;
    if (!input_is_boundary(skip_to_cell(in, &size)))
        return refuse_long(in);
    input_end_line(in);
    return context_ok(in->ctx);
}

bool input_append_row(input_reader *in, word_list *codes) {
    input_map *map = &in->map;
    assert(map->done < map->rows && map->columns > 0);
    if (input_skip_lines(in, input_is_cell) == INPUT_END)
        return input_fail_short(in, name_row(in).text, "check the sizes, and that the file is complete");
    bool spaced = false;
    for (int64_t missing = map->columns; take_plain_cells(in, codes, &missing) && missing > 0; missing--) {
        size_t size;
        int64_t before = in->dropped + (int64_t)in->at;
        uint32_t code = skip_to_cell(in, &size);
        spaced |= in->dropped + (int64_t)in->at > before;
        if (input_is_boundary(code) && map->columns == OPEN_SIZE) {
            map->columns -= missing;
            break;
        }
        if (input_is_boundary(code))
            return refuse_length(in, input_here(in, 0), map->columns - missing);
        if (!listed_form(map, code))
            return refuse_character(in, code, size);
        if (!LIST_PUSH(in->ctx, codes, listed_form(map, code)))
            return false;
        in->at += size;
    }
    bool ok = context_ok(in->ctx) && end_row(in, spaced);
    map->done++;
    return ok;
}

bool input_row(input_reader *in, const uint32_t **codes) {
    in->map.codes.count = 0;
    bool ok = input_append_row(in, &in->map.codes);
    *codes = in->map.codes.at;
    return ok;
}
