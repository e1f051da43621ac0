#include "checkpoint/format.h"

#include <string.h>

enum { RECORD_HEAD = 3 * WORD_BYTES, CHECKED_BYTES = HEADER_BYTES - WORD_BYTES, KEY_WORDS = 4 };

static const char MAGIC[WORD_BYTES] = {'W', 'A', 'Y', 'S', 'C', 'K', 'P', 'T'};

void header_write(const checkpoint_header *header, char *bytes) {
    const uint64_t words[] = {word_load(MAGIC),  header->version,      header->kind,        header->model,
                              header->question,  header->modulus,      header->fingerprint, header->position,
                              header->body_size, header->body_checksum};
    for (size_t k = 0; k < COUNT_OF(words); k++)
        word_store(bytes + k * WORD_BYTES, words[k]);
    word_store(bytes + CHECKED_BYTES, checksum_add(0, bytes, CHECKED_BYTES));
}

bool header_read(const char *bytes, checkpoint_header *header) {
    uint64_t word[HEADER_BYTES / WORD_BYTES];
    for (size_t k = 0; k < COUNT_OF(word); k++)
        word[k] = word_load(bytes + k * WORD_BYTES);
    *header =
        (checkpoint_header){word[1], word[2], word[3], word[4], word[5], word[6], word[7], word[8], word[9]};
    return word[0] == word_load(MAGIC) && word[10] == checksum_add(0, bytes, CHECKED_BYTES);
}

mpz_srcptr answers_find(const answer_table *known, uint64_t question, uint64_t modulus) {
    uint32_t key[KEY_WORDS]; /* the first bytes of the record */
    word_store(key, question);
    word_store(key + 2, modulus);
    uint32_t id = intern_find(&known->keys, key, KEY_WORDS);
    return id < known->values.count ? known->values.at[id] : NULL;
}

void answers_free(ways_context *ctx, answer_table *known) {
    intern_free(ctx, &known->keys);
    integers_free(ctx, &known->values);
}

bool answer_write(text *body, uint64_t question, uint64_t modulus, const mpz_t answer) {
    size_t size = (mpz_sizeinbase(answer, 2) + 7) / 8;
    if (!LIST_RESERVE(body->ctx, body, body->count + RECORD_HEAD + size))
        return false;
    char *record = body->at + body->count;
    mpz_export(record + RECORD_HEAD, &size, -1, 1, 0, 0, answer);
    word_store(record, question);
    word_store(record + WORD_BYTES, modulus);
    word_store(record + 2 * WORD_BYTES, size);
    body->count += RECORD_HEAD + size;
    return true;
}

/* The size of the record that starts here, or 0 if it runs past the end or is not below its modulus. */
static size_t record_size(const char *record, size_t left) {
    if (left < RECORD_HEAD)
        return 0;
    uint64_t modulus = word_load(record + WORD_BYTES), size = word_load(record + 2 * WORD_BYTES);
    if (size > left - RECORD_HEAD || (modulus && size > WORD_BYTES))
        return 0;
    char residue[WORD_BYTES] = {0};
    memcpy(residue, record + RECORD_HEAD, MIN(size, sizeof residue));
    return !modulus || word_load(residue) < modulus ? RECORD_HEAD + size : 0;
}

static bool add_record(ways_context *ctx, answer_table *known, const char *record, size_t size) {
    uint32_t key[KEY_WORDS];
    memcpy(key, record, sizeof key);
    if (!memory_reserve(ctx, size))
        return false;
    mpz_t answer;
    mpz_init(answer);
    mpz_import(answer, size - RECORD_HEAD, -1, 1, 0, 0, record + RECORD_HEAD);
    uint32_t id = intern_add(ctx, &known->keys, key, KEY_WORDS);
    bool done = id != NO_ID && (id < known->values.count || integers_push(ctx, &known->values, answer));
    mpz_clear(answer);
    memory_release(ctx, size);
    return done;
}

bool checkpoint_parse(ways_context *ctx, const char *bytes, size_t size, answer_table *known, bool *sound) {
    checkpoint_header header;
    *sound = size >= HEADER_BYTES && header_read(bytes, &header) && header.version == CHECKPOINT_VERSION &&
             header.kind == KIND_ANSWERS && header.body_size == size - HEADER_BYTES &&
             header.body_checksum == checksum_add(0, bytes + HEADER_BYTES, header.body_size);
    for (size_t at = HEADER_BYTES, record; *sound && at < size; at += record) {
        record = record_size(bytes + at, size - at);
        *sound = record > 0;
    }
    for (size_t at = HEADER_BYTES, record; *sound && at < size; at += record) {
        record = record_size(bytes + at, size - at);
        if (!add_record(ctx, known, bytes + at, record))
            return false;
    }
    return true;
}
