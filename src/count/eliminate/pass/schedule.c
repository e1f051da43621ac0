#include "count/eliminate/pass/schedule.h"

#include "count/eliminate/network/ground.h"
#include "count/eliminate/order/anneal.h"

enum { AHEAD = 16, PENDANT = INT32_MAX };

/* With one factor left, the exclusive ors are that factor's own words, so no lists are needed. */
typedef struct {
    uint32_t degree, neighbours, factors;
} cell_links;

static void toggle(cell_links *links, uint32_t neighbour, uint32_t factor) {
    links->neighbours ^= neighbour;
    links->factors ^= factor;
}

/* Leaves PENDANT as the degree of each pendant cell. */
static bool find_pendants(schedule *plan, cell_links *links) {
    const network *net = &plan->net;
    if (!LIST_RESERVE(net->ctx, &plan->pendants, net->cells + AHEAD + 1))
        return false;
    for (const pair_factor *pair = net->pairs.at; pair != net->pairs.at + net->pairs.count; pair++) {
        const pair_factor *later = pair + MIN(AHEAD, net->pairs.at + net->pairs.count - 1 - pair);
        for (uint32_t side = 0; side < 2; side++) {
            __builtin_prefetch(&links[later->cells[side]], 1);
            links[pair->cells[side]].degree++;
            toggle(&links[pair->cells[side]], pair->cells[!side], 2 * pair->table + side);
        }
    }
    for (size_t k = 0; k < net->others.members.count; k++)
        if (net->others.members.at[k] < net->cells)
            links[net->others.members.at[k]].degree += 2;
    pendant *queue = plan->pendants.at;
    size_t queued = 0;
    for (uint32_t k = 0; k < net->cells; k++) {
        queue[queued] = (pendant){k, links[k].neighbours, links[k].factors};
        queued += links[k].degree == 1;
    }
    for (size_t k = 0; k < queued; k++) {
        pendant own = queue[k];
        __builtin_prefetch(&links[queue[k + AHEAD].cell]);
        __builtin_prefetch(&links[MIN(queue[k + AHEAD].neighbour, net->cells - 1)]);
        if (links[own.cell].degree == 0)
            continue;
        cell_links *other = &links[own.neighbour];
        links[own.cell].degree = PENDANT;
        toggle(other, own.cell, own.factor ^ 1);
        queue[queued] = (pendant){own.neighbour, other->neighbours, other->factors};
        queued += --other->degree == 1;
        queue[plan->pendants.count++] = own;
    }
    return true;
}

/* `numbers` has each variable's number in the core, plus 1. */
static bool add_to_core(schedule *plan, uint32_t *numbers, variable_span own) {
    ways_context *ctx = plan->net.ctx;
    uint32_t members[MOST_AXES];
    for (size_t k = 0; k < own.count; k++) {
        uint32_t *number = &numbers[own.at[k]];
        if (!*number && !LIST_PUSH(ctx, &plan->core.sizes, own.at[k] < plan->net.cells ? (uint32_t)plan->net.symbols : plan->net.others.sizes.at[own.at[k]]))
            return false;
        *number = *number ? *number : (uint32_t)plan->core.sizes.count;
        members[k] = *number - 1;
    }
    return hypergraph_add(ctx, &plan->core, members, own.count);
}

static bool find_core(schedule *plan, bool pinned) {
    const network *net = &plan->net;
    ways_context *ctx = net->ctx;
    cell_links *links = memory_new(ctx, net->cells, sizeof *links);
    uint32_t *numbers = memory_new(ctx, MAX(net->cells, net->others.sizes.count), sizeof *numbers);
    bool ok = links && numbers && (pinned || find_pendants(plan, links));
    for (uint32_t k = 0; ok && k < net->cells; k++)
        if (links[k].degree != PENDANT)
            ok = LIST_PUSH(ctx, &plan->cells, k) && add_to_core(plan, numbers, (variable_span){&k, 1});
    for (size_t k = 0; ok && plan->pendants.count < net->pairs.count && k < net->pairs.count; k++) {
        const pair_factor *pair = &net->pairs.at[k];
        if (numbers[pair->cells[0]] && numbers[pair->cells[1]])
            ok = LIST_PUSH(ctx, &plan->tables, pair->table) &&
                 add_to_core(plan, numbers, (variable_span){pair->cells, 2});
    }
    for (size_t k = 0; ok && k < net->other_tables.count; k++)
        ok = LIST_PUSH(ctx, &plan->tables, net->other_tables.at[k]) &&
             add_to_core(plan, numbers, hypergraph_scope(&net->others, k));
    MEMORY_FREE_ALL(ctx, links, numbers);
    return ok;
}

typedef struct {
    double size;
    double terms; /* the most values of the tally that one entry has */
} node_load;

static double values_of(const schedule *plan, variable_span labels, variable_span unless) {
    double size = 1;
    for (size_t k = 0; k < labels.count; k++) {
        bool shared = false;
        for (size_t j = 0; j < unless.count; j++)
            shared |= unless.at[j] == labels.at[k];
        size *= shared ? 1 : plan->core.sizes.at[labels.at[k]];
    }
    return size;
}

static void weigh_join(schedule *plan, uint32_t node, node_load *loads, double *held) {
    const tree_node *own = &plan->tree.nodes.at[node];
    uint32_t *lengths = plan->lengths.at;
    variable_span left = tree_labels(&plan->tree, own->left), right = tree_labels(&plan->tree, own->right);
    node_load a = loads[own->left], b = own->right == NO_ID ? (node_load){1, 1} : loads[own->right];
    double a_length = lengths[own->left], b_length = own->right == NO_ID ? 1 : lengths[own->right];
    double length = MIN(a_length + b_length - 1, plan->net.tally.size);
    double products = a.size * values_of(plan, right, left), summed = products / loads[node].size;
    lengths[node] = (uint32_t)length;
    loads[node].terms = MIN(length, a.terms * b.terms * summed);
    double each = length == 1 ? 1 : MIN(a.terms * b_length, b.terms * a_length) + a_length + b_length;
    plan->work += products * each + WRITE_COST * loads[node].size * length;
    plan->roundings += 1 + summed * (plan->net.tally.drops ? MIN(a_length, b_length) : a_length * b_length);
    plan->all += loads[node].size * length;
    *held += loads[node].size * length;
    plan->peak = MAX(plan->peak, *held + summed);
    *held -= own->left < plan->tree.leaves ? 0 : a.size * a_length;
    *held -= own->right < plan->tree.leaves || own->right == NO_ID ? 0 : b.size * b_length;
}

static bool weigh(schedule *plan) {
    const network *net = &plan->net;
    const join_tree *tree = &plan->tree;
    double symbols = (double)net->symbols, pendants = (double)plan->pendants.count;
    double held = symbols * (double)net->cells + (double)net->entries.count;
    plan->work = isinf(tree->work) ? INFINITY : pendants * symbols * (symbols + WRITE_COST);
    plan->peak = plan->all = isinf(tree->work) ? INFINITY : held;
    plan->roundings = pendants * (symbols + 3) + 3 * (double)(net->cells + tree->leaves + net->tally.size);
    if (isinf(tree->work))
        return true;
    node_load *loads = memory_new(net->ctx, tree->nodes.count, sizeof *loads);
    bool ok = loads && LIST_RESERVE(net->ctx, &plan->lengths, tree->nodes.count);
    for (uint32_t node = 0; ok && node < tree->nodes.count; node++) {
        loads[node] = (node_load){values_of(plan, tree_labels(tree, node), (variable_span){0}), 1};
        if (node >= tree->leaves)
            weigh_join(plan, node, loads, &held);
        else
            plan->lengths.at[node] =
                node < plan->cells.count ? 1 : net->tables.at[plan->tables.at[node - plan->cells.count]].most_gain + 1;
    }
    memory_free(net->ctx, loads);
    return ok;
}

bool schedule_make(ways_context *ctx, const problem *question, const measure *how, bool pinned,
                   schedule *plan) {
    plan->work = INFINITY;
    if (!network_ground(ctx, question, how, &plan->net) || plan->net.obstacle)
        return context_ok(ctx);
    plan->log2_bound = (double)plan->net.cells * log2((double)plan->net.symbols) + plan->net.weight_bits + 1;
    return find_core(plan, pinned) && tree_find(ctx, &plan->core, pinned, &plan->tree) && weigh(plan);
}

bool schedule_refine(schedule *plan, double repeats) {
    enum { MOST_TALLY_REPEATS = 64 };
    double work = plan->work;
    join_tree other = {0};
    bool ok = isinf(work) || tree_anneal(plan->net.ctx, &plan->core, &plan->tree,
                                         repeats * fmin(work / plan->tree.work, MOST_TALLY_REPEATS), &other);
    /* The search does not see the tally, so its tree may have to be put back. */
    for (int turn = 0; ok && other.leaves && turn < 2 && plan->work >= work; turn++) {
        SWAP(plan->tree, other);
        ok = weigh(plan);
    }
    tree_free(plan->net.ctx, &other);
    return ok;
}

void schedule_free(schedule *plan) {
    ways_context *ctx = plan->net.ctx;
    if (!ctx)
        return;
    LIST_FREE(ctx, &plan->pendants, &plan->cells, &plan->tables, &plan->lengths);
    hypergraph_free(ctx, &plan->core);
    tree_free(ctx, &plan->tree);
    network_free(&plan->net);
    *plan = (schedule){0};
}
