#include "lower/segments/pairs.h"

/* What becomes of a value when the symbols are replaced by others in the same order. */
typedef enum {
    KEEPS_NOTHING,
    KEEPS_VALUE,
    KEEPS_RANK,      /* it is one of the cells */
    KEEPS_SIGN,      /* it is the difference of two */
    KEEPS_BOTH_SIGNS /* it is a product of two differences */
} invariance;

static invariance invariance_of(const lowered *node);

static bool is_sign_and_zero(invariance kept, const lowered *other) {
    return (kept == KEEPS_SIGN || kept == KEEPS_BOTH_SIGNS) && other->kind == LOWERED_CONSTANT &&
           value_equal(other->constant, value_of_integer(0));
}

static invariance invariance_of_two(const lowered *node) {
    invariance a = invariance_of(node->operands[0]), b = invariance_of(node->operands[1]);
    bool cells = a == KEEPS_RANK && b == KEEPS_RANK;
    if ((a == KEEPS_VALUE && b == KEEPS_VALUE) ||
        (is_comparison(node->op) &&
         (cells || is_sign_and_zero(a, node->operands[1]) || is_sign_and_zero(b, node->operands[0]))))
        return KEEPS_VALUE;
    if (cells)
        return node->op == OP_MIN || node->op == OP_MAX ? KEEPS_RANK
               : node->op == OP_SUBTRACT                ? KEEPS_SIGN
                                                        : KEEPS_NOTHING;
    return node->op == OP_MULTIPLY && a == KEEPS_SIGN && b == KEEPS_SIGN ? KEEPS_BOTH_SIGNS : KEEPS_NOTHING;
}

static invariance invariance_of(const lowered *node) {
    if (!(node->uses & USES_CELLS))
        return KEEPS_VALUE;
    if (node->area)
        return node->area->shape == AREA_RECTANGLE &&
                       (node->kind == LOWERED_CELL || node->fold == FOLD_EXTREME)
                   ? KEEPS_RANK
                   : KEEPS_NOTHING;
    if (node->kind == LOWERED_AT)
        return invariance_of(node->operands[1]);
    if (node->kind == LOWERED_OPERATION && node->count == 2)
        return invariance_of_two(node);
    bool keeps = node->kind == LOWERED_OVER
                     ? sees_only_order(node->inner->condition)
                     : node->count && node->kind != LOWERED_TRACKER && node->kind != LOWERED_CARRIED &&
                           !(node->set && node->set->uses & USES_CELLS);
    for (size_t k = 0; keeps && k < node->count; k++)
        keeps = sees_only_order(node->operands[k]);
    return keeps ? KEEPS_VALUE : KEEPS_NOTHING;
}

bool sees_only_order(const lowered *node) {
    return invariance_of(node) == KEEPS_VALUE;
}

bool symbols_are_small(const problem *question) {
    enum { LARGEST_SMALL = 1 << 29 };
    if (!question->runs.count)
        return false;
    value least = question->runs.at[0].first, late = question->runs.at[question->runs.count - 1].first;
    return !late.named && least.number >= -LARGEST_SMALL && late.number <= LARGEST_SMALL;
}

/* Symbols that are not small are tried as named ones, so that whatever does more than ask if they are equal
 * faults. */
static bool value_for(const lowered_rule *term, linear_run *run, int64_t first, int64_t second,
                      int64_t *number) {
    bool named = !symbols_are_small(run->question);
    const linear held[] = {{{first, named}, 0}, {{second, named}, 0}};
    run->reads = term->reads;
    run->read_values = held;
    run->read_count = COUNT_OF(held);
    bool ok = linear_constant(run, term->condition, number);
    run->read_values = NULL;
    run->read_count = 0;
    *number = term->valued ? *number : *number != 0;
    return ok;
}

bool pair_run_read(const lowered_rule *term, linear_run *run, pair_run *found) {
    linear at[2];
    bool exists[2];
    *found = (pair_run){.cells.last = -1};
    if (term->read_count != 2 || !sees_only_order(term->condition))
        return false;
    for (size_t k = 0; k < 2; k++)
        if (term->reads[k]->kind != LOWERED_CELL ||
            !term_index(run, term->reads[k]->area->first[AXIS_ROWS], &at[k], &exists[k]))
            return false;
    if (!exists[0] || !exists[1])
        return true;
    bool second_stays = at[0].slope && !at[1].slope, same = linear_compare(run, at[0], at[1]) == 0;
    linear one = at[second_stays], other = at[!second_stays];
    if (one.slope || (other.slope != 1 && other.slope != -1))
        run->reach = 0;
    if (!value_for(term, run, 0, 0, &found->equal) ||
        !value_for(term, run, !same && second_stays, !same && !second_stays, &found->less) ||
        !value_for(term, run, !same && !second_stays, !same && second_stays, &found->greater))
        return false;
    int64_t start = other.held.number, end = start + other.slope * run->reach;
    found->cells = (segment){one.held.number, MIN(start, end), MAX(start, end)};
    return true;
}

bool pairs_add(ways_context *ctx, pair_set *pairs, segment cells) {
    return segments_add(ctx, &pairs->sides[PAIRS_EARLIER],
                        (segment){cells.row, cells.first, MIN(cells.last, cells.row - 1)}) &&
           segments_add(ctx, &pairs->sides[PAIRS_LATER],
                        (segment){cells.row, MAX(cells.first, cells.row + 1), cells.last});
}

bool pairs_are_all(pair_set *pairs, size_t side, int64_t cells, bool once) {
    return (segments_merge(&pairs->sides[side]) || !once) &&
           segments_size(&pairs->sides[side]) == cells * (cells - 1) / 2;
}
