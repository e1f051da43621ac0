/* Terms over lists of cells, which fold each filled cell into a running value; and reads of input arrays. */
#include "compile/term/term.h"

/* Far past any constant, and a digit or a base cannot bring it back. */
static const int128 HUGE_NUMBER = (int128)1 << 100;

term term_lookup(terms *store, size_t parameter_index, term row, term column, uint32_t site) {
    size_t base = term_base(store);
    term_push(store, row);
    term_push(store, column);
    term faulty = term_first_fault(store, base);
    if (faulty != NO_TERM)
        return term_drop(store, base, faulty);
    value down, across;
    if (!term_is_value(store, row, &down) || !term_is_value(store, column, &across))
        return term_make(store, TERM_LOOKUP, site, (int64_t)parameter_index, 0, base);
    store->stack.count = base;
    const array *items = store->question->bindings[parameter_index].array;
    if (down.named || across.named)
        return term_fault(store, FAULT_NAMED_SYMBOL, site);
    if (!array_has(items, down.number, across.number))
        return term_fault(store, FAULT_OUTSIDE_ARRAY, site);
    return term_value(store, array_at(items, down.number, across.number));
}

term term_member(terms *store, size_t parameter_index, size_t base) {
    term faulty = term_first_fault(store, base);
    if (faulty != NO_TERM)
        return term_drop(store, base, faulty);
    value wanted[2];
    size_t width = MIN(term_base(store) - base, COUNT_OF(wanted));
    for (size_t k = 0; k < width; k++)
        if (!term_is_value(store, store->stack.at[base + k], &wanted[k]))
            return term_make(store, TERM_MEMBER, 0, (int64_t)parameter_index, 0, base);
    bool found = array_contains(store->ctx, store->question->bindings[parameter_index].array, wanted, width);
    return term_drop(store, base, found ? TERM_TRUE : TERM_FALSE);
}

term term_fault_unless_numbers(terms *store, uint32_t site, size_t base) {
    term faulty = term_first_fault(store, base);
    for (size_t k = base; faulty == NO_TERM && k < term_base(store); k++)
        if (term_kind_of(store, store->stack.at[k]) == TERM_NAMED)
            faulty = term_fault(store, FAULT_NAMED_SYMBOL, site);
    return faulty;
}

static void sort_without_repeats(terms *store, size_t base) {
    store->stack.count = base + sort_distinct_words(store->stack.at + base, term_base(store) - base);
}

/* The constant, if any, is the first operand. */
term term_extreme(terms *store, operation op, uint32_t site, size_t base) {
    term faulty = term_fault_unless_numbers(store, site, base);
    size_t given = term_base(store);
    if (faulty != NO_TERM || given == base)
        return term_drop(store, base,
                         faulty != NO_TERM ? faulty : term_fault(store, FAULT_EMPTY_SLICE, site));
    bool known = false;
    int64_t best = 0;
    for (size_t k = base; k < given; k++) {
        term_node node = term_open(store, store->stack.at[k]);
        if (node.kind == TERM_INTEGER && (!known || (op == OP_MAX ? node.a > best : node.a < best)))
            best = node.a;
        known |= node.kind == TERM_INTEGER;
    }
    if (known)
        term_push(store, term_integer(store, best));
    size_t others = term_base(store);
    for (size_t k = base; k < given; k++) {
        term_facts facts = term_facts_of(store, store->stack.at[k]);
        bool beaten = known && (op == OP_MAX ? facts.range.most <= best : facts.range.least >= best);
        if (!beaten || facts.flags & (MAY_FAULT | MAY_BE_NAMED))
            term_push(store, store->stack.at[k]);
    }
    sort_without_repeats(store, others);
    if (term_base(store) == given + 1 && term_kind_of(store, store->stack.at[given]) != TERM_REST &&
        !term_has(store, store->stack.at[given], MAY_BE_NAMED))
        return term_drop(store, base, store->stack.at[given]);
    return term_drop(store, base, term_make(store, TERM_EXTREME, site, op, 0, given));
}

term term_distinct(terms *store, uint32_t seen, size_t base) {
    size_t given = term_push_set(store, seen), kept = base;
    for (size_t k = base; k < given && context_ok(store->ctx); k++) {
        value constant;
        if (term_is_value(store, store->stack.at[k], &constant))
            term_mark_symbol(store, given, problem_find_symbol(store->question, constant));
        else
            store->stack.at[kept++] = store->stack.at[k];
    }
    seen = term_set(store, given);
    store->stack.count = kept;
    if (kept == base || seen == store->all_symbols)
        return term_drop(store, base, term_integer(store, (int64_t)term_set_size(store, seen)));
    sort_without_repeats(store, base);
    return term_make(store, TERM_DISTINCT, 0, seen, 0, base);
}

term term_make_wide(terms *store, term_kind kind, uint32_t site, int128 so_far, size_t base) {
    return term_make(store, kind, site, (int64_t)(so_far >> 64), (int64_t)(uint64_t)so_far, base);
}

term term_long_sum(terms *store, int128 so_far, uint32_t site, size_t base) {
    term faulty = term_fault_unless_numbers(store, site, base);
    if (faulty != NO_TERM)
        return term_drop(store, base, faulty);
    size_t kept = base;
    for (size_t k = base; k < term_base(store); k++) {
        term_node node = term_open(store, store->stack.at[k]);
        if (node.kind == TERM_INTEGER)
            so_far += node.a;
        else
            store->stack.at[kept++] = store->stack.at[k];
    }
    store->stack.count = kept;
    if (kept > base)
        return term_make_wide(store, TERM_LONG_SUM, site, so_far, base);
    return so_far == saturate(so_far) ? term_integer(store, (int64_t)so_far)
                                      : term_fault(store, FAULT_OVERFLOW, site);
}

static int128 append_digit(int128 number, int64_t radix, int64_t digit) {
    int128 shifted;
    if (__builtin_mul_overflow(number, radix, &shifted) || shifted >= HUGE_NUMBER || shifted <= -HUGE_NUMBER)
        return (number < 0) != (radix < 0) ? -HUGE_NUMBER : HUGE_NUMBER;
    return shifted + digit;
}

static int128 floor_remainder(int128 number, int64_t modulus) {
    int128 left = number % modulus;
    return left != 0 && (left < 0) != (modulus < 0) ? left + modulus : left;
}

static int sign_against(int128 number, int64_t constant) {
    return (number > constant) - (number < constant);
}

/* The signs that number - constant can still have, once the digits from `first` on are added. */
static interval possible_signs(const terms *store, int128 so_far, int64_t radix, int64_t constant,
                               size_t first) {
    int128 least = so_far, most = so_far;
    for (size_t k = first; k < term_base(store); k++) {
        interval digit = term_facts_of(store, store->stack.at[k]).range;
        if (term_kind_of(store, store->stack.at[k]) == TERM_REST) {
            /* However many digits follow, a bound holds if one more cannot cross it; the radix is positive.
             */
            least = append_digit(least, radix, digit.least) >= least ? least : -HUGE_NUMBER;
            most = append_digit(most, radix, digit.most) <= most ? most : HUGE_NUMBER;
            continue;
        }
        int128 lowest = append_digit(radix < 0 ? most : least, radix, digit.least);
        most = append_digit(radix < 0 ? least : most, radix, digit.most);
        least = lowest;
    }
    return (interval){sign_against(least, constant), sign_against(most, constant)};
}

/* The comparison's value if all those signs agree on it, else NO_TERM. */
static term decide(terms *store, operation op, interval signs) {
    term verdict = term_operation(store, op, term_integer(store, signs.least), TERM_FALSE, 0);
    for (int64_t sign = signs.least + 1; sign <= signs.most; sign++)
        if (term_operation(store, op, term_integer(store, sign), TERM_FALSE, 0) != verdict)
            return NO_TERM;
    return verdict;
}

term term_number(terms *store, int128 so_far, uint32_t site, size_t base) {
    term faulty = term_fault_unless_numbers(store, site, base);
    if (faulty != NO_TERM)
        return term_drop(store, base, faulty);
    operation op = lowered_of(term_site_expr(store, site))->op;
    int64_t radix = term_open(store, store->stack.at[base]).a,
            constant = term_open(store, store->stack.at[base + 1]).a;
    if (op == OP_REMAINDER && constant == 0)
        return term_drop(store, base, term_fault(store, FAULT_DIVISION_BY_ZERO, site));
    size_t kept = base + 2;
    for (size_t k = kept; k < term_base(store); k++) {
        term_node digit = term_open(store, store->stack.at[k]);
        if (digit.kind != TERM_INTEGER || kept > base + 2)
            store->stack.at[kept++] = store->stack.at[k];
        else
            so_far = op == OP_REMAINDER ? floor_remainder(so_far * radix + digit.a, constant)
                                        : append_digit(so_far, radix, digit.a);
    }
    store->stack.count = kept;
    bool finished = kept == base + 2;
    term known = NO_TERM;
    if (op == OP_REMAINDER && finished)
        known = term_integer(store, (int64_t)so_far);
    else if (op != OP_REMAINDER && (finished || !(store->symbol_facts.flags & MAY_BE_NAMED)))
        known = decide(store, op, possible_signs(store, so_far, radix, constant, base + 2));
    return known != NO_TERM ? term_drop(store, base, known)
                            : term_make_wide(store, TERM_NUMBER, site, so_far, base);
}
