/* Probes the problem from the first line on; each probe tells how far its findings hold. */
#include "compile/repeat/zones.h"

#include "base/table/search.h"
#include "compile/repeat/drift.h"

enum {
    FEWEST_LINES = 8,
    WORK_FOR_EACH_CELL = 4,
    LEAST_WORK = 1 << 12,
    MOST_WORK = 1 << 27,
    WIDEST = 1 << 20
};

/* False if it must start again with a longer period. */
static bool scan(probe *look, zones *found) {
    const order *sweep = look->view.sweep;
    double budget =
        MIN((double)sweep->lines * (double)sweep->width * WORK_FOR_EACH_CELL + LEAST_WORK, MOST_WORK);
    found->repeating.count = 0;
    for (int64_t line = 0; sweep->lines - line >= look->period && (double)look->work <= budget;) {
        probe_reset(look);
        look->line = (drift){look->period, 0, line + 1, line + look->period};
        probe_problem(look);
        if (look->wanted_period != look->period) {
            look->period = look->wanted_period;
            return false;
        }
        int64_t end = (int64_t)MIN(line + ((int128)look->most_period + 1) * look->period, sweep->lines);
        if (look->varies.source && (!found->irregular.source || end - line > sweep->lines / 2))
            found->irregular = look->varies;
        if ((!look->varies.source && !LIST_PUSH(look->view.ctx, &found->repeating, (zone){line, end})) ||
            !context_poll(look->view.ctx, "reading the rules", -1))
            break;
        line = end;
    }
    return true;
}

bool zones_find(ways_context *ctx, const problem *question, const order *sweep, const duty_choice *duties,
                zones *found) {
    *found = (zones){.period = 1};
    if (sweep->lines < FEWEST_LINES || sweep->width > WIDEST || sweep->visits)
        return true;
    probe look = {.view = {ctx, question, sweep, NULL, false},
                  .duties = duties,
                  .parameter = SIZE_MAX,
                  .step = 1,
                  .period = 1,
                  .whole_zone = true};
    while (!scan(&look, found))
        continue;
    found->period = look.period;
    found->reach = look.behind + look.ahead;
    size_t kept = 0;
    for (size_t k = 0; k < found->repeating.count; k++) {
        zone whole = found->repeating.at[k];
        if (whole.end - whole.first >= 2 * (found->reach + 1) + MAX(2 * look.period, SHORT_SLICE))
            found->repeating.at[kept++] =
                (zone){whole.first + found->reach + 1, whole.end - found->reach - 1};
    }
    found->repeating.count = kept;
    return context_ok(ctx);
}

void zones_free(ways_context *ctx, zones *found) {
    LIST_FREE(ctx, &found->repeating);
}

const zone *zones_at(const zones *found, int64_t line) {
    size_t at = LOWER_BOUND(k, found->repeating.count, found->repeating.at[k].end <= line);
    return at < found->repeating.count && found->repeating.at[at].first <= line ? &found->repeating.at[at]
                                                                                : NULL;
}
