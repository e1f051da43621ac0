/* Saves a sweep that is under way as one string of words, and takes it up again. The method says what the
 * words are. */
#pragma once

#include "base/ledger.h"
#include "base/table/record.h"

typedef struct {
    ways_context *ctx;
    ledger *book; /* or NULL, and then nothing is saved */
    uint64_t modulus;
    uint64_t fingerprint; /* of all that gives the words their meaning */
    int64_t position;     /* of the last snapshot that was loaded or saved; it starts as 0 */
} snapshot_saver;

typedef bool snapshot_writer(void *job, word_list *out);

/* False, without a failure, if the words are not what the writer appends. They are aligned to 8 bytes. */
typedef bool snapshot_reader(void *job, record rest);

/* If there is a snapshot, it sets the position and then calls the reader. */
bool saver_resume(snapshot_saver *self, snapshot_reader *read, void *job);

/* Whether to save now. No position is saved twice. */
bool saver_is_due(const snapshot_saver *self, int64_t position);

/* The writer appends about so many bytes. If they do not fit in memory, the snapshot is left out. The caller
 * polls afterwards, because a cancellation waits for this. */
bool saver_save(snapshot_saver *self, int64_t position, size_t bytes, snapshot_writer *write, void *job);

/* Mixes the words into a fingerprint. */
#define FINGERPRINT(hash, ...)                                                                               \
    fingerprint_words(hash, (const uint64_t[]){__VA_ARGS__}, COUNT_OF(((const uint64_t[]){__VA_ARGS__})))
uint64_t fingerprint_words(uint64_t hash, const uint64_t *words, size_t count);
