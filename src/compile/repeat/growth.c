/* Proves that a parameter only stretches a problem. The middle line of a very long member is probed for the
 * one zone, and then each line before and after it, which must not change with the parameter either. If that
 * meets a boundary that moves away from both ends, the same may be done on each side of it. */
#include "compile/repeat/drift.h"
#include "compile/repeat/parts.h"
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
        if (line % 64 == 0 && !context_poll(look->view.ctx, "reading the rules", -1))
            return REFUTED;
    }
    return judge(look, found);
}

/* Begins another part at the rate that the probe asks for. */
static attempt split_part(probe *look, growth *found, growth_parts *parts, size_t k) {
    if (parts->count == MOST_GROWING_PARTS)
        return refute(found, look->view.question->model->shape);
    for (size_t later = parts->count++; later > k; later--)
        parts->at[later] = parts->at[later - 1];
    parts->at[k + 1].rate = look->wanted_rate;
    return AGAIN;
}

/* Finds how many lines of part k come before and after its zone. Where there are several, those lines take in
 * a period at each end of the zone, and so vouch for it against the boundaries of the other parts. */
static attempt probe_zone(probe *look, growth *found, growth_parts *parts, size_t k, zone all) {
    enum { SHARES = 1021, SHARES_BEFORE = 390 }; /* unlike the middle, this is no likely boundary */
    const order *sweep = look->view.sweep;
    int64_t length = all.end - all.first, least_step = look->least_step;
    int64_t middle = all.first + (look->may_split ? length / SHARES * SHARES_BEFORE : length / 2) /
                                     look->period * look->period;
    probe_reset(look);
    look->least_step = least_step;
    look->first_rate = parts->at[k].rate;
    look->last_rate = parts_rate(parts, k + 1, found->lines);
    look->whole_zone = true;
    look->line = (drift){look->period, 0, middle + 1, middle + look->period};
    probe_problem(look);
    attempt result = judge(look, found);
    if (result == PROVED && look->wanted_rate)
        return split_part(look, found, parts, k);
    int128 margin = look->behind + look->ahead + 1 + (parts->count > 1 ? look->period : 0);
    int128 before = MAX(middle - all.first + (int128)look->least_period * look->period, 0) + margin;
    int128 after = MAX(all.end - middle - ((int128)look->most_period + 1) * look->period, 0) + margin;
    if (result != PROVED || before > LONGEST_END || after > LONGEST_END)
        return result != PROVED ? result : refute(found, look->view.question->model->shape);
    result = probe_lines(look, all.first, all.first + (int64_t)before, look->first_rate, found);
    if (result == PROVED)
        result = probe_lines(look, all.end - (int64_t)after, all.end, look->last_rate, found);
    /* Paths that go left slant the columns, which takes more lines from the zone. */
    after += sweep->by_columns ? (int128)(sweep->width - 1) * look->furthest_left : 0;
    parts->at[k].head = MAX(parts->at[k].head, (int64_t)before);
    parts->at[k].tail = MAX(parts->at[k].tail, (int64_t)MIN(after, LONGEST_END));
    return result == PROVED && after > LONGEST_END ? refute(found, look->view.question->model->shape)
                                                   : result;
}

/* For the members whose parameter is n plus a multiple of the step. */
static attempt probe_member(probe *look, int64_t n, growth *found, growth_parts *parts) {
    order sweep = order_of(look->view.question, false);
    look->view.sweep = &sweep;
    probe_reset(look);
    look->furthest_left = 0;
    attempt result = probe_sizes(look, &sweep, found);
    if (result == PROVED && !found->lines) /* without any line, the rules about the whole still count */
        result = probe_lines(look, 0, MAX(sweep.lines, 1), 0, found);
    int128 steps = -n / look->step - 1;
    for (size_t k = 0; result == PROVED && found->lines && k < parts->count; k++) {
        result = probe_zone(look, found, parts, k, parts_lines(parts, k, n / look->step, sweep.lines));
        if (result != PROVED)
            break;
        zone own = parts_zone(parts, k, n / look->step, sweep.lines);
        steps = MAX(steps, -((own.end - own.first) / (look->last_rate - look->first_rate)));
    }
    look->view.sweep = NULL;
    if (result == PROVED)
        found->least = MAX(found->least, (int64_t)(n + (MAX(steps, look->least_step) - 1) * look->step + 1));
    return result;
}

static attempt probe_members(probe *look, const problem *question, growth *found, growth_parts *parts) {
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
        result = probe_member(look, n, found, parts);
        problem_free(ctx, member);
    }
    return result;
}

static bool find_growth(probe *look, const problem *question, growth *found, growth_parts *parts) {
    *found = (growth){.obstacle = parameter_roles_of(question->model, look->parameter).setting};
    *parts = (growth_parts){.count = 1};
    const model *parsed = question->model;
    for (size_t k = 0; k < COUNT_OF(parsed->steps); k++)
        if (model_depends_on(parsed, parsed->steps[k], look->parameter))
            found->obstacle = expr_span(parsed->steps[k]);
    for (attempt result = found->obstacle.source ? REFUTED : AGAIN; result == AGAIN;) {
        int64_t step = look->step, period = look->period;
        *found = (growth){0};
        for (size_t k = 0; k < parts->count; k++)
            parts->at[k].head = parts->at[k].tail = 0;
        result = probe_members(look, question, found, parts);
        if (result == PROVED && look->step > 1) /* again, now that the longest head and tail are known */
            result = probe_members(look, question, found, parts);
        if (look->step != step || look->period != period)
            parts->count = 1;
        found->step = look->step;
        found->found = result == PROVED;
    }
    found->head = parts->at[0].head;
    found->tail = parts->at[0].tail;
    return context_ok(look->view.ctx);
}

bool zones_growth(ways_context *ctx, const problem *question, size_t parameter_index, growth *found) {
    probe look = {.view = {.ctx = ctx}, .parameter = parameter_index, .step = 1, .period = 1};
    return find_growth(&look, question, found, &(growth_parts){0});
}

bool zones_growth_in_parts(ways_context *ctx, const problem *question, size_t parameter_index, growth *found,
                           growth_parts *parts) {
    probe look = {
        .view = {.ctx = ctx}, .parameter = parameter_index, .step = 1, .period = 1, .may_split = true};
    return find_growth(&look, question, found, parts);
}
