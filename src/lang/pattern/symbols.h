/* The lower half of the pattern parser: symbols, classes and the expressions among them. */
#pragma once

#include "lang/pattern/habits.h"
#include "lang/pattern/pattern.h"
#include "lang/tree.h"

typedef struct {
    ways_context *ctx;
    arena *pool;
    const problem *question;
    const expr *node;
    const int64_t *loops;
    const char *text; /* the whole source, of which the pattern is `at` to `end` */
    size_t at, end;
    size_t operands_used;
    span stranger;     /* the first value that is no symbol, if it has a source */
    regex_habit habit; /* the first */
    /* Found when first needed, since it takes a look at every symbol. */
    bool surveyed, several_digits;
    LIST(struct long_name) long_names;
    LIST(symbol_run) runs;
} pattern_reader;

pattern_reader pattern_reader_start(ways_context *ctx, arena *pool, const problem *question, const expr *node,
                                    const int64_t *loops);
void pattern_reader_free(pattern_reader *reader);

/* The next byte after any spaces, or -1 at the end. */
int pattern_peek(pattern_reader *reader);
bool pattern_take(pattern_reader *reader, char wanted);

/* Notes the habit, if any, that `judge` finds at what comes next. */
void pattern_note_habit(pattern_reader *reader, regex_habit judge(span rest));

/* From `start` to what has been read. */
span pattern_since(const pattern_reader *reader, size_t start);

/* Evaluates the next operand, and stops before the first of `closers` after it. */
bool pattern_read_operand(pattern_reader *reader, const char *closers, value *result);

/* Reads `.`, a class or one symbol. */
bool pattern_read_set(pattern_reader *reader, symbol_set *set);
