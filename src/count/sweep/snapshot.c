/* A snapshot is the machine's archive, then the layer: its sizes, its states, their totals and their amounts.
 * Under a measure with prices, what scales the amounts comes last. */
#include "count/sweep/snapshot.h"

#include "compile/machine/archive.h"

/* Raise it when the bytes, or the meaning of a term, change. */
enum { SNAPSHOT_VERSION = 1 };

typedef struct {
    size_t states, words, numbers, stride, used;
} layer_sizes;

static size_t doubts_kept(const sweeper *run) {
    return run->measure.kind == MEASURE_WEIGHT_FLOAT ? run->amount.states : 0;
}

static bool write_scale(const sweeper *run, word_list *out) {
    const amounts *layer = &run->amount;
    return record_write(run->ctx, out, &layer->scale, sizeof layer->scale) &&
           record_write(run->ctx, out, layer->doubts.at, doubts_kept(run) * sizeof(doubt)) &&
           record_write(run->ctx, out, layer->denominator.at, layer->denominator.count * sizeof(uint64_t));
}

static bool read_scale(sweeper *run, record rest) {
    amounts *layer = &run->amount;
    record limbs;
    return record_copy(&rest, &layer->scale, sizeof layer->scale) &&
           LIST_RESERVE(run->ctx, &layer->doubts, doubts_kept(run)) &&
           record_copy(&rest, layer->doubts.at, doubts_kept(run) * sizeof(doubt)) &&
           record_read(&rest, &limbs) &&
           LIST_APPEND(run->ctx, &layer->denominator, limbs.at, limbs.count / 2);
}

bool sweep_save(sweeper *run) {
    ways_context *ctx = run->ctx;
    const amounts *layer = &run->amount;
    layer_sizes sizes = {sweep_size(run), machine_words(run->compiled), layer->numbers, layer->stride,
                         layer->used};
    size_t extents = run->measure.tallied ? sizes.states * sizeof(extent) : 0,
           limbs = sizes.numbers * sizes.stride * sizeof(uint64_t);
    size_t bytes = archive_size(run->compiled) + sizes.states * (sizes.words + 1) * sizeof(uint64_t) +
                   extents + limbs + doubts_kept(run) * sizeof(doubt);
    if (bytes > memory_available(ctx) / 3 * 2)
        return true;
    word_list out = {0};
    bool ok = LIST_RESERVE(ctx, &out, bytes / sizeof(uint32_t)) && archive_write(run->compiled, &out) &&
              record_write(ctx, &out, &sizes, sizeof sizes) &&
              record_write(ctx, &out, layer->extents.at, extents) &&
              record_write(ctx, &out, layer->limbs.at, limbs);
    for (size_t k = 0, words; ok && k < sizes.states; k++) {
        const uint64_t *state = sweep_state(run, k, &words);
        ok = record_write(ctx, &out, state, words * sizeof *state);
    }
    int64_t cells = run->next.line * machine_order(run->compiled)->width + run->next.offset;
    ok = ok && (!run->measure.rates || write_scale(run, &out)) &&
         run->ledger->save_snapshot(run->ledger, run->measure.modulus, run->fingerprint, cells, out.at,
                                    out.count * sizeof *out.at);
    LIST_FREE(ctx, &out);
    return ok;
}

static bool read_layer(sweeper *run, record rest) {
    ways_context *ctx = run->ctx;
    amounts *layer = &run->amount;
    layer_sizes sizes = {0};
    bool ok =
        archive_read(run->compiled, &rest) && record_copy(&rest, &sizes, sizeof sizes) &&
        sizes.words == machine_words(run->compiled) &&
        LIST_RESERVE(ctx, &layer->extents, run->measure.tallied ? sizes.states : 0) &&
        LIST_RESERVE(ctx, &layer->limbs, sizes.numbers * sizes.stride) &&
        LIST_RESERVE(ctx, &run->waiting, sizes.words) &&
        record_copy(&rest, layer->extents.at, run->measure.tallied ? sizes.states * sizeof(extent) : 0) &&
        record_copy(&rest, layer->limbs.at, sizes.numbers * sizes.stride * sizeof(uint64_t));
    layer->states = sizes.states;
    layer->numbers = sizes.numbers;
    layer->stride = sizes.stride;
    layer->used = sizes.used;
    state_set_clear(ctx, &run->packed);
    for (size_t k = 0; ok && k < sizes.states; k++) {
        record state;
        ok = record_read(&rest, &state) && state.count <= 2 * sizes.words &&
             state_set_add(ctx, &run->packed,
                           memcpy(run->waiting.at, state.at, state.count * sizeof *state.at),
                           state.count / 2) == k;
    }
    return ok && (!run->measure.rates || read_scale(run, rest));
}

bool sweep_resume(sweeper *run, ledger *book) {
    if (!book)
        return true;
    run->ledger = book;
    run->fingerprint = hash_mix(archive_fingerprint(run->compiled), SNAPSHOT_VERSION);
    if (run->measure.rates)
        run->fingerprint = hash_mix(run->fingerprint, 2 * run->measure.kind + run->measure.forks_sums);
    int64_t cells, width = machine_order(run->compiled)->width;
    size_t size = SIZE_MAX;
    if (!book->load_snapshot(book, run->measure.modulus, run->fingerprint, &cells, NULL, &size) || cells < 0)
        return context_ok(run->ctx);
    uint32_t *words = memory_new(run->ctx, size, 1);
    bool ok =
        words && book->load_snapshot(book, run->measure.modulus, run->fingerprint, &cells, words, &size);
    if (ok && cells >= 0) {
        run->next = (position){cells / width, cells % width};
        ok = read_layer(run, (record){words, size / sizeof *words}) ||
             fail_with(run->ctx, WAYS_INVALID,
                       "the saved sweep does not belong to this count\nremove the checkpoint's .sweep file");
    }
    memory_free(run->ctx, words);
    return ok;
}
