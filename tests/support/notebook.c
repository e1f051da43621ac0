#include "support/notebook.h"

#include "support/testing.h"

#include <string.h>

static bool work_each(ledger *self, const uint64_t *moduli, size_t count, residue_work *work, void *job,
                      uint64_t *residues) {
    (void)self, (void)moduli;
    assert_int_equal(count, 1);
    return work(job, 0, residues);
}

/* For a count whose bound alone is saved. */
static bool work_unsaved(ledger *self, const uint64_t *moduli, size_t count, residue_work *work, void *job,
                         uint64_t *residues) {
    ((notebook *)self)->primes = count;
    (void)moduli;
    for (size_t k = 0; k < count; k++)
        if (!work(job, k, &residues[k]))
            return false;
    return true;
}

static bool always_due(ledger *self) {
    return !((notebook *)self)->primes;
}

static bool save_and_stop(ledger *self, uint64_t modulus, uint64_t layout, int64_t reached, const void *bytes,
                          size_t size) {
    notebook *notes = (notebook *)self;
    assert_true(size <= sizeof notes->bytes && (reached > notes->position || layout != notes->layout));
    assert_true(++notes->stops < 1000);
    notes->modulus = modulus, notes->layout = layout, notes->position = reached, notes->size = size;
    memcpy(notes->bytes, bytes, size);
    context_record(notes->ctx, WAYS_CANCELLED, "stopped");
    return false;
}

static bool load_saved(ledger *self, uint64_t modulus, uint64_t layout, int64_t *reached, void *bytes,
                       size_t *size) {
    notebook *notes = (notebook *)self;
    bool found = notes->modulus == modulus && notes->layout == layout && notes->size <= *size;
    memset(bytes, 0x55, *size);
    *reached = found ? notes->position : -1;
    if (found)
        memcpy(bytes, notes->bytes, *size = notes->size);
    return true;
}

void notebook_open(ways_context *ctx, notebook *notes, bool only_bound) {
    *notes = (notebook){{only_bound ? work_unsaved : work_each, always_due, save_and_stop, load_saved, 0},
                        .ctx = ctx};
}
