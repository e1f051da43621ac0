#include "count/saving/layer.h"

#include "compile/machine/archive.h"

#include <assert.h>

enum { STATES_BETWEEN_POLLS = 1 << 16 };

typedef struct {
    size_t states, machine_words, numbers, stride, used;
} layer_sizes;

static size_t extent_count(const machine_layer *layer) {
    return layer->how->tallied ? layer->amount->states : 0;
}

static size_t doubt_count(const machine_layer *layer) {
    return layer->how->kind == MEASURE_WEIGHT_FLOAT ? layer->amount->states : 0;
}

static size_t limb_count(const machine_layer *layer) {
    return layer->amount->numbers * layer->amount->stride;
}

static bool write_scale(const machine_layer *layer, word_list *out) {
    const amounts *amount = layer->amount;
    return record_write(layer->ctx, out, &amount->scale, sizeof amount->scale) &&
           record_write(layer->ctx, out, amount->doubts.at, doubt_count(layer) * sizeof(doubt)) &&
           record_write(layer->ctx, out, amount->denominator.at,
                        amount->denominator.count * sizeof(uint64_t));
}

static bool read_scale(const machine_layer *layer, record rest) {
    amounts *amount = layer->amount;
    record limbs;
    return record_copy(&rest, &amount->scale, sizeof amount->scale) &&
           LIST_RESERVE(layer->ctx, &amount->doubts, doubt_count(layer)) &&
           record_copy(&rest, amount->doubts.at, doubt_count(layer) * sizeof(doubt)) &&
           record_read(&rest, &limbs) &&
           LIST_APPEND(layer->ctx, &amount->denominator, limbs.at, limbs.count / 2);
}

static bool write_layer(void *job, word_list *out) {
    const machine_layer *layer = job;
    const amounts *amount = layer->amount;
    layer_sizes sizes = {amount->states, machine_words(layer->compiled), amount->numbers, amount->stride,
                         amount->used};
    bool ok = archive_write(layer->compiled, out) && record_write(layer->ctx, out, &sizes, sizeof sizes) &&
              record_write(layer->ctx, out, amount->extents.at, extent_count(layer) * sizeof(extent)) &&
              record_write(layer->ctx, out, amount->limbs.at, limb_count(layer) * sizeof(uint64_t));
    for (size_t k = 0; ok && k < amount->states; k++) {
        size_t words = layer->states->words;
        const uint64_t *state = layer->numbered
                                    ? diagram_state(layer->numbered, layer->numbers->at[k], &words)
                                    : state_set_at(layer->states, k);
        ok = record_write(layer->ctx, out, state, words * sizeof *state);
    }
    return ok && (!layer->how->rates || write_scale(layer, out));
}

static bool read_states(const machine_layer *layer, record *rest) {
    LIST(uint64_t) aligned = {0};
    bool ok = true;
    state_set_clear(layer->ctx, layer->states);
    for (size_t k = 0; ok && k < layer->amount->states; k++) {
        record state;
        aligned.count = 0;
        ok = record_read(rest, &state) && LIST_APPEND(layer->ctx, &aligned, state.at, state.count / 2) &&
             state_set_add(layer->ctx, layer->states, aligned.at, aligned.count) == k &&
             (k % STATES_BETWEEN_POLLS || context_poll(layer->ctx, "resuming", -1));
    }
    LIST_FREE(layer->ctx, &aligned);
    return ok;
}

static bool read_layer(void *job, record rest) {
    const machine_layer *layer = job;
    amounts *amount = layer->amount;
    layer_sizes sizes;
    if (!archive_read(layer->compiled, &rest) || !record_copy(&rest, &sizes, sizeof sizes) ||
        sizes.machine_words != machine_words(layer->compiled))
        return false;
    amount->states = sizes.states;
    amount->numbers = sizes.numbers;
    amount->stride = sizes.stride;
    amount->used = sizes.used;
    return LIST_RESERVE(layer->ctx, &amount->extents, extent_count(layer)) &&
           LIST_RESERVE(layer->ctx, &amount->limbs, limb_count(layer)) &&
           record_copy(&rest, amount->extents.at, extent_count(layer) * sizeof(extent)) &&
           record_copy(&rest, amount->limbs.at, limb_count(layer) * sizeof(uint64_t)) &&
           read_states(layer, &rest) && (!layer->how->rates || read_scale(layer, rest));
}

bool machine_layer_save(snapshot_saver *saver, int64_t reached, machine_layer layer) {
    assert(layer.amount->states == (layer.numbered ? layer.numbers->count : layer.states->count));
    size_t words = layer.amount->states * (MAX(layer.states->words, machine_words(layer.compiled)) + 1) +
                   limb_count(&layer) + layer.amount->denominator.count;
    size_t bytes = archive_size(layer.compiled) + words * sizeof(uint64_t) +
                   extent_count(&layer) * sizeof(extent) + doubt_count(&layer) * sizeof(doubt);
    return saver_save(saver, reached, bytes, write_layer, &layer);
}

bool machine_layer_resume(snapshot_saver *saver, machine_layer layer) {
    return saver_resume(saver, read_layer, &layer);
}
