/* A folder of finished answers and of sweeps under way. A file is written under another name, synced and
 * renamed, and never changed after that, so a kill at any moment leaves each one whole or absent. */
#pragma once

#include "checkpoint/format.h"

typedef struct checkpoint checkpoint;

/* Loads every answer. A damaged file is reported and removed; one from another model or a later version is
 * WAYS_INVALID, and then nothing is touched. The name outlives the checkpoint. */
checkpoint *checkpoint_open(ways_context *ctx, const char *folder, uint64_t model_fingerprint);

/* Flushes, even after a failure, and frees. */
void checkpoint_close(checkpoint *store);

/* Among those that were there when it was opened; NULL if absent. */
mpz_srcptr checkpoint_find(const checkpoint *store, uint64_t question, uint64_t modulus);

/* Answers that come fast share a file: one is written at once only if the last file is some moments old. */
bool checkpoint_add(checkpoint *store, uint64_t question, uint64_t modulus, const mpz_t answer);
bool checkpoint_flush(checkpoint *store);

typedef struct {
    uint64_t question, modulus, fingerprint;
} snapshot_key;

/* As in base/ledger.h. */
bool checkpoint_save_snapshot(checkpoint *store, snapshot_key key, int64_t position, const void *bytes,
                              size_t size);
bool checkpoint_load_snapshot(checkpoint *store, snapshot_key key, int64_t *position, void *bytes,
                              size_t *size);
void checkpoint_drop_snapshot(checkpoint *store, uint64_t question, uint64_t modulus);
