#include "compile/diagram.h"

#include "base/table/memo.h"
#include "compile/states.h"

#include <stdlib.h>

/* A step meets states whose numbers are mostly close together, so their edges are found through pages. */
enum { PAGE_SIZE = 32 };

typedef struct {
    uint32_t count;
    edge at[];
} edge_block;

typedef struct {
    edge_block *of_state[PAGE_SIZE];
} page;

struct graph {
    ways_context *ctx;
    machine *rules;
    bool merged;
    state_set states;
    memo_table page_numbers;
    LIST(page *) pages;

    size_t expanded;
    LIST(edge) scratch;
    arena pool;
};

graph *graph_new(ways_context *ctx, machine *rules, bool merged) {
    graph *states = memory_new(ctx, 1, sizeof *states);
    if (!states)
        return NULL;
    *states = (graph){.ctx = ctx, .rules = rules, .merged = merged};
    if (graph_add(states, &(uint64_t){0}, 1) != NO_ID)
        return states;
    graph_free(states);
    return NULL;
}

void graph_free(graph *states) {
    if (!states)
        return;
    ways_context *ctx = states->ctx;
    state_set_free(ctx, &states->states);
    memo_free(ctx, &states->page_numbers);
    LIST_FREE(ctx, &states->pages);
    LIST_FREE(ctx, &states->scratch);
    arena_free(ctx, &states->pool);
    memory_free(ctx, states);
}

size_t graph_size(const graph *states) {
    return states->states.count;
}

size_t graph_expanded(const graph *states) {
    return states->expanded;
}

const uint64_t *graph_state(const graph *states, uint32_t id, size_t *words) {
    *words = states->states.words;
    return state_set_at(&states->states, id);
}

uint32_t graph_add(graph *states, const uint64_t *state, size_t words) {
    return state_set_add(states->ctx, &states->states, state, words);
}

static int compare_edges(const void *left, const void *right) {
    const edge *a = left, *b = right;
    return a->to != b->to ? compare_words(&a->to, &b->to) : (a->weight > b->weight) - (a->weight < b->weight);
}

static size_t edges_merge(edge *list, size_t count) {
    size_t kept = 0;
    bool sorted = true;
    for (size_t k = 1; sorted && k < count; k++)
        sorted = compare_edges(&list[k - 1], &list[k]) <= 0;
    if (!sorted)
        qsort(list, count, sizeof *list, compare_edges);
    for (size_t k = 0; k < count; k++) {
        if (kept && compare_edges(&list[kept - 1], &list[k]) == 0)
            list[kept - 1].label += list[k].label;
        else
            list[kept++] = list[k];
    }
    return kept;
}

static edge_block *find_edges(graph *states, uint32_t step, uint32_t from) {
    successors next;
    if (!machine_expand(states->rules, step, state_set_at(&states->states, from), states->states.words,
                        &next) ||
        !LIST_RESERVE(states->ctx, &states->scratch, next.count))
        return NULL;
    edge *found = states->scratch.at;
    for (size_t k = 0; k < next.count; k++)
        found[k] = (edge){graph_add(states, next.states + k * next.words, next.words),
                          states->merged ? next.moves[k].times : next.moves[k].choice, next.moves[k].weight};
    size_t count = states->merged ? edges_merge(found, next.count) : next.count;
    edge_block *block = context_ok(states->ctx)
                            ? arena_new(states->ctx, &states->pool, 1, sizeof *block + count * sizeof *found)
                            : NULL;
    if (!block)
        return NULL;
    block->count = (uint32_t)count;
    for (size_t k = 0; k < count; k++)
        block->at[k] = found[k];
    states->expanded++;
    return block;
}

static page *page_of(graph *states, uint32_t step, uint32_t number) {
    uint32_t id = memo_get(&states->page_numbers, step, number, 0);
    if (id != NO_ID)
        return states->pages.at[id];
    page *added = arena_new(states->ctx, &states->pool, 1, sizeof *added);
    return added && LIST_PUSH(states->ctx, &states->pages, added) &&
                   memo_put(states->ctx, &states->page_numbers, step, number, 0,
                            (uint32_t)states->pages.count - 1)
               ? added
               : NULL;
}

bool graph_edges(graph *states, uint32_t step, uint32_t from, edges *out) {
    page *own = page_of(states, step, from / PAGE_SIZE);
    if (!own)
        return false;
    edge_block **block = &own->of_state[from % PAGE_SIZE];
    if (!*block)
        *block = find_edges(states, step, from);
    if (!*block)
        return false;
    *out = (edges){(*block)->at, (*block)->count};
    return true;
}

bool graph_faulty(const graph *states, uint32_t id) {
    return machine_faulty(states->rules, state_set_at(&states->states, id), states->states.words);
}

bool graph_fail(graph *states, uint32_t id) {
    return machine_fail(states->rules, state_set_at(&states->states, id), states->states.words);
}

bool graph_viable(graph *states, uint32_t id, position next) {
    return machine_viable(states->rules, state_set_at(&states->states, id), states->states.words, next);
}
