/* The states that the compiler derives, against those of the textbook DP for the same task. They are exact:
 * more states are slower, and fewer may have forgotten something, so a change to either needs a reason. */
#include "count/sweep/sweep.h"
#include "support/sample_problem.h"

#include <stdio.h>

typedef struct {
    const char *model, *input;
    size_t derived, textbook; /* the most states between two lines */
    const char *remembers;
} task;

static const task TASKS[] = {
    {"board 30 by 2; piece a attacks wazir", "", 3, 3, "the last row"},
    {"sequence 30 of skip, 1..4; forbid \"skip skip\";"
     "forbid x[i] in 1..4 and x[i+1] in 1..4 and abs(x[i] - x[i+1]) <= 1",
     "", 5, 5, "the last day"},
    {"board 20 by 10; piece a attacks wazir", "", 144, 144, "a row without neighbours"},
    {"board 20 by 10 of 0..1; forbid x[i,j] + x[i+1,j] == 2; forbid x[i,j] == 1 and x[i,j+1] == 1", "", 144,
     144, "the same, as rules"},
    {"board 20 by 10; piece a attacks king", "", 90, 144, "a row without neighbours"},
    {"board 20 by 5; piece a attacks knight", "", 112, 1024, "two rows"},
    {"board 20 by 8; tile 1 by 2", "", 70, 256, "the covered cells"},
    {"board 20 by 6 of 1..3; forbid x[i,j] == x[i+1,j] or x[i,j] == x[i,j+1]", "", 16, 96, "a coloured row"},
    {"board 20 by 6 of 0..1; require x[i,j] == 1 or count(1, around(wazir)) > 0", "", 239, 729,
     "chosen, dominated or in need, for each column"},
    {"board 8 by 8; piece a attacks rook", "", 256, 256, "the used columns"},
    {"board 8 by 8 of 0..1; require sum(x[i,1..8]) == 2; require sum(x[1..8,j]) == 2", "", 1107, 6561,
     "each column's sum"},
    {"sequence 200 of 1, -1; require sum(x[1..i]) >= 0; require sum(x) == 0", "", 71, 101, "the depth"},
    {"sequence 99 of a, b; require abs(2 * count(a, x[1..i]) - i) <= 3", "", 4, 7, "the disparity"},
    {"sequence 99 of \"OLA\"; require count(L) <= 1; forbid \"AAA\"", "", 6, 6,
     "lates, and the run of absences"},
    {"sequence 99 of 0..9; require abs(x[i] - x[i+1]) == 1; require distinct(x) == 10", "", 210, 220,
     "the last, least and largest digits"},
    {"input s as text; sequence len(s) of 0..9; require x <= s; require sum(x) % 7 == 0", "31415926535", 8,
     14, "tightness and a residue"},
    {"sequence 19 of 0..9; require 12345678 <= number(x, 10) <= 987654321987654321", "", 3, 4,
     "tightness to each bound"},
    {"input w as text; sequence 99 of 'a'..'z'; require contains(w)", "abacabad", 9, 9, "the matched prefix"},
    {"sequence 12 of 1..12; require distinct(x) == 12; forbid x[i] == i", "", 924, 924, "the used values"},
    {"sequence 30 of 1..30; require x[1] == 1; require x[i+1] <= max(x[1..i]) + 1", "", 29, 30,
     "the largest value"},
    {"sequence 99 of 0..1; wrap; forbid \"11\"", "", 4, 4, "the first and last cells"},
    {"sequence 99 of 1..26; require distinct(x) == 13", "", 13, 14, "how many values are used"},
    {"sequence 99 of 1..50; wrap; forbid x[i] == x[i+1]", "", 2, 2, "whether the last colour is the first"},
    {"sequence 99 of 0..1; let run[0] = 0; let run[i] = (run[i-1] + 1) * x[i]; require places(run[i] >= 5) > "
     "0",
     "", 6, 6, "the run, until one has been long enough"},
    {"sequence 999 of 0..1; require count(1, x[i..i+299]) >= 1", "", 300, 300, "the run of zeros"},
    {"sequence 999 of 0..3; require min(x[i-299..i]) == 0", "", 300, 300, "the run without a zero"},
    {"sequence 999 of 0..1; require sum(x[i..i+299]) <= 1", "", 300, 300, "how far back the last 1 is"},
    {"sequence 99 of 0..1; require sum(x[i..i+29]) <= 2", "", 435, 436, "where the last two ones are"},
    {"sequence 199 of 0..2; require x[i] != 1 or any(x[i+d] == 2 for d in 1..40)", "", 41, 41,
     "how long the oldest 1 has waited"},
    {"sequence 60 of \"ACGT\"; require 2 <= count({'G', 'C'}, x[i..i+11]) <= 10", "", 126, 2048,
     "which of the last cells are G or C"},
};

static size_t most_states_between_lines(ways_context *ctx, const problem *question) {
    sweeper run;
    size_t most = 0;
    assert_done(ctx,
                sweep_open(ctx, &run, question,
                           (sweep_options){.shape = {.nameless = true, .condenses = true, .defers = true},
                                           .measure = measure_counting(1)}));
    for (int64_t line = 1; line <= question->rows; line++) {
        assert_done(ctx, sweep_to(&run, line));
        most = MAX(most, sweep_size(&run));
    }
    sweep_close(&run);
    return most;
}

static void states_are_as_recorded_and_no_more_than_the_textbook_has(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    size_t changed = 0;
    for (size_t k = 0; k < COUNT_OF(TASKS); k++) {
        sample_problem opened;
        assert_done(ctx, sample_open(ctx, &opened, TASKS[k].model, NULL, TASKS[k].input));
        size_t derived = most_states_between_lines(ctx, opened.question);
        printf("%5zu derived, %5zu recorded, %5zu by hand: %s\n", derived, TASKS[k].derived,
               TASKS[k].textbook, TASKS[k].remembers);
        changed += derived != TASKS[k].derived;
        assert_true(derived <= TASKS[k].textbook);
        sample_close(ctx, &opened);
    }
    assert_int_equal(changed, 0);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(states_are_as_recorded_and_no_more_than_the_textbook_has)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
