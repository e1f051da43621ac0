/* The built-in models against published values. Those of birthday, collector, dice, dna, independent,
 * knapsack, maze, salesman and trip can be worked out by hand. */
#include "support/asking.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_MODEL = 2048 };

static const struct {
    const char *name, *input, *answer;
} known[] = {
    {"bell", "0", "1"},
    {"bell", "15", "1382958545"},
    {"birthday", "3", "1093/133225"},
    {"chromatic", "3\nIheA@GUAo", "120"},
    {"collector", "2", "11/6"},
    {"colourings", "4", "7812"},
    {"colourings", "6", "101596896"},
    {"connected", "3", "218"},
    {"delannoy", "10", "8097453"},
    {"derangements", "1", "0"},
    {"derangements", "12", "176214841"},
    {"dice", "3 10", "27"},
    {"dimers", "4", "10012"},
    {"dimers", "6", "2989126727"},
    {"dna", "4", "96"},
    {"dna", "5", "640"},
    {"dominating", "3", "291"},
    {"dominating", "5", "10982565"},
    {"dominoes", "7", "0"},
    {"dominoes", "8", "12988816"},
    {"dyck", "0", "1"},
    {"dyck", "30", "3814986502092304"},
    {"edits", "kitten sitting", "3"},
    {"fibonacci", "98", "354224848179261915075"},
    {"gift", "2 2\nBS\nEX", "5"},
    {"guards", "4", "4"},
    {"guards", "7", "9"},
    {"independent", "a b\nb c\nc d\nd e\ne a", "2"},
    {"kings", "4", "314"},
    {"kings", "8", "1355115601"},
    {"knapsack", "3 7\n3 30\n4 50\n5 60", "80"},
    {"knights", "3", "94"},
    {"knights", "5", "55213"},
    {"leaps", "8", "6"},
    {"lunch", "2", "14"},
    {"maze", "3 4\n....\n.#..\n....", "4"},
    {"motzkin", "20", "50852019"},
    {"necklaces", "6", "14"},
    {"necklaces", "12", "352"},
    {"queens", "3", "0"},
    {"queens", "8", "92"},
    {"reliability", "9/10\na b\nb c\nc a", "243/250"},
    {"salesman", "a b 1\nb c 2\nc d 3\nd a 9\na c 4\nb d 5", "13"},
    {"squares", "4", "1234"},
    {"squares", "8", "660647962955"},
    {"streak", "10 3", "65/128"},
    {"sums", "4\n1 2 2 10", "12"},
    {"tours", "4", "6"},
    {"tours", "8", "4638576"},
    {"trip", "a c\na b 2\nb c 3\na c 6", "5"},
    {"wander", "6", "1262816"},
    {"zoo", "4", "41"},
};

static void read_model(const char *name, char written[LONGEST_MODEL]) {
    char path[sizeof WAYS_SOURCE_DIR + 64];
    snprintf(path, sizeof path, "%s/models/%s.ways", WAYS_SOURCE_DIR, name);
    FILE *file = fopen(path, "rb");
    if (!file)
        test_abandon("cannot read %s", path);
    written[fread(written, 1, LONGEST_MODEL - 1, file)] = '\0';
    fclose(file);
}

static void refuse_warning(void *name, const char *message) {
    test_abandon("%s: %s", (const char *)name, message);
}

static void models_give_known_values(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    ctx->on_warning = refuse_warning;
    for (size_t k = 0; k < COUNT_OF(known); k++) {
        char written[LONGEST_MODEL];
        const char *found = NULL;
        asking asked;
        ways_value *answer = NULL;
        read_model(known[k].name, written);
        ctx->warning_user = (void *)known[k].name;
        assert_done(ctx, !asking_open(ctx, &asked, written, NULL, known[k].input) &&
                             !ways_query_set_modulus(asked.query, WAYS_EXACT) &&
                             !ways_answer(asked.query, WAYS_SOLVE, &answer) &&
                             !ways_value_text(answer, &found) && found);
        if (strcmp(found, known[k].answer) != 0)
            test_abandon("%s of %s is %s, not %s", known[k].name, known[k].input, found, known[k].answer);
        ways_value_free(answer);
        asking_close(&asked);
    }
    context_end(ctx);
}

static void check_listed(const char *file_name) {
    char written[LONGEST_MODEL], expected[64];
    for (size_t k = 0; k < COUNT_OF(known); k++) {
        snprintf(expected, sizeof expected, "%s.ways", known[k].name);
        if (strcmp(expected, file_name) != 0)
            continue;
        read_model(known[k].name, written);
        int length = snprintf(expected, sizeof expected, "# %s: ", known[k].name);
        assert_memory_equal(written, expected, (size_t)length);
        return;
    }
    test_abandon("%s has no known value", file_name);
}

static void every_model_has_a_title_and_a_known_value(void **state) {
    (void)state;
    DIR *folder = opendir(WAYS_SOURCE_DIR "/models");
    if (!folder)
        test_abandon("cannot list the models");
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            check_listed(entry->d_name);
    closedir(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(models_give_known_values),
                                       cmocka_unit_test(every_model_has_a_title_and_a_known_value)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
