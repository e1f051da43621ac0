/* Terms for a choice, for functions of many values, and for functions that only the evaluator knows. Each
 * takes in its constants as they arrive, so that histories which differ in nothing else leave one term. */
#include "compile/term/term.h"

enum { MOST_ARGUMENTS = 64, NOT_A_SYMBOL = 2 };

term term_if(terms *store, term condition, term yes, term no) {
    if (term_is_small(condition) || term_kind_of(store, condition) == TERM_FAULT)
        return !term_is_small(condition) ? condition : condition == TERM_FALSE ? no : yes;
    if (yes == no && !term_has(store, condition, MAY_FAULT))
        return yes;
    size_t base = term_base(store);
    term_push(store, condition);
    term_push(store, yes);
    term_push(store, no);
    return term_make(store, TERM_IF, 0, 0, 0, base);
}

term term_apply(terms *store, uint32_t site, size_t base) {
    term faulty = term_first_fault(store, base);
    if (faulty != NO_TERM)
        return term_drop(store, base, faulty);
    const lowered *node = lowered_of(term_site_expr(store, site));
    substitution arguments[MOST_ARGUMENTS];
    if (node->count > MOST_ARGUMENTS)
        (void)fail_at(store->ctx, WAYS_LIMIT, node->where, "this has more than %d arguments that vary",
                      MOST_ARGUMENTS);
    for (size_t k = 0; k < node->count; k++) {
        value known;
        if (!context_ok(store->ctx) || !term_is_value(store, store->stack.at[base + k], &known))
            return term_make(store, TERM_APPLY, site, 0, 0, base);
        arguments[k] = (substitution){node->operands[k]->syntax, .stands_for = known};
    }
    return term_drop(store, base, term_evaluate(store, node, (scope){0}, arguments, node->count));
}

/* Takes the integers out of the operands from `first` on, and hands each to `take`. */
static void take_integers(terms *store, size_t first,
                          void (*take)(int128 *so_far, int64_t next, int64_t modulus), int128 *so_far,
                          int64_t modulus) {
    size_t kept = first;
    for (size_t k = first; k < term_base(store); k++) {
        term_node node = term_open(store, store->stack.at[k]);
        if (node.kind == TERM_INTEGER)
            take(so_far, node.a, modulus);
        else
            store->stack.at[kept++] = store->stack.at[k];
    }
    store->stack.count = kept;
}

/* Without a modulus, a product past 2^63 can only overflow or become 0, so it stops growing there. */
static void multiply(int128 *so_far, int64_t next, int64_t modulus) {
    const int128 overflowed = ((int128)1 << 63) + 1;
    *so_far *= next;
    *so_far = modulus ? *so_far - wide_floor_divide(*so_far, modulus) * modulus
              : *so_far > overflowed || *so_far < -overflowed ? overflowed
                                                              : *so_far;
}

term term_product(terms *store, int128 so_far, uint32_t site, size_t base) {
    term faulty = term_fault_unless_numbers(store, site, base);
    if (faulty != NO_TERM)
        return term_drop(store, base, faulty);
    bool reduces = lowered_of(term_site_expr(store, site))->op == OP_REMAINDER;
    int64_t modulus = reduces ? term_open(store, store->stack.at[base]).a : 0;
    if (reduces && !modulus)
        return term_drop(store, base, term_fault(store, FAULT_DIVISION_BY_ZERO, site));
    multiply(&so_far, 1, modulus);
    take_integers(store, base + reduces, multiply, &so_far, modulus);
    bool settled = so_far == 0;
    for (size_t k = base; k < term_base(store); k++)
        settled &= !term_has(store, store->stack.at[k], MAY_FAULT | MAY_BE_NAMED);
    if (!settled && term_base(store) > base + reduces)
        return term_make_wide(store, TERM_PRODUCT, site, so_far, base);
    return term_drop(store, base,
                     so_far == saturate(so_far) ? term_integer(store, (int64_t)so_far)
                                                : term_fault(store, FAULT_OVERFLOW, site));
}

static void flip_bits(int128 *so_far, int64_t next, int64_t unused) {
    (void)unused;
    *so_far ^= next;
}

term term_xor(terms *store, int128 so_far, uint32_t site, size_t base) {
    term faulty = term_fault_unless_numbers(store, site, base);
    if (faulty != NO_TERM)
        return term_drop(store, base, faulty);
    take_integers(store, base, flip_bits, &so_far, 0);
    return term_base(store) == base ? term_integer(store, (int64_t)so_far)
                                    : term_make_wide(store, TERM_XOR, site, so_far, base);
}

term term_variety(terms *store, size_t base) {
    term faulty = term_first_fault(store, base);
    if (faulty != NO_TERM)
        return term_drop(store, base, faulty);
    store->stack.count = base + sort_distinct_words(store->stack.at + base, term_base(store) - base);
    value constant;
    for (size_t k = base; k < term_base(store); k++)
        if (!term_is_value(store, store->stack.at[k], &constant))
            return term_make(store, TERM_VARIETY, 0, 0, 0, base);
    return term_drop(store, base, term_integer(store, (int64_t)(term_base(store) - base)));
}

static term pairs_are_equal(terms *store, int tie, size_t base) {
    size_t given = term_base(store);
    for (size_t k = base; k < given && !tie; k += 2)
        term_push(store, term_operation(store, OP_EQUAL, store->stack.at[k], store->stack.at[k + 1], 0));
    return term_drop(store, base, tie ? TERM_FALSE : term_join(store, TERM_AND, given));
}

term term_compare_pairs(terms *store, operation op, int tie, uint32_t site, size_t base) {
    if (op == OP_EQUAL || op == OP_UNEQUAL)
        return op == OP_EQUAL ? pairs_are_equal(store, tie, base)
                              : term_not(store, pairs_are_equal(store, tie, base));
    size_t kept = base;
    for (size_t k = base; k < term_base(store); k += 2) {
        term left = store->stack.at[k], right = store->stack.at[k + 1];
        value a, b;
        if (left == right)
            continue;
        if (term_is_value(store, left, &a) && term_is_value(store, right, &b)) {
            uint32_t first = problem_find_symbol(store->question, a),
                     second = problem_find_symbol(store->question, b);
            tie = first == NO_ID || second == NO_ID ? NOT_A_SYMBOL : first < second ? -1 : 1;
            break;
        }
        store->stack.at[kept++] = left;
        store->stack.at[kept++] = right;
    }
    store->stack.count = kept;
    if (kept > base)
        return term_make(store, TERM_PAIRS, site, op, tie, base);
    return tie == NOT_A_SYMBOL ? term_fault(store, FAULT_NOT_A_SYMBOL, site)
                               : TERM_FALSE + order_satisfies(op, tie);
}

bool term_pairs_may_fault(const terms *store, term_node pairs) {
    bool risky = pairs.b == NOT_A_SYMBOL;
    value constant;
    for (size_t k = 0; k < pairs.count; k++)
        risky |= term_is_value(store, pairs.operands[k], &constant) &&
                 problem_find_symbol(store->question, constant) == NO_ID;
    return risky;
}
