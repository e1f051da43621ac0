/* The exact arithmetic of weights and averages. What surely fits in 64 bits stays an ordinary term. Sums and
 * products keep their constants in front, where a step can take them out. */
#include "compile/term/term.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* A fraction's digits are small integers, so it is interned and saved like any other term. */
enum { DIGIT_BITS = 28, DIGIT_NAILS = 32 - DIGIT_BITS };

static size_t push_digits(terms *store, const mpz_t number) {
    if (mpz_size(number) == 1 && mpz_getlimbn(number, 0) >> DIGIT_BITS == 0) {
        term_push(store, TERM_FALSE + (term)mpz_getlimbn(number, 0));
        return 1;
    }
    size_t base = term_base(store), count = (mpz_sizeinbase(number, 2) + DIGIT_BITS - 1) / DIGIT_BITS;
    if (!LIST_RESERVE(store->ctx, &store->stack, base + count))
        return 0;
    mpz_export(store->stack.at + base, &count, -1, sizeof(term), 0, DIGIT_NAILS, number);
    for (size_t k = 0; k < count; k++)
        store->stack.at[store->stack.count++] += TERM_FALSE;
    return count;
}

term term_fraction(terms *store, const mpq_t number) {
    if (mpz_cmp_ui(mpq_denref(number), 1) == 0 && mpz_fits_slong_p(mpq_numref(number)))
        return term_integer(store, mpz_get_si(mpq_numref(number)));
    size_t base = term_base(store), above = push_digits(store, mpq_numref(number));
    push_digits(store, mpq_denref(number));
    return term_make(store, TERM_FRACTION, 0, mpq_sgn(number), (int64_t)above, base);
}

static bool is_number(const terms *store, term t) {
    return term_kind_of(store, t) == TERM_INTEGER || term_kind_of(store, t) == TERM_FRACTION;
}

void term_read_fraction(const terms *store, term t, mpq_t number) {
    assert(is_number(store, t));
    term_node node = term_open(store, t);
    mpq_set_si(number, node.a, 1);
    if (node.kind == TERM_INTEGER)
        return;
    size_t above = (size_t)node.b;
    mpz_import(mpq_numref(number), above, -1, sizeof(term), 0, DIGIT_NAILS, node.operands);
    mpz_import(mpq_denref(number), node.count - above, -1, sizeof(term), 0, DIGIT_NAILS,
               node.operands + above);
    if (node.a < 0)
        mpq_neg(number, number);
}

static term fold_numbers(terms *store, operation op, term left, term right, uint32_t site) {
    if (op == OP_MULTIPLY && (left == TERM_TRUE || right == TERM_TRUE))
        return left == TERM_TRUE ? right : left;
    mpq_t a, b;
    mpq_inits(a, b, NULL);
    term_read_fraction(store, left, a);
    term_read_fraction(store, right, b);
    fault kind = fraction_apply(store->ctx, op, a, b, a);
    term result = kind ? term_fault(store, kind, site) : term_fraction(store, a);
    mpq_clears(a, b, NULL);
    return result;
}

static bool is_exact(term_node node, operation op) {
    return node.kind == TERM_EXACT && node.a == op;
}

term term_split(terms *store, operation op, term t, term *constant) {
    term neutral = op == OP_ADD ? TERM_FALSE : TERM_TRUE;
    term_node node = term_open(store, t);
    *constant = is_number(store, t) ? t : neutral;
    if (is_number(store, t))
        return neutral;
    if (op == OP_ADD && node.kind == TERM_SUM) {
        *constant = term_integer(store, node.a);
        return term_without_constant(store, t, &node.a);
    }
    if (!is_exact(node, op) || !is_number(store, node.operands[0]))
        return t;
    *constant = node.operands[0];
    size_t base = term_base(store);
    for (size_t k = 1; k < node.count; k++)
        term_push(store, node.operands[k]);
    return node.count == 2 ? term_drop(store, base, node.operands[1])
                           : term_make(store, TERM_EXACT, node.tag, op, 0, base);
}

static term_node summands_of(const terms *store, const term *sum) {
    term_node node = term_open(store, *sum);
    return node.kind == TERM_SUM || is_exact(node, OP_ADD) ? node : (term_node){.count = 1, .operands = sum};
}

static term sum_of_summands(terms *store, term_node sum, const term *sorted, size_t count, bool shared) {
    size_t base = term_base(store);
    for (size_t k = 0; k < sum.count; k++)
        if ((bsearch(&sum.operands[k], sorted, count, sizeof(term), compare_words) != NULL) == shared)
            term_push(store, sum.operands[k]);
    return sum.kind == TERM_SUM ? term_sum(store, 0, base) : term_exact(store, OP_ADD, sum.tag, base);
}

term term_shared_summands(terms *store, term sum, term other, term *rest) {
    term_node own = summands_of(store, &sum), known = summands_of(store, &other);
    *rest = TERM_FALSE;
    term *sorted = own.count > 1 ? memory_new(store->ctx, known.count, sizeof *sorted) : NULL;
    if (!sorted)
        return sum;
    memcpy(sorted, known.operands, known.count * sizeof *sorted);
    size_t count = sort_distinct_words(sorted, known.count);
    term shared = sum_of_summands(store, own, sorted, count, true);
    if (shared != TERM_FALSE)
        *rest = sum_of_summands(store, own, sorted, count, false);
    memory_free(store->ctx, sorted);
    return shared != TERM_FALSE ? shared : sum;
}

/* c * (a + b) is c * a + c * b, so that a linear total has one form. */
static term distribute(terms *store, term factor, term sum, uint32_t site) {
    term constant, rest = term_split(store, OP_ADD, sum, &constant);
    term_node node = term_open(store, rest);
    if (constant == TERM_FALSE && !is_exact(node, OP_ADD))
        return NO_TERM;
    size_t base = term_base(store);
    term_push(store, term_exact_two(store, OP_MULTIPLY, factor, constant, site));
    for (size_t k = 0; k < (is_exact(node, OP_ADD) ? node.count : 1); k++)
        term_push(store, term_exact_two(store, OP_MULTIPLY, factor,
                                        is_exact(node, OP_ADD) ? node.operands[k] : rest, site));
    return term_exact(store, OP_ADD, site, base);
}

static term sum_or_product(terms *store, operation op, uint32_t site, size_t base) {
    term neutral = op == OP_ADD ? TERM_FALSE : TERM_TRUE, constant = neutral;
    size_t given = term_base(store);
    unsigned flags = 0;
    term_push(store, neutral);
    for (size_t k = base; k < given && is_number(store, constant); k++) {
        term own, rest = term_split(store, op, store->stack.at[k], &own);
        term_node node = term_open(store, rest);
        constant = own == neutral ? constant : fold_numbers(store, op, constant, own, site);
        flags |= term_facts_of(store, rest).flags;
        for (size_t n = 0; rest != neutral && n < (is_exact(node, op) ? node.count : 1); n++)
            term_push(store, is_exact(node, op) ? node.operands[n] : rest);
    }
    size_t open = term_base(store) - given - 1;
    if (!context_ok(store->ctx) || !open || !is_number(store, constant) ||
        (op == OP_MULTIPLY && constant == TERM_FALSE && !(flags & (MAY_FAULT | MAY_BE_NAMED))))
        return term_drop(store, base, constant);
    term only = store->stack.at[given + 1];
    if (open == 1 && !(flags & MAY_BE_NAMED)) {
        only = constant == neutral ? only
               : op == OP_MULTIPLY ? distribute(store, constant, only, site)
                                   : NO_TERM;
        if (only != NO_TERM)
            return term_drop(store, base, only);
    }
    store->stack.at[given] = constant;
    qsort(store->stack.at + given + 1, open, sizeof(term), compare_words);
    return term_drop(
        store, base,
        term_make(store, TERM_EXACT, flags & MAY_BE_NAMED ? site : 0, op, 0, given + (constant == neutral)));
}

/* c^(k + t) is c^k * c^t, so a power of a total is a factor on each step. */
static term power_of_number(terms *store, term root, term exponent, uint32_t site) {
    term constant, rest = term_split(store, OP_ADD, exponent, &constant);
    if (root == TERM_FALSE || constant == TERM_FALSE || term_kind_of(store, constant) != TERM_INTEGER)
        return NO_TERM;
    term factor = fold_numbers(store, OP_POWER, root, constant, site);
    return term_exact_two(store, OP_MULTIPLY, factor, term_exact_two(store, OP_POWER, root, rest, site),
                          site);
}

term term_exact(terms *store, operation op, uint32_t site, size_t base) {
    term simpler = term_fault_unless_numbers(store, site, base);
    if (simpler != NO_TERM)
        return term_drop(store, base, simpler);
    if (op == OP_ADD && term_sum_fits(store, base))
        return term_sum(store, 0, base);
    if (op == OP_ADD || op == OP_MULTIPLY)
        return sum_or_product(store, op, site, base);
    assert(term_base(store) == base + 2);
    term left = store->stack.at[base], right = store->stack.at[base + 1];
    bool left_known = is_number(store, left), right_known = is_number(store, right);
    if (left_known && right_known)
        simpler = fold_numbers(store, op, left, right, site);
    else if (op == OP_SUBTRACT)
        simpler =
            term_exact_two(store, OP_ADD, left,
                           term_exact_two(store, OP_MULTIPLY, term_integer(store, -1), right, site), site);
    else if (op == OP_DIVIDE && right_known && right != TERM_FALSE)
        simpler =
            term_exact_two(store, OP_MULTIPLY, left, fold_numbers(store, op, TERM_TRUE, right, site), site);
    else if (op == OP_POWER && left_known)
        simpler = power_of_number(store, left, right, site);
    else if (op != OP_DIVIDE && op != OP_POWER && term_sum_fits(store, base))
        simpler = term_operation(store, op, left, right, site);
    return simpler != NO_TERM ? term_drop(store, base, simpler)
                              : term_make(store, TERM_EXACT, site, op, 0, base);
}

term term_exact_two(terms *store, operation op, term left, term right, uint32_t site) {
    size_t base = term_base(store);
    term_push(store, left);
    term_push(store, right);
    return term_exact(store, op, site, base);
}
