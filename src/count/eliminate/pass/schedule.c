#include "count/eliminate/pass/schedule.h"

#include "count/costs.h"
#include "count/eliminate/factors/ground.h"
#include "count/eliminate/order/anneal.h"

static bool find_pendants(schedule *plan, cell_links *links) {
    const factor_graph *net = &plan->net;
    for (const pair_factor *pair = net->pairs.at, *end = LIST_END(&net->pairs); pair != end; pair++) {
        if (end - pair > PENDANTS_AHEAD) {
            __builtin_prefetch(&links[pair[PENDANTS_AHEAD].cells[0]], 1);
            __builtin_prefetch(&links[pair[PENDANTS_AHEAD].cells[1]], 1);
        }
        links_tie(links, pair->cells[0], pair->cells[1], pair->table);
    }
    for (size_t k = 0; k < net->others.members.count; k++)
        if (net->others.members.at[k] < net->cells)
            links[net->others.members.at[k]].degree += 2;
    return pendants_find(net->ctx, links, net->cells, &plan->pendants);
}

/* `numbers` has each variable's number in the core, plus 1. */
static bool add_variable(schedule *plan, uint32_t *numbers, uint32_t variable) {
    const factor_graph *net = &plan->net;
    if (numbers[variable])
        return true;
    numbers[variable] = (uint32_t)plan->core.sizes.count + 1;
    return LIST_PUSH(net->ctx, &plan->core.sizes,
                     variable < net->cells ? (uint32_t)net->symbols : net->others.sizes.at[variable]);
}

static bool add_leaf(schedule *plan, uint32_t *numbers, uint32_t table, variable_span own) {
    ways_context *ctx = plan->net.ctx;
    uint32_t members[MOST_AXES];
    for (size_t k = 0; k < own.count; k++) {
        if (!add_variable(plan, numbers, own.at[k]))
            return false;
        members[k] = numbers[own.at[k]] - 1;
    }
    return LIST_PUSH(ctx, &plan->tables, table) && hypergraph_add(ctx, &plan->core, members, own.count) &&
           (plan->core.longest == 1 ||
            LIST_PUSH(ctx, &plan->core.degrees, table == NO_ID ? 0 : plan->net.tables.at[table].most_gain));
}

static bool find_core(schedule *plan, bool pinned) {
    const factor_graph *net = &plan->net;
    ways_context *ctx = net->ctx;
    cell_links *links = memory_new(ctx, net->cells, sizeof *links);
    uint32_t *numbers = memory_new(ctx, MAX(net->cells, net->others.sizes.count), sizeof *numbers);
    bool ok = links && numbers && (pinned || find_pendants(plan, links));
    plan->core.longest = net->tally.size;
    for (uint32_t k = 0; ok && k < net->cells; k++) {
        if (links[k].degree & PENDANT)
            continue;
        bool has_own = net->singles[k] || !(links[k].degree & DEGREE) || links[k].degree & HOST;
        ok = LIST_PUSH(ctx, &plan->cells, k) && add_variable(plan, numbers, k) &&
             (!has_own || add_leaf(plan, numbers, NO_ID, (variable_span){&k, 1}));
    }
    for (size_t k = 0; ok && plan->pendants.count < net->pairs.count && k < net->pairs.count; k++) {
        const pair_factor *pair = &net->pairs.at[k];
        if (numbers[pair->cells[0]] && numbers[pair->cells[1]])
            ok = add_leaf(plan, numbers, pair->table, (variable_span){pair->cells, 2});
    }
    for (size_t k = 0; ok && k < net->other_tables.count; k++)
        ok = add_leaf(plan, numbers, net->other_tables.at[k], hypergraph_scope(&net->others, k));
    MEMORY_FREE_ALL(ctx, links, numbers);
    return ok;
}

static void weigh(schedule *plan) {
    const factor_graph *net = &plan->net;
    const join_tree *tree = &plan->tree;
    double symbols = (double)net->symbols, pendants = (double)plan->pendants.count;
    double held = symbols * (double)net->cells + (double)net->entries.count;
    plan->work = pendants * symbols * (symbols + WRITE_COST) + tree->work;
    plan->peak = held + tree->peak;
    plan->all = held + tree->all;
    plan->roundings = pendants * (symbols + 3) + 3 * (double)(net->cells + tree->leaves + net->tally.size) +
                      tree->roundings;
}

bool schedule_make(ways_context *ctx, const problem *question, const measure *how, bool pinned,
                   schedule *plan) {
    plan->work = INFINITY;
    if (!(pinned ? factors_ground : factors_ground_widened)(ctx, question, how, &plan->net) ||
        plan->net.obstacle)
        return context_ok(ctx);
    plan->log2_bound = factors_log2_bound(&plan->net, question->symbols.count);
    if (!find_core(plan, pinned) || !tree_find(ctx, &plan->core, pinned, &plan->tree))
        return false;
    weigh(plan);
    return true;
}

bool schedule_refine(schedule *plan, double repeats, double most_seconds) {
    join_tree better = {0};
    bool ok = tree_anneal(plan->net.ctx, &plan->core, &plan->tree, repeats,
                          most_seconds / ELIMINATE_PRODUCT_SECONDS, &better);
    if (ok && better.leaves)
        SWAP(plan->tree, better);
    tree_free(plan->net.ctx, &better);
    weigh(plan);
    return ok;
}

void schedule_free(schedule *plan) {
    ways_context *ctx = plan->net.ctx;
    if (!ctx)
        return;
    LIST_FREE(ctx, &plan->pendants, &plan->cells, &plan->tables);
    hypergraph_free(ctx, &plan->core);
    tree_free(ctx, &plan->tree);
    factors_free(&plan->net);
    *plan = (schedule){0};
}
