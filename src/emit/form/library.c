/* Helpers for input, integers and containers. */
#include "emit/form/library.h"

enum { C = NATIVE | IN_C, CPP = NATIVE | IN_CPP, CS = C | CPP, PYTHON = NATIVE | IN_PYTHON };

const helper general_helpers[] = {
    {"errno", CS, "#include <errno.h>"},
    {"LDBL_EPSILON", CS, "#include <float.h>"},
    {"LLONG_MAX ULLONG_MAX", CS, "#include <limits.h>"},
    {"printf( fprintf( puts( putchar( getchar(", CS, "#include <stdio.h>"},
    {"exit( free( realloc( qsort(", CS, "#include <stdlib.h>"},
    {"memcpy( memcmp(", CS, "#include <string.h>"},
    {"sort( swap(", CPP, "#include <algorithm>"},
    {"initializer_list", CPP, "#include <initializer_list>"},
    {"priority_queue", CPP, "#include <queue>"},
    {"vector", CPP, "#include <vector>"},
    {"heapq", PYTHON, "import heapq"},
    {"re", PYTHON, "import re"},
    {"sys", PYTHON, "import sys"},
    {"namedtuple(", PYTHON, "from collections import namedtuple"},
    {"Fraction(", PYTHON, "from fractions import Fraction"},
    {"gcd(", PYTHON, "from math import gcd"},

    {"stop(", C,
     "static _Noreturn void stop(const char *why) {\n"
     "    fprintf(stderr, \"%s\\n\", why);\n"
     "    exit(1);\n"
     "}"},
    {"stop(", CPP,
     "[[noreturn]] static void stop(const char *why) {\n"
     "    fprintf(stderr, \"%s\\n\", why);\n"
     "    exit(1);\n"
     "}"},
    {"stop(", PYTHON, "stop = sys.exit"},
    {"print_integer(", CS, "static void print_integer(long long a) { printf(\"%lld\\n\", a); }"},
    {"print_integer", IN_PYTHON, "macro print_integer(a) = print(a)"},
    {"print_text", IN_PYTHON, "macro print_text(a) = print(a)"},
    {"print_text", 0, "macro print_text(a) = puts(a)"},

    /* The input. peek() is the next character, or -1 at the end, and take() also passes it. */
    {"peek(", CS, "static int peek(void) { return ungetc(getchar(), stdin); }"},
    {"take(", CS,
     "static int take(void) {  // one character of UTF-8\n"
     "    int letter = getchar(), more = (letter >= 0xC0) + (letter >= 0xE0) + (letter >= 0xF0);\n"
     "    for (letter &= more ? 0x3F >> more : -1; more; more--) letter = letter << 6 | (getchar() & 0x3F);\n"
     "    return letter;\n"
     "}"},
    {"read_integer(", CS,
     "static long long read_integer(void) {\n"
     "    long long value;\n"
     "    if (scanf(\"%lld\", &value) != 1 || errno == ERANGE || ungetc(getchar(), stdin) > ' ')\n"
     "        stop(\"expected an integer\");\n"
     "    return value;\n"
     "}"},
    {"input_text input_place", PYTHON, "input_text, input_place = sys.stdin.read(), 0"},
    {"peek(", PYTHON,
     "def peek():\n"
     "    return ord(input_text[input_place]) if input_place < len(input_text) else -1"},
    {"take(", PYTHON,
     "def take():\n"
     "    global input_place\n"
     "    letter = peek()\n"
     "    input_place += 1\n"
     "    return letter"},
    {"read_integer(", PYTHON,
     "def read_integer(pattern=re.compile(r\"\\s*([-+]?[0-9]+)(?!\\S)\")):\n"
     "    global input_place\n"
     "    found = pattern.match(input_text, input_place) or stop(\"expected an integer\")\n"
     "    input_place = found.end()\n"
     "    return int(found[1])"},
    {"line_goes_on", 0,
     "def int line_goes_on() {\n"
     "while peek() == ' ' or peek() == 9 or peek() == 13: take()\n"
     "return peek() > ' '\n"
     "}"},
    {"input_goes_on", 0,
     "def int input_goes_on() {\n"
     "while peek() >= 0 and peek() <= ' ': take()\n"
     "return peek() >= 0\n"
     "}"},
    {"lines_go_on", 0,
     "def int lines_go_on() {\n"
     "while peek() == 10 or peek() == 13: take()\n"
     "return peek() >= 0\n"
     "}"},
    {"rows_go_on", 0,
     "# Passes the end of a line. A blank line ends the rows.\n"
     "def int rows_go_on(int blank) {\n"
     "if line_goes_on(): stop(\"a row is too long\")\n"
     "take()\n"
     "return peek() == blank or line_goes_on()\n"
     "}"},
    {"read_letter", 0,
     "# The next character that is printed, or is `blank`.\n"
     "def int read_letter(int blank, int begins_row) {\n"
     "int letter = take()\n"
     "while letter >= 0 and letter <= ' ' and letter != blank {\n"
     "if letter == 10 and begins_row == 0: stop(\"a row is too short\")\n"
     "letter = take()\n"
     "}\n"
     "return letter\n"
     "}"},
    {"read_digits", 0,
     "def int read_digits() {\n"
     "int value = 0\n"
     "if not is_digit(peek()): stop(\"expected a digit\")\n"
     "while is_digit(peek()): value = plus(times(value, 10), take() - '0')\n"
     "return value\n"
     "}"},
    {"read_sign", 0,
     "def int read_sign() {\n"
     "if not input_goes_on(): stop(\"the input ends too soon\")\n"
     "return (peek() == '-' or peek() == '+') and take() == '-' ? -1 : 1\n"
     "}"},
    {"read_listed gaps_met", 0,
     "int gaps_met = 0\n"
     "# An integer of a list that blanks or commas may part. With both, a comma might mark thousands.\n"
     "def int read_listed() {\n"
     "int value = read_sign()\n"
     "int zero = peek() == '0' and take() == '0'\n"
     "if zero and is_digit(peek()) and gaps_met == 1: stop(\"a comma seems to mark thousands\")\n"
     "value *= zero and not is_digit(peek()) ? 0 : read_digits()\n"
     "if peek() == ',' {\n"
     "take()\n"
     "gaps_met |= is_digit(peek()) ? 1 : 0\n"
     "} else if peek() > ' ' {\n"
     "stop(\"expected an integer\")\n"
     "} else if line_goes_on() {\n"
     "gaps_met |= 2\n"
     "}\n"
     "if gaps_met == 3: stop(\"a comma may or may not part two numbers\")\n"
     "return value\n"
     "}"},
    {"pass_fraction", 0,
     "def number pass_fraction() {\n"
     "read_sign()\n"
     "while peek() > ' ': take()\n"
     "return ZERO\n"
     "}"},
    {"read_fraction", 0,
     "def number read_fraction() {\n"
     "int sign = read_sign()\n"
     "int bare = peek() == '.'\n"
     "int above = bare ? 0 : read_digits()\n"
     "int below = 1\n"
     "int mark = peek() > ' ' ? take() : 0\n"
     "if mark == '/': below = read_digits()\n"
     "while mark == '.' and is_digit(peek()) {\n"
     "above = plus(times(above, 10), take() - '0')\n"
     "below = times(below, 10)\n"
     "}\n"
     "if mark == '%': below = 100\n"
     "if peek() > ' ' or (mark != 0 and (bare or mark != '.') and below == 1 and mark != '/') or below == 0: "
     "stop(\"expected a fraction\")\n"
     "int common = gcd(above, below)\n"
     "return quotient(whole(sign * (above / common)), whole(below / common))\n"
     "}"},

    /* The model's arithmetic. Python's integers do not overflow. */
    {"plus", IN_PYTHON, "macro plus(a, b) = a + b"},
    {"minus", IN_PYTHON, "macro minus(a, b) = a - b"},
    {"times", IN_PYTHON, "macro times(a, b) = a * b"},
    {"divide", IN_PYTHON, "def int divide(int a, int b): return b != 0 ? a / b : stop(\"division by zero\")"},
    {"modulo", IN_PYTHON, "def int modulo(int a, int b): return b != 0 ? a % b : stop(\"division by zero\")"},
    {"absolute", IN_PYTHON, "macro absolute(a) = abs(a)"},
    {"wide", IN_PYTHON, "macro wide(a) = a"},
    {"one_if", IN_PYTHON, "macro one_if(a) = int(a)"},
    {"count_bits(", PYTHON, "def count_bits(a):\n    return bin(a).count(\"1\")"},
    {"lowest_bit(", PYTHON, "def lowest_bit(a):\n    return (a & -a).bit_length() - 1"},
    {"lowest_bit", IN_BOTH_CS, "macro lowest_bit(a) = int(__builtin_ctzll(a))"},
    {"count_bits", IN_BOTH_CS, "macro count_bits(a) = int(__builtin_popcountll(a))"},
    {"LARGEST", IN_PYTHON, "const int LARGEST = 9223372036854775807"},
    {"LARGEST", 0, "macro LARGEST = LLONG_MAX"},
    {"plus(", CS,
     "static inline long long plus(long long a, long long b) {\n"
     "    if (__builtin_add_overflow(a, b, &a)) stop(\"an expression overflows\");\n"
     "    return a;\n"
     "}"},
    {"minus(", CS,
     "static inline long long minus(long long a, long long b) {\n"
     "    if (__builtin_sub_overflow(a, b, &a)) stop(\"an expression overflows\");\n"
     "    return a;\n"
     "}"},
    {"times(", CS,
     "static inline long long times(long long a, long long b) {\n"
     "    if (__builtin_mul_overflow(a, b, &a)) stop(\"an expression overflows\");\n"
     "    return a;\n"
     "}"},
    {"modulo", 0,
     "def int modulo(int a, int b) {\n"
     "if b == 0: stop(\"division by zero\")\n"
     "int rest = b == -1 ? 0 : a % b\n"
     "return rest != 0 and (rest < 0) != (b < 0) ? rest + b : rest\n"
     "}"},
    {"divide", 0,
     "# It rounds down.\n"
     "def int divide(int a, int b) {\n"
     "if b == 0: stop(\"division by zero\")\n"
     "return b == -1 ? minus(0, a) : a / b - one_if(a % b != 0 and (a < 0) != (b < 0))\n"
     "}"},
    {"power", 0,
     "def int power(int base, int exponent) {\n"
     "if exponent < 0 or (exponent > 63 and (base < -1 or base > 1)): stop(\"an exponent is out of range\")\n"
     "int rest = exponent > 1 ? power(times(base, base), exponent / 2) : 1\n"
     "return exponent % 2 == 1 ? times(base, rest) : rest\n"
     "}"},
    {"absolute", 0, "def int absolute(int a): return a < 0 ? minus(0, a) : a"},
    {"gcd", IN_BOTH_CS, "def int gcd(int a, int b): return b != 0 ? gcd(b, modulo(a, b)) : absolute(a)"},
    {"min", IN_BOTH_CS, "def int min(int a, int b): return a < b ? a : b"},
    {"max", IN_BOTH_CS, "def int max(int a, int b): return a > b ? a : b"},
    {"clip", 0, "def int clip(wide a): return a > LARGEST ? LARGEST : a < -LARGEST ? -LARGEST : int(a)"},
    {"of_some", 0,
     "def int of_some(int extreme) {\n"
     "if extreme == LARGEST or extreme == -LARGEST: stop(\"the min or max of nothing\")\n"
     "return extreme\n"
     "}"},
    {"one_if", 0, "def int one_if(small condition): return condition != 0"},
    {"inside", 0,
     "def int inside(int index, int size) {\n"
     "if index < 1 or index > size: stop(\"a read outside an array\")\n"
     "return index\n"
     "}"},

    /* A character is its code. Where names and numbers mix, a name is NAMED plus its code. */
    {"is_digit", 0, "def int is_digit(int letter): return letter >= '0' and letter <= '9'"},
    {"digit_value", 0,
     "def int digit_value(int letter) {\n"
     "if not is_digit(letter): stop(\"a symbol is used as a number\")\n"
     "return letter - '0'\n"
     "}"},
    {"digit_letter", 0, "def int digit_letter(int a): return a >= 0 and a <= 9 ? '0' + a : -1"},
    {"NAMED", 0, "# A name is held as this plus its code.\nconst int NAMED = -9223372036854775807"},
    {"is_numeric", 0, "def int is_numeric(int symbol): return symbol > NAMED + 9999999"},
    {"numeric", 0,
     "def int numeric(int symbol) {\n"
     "if not is_numeric(symbol): stop(\"a symbol is used as a number\")\n"
     "return symbol\n"
     "}"},
    {"symbol_of", 0,
     "def int symbol_of(int letter): return is_digit(letter) ? letter - '0' : NAMED + letter"},

    /* Containers. */
    {"renew(", CS,
     "static void *renew(void *old, long long count, size_t size) {\n"
     "    free(old);\n"
     "    void *block = count < 0 || count > 1LL << 40 ? NULL : calloc(count + 1, size);\n"
     "    if (!block) stop(\"out of memory\");\n"
     "    return block;\n"
     "}"},
    {"grow(", CS,
     "static void *grow(void *block, long long count, long long *room, size_t size) {\n"
     "    *room = 2 * count + 16;\n"
     "    block = realloc(block, *room * size);\n"
     "    if (!block) stop(\"out of memory\");\n"
     "    return block;\n"
     "}"},
    {"PUSH(", C,
     "#define PUSH(a, ...) (a##_len < a##_room || (a = grow(a, a##_len, &a##_room, sizeof *a)) ? \\\n"
     "                      a[a##_len] = (__VA_ARGS__), a##_len++ : 0)"},
    {"FILL(", C, "#define FILL(a, ...) for (long long at_ = 0; at_ < a##_len; at_++) a[at_] = (__VA_ARGS__)"},
    {"SWAP(", C, "#define SWAP(a, b) swap_bytes(&a, &b, sizeof a)"},
    {"swap_bytes(", C,
     "static inline void swap_bytes(void *a, void *b, size_t size) {\n"
     "    char kept[128];\n"
     "    memcpy(kept, a, size), memcpy(a, b, size), memcpy(b, kept, size);\n"
     "}"},
    {"pop_last(", CPP,
     "template <class T> static T pop_last(std::vector<T> &list) {\n"
     "    T last = list.back();\n"
     "    list.pop_back();\n"
     "    return last;\n"
     "}"},
    {"fill(", PYTHON,
     "def fill(array, value):\n"
     "    if array and isinstance(array[0], list):\n"
     "        for row in array:\n"
     "            fill(row, value)\n"
     "    else:\n"
     "        array[:] = [value] * len(array)"},
    {"sort_by( sort_keys", C,
     "static const long long *sort_keys;\n"
     "static int compare_items(const void *left, const void *right) {\n"
     "    long long a = *(const long long *)left, b = *(const long long *)right;\n"
     "    if (sort_keys && sort_keys[a] != sort_keys[b]) return sort_keys[a] < sort_keys[b] ? -1 : 1;\n"
     "    return (a > b) - (a < b);\n"
     "}\n"
     "static void sort_by(long long *items, long long count, const long long *keys) {\n"
     "    sort_keys = keys;\n"
     "    if (count) qsort(items, count, sizeof *items, compare_items);\n"
     "}"},
    {"sort_by(", CPP,
     "static void sort_by(std::vector<long long> &items, const std::vector<long long> &keys) {\n"
     "    std::sort(items.begin(), items.end(),\n"
     "              [&](long long a, long long b) { return keys[a] != keys[b] ? keys[a] < keys[b] : a < b; "
     "});\n"
     "}"},
    {"sort_by(", PYTHON, "def sort_by(items, keys):\n    items.sort(key=lambda item: (keys[item], item))"},
    {"KEY(", C, "#define KEY(...) (const long long[]){__VA_ARGS__}"},
    {"KEY(", CPP, "#define KEY(...) std::initializer_list<long long>{__VA_ARGS__}.begin()"},
    {"key_table", CS,
     "// Numbers its keys in the order in which they come. While they lie in a small box, a key's slot is "
     "its\n"
     "// place in the box, and else it is hashed. A slot is empty, or holds base + 1 + a key's number.\n"
     "typedef struct {\n"
     "    long long parts, count, room, *keys, low[4];\n"
     "    unsigned *slots, base, boxed, scanned, bits[4];\n"
     "} key_table;"},
    {"key_of(", CS,
     "static inline long long *key_of(key_table *t, long long id) { return t->keys + id * t->parts; }"},
    {"reset_table(", CS,
     "static void reset_table(key_table *t, long long parts) {\n"
     "    if (parts != t->parts || t->base > 1u << 31) t->room = t->boxed = 0;\n"
     "    t->base += t->count, t->parts = parts, t->count = 0;\n"
     "}"},
    {"slot_of(", CS,
     "// NULL if the key is outside the box.\n"
     "static inline __attribute__((always_inline))\n"
     "unsigned *slot_of(key_table *t, int parts, const long long *key) {\n"
     "    unsigned long long at = 0;\n"
     "    if (parts <= 4 && t->boxed) {\n"
     "#pragma GCC unroll 4\n"
     "        for (int k = 0; k < parts; k++) {\n"
     "            unsigned long long offset = (unsigned long long)key[k] - t->low[k];\n"
     "            if (offset >> t->bits[k]) return NULL;\n"
     "            at = at << t->bits[k] | offset;\n"
     "        }\n"
     "        return t->slots + at;\n"
     "    }\n"
     "    for (int k = 0; k < parts; k++) at = (at ^ at >> 29 ^ key[k]) * 0x9E3779B97F4A7C15u;\n"
     "    for (at >>= 32;; at++) {\n"
     "        unsigned *slot = &t->slots[at & (2 * t->room - 1)];\n"
     "        if (*slot <= t->base || !memcmp(key_of(t, *slot - t->base - 1), key, parts * sizeof *key)) "
     "return slot;\n"
     "    }\n"
     "}"},
    {"widen_table(", CS,
     "// Makes room for one more key.\n"
     "static void widen_table(key_table *t, int parts, const long long *key) {\n"
     "    if (t->count == t->room) t->room = t->room ? 2 * t->room : 16;\n"
     "    t->parts = parts;\n"
     "    t->keys = (long long *)realloc(t->keys, (t->room * parts + 1) * sizeof *key);\n"
     "    if (!t->keys || t->room > 1 << 30) stop(\"out of memory\");\n"
     "    unsigned bits = parts <= 4 ? 0 : 99;\n"
     "    for (int k = 0; k < parts && bits <= 25; k++) {\n"
     "        __int128 low = t->boxed ? t->low[k] : key[k], high = t->boxed ? low + (1 << t->bits[k]) - 1 : "
     "low;\n"
     "        for (long long id = 0; id <= t->count; id++) {\n"
     "            long long part = id < t->count ? key_of(t, id)[k] : key[k];\n"
     "            low = part < low ? part : low, high = part > high ? part : high;\n"
     "        }\n"
     "        if (low > 0 && low <= high - low) low = 0;\n"
     "        for (t->bits[k] = 0; (high - low) >> t->bits[k]; bits++) t->bits[k]++;\n"
     "        t->low[k] = t->boxed && key[k] < t->low[k] && low ? high + 1 - ((__int128)1 << t->bits[k]) : "
     "low;\n"
     "    }\n"
     "    t->boxed = bits <= 25 && 1 << bits <= 256 * t->room, t->base = 0;\n"
     "    t->slots = (unsigned *)renew(t->slots, t->boxed ? 1 << bits : 2 * t->room, sizeof *t->slots);\n"
     "    for (long long id = 0; id < t->count; id++) *slot_of(t, parts, key_of(t, id)) = id + 1;\n"
     "}"},
    {"find(", CS,
     "static inline long long find(key_table *t, int parts, const long long *key) {\n"
     "    unsigned *slot = t->count ? slot_of(t, parts, key) : NULL;\n"
     "    return slot && *slot > t->base ? *slot - t->base - 1LL : -1;\n"
     "}"},
    {"intern(", CS,
     "// The key's number. A new key gets the next one.\n"
     "static inline __attribute__((always_inline)) long long intern(key_table *t, int parts, const long long "
     "*key) {\n"
     "    unsigned *slot = t->count < t->room ? slot_of(t, parts, key) : NULL;\n"
     "    if (!slot) widen_table(t, parts, key), slot = slot_of(t, parts, key);\n"
     "    if (*slot <= t->base) {\n"
     "        for (int k = 0; k < parts; k++) t->keys[t->count * parts + k] = key[k];\n"
     "        *slot = t->base + ++t->count;\n"
     "    }\n"
     "    return *slot - t->base - 1;\n"
     "}"},
    {"key_places(", CS,
     "// To visit the keys, ask key_at for so many places. A full box gives them in rising order, which "
     "suits the cache.\n"
     "static long long key_places(key_table *t) {\n"
     "    long long volume = 1;\n"
     "    for (int k = 0; t->boxed && k < t->parts; k++) volume <<= t->bits[k];\n"
     "    t->scanned = t->boxed && t->count > 9999 && volume < 32 * t->count;\n"
     "    return t->scanned ? volume : t->count;\n"
     "}"},
    {"key_at(", CS,
     "// The number of the key at that place, or less than 0.\n"
     "static inline long long key_at(key_table *t, long long k) { return t->scanned ? t->slots[k] - 1LL - "
     "t->base : k; }"},
    {"key_places", IN_PYTHON, "macro key_places(t) = len(t)"},
    {"key_at", IN_PYTHON, "macro key_at(t, k) = k"},
    {"KeyTable(", PYTHON,
     "class KeyTable(list):\n"
     "    # Numbers its keys in the order in which they come.\n"
     "    def __init__(self):\n"
     "        self.ids = {}\n\n"
     "    def intern(self, *key):\n"
     "        if key not in self.ids:\n"
     "            self.ids[key] = len(self)\n"
     "            self.append(key)\n"
     "        return self.ids[key]\n\n"
     "    def find(self, *key):\n"
     "        return self.ids.get(key, -1)\n\n"
     "    def clear(self):\n"
     "        self[:], self.ids = [], {}"},
    {"min_heap", C,
     "typedef struct { long long key, item; } heap_entry;\n"
     "typedef struct { long long count, room; heap_entry *at; } min_heap;"},
    {"heap_key(", C, "static long long heap_key(min_heap *h) { return h->at[0].key; }"},
    {"heap_push(", C,
     "static void heap_push(min_heap *h, long long key, long long item) {\n"
     "    if (h->count == h->room) h->at = grow(h->at, h->count, &h->room, sizeof *h->at);\n"
     "    long long k = h->count++;\n"
     "    for (; k && h->at[(k - 1) / 2].key > key; k = (k - 1) / 2) h->at[k] = h->at[(k - 1) / 2];\n"
     "    h->at[k] = (heap_entry){key, item};\n"
     "}"},
    {"heap_pop(", C,
     "static long long heap_pop(min_heap *h) {\n"
     "    long long item = h->at[0].item, k = 0;\n"
     "    heap_entry last = h->at[--h->count];\n"
     "    for (long long child = 1; child < h->count; k = child, child = 2 * k + 1) {\n"
     "        child += child + 1 < h->count && h->at[child + 1].key < h->at[child].key;\n"
     "        if (last.key <= h->at[child].key) break;\n"
     "        h->at[k] = h->at[child];\n"
     "    }\n"
     "    h->at[k] = last;\n"
     "    return item;\n"
     "}"},
    {"min_heap", CPP,
     "typedef std::pair<long long, long long> heap_entry;\n"
     "typedef std::priority_queue<heap_entry, std::vector<heap_entry>, std::greater<heap_entry>> min_heap;"},
    {"heap_key(", CPP, "static long long heap_key(min_heap *h) { return h->top().first; }"},
    {"heap_push(", CPP,
     "static void heap_push(min_heap *h, long long key, long long item) { h->emplace(key, item); }"},
    {"heap_pop(", CPP,
     "static long long heap_pop(min_heap *h) {\n"
     "    long long item = h->top().second;\n"
     "    h->pop();\n"
     "    return item;\n"
     "}"},
    {"heap_key(", PYTHON, "def heap_key(heap):\n    return heap[0][0]"},
    {"heap_push(", PYTHON, "def heap_push(heap, key, item):\n    heapq.heappush(heap, (key, item))"},
    {"heap_pop(", PYTHON, "def heap_pop(heap):\n    return heapq.heappop(heap)[1]"},
    {0},
};

static bool suits(unsigned when, unsigned variant) {
    static const unsigned groups[] = {IN_ANY, NUMBERS_ANY, AMOUNT_ANY};
    for (size_t k = 0; k < COUNT_OF(groups); k++)
        if (when & groups[k] && !(when & groups[k] & variant))
            return false;
    return true;
}

const helper *helper_find(unsigned variant, unsigned native, const char *name, size_t length) {
    const helper *const tables[] = {general_helpers, number_helpers, counting_helpers};
    for (size_t k = 0; k < COUNT_OF(tables); k++)
        for (const helper *row = tables[k]; row->names; row++)
            if ((row->when & NATIVE) == native && suits(row->when, variant) &&
                form_listed(row->names, name, length))
                return row;
    return NULL;
}
