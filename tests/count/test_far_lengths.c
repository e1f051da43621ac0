/* Counts at lengths where 32 bits, doubles and 64 bits run out. The library is asked only through ways.h. A
 * failure prints the command that shows it, and WAYS_SEEDS makes the search longer. */
#include "support/asking.h"
#include "support/fitted.h"
#include "support/local_model.h"
#include "support/random_model.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { LENGTHS = 6, RANGE_TERMS = 3, LONGEST_STEP = 32 };

/* Models with more states than fit in this are passed over, so that the test is quick on any machine. */
static const size_t FEW_BYTES = 1 << 20;

typedef struct {
    uint64_t seed, modulus;
    int64_t lengths[LENGTHS];
    int64_t
        surely_fits; /* beyond this length, an index such as i + 1 may overflow, so there may be no answer */
    uint64_t expected[LENGTHS], range[RANGE_TERMS]; /* the range ends at the length of this seed's turn */
    int compared, telling, failed_seeds;
    bool failed;
} trial;

typedef struct {
    ways_status status;
    char message[200];
    size_t count;
    uint64_t at[FITTED_TERMS];
} answers;

static bool keep_term(void *user, const ways_term *term) {
    answers *given = user;
    assert_true(given->count < COUNT_OF(given->at));
    given->at[given->count++] = mpz_get_ui(term->count);
    return true;
}

typedef struct {
    const char *model, *settings, *input, *method;
    uint64_t modulus;
    size_t most_bytes;
} question;

static answers ask(question asked) {
    answers given = {0};
    asking opened;
    ways_context *ctx = ways_context_new();
    ways_set_memory_limit(ctx, asked.most_bytes ? asked.most_bytes : (size_t)1 << 30);
    if (asking_open(ctx, &opened, asked.model, asked.settings, asked.input) ||
        ways_query_set_modulus(opened.query, asked.modulus) ||
        ways_query_set_method(opened.query, asked.method ? asked.method : "auto"))
        test_abandon("%s\n%s", asked.model, ways_message(ctx));
    given.status = ways_count_each(opened.query, keep_term, &given);
    snprintf(given.message, sizeof given.message, "%.*s", (int)strcspn(ways_message(ctx), "\n"),
             ways_message(ctx));
    asking_close(&opened);
    ways_context_free(ctx);
    return given;
}

static void check(trial *self, question asked, int64_t longest, const uint64_t *expected, size_t count) {
    asked.modulus = self->modulus;
    answers given = ask(asked);
    if (longest > self->surely_fits && (given.status == WAYS_INVALID || given.status == WAYS_LIMIT))
        return;
    size_t same = 0;
    while (same < given.count && same < count && given.at[same] == expected[same])
        self->telling += expected[same++] > 9;
    self->compared += (int)same;
    if (!given.status && same == count && given.count == count)
        return;
    if (!self->failed)
        fprintf(stderr,
                "seed %" PRIu64 ": echo %s | ways count -e '%s' %s --mod %" PRIu64 " --method %s\n"
                "  answer %zu should be %" PRIu64 ", not %" PRIu64 " %s\n",
                self->seed, asked.input ? asked.input : "", asked.model, asked.settings ? asked.settings : "",
                asked.modulus, asked.method ? asked.method : "auto", same + 1, expected[MIN(same, count - 1)],
                given.at[same], given.message);
    self->failed = true;
}

static void check_length(trial *self, const char *model_text, size_t k, const char *method) {
    char setting[32];
    snprintf(setting, sizeof setting, "n=%" PRId64, self->lengths[k]);
    check(self, (question){.model = model_text, .settings = setting, .method = method}, self->lengths[k],
          &self->expected[k], 1);
}

/* One of the far lengths, which the seeds take in turn. */
static size_t turn_of(const trial *self) {
    return 1 + self->seed % (LENGTHS - 1);
}

static int64_t range_first(const trial *self) {
    return self->lengths[turn_of(self)] - (RANGE_TERMS - 1);
}

static void check_range_and_cases(trial *self, const char *model_text) {
    char typed[256], with_cases[RANDOM_TEXT_SIZE + 32];
    int64_t last = self->lengths[turn_of(self)];
    snprintf(typed, sizeof typed, "n=%" PRId64 "..%" PRId64, range_first(self), last);
    check(self, (question){.model = model_text, .settings = typed}, last, self->range, RANGE_TERMS);
    size_t cases = LENGTHS - self->seed % 2; /* an overflow in the last would hide the others */
    int size = snprintf(typed, sizeof typed, "%zu", cases);
    for (size_t k = 0; k < cases; k++)
        size += snprintf(typed + size, sizeof typed - (size_t)size, " %" PRId64, self->lengths[k]);
    snprintf(with_cases, sizeof with_cases, "input cases cases; input n; %s", model_text);
    check(self, (question){.model = with_cases, .input = typed}, self->lengths[cases - 1], self->expected,
          cases);
}

/* The first is near enough to be swept, so it tests the expected values themselves. */
static void choose_lengths(trial *self) {
    uint64_t seed = ~self->seed;
    self->lengths[0] = random_between(&seed, 30, 60);
    self->lengths[1] = ((int64_t)1 << random_between(&seed, 30, 32)) + random_between(&seed, -3, 6);
    self->lengths[2] = ((int64_t)1 << random_between(&seed, 53, 55)) + random_between(&seed, -3, 6);
    self->lengths[3] = ((int64_t)1 << 62) + random_between(&seed, -3, 9);
    self->lengths[4] = random_between(&seed, (int64_t)1 << 56, INT64_MAX - (1 << 20));
    self->lengths[5] = INT64_MAX - random_between(&seed, 0, 3) * random_between(&seed, 0, 2);
}

/* The property must compare so many counts above 9 for each seed, on average. */
static void for_seeds(uint64_t number, int telling_each, void (*property)(trial *)) {
    trial self = {0};
    for (self.seed = random_first_seed(); self.seed < random_end_seed(number); self.seed++) {
        self.failed = false;
        choose_lengths(&self);
        property(&self);
        self.failed_seeds += self.failed;
    }
    int seeds = (int)(random_end_seed(number) - random_first_seed());
    print_message("%d comparisons, %d of counts above 9; %d of %d seeds fail\n", self.compared, self.telling,
                  self.failed_seeds, seeds);
    assert_int_equal(self.failed_seeds, 0);
    assert_true(seeds < (int)number || self.telling >= telling_each * seeds);
}

static void agrees_with_the_transfer_matrix(trial *self) {
    static const uint64_t moduli[] = {1000000007, 998244353, 1000000000, 4294967311, (1ULL << 61) - 1};
    CONTEXT_BEGIN();
    local_model made;
    local_model_make(&made, self->seed);
    const char *plain = made.wordings[WORDING_PLAIN];
    self->lengths[LENGTHS - 1] = MIN(self->lengths[LENGTHS - 1], made.longest);
    self->surely_fits = INT64_MAX - (made.shape.ring ? made.shape.ahead : 0);
    self->modulus = moduli[self->seed / (LENGTHS - 1) % COUNT_OF(moduli)];
    for (size_t k = 0; k < LENGTHS; k++)
        self->expected[k] = transfer_count(ctx, plain, made.shape, self->lengths[k], self->modulus);
    for (int64_t k = 0; k < RANGE_TERMS; k++)
        self->range[k] = transfer_count(ctx, plain, made.shape, range_first(self) + k, self->modulus);
    context_end(ctx);
    for (local_wording wording = 0; wording < WORDING_COUNT; wording++) {
        if (wording && strcmp(made.wordings[wording], made.wordings[wording - 1]) == 0)
            continue;
        for (size_t k = 0; k < LENGTHS; k++)
            check_length(self, made.wordings[wording], k, NULL);
        check_range_and_cases(self, made.wordings[wording]);
    }
    check_length(self, made.wordings[WORDING_SHORT], turn_of(self), self->seed % 2 ? "matrix" : "recurrence");
}

static void local_rules_agree_with_a_transfer_matrix(void **state) {
    (void)state;
    for_seeds(150, 20, agrees_with_the_transfer_matrix);
}

/* The grammar's numbers are small, so nothing that it can say waits until after the terms that are fitted. */
static void agrees_with_the_first_terms(trial *self, unsigned families) {
    random_model made;
    random_model_make(
        &made, self->seed,
        (random_options){.families = families, .free_length = true, .local = self->seed % 3 == 0});
    char range[32];
    snprintf(range, sizeof range, "n=0..%d", FITTED_TERMS - 1);
    self->modulus = FITTED_PRIME;
    self->surely_fits =
        INT64_MAX / (strstr(made.text, "2 * j") || strstr(made.transposed, "2 * i") ? 2 : 1) - LONGEST_STEP;
    answers first = ask(
        (question){.model = made.text, .settings = range, .modulus = FITTED_PRIME, .most_bytes = FEW_BYTES});
    fitted_recurrence fitted;
    memcpy(fitted.terms, first.at, sizeof fitted.terms);
    if (first.status || !fitted_find(&fitted))
        return;
    for (size_t k = 0; k < LENGTHS; k++) {
        self->expected[k] = fitted_term(&fitted, self->lengths[k]);
        check_length(self, made.text, k, NULL);
    }
    for (int64_t k = 0; k < RANGE_TERMS; k++)
        self->range[k] = fitted_term(&fitted, range_first(self) + k);
    check_range_and_cases(self, made.text);
    const char *const wordings[] = {made.transposed, made.pieces_as_rules};
    for (size_t k = 0; k < COUNT_OF(wordings); k++)
        if (*wordings[k])
            check_length(self, wordings[k], turn_of(self), NULL);
}

static void cells_agree_with_the_first_terms(trial *self) {
    agrees_with_the_first_terms(self, FAMILIES_OF_CELLS);
}

static void paths_agree_with_the_first_terms(trial *self) {
    agrees_with_the_first_terms(self, FAMILY_BIT(FAMILY_PATHS));
}

static void any_rules_go_on_as_they_began(void **state) {
    (void)state;
    for_seeds(100, 4, cells_agree_with_the_first_terms);
}

static void paths_go_on_as_they_began(void **state) {
    (void)state;
    for_seeds(150, 3, paths_agree_with_the_first_terms);
}

static answers ask_of_sequence(const char *rest, const char *length) {
    char model_text[256];
    snprintf(model_text, sizeof model_text, "let n = %s; sequence n of %s", length, rest);
    return ask((question){.model = model_text, .modulus = FITTED_PRIME});
}

static void slices_to_the_end_agree_with_other_words(void **state) {
    (void)state;
    static const char *const lengths[] = {"50",       "2^31",     "2^53 + 1", "1e18",
                                          "2^62 + 9", "2^63 - 2", "2^63 - 1"};
    static const char *const pairs[][2] = {
        {"0..1; require sum(x[i..i+1]) <= 1", "0..1; forbid \"11\""},
        {"0..1; require max(x[i], count(1, x[i+1..n])) >= 1", "0..1; require \"1$\""},
        {"0..1; require x[i] + count(1, x[i+1..i]) >= 1", "0..1; forbid \"0\""},
        {"0..1; require count(1, x[n-3..i]) <= 1", "0..1; require sum(x[n-3..n]) <= 1"},
        {"0..2; require count(1, x[1..i]) <= 2", "0..2; forbid \"1.*1.*1\""},
        {"0..2; require sum(x) % 3 == 0", "0..2; require x[n] == 0"},
        {"0..2; require count(1) in 2..2^63-1", "0..2; require \"1.*1\""},
        {"0..1; require x[i + 2 - 2] == 1", "0..1; forbid \"0\""},
    };
    for (size_t k = 0; k < COUNT_OF(pairs) * COUNT_OF(lengths); k++) {
        const char *const *pair = pairs[k / COUNT_OF(lengths)], *length = lengths[k % COUNT_OF(lengths)];
        answers one = ask_of_sequence(pair[0], length), other = ask_of_sequence(pair[1], length);
        if (one.status || other.status || one.at[0] != other.at[0])
            test_abandon("n=%s, %s: %" PRIu64 " and not %" PRIu64 "\n%s%s", length, pair[0], one.at[0],
                         other.at[0], one.message, other.message);
    }
}

/* Each rule rejects some outcomes, by a total past 64 bits that no finite set of states can follow. */
static void totals_past_64_bits_are_not_taken_to_fit(void **state) {
    (void)state;
    static const char *const models[] = {
        "0..1; require 100 * count(1) / 1e18 <= 9", "0..1; require 100 * count(1) - 1e18 <= 85e17",
        "0, 99; require sum(x) - 1e18 <= 85e17",    "0, -99; require sum(x) + 1e18 >= -85e17",
        "0, 99; require sum(x) <= 2^63 - 1",        "0, 99; require sum(x) in 0..2^63 - 1"};
    for (size_t k = 0; k < COUNT_OF(models); k++)
        if (ask_of_sequence(models[k], "1e18").status != WAYS_LIMIT)
            test_abandon("%s is not refused", models[k]);
    /* A range shares one machine, which is made for a length at which the sum still fits. */
    question range = {.model = "sequence n of 0..9; require sum(x) <= 2^63 - 1",
                      .modulus = FITTED_PRIME,
                      .settings = "n=2e18..2e18+1"};
    assert_int_equal(ask(range).status, WAYS_LIMIT);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(local_rules_agree_with_a_transfer_matrix),
        cmocka_unit_test(any_rules_go_on_as_they_began),
        cmocka_unit_test(paths_go_on_as_they_began),
        cmocka_unit_test(slices_to_the_end_agree_with_other_words),
        cmocka_unit_test(totals_past_64_bits_are_not_taken_to_fit),
    };
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
