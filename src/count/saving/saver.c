#include "count/saving/saver.h"

#include "base/message.h"

/* Room for the small parts that a writer does not count, so that the list need not double. */
enum { SPARE_WORDS = 256, SPARE_SHARE = 32 };

bool saver_resume(snapshot_saver *self, snapshot_reader *read, void *job) {
    ledger *book = self->book;
    int64_t reached;
    size_t size = SIZE_MAX;
    if (!book || !book->load_snapshot(book, self->modulus, self->fingerprint, &reached, NULL, &size) ||
        reached < 0)
        return context_ok(self->ctx);
    uint32_t *words = memory_new(self->ctx, size, 1);
    bool ok = words && book->load_snapshot(book, self->modulus, self->fingerprint, &reached, words, &size);
    if (ok && reached >= 0) {
        self->position = reached;
        ok = read(job, (record){words, size / sizeof *words}) ||
             fail_with(self->ctx, WAYS_INVALID,
                       "the saved sweep does not belong to this count\nremove the checkpoint's .sweep file");
    }
    memory_free(self->ctx, words);
    return ok;
}

bool saver_is_due(const snapshot_saver *self, int64_t position) {
    return self->book && position > self->position && self->book->snapshot_due(self->book);
}

bool saver_save(snapshot_saver *self, int64_t position, size_t bytes, snapshot_writer *write, void *job) {
    if (bytes > memory_available(self->ctx) / 3 * 2)
        return true;
    word_list out = {0};
    size_t words = bytes / sizeof *out.at;
    bool ok = LIST_RESERVE(self->ctx, &out, words + words / SPARE_SHARE + SPARE_WORDS) && write(job, &out) &&
              self->book->save_snapshot(self->book, self->modulus, self->fingerprint, position, out.at,
                                        out.count * sizeof *out.at);
    self->position = position;
    LIST_FREE(self->ctx, &out);
    return ok;
}

uint64_t fingerprint_words(uint64_t hash, const uint64_t *words, size_t count) {
    for (size_t k = 0; k < count; k++)
        hash = hash_mix(hash + 1, words[k]);
    return hash;
}
