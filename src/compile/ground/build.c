/* Gives each rule its residuals, and takes out the demands that a step can enforce more cheaply. */
#include "compile/ground/grounding.h"

#include <stdlib.h>

enum { WORK_BETWEEN_POLLS = 1 << 12 };

bool residuals_tick(residual_set *rules) {
    if (++rules->work < WORK_BETWEEN_POLLS)
        return context_ok(rules->ctx);
    rules->work = 0;
    return context_poll(rules->ctx, "finding the states", -1);
}

/* Takes the demands on single fixed cells out of a residual's term: steps enforce those. */
static term without_pins(residual_set *rules, term whole) {
    terms *store = &rules->store;
    size_t base = term_base(store);
    whole = term_join_two(store, TERM_ALL, whole, TERM_TRUE);
    term_node all = term_conjuncts(store, &whole);
    for (size_t k = 0; k < all.count; k++) {
        term_node part = term_open(store, all.operands[k]);
        if (part.kind != TERM_IN) {
            term_push(store, all.operands[k]);
            continue;
        }
        term_node where = term_open(store, part.operands[0]);
        (void)LIST_PUSH(rules->ctx, &rules->pins, (pin){{where.b, where.a}, (uint32_t)part.a});
    }
    return term_join(store, TERM_ALL, base);
}

void residual_retire(residual *own) {
    own->start = TERM_TRUE;
    own->offsets.count = 0;
    own->has_totals = false;
}

static term ground_duty(grounding *here, const duty *from) {
    const lowered_rule *checked = from->checked;
    if (checked && !(checked->indices & line_index(here->view.sweep)))
        return instance_at(here, checked, from->forbidden);
    term windowed =
        checked && from->role == DUTY_RULE && here->rules->condenses ? window_demand(here, from) : NO_TERM;
    return windowed != NO_TERM ? windowed
                               : instances_of(here, checked, from->forbidden,
                                              from->role == DUTY_RULE ? FEED_EVERY : FEED_WEIGHTS);
}

/* `from` has no rule for the pieces. */
static bool add_residual(residual_set *rules, size_t index, const duty *from, int64_t offset) {
    const lowered_rule *checked = from->checked;
    span where = checked ? checked->condition->where : rules->question->pieces.at[0].where;
    if (!residuals_tick(rules) ||
        !LIST_PUSH(rules->ctx, &rules->residuals,
                   (residual){index, offset, where, from->role, .first_line = INT64_MAX, .last_line = -1}))
        return false;
    grounding here = {.rules = rules,
                      .view = {rules->ctx, rules->question, &rules->sweep, from->loops, false},
                      .owner = rules->residuals.count - 1,
                      .at = {0, MAX(offset, 0)},
                      .nearby = -1};
    term start = ground_duty(&here, from);
    residual *own = &rules->residuals.at[here.owner];
    bool whole = checked && index >= duty_of_goal(rules->question);
    if (whole && start == NO_TERM && !evaluate_goal_cells(rules->ctx, rules->question))
        return false;
    start = start == NO_TERM ? TERM_TRUE : start;
    term_facts facts = term_facts_of(&rules->store, start);
    /* To average a condition is to count under one more rule, which can then be the tally. */
    if (whole && own->role == DUTY_WEIGHT && (facts.flags & (IS_CONDITION | MAY_FAULT)) == IS_CONDITION)
        own->role = DUTY_RULE;
    if (own->role == DUTY_RULE) {
        size_t pins = rules->pins.count;
        start = without_pins(rules, start);
        own->partial = rules->pins.count > pins;
        rules->hopeless |= start == TERM_FALSE;
    } else if (checked && facts.flags & MAY_BE_NAMED) { /* this faults on a named symbol */
        start = term_operation(&rules->store, OP_ADD, start, TERM_FALSE,
                               term_site(&rules->store, checked->condition->syntax));
    }
    own->start = start;
    own->has_totals &= own->role == DUTY_RULE;
    if (start == TERM_TRUE && own->role == DUTY_RULE)
        residual_retire(own);
    else if (!term_facts_of(&rules->store, start)
                  .offsets) /* a constant or a fault: the first step must come and see it */
        ground_position(&here, (position){0, 0});
    return context_ok(rules->ctx);
}

/* A rule on a whole line would tie every column's field to every cell, and leave the split frontier no
 * halves. */
static bool reads_one_wide_line(const residual_set *rules, const residual *own) {
    bool holds = own->rule != THE_PIECES && own->offset < 0 && own->moving.count >= WIDE_LINE;
    for (size_t k = 0; holds && k < own->feeds.count; k++) {
        const instances *members = &rules->feeds.at[own->feeds.at[k]].members;
        holds = members->kind == INSTANCES_REGULAR && members->behind == members->ahead;
    }
    return holds;
}

bool residuals_build(residual_set *rules, const duty_choice *duties, int64_t most_lines) {
    const problem *question = rules->question;
    bool ok = terms_init(&rules->store, rules->ctx, question, (int128)most_lines * rules->sweep.width);
    rules->store.condenses = rules->condenses;
    rules->carry = shape_of_definitions(&(viewpoint){rules->ctx, question, &rules->sweep, NULL, false});
    ok = ok && carry_find_bounds(rules);
    for (int64_t offset = 0; ok && question->pieces.count && offset < rules->sweep.width; offset++)
        ok = add_residual(rules, THE_PIECES, &(duty){DUTY_RULE, NULL, NULL, false}, offset);
    for (size_t k = 0; k < duty_count(question); k++) {
        duty next;
        if (!duty_at(question, duties, k, &next))
            continue;
        bool each_offset = next.checked->indices & offset_index(&rules->sweep);
        for (int64_t offset = 0; ok && offset < (each_offset ? rules->sweep.width : 1); offset++)
            ok = add_residual(rules, k, &next, each_offset ? offset : -1);
    }
    for (size_t k = 0; ok && k < rules->residuals.count; k++)
        rules->residuals.at[k].keeps_demands = reads_one_wide_line(rules, &rules->residuals.at[k]);
    if (rules->pins.count)
        qsort(rules->pins.at, rules->pins.count, sizeof *rules->pins.at, compare_positions);
    return ok;
}

void residuals_free(residual_set *rules) {
    ways_context *ctx = rules->ctx;
    for (size_t k = 0; k < rules->residuals.count; k++) {
        residual *own = &rules->residuals.at[k];
        MEMORY_FREE_ALL(ctx, own->feeds.at, own->moving.at, own->offsets.at);
    }
    for (size_t k = 0; k < rules->feeds.count; k++) {
        automaton_free(ctx, rules->feeds.at[k].reader);
        connections_free(rules->feeds.at[k].connections);
        MEMORY_FREE_ALL(ctx, rules->feeds.at[k].members.slots.at, rules->feeds.at[k].members.planned.at);
    }
    MEMORY_FREE_ALL(ctx, rules->residuals.at, rules->feeds.at, rules->pins.at, rules->beam_offsets.at,
                    rules->reached.at, rules->attacks.at, rules->targets.at, rules->demands.at);
    intern_free(ctx, &rules->demand_keys);
    intern_free(ctx, &rules->feed_keys);
    intern_free(ctx, &rules->fixed_cells);
    memo_free(ctx, &rules->repeated);
    memo_free(ctx, &rules->births);
    memo_free(ctx, &rules->advanced);
    carried_table_free(ctx, rules->carried);
    arena_free(ctx, &rules->pool);
    terms_free(&rules->store);
}
