#include "count/split/plan/layout.h"

#include "base/system.h"
#include "base/table/search.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void layout_store_free(layout_store *store) {
    intern_free(store->ctx, &store->sets);
    intern_free(store->ctx, &store->keys);
    LIST_FREE(store->ctx, &store->made, &store->members, &store->sides[LEFT], &store->sides[RIGHT]);
    arena_free(store->ctx, &store->pool);
}

/* Numbers the set of the members, and empties their list. NO_ID on failure, also on an earlier one. */
static uint32_t number_set(layout_store *store) {
    word_list *members = &store->members;
    if (!context_ok(store->ctx) || !LIST_RESERVE(store->ctx, members, 1))
        return NO_ID;
    size_t different = sort_distinct_words(members->at, members->count);
    members->count = 0;
    return intern_add(store->ctx, &store->sets, members->at, different);
}

/* The middles that any of these entries meets. */
static uint32_t unite(layout_store *store, const axis_entry *entries, size_t count) {
    for (size_t k = 0; k < count; k++)
        if ((!k || entries[k].middles != entries[k - 1].middles) &&
            !LIST_APPEND(store->ctx, &store->members, intern_words(&store->sets, entries[k].middles),
                         intern_length(&store->sets, entries[k].middles)))
            return NO_ID;
    return number_set(store);
}

static bool make_bands(layout_store *store, layout *shape, part side) {
    axis *list = &shape->sides[side];
    list->groups = (list->count + LANES - 1) / LANES;
    list->group_middles = arena_new(store->ctx, &store->pool, list->groups, sizeof(uint32_t));
    list->first_band = arena_new(store->ctx, &store->pool, list->groups + 1, sizeof(uint32_t));
    if (!list->group_middles || !list->first_band)
        return false;
    for (size_t g = 0, first = 0; g < list->groups; g++, first += LANES) {
        list->group_middles[g] = unite(store, list->entries + first, MIN(list->count - first, LANES));
        if (list->group_middles[g] == NO_ID)
            return false;
        list->band_count += intern_length(&store->sets, list->group_middles[g]);
        list->first_band[g + 1] = (uint32_t)list->band_count;
    }
    list->bands = arena_new(store->ctx, &store->pool, list->band_count, sizeof *list->bands);
    /* Both sides occur with the same middles, so every middle of a group has a block. */
    for (size_t g = 0; list->bands && g < list->groups; g++) {
        const uint32_t *middles = intern_words(&store->sets, list->group_middles[g]);
        for (uint32_t k = list->first_band[g], b = 0; k < list->first_band[g + 1]; k++, middles++) {
            while (b < shape->block_count && shape->blocks[b].middle != *middles)
                b++;
            assert(b < shape->block_count);
            list->bands[k] = (band){b, shape->blocks[b].bands[side]++};
        }
    }
    for (size_t b = 1; b < shape->block_count; b++)
        shape->blocks[b].bands_before[side] =
            shape->blocks[b - 1].bands_before[side] + shape->blocks[b - 1].bands[side];
    return list->bands;
}

static const layout *make_layout(layout_store *store, uint32_t id) {
    const uint32_t *key = intern_words(&store->keys, id);
    const axis_entry *entries = (const axis_entry *)(key + 2);
    uint32_t all = unite(store, entries, key[LEFT]);
    layout *shape = arena_new(store->ctx, &store->pool, 1, sizeof *shape);
    if (all == NO_ID || !shape)
        return NULL;
    *shape = (layout){id,
                      {{entries, .count = key[LEFT]}, {entries + key[LEFT], .count = key[RIGHT]}},
                      .block_count = intern_length(&store->sets, all)};
    shape->blocks = arena_new(store->ctx, &store->pool, shape->block_count, sizeof *shape->blocks);
    for (size_t b = 0; shape->blocks && b < shape->block_count; b++)
        shape->blocks[b].middle = intern_words(&store->sets, all)[b];
    if (!shape->blocks || !make_bands(store, shape, LEFT) || !make_bands(store, shape, RIGHT))
        return NULL;
    for (layout_block *block = shape->blocks; block < shape->blocks + shape->block_count; block++) {
        block->first_patch = shape->patches;
        shape->patches += (size_t)block->bands[LEFT] * block->bands[RIGHT];
    }
    return LIST_PUSH(store->ctx, &store->made, shape) ? shape : NULL;
}

/* The key is the length of each axis, and then their entries. */
static const layout *layout_of(layout_store *store, const entry_list sides[2]) {
    word_list key = {0};
    bool ok = LIST_RESERVE(store->ctx, &key, 2 * (1 + sides[LEFT].count + sides[RIGHT].count)) &&
              LIST_PUSH(store->ctx, &key, sides[LEFT].count) &&
              LIST_PUSH(store->ctx, &key, sides[RIGHT].count) &&
              LIST_APPEND(store->ctx, &key, sides[LEFT].at, 2 * sides[LEFT].count) &&
              LIST_APPEND(store->ctx, &key, sides[RIGHT].at, 2 * sides[RIGHT].count);
    uint32_t id = ok ? intern_add(store->ctx, &store->keys, key.at, key.count) : NO_ID;
    LIST_FREE(store->ctx, &key);
    if (id == NO_ID)
        return NULL;
    return id < store->made.count ? store->made.at[id] : make_layout(store, id);
}

const layout *layout_start(layout_store *store) {
    axis_entry start = {0, intern_add(store->ctx, &store->sets, (uint32_t[]){0}, 1)};
    return start.middles == NO_ID ? NULL : layout_of(store, (entry_list[]){{&start, 1, 1}, {&start, 1, 1}});
}

/* In the dictionary order of their sets, so that a group with several sets has ones that are alike. */
static int compare_entries(const void *left, const void *right, void *sets) {
    const axis_entry *a = left, *b = right;
    if (a->middles == b->middles)
        return compare_words(&a->value, &b->value);
    size_t a_length = intern_length(sets, a->middles), b_length = intern_length(sets, b->middles), k = 0;
    const uint32_t *a_set = intern_words(sets, a->middles), *b_set = intern_words(sets, b->middles);
    while (k < a_length && k < b_length && a_set[k] == b_set[k])
        k++;
    return k < a_length && k < b_length ? compare_words(a_set + k, b_set + k) : a_length > b_length ? -1 : 1;
}

/* The outputs with one value are chained, each to the index of the one before it plus 1. */
static bool list_own_side(layout_store *store, const half_states *outputs, entry_list *entries) {
    size_t values = 0;
    for (size_t k = 0; k < outputs->count; k++)
        values = MAX(values, (size_t)outputs->at[k].own + 1);
    uint32_t *last = memory_new(store->ctx, values + outputs->count, sizeof *last);
    if (!last)
        return false;
    uint32_t *before = last + values;
    for (uint32_t k = 0; k < outputs->count; k++) {
        before[k] = last[outputs->at[k].own];
        last[outputs->at[k].own] = k + 1;
    }
    bool ok = LIST_RESERVE(store->ctx, entries, 1);
    for (uint32_t own = 0; ok && own < values; own++) {
        for (uint32_t k = last[own]; ok && k; k = before[k - 1])
            ok = LIST_PUSH(store->ctx, &store->members, outputs->at[k - 1].middle);
        if (last[own])
            ok = LIST_PUSH(store->ctx, entries, (axis_entry){own, number_set(store)}) &&
                 context_ok(store->ctx);
    }
    if (ok)
        system_sort(entries->at, entries->count, sizeof *entries->at, compare_entries, &store->sets);
    memory_free(store->ctx, last);
    return ok;
}

/* Finds the middles that each set of middles leads to. Up to 64 sets go through the dag at once, as a bit
 * each. */
typedef struct {
    layout_store *store;
    const half_dag *dag;
    size_t middles;                /* more than any middle value of the dag */
    uint64_t *of_middle, *of_node; /* which of the sets reach it */
    word_list sets, images;
} set_mapping;

static bool map_sets(set_mapping *work, size_t first, size_t count) {
    const half_dag *dag = work->dag;
    memset(work->of_middle, 0, work->middles * sizeof *work->of_middle);
    memset(work->of_node, 0, dag->nodes * sizeof *work->of_node);
    for (size_t s = 0; s < count; s++) {
        uint32_t set = work->sets.at[first + s];
        for (size_t k = 0; k < intern_length(&work->store->sets, set); k++)
            work->of_middle[intern_words(&work->store->sets, set)[k]] |= (uint64_t)1 << s;
    }
    for (size_t k = 0; k < dag->inputs.count; k++)
        work->of_node[k] = work->of_middle[dag->inputs.at[k].middle];
    for (size_t k = 0; k < dag->transitions.count; k++)
        work->of_node[dag->transitions.at[k].to] |= work->of_node[dag->transitions.at[k].from];
    memset(work->of_middle, 0, work->middles * sizeof *work->of_middle);
    for (size_t k = 0; k < dag->outputs.count; k++)
        work->of_middle[dag->outputs.at[k].middle] |= work->of_node[dag->nodes - dag->outputs.count + k];
    for (size_t s = 0; s < count; s++) {
        for (uint32_t middle = 0; middle < work->middles; middle++)
            if (work->of_middle[middle] >> s & 1 &&
                !LIST_PUSH(work->store->ctx, &work->store->members, middle))
                return false;
        work->images.at[work->sets.at[first + s]] = number_set(work->store);
    }
    return context_poll(work->store->ctx, "listing states", -1);
}

/* Each value of the other side now meets the middles that its old ones lead to. */
static bool list_other_side(layout_store *store, const axis *old, const half_dag *dag, entry_list *entries) {
    ways_context *ctx = store->ctx;
    set_mapping work = {.store = store, .dag = dag, .middles = dag->middles};
    work.of_middle = memory_new(ctx, work.middles, sizeof *work.of_middle);
    work.of_node = memory_new(ctx, dag->nodes + 1, sizeof *work.of_node);
    bool ok = work.of_middle && work.of_node && LIST_RESERVE(ctx, &work.images, intern_count(&store->sets));
    for (size_t k = 0; ok && k < old->count; k++)
        if (!work.images.at[old->entries[k].middles]++)
            ok = LIST_PUSH(ctx, &work.sets, old->entries[k].middles);
    for (size_t first = 0; ok && first < work.sets.count; first += 64)
        ok = map_sets(&work, first, MIN(work.sets.count - first, 64));
    for (size_t k = 0; ok && k < old->count; k++)
        ok = LIST_PUSH(ctx, entries,
                       (axis_entry){old->entries[k].value, work.images.at[old->entries[k].middles]});
    MEMORY_FREE_ALL(ctx, work.of_middle, work.of_node, work.sets.at, work.images.at);
    return ok;
}

const layout *layout_after(layout_store *store, const layout *before, part side, const half_dag *dag) {
    part other = other_side(side);
    store->sides[LEFT].count = store->sides[RIGHT].count = 0;
    bool ok = list_own_side(store, &dag->outputs, &store->sides[side]) &&
              list_other_side(store, &before->sides[other], dag, &store->sides[other]);
    return ok ? layout_of(store, store->sides) : NULL;
}

bool layout_states(const layout_store *store, const layout *shape, part side, half_states *states) {
    for (size_t index = 0; index < shape->sides[side].count; index++) {
        axis_entry entry = shape->sides[side].entries[index];
        for (size_t k = 0; k < intern_length(&store->sets, entry.middles); k++)
            if (!LIST_PUSH(store->ctx, states,
                           (half_state){intern_words(&store->sets, entry.middles)[k], entry.value}))
                return false;
    }
    return true;
}

uint32_t *layout_indices(ways_context *ctx, arena *pool, const layout *shape, part side, size_t values) {
    uint32_t *indices = arena_new(ctx, pool, values, sizeof *indices);
    if (!indices)
        return NULL;
    memset(indices, 0xFF, values * sizeof *indices);
    for (uint32_t index = 0; index < shape->sides[side].count; index++)
        indices[shape->sides[side].entries[index].value] = index;
    return indices;
}

const band *layout_find_band(const layout *shape, part side, size_t group, uint32_t middle) {
    const axis *list = &shape->sides[side];
    const band *bands = list->bands + list->first_band[group];
    size_t count = list->first_band[group + 1] - list->first_band[group];
    size_t at = LOWER_BOUND(k, count, shape->blocks[bands[k].block].middle < middle);
    return at < count && shape->blocks[bands[at].block].middle == middle ? &bands[at] : NULL;
}

size_t layout_group_patches(const layout *shape, part side, size_t group) {
    const axis *list = &shape->sides[side];
    size_t patches = 0;
    for (size_t k = list->first_band[group]; k < list->first_band[group + 1]; k++)
        patches += shape->blocks[list->bands[k].block].bands[other_side(side)];
    return patches;
}
