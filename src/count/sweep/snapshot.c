#include "count/sweep/snapshot.h"

#include "compile/machine/archive.h"
#include "count/saving/layer.h"

/* Raise it when the bytes, or the meaning of a term, change. */
enum { SNAPSHOT_VERSION = 1 };

static snapshot_saver saver_of(const sweeper *run) {
    return (snapshot_saver){run->ctx, run->ledger, run->measure.modulus, .fingerprint = run->fingerprint};
}

static machine_layer layer_of(sweeper *run) {
    return (machine_layer){run->ctx,     run->compiled, &run->measure,
                           &run->amount, &run->packed,  run->numbered ? run->states : NULL,
                           &run->live};
}

bool sweep_save(sweeper *run) {
    snapshot_saver saver = saver_of(run);
    int64_t cells = run->next.line * machine_order(run->compiled)->width + run->next.offset;
    return machine_layer_save(&saver, cells, layer_of(run));
}

bool sweep_resume(sweeper *run, ledger *book) {
    if (!book)
        return true;
    run->ledger = book;
    run->fingerprint = hash_mix(archive_fingerprint(run->compiled), SNAPSHOT_VERSION);
    if (run->measure.rates)
        run->fingerprint = hash_mix(run->fingerprint, 2 * run->measure.kind + run->measure.forks_sums);
    snapshot_saver saver = saver_of(run);
    int64_t width = machine_order(run->compiled)->width;
    bool ok = machine_layer_resume(&saver, layer_of(run));
    run->next = (position){saver.position / width, saver.position % width};
    return ok;
}
