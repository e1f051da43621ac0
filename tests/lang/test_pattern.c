/* The pattern parser's messages, and the direct matcher against the C library's regular expressions. */
#include "lang/pattern/pattern.h"
#include "support/sample_problem.h"

#include <regex.h>
#include <stdio.h>
#include <string.h>

static bool open_pattern(ways_context *ctx, sample_problem *opened, const char *symbols, size_t length,
                         const char *form, const char *pattern) {
    char model_text[1024];
    snprintf(model_text, sizeof model_text, "let k = 2; sequence %zu of %s; require %s(\"%s\")", length,
             symbols, form, pattern);
    return sample_open(ctx, opened, model_text, NULL, NULL);
}

/* Each character of `word` is a place in the symbol list, counted from `a`. */
static int64_t value_on(const char *symbols, const char *form, const char *pattern, const char *word) {
    CONTEXT_BEGIN();
    sample_problem opened;
    uint32_t cells[32];
    int64_t result;
    for (size_t k = 0; word[k]; k++)
        cells[k] = (uint32_t)(word[k] - 'a');
    assert_done(ctx, open_pattern(ctx, &opened, symbols, strlen(word), form, pattern));
    assert_done(ctx, pattern_evaluate(ctx, opened.question, opened.parsed->rules.at[0].condition, NULL, cells,
                                      &result));
    sample_close(ctx, &opened);
    context_end(ctx);
    return result;
}

static void symbols_are_read_as_declared(void **state) {
    (void)state;
    assert_int_equal(value_on("p, q, pq", "", "^pqp$", "ca"), 1);
    assert_int_equal(value_on("p, q, pq", "", "^pqp$", "aba"), 0);
    assert_int_equal(value_on("p, q, pq", "", "^p q p$", "aba"), 1);
    assert_int_equal(value_on("-1, 12, 2", "", "^<-1><12><k>{k,k+1}$", "abccc"), 1);
    assert_int_equal(value_on("-1, 12, 2", "matches", "[<k>-<12>]", "abcab"), 3);
    assert_int_equal(value_on("\"*-]{\"", "matches", "\\*|[\\]{]", "abcd"), 3);
    assert_int_equal(value_on("\"*-]{\"", "matches", "[^*-]", "abcd"), 2);
    assert_int_equal(value_on("'z', 'b', 'é', 3", "matches", "[a-c1-5]|é", "abcd"), 3);
    assert_int_equal(value_on("0..1", "", "7|<k>", "ab"), 0);
}

static void anchors_hold_inside_groups(void **state) {
    (void)state;
    assert_int_equal(value_on("a, b", "", "^$", ""), 1);
    assert_int_equal(value_on("a, b", "", "$^", ""), 1);
    assert_int_equal(value_on("a, b", "", "^$", "a"), 0);
    assert_int_equal(value_on("a, b", "", "b*$", "a"), 1);
    assert_int_equal(value_on("a, b", "matches", "b*$", "a"), 0);
    assert_int_equal(value_on("a, b", "matches", "(^|a){3}b", "abab"), 1);
    assert_int_equal(value_on("a, b", "matches", "(^|b)a(b|$)", "abaaba"), 2);
}

static void a_match_goes_round_a_ring(void **state) {
    (void)state;
    assert_int_equal(value_on("a, b; wrap", "", "ba*b", "aba"), 1);
    assert_int_equal(value_on("a, b; wrap", "matches", "(ab){20}", "ba"), 1);
    assert_int_equal(value_on("a, b; wrap", "matches", "a{9}", "aaa"), 3);
    assert_int_equal(value_on("a, b; wrap", "matches", "ba*", "aab"), 3);
    assert_int_equal(value_on("a, b; wrap", "", "a", ""), 0);
}

/* With `$` added, the library says whether a match ends at the end of each prefix. */
static void ends_agree_with_the_c_library(void **state) {
    (void)state;
    static const char *const patterns[] = {"a(b|ca)*c",      "(a|ab)(c|bca)?",  "a.{1,3}b",   "(a*b){2,}",
                                           "^(a|bb)+c?",     "[^a]+(a?b?){2}c", "a{0}b{1,2}", "((a+)?b*)*c",
                                           "(a.?){2,3}[bc]", "^a|b(c|a{2})+"};
    uint64_t seed = 1;
    for (size_t p = 0; p < COUNT_OF(patterns); p++) {
        char ended[64];
        regex_t compiled;
        snprintf(ended, sizeof ended, "(%s)$", patterns[p]);
        assert_int_equal(regcomp(&compiled, ended, REG_EXTENDED | REG_NOSUB), 0);
        for (int round = 0; round < 100; round++) {
            char word[13] = "";
            int64_t ends = 0;
            for (int64_t k = 0, length = random_between(&seed, 0, 12); k < length; k++) {
                word[k] = (char)random_between(&seed, 'a', 'c');
                ends += regexec(&compiled, word, 0, NULL, 0) == 0;
            }
            assert_int_equal(value_on("a, b, c", "matches", patterns[p], word), ends);
            assert_int_equal(value_on("a, b, c", "", patterns[p], word), ends > 0);
        }
        regfree(&compiled);
    }
}

static void faults_are_named(void **state) {
    (void)state;
    static const struct {
        const char *symbols, *pattern;
        ways_status status;
        const char *message;
    } faults[] = {{"0..1", "(11", WAYS_INVALID, ":1:42: error: this `(` is never closed"},
                  {"0..1", "11)", WAYS_INVALID, ":1:44: error: this `)` closes nothing"},
                  {"0..1", "[01", WAYS_INVALID, "never closed"},
                  {"0..1", "1[]", WAYS_INVALID, "lists no symbol"},
                  {"0..1", "*1", WAYS_INVALID, "nothing before"},
                  {"0..1", "1*", WAYS_INVALID, "empty stretch"},
                  {"0..1", "1|", WAYS_INVALID, "empty stretch"},
                  {"0..1", "", WAYS_INVALID, "empty stretch"},
                  {"0..1", "1{k - 2}", WAYS_INVALID, "empty stretch"},
                  {"0..1", "1{k - 3}", WAYS_INVALID, "negative"},
                  {"0..1", "1{3,k}", WAYS_INVALID, "at least 3"},
                  {"0..1", "<1 / (k - 2)>", WAYS_INVALID, "zero"},
                  {"0..1", "[1-0]", WAYS_INVALID, "backwards"},
                  {"0..1", "1 -1", WAYS_INVALID, "<-1>"},
                  {"0..1", "1 k", WAYS_INVALID, "<k>"},
                  {"0..12", "12", WAYS_INVALID, "<12>"},
                  {"0..12", "[1-12]", WAYS_INVALID, "<12>"},
                  {"0..1; wrap", "1$", WAYS_INVALID, "anchor"},
                  {"red, green", "red gren", WAYS_INVALID, "did you mean `green`"},
                  {"red, green", "[red-green]", WAYS_INVALID, "two characters"},
                  {"red, green", "red{red}", WAYS_INVALID, "number"},
                  {"0..1", "1{1e18}", WAYS_LIMIT, "written out"},
                  {"0..1", "(1{2000}){2000}", WAYS_LIMIT, "written out"}};
    CONTEXT_BEGIN();
    sample_problem opened;
    for (size_t k = 0; k < COUNT_OF(faults); k++) {
        assert_false(open_pattern(ctx, &opened, faults[k].symbols, 3, "", faults[k].pattern));
        assert_failure(ctx, faults[k].status, faults[k].message);
    }
    for (const char *mark = "(+"; *mark; mark++) {
        char deep[500] = "1";
        memset(deep + 1, *mark, sizeof deep - 2);
        assert_false(open_pattern(ctx, &opened, "0..1", 3, "", deep));
        assert_failure(ctx, WAYS_LIMIT, "nests");
    }
    context_end(ctx);
}

static void keep_warning(void *user, const char *message) {
    snprintf(user, MESSAGE_SIZE, "%s", message);
}

static void a_number_that_is_no_symbol_gets_a_warning(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    char warning[MESSAGE_SIZE] = "";
    ctx->on_warning = keep_warning;
    ctx->warning_user = warning;
    for (int strange = 0; strange < 2; strange++) {
        sample_problem opened;
        assert_done(ctx, open_pattern(ctx, &opened, "0..1", 3, "", strange ? "1<k>" : "1[0-9]"));
        assert_int_equal(pattern_warn(ctx, opened.question, opened.parsed->rules.at[0].condition, NULL),
                         strange);
        assert_int_equal(strstr(warning, "`<k>` is not a symbol") != NULL, strange);
        sample_close(ctx, &opened);
    }
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(symbols_are_read_as_declared),
        cmocka_unit_test(anchors_hold_inside_groups),
        cmocka_unit_test(a_match_goes_round_a_ring),
        cmocka_unit_test(ends_agree_with_the_c_library),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(a_number_that_is_no_symbol_gets_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
