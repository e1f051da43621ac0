/* The grammar of random models, and the marks by which one text stands for several wordings.
 *
 * In a production `$x` is the nonterminal x; `$R` and `$C` are the sizes, `$v` is a symbol, and `$s` a symbol
 * in a pattern. The marks:
 *   @i @j                          the indices, which transposing swaps
 *   @0 @1 @2                       names, which renaming changes
 *   @( A @, B @)   @( A @x B @)    "A, B" and "A by B", which transposing swaps
 *   @( A @t B @)   @( A @p B @)    A; but B when transposed, or when pieces are written as rules */
#pragma once

#include <stddef.h>

/* A production can be used if the model has all of its traits. */
enum {
    LINE = 1 << 0,
    GRID = 1 << 1,
    NUMBERS = 1 << 2, /* no symbol is named */
    NATURAL = 1 << 3, /* nor negative */
    DIGITS = 1 << 4,  /* 0 and 1 are symbols, and the model is not empty */
    FAR = 1 << 5,     /* rules need not be local */
    SIZED = 1 << 6,   /* no length is free */
    FILLED = 1 << 7,  /* every slice from cell 1 on holds a cell */
    OPEN = 1 << 8,    /* nothing wraps */
    FAULTY = 1 << 9,
    DEEP = 1 << 10,  /* there is room to nest */
    SMALL = 1 << 11, /* an input may have an entry for each cell */
    ANY_REPEAT =
        1 << 12,       /* a starred pattern may be counted: on a ring, that needs unboundedly many states */
    WIDER = 1 << 13,   /* choices, totals, functions over `for`s and of input, comparisons of slices */
    DEFINED = 1 << 14, /* definitions may be used */
    SEES_CELLS = 1 << 15, /* it is no tiling */
};

/* What using it entails; every model has these traits. */
enum {
    ONE_WAY = 1 << 16, /* the model cannot be transposed */
    USES_K = 1 << 17,
    USES_LIST = 1 << 18,
    USES_TABLE = 1 << 19,
    USES_PAIRS = 1 << 20,
    USES_GRID = 1 << 21,
    USES_MAP = 1 << 22,
    USES_WORD = 1 << 23,
    USES_WORDS = 1 << 24,
    USES_CARRIED = 1 << 25,
    USES_NAMED = 1 << 26, /* a definition that is written out, and a short name */
    EFFECTS = 0x7FF << 16
};

typedef struct {
    char nonterminal;
    unsigned traits;
    const char *text;
} production;

extern const production productions[];
extern const size_t production_count;
