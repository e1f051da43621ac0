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
        [EXPR_PLACES] = {.uses = USES_CELLS, .binds_indices = true},
        [EXPR_PATTERN] = {.uses = USES_CELLS},
        [EXPR_MATCHES] = {.uses = USES_CELLS},
        [EXPR_CONTAINS] = {.uses = USES_CELLS, .reads_parameter = true},
        [EXPR_DICTIONARY] = {.uses = USES_CELLS, .reads_parameter = true},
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
    return found;
}
