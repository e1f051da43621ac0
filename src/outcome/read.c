/* The reader knows the size of an outcome, and so what is due at each point. That is why a space, a comma,
 * `/` and `#` can all be symbols. Where they are not, spaces and commas may stand between any two cells, and
 * a line break may stand for `/`. */
#include "outcome/read.h"

#include "lang/problem/chosen.h"

#include <string.h>

enum { ASCII = 128, NO_BREAK_SPACE = 0xA0, END_OF_TEXT = UNICODE_INVALID + 1 };

static const char EDGES_HINT[] = "write edges like this: (1 2) (2 3), or `" NO_EDGES "`";

struct outcome_reader {
    const outcome_form *form;
    intern_table names; /* a word for each byte */
    word_list symbol_of_name;
    uint32_t symbol_of_byte[ASCII];
    uint32_t plain_tile; /* the symbol of a tile that is given no name, or NO_ID */
    word_list key;
    /* Of the text being read: */
    const source *typed;
    size_t at;
    intern_table labels;
};

static bool make_key(outcome_reader *reader, spelling name) {
    if (!LIST_RESERVE(reader->form->ctx, &reader->key, name.size))
        return false;
    for (size_t k = 0; k < name.size; k++)
        reader->key.at[k] = (unsigned char)name.at[k];
    return true;
}

static bool learn_name(outcome_reader *reader, uint32_t symbol) {
    ways_context *ctx = reader->form->ctx;
    spelling name = form_name(reader->form, symbol);
    if (!name.size)
        reader->plain_tile = symbol;
    if (name.size == 1 && (unsigned char)name.at[0] < ASCII)
        reader->symbol_of_byte[(unsigned char)name.at[0]] = symbol;
    if (!make_key(reader, name))
        return false;
    uint32_t id = intern_add(ctx, &reader->names, reader->key.at, name.size);
    return id != NO_ID &&
           (id < reader->symbol_of_name.count || LIST_PUSH(ctx, &reader->symbol_of_name, symbol));
}

/* A tiling's first symbol is no tile's. */
static uint32_t first_symbol(const outcome_form *form) {
    return form->family == FAMILY_TILES;
}

outcome_reader *outcome_reader_new(const outcome_form *form) {
    outcome_reader *reader = memory_new(form->ctx, 1, sizeof *reader);
    if (!reader)
        return NULL;
    size_t symbols = form->family == FAMILY_PATHS ? 0 : form->question->symbols.count;
    reader->form = form;
    reader->plain_tile = symbols <= 2 ? (uint32_t)(symbols == 2) : NO_ID;
    memset(reader->symbol_of_byte, 0xFF, sizeof reader->symbol_of_byte);
    for (uint32_t symbol = first_symbol(form); symbol < symbols; symbol++)
        if (!learn_name(reader, symbol)) {
            outcome_reader_free(reader);
            return NULL;
        }
    return reader;
}

void outcome_reader_free(outcome_reader *reader) {
    if (!reader)
        return;
    ways_context *ctx = reader->form->ctx;
    intern_free(ctx, &reader->names);
    LIST_FREE(ctx, &reader->symbol_of_name, &reader->key);
    memory_free(ctx, reader);
}

static inline uint32_t find_symbol(outcome_reader *reader, spelling name) {
    if (name.size == 1 && (unsigned char)name.at[0] < ASCII)
        return reader->symbol_of_byte[(unsigned char)name.at[0]];
    uint32_t id = make_key(reader, name) ? intern_find(&reader->names, reader->key.at, name.size) : NO_ID;
    return id == NO_ID ? NO_ID : reader->symbol_of_name.at[id];
}

typedef struct {
    uint32_t code;
    spelling bytes;
} character;

static inline character peek(const outcome_reader *reader) {
    character next = {END_OF_TEXT, {reader->typed->text + reader->at, 0}};
    if (reader->at == reader->typed->size)
        return next;
    next.code = (unsigned char)*next.bytes.at;
    next.bytes.size =
        next.code < ASCII ? 1 : utf8_decode(next.bytes.at, reader->typed->size - reader->at, &next.code);
    return next;
}

static bool accept(outcome_reader *reader, uint32_t code) {
    character next = peek(reader);
    reader->at += next.code == code ? next.bytes.size : 0;
    return next.code == code;
}

static bool is_blank(uint32_t code) {
    return code == ' ' || code == '\t' || code == '\r' || code == NO_BREAK_SPACE;
}

static bool has_rows(const outcome_form *form) {
    return form->family != FAMILY_SEQUENCE && form->family != FAMILY_PATHS;
}

static inline bool is_gap(const outcome_reader *reader, uint32_t code) {
    return is_blank(code) || code == ',' || (code == '\n' && !has_rows(reader->form));
}

static inline bool ends_row(const outcome_reader *reader, uint32_t code) {
    return code == END_OF_TEXT || ((code == '/' || code == '\n') && has_rows(reader->form));
}

static inline void skip_gaps(outcome_reader *reader) {
    for (character next = peek(reader); is_gap(reader, next.code) && find_symbol(reader, next.bytes) == NO_ID;
         next = peek(reader))
        reader->at += next.bytes.size;
}

/* The text up to the next gap, or the gap itself if it stands first. */
static spelling peek_word(outcome_reader *reader) {
    size_t start = reader->at;
    character next = peek(reader);
    spelling word = next.bytes;
    for (; !is_gap(reader, next.code) && !ends_row(reader, next.code); next = peek(reader))
        reader->at += next.bytes.size;
    word.size = MAX(word.size, reader->at - start);
    reader->at = start;
    return word;
}

static span span_of(const outcome_reader *reader, spelling word) {
    return (span){reader->typed, (size_t)(word.at - reader->typed->text), word.size};
}

static bool fail_here(outcome_reader *reader, const char *message) {
    return fail_at(reader->form->ctx, WAYS_INVALID, span_of(reader, peek(reader).bytes), "%s", message);
}

static bool fail_size(outcome_reader *reader, const char *what, size_t row) {
    const outcome_form *form = reader->form;
    span where = span_of(reader, peek(reader).bytes);
    if (!has_rows(form))
        return fail_at(form->ctx, WAYS_INVALID, where, "this sequence is too %s\nits length should be %zu",
                       what, form->columns);
    return fail_at(form->ctx, WAYS_INVALID, where,
                   "row %zu is too %s\nthe board is %zu by %zu; join its rows with `/`", row + 1, what,
                   form->rows, form->columns);
}

static bool fail_name(outcome_reader *reader, spelling word, const char *complaint) {
    enum { MOST_SHOWN = 12, LONGEST_SHOWN = 40 };
    const outcome_form *form = reader->form;
    text known = {.ctx = form->ctx};
    size_t count = form->question->symbols.count;
    for (uint32_t symbol = first_symbol(form); symbol < MIN(count, MOST_SHOWN); symbol++) {
        spelling name = form_name(form, symbol);
        if (name.size)
            text_format(&known, "%s`%.*s`", known.count ? ", " : "", (int)MIN(name.size, LONGEST_SHOWN),
                        name.at);
    }
    message_fail(form->ctx, WAYS_INVALID, span_of(reader, word), "%s\nthe model has %s%s", complaint,
                 known.count ? text_string(&known) : "none", count > MOST_SHOWN ? ", ..." : "");
    text_free(&known);
    return false;
}

/* TILE := [NAME ":"] LABEL. Cells with the same text are one tile. */
static bool read_tile(outcome_reader *reader, spelling word, size_t index, outcome *item) {
    const char *colon = NULL;
    for (size_t k = 0; k < word.size; k++)
        colon = word.at[k] == ':' ? word.at + k : colon;
    spelling name = {word.at, colon ? (size_t)(colon - word.at) : 0};
    item->symbols.at[index] = colon ? find_symbol(reader, name) : reader->plain_tile;
    if (item->symbols.at[index] == NO_ID)
        return colon ? fail_name(reader, name, "no tile has this name")
                     : fail_name(reader, word, "this tile needs its name, as in NAME:1");
    if (!make_key(reader, word))
        return false;
    item->tiles.at[index] = intern_add(reader->form->ctx, &reader->labels, reader->key.at, word.size);
    return item->tiles.at[index] != NO_ID;
}

static inline bool read_cell(outcome_reader *reader, spelling word, size_t index, outcome *item) {
    const outcome_form *form = reader->form;
    bool hash = word.size == 1 && *word.at == '#';
    if (hash && form_blocked(form, index)) {
        item->symbols.at[index] = NO_ID;
        if (form->family == FAMILY_TILES)
            item->tiles.at[index] = NO_ID;
        return true;
    }
    if (hash && has_rows(form) && find_symbol(reader, word) == NO_ID)
        return fail_here(reader, "this cell is not blocked");
    if (form->family == FAMILY_TILES)
        return read_tile(reader, word, index, item);
    item->symbols.at[index] = find_symbol(reader, word);
    return item->symbols.at[index] != NO_ID || fail_name(reader, word, "this is not a symbol");
}

/* Whether a row of a tiling is one word with a character for each cell, as in `aab/ccb`. */
static bool labels_run_together(outcome_reader *reader) {
    size_t start = reader->at;
    spelling word = peek_word(reader);
    reader->at += word.size;
    skip_gaps(reader);
    bool alone = ends_row(reader, peek(reader).code);
    reader->at = start;
    return alone && reader->form->columns > 1 && !memchr(word.at, ':', word.size);
}

static bool read_row(outcome_reader *reader, size_t row, outcome *item) {
    const outcome_form *form = reader->form;
    skip_gaps(reader);
    bool together = form->family == FAMILY_TILES ? labels_run_together(reader) : form->run_together;
    for (size_t k = 0; k < form->columns; k++) {
        if (k && !together)
            accept(reader, ' ');
        skip_gaps(reader);
        character next = peek(reader);
        if (ends_row(reader, next.code) && (next.code != '/' || find_symbol(reader, next.bytes) == NO_ID))
            return fail_size(reader, "short", row);
        spelling word = together ? next.bytes : peek_word(reader);
        if (!read_cell(reader, word, row * form->columns + k, item))
            return false;
        reader->at += word.size;
    }
    skip_gaps(reader);
    return ends_row(reader, peek(reader).code) || fail_size(reader, "long", row);
}

static bool fail_rows(outcome_reader *reader, const char *what) {
    return fail_at(reader->form->ctx, WAYS_INVALID, span_of(reader, peek(reader).bytes),
                   "there are too %s rows\nthe board is %zu by %zu", what, reader->form->rows,
                   reader->form->columns);
}

static void skip_blanks(outcome_reader *reader) {
    for (character next = peek(reader); is_blank(next.code) || next.code == '\n'; next = peek(reader))
        reader->at += next.bytes.size;
}

/* BOARD := ROW {"/" ROW} */
static bool read_rows(outcome_reader *reader, outcome *item) {
    const outcome_form *form = reader->form;
    if (!form_make_room(form, item))
        return false;
    for (size_t row = 0; row < form->rows; row++) {
        if (row && !accept(reader, '/') && !accept(reader, '\n') && form->columns)
            return fail_rows(reader, "few");
        if (!read_row(reader, row, item))
            return false;
    }
    skip_blanks(reader);
    return peek(reader).code == END_OF_TEXT || fail_rows(reader, "many");
}

static bool fail_path(outcome_reader *reader) {
    return fail_here(reader,
                     form_chooses(reader->form)
                         ? "expected a cell, as (row,column)\nwrite edges like this: (1,1)-(1,2) (1,2)-(2,2)"
                         : "expected a cell, as (row,column)\nwrite a path like this: (1,1) (1,2) (2,2)");
}

static bool read_coordinate(outcome_reader *reader, char before, int64_t *number) {
    skip_blanks(reader);
    if (!accept(reader, (uint32_t)before))
        return fail_path(reader);
    skip_blanks(reader);
    int sign = accept(reader, '-') ? -1 : 1;
    size_t start = reader->at;
    *number = 0;
    for (uint32_t digit; (digit = peek(reader).code - '0') < 10; reader->at++)
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, sign * (int)digit, number))
            return fail_here(reader, "this number does not fit in 64 bits");
    return reader->at > start || fail_path(reader);
}

static bool read_point(outcome_reader *reader, cell *at) {
    if (!read_coordinate(reader, '(', &at->row) || !read_coordinate(reader, ',', &at->column))
        return false;
    skip_blanks(reader);
    return accept(reader, ')') || fail_path(reader);
}

/* PATH := "(" ROW "," COLUMN ")" {PATH} */
static bool read_path(outcome_reader *reader, cell_list *path) {
    path->count = 0;
    do {
        cell at;
        if (!read_point(reader, &at) || !LIST_PUSH(reader->form->ctx, path, at))
            return false;
        skip_gaps(reader);
    } while (peek(reader).code != END_OF_TEXT);
    return true;
}

/* A name in double quotes, in which `""` is one; or the text up to a gap or a bracket. */
static bool read_vertex(outcome_reader *reader, int64_t *vertex) {
    text name = {.ctx = reader->form->ctx};
    const char *start = reader->typed->text + reader->at;
    bool quoted = accept(reader, '"'), closed = !quoted;
    for (character next; (next = peek(reader)).code != END_OF_TEXT;
         text_bytes(&name, next.bytes.at, next.bytes.size)) {
        if (!quoted && (is_gap(reader, next.code) || next.code == '[' || next.code == ')'))
            break;
        reader->at += next.bytes.size;
        if (quoted && next.code == '"' && (closed = !accept(reader, '"')))
            break;
    }
    *vertex = closed ? problem_find_vertex(reader->form->question, text_string(&name), name.count) : 0;
    text_free(&name);
    return *vertex ||
           fail_at(reader->form->ctx, WAYS_INVALID,
                   span_of(reader, (spelling){start, (size_t)(reader->typed->text + reader->at - start)}),
                   "expected a vertex of the graph\n%s",
                   form_chooses(reader->form) ? EDGES_HINT
                                              : "write a route as its vertices, with spaces between them");
}

/* WALK := VERTEX {["[" EDGE "]"] VERTEX} */
static bool read_walk(outcome_reader *reader, uint32_t end, outcome *item) {
    ways_context *ctx = reader->form->ctx;
    item->path.count = item->edges.count = 0;
    skip_gaps(reader);
    for (int64_t last = 0, vertex; !last || (peek(reader).code != END_OF_TEXT && peek(reader).code != end);
         last = vertex) {
        int64_t edge = 0;
        bool numbered = last && accept(reader, '[');
        for (uint32_t digit; numbered && edge < NO_ID && (digit = peek(reader).code - '0') < 10; reader->at++)
            edge = 10 * edge + digit;
        if (numbered && !(accept(reader, ']') && edge >= 1 && edge < NO_ID))
            return fail_here(reader, "expected the number of an edge, as in 1 [3] 2");
        skip_gaps(reader);
        size_t start = reader->at;
        if (!read_vertex(reader, &vertex))
            return false;
        edge = numbered || !last ? edge : form_edge_between(reader->form, last, vertex);
        if (edge == NO_ID) {
            reader->at = start;
            return fail_here(reader, "several edges lead to this vertex from the one before\n"
                                     "put the edge's number between them, as in 1 [3] 2");
        }
        if (!LIST_PUSH(ctx, &item->path, (cell){vertex, 1}) ||
            (last && !LIST_PUSH(ctx, &item->edges, (uint32_t)edge)))
            return false;
        skip_gaps(reader);
    }
    return true;
}

/* These two set the cell and the bit that hold the edge; the bit is NO_ID if there is no such edge. */

/* EDGE := "(" WALK ")" */
static bool read_edge(outcome_reader *reader, outcome *item, size_t *index, uint32_t *bit) {
    const problem *question = reader->form->question;
    if (!accept(reader, '(') || !read_walk(reader, ')', item) || item->edges.count != 1 ||
        !accept(reader, ')'))
        return fail_at(reader->form->ctx, WAYS_INVALID, span_of(reader, peek(reader).bytes),
                       "expected the two ends of an edge, in brackets\n%s", EDGES_HINT);
    int64_t edge = item->edges.at[0], a = item->path.at[0].row, b = item->path.at[1].row;
    const int64_t *ends = edge >= 1 && edge <= question->rows ? problem_edge_ends(question, edge) : NULL;
    *index = (size_t)edge - 1;
    *bit = ends && MIN(ends[0], ends[1]) == MIN(a, b) && MAX(ends[0], ends[1]) == MAX(a, b) ? 0 : NO_ID;
    return true;
}

static bool is_free(const outcome_form *form, cell at) {
    return at.row >= 1 && at.row <= form->question->rows && at.column >= 1 &&
           at.column <= form->question->columns && !form_blocked(form, form_index(form, at));
}

/* LINK := CELL "-" CELL */
static bool read_link(outcome_reader *reader, size_t *index, uint32_t *bit) {
    const outcome_form *form = reader->form;
    cell one, other, owner = {1, 1};
    if (!read_point(reader, &one))
        return false;
    skip_blanks(reader);
    if (!(accept(reader, '-') ? read_point(reader, &other) : fail_path(reader)))
        return false;
    *bit = is_free(form, one) && is_free(form, other) ? chosen_bit_between(form->question, one, other, &owner)
                                                      : NO_ID;
    *index = form_index(form, owner);
    return true;
}

/* EDGES := "none" | {EDGE | LINK} */
static bool read_edges(outcome_reader *reader, outcome *item) {
    const outcome_form *form = reader->form;
    if (!form_make_room(form, item))
        return false;
    for (size_t k = 0; k < form->cells; k++)
        item->symbols.at[k] = form_blocked(form, k) ? NO_ID : 0;
    skip_blanks(reader);
    spelling word = peek_word(reader);
    if (word.size == strlen(NO_EDGES) && memcmp(word.at, NO_EDGES, word.size) == 0) {
        reader->at += word.size;
        skip_blanks(reader);
        return peek(reader).code == END_OF_TEXT || fail_here(reader, "nothing may follow `" NO_EDGES "`");
    }
    for (; peek(reader).code != END_OF_TEXT; skip_gaps(reader)) {
        size_t start = reader->at, index = 0;
        uint32_t bit = NO_ID;
        if (!(form->question->model->on_graph ? read_edge(reader, item, &index, &bit)
                                              : read_link(reader, &index, &bit)))
            return false;
        if (bit == NO_ID || item->symbols.at[index] >> bit & 1)
            return fail_at(form->ctx, WAYS_INVALID, ((span){reader->typed, start, reader->at - start}), "%s",
                           bit == NO_ID ? "there is no such edge" : "this edge is listed twice");
        item->symbols.at[index] |= 1U << bit;
    }
    return true;
}

bool outcome_read(outcome_reader *reader, const source *typed, outcome *item) {
    reader->typed = typed;
    reader->at = 0;
    bool read = form_chooses(reader->form)                ? read_edges(reader, item)
                : reader->form->family != FAMILY_PATHS    ? read_rows(reader, item)
                : reader->form->question->model->on_graph ? read_walk(reader, END_OF_TEXT, item)
                                                          : read_path(reader, &item->path);
    intern_free(reader->form->ctx, &reader->labels);
    reader->labels = (intern_table){0};
    return read && context_ok(reader->form->ctx);
}
