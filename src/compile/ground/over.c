/* Values that are made of many others: a total over places, a function over `for`s, and two slices compared.
 */
#include "compile/ground/grounding.h"

#include <assert.h>

enum { MOST_REPEATS_SPELLED = 1 << 24 };

/* Only the whole must fit, so what might not is added up in 128 bits. */
static term add_up(terms *store, const lowered *node, size_t base) {
    if (node->exact)
        return term_exact(store, OP_ADD, term_site(store, node->syntax), base);
    return term_sum_fits(store, base) ? term_sum(store, 0, base)
                                      : term_long_sum(store, 0, term_site(store, node->syntax), base);
}

term ground_places(grounding *here, const lowered *node) {
    terms *store = &here->rules->store;
    const order *sweep = here->view.sweep;
    const lowered_rule *inner = node->inner;
    grounding own = *here;
    own.mode = GROUND_PLACE;
    own.at = (position){0, 0};
    size_t base = term_base(store);
    for (int64_t end = inner->indices & offset_index(sweep) ? sweep->width : 1; own.at.offset < end;
         own.at.offset++) {
        term share = inner->indices & line_index(sweep)
                         ? instances_of(&own, inner, false, node->exact ? FEED_EXACT_TOTAL : FEED_PLACES)
                         : instance_at(&own, inner, false);
        if (share != NO_TERM)
            term_push(store, share);
    }
    return inner->valued ? add_up(store, node, base) : term_sum(store, 0, base);
}

typedef struct {
    grounding *here;
    const lowered *node;
    repeat_action *act;
    void *job;
} repeating;

static bool visit_repeat(void *job, const int64_t *loops) {
    const repeating *run = job;
    grounding *here = run->here;
    const int64_t *outer = here->view.loops;
    bool was_inside = here->inside_repeat;
    here->view.loops = loops;
    here->inside_repeat = true;
    run->act(here, run->node, run->job);
    here->view.loops = outer;
    here->inside_repeat = was_inside;
    return residuals_tick(here->rules);
}

term ground_each_repeat(grounding *here, const lowered *node, repeat_action *act, void *job) {
    residual_set *rules = here->rules;
    size_t allowance = MOST_REPEATS_SPELLED;
    const expr *culprit;
    fault kind = problem_repeat(rules->ctx, rules->question, node->repeats, scope_at(&here->view, here->at),
                                &allowance, visit_repeat, &(repeating){here, node, act, job}, &culprit);
    if (kind == FAULT_TOO_MANY_REPEATS)
        (void)fail_at(rules->ctx, WAYS_LIMIT, node->where,
                      "this has too many terms to spell out\n`total` runs over the cells without a `for`");
    return kind ? term_fault(&rules->store, kind, term_site(&rules->store, culprit)) : NO_TERM;
}

/* For every line at once, a term may be missing or not; only its facts and the cells that it names matter. */
static void push_repeat(grounding *here, const lowered *node, void *unused) {
    (void)unused;
    term share = here->mode == GROUND_BOUNDS ? ground(here, node->inner->condition)
                                             : instance_at(here, node->inner, false);
    if (share != NO_TERM)
        term_push(&here->rules->store, share);
}

static term exact_extreme(terms *store, operation op, uint32_t site, size_t base) {
    term best = term_base(store) == base ? term_fault(store, FAULT_EMPTY_SLICE, site) : store->stack.at[base];
    for (size_t k = base; k < term_base(store); k++)
        best = term_exact_two(store, op, best, store->stack.at[k], site);
    return term_drop(store, base, best);
}

static term combine(terms *store, const lowered *node, size_t base) {
    uint32_t site = term_site(store, node->syntax);
    operation extreme = node->over == OVER_MIN ? OP_MIN : OP_MAX;
    switch (node->over) {
    case OVER_SUM:
        return add_up(store, node, base);
    case OVER_PRODUCT:
        return node->exact ? term_exact(store, OP_MULTIPLY, site, base) : term_product(store, 1, site, base);
    case OVER_MIN:
    case OVER_MAX:
        return node->exact ? exact_extreme(store, extreme, site, base)
                           : term_extreme(store, extreme, site, base);
    case OVER_XOR:
        return term_xor(store, 0, site, base);
    case OVER_DISTINCT:
        return term_variety(store, base);
    case OVER_ALL:
    case OVER_ANY:
        for (size_t k = base; k < term_base(store); k++) {
            term truth = term_truth(store, store->stack.at[k], site);
            store->stack.at[k] = truth;
        }
        return term_join(store, node->over == OVER_ALL ? TERM_AND : TERM_OR, base);
    case OVER_COUNT:
    case OVER_LENGTH:
    case OVER_ROWS:
        break;
    }
    assert(!"these are only over input");
    return TERM_FALSE;
}

/* Any of the terms may be left out, so only a sum that cannot fault keeps a range. */
static term bound_repeats(grounding *here, const lowered *node, size_t base) {
    terms *store = &here->rules->store;
    int128 least = 0, most = 0;
    unsigned flags = 0;
    for (size_t k = base; k < term_base(store); k++) {
        term_facts facts = term_facts_of(store, store->stack.at[k]);
        least += MIN(facts.range.least, 0);
        most += MAX(facts.range.most, 0);
        flags |= facts.flags & (MAY_FAULT | MAY_BE_NAMED);
    }
    bool known = node->uses & USES_CELLS && !flags && node->over == OVER_SUM && term_sum_fits(store, base);
    return term_drop(store, base,
                     known ? term_hole(store, ++here->unknowns, (interval){(int64_t)least, (int64_t)most}, 0)
                           : ground_unknown(here, node));
}

static term spell_repeats(grounding *here, const lowered *node) {
    terms *store = &here->rules->store;
    size_t base = term_base(store);
    if (node->count) /* the modulus of a product */
        term_push(store, ground(here, node->operands[0]));
    term faulted = node->uses & USES_CELLS ? ground_each_repeat(here, node, push_repeat, NULL) : NO_TERM;
    if (faulted != NO_TERM)
        term_push(store, faulted);
    return here->mode == GROUND_BOUNDS ? bound_repeats(here, node, base) : combine(store, node, base);
}

/* A TERM_LIST of the cells that every repeat reads, if nothing else that varies decides the value. */
static term deciding_cells(grounding *here, const lowered *node) {
    terms *store = &here->rules->store;
    size_t base = term_base(store);
    bool decide = here->mode == GROUND_PLACE && node->same_cells && !node->bare_indices &&
                  !(node->uses & USES_LOOP) && !here->view.question->model->blocked.count;
    for (size_t k = 0; decide && k < node->inner->read_count; k++) {
        const lowered *read = node->inner->reads[k];
        box area;
        term faulted;
        decide = ground_area(here, read->area, &area, &faulted) == AREA_INSIDE;
        if (decide)
            ground_push_cells(here, area);
    }
    return decide ? term_make(store, TERM_LIST, 0, 0, 0, base) : term_drop(store, base, NO_TERM);
}

/* What is asked of one cell, such as whether it is prime, is spelled out once for all places. */
term ground_over(grounding *here, const lowered *node) {
    residual_set *rules = here->rules;
    term cells = deciding_cells(here, node);
    uint32_t site = term_site(&rules->store, node->syntax);
    term known = cells == NO_TERM ? NO_TERM : memo_get(&rules->repeated, site, cells, 0);
    if (known != NO_TERM)
        return known;
    known = spell_repeats(here, node);
    if (cells != NO_TERM)
        memo_put(rules->ctx, &rules->repeated, site, cells, 0, known);
    return known;
}

/* A TERM_LIST of an input slice's values, or its fault. */
static term input_values(grounding *here, const lowered *slice) {
    terms *store = &here->rules->store;
    value_list values = {0};
    const expr *culprit;
    if (slice->uses & USES_CELLS)
        (void)fail_at(store->ctx, WAYS_LIMIT, slice->where,
                      "cells cannot choose the input that other cells are compared with\nuse `any(... for "
                      "...)` over the choices");
    fault kind = context_ok(store->ctx)
                     ? problem_input_slice(store->ctx, store->question, slice->syntax,
                                           scope_at(&here->view, here->at), NULL, 0, &values, &culprit)
                     : FAULT_NONE;
    size_t base = term_base(store);
    for (size_t k = 0; !kind && k < values.count; k++)
        term_push(store, term_value(store, values.at[k]));
    LIST_FREE(store->ctx, &values);
    return kind ? term_fault(store, kind, term_site(store, culprit))
                : term_make(store, TERM_LIST, 0, 0, 0, base);
}

term ground_comparison(grounding *here, const lowered *node) {
    terms *store = &here->rules->store;
    term_node sides[2];
    for (size_t k = 0; k < 2; k++) {
        const lowered *side = node->operands[k];
        term listed = side->area                    ? ground_fold(here, side)
                      : here->mode == GROUND_BOUNDS ? TERM_FALSE
                                                    : input_values(here, side);
        sides[k] = term_open(store, listed);
        if (sides[k].kind == TERM_FAULT)
            return listed;
    }
    if (here->mode == GROUND_BOUNDS)
        return term_hole(store, ++here->unknowns, (interval){0, 1}, MAY_FAULT);
    size_t base = term_base(store);
    for (size_t k = 0; k < MIN(sides[0].count, sides[1].count); k++) {
        term_push(store, sides[0].operands[k]);
        term_push(store, sides[1].operands[k]);
    }
    return term_compare_pairs(store, node->op,
                              (sides[0].count > sides[1].count) - (sides[0].count < sides[1].count),
                              term_site(store, node->syntax), base);
}
