#include "lower/parts/parts.h"

#include "lang/tree.h"

const lowered *lowered_part(ways_context *ctx, arena *pool, const expr *node) {
    static const lowered zero = {.kind = LOWERED_CONSTANT};
    if (!node || node->kind != EXPR_VALUE)
        return lowered_of(node);
    lowered made = {LOWERED_CONSTANT, .where = node->where, .syntax = node, .constant = node->constant};
    const lowered *kept = arena_copy(ctx, pool, &made, 1, sizeof made);
    return kept ? kept : &zero;
}

static value_set set_of(ways_context *ctx, arena *pool, const expr *const *members, size_t count) {
    size_t width = count && members[0]->kind == EXPR_PAIR ? 2 : 1;
    set_item *items = arena_new(ctx, pool, count * width + 1, sizeof *items);
    for (size_t k = 0; items && k < count * width; k++) {
        const expr *item = width == 2 ? members[k / 2]->operands[k % 2] : members[k];
        bool range = item->kind == EXPR_RANGE;
        items[k] = (set_item){lowered_part(ctx, pool, range ? item->operands[0] : item),
                              range ? lowered_part(ctx, pool, item->operands[1]) : NULL, item, item->where};
    }
    return (value_set){SIZE_MAX, width, items ? count : 0, .items = items};
}

value_set lowered_symbols(ways_context *ctx, arena *pool, const model *parsed) {
    return set_of(ctx, pool, parsed->symbols.at, parsed->symbols.count);
}

cell_area lowered_attacks(ways_context *ctx, arena *pool, const piece_form *attacker) {
    size_t count = attacker->attacks ? attacker->attacks->count : 0;
    leap_form *leaps = arena_new(ctx, pool, count + 1, sizeof *leaps);
    for (size_t k = 0; leaps && k < count; k++) {
        const expr *leap = attacker->attacks->operands[k];
        for (size_t along = 0; along < AXES; along++)
            leaps[k].offset[along] = lowered_part(ctx, pool, leap->operands[along]);
        leaps[k].slides = leap->index != 0;
    }
    return (cell_area){AREA_AROUND, .where = attacker->where, .leap_count = leaps ? count : 0,
                       .leaps = leaps};
}

static input_stretch stretch_of(ways_context *ctx, arena *pool, const expr *node) {
    input_stretch made = {.array = node->index};
    size_t step = expr_is_input_slice(node) ? 2 : 1;
    for (size_t along = 0; along < AXES && along * step < node->count; along++) {
        made.first[along] = lowered_part(ctx, pool, node->operands[along * step]);
        made.last[along] = lowered_part(ctx, pool, node->operands[along * step + step - 1]);
    }
    return made;
}

static value_set members_of(ways_context *ctx, arena *pool, const expr *set) {
    value_set made = set_of(ctx, pool, (const expr *const *)set->operands, set->count);
    made.array = set->kind == EXPR_ARRAY ? set->index : SIZE_MAX;
    return made;
}

applied_form lowered_applied(ways_context *ctx, arena *pool, const lowered *node) {
    const expr *syntax = node->syntax;
    if (syntax->kind == EXPR_FRACTION)
        return (applied_form){APPLIED_DECIMAL, .fraction = syntax->fraction};
    if (syntax->kind == EXPR_COMPARE_INPUTS)
        return (applied_form){.kind = APPLIED_COMPARISON};
    if (syntax->kind == EXPR_PICK)
        return (applied_form){APPLIED_PICK, .of.first = {lowered_part(ctx, pool, syntax->operands[1])},
                              .set = members_of(ctx, pool, syntax->operands[0])};
    if (syntax->kind != EXPR_INPUT_FOLD)
        return (applied_form){expr_is_input_slice(syntax) ? APPLIED_SLICE : APPLIED_ELEMENT,
                              .of = stretch_of(ctx, pool, syntax)};
    applied_form made = {APPLIED_FOLD, .of = stretch_of(ctx, pool, syntax->operands[0])};
    if (syntax->over == OVER_COUNT)
        made.set = members_of(ctx, pool, syntax->operands[1]);
    else if (syntax->count > 1)
        made.modulus = lowered_part(ctx, pool, syntax->operands[1]);
    return made;
}
