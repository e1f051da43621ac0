#include "checkpoint/checkpoint.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A sync takes milliseconds, so this bounds both the time spent on them and the work that a kill can lose. */
static const double BATCH_SECONDS = 0.25;

struct checkpoint {
    ways_context *ctx;
    const char *name;
    uint64_t model;
    int folder;
    answer_table known;
    text unsaved;
    double last_flush;
};

typedef struct {
    char text[64], unfinished[72];
} file_name;

/* A file of answers is named by its checksum, and a snapshot by its question and modulus. */
static file_name name_of(const checkpoint_header *header) {
    file_name name;
    if (header->kind == KIND_ANSWERS)
        snprintf(name.text, sizeof name.text, "%016" PRIx64 ".answers", header->body_checksum);
    else
        snprintf(name.text, sizeof name.text, "%016" PRIx64 "-%" PRIu64 ".sweep", header->question,
                 header->modulus);
    snprintf(name.unfinished, sizeof name.unfinished, "%s.part", name.text);
    return name;
}

static bool fail_on_file(const checkpoint *store, const char *verb, const char *name) {
    return fail_with(store->ctx, WAYS_IO,
                     "cannot %s the checkpoint %s/%s: %s\nwhat was saved before is kept; mend this, and run "
                     "the same command again",
                     verb, store->name, name, strerror(errno));
}

/* NULL, with errno set, on failure. */
static FILE *open_file(const checkpoint *store, const char *name, int flags) {
    int descriptor = openat(store->folder, name, flags | O_CLOEXEC, 0666);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, flags & O_WRONLY ? "w" : "r");
    if (descriptor >= 0 && !file)
        close(descriptor);
    return file;
}

/* The header needs only its kind, the body's size, and what belongs to a snapshot. */
static bool write_file(checkpoint *store, checkpoint_header header, const void *body) {
    char head[HEADER_BYTES];
    header.version = CHECKPOINT_VERSION;
    header.model = store->model;
    header.body_checksum = checksum_add(0, body, header.body_size);
    header_write(&header, head);
    file_name name = name_of(&header);
    FILE *file = open_file(store, name.unfinished, O_WRONLY | O_CREAT | O_TRUNC);
    bool done = file && fwrite(head, 1, sizeof head, file) == sizeof head &&
                fwrite(body, 1, header.body_size, file) == header.body_size && fflush(file) == 0 &&
                fsync(fileno(file)) == 0;
    done = file && fclose(file) == 0 && done;
    /* Another process may have written the same file at the same moment, and renamed it first. */
    if (done &&
        (renameat(store->folder, name.unfinished, store->folder, name.text) == 0 || errno == ENOENT) &&
        (fsync(store->folder) == 0 || errno == EINVAL))
        return true;
    fail_on_file(store, "write", name.text);
    unlinkat(store->folder, name.unfinished, 0);
    return false;
}

typedef struct {
    const char *name;
    FILE *file; /* NULL if it has gone */
    bool sound; /* as far as it has been read */
    checkpoint_header header;
} saved_file;

/* A file that is too short is not a failure, but is unsound. Gives whether it is sound. */
static bool saved_read(const checkpoint *store, saved_file *saved, void *bytes, size_t size) {
    saved->sound = fread(bytes, 1, size, saved->file) == size;
    return ferror(saved->file) ? fail_on_file(store, "read", saved->name) : saved->sound;
}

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

/* Gives whether it is there, with a sound header and size. Close it in any case. */
static bool saved_open(const checkpoint *store, const char *name, saved_file *saved) {
    char head[HEADER_BYTES];
    struct stat facts;
    *saved = (saved_file){.name = name, .file = open_file(store, name, O_RDONLY | O_NONBLOCK)};
    if (!saved->file || fstat(fileno(saved->file), &facts) != 0)
        return errno != ENOENT && fail_on_file(store, "read", name);
    saved->sound = saved_read(store, saved, head, sizeof head) && header_read(head, &saved->header) &&
                   check_owner(store, saved) &&
                   saved->header.body_size == (size_t)facts.st_size - HEADER_BYTES;
    return saved->sound;
}

/* A damaged file that has already gone has been reported by another member. */
static bool saved_close(const checkpoint *store, const saved_file *saved, bool discards) {
    if (saved->file)
        fclose(saved->file);
    if (discards && saved->file && !saved->sound && context_ok(store->ctx) &&
        (unlinkat(store->folder, saved->name, 0) == 0 || errno != ENOENT))
        warn_at(store->ctx, (span){0}, "the checkpoint %s/%s is damaged, so its work will be done again",
                store->name, saved->name);
    return context_ok(store->ctx);
}

static void load_answers(checkpoint *store, saved_file *saved) {
    size_t size = HEADER_BYTES + saved->header.body_size;
    char *bytes = memory_new(store->ctx, size, 1);
    if (bytes && fseek(saved->file, 0, SEEK_SET) == 0 && saved_read(store, saved, bytes, size))
        checkpoint_parse(store->ctx, bytes, size, &store->known, &saved->sound);
    memory_free(store->ctx, bytes);
}

/* The first visit only checks whose the files are. */
static bool visit_files(checkpoint *store, bool loads) {
    DIR *listing = opendir(store->name);
    if (!listing)
        return fail_on_file(store, "read", ".");
    for (struct dirent *entry; context_ok(store->ctx) && (entry = readdir(listing));) {
        saved_file saved;
        bool answers = fnmatch("?*.answers", entry->d_name, 0) == 0;
        if (!answers && fnmatch("?*.sweep", entry->d_name, 0) != 0)
            continue;
        if (saved_open(store, entry->d_name, &saved) && answers && loads)
            load_answers(store, &saved);
        saved_close(store, &saved, loads);
    }
    closedir(listing);
    return context_ok(store->ctx);
}

/* With its parents. Any failure shows when the folder is opened. A new folder outlasts a power cut only once
 * its parent is synced. */
static void make_folder(const char *name) {
    char path[PATH_MAX];
    for (size_t end = 1; name[end - 1] && end + sizeof "/.." <= sizeof path; end++) {
        memcpy(path, name, end);
        path[end] = '\0';
        if ((name[end] && name[end] != '/') || mkdir(path, 0777) != 0)
            continue;
        memcpy(path + end, "/..", sizeof "/..");
        int parent = open(path, O_RDONLY | O_CLOEXEC);
        if (parent >= 0) {
            fsync(parent);
            close(parent);
        }
    }
}

checkpoint *checkpoint_open(ways_context *ctx, const char *folder, uint64_t model_fingerprint) {
    checkpoint *store = memory_new(ctx, 1, sizeof *store);
    if (!store)
        return NULL;
    make_folder(folder);
    *store = (checkpoint){ctx, folder, model_fingerprint, .unsaved = {.ctx = ctx}};
    store->folder = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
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
    bool done = write_file(store, header, store->unsaved.at);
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
                                key.modulus,
                                key.fingerprint,
                                (uint64_t)position,
                                size};
    return checkpoint_flush(store) && write_file(store, header, bytes);
}

bool checkpoint_load_snapshot(checkpoint *store, snapshot_key key, int64_t *position, void *bytes,
                              size_t *size) {
    file_name name = name_of(&(checkpoint_header){.question = key.question, .modulus = key.modulus});
    saved_file saved;
    const checkpoint_header *header = &saved.header;
    bool found = saved_open(store, name.text, &saved) && header->kind == KIND_SNAPSHOT &&
                 header->question == key.question && header->modulus == key.modulus &&
                 header->fingerprint == key.fingerprint && header->position <= INT64_MAX &&
                 header->body_size <= *size;
    if (found && bytes)
        found = saved.sound = saved_read(store, &saved, bytes, header->body_size) &&
                              checksum_add(0, bytes, header->body_size) == header->body_checksum;
    *position = found ? (int64_t)header->position : -1;
    *size = found ? header->body_size : *size;
    return saved_close(store, &saved, true);
}

void checkpoint_drop_snapshot(checkpoint *store, uint64_t question, uint64_t modulus) {
    file_name name = name_of(&(checkpoint_header){.question = question, .modulus = modulus});
    unlinkat(store->folder, name.text, 0);
    unlinkat(store->folder, name.unfinished, 0);
}
