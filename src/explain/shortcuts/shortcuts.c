#include "explain/shortcuts/shortcuts.h"

#include "count/lanes/counts/pairs.h"
#include "count/search/search.h"
#include "count/totals/marks/form.h"
#include "explain/example.h"
#include "explain/shortcuts/formulas.h"

/* A form that a problem of this size has is no accident of its size. */
enum { TELLING_SIZE = 48, MANY_SYMBOLS = 32 };

static void tell_prefix_sums(lesson *told, const problem *question) {
    static const formula_words words = {
        "prefix sums",
        "The state is the last symbol, and the symbols that may come before a given one are a few runs: a "
        "range, the multiples of a number, or by inclusion and exclusion those that share no factor with it. "
        "The sum over a run is the difference of two running sums, so no pair of symbols is tried by itself. "
        "For a range from `low(c)` to `high(c)`:",
        "sums[c] = sums[c-1] + dp[i-1][c]\n"
        "dp[i][c] = sums[high(c)] - sums[low(c) - 1]",
        "With K symbols a cell costs about K additions, or K log K for multiples, in place of K^2.", NULL};
    pair_sequence pairs = {0};
    if (question->model->family == FAMILY_SEQUENCE && !question->model->on_graph && question->rows > 1 &&
        question->symbols.count >= MANY_SYMBOLS && pairs_open(told->ctx, &pairs, question))
        formula_tell(told, &words, &(phrase_list){0}, (worked_recipe){0});
    pairs_close(told->ctx, &pairs);
}

static void tell_determinant(lesson *told) {
    static const formula_words words = {
        "determinant",
        "Spanning trees are counted by Kirchhoff's theorem. The matrix below is the incidence matrix times "
        "its transpose. By the Cauchy-Binet formula, its minor is a sum of squares with one for each set of "
        "V - 1 edges, and such a square is 1 for a tree and 0 for a set with a cycle. With weights, each "
        "edge counts as its weight.",
        "L[u][u] = the edges at u, without loops\n"
        "L[u][v] = -(the edges between u and v)\n"
        "answer = the determinant of L without its last row and column",
        "For V vertices, Gaussian elimination takes at most V^3 operations.", NULL};
    formula_tell(told, &words, &(phrase_list){0}, (worked_recipe){0});
}

static void tell_few_marks(lesson *told) {
    static const formula_words words = {
        "polynomial",
        "At most k cells are marked, and the rules are the same at every cell. So only the gaps between the "
        "marks matter, and all gaps that no rule spans are alike. The ways to share a side among the wide "
        "gaps are a binomial. From R rows and S columns on, the count is therefore a polynomial of degree k "
        "or less in each side, and Newton's forward differences give it.",
        "d[a][b] = the count for R + a rows and S + b columns, by the DP, for a and b from 0 to k\n"
        "D[a][b] = the difference of d at (0, 0), taken a times down and b times across\n"
        "answer = the sum of D[a][b] * C(rows - R, a) * C(columns - S, b)",
        "It takes (k + 1)^2 small boards, however large this one is.", NULL};
    marks_form form;
    phrase_list letters = {0};
    if (!marks_read(told->ctx, told->question, &form))
        return;
    letter_add(told->book, &letters, "k", form.marks);
    letter_add(told->book, &letters, "R", form.least[AXIS_ROWS]);
    letter_add(told->book, &letters, "S", form.least[AXIS_COLUMNS]);
    formula_tell(told, &words, &letters, (worked_recipe){0});
}

static void tell_for_plan(lesson *told, const measure *sum) {
    const problem *question = told->question;
    const choice_form *choice = &question->model->choice;
    count_method method = told->plan.method;
    if (method == METHOD_TOTALS) {
        if (!shortcut_of_totals(told, question, sum) && sum->kind == MEASURE_EXACT)
            tell_few_marks(told);
    } else if (method == METHOD_PERMUTATIONS)
        shortcut_of_permutations(told, question, sum);
    else if (method == METHOD_SEARCH)
        shortcut_of_search(told);
    else if (method == METHOD_LANES && question->model->goal.kind == GOAL_NONE && measure_is_count(sum))
        tell_prefix_sums(told, question);
    else if (method == METHOD_MATES && !told->plan.width && !told->plan.at_least &&
             choice->kind == CHOOSE_TREE && choice->spanning)
        tell_determinant(told);
    else if ((method == METHOD_MATRIX || method == METHOD_RECURRENCE) && !told->is_small)
        lesson_of_powers(told,
                         question->model->columns && told->plan.by_columns
                             ? lesson_size(told, question->model->columns)
                             : lesson_size(told, question->model->rows),
                         "states");
}

static void tell_for_example(lesson *told, const measure *sum) {
    const model *parsed = told->question->model;
    problem *large = example_sized(told->ctx, parsed, told->given, TELLING_SIZE);
    bool counts = model_only_counts(parsed);
    if (large && !shortcut_of_totals(told, large, sum) && lesson_forgive(told->ctx) &&
        !shortcut_of_permutations(told, large, sum) && lesson_forgive(told->ctx) && counts) {
        if (search_goes_first(large))
            shortcut_of_search(told);
        else if (parsed->choice.kind == CHOOSE_TREE && parsed->choice.spanning &&
                 !parsed->choice.stated_rules)
            tell_determinant(told);
        else if (!parsed->choice.kind && !lesson_has_no_rules(parsed))
            tell_prefix_sums(told, large);
    }
    problem_free(told->ctx, large);
}

void lesson_of_shortcut(lesson *told, const solve_options *wanted) {
    const model *parsed = told->question->model;
    measure sum = measure_counting(EXACT);
    sum.duties.weights = parsed->weights.count;
    sum.duties.averaged = parsed->goal.kind == GOAL_AVERAGE;
    sum.kind = sum.duties.weights || sum.duties.averaged ? MEASURE_WEIGHT_EXACT : sum.kind;
    if (told->shortcut)
        return;
    if (told->plan.applies)
        tell_for_plan(told, &sum);
    else if (told->lacks_values && !told->is_small && !goal_is_best(&parsed->goal) &&
             wanted->counting.method == METHOD_AUTO)
        tell_for_example(told, &sum);
    if (lesson_forgive(told->ctx) && told->shortcut)
        lesson_say(told, TOPIC_PROBLEM,
                   told->lacks_values
                       ? "The plain DP comes first, and then a shortcut for large inputs."
                       : "The plain DP comes first, and then the shortcut that is taken for this input.");
}
