/* The values that the command line and the input give to a model's parameters. */
#pragma once

#include "base/table/intern.h"
#include "lang/model.h"

enum { MOST_VERTICES = INT32_MAX, LONGEST_VERTEX_NAME = 1000 };

/* The first line of a graph file that has this kind of gap in this column. */
typedef struct {
    int64_t line, column;
    char found[40]; /* what stands there for an integer; empty if the row has ended */
} column_gap;

/* What a graph file tells besides its edges. With neither labels nor names, the vertices are called 1..N. */
typedef struct {
    int64_t vertices;
    int64_t *labels;     /* the names, rising, if all are plain integers */
    intern_table names;  /* else these, by vertex */
    bool other_integers; /* the names are integers, but not 1..N */
    LIST(column_gap) gaps;
} graph_file;

/* A name as the key of an intern_table, which is also a string. */
typedef struct {
    size_t count;
    uint32_t words[LONGEST_VERTEX_NAME / sizeof(uint32_t) + 1];
} name_key;

/* False if the name is too long. */
bool name_key_set(name_key *key, const char *name, size_t size);

/* An input array, counted by references. One dimension is one column; a word is such an array. */
typedef struct {
    size_t references;
    int64_t rows, columns;
    int64_t *integers;    /* row by row; or NULL, and then: */
    uint32_t *characters; /* code points, in the case of the model's list */
    mpq_t *fractions;     /* in place of both; in lowest terms, and cleared with the array */
    size_t reserved;      /* bytes that are counted for the fractions' digits */
    size_t *word_starts;  /* for words, or rows of several lengths: rows + 1 offsets; else NULL */
    int64_t *sorted;      /* made on demand by array_contains */
    int64_t *sorted_pairs;
    graph_file *graph;
    bool *holes; /* of a graph: the values that stand for no integer. Then it has word_starts too */
} array;

typedef struct {
    bool given;    /* false for a `let` that follows its definition, and for a map that will be streamed */
    bool measured; /* it is a size that was taken from the data */
    int64_t number;
    array *array;
} binding;

/* Where a row starts among the values, and how many it has. The row counts from 1, and must exist. */
static inline size_t array_row_start(const array *items, int64_t row) {
    return items->word_starts ? items->word_starts[row - 1] : (size_t)((row - 1) * items->columns);
}

static inline int64_t array_row_length(const array *items, int64_t row) {
    return items->word_starts ? (int64_t)(items->word_starts[row] - items->word_starts[row - 1])
                              : items->columns;
}

static inline size_t array_size(const array *items) {
    return items->word_starts ? items->word_starts[items->rows] : (size_t)(items->rows * items->columns);
}

static inline bool array_has(const array *items, int64_t row, int64_t column) {
    return row >= 1 && row <= items->rows && column >= 1 && column <= array_row_length(items, row) &&
           !(items->holes && items->holes[array_row_start(items, row) + (size_t)(column - 1)]);
}

/* Counts from 1, and does not check. */
static inline value array_at(const array *items, int64_t row, int64_t column) {
    size_t at = array_row_start(items, row) + (size_t)(column - 1);
    return items->integers ? value_of_integer(items->integers[at])
                           : value_of_character(items->characters[at]);
}

/* Empty, with one reference; the caller attaches blocks from memory_new, which the array then owns. */
array *array_new(ways_context *ctx);
array *array_retain(array *items);
void array_release(ways_context *ctx, array *items);
bool array_equal(const array *a, const array *b);

/* Whether it holds wanted[0], or for width 2 has the row wanted[0], wanted[1]. O(log size) once it is sorted;
 * a failure to sort it is left in the context. */
bool array_contains(ways_context *ctx, array *items, const value *wanted, size_t width);

/* Sorts it ahead of such searches, which then only read, so that threads may share it. */
bool array_prepare(ways_context *ctx, array *items, size_t width);

/* Evaluates an expression of the parameters alone, such as an array's size, while the input is still being
 * read. `given` has a binding for each parameter. */
bool binding_evaluate(ways_context *ctx, const model *parsed, const binding *given, const expr *node,
                      int64_t *number);

/* The same for the length of a row, which is `i`. */
bool binding_evaluate_row(ways_context *ctx, const model *parsed, const binding *given, const expr *node,
                          int64_t row, int64_t *number);

/* Sets read[k] to whether the expression reads parameter k, also through a `let` that is not given. `given`
 * may be NULL. */
void model_mark_parameters(const model *parsed, const expr *node, const binding *given, bool *read);
