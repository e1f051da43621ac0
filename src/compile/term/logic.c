/* Conditions. Negation is pushed inwards, and a join that cannot fault is a sorted set whose demands on one
 * cell, or on one total, are merged. */
#include "compile/term/term.h"

#include "base/system.h"

#include <stdlib.h>

term term_in(terms *store, term cell_term, uint32_t set) {
    if (set == store->no_symbols || set == store->all_symbols)
        return set == store->no_symbols ? TERM_FALSE : TERM_TRUE;
    value constant;
    if (!term_is_value(store, cell_term, &constant))
        return term_over(store, TERM_IN, set, 0, cell_term);
    uint32_t symbol = problem_find_symbol(store->question, constant);
    return symbol != NO_ID && term_set_has(store, set, symbol) ? TERM_TRUE : TERM_FALSE;
}

term term_truth(terms *store, term t, uint32_t site) {
    if (term_has(store, t, IS_CONDITION))
        return t;
    if (term_has(store, t, MAY_BE_NAMED))
        t = term_operation(store, OP_ADD, t, TERM_FALSE, site); /* faults on a named symbol */
    return term_operation(store, OP_UNEQUAL, t, TERM_FALSE, site);
}

term term_not(terms *store, term t) {
    t = term_truth(store, t, 0);
    term_node node = term_open(store, t);
    if (node.kind == TERM_INTEGER || node.kind == TERM_FAULT)
        return node.kind == TERM_INTEGER ? t ^ 1 : t;
    if (node.kind == TERM_NOT)
        return node.operands[0];
    if (node.kind == TERM_IN)
        return term_in(store, node.operands[0],
                       term_set_combine(store, SET_WITHOUT, store->all_symbols, (uint32_t)node.a));
    if (node.kind == TERM_AND || node.kind == TERM_OR) {
        size_t base = term_base(store);
        for (size_t k = 0; k < node.count; k++)
            term_push(store, term_not(store, node.operands[k]));
        return term_join(store, node.kind == TERM_AND ? TERM_OR : TERM_AND, base);
    }
    if (node.kind == TERM_WITHIN && (node.a == INT64_MIN) != (node.b == INT64_MAX) &&
        !term_has(store, node.operands[0], MAY_BE_NAMED))
        return node.a == INT64_MIN ? term_within(store, node.operands[0], node.b + 1, INT64_MAX)
                                   : term_within(store, node.operands[0], INT64_MIN, node.a - 1);
    return term_over(store, TERM_NOT, 0, 0, t);
}

/* The cell or total that a demand is about; demands with one subject sort together. */
static term subject_of(const terms *store, term t) {
    term_node node = term_open(store, t);
    return node.kind == TERM_IN || node.kind == TERM_WITHIN || node.kind == TERM_NOT ? node.operands[0] : t;
}

static int compare_subjects(const void *left, const void *right, void *store) {
    term a = subject_of(store, *(const term *)left), b = subject_of(store, *(const term *)right);
    return a != b ? compare_words(&a, &b) : compare_words(left, right);
}

/* One condition for two about the same subject, or NO_TERM. */
static term merge(terms *store, bool both, term left, term right) {
    term_node a = term_open(store, left), b = term_open(store, right);
    if (left == right)
        return left;
    if (subject_of(store, left) != subject_of(store, right) || term_has(store, left, MAY_FAULT))
        return NO_TERM;
    if (a.kind == TERM_IN && b.kind == TERM_IN)
        return term_in(store, a.operands[0],
                       term_set_combine(store, both ? SET_BOTH : SET_EITHER, (uint32_t)a.a, (uint32_t)b.a));
    if (b.kind == TERM_NOT && b.operands[0] == left)
        return both ? TERM_FALSE : TERM_TRUE;
    if (a.kind != TERM_WITHIN || b.kind != TERM_WITHIN)
        return NO_TERM;
    if (both)
        return term_within(store, a.operands[0], MAX(a.a, b.a), MIN(a.b, b.b));
    bool touching = (int128)MAX(a.a, b.a) - 1 <= MIN(a.b, b.b);
    return touching ? term_within(store, a.operands[0], MIN(a.a, b.a), MAX(a.b, b.b)) : NO_TERM;
}

/* Sorts the operands and merges neighbours. True if a merger made something new, which needs another look. */
static bool merge_operands(terms *store, bool both, size_t base) {
    size_t end = term_base(store), kept = base + 1;
    bool changed = false;
    term *operands = store->stack.at + base;
    if (end - base > 2)
        system_sort(operands, end - base, sizeof(term), compare_subjects, store);
    else if (compare_subjects(operands, operands + 1, store) > 0)
        SWAP(operands[0], operands[1]);
    for (size_t k = base + 1; k < end; k++) {
        term last = store->stack.at[kept - 1], next = store->stack.at[k];
        term merged = merge(store, both, last, next);
        changed |= merged != NO_TERM && last != next;
        kept += merged == NO_TERM;
        store->stack.at[kept - 1] = merged == NO_TERM ? next : merged;
    }
    store->stack.count = kept;
    return changed;
}

typedef struct {
    term_kind kind;
    term decisive; /* the constant that settles the join */
    bool settled, may_fault, stopped;
} joining;

static void push_operand(terms *store, joining *join, term t) {
    term_node node = term_open(store, t);
    bool risky = term_has(store, t, MAY_FAULT);
    if (join->stopped || t == (join->decisive ^ 1))
        return;
    if (node.kind == join->kind || (join->kind == TERM_ALL && node.kind == TERM_AND && !risky)) {
        for (size_t k = 0; k < node.count; k++)
            push_operand(store, join, node.operands[k]);
        return;
    }
    join->settled = t == join->decisive && (join->kind == TERM_ALL || !join->may_fault);
    join->stopped = t == join->decisive || (node.kind == TERM_FAULT && join->kind != TERM_ALL);
    join->may_fault |= risky;
    term_push(store, t);
}

term term_join(terms *store, term_kind kind, size_t base) {
    joining join = {.kind = kind, .decisive = kind == TERM_OR ? TERM_TRUE : TERM_FALSE};
    size_t given = term_base(store);
    for (size_t k = base; k < given && !join.stopped; k++)
        push_operand(store, &join, term_truth(store, store->stack.at[k], 0));
    size_t count = term_base(store) - given;
    if (join.settled || !count)
        return term_drop(store, base, join.settled ? join.decisive : join.decisive ^ 1);
    bool unordered = kind == TERM_ALL || !join.may_fault;
    if (count > 1 && unordered && merge_operands(store, kind != TERM_OR, given))
        return term_drop(store, base, term_join(store, kind, given));
    if (term_base(store) == given + 1)
        return term_drop(store, base, store->stack.at[given]);
    return term_drop(store, base, term_make(store, kind, 0, 0, 0, given));
}

term term_join_two(terms *store, term_kind kind, term left, term right) {
    size_t base = term_base(store);
    term_push(store, left);
    term_push(store, right);
    return term_join(store, kind, base);
}
