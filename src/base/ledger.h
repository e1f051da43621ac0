/* A ledger is where a long count keeps its finished parts, and how processes share the parts out. The methods
 * see only this; files and MPI are behind it (checkpoint/journal.h). No worker thread may call it. */
#pragma once

#include "base/context.h"

/* Works out residue number `index`. */
typedef bool residue_work(void *job, size_t index, uint64_t *residue);

typedef struct ledger ledger;
struct ledger {
    /* Fills residues[k] with the current question's answer modulo moduli[k]: from the record, from another
     * process, or by calling `work`. Every process makes the same call. */
    bool (*residues)(ledger *self, const uint64_t *moduli, size_t count, residue_work *work, void *job,
                     uint64_t *residues);
    /* Whether it is time to save a sweep that is under way. */
    bool (*snapshot_due)(ledger *self);
    /* `fingerprint` is a hash of all that the bytes' meaning depends on; `position` is how far the sweep is.
     */
    bool (*save_snapshot)(ledger *self, uint64_t modulus, uint64_t fingerprint, int64_t position,
                          const void *bytes, size_t size);
    /* Sets *position to -1 if no sound snapshot has this modulus and fingerprint, and at most *size bytes;
     * `bytes` may then hold anything. Otherwise sets *size. With bytes == NULL it only tells the position and
     * size.
     */
    bool (*load_snapshot)(ledger *self, uint64_t modulus, uint64_t fingerprint, int64_t *position,
                          void *bytes, size_t *size);
    /* Which sum over the outcomes is under way, as an average takes two. Residues and snapshots are filed
     * under it. It is 0 for the number of outcomes. */
    uint64_t pass;
};
