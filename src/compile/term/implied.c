/* Demands that another makes needless, as "a 1 in the next three cells" does to "a 1 in the next five". Each
 * is read as bounds on a sum, and the range of the difference between the two sums decides. */
#include "compile/term/term.h"

/* Pairs are compared only among so many demands, and only if one of them has so many parts. */
enum { MOST_COMPARED = 16, FEWEST_PARTS = 5 };

term term_as_bounds(terms *store, term condition, interval *bounds) {
    term_node node = term_open(store, condition);
    term total = node.kind == TERM_WITHIN ? node.operands[0] : condition;
    if (term_has(store, total, MAY_FAULT | MAY_BE_NAMED | HAS_FEED | IS_EXACT) ||
        term_facts_of(store, total).magnitude > SAFE_MAGNITUDE / 4)
        return NO_TERM;
    *bounds = node.kind == TERM_WITHIN ? (interval){node.a, node.b} : (interval){1, INT64_MAX};
    if (node.kind != TERM_OR)
        return total;
    size_t base = term_base(store);
    for (size_t k = 0; k < node.count; k++)
        term_push(store, node.operands[k]);
    return term_sum(store, 0, base);
}

static bool find_implication(terms *store, term given, term wanted) {
    interval has, needs;
    term known = term_as_bounds(store, given, &has), asked = term_as_bounds(store, wanted, &needs);
    if (known == NO_TERM || asked == NO_TERM)
        return false;
    interval gap = term_facts_of(store, term_operation(store, OP_SUBTRACT, asked, known, 0)).range;
    return (needs.least == INT64_MIN || (int128)has.least + gap.least >= needs.least) &&
           (needs.most == INT64_MAX || (int128)has.most + gap.most <= needs.most);
}

static bool implies(terms *store, term given, term wanted) {
    if (term_is_small(given) || term_is_small(wanted) || term_has(store, given, HAS_FEED) ||
        term_has(store, wanted, HAS_FEED))
        return false;
    uint32_t verdict = memo_get(&store->implications, given, wanted, 0);
    if (verdict == NO_ID) {
        verdict = find_implication(store, given, wanted);
        memo_put(store->ctx, &store->implications, given, wanted, 0, verdict);
    }
    return verdict;
}

static bool is_long(const terms *store, term demand) {
    term_node node = term_open(store, demand);
    node = node.kind == TERM_WITHIN ? term_open(store, node.operands[0]) : node;
    return (node.kind == TERM_OR || node.kind == TERM_SUM) && node.count >= FEWEST_PARTS;
}

term term_without_implied(terms *store, term whole) {
    term_node all = term_conjuncts(store, &whole);
    bool worthwhile = false, dropped[MOST_COMPARED] = {false};
    for (size_t k = 0; all.count > 1 && all.count <= MOST_COMPARED && k < all.count; k++)
        worthwhile |= is_long(store, all.operands[k]);
    if (!worthwhile)
        return whole;
    size_t base = term_base(store);
    for (size_t k = 0; k < all.count; k++) {
        for (size_t other = 0; !dropped[k] && other < all.count; other++)
            dropped[k] =
                other != k && !dropped[other] && implies(store, all.operands[other], all.operands[k]);
        if (!dropped[k])
            term_push(store, all.operands[k]);
    }
    return term_base(store) == base + all.count ? term_drop(store, base, whole)
                                                : term_join(store, TERM_ALL, base);
}
