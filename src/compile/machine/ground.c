/* From an expression to a term: indices and input are worked out, and cells are left as unknowns. */
#include "compile/machine/lane.h"

static term ground_constant(grounding *here, const expr *node) {
    terms *store = &here->rules->store;
    value found;
    const expr *culprit;
    fault kind = problem_evaluate(store->ctx, store->question, node, scope_at(&here->view, here->at), &found,
                                  &culprit);
    return kind ? term_fault(store, kind, term_site(store, culprit)) : term_value(store, found);
}

term ground_truth(grounding *here, const expr *node) {
    terms *store = &here->rules->store;
    term t = ground(here, node);
    return term_has(store, t, IS_CONDITION) ? t : term_truth(store, t, term_site(store, node));
}

static term ground_hole(grounding *here, const expr *node) {
    machine *rules = here->rules;
    grounding anywhere = *here;
    anywhere.mode = GROUND_BOUNDS;
    term shape = ground(&anywhere, node);
    here->unfit |= anywhere.unfit;
    instances *members = &rules->feeds.at[here->family].members;
    size_t index = 0;
    while (index < members->slots.count && members->slots.at[index].node != node)
        index++;
    if (index == members->slots.count && !LIST_PUSH(rules->ctx, &members->slots, (slot){node, NO_ID}))
        return TERM_FALSE;
    term_facts facts = term_facts_of(&rules->store, shape);
    return term_hole(&rules->store, (uint32_t)index, facts.range, facts.flags);
}

/* Like `and` or `or`, but a fault in any operand counts: those that may fault are added up instead. */
static term join_strictly(terms *store, term_kind kind, size_t base) {
    int64_t count = (int64_t)(term_base(store) - base);
    for (size_t k = base; k < term_base(store); k++)
        if (term_has(store, store->stack.at[k], MAY_FAULT))
            return term_within(store, term_sum(store, 0, base), kind == TERM_AND ? count : 1, INT64_MAX);
    return term_join(store, kind, base);
}

static term is_member(grounding *here, term wanted, const expr *member) {
    terms *store = &here->rules->store;
    if (member->kind != EXPR_RANGE)
        return term_operation(store, OP_EQUAL, wanted, ground(here, member), 0);
    term first = ground(here, member->operands[0]), last = ground(here, member->operands[1]);
    return term_between(store, wanted, first, last, term_site(store, member));
}

/* Keeps the fault of a value that an empty set would never look at. */
static void push_fault_of(terms *store, term t) {
    term_push(store, term_within(store, t, 1, 0));
}

term ground_member(grounding *here, term wanted, const expr *set) {
    terms *store = &here->rules->store;
    size_t base = term_base(store);
    if (set->kind == EXPR_ARRAY) {
        term_push(store, wanted);
        return term_member(store, set->index, base);
    }
    push_fault_of(store, wanted);
    for (size_t k = 0; k < set->count; k++)
        term_push(store, is_member(here, wanted, set->operands[k]));
    return join_strictly(store, TERM_OR, base);
}

static term ground_pair_member(grounding *here, const expr *pair, const expr *set) {
    terms *store = &here->rules->store;
    term wanted[] = {ground(here, pair->operands[0]), ground(here, pair->operands[1])};
    size_t base = term_base(store);
    for (size_t half = 0; half < 2; half++)
        set->kind == EXPR_ARRAY ? term_push(store, wanted[half]) : push_fault_of(store, wanted[half]);
    if (set->kind == EXPR_ARRAY)
        return term_member(store, set->index, base);
    for (size_t k = 0; k < set->count; k++) {
        size_t halves = term_base(store);
        for (size_t half = 0; half < 2; half++)
            term_push(store, is_member(here, wanted[half], set->operands[k]->operands[half]));
        term_push(store, join_strictly(store, TERM_AND, halves));
    }
    return join_strictly(store, TERM_OR, base);
}

static term ground_join(grounding *here, const expr *node) {
    terms *store = &here->rules->store;
    size_t base = term_base(store);
    for (size_t k = 0; k < node->count; k++)
        term_push(store, ground_truth(here, node->operands[k]));
    return term_join(store, node->kind == EXPR_OR ? TERM_OR : TERM_AND, base);
}

static term ground_places(grounding *here, const expr *condition) {
    terms *store = &here->rules->store;
    const order *sweep = here->view.sweep;
    unsigned indices = places_indices(condition);
    grounding own = *here;
    own.mode = GROUND_PLACE;
    own.at = (position){0, 0};
    size_t base = term_base(store);
    for (int64_t end = indices & offset_index(sweep) ? sweep->width : 1; own.at.offset < end;
         own.at.offset++) {
        term holds = indices & line_index(sweep) ? instances_of(&own, condition, false, FEED_PLACES)
                                                 : instance_at(&own, condition, false);
        if (holds != NO_TERM)
            term_push(store, holds);
    }
    return term_sum(store, 0, base);
}

static term ground_two(grounding *here, const expr *node) {
    terms *store = &here->rules->store;
    term left = ground(here, node->operands[0]);
    term right = node->count > 1              ? ground(here, node->operands[1])
                 : node->kind == EXPR_ELEMENT ? TERM_TRUE
                                              : TERM_FALSE;
    uint32_t site = term_site(store, node);
    return node->kind == EXPR_ELEMENT ? term_lookup(store, node->index, left, right, site)
                                      : term_operation(store, node->op, left, right, site);
}

term ground(grounding *here, const expr *node) {
    terms *store = &here->rules->store;
    if (!context_ok(store->ctx))
        return TERM_FALSE;
    if (!(node->uses & (USES_CELLS | (here->mode == GROUND_PLACE ? 0 : line_index(here->view.sweep)))))
        return ground_constant(here, node);
    if (here->mode == GROUND_TEMPLATE && shape_is_local(&here->view, node))
        return ground_hole(here, node);
    switch (node->kind) {
    case EXPR_ROW:
    case EXPR_COLUMN:
        return here->mode == GROUND_TEMPLATE ? ground_line_count(here, node)
                                             : term_hole(store, 0, (interval){1, here->view.sweep->lines}, 0);
    case EXPR_CELL:
        return ground_cell(here, node);
    case EXPR_ELEMENT:
    case EXPR_OPERATION:
        return ground_two(here, node);
    case EXPR_NOT:
        return term_not(store, ground_truth(here, node->operands[0]));
    case EXPR_AND:
    case EXPR_OR:
    case EXPR_CHAIN:
        return ground_join(here, node);
    case EXPR_IN:
        return node->operands[0]->kind == EXPR_PAIR
                   ? ground_pair_member(here, node->operands[0], node->operands[1])
                   : ground_member(here, ground(here, node->operands[0]), node->operands[1]);
    case EXPR_PLACES:
        return ground_places(here, node->operands[0]);
    default:
        return shape_is_total(node) ? ground_total(here, node) : ground_reader(here, node);
    }
}
