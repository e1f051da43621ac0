/* Words that other languages have and this one lacks, each with what to write in its place. */
#include "lang/syntax/parser.h"

#include <string.h>
#include <strings.h>

typedef struct {
    const char *words, *hint; /* the words are parted by spaces */
} habit;

static const habit function_habits[] = {
    {"sqrt isqrt", "roots are not supported; compare squares, as in `a^2 <= b`"},
    {"log log2 log10 ln exp sin cos tan",
     "arithmetic is exact, so such functions are not supported; read a table with `input`"},
    {"pow power", "write `a ^ b`"},
    {"mod rem", "write `a % b`"},
    {"div", "write `a / b`, which rounds down"},
    {"ceil ceiling", "a / b rounded up is `floor((a + b - 1) / b)`"},
    {"round", "a / b to the nearest is `floor((2 * a + b) / (2 * b))`; `digits D` rounds the answer"},
    {"lcm", "write `a / gcd(a, b) * b`"},
    {"sign sgn", "write `(a > 0) - (a < 0)`"},
    {"even is_even iseven", "write `a % 2 == 0`"},
    {"odd is_odd isodd", "write `a % 2 == 1`"},
    {"prime is_prime isprime",
     "for an a up to 100, write `a > 1 and all(a % d != 0 or a == d for d in 2..10)`"},
    {"factorial fact", "write `product(k for k in 1..n)`"},
    {"binomial binom comb ncr", "binomials are not supported in a rule; read a table with `input`"},
    {"popcount bit_count", "for an a below 2^20, write `sum(a / 2^k % 2 for k in 0..19)`"},
    {"alldifferent all_different alldiff unique", "for n cells, write `distinct(x) == n`"},
    {"sorted increasing", "write `require x[i] <= x[i+1]`, or with `<`"},
    {"palindrome reverse reversed", "for n cells, a palindrome is `require x[i] == x[n+1-i]`"},
    {"mean avg average",
     "divide `sum(x)` by the number of cells; `average E` is a statement, over all outcomes"},
    {"length size", "write `len(a)` for an input, or the size's own parameter for the cells"},
    {"prod", "write `product`"},
    {"exists some", "write `any(CONDITION for k in 1..n)`"},
    {"forall every", "write `all(CONDITION for k in 1..n)`"},
    {"range", "a range is written `1..n`, with both ends"},
    {"if ite iif", "a choice between two values is written `A if CONDITION else B`"},
    {"neighbours neighbors adjacent", "write `around(wazir)` or `around(king)`; in a graph, `around(v)`"},
    {"connected", "write `components(V) == 1`, for the cells whose symbol is V"},
    {"rand random", "a model has no chance in it: `weight` gives probabilities, and `ways sample` draws"},
};

static const habit statement_habits[] = {
    {"cube box cuboid", "three dimensions are not supported; number the cells as the vertices of a `graph`"},
    {"hex hexagon hexagonal triangle",
     "only square cells are supported; for others, number the cells as the vertices of a `graph`"},
    {"grid matrix table", "write `board R by C of SYMBOLS`"},
    {"string word array list", "write `sequence N of SYMBOLS`"},
    {"permutation permutations", "write `sequence n of 1..n; require distinct(x) == n`"},
    {"subset subsets", "write `sequence n of 0..1`, in which 1 takes an item"},
    {"constraint assert ensure", "a rule starts with `require` or `forbid`"},
    {"if", "write `forbid CONDITION and ...`; a model has no branches"},
    {"while repeat", "a model has no loops; a rule may end in `for k in 1..n`"},
    {"def function fn", "functions of your own are not supported; `let NAME[i] = E` names a value"},
    {"import include", "a model cannot include another file"},
    {"print output return count solve", "the command says what is printed: `ways count`, `solve` or `list`"},
};

static const char *find_habit(span typed, const habit *habits, size_t count) {
    for (size_t k = 0; k < count; k++)
        for (const char *word = habits[k].words; *word; word += *word == ' ') {
            size_t length = strcspn(word, " ");
            if (length == typed.length && strncasecmp(word, typed.source->text + typed.offset, length) == 0)
                return habits[k].hint;
            word += length;
        }
    return NULL;
}

const char *hint_for_function(const parser *p, const token *name) {
    span typed = parser_span(p, name);
    bool is_value = typed.length == 1; /* `x`, `i` and most free parameters */
    for (size_t k = 0; k < p->names.count; k++) {
        const name_entry *entry = &p->names.at[k];
        is_value |= (entry->parameter != SIZE_MAX || entry->let) && parser_is(p, name, entry->spelling);
    }
    return is_value ? "an index takes square brackets, and a product needs its `*`"
                    : find_habit(typed, function_habits, COUNT_OF(function_habits));
}

const char *hint_for_statement(const parser *p, const token *first) {
    return find_habit(parser_span(p, first), statement_habits, COUNT_OF(statement_habits));
}
