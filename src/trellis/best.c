#include "trellis/best.h"

#include "base/modular.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* Sums of 64-bit scores stay far from these two, which absorb them. A fault beats every score, so that the
 * first best outcome shows it. */
#define FAULT_AHEAD ((int128)1 << 126)
#define NO_WAY (-FAULT_AHEAD)

enum { PLATEAUS_BETWEEN_POLLS = 1 << 20 };

/* A part of a step function. It holds from this total up to that of the next plateau. */
typedef struct __attribute__((packed, aligned(8))) {
    int64_t from;
    int128 score;
} plateau;

typedef LIST(plateau) plateau_list;

typedef struct {
    int64_t least, most; /* no total that reaches the layer is outside these */
    size_t nodes;
    size_t
        *starts; /* of each node's plateaus, and one more; the plateaus follow. NULL while it is not held */
} layer_scores;

/* A state is the number of a node within its layer. With a tally, it numbers that and the total together. */
struct best_source {
    trellis_source base;
    cell_source *cells;
    const tally *total; /* or NULL */
    int sign;

    /* The layers are cut into stretches of `spacing` steps, and one stretch is in hand. */
    size_t spacing, in_hand;
    boundary_list boundaries; /* the last has the final states */
    trellis part;
    bool whole; /* the trellis has all the layers, and not only those in hand */
    layer_scores *layers;
    size_t kept_from; /* the scores of this layer and all later ones stay, as do those at the boundaries */
    size_t work;

    plateau_list layer, best, merged;
    LIST(size_t) starts;
    intern_table states;
    transition_list found;
    word_list prices;
};

static const plateau *plateaus_of(const layer_scores *layer, size_t node) {
    return (const plateau *)(layer->starts + layer->nodes + 1) + layer->starts[node];
}

static const plateau *plateau_at(const layer_scores *layer, size_t node, int64_t total) {
    const plateau *first = plateaus_of(layer, node);
    for (size_t count = layer->starts[node + 1] - layer->starts[node]; count > 1; count -= count / 2)
        first += first[count / 2].from <= total ? count / 2 : 0;
    return first;
}

static inline int128 add_score(int128 rest, int128 score) {
    return rest == NO_WAY || rest == FAULT_AHEAD ? rest : rest + score;
}

static int128 score_of(const best_source *self, branch_terms terms) {
    return terms.price ? (int128)self->sign * machine_price_score(self->cells->compiled, terms.price) : 0;
}

static size_t first_node(const best_source *self, size_t layer) {
    return trellis_first_node(&self->part, layer - self->part.first_layer);
}

/* Raises self->best to what a branch to this node of the next layer gives. */
static bool raise_best(best_source *self, const layer_scores *layer, size_t target, branch_terms terms) {
    const plateau *own = self->best.at, *own_last = own + self->best.count - 1;
    const plateau *other = plateau_at(layer + 1, target, layer->least + terms.gain),
                  *other_last = plateaus_of(layer + 1, target + 1) - 1;
    if (!LIST_RESERVE(self->base.ctx, &self->merged, self->best.count + (size_t)(other_last - other)))
        return false;
    int128 score = score_of(self, terms), last = FAULT_AHEAD + 1;
    plateau *out = self->merged.at;
    for (int64_t total = layer->least, most = layer->most; total <= most;) {
        int128 along = add_score(other->score, score), better = along > own->score ? along : own->score;
        *out = (plateau){total, better};
        out += better != last;
        last = better;
        int64_t own_next = own < own_last ? own[1].from : INT64_MAX,
                other_next = other < other_last ? other[1].from - terms.gain : INT64_MAX;
        total = MIN(own_next, other_next);
        own += own_next == total;
        other += other_next == total;
    }
    self->merged.count = (size_t)(out - self->merged.at);
    self->work += self->merged.count;
    SWAP(self->best, self->merged);
    return true;
}

static bool score_node(best_source *self, size_t layer, size_t node) {
    const trellis *part = &self->part;
    size_t next_layer = first_node(self, layer + 1);
    bool done = LIST_PUSH(self->base.ctx, &self->best, (plateau){self->layers[layer].least, NO_WAY});
    for (size_t k = part->starts.at[node]; done && k < part->starts.at[node + 1]; k++)
        done =
            raise_best(self, self->layers + layer, part->branches.at[k].to - next_layer, part->terms.at[k]);
    return done;
}

/* Nothing is left to gain at the end, where the total must be within the tally's bounds. */
static bool score_end(best_source *self, const layer_scores *end, uint32_t state) {
    ways_context *ctx = self->base.ctx;
    int64_t least = self->total ? MAX(self->total->least, end->least) : 0,
            most = self->total ? MIN(self->total->most, end->most) : 0;
    int128 score = diagram_faulty(self->cells->states, state) ? FAULT_AHEAD : 0;
    return ((least == end->least && least <= most) ||
            LIST_PUSH(ctx, &self->best, (plateau){end->least, NO_WAY})) &&
           (least > most || (LIST_PUSH(ctx, &self->best, (plateau){least, score}) &&
                             LIST_PUSH(ctx, &self->best, (plateau){most + 1, NO_WAY})));
}

/* Adds the bytes that the layer takes to *bytes. */
static bool score_layer(best_source *self, size_t index, size_t *bytes) {
    ways_context *ctx = self->base.ctx;
    layer_scores *layer = self->layers + index;
    self->layer.count = self->starts.count = 0;
    bool done = LIST_PUSH(ctx, &self->starts, 0);
    for (size_t node = 0, first = first_node(self, index); done && node < layer->nodes; node++) {
        self->best.count = 0;
        done = (index == self->base.steps ? score_end(self, layer, self->part.states.at[first + node])
                                          : score_node(self, index, first + node)) &&
               LIST_APPEND(ctx, &self->layer, self->best.at, self->best.count) &&
               LIST_PUSH(ctx, &self->starts, self->layer.count);
        if (++self->work >= PLATEAUS_BETWEEN_POLLS) {
            self->work = 0;
            done = done && context_poll(ctx, self->part.phase, 1 - (double)index / (double)self->base.steps);
        }
    }
    size_t head = self->starts.count * sizeof(size_t), size = head + self->layer.count * sizeof(plateau);
    if (!done || !(layer->starts = memory_new(ctx, size, 1)))
        return false;
    memcpy(layer->starts, self->starts.at, head);
    list_copy(layer->starts + self->starts.count, self->layer.at, size - head);
    *bytes += size;
    return true;
}

static size_t stretch_end(const best_source *self, size_t stretch) {
    return MIN((stretch + 1) * self->spacing, self->base.steps);
}

/* Puts a stretch's nodes and scores in place of those in hand. Nodes are always found in the same order. */
static bool take_stretch(best_source *self, size_t stretch, size_t *bytes) {
    for (size_t layer = self->in_hand * self->spacing + 1;
         layer < MIN(stretch_end(self, self->in_hand), self->kept_from); layer++) {
        memory_free(self->base.ctx, self->layers[layer].starts);
        self->layers[layer].starts = NULL;
    }
    self->in_hand = stretch;
    bool done = self->whole || trellis_begin_stretch(&self->part, &self->boundaries, self->spacing, stretch);
    while (done && trellis_last_layer(&self->part) < stretch_end(self, stretch))
        done = trellis_extend(&self->part);
    for (size_t layer = stretch_end(self, stretch) + 1; done && layer-- > stretch * self->spacing;)
        done = self->layers[layer].starts || score_layer(self, layer, bytes);
    return done;
}

/* Notes the layer that has just been added, whose branches begin at `first_branch`. */
static void note_layer(best_source *self, layer_scores *layer, size_t first_branch) {
    const trellis *part = &self->part;
    int32_t least = 0, most = 0;
    for (size_t k = first_branch; k < part->branches.count; k++) {
        least = MIN(least, part->terms.at[k].gain);
        most = MAX(most, part->terms.at[k].gain);
    }
    *layer = (layer_scores){layer[-1].least + least, layer[-1].most + most,
                            part->states.count - trellis_followed(part), NULL};
}

static bool find_nodes(best_source *self, size_t allowance) {
    trellis *part = &self->part;
    bool done = trellis_begin(part, 0, &(uint32_t){0}, 1);
    self->layers[0].nodes = part->states.count;
    for (size_t step = 0; done && step < self->base.steps; step++) {
        if (step % self->spacing == 0)
            done = trellis_add_boundary(part, &self->boundaries) &&
                   (self->whole || trellis_begin_stretch(&self->part, &self->boundaries, self->spacing,
                                                         step / self->spacing));
        size_t first_branch = part->branches.count;
        done = done && trellis_extend(part);
        if (done)
            note_layer(self, self->layers + step + 1, first_branch);
        self->whole &= part->states.count * 2 * sizeof(uint32_t) +
                           part->branches.count * (sizeof(branch) + sizeof(branch_terms)) <=
                       allowance;
    }
    return done && trellis_add_boundary(part, &self->boundaries);
}

static bool find_scores(best_source *self, size_t allowance) {
    self->part.backwards = true;
    for (size_t stretch = self->boundaries.count - 1, bytes = 0; stretch--;) {
        if (!take_stretch(self, stretch, &bytes))
            return false;
        self->kept_from = bytes <= allowance ? stretch * self->spacing : self->kept_from;
    }
    self->part.backwards = false;
    return true;
}

static uint32_t state_of(best_source *self, uint32_t node, int64_t total) {
    uint32_t key[] = {node, (uint32_t)total, (uint32_t)((uint64_t)total >> 32)};
    return self->total ? intern_add(self->base.ctx, &self->states, key, COUNT_OF(key)) : node;
}

static uint32_t node_of(const best_source *self, uint32_t state, int64_t *total) {
    const uint32_t *key = self->total ? intern_words(&self->states, state) : NULL;
    *total = key ? (int64_t)((uint64_t)key[2] << 32 | key[1]) : 0;
    return key ? key[0] : state;
}

static bool leave_best(trellis_source *unrolled, size_t layer, uint32_t state, transitions *out) {
    best_source *self = (best_source *)unrolled;
    const trellis *part = &self->part;
    bool held = (self->whole && layer >= self->kept_from) || layer / self->spacing == self->in_hand;
    if (!held && !take_stretch(self, layer / self->spacing, &(size_t){0}))
        return false;
    int64_t total;
    size_t own = node_of(self, state, &total), node = first_node(self, layer) + own;
    int128 best = plateau_at(self->layers + layer, own, total)->score;
    self->found.count = self->prices.count = 0;
    for (size_t k = part->starts.at[node]; k < part->starts.at[node + 1]; k++) {
        branch next = part->branches.at[k];
        branch_terms terms = part->terms.at[k];
        uint32_t target = next.to - (uint32_t)first_node(self, layer + 1);
        if (add_score(plateau_at(self->layers + layer + 1, target, total + terms.gain)->score,
                      score_of(self, terms)) != best)
            continue;
        uint32_t to = state_of(self, target, total + terms.gain);
        for (uint32_t passed = 0; passed < next.run; passed++)
            if (to == NO_ID ||
                !LIST_PUSH(unrolled->ctx, &self->found, (transition){state, to, next.first + passed, 0}) ||
                !LIST_PUSH(unrolled->ctx, &self->prices, terms.price))
                return false;
    }
    *out = (transitions){self->found.at, self->found.count, self->prices.at};
    return true;
}

static bool enter_best(trellis_source *unrolled, size_t layer, uint32_t state, bool *open) {
    const best_source *self = (best_source *)unrolled;
    if (layer == 0)
        *open = self->layers[0].nodes && plateau_at(self->layers, 0, 0)->score != NO_WAY;
    if (layer < unrolled->steps)
        return true;
    uint32_t final = self->boundaries.at[self->boundaries.count - 1].at[node_of(self, state, &(int64_t){0})];
    return !diagram_faulty(self->cells->states, final) || diagram_fail(self->cells->states, final);
}

static size_t place_best(const trellis_source *unrolled, size_t step) {
    const trellis_source *inner = &((const best_source *)unrolled)->cells->source;
    return inner->place(inner, step);
}

best_source *best_source_new(cell_source *cells, bool minimizes, size_t allowance) {
    ways_context *ctx = cells->source.ctx;
    size_t steps = cells->source.steps;
    assert(steps > 0 && cells->source.priced && !cells->source.merged);
    best_source *self = memory_new(ctx, 1, sizeof *self);
    if (!self)
        return NULL;
    *self = (best_source){
        .base = {.ctx = ctx, .steps = steps, .leave = leave_best, .enter = enter_best, .place = place_best},
        .cells = cells,
        .total = machine_tally(cells->compiled),
        .sign = minimizes ? -1 : 1,
        .spacing = (size_t)ceil(sqrt((double)steps)),
        .part = {.source = &cells->source, .phase = "finding the best"},
        .whole = true,
        .layers = memory_new(ctx, steps + 1, sizeof *self->layers),
        .kept_from = steps};
    if (self->layers && state_of(self, 0, 0) == 0 && find_nodes(self, allowance / 2) &&
        find_scores(self, allowance / 2))
        return self;
    best_source_free(self);
    return NULL;
}

void best_source_free(best_source *self) {
    if (!self)
        return;
    ways_context *ctx = self->base.ctx;
    for (size_t layer = 0; self->layers && layer <= self->base.steps; layer++)
        memory_free(ctx, self->layers[layer].starts);
    boundaries_free(ctx, &self->boundaries);
    trellis_free(&self->part);
    intern_free(ctx, &self->states);
    LIST_FREE(ctx, &self->layer, &self->best, &self->merged, &self->starts);
    LIST_FREE(ctx, &self->found, &self->prices);
    MEMORY_FREE_ALL(ctx, self->layers, self);
}

trellis_source *best_source_unrolled(best_source *self) {
    return &self->base;
}
