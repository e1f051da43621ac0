/* The bytes are a pattern. If it is valid, the direct matcher and the automaton must agree on some sequences.
 */
#include "harness.h"

#include "compile/automaton/automaton.h"
#include "lang/pattern/pattern.h"

enum { LONGEST = 7, LARGEST_PATTERN = 32 };

static const char *const settings[] = {
    "sequence n of 0..1; require (",
    "sequence n of 0..1; wrap; require matches(",
    "sequence n of a, b, ab, 가; require matches(",
    "sequence n of -1..2, 12; wrap; require (",
    "sequence n of \"().*{\\\"; require (",
};

static bool run_automaton(ways_context *ctx, const problem *question, const expr *node,
                          const uint32_t *symbols, int64_t *paid) {
    automaton *reader = automaton_new(ctx, question, lowered_of(node), NULL);
    automaton_step step = {.state = AUTOMATON_START};
    bool ok = reader != NULL;
    *paid = 0;
    for (int64_t k = 0; ok && k < question->rows && step.state != AUTOMATON_SPENT; k++) {
        ok = automaton_read(ctx, reader, step.state, symbols[k], k + 1 == question->rows, &step);
        *paid += step.paid;
    }
    if (reader)
        automaton_free(ctx, reader);
    return ok;
}

static bool compare_matchers(ways_context *ctx, const problem *question, const expr *node, uint64_t *seed) {
    arena pool = {0};
    const pattern_part *tree = pattern_parse(ctx, &pool, question, node, NULL);
    bool small = tree && tree->size <= LARGEST_PATTERN;
    arena_free(ctx, &pool);
    uint32_t symbols[LONGEST];
    for (size_t k = 0; k < LONGEST; k++)
        symbols[k] = (uint32_t)(random_word(seed) % question->symbols.count);
    int64_t direct, paid;
    if (small && pattern_evaluate(ctx, question, node, NULL, symbols, &direct) &&
        run_automaton(ctx, question, node, symbols, &paid))
        fuzz_check(ctx, direct == paid);
    return context_ok(ctx);
}

static bool try_length(ways_context *ctx, const model *parsed, binding *given, int64_t length,
                       uint64_t *seed) {
    for (size_t k = 0; k < parsed->parameters.count; k++)
        given[k] = (binding){.given = true, .number = length};
    problem *question = problem_new(ctx, parsed, given);
    if (!question)
        return false;
    problem_warn(ctx, question);
    bool ok = context_ok(ctx) && compare_matchers(ctx, question, parsed->rules.at[0].condition, seed);
    problem_free(ctx, question);
    return ok;
}

/* A quote in the bytes can turn the model into anything. */
static bool is_one_pattern(const model *parsed) {
    const expr *node = parsed->rules.at[0].condition;
    return parsed->inputs.count == 0 && parsed->rules.at[0].statement->loop_count == 0 &&
           lowered_of(node)->pattern.source;
}

bool fuzz_reader(ways_context *ctx, const char *bytes, size_t size) {
    text written = {.ctx = ctx};
    text_format(&written, "%s\"", FUZZ_PICK(bytes, settings));
    text_bytes(&written, bytes + 1, size - 1);
    text_add(&written, "\")");
    model *parsed = model_parse(ctx, "model", text_string(&written), written.count);
    text_free(&written);
    binding *given = parsed ? memory_new(ctx, parsed->parameters.count, sizeof *given) : NULL;
    bool ok = given != NULL;
    uint64_t seed = size;
    for (int64_t length = 1; ok && is_one_pattern(parsed) && length <= LONGEST; length += 3)
        ok = try_length(ctx, parsed, given, length, &seed);
    memory_free(ctx, given);
    model_free(ctx, parsed);
    return ok;
}
