/* Whether one node of an NFA finds every match that another finds, so that a set with both can drop one. */
#pragma once

#include "compile/automaton/nfa.h"

/* Starts as {0}. */
typedef struct {
    intern_table pairs;
    LIST(uint8_t) verdicts;
    word_list assumed; /* the pairs that hold if those still being looked at do */
    size_t work;
} cover_memo;

/* True only if it is proved. The effort is bounded, and a failure is left in the context. */
bool nfa_covers(ways_context *ctx, nfa *made, cover_memo *memo, uint32_t better, uint32_t worse);
void cover_memo_free(ways_context *ctx, cover_memo *memo);
