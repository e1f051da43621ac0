/* Patterns: regular expressions over one problem's symbols.
 *
 * `node` is an EXPR_PATTERN or EXPR_MATCHES. Its operands are the expressions inside `<...>` and `{...}`, in
 * order of appearance, each with its place in the source; they mention no cell, i or j. `loops` has the
 * values of the rule's `for` variables. The problem needs only its bindings and symbols so far. */
#pragma once

#include "lang/problem.h"

/* The size counts symbols, anchors and groups, with every repeat written out. */
enum { MOST_PATTERN_SIZE = 1 << 21, MOST_PATTERN_DEPTH = 100 };

/* Fails unless the pattern is valid. */
bool pattern_check(ways_context *ctx, const problem *question, const expr *node, const int64_t *loops);

/* Warns of the first habit from other regular expressions, and of the first value that no cell can hold. Says
 * whether it did. */
bool pattern_warn(ways_context *ctx, const problem *question, const expr *node, const int64_t *loops);

/* The node's value on a finished sequence, which may be empty or a ring: 0 or 1 for EXPR_PATTERN, and the
 * number of ends for EXPR_MATCHES. `symbols` holds each cell's place in the symbol list. */
bool pattern_evaluate(ways_context *ctx, const problem *question, const expr *node, const int64_t *loops,
                      const uint32_t *symbols, int64_t *result);

typedef enum {
    PATTERN_SYMBOL,   /* one cell, with a symbol of `set` */
    PATTERN_START,    /* ^ */
    PATTERN_END,      /* $ */
    PATTERN_SEQUENCE, /* the parts in turn; there may be none */
    PATTERN_CHOICE,   /* one of the parts */
    PATTERN_REPEAT,   /* the one part, from `least` to `most` times */
} pattern_kind;

#define PATTERN_UNBOUNDED UINT32_MAX

/* Places first to end - 1 of the symbol list. */
typedef struct {
    uint32_t first, end;
} symbol_run;

/* The runs are ascending, and do not touch. */
typedef struct {
    const symbol_run *runs;
    size_t count;
} symbol_set;

/* The run that holds the symbol, or NULL. */
const symbol_run *symbol_set_find(symbol_set set, uint32_t symbol);

/* A gap between cells is a sum of these. */
enum { GAP_INNER = 0, GAP_AT_START = 1, GAP_AT_END = 2 };

typedef struct pattern_part pattern_part;
struct pattern_part {
    pattern_kind kind;
    symbol_set set;
    uint32_t least, most;
    size_t count;
    const pattern_part **parts;
    size_t size;
    int depth;
    unsigned empty_at; /* bit g: it matches the empty stretch at a gap of kind g */
};

/* How many times a repeat is written out. If it is unbounded, the last copy loops. */
static inline uint32_t pattern_copies(const pattern_part *repeat) {
    return repeat->most == PATTERN_UNBOUNDED ? MAX(repeat->least, 1U) : repeat->most;
}

static inline bool pattern_empty_at(const pattern_part *part, unsigned gap) {
    return part->empty_at >> gap & 1;
}

/* The tree lies in `pool`, which the caller frees, also after a failure. */
const pattern_part *pattern_parse(ways_context *ctx, arena *pool, const problem *question, const expr *node,
                                  const int64_t *loops);
