/* Arithmetic and comparison of terms. What cannot overflow becomes one sum with like parts merged, and a
 * comparison becomes bounds on a sum without a constant: that makes a total one running value, and lets it
 * be forgotten once its range decides the rule. */
#include "compile/term/term.h"

#include <math.h>
#include <stdlib.h>

enum { FEW_PARTS = 12 };    /* out of order, which sort faster in place than through qsort */
enum { MANY_EXTREMES = 5 }; /* operands of a min or a max */

/* The constant is kept as a multiple of TERM_TRUE, which is 1. */
static void add_part(terms *store, int128 times, term t) {
    term_node node = term_open(store, t);
    if (node.kind == TERM_SCALED) {
        add_part(store, times * node.a, node.operands[0]);
        return;
    }
    bool constant = node.kind == TERM_SUM || node.kind == TERM_INTEGER;
    (void)LIST_PUSH(store->ctx, &store->parts,
                    constant ? (linear_part){times * node.a, TERM_TRUE} : (linear_part){times, t});
    for (size_t k = 0; constant && k < node.count; k++)
        add_part(store, times, node.operands[k]);
}

static int compare_parts(const void *left, const void *right) {
    return compare_words(&((const linear_part *)left)->atom, &((const linear_part *)right)->atom);
}

static void sort_parts(linear_part *parts, size_t count) {
    size_t sorted = 1;
    while (sorted < count && parts[sorted - 1].atom <= parts[sorted].atom)
        sorted++;
    if (count - sorted > FEW_PARTS)
        qsort(parts, count, sizeof *parts, compare_parts);
    for (size_t k = sorted; k < count; k++)
        for (size_t at = k; at > 0 && parts[at].atom < parts[at - 1].atom; at--)
            SWAP(parts[at], parts[at - 1]);
}

static int64_t narrow(terms *store, int128 number) {
    if (number != saturate(number))
        (void)fail_with(store->ctx, WAYS_LIMIT, "a running total is too large for 64 bits");
    return (int64_t)number;
}

/* The sum of the parts that were added since `first`. */
static term close_parts(terms *store, size_t first) {
    size_t count = store->parts.count - first, base = term_base(store);
    store->parts.count = first;
    if (!count)
        return TERM_FALSE;
    linear_part *parts = store->parts.at + first;
    sort_parts(parts, count);
    int64_t constant = 0;
    for (size_t k = 0; k < count;) {
        linear_part merged = parts[k];
        while (++k < count && parts[k].atom == merged.atom)
            merged.times += parts[k].times;
        term_facts facts = term_facts_of(store, merged.atom);
        if (term_kind_of(store, merged.atom) == TERM_FAULT)
            return term_drop(store, base, merged.atom);
        if (merged.atom == TERM_TRUE)
            constant = narrow(store, merged.times);
        else if (merged.times == 1)
            term_push(store, merged.atom);
        else if ((merged.times != 0 && facts.magnitude != 0) || facts.flags & MAY_FAULT)
            term_push(store,
                      term_over(store, TERM_SCALED, facts.magnitude != 0 ? narrow(store, merged.times) : 0, 0,
                                merged.atom));
    }
    if (term_base(store) == base)
        return term_integer(store, constant);
    term only = store->stack.at[base];
    if (term_base(store) == base + 1 && constant == 0 && term_kind_of(store, only) != TERM_SCALED)
        return term_drop(store, base, only);
    return term_make(store, TERM_SUM, 0, constant, 0, base);
}

term term_sum(terms *store, int64_t constant, size_t base) {
    size_t first = store->parts.count;
    add_part(store, constant, TERM_TRUE);
    for (size_t k = base; k < store->stack.count; k++)
        add_part(store, 1, store->stack.at[k]);
    store->stack.count = base;
    return close_parts(store, first);
}

bool term_sum_fits(const terms *store, size_t base) {
    double magnitude = 0;
    unsigned flags = 0;
    for (size_t k = base; k < term_base(store); k++) {
        magnitude += term_facts_of(store, store->stack.at[k]).magnitude;
        flags |= term_facts_of(store, store->stack.at[k]).flags;
    }
    return magnitude < SAFE_MAGNITUDE && !(flags & (IS_EXACT | MAY_BE_NAMED));
}

static term combination(terms *store, int128 left_times, term left, int128 right_times, term right) {
    size_t first = store->parts.count;
    add_part(store, left_times, left);
    add_part(store, right_times, right);
    return close_parts(store, first);
}

term term_scaled(terms *store, int64_t times, term t) {
    return combination(store, times, t, 0, TERM_FALSE);
}

term term_without_constant(terms *store, term t, int64_t *constant) {
    term_node node = term_open(store, t);
    *constant = node.kind == TERM_SUM || node.kind == TERM_INTEGER ? node.a : 0;
    return *constant ? combination(store, 1, t, -(int128)*constant, TERM_TRUE) : t;
}

static linear_part part_of(const terms *store, term t) {
    term_node node = term_open(store, t);
    return node.kind == TERM_SCALED ? (linear_part){node.a, node.operands[0]} : (linear_part){1, t};
}

/* A term with the same remainder, and no constant as large as the modulus. */
static term reduced(terms *store, term t, int64_t modulus) {
    term_node node = term_open(store, t);
    if (node.kind == TERM_INTEGER)
        return term_integer(store, node.a % modulus + (node.a % modulus < 0 ? modulus : 0));
    if (node.kind == TERM_OPERATION && node.a == OP_MULTIPLY) {
        term left = reduced(store, node.operands[0], modulus),
             right = reduced(store, node.operands[1], modulus);
        return term_facts_of(store, left).magnitude * term_facts_of(store, right).magnitude < SAFE_MAGNITUDE
                   ? term_operation(store, OP_MULTIPLY, left, right, node.tag)
                   : t;
    }
    if (node.kind != TERM_SUM || term_facts_of(store, t).magnitude + (double)modulus > SAFE_MAGNITUDE)
        return t;
    size_t first = store->parts.count;
    add_part(store, 1, reduced(store, term_integer(store, node.a), modulus));
    for (size_t k = 0; k < node.count; k++)
        add_part(store, part_of(store, node.operands[k]).times % modulus,
                 part_of(store, node.operands[k]).atom);
    return close_parts(store, first);
}

static term fold_if_decided(terms *store, term t) {
    term_facts facts = term_facts_of(store, t);
    bool decided = facts.range.least == facts.range.most && !(facts.flags & (MAY_FAULT | MAY_BE_NAMED));
    return decided ? term_integer(store, facts.range.least) : t;
}

static term make_operation(terms *store, operation op, term left, term right, uint32_t site) {
    size_t base = term_base(store);
    term_push(store, left);
    term_push(store, right);
    return fold_if_decided(store, term_make(store, TERM_OPERATION, site, op, 0, base));
}

/* To term_within the limits of 64 bits are no bounds, but a total over very many cells can pass them. */
static bool is_bound(int128 number) {
    return number > -INT64_MAX && number < INT64_MAX;
}

static bool can_bound(const terms *store, term t, int64_t bound) {
    term_facts facts = term_facts_of(store, t);
    return is_bound(bound) || is_bound(bound < 0 ? facts.range.least : facts.range.most) ||
           (int128)facts.magnitude <= (int128)INT64_MAX * MANY_CELLS / MAX(store->most_cells, MANY_CELLS);
}

static term compare_with_constant(terms *store, operation op, term t, int64_t bound) {
    term equal_or_less = term_within(store, t, op == OP_EQUAL || op == OP_UNEQUAL ? bound : INT64_MIN, bound);
    return op == OP_EQUAL || op == OP_AT_MOST ? equal_or_less : term_not(store, equal_or_less);
}

static term compare(terms *store, operation op, term left, term right, uint32_t site) {
    static const operation mirrored[] = {
        [OP_EQUAL] = OP_EQUAL,      [OP_UNEQUAL] = OP_UNEQUAL, [OP_LESS] = OP_GREATER,
        [OP_AT_MOST] = OP_AT_LEAST, [OP_GREATER] = OP_LESS,    [OP_AT_LEAST] = OP_AT_MOST};
    if (term_kind_of(store, left) == TERM_INTEGER)
        return compare(store, mirrored[op], right, left, site);
    term_node bound = term_open(store, right);
    if (bound.kind != TERM_INTEGER) {
        if (term_facts_of(store, left).magnitude + term_facts_of(store, right).magnitude > SAFE_MAGNITUDE)
            return make_operation(store, op, left, right, site);
        return term_operation(store, op, combination(store, 1, left, -1, right), TERM_FALSE, site);
    }
    if (!can_bound(store, left, bound.a))
        return make_operation(store, op, left, right, site);
    if (op != OP_LESS && op != OP_AT_LEAST)
        return compare_with_constant(store, op, left, bound.a);
    term at_least = term_within(store, left, bound.a, INT64_MAX);
    return op == OP_AT_LEAST ? at_least : term_not(store, at_least);
}

/* Both sides are integers, and not both constants. */
static term integer_operation(terms *store, operation op, term left, term right, uint32_t site) {
    term_facts a = term_facts_of(store, left), b = term_facts_of(store, right);
    bool by_constant = term_kind_of(store, right) == TERM_INTEGER;
    if (is_comparison(op))
        return compare(store, op, left, right, site);
    if ((op == OP_ADD || op == OP_SUBTRACT) && a.magnitude + b.magnitude < SAFE_MAGNITUDE)
        return combination(store, 1, left, op == OP_ADD ? 1 : -1, right);
    if (op == OP_MULTIPLY && term_kind_of(store, left) == TERM_INTEGER)
        return integer_operation(store, op, right, left, site);
    if (op == OP_MULTIPLY && by_constant && a.magnitude * b.magnitude < SAFE_MAGNITUDE)
        return term_scaled(store, b.range.least, left);
    if (op == OP_ABS && a.range.least >= 0)
        return left;
    if (op == OP_REMAINDER && by_constant && b.range.least != 0 && b.magnitude < SAFE_MAGNITUDE &&
        !(a.flags & MAY_FAULT)) {
        term smaller = reduced(store, left, llabs(b.range.least));
        if (term_kind_of(store, smaller) == TERM_INTEGER)
            return term_operation(store, op, smaller, right, site);
        left = smaller;
    }
    return make_operation(store, op, left, right, site);
}

term term_operation(terms *store, operation op, term left, term right, uint32_t site) {
    value a, b, result;
    bool left_known = term_is_value(store, left, &a), right_known = term_is_value(store, right, &b);
    if (left_known && right_known) {
        fault kind = value_apply(op, a, b, &result);
        return kind ? term_fault(store, kind, site) : term_value(store, result);
    }
    if (term_kind_of(store, left) == TERM_FAULT || term_kind_of(store, right) == TERM_FAULT)
        return term_kind_of(store, left) == TERM_FAULT ? left : right;
    if (op == OP_MIN || op == OP_MAX) {
        size_t base = term_base(store);
        term_push(store, left);
        term_push(store, right);
        return term_extreme(store, op, site, base);
    }
    if (term_has(store, left, MAY_BE_NAMED) || term_has(store, right, MAY_BE_NAMED))
        return make_operation(store, op, left, right, site);
    return integer_operation(store, op, left, right, site);
}

/* The sum is at one end of its range exactly when each part is at that end of its own. */
static term all_parts_extreme(terms *store, term_node sum, bool lowest) {
    size_t base = term_base(store);
    for (size_t k = 0; k < sum.count; k++) {
        linear_part part = part_of(store, sum.operands[k]);
        interval range = term_facts_of(store, part.atom).range;
        int64_t end = (part.times > 0) == lowest ? range.least : range.most;
        term_push(store, term_within(store, part.atom, end, end));
    }
    return term_join(store, TERM_AND, base);
}

/* Takes out the constant and the common factor; NO_TERM if there is neither. The bounds are inside t's range.
 */
static term within_smaller_sum(terms *store, term t, int64_t least, int64_t most) {
    term_node sum = term_open(store, t);
    int64_t factor = 0;
    for (size_t k = 0; k < sum.count; k++)
        factor = (int64_t)wide_gcd(factor, (int64_t)part_of(store, sum.operands[k]).times);
    factor = MAX(factor, 1) * (part_of(store, sum.operands[0]).times < 0 ? -1 : 1);
    if (factor == 1 && sum.a == 0)
        return NO_TERM;
    int128 far = (int128)1 << 126;
    int128 low = least == INT64_MIN ? -far : (int128)least - sum.a,
           high = most == INT64_MAX ? far : (int128)most - sum.a;
    if ((low != -far && !is_bound(low)) || (high != far && !is_bound(high)))
        return NO_TERM;
    size_t first = store->parts.count;
    for (size_t k = 0; k < sum.count; k++)
        add_part(store, part_of(store, sum.operands[k]).times / factor, part_of(store, sum.operands[k]).atom);
    return term_within(store, close_parts(store, first),
                       saturate(-wide_floor_divide(factor > 0 ? -low : -high, factor)),
                       saturate(wide_floor_divide(factor > 0 ? high : low, factor)));
}

static term within_sum(terms *store, term t, int64_t least, int64_t most) {
    term simpler = within_smaller_sum(store, t, least, most);
    term_facts facts = term_facts_of(store, t);
    if (simpler != NO_TERM || facts.flags & MAY_FAULT)
        return simpler;
    bool bounded_below = (double)facts.range.least > -SAFE_MAGNITUDE,
         bounded_above = (double)facts.range.most < SAFE_MAGNITUDE;
    term_node sum = term_open(store, t);
    if (bounded_below && most == facts.range.least)
        return all_parts_extreme(store, sum, true);
    if (bounded_above && least == facts.range.most)
        return all_parts_extreme(store, sum, false);
    if (bounded_below && least == facts.range.least + 1 && most == INT64_MAX)
        return term_not(store, all_parts_extreme(store, sum, true));
    if (bounded_above && most == facts.range.most - 1 && least == INT64_MIN)
        return term_not(store, all_parts_extreme(store, sum, false));
    return NO_TERM;
}

/* A running maximum inside the bounds is as good as any other there, so it is forgotten. */
static term within_extreme(terms *store, term t, int64_t least, int64_t most) {
    term_node node = term_open(store, t), so_far = term_open(store, node.operands[0]);
    int64_t neutral = node.a == OP_MAX ? store->symbol_facts.range.least : store->symbol_facts.range.most;
    if (so_far.kind != TERM_INTEGER || (node.a == OP_MAX ? so_far.a <= neutral : so_far.a >= neutral) ||
        term_has(store, t, MAY_FAULT))
        return NO_TERM;
    size_t base = term_base(store);
    term_push(store, term_integer(store, neutral));
    for (size_t k = 1; k < node.count; k++)
        term_push(store, node.operands[k]);
    return term_within(store, term_rebuild(store, node, base), least, most);
}

/* Bounds on the largest or the least of many are demands on all of them, and on at least one. */
static term within_each(terms *store, term_node extreme, int64_t least, int64_t most) {
    interval below = {INT64_MIN, most}, above = {least, INT64_MAX};
    interval all = extreme.a == OP_MAX ? below : above, some = extreme.a == OP_MAX ? above : below;
    size_t base = term_base(store);
    for (size_t k = 0; k < extreme.count; k++)
        term_push(store, term_within(store, extreme.operands[k], all.least, all.most));
    size_t choices = term_base(store);
    for (size_t k = 0; k < extreme.count; k++)
        term_push(store, term_within(store, extreme.operands[k], some.least, some.most));
    term_push(store, term_join(store, TERM_OR, choices));
    return term_join(store, TERM_AND, base);
}

/* A total that a condition switches on gets the bounds itself, and can then be forgotten once they decide. */
static term within_switched(terms *store, term_node product, int64_t least, int64_t most) {
    term on = product.operands[0], total = product.operands[1];
    if (!term_has(store, on, IS_CONDITION) || !term_has(store, total, HAS_FEED))
        return NO_TERM;
    bool allows_zero = least <= 0 && most >= 0;
    term bounded = term_within(store, total, least, most);
    return term_join_two(store, allows_zero ? TERM_OR : TERM_AND, allows_zero ? term_not(store, on) : on,
                         bounded);
}

static term within_condensed(terms *store, term t, int64_t least, int64_t most) {
    term_node node = term_open(store, t);
    if (!store->condenses || term_has(store, t, MAY_FAULT))
        return NO_TERM;
    if (node.kind == TERM_EXTREME && node.count >= MANY_EXTREMES && !term_has(store, t, HAS_FEED))
        return within_each(store, node, least, most);
    return node.kind == TERM_OPERATION && node.a == OP_MULTIPLY ? within_switched(store, node, least, most)
                                                                : NO_TERM;
}

static term within_simpler(terms *store, term t, int64_t least, int64_t most) {
    term_node node = term_open(store, t);
    term condensed = within_condensed(store, t, least, most);
    if (condensed != NO_TERM)
        return condensed;
    if (node.kind == TERM_SUM)
        return within_sum(store, t, least, most);
    if (node.kind == TERM_EXTREME)
        return within_extreme(store, t, least, most);
    if (node.kind == TERM_OPERATION && node.a == OP_ABS && least == INT64_MIN &&
        !term_has(store, t, MAY_FAULT))
        return term_within(store, node.operands[0], -most, most);
    if (node.kind == TERM_OPERATION && node.a == OP_ABS && most == INT64_MAX &&
        !term_has(store, t, MAY_FAULT))
        return term_not(store, term_within(store, node.operands[0], 1 - least, least - 1));
    if (node.kind == TERM_OPERATION && node.a == OP_ABS && !term_has(store, t, MAY_FAULT) &&
        !term_is_small(term_facts_of(store, t).only_cell))
        return term_join_two(store, TERM_OR, term_within(store, node.operands[0], least, most),
                             term_within(store, node.operands[0], -most, -least));
    if (term_has(store, t, IS_CONDITION) && least == 1 && most == INT64_MAX)
        return t;
    if (term_has(store, t, IS_CONDITION) && least == INT64_MIN && most == 0)
        return term_not(store, t);
    return NO_TERM;
}

term term_within(terms *store, term t, int64_t least, int64_t most) {
    term_kind kind = term_kind_of(store, t);
    if (kind == TERM_FAULT || kind == TERM_NAMED)
        return kind == TERM_FAULT ? t : TERM_FALSE;
    term_facts facts = term_facts_of(store, t);
    if (MAX(least, facts.range.least) > MIN(most, facts.range.most))
        return facts.flags & MAY_FAULT ? term_over(store, TERM_WITHIN, 1, 0, t) : TERM_FALSE;
    least = least <= facts.range.least ? INT64_MIN : least;
    most = most >= facts.range.most ? INT64_MAX : most;
    if (least == INT64_MIN && most == INT64_MAX && !(facts.flags & (MAY_FAULT | MAY_BE_NAMED)))
        return TERM_TRUE;
    term simpler = within_simpler(store, t, least, most);
    return simpler != NO_TERM ? simpler : term_over(store, TERM_WITHIN, least, most, t);
}

term term_between(terms *store, term t, term first, term last, uint32_t site) {
    size_t base = term_base(store);
    term_push(store, t);
    term_push(store, first);
    term_push(store, last);
    term faulty = term_first_fault(store, base);
    if (faulty != NO_TERM)
        return term_drop(store, base, faulty);
    term_node low = term_open(store, first), high = term_open(store, last);
    if (low.kind == TERM_NAMED || high.kind == TERM_NAMED)
        return term_drop(store, base, term_fault(store, FAULT_NAMED_SYMBOL, site));
    if (low.kind == TERM_INTEGER && high.kind == TERM_INTEGER && can_bound(store, t, low.a) &&
        can_bound(store, t, high.a))
        return term_drop(store, base, term_within(store, t, low.a, high.a));
    return term_make(store, TERM_BETWEEN, site, 0, 0, base);
}
