/* Errors, warnings and limits: the cause, the place of the caret and the hint. */
#include "support/brute.h"
#include "support/sample_problem.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define BITS "sequence 3 of 0..1; "
#define TEXT "sequence 1 of ' '..'~'; "
#define MAP "paths 2 by 2; move right, knight; "
#define GRAPH "graph 3 of 0..1; edge (1, 2); "
#define ROUTES "paths 3; edge (1, 2); "
#define GRID "board 2 by 2 of 0..1; "

static bool run_model(ways_context *ctx, const char *written) {
    sample_problem opened;
    uint64_t count;
    const char *input = strstr(written, "a[2]") || strstr(written, "a[1, 2]") ? "1 2"
                        : strstr(written, "input s as text")                  ? "012"
                                                                              : "";
    bool ok = sample_open(ctx, &opened, written, "", input);
    if (ok)
        problem_warn(ctx, opened.question);
    ok = ok && brute_force(ctx, opened.question, NULL, NULL, &count);
    sample_close(ctx, &opened);
    return ok;
}

/* `marked` is a model of one line with an `@` before the character that the caret belongs under. */
static void unmark(const char *marked, char model_text[200], char place_text[32]) {
    int before = (int)strcspn(marked, "@");
    snprintf(model_text, 200, "%.*s%s", before, marked, marked + before + (marked[before] == '@'));
    snprintf(place_text, 32, "model:1:%d: ", before + 1);
}

static void an_error_shows_its_line_a_caret_and_a_hint(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    assert_false(
        run_model(ctx, "sequence 2 of 가, green\r\nforbid x[i] == 가 and x[i+1] == gren # typo\r\n"));
    assert_string_equal(ctx->message, "model:2:32: error: `gren` has no value\n"
                                      "  forbid x[i] == 가 and x[i+1] == gren # typo\n"
                                      "                                  ^~~~\n"
                                      "hint: did you mean `green`?\n");
    context_end(ctx);
}

static const char *const errors[][2] = {
    {"@", "does not say what to count"},
    {BITS "@forbit \"11\"", "did you mean `forbid`?"},
    {BITS "@k = 3", "`let`"},
    {BITS "@and x[1]", "goes on only"},
    {BITS "@board 2 by 2", "already says"},
    {BITS "forbid @“11”", "straight quotes"},
    {BITS "forbid x[1] @≤ 1", "`<=`"},
    {BITS "forbid x[1] @&& x[2]", "`and`"},
    {BITS "forbid @\xFF", "UTF-8"},
    {BITS "forbid @\"11", "never closed"},
    {BITS "forbid @(x[1] == 1", "never closed"},
    {BITS "forbid x[1]@)", "closes nothing"},
    {BITS "forbid x[1] == @'ab'", "exactly one character"},
    {BITS "forbid x[i] @= 1", "`==`"},
    {BITS "forbid x[i] ==@", "expected a value"},
    {BITS "forbid x[1] @an x[2]", "did you mean `and`?"},
    {BITS "forbid x[@2i]", "2 * n"},
    {BITS "forbid x[1] > @0.5", "takes only integers"},
    {BITS "forbid @9223372036854775808", "too large"},
    {BITS "mod @1,000,000,007", "write 1_000_000_007 for one number"},
    {BITS "mod 998@,244,353", "grouped with `_`"},
    {"sequence 2 of 1..@10,000", "write 10_000"},
    {"sequence 2 of @1,000..2,000", "write 1_000"},
    {"sequence 2 of 1..@100,050", "write 100_050"},
    {"sequence 2 of 0,1000,@250,000", "write 250_000"},
    {BITS "forbid sum(x) in {@1,000}", "write 1_000"},
    {BITS "forbid sum(x) in {-@2,050, 7}", "write 2_050"},
    {BITS "forbid sum(x) > min(5, @1,000)", "write 1_000"},
    {"input a[@1,000]; sequence 1 of 0..1", "write 1_000"},
    {BITS "forbid \"@\\d\"", "write [0-9]"},
    {BITS "forbid \"[@[:digit:]]\"", "write [0-9]"},
    {BITS "forbid \"@(?:01)\"", "plain (...)"},
    {BITS "mod @2^63 - 0", "overflow"},
    {BITS "mod @2^62 * 2 - 1", "overflow"},
    {BITS "mod @0", "modulus"},
    {BITS "mod 2; @mod 3", "already has"},
    {BITS "forbid x[@0]", "from 1"},
    {BITS "wrap; forbid sum(x[@-1..2])", "from 1"},
    {BITS "forbid x[1 + @x[1]]", "index of `x` cannot depend"},
    {BITS "forbid @x[1, 1]", "one index"},
    {BITS "forbid x[@j]", "no column"},
    {BITS "forbid @X[1]", "did you mean `x`?"},
    {BITS "forbid @x[1..2] == 1", "is a slice"},
    {BITS "forbid x[1] == @1..2", "is a range"},
    {BITS "forbid 1 in @x", "count(V, SLICE)"},
    {BITS "forbid x[1] in {@(1, 2)}", "left side"},
    {BITS "forbid 0 < x[1] @in 1..2", "does not chain"},
    {BITS "forbid @cont(1)", "did you mean `count`?"},
    {BITS "forbid sum(@x[1])", "needs a slice"},
    {BITS "forbid count(@\"11\")", "matches"},
    {BITS "forbid contains(@\"11\")", "input word"},
    {BITS "forbid @number(x, 2) + 1", "compare it with a constant"},
    {BITS "forbid number(x, 2) == @x[1]", "cannot depend on the cells"},
    {BITS "forbid x == @1", "not an input word"},
    {BITS "forbid \"1@{2\"", "expected a `}`"},
    {BITS "forbid \"<@i>\"", "cannot use `i`"},
    {BITS "forbid x[k] for @i in 1..2", "cannot be `i`"},
    {BITS "forbid x[k] for k in 1..@i", "cannot use `i`"},
    {BITS "forbid x[k] for k in @3", "needs a range"},
    {BITS "@blocked at (1, 1)", "`sequence` model has no"},
    {BITS "require @4 / x[i]", "division by zero"},
    {BITS "require x[@1 / (i - 2)] >= 0", "division by zero"},
    {BITS "require @2 ^ (x[1] - 1)", "negative power"},
    {BITS "require @min(x[1..i-1]) >= 0", "empty slice"},
    {BITS "input a[2]; require @a[i]", "1..2"},
    {BITS "input a[2]; require @a[1, 1]", "one index"},
    {BITS "input a[2]; require (1, 2) in @a", "no pairs"},
    {BITS "input s as text; require @x <= s", "`2`, which is not a symbol"},
    {BITS "input b[k], @k", "before it has been read"},
    {BITS "input k; let @k = 1", "already declared"},
    {BITS "input t cases, @u cases", "do not nest"},
    {BITS "input @s of \"ab\"", "need a size"},
    {BITS "let a = b; let b = @a", "in terms of itself"},
    {"input s as text; sequence 2 of 0..2; require @x <= s", "equal lengths"},
    {BITS "require total(x[i] @if i > 1)", "`A if CONDITION else B`"},
    {BITS "require x[i] @if i > 1", "`forbid CONDITION and"},
    {BITS "require sum(x[k] for k in 1..3 if @x[k] > 0)", "put the condition in the term"},
    {BITS "require sum(k for k in 1..3 if k > 1 @for m in 1..2)", "after all the `for`s"},
    {BITS "forbid x[k] for k in 1..3 if @i > 1", "cannot use `i`"},
    {BITS "require total(x[k] @for k in 1..3)", "takes no `for`"},
    {BITS "require @all(x[i])", "needs a `for`"},
    {BITS "require sum(1@, 2 for k in 1..3)", "expected `for`"},
    {BITS "input a[2]; forbid b == c for b, c in @a", "need a table"},
    {BITS "input a[1, 2]; forbid b for b, c, d in @a", "fewer columns"},
    {BITS "input a[2]; require count((1, 2), @a)", "no pairs"},
    {BITS "let h[@k] = 1", "`let h[i] = ...`"},
    {BITS "let @h[0] = 1", "no general line"},
    {BITS "let h[i] = 1; let @h[i] = 2", "already declared"},
    {BITS "input h; let @h[i] = 2", "already declared"},
    {BITS "let h[0] = 1; let @h[0] = 2; let h[i] = 3", "already defined"},
    {BITS "let @h[i] = h[i-1]", "starting value"},
    {BITS "let h[3] = 0; let h[i] = @h[i+1]", "only at earlier places"},
    {BITS "wrap; let h[i] = @h[i-1]", "does not wrap"},
    {BITS "let h[i] = x[i]; require max(@h[1..2])", "no range"},
    {BITS "let h[i] = x[i]; require x[@h[i]]", "counts as a cell"},
    {BITS "let a = b + x[1]; let b = @a", "in terms of itself"},
    {BITS "let p = @0.5", "only integers"},
    {BITS "weight 1 if x[i] > @0.5 else 2", "only integers"},
    {BITS "weight @0.5 % 2", "only integers"},
    {BITS "weight floor(@0.5)", "only integers"},
    {BITS "weight @.5", "like 0.5"},
    {BITS "weight gcd(@number(x, 2), 2)", "of any length"},
    {BITS "let m = @0.5 * sum(x); require m > 0", "only integers"},
    {BITS "input p[0] as fraction; require @sum(p)", "only integers"},
    {BITS "input p[0] as fraction; weight 1 in @p", "holds fractions"},
    {BITS "maximize @x[i]", "total(x[i])"},
    {BITS "maximise sum(x); @average 1", "already has a goal"},
    {BITS "otherwise 1; @otherwise \"NO\"", "already has"},
    {BITS "mod 7; @digits 2", "do not go together"},
    {BITS "digits @-1", "from 0"},
    {"sequence 1 of \"e@\xCC\x81\"", "NFC"},
    {"sequence @n of 0..1", "n=VALUE"},
    {"sequence @1 - 2 of 0..1", "negative"},
    {"sequence 1 of 0..5, @3", "`3` is listed twice"},
    {"sequence 1 of a, @\"ba\"", "`a` is listed twice"},
    {"sequence 1 of red, @red", "twice"},
    {"let k = 2; sequence 1 of 0, @k", "both a symbol and a parameter"},
    {"sequence 1 of a, b; require x[1] < @b", "named symbol"},
    {"sequence 1 of \"ab\"; require x[1] < @b", "the symbol 'b'"},
    {"sequence 2 of a, b; require @x[1] < x[2]", "named symbol"},
    {"sequence 2 of a, 1; require @sum(x)", "named symbol"},
    {"sequence 2 of 9e18, 0; require @sum(x) >= 0", "overflow"},
    {"board 2 by 2@", "fill the board"},
    {"board 2 @x 2", "`by`"},
    {GRID "wrap@", "`wrap i`"},
    {GRID "forbid @\"11\"", "only for sequences"},
    {GRID "forbid @x[i]", "two indices"},
    {GRID "blocked where @x[i, j]", "cannot depend on the cells"},
    {GRID "blocked @on \"#\"", "needs a map"},
    {GRID "blocked at (k, 1) @for k in 1..2", "take a `for`"},
    {GRID "input a[1, 2]; blocked @on \"1\"", "outside the map"},
    {GRID "input b[0, 0], c[0, 0]; blocked @on \"1\"", "could mean"},
    {"board 2 by 2 @of 0..1; tile 1 by 1", "already holds tiles"},
    {"board 2 by 2; piece p attacks @kinght", "did you mean `knight`?"},
    {"board 2 by 2; piece p attacks king; @tile 1 by 1", "not both"},
    {"board 2 by 2; piece @empty attacks king", "twice"},
    {"board 2 by 2; tile \"#@x\"", "no part of a drawing"},
    {"board 2 by 2; tile @\"..\"", "no cell"},
    {"board 2 by 2; tile 1 by @0", "at least one cell"},
    {"board 2 by 2; tile 1 by 2 @fixd", "did you mean `fixed`?"},
    {"board 2 by 2; tile big = 2 by 2; require count(@bgi)", "did you mean `big`?"},
    {"board 2 by 2; tile d = 1 by 2; require @x[1, 1] == d", "only count tiles"},
    {"paths 2 by 2; move @rigth", "did you mean `right`?"},
    {"paths 2 by 2; start @(1, 1)", "`at (r, c)`"},
    {MAP "move @lefft", "did you mean `left`?"},
    {MAP "move @knigt", "did you mean `knight`?"},
    {MAP "move @rook", "`slide rook`"},
    {MAP "move (@di, 1)", "only in its `where`"},
    {MAP "move right where @steps() < 3", "the whole route"},
    {MAP "require @x[i, j] == 1", "`di`, `dj`"},
    {MAP "require @count(1) > 0", "places(CONDITION)"},
    {MAP "require @steps < 3", "is steps()"},
    {MAP "minimize @di", "total(di)"},
    {MAP "steps @<= 3", "`steps 0..K`"},
    {MAP "steps 1@, 2", "`steps A..B`"},
    {MAP "steps @i", "cannot use `i`"},
    {MAP "steps 1; @steps 2", "already has `steps`"},
    {MAP "@edge (1, 2)", "`paths N`"},
    {BITS "require @steps() > 1", "belongs with `paths`"},
    {"paths@", "`paths R by C`, `paths N`"},
    {"paths 3 @3", "a map is `paths R by C`"},
    {"paths 3 @both ways", "follows the edges"},
    {"graph @of 0..1", "the number of vertices"},
    {"graph total(@v); choose edges", "cannot depend on the vertices"},
    {"graph @total(u) of 0..1", "cannot depend on the cells"},
    {GRAPH "require x[@places(e > 1)]", "cannot depend on the cells"},
    {"graph @g of 0..1", "as graph`"},
    {GRAPH "require x[@i] == 1", "`v` is a vertex"},
    {GRAPH "require @x[u, v] == 1", "x[u] and x[v]"},
    {GRAPH "require sum(@around()) == 1", "around(v)"},
    {GRAPH "require sum(@x[v]) == 1", "around(v)"},
    {GRAPH "require x[v] for @v in 1..2", "without a `for`"},
    {GRAPH "require @\"01\"", "only for sequences"},
    {GRAPH "maximize @x[u]", "total(x[u])"},
    {GRAPH "let h[v] = x[@u]", "belong to an edge"},
    {GRAPH "input @e", "cannot be called `e`"},
    {GRAPH "@wrap", "shaped by `edges`"},
    {GRAPH "@start at 1", "belongs with `paths N`"},
    {GRAPH "edge @1, 2", "two ends in brackets"},
    {GRAPH "edge (1, @4)", "the vertices are 1..3"},
    {GRAPH "edge (@u, 1)", "cannot use `u`"},
    {GRAPH "edge (1, 2) @both ways", "is for routes"},
    {GRAPH "edges@", "`edges road`"},
    {GRAPH "edges @road", "an input table"},
    {GRAPH "input a[1, 2]; require vertices(@a)", "needs a graph file"},
    {ROUTES "@move right", "go along the `edges`"},
    {ROUTES "start @on \"S\"", "`at VERTEX`"},
    {ROUTES "start at @(1, 1)", "is a pair"},
    {ROUTES "start at @0", "written \"0\""},
    {ROUTES "start at @Rome", "in double quotes"},
    {ROUTES "start at @\"Rome\"", "are called 1, 2, 3"},
    {ROUTES "start where @u == 1", "cannot use `u`"},
    {"input a[1, 2]; graph @a of 0..1", "`edges a`"},
    {"input a[1, 2]; graph 1 of 0..1; @edges a", "names the vertex 2"},
    {"input @g[3] as graph; graph g of 0..1", "its own sizes"},
    {"input t cases, @g as graph; graph g of 0..1", "part of a case"},
    {"input g as graph; paths g; @edges g both ways", "put `both ways` there"},
    {"input g as graph; sequence @g of 0..1", "vertices(NAME)"},
    {"input g as graph, @k; graph g of 1..k", "takes the rest of the input"},
};

static void each_fault_is_named_at_its_place(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(errors); k++) {
        char written[200], place_text[32];
        unmark(errors[k][0], written, place_text);
        if (run_model(ctx, written) || !strstr(ctx->message, place_text))
            test_abandon("%s\n%s", errors[k][0], ctx->message);
        assert_failure(ctx, WAYS_INVALID, errors[k][1]);
    }
    context_end(ctx);
}

static void keep_warning(void *kept, const char *message) {
    text_add(kept, message);
}

static void only_likely_mistakes_get_warnings(void **state) {
    (void)state;
    static const char *const models[][2] = {
        {"sequence 2 of @5", "only one symbol"},
        {"@graph 2 of 0..1", "has no edges"},
        {GRAPH "forbid x[u] == @2", "no cell can hold `2`"},
        {GRAPH "forbid x[u] + x[v] == 2; require sum(around(v)) < 2", NULL},
        {BITS "forbid x[i] == @2", "no cell can hold `2`"},
        {BITS "forbid x[i] not in {0, @'a'}", "no cell can hold `a`"},
        {BITS "forbid count(@k) == 9 for k in 0..2", "no cell can hold `2`"},
        {BITS "forbid x[i] == @\"1\"", "single quotes"},
        {BITS "let @i = 1", "no expression can read"},
        {"let a = 7; sequence 1 of \"ab\"; forbid x[1] == @a", "this name is a parameter"},
        {"let n = 3; sequence n of 0, 1; forbid @x[n+1]", "nowhere"},
        {"let n = 3; sequence 2 * n of 0, 1; forbid @x[i] == x[i + 2*n]", "nowhere"},
        {"let n = 3; board 2 by n of 0, 1; forbid @x[i-1, j] == x[i+1, j]", "nowhere"},
        {"let n = 3; board n by 2 of 0, 1; forbid @sum(x[i..i+1, j..j+2])", "nowhere"},
        {"input m[0, 0] of \".*\"; board 0 by 0 of 0, 1; blocked @on \"#\"", "cannot hold `#`"},
        {"let n = 3; sequence n of 0, 1; forbid x[i] == x[i+100] or x[1e9] or x[n-50] == x[2*i]", NULL},
        {"let n = 3; sequence n of 0, 1; forbid x[n+1-k] for k in 0..n-3", NULL},
        {"let n = 1; sequence n of 1..n; forbid x[i] in 0..9 or x[i] == i + 5 or x[i] > 7", NULL},
        {BITS "let p = 1 / 2; weight @p", "rounded down"},
        {BITS "let p = 1 / 2; weight floor(p) + x[p + 1]", NULL},
        {BITS "maximize total(x[i] == @2)", "no cell can hold `2`"},
        {BITS "weight @x[i+3]", "nowhere"},
        {BITS "require any(x[k] == k for k in 1..9)", NULL},
        {BITS "input s as text; forbid @contains(s)", "holds `2`"},
        {BITS "wrap; forbid x[i+5]", NULL},
        {"sequence 1 of \"กัน\"", NULL},
        {"let n = 1; sequence n of 1..n; forbid x[1] == 2", NULL},
        {"let n = 2; sequence n of 1..n; forbid x[1] == @0", "no cell can hold"},
        {BITS "forbid x[k] for k in 3..4; forbid sum(x[5..i])", NULL},
        {"sequence 1 of 1..@2,500", "write 2_500"},
        {"sequence 1 of @1,200,300", "write 1_200_300"},
        {"sequence 1 of @100,010,001, 7", "several numbers"},
        {BITS "forbid sum(x) in {@1,500..1,600}", "write 1_500"},
        {BITS "forbid sum(x) > min(7, @1,500)", "write 1_500"},
        {"sequence 1 of 0,100; forbid x[1] + 0 in {1,2,100} or x[1] > min(2-1,100)", NULL},
        {"sequence 1 of 100,200,300; forbid x[1] in {100,200} or (1, x[1]) in {(1,200)}", NULL},
        {"sequence 1 of 000,001,010,100; forbid x[1] + 0 in {1, 000}", NULL},
        {TEXT "forbid \"@\\d\"", "write [0-9]"},
        {TEXT "forbid \"[a@\\w]\"", "write [a-zA-Z0-9]"},
        {TEXT "forbid \"@\\s\"", "write <' '>"},
        {TEXT "forbid \"@\\D\"", "write [^0-9]"},
        {TEXT "forbid \"@\\ba\"", "word boundaries"},
        {TEXT "forbid matches(\"(.)@\\1\") > 0", "back-references"},
        {TEXT "forbid \"a+@?b\"", "not lazy"},
        {TEXT "forbid \"a*@?b\"", "not lazy"},
        {TEXT "forbid \"a?@?b\"", "not lazy"},
        {TEXT "forbid \"a{2}@?b\"", "not lazy"},
        {TEXT "forbid \"a+@+\"", "possessive"},
        {TEXT "forbid \"[@[:digit:]]\"", "write [0-9]"},
        {TEXT "forbid \"@[:upper:]\"", "write [A-Z]"},
        {TEXT "forbid \"[a@ ]\"", "write <' '>"},
        {TEXT "forbid \"a@ b\"", "write <' '>"},
        {TEXT "forbid \"(a+)?(b{2})+\\?\\\\d[+?:]<' '>\\ a{1, 2}b{1, }\\[:digit:\\]\"", NULL},
        {BITS "forbid \"[0 1] 1\"", NULL},
    };
    CONTEXT_BEGIN();
    text kept = {.ctx = ctx};
    ctx->on_warning = keep_warning;
    ctx->warning_user = &kept;
    for (size_t k = 0; k < COUNT_OF(models); k++) {
        char written[200], place_text[32];
        unmark(models[k][0], written, place_text);
        text_clear(&kept);
        assert_done(ctx, run_model(ctx, written));
        const char *said = text_string(&kept);
        if (models[k][1] ? !strstr(said, models[k][1]) || !strstr(said, place_text) : *said)
            test_abandon("%s\n%s", models[k][0], said);
    }
    text_free(&kept);
    context_end(ctx);
}

#define EDGES "input n, m, e[m, 2]; sequence n of 0..1; "
#define LIST_OF_3 "input a[3]; sequence 3 of 0..1; "
#define COINS "input c[2]; paths 2 by 5; "

static void input_that_is_passed_over_gets_a_warning(void **state) {
    (void)state;
    static const char *const runs[][3] = {
        {EDGES "forbid x[e[k, 1]] + x[@e[k, 2]] == 2 for k in 1..m", "3 2  1 2  2 0", "cell 0"},
        {EDGES "forbid x[@e[k, 1] + 1] for k in 1..m", "3 1  3 1", "cell 4"},
        {EDGES "forbid sum(x[@e[k, 1]..e[k, 2]]) for k in 1..m", "3 1  0 2", "counts from 0"},
        {EDGES "forbid x[@v] for k in 1..m for v in e[k, 1]..e[k, 2]", "3 1  2 4", "cell 4"},
        {EDGES "require (x[i], x[i+1]) in @e", "3 1  1 2", "pair with 2"},
        {EDGES "forbid x[e[k, 1]] + x[e[k, 2]] == 2 for k in 1..m", "3 2  1 2  2 3", NULL},
        {EDGES "forbid sum(x[e[k, 1]..e[k, 2]]) for k in 1..m", "3 1  4 3", NULL},
        {EDGES "forbid x[n-1] + x[n]; forbid x[i] + x[i+m]; require (x[i], x[i+1]) in e", "1 1  0 1", NULL},
        {EDGES "maximize sum(x[a] != x[@b] for a, b in e)", "3 2  1 2  2 0", "cell 0"},
        {EDGES "weight x[@a] for a in e", "3 1  4 1", "cell 4"},
        {EDGES "require sum(x[a+k] for a in e for k in 0..1) > x[i]", "3 1  2 0", NULL},
        {LIST_OF_3 "require x[i] == x[@a[i]]", "1 2 0", "cell 0"},
        {LIST_OF_3 "forbid i in @a and x[i]", "1 2 4", "cell 4"},
        {LIST_OF_3 "forbid i == @a[k] and x[i] for k in 1..3", "1 2 0", "cell 0"},
        {LIST_OF_3 "require a[i] == 0 or x[i] == x[a[i]]; forbid x[a[i]] and a[i] > 0", "0 1 1", NULL},
        {LIST_OF_3 "forbid x[i + a[i]]; forbid x[i] in a", "1 2 9", NULL},
        {LIST_OF_3 "wrap; forbid x[a[i]]", "0 1 2", NULL},
        {"input k; let last = k; sequence 3 of 0..1; forbid x[@last]", "0", "cell 0"},
        {"input r, c; board 2 by 3 of 0..1; blocked at (r, @c)", "2 4", "column 4"},
        {"input r, c; paths 2 by 3; start at (@r, c)", "0 1", "row 0"},
        {"input r, c; paths 2 by 3; end at (r, c); blocked at (r, c)", "2 3", NULL},
        {"input h[2, 2]; paths 2 by 3; blocked where (i, j) in @h", "1 3  3 1", "row 3"},
        {COINS "move right at (1, @c[k]) for k in 1..2", "1 6", "column 6"},
        {COINS "blocked where j - 1 in c", "0 4", NULL},
        {COINS "@move (0, c[k]) for k in 1..2", "2 2", "(0, 2) is given twice"},
        {COINS "@move (0, c[k]) for k in 1..2", "2 0", "goes nowhere"},
        {COINS "@move down, (0, c[i])", "2 0", "(0, 0) from (2, 1)"},
        {COINS "move down; @move (1, c[i])", "0 1", "(1, 0) from (1, 1) is given twice"},
        {COINS "@move right at (1, c[k]) for k in 1..2", "3 3", "from (1, 3) is given twice"},
        {COINS "@move right where j == c[k] for k in 1..2", "3 3", "from (1, 3) is given twice"},
        {"paths 2 by 5; @move (0, k / 2) for k in 2..3", "", "given twice"},
        {"paths 2 by 5; @slide (0, k) for k in 0..1", "", "goes nowhere"},
        {COINS "move down, (0, c[k]) for k in 1..2", "1 2", NULL},
        {COINS "move down, (0, c[i])", "2 2", NULL},
        {COINS "move (0, c[k]) where c[k] > 0 for k in 1..2", "0 2", NULL},
        {COINS "move (0, c[k]) where j == k for k in 1..2", "2 2", NULL},
        {COINS "move right at (1, c[k]) for k in 1..2; move down, down", "1 2", NULL},
        {"input a[2, 2]; paths 2 by 2; move (0, a[i, j]), (a[i, j], 0)", "1 0  1 0", NULL},
        {"input a[3]; paths 1 by 3; move (0, a[j])", "1 1 0", NULL},
    };
    CONTEXT_BEGIN();
    text kept = {.ctx = ctx};
    ctx->on_warning = keep_warning;
    ctx->warning_user = &kept;
    for (size_t k = 0; k < COUNT_OF(runs); k++) {
        char written[200], place_text[32];
        sample_problem opened;
        unmark(runs[k][0], written, place_text);
        text_clear(&kept);
        assert_done(ctx, sample_open(ctx, &opened, written, "", runs[k][1]));
        problem_warn(ctx, opened.question);
        sample_close(ctx, &opened);
        const char *said = text_string(&kept);
        if (runs[k][2] ? !strstr(said, runs[k][2]) || !strstr(said, place_text) : *said)
            test_abandon("%s\n%s", runs[k][0], said);
    }
    text_free(&kept);
    context_end(ctx);
}

/* The model is head, `opening` so many times, middle, and `closing` as many times. */
typedef struct {
    const char *head, *opening, *middle, *closing;
    int allowed, refused;
    const char *message;
} growing_model;

static const growing_model growing[] = {
    {BITS "require ", "(", "1", ")", MOST_BRACKETS, MOST_BRACKETS + 1, "nested"},
    {BITS "require ", "count(", "1", ")", MOST_BRACKETS, 100000, "nested"},
    {BITS "require ", "not ", "1", "", MOST_BRACKETS, 100000, "nested"},
    {BITS "require ", "-", "i", "", MOST_BRACKETS, 100000, "nested"},
    {BITS "require ", "1^", "1", "", MOST_BRACKETS, 100000, "nested"},
    {BITS "require ", "x[i]+", "1", "", MOST_HEIGHT - 2, MOST_HEIGHT, "operations deep"},
    {BITS "require ", "(0 <= ", "i", " <= 1)", 10, 100, "terms"},
    {BITS "require 1", " for k in 1..1", "", "", MOST_LOOPS, MOST_LOOPS + 1, "at most 8"},
    {BITS, "forbid x[1] == x[2] == 2\n", "", "", 20000, MOST_MODEL_BYTES / 20, "4 MiB"},
    {"sequence 0 of 1..1", "0", "", "", 6, 18, "symbols"},
    {BITS "require 1 for k in 1..1", "0", " for m in 1..0", "", 4, 18, "repeat"},
};

static bool run_grown(ways_context *ctx, const growing_model *shape, int times) {
    text written = {.ctx = ctx};
    text_add(&written, shape->head);
    for (int k = 0; k < times; k++)
        text_add(&written, shape->opening);
    text_add(&written, shape->middle);
    for (int k = 0; k < times; k++)
        text_add(&written, shape->closing);
    bool ok = run_model(ctx, text_string(&written));
    text_free(&written);
    return ok;
}

/* Returns the shape that went wrong, if any: cmocka cannot fail a test from another thread. */
static void *try_limits(void *context) {
    ways_context *ctx = context;
    for (const growing_model *shape = growing; shape < growing + COUNT_OF(growing); shape++) {
        if (!run_grown(ctx, shape, shape->allowed) || run_grown(ctx, shape, shape->refused) ||
            ctx->status != WAYS_LIMIT || !strstr(ctx->message, shape->message))
            return (void *)shape;
        context_recover(ctx);
    }
    return NULL;
}

static void the_limits_hold_on_a_small_stack(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    pthread_attr_t attributes;
    pthread_t thread;
    void *wrong = NULL;
    assert_int_equal(pthread_attr_init(&attributes) || pthread_attr_setstacksize(&attributes, 1 << 20) ||
                         pthread_create(&thread, &attributes, try_limits, ctx) ||
                         pthread_join(thread, &wrong),
                     0);
    pthread_attr_destroy(&attributes);
    if (wrong)
        test_abandon("repeating %s: %s", ((const growing_model *)wrong)->opening, ctx->message);
    context_end(ctx);
}

static void a_long_chain_of_lets_is_evaluated_once_each(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    text written = {.ctx = ctx};
    text_add(&written, "input a[p1]; sequence p1 of 0, 1\n");
    for (int k = 1; k < MOST_PARAMETERS - 1; k++)
        text_format(&written, "let p%d = 2 * p%d - p%d\n", k, k + 1, k + 1);
    text_format(&written, "let p%d = 2\n", MOST_PARAMETERS - 1);
    sample_problem opened;
    assert_done(ctx, sample_open(ctx, &opened, text_string(&written), "", "5 6"));
    assert_int_equal(opened.question->rows, 2);
    sample_close(ctx, &opened);
    text_add(&written, "let one_more = 1");
    assert_false(run_model(ctx, text_string(&written)));
    assert_failure(ctx, WAYS_LIMIT, "parameters");
    assert_false(run_model(ctx, "board 1e18 by 1e18; tile 1e9 by 1e9"));
    assert_failure(ctx, WAYS_LIMIT, "cells in all");
    text_free(&written);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_error_shows_its_line_a_caret_and_a_hint),
                                       cmocka_unit_test(each_fault_is_named_at_its_place),
                                       cmocka_unit_test(only_likely_mistakes_get_warnings),
                                       cmocka_unit_test(input_that_is_passed_over_gets_a_warning),
                                       cmocka_unit_test(the_limits_hold_on_a_small_stack),
                                       cmocka_unit_test(a_long_chain_of_lets_is_evaluated_once_each)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
