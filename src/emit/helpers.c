/* The functions that an emitted program may call. Each comes after those that it calls. */
#include "emit/program.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const char *word; /* the program needs the lines if it mentions one of these words */
    const char *lines;
} helper;

static const helper c_helpers[] = {
    {"stop", "static _Noreturn void stop(const char *why) {\n"
             "    fprintf(stderr, \"%s\\n\", why);\n"
             "    exit(1);\n"
             "}\n"},
    {"print", "static void print(number count) {\n"
              "    if (count >= TOO_LARGE || count > ULLONG_MAX)\n"
              "        stop(\"too large for 64 bits: use a modulus, or Python\");\n"
              "    printf(\"%llu\\n\", (unsigned long long)count);\n"
              "}\n"},
    {"allocate", "static void *allocate(size_t count, size_t size) {\n"
                 "    void *block = calloc(count + !count, size);\n"
                 "    if (!block) stop(\"out of memory\");\n"
                 "    return block;\n"
                 "}\n"},
    {"read_integer", "static long long read_integer(void) {\n"
                     "    long long value;\n"
                     "    if (scanf(\"%lld\", &value) != 1 || errno == ERANGE || getchar() > ' ')\n"
                     "        stop(\"expected an integer\");\n"
                     "    return value;\n"
                     "}\n"},
    {"read_character",
     "static int read_character(const char *allowed) {\n"
     "    for (int letter; (letter = getchar()) > 0 && (letter <= ' ' || strchr(allowed, letter));)\n"
     "        if (strchr(allowed, letter)) return letter;\n"
     "    stop(\"a character is missing, or is not one of those allowed\");\n"
     "}\n"},
    {"read_utf8",
     "static int read_utf8(void) {\n"
     "    int letter = getchar(), more = (letter >= 0xC0) + (letter >= 0xE0) + (letter >= 0xF0);\n"
     "    for (letter &= more ? 0x3F >> more : -1; more; more--)\n"
     "        letter = letter << 6 | (getchar() & 0x3F);\n"
     "    return letter;\n"
     "}\n"},
    {"read_wide_character", "static int read_wide_character(const int *allowed) {\n"
                            "    for (int letter = 0; letter >= 0 && letter <= ' ';) {\n"
                            "        letter = read_utf8();\n"
                            "        for (int k = 0; allowed[k]; k++)\n"
                            "            if (allowed[k] == letter) return letter;\n"
                            "    }\n"
                            "    stop(\"a character is missing, or is not one of those allowed\");\n"
                            "}\n"},
    {"array", "typedef struct {\n"
              "    long long rows, columns, *items, *sorted[2];\n"
              "} array;\n"},
    {"new_array", "static array new_array(long long rows, long long columns) {\n"
                  "    if (rows < 0 || columns < 0 || rows > INT_MAX || columns > INT_MAX)\n"
                  "        stop(\"the size of an array is out of range\");\n"
                  "    return (array){rows, columns, allocate(rows * columns, sizeof(long long)), {0}};\n"
                  "}\n"},
    {"free_array", "static void free_array(array *a) {\n"
                   "    free(a->items);\n"
                   "    free(a->sorted[0]);\n"
                   "    free(a->sorted[1]);\n"
                   "}\n"},
    {"read_word", "static array read_word(void) {\n"
                  "    array word = {0, 1, NULL, {0}};\n"
                  "    for (int letter; (letter = read_utf8()) > ' ' || (letter >= 0 && !word.rows);) {\n"
                  "        if (!(word.rows & (word.rows + 1)))\n"
                  "            word.items = realloc(word.items, (2 * word.rows + 1) * sizeof(long long));\n"
                  "        if (!word.items) stop(\"out of memory\");\n"
                  "        if (letter > ' ') word.items[word.rows++] = letter;\n"
                  "    }\n"
                  "    if (!word.rows) stop(\"expected a word\");\n"
                  "    return word;\n"
                  "}\n"},
    {"at", "static long long at(const array *a, long long row, long long column) {\n"
           "    if (row < 1 || row > a->rows || column < 1 || column > a->columns)\n"
           "        stop(\"a read outside an array\");\n"
           "    return a->items[(row - 1) * a->columns + column - 1];\n"
           "}\n"},
    {"compare_pairs", "static int compare_pairs(const void *left, const void *right) {\n"
                      "    const long long *a = left, *b = right;\n"
                      "    int k = a[0] == b[0];\n"
                      "    return (a[k] > b[k]) - (a[k] < b[k]);\n"
                      "}\n"},
    {"has", "// Whether the array holds the value `first` (width 1), or the row `first, second` (width 2).\n"
            "static int has(array *a, int width, long long first, long long second) {\n"
            "    long long count = a->rows * a->columns / width, **sorted = &a->sorted[width - 1];\n"
            "    long long wanted[2] = {first, second};\n"
            "    if (!*sorted) {\n"
            "        *sorted = allocate(count, sizeof wanted);\n"
            "        for (long long k = 0; k < count; k++)\n"
            "            memcpy(*sorted + 2 * k, a->items + width * k, width * sizeof(long long));\n"
            "        qsort(*sorted, count, sizeof wanted, compare_pairs);\n"
            "    }\n"
            "    return bsearch(wanted, *sorted, count, sizeof wanted, compare_pairs) != NULL;\n"
            "}\n"},
    {"checked", "static long long checked(__int128 value) {\n"
                "    if (value < LLONG_MIN || value > LLONG_MAX) stop(\"an expression overflows\");\n"
                "    return (long long)value;\n"
                "}\n"},
    {"plus", "static long long plus(long long a, long long b) { return checked((__int128)a + b); }\n"},
    {"minus", "static long long minus(long long a, long long b) { return checked((__int128)a - b); }\n"},
    {"times", "static long long times(long long a, long long b) { return checked((__int128)a * b); }\n"},
    {"modulo", "static long long modulo(long long a, long long b) {\n"
               "    if (!b) stop(\"division by zero\");\n"
               "    long long rest = b == -1 ? 0 : a % b;\n"
               "    return rest && (rest < 0) != (b < 0) ? rest + b : rest;\n"
               "}\n"},
    {"divide", "static long long divide(long long a, long long b) {\n"
               "    __int128 whole = (__int128)a - modulo(a, b);  // so that it rounds down\n"
               "    return checked(whole / b);\n"
               "}\n"},
    {"power", "static long long power(long long base, long long exponent) {\n"
              "    if (exponent < 0) stop(\"a negative exponent\");\n"
              "    long long rest = exponent > 1 ? power(times(base, base), exponent / 2) : 1;\n"
              "    return exponent % 2 ? times(base, rest) : rest;\n"
              "}\n"},
    {"absolute", "static long long absolute(long long a) { return a < 0 ? minus(0, a) : a; }\n"},
    {"gcd",
     "static long long gcd(long long a, long long b) { return b ? gcd(b, modulo(a, b)) : absolute(a); }\n"},
    {"min", "static long long min(long long a, long long b) { return a < b ? a : b; }\n"},
    {"max", "static long long max(long long a, long long b) { return a > b ? a : b; }\n"},
    {"one_if", "static long long one_if(int condition) { return condition != 0; }\n"},
    {"is_digit", "static int is_digit(long long letter) { return letter >= '0' && letter <= '9'; }\n"},
    {"digit", "static long long digit(long long letter) {\n"
              "    if (!is_digit(letter)) stop(\"a symbol is used as a number\");\n"
              "    return letter - '0';\n"
              "}\n"},
    {"character", "static long long character(long long a) { return a >= 0 && a <= 9 ? '0' + a : -1; }\n"},
    {"lands",
     "// Whether a step from (i, j) leads to another cell of the map.\n"
     "static int lands(long long i, long long j, long long down, long long right, long long height,\n"
     "                 long long width) {\n"
     "    if (down < 0 || (down == 0 && right < 0)) stop(\"a move goes backwards\");\n"
     "    return (down || right) && down <= height - i && right > -j && right <= width - j;\n"
     "}\n"},
};

static const helper python_helpers[] = {
    {"words", "words = (word for line in sys.stdin for word in line.split())\n"},
    {"read_word", "def read_word() -> str:\n"
                  "    return next(words, \"\") or sys.exit(\"the input ends too soon\")\n"},
    {"read_integer", "def read_integer() -> int:\n"
                     "    return int(read_word())\n"},
    {"read_row", "def read_row(length: int, allowed: str) -> str:\n"
                 "    row = \"\"\n"
                 "    while len(row) < length:\n"
                 "        if \" \" in allowed:\n"
                 "            row += (sys.stdin.readline() or read_word()).strip(\"\\r\\n\")\n"
                 "        else:\n"
                 "            row += read_word()\n"
                 "    if len(row) != length or not set(row) <= set(allowed):\n"
                 "        sys.exit(\"a row has the wrong length, or a character that is not allowed\")\n"
                 "    return row\n"},
    {"Array", "class Array:\n"
              "    def __init__(self, rows: int, columns: int, items: Sequence[Any]) -> None:\n"
              "        if rows < 0 or columns < 0:\n"
              "            sys.exit(\"the size of an array is out of range\")\n"
              "        self.rows, self.columns, self.items = rows, columns, items\n"},
    {"word_array", "def word_array(word: str) -> Array:\n"
                   "    return Array(len(word), 1, word)\n"},
    {"at", "def at(a: Array, row: int, column: int) -> Any:\n"
           "    if not (1 <= row <= a.rows and 1 <= column <= a.columns):\n"
           "        sys.exit(\"a read outside an array\")\n"
           "    return a.items[(row - 1) * a.columns + column - 1]\n"},
    {"values", "@lru_cache(None)\n"
               "def values(a: Array) -> Any:\n"
               "    return set(a.items)\n"},
    {"pairs", "@lru_cache(None)\n"
              "def pairs(a: Array) -> Any:\n"
              "    return set(zip(a.items[::2], a.items[1::2]))\n"},
    {"power", "def power(base: int, exponent: int) -> int:\n"
              "    if exponent < 0 or (exponent > 63 and abs(base) > 1):\n"
              "        sys.exit(\"an exponent is out of range\")\n"
              "    return int(base ** exponent)\n"},
    {"is_digit", "def is_digit(letter: str) -> bool:\n"
                 "    return \"0\" <= letter <= \"9\"\n"},
    {"digit", "def digit(letter: str) -> int:\n"
              "    return int(letter) if is_digit(letter) else sys.exit(\"a symbol is used as a number\")\n"},
    {"lands", "def lands(i: int, j: int, down: int, right: int, height: int, width: int) -> bool:\n"
              "    # Whether a step from (i, j) leads to another cell of the map.\n"
              "    if (down, right) < (0, 0):\n"
              "        sys.exit(\"a move goes backwards\")\n"
              "    return (down, right) != (0, 0) and i + down <= height and 1 <= j + right <= width\n"},
};

static const helper c_includes[] = {
    {"errno", "#include <errno.h>\n"},
    {"INT_MAX LLONG_MAX LLONG_MIN ULLONG_MAX", "#include <limits.h>\n"},
    {"printf", "#include <stdio.h>\n"},
    {"exit free", "#include <stdlib.h>\n"},
    {"memcmp memcpy strchr", "#include <string.h>\n"},
};

static const helper python_imports[] = {
    {"sys", "import sys\n"},
    {"defaultdict", "from collections import defaultdict\n"},
    {"lru_cache", "from functools import lru_cache\n"},
    {"gcd", "from math import gcd\n"},
    {"Any", "from typing import Any\n"},
    {"Sequence", "from typing import Sequence\n"},
};

static const char *c_arithmetic(program *code, bool multiplies) {
    const char *type = "typedef unsigned long long number;\n", *product;
    const char *sum = "static number add(number a, number b) { return a + b < MOD ? a + b : a + b - MOD; }\n";
    const char *limit = code->counts == COUNTS_READ_MODULUS
                            ? "static number MOD;\n"
                            : phrase(code->book, "static const number MOD = %" PRIu64 ";\n", code->modulus);
    if (code->counts == COUNTS_CAPPED) {
        limit = "#define TOO_LARGE ULLONG_MAX  // stands for every count from here up\n";
        sum = "static number add(number a, number b) { return a + b < a ? TOO_LARGE : a + b; }\n";
        product =
            "static number multiply(number a, number b) { return a && b > TOO_LARGE / a ? TOO_LARGE : a "
            "* b; }\n";
    } else if (code->counts == COUNTS_SIGNED) {
        type = "typedef __int128 number;\n";
        limit = "#define TOO_LARGE ((number)1 << 125)  // stands for every number that is too far from 0\n";
        sum = "static number size(number a) { return a < 0 ? -a : a; }\n"
              "static number add(number a, number b) {\n"
              "    return a == TOO_LARGE || b == TOO_LARGE || size(a + b) > TOO_LARGE ? TOO_LARGE : a + b;\n"
              "}\n";
        product = "static number multiply(number a, number b) {\n"
                  "    return a && b && size(b) >= TOO_LARGE / size(a) ? TOO_LARGE : a * b;\n"
                  "}\n";
    } else {
        bool fits = code->counts == COUNTS_FIXED_MODULUS && code->modulus <= UINT32_MAX;
        product =
            phrase(code->book, "static number multiply(number a, number b) { return %sa * b %% MOD; }\n",
                   fits ? "" : "(unsigned __int128)");
    }
    return phrase(code->book, "%s%s%s%s", type, limit, sum, multiplies ? product : "");
}

static const char *python_arithmetic(program *code) {
    if (code->counts == COUNTS_FIXED_MODULUS)
        return phrase(code->book, "\nMOD = %" PRIu64 "\n", code->modulus);
    return code->counts == COUNTS_READ_MODULUS
               ? "\n"
               : "\nif hasattr(sys, \"set_int_max_str_digits\"):\n"
                 "    sys.set_int_max_str_digits(0)  # print answers of any length\n";
}

/* Whether either text mentions one of the helper's words. */
static bool is_needed(program *code, const helper *candidate, const char *first, const char *second) {
    for (const char *word = candidate->word; *word;) {
        int count = (int)strcspn(word, " ");
        const char *one = phrase(code->book, "%.*s", count, word);
        if (program_mentions(code, first, one) || program_mentions(code, second, one))
            return true;
        word += count + (word[count] == ' ');
    }
    return false;
}

void program_write_helpers(program *code, const char *rest, text *out) {
    const helper *helpers = EITHER(code, c_helpers, python_helpers);
    const char *chosen = "";
    for (size_t k = EITHER(code, COUNT_OF(c_helpers), COUNT_OF(python_helpers)); k--;)
        if (is_needed(code, &helpers[k], chosen, rest))
            chosen =
                phrase(code->book, "%s%s%s", EITHER(code, "\n", k ? "\n\n" : ""), helpers[k].lines, chosen);
    const char *arithmetic =
        code->python ? python_arithmetic(code) : c_arithmetic(code, program_mentions(code, rest, "multiply"));
    chosen = phrase(code->book, "%s%s", arithmetic, chosen);
    const helper *imports = EITHER(code, c_includes, python_imports);
    for (size_t k = 0; k < EITHER(code, COUNT_OF(c_includes), COUNT_OF(python_imports)); k++)
        if (is_needed(code, &imports[k], chosen, rest))
            text_add(out, imports[k].lines);
    text_add(out, chosen);
}
