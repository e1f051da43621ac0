#include "count/split/plan/stencil.h"

#include <stdlib.h>
#include <string.h>

enum { MOVE_WORDS = sizeof(stencil_move) / sizeof(uint32_t), BATCH = 1 << 12, MOST_TRANSITIONS = 1 << 30 };

static int compare_moves(const void *left, const void *right) {
    const stencil_move *a = left, *b = right;
    int sign = compare_uint64(&a->visit, &b->visit);
    sign = sign ? sign : memcmp(a->mask.words, b->mask.words, sizeof a->mask.words);
    sign = sign ? sign : memcmp(a->value.words, b->value.words, sizeof a->value.words);
    return sign ? sign : memcmp(a->sets.words, b->sets.words, sizeof a->sets.words);
}

uint32_t stencil_number_line(ways_context *ctx, stencil *rules, stencil_moves *moves) {
    if (!LIST_RESERVE(ctx, moves, 1))
        return NO_ID;
    qsort(moves->at, moves->count, sizeof *moves->at, compare_moves);
    for (const stencil_move *each = moves->at; each < LIST_END(moves); each++) {
        uint64_t *touched = &rules->touched[each->visit < rules->outer_visits ? LEFT : RIGHT];
        *touched |= (uint64_t)1 << stencil_offset(rules, each->visit);
        for (size_t k = 0; k < rules->ahead_words; k++)
            *touched |= each->mask.words[k] | each->sets.words[k];
    }
    size_t length = moves->count * MOVE_WORDS;
    uint32_t *key = memory_new(ctx, length + 1, sizeof *key);
    uint32_t kind =
        key ? intern_add(ctx, &rules->kinds, memcpy(key, moves->at, length * sizeof *key), length) : NO_ID;
    memory_free(ctx, key);
    return kind;
}

/* Sets the list to the moves of a kind of line. */
static bool stencil_list_moves(ways_context *ctx, const stencil *rules, uint32_t kind, stencil_moves *moves) {
    size_t count = intern_length(&rules->kinds, kind) / MOVE_WORDS;
    moves->count = 0;
    return LIST_APPEND(ctx, moves, intern_words(&rules->kinds, kind), count);
}

/* One cell's moves, and the states before and after it. */
typedef struct {
    const stencil_move *first, *end;
    marked_state kept;
    const state_set *states;
    state_set next;
} crossing;

/* The caller has made room for the transitions and the states that they lead to. */
static inline __attribute__((always_inline)) void take_moves(crossing *work, size_t first, size_t end,
                                                             half_dag *dag, size_t words) {
    uint32_t first_after = (uint32_t)dag->nodes, first_before = first_after - (uint32_t)work->states->count;
    transition *added = dag->transitions.at + dag->transitions.count;
    uint64_t after[STATE_WORDS] = {0};
    for (size_t id = first; id < end; id++) {
        const uint64_t *state = state_set_at(work->states, id);
        for (const stencil_move *taken = work->first; taken < work->end; taken++) {
            uint64_t differs = 0;
            for (size_t k = 0; k < words; k++) {
                differs |= (state[k] & taken->mask.words[k]) ^ taken->value.words[k];
                after[k] = (state[k] | taken->sets.words[k]) & work->kept.words[k];
            }
            if (differs)
                continue;
            uint32_t to = state_set_insert(&work->next, after, state_hash(after, words));
            *added++ = (transition){.from = first_before + (uint32_t)id, .to = first_after + to};
        }
    }
    dag->transitions.count = (size_t)(added - dag->transitions.at);
}

static bool cross_visit(ways_context *ctx, crossing *work, size_t most, half_dag *dag) {
    size_t moves = (size_t)(work->end - work->first), batch = BATCH / (moves + 1) + 1;
    size_t words = work->states->words;
    for (size_t first = 0; first < work->states->count; first += batch) {
        size_t end = MIN(first + batch, work->states->count), room = (end - first) * moves;
        if (!LIST_RESERVE(ctx, &dag->transitions, dag->transitions.count + room + 1) ||
            !state_set_reserve(ctx, &work->next, room, words) ||
            (first && !context_poll(ctx, "listing states", -1)))
            return false;
        if (words == 2) /* the usual number, for which the loops unroll */
            take_moves(work, first, end, dag, 2);
        else
            take_moves(work, first, end, dag, words);
        if (work->next.count > most || dag->transitions.count > MOST_TRANSITIONS)
            return false;
    }
    dag->nodes += work->next.count;
    dag->widest = MAX(dag->widest, work->next.count);
    return LIST_PUSH(ctx, &dag->cell_ends, dag->transitions.count);
}

bool stencil_cross(ways_context *ctx, const stencil *rules, uint32_t kind, size_t first, size_t end,
                   size_t most, state_set *states, half_dag *dag) {
    stencil_moves moves = {0};
    bool ok = stencil_list_moves(ctx, rules, kind, &moves);
    crossing work = {.end = moves.at, .states = states};
    for (size_t visit = 0; ok && visit < end; visit++) {
        for (work.first = work.end; work.end < LIST_END(&moves) && work.end->visit == visit;)
            work.end++;
        if (visit < first)
            continue;
        for (size_t k = 0; k < rules->words; k++)
            work.kept.words[k] = ~((uint64_t)(k < rules->line_words) << stencil_offset(rules, visit));
        ok = cross_visit(ctx, &work, most, dag);
        SWAP(*states, work.next);
        state_set_clear(ctx, &work.next);
    }
    state_set_free(ctx, &work.next);
    LIST_FREE(ctx, &moves);
    return ok;
}

void stencil_advance(const stencil *rules, uint64_t offsets, uint64_t *state) {
    for (size_t k = 0, later = rules->line_words; k < rules->ahead_words; k++, later++)
        state[k] = (state[k] & ~offsets) | (later < rules->ahead_words ? state[later] & offsets : 0);
}

uint64_t stencil_flip(const stencil *rules, uint64_t word) {
    word = __builtin_bswap64(word);
    word = (word & 0x0F0F0F0F0F0F0F0FU) << 4 | (word >> 4 & 0x0F0F0F0F0F0F0F0FU);
    word = (word & 0x3333333333333333U) << 2 | (word >> 2 & 0x3333333333333333U);
    word = (word & 0x5555555555555555U) << 1 | (word >> 1 & 0x5555555555555555U);
    return word >> (WIDEST_STENCIL - rules->width);
}
