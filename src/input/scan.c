/* What every kind of value needs of the text: its characters, line ends, separators and comments, and the
 * errors for text that is broken or ends too soon. */
#include "input/buffer.h"

#include <string.h>

/* -1 past the end. */
static int byte_ahead(input_reader *in, size_t ahead) {
    if (in->end - in->at <= ahead && !input_fill(in, ahead + 1))
        return -1;
    return (unsigned char)in->bytes[in->at + ahead];
}

/* Old DOS programs end a file with Ctrl-Z, and may fill the rest of its last block. */
static bool only_padding_from(input_reader *in, size_t ahead) {
    for (size_t k = ahead; k < ahead + EXCERPT_SIDE; k++) {
        int byte = byte_ahead(in, k);
        if (byte != CONTROL_Z && byte != '\r' && byte != '\n' && byte != ' ')
            return byte < 0;
    }
    return false;
}

uint32_t input_look_ahead(input_reader *in, size_t ahead, size_t *size) {
    int byte = byte_ahead(in, ahead);
    *size = 1;
    if (byte < 0 || (byte == CONTROL_Z && only_padding_from(in, ahead)))
        return INPUT_END;
    if (byte == '\r' || byte == '\n') {
        *size += byte == '\r' && byte_ahead(in, ahead + 1) == '\n';
        return INPUT_LINE_END;
    }
    if (byte < ASCII_COUNT)
        return (uint32_t)byte;
    if (byte == 0xA0) /* a no-break space in the Windows and ISO code pages */
        return 0xA0;
    uint32_t code;
    input_fill(in, ahead + (byte >= 0xF0 ? 4 : byte >= 0xE0 ? 3 : 2));
    *size = utf8_decode(in->bytes + in->at + ahead, in->end - in->at - ahead, &code);
    return code == 0x85 || code == 0x2028 || code == 0x2029 ? INPUT_LINE_END : code;
}

void input_end_line(input_reader *in) {
    size_t size;
    if (input_look(in, &size) != INPUT_LINE_END)
        return;
    in->at += size;
    in->lines++;
    in->line_start = in->dropped + (int64_t)in->at;
}

/* Spreadsheets pad short lines with empty fields, so only one that a value follows gets a warning. */
uint32_t input_skip_in_line(input_reader *in, value_test *is_value) {
    size_t size, field_starts = !input_inside_line(in);
    uint32_t code;
    for (; input_is_separator(code = input_look(in, &size)) && !(is_value && is_value(in, code));
         in->at += size)
        field_starts += code == ',' || code == ';';
    if (field_starts > 1 && !input_is_boundary(code) && !in->warned_of_empty_field && !in->rehearsal) {
        in->warned_of_empty_field = true;
        warn_at(in->ctx, input_here(in, size),
                "the field before this one is empty, and is passed over\nif a value is missing there, fill "
                "it in");
    }
    return code;
}

/* After a map that has `#`, or after words, a line such as `#.#` is rather one too many than a comment. */
static bool could_continue_previous(input_reader *in) {
    const parameter *previous = in->task.previous;
    size_t size;
    if (previous && (previous->kind == PARAMETER_WORD || previous->kind == PARAMETER_WORDS))
        return !decode_is_blank(input_look_ahead(in, 1, &size));
    return previous && previous->kind == PARAMETER_CHARACTERS && input_looks_like_row(in);
}

bool input_is_error_cell(const char *token, size_t end) {
    return end >= 4 && token[1] >= 'A' && token[1] <= 'Z' &&
           (token[end - 1] == '!' || token[end - 1] == '?' || memcmp(token, "#N/A", 4) == 0) &&
           !(token[2] >= 'a' && token[2] <= 'z');
}

static bool is_error_cell(input_reader *in) {
    size_t end = input_token_end(in, 0);
    return input_is_error_cell(in->bytes + in->at, end);
}

/* Passes over the line's separators, and over the line if it is a comment. */
static uint32_t skip_to_value(input_reader *in, value_test *is_value, bool *comment) {
    bool begins_line = !input_inside_line(in);
    uint32_t code = input_skip_in_line(in, is_value);
    *comment = code == '#' && begins_line && !(is_value && is_value(in, code)) &&
               !could_continue_previous(in) && !(in->task.measuring && is_error_cell(in));
    for (size_t size; *comment && !input_is_boundary(code = input_look(in, &size));)
        in->at += size;
    return code;
}

uint32_t input_skip_lines(input_reader *in, value_test *is_value) {
    for (bool comment;; input_end_line(in)) {
        uint32_t code = skip_to_value(in, is_value, &comment);
        if (code != INPUT_LINE_END)
            return code;
    }
}

bool input_rows_end(input_reader *in, value_test *is_value) {
    for (bool comment;;) {
        if (input_inside_line(in))
            input_end_line(in);
        uint32_t code = skip_to_value(in, is_value, &comment);
        if (!comment || code == INPUT_END)
            return input_is_boundary(code);
    }
}

size_t input_token_end(input_reader *in, size_t ahead) {
    for (size_t size; ahead < EXCERPT_SIDE; ahead += size) {
        uint32_t code = input_look_ahead(in, ahead, &size);
        if (input_is_boundary(code) || input_is_separator(code))
            break;
    }
    return ahead;
}

bool input_check_text(input_reader *in) {
    if (in->foreign)
        return fail_with(in->ctx, WAYS_INVALID, "%s is %s, not plain text\nsave it as plain text or CSV",
                         in->name, in->foreign);
    for (size_t ahead = 0, size, end = input_token_end(in, 0); ahead < end; ahead += size) {
        uint32_t code = input_look_ahead(in, ahead, &size);
        if (code != UNICODE_INVALID && !unicode_is_control(code))
            continue;
        in->at += ahead;
        span where = input_here(in, size);
        if (code == UNICODE_INVALID)
            return fail_at(in->ctx, WAYS_INVALID, where, "this is not valid %s\nsave the file as UTF-8",
                           in->form.name);
        return fail_at(in->ctx, WAYS_INVALID, where,
                       "the input holds the control character U+%04X\nsave the file as plain text, in UTF-8",
                       code);
    }
    return true;
}

bool input_fail_grouped(input_reader *in, const char *missing) {
    return fail_at(in->ctx, WAYS_INVALID, in->grouped.where,
                   "%s is missing, and `" SPAN_FORMAT "` was read as one number\n"
                   "if it is several numbers, put a space after each comma",
                   missing, SPAN_TEXT(in->grouped.where));
}

bool input_fail_short(input_reader *in, const char *missing, const char *hint) {
    if (in->grouped.where.source)
        return input_fail_grouped(in, missing);
    return fail_at(in->ctx, WAYS_INVALID, input_here(in, 0), "the input ends before %s\n%s", missing, hint);
}
