/* The bytes are a model. Its parameters get small values, and if the problem is small, its rules, weights and
 * goal are evaluated on a few outcomes. */
#include "harness.h"
#include "lower/lowered.h"

#include "input/input.h"
#include "lang/evaluate/evaluate.h"

enum { EVERY_NUMBER = 3, LONGEST_SIDE = 6, OUTCOMES = 3 };

static bool fill_array(ways_context *ctx, const parameter *declared, array *items) {
    size_t size = (size_t)(items->rows * items->columns);
    if (declared->kind == PARAMETER_INTEGERS) {
        items->integers = memory_new(ctx, size, sizeof *items->integers);
        for (size_t k = 0; items->integers && k < size; k++)
            items->integers[k] = (int64_t)(k % 4);
        return items->integers != NULL;
    }
    if (parameter_holds_fractions(declared)) {
        items->fractions = memory_new(ctx, size, sizeof *items->fractions);
        for (size_t k = 0; items->fractions && k < size; k++) {
            mpq_init(items->fractions[k]);
            mpq_set_ui(items->fractions[k], k, k + 1);
        }
        return items->fractions != NULL;
    }
    const character_list *list = &declared->characters;
    items->characters = memory_new(ctx, size, sizeof *items->characters);
    for (size_t k = 0; items->characters && k < size; k++)
        items->characters[k] = list->count ? list->codes[k % list->count] : '0' + k % 2;
    if (declared->kind == PARAMETER_WORDS)
        items->word_starts = memory_new(ctx, size + 1, sizeof *items->word_starts);
    for (size_t k = 0; items->word_starts && k <= size; k++)
        items->word_starts[k] = k;
    return context_ok(ctx);
}

static bool invent_graph(ways_context *ctx, const model *parsed, binding *given, size_t index) {
    static const char edges[] = "a b 1\nb c 2 x 3\nc a\nc c 0\nd\n";
    input_reader *in = input_open_memory(ctx, "graph", edges, sizeof edges - 1);
    bool ok = in && input_read(in, parsed, given, index);
    input_close(in);
    return ok;
}

static bool invent_input(ways_context *ctx, const model *parsed, binding *given, size_t index) {
    const parameter *declared = &parsed->parameters.at[index];
    if (declared->is_graph)
        return invent_graph(ctx, parsed, given, index);
    int64_t sizes[2] = {declared->dimensions ? EVERY_NUMBER : 1, 1};
    for (size_t k = 0; k < 2 && declared->sizes[k]; k++)
        if (!binding_evaluate(ctx, parsed, given, declared->sizes[k], &sizes[k]))
            return false;
    given[index] = (binding){.given = true, .number = EVERY_NUMBER};
    if (!parameter_is_array(declared))
        return true;
    array *items = given[index].array = array_new(ctx);
    if (!items)
        return false;
    items->rows = MAX(0, MIN(sizes[0], LONGEST_SIDE));
    items->columns = MAX(0, MIN(sizes[1], LONGEST_SIDE));
    return fill_array(ctx, declared, items);
}

static bool evaluate_some(ways_context *ctx, const problem *question) {
    uint32_t symbols[LONGEST_SIDE * LONGEST_SIDE];
    uint64_t seed = 1;
    verdict result = {0};
    mpq_t measured;
    mpq_init(measured);
    bool ok = true;
    for (int round = 0; ok && round < OUTCOMES; round++) {
        for (int64_t k = 0; ok && k < question->rows * question->columns; k++) {
            bool blocked = false;
            ok = problem_blocked(ctx, question, (cell){k / question->columns + 1, k % question->columns + 1},
                                 &blocked);
            symbols[k] = blocked ? NO_ID : (uint32_t)(random_word(&seed) % question->symbols.count);
        }
        ok = ok && evaluate_outcome(ctx, question, symbols, &result) &&
             evaluate_weight(ctx, question, symbols, measured) &&
             (!question->model->goal.expression || evaluate_goal(ctx, question, symbols, measured));
    }
    mpq_clear(measured);
    LIST_FREE(ctx, &result.cells);
    return ok;
}

static bool try_problem(ways_context *ctx, const model *parsed, const binding *given) {
    problem *question = problem_new(ctx, parsed, given);
    if (!question)
        return false;
    problem_warn(ctx, question);
    for (size_t k = 0; k < MIN(question->symbols.count, 100); k++)
        fuzz_check(ctx, problem_find_symbol(question, question->symbols.at[k]) == k);
    bool small = question->rows <= LONGEST_SIDE && question->columns <= LONGEST_SIDE;
    bool ok = context_ok(ctx) && (!small || question->symbols.count == 0 || evaluate_some(ctx, question));
    problem_free(ctx, question);
    return ok;
}

bool fuzz_reader(ways_context *ctx, const char *bytes, size_t size) {
    model *parsed = model_parse(ctx, "model", bytes, size);
    if (!parsed)
        return false;
    binding *given = memory_new(ctx, parsed->parameters.count, sizeof *given);
    bool ok = given != NULL;
    for (size_t k = 0; ok && k < parsed->parameters.count; k++)
        if (parsed->parameters.at[k].kind == PARAMETER_FREE)
            given[k] = (binding){.given = true, .number = EVERY_NUMBER};
    for (size_t k = 0; ok && k < parsed->inputs.count; k++)
        ok = invent_input(ctx, parsed, given, parsed->inputs.at[k]);
    ok = ok && try_problem(ctx, parsed, given);
    fuzz_release(ctx, parsed, given);
    model_free(ctx, parsed);
    return ok;
}
