#include "checkpoint/checkpoint.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A sync takes milliseconds, so this bounds both the time spent on them and the work that a kill can lose. */
static const double BATCH_SECONDS = 0.25;

static const char ANSWERS_SUFFIX[] = ".answers", SNAPSHOT_SUFFIX[] = ".sweep";

struct checkpoint {
    ways_context *ctx;
    const char *name;
    const checksum_table *table;
    uint64_t model;
    int folder;
    answer_table known;
    text unsaved;
    double last_flush;
};

typedef struct {
    char text[64];
} file_name;

static file_name snapshot_name(uint64_t question, uint64_t modulus) {
    file_name name;
    snprintf(name.text, sizeof name.text, "%016" PRIx64 "-%" PRIu64 "%s", question, modulus, SNAPSHOT_SUFFIX);
    return name;
}

static file_name unfinished_name(file_name name) {
    file_name part;
    snprintf(part.text, sizeof part.text, "%.50s.part", name.text);
    return part;
}

static bool has_suffix(const char *name, const char *suffix) {
    size_t length = strlen(name), tail = strlen(suffix);
    return length > tail && strcmp(name + length - tail, suffix) == 0;
}

static bool fail_on_file(const checkpoint *store, const char *verb, const char *name) {
    return fail_with(store->ctx, WAYS_IO,
                     "cannot %s the checkpoint %s/%s: %s\nwhat was saved before is kept; mend this, and run "
                     "the same command again",
                     verb, store->name, name, strerror(errno));
}

static bool write_all(int file, const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t written = write(file, bytes, size);
        if (written < 0 && errno != EINTR)
            return false;
        bytes += MAX(written, 0);
        size -= (size_t)MAX(written, 0);
    }
    return true;
}

/* A file that is too short is not a failure, but clears *whole. */
static bool read_all(const checkpoint *store, const char *name, int file, char *bytes, size_t size,
                     off_t from, bool *whole) {
    for (ssize_t got = 1; size > 0 && got != 0; size -= (size_t)MAX(got, 0)) {
        got = pread(file, bytes, size, from);
        if (got < 0 && errno != EINTR)
            return fail_on_file(store, "read", name);
        bytes += MAX(got, 0);
        from += MAX(got, 0);
    }
    *whole = size == 0;
    return true;
}

static bool write_file(checkpoint *store, file_name name, checkpoint_header header, const void *body) {
    char head[HEADER_BYTES];
    header.version = CHECKPOINT_VERSION;
    header.model = store->model;
    header_write(store->table, &header, head);
    file_name part = unfinished_name(name);
    int file = openat(store->folder, part.text, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file < 0)
        return fail_on_file(store, "write", name.text);
    bool done =
        (write_all(file, head, sizeof head) && write_all(file, body, header.body_size) && fsync(file) == 0) ||
        fail_on_file(store, "write", name.text);
    done = (close(file) == 0 || fail_on_file(store, "write", name.text)) && done;
    /* Another process may have written the same file at the same moment, and renamed it first. */
    done = done && (renameat(store->folder, part.text, store->folder, name.text) == 0 || errno == ENOENT ||
                    fail_on_file(store, "write", name.text));
    if (!done)
        unlinkat(store->folder, part.text, 0);
    return done && (fsync(store->folder) == 0 || errno == EINVAL || fail_on_file(store, "write", name.text));
}

static void discard_damaged(const checkpoint *store, const char *name) {
    if (unlinkat(store->folder, name, 0) == 0 || errno != ENOENT) /* else another member has reported it */
        warn_at(store->ctx, (span){0}, "the checkpoint %s/%s is damaged, so its work will be done again",
                store->name, name);
}

typedef struct {
    const char *name;
    int file; /* negative if it has gone */
    size_t size;
    bool sound; /* its header is, and its size */
    checkpoint_header header;
} saved_file;

static bool check_owner(const checkpoint *store, const saved_file *saved) {
    if (saved->header.version != CHECKPOINT_VERSION)
        return fail_with(store->ctx, WAYS_INVALID,
                         "the checkpoint %s/%s has format %" PRIu64 ", and this version reads format %d\n"
                         "use the version that wrote it, or another folder",
                         store->name, saved->name, saved->header.version, CHECKPOINT_VERSION);
    return saved->header.model == store->model ||
           fail_with(store->ctx, WAYS_INVALID,
                     "the checkpoint %s/%s belongs to another model\n"
                     "give each model its own folder; any change to its text makes a new model",
                     store->name, saved->name);
}

/* Close it even if it fails. */
static bool saved_open(const checkpoint *store, const char *name, saved_file *saved) {
    char head[HEADER_BYTES];
    struct stat facts;
    *saved =
        (saved_file){.name = name, .file = openat(store->folder, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (saved->file < 0)
        return errno == ENOENT || fail_on_file(store, "read", name);
    if (fstat(saved->file, &facts) != 0)
        return fail_on_file(store, "read", name);
    saved->size = (size_t)facts.st_size;
    if (!read_all(store, name, saved->file, head, sizeof head, 0, &saved->sound))
        return false;
    saved->sound = saved->sound && header_read(store->table, head, &saved->header);
    if (saved->sound && !check_owner(store, saved))
        return false;
    saved->sound = saved->sound && saved->header.body_size == saved->size - HEADER_BYTES;
    return true;
}

static bool saved_close(const checkpoint *store, const saved_file *saved, bool discards) {
    if (saved->file >= 0)
        close(saved->file);
    if (discards && saved->file >= 0 && !saved->sound && context_ok(store->ctx))
        discard_damaged(store, saved->name);
    return context_ok(store->ctx);
}

static void load_answers(checkpoint *store, saved_file *saved) {
    char *bytes = memory_new(store->ctx, saved->size, 1);
    if (bytes && read_all(store, saved->name, saved->file, bytes, saved->size, 0, &saved->sound) &&
        saved->sound)
        checkpoint_parse(store->ctx, store->table, bytes, saved->size, &store->known, &saved->sound);
    memory_free(store->ctx, bytes);
}

/* The first visit only checks whose the files are. */
static bool visit_files(checkpoint *store, bool loads) {
    DIR *listing = opendir(store->name);
    if (!listing)
        return fail_on_file(store, "read", ".");
    for (struct dirent *entry; context_ok(store->ctx) && (entry = readdir(listing));) {
        saved_file saved;
        bool answers = has_suffix(entry->d_name, ANSWERS_SUFFIX);
        if (!answers && !has_suffix(entry->d_name, SNAPSHOT_SUFFIX))
            continue;
        if (saved_open(store, entry->d_name, &saved) && saved.sound && answers && loads)
            load_answers(store, &saved);
        saved_close(store, &saved, loads);
    }
    closedir(listing);
    return context_ok(store->ctx);
}

/* A new folder outlasts a power cut only once its parent is synced. */
static void sync_parent(const char *name) {
    int folder = open(name, O_PATH | O_CLOEXEC), parent = openat(folder, "..", O_RDONLY | O_CLOEXEC);
    if (parent >= 0) {
        fsync(parent);
        close(parent);
    }
    if (folder >= 0)
        close(folder);
}

/* With its parents. Any failure shows when the folder is opened. */
static void make_folder(ways_context *ctx, const char *name) {
    text path = {.ctx = ctx};
    for (const char *at = name; *at && context_ok(ctx); at++) {
        text_bytes(&path, at, 1);
        if ((at[1] == '/' || !at[1]) && mkdir(text_string(&path), 0777) == 0)
            sync_parent(text_string(&path));
    }
    text_free(&path);
}

checkpoint *checkpoint_open(ways_context *ctx, const char *folder, const checksum_table *table,
                            uint64_t model_fingerprint) {
    checkpoint *store = memory_new(ctx, 1, sizeof *store);
    if (!store)
        return NULL;
    make_folder(ctx, folder);
    *store = (checkpoint){ctx,
                          folder,
                          table,
                          model_fingerprint,
                          open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC),
                          .unsaved = {.ctx = ctx}};
    if (store->folder < 0 || access(folder, W_OK) != 0)
        message_fail(ctx, WAYS_IO, (span){0},
                     "cannot keep checkpoints in %s: %s\nname a folder that you can write to", folder,
                     strerror(errno));
    if (context_ok(ctx) && visit_files(store, false) && visit_files(store, true))
        return store;
    checkpoint_close(store);
    return NULL;
}

void checkpoint_close(checkpoint *store) {
    if (!store)
        return;
    checkpoint_flush(store);
    if (store->folder >= 0)
        close(store->folder);
    answers_free(store->ctx, &store->known);
    text_free(&store->unsaved);
    memory_free(store->ctx, store);
}

mpz_srcptr checkpoint_find(const checkpoint *store, uint64_t question, uint64_t modulus) {
    return answers_find(&store->known, question, modulus);
}

bool checkpoint_flush(checkpoint *store) {
    if (!store->unsaved.count)
        return true;
    checkpoint_header header = {.kind = KIND_ANSWERS, .body_size = store->unsaved.count};
    header.body_checksum = checksum_add(store->table, 0, store->unsaved.at, store->unsaved.count);
    file_name name;
    snprintf(name.text, sizeof name.text, "%016" PRIx64 "%s", header.body_checksum, ANSWERS_SUFFIX);
    bool done = write_file(store, name, header, store->unsaved.at);
    text_clear(&store->unsaved);
    store->last_flush = clock_seconds();
    return done;
}

bool checkpoint_add(checkpoint *store, uint64_t question, uint64_t modulus, const mpz_t answer) {
    return answer_write(&store->unsaved, question, modulus, answer) &&
           (clock_seconds() - store->last_flush < BATCH_SECONDS || checkpoint_flush(store));
}

bool checkpoint_save_snapshot(checkpoint *store, snapshot_key key, int64_t position, const void *bytes,
                              size_t size) {
    checkpoint_header header = {.kind = KIND_SNAPSHOT,
                                .question = key.question,
                                .modulus = key.modulus,
                                .fingerprint = key.fingerprint,
                                .position = (uint64_t)position,
                                .body_size = size,
                                .body_checksum = checksum_add(store->table, 0, bytes, size)};
    return checkpoint_flush(store) &&
           write_file(store, snapshot_name(key.question, key.modulus), header, bytes);
}

static bool snapshot_suits(const checkpoint_header *header, snapshot_key key, size_t most) {
    return header->kind == KIND_SNAPSHOT && header->question == key.question &&
           header->modulus == key.modulus && header->fingerprint == key.fingerprint &&
           header->position <= INT64_MAX && header->body_size <= most;
}

bool checkpoint_load_snapshot(checkpoint *store, snapshot_key key, int64_t *position, void *bytes,
                              size_t *size) {
    file_name name = snapshot_name(key.question, key.modulus);
    saved_file saved;
    const checkpoint_header *header = &saved.header;
    bool found = saved_open(store, name.text, &saved) && saved.sound && snapshot_suits(header, key, *size);
    if (found && bytes) {
        found =
            read_all(store, name.text, saved.file, bytes, header->body_size, HEADER_BYTES, &saved.sound) &&
            saved.sound && checksum_add(store->table, 0, bytes, header->body_size) == header->body_checksum;
        saved.sound = found;
    }
    *position = found ? (int64_t)header->position : -1;
    *size = found ? header->body_size : *size;
    return saved_close(store, &saved, true);
}

void checkpoint_drop_snapshot(checkpoint *store, uint64_t question, uint64_t modulus) {
    file_name name = snapshot_name(question, modulus);
    unlinkat(store->folder, name.text, 0);
    unlinkat(store->folder, unfinished_name(name).text, 0);
}
