/* A rule that bounds what every long window adds up to is followed by an automaton for each bound. Its
 * instances would each name all their cells, and the lines near both ends would not repeat.
 *
 * The wording does not matter: one instance is simplified, in a store of its own, and its term is read. */
#include "compile/ground/grounding.h"

enum { SHORTEST_WINDOW = 10, LONGEST_WINDOW = 1 << 20, HEAVIEST = 1 << 20, MOST_RING_STEPS = 1 << 13 };

typedef struct {
    int64_t behind, length; /* the lines that an instance reads, from its own */
    int64_t offset;
    interval bounds;
    int64_t heaviest;
    uint32_t *weights; /* of the symbols; the lightest has 0 */
} window_rule;

/* False unless every window of some lines has an instance, whose place decides nothing else. */
static bool find_extent(const grounding *here, const lowered_rule *checked, window_rule *found) {
    const order *sweep = here->view.sweep;
    const model *parsed = here->view.question->model;
    if ((parsed->family != FAMILY_SEQUENCE && parsed->family != FAMILY_BOARD) || parsed->on_graph ||
        parsed->blocked.count ||
        (checked->condition->bare_indices | checked->condition->irregular) & line_index(sweep))
        return false;
    int64_t first = INT64_MAX, last = INT64_MIN;
    for (size_t k = 0; k < checked->read_count; k++) {
        const cell_area *named = checked->reads[k]->area;
        box area;
        term faulted;
        if (!named || named->shape != AREA_RECTANGLE || shape_spread(&here->view, named) != SPREAD_MOVING)
            return false;
        grounding end = *here; /* an index that overflows does so at one end */
        end.mode = GROUND_TEMPLATE;
        end.at.line = sweep->lines - 1;
        if (ground_area(&end, named, &area, &faulted) != AREA_INSIDE)
            return false;
        end.at.line = 0;
        if (ground_area(&end, named, &area, &faulted) != AREA_INSIDE || area.first.offset != area.last.offset)
            return false;
        first = MIN(first, area.first.line);
        last = MAX(last, area.last.line);
    }
    *found = (window_rule){.behind = first, .length = saturate((int128)last - first + 1)};
    return first <= 0 && last >= 0 && found->length >= SHORTEST_WINDOW &&
           found->length <= MIN(sweep->lines, LONGEST_WINDOW);
}

/* What each cell adds to the sum, as a term over the first of them; NO_TERM unless that is the same for all.
 */
static term common_share(terms *store, term_node sum, window_rule *found) {
    term *shares = memory_new(store->ctx, (size_t)found->length, sizeof *shares);
    for (int64_t k = 0; shares && k < found->length; k++)
        shares[k] = TERM_FALSE;
    bool alike = shares != NULL;
    for (size_t k = 0; alike && k < sum.count; k++) {
        term only = term_facts_of(store, sum.operands[k]).only_cell;
        term_node where = term_open(store, only); /* NO_TERM opens as an integer */
        found->offset = k ? found->offset : where.a;
        alike = where.kind == TERM_CELL && where.a == found->offset && where.b < found->length;
        if (!alike)
            break;
        term moved = term_replace(store, sum.operands[k], only, term_leaf(store, TERM_CELL, where.a, 0));
        size_t base = term_base(store);
        term_push(store, shares[where.b]);
        term_push(store, moved);
        shares[where.b] = term_sum(store, 0, base);
    }
    for (int64_t k = 1; alike && k < found->length; k++)
        alike = shares[k] == shares[0];
    term share = alike ? shares[0] : NO_TERM;
    memory_free(store->ctx, shares);
    return share;
}

static bool read_instance(terms *store, term instance, window_rule *found) {
    interval bounds;
    term_node sum = term_open(store, term_as_bounds(store, instance, &bounds));
    term share = sum.kind == TERM_SUM ? common_share(store, sum, found) : NO_TERM;
    if (share == NO_TERM || term_facts_of(store, share).magnitude > HEAVIEST ||
        !(found->weights = memory_new(store->ctx, store->symbols.count, sizeof *found->weights)))
        return false;
    uint32_t lightest = UINT32_MAX;
    for (size_t k = 0; k < store->symbols.count; k++) {
        term weight = term_replace(store, share, term_facts_of(store, share).only_cell, store->symbols.at[k]);
        if (!term_is_small(weight))
            return false;
        found->weights[k] = (uint32_t)(term_open(store, weight).a + HEAVIEST);
        lightest = MIN(lightest, found->weights[k]);
    }
    for (size_t k = 0; k < store->symbols.count; k++) {
        found->weights[k] -= lightest;
        found->heaviest = MAX(found->heaviest, (int64_t)found->weights[k]);
    }
    int128 least = sum.a + ((int128)lightest - HEAVIEST) * found->length;
    int64_t full = found->heaviest * found->length;
    found->bounds = (interval){(int64_t)MIN(MAX(bounds.least - least, 0), full + 1),
                               (int64_t)MAX(MIN(bounds.most - least, full), -1)};
    return context_ok(store->ctx);
}

static bool read_rule(const grounding *here, const duty *from, window_rule *found) {
    residual_set apart = {here->view.ctx, here->view.question, *here->view.sweep,
                          .store.ctx = here->view.ctx};
    grounding first = {.rules = &apart,
                       .view = here->view,
                       .at = {-found->behind, here->at.offset},
                       .nearby = found->length,
                       .newborn = true};
    bool ready = terms_init(&apart.store, apart.ctx, apart.question, here->rules->store.most_cells) &&
                 LIST_PUSH(apart.ctx, &apart.residuals, (residual){.where = from->checked->condition->where});
    apart.store.condenses = true;
    term instance = ready ? instance_at(&first, from->checked, from->forbidden) : NO_TERM;
    bool is_window = instance != NO_TERM && read_instance(&apart.store, instance, found);
    residuals_free(&apart);
    return is_window;
}

/* The demand that no window weighs more than `most`. `side` tells a rule's two bounds apart. */
static term demand_at_most(const grounding *here, const duty *from, const window_rule *found, int64_t most,
                           uint32_t side) {
    residual_set *rules = here->rules;
    if (most >= found->heaviest * found->length)
        return TERM_TRUE;
    feed wanted = {.kind = FEED_TRACKER,
                   .node = from->checked->condition,
                   .area = {{0, found->offset}, {rules->sweep.lines - 1, found->offset}},
                   .set = side,
                   .slot = NO_ID};
    bool fresh;
    uint32_t index = residual_feed(here, wanted, (term_facts){{0, 1}, 1, .flags = IS_CONDITION}, &fresh);
    if (index == NO_ID)
        return TERM_FALSE;
    rules->feeds.at[index].reader =
        automaton_of_window(rules->ctx, (window_bound){found->length, most, rules->sweep.lines_wrap},
                            found->weights, (uint32_t)rules->store.symbols.count);
    return term_not(&rules->store, term_leaf(&rules->store, TERM_TRACKER, index, AUTOMATON_START));
}

/* A ring follows a lap from every state, so it takes only the bounds whose states are the length of a run. */
static bool suits_ring(const window_rule *found, size_t symbols) {
    interval bounds = found->bounds;
    return found->heaviest == 1 && found->length * (int64_t)symbols <= MOST_RING_STEPS &&
           (bounds.least <= 1 || bounds.least >= found->length - 1) &&
           (bounds.most <= 1 || bounds.most >= found->length - 1);
}

/* A lower bound is an upper one on what the cells fall short by. */
term window_demand(const grounding *here, const duty *from) {
    residual_set *rules = here->rules;
    window_rule found = {0};
    term demand = NO_TERM;
    if (find_extent(here, from->checked, &found) && read_rule(here, from, &found) &&
        (!rules->sweep.lines_wrap || suits_ring(&found, rules->store.symbols.count))) {
        rules->residuals.at[here->owner].window = found.length;
        demand = demand_at_most(here, from, &found, found.bounds.most, 0);
        for (size_t k = 0; k < rules->store.symbols.count; k++)
            found.weights[k] = (uint32_t)found.heaviest - found.weights[k];
        term lower =
            demand_at_most(here, from, &found, found.heaviest * found.length - found.bounds.least, 1);
        demand = term_join_two(&rules->store, TERM_ALL, demand, lower);
    }
    memory_free(rules->ctx, found.weights);
    return demand;
}
