#include "trellis/ranking.h"

#include <math.h>

static size_t values_bytes(const node_values *values) {
    return (values->words.count + values->limbs.count + 1) * sizeof(uint64_t);
}

static const node_values *later_than(const ranking *self, size_t stretch) {
    return stretch + 1 < self->kept.count ? &self->kept.at[stretch + 1].values : NULL;
}

bool ranking_count(ways_context *ctx, ranking *self, size_t stretches, size_t allowance) {
    self->values.ctx = ctx;
    mpz_init(self->total);
    if (!LIST_RESERVE(ctx, &self->kept, stretches))
        return false;
    self->kept.count = stretches;
    for (size_t stretch = stretches, bytes = 0; stretch--;) {
        kept_stretch *kept = &self->kept.at[stretch];
        kept->values.ctx = ctx;
        if (!self->add_up(self, stretch, later_than(self, stretch), NULL))
            return false;
        node_values *own = &self->values;
        kept->whole = self->first_nodes == SIZE_MAX || bytes + values_bytes(own) <= allowance;
        size_t nodes = kept->whole ? own->words.count : self->first_nodes;
        if (self->first_nodes == SIZE_MAX)
            SWAP(kept->values, *own);
        else if (!values_reset(&kept->values, nodes) || !values_copy(&kept->values, 0, own, 0, nodes))
            return false;
        bytes += values_bytes(&kept->values);
    }
    return true;
}

void ranking_close(ranking *self) {
    if (!self->values.ctx)
        return;
    for (size_t k = 0; k < self->kept.count; k++)
        values_free(&self->kept.at[k].values);
    LIST_FREE(self->values.ctx, &self->kept);
    values_free(&self->values);
    mpz_clear(self->total);
}

bool ranking_descend(ranking *self, descent_batch *batch) {
    for (size_t stretch = 0; stretch < self->kept.count && batch->finished < batch->count; stretch++) {
        const kept_stretch *kept = &self->kept.at[stretch];
        if ((!kept->whole && !self->add_up(self, stretch, later_than(self, stretch), batch)) ||
            !self->descend(self, stretch, kept->whole ? &kept->values : &self->values, batch))
            return false;
    }
    return true;
}

/* The stretch then holds only what the batch can reach, so on a wide board it is tiny. */
static bool begin_at_descents(layered_ranking *self, size_t stretch, descent_batch *batch) {
    trellis *part = &self->part;
    uint32_t *states = memory_new(part->source->ctx, batch->count, sizeof *states);
    size_t count = 0;
    for (const descent *one = batch->at; states && one < LIST_END(batch); one++)
        if (one->node != NO_ID)
            states[count++] = stretch ? part->states.at[one->node] : 0;
    bool done = states && trellis_begin(part, stretch * self->spacing, states, count);
    for (descent *one = batch->at + batch->count; done && one-- > batch->at;)
        if (one->node != NO_ID)
            one->node = trellis_find(part, states[--count]);
    memory_free(part->source->ctx, states);
    return done;
}

static bool add_up_layers(ranking *base, size_t stretch, const node_values *later, descent_batch *batch) {
    layered_ranking *self = (layered_ranking *)base;
    trellis *part = &self->part;
    bool whole = self->spacing == SIZE_MAX; /* it is still as it was when its states were found */
    part->backwards = !batch;
    part->phase = !batch ? "counting" : batch->ranks ? "ranking" : "unranking";
    bool done = whole || (batch ? begin_at_descents(self, stretch, batch)
                                : trellis_begin_stretch(part, &self->boundaries, self->spacing, stretch));
    while (done && trellis_last_layer(part) < MIN((stretch + 1) * self->spacing, part->source->steps))
        done = trellis_extend(part);
    done = done && values_reset(&base->values, part->states.count);
    for (size_t node = trellis_followed(part); done && !later && node < part->states.count; node++)
        base->values.words.at[node] = 1;
    for (size_t k = 0; done && later && k < later->words.count; k++) {
        uint32_t node = trellis_find(part, self->boundaries.at[stretch + 1].at[k]);
        done = node == NO_ID || values_copy(&base->values, node, later, k, 1);
    }
    if (!done || !trellis_add_up(part, &base->values))
        return false;
    mpz_t view;
    base->first_nodes = whole ? SIZE_MAX : trellis_first_node(part, 1);
    if (!batch && !stretch && part->states.count)
        mpz_set(base->total, natural_view(values_at(&base->values, 0), view));
    return true;
}

static bool descend_layers(ranking *base, size_t stretch, const node_values *values, descent_batch *batch) {
    (void)stretch;
    trellis *part = &((layered_ranking *)base)->part;
    part->phase = batch->ranks ? "ranking" : "unranking";
    return trellis_descend(part, values, batch);
}

bool layered_ranking_open(trellis_source *unrolled, size_t allowance, layered_ranking *self) {
    enum {
        BYTES_FOR_A_NODE = 2 * sizeof(uint32_t) + 3 * sizeof(uint64_t) / 2
    }; /* with half a limb's rounding */
    *self = (layered_ranking){.base = {.add_up = add_up_layers, .descend = descend_layers},
                              .part = {.source = unrolled, .phase = "finding states"},
                              .spacing = (size_t)ceil(sqrt((double)unrolled->steps))};
    trellis *part = &self->part;
    double count_bits = 0; /* a step lengthens all earlier counts by at most the logarithm of its choices */
    bool whole = true, done = trellis_begin(part, 0, &(uint32_t){0}, 1);
    for (size_t step = 0; done && step < unrolled->steps; step++) {
        if (step % self->spacing == 0)
            done = trellis_add_boundary(part, &self->boundaries) &&
                   (whole ||
                    trellis_begin_stretch(part, &self->boundaries, self->spacing, step / self->spacing));
        done = done && trellis_extend(part);
        count_bits += done ? (double)trellis_followed(part) *
                                 (log2((double)part->most_choices) + (double)part->factor_bits)
                           : 0;
        size_t bytes = part->layers.count * sizeof(uint32_t) + part->states.count * BYTES_FOR_A_NODE +
                       part->branches.count * sizeof(branch) +
                       part->terms.count * (sizeof(branch_terms) + sizeof(uint64_t));
        whole &= count_bits / 8 + (double)bytes <= (double)allowance;
    }
    self->spacing = whole ? SIZE_MAX : self->spacing;
    return done && ranking_count(unrolled->ctx, &self->base, whole ? 1 : self->boundaries.count, 0);
}

void layered_ranking_close(layered_ranking *self) {
    if (!self->part.source)
        return;
    boundaries_free(self->part.source->ctx, &self->boundaries);
    trellis_free(&self->part);
    ranking_close(&self->base);
}
