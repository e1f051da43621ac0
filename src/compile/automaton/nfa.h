/* A pattern or a list of words as a nondeterministic automaton. A match may begin at any cell, so the start
 * loops on every symbol, unless the pattern is anchored there. */
#pragma once

#include "lang/pattern/pattern.h"
#include "lower/lowered.h"

enum { ACCEPTS_ANYWHERE = 1, ACCEPTS_AT_END = 2 };

typedef struct {
    symbol_set set;
    uint32_t to;
} nfa_move;

typedef enum { NFA_DEAD, NFA_ACCEPT, NFA_READ, NFA_FORK, NFA_START, NFA_END } nfa_kind;

typedef struct {
    nfa_kind kind;
    uint32_t next, other;
    symbol_set set;
    uint32_t rank; /* in order of the fewest symbols that lead here */
    /* Of two nodes on one ladder, that on the higher rung finds every match that the other finds. */
    uint32_t ladder, rung;
    uint32_t visit;
    /* What can be done from here without reading, once nfa_open has been called: */
    bool open;
    unsigned accepts;
    uint32_t move_count;
    const nfa_move *moves;
} nfa_node;

/* Unless the number is 0, a count of matches only matters `op` it, which is OP_MIN or OP_REMAINDER. */
typedef struct {
    operation op;
    uint32_t number;
} match_limit;

typedef struct {
    match_limit limit;
    LIST(nfa_node) nodes;
    uint32_t start, loop;
    bool once;        /* only the first match matters */
    bool is_trie;     /* so that no node is worth comparing with another */
    word_list bounds; /* class c, whose symbols no node tells apart, is bounds[c] to bounds[c + 1] - 1 */
    uint32_t visits;
    word_list stack;
    LIST(nfa_move) found;
    arena pool;
    /* What nfa_covers has found out, and at what cost: */
    intern_table pairs;
    LIST(uint8_t) verdicts;
    word_list assumed; /* the pairs that hold if those still being looked at do */
    size_t work, depth;
} nfa;

/* `made` starts as {0}, and is to be freed also after a failure. */
bool nfa_build(ways_context *ctx, nfa *made, const problem *question, const lowered *node,
               const int64_t *loops);
void nfa_free(ways_context *ctx, nfa *made);

/* NULL on failure. */
const nfa_node *nfa_open(ways_context *ctx, nfa *made, uint32_t node);

/* Whether one node finds every match that another finds, so that a set with both can drop one. True only
 * if it is proved. The effort is bounded, and a failure is left in the context. */
bool nfa_covers(ways_context *ctx, nfa *made, uint32_t better, uint32_t worse);

/* For the number of symbols it gives the number of classes. */
uint32_t nfa_class_of(const nfa *made, uint32_t symbol);
