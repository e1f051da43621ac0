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

enum { SMALL_TREE = 64 };

/* The place of a recent result. It is known if the entry holds the key. */
static inline memo_entry *recent(const terms *store, const uint32_t key[3], bool *known) {
    memo_entry *kept = &store->rebuilt[(key[0] * 0x9E3779B1U + key[1] * 0x85EBCA77U + key[2] * 0xC2B2AE3DU) >>
                                       (32 - REBUILT_BITS)];
    *known =
        kept->value_plus_one && kept->key[0] == key[0] && kept->key[1] == key[1] && kept->key[2] == key[2];
    return kept;
}

static term keep_recent(const terms *store, memo_entry *kept, const uint32_t key[3], term made) {
    *kept = (memo_entry){{key[0], key[1], key[2]}, context_ok(store->ctx) ? made + 1 : 0};
    return made;
}

/* Many symbols often leave one term with the same operands, and it is then simplified once. */
static term rebuild_again(terms *store, term t, term_node node, size_t base) {
    size_t count = term_base(store) - base;
    if (count - 1 > 1 || !context_ok(store->ctx))
        return term_rebuild(store, node, base);
    uint32_t key[] = {t, store->stack.at[base], count > 1 ? store->stack.at[base + 1] : NO_TERM};
    bool known;
    memo_entry *kept = recent(store, key, &known);
    return known ? term_drop(store, base, kept->value_plus_one - 1)
                 : keep_recent(store, kept, key, term_rebuild(store, node, base));
}

typedef struct {
    terms *store;
    term_rewriter *replace;
    void *job;
    uint64_t number; /* no other rewriting has it */
} rewriting;

static term rewrite(const rewriting *run, term t);

static term rewrite_operands(const rewriting *run, term t) {
    terms *store = run->store;
    term_node node = term_open(store, t);
    size_t base = term_base(store);
    bool changed = false;
    for (size_t k = 0; k < node.count; k++) {
        term operand = term_is_small(node.operands[k]) ? node.operands[k] : rewrite(run, node.operands[k]);
        if (node.kind == TERM_IF && k == 0 && term_is_small(operand))
            return rewrite(run, node.operands[operand == TERM_FALSE ? 2 : 1]);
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

/* Definitions share their parts, so a large term is rewritten once however often it stands. Its key begins
 * with a small integer, which is never rebuilt. */
static term rewrite(const rewriting *run, term t) {
    term replaced = term_is_small(t) ? t : run->replace(run->job, t);
    if (replaced != NO_TERM)
        return replaced;
    if (run->store->facts.at[t].size <= SMALL_TREE)
        return rewrite_operands(run, t);
    uint32_t key[] = {TERM_FALSE + (uint32_t)(run->number >> 32), (uint32_t)run->number, t};
    bool known;
    memo_entry *kept = recent(run->store, key, &known);
    return known ? kept->value_plus_one - 1 : keep_recent(run->store, kept, key, rewrite_operands(run, t));
}

term term_rewrite(terms *store, term t, term_rewriter *replace, void *job) {
    return rewrite(&(rewriting){store, replace, job, ++store->rewrites}, t);
}

typedef struct {
    term part, stand_in;
} replacement;

static term replace_part(void *job, term t) {
    const replacement *wanted = job;
    return t == wanted->part ? wanted->stand_in : NO_TERM;
}

term term_replace(terms *store, term t, term part, term stand_in) {
    return term_rewrite(store, t, replace_part, &(replacement){part, stand_in});
}
