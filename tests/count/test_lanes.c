/* The lanes against the plain sweep, on models put together from the usual parts of a task about best values.
 * Each pass that can serve a model is run on it, and not only the one that would be chosen. */
#include "count/count.h"
#include "count/lanes/carried/carried.h"
#include "count/lanes/counts/weights.h"
#include "count/lanes/passes.h"
#include "count/solve/independent.h"
#include "support/random_model.h"
#include "support/solving.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    TEXT_SIZE = 1 << 14,
    SINGLE = 0,
    DENSE,
    SWAPPED,
    SPARSE,
    KEPT,
    FEW,
    RANGE,
    NEIGHBOURS,
    CHOSEN,
    PASSES
};

/* The parts of one kind of model. Lists end with NULL. `a` may be negative, and `b` is from 1 to 6. */
typedef struct {
    const char *const *shapes, *const *rules, *const *goals;
    int64_t longest;
    int most_rules;
} model_kind;

#define PARTS(...)                                                                                           \
    (const char *const[]) {                                                                                  \
        __VA_ARGS__, NULL                                                                                    \
    }

static const model_kind LOCAL = {
    PARTS("sequence n of 0..1", "sequence n of 0..2", "sequence n of 0..2; wrap",
          "sequence n of 0..2; require x[i] == 0 or b[i] < 6"),
    PARTS("forbid x[i] == x[i+1]", "forbid x[i] + x[i+1] + x[i+2] == 3", "require x[1] == 1",
          "require x[i] < b[i]", "forbid x[i] == 1 and a[i] < 0 and x[i-1] == 1",
          "require sum(x[i..i+2]) <= b[i] + 1", "require x[i] < i",
          "forbid x[i] == 1 and x[i+d] == 1 and d < b[i] - 2 for d in 1..3", "require count(1) % 3 == 0",
          "forbid x[i] in {1, b[i]..5} and i % 3 == 0", "require x[i+1] / (b[i] - x[i]) < 2"),
    PARTS("total(a[i] * x[i])", "total(abs(a[i] - a[i-1]) if x[i] == x[i-1] else b[i])",
          "sum(x) - 2 * total(b[i] * x[i+1])", "total(a[i] * (x[i-1] - x[i])) - a[1] * x[1] + k",
          "places(x[i] * b[i] > x[i+2] + 1) + count(0, x[2..n])",
          "sum(a[t] * x[t] for t in 1..n if b[t] > 2)", "total(abs(a[i] - a[i - x[i]]))",
          "total(a[i] / b[i] * max(x[i-1..i]))", "total(a[i] * x[i]) * 0 + x[n]",
          "total(b[i] ^ x[i] - sum(b[1..i]) * x[i])"),
    600, 3};

static const model_kind BOARDS = {
    PARTS("board 2 by n of 0..1", "board 3 by n of 0..1; blocked where b[j] == i",
          "board 2 by n of 0..2; wrap i", "board n by n of 0..1"),
    PARTS("forbid x[i, j] + x[i, j+1] == 2", "forbid x[i, j] == x[i+1, j]",
          "forbid x[i, j] + x[i+1, j-1] > b[j] - i", "require total(b[j] * x[i, j]) <= k",
          "require x[1, j] <= b[j] - 1"),
    PARTS("total((a[j] + i) * x[i, j])", "total(a[j] * (x[i, j] != x[i, j+1])) + places(x[i, j] > x[i+1, j])",
          "total(a[j] * x[1, j]) - count(1)", "total(a[j] + i) + sum(x[1..1, 1..n])",
          "total(a[j] * x[i+1, j] * x[i, j+1])"),
    5, 2};

static const model_kind TOTALS = {
    PARTS("sequence n of 0..1", "sequence n of 0..2", "sequence n of -1..1"),
    PARTS("require total(b[i] * x[i]) <= k", "require total(b[i] * x[i]) == k",
          "forbid total(b[i] * x[i]) < k", "require total(a[i] * x[i]) <= a[1] + a[n]",
          "require total(a[i] * x[i]) > 0", "require sum(x) <= k / 3",
          "require k / 2 <= total((7 - b[i]) * x[i]) <= k", "require total(b[i] * x[i]) % 5 == k % 5",
          "forbid x[i] == x[i+1]",
          "require total(b[i] if x[i] == 1 else 0) == total(b[i] if x[i] == 0 else 0)", "require x[i] < b[i]",
          "require total(b[i] * x[i]) != k or count(1) == 2", "require places(x[i] < x[i+1]) <= 2"),
    PARTS("total(a[i] * x[i])", "total(b[i] * x[i]) + 3", "sum(x)", "abs(2 * total(b[i] * x[i]) - sum(b))",
          "total(a[i] * x[i]) - (total(b[i] * x[i]) - k) ^ 2", "max(total(b[i] * x[i]), count(0))",
          "2 * min(total(b[i] * x[i]) + k, total(b[i] * (1 - x[i]))) - sum(x)", "total(a[i - x[i]])",
          "60 / (total(b[i] * x[i]) - k)"),
    9, 3};

static const model_kind COPIES = {
    PARTS("sequence n of 0..k", "sequence n of 0..40", "sequence n of 0..7", "sequence n of -3..35",
          "sequence n of 0..k * 5"),
    PARTS("require total(b[i] * x[i]) <= 3 * k", "require total(b[i] * x[i]) == 5 * k",
          "require total(b[i] * x[i]) >= k",
          "require total(b[i] * x[i]) <= k and total((7 - b[i]) * x[i]) <= k",
          "require total((b[i] - 3) * x[i]) == k and x[i] < 9",
          "require total(b[i] * x[i]) == 2 * k and x[i] <= b[n + 1 - i] * 3",
          "require sum(x) == k and x[i] != b[i]"),
    PARTS("total(a[i] * x[i])", "sum(x)", "total(a[i] * x[i] + 9 * (x[i] > 0))", "total(b[i] * x[i] * x[i])",
          "total(abs(x[i] - 4 * b[i]))", "total(b[x[i] % n + 1])"),
    4, 1};

#define LAST "sequence n of 0..1; let v[0] = 0; let v[i] = a[i] if x[i] == 1 else v[i-1]"

static const model_kind CARRIED = {
    PARTS(LAST, LAST "; let v[-1] = 2",
          "sequence n of 0..1; let v[0] = 0; let v[i] = b[i] - 1 if x[i] == 1 else max(0, v[i-1] - 1)",
          "sequence n of 0..2; let v[1] = x[1]; let v[i] = min(v[i-1] + x[i] - 1, 4 + x[i-1])",
          "sequence n of 0..1; let v[0] = 1; let w[0] = 0; let w[i] = i if x[i] == 1 else w[i-1]; let v[i] = "
          "(v[i-1] + w[i]) % 3"),
    PARTS("forbid x[i] == 1 and a[i] <= v[i-1]", "forbid x[i] == 1 and a[i] + b[i] > v[i-1] and i > 2",
          "require x[i] == 0 or v[i-1] <= 0", "require v[i] >= v[i-2]", "require v[i] != b[i]",
          "require total(b[i] * x[i]) <= k", "forbid \"11\"", "require v[n] > 0",
          "forbid v[2] + x[1] == b[1]", "forbid x[i] == 1 and v[i-1] + 9223372036854775800 < a[i]"),
    PARTS("sum(x)", "total(b[i] * x[i])", "total(abs(a[i] - v[i-1]) * x[i])", "v[n] + count(1)",
          "total(v[i+1] - b[i])"),
    10, 2};

static const model_kind SUBSEQUENCES = {
    PARTS(LAST, "sequence n of 0..1; let v[0] = 0; let v[i] = a[i] * x[i] + (1 - x[i]) * v[i-1]",
          "sequence n of 0..2; let v[0] = k; let v[i] = v[i-1] if x[i] == 0 else a[i] + x[i] * b[i]",
          "sequence n of 0..2; let v[0] = 3; let v[i] = b[i] if x[i] == 1 else v[i-1]"),
    PARTS("forbid x[i] == 1 and a[i] <= v[i-1]", "forbid a[i] - b[i] >= v[i-1] and x[i] == 2",
          "forbid v[i-1] * b[i] > 9 and x[i] > 2", "require x[i] != 1 or v[i-1] + b[i] > a[i]",
          "forbid \"10*1.*1.1\"", "require x[i] > 0 or b[i] < 6", "require count(1) % 3 == 0",
          "forbid x[i] == 1 and v[i-1] + 9223372036854775800 < a[i]",
          "forbid x[i] == 1 and min(v[i-1], 5) > 6 / (b[i] - 1)"),
    PARTS("sum(x)", "total(b[i] * x[i] - 2)", "total(a[i] if x[i] == 1 else b[i])",
          "total(7 / (b[i] + x[i] - 2))"),
    12, 2};

static const model_kind PREFIXES = {
    PARTS("sequence n of 0..1", "sequence n of -1..1", "sequence n of 0..2"),
    PARTS("require sum(x) == k / 3", "require count(1) % 3 == 1", "forbid \"11\"",
          "require sum(x[1..i]) <= b[i] + i / 2", "forbid count(1, x[1..i+1]) == b[i] and x[i] == 0",
          "require sum(x) < d + 3 for d in 1..2", "require sum(x[2..i]) != b[i]",
          "require count(b[i] % 2, x[1..i]) < 4", "require total(b[i] * x[i]) <= k"),
    PARTS("total(x[i] * a[i] * sum(x[1..i]))", "total(a[i] * (count(1, x[1..i-1]) % 3 - x[i]))",
          "total(abs(sum(x[1..i+1]) - b[i])) - sum(x) ^ 2", "total(a[sum(x[1..i]) % n + 1] + x[i+1])",
          "sum(b[t] * count(0, x[1..t]) for t in 1..n)",
          "total(b[i] * (sum(x[1..i]) % 2) * (sum(x[1..i-1]) % 3))", "total(b[count(1, x[1..i])])",
          "total(sum(x[1..i-2]) * a[i])"),
    12, 2};

static const model_kind MANY_SYMBOLS = {
    PARTS("sequence n of 1..k", "sequence n of -3..6", "sequence n of 0..k; wrap"),
    PARTS("require x[i] <= x[i+1]", "forbid x[i] == x[i+1]", "require abs(x[i] - x[i+1]) <= b[i]",
          "require x[i] + 2 * x[i-1] != k", "require x[1] < 3", "require x[i] != b[i]",
          "require x[i] * x[i+1] <= k", "require x[i+1] / (x[i] - 5) < 3"),
    PARTS("total(abs(x[i] - b[i]))", "total(a[i] * x[i]) - 2 * total(abs(x[i] - x[i+1]))",
          "total(b[i] * max(x[i-1] - x[i], 1)) + x[n]",
          "total(a[i] * (x[i] != x[i+1])) + total(x[i] * x[i] % b[i])", "total(x[i] * x[i+1] - b[i])",
          "total(12 / (x[i] - b[i]))"),
    6, 2};

#define CHANCES "input (p, q)[n] as fraction, t[n, 2] as fraction, r as fraction; "

/* Its goals are averaged. */
static const model_kind WEIGHTS = {
    PARTS(CHANCES "sequence n of 0..1; weight p[i] if x[i] else 1 - p[i]",
          CHANCES "sequence n of 0..2; weight (b[i] + x[i]) / (b[i] + 3)",
          CHANCES "sequence n of 1..2; weight t[i, x[i]] * r", CHANCES "sequence n of 0..2; weight 1 / 3"),
    PARTS("weight q[i] - 0.25 if x[i] == x[i+1] else t[i, 2] / t[1, x[i] % 2 + 1]",
          "weight 2 if x[i] == 1 else r", "weight a[i] + x[i-1]", "weight sum(x)",
          "weight total(b[i] * x[i] - 2) ^ 2", "weight x[i] / (q[i] / (b[i] + x[i] - 1))",
          "require x[i] < b[i]", "weight max(b[i] - d, x[i]) for d in 1..2", "forbid \"111\"",
          "require sum(x) % 9 != 2", "weight abs(p[i] - x[i]) * t[i, b[i] / 6 + x[i] % 2 + 1]",
          "weight x[1] + b[n]", "weight p[i + x[i] / 2]"),
    PARTS("total(a[i] * x[i])", "\"11\"", "places(x[i] * b[i] > x[i+1])", "total(q[i] * x[i-1] / b[i])",
          "x[n] + sum(x)", "count(1) ^ 3", "total(x[i] * p[i]) ^ 2", "distinct(x)", "max(x) ^ 2",
          "count(1) % 2 == 0", "total(x[i] / (b[i] + x[i] - 1))"),
    20, 2};

/* The same, with goals and rules on one total. */
static const model_kind TALLIED_WEIGHTS = {
    PARTS(CHANCES "sequence n of 0..1; weight p[i] if x[i] else 1 - p[i]",
          CHANCES "sequence n of 0..2; weight (b[i] + x[i]) / (b[i] + 3)",
          CHANCES "sequence n of 0..1; wrap; weight q[i] ^ 3 if x[i] else r",
          CHANCES "sequence n of -1..1; weight t[i, abs(x[i]) + 1] * r"),
    PARTS("weight 2 if x[i] == 1 else r", "weight a[i] + x[i-1]", "require x[i] < b[i]", "forbid \"111\"",
          "weight q[i] - 0.25 if x[i] == x[i+1] else 1", "weight x[1] + b[n]", "require sum(x) >= k / 4",
          "require sum(x) <= k / 2", "require sum(x) != 2", "require total(b[i] * x[i]) == k",
          "require 6 / (sum(x) - 3) < 4", "require sum(x) % 3 != 2", "weight sum(x)"),
    PARTS("count(1) > count(0)", "sum(x) >= k / 3", "sum(x) == 2 or sum(x) > n - 2", "abs(sum(x) - 3)",
          "total(b[i] * x[i]) < k", "min(sum(x), 3) - 1", "total(a[i] * x[i]) > 0", "60 / (sum(x) - k) > 2",
          "places(x[i] * b[i] > x[i+1]) <= 2", "b[sum(x)]", "total(6 * x[i] - 4) in {-8, 2..k}",
          "sum(x) / 2 if sum(x) > 1 else 1 / 3", "total(6 / (b[i] + x[i] - 1) > 2) > 3",
          "sum(x) + x[1] > k / 2"),
    13, 2};

static const model_kind INDEPENDENT = {
    PARTS("sequence n of 0..1", "sequence n of 1..3"),
    PARTS("require x[i] <= b[i]", "weight (x[i] + 1) / b[i]", "weight 0.3 if x[i] == 1 else b[i] - 2",
          "require x[1] == 1", "weight a[i] + x[i]", "forbid x[i] + x[i+1] == 2"),
    PARTS("sum(x[p] > x[q] for q in 1..n for p in 1..q)",
          "sum(abs(x[p] - x[q]) * (p + b[q]) for p in 0..n for q in 1..n)",
          "total(sum(x[i] * (x[p] != x[i]) for p in i..n + 1))",
          "sum(sum(x[q] - 2 * x[p] for q in 1..n if q != 2) for p in 1..n)",
          "sum(x[p] + x[q] * x[1] for p in 1..n for q in 1..n)",
          "sum(x[p] / (x[q] - 1) for p in 1..n for q in 1..p)"),
    5, 2};

static const char *pick(uint64_t *seed, const char *const *parts) {
    int64_t count = 0;
    while (parts[count])
        count++;
    return parts[random_between(seed, 0, count - 1)];
}

#define APPEND(text, ...) snprintf((text) + strlen(text), TEXT_SIZE - strlen(text), __VA_ARGS__)

static void make_model(const model_kind *kind, uint64_t seed, char *written, char *input) {
    static const int64_t sizes[] = {9, 9, 9, 3000, 300000000, 1000000000000, INT64_MAX / 3};
    bool chances = kind == &WEIGHTS || kind == &TALLIED_WEIGHTS;
    *written = *input = '\0';
    APPEND(written, "input n, k, (a, b)[n]\n%s\n", pick(&seed, kind->shapes));
    for (int64_t rules = random_between(&seed, 1, kind->most_rules); rules > 0; rules--)
        APPEND(written, "%s\n", pick(&seed, kind->rules));
    APPEND(written, "%s ",
           chances || kind == &INDEPENDENT ? "average"
           : random_between(&seed, 0, 1)   ? "maximize"
                                           : "minimize");
    APPEND(written, "%s\n", pick(&seed, kind->goals));
    int64_t n =
        random_between(&seed, 1, random_between(&seed, 0, 7) ? MIN(kind->longest, 12) : kind->longest);
    int64_t size = sizes[random_between(&seed, 0, COUNT_OF(sizes) - 1)],
            least = random_between(&seed, 0, 1) ? -size : 1;
    APPEND(input, "%" PRId64 " %" PRId64, n, random_between(&seed, 1, 20));
    for (int64_t k = 0; k < n; k++) {
        APPEND(input, "  %" PRId64, random_between(&seed, least, size));
        APPEND(input, " %" PRId64, random_between(&seed, 1, 6));
    }
    for (int64_t k = 0; chances && k <= 4 * n; k++) {
        APPEND(input, " %" PRId64, random_between(&seed, 1, 5));
        APPEND(input, "/%" PRId64, random_between(&seed, 4, 10));
    }
}

/* As a pass tells it: a cost, NO_OUTCOME, or COLUMN_FAULT for any error. */
static int64_t least_cost(ways_context *ctx, const problem *question, count_method method) {
    measured found;
    measured_init(&found);
    measure how = {MEASURE_BEST, EXACT, .cap = INT64_MAX,
                   .minimizes = question->model->goal.kind == GOAL_MINIMIZE, .duties.score = true};
    bool ok = count_under(ctx, question, &(count_options){.method = method}, how, &found);
    measured_clear(&found);
    context_recover(ctx);
    return !ok ? COLUMN_FAULT : !found.reached ? NO_OUTCOME : how.minimizes ? found.best : -found.best;
}

static void run_passes(ways_context *ctx, stages *walk, int64_t *found) {
    const sums *parts = walk->parts;
    course route = {0};
    bool ready = !parts->tally_count || (course_find(&route, walk) && !route.hopeless);
    int64_t least = NO_OUTCOME;
    if (ready && sparse_pass(walk, &route, INFINITY, &least))
        found[SPARSE] = least;
    least = NO_OUTCOME;
    if (!parts->tally_count && !(parts->variables & REGISTER_BITS) && single_pass(walk, &least))
        found[SINGLE] = least;
    static bool (*const carried[])(stages *, int64_t *) = {kept_pass, few_pass, range_pass};
    for (size_t k = 0; !parts->tally_count && parts->variables & REGISTER_BITS && k < COUNT_OF(carried);
         k++) {
        least = NO_OUTCOME;
        if (carried[k](walk, &least))
            found[KEPT + k] = least;
    }
    for (size_t held = 0; ready && route.costed && held < route.totals; held++) {
        bool swapped = held < parts->tally_count;
        dense_layout layout = dense_layout_holding(&route, held);
        least = NO_OUTCOME;
        if ((!swapped || only_capped(&parts->tallies[held])) && layout.work < 1e6 &&
            dense_pass(ctx, &route, &layout, &least))
            found[swapped ? SWAPPED : DENSE] = least;
    }
    course_free(ctx, &route);
}

static void try_passes(ways_context *ctx, const problem *question, int64_t *found) {
    static sums parts;
    static stages walk;
    for (size_t pass = 0; pass < PASSES; pass++)
        found[pass] = COLUMN_FAULT;
    if (sums_find(ctx, &parts, question, order_of(question, question->columns > question->rows),
                  question->model->goal.kind == GOAL_MINIMIZE)) {
        if (stages_open(ctx, &walk, &parts))
            run_passes(ctx, &walk, found);
        stages_close(&walk);
        int64_t least = NO_OUTCOME;
        if (neighbour_pass(ctx, &parts, &least))
            found[NEIGHBOURS] = least;
    }
    sums_free(ctx, &parts);
    assert_done(ctx, context_ok(ctx));
    found[CHOSEN] = least_cost(ctx, question, METHOD_LANES);
}

/* `floors` are the percentages of the models that each pass must answer with a number. */
static void agree_with_the_sweep(const model_kind *kind, uint64_t models, const int floors[PASSES]) {
    CONTEXT_BEGIN();
    static char written[TEXT_SIZE], input[TEXT_SIZE];
    uint64_t answered[PASSES] = {0}, first = random_first_seed(), end = random_end_seed(models);
    for (uint64_t seed = first; seed < end; seed++) {
        sample_problem opened;
        make_model(kind, seed, written, input);
        if (!sample_open(ctx, &opened, written, NULL, input))
            test_abandon("%s\nis refused: %s", written, ctx->message);
        int64_t found[PASSES], expected = least_cost(ctx, opened.question, METHOD_SWEEP);
        try_passes(ctx, opened.question, found);
        for (size_t pass = 0; pass < PASSES; pass++) {
            answered[pass] += found[pass] != COLUMN_FAULT && found[pass] != NO_OUTCOME;
            if (found[pass] != COLUMN_FAULT && found[pass] != expected)
                test_abandon("pass %zu costs %" PRId64 ", and not %" PRId64 "\n%s%s", pass, found[pass],
                             expected, written, input);
        }
        sample_close(ctx, &opened);
    }
    for (size_t pass = 0; pass < PASSES; pass++) {
        print_message("%" PRIu64 "%% by pass %zu\n", answered[pass] * 100 / (end - first), pass);
        assert_true(answered[pass] * 100 >= (uint64_t)floors[pass] * (end - first));
    }
    context_end(ctx);
}

static void local_scores_agree_with_the_sweep(void **state) {
    (void)state;
    agree_with_the_sweep(&LOCAL, 300, (int[PASSES]){[SINGLE] = 35, [SPARSE] = 35, [CHOSEN] = 35});
}

static void boards_agree_with_the_sweep(void **state) {
    (void)state;
    agree_with_the_sweep(&BOARDS, 150, (int[PASSES]){[SINGLE] = 35, [DENSE] = 10, [CHOSEN] = 50});
}

static void totals_agree_with_the_sweep(void **state) {
    (void)state;
    agree_with_the_sweep(&TOTALS, 400,
                         (int[PASSES]){[DENSE] = 25, [SWAPPED] = 10, [SPARSE] = 35, [CHOSEN] = 35});
}

static void many_copies_agree_with_the_sweep(void **state) {
    (void)state;
    agree_with_the_sweep(&COPIES, 150,
                         (int[PASSES]){[DENSE] = 45, [SWAPPED] = 10, [SPARSE] = 45, [CHOSEN] = 45});
}

static void carried_values_agree_with_the_sweep(void **state) {
    (void)state;
    agree_with_the_sweep(&CARRIED, 300,
                         (int[PASSES]){[SPARSE] = 50, [FEW] = 40, [RANGE] = 15, [CHOSEN] = 50});
}

static void subsequences_agree_with_the_sweep(void **state) {
    (void)state;
    agree_with_the_sweep(&SUBSEQUENCES, 200, (int[PASSES]){[KEPT] = 20, [FEW] = 35, [CHOSEN] = 50});
}

static void sums_so_far_agree_with_the_sweep(void **state) {
    (void)state;
    agree_with_the_sweep(&PREFIXES, 200, (int[PASSES]){[FEW] = 30, [RANGE] = 20, [CHOSEN] = 40});
}

static void many_symbols_agree_with_the_sweep(void **state) {
    (void)state;
    agree_with_the_sweep(&MANY_SYMBOLS, 200, (int[PASSES]){[NEIGHBOURS] = 30, [CHOSEN] = 30});
}

static void independent_cells_agree_with_the_sweep(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    static char written[TEXT_SIZE], input[TEXT_SIZE];
    uint64_t answered = 0, first = random_first_seed(), end = random_end_seed(150);
    solution mean = {.kind = ANSWER_FRACTION};
    mpq_init(mean.number);
    for (uint64_t seed = first; seed < end; seed++) {
        sample_problem opened;
        make_model(&INDEPENDENT, seed, written, input);
        assert_done(ctx, sample_open(ctx, &opened, written, NULL, input));
        if (independent_mean(ctx, opened.question, mean.number)) {
            solve_options plain = {.counting.method = METHOD_SWEEP, .digits = -1};
            assert_string_equal(solving_text(ctx, true, &mean).text,
                                solving_answer(ctx, opened.question, plain, true).text);
            answered++;
        }
        sample_close(ctx, &opened);
    }
    mpq_clear(mean.number);
    print_message("%" PRIu64 "%% of the means\n", answered * 100 / (end - first));
    assert_true(answered * 100 >= 30 * (end - first));
    context_end(ctx);
}

static bool keeps_a_tally(ways_context *ctx, const problem *question, bool averaged) {
    static sums parts;
    static stages walk;
    parts = (sums){0};
    walk = (stages){0};
    count_attempt attempt = {.ctx = ctx,
                             .question = question,
                             .options = &(count_options){.method = METHOD_LANES},
                             .measure.duties = {.weights = true, .averaged = averaged}};
    weights_plan(&parts, &walk, &attempt);
    bool keeps = attempt.plan.applies && parts.tally_count;
    stages_close(&walk);
    sums_free(ctx, &parts);
    return keeps;
}

/* At least `least_tallied` percent of the models must be answered with a tally. */
static void agree_on_weights(const model_kind *kind, uint64_t least_tallied) {
    CONTEXT_BEGIN();
    static const uint64_t moduli[] = {EXACT, EXACT, 998244353, INT64_MAX - 24, 1331, 10, 1};
    static char written[TEXT_SIZE], input[TEXT_SIZE];
    uint64_t answered = 0, tallied = 0, first = random_first_seed(), end = random_end_seed(300);
    for (uint64_t seed = first; seed < end; seed++) {
        sample_problem opened;
        make_model(kind, seed, written, input);
        if (!sample_open(ctx, &opened, written, NULL, input))
            test_abandon("%s\nis refused: %s", written, ctx->message);
        uint64_t modulus = moduli[seed % COUNT_OF(moduli)];
        solve_options options = {.counting = {modulus, .method = METHOD_LANES},
                                 .digits = modulus == EXACT ? 4 : -1};
        answer_text found = solving_answer(ctx, opened.question, options, seed % 4);
        if (!strstr(found.text, "error")) {
            options.counting.method = METHOD_SWEEP;
            answer_text expected = solving_answer(ctx, opened.question, options, seed % 4);
            if (strcmp(found.text, expected.text) != 0)
                test_abandon("seed %" PRIu64 ": %s, and not %s\n%s%s", seed, found.text, expected.text,
                             written, input);
            answered++;
            tallied += keeps_a_tally(ctx, opened.question, seed % 4);
        }
        sample_close(ctx, &opened);
    }
    print_message("%" PRIu64 "%% of the weights, %" PRIu64 "%% with a tally\n",
                  answered * 100 / (end - first), tallied * 100 / (end - first));
    assert_true(answered * 100 >= 30 * (end - first));
    assert_true(tallied * 100 >= least_tallied * (end - first));
    context_end(ctx);
}

static void weights_agree_with_the_sweep(void **state) {
    (void)state;
    agree_on_weights(&WEIGHTS, 0);
}

static void weights_with_a_tally_agree_with_the_sweep(void **state) {
    (void)state;
    agree_on_weights(&TALLIED_WEIGHTS, 12);
}

static void a_sum_under_floor_may_overflow(void **state) {
    static const char *const models[] = {"sequence 4 of 0, 2^62; average floor(sum(x))",
                                         "sequence 4 of 0..1; weight floor(total(x[i] * 2^62))"};
    (void)state;
    CONTEXT_BEGIN();
    for (size_t k = 0; k < COUNT_OF(models); k++) {
        sample_problem opened;
        assert_done(ctx, sample_open(ctx, &opened, models[k], NULL, NULL));
        solve_options options = {.counting = {998244353, .method = METHOD_LANES}, .digits = -1};
        assert_non_null(strstr(solving_answer(ctx, opened.question, options, true).text, "error"));
        sample_close(ctx, &opened);
    }
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(local_scores_agree_with_the_sweep),
        cmocka_unit_test(boards_agree_with_the_sweep),
        cmocka_unit_test(totals_agree_with_the_sweep),
        cmocka_unit_test(many_copies_agree_with_the_sweep),
        cmocka_unit_test(carried_values_agree_with_the_sweep),
        cmocka_unit_test(subsequences_agree_with_the_sweep),
        cmocka_unit_test(sums_so_far_agree_with_the_sweep),
        cmocka_unit_test(many_symbols_agree_with_the_sweep),
        cmocka_unit_test(independent_cells_agree_with_the_sweep),
        cmocka_unit_test(weights_agree_with_the_sweep),
        cmocka_unit_test(weights_with_a_tally_agree_with_the_sweep),
        cmocka_unit_test(a_sum_under_floor_may_overflow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
