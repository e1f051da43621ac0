/* The cells in one half of a line do not touch the fields of the other half. So their stages fall apart into
 * one part for each value of those fields, and most parts do the same. Nothing here knows of lines: the parts
 * are the connected components, and two are alike if they compile to the same additions. */
#include "count/chain/step/parts.h"

#include "base/table/forest.h"

#include <string.h>

/* A stage's entries by source, as linked lists, and the value that each of its targets has so far. */
typedef struct {
    uint32_t *first, *next, *values;
} stage_index;

typedef struct {
    ways_context *ctx;
    const chain *links;
    size_t first, inputs;
    partition *found;
    arena pool;
    uint32_t *parents;     /* a forest over the inputs, with a tree for each part */
    uint32_t *next_input;  /* of the same part */
    uint32_t *input_value; /* its place in its part */
    stage_index *indices;
    word_list key, part_inputs, layer, next_layer;
} cutter;

enum { KEY_INPUTS, KEY_ADDITIONS, KEY_HEAD };

static uint32_t *unset_words(cutter *work, size_t count) {
    uint32_t *words = arena_new(work->ctx, &work->pool, count + 1, sizeof *words);
    return words ? memset(words, 0xFF, count * sizeof *words) : NULL;
}

/* `from` and `to` name, for each state, an input that reaches it. A part's root is its first input. Returns
 * how many parts were merged away. */
static size_t merge_parts(const chain_stage *stage, const uint32_t *from, uint32_t *to, uint32_t *parents) {
    size_t merged = 0;
    for (size_t k = 0; k < stage->entries.count; k++) {
        uint32_t source = from[stage->entries.at[k].from], *target = &to[stage->entries.at[k].to];
        if (source == NO_ID || *target == NO_ID) {
            *target = MIN(source, *target);
            continue;
        }
        uint32_t a = forest_root(parents, source), b = forest_root(parents, *target);
        parents[MAX(a, b)] = MIN(a, b);
        merged += a != b;
    }
    return merged;
}

static bool choose_run(cutter *work, size_t wanted) {
    size_t parts = work->inputs, *end = &work->found->end, bytes = work->inputs * sizeof(uint32_t);
    uint32_t *trial = unset_words(work, parts), *from = unset_words(work, parts);
    if (!trial || !from || !(work->parents = unset_words(work, parts)))
        return false;
    for (uint32_t input = 0; input < work->inputs; input++)
        trial[input] = from[input] = input;
    for (*end = work->first; *end < work->links->stages.count; ++*end) {
        const chain_stage *stage = &work->links->stages.at[*end];
        uint32_t *to = unset_words(work, stage->targets);
        if (!to)
            return false;
        bool had_enough = parts >= wanted && *end > work->first;
        parts -= merge_parts(stage, from, to, trial);
        if (had_enough && parts < wanted)
            break;
        memcpy(work->parents, trial, bytes);
        from = to;
    }
    return true;
}

static bool index_run(cutter *work) {
    size_t stages = work->found->end - work->first;
    if (!(work->indices = arena_new(work->ctx, &work->pool, stages, sizeof *work->indices)) ||
        !(work->next_input = unset_words(work, work->inputs)) ||
        !(work->input_value = unset_words(work, work->inputs)))
        return false;
    for (uint32_t input = work->inputs; input--;) {
        uint32_t root = forest_root(work->parents, input);
        if (root != input) {
            work->next_input[input] = work->next_input[root];
            work->next_input[root] = input;
        }
    }
    const chain_stage *stage = &work->links->stages.at[work->first];
    for (stage_index *index = work->indices; index < work->indices + stages; index++, stage++) {
        *index = (stage_index){unset_words(work, stage->sources), unset_words(work, stage->entries.count),
                               unset_words(work, stage->targets)};
        if (!index->first || !index->next || !index->values)
            return false;
        for (size_t k = stage->entries.count; k--;) {
            index->next[k] = index->first[stage->entries.at[k].from];
            index->first[stage->entries.at[k].from] = (uint32_t)k;
        }
    }
    return true;
}

/* NO_ID stands for 0, so a copy costs nothing. A failure is left in the context. */
static uint32_t add_values(cutter *work, uint32_t a, uint32_t b) {
    if (a == NO_ID || b == NO_ID)
        return MIN(a, b);
    if (!LIST_PUSH(work->ctx, &work->key, MIN(a, b)) || !LIST_PUSH(work->ctx, &work->key, MAX(a, b)))
        return a;
    return work->key.at[KEY_INPUTS] + work->key.at[KEY_ADDITIONS]++;
}

static uint32_t add_multiple(cutter *work, uint32_t sum, uint32_t value, uint64_t times) {
    for (; times > 1; times /= 2) {
        if (times % 2)
            sum = add_values(work, sum, value);
        value = add_values(work, value, value);
    }
    return add_values(work, sum, value);
}

/* States are taken in the order that the part meets them, so their numbers do not change its shape. */
static bool compile_stage(cutter *work, size_t offset, const uint32_t *values) {
    const chain_entry *entries = work->links->stages.at[work->first + offset].entries.at;
    const stage_index *index = &work->indices[offset];
    uint64_t modulus = work->links->modulus;
    work->next_layer.count = 0;
    for (size_t k = 0; k < work->layer.count; k++)
        for (uint32_t at = index->first[work->layer.at[k]]; at != NO_ID; at = index->next[at]) {
            chain_entry entry = entries[at];
            uint64_t times = entry.times < modulus ? entry.times : entry.times % modulus;
            uint32_t *sum = &index->values[entry.to];
            if (times && *sum == NO_ID && !LIST_PUSH(work->ctx, &work->next_layer, entry.to))
                return false;
            if (times)
                *sum = add_multiple(work, *sum, values[entry.from], times);
        }
    SWAP(work->layer, work->next_layer);
    return context_ok(work->ctx);
}

static bool add_part(cutter *work) {
    partition *found = work->found;
    uint32_t id = intern_add(work->ctx, &found->keys, work->key.at, work->key.count);
    if (id == NO_ID)
        return false;
    const uint32_t *key = intern_words(&found->keys, id), *operands = key + KEY_HEAD;
    part_shape fresh = {0,
                        key[KEY_INPUTS],
                        key[KEY_ADDITIONS],
                        work->layer.count,
                        operands,
                        .results = operands + 2 * (size_t)key[KEY_ADDITIONS]};
    if (id == found->shapes.count && !LIST_PUSH(work->ctx, &found->shapes, fresh))
        return false;
    found->shapes.at[id].parts++;
    return LIST_APPEND(work->ctx, &found->shapes.at[id].states, work->part_inputs.at, fresh.inputs) &&
           LIST_APPEND(work->ctx, &found->shapes.at[id].states, work->layer.at, fresh.outputs);
}

static bool compile_part(cutter *work, uint32_t root) {
    ways_context *ctx = work->ctx;
    work->part_inputs.count = work->layer.count = work->key.count = 0;
    for (uint32_t input = root; input != NO_ID; input = work->next_input[input]) {
        work->input_value[input] = work->layer.count;
        if (!LIST_PUSH(ctx, &work->layer, input) || !LIST_PUSH(ctx, &work->part_inputs, input))
            return false;
    }
    bool done = LIST_PUSH(ctx, &work->key, work->layer.count) && LIST_PUSH(ctx, &work->key, 0);
    const uint32_t *values = work->input_value;
    for (size_t offset = 0; done && offset < work->found->end - work->first; offset++) {
        done = compile_stage(work, offset, values);
        values = work->indices[offset].values;
    }
    for (size_t k = 0; done && k < work->layer.count; k++)
        done = LIST_PUSH(ctx, &work->key, values[work->layer.at[k]]);
    return done && add_part(work);
}

bool partition_find(ways_context *ctx, const chain *links, size_t first, size_t wanted, partition *found) {
    cutter work = {ctx, links, first, links->stages.at[first].sources, .found = found};
    bool done = choose_run(&work, wanted) && index_run(&work);
    for (uint32_t input = 0; done && input < work.inputs; input++)
        done = work.parents[input] != input || compile_part(&work, input);
    arena_free(ctx, &work.pool);
    LIST_FREE(ctx, &work.key, &work.part_inputs, &work.layer, &work.next_layer);
    return done;
}

void partition_free(ways_context *ctx, partition *found) {
    for (size_t k = 0; k < found->shapes.count; k++)
        LIST_FREE(ctx, &found->shapes.at[k].states);
    LIST_FREE(ctx, &found->shapes);
    intern_free(ctx, &found->keys);
}
