/* Totals over a slice, as folds. On a long outcome each is kept, so that a slice that only grows from one
 * place to the next, as x[1..i] does, is read once in all and not once at each place. */
#include "lang/evaluate/evaluator.h"

#include <assert.h>

/* From so many cells, totals are carried from place to place. Shorter outcomes, on which the other methods
 * are judged, are evaluated afresh at each. */
enum { LONG_OUTCOME = 64 };

bool evaluator_keep_totals(evaluator *walk) {
    return (int128)walk->question->rows * walk->question->columns < LONG_OUTCOME ||
           (walk->outcome->kept = memory_new(walk->ctx, MOST_KEPT_TOTALS, sizeof *walk->outcome->kept));
}

running_total *evaluator_recall(evaluator *walk, const expr *node) {
    running_total *kept = walk->outcome->kept;
    for (size_t k = 0; kept && k < MOST_KEPT_TOTALS; k++) {
        if (!kept[k].node)
            kept[k].node = node;
        if (kept[k].node == node)
            return &kept[k];
    }
    return NULL;
}

static void restart(ways_context *ctx, running_total *total, const expr *node) {
    intern_free(ctx, &total->so_far.seen);
    *total = (running_total){.node = node};
}

void evaluator_forget(evaluator *walk) {
    running_total *kept = walk->outcome->kept;
    for (size_t k = 0; kept && k < MOST_KEPT_TOTALS && kept[k].node; k++)
        restart(walk->ctx, &kept[k], NULL);
}

/* The operands other than the slice. */
typedef struct {
    size_t first_member;    /* of a `count`, in outcome->sets */
    int64_t base, constant; /* the constant is also a product's modulus */
    bool vary;              /* from place to place */
} settings;

static fault read_settings(evaluator *walk, const expr *node, const scope *at, settings *found) {
    fault kind = FAULT_NONE;
    if (node->kind == EXPR_NUMBER) {
        found->vary =
            evaluator_varying(walk, node->operands[1]) || evaluator_varying(walk, node->operands[2]);
        kind = evaluator_integer(walk, node->operands[1], at, &found->base);
        if (kind == FAULT_NONE)
            kind = evaluator_integer(walk, node->operands[2], at, &found->constant);
        if (kind == FAULT_NONE && node->op == OP_REMAINDER && found->constant == 0)
            kind = evaluator_blame(walk, FAULT_DIVISION_BY_ZERO, node);
    } else if (node->kind == EXPR_PRODUCT) {
        found->vary = node->count == 2 && evaluator_varying(walk, node->operands[1]);
        kind = evaluator_modulus(walk, node, at, &found->constant);
    } else if (node->kind == EXPR_COUNT) {
        const expr *set = node->operands[0];
        found->vary = evaluator_varying(walk, set);
        for (size_t k = 0; kind == FAULT_NONE && k < set->count; k++) {
            interval range;
            kind = evaluator_interval(walk, set->operands[k], at, &range);
            if (kind == FAULT_NONE && !LIST_PUSH(walk->ctx, &walk->outcome->sets, range))
                kind = FAULT_STOPPED;
        }
    }
    return kind;
}

static bool is_member(const outcome_view *outcome, size_t first_member, value wanted) {
    for (size_t k = first_member; k < outcome->sets.count; k++)
        if (interval_holds(outcome->sets.at[k], wanted))
            return true;
    return false;
}

/* Horner's rule, kept within 128 bits. Under `%` the value is reduced at each digit. In a comparison it is
 * clamped: once it is past 2^63, a base other than -1, 0 or 1 takes it further than a digit can bring it
 * back, so only its sign matters. */
static int128 append_digit(int128 number, int64_t digit, operation op, const settings *with) {
    number = number * with->base + digit;
    assert(op != OP_REMAINDER || with->constant != 0);
    if (op == OP_REMAINDER)
        return number % with->constant;
    return with->base < -1 || with->base > 1 ? clamp_past_64_bits(number) : number;
}

static bool add_cell(evaluator *walk, running_total *total, const settings *with, cell at) {
    problem_wrap(walk->question, &at);
    uint32_t symbol = evaluator_symbol(walk, at);
    if (symbol == NO_ID)
        return evaluator_tick(walk);
    const expr *node = total->node;
    value held = walk->question->symbols.at[symbol];
    tally *so_far = &total->so_far;
    if (node->kind == EXPR_COUNT) {
        so_far->amount += is_member(walk->outcome, with->first_member, held);
    } else if (node->kind == EXPR_NUMBER) {
        so_far->amount = append_digit(so_far->amount, held.number, node->op, with);
        so_far->met_name |= held.named;
    } else if (!tally_add(walk->ctx, so_far, node->over, with->constant, held)) {
        return false;
    }
    return evaluator_tick(walk);
}

static fault add_around(evaluator *walk, running_total *total, const settings *with, const expr *slice,
                        const scope *at) {
    fault kind = evaluator_around(walk, slice, at);
    for (size_t k = 0; kind == FAULT_NONE && k < walk->outcome->reached.count; k++)
        kind = add_cell(walk, total, with, walk->outcome->reached.at[k]) ? FAULT_NONE : FAULT_STOPPED;
    return kind;
}

/* Whether the cells of `part` are the first of `whole`, in reading order. */
static bool begins(rectangle part, rectangle whole) {
    return compare_cells(&part.first, &whole.first) == 0 && part.last.row <= whole.last.row &&
           (part.last.column == whole.last.column ||
            (part.last.row == part.first.row && part.last.column < whole.last.column));
}

static fault add_rectangle(evaluator *walk, running_total *total, const settings *with, const expr *slice,
                           const scope *at) {
    rectangle area;
    fault kind = evaluator_rectangle(walk, slice, at, &area);
    if (kind != FAULT_NONE)
        return kind;
    if (total->started && !begins(total->area, area))
        restart(walk->ctx, total, total->node);
    cell next = total->started ? total->area.last : area.first;
    bool more = total->started ? rectangle_next(area, &next) : !rectangle_is_empty(area);
    total->started |= more;
    total->area = area;
    for (; more; more = rectangle_next(area, &next))
        if (!add_cell(walk, total, with, next))
            return FAULT_STOPPED;
    return FAULT_NONE;
}

static fault finish(const running_total *total, const settings *with, int64_t *number) {
    const expr *node = total->node;
    int128 amount = total->so_far.amount;
    if (node->kind != EXPR_COUNT && node->kind != EXPR_NUMBER)
        return tally_result(&total->so_far, node->over, with->constant, number);
    if (total->so_far.met_name)
        return FAULT_NAMED_SYMBOL;
    assert(node->op != OP_REMAINDER || with->constant != 0);
    if (node->kind == EXPR_NUMBER)
        amount = node->op == OP_REMAINDER
                     ? (amount + with->constant) % with->constant
                     : order_satisfies(node->op, (amount > with->constant) - (amount < with->constant));
    *number = (int64_t)amount;
    return FAULT_NONE;
}

fault evaluator_total(evaluator *walk, const expr *node, const scope *at, int64_t *number) {
    const expr *slice = node->operands[node->kind == EXPR_COUNT];
    settings with = {.first_member = walk->outcome->sets.count};
    running_total fresh = {.node = node};
    fault kind = read_settings(walk, node, at, &with);
    running_total *total = with.vary || is_around(slice) ? NULL : evaluator_recall(walk, node);
    total = total ? total : &fresh;
    if (kind == FAULT_NONE)
        kind = is_around(slice) ? add_around(walk, total, &with, slice, at)
                                : add_rectangle(walk, total, &with, slice, at);
    if (kind == FAULT_NONE)
        kind = evaluator_blame(walk, finish(total, &with, number), node);
    walk->outcome->sets.count = with.first_member;
    if (node->kind == EXPR_DISTINCT)
        intern_free(walk->ctx, &fresh.so_far.seen);
    return kind;
}
