#include "compile/diagram.h"

#include "base/table/memo.h"
#include "compile/states.h"

#include <stdlib.h>

/* A step meets states whose numbers are mostly close together, so their transitions are found through pages.
 */
enum { STATES_PER_PAGE = 32 };

typedef struct {
    uint32_t count : 31, priced : 1;
    transition at[]; /* and then, if it is priced, a price for each */
} transition_block;

typedef struct {
    transition along;
    uint32_t price;
} priced_transition;

typedef struct {
    transition_block *of_state[STATES_PER_PAGE];
} page;

struct diagram {
    ways_context *ctx;
    machine *compiled;
    bool merged;
    state_set states;
    memo_table page_numbers;
    LIST(page *) pages;

    size_t expanded;
    LIST(priced_transition) scratch;
    arena pool;
};

diagram *diagram_new(ways_context *ctx, machine *compiled, bool merged) {
    diagram *states = memory_new(ctx, 1, sizeof *states);
    if (!states)
        return NULL;
    *states = (diagram){.ctx = ctx, .compiled = compiled, .merged = merged};
    if (diagram_add(states, &(uint64_t){0}, 1) != NO_ID)
        return states;
    diagram_free(states);
    return NULL;
}

void diagram_free(diagram *states) {
    if (!states)
        return;
    ways_context *ctx = states->ctx;
    state_set_free(ctx, &states->states);
    memo_free(ctx, &states->page_numbers);
    LIST_FREE(ctx, &states->pages, &states->scratch);
    arena_free(ctx, &states->pool);
    memory_free(ctx, states);
}

size_t diagram_size(const diagram *states) {
    return states->states.count;
}

size_t diagram_expanded(const diagram *states) {
    return states->expanded;
}

const uint64_t *diagram_state(const diagram *states, uint32_t id, size_t *words) {
    *words = states->states.words;
    return state_set_at(&states->states, id);
}

uint32_t diagram_add(diagram *states, const uint64_t *state, size_t words) {
    return state_set_add(states->ctx, &states->states, state, words);
}

static int compare_transitions(const void *left, const void *right) {
    const priced_transition *a = left, *b = right;
    return a->along.to != b->along.to       ? compare_words(&a->along.to, &b->along.to)
           : a->along.gain != b->along.gain ? (a->along.gain > b->along.gain ? 1 : -1)
                                            : compare_words(&a->price, &b->price);
}

static size_t merge_parallel(priced_transition *list, size_t count) {
    size_t kept = 0;
    bool sorted = true;
    for (size_t k = 1; sorted && k < count; k++)
        sorted = compare_transitions(&list[k - 1], &list[k]) <= 0;
    if (!sorted)
        qsort(list, count, sizeof *list, compare_transitions);
    for (size_t k = 0; k < count; k++) {
        if (kept && compare_transitions(&list[kept - 1], &list[k]) == 0)
            list[kept - 1].along.label += list[k].along.label;
        else
            list[kept++] = list[k];
    }
    return kept;
}

static uint32_t *prices_of(transition_block *block) {
    return block->priced ? (uint32_t *)(block->at + block->count) : NULL;
}

static transition_block *find_transitions(diagram *states, uint32_t step, uint32_t from) {
    successors next;
    if (!machine_expand(states->compiled, step, state_set_at(&states->states, from), states->states.words,
                        &next) ||
        !LIST_RESERVE(states->ctx, &states->scratch, next.count))
        return NULL;
    priced_transition *found = states->scratch.at;
    bool priced = false;
    for (size_t k = 0; k < next.count; k++) {
        machine_move taken = next.moves[k];
        found[k] = (priced_transition){{from, diagram_add(states, next.states + k * next.words, next.words),
                                        states->merged ? taken.times : taken.choice, taken.gain},
                                       taken.price};
        priced |= taken.price != 0;
    }
    size_t count = states->merged ? merge_parallel(found, next.count) : next.count;
    size_t bytes = sizeof(transition_block) + count * (priced ? sizeof *found : sizeof(transition));
    transition_block *block =
        context_ok(states->ctx) ? arena_new(states->ctx, &states->pool, 1, bytes) : NULL;
    if (!block)
        return NULL;
    block->count = (uint32_t)count;
    block->priced = priced;
    for (size_t k = 0; k < count; k++)
        block->at[k] = found[k].along;
    for (size_t k = 0; priced && k < count; k++)
        prices_of(block)[k] = found[k].price;
    states->expanded++;
    return block;
}

static page *page_of(diagram *states, uint32_t step, uint32_t number) {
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

bool diagram_transitions(diagram *states, uint32_t step, uint32_t from, transitions *out) {
    page *own = page_of(states, step, from / STATES_PER_PAGE);
    if (!own)
        return false;
    transition_block **block = &own->of_state[from % STATES_PER_PAGE];
    if (!*block)
        *block = find_transitions(states, step, from);
    if (!*block)
        return false;
    *out = (transitions){(*block)->at, (*block)->count, prices_of(*block)};
    return true;
}

bool diagram_faulty(const diagram *states, uint32_t id) {
    return machine_faulty(states->compiled, state_set_at(&states->states, id), states->states.words);
}

bool diagram_fail(diagram *states, uint32_t id) {
    return machine_fail(states->compiled, state_set_at(&states->states, id), states->states.words);
}

bool diagram_viable(diagram *states, uint32_t id, position next) {
    return machine_viable(states->compiled, state_set_at(&states->states, id), states->states.words, next);
}
