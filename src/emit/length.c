/* Programs that take O(log n) steps for a length: powers of the matrix of a few named states, or, for many,
 * of z modulo the characteristic polynomial of the proved recurrence (Fiduccia's method). */
#include "emit/length.h"

#include "count/series/formula.h"
#include "emit/amount.h"
#include "emit/input.h"
#include "explain/example.h"

#include <inttypes.h>

/* Twins are states that always have equal counts. Up to FEW_STATES they are kept apart, as a person would
 * keep them. Past MOST_NAMED_STATES a matrix is too large to read, and the recurrence is both shorter and
 * faster. */
enum { FEW_STATES = 12, MOST_NAMED_STATES = 32, MOST_FIRST_TERMS = 50000 };

/* On a map of given sizes with a side longer than this, a recurrence beats visiting the cells. */
enum { LONG_SIDE = 1000000 };

static const char matrix_squares[] =
    "# leap[bit] is the matrix for 2^bit $1s. It is made when it is first needed.\n"
    "number leap[63][STATES][STATES]\n"
    "int made = 1\n"
    "for a in 0..STATES - 1: for b in 0..STATES - 1: leap[0][a][b] = step[a][b]";

static const char matrix_solver[] =
    "def void square(int bit) {\n"
    "for a in 0..STATES - 1: for b in 0..STATES - 1: for c in 0..STATES - 1 {\n"
    "leap[bit + 1][a][c] = add(leap[bit + 1][a][c], multiply(leap[bit][a][b], leap[bit][b][c]))\n"
    "}\n"
    "}\n"
    "def number solve(int lines) {\n"
    "number counts[STATES]\n"
    "counts[$1] = ONE\n"
    "for bit in 0..62 {\n"
    "if lines >> bit == 0: break\n"
    "if bit == made: square(bit - 1)\n"
    "made += bit == made\n"
    "if (lines >> bit) % 2 == 0: continue\n"
    "number after[STATES]\n"
    "for a in 0..STATES - 1: for b in 0..STATES - 1: after[b] = add(after[b], multiply(counts[a], "
    "leap[bit][a][b]))\n"
    "swap(counts, after)\n"
    "}\n"
    "number answer = 0\n"
    "for a in 0..STATES - 1: answer = add(answer, multiply(counts[a], $2[a]))\n"
    "return answer\n"
    "}";

static const char recurrence_solver[] =
    "const int ORDER = $3\n"
    "const int KNOWN = $4\n"
    "# a(index) is the sum of weights[k] * a(k), where the weights are the coefficients of z^index after "
    "every "
    "z^ORDER is replaced as the recurrence says. z^index is found by squaring.\n"
    "def number solve(int index) {\n"
    "if index < KNOWN: return $2[index]\n"
    "index -= KNOWN - ORDER\n"
    "number weights[2 * ORDER]\n"
    "weights[0] = ONE\n"
    "for bit in 62..0 by -1 {\n"
    "if index >> bit == 0: continue\n"
    "int odd = (index >> bit) % 2\n"
    "number square[2 * ORDER]\n"
    "for a in 0..ORDER - 1: if weights[a] != 0: for b in 0..ORDER - 1 {\n"
    "square[a + b + odd] = add(square[a + b + odd], multiply(weights[a], weights[b]))\n"
    "}\n"
    "for a in 2 * ORDER - 1..ORDER by -1: if square[a] != 0: for b in 1..ORDER {\n"
    "square[a - b] = add(square[a - b], multiply(square[a], $1[b - 1]))\n"
    "}\n"
    "swap(weights, square)\n"
    "}\n"
    "number answer = 0\n"
    "for a in 0..ORDER - 1: answer = add(answer, multiply(weights[a], $2[KNOWN - ORDER + a]))\n"
    "return answer\n"
    "}";

/* Reads the input, and returns the length once it is known to be at least `lowest`. */
static snippet read_length(program *code, size_t length, int64_t lowest) {
    emit_read_input(code, SIZE_MAX);
    snippet n = translate(&(translation){.code = code}, &(lowered){LOWERED_PARAMETER, .index = length});
    WRITE(code, "if $1 < $2: stop(\"the length must be at least $3\")", n.text, program_integer(code, lowest),
          phrase(code->book, "%" PRId64, lowest));
    return n;
}

/* The DP's states, or one for each set of twins, which then has the equation of the first of them. */
typedef struct {
    const small_dp *dp;
    size_t count;
    uint32_t kept[MOST_DP_STATES];
    phrase_list names;
} matrix_plan;

static bool plan_matrix(program *code, small_dp *dp, matrix_plan *plan) {
    plan->dp = dp;
    for (uint32_t state = 0; state < dp->count; state++)
        dp->twin[state] = state;
    if (dp->count > FEW_STATES && !dp_twins(dp, 0))
        return false;
    for (uint32_t state = 0; state < dp->count; state++) {
        if (dp->finish[state] > UINT64_MAX / MOST_DP_STATES)
            return false;
        if (dp->twin[state] == state)
            plan->kept[plan->count++] = state;
    }
    if (plan->count > MOST_NAMED_STATES)
        return false;
    names_of_states(dp);
    for (size_t k = 0; k < plan->count; k++)
        phrase_push(code->book, &plan->names, dp->words[plan->kept[k]].name);
    return context_ok(code->ctx);
}

/* The sum of ways[s * stride] over the twins s of a state. */
static const char *ways_of_twins(program *code, const matrix_plan *plan, uint32_t state, const uint64_t *ways,
                                 size_t stride) {
    mpz_t view;
    mp_limb_t sum = 0;
    for (size_t other = 0; other < plan->dp->count; other++)
        sum += plan->dp->twin[other] == state ? ways[other * stride] : 0;
    return amount_literal(code, mpz_roinit_n(view, &sum, 1));
}

static const char *meaning_of(program *code, const matrix_plan *plan, size_t k) {
    size_t twins = 0;
    for (size_t other = 0; other < plan->dp->count; other++)
        twins += plan->dp->twin[other] == plan->kept[k];
    const char *meaning = program_words(code, plan->dp->words[plan->kept[k]].meaning);
    return twins > 1 ? phrase(code->book, "%s (one of %zu states with equal counts)", meaning, twins)
                     : meaning;
}

/* Returns the name of the list that finishes the count. */
static const char *write_matrix(program *code, const matrix_plan *plan) {
    const small_dp *dp = plan->dp;
    const char *line = dp->lines->noun;
    phrase_list finish = {0};
    DEFINE(code,
           "macro STATES = $2\n"
           "# step[from][to]: the ways for one $1 to lead from one state to another.\n"
           "const number step[][] = {",
           line, program_integer(code, (int64_t)plan->count));
    for (size_t from = 0; from < plan->count; from++) {
        phrase_list row = {0};
        for (size_t to = 0; to < plan->count; to++)
            phrase_push(code->book, &row,
                        ways_of_twins(code, plan, plan->kept[from], dp->ways + plan->kept[to], dp->count));
        DEFINE(code, "{$1},  # $2: $3", phrase_join(code->book, &row, ", "), plan->names.at[from],
               meaning_of(code, plan, from));
        phrase_push(code->book, &finish, ways_of_twins(code, plan, plan->kept[from], dp->finish, 1));
    }
    DEFINE(code, "}");
    const char *about = phrase(code->book, "The ways to fill the last %" PRId64 " %s%s from each state.",
                               dp->tail, line, dp->tail > 1 ? "s" : "");
    return program_list(code, "number", "finish",
                        dp->tail ? about : "The states in which an outcome may end.", &finish);
}

static void write_matrix_program(program *code, const matrix_plan *plan, size_t length) {
    const small_dp *dp = plan->dp;
    program_tell(code,
                 FILL(code,
                      "It counts the ways to reach each state, $1 by $1, in O(log n) products of matrices.",
                      dp->lines->noun));
    int64_t start = 0;
    while (plan->kept[start] != dp->start)
        start++;
    DEFINE(code, matrix_solver, program_integer(code, start), write_matrix(code, plan));
    WRITE(code, matrix_squares, dp->lines->noun);
    snippet n = read_length(code, length, dp->lowest);
    snippet lines =
        translate_fixed(code, dp->lines->sweep.by_columns ? code->model->columns : code->model->rows);
    const char *answer = FILL(code, "solve($1 - $2)", lines.text, program_integer(code, dp->tail));
    phrase_list early = {0};
    for (size_t k = 0; dp->early.count > (size_t)dp->lowest && k < dp->early.count; k++)
        phrase_push(code->book, &early, amount_literal(code, dp->early.at[k]));
    if (early.count)
        answer = FILL(code, "$1 < $2 ? $3[$1] : $4", n.text, program_integer(code, (int64_t)early.count),
                      program_list(code, "number", "early",
                                   "The answers for lengths that are too short for the matrix.", &early),
                      answer);
    WRITE(code, "number answer = $1", answer);
    emit_print_answer(code, "answer");
}

static bool emit_matrix(program *code, const problem *question, size_t length, const growth *grows) {
    ways_context *ctx = code->ctx;
    length_parameter longer = {length, *grows};
    problem *sample =
        lines_can_open(question, grows->by_columns) ? dp_long_problem(ctx, question, &longer) : NULL;
    if (!sample)
        return false;
    line_trellis lines;
    small_dp dp = {0};
    matrix_plan plan = {0};
    bool applies = lines_open(code->book, sample, grows->by_columns, &lines) &&
                   dp_find(&lines, &longer, &dp) && dp.found && plan_matrix(code, &dp, &plan);
    if (applies)
        write_matrix_program(code, &plan, length);
    dp_close(&dp);
    lines_close(&lines);
    problem_free(ctx, sample);
    return applies;
}

static void write_recurrence_program(program *code, formula *found, size_t length) {
    phrase_list factors = {0}, first = {0};
    for (size_t k = 1; k <= found->order; k++) {
        mpz_neg(found->denominator.at[k], found->denominator.at[k]);
        phrase_push(code->book, &factors, amount_literal(code, found->denominator.at[k]));
    }
    if (!found->order) /* the answers end in zeros */
        phrase_push(code->book, &factors, "0");
    size_t known = MAX(found->valid_from, factors.count);
    for (size_t n = 0; n < known; n++)
        phrase_push(code->book, &first, amount_literal(code, found->terms.at[n]));
    program_tell(
        code,
        phrase(code->book,
               "The answers a(0), a(1), ... obey a linear recurrence of order %zu, which is proved from the "
               "number of states. A far one takes O(log n) products of polynomials.",
               found->order));
    const char *about = "After the first answers, a(n) = factors[0] * a(n - 1) + factors[1] * a(n - 2) + ...";
    const char *factor_list = program_list(code, "number", "factors", about, &factors);
    DEFINE(code, recurrence_solver, factor_list, program_list(code, "number", "first", NULL, &first),
           program_integer(code, (int64_t)factors.count), program_integer(code, (int64_t)known));
    emit_print_answer(code, FILL(code, "solve($1)", read_length(code, length, (int64_t)found->first).text));
}

static bool emit_recurrence(program *code, size_t length) {
    formula *found = formula_find(code->ctx, code->model, code->given, length);
    if (!found)
        return false;
    if (found->valid_from > MOST_FIRST_TERMS) {
        fail_at(code->ctx, WAYS_LIMIT, code->model->shape,
                "a program for this model would have to list its first %zu answers\n`ways count` can still "
                "count it",
                found->valid_from);
    } else {
        amount_allow_subtraction(code);
        write_recurrence_program(code, found, length);
    }
    formula_free(code->ctx, found);
    return context_ok(code->ctx);
}

/* Sets *unknown to the one integer that lacks a value, or to SIZE_MAX. False if anything else lacks one. */
static bool find_unknown(const program *code, size_t *unknown) {
    const model *parsed = code->model;
    *unknown = SIZE_MAX;
    for (size_t k = 0; k < parsed->parameters.count; k++) {
        const parameter *declared = &parsed->parameters.at[k];
        bool is_cases = declared->kind == PARAMETER_CASES;
        if (!(is_cases ? !code->given[k].given && declared->used : example_lacks(parsed, code->given, k)))
            continue;
        if (*unknown != SIZE_MAX || is_cases || parameter_is_array(declared))
            return false;
        *unknown = k;
    }
    return true;
}

static bool emit_along(program *code, const problem *question, size_t unknown) {
    ways_context *ctx = code->ctx;
    length_parameter length;
    if (!example_length(ctx, question, code->given, &length))
        return false;
    size_t index = unknown == SIZE_MAX ? length.index : unknown;
    if (index == SIZE_MAX)
        return false;
    if (code->model->family == FAMILY_PATHS)
        return index == length.index &&
               (unknown != SIZE_MAX || MAX(question->rows, question->columns) > LONG_SIDE) &&
               emit_recurrence(code, index);
    if (index == length.index && emit_matrix(code, question, index, &length.grows))
        return true;
    if (ctx->status == WAYS_LIMIT && !ctx->out_of_memory)
        context_recover(ctx);
    return context_ok(ctx) && (length.grows.found || !length.grows.obstacle.source) &&
           emit_recurrence(code, index);
}

bool emit_length(program *code) {
    size_t unknown;
    if (!model_only_counts(code->model) || code->reads_modulus || code->numbers & NUMBERS_RATIONAL ||
        code->model->on_graph || !find_unknown(code, &unknown) ||
        (code->model->family == FAMILY_PATHS &&
         !example_has_plain_routes(code->ctx, code->model, code->given)))
        return false;
    problem *question = example_problem(code->ctx, code->model, code->given, NULL);
    bool done = question && emit_along(code, question, unknown);
    problem_free(code->ctx, question);
    return done;
}
