/* Proves that a parameter only stretches a problem. The middle line of a very long member is probed for the
 * one zone, and then each line before and after it, which must not change with the parameter either. */
#include "compile/repeat/drift.h"
#include "compile/repeat/zones.h"
#include "lower/parameters.h"

enum { LONGEST_END = 1 << 20, LONGEST_STEP = 1 << 12, WIDEST = 1 << 16 };

typedef enum { PROVED, REFUTED, AGAIN } attempt;

static attempt refute(growth *found, span where) {
    found->obstacle = where;
    return REFUTED;
}

static attempt judge(probe *look, growth *found) {
    if (look->wanted_period != look->period || look->wanted_step != look->step) {
        look->period = look->wanted_period;
        look->step = look->wanted_step;
        return AGAIN;
    }
    return look->grows.source    ? refute(found, look->grows)
           : look->varies.source ? refute(found, look->varies)
                                 : PROVED;
}

static attempt probe_sizes(probe *look, order *sweep, growth *found) {
    const model *parsed = look->view.question->model;
    drift rows = drift_of(look, lowered_of(parsed->rows)),
          columns = drift_of(look, lowered_of(parsed->columns));
    attempt result = judge(look, found);
    if (result != PROVED)
        return result;
    found->by_columns = columns.per_step != 0;
    *sweep = order_of(look->view.question, found->by_columns);
    int128 lines = found->by_columns ? columns.per_step : rows.per_step;
    if ((rows.per_step && columns.per_step) || lines < 0 || lines > LONGEST_END || sweep->width > WIDEST ||
        (!lines && sweep->lines > LONGEST_END))
        return refute(found, parsed->shape);
    found->lines = look->lines_per_step = (int64_t)lines;
    if (lines % look->period == 0)
        return PROVED;
    int64_t times = 2;
    while (lines * times % look->period)
        times++;
    look->step *= times;
    return look->step > LONGEST_STEP ? refute(found, parsed->shape) : AGAIN;
}

static attempt probe_lines(probe *look, int64_t first, int64_t end, int64_t per_step, growth *found) {
    look->whole_zone = false;
    for (int64_t line = first; line < end && !look->grows.source; line++) {
        look->line = (drift){0, per_step, line + 1, line + 1};
        probe_problem(look);
        if (line % 1024 == 0 && !context_poll(look->view.ctx, "reading the rules", -1))
            return REFUTED;
    }
    return judge(look, found);
}

/* Sets how many lines come before and after the zone. */
static attempt probe_zone(probe *look, growth *found, int64_t *head, int64_t *tail) {
    const order *sweep = look->view.sweep;
    int64_t middle = sweep->lines / 2 / look->period * look->period;
    look->whole_zone = true;
    look->line = (drift){look->period, 0, middle + 1, middle + look->period};
    probe_problem(look);
    attempt result = judge(look, found);
    int128 margin = look->behind + look->ahead + 1;
    int128 before = MAX(middle + (int128)look->least_period * look->period, 0) + margin;
    int128 after = MAX(sweep->lines - middle - ((int128)look->most_period + 1) * look->period, 0) + margin;
    if (result != PROVED || before > LONGEST_END || after > LONGEST_END)
        return result != PROVED ? result : refute(found, look->view.question->model->shape);
    *head = (int64_t)before;
    *tail = (int64_t)after;
    result = probe_lines(look, 0, *head, 0, found);
    result = result != PROVED ? result
                              : probe_lines(look, sweep->lines - *tail, sweep->lines, found->lines, found);
    /* Paths that go left slant the columns, which takes more lines from the zone. */
    after += sweep->by_columns ? (int128)(sweep->width - 1) * look->furthest_left : 0;
    *tail = (int64_t)MIN(after, LONGEST_END);
    return result == PROVED && after > LONGEST_END ? refute(found, look->view.question->model->shape)
                                                   : result;
}

/* For the members whose parameter is n plus a multiple of the step. */
static attempt probe_member(probe *look, int64_t n, growth *found) {
    order sweep = order_of(look->view.question, false);
    look->view.sweep = &sweep;
    probe_reset(look);
    look->furthest_left = 0;
    int64_t head = 0, tail = 0;
    attempt result = probe_sizes(look, &sweep, found);
    if (result == PROVED)
        result = found->lines ? probe_zone(look, found, &head, &tail)
                              : probe_lines(look, 0, sweep.lines, 0, found);
    look->view.sweep = NULL;
    if (result != PROVED)
        return result;
    found->head = MAX(found->head, head);
    found->tail = MAX(found->tail, tail);
    int128 steps = MAX(look->least_step, -n / look->step - 1);
    if (found->lines)
        steps = MAX(steps, -((sweep.lines - found->head - found->tail) / found->lines));
    found->least = MAX(found->least, (int64_t)(n + (steps - 1) * look->step + 1));
    return PROVED;
}

static attempt probe_members(probe *look, const problem *question, growth *found) {
    ways_context *ctx = look->view.ctx;
    attempt result = PROVED;
    for (int64_t n = GROWTH_FAR; result == PROVED && n < GROWTH_FAR + look->step; n++) {
        problem *member = problem_with(ctx, question, look->parameter, n);
        if (!member) {
            if (ctx->status == WAYS_INVALID) /* so large a value is no member of the family */
                context_recover(ctx);
            return refute(found, question->model->shape);
        }
        look->view.question = member;
        result = probe_member(look, n, found);
        problem_free(ctx, member);
    }
    return result;
}

bool zones_growth(ways_context *ctx, const problem *question, size_t parameter_index, growth *found) {
    *found = (growth){.obstacle = parameter_roles_of(question->model, parameter_index).setting};
    probe look = {.view = {.ctx = ctx}, .parameter = parameter_index, .step = 1, .period = 1};
    for (attempt result = found->obstacle.source ? REFUTED : AGAIN; result == AGAIN;) {
        *found = (growth){0};
        result = probe_members(&look, question, found);
        if (result == PROVED && look.step > 1) /* again, now that the longest head and tail are known */
            result = probe_members(&look, question, found);
        found->step = look.step;
        found->found = result == PROVED;
    }
    return context_ok(ctx);
}
