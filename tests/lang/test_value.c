/* The language's arithmetic against GMP's, and the spelling of hints. */
#include "support/testing.h"

#include "base/text/suggest.h"
#include "lang/value.h"

#include <inttypes.h>
#include <string.h>

static fault exact_result(operation op, int64_t left, int64_t right, mpz_t a) {
    bool divides = op == OP_DIVIDE || op == OP_REMAINDER;
    if ((divides && right == 0) || (op == OP_POWER && right < 0))
        return divides ? FAULT_DIVISION_BY_ZERO : FAULT_NEGATIVE_POWER;
    static void (*const binary[])(mpz_ptr, mpz_srcptr, mpz_srcptr) = {
        [OP_ADD] = mpz_add,       [OP_SUBTRACT] = mpz_sub,     [OP_MULTIPLY] = mpz_mul,
        [OP_DIVIDE] = mpz_fdiv_q, [OP_REMAINDER] = mpz_fdiv_r, [OP_GCD] = mpz_gcd};
    mpz_t b;
    mpz_init_set_si(b, right);
    mpz_set_si(a, left);
    if (op == OP_POWER) /* past 64, only the exponent's parity can matter */
        mpz_pow_ui(a, a, (unsigned long)(right > 66 ? 66 + right % 2 : right));
    else if (op == OP_ABS)
        mpz_abs(a, a);
    else
        binary[op](a, a, b);
    mpz_clear(b);
    return mpz_fits_slong_p(a) ? FAULT_NONE : FAULT_OVERFLOW;
}

static const int64_t extremes[] = {INT64_MIN,   INT64_MIN + 1,
                                   -3037000500, -4294967296,
                                   -7,          -3,
                                   -2,          -1,
                                   0,           1,
                                   2,           3,
                                   7,           39,
                                   40,          62,
                                   63,          64,
                                   2097152,     3037000499,
                                   3037000500,  INT64_MAX - 1,
                                   INT64_MAX};

static void arithmetic_is_exact_or_faults(void **state) {
    (void)state;
    mpz_t exact;
    mpz_init(exact);
    for (operation op = OP_ADD; op <= OP_GCD; op++)
        for (size_t k = 0; k < COUNT_OF(extremes) * COUNT_OF(extremes); k++) {
            int64_t a = extremes[k / COUNT_OF(extremes)], b = extremes[k % COUNT_OF(extremes)];
            value result;
            fault kind = value_apply(op, value_of_integer(a), value_of_integer(b), &result);
            if (kind != exact_result(op, a, b, exact) ||
                (kind == FAULT_NONE && mpz_cmp_si(exact, result.number)))
                test_abandon("operation %d on %" PRId64 " and %" PRId64, op, a, b);
        }
    mpz_clear(exact);
}

static void comparisons_follow_the_integers(void **state) {
    (void)state;
    for (size_t k = 0; k < COUNT_OF(extremes) * COUNT_OF(extremes); k++) {
        int64_t a = extremes[k / COUNT_OF(extremes)], b = extremes[k % COUNT_OF(extremes)];
        int64_t expected[] = {MIN(a, b), MAX(a, b), a == b, a != b, (a < b), a <= b, a > b, a >= b};
        for (operation op = OP_MIN; op <= OP_AT_LEAST; op++) {
            value result;
            assert_int_equal(value_apply(op, value_of_integer(a), value_of_integer(b), &result), FAULT_NONE);
            assert_int_equal(result.number, expected[op - OP_MIN]);
        }
    }
}

static void a_named_symbol_is_only_equal_or_not(void **state) {
    (void)state;
    value letter = value_of_character('a'), its_code = value_of_integer('a'), result;
    for (operation op = OP_ADD; op <= OP_AT_LEAST; op++)
        assert_int_equal(value_apply(op, letter, its_code, &result),
                         op == OP_EQUAL || op == OP_UNEQUAL ? FAULT_NONE : FAULT_NAMED_SYMBOL);
    value_apply(OP_EQUAL, letter, its_code, &result);
    assert_int_equal(result.number, 0);
}

static void only_a_near_word_is_suggested(void **state) {
    (void)state;
    static const char *const words[] = {"king", "knight", "count", "n", "sequence"};
    static const char *const pairs[][2] = {{"kinght", "knight"}, {"cuont", "count"}, {"KING", "king"},
                                           {"kin", "king"},      {"N", "n"},         {"seqence", "sequence"},
                                           {"m", NULL},          {"queen", NULL},    {"", NULL}};
    for (size_t k = 0; k < COUNT_OF(pairs); k++) {
        suggestion search = suggest_begin(pairs[k][0], strlen(pairs[k][0]));
        suggest_offer_all(&search, words, COUNT_OF(words));
        assert_string_equal(search.nearest ? search.nearest : "-", pairs[k][1] ? pairs[k][1] : "-");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(arithmetic_is_exact_or_faults),
                                       cmocka_unit_test(comparisons_follow_the_integers),
                                       cmocka_unit_test(a_named_symbol_is_only_equal_or_not),
                                       cmocka_unit_test(only_a_near_word_is_suggested)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
