/* A state is the contents of all but one of the lines that a rule can read. A short problem, whose length is
 * n modulo the period, gives a matrix for each line, and a period in its middle is raised to a power. */
#include "support/transfer.h"

#include "base/modular.h"
#include "lang/evaluate/evaluate.h"
#include "support/sample_problem.h"

#include <stdio.h>
#include <string.h>

enum { MOST_STATES = 27, MOST_CELLS = 128 };

typedef struct {
    uint64_t at[MOST_STATES][MOST_STATES];
} matrix;

typedef struct {
    ways_context *ctx;
    const problem *question;
    strip_shape shape;
    int64_t lines, width;
    size_t line_fillings, states;
    uint64_t modulus;
    uint32_t symbols[MOST_CELLS];
    cell_list named;
} strip;

static cell cell_at(const strip *self, int64_t line, int64_t offset) {
    return self->shape.by_columns ? (cell){offset, line} : (cell){line, offset};
}

/* The first line has the lowest digits. Where there is no cell, only the digit 0 may stand. */
static bool fill_window(strip *self, int64_t line, size_t filling) {
    const problem *question = self->question;
    for (int64_t k = line - self->shape.behind; k <= line + self->shape.ahead; k++)
        for (int64_t offset = 1; offset <= self->width; offset++, filling /= question->symbols.count) {
            uint32_t digit = (uint32_t)(filling % question->symbols.count);
            cell at = cell_at(self, k, offset);
            bool absent = !problem_wrap(question, &at);
            if (!absent) {
                assert_done(self->ctx, problem_blocked(self->ctx, question, at, &absent));
                self->symbols[(at.row - 1) * question->columns + at.column - 1] = absent ? NO_ID : digit;
            }
            if (absent && digit)
                return false;
        }
    return true;
}

static bool reads_only_window(strip *self, const rule *tested, int64_t line, cell where) {
    bool applies = false;
    assert_done(self->ctx, evaluate_rule_cells(self->ctx, self->question, tested, where.row, where.column,
                                               &applies, &self->named));
    for (size_t k = 0; applies && k < self->named.count; k++) {
        cell at = self->named.at[k];
        int64_t into = (self->shape.by_columns ? at.column : at.row) - (line - self->shape.behind);
        into = self->shape.ring ? (into + self->lines) % self->lines : into;
        applies = into >= 0 && into <= self->shape.behind + self->shape.ahead;
    }
    return applies;
}

static void apply_rule(strip *self, const rule *tested, int64_t line, cell where, matrix *step) {
    for (size_t filling = 0; filling < self->states * self->line_fillings; filling++) {
        uint64_t *entry = &step->at[filling % self->states][filling / self->line_fillings];
        bool holds = false, faulted = false;
        if (*entry && fill_window(self, line, filling))
            assert_done(self->ctx, evaluate_rule_at(self->ctx, self->question, tested, where.row,
                                                    where.column, self->symbols, &holds, &faulted));
        assert_false(faulted);
        *entry = holds;
    }
}

static matrix step_of(strip *self, int64_t line) {
    matrix step = {{{0}}};
    for (size_t filling = 0; filling < self->states * self->line_fillings; filling++)
        step.at[filling % self->states][filling / self->line_fillings] = fill_window(self, line, filling);
    for (size_t k = 0; k < self->question->rules.count; k++)
        for (int64_t offset = 1; offset <= self->width; offset++)
            if (reads_only_window(self, &self->question->rules.at[k], line, cell_at(self, line, offset)))
                apply_rule(self, &self->question->rules.at[k], line, cell_at(self, line, offset), &step);
    return step;
}

static matrix product(const strip *self, const matrix *left, const matrix *right) {
    matrix result = {{{0}}};
    for (size_t row = 0; row < self->states; row++)
        for (size_t column = 0; column < self->states; column++) {
            uint128 sum = 0;
            for (size_t k = 0; k < self->states; k++)
                sum += (uint128)left->at[row][k] * right->at[k][column];
            result.at[row][column] = (uint64_t)(sum % self->modulus);
        }
    return result;
}

static matrix steps_over(strip *self, int64_t first, int64_t last) {
    matrix all = step_of(self, first);
    while (++first <= last) {
        matrix step = step_of(self, first);
        all = product(self, &all, &step);
    }
    return all;
}

uint64_t transfer_count(ways_context *ctx, const char *model_text, strip_shape shape, int64_t n,
                        uint64_t modulus) {
    const int64_t period = TRANSFER_PERIOD;
    strip self = {
        .ctx = ctx, .shape = shape, .lines = TRANSFER_LEAST_LENGTH + n % period, .modulus = modulus};
    char length[32];
    snprintf(length, sizeof length, "n=%d", (int)self.lines);
    sample_problem opened;
    assert_done(ctx, sample_open(ctx, &opened, model_text, length, NULL));
    self.question = opened.question;
    self.width = shape.by_columns ? opened.question->rows : opened.question->columns;
    self.line_fillings = self.states = 1;
    for (int64_t k = 0; k < self.width; k++)
        self.line_fillings *= opened.question->symbols.count;
    for (int k = 0; k < shape.behind + shape.ahead; k++)
        self.states *= self.line_fillings;
    assert_true(n >= self.lines && self.states <= MOST_STATES && self.lines * self.width <= MOST_CELLS);
    for (int64_t line = 1; line <= self.lines; line++) /* a slice must find its blocked cells marked */
        fill_window(&self, line, 0);

    matrix all = steps_over(&self, 1, 2 * period), turn = steps_over(&self, 2 * period + 1, 3 * period),
           tail = steps_over(&self, 3 * period + 1, self.lines);
    for (int64_t turns = (n - self.lines) / period + 1; turns; turns /= 2) {
        all = turns % 2 ? product(&self, &all, &turn) : all;
        turn = product(&self, &turn, &turn);
    }
    all = product(&self, &all, &tail);
    uint64_t count = 0;
    for (size_t from = 0; from < self.states; from++)
        for (size_t to = 0; to < self.states; to++)
            count = (count + (!shape.ring || from == to ? all.at[from][to] : 0)) % modulus;
    LIST_FREE(ctx, &self.named);
    sample_close(ctx, &opened);
    return count;
}
