#include "lang/tree.h"

#include <assert.h>
#include <string.h>

const expr_traits *expr_traits_of(expr_kind kind) {
    /* The kinds that are left out mention only what their operands do. */
    static const expr_traits traits[] = {
        [EXPR_LOOP] = {.uses = USES_LOOP},
        [EXPR_ROW] = {.uses = USES_ROW},
        [EXPR_COLUMN] = {.uses = USES_COLUMN},
        [EXPR_PARAMETER] = {.reads_parameter = true},
        [EXPR_ELEMENT] = {.reads_parameter = true},
        [EXPR_LENGTH] = {.reads_parameter = true},
        [EXPR_ARRAY] = {.reads_parameter = true},
        [EXPR_CELL] = {.uses = USES_CELLS},
        [EXPR_WHOLE] = {.uses = USES_CELLS},
        [EXPR_SLICE] = {.uses = USES_CELLS},
        [EXPR_AROUND] = {.uses = USES_CELLS | USES_ROW | USES_COLUMN},
        [EXPR_PLACES] = {.uses = USES_CELLS, .binds_indices = true, .skips_inside = true},
        [EXPR_PATTERN] = {.uses = USES_CELLS},
        [EXPR_MATCHES] = {.uses = USES_CELLS},
        [EXPR_CONTAINS] = {.uses = USES_CELLS, .reads_parameter = true},
        [EXPR_DICTIONARY] = {.uses = USES_CELLS, .reads_parameter = true},
        [EXPR_TOTAL] = {.uses = USES_CELLS, .binds_indices = true, .skips_inside = true},
        [EXPR_OVER] = {.skips_inside = true},
        [EXPR_AROUND_CELL] = {.uses = USES_CELLS},
        [EXPR_CARRIED] = {.uses = USES_CELLS},
        [EXPR_INPUT_SLICE] = {.reads_parameter = true},
        [EXPR_LETTER] = {.reads_parameter = true},
        [EXPR_INPUT_FRACTION] = {.reads_parameter = true},
        [EXPR_STEP] = {.uses = USES_STEP},
        [EXPR_CONNECT] = {.uses = USES_CELLS},
    };
    assert(kind < COUNT_OF(traits)); /* a new kind comes last, and needs its row */
    return &traits[kind];
}

span expr_span(const expr *node) {
    return node->where;
}

void expr_signature(const expr *node, uint32_t words[SIGNATURE_WORDS]) {
    uint32_t own[] = {(uint32_t)node->where.offset, (uint32_t)node->where.length, node->kind, node->op};
    memcpy(words, own, sizeof own);
}

static bool find_below(const expr *node, const uint32_t *words, bool (*visit)(void *, const expr *),
                       void *job) {
    if (!node)
        return false;
    uint32_t own[SIGNATURE_WORDS];
    expr_signature(node, own);
    bool found = memcmp(own, words, sizeof own) == 0 && visit(job, node);
    for (size_t k = 0; !found && k < node->count; k++)
        found = find_below(node->operands[k], words, visit, job);
    return found;
}

bool model_find_signed(const model *parsed, const uint32_t words[SIGNATURE_WORDS],
                       bool (*visit)(void *job, const expr *node), void *job) {
    bool found = false;
    for (size_t k = 0; !found && k < parsed->rules.count; k++)
        found = find_below(parsed->rules.at[k].condition, words, visit, job);
    for (size_t k = 0; !found && k < parsed->weights.count; k++)
        found = find_below(parsed->weights.at[k].condition, words, visit, job);
    for (size_t k = 0; !found && k < parsed->definitions.count; k++) {
        const definition_form *defined = &parsed->definitions.at[k];
        found = find_below(defined->general, words, visit, job);
        for (size_t line = 0; !found && line < defined->fixed_count; line++)
            found = find_below(defined->fixed[line].value, words, visit, job);
    }
    return found || find_below(parsed->goal.expression, words, visit, job) ||
           find_below(parsed->statistic, words, visit, job);
}

static const fixed_line *find_fixed(const definition_form *defined, int64_t place_index) {
    const fixed_line *line = defined->fixed;
    size_t count = defined->fixed_count;
    for (; count > 1; count -= count / 2)
        if (line[count / 2].index <= place_index)
            line += count / 2;
    return count && line->index == place_index ? line : NULL;
}

const expr *definition_line(const definition_form *defined, int64_t place_index) {
    const fixed_line *line = find_fixed(defined, place_index);
    return line ? line->value : defined->general;
}

bool definition_is_fixed(const definition_form *defined, int64_t place_index) {
    return find_fixed(defined, place_index) != NULL;
}
