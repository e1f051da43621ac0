/* The states before each stage are a layer of nodes, and the last stage leads back to the first layer.
 * Reversing the entries and swapping start with finish keeps every term, so each reduction is written for one
 * direction and run in both.
 *
 * States that act alike are found by hashing, and the classes are then checked exactly, so a collision could
 * only lose the saving. */
#include "count/chain/reduce.h"

#include "base/message.h"
#include "base/table/intern.h"

#include <assert.h>
#include <string.h>

/* Each round of refinement looks one step further. A chain that needs more than this work is left alone. */
enum { LEAST_ROUNDS = 16, MOST_WORK = 30000000, WORK_PER_STATE = 16 };

typedef struct {
    ways_context *ctx;
    size_t layers;
    size_t *layer_first; /* of the nodes; layer 0 is the chain's states */
    bool reversed;
    LIST(chain_entry) entries; /* in the order of `from`, once indexed */
    chain_entry *spare_entries;
    uint32_t *entry_first;
    integers start, finish;
    uint32_t *class_of; /* NO_ID for a node that goes */
    word_list leaders;  /* the first node of each class */
} network;

static size_t node_count(const network *net) {
    return net->layer_first[net->layers];
}

/* A stable counting sort. */
static void index_entries(network *net) {
    size_t count = net->entries.count;
    uint32_t *first = net->entry_first;
    chain_entry *sorted = net->spare_entries;
    memset(first, 0, (node_count(net) + 2) * sizeof *first);
    for (size_t k = 0; k < count; k++)
        first[net->entries.at[k].from + 2]++;
    for (size_t node = 0; node < node_count(net); node++)
        first[node + 2] += first[node + 1];
    for (size_t k = 0; k < count; k++)
        sorted[first[net->entries.at[k].from + 1]++] = net->entries.at[k];
    net->spare_entries = net->entries.at;
    net->entries.at = sorted;
}

static bool load(network *net, const chain *links) {
    ways_context *ctx = net->ctx;
    net->layers = links->stages.count;
    assert(net->layers > 0 && links->stages.at[0].sources == links->states);
    if (!(net->layer_first = memory_new(ctx, net->layers + 1, sizeof(size_t))))
        return false;
    for (size_t layer = 0; layer < net->layers; layer++)
        net->layer_first[layer + 1] = net->layer_first[layer] + links->stages.at[layer].sources;
    if (node_count(net) >= NO_ID || chain_entries(links) >= NO_ID)
        return fail_with(ctx, WAYS_LIMIT, "the repeating part has too many states\ntry smaller sizes");
    if (!LIST_RESERVE(ctx, &net->entries, chain_entries(links) + 1) ||
        !(net->spare_entries = memory_new(ctx, chain_entries(links), sizeof(chain_entry))) ||
        !(net->entry_first = memory_new(ctx, node_count(net) + 2, sizeof(uint32_t))) ||
        !(net->class_of = memory_new(ctx, node_count(net), sizeof(uint32_t))) ||
        !LIST_RESERVE(ctx, &net->leaders, node_count(net)))
        return false;
    for (size_t layer = 0; layer < net->layers; layer++) {
        const chain_stage *stage = &links->stages.at[layer];
        assert(stage->targets == links->stages.at[(layer + 1) % net->layers].sources);
        uint32_t from = net->layer_first[layer], to = net->layer_first[(layer + 1) % net->layers];
        for (size_t k = 0; k < stage->entries.count; k++) {
            chain_entry entry = stage->entries.at[k];
            net->entries.at[net->entries.count] =
                (chain_entry){entry.from + from, entry.to + to, entry.times};
            net->entries.count += entry.times != 0;
        }
    }
    index_entries(net);
    return integers_set(ctx, &net->start, links->start, links->states) &&
           integers_set(ctx, &net->finish, links->finish, links->states);
}

static void reverse(network *net) {
    for (size_t k = 0; k < net->entries.count; k++)
        SWAP(net->entries.at[k].from, net->entries.at[k].to);
    SWAP(net->start, net->finish);
    net->reversed = !net->reversed;
    index_entries(net);
}

/* Entries that come to join the same two classes become one. */
static bool keep_entries_of_leaders(network *net) {
    size_t *place =
        memory_new(net->ctx, net->leaders.count, sizeof *place); /* of the last entry to each class */
    chain_entry *entries = net->entries.at;
    size_t kept = 0;
    for (uint32_t from = 0; place && from < net->leaders.count; from++) {
        size_t leader = net->leaders.at[from], own_first = kept;
        for (size_t k = net->entry_first[leader]; k < net->entry_first[leader + 1]; k++) {
            uint32_t to = net->class_of[entries[k].to];
            if (to == NO_ID)
                continue;
            if (place[to] > own_first && entries[place[to] - 1].times <= UINT64_MAX - entries[k].times) {
                entries[place[to] - 1].times += entries[k].times;
            } else {
                entries[kept++] = (chain_entry){from, to, entries[k].times};
                place[to] = kept;
            }
        }
    }
    net->entries.count = kept;
    memory_free(net->ctx, place);
    return place != NULL;
}

/* Each class becomes one node, with its leader's future and the sum of its members' starts. */
static bool contract(network *net) {
    if (!keep_entries_of_leaders(net))
        return false;
    for (size_t state = 0; state < net->layer_first[1]; state++) {
        uint32_t kind = net->class_of[state];
        if (kind != NO_ID && net->leaders.at[kind] == state) {
            mpz_swap(net->start.at[kind], net->start.at[state]);
            mpz_swap(net->finish.at[kind], net->finish.at[state]);
        } else if (kind != NO_ID) {
            mpz_add(net->start.at[kind], net->start.at[kind], net->start.at[state]);
        }
    }
    for (size_t layer = 1, kind = 0; layer <= net->layers; layer++) {
        while (kind < net->leaders.count && net->leaders.at[kind] < net->layer_first[layer])
            kind++;
        net->layer_first[layer] = kind;
    }
    integers_resize(net->ctx, &net->start, net->layer_first[1]);
    integers_resize(net->ctx, &net->finish, net->layer_first[1]);
    index_entries(net);
    return true;
}

static bool drop_unreached(network *net) {
    uint32_t *queue = net->leaders.at, *class_of = net->class_of;
    size_t reached = 0;
    for (uint32_t node = 0; node < node_count(net); node++) {
        class_of[node] = node < net->start.count && mpz_sgn(net->start.at[node]) ? 0 : NO_ID;
        if (!class_of[node])
            queue[reached++] = node;
    }
    for (size_t next = 0; next < reached; next++)
        for (size_t k = net->entry_first[queue[next]]; k < net->entry_first[queue[next] + 1]; k++) {
            uint32_t to = net->entries.at[k].to;
            if (class_of[to] == NO_ID)
                queue[reached++] = to;
            class_of[to] = 0;
        }
    if (reached == node_count(net))
        return true;
    net->leaders.count = 0;
    for (uint32_t node = 0; node < node_count(net); node++)
        if (class_of[node] != NO_ID) {
            class_of[node] = net->leaders.count;
            net->leaders.at[net->leaders.count++] = node;
        }
    return contract(net);
}

static uint64_t scramble(uint64_t word) {
    return hash_mix(hash_mix(word, 0x2545F4914F6CDD1D), 1);
}

static uint64_t hash_of_entries(const network *net, const uint64_t *hashes, size_t node) {
    uint64_t sum = 0;
    for (size_t k = net->entry_first[node]; k < net->entry_first[node + 1]; k++)
        sum += net->entries.at[k].times * hashes[net->entries.at[k].to];
    return scramble(sum);
}

/* Each hash comes to stand for one more step of its node's future. `hashes` has room for a second copy of the
 * states after the nodes. */
static void look_one_step_further(const network *net, uint64_t *hashes) {
    size_t states = net->layer_first[1], nodes = node_count(net);
    for (size_t k = states; k < nodes; k++) {
        size_t node = net->reversed ? k : nodes - 1 - (k - states);
        hashes[node] = hash_of_entries(net, hashes, node);
    }
    for (size_t state = 0; state < states; state++)
        hashes[nodes + state] = scramble(hashes[state] + hash_of_entries(net, hashes, state));
    memcpy(hashes, hashes + nodes, states * sizeof *hashes);
}

static bool classify(network *net, const uint64_t *hashes, size_t layers) {
    intern_table seen = {0};
    bool done = true;
    net->leaders.count = 0;
    for (size_t layer = 0; layer < layers; layer++)
        for (size_t node = net->layer_first[layer]; done && node < net->layer_first[layer + 1]; node++) {
            uint32_t key[] = {layer, (uint32_t)hashes[node], hashes[node] >> 32};
            net->class_of[node] = intern_add(net->ctx, &seen, key, COUNT_OF(key));
            done = net->class_of[node] != NO_ID;
            if (net->class_of[node] == net->leaders.count)
                net->leaders.at[net->leaders.count++] = node;
        }
    intern_free(net->ctx, &seen);
    return done;
}

static bool guess_classes(network *net, uint64_t *hashes, bool *settled) {
    size_t states = net->layer_first[1], before = 0;
    size_t rounds = LEAST_ROUNDS + MOST_WORK / (net->entries.count + WORK_PER_STATE * states + 1);
    for (size_t state = 0; state < states; state++)
        hashes[state] = scramble(mpz_fdiv_ui(net->finish.at[state], UINT64_MAX - 58));
    for (*settled = false; !*settled && before < states && rounds; rounds--) {
        look_one_step_further(net, hashes);
        if (!classify(net, hashes, 1) || !context_poll(net->ctx, "joining states", -1))
            return false;
        *settled = net->leaders.count == before;
        before = net->leaders.count;
    }
    return !*settled || classify(net, hashes, net->layers);
}

/* Adds a node's entries to `flow`, by class, and tells whether all that it touched is then 0. */
static bool add_flow(const network *net, size_t node, int sign, int128 *flow) {
    for (size_t k = net->entry_first[node]; k < net->entry_first[node + 1]; k++)
        flow[net->class_of[net->entries.at[k].to]] += sign * (int128)net->entries.at[k].times;
    for (size_t k = net->entry_first[node]; k < net->entry_first[node + 1]; k++)
        if (flow[net->class_of[net->entries.at[k].to]])
            return false;
    return true;
}

static bool classes_act_alike(const network *net, int128 *flow) {
    for (size_t node = 0; node < node_count(net); node++) {
        size_t leader = net->leaders.at[net->class_of[node]];
        if (leader == node)
            continue;
        add_flow(net, node, 1, flow);
        if (!add_flow(net, leader, -1, flow) || !add_flow(net, node, 0, flow) ||
            (node < net->finish.count && mpz_cmp(net->finish.at[node], net->finish.at[leader]) != 0))
            return false;
    }
    return true;
}

static bool join_same_futures(network *net) {
    uint64_t *hashes = memory_new(net->ctx, node_count(net) + net->layer_first[1], sizeof *hashes);
    bool settled = false, done = hashes && guess_classes(net, hashes, &settled);
    memory_free(net->ctx, hashes);
    if (!done || !settled)
        return done;
    int128 *flow = memory_new(net->ctx, net->leaders.count, sizeof *flow);
    done = flow && (!classes_act_alike(net, flow) || contract(net));
    memory_free(net->ctx, flow);
    return done;
}

/* Returns the new stage's entries, to be filled in. On failure it frees the chain and sets *links to NULL. */
static chain_entry *add_stage(ways_context *ctx, chain **links, size_t sources, size_t targets,
                              size_t count) {
    chain_entry *entries = memory_new(ctx, count, sizeof *entries);
    if (entries &&
        LIST_PUSH(ctx, &(*links)->stages, (chain_stage){sources, targets, {entries, count, count}}))
        return entries;
    memory_free(ctx, entries);
    chain_free_stages(ctx, *links);
    *links = NULL;
    return NULL;
}

static chain *store(network *net, uint64_t modulus) {
    chain *links = chain_new(net->ctx, net->layer_first[1], modulus);
    for (size_t state = 0; links && state < links->states; state++) {
        mpz_swap(links->start[state], net->start.at[state]);
        mpz_swap(links->finish[state], net->finish.at[state]);
    }
    for (size_t layer = 0; links && layer < net->layers; layer++) {
        const size_t *from = net->layer_first + layer, *to = net->layer_first + (layer + 1) % net->layers;
        size_t first = net->entry_first[from[0]], count = net->entry_first[from[1]] - first;
        chain_entry *entries = add_stage(net->ctx, &links, from[1] - from[0], to[1] - to[0], count);
        const chain_entry *old = net->entries.at + first;
        for (size_t k = 0; entries && k < count; k++)
            entries[k] = (chain_entry){old[k].from - from[0], old[k].to - to[0], old[k].times};
    }
    return links;
}

chain *chain_reduce(ways_context *ctx, const chain *links) {
    network net = {.ctx = ctx};
    bool done = load(&net, links) && drop_unreached(&net);
    for (int turn = 0; done && turn < 2; turn++) {
        reverse(&net);
        done = (!net.reversed || drop_unreached(&net)) && join_same_futures(&net);
    }
    memory_free(ctx, net.spare_entries);
    chain *reduced = done ? store(&net, links->modulus) : NULL;
    LIST_FREE(ctx, &net.entries, &net.leaders);
    MEMORY_FREE_ALL(ctx, net.layer_first, net.entry_first, net.class_of);
    integers_free(ctx, &net.start);
    integers_free(ctx, &net.finish);
    return reduced;
}

chain *chain_transpose(ways_context *ctx, const chain *links) {
    chain *turned = chain_new(ctx, links->states, links->modulus);
    for (size_t index = links->stages.count; turned && index--;) {
        const chain_stage *stage = &links->stages.at[index];
        chain_entry *entries = add_stage(ctx, &turned, stage->targets, stage->sources, stage->entries.count);
        const chain_entry *old = stage->entries.at;
        for (size_t k = 0; entries && k < stage->entries.count; k++)
            entries[k] = (chain_entry){old[k].to, old[k].from, old[k].times};
    }
    return turned;
}
