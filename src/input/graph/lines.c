/* The lines of a graph file and their fields. Parting a line never refuses it, so that separators can be
 * tried.
 */
#include "input/graph/reader.h"

#include <string.h>
#include <strings.h>

enum { LINES_BETWEEN_POLLS = 1 << 14 };

static bool is_plain(char byte) {
    return byte >= ' ' && byte <= '~';
}

/* The input can only look ahead, and a mark has moved it. */
static void rewind_to(const graph_reader *r, const char *at) {
    input_reader *in = r->in;
    if (at >= in->bytes + in->at)
        return;
    in->at = (size_t)(r->start - in->bytes);
    in->lines = r->lines_before;
    in->line_start = r->line_start;
}

static size_t bytes_ahead(const graph_reader *r, const char *at) {
    rewind_to(r, at);
    return (size_t)(at - r->in->bytes) - r->in->at;
}

static uint32_t character_at(const graph_reader *r, const char *at, size_t *size) {
    *size = 1;
    return is_plain(*at) || *at == '\t' ? (uint32_t)*at : input_look_ahead(r->in, bytes_ahead(r, at), size);
}

bool graph_next_line(graph_reader *r) {
    const char *at = r->next;
    size_t size;
    uint32_t code;
    for (; !input_is_boundary(code = character_at(r, at, &size));)
        for (at += size; is_plain(*at);)
            at++;
    r->line = (field){r->next, (size_t)(at - r->next), false};
    r->next = code == INPUT_END ? r->end : at + size;
    return (code != INPUT_END || r->line.size) &&
           (++r->lines_seen % LINES_BETWEEN_POLLS || context_poll(r->ctx, "reading the graph", -1));
}

/* In bytes; 0 if it is none. A tab that parts fields is none. */
static size_t blank_size(const graph_reader *r, const char *at) {
    size_t size;
    return *at != (r->separator == '\t' ? '\t' : 0) && decode_is_blank(character_at(r, at, &size)) ? size : 0;
}

static const char *skip_blanks(const graph_reader *r, const char *at, const char *end) {
    for (size_t size; at < end && (size = blank_size(r, at));)
        at += size;
    return at;
}

static bool begins_comment(const graph_reader *r, const char *at) {
    return (*at == '#' || *at == '%') && (at == r->line.at || at[-1] == ' ' || at[-1] == '\t') &&
           !input_is_error_cell(at, MIN(strcspn(at, " \t,;\r\n"), (size_t)EXCERPT_SIDE));
}

/* Each of these reads the field at `at`, and gives the place of the separator after it, or the line's end. */
static const char *take_quoted(graph_reader *r, const char *at, const char *end, field *found) {
    const char *close = at + 1;
    while (close < end && (*close != '"' || (close + 1 < end && close[1] == '"')))
        close += *close == '"' ? 2 : 1;
    *found = (field){at + 1, (size_t)(close - at - 1), true};
    const char *after = close < end ? skip_blanks(r, close + 1, end) : end;
    if (close < end && (after == end || begins_comment(r, after)))
        return end;
    if (close < end && (r->separator == ' ' ? after > close + 1 : *after == r->separator))
        return r->separator == ' ' ? after - 1 : after;
    r->open_quote = at;
    return end;
}

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

/* The bytes of Python's `(1, 2)`, or of a quoted word, which hold no separator; else 0. */
static size_t enclosed_size(const char *at, const char *end) {
    size_t reach = MIN((size_t)(end - at - 1), (size_t)LONGEST_VERTEX_NAME);
    const char *close = *at == '(' || *at == '"' ? memchr(at + 1, *at == '(' ? ')' : '"', reach) : NULL;
    return close ? (size_t)(close + 1 - at) : 0;
}

static const char *take_bare(graph_reader *r, const char *at, const char *end, field *found) {
    *found = (field){at, 0, false};
    while (at < end && *at != r->separator) {
        size_t size = 1, blank = *at > ' ' ? 0 : blank_size(r, at);
        if (blank && r->separator == ' ')
            return at + blank - 1;
        /* `Room #3` is left whole, to be refused as a name. */
        if ((*at == '#' || *at == '%') &&
            ((begins_comment(r, at) && !(r->fields.count < 2 && is_digit(at[1]))) ||
             (*at == '#' && r->fields.count == 1 && field_is_digits(*found))))
            return end;
        if (!is_plain(*at))
            character_at(r, at, &size);
        else if (*at <= '(' && (at == found->at || at[-1] == ' '))
            size = MAX(enclosed_size(at, end), 1);
        at += size;
        found->size = blank ? found->size : (size_t)(at - found->at);
    }
    return at;
}

bool graph_split(graph_reader *r) {
    const char *end = r->line.at + r->line.size;
    size_t filled = 0;
    r->fields.count = 0;
    r->open_quote = NULL;
    for (const char *at = r->line.at; at < end; at++) {
        at = skip_blanks(r, at, end);
        if (at == end || begins_comment(r, at))
            break;
        field found = {at, (size_t)(end - at), false};
        at = *at == '"'                           ? take_quoted(r, at, end, &found)
             : *at == '{' && r->fields.count >= 2 ? end
                                                  : take_bare(r, at, end, &found);
        if (!LIST_PUSH(r->ctx, &r->fields, found))
            return false;
        filled = found.size || r->open_quote ? r->fields.count : filled;
    }
    const field *first = r->fields.at;
    bool comment = filled && ((first->size == 1 && r->comment && *first->at == r->comment) ||
                              (filled == 1 && (field_begins(*first, "# ") || field_begins(*first, "% "))));
    r->fields.count = comment ? 0 : filled; /* a spreadsheet may have quoted the comment */
    return true;
}

bool graph_next_fields(graph_reader *r) {
    while (graph_next_line(r) && graph_split(r))
        if (r->fields.count)
            return true;
    return false;
}

bool field_begins(field found, const char *start) {
    return found.size >= strlen(start) && strncasecmp(found.at, start, strlen(start)) == 0;
}

bool field_is(field found, const char *word) {
    return found.size == strlen(word) && field_begins(found, word);
}

bool field_is_digits(field found) {
    size_t count = 0;
    while (count < found.size && is_digit(found.at[count]))
        count++;
    return count && count == found.size;
}

/* A comma may be a decimal one, unless commas part the fields and it is followed by three digits. */
bool graph_integer(const graph_reader *r, field found, int64_t *number) {
    for (size_t k = 0; k < found.size; k++)
        if (found.at[k] == ',' && (r->separator != ',' || (found.size - k) % 4))
            return false;
    return input_spells_integer(r->in, bytes_ahead(r, found.at), found.size, number);
}

span graph_mark(graph_reader *r, field where, input_mark *mark) {
    input_reader *in = r->in;
    rewind_to(r, where.at);
    for (size_t size; in->bytes + in->at < where.at;)
        if (input_look(in, &size) == INPUT_LINE_END)
            input_end_line(in);
        else
            in->at += size;
    return input_mark_here(in, where.size, mark);
}

bool graph_check_text(graph_reader *r, field found) {
    for (size_t k = 0, size; k < found.size; k += size) {
        uint32_t code = character_at(r, found.at + k, &size);
        if (code >= ASCII_COUNT && code != UNICODE_INVALID && unicode_is_detached(code))
            return graph_fail(
                r, ((field){found.at + k, size, false}),
                "U+%04X is a mark that was saved apart from its letter, so equal names may differ\n"
                "save the text in composed form (NFC), or delete the mark if it is invisible",
                code);
        if (is_plain(found.at[k]) || decode_is_blank(code) ||
            (code != UNICODE_INVALID && !unicode_is_control(code)))
            continue;
        graph_mark(r, (field){.at = found.at + k}, &(input_mark){0});
        input_check_text(r->in);
        return false;
    }
    return true;
}
