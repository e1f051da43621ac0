#include "count/subsets/schedule.h"

#include "base/modular.h"
#include "compile/diagram.h"
#include "compile/states.h"

#include <math.h>
#include <stdlib.h>

/* With more states than this beside each set, few of the pairs are live, and hashing them is better. */
enum { MOST_OTHER_STATES = 1 << 11, MOST_MOVES = 1 << 22 };

static bool follow_cell(ways_context *ctx, diagram *states, uint32_t step, position at, const state_set *from,
                        state_set *to, subset_schedule *made) {
    subset_cell own = {.first_move = made->moves.count};
    for (uint32_t index = 0; index < from->count && to->count <= MOST_OTHER_STATES; index++) {
        uint32_t number = (uint32_t)*state_set_at(from, index);
        transitions out = {0};
        if (diagram_viable(states, number, at) && !diagram_transitions(states, step, number, &out))
            return false;
        for (size_t k = 0, parallel = 0; k < out.count; k++) {
            subset_move next = {index, state_set_add(ctx, to, &(uint64_t){out.at[k].to}, 1), out.at[k].label,
                                .price = transitions_price(&out, k)};
            parallel = k && out.at[k - 1].label == next.symbol ? parallel + 1 : 1;
            made->most_parallel = MAX(made->most_parallel, parallel);
            if (next.to == NO_ID || !LIST_PUSH(ctx, &made->moves, next))
                return false;
            made->applies &= !diagram_faulty(states, out.at[k].to);
        }
    }
    own.states = to->count;
    own.moves = made->moves.count - own.first_move;
    made->applies &= own.states <= MOST_OTHER_STATES && made->moves.count <= MOST_MOVES;
    return LIST_PUSH(ctx, &made->cells, own);
}

static bool follow_cells(ways_context *ctx, machine *compiled, subset_schedule *made) {
    const order *sweep = machine_order(compiled);
    diagram *states = diagram_new(ctx, compiled, false);
    state_set from = {0}, to = {0};
    bool ok = states && state_set_add(ctx, &from, &(uint64_t){0}, 1) != NO_ID;
    for (int64_t k = 0; ok && made->applies && k < sweep->lines * sweep->width; k++) {
        position at = {k / sweep->width, k % sweep->width};
        uint32_t step = machine_step_at(compiled, at);
        state_set_clear(ctx, &to);
        ok = step != NO_ID && follow_cell(ctx, states, step, at, &from, &to, made);
        SWAP(from, to);
    }
    state_set_free(ctx, &from);
    state_set_free(ctx, &to);
    diagram_free(states);
    return ok;
}

typedef struct {
    size_t last_cell; /* from 1; 0 if no cell allows it */
    size_t only_cell; /* from 1: one that allows no other symbol; or 0 */
    uint64_t bit;
} symbol_use;

static int compare_moves(const void *left, const void *right) {
    const subset_move *a = left, *b = right;
    return a->bit != b->bit ? compare_words(&a->bit, &b->bit) : compare_words(&a->to, &b->to);
}

/* A symbol that is the only one for some cell is of no use to the others, and so needs a bit only there. */
static void reserve_symbols(subset_schedule *made, symbol_use *uses) {
    subset_move *moves = made->moves.at;
    for (size_t c = 0; c < made->cells.count; c++) {
        size_t first = made->cells.at[c].first_move, end = first + made->cells.at[c].moves, k = first;
        while (k < end && moves[k].symbol == moves[first].symbol)
            k++;
        if (k == end && k > first)
            uses[moves[first].symbol].only_cell = c + 1;
    }
    made->moves.count = 0;
    for (size_t c = 0; c < made->cells.count; c++) {
        subset_cell *own = &made->cells.at[c];
        size_t first = own->first_move;
        own->first_move = made->moves.count;
        for (size_t k = first; k < first + own->moves; k++)
            if (!uses[moves[k].symbol].only_cell || uses[moves[k].symbol].only_cell == c + 1)
                moves[made->moves.count++] = moves[k];
        own->moves = made->moves.count - own->first_move;
    }
}

static void assign_bits(subset_schedule *made, symbol_use *uses, bool every_symbol_used) {
    uint64_t open = 0;
    size_t members = 0;
    made->indexed = true;
    for (size_t c = 0; c < made->cells.count && made->indexed && !made->hopeless; c++) {
        subset_cell *own = &made->cells.at[c];
        subset_move *moves = made->moves.at + own->first_move;
        for (size_t k = 0; k < own->moves && made->indexed; k++) {
            symbol_use *use = &uses[moves[k].symbol];
            use->bit = use->bit ? use->bit : ~open & (open + 1);
            open |= use->bit;
            own->allowed |= use->bit;
            own->closing |= every_symbol_used && use->last_cell == c + 1 ? use->bit : 0;
            moves[k].bit = (uint32_t)__builtin_ctzll(use->bit);
            made->bits = MAX(made->bits, moves[k].bit + 1);
            made->indexed = made->bits <= MOST_SET_BITS;
        }
        qsort(moves, own->moves, sizeof *moves, compare_moves);
        size_t closed = (size_t)__builtin_popcountll(own->closing),
               free_symbols = (size_t)__builtin_popcountll(open) - members;
        made->hopeless = closed > members + 1 || !free_symbols;
        made->log2_bound +=
            log2((double)MAX(MIN((size_t)__builtin_popcountll(own->allowed), free_symbols), 1));
        own->members = members = members + 1 - closed;
        own->open = open &= ~own->closing;
    }
}

bool subset_schedule_make(ways_context *ctx, const problem *question, machine_options shape,
                          subset_schedule *made) {
    if (question->symbols.count < (uint128)question->rows * (uint128)question->columns)
        return true;
    shape.all_different = true;
    machine *compiled = made->compiled = machine_new(ctx, question, shape);
    made->applies = compiled && machine_all_different(compiled);
    bool ok = compiled && (!made->applies || follow_cells(ctx, compiled, made));
    symbol_use *uses = ok && made->applies ? memory_new(ctx, question->symbols.count, sizeof *uses) : NULL;
    if (uses)
        reserve_symbols(made, uses);
    for (size_t c = 0; uses && c < made->cells.count; c++) {
        made->hopeless |= !made->cells.at[c].moves;
        for (size_t k = 0; k < made->cells.at[c].moves; k++)
            uses[made->moves.at[made->cells.at[c].first_move + k].symbol].last_cell = c + 1;
    }
    if (uses)
        assign_bits(made, uses, question->symbols.count == made->cells.count);
    memory_free(ctx, uses);
    return context_ok(ctx);
}

void subset_schedule_free(ways_context *ctx, subset_schedule *made) {
    machine_free(made->compiled);
    LIST_FREE(ctx, &made->cells, &made->moves);
}
