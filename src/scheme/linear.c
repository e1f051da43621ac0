#include "scheme/linear.h"

#include <string.h>

void *pool_grow(ways_context *ctx, arena *pool, void *items, size_t count, size_t *room, size_t size) {
    void *grown = count < *room ? NULL : arena_new(ctx, pool, 2 * count + 4, size);
    if (!grown)
        return items;
    list_copy(grown, items, count * size);
    *room = 2 * count + 4;
    return grown;
}

static bool is_factor(const lowered *node) {
    return !(node->uses & ~(unsigned)USES_LOOP);
}

static void split(ways_context *ctx, arena *pool, linear_term term, term_list *terms) {
    const lowered *node = term.node;
    bool opens = node->kind == LOWERED_OPERATION && node->uses & USES_CELLS;
    bool scales = opens && term.factor_count < MOST_FACTORS &&
                  (node->op == OP_MULTIPLY || (node->op == OP_DIVIDE && node->exact));
    if (opens && (node->op == OP_ADD || node->op == OP_SUBTRACT)) {
        term.node = node->operands[0];
        split(ctx, pool, term, terms);
        term.node = node->operands[1];
        term.negative ^= node->op == OP_SUBTRACT;
        split(ctx, pool, term, terms);
    } else if (scales &&
               (is_factor(node->operands[1]) || (node->op == OP_MULTIPLY && is_factor(node->operands[0])))) {
        bool right = is_factor(node->operands[1]);
        term.divides[term.factor_count] = node->op == OP_DIVIDE;
        term.factors[term.factor_count++] = node->operands[right];
        term.node = node->operands[!right];
        split(ctx, pool, term, terms);
    } else {
        (void)POOL_PUSH(ctx, pool, terms, term);
    }
}

void linear_split(ways_context *ctx, arena *pool, const lowered *node, bool compares, term_list *terms) {
    split(ctx, pool, (linear_term){.node = compares ? node->operands[0] : node}, terms);
    if (compares)
        split(ctx, pool, (linear_term){node->operands[1], .negative = true}, terms);
}

operation comparison_mirrored(operation op) {
    return op == OP_LESS       ? OP_GREATER
           : op == OP_GREATER  ? OP_LESS
           : op == OP_AT_MOST  ? OP_AT_LEAST
           : op == OP_AT_LEAST ? OP_AT_MOST
                               : op;
}

operation comparison_negated(operation op) {
    static const operation opposites[] = {
        [OP_EQUAL] = OP_UNEQUAL,   [OP_UNEQUAL] = OP_EQUAL,   [OP_LESS] = OP_AT_LEAST,
        [OP_AT_MOST] = OP_GREATER, [OP_GREATER] = OP_AT_MOST, [OP_AT_LEAST] = OP_LESS};
    return opposites[op];
}

bool sets_same(const value_set *a, const value_set *b) {
    if (!a || !b)
        return a == b;
    bool same = a->array == b->array && a->width == b->width && a->count == b->count;
    for (size_t k = 0; same && k < a->count * a->width; k++)
        same = lowered_same(a->items[k].first, b->items[k].first) &&
               lowered_same(a->items[k].last, b->items[k].last);
    return same;
}

static bool areas_same(const cell_area *a, const cell_area *b) {
    if (!a || !b || a == b)
        return a == b;
    bool same = a->shape == b->shape && a->shape != AREA_AROUND;
    for (size_t along = 0; along < AXES; along++)
        same = same && lowered_same(a->first[along], b->first[along]) &&
               lowered_same(a->last[along], b->last[along]);
    return same;
}

static bool texts_same(span a, span b) {
    return a.source && b.source && a.length == b.length &&
           memcmp(a.source->text + a.offset, b.source->text + b.offset, a.length) == 0;
}

bool lowered_same(const lowered *a, const lowered *b) {
    if (!a || !b || a == b)
        return a == b;
    bool same = a->kind == b->kind && a->uses == b->uses && a->count == b->count && a->op == b->op &&
                a->index == b->index && value_equal(a->constant, b->constant) && a->fold == b->fold &&
                a->tracker == b->tracker && a->over == b->over && a->repeats == b->repeats &&
                areas_same(a->area, b->area) && sets_same(a->set, b->set);
    if (same && (a->kind == LOWERED_APPLY || a->kind == LOWERED_TRACKER))
        same = texts_same(a->where, b->where) && (!a->pattern.source || texts_same(a->pattern, b->pattern));
    if (same && a->exact != b->exact) /* only there do the two kinds of arithmetic differ */
        same = !lowered_is_operation(a, OP_DIVIDE) && !lowered_is_operation(a, OP_POWER);
    if (same && a->inner)
        same = a->inner->valued == b->inner->valued && lowered_same(a->inner->condition, b->inner->condition);
    for (size_t k = 0; same && k < a->count; k++)
        same = lowered_same(a->operands[k], b->operands[k]);
    return same;
}

bool known_integer(const knowledge *known, const lowered *node, int64_t *number) {
    if (node->kind == LOWERED_CONSTANT) {
        *number = node->constant.number;
        return !node->constant.named;
    }
    if (node->kind == LOWERED_LOOP && node->index < known->loop_count) {
        *number = known->loops[node->index];
        return true;
    }
    if (node->kind == LOWERED_PARAMETER) {
        const expr *definition = known->model->parameters.at[node->index].definition;
        *number = known->given[node->index].number;
        return known->given[node->index].given ||
               (definition && known_integer(known, lowered_of(definition), number));
    }
    value a = {0}, b = {0};
    if (node->kind != LOWERED_OPERATION || !known_integer(known, node->operands[0], &a.number) ||
        (node->count > 1 && !known_integer(known, node->operands[1], &b.number)) ||
        value_apply(node->op, a, b, &a) != FAULT_NONE)
        return false;
    *number = a.number;
    return true;
}

bool known_offset(const knowledge *known, const lowered *node, const lowered *base, board_axis along,
                  int64_t *offset) {
    *offset = 0;
    if (base ? lowered_same(node, base) : node->kind == LOWERED_INDEX && node->uses == axis_flag(along))
        return true;
    bool adds = lowered_is_operation(node, OP_ADD);
    int64_t by;
    for (size_t side = 0; side <= adds && (adds || lowered_is_operation(node, OP_SUBTRACT)); side++)
        if (known_integer(known, node->operands[!side], &by) && by > INT32_MIN && by < INT32_MAX &&
            known_offset(known, node->operands[side], base, along, offset)) {
            *offset += adds ? by : -by;
            return true;
        }
    return false;
}
