/* Helpers for `number` and `amount`, as emit/amount.h describes them. */
#include "emit/form/library.h"

enum {
    CS = NATIVE | IN_BOTH_CS,
    PYTHON = NATIVE | IN_PYTHON,
    MODULAR = NUMBERS_MODULAR,
    CAPPED = NUMBERS_CAPPED,
    SIGNED = NUMBERS_SIGNED,
    FRACTION = NUMBERS_FRACTION,
    DECIMAL = NUMBERS_DECIMAL,
    WHOLE = MODULAR | CAPPED | SIGNED,
    EXACT_IN_PYTHON = IN_PYTHON | (NUMBERS_ANY & ~MODULAR),
};

const helper number_helpers[] = {
    {"ZERO", WHOLE, "macro ZERO = 0"},
    {"ZERO", 0, "macro ZERO = whole(0)"},
    {"ONE", WHOLE, "macro ONE = 1"},
    {"ONE", 0, "macro ONE = whole(1)"},
    {"is_zero", WHOLE, "macro is_zero(a) = a == 0"},
    {"raised", 0,
     "def number raised(number base, int exponent) {\n"
     "number result = ONE\n"
     "while exponent > 0 {\n"
     "if exponent % 2 == 1: result = multiply(result, base)\n"
     "exponent = exponent / 2\n"
     "if exponent > 0: base = multiply(base, base)\n"
     "}\n"
     "return result\n"
     "}"},
    {"raised_signed", 0,
     "def number raised_signed(number base, int exponent) {\n"
     "return exponent < 0 ? quotient(ONE, raised(base, minus(0, exponent))) : raised(base, exponent)\n"
     "}"},
    {"lesser", 0, "def number lesser(number a, number b): return is_less(a, b) ? a : b"},
    {"greater_of", 0, "def number greater_of(number a, number b): return is_less(a, b) ? b : a"},
    {"magnitude", 0, "def number magnitude(number a): return is_less(a, ZERO) ? subtract(ZERO, a) : a"},

    {"number", CS | MODULAR, "typedef long long number;"},
    {"whole", IN_PYTHON | MODULAR, "macro whole(a) = a % MOD"},
    {"add", IN_PYTHON | MODULAR, "macro add(a, b) = (a + b) % MOD"},
    {"subtract", IN_PYTHON | MODULAR, "macro subtract(a, b) = (a - b) % MOD"},
    {"multiply", IN_PYTHON | MODULAR, "macro multiply(a, b) = a * b % MOD"},
    {"whole", MODULAR,
     "def number whole(int a): return a >= 0 and a < MOD ? a : a % MOD < 0 ? a % MOD + MOD : a % MOD"},
    {"add", MODULAR, "def number add(number a, number b): return a < MOD - b ? a + b : a - (MOD - b)"},
    {"subtract", MODULAR, "def number subtract(number a, number b): return a < b ? a - b + MOD : a - b"},
    {"multiply", MODULAR,
     "def number multiply(number a, number b): return SMALL_MOD ? a * b % MOD : int(wide(a) * b % MOD)"},
    {"print_number print_count", MODULAR,
     "macro print_number(a) = print_integer(a)\nmacro print_count(a) = print_integer(a)"},
    {"quotient last_divisor last_modulus last_inverse", MODULAR,
     "int last_divisor = -1\n"
     "int last_modulus = 0\n"
     "int last_inverse = 0\n"
     "# By Euclid's algorithm. The last inverse is kept.\n"
     "def number quotient(number a, number b) {\n"
     "if b != last_divisor or MOD != last_modulus {\n"
     "int high = MOD\nint low = b\nint before = 0\nint factor = 1\n"
     "while low > 1 {\n"
     "int rest = high % low\n"
     "int following = before - high / low * factor\n"
     "high = low\nlow = rest\nbefore = factor\nfactor = following\n"
     "}\n"
     "if low == 0 and MOD > 1: stop(\"a denominator has no inverse\")\n"
     "last_divisor = b\n"
     "last_modulus = MOD\n"
     "last_inverse = whole(factor)\n"
     "}\n"
     "return multiply(a, last_inverse)\n"
     "}"},

    {"whole", EXACT_IN_PYTHON, "macro whole(a) = a"},
    {"add", EXACT_IN_PYTHON, "macro add(a, b) = a + b"},
    {"subtract", EXACT_IN_PYTHON, "macro subtract(a, b) = a - b"},
    {"multiply", EXACT_IN_PYTHON, "macro multiply(a, b) = a * b"},
    {"is_zero", EXACT_IN_PYTHON, "macro is_zero(a) = a == 0"},
    {"is_less", EXACT_IN_PYTHON, "macro is_less(a, b) = a < b"},
    {"print_count", EXACT_IN_PYTHON, "macro print_count(a) = print_number(a)"},
    {"print_count", CAPPED | FRACTION | DECIMAL, "macro print_count(a) = print_number(a)"},
    {"quotient(", PYTHON,
     "def quotient(a, b):\n    return Fraction(a) / b if b else stop(\"division by zero\")"},
    {"allow_any_length(", PYTHON,
     "def allow_any_length():\n"
     "    if hasattr(sys, \"set_int_max_str_digits\"):\n"
     "        sys.set_int_max_str_digits(0)"},
    {"print_number(", PYTHON, "def print_number(a):\n    allow_any_length()\n    print(a)"},
    {"print_decimal(", PYTHON,
     "def print_decimal(a, places):\n"
     "    allow_any_length()\n"
     "    scaled = round(a * 10 ** places)  # a tie goes to the even digit\n"
     "    digits = str(abs(scaled)).zfill(places + 1)\n"
     "    print(\"-\" * (scaled < 0) + (digits[:-places] + \".\" + digits[-places:] if places else digits))"},

    {"number TOO_LARGE", CS | CAPPED,
     "typedef unsigned long long number;\n"
     "#define TOO_LARGE ULLONG_MAX  // stands for every count from here up"},
    {"whole", CAPPED | SIGNED, "macro whole(a) = a"},
    {"add(", CS | CAPPED, "static number add(number a, number b) { return a + b < a ? TOO_LARGE : a + b; }"},
    {"multiply(", CS | CAPPED,
     "static number multiply(number a, number b) { return __builtin_mul_overflow(a, b, &a) ? TOO_LARGE : a; "
     "}"},
    {"print_number(", CS | CAPPED,
     "static void print_number(number count) {\n"
     "    if (count == TOO_LARGE) stop(\"too large for 64 bits: use a modulus, or Python\");\n"
     "    printf(\"%llu\\n\", count);\n"
     "}"},

    {"TOO_LARGE", CS,
     "#define TOO_LARGE ((__int128)1 << 125)  // stands for every number that is too far from 0"},
    {"wide_sum(", CS,
     "static __int128 wide_sum(__int128 a, __int128 b) {\n"
     "    if (a == TOO_LARGE || b == TOO_LARGE) return TOO_LARGE;\n"
     "    return a + b > TOO_LARGE || a + b <= -TOO_LARGE ? TOO_LARGE : a + b;\n"
     "}"},
    {"wide_product(", CS,
     "static __int128 wide_product(__int128 a, __int128 b) {\n"
     "    if (!a || !b) return 0;\n"
     "    if (a == TOO_LARGE || b == TOO_LARGE || __builtin_mul_overflow(a, b, &a)) return TOO_LARGE;\n"
     "    return a > TOO_LARGE || a <= -TOO_LARGE ? TOO_LARGE : a;\n"
     "}"},
    {"wide_gcd(", CS,
     "static __int128 wide_gcd(__int128 a, __int128 b) { return b ? wide_gcd(b, a % b) : a < 0 ? -a : a; }"},
    {"put_wide(", CS,
     "// Writes it with a point before its last digits.\n"
     "static void put_wide(__int128 a, long long places) {\n"
     "    if (a == TOO_LARGE) stop(\"too large for 125 bits: use a modulus, or Python\");\n"
     "    if (a < 0) putchar('-'), a = -a;\n"
     "    if (a > 9 || places > 0) put_wide(a / 10, places - 1);\n"
     "    printf(places == 1 ? \".%d\" : \"%d\", (int)(a % 10));\n"
     "}"},
    {"number", CS | SIGNED, "typedef __int128 number;"},
    {"add", SIGNED, "macro add(a, b) = wide_sum(a, b)"},
    {"subtract", SIGNED, "macro subtract(a, b) = wide_sum(a, wide_product(b, -1))"},
    {"multiply", SIGNED, "macro multiply(a, b) = wide_product(a, b)"},
    {"print_number(", CS | SIGNED, "static void print_number(number a) { put_wide(a, 0), puts(\"\"); }"},
    {"print_count(", CS | SIGNED,
     "static void print_count(number count) {\n"
     "    if (count >= ULLONG_MAX) stop(\"too large for 64 bits: use a modulus, or Python\");\n"
     "    printf(\"%llu\\n\", (unsigned long long)count);\n"
     "}"},

    {"ratio", CS,
     "// A fraction. `below` is positive, or 0 once a part has grown too large.\n"
     "typedef struct { __int128 above, below; } ratio;"},
    {"ratio_of(", CS,
     "static inline ratio ratio_of(__int128 above, __int128 below) {\n"
     "    ratio made = {above, above == TOO_LARGE || below == TOO_LARGE ? 0 : below};\n"
     "    return made;\n"
     "}"},
    {"ratio_reduced(", CS,
     "static ratio ratio_reduced(ratio a) {\n"
     "    __int128 common = a.below > 1 ? wide_gcd(a.above, a.below) : 1;\n"
     "    return ratio_of(a.above / common, a.below / common);\n"
     "}"},
    {"ratio_sum(", CS,
     "static inline ratio ratio_sum(ratio a, ratio b) {\n"
     "    if (!a.below || !b.below) return ratio_of(0, 0);\n"
     "    if (!a.above || !b.above) return a.above ? a : b;\n"
     "    if (a.below == b.below) return ratio_of(wide_sum(a.above, b.above), a.below);\n"
     "    __int128 common = wide_gcd(a.below, b.below), left = b.below / common, right = a.below / common;\n"
     "    return ratio_of(wide_sum(wide_product(a.above, left), wide_product(b.above, right)),\n"
     "                    wide_product(a.below, left));\n"
     "}"},
    {"ratio_product(", CS,
     "static inline ratio ratio_product(ratio a, ratio b) {\n"
     "    if (!a.below || !b.below) return ratio_of(0, (a.below && !a.above) || (b.below && !b.above));\n"
     "    return ratio_of(wide_product(a.above, b.above), wide_product(a.below, b.below));\n"
     "}"},
    {"ratio_inverse(", CS,
     "static ratio ratio_inverse(ratio a) {\n"
     "    if (a.below && !a.above) stop(\"division by zero\");\n"
     "    return !a.below ? a : a.above < 0 ? ratio_of(-a.below, -a.above) : ratio_of(a.below, a.above);\n"
     "}"},
    {"subtract", FRACTION | DECIMAL, "macro subtract(a, b) = add(a, multiply(whole(-1), b))"},
    {"number", CS | FRACTION, "typedef ratio number;"},
    {"whole", FRACTION, "macro whole(a) = ratio_of(a, 1)"},
    {"add", FRACTION, "def number add(number a, number b): return ratio_reduced(ratio_sum(a, b))"},
    {"multiply", FRACTION,
     "def number multiply(number a, number b): return ratio_reduced(ratio_product(a, b))"},
    {"quotient", IN_BOTH_CS | FRACTION,
     "def number quotient(number a, number b): return multiply(a, ratio_inverse(b))"},
    {"is_zero", FRACTION, "def int is_zero(number a): return a.below != 0 and a.above == 0"},
    {"is_less", FRACTION,
     "def int is_less(number a, number b) {\n"
     "number gap = subtract(a, b)\n"
     "if gap.below == 0: stop(\"too large for 125 bits: use Python\")\n"
     "return gap.above < 0\n"
     "}"},
    {"print_number(", CS | FRACTION,
     "static void print_number(number a) {\n"
     "    put_wide(a.below ? a.above : TOO_LARGE, 0);\n"
     "    if (a.below > 1) putchar('/'), put_wide(a.below, 0);\n"
     "    puts(\"\");\n"
     "}"},

    /* LDBL_EPSILON is twice what one rounding loses, and print_decimal doubles the bound, which covers the
     * roundings of the bound itself. */
    {"number", CS | DECIMAL,
     "// A number is within `error` of `about`. It is also kept exactly while that fits, to settle ties.\n"
     "typedef struct { long double about, error; ratio exact; } number;"},
    {"size_of(", CS, "static inline long double size_of(long double a) { return __builtin_fabsl(a); }"},
    {"rounded(", CS,
     "static inline number rounded(long double about, long double error, ratio exact) {\n"
     "    number made = {about, error + size_of(about) * LDBL_EPSILON + LDBL_MIN * 1e40L, exact};\n"
     "    if (exact.below && !exact.above) made.about = made.error = 0;\n"
     "    return made;\n"
     "}"},
    {"whole(", CS | DECIMAL,
     "static inline number whole(long long a) { return rounded(a, 0, ratio_of(a, 1)); }"},
    {"add(", CS | DECIMAL,
     "static inline number add(number a, number b) {\n"
     "    return rounded(a.about + b.about, a.error + b.error, ratio_sum(a.exact, b.exact));\n"
     "}"},
    {"multiply(", CS | DECIMAL,
     "static inline number multiply(number a, number b) {\n"
     "    long double error = a.error * (size_of(b.about) + b.error) + b.error * size_of(a.about);\n"
     "    return rounded(a.about * b.about, error, ratio_product(a.exact, b.exact));\n"
     "}"},
    {"quotient(", CS | DECIMAL,
     "static number quotient(number a, number b) {\n"
     "    ratio exact = ratio_reduced(ratio_product(a.exact, ratio_inverse(b.exact)));\n"
     "    long double about = a.about / b.about, least = size_of(b.about) - b.error;\n"
     "    if (!(least > b.error)) stop(\"a divisor is too close to 0, or too large: use Python\");\n"
     "    return rounded(about, (a.error + size_of(about) * b.error) / least, exact);\n"
     "}"},
    {"is_zero", DECIMAL, "def int is_zero(number a): return a.exact.below != 0 and a.exact.above == 0"},
    {"is_huge(", CS | DECIMAL,
     "static int is_huge(number a) { return size_of(a.about) > 1e200L || (a.about > a.error * 4 && a.about < "
     "1e-200L); }"},
    {"unit_near(", CS | DECIMAL,
     "// Some number near 1 / a, which is taken to be exact.\n"
     "static number unit_near(number a) { return rounded(1 / a.about, 0, ratio_of(0, 0)); }"},
    {"is_less", DECIMAL,
     "def int is_less(number a, number b) {\n"
     "number gap = subtract(a, b)\n"
     "if gap.exact.below != 0: return gap.exact.above < 0\n"
     "if size_of(gap.about) > 2 * gap.error: return gap.about < 0\n"
     "stop(\"two numbers are too close to compare: use Python\")\n"
     "}"},
    {"print_decimal(", CS,
     "// It stops unless every digit is certain. A tie goes to the even digit.\n"
     "static void print_decimal(number a, long long places) {\n"
     "    for (long long k = 0; k < places; k++) a.exact = ratio_reduced(a.exact), a = multiply(a, "
     "whole(10));\n"
     "    __int128 scaled = 0;\n"
     "    if (a.exact.below) {\n"
     "        __int128 size = a.exact.above < 0 ? -a.exact.above : a.exact.above;\n"
     "        scaled = size / a.exact.below;\n"
     "        scaled += 2 * (size % a.exact.below) + scaled % 2 > a.exact.below;\n"
     "    } else {\n"
     "        if (size_of(a.about) < 1e30L) scaled = (__int128)(size_of(a.about) + 0.5L);\n"
     "        if (!(size_of(size_of(a.about) - scaled) + 2 * a.error < 0.5L))\n"
     "            stop(\"the last digit is not certain: use Python\");\n"
     "    }\n"
     "    put_wide((a.exact.below ? a.exact.above < 0 : a.about < 0) ? -scaled : scaled, places);\n"
     "    puts(\"\");\n"
     "}"},

    {"amount", CS | AMOUNT_SUM, "typedef number amount;"},
    {"NONE", AMOUNT_SUM, "macro NONE = ZERO"},
    {"UNIT", AMOUNT_SUM, "macro UNIT = ONE"},
    {"is_none", AMOUNT_SUM, "macro is_none(a) = is_zero(a)"},
    {"merge", AMOUNT_SUM, "macro merge(a, b) = add(a, b)"},
    {"join", AMOUNT_SUM, "macro join(a, b) = multiply(a, b)"},
    {"weigh", AMOUNT_SUM, "macro weigh(a, b) = multiply(a, b)"},

    {"amount", CS | AMOUNT_BEST, "typedef long long amount;"},
    {"NONE", AMOUNT_MOST, "# The value of what cannot be reached.\nconst amount NONE = -9223372036854775807"},
    {"NONE", AMOUNT_LEAST, "# The value of what cannot be reached.\nconst amount NONE = 9223372036854775807"},
    {"UNIT", AMOUNT_BEST, "macro UNIT = 0"},
    {"is_none", AMOUNT_BEST, "macro is_none(a) = a == NONE"},
    {"merge", AMOUNT_MOST, "macro merge(a, b) = max(a, b)"},
    {"merge", AMOUNT_LEAST, "macro merge(a, b) = min(a, b)"},
    {"join", AMOUNT_BEST, "def amount join(amount a, amount b): return b == NONE ? NONE : gain(a, b)"},
    {"weigh", AMOUNT_BEST, "macro weigh(a, b) = a"},
    {"gain", AMOUNT_BEST,
     "def amount gain(amount a, int more) {\n"
     "if a == NONE: return NONE\n"
     "a = plus(a, more)\n"
     "if a <= -LARGEST or a >= LARGEST: stop(\"an expression overflows\")\n"
     "return a\n"
     "}"},

    {"amount", AMOUNT_MEAN,
     "# The sum of some outcomes' weights, that of each weight times its value, and whether there are any.\n"
     "record amount(number weight, number total, small some)"},
    {"NONE", AMOUNT_MEAN, "macro NONE = amount(ZERO, ZERO, 0)"},
    {"UNIT", AMOUNT_MEAN, "macro UNIT = amount(ONE, ZERO, 1)"},
    {"is_none", AMOUNT_MEAN, "macro is_none(a) = a.some == 0"},
    {"merge", AMOUNT_MEAN,
     "def amount merge(amount a, amount b) {\n"
     "return amount(add(a.weight, b.weight), add(a.total, b.total), a.some | b.some)\n"
     "}"},
    {"join", AMOUNT_MEAN,
     "def amount join(amount a, amount b) {\n"
     "number total = add(multiply(a.total, b.weight), multiply(a.weight, b.total))\n"
     "return amount(multiply(a.weight, b.weight), total, a.some & b.some)\n"
     "}"},
    {"weigh", AMOUNT_MEAN,
     "def amount weigh(amount a, number by) {\n"
     "return amount(multiply(a.weight, by), multiply(a.total, by), a.some)\n"
     "}"},
    {"gain", AMOUNT_MEAN,
     "def amount gain(amount a, number more) {\n"
     "return amount(a.weight, add(a.total, multiply(a.weight, more)), a.some)\n"
     "}"},
    {0},
};
