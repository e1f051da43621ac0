/* A total that is not the tally is a chain of links. A link is a factor that allows only the helper after it
 * to be the helper before it plus a few terms. The terms are taken as they lie along a tree of joins for the
 * rest of the factor graph, so a chain crosses each of that tree's cuts at most twice. */
#include "count/eliminate/factors/grounding.h"

#include "count/eliminate/order/tree.h"

#include <stdlib.h>

/* The most values that the variables of a link's terms may have together: in a chain, and as its only link.
 */
enum { LINK_VALUES = 2, WHOLE_VALUES = 32, MOST_LINK_TERMS = 8, POLL_EVERY = 1 << 12 };

typedef struct {
    uint32_t place;
    const uint32_t *words; /* its table, and then its variables */
} chain_term;

typedef struct {
    const factors_total *total;
    const value_cycle *cycle;
    size_t term_count, axes;
    uint32_t tables[MOST_LINK_TERMS];
    uint8_t term_axes[MOST_LINK_TERMS][MOST_AXES];
    uint32_t variables[MOST_AXES];
    double values;
} chain_link;

static uint64_t gain_of(const factors_total *total, const factor_table *term, int64_t number) {
    uint64_t above = (uint64_t)(number - (total->kind == TOTAL_SUM ? term->least : total->origin));
    return total->kind == TOTAL_MIN ? -above : total->kind == TOTAL_DISTINCT ? (uint64_t)1 << above : above;
}

static uint64_t step(total_kind kind, uint64_t state, uint64_t gain) {
    return kind == TOTAL_SUM        ? state + gain
           : kind == TOTAL_XOR      ? state ^ gain
           : kind == TOTAL_DISTINCT ? state | gain
                                    : MAX(state, gain);
}

/* Takes the term in, unless the link has others and would grow too large. It leaves two axes free. */
static bool link_take(const factor_graph *net, chain_link *link, const uint32_t *words, double most_values) {
    size_t axes = link->axes;
    double values = link->values;
    if (link->term_count == MOST_LINK_TERMS)
        return false;
    for (size_t k = 0; k < net->tables.at[*words].axes; k++) {
        size_t axis = 0;
        while (axis < axes && link->variables[axis] != words[1 + k])
            axis++;
        if (axis + 2 >= MOST_AXES)
            return false;
        if (axis == axes) {
            link->variables[axes++] = words[1 + k];
            values *= net->others.sizes.at[words[1 + k]];
        }
        link->term_axes[link->term_count][k] = (uint8_t)axis;
    }
    if (link->term_count && values > MAX(most_values, link->values))
        return false;
    link->tables[link->term_count++] = *words;
    link->axes = axes;
    link->values = values;
    return true;
}

static uint32_t state_after(const factor_graph *net, const chain_link *link, const uint32_t *values,
                            uint64_t state) {
    for (size_t k = 0; k < link->term_count; k++) {
        const factor_table *term = &net->tables.at[link->tables[k]];
        size_t at = 0;
        for (size_t axis = term->axes; axis-- > 0;)
            at = at * net->axes.at[term->first_axis + axis].size + values[link->term_axes[k][axis]];
        state = step(link->total->kind, state,
                     gain_of(link->total, term, net->entries.at[term->first + at].score));
    }
    return cycle_reduce(link->cycle, state);
}

static uint32_t tabulate_link(factor_graph *net, const chain_link *link, bool follows, uint32_t ending) {
    value_cycle axes[MOST_AXES];
    uint32_t values[MOST_AXES] = {0};
    for (size_t k = 0; k < link->axes; k++)
        axes[k] = (value_cycle){.size = net->others.sizes.at[link->variables[k]]};
    uint32_t table = factors_table(net, axes, link->axes);
    for (size_t k = 0; table != NO_ID && k < net->tables.at[table].count; k++) {
        table_entry *entry = factors_entries(net, table) + k;
        uint32_t state =
            state_after(net, link, values, follows ? values[link->axes - 1 - (ending == NO_ID)] : 0);
        if (ending != NO_ID && state != NO_ID)
            *entry = factors_entries(net, ending)[state];
        else
            entry->allowed = ending == NO_ID && state == values[link->axes - 1];
        for (size_t axis = 0; axis < link->axes && ++values[axis] == axes[axis].size;)
            values[axis++] = 0;
    }
    if (table != NO_ID)
        factors_seal(net, table);
    return table;
}

/* The last link has no helper after it, if the total has an ending to take in. */
static bool add_link(grounder *self, chain_link *link, uint32_t before, uint32_t after) {
    factor_graph *net = self->net;
    const value_cycle *cycle = link->cycle;
    uint64_t origin = link->total->kind == TOTAL_SUM ? 0 : (uint64_t)link->total->origin;
    uint32_t key[MOST_KEY_WORDS], ending = after == link->total->variable ? link->total->ending : NO_ID;
    const uint32_t head[] = {NO_ID - 3,
                             link->total->kind,
                             (uint32_t)origin,
                             (uint32_t)(origin >> 32),
                             cycle->size,
                             cycle->drops ? NO_ID : cycle->settles,
                             before == NO_ID ? 0 : net->others.sizes.at[before],
                             net->others.sizes.at[after],
                             ending};
    size_t length = COUNT_OF(head);
    list_copy(key, head, sizeof head);
    for (size_t k = 0; k < link->term_count; k++) {
        key[length++] = link->tables[k];
        for (size_t axis = 0; axis < net->tables.at[link->tables[k]].axes; axis++)
            key[length++] = link->term_axes[k][axis];
    }
    if (before != NO_ID)
        link->variables[link->axes++] = before;
    if (ending == NO_ID)
        link->variables[link->axes++] = after;
    uint32_t table = table_recall(self, key, length);
    if (table == NO_ID)
        table = table_remember(self, key, length, tabulate_link(net, link, before != NO_ID, ending));
    /* Even a neutral link is kept, as a helper that no factor has is not summed over. */
    return table != NO_ID && hypergraph_add(self->ctx, &net->others, link->variables, link->axes) &&
           LIST_PUSH(self->ctx, &net->other_tables, table);
}

static size_t link_fill(const factor_graph *net, chain_link *link, const chain_term *terms, size_t count,
                        double most_values) {
    link->term_count = link->axes = 0;
    link->values = 1;
    while (link->term_count < count && link_take(net, link, terms[link->term_count].words, most_values))
        continue;
    return link->term_count;
}

static int compare_places(const void *left, const void *right) {
    const chain_term *a = left, *b = right;
    return a->place != b->place ? (a->place > b->place) - (a->place < b->place)
                                : (a->words > b->words) - (a->words < b->words);
}

static bool add_chain(grounder *self, chain_link *link, chain_term *terms) {
    factor_graph *net = self->net;
    size_t count = link->total->terms;
    if (link_fill(net, link, terms, count, WHOLE_VALUES) == count)
        return add_link(self, link, NO_ID, link->total->variable);
    qsort(terms, count, sizeof *terms, compare_places);
    uint64_t reach = link->total->kind == TOTAL_SUM ? 1 : link->cycle->size;
    uint32_t before = NO_ID;
    for (size_t done = 0; done < count;) {
        if (!link_fill(net, link, terms + done, count - done, LINK_VALUES))
            return factors_decline(net, "a term reads too many cells");
        done += link->term_count;
        for (size_t k = 0; k < link->term_count; k++) {
            const factor_table *term = &net->tables.at[link->tables[k]];
            reach = MIN(reach + (uint64_t)(term->most - term->least), link->cycle->size);
        }
        uint32_t after = done == count ? link->total->variable : helper_new(self, (uint32_t)reach, NO_ID);
        if (after == NO_ID || !add_link(self, link, before, after))
            return false;
        before = after;
    }
    return true;
}

/* The rest of the factor graph, with each term as one more scope, which also holds the variable of its total.
 */
static bool find_places(grounder *self, const word_list *totals, chain_term *terms) {
    const factor_graph *net = self->net;
    ways_context *ctx = self->ctx;
    hypergraph graph = {0};
    join_tree tree = {0};
    size_t count = 0;
    bool ok = LIST_APPEND(ctx, &graph.sizes, net->others.sizes.at, net->others.sizes.count);
    for (size_t k = 0; ok && k < totals->count; k++) {
        const factors_total *total = &self->totals.at[totals->at[k]];
        for (size_t end = count + total->terms; ok && count < end; count++)
            ok = LIST_APPEND(ctx, &graph.members, terms[count].words + 1,
                             net->tables.at[*terms[count].words].axes) &&
                 hypergraph_add(ctx, &graph, &total->variable, 1);
    }
    for (size_t k = 0; ok && k < net->pairs.count; k++)
        ok = hypergraph_add(ctx, &graph, net->pairs.at[k].cells, 2);
    for (size_t k = 0; ok && k < net->others.ends.count; k++) {
        variable_span own = hypergraph_scope(&net->others, k);
        ok = own.count < 2 || hypergraph_add(ctx, &graph, own.at, own.count);
    }
    uint32_t *places = ok && tree_find(ctx, &graph, false, &tree) && !isinf(tree.work)
                           ? memory_new(ctx, tree.nodes.count, sizeof *places)
                           : NULL;
    if (places)
        tree_place_leaves(&tree, places);
    for (size_t k = 0; places && k < count; k++)
        terms[k].place = places[k];
    memory_free(ctx, places);
    tree_free(ctx, &tree);
    hypergraph_free(ctx, &graph);
    return context_ok(ctx);
}

bool chains_add(grounder *self, const value_cycle *cycles, const word_list *listed) {
    LIST(chain_term) terms = {0};
    word_list totals = {0};
    chain_link link;
    bool ok = LIST_RESERVE(self->ctx, &terms, 1), has_chains = false;
    for (size_t at = 0; ok && at < listed->count;) {
        size_t count = self->totals.at[listed->at[at]].terms;
        bool is_local = self->totals.at[listed->at[at]].is_local;
        ok = LIST_PUSH(self->ctx, &totals, listed->at[at]);
        at++;
        for (size_t k = 0; ok && k < count; k++) {
            ok = LIST_PUSH(self->ctx, &terms, (chain_term){0, listed->at + at});
            at += 1 + self->net->tables.at[listed->at[at]].axes;
        }
        has_chains = has_chains || (ok && !(self->is_forest && is_local) &&
                                    link_fill(self->net, &link, terms.at + terms.count - count, count,
                                              WHOLE_VALUES) < count);
    }
    /* In a forest, the neighbours of a vertex may come in any order. */
    ok = ok && (!has_chains || find_places(self, &totals, terms.at));
    for (size_t k = 0, first = 0; ok && k < totals.count; k++) {
        link.total = &self->totals.at[totals.at[k]];
        link.cycle = &cycles[totals.at[k]];
        ok = add_chain(self, &link, terms.at + first) &&
             ((k + 1) % POLL_EVERY || context_poll(self->ctx, "reading the rules", -1));
        first += link.total->terms;
    }
    LIST_FREE(self->ctx, &terms, &totals);
    return ok;
}
