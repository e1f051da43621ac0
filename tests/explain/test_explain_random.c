/* The numbers in the explanations of random models are those of brute force, and the page shows the same ones
 * as the JSON. */
#include "support/asking.h"
#include "support/brute.h"
#include "support/json_walk.h"
#include "support/random_model.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_STATES = 128, FOLLOWED_ROWS = 8 };

typedef struct {
    ways_context *ctx;
    random_model made;
    transcript page, data;
    const char *table;                                    /* in the data */
    int machines, summaries, maps, short_answers, sheets; /* how many were compared with a count above 1 */
} lesson_check;

static void expect(const lesson_check *self, bool holds, const char *what) {
    if (!holds)
        test_abandon("%s\n%s\n%s", what, random_model_command(&self->made), self->data.text);
}

/* Past the length that can be enumerated, the count is the library's. */
static uint64_t count_at(lesson_check *self, int64_t n) {
    char setting[32] = "";
    if (*self->made.arguments)
        snprintf(setting, sizeof setting, "n=%" PRId64, n);
    uint64_t found = 0;
    if (n <= self->made.length) {
        sample_problem opened;
        assert_done(self->ctx, sample_open(self->ctx, &opened, self->made.text, setting, self->made.input) &&
                                   brute_force(self->ctx, opened.question, NULL, NULL, &found));
        sample_close(self->ctx, &opened);
        return found;
    }
    asking asked;
    mpz_t count;
    mpz_init(count);
    assert_done(self->ctx, !asking_open(self->ctx, &asked, self->made.text, setting, self->made.input) &&
                               !ways_count(asked.query, count));
    found = mpz_get_ui(count);
    mpz_clear(count);
    asking_close(&asked);
    return found;
}

/* The page breaks its lines and pads its columns, so it is compared without white space. */
static void squeeze(char *words) {
    char *out = words;
    for (; *words; words++)
        if (!strchr(" \n`", *words))
            *out++ = *words;
    *out = '\0';
}

static void expect_on_page(const lesson_check *self, const char *list) {
    json_chars joined = {""};
    for (size_t k = 0; json_item(list, k); k++)
        strncat(joined.at, json_read(json_item(list, k)).at, sizeof joined.at - 1 - strlen(joined.at));
    squeeze(joined.at);
    expect(self, strstr(self->page.text, joined.at), joined.at);
}

/* Its place in the list, or the list's length. `key` is NULL for a list of strings. */
static size_t place_in(const char *list, const char *key, const char *name) {
    size_t k = 0;
    for (const char *item = json_item(list, 0); item && !json_is(key ? json_at(item, key) : item, name);
         item = json_next(item))
        k++;
    return k;
}

static const char *table_entry(const lesson_check *self, const char *row, const char *column) {
    return json_item(row, place_in(json_at(self->table, "columns"), NULL, column));
}

static void follow_transitions(const char *states, const char *transitions, uint64_t *counts) {
    uint64_t next[MOST_STATES + 1] = {0};
    for (const char *step = json_item(transitions, 0); step; step = json_next(step))
        next[place_in(states, "name", json_read(json_at(step, "to")).at)] +=
            json_natural(json_at(step, "ways")) *
            counts[place_in(states, "name", json_read(json_at(step, "from")).at)];
    memcpy(counts, next, sizeof next);
}

/* The base case, the transitions and the weights must give the table, and the count at each length. */
static void check_machine(lesson_check *self) {
    const char *all = self->data.text, *states = json_at(all, "states"), *state;
    uint64_t counts[MOST_STATES + 1] = {0}, answer = 0;
    for (size_t k = 0; (state = json_item(states, k)); k++)
        counts[k] = json_natural(json_at(state, "base"));
    uint64_t first = json_natural(json_at(all, "base_row")) + json_natural(json_at(all, "tail"));
    static const char lead[] = "That holds from `n=";
    const char *proviso = strstr(all, lead);
    uint64_t valid_from = proviso ? strtoull(proviso + strlen(lead), NULL, 10) : 0;
    for (size_t down = 0; down < FOLLOWED_ROWS; down++) {
        const char *row = json_item(json_at(self->table, "rows"), down);
        answer = 0;
        for (size_t k = 0; (state = json_item(states, k)); k++) {
            const char *shown = row ? table_entry(self, row, json_read(json_at(state, "name")).at) : NULL;
            expect(self, !shown || json_natural(shown) == counts[k], "the table is not the transitions'");
            answer += counts[k] * json_natural(json_at(state, "finish"));
        }
        bool valid = first + down >= valid_from;
        expect(self, !valid || answer == count_at(self, (int64_t)(first + down)),
               "the states do not give the count");
        expect(self, !valid || !row || json_natural(table_entry(self, row, "answer")) == answer,
               "a wrong answer in the table");
        follow_transitions(states, json_at(all, "transitions"), counts);
    }
    self->machines += answer > 1;
}

/* Such as: The answer is 1 for `n=0` and 2 for `n=1`. */
static void check_short_answers(lesson_check *self, const char *sentence) {
    for (const char *at = sentence; (at = strstr(at, " for `n=")); at++) {
        const char *digits = at;
        while (digits[-1] != ' ')
            digits--;
        uint64_t told = strtoull(digits, NULL, 10);
        expect(self, told == count_at(self, strtoll(at + strlen(" for `n="), NULL, 10)),
               "a wrong short answer");
        self->short_answers += told > 1;
    }
}

static void check_map(lesson_check *self, const char *sentence) {
    static const char lead[] = "For the table above, the sum is ";
    if (strncmp(sentence, lead, strlen(lead)) != 0)
        return;
    uint64_t told = strtoull(sentence + strlen(lead), NULL, 10);
    expect(self, told == count_at(self, self->made.length), "the worked example has a wrong sum");
    self->maps += told > 1;
}

/* A summary's table has dashes in the row of the last line, and the count as its sum. */
static void check_summary(lesson_check *self, const char *row) {
    if (!json_is(json_item(row, 1), "-"))
        return;
    uint64_t told = json_natural(table_entry(self, row, "sum"));
    expect(self, told == count_at(self, self->made.length), "the table ends in a wrong sum");
    self->summaries += told > 1;
}

/* A table that is worked through on the problem itself ends in its count. */
static void check_sheet(lesson_check *self, const char *worked) {
    if (!json_is(json_at(worked, "made_up"), "false") || json_is(json_at(worked, "answer"), "null"))
        return;
    uint64_t told = json_natural(json_at(worked, "answer"));
    expect(self, told == count_at(self, self->made.length), "the worked table ends in a wrong answer");
    self->sheets += told > 1;
}

static void check_lesson(lesson_check *self) {
    const char *all = self->data.text, *page = self->page.text, *item;
    expect(self, self->page.size < 30000 && strstr(page, "\nAnswer\n") && !strpbrk(page, "\1\2"), page);
    self->table = json_at(all, "table");
    char method[sizeof(json_chars) + 32];
    snprintf(method, sizeof method, "wouldtakethe%smethod",
             json_read(json_at(json_at(all, "method"), "name")).at);
    squeeze(self->page.text);
    expect(self, strstr(page, method), method);
    expect_on_page(self, json_at(all, "answer"));
    bool has_sheet = *json_at(all, "worked") == '{';
    bool paths = self->made.family == FAMILY_PATHS, complete = json_is(json_at(all, "complete"), "true");
    for (size_t k = 0; (item = json_item(json_at(self->table, "rows"), k)); k++) {
        expect_on_page(self, item);
        if (!paths && !complete && !has_sheet)
            check_summary(self, item);
    }
    if (has_sheet) {
        check_sheet(self, json_at(all, "worked"));
        return;
    }
    for (size_t k = 0; (item = json_item(json_at(all, "short_answers"), k)); k++)
        (paths ? check_map : check_short_answers)(self, json_read(item).at);
    if (!paths && complete && *self->made.arguments)
        check_machine(self);
}

static void explanations_agree_with_brute_force(void **state) {
    (void)state;
    enum { SEEDS = 200 };
    static lesson_check self;
    CONTEXT_BEGIN();
    self.ctx = ctx;
    for (uint64_t seed = random_first_seed(); seed < random_end_seed(SEEDS); seed++) {
        asking asked;
        random_model_make(&self.made, seed, (random_options){.free_length = seed % 2});
        self.page.size = self.data.size = 0;
        if (asking_open(ctx, &asked, self.made.text, self.made.arguments, self.made.input) ||
            ways_write_explanation(asked.query, "text", transcript_write, &self.page))
            test_abandon("%s\n%s", random_model_command(&self.made), ways_message(ctx));
        ways_status status = ways_write_explanation(asked.query, "json", transcript_write, &self.data);
        assert_done(ctx,
                    status == WAYS_OK || status == WAYS_IO); /* a large machine overfills the transcript */
        asking_close(&asked);
        if (status == WAYS_OK)
            check_lesson(&self);
    }
    print_message("%d machines, %d summaries, %d maps, %d short answers, %d sheets\n", self.machines,
                  self.summaries, self.maps, self.short_answers, self.sheets);
    if (random_end_seed(SEEDS) - random_first_seed() >= SEEDS)
        assert_true(self.machines >= 40 && self.summaries >= 35 && self.maps >= 4 && self.sheets >= 15 &&
                    self.short_answers >= 50);
    context_end(ctx);
}

/* A table is shown only if the library gets the same answer, so a wrong one lowers their number. */
static void weights_and_goals_are_worked_through(void **state) {
    (void)state;
    enum { SEEDS = 100 };
    static lesson_check self;
    CONTEXT_BEGIN();
    for (uint64_t seed = random_first_seed(); seed < random_end_seed(SEEDS); seed++) {
        asking asked;
        random_model_make(&self.made, seed,
                          (random_options){FAMILIES_OF_CELLS, .wider = seed % 3 == 0,
                                           .goal = (goal_kind)(seed % 4),
                                           .weights = seed % 4 == GOAL_NONE || seed % 8 < 4});
        self.page.size = 0;
        if (asking_open(ctx, &asked, self.made.text, self.made.arguments,
                        seed % 5 ? self.made.input : NULL) ||
            ways_write_explanation(asked.query, "text", transcript_write, &self.page))
            test_abandon("%s\n%s", random_model_command(&self.made), ways_message(ctx));
        asking_close(&asked);
        expect(&self, strstr(self.page.text, "\nRecurrence\n") && !strpbrk(self.page.text, "\1\2"),
               self.page.text);
        self.sheets += strstr(self.page.text, "\nTable\n") != NULL;
    }
    print_message("%d tables\n", self.sheets);
    if (random_end_seed(SEEDS) - random_first_seed() >= SEEDS)
        assert_true(self.sheets >= 80);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(explanations_agree_with_brute_force),
                                       cmocka_unit_test(weights_and_goals_are_worked_through)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
