/* Helpers for closed forms. binomial(n, k) is 0 unless k is from 0 to n. Under a modulus it needs a prime,
 * and general_binomial does not. */
#include "emit/form/library.h"

enum { MODULAR = NUMBERS_MODULAR, SIGNED = NUMBERS_SIGNED };

const helper counting_helpers[] = {
    {"TABLE_LIMIT", 0, "const int TABLE_LIMIT = 10000000"},
    {"table_size", 0, "int table_size = -1"},
    {"make_factorials", 0,
     "def void make_factorials(int size) {\n"
     "table_size = size\n"
     "number factorials[size + 1] = ONE\n"
     "number inverse_factorials[size + 1]\n"
     "for i in 1..size: factorials[i] = multiply(factorials[i - 1], i)\n"
     "inverse_factorials[size] = quotient(ONE, factorials[size])\n"
     "for i in size..1 by -1: inverse_factorials[i - 1] = multiply(inverse_factorials[i], i)\n"
     "}"},
    {"binomial", MODULAR,
     "# From one table of factorials, which grows as it is needed. MOD is a prime.\n"
     "def number binomial(int n, int k) {\n"
     "if k < 0 or k > n: return ZERO\n"
     "if n >= MOD: return multiply(binomial(n / MOD, k / MOD), binomial(n % MOD, k % MOD))  # Lucas\n"
     "if n > TABLE_LIMIT {\n"
     "number above = ONE\n"
     "number below = ONE\n"
     "for i in 1..min(k, n - k) {\n"
     "above = multiply(above, n + 1 - i)\n"
     "below = multiply(below, i)\n"
     "}\n"
     "return quotient(above, below)\n"
     "}\n"
     "if n > table_size: make_factorials(min(max(n, 2 * table_size), min(TABLE_LIMIT, MOD - 1)))\n"
     "return multiply(factorials[n], multiply(inverse_factorials[k], inverse_factorials[n - k]))\n"
     "}"},
    {"binomial", IN_PYTHON, "macro binomial(n, k) = exact_binomial(n, k)"},
    {"comb(", NATIVE | IN_PYTHON, "from math import comb"},
    {"exact_binomial", IN_PYTHON,
     "def number exact_binomial(int n, int k): return k >= 0 and k <= n ? comb(n, k) : 0"},
    {"binomial", SIGNED,
     "def number binomial(int n, int k) {\n"
     "number result = whole(one_if(k >= 0 and k <= n))\n"
     "for i in 1..(k < 0 or k > n ? 0 : min(k, n - k)) {\n"
     "result = multiply(result, whole(n + 1 - i))\n"
     "if result == TOO_LARGE: break\n"
     "result = result / i\n"
     "}\n"
     "return result\n"
     "}"},
    {"binomial", 0,
     "def number binomial(int n, int k) {\n"
     "if k < 0 or k > n: return ZERO\n"
     "number result = ONE\n"
     "for i in 1..min(k, n - k): result = quotient(multiply(result, whole(n + 1 - i)), whole(i))\n"
     "return result\n"
     "}"},

    {"table_modulus", 0, "int table_modulus = 0"},
    {"coprime_part", 0,
     "def number coprime_part(int a) {\n"
     "for k in 0..len(modulus_primes) - 1: while a % modulus_primes[k] == 0: a = a / modulus_primes[k]\n"
     "return whole(a)\n"
     "}"},
    {"make_coprime_factorials", 0,
     "# The primes of MOD are left out of these factorials, so each has an inverse.\n"
     "def void make_coprime_factorials(int size) {\n"
     "table_size = size\n"
     "table_modulus = MOD\n"
     "int modulus_primes[]\n"
     "int rest = MOD\n"
     "for p in 2..size {\n"
     "if rest % p == 0: push(modulus_primes, p)\n"
     "while rest % p == 0: rest = rest / p\n"
     "}\n"
     "number factorials[size + 1] = ONE\n"
     "number inverse_factorials[size + 1]\n"
     "for i in 1..size: factorials[i] = multiply(factorials[i - 1], coprime_part(i))\n"
     "inverse_factorials[size] = quotient(ONE, factorials[size])\n"
     "for i in size..1 by -1: inverse_factorials[i - 1] = multiply(inverse_factorials[i], coprime_part(i))\n"
     "}"},
    {"general_binomial", 0,
     "# For any modulus. Legendre's formula tells how often each of its primes divides the binomial.\n"
     "def number general_binomial(int n, int k) {\n"
     "if k < 0 or k > n: return ZERO\n"
     "k = min(k, n - k)\n"
     "int size = n > TABLE_LIMIT ? k : n\n"
     "if size > TABLE_LIMIT: stop(\"a binomial is too large for this modulus\")\n"
     "if MOD != table_modulus: table_size = -1\n"
     "if size > table_size: make_coprime_factorials(min(max(size, 2 * table_size), TABLE_LIMIT))\n"
     "number result = inverse_factorials[k]\n"
     "if n > TABLE_LIMIT {\n"
     "for i in n - k + 1..n: result = multiply(result, coprime_part(i))\n"
     "} else {\n"
     "result = multiply(result, multiply(factorials[n], inverse_factorials[n - k]))\n"
     "}\n"
     "for at in 0..len(modulus_primes) - 1 {\n"
     "int p = modulus_primes[at]\n"
     "result = multiply(result, raised(whole(p), legendre(n, p) - legendre(k, p) - legendre(n - k, p)))\n"
     "}\n"
     "return result\n"
     "}"},
    {"legendre", 0, "def int legendre(int n, int p): return n < p ? 0 : n / p + legendre(n / p, p)"},

    {"alternate", 0,
     "# Adds a term of an alternating sum.\n"
     "def number alternate(number sum, int k, number term): return k % 2 == 0 ? add(sum, term) : "
     "subtract(sum, term)"},
    {"walks", 0,
     "# The walks by steps of 1 and -1 that end `rise` higher than they start.\n"
     "def number walks(int steps, int rise) {\n"
     "return rise < -steps or rise > steps or (steps + rise) % 2 == 1 ? ZERO : binomial(steps, (steps + "
     "rise) / 2)\n"
     "}"},
    {"walks_beside", 0,
     "# Those between two heights that never go below 0. Mirrored after it first touches -1, a walk that "
     "does\n"
     "# is any walk that ends at -2 - finish.\n"
     "def number walks_beside(int steps, int start, int finish) {\n"
     "if start < 0 or finish < 0: return ZERO\n"
     "return subtract(walks(steps, finish - start), walks(steps, minus(-2 - finish, start)))\n"
     "}"},
    {"walks_between", 0,
     "# Those between two heights that stay from 0 to `top`: the end is mirrored in both walls, again and "
     "again.\n"
     "def number walks_between(int steps, int start, int finish, int top) {\n"
     "if min(start, finish) < 0 or max(start, finish) > top: return ZERO\n"
     "int period = times(plus(top, 2), 2)\n"
     "number sum = ZERO\n"
     "for k in -(steps / period) - 1..steps / period + 1 {\n"
     "sum = add(sum, walks(steps, plus(k * period, finish - start)))\n"
     "sum = subtract(sum, walks(steps, plus(k * period, -2 - finish - start)))\n"
     "}\n"
     "return sum\n"
     "}"},
    {"stars_and_bars", 0,
     "# The ways to write `sum` as so many terms from 0 to `top`, and `spare` more terms of any size: stars "
     "and\n"
     "# bars, with inclusion and exclusion over the terms that pass the top.\n"
     "def number stars_and_bars(int sum, int terms, int top, int spare) {\n"
     "if sum <= 0 or terms + spare == 0: return sum == 0 ? ONE : ZERO\n"
     "int bars = terms + spare - 1\n"
     "number result = ZERO\n"
     "for over in 0..min(terms, sum / (top + 1)) {\n"
     "number rest = binomial(plus(sum - over * (top + 1), bars), bars)\n"
     "result = alternate(result, over, multiply(binomial(terms, over), rest))\n"
     "}\n"
     "return result\n"
     "}"},
    {0},
};
