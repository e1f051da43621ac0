/* From an expression to a term: indices and input are worked out, and cells are left as unknowns. */
#include "compile/ground/grounding.h"

enum { MOST_SURVEYED_CELLS = 1 << 20 };

static term ground_constant(grounding *here, const lowered *node) {
    return term_evaluate(&here->rules->store, node, scope_at(&here->view, here->at), NULL, 0);
}

term ground_unknown(grounding *here, const lowered *node) {
    return term_hole(&here->rules->store, ++here->unknowns, (interval){INT64_MIN, INT64_MAX},
                     MAY_FAULT | (node->exact ? IS_EXACT : 0));
}

term ground_truth(grounding *here, const lowered *node) {
    terms *store = &here->rules->store;
    term t = ground(here, node);
    return term_has(store, t, IS_CONDITION) ? t : term_truth(store, t, term_site(store, node->syntax));
}

term ground_slot(grounding *here, const lowered *node, term_facts facts) {
    residual_set *rules = here->rules;
    instances *members = &rules->feeds.at[here->family].members;
    size_t index = 0;
    while (index < members->slots.count && members->slots.at[index].node != node)
        index++;
    if (index == members->slots.count && !LIST_PUSH(rules->ctx, &members->slots, (slot){node, NO_ID}))
        return TERM_FALSE;
    return term_hole(&rules->store, (uint32_t)index, facts.range, facts.flags);
}

static term ground_hole(grounding *here, const lowered *node) {
    grounding anywhere = *here;
    anywhere.mode = GROUND_BOUNDS;
    term shape = ground(&anywhere, node);
    here->unfit |= anywhere.unfit;
    return ground_slot(here, node, term_facts_of(&here->rules->store, shape));
}

/* Like `and` or `or`, but a fault in any operand counts: those that may fault are added up instead. */
static term join_strictly(terms *store, term_kind kind, size_t base) {
    int64_t count = (int64_t)(term_base(store) - base);
    for (size_t k = base; k < term_base(store); k++)
        if (term_has(store, store->stack.at[k], MAY_FAULT))
            return term_within(store, term_sum(store, 0, base), kind == TERM_AND ? count : 1, INT64_MAX);
    return term_join(store, kind, base);
}

static term is_item(grounding *here, term wanted, const set_item *item) {
    terms *store = &here->rules->store;
    term first = ground(here, item->first);
    if (!item->last)
        return term_operation(store, OP_EQUAL, wanted, first, 0);
    term last = ground(here, item->last);
    return term_between(store, wanted, first, last, term_site(store, item->syntax));
}

term ground_member(grounding *here, const term *wanted, const value_set *set) {
    terms *store = &here->rules->store;
    size_t base = term_base(store);
    bool listed = set->array == SIZE_MAX;
    for (size_t half = 0; half < set->width; half++) /* an empty list must still keep the value's fault */
        term_push(store, listed ? term_within(store, wanted[half], 1, 0) : wanted[half]);
    if (!listed)
        return term_member(store, set->array, base);
    for (size_t k = 0; k < set->count; k++) {
        size_t halves = term_base(store);
        for (size_t half = 0; half < set->width; half++)
            term_push(store, is_item(here, wanted[half], &set->items[k * set->width + half]));
        if (set->width > 1)
            term_push(store, join_strictly(store, TERM_AND, halves));
    }
    return join_strictly(store, TERM_OR, base);
}

static term ground_membership(grounding *here, const lowered *node) {
    term wanted[2] = {ground(here, node->operands[0])};
    wanted[1] = node->count > 1 ? ground(here, node->operands[1]) : NO_TERM;
    return ground_member(here, wanted, node->set);
}

static term ground_join(grounding *here, const lowered *node) {
    terms *store = &here->rules->store;
    size_t base = term_base(store);
    for (size_t k = 0; k < node->count; k++)
        term_push(store, ground_truth(here, node->operands[k]));
    return term_join(store, node->kind == LOWERED_OR ? TERM_OR : TERM_AND, base);
}

static term ground_if(grounding *here, const lowered *node) {
    term condition = ground_truth(here, node->operands[0]);
    /* A template and its births must agree on where the cells lie, whichever branch is taken. */
    if (here->mode == GROUND_PLACE && term_is_small(condition))
        return ground(here, node->operands[condition == TERM_TRUE ? 1 : 2]);
    term yes = ground(here, node->operands[1]);
    return term_if(&here->rules->store, condition, yes, ground(here, node->operands[2]));
}

static term ground_function(grounding *here, const lowered *node) {
    terms *store = &here->rules->store;
    size_t base = term_base(store);
    for (size_t k = 0; k < node->count; k++)
        term_push(store, ground(here, node->operands[k]));
    return term_apply(store, term_site(store, node->syntax), base);
}

static term ground_two(grounding *here, const lowered *node) {
    terms *store = &here->rules->store;
    term left = ground(here, node->operands[0]);
    term right = node->count > 1                 ? ground(here, node->operands[1])
                 : node->kind == LOWERED_ELEMENT ? TERM_TRUE
                                                 : TERM_FALSE;
    uint32_t site = term_site(store, node->syntax);
    return node->kind == LOWERED_ELEMENT ? term_lookup(store, node->index, left, right, site)
           : node->exact                 ? term_exact_two(store, node->op, left, right, site)
                                         : term_operation(store, node->op, left, right, site);
}

/* Only the evaluator knows a function of the input, so its bounds are those of its values at all the lines.
 */
static term ground_surveyed(grounding *here, const lowered *node) {
    terms *store = &here->rules->store;
    interval range = {0, 0};
    unsigned flags = 0;
    for (position at = {0, here->at.offset}; at.line < here->view.sweep->lines; at.line++) {
        term found = term_evaluate(store, node, scope_at(&here->view, at), NULL, 0);
        term_facts facts = term_facts_of(store, found);
        range = (interval){MIN(range.least, facts.range.least), MAX(range.most, facts.range.most)};
        flags |= facts.flags & (MAY_FAULT | MAY_BE_NAMED);
        if (!residuals_tick(here->rules))
            break;
    }
    return term_hole(store, ++here->unknowns, range, flags);
}

term ground(grounding *here, const lowered *node) {
    terms *store = &here->rules->store;
    if (!context_ok(store->ctx))
        return TERM_FALSE;
    if (!(node->uses & (USES_CELLS | (here->mode == GROUND_PLACE ? 0 : line_index(here->view.sweep)))))
        return ground_constant(here, node);
    if (here->mode == GROUND_TEMPLATE && shape_is_local(&here->view, node))
        return ground_hole(here, node);
    if (here->mode == GROUND_BOUNDS && (node->kind == LOWERED_APPLY || node->kind == LOWERED_OVER) &&
        !(node->uses & (USES_CELLS | USES_LOOP)) && !node->exact && store->most_cells <= MOST_SURVEYED_CELLS)
        return ground_surveyed(here, node);
    switch (node->kind) {
    case LOWERED_INDEX:
        return here->mode == GROUND_TEMPLATE ? ground_line_count(here, node)
                                             : term_hole(store, 0, (interval){1, here->view.sweep->lines}, 0);
    case LOWERED_ELEMENT:
    case LOWERED_OPERATION:
        return ground_two(here, node);
    case LOWERED_NOT:
        return term_not(store, ground_truth(here, node->operands[0]));
    case LOWERED_AND:
    case LOWERED_OR:
        return ground_join(here, node);
    case LOWERED_MEMBER:
        return ground_membership(here, node);
    case LOWERED_CELL:
        return ground_cell(here, node);
    case LOWERED_FOLD:
        return ground_fold(here, node);
    case LOWERED_PLACES:
        return ground_places(here, node);
    case LOWERED_IF:
        return ground_if(here, node);
    case LOWERED_AT:
        return ground(here, node->operands[1]);
    case LOWERED_APPLY:
        return ground_function(here, node);
    case LOWERED_OVER:
        return ground_over(here, node);
    case LOWERED_COMPARISON:
        return ground_comparison(here, node);
    case LOWERED_CARRIED:
        return ground_carried(here, node);
    case LOWERED_TRACKER:
        return node->tracker == TRACK_CONNECT ? ground_connections(here, node) : ground_tracker(here, node);
    case LOWERED_CONSTANT:
    case LOWERED_PARAMETER:
    case LOWERED_LOOP:
    case LOWERED_LENGTH:
    case LOWERED_STEP:
        break;
    }
    return ground_constant(here, node);
}
