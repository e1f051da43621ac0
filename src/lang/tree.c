#include "lang/tree.h"

#include <string.h>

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
