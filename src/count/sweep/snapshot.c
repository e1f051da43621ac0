/* A snapshot is the machine's archive, then the layer: its sizes, its states, their totals and their amounts.
 */
#include "count/sweep/snapshot.h"

#include "compile/machine/archive.h"

/* Raise it when the bytes, or the meaning of a term, change. */
enum { SNAPSHOT_VERSION = 1 };

typedef struct {
    size_t states, words, numbers, stride, used;
} layer_sizes;

bool sweep_save(sweeper *run) {
    ways_context *ctx = run->ctx;
    const amounts *layer = &run->amount;
    layer_sizes sizes = {sweep_size(run), machine_words(run->compiled), layer->numbers, layer->stride,
                         layer->used};
    size_t extents = run->measure.tallied ? sizes.states * sizeof(extent) : 0,
           limbs = sizes.numbers * sizes.stride * sizeof(uint64_t);
    size_t bytes =
        archive_size(run->compiled) + sizes.states * (sizes.words + 1) * sizeof(uint64_t) + extents + limbs;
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
    ok = ok && run->ledger->save_snapshot(run->ledger, run->measure.modulus, run->fingerprint, cells, out.at,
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
    *layer = (amounts){sizes.states, sizes.numbers, sizes.stride, sizes.used, layer->limbs, layer->extents};
    state_set_clear(ctx, &run->packed);
    for (size_t k = 0; ok && k < sizes.states; k++) {
        record state;
        ok = record_read(&rest, &state) && state.count <= 2 * sizes.words &&
             state_set_add(ctx, &run->packed,
                           memcpy(run->waiting.at, state.at, state.count * sizeof *state.at),
                           state.count / 2) == k;
    }
    return ok;
}

bool sweep_resume(sweeper *run, ledger *book) {
    if (!book)
        return true;
    run->ledger = book;
    run->fingerprint = hash_mix(archive_fingerprint(run->compiled), SNAPSHOT_VERSION);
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
