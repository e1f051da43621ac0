#include "trellis/listing.h"

enum { TRIES_BETWEEN_POLLS = 1 << 12, GROUP = 64 };

/* Returns the length of the key of the node's group. The high words are left out if both are 0. */
static size_t group_key(listing_node node, uint32_t key[4]) {
    uint64_t group = node.state / GROUP;
    key[0] = (uint32_t)node.layer;
    key[1] = (uint32_t)group;
    key[2] = (uint32_t)(node.layer >> 32);
    key[3] = (uint32_t)(group >> 32);
    return key[2] | key[3] ? 4 : 2;
}

inline bool listing_is_dead_end(const listing *self, listing_node node) {
    if (!self->has_dead_ends[node.layer % LISTING_FILTER_SIZE])
        return false;
    uint32_t key[4], group = intern_find(&self->groups, key, group_key(node, key));
    return group != NO_ID && self->dead_ends.at[group] >> node.state % GROUP & 1;
}

static bool go_back(listing *self) {
    listing_node left = self->retreat(self);
    if (--self->depth < self->fruitful) {
        self->fruitful = self->depth;
        return true;
    }
    uint32_t key[4], group = intern_add(self->ctx, &self->groups, key, group_key(left, key));
    if (group == NO_ID || (group == self->dead_ends.count && !LIST_PUSH(self->ctx, &self->dead_ends, 0)))
        return false;
    self->dead_ends.at[group] |= UINT64_C(1) << left.state % GROUP;
    self->has_dead_ends[left.layer % LISTING_FILTER_SIZE] = true;
    return true;
}

bool listing_try(listing *self, size_t choices, bool *found, bool *paused) {
    choice_result result;
    *found = false;
    do {
        *paused = !choices--;
        if (*paused)
            return true;
        if (++self->tries >= TRIES_BETWEEN_POLLS) {
            self->tries = 0;
            if (!context_poll(self->ctx, self->phase, -1))
                return false;
        }
        if (!self->advance(self, &result))
            return false;
        if (result == CHOICE_NONE_LEFT && !self->depth)
            break;
        if (result == CHOICE_NONE_LEFT && !go_back(self))
            return false;
        self->depth += result == CHOICE_ENTERED || result == CHOICE_FINISHED;
    } while (result != CHOICE_FINISHED);
    self->fruitful = self->depth;
    *found = result == CHOICE_FINISHED;
    return true;
}

bool listing_next(listing *self, bool *found) {
    bool paused;
    return listing_try(self, SIZE_MAX, found, &paused);
}

void listing_close(listing *self) {
    intern_free(self->ctx, &self->groups);
    LIST_FREE(self->ctx, &self->dead_ends);
}

/* The node of the stack in one layer. */
typedef struct listing_level {
    uint32_t state;
    uint32_t tried; /* how many of its transitions */
    uint32_t place; /* of its label */
} listing_level;

static inline bool try_state(layered_listing *self, uint32_t state, choice_result *result) {
    size_t layer = self->base.depth;
    bool open = !listing_is_dead_end(&self->base, (listing_node){layer, state});
    if (open && !self->source->enter(self->source, layer, state, &open))
        return false;
    self->levels[layer].state = state;
    self->levels[layer].tried = 0;
    if (open)
        *result = layer == self->source->steps ? CHOICE_FINISHED : CHOICE_ENTERED;
    return true;
}

static bool advance_layer(listing *base, choice_result *result) {
    layered_listing *self = (layered_listing *)base;
    *result = CHOICE_NONE_LEFT;
    if (!self->begun) {
        self->begun = true;
        return try_state(self, 0, result);
    }
    if (!base->depth || base->depth > self->source->steps)
        return true;
    listing_level *top = &self->levels[base->depth - 1];
    transitions out;
    if (!self->source->leave(self->source, base->depth - 1, top->state, &out))
        return false;
    for (; *result == CHOICE_NONE_LEFT && top->tried < out.count; base->tries++) {
        transition next = out.at[top->tried++];
        self->labels[top->place] = next.label;
        if (!try_state(self, next.to, result))
            return false;
    }
    return true;
}

static listing_node retreat_layer(listing *base) {
    return (listing_node){base->depth - 1, ((layered_listing *)base)->levels[base->depth - 1].state};
}

bool layered_listing_open(trellis_source *unrolled, layered_listing *self) {
    *self = (layered_listing){.base = {.ctx = unrolled->ctx,
                                       .phase = "listing",
                                       .advance = advance_layer,
                                       .retreat = retreat_layer},
                              .source = unrolled,
                              .levels = memory_new(unrolled->ctx, unrolled->steps + 1, sizeof *self->levels),
                              .labels = memory_new(unrolled->ctx, unrolled->steps, sizeof *self->labels)};
    for (size_t step = 0; self->levels && step < unrolled->steps; step++)
        self->levels[step].place = (uint32_t)unrolled->place(unrolled, step);
    return self->levels && self->labels;
}

void layered_listing_close(layered_listing *self) {
    MEMORY_FREE_ALL(self->base.ctx, self->levels, self->labels);
    listing_close(&self->base);
}
