#include "explain/lessons/evaluation.h"

#include "lang/evaluate/evaluate.h"

bool evaluation_applies(ways_context *ctx, const problem *sample, const lowered *node, scope at,
                        bool *applies, uint64_t *cells) {
    static const statement no_loops;
    rule_form form = {&no_loops, node->syntax, false};
    cell_list named = {0};
    bool ok = evaluate_rule_cells(ctx, sample, &(rule){&form, at.loops}, at.row, at.column, applies, &named);
    *cells = 0;
    for (size_t k = 0; ok && k < named.count; k++)
        *cells |= (uint64_t)1 << ((named.at[k].row - 1) * sample->columns + named.at[k].column - 1) % 64;
    LIST_FREE(ctx, &named);
    return ok;
}

typedef struct {
    ways_context *ctx;
    const problem *sample;
    const uint32_t *symbols;
    scope at;
    size_t count;
    substitution made[MOST_SLOTS];
} replacer;

/* Whether the evaluator can work it out in 64 bits, even where it is marked as exact. */
static bool is_whole(const lowered *node) {
    bool whole = !node->exact || node->kind == LOWERED_IF || node->inner ||
                 (node->kind == LOWERED_FOLD && node->fold != FOLD_DIGITS) ||
                 (node->kind == LOWERED_OPERATION && node->op != OP_DIVIDE && node->op != OP_POWER);
    for (size_t k = 0; node->exact && k < node->count && whole; k++)
        whole = is_whole(node->operands[k]);
    return whole && !(node->exact && node->inner && !is_whole(node->inner->condition));
}

/* Fractions are only worked out around what reads the cells, which must be whole. */
static bool replace_reads(replacer *self, const lowered *node) {
    if (!(node->uses & USES_CELLS))
        return true;
    if (node->exact && !node->inner && !node->area) {
        for (size_t k = 0; k < node->count; k++)
            if (!replace_reads(self, node->operands[k]))
                return false;
        return true;
    }
    if (self->count == COUNT_OF(self->made) || !is_whole(node))
        return false;
    substitution *own = &self->made[self->count++];
    *own = (substitution){.node = node->syntax};
    own->failure = evaluate_value(self->ctx, self->sample, node->syntax, self->at, self->symbols,
                                  &own->stands_for, &own->culprit);
    return true;
}

bool evaluation_value(ways_context *ctx, const problem *sample, const lowered *node, bool valued, scope at,
                      const uint32_t *symbols, mpq_t result) {
    replacer self = {ctx, sample, symbols, .at = at};
    const expr *culprit;
    if (!replace_reads(&self, node) ||
        problem_evaluate_exact(ctx, sample, node->syntax, at, self.made, self.count, result, &culprit))
        return false;
    if (!valued)
        mpq_set_ui(result, mpq_sgn(result) != 0, 1);
    return true;
}

bool evaluation_share(ways_context *ctx, const problem *sample, const lowered *fold, const int64_t *loops,
                      uint32_t symbol, mpq_t result) {
    value held = sample->symbols.at[symbol], ends[2];
    const expr *culprit;
    mpq_set_si(result, fold->fold == FOLD_COUNT ? 0 : held.number, 1);
    if (fold->fold != FOLD_COUNT)
        return !held.named;
    for (const set_item *item = fold->set->items; item && item < fold->set->items + fold->set->count;
         item++) {
        for (size_t side = 0; side < 2; side++)
            if (problem_evaluate(ctx, sample, (side && item->last ? item->last : item->first)->syntax,
                                 (scope){.loops = loops}, &ends[side], &culprit))
                return false;
        if (held.named == ends[0].named && ends[0].number <= held.number && held.number <= ends[1].number)
            mpq_set_ui(result, 1, 1);
    }
    return fold->set->array == SIZE_MAX;
}
