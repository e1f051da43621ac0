#include "count/sweep/ranges.h"

#include <stdlib.h>
#include <string.h>

/* Measured: a symbol or a range costs about so many known transitions. */
enum { TRANSITIONS_FOR_A_SYMBOL = 4 };

static bool factor(ways_context *ctx, range_stepper *stepper, machine *compiled, diagram *states,
                   uint32_t number) {
    size_t words;
    const uint64_t *state = diagram_state(states, number, &words);
    factored_state found = {.known = true, .first_bound = (uint32_t)stepper->bounds.count};
    successors rest;
    if (!machine_factor(compiled, state, words, &stepper->bounds, &rest))
        return false;
    found.rest = diagram_add(states, rest.states, rest.words);
    found.bounds = (uint32_t)stepper->bounds.count - found.first_bound;
    for (size_t k = found.first_bound; k < stepper->bounds.count; k += 2)
        found.symbols += stepper->bounds.at[k + 1] - stepper->bounds.at[k];
    stepper->factors.at[number] = found;
    return context_ok(ctx);
}

static int compare_members(const void *left, const void *right) {
    return compare_words(&((const group_member *)left)->rest, &((const group_member *)right)->rest);
}

bool ranges_group(ways_context *ctx, range_stepper *stepper, machine *compiled, diagram *states,
                  const word_list *live, bool *pays) {
    if (!LIST_RESERVE(ctx, &stepper->factors, diagram_size(states)) ||
        !LIST_RESERVE(ctx, &stepper->members, live->count))
        return false;
    size_t batched = 0, cost = 0;
    bool sorted = true;
    group_member *members = stepper->members.at;
    for (uint32_t k = 0; k < live->count; k++) {
        const factored_state *own = &stepper->factors.at[live->at[k]];
        if (!own->known && !factor(ctx, stepper, compiled, states, live->at[k]))
            return false;
        members[k] = (group_member){own->rest, k};
        sorted &= k == 0 || members[k - 1].rest <= own->rest;
        batched += own->symbols;
        cost += own->bounds;
    }
    stepper->members.count = live->count;
    if (!sorted)
        qsort(members, live->count, sizeof *members, compare_members);
    for (size_t k = 0; k < live->count; k++)
        cost +=
            k == 0 || members[k - 1].rest != members[k].rest ? machine_problem(compiled)->symbols.count : 0;
    *pays = TRANSITIONS_FOR_A_SYMBOL * cost < batched;
    return true;
}

bool ranges_add_up(ways_context *ctx, range_stepper *stepper, const measure *how, const amounts *layer,
                   const word_list *live, size_t symbols, size_t *first) {
    if (!LIST_RESERVE(ctx, &stepper->allowing, symbols + 1))
        return false;
    uint32_t *allowing = memset(stepper->allowing.at, 0, (symbols + 1) * sizeof *allowing);
    const group_member *members = stepper->members.at;
    stepper->ranges.count = 0;
    for (uint32_t rest = members[*first].rest; *first < live->count && members[*first].rest == rest;
         ++*first) {
        factored_state own = stepper->factors.at[live->at[members[*first].index]];
        const uint32_t *bound = stepper->bounds.at + own.first_bound;
        for (size_t k = 0; k < own.bounds; k += 2) {
            if (!LIST_PUSH(ctx, &stepper->ranges,
                           (symbol_range){members[*first].index, bound[k], bound[k + 1]}))
                return false;
            allowing[bound[k]]++;
            allowing[bound[k + 1]]--;
        }
    }
    for (size_t k = 1; k < symbols; k++)
        allowing[k] += allowing[k - 1];
    return amounts_spread(ctx, how, &stepper->by_symbol, symbols, layer, stepper->ranges.at,
                          stepper->ranges.count);
}

const symbol_move *ranges_moves(ways_context *ctx, range_stepper *stepper, machine *compiled, diagram *states,
                                uint32_t step, uint32_t rest, bool keeps, size_t *count) {
    size_t first = memo_get(&stepper->kept, step, rest, 0), words;
    if (first == NO_ID) {
        successors next;
        const uint64_t *state = diagram_state(states, rest, &words);
        first = stepper->moves.count;
        if (!machine_expand(compiled, step, state, words, &next) ||
            !LIST_RESERVE(ctx, &stepper->moves, first + 1 + next.count))
            return NULL;
        symbol_move *out = stepper->moves.at + first;
        out++->to = (uint32_t)next.count;
        for (size_t k = 0; k < next.count; k++)
            out[k] = (symbol_move){next.moves[k].choice,
                                   diagram_add(states, next.states + k * next.words, next.words),
                                   next.moves[k].price};
        if (keeps && first < NO_ID && memo_put(ctx, &stepper->kept, step, rest, 0, (uint32_t)first))
            stepper->moves.count += 1 + next.count;
    }
    *count = stepper->moves.at[first].to;
    return context_ok(ctx) ? stepper->moves.at + first + 1 : NULL;
}

void ranges_free(ways_context *ctx, range_stepper *stepper) {
    MEMORY_FREE_ALL(ctx, stepper->factors.at, stepper->bounds.at, stepper->members.at, stepper->ranges.at,
                    stepper->allowing.at, stepper->moves.at);
    amounts_free(ctx, &stepper->by_symbol);
    memo_free(ctx, &stepper->kept);
    *stepper = (range_stepper){0};
}
