/* Programs that take O(log n) steps for a length: powers of the matrix of a few named states, or, for many,
 * of z modulo the characteristic polynomial of the proved recurrence (Fiduccia's method). */
#include "emit/kinds.h"

#include "count/series/formula.h"
#include "explain/states/dp.h"

#include <inttypes.h>
#include <string.h>

/* Twins are states that always have equal counts. Up to FEW_STATES they are kept apart, as a person would
 * keep them. Past MOST_NAMED_STATES a matrix is too large to read, and the recurrence is both shorter and
 * faster. */
enum { FEW_STATES = 12, MOST_NAMED_STATES = 32, MOST_FIRST_TERMS = 50000 };

static const char c_matrix[] =
    "\n// Moves a row of counts on by the lines that the matrix stands for.\n"
    "static void advance(number *result, const number *counts, number matrix[STATES][STATES]) {\n"
    "    number next[STATES] = {0};\n"
    "    for (int a = 0; a < STATES; a++)\n"
    "        for (int b = 0; b < STATES; b++) next[b] = add(next[b], multiply(counts[a], matrix[a][b]));\n"
    "    memcpy(result, next, sizeof next);\n"
    "}\n\n"
    "static number solve(long long lines) {\n"
    "    number counts[STATES] = {[$1] = 1}, answer = 0;\n"
    "    for (int bit = 0; lines >> bit; bit++)\n"
    "        if (lines >> bit & 1) advance(counts, counts, step[bit]);\n"
    "    for (int a = 0; a < STATES; a++) answer = add(answer, multiply(counts[a], finish[a]));\n"
    "    return answer;\n"
    "}\n";

static const char c_squares[] =
    "for (int bit = 1; bit < 63; bit++)  // each matrix is the square of the one before\n"
    "    for (int a = 0; a < STATES; a++) advance(step[bit][a], step[bit - 1][a], step[bit - 1]);\n";

static const char python_matrix[] =
    "\n\ndef advance(counts: Sequence[int], matrix: Sequence[Any]) -> Sequence[int]:\n"
    "    # Moves a row of counts on by the lines that the matrix stands for.\n"
    "    return [sum(a * b for a, b in zip(counts, column))$2 for column in zip(*matrix)]\n"
    "\n\ndef solve(lines: int) -> int:\n"
    "    counts: Sequence[int] = [int(state == $1) for state in range(len(finish))]\n"
    "    for bit in range(lines.bit_length()):\n"
    "        if bit == len(step):\n"
    "            step.append([advance(row, step[-1]) for row in step[-1]])\n"
    "        if lines >> bit & 1:\n"
    "            counts = advance(counts, step[bit])\n"
    "    return sum(a * b for a, b in zip(counts, finish))$2\n";

static const char c_recurrence[] =
    "\n// a(index) is the sum of weights[k] * a(k), where the weights are the coefficients of z^index\n"
    "// after every z^ORDER is replaced as the recurrence says. z^index is found by squaring.\n"
    "static number solve(long long index) {\n"
    "    if (index < KNOWN)\n"
    "        return first[index];\n"
    "    index -= KNOWN - ORDER;\n"
    "    number weights[ORDER] = {1}, answer = 0;\n"
    "    for (int bit = 63 - __builtin_clzll(index); bit >= 0; bit--) {\n"
    "        number square[2 * ORDER] = {0}, *shifted = square + (index >> bit & 1);\n"
    "        for (int a = 0; a < ORDER; a++)\n"
    "            for (int b = 0; b < ORDER; b++)\n"
    "                shifted[a + b] = add(shifted[a + b], multiply(weights[a], weights[b]));\n"
    "        for (int a = 2 * ORDER - 1; a >= ORDER; a--)\n"
    "            for (int b = 1; b <= ORDER; b++)\n"
    "                square[a - b] = add(square[a - b], multiply(square[a], factors[b - 1]));\n"
    "        memcpy(weights, square, sizeof weights);\n"
    "    }\n"
    "    for (int a = 0; a < ORDER; a++)\n"
    "        answer = add(answer, multiply(weights[a], first[KNOWN - ORDER + a]));\n"
    "    return answer;\n"
    "}\n";

static const char python_recurrence[] =
    "\n\ndef solve(index: int) -> int:\n"
    "    # a(index) is the sum of weights[k] * a(k), where the weights are the coefficients of z^index\n"
    "    # after every z^order is replaced as the recurrence says. z^index is found by squaring.\n"
    "    if index < len(first):\n"
    "        return first[index]\n"
    "    order = len(factors)\n"
    "    weights = [1]\n"
    "    for bit in bin(index - len(first) + order)[2:]:\n"
    "        square = [0] * (2 * len(weights) - 1 + int(bit))\n"
    "        for a, left in enumerate(weights, int(bit)):\n"
    "            for b, right in enumerate(weights):\n"
    "                square[a + b] += left * right\n"
    "        while len(square) > order:\n"
    "            top = square.pop()$1\n"
    "            for b, factor in enumerate(factors, 1):\n"
    "                square[-b] += top * factor\n"
    "        weights = $2\n"
    "    return sum(a * b for a, b in zip(weights, first[-order:]))$1\n";

/* Reads the input, and returns the length once it is known to be at least `lowest`. */
static snippet read_length(program *code, size_t length, int64_t lowest) {
    emit_read_input(code, SIZE_MAX);
    snippet n = emit_integer_parameter(code, length);
    program_stop_if(code, snippet_with(code, OP_LESS, n, lowest).text,
                    phrase(code->book, "the length must be at least %" PRId64, lowest));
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
        phrase_add(code->book, &plan->names, "S_%s", dp->words[plan->kept[k]].name);
    return context_ok(code->ctx);
}

/* The sum of ways[s * stride] over the twins s of a state. */
static const char *ways_of_twins(program *code, const matrix_plan *plan, uint32_t state, const uint64_t *ways,
                                 size_t stride) {
    mpz_t view;
    mp_limb_t sum = 0;
    for (size_t other = 0; other < plan->dp->count; other++)
        sum += plan->dp->twin[other] == state ? ways[other * stride] : 0;
    return program_count(code, mpz_roinit_n(view, &sum, 1));
}

static const char *meaning_remark(program *code, const matrix_plan *plan, size_t k) {
    size_t twins = 0;
    for (size_t other = 0; other < plan->dp->count; other++)
        twins += plan->dp->twin[other] == plan->kept[k];
    const char *meaning = plan->dp->words[plan->kept[k]].meaning;
    return program_remark(
        code,
        twins > 1 ? phrase(code->book, "%s (one of %zu states with equal counts)", meaning, twins) : meaning);
}

static void write_states(program *code, const matrix_plan *plan) {
    if (code->python) {
        for (size_t k = 0; k < plan->count; k++)
            program_linef(code, "%s = %zu%s", plan->names.at[k], k, meaning_remark(code, plan, k));
        return;
    }
    phrase_list names = plan->names;
    phrase_push(code->book, &names, "STATES");
    program_items(code, "enum {", &names, "};");
}

static void write_matrix(program *code, const matrix_plan *plan) {
    const small_dp *dp = plan->dp;
    const char *line = dp->lines->noun;
    phrase_list finish = {0};
    program_commentf(code, "step[bit][from][to]: the ways for 2^bit %ss to lead from one state to another.",
                     line);
    program_spell(code, "static number step[63][STATES][STATES] = {{", "step: Any = [[");
    for (size_t from = 0; from < plan->count; from++) {
        phrase_list row = {0};
        for (size_t to = 0; to < plan->count; to++)
            phrase_push(code->book, &row,
                        ways_of_twins(code, plan, plan->kept[from], dp->ways + plan->kept[to], dp->count));
        const char *ways = phrase_join(code->book, &row, ", ", ", "), *name = plan->names.at[from];
        program_spell(code, "    [$1] = {$2},$3", "    [$2],  # from $1", name, ways,
                      meaning_remark(code, plan, from));
        phrase_push(code->book, &finish, ways_of_twins(code, plan, plan->kept[from], dp->finish, 1));
    }
    program_spell(code, "}};", "]]");
    if (dp->tail)
        program_commentf(code, "The ways to fill the last %" PRId64 " %s%s from each state.", dp->tail, line,
                         dp->tail > 1 ? "s" : "");
    else
        program_comment(code, "The states in which an outcome may end.");
    program_list(code, "number", "finish", &finish);
}

static void write_matrix_program(program *code, const matrix_plan *plan, size_t length) {
    const small_dp *dp = plan->dp;
    program_commentf(code,
                     "It counts the ways to reach each state, %s by %s, in O(log n) products of matrices.",
                     dp->lines->noun, dp->lines->noun);
    program_enter(code, PART_DEFINITIONS);
    write_states(code, plan);
    write_matrix(code, plan);
    phrase_list early = {0};
    for (size_t n = 0; dp->early.count > (size_t)dp->lowest && n < dp->early.count; n++)
        phrase_push(code->book, &early, program_count(code, dp->early.at[n]));
    if (early.count) {
        program_comment(code, "The answers for lengths that are too short for the matrix.");
        program_list(code, "number", "early", &early);
    }
    const char *start = phrase(code->book, "S_%s", dp->words[dp->start].name);
    program_spell(code, c_matrix, python_matrix, start, code->modulus == EXACT ? "" : " % MOD");
    program_enter(code, PART_MAIN);
    program_spell(code, c_squares, "");
    snippet n = read_length(code, length, dp->lowest);
    snippet lines =
        translate_fixed(code, dp->lines->sweep.by_columns ? code->model->columns : code->model->rows);
    if (dp->tail) {
        lines.least = 0;
        lines = snippet_with(code, OP_SUBTRACT, lines, dp->tail);
    }
    const char *answer = phrase(code->book, "solve(%s)", lines.text);
    if (early.count)
        answer = SPELL(code, "$1 < $2 ? early[$1] : $3", "early[$1] if $1 < $2 else $3", n.text,
                       phrase(code->book, "%zu", early.count), answer);
    emit_print_answer(code, answer);
}

bool emit_matrix(program *code, const problem *question, size_t length, const growth *grows) {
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
        phrase_push(code->book, &factors, program_count(code, found->denominator.at[k]));
    }
    if (!found->order) /* the answers end in zeros */
        phrase_push(code->book, &factors, "0");
    size_t known = MAX(found->valid_from, factors.count);
    for (size_t n = 0; n < known; n++)
        phrase_push(code->book, &first, program_count(code, found->terms.at[n]));
    program_commentf(
        code,
        "The answers a(0), a(1), ... obey a linear recurrence of order %zu, which is proved from the "
        "number of states. A far one takes O(log n) products of polynomials.",
        found->order);
    program_enter(code, PART_DEFINITIONS);
    if (!code->python)
        program_linef(code, "enum { ORDER = %zu, KNOWN = %zu };", factors.count, known);
    program_comment(code,
                    "After the first answers, a(n) = factors[0] * a(n - 1) + factors[1] * a(n - 2) + ...");
    program_list(code, "number", "factors", &factors);
    program_list(code, "number", "first", &first);
    bool exact = code->modulus == EXACT;
    program_spell(code, c_recurrence, python_recurrence, exact ? "" : " % MOD",
                  exact ? "square" : "[weight % MOD for weight in square]");
    emit_print_answer(code,
                      phrase(code->book, "solve(%s)", read_length(code, length, (int64_t)found->first).text));
}

bool emit_recurrence(program *code, size_t length) {
    formula *found = formula_find(code->ctx, code->model, code->given, length);
    if (!found)
        return false;
    if (found->valid_from > MOST_FIRST_TERMS) {
        fail_at(code->ctx, WAYS_LIMIT, code->model->shape,
                "a program for this model would have to list its first %zu answers\n`ways count` can still "
                "count it",
                found->valid_from);
    } else {
        code->counts = code->modulus == EXACT ? COUNTS_SIGNED : code->counts;
        write_recurrence_program(code, found, length);
    }
    formula_free(code->ctx, found);
    return context_ok(code->ctx);
}
