/* A beam search. Its states are sets of finished variables, all of one size, and it keeps those with the
 * least running sum of GROWTH^frontier. A variable that adds no neighbour is taken at once. */
#include "count/eliminate/order/beam.h"

#include <stdlib.h>
#include <string.h>

enum { WIDEST_BEAM = 256, SEARCH_WORDS = 1 << 23 };
static const double GROWTH = 1.25;

typedef struct {
    double cost;
    uint64_t hash;
    uint32_t parent, variable, frontier;
} beam_move;

typedef struct {
    size_t count, words, beam;
    uint64_t *neighbours;
    uint64_t
        *sets; /* for two levels and each place in the beam: those that are done, and those that are met */
    beam_move *kept, *tried;
    double *powers;
} beam_search;

static uint64_t *sets_of(const beam_search *self, size_t level, size_t index) {
    return self->sets + (level % 2 * self->beam + index) * 2 * self->words;
}

static int compare_moves(const void *left, const void *right) {
    const beam_move *a = left, *b = right;
    return a->cost != b->cost   ? (a->cost > b->cost) - (a->cost < b->cost)
           : a->hash != b->hash ? (a->hash > b->hash) - (a->hash < b->hash)
                                : (a->parent > b->parent) - (a->parent < b->parent);
}

/* Lists the moves from one state that add the fewest neighbours, or one more than that. */
static size_t list_moves(const beam_search *self, size_t level, uint32_t index, beam_move *moves) {
    const uint64_t *done = sets_of(self, level, index), *met = done + self->words;
    const beam_move *from = &self->kept[level * self->beam + index];
    size_t count = 0, kept = 0;
    uint32_t least = UINT32_MAX;
    for (uint32_t k = 0; k < self->count && least >= from->frontier; k++) {
        if (done[k / 64] >> k % 64 & 1)
            continue;
        uint32_t frontier = from->frontier - (met[k / 64] >> k % 64 & 1);
        for (size_t w = 0; w < self->words; w++)
            frontier += (uint32_t)count_ones(self->neighbours[k * self->words + w] & ~met[w]);
        least = MIN(least, frontier);
        count = frontier < from->frontier ? 0 : count;
        moves[count++] = (beam_move){from->cost + self->powers[frontier],
                                     from->hash + hash_mix(k + 1, 1U << 31), index, k, frontier};
    }
    for (size_t k = 0; k < count; k++)
        if (moves[k].frontier <= least + 1)
            moves[kept++] = moves[k];
    return kept;
}

/* Returns the size of the next level. */
static size_t extend(beam_search *self, size_t level, size_t size) {
    beam_move *next = self->kept + (level + 1) * self->beam;
    size_t tried = 0, kept = 0;
    for (uint32_t k = 0; k < size; k++)
        tried += list_moves(self, level, k, self->tried + tried);
    qsort(self->tried, tried, sizeof *self->tried, compare_moves);
    for (const beam_move *own = self->tried; own != self->tried + tried && kept < self->beam; own++) {
        size_t twin = 0;
        while (twin < kept && next[twin].hash != own->hash)
            twin++;
        if (twin < kept)
            continue;
        uint64_t *done = sets_of(self, level + 1, kept), *met = done + self->words;
        memcpy(done, sets_of(self, level, own->parent), 2 * self->words * sizeof *done);
        done[own->variable / 64] |= (uint64_t)1 << own->variable % 64;
        for (size_t w = 0; w < self->words; w++)
            met[w] |= done[w] | self->neighbours[own->variable * self->words + w];
        next[kept++] = *own;
    }
    return kept;
}

bool order_by_beam(ways_context *ctx, const hypergraph *graph, word_list *order) {
    size_t count = graph->sizes.count, words = (count + 63) / 64;
    size_t beam = MIN(SEARCH_WORDS / (count * count * (words + 4)) + 1, WIDEST_BEAM);
    beam_search self = {count,
                        words,
                        beam,
                        memory_new(ctx, count * words, sizeof(uint64_t)),
                        memory_new(ctx, 4 * beam * words, sizeof(uint64_t)),
                        memory_new(ctx, (count + 1) * beam, sizeof(beam_move)),
                        memory_new(ctx, count * beam, sizeof(beam_move)),
                        memory_new(ctx, count + 1, sizeof(double))};
    bool ok = context_ok(ctx) && LIST_RESERVE(ctx, order, count);
    for (size_t k = 0; ok && k <= count; k++)
        self.powers[k] = k ? self.powers[k - 1] * GROWTH : 1;
    for (size_t k = 0; ok && k < graph->ends.count; k++) {
        variable_span own = hypergraph_scope(graph, k);
        for (size_t a = 0; a < own.count; a++)
            for (size_t b = 0; b < own.count; b++)
                self.neighbours[own.at[a] * words + own.at[b] / 64] |= (uint64_t)(a != b) << own.at[b] % 64;
    }
    for (size_t level = 0, size = 1; ok && level < count; level++) {
        size = extend(&self, level, size);
        ok = context_poll(ctx, "ordering the cells", -1);
    }
    for (size_t level = count, index = 0; ok && level > 0; index = self.kept[level-- * beam + index].parent)
        order->at[level - 1] = self.kept[level * beam + index].variable;
    order->count = ok ? count : 0;
    MEMORY_FREE_ALL(ctx, self.neighbours, self.sets, self.kept, self.tried, self.powers);
    return ok;
}
