/* A program being written, in C or in Python: statements that both languages have, and names that are safe.
 *
 * A name from the model may clash with a keyword or with a name of the program's own. So it is first written
 * as a numbered mark, and is spelled at the end, when every other word is known: `for` may become `for_2`. A
 * helper function is included if the program mentions it. */
#pragma once

#include "base/modular.h"
#include "explain/phrase.h"
#include "lang/binding.h"

typedef enum { PART_OPENING, PART_DEFINITIONS, PART_MAIN, PART_COUNT } program_part;

/* How the C holds a count. Python's integers serve for all. */
typedef enum {
    COUNTS_FIXED_MODULUS,
    COUNTS_READ_MODULUS, /* the program sets MOD */
    COUNTS_CAPPED,       /* exact; whatever passes 64 bits becomes TOO_LARGE */
    COUNTS_SIGNED,       /* the same, for sums that have negative terms */
} count_kind;

typedef struct {
    ways_context *ctx;
    const model *model;
    const binding *given;
    bool python;
    count_kind counts;
    uint64_t modulus; /* if it is fixed; else EXACT */
    phrasebook *book;
    text parts[PART_COUNT];
    program_part part; /* the one being written */
    int depth;
    phrase_list names;       /* what each mark would like to be called */
    const char **parameters; /* their marks, once they are declared */
    bool sizes_checked;      /* the program has made sure that the sizes are from 0 to LARGEST_SIDE */
} program;

enum { LARGEST_SIDE = INT32_MAX };

static inline bool program_is_exact(const program *code) {
    return code->counts == COUNTS_CAPPED || code->counts == COUNTS_SIGNED;
}

#define EITHER(code, in_c, in_python) ((code)->python ? (in_python) : (in_c))

/* The form for the program's language, with the strings that follow in place of $1, $2 and so on. */
#define SPELL(code, in_c, in_python, ...)                                                                    \
    program_fill(code, EITHER(code, in_c, in_python), (const char *[]){__VA_ARGS__})
const char *program_fill(program *code, const char *form, const char *const *values);

void program_enter(program *code, program_part part);

/* A new name, close to the one that is wished for. */
const char *program_name(program *code, const char *wish);

/* Adds indented lines. A statement also gets C's semicolon. */
void program_line(program *code, const char *lines);
void program_statement(program *code, const char *action);

/* The words may come from the model. A comment is wrapped; a remark is for the end of a line. */
void program_comment(program *code, const char *words);
const char *program_remark(program *code, const char *words);

/* The same three, with a format as printf's. */
#define program_linef(code, ...) program_line(code, phrase((code)->book, __VA_ARGS__))
#define program_statementf(code, ...) program_statement(code, phrase((code)->book, __VA_ARGS__))
#define program_commentf(code, ...) program_comment(code, phrase((code)->book, __VA_ARGS__))

/* The same with SPELL. A block lasts until program_close. */
#define program_spell(code, ...) program_line(code, SPELL(code, __VA_ARGS__, NULL))
#define program_block(code, ...) (program_spell(code, __VA_ARGS__), (code)->depth++)

void program_declare(program *code, const char *c_type, const char *name, const char *initial);

/* `keyword` is "if" or "while". */
void program_open(program *code, const char *keyword, const char *condition);
void program_for(program *code, const char *name, const char *first, const char *last);
void program_close(program *code);

/* A NULL condition always holds. */
void program_if(program *code, const char *condition, const char *action);
void program_stop_if(program *code, const char *condition, const char *message);

/* Writes the items with commas between them, on as many lines as they need. */
void program_items(program *code, const char *start, const phrase_list *items, const char *end);

/* A constant list. `c_type` is that of an item. */
void program_list(program *code, const char *c_type, const char *name, const phrase_list *items);

/* A count as a literal: reduced, or TOO_LARGE if the C cannot hold it. */
const char *program_count(program *code, const mpz_t count);

/* A string literal of ASCII characters, or in Python of any. */
const char *program_string(program *code, character_list characters);

bool program_finish(program *code, text *out);

/* In helpers.c: the includes or imports, and the helper functions, that `rest` needs. */
void program_write_helpers(program *code, const char *rest, text *out);

/* Whether the word stands in the code, outside its comments and strings. */
bool program_mentions(const program *code, const char *lines, const char *word);
