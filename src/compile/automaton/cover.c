/* The proof is a simulation: each move of the worse node is answered, on each of its symbols, by a move of
 * the better one to a node that again covers. A pair that is met again during its own proof is taken to hold.
 */
#include "compile/automaton/cover.h"

/* Some tens of milliseconds, and a stack of under 100 KB. Long repeats are settled by their ladders. */
enum { MOST_WORK = 1 << 20, MOST_DEPTH = 300 };

enum { UNKNOWN, HOLDS, FAILS };

typedef struct {
    ways_context *ctx;
    nfa *made;
    cover_memo *memo;
    int depth;
} proof;

static bool covers(proof *self, uint32_t better, uint32_t worse);

static bool arrives_as_well(proof *self, uint32_t better, uint32_t worse) {
    const nfa_node *high = nfa_open(self->ctx, self->made, better),
                   *low = nfa_open(self->ctx, self->made, worse);
    if (!high || !low || low->accepts & ~high->accepts)
        return false;
    return (self->made->once && high->accepts & ACCEPTS_ANYWHERE) || covers(self, better, worse);
}

/* Returns the end of a run of symbols, from `symbol` on, for which `better` has an answer; or 0. */
static uint32_t answered_until(proof *self, const nfa_node *better, uint32_t symbol, uint32_t worse_to) {
    for (uint32_t k = 0; k < better->move_count && ++self->memo->work < MOST_WORK; k++) {
        const symbol_run *run = symbol_set_find(better->moves[k].set, symbol);
        if (run && arrives_as_well(self, better->moves[k].to, worse_to))
            return run->end;
    }
    return 0;
}

static bool answers_every_move(proof *self, const nfa_node *better, const nfa_node *worse) {
    for (const nfa_move *one = worse->moves; one < worse->moves + worse->move_count; one++)
        for (const symbol_run *run = one->set.runs; run < one->set.runs + one->set.count; run++)
            for (uint32_t symbol = run->first; symbol < run->end;)
                if (!(symbol = answered_until(self, better, symbol, one->to)))
                    return false;
    return true;
}

static bool covers(proof *self, uint32_t better, uint32_t worse) {
    const nfa_node *high = &self->made->nodes.at[better], *low = &self->made->nodes.at[worse];
    cover_memo *memo = self->memo;
    if (better == worse || (high->ladder && high->ladder == low->ladder))
        return high->rung >= low->rung;
    if (memo->work >= MOST_WORK || self->depth == MOST_DEPTH)
        return false;
    uint32_t pair = intern_add(self->ctx, &memo->pairs, (uint32_t[]){better, worse}, 2);
    if (pair == NO_ID || !LIST_RESERVE(self->ctx, &memo->verdicts, (size_t)pair + 1))
        return false;
    if (memo->verdicts.at[pair] != UNKNOWN)
        return memo->verdicts.at[pair] == HOLDS;
    size_t assumed_before = memo->assumed.count;
    if (!LIST_PUSH(self->ctx, &memo->assumed, pair))
        return false;
    memo->verdicts.at[pair] = HOLDS;
    memo->work++;
    self->depth++;
    bool holds = answers_every_move(self, high, low);
    self->depth--;
    while (!holds && memo->assumed.count > assumed_before)
        memo->verdicts.at[memo->assumed.at[--memo->assumed.count]] = UNKNOWN;
    memo->verdicts.at[pair] = holds ? HOLDS : FAILS;
    return holds;
}

bool nfa_covers(ways_context *ctx, nfa *made, cover_memo *memo, uint32_t better, uint32_t worse) {
    proof self = {ctx, made, memo, 0};
    memo->assumed.count = 0;
    return nfa_open(ctx, made, better) && nfa_open(ctx, made, worse) && covers(&self, better, worse);
}

void cover_memo_free(ways_context *ctx, cover_memo *memo) {
    intern_free(ctx, &memo->pairs);
    LIST_FREE(ctx, &memo->verdicts, &memo->assumed);
}
