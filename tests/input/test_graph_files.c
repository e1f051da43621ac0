/* Graph files: what each format gives, the names of the vertices, and every fault with its line. */
#include "support/sample_problem.h"

#include <inttypes.h>
#include <string.h>

#define READS "input g as graph; graph g of 0, 1"

/* The names in order, and then each row, with `?` for a hole. */
static void describe(const problem *question, text *out) {
    const array *edges = problem_edges(question);
    text_clear(out);
    for (int64_t vertex = 1; vertex <= question->rows; vertex++) {
        problem_write_vertex(question, vertex, out);
        text_add(out, " ");
    }
    for (int64_t row = 1; row <= edges->rows; row++)
        for (int64_t column = 1; column <= array_row_length(edges, row); column++) {
            text_add(out, column == 1 ? "|" : " ");
            if (array_has(edges, row, column))
                text_format(out, "%" PRId64, array_at(edges, row, column).number);
            else
                text_add(out, "?");
        }
}

static void keep_warning(void *kept, const char *message) {
    text_add(kept, message);
}

/* `warning` is a part of the one that is due, or NULL. */
static void assert_reads(ways_context *ctx, const char *file, const char *expected, const char *warning) {
    sample_problem opened;
    text found = {.ctx = ctx}, said = {.ctx = ctx};
    ctx->on_warning = keep_warning;
    ctx->warning_user = &said;
    if (!sample_open(ctx, &opened, READS, NULL, file))
        test_abandon("%s\n%s", file, ctx->message);
    ctx->on_warning = NULL;
    ctx->warning_user = NULL;
    describe(opened.question, &found);
    if (strcmp(text_string(&found), expected) != 0 ||
        (warning ? !strstr(text_string(&said), warning) : said.count))
        test_abandon("%s\ngave %s\nnot  %s\n%s", file, text_string(&found), expected, text_string(&said));
    sample_close(ctx, &opened);
    text_free(&found);
    text_free(&said);
}

static void each_format_gives_its_edges(void **state) {
    (void)state;
    static const char *const files[][3] = {
        {"b a\na c\nd", "b a c d |1 2|2 3"},
        {"z\n10 b\nb 10\nb b\n", "z 10 b |2 3|3 2|3 3"},
        {"30 -1\n  7\t30 \r\n\n9\r", "-1 7 9 30 |4 1|2 4"},
        {"9223372036854775807 5\n5 1000000000000\n", "5 1000000000000 9223372036854775807 |3 1|1 2"},
        {"010 002\n002 1.0\n", "1.0 002 010 |3 2|2 1"},
        {"1_2 12\n12 1e1\n", "1_2 12 1e1 |1 2|2 3"},
        {"# a, b\n% c\na b # d; e\n\"#\" b\n5 6#7\n", "a b # 5 6 |1 2|3 2|4 5"},
        {"New York , \"a, \"\"b\"\"\"\nLos Angeles,,\n",
         "\"New York\" \"a, \"\"b\"\"\" \"Los Angeles\" |1 2"},
        {"Doe, J;Roe, R;4\n;;\n", "\"Doe, J\" \"Roe, R\" |1 2 4"},
        {"a b\tc\t5\nc\td\t6\n1 2\t7\n", "\"a b\" c d 1 2 |1 2 5|2 3 6|4 5 7"},
        {"\xEF\xBB\xBFsep=;\r\n\"# note\";\r\na;b\r\n\x1A", "a b |1 2"},
        {"a\xC2\xA0\xC3\xA9\n", "a \xC3\xA9 |1 2"},
        {"1 2 0,5\n2 3 4.0\n3 1 x -2 y\n", "1 2 3 |1 2|2 3 4|3 1 ? -2"},
        {"a,b,\"1,500\"\nb,c,\"1,5\"\n", "a b c |1 2 1500|2 3"},
        {"a b {}\nb c {'k': {'weight': 1}, 's': \"}'\", 'weight': 4}\n", "a b c |1 2|2 3 4"},
        {"a,b,{'weight': np.float64(2.0), 'k': 1}\n", "a b |1 2 2"},
        {"(0, 0) (0, 1) {}\n", "\"(0, 0)\" \"(0, 1)\" |1 2"},
        {"a \"b, c\"\n", "a \"b, c\" |1 2"},
        {"Paris (Texas),Rome\n", "\"Paris (Texas)\" Rome |1 2"},
        {"graph a {}\nc p\n", "graph a c p |1 2|3 4"},
        /* Headers, and what only looks like one. */
        {"Roads\nFromNodeId,to_node\na,b\nFromNodeId,to_node\nb,c\n", "a b c |1 2|2 3"},
        {"source,target\n", ""},
        {"i j\n2 1\n1 2\n", "1 2 |2 1|1 2"},
        {"City A,City B\nRome,Oslo\n", "Rome Oslo |1 2"},
        {"who whom miles\na b 4\n", "a b |1 2 4"},
        {"from,to,weight\nto,be,1\n", "to be |1 2 1"},
        {"v1 v2\nv3 v4\n", "v1 v2 v3 v4 |1 2|3 4"},
        {"s t\n1 2\nt 1\n", "s t 1 2 |1 2|3 4|2 3"},
        {"2 2\n1 2\n2 3\n", "1 2 3 |2 2|1 2|2 3"},
        /* The numbered formats. */
        {"c x\nc\np edge 4 2\nn 1 5\ne 1 2\nc y\ne 3 1\n", "1 2 3 4 |1 2|3 1"},
        {"p col 0 0", ""},
        {"p sp 2 2\r\na 1 2 -7\r\na 2 1 3\r\n", "1 2 |1 2 -7|2 1 3"},
        {"p tw 3 1\n3\t2\n", "1 2 3 |3 2"},
        {"%%MatrixMarket matrix coordinate pattern symmetric\n%\n3 3 2\n2 1\n3 3\n", "1 2 3 |2 1|3 3"},
        {"%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 3.0000e+00\n", "1 2 |1 2 3"},
        {"DQc\n", "1 2 3 4 5 |1 3|2 4|1 5|4 5"},
        {">>graph6<<A_", "1 2 |1 2"},
        {"?\n", ""},
        {"Medici\n", "Medici "},
        {"Bw\na Bw\n", "Bw a |2 1"},
        /* Likely slips. */
        {"a-b\nb-c\n", "a-b b-c ", "has no edges"},
        {"My roads\na,b\n", "\"My roads\" a b |2 3", "if it is a title"},
        {"Rome a\nROME. b\n", "Rome a ROME. b |1 2|3 4", "2:1: warning: this is read as another vertex"},
    };
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(files); k++)
        assert_reads(ctx, files[k][0], files[k][1], files[k][2]);
    context_end(ctx);
}

static void each_fault_has_its_line(void **state) {
    (void)state;
    static const char *const files[][3] = {
        {"# nothing\n", ":2:1:", "ends before the graph"},
        {"3 2\n1 2\n2 3\n", ":1:1:", "`p tw 3 2`"},
        {"# n, m\n3,2\na,b\nc\n", ":2:1:", "`source,target`"},
        {"3 3 1\n1 2 5\n", ":1:1:", "3 vertices and 1 edge"},
        {"source target\nsource a\n", ":1:1:", "a header or an edge"},
        {"id,source,target\n1,a,b\n", ":1:4:", "columns 2 and 3"},
        {"a,b\n,c\n", ":2:1:", "a name is missing"},
        {"a b\n\"c d\n", ":2:1:", "not closed"},
        {"a b\n\"c\"d e\n", ":2:1:", "not closed"},
        {"0 1 {}\n1 2 {'weight': 4", ":2:5:", "not closed"},
        {"a b\nb c\nc,d\n", ":3:1:", "has commas"},
        {"a b\nb c\nNew York\tRome\n", ":3:1:", "has tabs"},
        {"a b\nb c\nSalt Lake City,Rome\n", ":3:1:", "has commas"},
        {"a,b\nb,c\nc a\n", ":3:1:", "has spaces"},
        {"1,2\n2,3\n3 4\n", ":3:1:", "has spaces"},
        {"a b\nC# d\n", ":2:1:", "may begin a comment"},
        {"Hall,Room #3\n", ":1:6:", "may begin a comment"},
        {"a,b\n#N/A,b\n", ":2:1:", "may begin a comment"},
        {"a -> b\n", ":1:3:", "has no `->`"},
        {"1 2\n3 01\n", ":2:3:", "one vertex or two"},
        {"a b\r\nb \xE9\r\n", ":2:3:", "save the file as UTF-8"},
        {"a b\x01\n", ":1:4:", "control character"},
        {"a e\xCC\x81\n", ":1:4:", "NFC"},
        {"p edge 3\n", ":1:9:", "expected a size"},
        {"c\np edge 3 2\ne 1 2\n", ":2:1:", "ends after 1"},
        {"p edge 3 2\ne 1 2\ne 2", ":3:4:", "ends too soon"},
        {"p edge 3 2\ne 1 2\ne 2 3\ne 1 3\n", ":4:1:", "one more"},
        {"p edge 3 3\ne 1 2\ne 2 3\ne 2 4\n", ":4:5:", "no vertex 4"},
        {"p tw 3 2\n1 2\n0 1\n", ":3:1:", "counts from 1"},
        {"p tw 3 1\n1 x\n", ":2:3:", "number of a vertex"},
        {"p sp 2 1\na 1 2\n", ":2:6:", "a FROM TO LENGTH"},
        {"p edge 2 1\na 1 2\n", ":2:1:", "expected `e`"},
        {"p tw 2 1\n1 2\np tw 2 1\n1 2\n", ":3:1:", "a second graph"},
        {"c sat\np cnf 2 1\n1 -2 0\n", ":2:1:", "kind of DIMACS"},
        {"e 1 2\ne 2 3\n", ":1:1:", "no line states the sizes"},
        {"%%MatrixMarket matrix array real general\n1 1\n0\n", ":1:1:", "coordinate form"},
        {"%%MatrixMarket matrix coordinate pattern general\n2 3 0\n", ":2:1:", "square"},
        {"%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2\n", ":3:4:", "ends too soon"},
        {"DQc\nDQc\n", ":2:1:", "several graphs"},
        {"IheA@GU\n", ":1:1:", "take 8 more characters"},
        {">>graph6<<A`\n", ":1:11:", "not valid graph6"},
        {":Fa@x^\n", ":1:1:", "sparse6"},
        {"&DI?AO?\n", ":1:1:", "digraph6"},
        {"<?xml version='1.0'?>\n<graphml>\n", ":1:1:", "GraphML"},
        {"<?xml version='1.0'?>\n<gexf>\n", ":1:1:", "GEXF"},
        {"Creator \"me\"\ngraph\n[\n", ":1:1:", "GML"},
        {"graph [\n", ":1:1:", "GML"},
        {"strict digraph \"\"\n{\n", ":1:1:", "DOT"},
        {"graph{a--b}", ":1:1:", "DOT"},
        {"% net\n*Vertices 2\n", ":2:1:", "Pajek"},
        {"{\"nodes\": []}", ":1:1:", "JSON"},
        {"```\na b\n```\n", ":1:1:", "Markdown"},
    };
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(files); k++) {
        sample_problem opened;
        if (sample_open(ctx, &opened, READS, NULL, files[k][0]) || !strstr(ctx->message, files[k][1]))
            test_abandon("%s\n%s", files[k][0], ctx->message);
        assert_failure(ctx, WAYS_INVALID, files[k][2]);
    }
    context_end(ctx);
}

/* Each model has a size that reads the graph. */
static void a_column_is_an_error_only_where_it_is_read(void **state) {
    (void)state;
    static const char file[] = "a b 1 road 5\nb c 0.5 2 6\nc a 3\n";
    static const struct {
        const char *read, *fault;
        int64_t number;
    } reads[] = {{"g[1, 5] + g[2, 4] + g[3, 3]", NULL, 10},
                 {"sum(g[1..2, 5]) + len(g) + vertices(g) + count((1, 2), g)", NULL, 18},
                 {"g[2, 3]", "line 2 of the graph has `0.5` in column 3", 0},
                 {"g[1, 4]", "line 1 of the graph has `road` in column 4", 0},
                 {"sum(g[1, 3..5])", "this reads", 0},
                 {"g[3, 5]", "line 3 of the graph has no column 5", 0},
                 {"g[4, 1]", "outside the table", 0},
                 {"sum(g)", "no integer", 0},
                 {"0 in g", "no integer", 0}};
    CONTEXT_BEGIN();
    text written = {.ctx = ctx};
    for (size_t k = 0; k < COUNT_OF(reads); k++) {
        sample_problem opened;
        text_clear(&written);
        text_format(&written, "input g as graph; sequence (%s) of 0, 1", reads[k].read);
        bool done = sample_open(ctx, &opened, text_string(&written), NULL, file);
        if (reads[k].fault) {
            assert_failure(ctx, WAYS_INVALID, reads[k].fault);
            continue;
        }
        assert_done(ctx, done);
        assert_int_equal(opened.question->rows, reads[k].number);
        sample_close(ctx, &opened);
    }
    text_free(&written);
    context_end(ctx);
}

static void a_place_may_be_a_name(void **state) {
    (void)state;
    static const struct {
        const char *start, *input, *fault;
        int64_t vertex;
    } places[] = {{"\"New York\"", "w z\nRome,New York\n", NULL, 2},
                  {"'a'", "w z\nb c\nc a\n", NULL, 3},
                  {"s", "R2 z\nR1 R2\n", NULL, 2},
                  {"w[1]", "w 20\n30 20\n10 30\n", NULL, 2},
                  {"\"0\"", "w z\n0 5\n", NULL, 1},
                  {"\"2\"", "w z\np tw 3 0\n", NULL, 2},
                  {"2", "w z\na b\n", NULL, 2},
                  {"2", "w z\n1 2\n", NULL, 2},
                  {"vertices(g)", "w z\n0 5\n", NULL, 2},
                  {"2", "w z\n0 2\n", "write \"2\"", 0},
                  {"k", "w z\n0 2\n", "`input k as text`", 0},
                  {"s", "Medicy z\nMedici Pazzi\n", "did you mean `Medici`?", 0},
                  {"\"7\"", "w z\n0 1\n2 3\n4 5\n", "are called 0, 1, ..., 5", 0}};
    CONTEXT_BEGIN();
    text written = {.ctx = ctx};
    for (size_t k = 0; k < COUNT_OF(places); k++) {
        sample_problem opened;
        int64_t vertex;
        text_clear(&written);
        text_format(&written, "input s as text, w[1] as text, g as graph; let k = 1; paths g; start at %s",
                    places[k].start);
        bool done = sample_open(ctx, &opened, text_string(&written), NULL, places[k].input);
        if (places[k].fault) {
            assert_failure(ctx, WAYS_INVALID, places[k].fault);
            continue;
        }
        assert_done(ctx, done && problem_integer(ctx, opened.question, opened.parsed->starts.at->row,
                                                 (scope){0}, &vertex));
        assert_int_equal(vertex, places[k].vertex);
        sample_close(ctx, &opened);
    }
    text_free(&written);
    context_end(ctx);
}

static void a_lack_of_memory_leaves_nothing_behind(void **state) {
    (void)state;
    static const char *const files[] = {"from,to\nRome,7,x,1\nOslo\nROME,Oslo\n", "1 2\n5 9\n", "1 9000\n",
                                        "p sp 2 1\na 1 2 3\n", "DQc\n"};
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(files); k++)
        for (int allowed = 1;; allowed++) {
            sample_problem opened;
            ctx->allocations_to_failure = allowed;
            bool done = sample_open(ctx, &opened, READS, NULL, files[k]) && context_ok(ctx);
            ctx->allocations_to_failure = 0;
            sample_close(ctx, &opened);
            assert_int_equal(ctx->memory_used, 0);
            if (done)
                break;
            assert_failure(ctx, WAYS_LIMIT, "memory");
        }
    context_end(ctx);
}

/* Plain lines are read by a loop of their own, and names that lie close together by a table. Quotes and wide
 * gaps take the general ways, and all must give the graph that was written. */
static void every_spelling_gives_the_same_graph(void **state) {
    (void)state;
    static const struct {
        const char *header, *before, *between, *after;
    } spellings[] = {{"source target\n", "", " ", "\n"},    {"source,target\r\n", "", ",", "\r\n"},
                     {"source\ttarget\n", "", "\t", " \n"}, {"source;target\n", "\"", "\";\"", "\"\r"},
                     {"p edge", "e ", " ", "\n"},           {"p edge", " e ", "  ", "\n"}};
    CONTEXT_BEGIN();
    text file = {.ctx = ctx}, expected = {.ctx = ctx};
    for (uint64_t round = 0; round < 40 * COUNT_OF(spellings); round++) {
        uint64_t seed = round / COUNT_OF(spellings);
        __typeof__(*spellings) how = spellings[round % COUNT_OF(spellings)];
        int64_t vertices = random_between(&seed, 1, 30), further = random_between(&seed, 0, 2);
        int64_t edges = vertices + random_between(&seed, 0, round < COUNT_OF(spellings) ? 40000 : 40);
        int64_t gap = (int64_t)1 << random_between(&seed, 0, 3) * 18, least = random_between(&seed, -1, 2);
        bool numbered = *how.header == 'p';
        gap = numbered ? 1 : gap;
        least = numbered ? 1 : least;
        text_clear(&file);
        text_clear(&expected);
        text_add(&file, how.header);
        if (numbered)
            text_format(&file, " %" PRId64 " %" PRId64 "\n", vertices, edges);
        for (int64_t k = 0; k < vertices; k++)
            text_format(&expected, "%" PRId64 " ", least + k * gap);
        for (int64_t k = 0; k < edges; k++) {
            int64_t from = k % vertices, to = random_between(&seed, 0, vertices - 1);
            text_format(&file, "%s%" PRId64 "%s%" PRId64, how.before, least + from * gap, how.between,
                        least + to * gap);
            text_format(&expected, "|%" PRId64 " %" PRId64, from + 1, to + 1);
            for (int64_t column = random_between(&seed, 0, 9999) % (edges / 2 + 1) == 0; column < further;
                 column++) {
                int64_t number = (int64_t)random_word(&seed) / ((int64_t)1 << random_between(&seed, 0, 62));
                text_format(&file, "%s%" PRId64, how.between, number);
                text_format(&expected, " %" PRId64, number);
            }
            text_add(&file, how.after);
        }
        assert_reads(ctx, text_string(&file), text_string(&expected), NULL);
    }
    text_free(&file);
    text_free(&expected);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_format_gives_its_edges),
                                       cmocka_unit_test(each_fault_has_its_line),
                                       cmocka_unit_test(a_column_is_an_error_only_where_it_is_read),
                                       cmocka_unit_test(a_place_may_be_a_name),
                                       cmocka_unit_test(a_lack_of_memory_leaves_nothing_behind),
                                       cmocka_unit_test(every_spelling_gives_the_same_graph)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
