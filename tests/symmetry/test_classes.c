/* Classes against brute force. The classes are found by joining each outcome with its images. */
#include "lang/evaluate/evaluate.h"
#include "lang/problem/chosen.h"
#include "support/brute.h"
#include "support/random_model.h"
#include "symmetry/classes.h"
#include "symmetry/listing.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MOST_CELLS = 16, MOST_OUTCOMES = 1 << 13, MOST_VALUE = 64, TEXT_SIZE = 2 * RANDOM_TEXT_SIZE };

/* The symbols, and then for each cell the first cell of its tile. */
typedef struct {
    uint32_t words[2 * MOST_CELLS];
} picture;

typedef struct {
    ways_context *ctx;
    const problem *question;
    size_t cells;
    intern_table pictures;
    uint32_t parents[MOST_OUTCOMES];
    int64_t goals[MOST_OUTCOMES], statistics[MOST_OUTCOMES];
    bool symmetric;
} reference;

static uint32_t find_picture(reference *self, const uint32_t *symbols, const uint32_t *owners, bool adds) {
    picture made = {{0}};
    for (size_t k = 0; k < self->cells; k++) {
        uint32_t first = 0;
        while (owners[first] != owners[k])
            first++;
        made.words[k] = symbols[k];
        made.words[MOST_CELLS + k] = first;
    }
    return adds ? intern_add(self->ctx, &self->pictures, made.words, COUNT_OF(made.words))
                : intern_find(&self->pictures, made.words, COUNT_OF(made.words));
}

static void keep_outcome(void *user, const brute_outcome *found) {
    reference *self = user;
    const model *parsed = self->question->model;
    uint32_t symbols[MOST_CELLS] = {0}, owners[MOST_CELLS] = {0};
    for (size_t k = 0; k < self->cells; k++) {
        symbols[k] = found->symbols[k];
        owners[k] = parsed->family == FAMILY_TILES ? found->owners[k] : 0;
        for (size_t other = 0; owners[k] && other < self->cells; other++)
            symbols[k] =
                found->owners[other] == owners[k] ? MAX(symbols[k], found->symbols[other]) : symbols[k];
    }
    uint32_t id = find_picture(self, symbols, owners, true);
    assert_true(id < MOST_OUTCOMES);
    self->parents[id] = id;
    mpq_t goal;
    mpq_init(goal);
    assert_done(self->ctx,
                !parsed->goal.expression || evaluate_goal(self->ctx, self->question, found->symbols, goal));
    self->goals[id] = mpz_get_si(mpq_numref(goal));
    mpq_clear(goal);
    self->statistics[id] = 0;
    assert_done(self->ctx, !parsed->statistic || evaluate_statistic(self->ctx, self->question, found->symbols,
                                                                    &self->statistics[id]));
}

static uint32_t root_of(reference *self, uint32_t id) {
    while (self->parents[id] != id)
        id = self->parents[id] = self->parents[self->parents[id]];
    return id;
}

/* The edges of the image, as its cells hold them. False if the board lacks one. */
static bool move_edges(reference *self, const uint32_t *words, const size_t *targets, uint32_t *symbols) {
    int64_t columns = self->question->columns;
    chosen_link_list links = {0};
    bool exist = true;
    assert_done(self->ctx, chosen_links(self->ctx, self->question, words, &links));
    for (size_t k = 0; k < self->cells; k++)
        symbols[k] = words[k] == NO_ID ? NO_ID : 0;
    for (size_t k = 0; exist && k < links.count; k++) {
        cell *ends = links.at[k].ends, owner;
        for (size_t side = 0; side < 2; side++) {
            int64_t to = (int64_t)targets[(ends[side].row - 1) * columns + ends[side].column - 1];
            ends[side] = (cell){to / columns + 1, to % columns + 1};
        }
        uint32_t bit = chosen_bit_between(self->question, ends[0], ends[1], &owner);
        if ((exist = bit != NO_ID))
            symbols[(owner.row - 1) * columns + owner.column - 1] |= 1U << bit;
    }
    LIST_FREE(self->ctx, &links);
    return exist;
}

/* Cell k goes to targets[k], and the symbols 0 and `swapped` change places. */
static void join_images(reference *self, const size_t *targets, uint32_t swapped) {
    for (uint32_t id = 0; id < intern_count(&self->pictures); id++) {
        const uint32_t *words = intern_words(&self->pictures, id);
        uint32_t symbols[MOST_CELLS] = {0}, owners[MOST_CELLS] = {0};
        for (size_t k = 0; k < self->cells; k++) {
            if (words[k] == NO_ID && words[targets[k]] != NO_ID)
                return;
            symbols[targets[k]] = words[k] == swapped ? 0 : words[k] ? words[k] : swapped;
            owners[targets[k]] = words[MOST_CELLS + k];
        }
        uint32_t image = !self->question->model->choice.kind || move_edges(self, words, targets, symbols)
                             ? find_picture(self, symbols, owners, false)
                             : NO_ID;
        self->symmetric &= image != NO_ID && self->goals[image] == self->goals[id] &&
                           self->statistics[image] == self->statistics[id];
        if (image != NO_ID) {
            uint32_t a = root_of(self, id), b = root_of(self, image);
            self->parents[MAX(a, b)] = MIN(a, b);
        }
    }
}

static void join_by_motion(reference *self, unsigned turn, size_t down, size_t right) {
    size_t rows = (size_t)self->question->rows, columns = (size_t)self->question->columns;
    size_t targets[MOST_CELLS];
    for (size_t k = 0; k < self->cells; k++) {
        size_t row = turn & 4 ? k % columns : k / columns, column = turn & 4 ? k / columns : k % columns;
        targets[k] = ((turn & 1 ? rows - 1 - row : row) + down) % rows * columns +
                     ((turn & 2 ? columns - 1 - column : column) + right) % columns;
    }
    join_images(self, targets, 0);
}

static void join_classes(reference *self) {
    const problem *question = self->question;
    const model *parsed = question->model;
    bool shifts = parsed->up_to & UP_TO_SHIFT;
    bool square = question->rows == question->columns && parsed->wrap_rows == parsed->wrap_columns;
    for (unsigned turn = 0; turn < (square ? 8 : 4); turn++)
        if (!turn || parsed->up_to & UP_TO_REFLECTION ||
            (parsed->up_to & UP_TO_ROTATION && !__builtin_parity(turn)))
            for (int64_t down = 0; down < (shifts && parsed->wrap_rows ? question->rows : 1); down++)
                for (int64_t right = 0; right < (shifts && parsed->wrap_columns ? question->columns : 1);
                     right++)
                    join_by_motion(self, turn, (size_t)down, (size_t)right);
    size_t still[MOST_CELLS];
    for (size_t k = 0; k < MOST_CELLS; k++)
        still[k] = k;
    for (uint32_t symbol = 1; parsed->up_to & UP_TO_RENAMING && symbol < question->symbols.count; symbol++)
        join_images(self, still, symbol);
}

static bool keep_count(void *job, int64_t statistic, const solution *found) {
    int64_t *counts = job;
    assert_true(statistic >= 0 && statistic < MOST_VALUE && counts[statistic] < 0);
    counts[statistic] = mpz_get_si(mpq_numref(found->number));
    return true;
}

/* In reading order, the first of a class is the root of its tree. */
static void compare_list(reference *self, int64_t classes, const char *shown) {
    const problem *question = self->question;
    space *all = classes_space_new(self->ctx, question);
    outcome item = {0};
    bool found, tiles = question->model->family == FAMILY_TILES, met[MOST_OUTCOMES] = {false};
    assert_done(self->ctx, all);
    for (; space_next(all, &item, &found) && found; classes--) {
        uint32_t id =
            find_picture(self, item.symbols.at, tiles ? item.tiles.at : (uint32_t[MOST_CELLS]){0}, false);
        if (id == NO_ID || met[root_of(self, id)] ||
            (!tiles && question->rows >= question->columns && root_of(self, id) != id))
            test_abandon("a listed outcome is not the first of its class: %s", shown);
        met[root_of(self, id)] = true;
    }
    if (classes || !context_ok(self->ctx))
        test_abandon("the list is %" PRId64 " short: %s", classes, shown);
    outcome_free(self->ctx, &item);
    space_free(all);
}

static void compare_counts(reference *self, uint64_t modulus, const char *shown) {
    int64_t wanted[MOST_VALUE] = {0}, counts[MOST_VALUE], best = INT64_MIN, classes = 0;
    int64_t sign = self->question->model->goal.kind == GOAL_MINIMIZE ? -1 : 1;
    memset(counts, 0xFF, sizeof counts);
    bool done = classes_count(self->ctx, self->question, &(solve_options){{.modulus = modulus}, -1},
                              keep_count, counts);
    if (done != self->symmetric)
        test_abandon("%s: %s", done ? "not refused" : self->ctx->message, shown);
    if (!done) {
        assert_failure(self->ctx, WAYS_INVALID, "takes the outcome");
        return;
    }
    for (uint32_t id = 0; id < intern_count(&self->pictures); id++)
        best = MAX(best, sign * self->goals[id]);
    for (uint32_t id = 0; id < intern_count(&self->pictures); id++)
        wanted[self->statistics[id]] += root_of(self, id) == id && sign * self->goals[id] == best;
    for (size_t k = 0; k < MOST_VALUE; k++) {
        bool has_line = wanted[k] || (!k && !self->question->model->statistic);
        if (counts[k] != (!has_line ? -1 : modulus ? wanted[k] % (int64_t)modulus : wanted[k]))
            test_abandon("%" PRId64 " for %" PRId64 " at %zu, modulo %" PRIu64 ": %s", counts[k], wanted[k],
                         k, modulus, shown);
        classes += wanted[k];
    }
    compare_list(self, classes, shown);
}

static const char *const LINES[] = {"sequence 0 of 0..1", "sequence 1 of 0..2", "sequence 2 of 0..3",
                                    "sequence 4 of 0..4", "sequence 5 of 0..2", "sequence 6 of 0..2",
                                    "sequence 8 of 0..1", "sequence 9 of 0..1", "sequence 3 of 0..5"};
static const char *const LINE_RULES[] = {"",
                                         "",
                                         "forbid x[i] == x[i+1]",
                                         "forbid x[i] == x[i+2]",
                                         "forbid \"00\"",
                                         "forbid \"01{1,2}0|101\"",
                                         "forbid \"110\"",
                                         "forbid \"01+0\"",
                                         "require sum(x[i..i+2]) <= 2",
                                         "require distinct(x) == 2",
                                         "require sum(x) % 2 == 0",
                                         "require 2 * count(1) == count(0..9)",
                                         "require places(x[i] == x[i+1]) <= 1",
                                         "require x[1] == 0",
                                         "require distinct(x[i..i+2]) > 1",
                                         "require any(x[i+d] != x[i] for d in {-1, 1})",
                                         "require count(c) <= 2 for c in 0..5",
                                         "require max(x) - min(x) <= 1",
                                         "maximize places(x[i] != x[i+1])",
                                         "minimize count(0)",
                                         "maximize distinct(x)",
                                         "require total(x[i] - 1) == 0",
                                         "require 1 > 2",
                                         "require \"00|010\"",
                                         "require matches(\"01|10\") % 3 == 2",
                                         "maximize matches(\"0|00\")",
                                         "require distinct(x) + count(0) > 2"};
static const char *const LINE_VALUES[] = {"sum(x)", "distinct(x)", "places(x[i] == x[i+1])",
                                          "count(1) + total(abs(x[i] - x[i+1]))"};
static const char *const BOARDS[] = {"board 1 by 1", "board 2 by 2", "board 3 by 3", "board 3 by 3",
                                     "board 2 by 3", "board 4 by 2", "board 1 by 4"};
static const char *const BOARD_RULES[] = {
    "",
    "",
    "forbid x[i, j] == x[i+1, j] or x[i, j] == x[i, j+1]",
    "require count(1) <= 4",
    "require count(x[i, j], around(wazir)) <= 2",
    "forbid x[i, j] + x[i, j+1] == 2",
    "blocked at (1, 1)",
    "blocked where i == j",
    "require components(1) == 1",
    "require components(0..1, king) == 1",
    "maximize components(0)",
    "require joined((1, 1), (2, 2))",
    "forbid joined((2, 1), (2, 3)) or joined((1, 2), (3, 2))",
    "require components(1, (1, 1)) <= 2",
    "maximize count(1)",
    "require distinct(x[i..i+1, j..j+1]) == 2",
    "require places(x[i, j] != x[i+1, j]) + places(x[i, j] != x[i, j+1]) < 6"};
static const char *const FILLINGS[] = {"piece a attacks king",
                                       "piece a attacks rook; piece b attacks queen",
                                       "piece a attacks knight",
                                       "piece a attacks (1, 2)",
                                       "piece a attacks bishop",
                                       "tile a = 1 by 2",
                                       "tile a = 1 by 2; tile 1 by 1",
                                       "tile a = \"#./##\"; tile 1 by 1",
                                       "tile a = 1 by 2 fixed; tile 1 by 1",
                                       "tile a = \"#./#./##\" rotated; tile 1 by 1",
                                       "tile a = 2 by 2; tile b = 1 by 1; tile 1 by 3"};
static const char *const FILLING_RULES[] = {
    "", "", "maximize count(a)", "require count(a) == 2", "blocked at (2, 2)", "require count(a) % 2 == 1"};
static const char *const SMALL_BOARDS[] = {"board 1 by 1",
                                           "board 2 by 2",
                                           "board 2 by 3",
                                           "board 3 by 2",
                                           "board 1 by 5",
                                           "board 3 by 3; blocked where i % 2 + j % 2 == 2",
                                           "board 3 by 3; blocked where (i, j) in {(1, 3), (3, 1), (2, 2)}"};
static const char *const CHOICES[] = {"choose edges",
                                      "choose matching",
                                      "choose perfect matching",
                                      "choose forest",
                                      "choose spanning tree",
                                      "choose tree",
                                      "choose path",
                                      "choose spanning path",
                                      "choose cycle",
                                      "choose cycles",
                                      "choose spanning cycle",
                                      "choose path from (1, 1) to (2, 2)",
                                      "choose path from (1, 2)",
                                      "choose tree by ferz",
                                      "choose matching by (0, 1)"};
static const char *const CHOICE_RULES[] = {"",
                                           "",
                                           "",
                                           "require degree(i, j) != 1",
                                           "maximize sum(x)",
                                           "require components() <= 2",
                                           "require joined((1, 2), (2, 1))",
                                           "forbid link(right) and link(left)",
                                           "minimize places(degree(i, j) == 1)"};
static const char *const WRAPS[] = {
    "", "", "wrap i", "wrap j; up to shift", "wrap i, j; up to shift", "wrap i, j; up to shift"};
static const char *const TURNS[] = {"up to rotation", "up to reflection", "up to rotation, reflection"};
static const char *const RINGS[] = {"up to reflection", "up to renaming", "wrap; up to rotation",
                                    "wrap; up to shift, reflection"};

static const char *draw_choice(uint64_t *seed, char *made) {
    const char *board = PICK(seed, SMALL_BOARDS), *choice = PICK(seed, CHOICES),
               *stated = PICK(seed, CHOICE_RULES), *wrap = PICK(seed, WRAPS);
    snprintf(made, TEXT_SIZE, "%s; %s; %s; %s; %s", board, choice, stated, wrap, PICK(seed, TURNS));
    return random_between(seed, 0, 2) ? NULL : "sum(x)";
}

/* Returns what to count by, or NULL. */
static const char *draw_model(uint64_t *seed, char *made) {
    const char *renames = random_between(seed, 0, 2) ? "" : "up to renaming", *parts[5], *by;
    int64_t kind = random_between(seed, 0, 2);
    char shape[64];
    snprintf(shape, sizeof shape, "%s%s", kind ? PICK(seed, BOARDS) : PICK(seed, LINES),
             kind == 1 ? " of 0..1" : "");
    parts[0] = kind == 2 ? PICK(seed, FILLINGS) : renames;
    parts[1] = kind == 2 ? PICK(seed, FILLING_RULES)
               : kind    ? PICK(seed, BOARD_RULES)
                         : PICK(seed, LINE_RULES);
    parts[2] = kind == 2 ? ""
               : kind    ? BOARD_RULES[random_between(seed, 0, 4)]
                         : LINE_RULES[random_between(seed, 0, 4)];
    parts[3] = kind ? PICK(seed, WRAPS) : "";
    parts[4] = kind ? PICK(seed, TURNS) : PICK(seed, RINGS);
    by = kind == 2 ? "count(a)" : kind ? "sum(x)" : PICK(seed, LINE_VALUES);
    snprintf(made, TEXT_SIZE, "%s; %s; %s; %s; %s; %s", shape, parts[0], parts[1], parts[2], parts[3],
             parts[4]);
    return random_between(seed, 0, 2) ? NULL : by;
}

static void classes_agree_with_brute_force(void **state) {
    static const uint64_t moduli[] = {EXACT, EXACT, 1, 2, 12, 1000003, (uint64_t)1 << 62};
    static reference self;
    size_t symmetric = 0, refused = 0;
    (void)state;
    CONTEXT_BEGIN();
    for (uint64_t first = random_first_seed(); first < random_end_seed(600); first++) {
        uint64_t seed = first, count;
        char made[TEXT_SIZE], shown[2 * TEXT_SIZE];
        const char *by = (first % 5 ? draw_model : draw_choice)(&seed, made);
        sample_problem opened;
        snprintf(shown, sizeof shown, "%s --by %s", made, by ? by : "nothing");
        assert_done(ctx, sample_open_by(ctx, &opened, made, NULL, NULL, by));
        self = (reference){ctx, opened.question, (size_t)(opened.question->rows * opened.question->columns),
                           .symmetric = true};
        if (brute_force(ctx, opened.question, keep_outcome, &self, &count)) {
            join_classes(&self);
            compare_counts(&self, PICK(&seed, moduli), shown);
            ++*(self.symmetric ? &symmetric : &refused);
        }
        context_recover(ctx);
        intern_free(ctx, &self.pictures);
        sample_close(ctx, &opened);
    }
    assert_true(symmetric > 300 && refused > 50);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(classes_agree_with_brute_force)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
