/* Reads a graph file. It is held whole in the input's buffer, because its format, its separator and its first
 * line can only be told by looking ahead. Lines are counted only when a message needs one. */
#pragma once

#include "input/buffer.h"

/* The table of edges, with its graph_file. NULL on failure. */
array *input_graph(input_reader *in);

/* A line, or a part of one. */
typedef struct {
    const char *at;
    size_t size;
    bool quoted; /* the quotes are not in it, but those inside it are still doubled */
} field;

/* Until the vertices are numbered, an end is its name if that is a plain integer, or else this plus the id of
 * its spelling. */
#define FIRST_SPELLED ((int64_t)1 << 62)

typedef struct {
    int64_t end;
    size_t rows_before;
    field name;
} lone_vertex;

typedef struct {
    ways_context *ctx;
    input_reader *in;
    const char *start, *end, *next;   /* of the text; the next line starts at `next` */
    int64_t lines_before, line_start; /* of the input, at `start` */
    field line;                       /* the one in hand */
    LIST(field) fields;               /* its parts, without a comment or empty ones at the end */
    const char *open_quote;           /* one in that line that does not close a whole field */
    char separator;                   /* a space stands for any blanks */
    char comment;                     /* a letter that begins a comment by itself, or 0 */
    size_t lines_seen;
    /* The table so far. */
    LIST(int64_t) values;
    LIST(size_t) starts; /* empty while all rows have `width` values, and there are no holes */
    LIST(size_t) holes;
    LIST(const char *) gap_places;
    size_t rows, width, widest;
    /* The names so far. */
    intern_table spellings;
    LIST(field) first_mentions; /* of each spelling */
    LIST(lone_vertex) lone;
    array *edges;
} graph_reader;

/* lines.c */

/* Takes the next line as it is. False at the end, or on a failure. */
bool graph_next_line(graph_reader *r);

/* Parts the line in hand into its fields. */
bool graph_split(graph_reader *r);

/* Both, until a line has a field. */
bool graph_next_fields(graph_reader *r);

/* Whatever its case. */
bool field_is(field found, const char *word);
bool field_begins(field found, const char *start);
bool field_is_digits(field found);

/* Also in the other spellings that an input's integers may have. */
bool graph_integer(const graph_reader *r, field found, int64_t *number);

/* It counts the lines from the last mark, or from the start if that was further on. */
span graph_mark(graph_reader *r, field where, input_mark *mark);

#define graph_fail(r, where, ...)                                                                            \
    fail_at((r)->ctx, WAYS_INVALID, graph_mark(r, where, &(input_mark){0}), __VA_ARGS__)
#define FIELD_TEXT(found) (int)MIN((found).size, 200), (found).at

/* Fails if it is broken text, or holds a control character other than a blank, or a detached accent. */
bool graph_check_text(graph_reader *r, field found);

/* rows.c */

/* Adds an edge, whose further columns are the fields from `first` on. */
bool graph_add_row(graph_reader *r, int64_t from, int64_t to, size_t first);

/* Adds the lines that follow, as long as they are plain and as wide as the last row, until there are
 * `most_rows`. */
bool graph_add_plain_rows(graph_reader *r, edge_line shape, size_t most_rows);

static inline int64_t *graph_row(const graph_reader *r, size_t row) {
    return r->values.at + (r->starts.count ? r->starts.at[row] : row * r->width);
}

/* Hands the rows over to r->edges. */
bool graph_finish_rows(graph_reader *r);

/* Forgets all the rows and names, to begin again. */
void graph_clear(graph_reader *r);

/* names.c */

bool graph_take_name(graph_reader *r, field name, int64_t *end);
bool graph_has_name(const graph_reader *r, field name);
bool graph_name_is_integer(const graph_reader *r, field name, int64_t *number);

/* Finds two names that differ only as one may be typed in two ways. `pair` starts as {0}. */
bool graph_find_lookalikes(graph_reader *r, field pair[2]);

/* Turns the ends into the numbers of their vertices. */
bool graph_number_vertices(graph_reader *r);

/* The formats. Each is called with the first line that is no comment in hand. */

bool graph_read_edge_list(graph_reader *r);
bool graph_read_dimacs(graph_reader *r);
bool graph_read_matrix(graph_reader *r, field banner);
bool graph_is_graph6(graph_reader *r);
bool graph_read_graph6(graph_reader *r);
