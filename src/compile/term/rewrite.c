/* Putting terms into terms. */
#include "compile/term/term.h"

static int128 wide_of(term_node node) {
    return (int128)((uint128)(uint64_t)node.a << 64 | (uint64_t)node.b);
}

term term_rebuild(terms *store, term_node node, size_t base) {
    if (!context_ok(store->ctx))
        return term_drop(store, base, TERM_FALSE);
    /* For a kind with a fixed number of operands, these are passed by value before anything is pushed over
     * them. */
    const term *given = store->stack.at + base;
    switch (node.kind) {
    case TERM_SUM:
        return term_sum(store, node.a, base);
    case TERM_MEMBER:
        return term_member(store, (size_t)node.a, base);
    case TERM_AND:
    case TERM_OR:
    case TERM_ALL:
        return term_join(store, node.kind, base);
    case TERM_EXTREME:
        return term_extreme(store, (operation)node.a, node.tag, base);
    case TERM_DISTINCT:
        return term_distinct(store, (uint32_t)node.a, base);
    case TERM_LONG_SUM:
        return term_long_sum(store, wide_of(node), node.tag, base);
    case TERM_NUMBER:
        return term_number(store, wide_of(node), node.tag, base);
    case TERM_IN:
        return term_in(store, term_drop(store, base, given[0]), (uint32_t)node.a);
    case TERM_SCALED:
        return term_scaled(store, node.a, term_drop(store, base, given[0]));
    case TERM_WITHIN:
        return term_within(store, term_drop(store, base, given[0]), node.a, node.b);
    case TERM_OPERATION:
        return term_operation(store, (operation)node.a, term_drop(store, base, given[0]), given[1], node.tag);
    case TERM_BETWEEN:
        return term_between(store, term_drop(store, base, given[0]), given[1], given[2], node.tag);
    case TERM_LOOKUP:
        return term_lookup(store, (size_t)node.a, term_drop(store, base, given[0]), given[1], node.tag);
    case TERM_NOT:
        return term_not(store, term_drop(store, base, given[0]));
    case TERM_IF:
        return term_if(store, term_drop(store, base, given[0]), given[1], given[2]);
    case TERM_APPLY:
        return term_apply(store, node.tag, base);
    case TERM_PRODUCT:
        return term_product(store, wide_of(node), node.tag, base);
    case TERM_XOR:
        return term_xor(store, wide_of(node), node.tag, base);
    case TERM_VARIETY:
        return term_variety(store, base);
    case TERM_PAIRS:
        return term_compare_pairs(store, (operation)node.a, (int)node.b, node.tag, base);
    case TERM_EXACT:
        return term_exact(store, (operation)node.a, node.tag, base);
    case TERM_CARRIED: /* a birth that knows the value gives that as well */
        if (term_base(store) == base + 2)
            return term_drop(store, base, given[1]);
        break;
    case TERM_FRACTION:
    case TERM_INTEGER:
    case TERM_NAMED:
    case TERM_FAULT:
    case TERM_CELL:
    case TERM_FIXED_CELL:
    case TERM_HOLE:
    case TERM_BEAM:
    case TERM_REST:
    case TERM_TOTAL:
    case TERM_TRACKER:
    case TERM_ORDER:
    case TERM_EVERY:
    case TERM_PLACES:
    case TERM_LIST:
        break;
    }
    return term_make(store, node.kind, node.tag, node.a, node.b, base);
}

/* Many symbols often leave one term with the same operands, and it is then simplified once. */
static term rebuild_again(terms *store, term t, term_node node, size_t base) {
    size_t count = term_base(store) - base;
    if (count - 1 > 1 || !context_ok(store->ctx))
        return term_rebuild(store, node, base);
    term first = store->stack.at[base], second = count > 1 ? store->stack.at[base + 1] : NO_TERM;
    memo_entry *kept =
        &store
             ->rebuilt[(t * 0x9E3779B1U + first * 0x85EBCA77U + second * 0xC2B2AE3DU) >> (32 - REBUILT_BITS)];
    if (kept->value_plus_one && kept->key[0] == t && kept->key[1] == first && kept->key[2] == second)
        return term_drop(store, base, kept->value_plus_one - 1);
    term made = term_rebuild(store, node, base);
    *kept = (memo_entry){{t, first, second}, context_ok(store->ctx) ? made + 1 : 0};
    return made;
}

term term_rewrite(terms *store, term t, term_rewriter *replace, void *job) {
    if (term_is_small(t))
        return t;
    term replaced = replace(job, t);
    if (replaced != NO_TERM)
        return replaced;
    term_node node = term_open(store, t);
    size_t base = term_base(store);
    bool changed = false;
    for (size_t k = 0; k < node.count; k++) {
        term operand = term_rewrite(store, node.operands[k], replace, job);
        if (node.kind == TERM_IF && k == 0 && term_is_small(operand))
            return term_rewrite(store, node.operands[operand == TERM_FALSE ? 2 : 1], replace, job);
        changed |= operand != node.operands[k];
        if (term_kind_of(store, operand) != TERM_LIST) {
            term_push(store, operand);
            continue;
        }
        term_node many = term_open(store, operand);
        for (size_t item = 0; item < many.count; item++)
            term_push(store, many.operands[item]);
    }
    return changed ? rebuild_again(store, t, node, base) : term_drop(store, base, t);
}
