/* The input reader: every way of saving gives the clean values, and every fault its place. */
#include "base/text/decode.h"
#include "input/input.h"
#include "lower/lowered.h"
#include "support/testing.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define BYTES(literal) literal, sizeof(literal) - 1

static const char MAP[] = "input r, c, m[r, c] of \"ab#\"; paths r by c; move right; blocked on \"#\"";
static const char SPACED[] = "input r, c, m[r, c] of \" ,#\"; paths r by c; move right; blocked on \"#\"";
static const char GREEK[] = "input n, s[n] of \"αβ😀\"; sequence n of 0..1; forbid s[i] == 'α'";
static const char ROW_THEN[] = "input s[3] of \"01\"; input k; sequence k of 0..1; forbid s[1] == 2";
static const char ONE[] = "input n; sequence n of 0..1";
static const char PAIR[] = "input a, b; sequence 1 of a..b";
static const char NUMBERS[] = "input n, a[n]; sequence n of 0..1; forbid x[i] in a";
static const char TABLE[] = "input r, c, a[r, c]; sequence 1 of 0..1; forbid a[1, 1] == 0";
static const char WORDS[] = "input m; input w[m] as text; sequence 3 of 'a'..'z'; forbid contains(w)";
static const char PUNCTUATED[] = "input w as text; sequence 3 of \"a,\"; forbid contains(w)";
static const char SIZED_BY_ARRAY[] = "input a[3], b[a[1]]; sequence 1 of 0..1; forbid x[1] in b";
static const char CASES[] = "input t cases; input n; sequence n of 0..1";
static const char ROWS_OF_TWO[] = "input n, (w, v)[n]; sequence 1 of 0..1";
static const char TRIANGLE[] = "input n, a[n, i]; sequence 1 of 0..1";
static const char SHRINKING[] = "input n, a[n, n - i], m[2, i] of \"ab\"; sequence 1 of 0..1";
static const char FRACTIONS[] = "input n, p[n] as fraction; sequence 1 of 0..1";
static const char FRACTION_ROWS[] = "input q as fraction, (a, b)[n] as fraction; sequence 1 of 0..1";
static const char OPEN_LIST[] = "input a[n]; sequence 1 of 0..1";
static const char OPEN_LISTS[] = "input k, a[n], b[m], c[n]; sequence 1 of 0..1";
static const char OPEN_TABLE[] = "input a[r, c], b[k, 2]; sequence 1 of 0..1";
static const char OPEN_SQUARE[] = "input a[n, n], m[k, k] of \"ab\", z; sequence 1 of 0..1";
static const char OPEN_TRIANGLE[] = "input a[n, i]; sequence 1 of 0..1";
static const char OPEN_MAP[] = "input m[r, c] of \"ab \", s[n] of \"01\"; sequence 1 of 0..1";
static const char OPEN_WORDS[] = "input v[k] as text, w[m] as text; sequence 1 of 0..1";

static void write_fraction(mpq_srcptr fraction, text *out) {
    char written[64];
    gmp_snprintf(written, sizeof written, "<%Qd>", fraction);
    text_add(out, written);
}

static void write_array(const array *items, text *out) {
    size_t rows = (size_t)items->rows, columns = (size_t)items->columns;
    for (size_t row = 0; row < rows && columns; row++) {
        size_t first = items->word_starts ? items->word_starts[row] : row * columns;
        size_t end = items->word_starts ? items->word_starts[row + 1] : first + columns;
        text_add(out, row && (columns > 1 || items->word_starts) ? "/" : "");
        for (size_t k = first; k < end; k++) {
            char bytes[4];
            if (items->integers)
                text_format(out, "<%" PRId64 ">", items->integers[k]);
            else if (items->fractions)
                write_fraction(items->fractions[k], out);
            else
                text_bytes(out, bytes, utf8_encode(items->characters[k], bytes));
        }
    }
}

/* Closes the reader, and writes each value followed by `|`. */
static bool read_values(ways_context *ctx, const char *model_text, input_reader *in, text *out) {
    model *parsed = model_parse(ctx, "model", model_text, strlen(model_text));
    assert_done(ctx, parsed && in);
    binding given[8] = {{0}};
    bool done = input_read_all(in, parsed, given);
    for (size_t k = 0; k < parsed->inputs.count; k++) {
        binding *slot = &given[parsed->inputs.at[k]];
        if (slot->array) {
            write_array(slot->array, out);
            array_release(ctx, slot->array);
        } else {
            text_format(out, "%" PRId64, slot->number);
        }
        text_add(out, "|");
    }
    input_close(in);
    model_free(ctx, parsed);
    return done;
}

typedef struct {
    const char *model, *bytes;
    size_t size;
    const char *expected; /* the values, or a part of the message */
} example;

static const example SOUND[] = {
    {ROWS_OF_TWO, BYTES("3\n1 2\n3,4\r\n-5\t6"), "3|<1><3><-5>|<2><4><6>|"},
    {ROWS_OF_TWO, BYTES("2\n100,200\n300,400\n"), "2|<100><300>|<200><400>|"},
    {ROWS_OF_TWO, BYTES("0"), "0|||"},
    {TRIANGLE, BYTES("3\n7\n3 8\n8 1 0\n"), "3|<7>/<3><8>/<8><1><0>|"},
    {TRIANGLE, BYTES("3;;\r\n7;;\r\n3;8;\r\n8;1;0"), "3|<7>/<3><8>/<8><1><0>|"},
    {TRIANGLE, BYTES("3\n7\n3,800\n8,100,200"), "3|<7>/<3><800>/<8><100><200>|"},
    {TRIANGLE, BYTES("3 7 3 8 8 1 0"), "3|<7>/<3><8>/<8><1><0>|"},
    {SHRINKING, BYTES("3\n1 2\n3\nA\nba"), "3|<1><2>/<3>/|a/ba|"},
    {FRACTIONS, BYTES("7\n3 0.30 .5 6/20 30% -1.5E-02 2."), "7|<3><3/10><1/2><3/10><3/10><-3/200><2>|"},
    {FRACTIONS, BYTES("3\n1,200,\"12.5%\""), "3|<1><200><1/8>|"},
    {FRACTIONS, BYTES("1 1/100000000000000000000"), "1|<1/100000000000000000000>|"},
    {FRACTION_ROWS, BYTES("1/3\n.1 .2\n.3 .4\n"), "<1/3>|<1/10><3/10>|<1/5><2/5>|"},
    {OPEN_LIST, BYTES("1 2\n\n# three\n3\n"), "<1><2><3>|"},
    {OPEN_LIST, BYTES(""), "|"},
    {OPEN_LIST, BYTES("16,1,4,200,7"), "<16><1><4><200><7>|"},
    {OPEN_LIST, BYTES("100,200,300"), "<100><200><300>|"},
    {OPEN_LIST, BYTES("1,200 2,500"), "<1200><2500>|"},
    {OPEN_LIST, BYTES("900\n\"1,200\"\n1,000"), "<900><1200><1000>|"},
    {OPEN_LISTS, BYTES("5 1 2\n\n3 4 5\n6\n7"), "5|<1><2>|<3><4><5>|<6><7>|"},
    {OPEN_TABLE, BYTES("1 2 3\n# next\n4 5 6\n\n7 8\n9 0\n"), "<1><2><3>/<4><5><6>|<7><8>/<9><0>|"},
    {OPEN_TABLE, BYTES("1,2,3\r\n4,500,6\r\n,,\r\n7,8,\r\n"), "<1><2><3>/<4><500><6>|<7><8>|"},
    {OPEN_SQUARE, BYTES("1 2\n3 4\nab\nba\n5"), "<1><2>/<3><4>|ab/ba|5|"},
    {OPEN_TRIANGLE, BYTES("1\n2 3\n4 5 6\n\n"), "<1>/<2><3>/<4><5><6>|"},
    {OPEN_MAP, BYTES("\na b\r\n   \r\n\r\n0,1,1\r\n"), "a b/   |011|"},
    {OPEN_WORDS, BYTES("a, bc\nd\n\nef g"), "a/bc|d/ef/g|"},
    {MAP, BYTES("2 3\nab#\nbba\n"), "2|3|ab#/bba|"},
    {MAP, BYTES("2 3\r\nab#\r\nbba"), "2|3|ab#/bba|"},
    {MAP, BYTES("2\r3\rab#\r\r\nbba\r\x1a\r\n"), "2|3|ab#/bba|"},
    {MAP, BYTES("\xEF\xBB\xBF\n 2\t3 \n\n a b\t# \n\nbba\x1a"), "2|3|ab#/bba|"},
    {MAP, BYTES("sep=;\r\n2;3;\r\n;;\r\n\"a\";\"B\";#\r\nb;b;A;;\r\n"), "2|3|ab#/bba|"},
    {MAP,
     BYTES("2\xC2\xA0"
           "3\na\xC2\xA0"
           "b\xA0#\xE2\x80\x8B\xE2\x80\xA8"
           "bba"),
     "2|3|ab#/bba|"},
    {MAP,
     BYTES("\xFE\xFF\0"
           "1\0 \0"
           "2\0\r\0\n\0a\0#"),
     "1|2|a#|"},
    {MAP,
     BYTES("1\0 \0"
           "2\0\n\0a\0#\0"),
     "1|2|a#|"},
    {MAP, BYTES("1000000000000 0\n"), "1000000000000|0||"},
    {MAP, BYTES("0 5"), "0|5||"},
    {SPACED, BYTES("3 3,, \n , \n\n   \n#\xC2\xA0,\n"), "3|3| , /   /# ,|"},
    {GREEK, BYTES("3 Αβ😀"), "3|αβ😀|"},
    {GREEK,
     BYTES("\xFF\xFE"
           "1\0\n\0\x3D\xD8\x00\xDE"),
     "1|😀|"},
    {GREEK,
     BYTES("\xFF\xFE\0\0"
           "1\0\0\0 \0\0\0\x00\xF6\x01\0"),
     "1|😀|"},
    {ROW_THEN, BYTES("011 4"), "011|4|"},
    {ROW_THEN, BYTES("0 1 1\n4"), "011|4|"},
    {PAIR, BYTES("3,7"), "3|7|"},
    {PAIR, BYTES("100, 200"), "100|200|"},
    {PAIR, BYTES("100;200"), "100|200|"},
    {PAIR, BYTES("0,200"), "0|200|"},
    {PAIR, BYTES("1000,200"), "1000|200|"},
    {PAIR, BYTES("1,2000"), "1|2000|"},
    {PAIR, BYTES("-1,234,567,8"), "-1234567|8|"},
    {PAIR, BYTES("\"1,000\",\"+007\""), "1000|7|"},
    {PAIR, BYTES("1e18 2E+03"), "1000000000000000000|2000|"},
    {PAIR, BYTES("1e9+7 2^63-1"), "1000000007|9223372036854775807|"},
    {PAIR, BYTES("-9223372036854775808 1_000"), "-9223372036854775808|1000|"},
    {PAIR,
     BYTES("\xE2\x88\x92"
           "4.0 １２"),
     "-4|12|"},
    {PAIR, BYTES("-1.205000000000000000e+03 7.000000"), "-1205|7|"},
    {NUMBERS, BYTES("3\n5\n6 7"), "3|<5><6><7>|"},
    {TABLE, BYTES("2 2 1 2 3 4"), "2|2|<1><2>/<3><4>|"},
    {TABLE, BYTES("2 3\n1 2\n3\n4\n5 6\n"), "2|3|<1><2><3>/<4><5><6>|"},
    {WORDS, BYTES("3\nab, c;\r\n\"def\""), "3|ab/c/def|"},
    {PUNCTUATED, BYTES(",a,\n"), ",a,|"},
    {WORDS, BYTES("2 กัน कुछ"), "2|กัน/कुछ|"},
    {PAIR, BYTES("100,200\n"), "100|200|"},
    {PAIR, BYTES("100,200\n7\n"), "100200|7|"},
    {NUMBERS, BYTES("3\n100,200,300"), "3|<100><200><300>|"},
    {NUMBERS, BYTES("3\n100,200,300\n4\n5"), "3|<100200300><4><5>|"},
    {NUMBERS, BYTES("4\n7,8,-9,100"), "4|<7><8><-9><100>|"},
    {NUMBERS, BYTES("2,100,200"), "2|<100><200>|"},
    {NUMBERS, BYTES("8\n100,200,300,400,500,600,700,800"), "8|<100><200><300><400><500><600><700><800>|"},
    {TABLE, BYTES("2,2\n3,4\n1,200\n"), "2|2|<3><4>/<1><200>|"},
    {TABLE, BYTES("2,2\n\"1,000\",400\n1,200\n"), "2|2|<1000><400>/<1><200>|"},
    {TABLE, BYTES("2 1\n3,400\n1,200\n"), "2|1|<3400><1200>|"},
    {SIZED_BY_ARRAY, BYTES("2 1,100 5 6"), "<2><1><100>|<5><6>|"},
    {NUMBERS, BYTES("# n\n2\n  # 9 caf\xE9\r\n5\n#\n6\n#end"), "2|<5><6>|"},
    {TABLE, BYTES("2 2\n1 2\n\"# a, b\"\n3 4"), "2|2|<1><2>/<3><4>|"},
    {GREEK, BYTES("1\n# β\nα\n#α"), "1|α|"},
    {MAP, BYTES("# sizes\n2 2\n#a\n##\n# the end\n"), "2|2|#a/##|"},
    {WORDS, BYTES("2\n#a\n#\n# the end"), "2|#a/#|"},
};

static const example FAULTY[] = {
    {ROWS_OF_TWO, BYTES("2\n1 2 3\n4\n"), "in:2:6: error: row 1 of `w` has 3 numbers, but it needs 2"},
    {ROWS_OF_TWO, BYTES("2\n1 2\n"), "in:3:1: error: the input ends before row 2 of the 2 in `w`"},
    {TRIANGLE, BYTES("3\n1\n2\n3 4 5\n6"), "in:3:2: error: row 2 of `a` has 1 number, but it needs 2"},
    {TRIANGLE, BYTES("3\n1 2\n3\n4 5 6"), "in:2:4: error: row 1 of `a` has 2 numbers, but it needs 1"},
    {TRIANGLE, BYTES("1e18 1"), "ends before row 2 of the 1000000000000000000"},
    {SHRINKING, BYTES("1\nab\nab"), "in:2:2: error: row 1 of `m` has 2 characters, but it needs 1"},
    {FRACTIONS, BYTES("2\n1/2 1/0"), "in:2:5: error: this fraction in `p` divides by zero"},
    {FRACTIONS, BYTES("1\n10-Mar"), "in:2:1: error: `p` needs a fraction, but this is `10-Mar`"},
    {FRACTIONS, BYTES("1\n."), "needs a fraction"},
    {FRACTIONS, BYTES("1\n1/"), "needs a fraction"},
    {FRACTIONS, BYTES("1\n1e1000"), "needs a fraction"},
    {FRACTIONS, BYTES("1\n0,5"), "in:2:3: error: `5` is left over"},
    {FRACTION_ROWS, BYTES(""), "ends before the value of `q`"},
    {OPEN_LISTS, BYTES("5 1 2\n"), "in:2:1: error: the input ends before the first number of `b`"},
    {OPEN_TABLE, BYTES("1 2\n3 4 5 6\n"), "in:2:8: error: row 2 of `a` has 4 numbers, but it needs 2"},
    {OPEN_TABLE, BYTES("1 2\n3\n4\n"), "in:2:2: error: row 2 of `a` has 1 number,"},
    {OPEN_TABLE, BYTES("1\n\n2 3\n4\n\n5"), "in:4:2: error: row 2 of `b` has 1 number,"},
    {OPEN_TABLE, BYTES("1\n\n2 3\n\n4 5"), "in:5:1: error: `4` is left over"},
    {OPEN_TABLE, BYTES("1,2\n#N/A,3\n"), "in:2:1: error: `a` needs an integer, but this is `#N/A`"},
    {OPEN_SQUARE, BYTES("1 2\n"), "ends before row 2 of the 2 in `a`"},
    {OPEN_MAP, BYTES("ab\naba\n"), "in:2:3: error: row 2 of `m` has 3 characters, but it needs 2"},
    {OPEN_WORDS, BYTES("\n"), "ends before the value of `v`"},
    {MAP, BYTES("2 3\nab\nbba\n"), "in:2:3: error: row 1 of `m` has 2 characters, but it needs 3"},
    {MAP, BYTES("2 3\nab\nbba\n"), "wrong way round"},
    {MAP, BYTES("2 3\r\nab#\r\nb b a a b\r\n"), "in:3:7: error: row 2 of `m` has 5 characters"},
    {MAP, BYTES("2 3\nab#\nbQa\n"), "in:3:2: error: `Q` cannot stand in row 2 of `m`\n  bQ"},
    {MAP, BYTES("1 1\nа"), "(U+0430)"},
    {MAP, BYTES("2 3\nab#\n"), "in:3:1: error: the input ends before row 2 of `m`"},
    {MAP, BYTES("1 3\nab#\n\naaa\n"), "in:4:1: error: `aaa` is left over"},
    {MAP,
     BYTES("1 3\nab#\n\x1a"
           "a"),
     "in:3:1: error: the input holds the control character U+001A"},
    {MAP, BYTES("1 3\na\0b"), "in:2:2: error: the input holds the control character U+0000"},
    {MAP,
     BYTES("1 3\na\xE9"
           "b"),
     "in:2:2: error: this is not valid UTF-8"},
    {MAP, BYTES("4e18 4e18\nab\n"), "in:2:3:"},
    {MAP, BYTES("-1 3\n"), "the size of `m` is negative: -1"},
    {MAP, BYTES("2,100\nab"), "`2,100` at line 1 was read as one number"},
    {SPACED, BYTES("1 3\n#\n"), "spaces are cells here"},
    {ROW_THEN, BYTES("0 1 1 1\n4"), "in:1:7: error: `s` has 4 characters"},
    {ONE, BYTES(""), "in:1:1: error: the input ends before the value of `n`"},
    {ONE, BYTES("n=4"), "without names"},
    {ONE, BYTES("```\n4\n```"), "Markdown"},
    {ONE, BYTES("4.5"), "`n` needs an integer, but this is `4.5`"},
    {ONE, BYTES("1.000"), "thousands"},
    {ONE, BYTES("1.23E+15"), "rounded"},
    {ONE, BYTES("1.2055e+03"), "needs an integer"},
    {ONE, BYTES("1.000000000000000000e+18"), "rounded"},
    {ONE, BYTES("(34)"), "minus sign in front"},
    {ONE, BYTES("100 000"), "write thousands without a space"},
    {WORDS, BYTES("1 be\xCC\x81"), "in:1:5: error: U+0301 is a mark that was saved apart"},
    {ONE, BYTES("2020-01-02"), "needs an integer"},
    {ONE, BYTES("1e-3"), "needs an integer"},
    {ONE, BYTES("-"), "needs an integer"},
    {ONE, BYTES("9223372036854775808"), "too large"},
    {ONE, BYTES("18446744073709551617"), "too large"},
    {ONE, BYTES("1e99999999999999999999"), "too large"},
    {ONE, BYTES("4 5"), "in:1:3: error: `5` is left over"},
    {ONE,
     BYTES("\xFF\xFE"
           "4\0\n"),
     "not valid UTF-16LE"},
    {ONE, BYTES("PK\3\4\x14\0"), "a workbook"},
    {PAIR, BYTES("\n 1,000\n"), "in:2:2: error: the value of `b` is missing, and `1,000` was read as one"},
    {NUMBERS, BYTES("3\n1,200,000"), "`1,200,000` was read as one"},
    {NUMBERS, BYTES("9\n100,200,300,400,500,600,700,800"), "read as one number, which is too large"},
    {ONE, BYTES("4 # the length"), "in:1:3: error: `#` is left over"},
    {MAP, BYTES("1 3\nab#\n#ab\n"), "in:3:1: error: `#ab` is left over"},
    {MAP, BYTES("1 3\n# the map\nab#\n"), "in:2:3: error: `t` cannot stand in row 1"},
    {WORDS, BYTES("1\nab\n#a"), "in:3:1: error: `#a` is left over"},
    {NUMBERS, BYTES("1e18 1 2"), "ends before number 3 of the 1000000000000000000 in `a`"},
    {TABLE, BYTES("3 3\n1 2 3\n4 5\n6 7 8\n9\n"),
     "in:3:4: error: row 2 of `a` has 2 numbers, but it needs 3"},
    {TABLE, BYTES("2 2\n1 2 3\n4\n"), "in:2:6: error: row 1 of `a` has 3 numbers"},
    {TABLE, BYTES("2 2\n1 2\n3\n"), "in:3:2: error: row 2 of `a` has 1 number,"},
    {TABLE, BYTES("2 2\n1,200\n3,4,5\n"), "in:2:1: error: a part of row 1 of `a` is missing, and `1,200`"},
    {WORDS, BYTES("2 ab"), "ends before word 2 of the 2 in `w`"},
    {WORDS, BYTES("1 a\xFF"), "in:1:4: error: this is not valid UTF-8"},
    {CASES, BYTES("-2"), "in:1:1: error: the number of cases is negative"},
};

typedef struct {
    const example *sent;
    int descriptor;
} trickle;

static void *send_bytewise(void *argument) {
    trickle *flow = argument;
    for (size_t k = 0; k < flow->sent->size; k++)
        if (send(flow->descriptor, flow->sent->bytes + k, 1, MSG_NOSIGNAL) != 1)
            break;
    close(flow->descriptor);
    return NULL;
}

/* A packet socket gives one byte to each read, so every character is cut in every place. */
static bool read_example(ways_context *ctx, const example *sent, bool bytewise, text *out) {
    if (!bytewise)
        return read_values(ctx, sent->model, input_open_memory(ctx, "in", sent->bytes, sent->size), out);
    int ends[2];
    pthread_t sender;
    assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends), 0);
    trickle flow = {sent, ends[1]};
    assert_int_equal(pthread_create(&sender, NULL, send_bytewise, &flow), 0);
    bool done = read_values(ctx, sent->model, input_open_descriptor(ctx, "in", ends[0]), out);
    close(ends[0]);
    pthread_join(sender, NULL);
    return done;
}

static void saved_forms_give_the_clean_values(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    for (size_t k = 0; k < 2 * COUNT_OF(SOUND); k++) {
        text out = {.ctx = ctx};
        assert_done(ctx, read_example(ctx, &SOUND[k / 2], k % 2, &out));
        assert_string_equal(text_string(&out), SOUND[k / 2].expected);
        text_free(&out);
    }
    context_end(ctx);
}

static void faults_name_their_place_and_cause(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    ctx->memory_limit = 1 << 20;
    for (size_t k = 0; k < 2 * COUNT_OF(FAULTY); k++) {
        text out = {.ctx = ctx};
        assert_false(read_example(ctx, &FAULTY[k / 2], k % 2, &out));
        assert_failure(ctx, WAYS_INVALID, FAULTY[k / 2].expected);
        text_free(&out);
    }
    context_end(ctx);
}

static void keep_warning(void *kept, const char *message) {
    text_add(kept, message);
}

static void an_empty_field_or_a_doubtful_comma_gets_one_warning(void **state) {
    (void)state;
    static const example inputs[] = {
        {NUMBERS, BYTES("3\n4,,5,,6"), "in:2:4: warning: the field before"},
        {NUMBERS, BYTES("2\n4; ;5"), "in:2:5: warning"},
        {NUMBERS, BYTES("2\n\"4\",\"\",\"5\""), "in:2:9: warning"},
        {NUMBERS, BYTES("2\n,4,5"), "in:2:2: warning"},
        {NUMBERS, BYTES("3\n100,200,,300"), "in:2:10: warning"},
        {TABLE, BYTES("1 2\n4;;5"), "in:2:4: warning"},
        {MAP, BYTES("1 2\na,,b"), "in:2:4: warning"},
        {WORDS, BYTES("2\nab,,c"), "in:2:5: warning"},
        {OPEN_LIST, BYTES("1,200\n3,400"), "in:1:1: warning: this may be one number or several"},
        {OPEN_LIST, BYTES("1,2,300"), NULL},
        {NUMBERS, BYTES("3;;\n;;\n4, 5,\n6\t\t,\n# a,,b"), NULL},
        {SPACED, BYTES("1 3\n,,#"), NULL},
        {PUNCTUATED, BYTES(",,a"), NULL}};
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(inputs); k++) {
        text out = {.ctx = ctx}, warnings = {.ctx = ctx};
        ctx->on_warning = keep_warning;
        ctx->warning_user = &warnings;
        assert_done(ctx, read_example(ctx, &inputs[k], false, &out));
        const char *said = text_string(&warnings), *expected = inputs[k].expected;
        if (expected ? strstr(said, expected) != said || strstr(said + 1, "in:") : *said)
            test_abandon("%s\n%s", inputs[k].bytes, said);
        text_free(&out);
        text_free(&warnings);
    }
    context_end(ctx);
}

static void commas_are_judged_by_all_the_cases_and_the_lines_after_them(void **state) {
    (void)state;
    static const struct {
        const char *bytes;
        bool lines_follow;
        int64_t first;
    } inputs[] = {{"2\n1,200\n3,400\n", false, 1},
                  {"2\n1,200\n3,400\n5 6", false, 1200},
                  {"1\n1,200\n1 1\n", true, 1},
                  {"1\n1,200 5\n1 1\n", true, 1200}};
    CONTEXT_BEGIN();
    model *parsed = model_parse(ctx, "model", BYTES("input t cases, a, b; sequence 1 of a..b"));
    for (size_t k = 0; k < COUNT_OF(inputs); k++) {
        binding given[3] = {{0}};
        input_reader *in = input_open_memory(ctx, "in", inputs[k].bytes, strlen(inputs[k].bytes));
        for (size_t index = 0; index < COUNT_OF(given); index++)
            input_expect(in, index);
        if (inputs[k].lines_follow)
            input_expect_lines(in);
        assert_done(ctx, input_read(in, parsed, given, 0) && input_read(in, parsed, given, 1));
        assert_int_equal(given[1].number, inputs[k].first);
        input_close(in);
    }
    model_free(ctx, parsed);
    context_end(ctx);
}

/* One list is longer than the buffer, and the other than a rehearsal may look ahead. */
static void long_lists_are_parted_at_their_commas(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    model *parsed = model_parse(ctx, "model", BYTES(NUMBERS));
    for (int count = 45000; count <= 4500000; count *= 100) {
        text list = {.ctx = ctx};
        text_format(&list, "%d\n", count);
        for (int k = 0; k < count / 3; k++)
            text_add(&list, "100,555,999,");
        binding given[2] = {{0}};
        input_reader *in = input_open_memory(ctx, "in", list.at, list.count);
        assert_done(ctx, input_read_all(in, parsed, given));
        int wrong = 0;
        for (int k = 0; k < count; k++)
            wrong += given[1].array->integers[k] != (int[]){100, 555, 999}[k % 3];
        assert_int_equal(wrong, 0);
        array_release(ctx, given[1].array);
        input_close(in);
        text_free(&list);
    }
    model_free(ctx, parsed);
    context_end(ctx);
}

/* Random numbers of every length, in lines that mostly hold whole rows. */
static void write_random_table(uint64_t *seed, text *out) {
    static const char *const gaps[] = {" ", " ", " ", "\t", "   ", ", "}, *const ends[] = {"\n", "\r\n",
                                                                                           " \n\n", "\r",
                                                                                           "\n# 1\n"};
    int rows = 1 + (int)(hash_mix(++*seed, 1) % 60), columns = 1 + (int)(hash_mix(*seed, 2) % 5);
    uint64_t longest = 1 + hash_mix(*seed, 3) % 19, cells = (uint64_t)rows * (uint64_t)columns;
    text_format(out, "%d %d\n", rows, columns);
    for (int k = 1; k <= rows * columns; k++) {
        uint64_t random = hash_mix(*seed, 3 + (uint64_t)k);
        text_add(out, random % 4 ? "" : "-");
        for (uint64_t digit = 0; digit <= (random >> 8) % longest; digit++)
            text_format(out, "%d", (int)(hash_mix(random, digit) % (digit ? 10 : 9)));
        bool line_ends = (k % columns == 0 && (random >> 16) % 4) != ((random >> 24) % (3 * cells) == 0);
        text_add(out, (random >> 32) % (9 * cells) == 0 ? "-" : "");
        text_add(out,
                 line_ends ? ends[(random >> 48) % COUNT_OF(ends)] : gaps[(random >> 48) % COUNT_OF(gaps)]);
    }
}

/* Bytes that arrive singly never fill a block, so they take the plain way. */
static void blocks_of_digits_read_as_single_bytes_do(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    for (uint64_t seed = 0; seed < 150;) {
        text table = {.ctx = ctx}, said[2] = {{.ctx = ctx}, {.ctx = ctx}};
        write_random_table(&seed, &table);
        for (int bytewise = 0; bytewise < 2; bytewise++) {
            if (read_example(ctx, &(example){TABLE, table.at, table.count, NULL}, bytewise, &said[bytewise]))
                continue;
            char first_line[200];
            snprintf(first_line, sizeof first_line, "%.*s", (int)strcspn(ways_message(ctx), "\n"),
                     ways_message(ctx));
            context_recover(ctx);
            text_add(&said[bytewise], first_line);
        }
        assert_string_equal(text_string(&said[0]), text_string(&said[1]));
        text_free(&table);
        text_free(&said[0]);
        text_free(&said[1]);
    }
    context_end(ctx);
}

static void widen(const text *narrow, text *wide) {
    text_add(wide, "\xFF\xFE");
    for (size_t at = 0; at < narrow->count;) {
        uint32_t code;
        at += utf8_decode(narrow->at + at, narrow->count - at, &code);
        text_bytes(wide, (char[]){(char)code, (char)(code >> 8)}, 2);
    }
}

static void columns_survive_lines_longer_than_the_buffer(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    text narrow = {.ctx = ctx}, wide = {.ctx = ctx}, out = {.ctx = ctx};
    text_add(&narrow, "400000\n");
    for (int k = 0; k < 300000; k++)
        text_add(&narrow, "β");
    text_add(&narrow, "?β");
    widen(&narrow, &wide);
    for (int form = 0; form < 2; form++) {
        const text *saved = form ? &wide : &narrow;
        assert_false(read_values(ctx, GREEK, input_open_memory(ctx, "in", saved->at, saved->count), &out));
        assert_failure(ctx, WAYS_INVALID, "in:2:300001: error: `?` cannot stand in `s`\n  ...βββ");
    }
    text_free(&narrow);
    text_free(&wide);
    text_free(&out);
    context_end(ctx);
}

static void rows_taken_past_the_buffer_keep_the_line_count(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    enum { ROWS = 100000 };
    FILE *file = tmpfile();
    assert_non_null(file);
    fprintf(file, "unread\xEF\xBB\xBF%d 2\n", ROWS + 2);
    for (int k = 0; k < ROWS; k++)
        fputs("ab\n", file);
    fputs("B #\na?\n", file);
    fflush(file);
    lseek(fileno(file), 6, SEEK_SET);
    model *parsed = model_parse(ctx, "model", BYTES(MAP));
    input_reader *in = input_open_descriptor(ctx, "in", fileno(file));
    assert_done(ctx, parsed && in);
    binding given[3] = {{0}};
    int64_t rows, columns, offset, end;
    int descriptor;
    const uint32_t *codes;
    assert_done(ctx, input_read(in, parsed, given, parsed->inputs.at[0]) &&
                         input_read(in, parsed, given, parsed->inputs.at[1]) &&
                         input_map_begin(in, parsed, given, parsed->map, &rows, &columns));
    assert_true(input_file(in, &descriptor, &offset, &end));
    assert_int_equal(offset, 18);
    assert_int_equal(end - offset, 3 * ROWS + 7);
    input_take_rows(in, 3 * ROWS, ROWS);
    assert_done(ctx, input_row(in, &codes));
    assert_true(codes[0] == 'b' && codes[1] == '#');
    assert_false(input_row(in, &codes));
    assert_failure(ctx, WAYS_INVALID, "in:100003:2: error: `?` cannot stand in row 100002");
    input_close(in);
    model_free(ctx, parsed);
    fclose(file);
    context_end(ctx);
}

static void whole_files_are_decoded(void **state) {
    (void)state;
    static const example files[] = {{NULL,
                                     BYTES("\xEF\xBB\xBF"
                                           "a\r\nb\rc\n\x1a\n"),
                                     "a\nb\nc\n"},
                                    {NULL, BYTES("\xFF\xFE\x00\xAC\r\0\n\0"), "가\n"},
                                    {NULL, BYTES("\xFE\xFF\xD8\x00\0a"),
                                     "\xFF"
                                     "a"},
                                    {NULL, BYTES("\xFF\xFE"), ""}};
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(files); k++) {
        text out = {.ctx = ctx};
        decode_text(&out, files[k].bytes, files[k].size);
        assert_string_equal(text_string(&out), files[k].expected);
        text_free(&out);
    }
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saved_forms_give_the_clean_values),
        cmocka_unit_test(faults_name_their_place_and_cause),
        cmocka_unit_test(an_empty_field_or_a_doubtful_comma_gets_one_warning),
        cmocka_unit_test(commas_are_judged_by_all_the_cases_and_the_lines_after_them),
        cmocka_unit_test(long_lists_are_parted_at_their_commas),
        cmocka_unit_test(blocks_of_digits_read_as_single_bytes_do),
        cmocka_unit_test(columns_survive_lines_longer_than_the_buffer),
        cmocka_unit_test(rows_taken_past_the_buffer_keep_the_line_count),
        cmocka_unit_test(whole_files_are_decoded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
