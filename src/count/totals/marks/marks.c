/* With k marks, k + 1 heights by k + 1 widths are swept, and Newton's forward differences give the rest. */
#include "count/totals/marks/marks.h"

#include "count/costs.h"
#include "count/sweep/trial.h"

#include <math.h>

/* A state holds the marks of the last few lines. With the last mark, nothing is left to remember. */
static double sweep_states(const marks_form *form, int64_t rows, int64_t columns) {
    double recent = fmin((double)columns * (double)form->reach[AXIS_ROWS],
                         (double)rows * (double)form->reach[AXIS_COLUMNS]);
    double states = 1;
    for (int64_t held = 1; held < form->marks; held++)
        states *= (double)form->kinds * (recent + (double)held) / (double)held;
    return states;
}

static double sweep_seconds(const marks_form *form, int64_t rows, int64_t columns) {
    return (double)rows * (double)columns * (MARKS_STATES_FOR_A_CELL + sweep_states(form, rows, columns)) *
           SWEEP_ADD_SECONDS;
}

static double table_seconds(const marks_form *form) {
    double seconds = 0;
    for (int64_t down = 0; down <= form->marks; down++)
        for (int64_t right = 0; right <= form->marks; right++)
            seconds += sweep_seconds(form, form->least[AXIS_ROWS] + down, form->least[AXIS_COLUMNS] + right);
    return seconds;
}

/* The small boards then have every kind of outcome that this one has and no other, faults included. */
static bool exceeds_samples(const marks_form *form, const problem *question) {
    return question->rows > form->least[AXIS_ROWS] + form->marks &&
           question->columns > form->least[AXIS_COLUMNS] + form->marks;
}

static bool pays(const marks_form *form, const problem *question, double problems) {
    return BRIEFEST_SWEEP_SECONDS + table_seconds(form) <
           problems * sweep_seconds(form, question->rows, question->columns);
}

static bool count_sample(ways_context *ctx, problem sample, mpz_t count) {
    count_options options = {EXACT, METHOD_SWEEP, NULL};
    count_attempt attempt = {ctx, &sample, &options, .measure = measure_counting(EXACT),
                             .plan = {.method = METHOD_SWEEP, .by_columns = sample.rows < sample.columns}};
    measured found;
    measured_init(&found);
    bool ok = sweep_plan(&attempt) && sweep_run(&attempt, &found) == RUN_DONE;
    mpz_swap(count, mpq_numref(found.sum));
    measured_clear(&found);
    sweep_release(&attempt);
    return ok;
}

static void take_differences(mpz_t *numbers, size_t count, size_t stride) {
    for (size_t order = 1; order < count; order++)
        for (size_t k = count - 1; k >= order; k--)
            mpz_sub(numbers[k * stride], numbers[k * stride], numbers[(k - 1) * stride]);
}

static bool fill_table(ways_context *ctx, marks_table *table, const problem *question) {
    const int64_t *least = table->form.least;
    size_t side = (size_t)table->form.marks + 1;
    bool ok = integers_resize(ctx, &table->differences, side * side);
    for (size_t k = 0; ok && k < side * side; k++)
        ok = count_sample(ctx,
                          problem_cropped(question, least[AXIS_ROWS] + (int64_t)(k / side),
                                          least[AXIS_COLUMNS] + (int64_t)(k % side)),
                          table->differences.at[k]);
    for (size_t k = 0; ok && k < side; k++)
        take_differences(table->differences.at + k * side, side, 1);
    for (size_t k = 0; ok && k < side; k++)
        take_differences(table->differences.at + k, side, side);
    if (!ok)
        marks_free(ctx, table);
    return ok;
}

static void read_table(const marks_table *table, const problem *question, uint64_t modulus, mpz_t answer) {
    size_t side = (size_t)table->form.marks + 1;
    mpz_t along_row, binomial;
    mpz_inits(along_row, binomial, NULL);
    mpz_set_ui(answer, 0);
    for (size_t down = 0; down < side; down++) {
        mpz_set_ui(along_row, 0);
        for (size_t right = 0; right < side; right++) {
            mpz_bin_uiui(binomial, (uint64_t)(question->columns - table->form.least[AXIS_COLUMNS]), right);
            mpz_addmul(along_row, binomial, table->differences.at[down * side + right]);
        }
        mpz_bin_uiui(binomial, (uint64_t)(question->rows - table->form.least[AXIS_ROWS]), down);
        mpz_addmul(answer, binomial, along_row);
    }
    if (modulus != EXACT)
        mpz_mod_ui(answer, answer, modulus);
    mpz_clears(along_row, binomial, NULL);
}

bool marks_term(ways_context *ctx, marks_table *table, const problem *question, double problems,
                uint64_t modulus, mpz_t answer, bool *known) {
    bool filled = table->differences.count;
    *known = (filled || marks_read(ctx, question, &table->form)) && exceeds_samples(&table->form, question) &&
             (filled || (pays(&table->form, question, problems) && fill_table(ctx, table, question)));
    if (*known)
        read_table(table, question, modulus, answer);
    return context_ok(ctx);
}

void marks_free(ways_context *ctx, marks_table *table) {
    integers_free(ctx, &table->differences);
}

static bool only_counts(const measure *how) {
    return measure_is_count(how) && !how->duties.weights && !how->duties.averaged;
}

bool marks_plan(count_attempt *attempt) {
    marks_form form;
    if (!only_counts(&attempt->measure) || !marks_read(attempt->ctx, attempt->question, &form) ||
        !exceeds_samples(&form, attempt->question) ||
        (attempt->options->method != METHOD_TOTALS && !pays(&form, attempt->question, 1)))
        return false;
    attempt->plan.applies = true;
    attempt->plan.states = 1;
    attempt->plan.seconds = table_seconds(&form);
    attempt->plan.bytes =
        sweep_states(&form, form.least[AXIS_ROWS] + form.marks, form.least[AXIS_COLUMNS] + form.marks) *
        SWEEP_STATE_BYTES;
    return true;
}

count_ending marks_run(const count_attempt *attempt, measured *found) {
    if (!only_counts(&attempt->measure))
        return RUN_DECLINED;
    marks_table table = {0};
    bool known, ok = marks_term(attempt->ctx, &table, attempt->question, INFINITY, attempt->measure.modulus,
                                mpq_numref(found->sum), &known);
    marks_free(attempt->ctx, &table);
    return !ok ? RUN_FAILED : known ? RUN_DONE : RUN_DECLINED;
}
