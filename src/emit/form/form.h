/* The intermediate form: one small language in which every program is written, and from which C, C++ and
 * Python are printed. A statement is a line. `{` ends the line that opens a block, and `}` is a line.
 *
 *   int n = read_integer()  # a remark   Types: int (64 bits), small (32), byte, wide (128), a record, and
 *                                        `number` and `amount` (emit/amount.h).
 *   int a[n + 1][3]                      An array has any rank, counts from 0, and is filled with 0 unless
 *   amount dp[n + 1] = NONE              a value is given. Running the line again makes it afresh.
 *   int queue[]                          An empty list, which may grow.
 *   table seen[2]                        Numbers the keys of 2 ints, from 0 in the order in which they come.
 *   heap waiting                         Pairs of ints (key, item); the least key comes out first.
 *   a[i][0] += 1                         Also = -= *= |= &= ^=.
 *   if A {  ...  } else if B {  ...  } else {  ...  }
 *   for i in 1..n {                      Both ends count; `by 2` or `by -1` may follow. The body must change
 *   while A {                            neither i nor the bound.
 *   if A: continue                       Any block of one statement; also break, return, return E.
 *   # A comment, which is wrapped.
 *
 * Outside main:
 *
 *   def int f(int k, int row[]) {        `def void` returns nothing. It may use main's variables, and arrays.
 *   def int g(...) {                     `...`, also in the call g(...), passes the variables that it reads.
 *   const int K = 3                      A plain `int k = 0` is a global variable.
 *   const int t[] = {1, 2}               Also t[][] = {{1, 2}, {3, 4}}, which may run over several lines.
 *   record pair(int a, number b)         Made by pair(1, ONE), read as p.a, and never changed.
 *   macro twice(a) = 2 * a               Is written out where it is used; so is `macro TEN = 10`.
 *
 * Operators, from the loosest: `c ? a : b`, or, and, not, comparisons, |, ^, &, shifts, + -, * / %, - ~. Use
 * brackets freely: only those that are needed are printed. Nothing is checked: / and % are for operands that
 * are not negative, and `and` and `or` for conditions. 'c' is a character's code. Constants are worked out,
 * so `if 1`, `x + 0` and `1 and A` vanish, and so do variables and functions that nothing uses.
 *
 * Declare a name once in a block and its inner blocks. An array's name must be unique in the program, and no
 * variable may have the name of a function; program_name gives safe names. Keywords are renamed.
 *
 *   lists     len(a), push(a, v), pop(a), clear(a)
 *   arrays    fill(a, v), swap(a, b) (also of lists and tables); of ints: sort(a), and sort_by(a, keys),
 *             which orders the items k of a by keys[k], then by k
 *   tables    intern(t, k1, k2) gives a key's number, and adds it if it is new; find(t, k1, k2) gives -1
 *             then. An array may stand for the parts. t[id][part], len(t), clear(t). key_at(t, k), for k
 *             below key_places(t), gives each number once, in an order that suits the cache, or less than 0
 *   heaps     heap_push(h, key, item), heap_key(h) (the least), heap_pop(h) (gives its item), len(h)
 *   checked   plus, minus, times, divide, modulo, power, absolute, gcd: the model's arithmetic, which stops
 *             on a fault; inside(k, n) is k if that is from 1 to n, and else stops
 *   others    min(a, b), max(a, b), count_bits(a), one_if(condition), int(a), wide(a), LARGEST (2^63 - 1),
 *             stop("why"), print_integer(a), print_text("...")
 *
 * These helpers are the rows of library.c and numbers.c, and a family may define its own. A program has only
 * those that it uses. */
#pragma once

#include "base/text/text.h"

/* A helper may have a version for each language, kind of number and kind of amount. */
enum {
    IN_C = 1 << 0,
    IN_CPP = 1 << 1,
    IN_PYTHON = 1 << 2,
    IN_BOTH_CS = IN_C | IN_CPP,
    IN_ANY = IN_BOTH_CS | IN_PYTHON,
};

/* How a `number` is held. Python needs only its integers and fractions. */
typedef enum {
    NUMBERS_MODULAR = 1 << 3,  /* modulo MOD */
    NUMBERS_CAPPED = 1 << 4,   /* exact and not negative; whatever passes 64 bits becomes TOO_LARGE */
    NUMBERS_SIGNED = 1 << 5,   /* the same in 125 bits with a sign, so that there is `subtract` */
    NUMBERS_FRACTION = 1 << 6, /* two such integers */
    NUMBERS_DECIMAL = 1 << 7,  /* a fraction while it fits, and a float with a bound on its error */
    NUMBERS_RATIONAL = NUMBERS_FRACTION | NUMBERS_DECIMAL,
    NUMBERS_ANY = 31 << 3,
} number_kind;

typedef enum {
    AMOUNT_SUM = 1 << 8,  /* of the weights, which is a count if there are none */
    AMOUNT_MOST = 1 << 9, /* the greatest sum of gains */
    AMOUNT_LEAST = 1 << 10,
    AMOUNT_MEAN = 1 << 11, /* the sum of the weights, and that of each weight times its outcome's gains */
    AMOUNT_BEST = AMOUNT_MOST | AMOUNT_LEAST,
    AMOUNT_ANY = 15 << 8,
} amount_kind;

/* A name that ends in FORM_MARK and a number is spelled without them, or else so that it clashes with none.
 */
#define FORM_MARK "@"

/* Adds the program to `out`. The source has comments, definitions, and last `def void main() {`. `variant` is
 * the sum of a language, a number_kind and an amount_kind. */
bool form_print(ways_context *ctx, const char *written, unsigned variant, text *out);
