/* One node covers another if each move of the worse is answered, on each of its symbols, by a move of the
 * better to a node that again covers. A pair that is met again during its own proof is taken to hold. */
#include "compile/automaton/nfa.h"

/* Some tens of milliseconds, and a stack of under 100 KB. Long repeats are settled by their ladders. */
enum { MOST_WORK = 1 << 20, MOST_DEPTH = 300 };

enum { UNKNOWN, HOLDS, FAILS };

/* Returns the end of a run of symbols, from `symbol` on, for which `better` has an answer; or 0. */
static uint32_t answered_until(ways_context *ctx, nfa *made, const nfa_node *better, uint32_t symbol,
                               uint32_t worse_to) {
    for (uint32_t k = 0; k < better->move_count && ++made->work < MOST_WORK; k++) {
        const symbol_run *run = symbol_set_find(better->moves[k].set, symbol);
        if (!run)
            continue;
        const nfa_node *high = nfa_open(ctx, made, better->moves[k].to), *low = nfa_open(ctx, made, worse_to);
        if (high && low && !(low->accepts & ~high->accepts) &&
            ((made->once && high->accepts & ACCEPTS_ANYWHERE) ||
             nfa_covers(ctx, made, better->moves[k].to, worse_to)))
            return run->end;
    }
    return 0;
}

static bool answers_every_move(ways_context *ctx, nfa *made, const nfa_node *better, const nfa_node *worse) {
    for (const nfa_move *one = worse->moves; one < worse->moves + worse->move_count; one++)
        for (const symbol_run *run = one->set.runs; run < one->set.runs + one->set.count; run++)
            for (uint32_t symbol = run->first; symbol < run->end;)
                if (!(symbol = answered_until(ctx, made, better, symbol, one->to)))
                    return false;
    return true;
}

bool nfa_covers(ways_context *ctx, nfa *made, uint32_t better, uint32_t worse) {
    const nfa_node *high = nfa_open(ctx, made, better), *low = nfa_open(ctx, made, worse);
    if (!high || !low)
        return false;
    if (better == worse || (high->ladder && high->ladder == low->ladder))
        return high->rung >= low->rung;
    if (made->work >= MOST_WORK || made->depth == MOST_DEPTH)
        return false;
    uint32_t pair = intern_add(ctx, &made->pairs, (uint32_t[]){better, worse}, 2);
    if (pair == NO_ID || !LIST_RESERVE(ctx, &made->verdicts, (size_t)pair + 1))
        return false;
    if (made->verdicts.at[pair] != UNKNOWN)
        return made->verdicts.at[pair] == HOLDS;
    size_t assumed_before = made->assumed.count;
    if (!LIST_PUSH(ctx, &made->assumed, pair))
        return false;
    made->verdicts.at[pair] = HOLDS;
    made->work++;
    made->depth++;
    bool holds = answers_every_move(ctx, made, high, low);
    made->depth--;
    while (!holds && made->assumed.count > assumed_before)
        made->verdicts.at[made->assumed.at[--made->assumed.count]] = UNKNOWN;
    made->verdicts.at[pair] = holds ? HOLDS : FAILS;
    return holds;
}
