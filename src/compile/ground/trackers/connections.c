/* Components, joined cells and the shape of a set of edges, as leaves of a tracker. */
#include "compile/ground/grounding.h"

/* Sets the points, and rules->attacks to the leaps. Gives NO_TERM, or the fault. */
static term ground_pairs(grounding *here, const lowered *node, size_t point_count, cell *points) {
    residual_set *rules = here->rules;
    rules->attacks.count = 0;
    for (size_t k = 0; k < node->count / 2; k++) {
        cell pair = {0};
        term faulted = ground_index(here, node->operands[2 * k], &pair.row);
        if (faulted != NO_TERM ||
            (faulted = ground_index(here, node->operands[2 * k + 1], &pair.column)) != NO_TERM)
            return faulted;
        if (k < point_count) {
            problem_wrap(rules->question, &pair);
            points[k] = pair;
        } else {
            (void)LIST_PUSH(rules->ctx, &rules->attacks, ((attack){pair.row, pair.column, false}));
        }
    }
    return NO_TERM;
}

/* Likewise. The members read no cell. */
static term ground_symbols(grounding *here, const value_set *members, uint32_t *set) {
    terms *store = &here->rules->store;
    term faulted = ground_member(here, &(term){TERM_FALSE}, members);
    if (!term_is_small(faulted))
        return faulted;
    size_t base = term_push_set(store, store->no_symbols);
    for (uint32_t symbol = 0; symbol < store->symbols.count && context_ok(store->ctx); symbol++)
        if (ground_member(here, &store->symbols.at[symbol], members) == TERM_TRUE)
            term_mark_symbol(store, base, symbol);
    *set = term_set(store, base);
    return NO_TERM;
}

term ground_connections(grounding *here, const lowered *node) {
    residual_set *rules = here->rules;
    const order *sweep = &rules->sweep;
    connect_kind kind = (connect_kind)node->index;
    size_t point_count = connect_point_count(rules->question->model, kind);
    cell points[2];
    feed wanted = {FEED_TRACKER, node, .area = {{0, 0}, {sweep->lines - 1, sweep->width - 1}}, .slot = NO_ID};
    term faulted = ground_pairs(here, node, point_count, points);
    if (faulted != NO_TERM ||
        (node->set && (faulted = ground_symbols(here, node->set, &wanted.set)) != NO_TERM))
        return faulted;
    int64_t vertices = MAX(saturate((int128)sweep->lines * sweep->width), rules->question->vertices);
    term_facts leaf = ground_running_facts((interval){0, 1}, kind == CONNECT_COUNT ? vertices : 1);
    leaf.flags = kind == CONNECT_COUNT ? 0 : IS_CONDITION;
    bool fresh, had_totals = rules->residuals.at[here->owner].has_totals;
    uint32_t index = residual_feed(here, wanted, leaf, &fresh);
    if (index == NO_ID)
        return TERM_FALSE;
    rules->residuals.at[here->owner].has_totals = had_totals; /* the cells that are left do not bound it */
    connection_tracker **connections = &rules->feeds.at[index].connections;
    if (fresh)
        *connections = connections_new(&rules->store, sweep, kind, wanted.set, &rules->attacks);
    return *connections ? connections_start(*connections, index, points, point_count) : TERM_FALSE;
}
