#include "count/eliminate/pass/pass.h"

enum { AHEAD = 16, LINE_BYTES = 64, MOST_FETCHED = 256, POLL_EVERY = 1 << 8 };

/* It marks a parent as waiting in `stale`. */
#define STALE_BIT ((uint32_t)1 << 31)

static void free_numbers(const table_pass *pass, void **first, size_t count) {
    if (*first && pass->numbers.kind == RING_WHOLES)
        ring_clear(&pass->numbers, *first, count);
    memory_free(pass->numbers.ctx, *first);
    *first = NULL;
}

/* The system maps each block of this size afresh, in small pages, which takes longer than filling it. */
static bool is_worth_keeping(const table_pass *pass, size_t count) {
    return pass->numbers.kind != RING_WHOLES && count * pass->numbers.size >= LEAST_SPARE &&
           count * pass->numbers.size <= LARGEST_SPARE;
}

static void free_table(table_pass *pass, uint32_t node) {
    if (node == NO_ID || !pass->tables[node])
        return;
    size_t count = node_size(pass->plan, node);
    if (is_worth_keeping(pass, count)) {
        spare_table *spare = &pass->spares[pass->next_spare++ % SPARE_TABLES];
        SWAP(spare->at, pass->tables[node]);
        spare->count = count;
    }
    free_numbers(pass, &pass->tables[node], count);
}

static bool clear_table(table_pass *pass, uint32_t node) {
    size_t count = node_size(pass->plan, node);
    for (size_t k = 0; !pass->tables[node] && k < SPARE_TABLES && is_worth_keeping(pass, count); k++)
        if (pass->spares[k].count >= count)
            SWAP(pass->spares[k].at, pass->tables[node]);
    if (pass->tables[node])
        ring_clear(&pass->numbers, pass->tables[node], count);
    else
        pass->tables[node] = memory_new(pass->numbers.ctx, count, pass->numbers.size);
    return pass->tables[node] != NULL;
}

void pass_close(table_pass *pass) {
    const schedule *plan = pass->plan;
    if (!plan)
        return;
    for (uint32_t node = 0; pass->tables && node < plan->tree.nodes.count; node++)
        free_table(pass, node);
    for (size_t k = 0; k < SPARE_TABLES; k++)
        memory_free(pass->numbers.ctx, pass->spares[k].at);
    free_numbers(pass, &pass->entries, plan->net.entries.count);
    free_numbers(pass, &pass->potentials, plan->net.cells * plan->net.symbols);
    free_numbers(pass, &pass->total, 1 + (size_t)plan->net.tally.size);
    join_layout_free(pass->numbers.ctx, &pass->layout);
    MEMORY_FREE_ALL(pass->numbers.ctx, pass->tables, pass->parents, pass->stale.at);
    *pass = (table_pass){0};
}

const void *pass_leaf(const table_pass *pass, uint32_t leaf) {
    const schedule *plan = pass->plan;
    return plan->tables.at[leaf] == NO_ID
               ? pass_potential(pass, plan->cells.at[*hypergraph_scope(&plan->core, leaf).at])
               : pass_factor(pass, plan->tables.at[leaf]);
}

const void *pass_table(const table_pass *pass, uint32_t node) {
    return node == NO_ID ? pass->entries : pass->tables[node] ? pass->tables[node] : pass_leaf(pass, node);
}

/* A leaf with gains needs room for the tally. */
static bool spread_leaf(table_pass *pass, uint32_t node) {
    const schedule *plan = pass->plan;
    const ring *numbers = &pass->numbers;
    if (node >= plan->tree.leaves || tree_length(&plan->tree, node) == 1 || pass->tables[node])
        return true;
    uint32_t table = plan->tables.at[node];
    const table_entry *entries = factors_entries(&plan->net, table);
    void *numbered = pass->tables[node] = memory_new(numbers->ctx, node_size(plan, node), numbers->size);
    for (size_t k = 0; numbered && k < plan->net.tables.at[table].count; k++)
        ring_set(numbers, ring_at(numbers, numbered, k * tree_length(&plan->tree, node) + entries[k].gain),
                 &plan->net, &entries[k]);
    return numbered != NULL;
}

static bool run_join(table_pass *pass, uint32_t node) {
    const schedule *plan = pass->plan;
    const tree_node *own = &plan->tree.nodes.at[node];
    if (!clear_table(pass, node) || !spread_leaf(pass, own->left) || !spread_leaf(pass, own->right) ||
        !join_lay_out(plan, node, &pass->layout) ||
        !join_run(plan, &pass->numbers, node, &pass->layout, pass_table(pass, own->left),
                  pass_table(pass, own->right), pass->tables[node]))
        return false;
    if (!pass->keeps) {
        free_table(pass, own->left);
        free_table(pass, own->right);
    }
    return true;
}

void pass_add_part(table_pass *pass, size_t tally_value, const void *number) {
    const ring *numbers = &pass->numbers;
    const void *ending = ring_at(numbers, pass_factor(pass, pass->plan->net.ending), tally_value);
    ring_add_multiple(numbers, pass->total, ending, number, 1);
    ring_add_multiple(numbers, ring_at(numbers, pass->total, 1 + tally_value), ending, number, 1);
}

static bool add_up_root(table_pass *pass) {
    uint32_t root = (uint32_t)pass->plan->tree.nodes.count - 1, length = tree_length(&pass->plan->tree, root);
    ring_clear(&pass->numbers, pass->total, 1 + (size_t)length);
    for (size_t k = 0; k < length; k++)
        pass_add_part(pass, k, ring_at(&pass->numbers, pass->tables[root], k));
    return context_ok(pass->numbers.ctx);
}

static void start_potentials(const table_pass *pass) {
    const factor_graph *net = &pass->plan->net;
    const size_t words = net->symbols * pass->numbers.size / sizeof(uint64_t), cells = net->cells;
    const bool copies = pass->numbers.kind != RING_WHOLES;
    const uint32_t *singles = net->singles;
    uint64_t *own = pass->potentials;
    for (size_t k = 0; k < cells; k++, own += words) {
        const uint64_t *factor = singles[k] ? pass_factor(pass, singles[k]) : pass->entries;
        for (size_t word = 0; copies && word < words; word++)
            own[word] = factor[word];
        if (!copies)
            ring_add_multiple(&pass->numbers, own, pass->entries, factor, net->symbols);
    }
}

static bool fold_pendants(table_pass *pass, void *scratch) {
    const schedule *plan = pass->plan;
    const factor_graph *net = &plan->net;
    bool frees = pass->numbers.kind == RING_WHOLES && !pass->keeps;
    size_t between_polls =
        pass->numbers.kind == RING_WHOLES || net->symbols > 16 ? POLL_EVERY : POLL_EVERY << 6;
    const size_t count = plan->pendants.count, bytes = net->symbols * pass->numbers.size;
    const pendant *own = plan->pendants.at;
    char *potentials = pass->potentials;
    for (size_t k = 0; k < count; k++, own++) {
        for (size_t at = 0; k + AHEAD < count && at < MIN(bytes, MOST_FETCHED); at += LINE_BYTES) {
            __builtin_prefetch(potentials + own[AHEAD].cell * bytes + at);
            __builtin_prefetch(potentials + own[AHEAD].neighbour * bytes + at);
        }
        if (scratch && net->tables.at[own->factor / 2].compares)
            ring_fold_compared(&pass->numbers, potentials + own->neighbour * bytes,
                               potentials + own->cell * bytes, pass_factor(pass, own->factor / 2),
                               net->symbols, scratch);
        else
            ring_fold(&pass->numbers, potentials + own->neighbour * bytes, potentials + own->cell * bytes,
                      pass_factor(pass, own->factor / 2), pendant_strides(net, own), net->symbols);
        if (frees)
            ring_clear(&pass->numbers, pass_potential(pass, own->cell), net->symbols);
        if (!((k + 1) & (between_polls - 1)) &&
            !context_poll(net->ctx, "joining tables", (double)k / (double)count))
            return false;
    }
    return true;
}

bool pass_open(const schedule *plan, ring numbers, bool keeps, table_pass *pass) {
    const factor_graph *net = &plan->net;
    ways_context *ctx = net->ctx;
    *pass = (table_pass){plan,
                         numbers,
                         keeps,
                         memory_new(ctx, net->entries.count, numbers.size),
                         .tables = memory_new(ctx, plan->tree.nodes.count + 1, sizeof(void *)),
                         .total = memory_new(ctx, 1 + (size_t)net->tally.size, numbers.size),
                         .roundings = plan->roundings};
    if (!context_ok(ctx))
        return false;
    for (size_t k = 0; k < net->entries.count; k++)
        ring_set(&numbers, ring_at(&numbers, pass->entries, k), net, &net->entries.at[k]);
    return true;
}

bool pass_begin(const schedule *plan, ring numbers, bool keeps, table_pass *pass) {
    if (!pass_open(plan, numbers, keeps, pass) ||
        !(pass->potentials = memory_new(numbers.ctx, plan->net.cells * plan->net.symbols, numbers.size)))
        return false;
    start_potentials(pass);
    bool may_compare =
        plan->net.symbols > FEW_COMPARED && (numbers.kind == RING_RESIDUES || numbers.kind == RING_MERITS);
    void *scratch = may_compare ? memory_new(numbers.ctx, plan->net.symbols, numbers.size) : NULL;
    bool ok = context_ok(numbers.ctx) && fold_pendants(pass, scratch);
    memory_free(numbers.ctx, scratch);
    return ok;
}

bool pass_run(const schedule *plan, ring numbers, bool keeps, table_pass *pass) {
    bool ok = pass_begin(plan, numbers, keeps, pass);
    for (uint32_t node = (uint32_t)plan->tree.leaves; ok && node < plan->tree.nodes.count; node++)
        ok = run_join(pass, node) && ((node % POLL_EVERY && tree_length(&plan->tree, node) < POLL_EVERY) ||
                                      context_poll(numbers.ctx, "joining tables", -1));
    return ok && add_up_root(pass);
}

static bool find_parents(table_pass *pass) {
    const join_tree *tree = &pass->plan->tree;
    pass->parents = memory_new(pass->numbers.ctx, tree->nodes.count, sizeof *pass->parents);
    for (uint32_t node = (uint32_t)tree->leaves; pass->parents && node < tree->nodes.count; node++) {
        pass->parents[tree->nodes.at[node].left] = node;
        if (tree->nodes.at[node].right != NO_ID)
            pass->parents[tree->nodes.at[node].right] = node;
    }
    return pass->parents != NULL;
}

bool pass_pin(table_pass *pass, uint32_t cell_index, uint32_t first, uint32_t end) {
    const factor_graph *net = &pass->plan->net;
    const ring *numbers = &pass->numbers;
    if (!pass->parents && !find_parents(pass))
        return false;
    ring_clear(numbers, pass_potential(pass, cell_index), net->symbols);
    ring_add_multiple(numbers, ring_at(numbers, pass_potential(pass, cell_index), first), pass->entries,
                      ring_at(numbers, pass_factor(pass, net->singles[cell_index]), first), end - first);
    for (uint32_t node = pass->parents[cell_index]; node && !(pass->parents[node] & STALE_BIT);) {
        if (!LIST_PUSH(net->ctx, &pass->stale, node))
            return false;
        pass->parents[node] |= STALE_BIT;
        node = pass->parents[node] & ~STALE_BIT;
    }
    return context_ok(net->ctx);
}

bool pass_refresh(table_pass *pass) {
    bool ok = true;
    if (!pass->stale.count)
        return true;
    sort_distinct_words(pass->stale.at, pass->stale.count);
    for (size_t k = 0; k < pass->stale.count; k++) {
        pass->parents[pass->stale.at[k]] &= ~STALE_BIT;
        ok = ok && run_join(pass, pass->stale.at[k]);
    }
    pass->stale.count = 0;
    return ok && add_up_root(pass) && context_poll(pass->numbers.ctx, "joining tables", -1);
}
