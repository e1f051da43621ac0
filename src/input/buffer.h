/* The inside of the input reader: a sliding buffer of UTF-8 that knows its line and column. It never looks
 * further ahead than it must, because a terminal would wait for those bytes. */
#pragma once

#include "base/table/intern.h"
#include "base/text/decode.h"
#include "input/input.h"

/* What input_look gives besides characters and UNICODE_INVALID. A failure to read is an end too. */
enum { INPUT_END = UNICODE_INVALID + 1, INPUT_LINE_END };

/* A message keeps so many bytes on either side of its place, and no token is looked at for longer. */
enum { EXCERPT_SIDE = 256, ASCII_COUNT = 128 };

/* A size that the data has yet to show. */
#define OPEN_SIZE INT64_MAX

/* A place in the input, with a copy of the text round it, so that it outlives the buffer. */
typedef struct {
    source from;
    span where; /* without a source until it is set */
    char text[3 * EXCERPT_SIDE];
} input_mark;

typedef struct {
    character_list listed;
    int64_t rows, columns, done;   /* `done` rows have been read */
    bool shares_line;              /* the next input may follow on the row's line */
    uint8_t spelling[ASCII_COUNT]; /* the listed character that a byte stands for, or 0 */
    word_list codes;               /* the row that input_row gave last */
} input_map;

/* The parameter that is being read. */
typedef struct {
    const model *parsed;
    binding *given;
    const parameter *declared, *previous;
    int64_t case_number;              /* from 1, also without cases */
    const struct number_table *table; /* the part of an array of integers that has been read, or NULL */
    bool measuring;                   /* one of its sizes is taken from the data */
} input_task;

typedef enum { COMMAS_UNSETTLED, COMMAS_JOIN, COMMAS_PART } comma_reading;

/* A rehearsal reads ahead and then goes back, so meanwhile the buffer drops nothing. */
typedef enum { REHEARSAL_NONE, REHEARSAL_UNDER_WAY, REHEARSAL_CUT_SHORT } rehearsal_state;

struct input_reader {
    ways_context *ctx;
    const char *name;
    int descriptor; /* negative for memory */
    const char *memory;
    size_t memory_left;
    bool opened, ended, terminal, regular;
    encoding form;
    LIST(char) undecoded;         /* of UTF-16 or UTF-32; between reads, at most a part of one character */
    char *bytes;                  /* the buffer, which has INPUT_PADDING bytes on either side */
    size_t at, end, room;         /* the unread bytes are those from `at` up to `end` */
    int64_t dropped;              /* bytes before the buffer */
    int64_t file_start, file_end; /* of a regular file */
    int64_t lines, line_start;    /* lines finished, and the first byte after them */
    int64_t columns_dropped;      /* characters of this line before the buffer */
    const parameter *awaited;     /* the parameter to ask for at a terminal, until that is done */
    int64_t case_start;           /* where the last case of `input cases until` began, plus 1 */
    const char *foreign;          /* what the file seems to be, if not text */
    input_mark grouped;           /* the last number that was written with commas */
    array *outgrown[2]; /* of earlier cases, for their memory; the counter may still hold the newer */
    input_map map;
    input_task task;
    comma_reading commas;
    rehearsal_state rehearsal;
    uint8_t expected[MOST_PARAMETERS / 8]; /* a bit for each parameter that will be read */
    bool lines_follow, warned_of_empty_field;
};

/* Whether so many unread bytes are in the buffer, after reading what is needed. */
bool input_fill(input_reader *in, size_t wanted);

/* Brings all the rest into the buffer, with a zero byte after it. False also if a rehearsal is cut short. */
bool input_fill_all(input_reader *in);

/* The character `ahead` bytes on, and its size. */
uint32_t input_look_ahead(input_reader *in, size_t ahead, size_t *size);

/* The same for the next character, with a short cut for printable ASCII. */
static inline uint32_t input_look(input_reader *in, size_t *size) {
    uint32_t byte = in->at < in->end ? (unsigned char)in->bytes[in->at] : 0;
    *size = 1;
    return byte >= ' ' && byte < ASCII_COUNT ? byte : input_look_ahead(in, 0, size);
}

/* Consumes a line end, if one is next. */
void input_end_line(input_reader *in);

static inline bool input_inside_line(const input_reader *in) {
    return in->dropped + (int64_t)in->at > in->line_start;
}

static inline bool input_is_boundary(uint32_t code) {
    return code == INPUT_END || code == INPUT_LINE_END;
}

/* Blanks, commas, semicolons, and the quotes that spreadsheets put round cells. */
static inline bool input_is_separator(uint32_t code) {
    return code == ',' || code == ';' || code == '"' || decode_is_blank(code);
}

/* Whether a separator, or `#`, can be part of a value of the kind that is sought. */
typedef bool value_test(const input_reader *in, uint32_t code);

/* Both pass over separators, and the second over line ends and comments too. They give the character that
 * they stop at. `is_value` is NULL for numbers. */
uint32_t input_skip_in_line(input_reader *in, value_test *is_value);
uint32_t input_skip_lines(input_reader *in, value_test *is_value);

/* At either end of a line: moves to the next one that is no comment, and tells if it is blank or missing. */
bool input_rows_end(input_reader *in, value_test *is_value);

/* A spreadsheet's `#N/A` or `#DIV/0!`. As a comment it would drop a row, which no size would then reveal. */
bool input_is_error_cell(const char *token, size_t end);

/* commas.c: sets in->commas, at the first number that could be read either way. Joined, it has so many bytes.
 */
void input_settle_commas(input_reader *in, size_t length);

static inline bool input_is_expected(const input_reader *in, size_t parameter_index) {
    return in->expected[parameter_index / 8] >> parameter_index % 8 & 1;
}

/* values.c: whether a list without a size takes all that is left, and not just a line. */
bool input_takes_the_rest(const input_reader *in);

/* Moves to where the parameter would begin, and tells if the input has anything there. */
bool input_seek(input_reader *in, const model *parsed, binding *given, size_t parameter_index);

/* The length of a row, counted from 1, of a ragged array. */
bool input_row_length(input_reader *in, int64_t row, int64_t *length);

/* Whether one name is both sizes, as in `a[n, n]`. */
static inline bool input_is_square(const input_reader *in) {
    const size_t *names = in->task.declared->size_names;
    return names[0] && names[0] == names[1];
}

/* Bytes up to the next separator, from `ahead` bytes on; it stops counting near EXCERPT_SIDE. */
size_t input_token_end(input_reader *in, size_t ahead);

/* Marks the next `length` bytes, which must be in the buffer. */
span input_mark_here(const input_reader *in, size_t length, input_mark *mark);

/* The same for a message that is given within the caller's block. */
#define input_here(in, length) input_mark_here(in, length, &(input_mark){0})

/* If the next token is not text, fails with the cause. */
bool input_check_text(input_reader *in);

/* The same, but it looks only if `code`, the next character, gives a reason to. */
static inline bool input_check_character(input_reader *in, uint32_t code) {
    return (code != UNICODE_INVALID && !unicode_is_control(code) && !in->foreign) || input_check_text(in);
}

/* Fails because the input ends before what `missing` names, such as "row 3 of `a`". */
bool input_fail_short(input_reader *in, const char *missing, const char *hint);

/* Fails for the same reason, but points at the last number with commas, which may have been meant as several.
 */
bool input_fail_grouped(input_reader *in, const char *missing);

static inline const char *plural(int64_t count) {
    return count == 1 ? "" : "s";
}

/* number.c: both read the number that starts here. The fraction must be initialised. */
bool input_integer(input_reader *in, int64_t *number);
bool input_fraction(input_reader *in, mpq_t fraction);

/* The same for so many unread bytes, `ahead` bytes on, but it only tells whether they are an integer. */
bool input_spells_integer(input_reader *in, size_t ahead, size_t length, int64_t *number);

/* digits.c: reads at most `wanted` integers that are written in bare digits, as far as the buffer has them,
 * and gives their number. They come in rows of `columns`, and it stops at a line end inside a row.
 * *before_line starts as 0; unless `columns` is 1, it becomes how many came before the last line end that was
 * passed. */
size_t input_plain_integers(input_reader *in, int64_t *numbers, size_t wanted, int64_t columns,
                            size_t *before_line);

/* The usual lines of a graph file: perhaps a letter, then integers with one separator before each. */
typedef struct {
    char letter, separator;
    size_t width;
    int64_t least, most; /* of the first two, which have no sign and no leading zero */
} edge_line;

/* Reads at most `wanted` such lines, moves the cursor past them, and gives their number. A zero byte and the
 * padding must follow the text. */
size_t input_plain_edges(const char **cursor, edge_line shape, int64_t *numbers, size_t wanted);

/* table.c: reads integers or fractions into an array that has its sizes, and settles those that are open. */
bool input_table(input_reader *in, array *items);
bool input_table_has_begun(const input_reader *in);

/* row.c */
void input_rows_begin(input_reader *in, int64_t rows, int64_t columns);
bool input_is_cell(const input_reader *in, uint32_t code);
bool input_append_row(input_reader *in, word_list *codes);

/* Whether the rest of the line could be one more row of the last map. */
bool input_looks_like_row(input_reader *in);
