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

/* What is known of the sets, as the steps go by. */
typedef struct {
    uint64_t open;
    int64_t fewest, most; /* members */
    int64_t limit;        /* on those: the cells so far and the spare symbols, less the closed symbols */
} set_bounds;

/* A set gains from `least_added` to one member, and drops the step's closing bits. */
static bool add_step(ways_context *ctx, subset_schedule *made, subset_cell step, set_bounds *sets,
                     int64_t least_added) {
    int64_t closed = __builtin_popcountll(step.closing);
    sets->limit += least_added - closed;
    sets->fewest = MAX(sets->fewest + least_added - closed, 0);
    sets->most = MIN(MIN(sets->most + 1, __builtin_popcountll(sets->open)) - closed, sets->limit);
    step.open = sets->open &= ~step.closing;
    made->hopeless = sets->most < sets->fewest;
    step.members = (size_t)sets->fewest;
    step.spare = made->hopeless ? 0 : (size_t)(sets->most - sets->fewest);
    made->most_spare = MAX(made->most_spare, step.spare);
    return LIST_PUSH(ctx, &made->steps, step);
}

/* Each state stays as it is, and a set that lacks the symbol takes it first. Price 0 changes nothing. */
static bool add_lapse(ways_context *ctx, subset_schedule *made, size_t states, uint32_t bit,
                      set_bounds *sets) {
    subset_cell step = {states, .closing = (uint64_t)1 << bit, .first_move = made->moves.count, 2 * states};
    for (size_t k = 0; k < step.moves; k++) {
        uint32_t state = (uint32_t)(k < states ? k : k - states);
        if (!LIST_PUSH(ctx, &made->moves, (subset_move){state, state, .bit = k < states ? bit : NO_BIT}))
            return false;
    }
    return add_step(ctx, made, step, sets, 0);
}

static bool assign_bits(ways_context *ctx, subset_schedule *made, symbol_use *uses, int64_t spare) {
    set_bounds sets = {.limit = spare};
    made->indexed = true;
    for (size_t c = 0; c < made->cells.count && !made->hopeless; c++) {
        subset_cell own = made->cells.at[c];
        subset_move *moves = made->moves.at + own.first_move;
        uint64_t lapsing = 0;
        for (size_t k = 0; k < own.moves; k++) {
            symbol_use *use = &uses[moves[k].symbol];
            use->bit = use->bit ? use->bit : ~sets.open & (sets.open + 1);
            sets.open |= use->bit;
            own.allowed |= use->bit;
            if (use->last_cell == c + 1)
                *(!spare || use->only_cell ? &own.closing : &lapsing) |= use->bit;
            moves[k].bit = (uint32_t)__builtin_ctzll(use->bit);
            made->bits = MAX(made->bits, moves[k].bit + 1);
            if (!(made->indexed = made->bits <= MOST_SET_BITS))
                return true;
        }
        qsort(moves, own.moves, sizeof *moves, compare_moves);
        int64_t free_symbols = __builtin_popcountll(sets.open) - sets.fewest;
        made->log2_bound += log2((double)MAX(MIN(__builtin_popcountll(own.allowed), free_symbols), 1));
        if (!add_step(ctx, made, own, &sets, 1))
            return false;
        for (; lapsing && !made->hopeless && c + 1 < made->cells.count; lapsing &= lapsing - 1)
            if (!add_lapse(ctx, made, own.states, (uint32_t)__builtin_ctzll(lapsing), &sets))
                return false;
    }
    return true;
}

static bool index_symbols(ways_context *ctx, subset_schedule *made, size_t symbols) {
    symbol_use *uses = memory_new(ctx, symbols, sizeof *uses);
    if (!uses)
        return false;
    reserve_symbols(made, uses);
    int64_t spare = -(int64_t)made->cells.count;
    for (size_t c = 0; c < made->cells.count; c++) {
        made->hopeless |= !made->cells.at[c].moves;
        for (size_t k = 0; k < made->cells.at[c].moves; k++) {
            symbol_use *use = &uses[made->moves.at[made->cells.at[c].first_move + k].symbol];
            spare += !use->last_cell;
            use->last_cell = c + 1;
        }
    }
    made->hopeless |= spare < 0;
    bool ok = assign_bits(ctx, made, uses, spare);
    memory_free(ctx, uses);
    return ok;
}

static bool counts_distinct(const model *parsed) {
    for (size_t k = 0; k < parsed->rules.count; k++) {
        const lowered_rule *checked = rule_lowered(&parsed->rules.at[k]);
        for (size_t n = 0; n < checked->read_count; n++)
            if (checked->reads[n]->inner ||
                (checked->reads[n]->kind == LOWERED_FOLD && checked->reads[n]->fold == FOLD_DISTINCT))
                return true;
    }
    return false;
}

/* The machine finds `distinct(x)` by itself, on a board too. */
bool subset_schedule_make(ways_context *ctx, const problem *question, machine_options shape,
                          subset_schedule *made) {
    if (question->symbols.count < (uint128)question->rows * (uint128)question->columns)
        return true;
    if (!distinct_rules_find(ctx, question, &made->distinct))
        return false;
    if (!made->distinct.count && !counts_distinct(question->model))
        return true;
    shape.all_different = true;
    shape.duties.left_out = made->distinct.at;
    shape.duties.left_out_count = made->distinct.count;
    machine *compiled = made->compiled = machine_new(ctx, question, shape);
    made->applies = compiled && (made->distinct.count || machine_all_different(compiled));
    if (made->applies && follow_cells(ctx, compiled, made) && made->applies)
        index_symbols(ctx, made, question->symbols.count);
    return context_ok(ctx);
}

void subset_schedule_free(ways_context *ctx, subset_schedule *made) {
    machine_free(made->compiled);
    LIST_FREE(ctx, &made->cells, &made->steps, &made->moves);
}
