/* A program being written, as text in the intermediate form (emit/form/form.h).
 *
 * A family of programs is one function, with a row in emit.c. It writes templates with holes:
 *
 *     emit_read_input(code, SIZE_MAX);
 *     snippet n = emit_size(code, code->model->rows, "length");
 *     WRITE(code, "amount dp[$1 + 1] = NONE\n"
 *                 "for i in 1..$1 {", n.text);
 *     ...
 *     WRITE(code, "}");
 *     emit_print_answer(code, FILL(code, "dp[$1]", n.text));
 *
 * A failure is left in the context and writing goes on, so nothing needs a test until the end. Blocks that
 * are still open at the end are closed. */
#pragma once

#include "base/modular.h"
#include "emit/form/form.h"
#include "explain/phrase.h"
#include "lang/binding.h"

/* The order matters: where two sorts meet, snippet_common_sort starts from the later. */
typedef enum {
    SORT_NUMBER,
    SORT_TRUTH,
    SORT_CHARACTER, /* a code: that of a digit for 0 to 9, and else a name's number */
    SORT_MIXED,     /* a number, or NAMED plus a code */
    SORT_EXACT,     /* of the form's type `number` */
} value_sort;

/* An expression of the form. Its text is safe to put in any hole. */
typedef struct {
    const char *text;
    value_sort sort;
    bool constant;
    value value;         /* if it is constant */
    int64_t least, most; /* of a number; they decide whether arithmetic on it needs a check */
    const char
        *limit; /* or NULL: the text of a size that it never exceeds, which spares a test of an index */
} snippet;

/* An input array, which counts from 1. */
typedef struct {
    snippet rows, columns; /* a list or a word is one column */
    const char *starts;    /* if the rows differ in length, the array is flat: (r, c) is at starts[r] + c */
    const char *sets[2];   /* the tables of its values and of its pairs, if the model searches them */
    bool is_table;         /* it has two subscripts */
} input_shape;

typedef struct {
    ways_context *ctx;
    const model *model;
    const binding *given;
    phrasebook *book;
    number_kind numbers; /* these two may change until the end */
    amount_kind amounts;
    uint64_t modulus;   /* if it is fixed; else EXACT */
    bool reads_modulus; /* the input decides MOD */
    bool has_digits;
    bool python; /* only the size of a literal should depend on this */
    snippet
        *parameters; /* each has a text once it is declared; an array's is its name, with its items' sort */
    input_shape *shapes;
    const char **long_names; /* the constants of the symbols that have them */
    text opening, definitions;
    text *out; /* main, or the function that is being defined */
    int depth; /* how many blocks are open there */
    int case_depth;
    phrase_list
        *memos; /* if set, functions over `for`s remember their values; these lines make them forget */
    size_t names;
} program;

enum { LARGEST_SIDE = INT32_MAX };

/* The template, with the strings that follow in place of $1 to $9. */
#define FILL(code, ...) FILL_FROM(code, __VA_ARGS__, NULL)
#define FILL_FROM(code, form, ...) program_fill(code, form, (const char *[]){__VA_ARGS__})
const char *program_fill(program *code, const char *form, const char *const *parts);

/* Adds lines where the program is being written, or among its definitions. */
#define WRITE(code, ...) program_write(code, FILL(code, __VA_ARGS__))
#define DEFINE(code, ...) program_define(code, FILL(code, __VA_ARGS__))
void program_write(program *code, const char *lines);
void program_define(program *code, const char *lines);

/* Closes blocks until code->depth is this. */
void program_close(program *code, int depth);

/* Between these two, WRITE goes to a definition, such as a function. They nest. */
typedef struct {
    text lines, *outer;
    int depth;
} program_detour;
void program_begin(program *code, program_detour *detour);
void program_end(program *code, program_detour *detour);

/* A new name, which will be spelled as it is wished for unless that clashes. */
const char *program_name(program *code, const char *wish);

/* Words that may come from the model, made safe for a comment. */
const char *program_words(program *code, const char *words);

/* Adds to the comment at the top, which should tell what a state is. */
void program_tell(program *code, const char *words);

const char *program_integer(program *code, int64_t number);
const char *program_string(program *code, const char *words);

/* Defines a constant list, and returns its name. `about` is its comment. */
const char *program_list(program *code, const char *type, const char *wish, const char *about,
                         const phrase_list *items);

/* Records that the source at `where` is in the way, for this reason, and returns false. */
bool program_refuse(program *code, span where, const char *why);
