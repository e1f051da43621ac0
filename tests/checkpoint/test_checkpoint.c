/* Checkpoint files: their checksum, damage to any byte, and files that are not ours. */
#include "checkpoint/checkpoint.h"
#include "support/asking.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MODEL = 11, QUESTION = 22, MODULUS = 97, LAYOUT = 33, FILE_ROOM = 512 };

typedef struct {
    char path[1024], bytes[FILE_ROOM];
    size_t size;
} file_copy;

static file_copy only_file(const scratch_folder *folder) {
    file_copy copy;
    glob_t found;
    snprintf(copy.path, sizeof copy.path, "%s/*", folder->path);
    assert_int_equal(glob(copy.path, 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    snprintf(copy.path, sizeof copy.path, "%s", found.gl_pathv[0]);
    globfree(&found);
    FILE *file = fopen(copy.path, "rb");
    assert_non_null(file);
    copy.size = fread(copy.bytes, 1, sizeof copy.bytes, file);
    fclose(file);
    return copy;
}

static void put_back(const file_copy *copy) {
    FILE *file = fopen(copy->path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(copy->bytes, 1, copy->size, file), copy->size);
    fclose(file);
}

/* Number k of twice the size: a changed byte, or a cut. */
static void damage(const file_copy *sound, size_t k) {
    file_copy damaged = *sound;
    if (k < sound->size)
        damaged.bytes[k] ^= 4;
    else
        damaged.size = k - sound->size;
    put_back(&damaged);
}

static void count_warning(void *user, const char *message) {
    assert_non_null(strstr(message, "is damaged"));
    ++*(size_t *)user;
}

static checkpoint *open_store(ways_context *ctx, const scratch_folder *folder) {
    checkpoint *store = checkpoint_open(ctx, folder->path, MODEL);
    assert_done(ctx, store);
    return store;
}

static file_copy save_answer(ways_context *ctx, const scratch_folder *folder) {
    mpz_t answer;
    mpz_init_set_ui(answer, 42);
    checkpoint *store = open_store(ctx, folder);
    assert_done(ctx, checkpoint_add(store, QUESTION, MODULUS, answer));
    checkpoint_close(store);
    mpz_clear(answer);
    return only_file(folder);
}

static void the_checksum_is_crc_64_xz(void **state) {
    (void)state;
    for (size_t cut = 0; cut <= 9; cut++)
        assert_int_equal(checksum_add(checksum_add(0, "123456789", cut), &"123456789"[cut], 9 - cut),
                         0x995DC9BBDF1939FAU);
}

static void a_damaged_answer_is_reported_and_never_used(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    size_t warnings = 0;
    ways_on_warning(ctx, count_warning, &warnings);
    scratch_folder folder = scratch_new();
    file_copy sound = save_answer(ctx, &folder);
    checkpoint *store = open_store(ctx, &folder);
    assert_int_equal(mpz_get_ui(checkpoint_find(store, QUESTION, MODULUS)), 42);
    assert_null(checkpoint_find(store, QUESTION, EXACT));
    assert_null(checkpoint_find(store, QUESTION + 1, MODULUS));
    checkpoint_close(store);
    for (size_t k = 0; k < 2 * sound.size; k++) {
        damage(&sound, k);
        store = open_store(ctx, &folder);
        assert_null(checkpoint_find(store, QUESTION, MODULUS));
        assert_int_equal(warnings, k + 1);
        checkpoint_close(store);
    }
    scratch_remove(&folder);
    context_end(ctx);
}

static int64_t saved_position(ways_context *ctx, checkpoint *store, uint64_t layout, size_t room) {
    char bytes[16] = "";
    int64_t position;
    assert_done(ctx, checkpoint_load_snapshot(store, (snapshot_key){QUESTION, MODULUS, layout}, &position,
                                              bytes, &room));
    assert_true(position < 0 || (room == 7 && strcmp(bytes, "counts") == 0));
    return position;
}

static void a_snapshot_is_used_only_if_sound_and_of_the_same_layout(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    size_t warnings = 0;
    ways_on_warning(ctx, count_warning, &warnings);
    scratch_folder folder = scratch_new();
    checkpoint *store = open_store(ctx, &folder);
    assert_int_equal(saved_position(ctx, store, LAYOUT, 16), -1);
    assert_done(ctx,
                checkpoint_save_snapshot(store, (snapshot_key){QUESTION, MODULUS, LAYOUT}, 5, "counts", 7));
    assert_int_equal(saved_position(ctx, store, LAYOUT + 1, 16), -1);
    assert_int_equal(saved_position(ctx, store, LAYOUT, 6), -1);
    assert_int_equal(saved_position(ctx, store, LAYOUT, 16), 5);
    file_copy sound = only_file(&folder);
    for (size_t k = 0; k < 2 * sound.size; k++) {
        damage(&sound, k);
        assert_int_equal(saved_position(ctx, store, LAYOUT, 16), -1);
        assert_int_equal(warnings, k + 1);
    }
    put_back(&sound);
    checkpoint_drop_snapshot(store, QUESTION, MODULUS);
    assert_int_not_equal(access(sound.path, F_OK), 0);
    checkpoint_close(store);
    scratch_remove(&folder);
    context_end(ctx);
}

static void files_of_others_are_refused_and_left_alone(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    scratch_folder folder = scratch_new();
    file_copy saved = save_answer(ctx, &folder);
    assert_null(checkpoint_open(ctx, folder.path, MODEL + 1));
    assert_failure(ctx, WAYS_INVALID, "belongs to another model");
    checkpoint_header header;
    assert_true(header_read(saved.bytes, &header));
    header.version++;
    header_write(&header, saved.bytes);
    put_back(&saved);
    assert_null(checkpoint_open(ctx, folder.path, MODEL));
    assert_failure(ctx, WAYS_INVALID, "has format 2");
    assert_memory_equal(only_file(&folder).bytes, saved.bytes, saved.size);
    scratch_remove(&folder);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_checksum_is_crc_64_xz),
        cmocka_unit_test(a_damaged_answer_is_reported_and_never_used),
        cmocka_unit_test(a_snapshot_is_used_only_if_sound_and_of_the_same_layout),
        cmocka_unit_test(files_of_others_are_refused_and_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
