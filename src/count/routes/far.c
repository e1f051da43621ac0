/* The lines before the longest repeating zone carry a vector forwards to it, and those after it carry one
 * backwards; the zone itself is then a chain between the two. */
#include "count/routes/far.h"

#include "count/costs.h"
#include "count/routes/lines.h"

#include <math.h>

enum { SLOTS_AT_ONCE = 1 << 16, MOST_SURVEYED = 1 << 24 };

/* From line `first` on, the same `lines` lines, `laps` times over. These are the slanted lines of lines.h. */
typedef struct {
    uint64_t first, lines, laps;
} line_run;

static uint64_t run_end(line_run part) {
    return part.first + part.lines * part.laps;
}

/* The whole periods of a zone that lie from `first` to `end` - 1. */
static line_run laps_of(const paths_lines *lines, size_t index, uint64_t first, uint64_t end) {
    const zone *part = &lines->found.repeating.at[index];
    first = MAX(first, (uint64_t)part->first + paths_lines_lag(lines));
    end = MIN(end, (uint64_t)part->end);
    uint64_t period = (uint64_t)lines->found.period;
    return (line_run){first, period, first < end ? (end - first) / period : 0};
}

static uint64_t line_count(const paths_lines *lines) {
    return (uint64_t)lines->sweep.lines + paths_lines_lag(lines);
}

static bool add_lines(paths_lines *lines, line_run part, chain *links) {
    for (uint64_t k = 0; k < part.lines; k++)
        if (!paths_lines_add(lines, part.first + k, links))
            return false;
    return true;
}

static void transpose(chain *links) {
    chain_stage *stages = links->stages.at;
    for (size_t k = 0, count = links->stages.count; k < count; k++) {
        if (k < count / 2)
            SWAP(stages[k], stages[count - 1 - k]);
        SWAP(stages[k].sources, stages[k].targets);
        for (size_t e = 0; e < stages[k].entries.count; e++)
            SWAP(stages[k].entries.at[e].from, stages[k].entries.at[e].to);
    }
}

/* A vector that is carried across lines: the start of `owner` going forwards, or its finish going backwards.
 */
typedef struct {
    paths_lines *lines;
    chain *owner;
    bool backwards;
} carried_vector;

static void exchange_vector(const carried_vector *carried, chain *links) {
    for (size_t k = 0; k < links->states; k++)
        mpz_swap(links->start[k], (carried->backwards ? carried->owner->finish : carried->owner->start)[k]);
}

static bool cross_laps(const carried_vector *carried, line_run part) {
    ways_context *ctx = carried->lines->view->ctx;
    chain *links = chain_new(ctx, carried->owner->states, carried->owner->modulus);
    if (!links)
        return false;
    bool done = add_lines(carried->lines, part, links);
    if (done) {
        if (carried->backwards)
            transpose(links);
        exchange_vector(carried, links);
        done = chain_advance(ctx, links, (int64_t)part.laps);
        exchange_vector(carried, links);
    }
    chain_free(ctx, links);
    return done;
}

static bool cross_one_by_one(const carried_vector *carried, uint64_t first, uint64_t end) {
    for (uint64_t done = 0, count; done < end - first; done += count) {
        count = MIN(end - first - done, SLOTS_AT_ONCE / carried->lines->slots + 1);
        if (!cross_laps(carried,
                        (line_run){carried->backwards ? end - done - count : first + done, count, 1}))
            return false;
    }
    return true;
}

static bool cross(const carried_vector *carried, uint64_t first, uint64_t end) {
    for (size_t k = 0, count = carried->lines->found.repeating.count; k < count; k++) {
        line_run part = laps_of(carried->lines, carried->backwards ? count - 1 - k : k, first, end);
        if (part.laps < 2)
            continue;
        if (!(carried->backwards ? cross_one_by_one(carried, run_end(part), end)
                                 : cross_one_by_one(carried, first, part.first)) ||
            !cross_laps(carried, part))
            return false;
        if (carried->backwards)
            end = part.first;
        else
            first = run_end(part);
    }
    return cross_one_by_one(carried, first, end);
}

static chain *chain_of(paths_lines *lines, line_run body, uint64_t modulus) {
    ways_context *ctx = lines->view->ctx;
    chain *links = paths_lines_number_slots(lines) ? chain_new(ctx, (size_t)lines->states, modulus) : NULL;
    if (!links)
        return NULL;
    mpz_set_ui(links->start[STATE_ONE], modulus != 1);
    mpz_set_ui(links->finish[STATE_ENDED], modulus != 1);
    if (cross(&(carried_vector){lines, links, false}, 0, body.first) && add_lines(lines, body, links) &&
        cross(&(carried_vector){lines, links, true}, run_end(body), line_count(lines)))
        return links;
    chain_free(ctx, links);
    return NULL;
}

chain *paths_chain(ways_context *ctx, const problem *question, const order *sweep, zone body, int64_t lines,
                   uint64_t modulus) {
    paths_view view;
    paths_lines all = {.view = &view};
    bool ready = paths_view_open(ctx, question, &view) && paths_lines_open(&view, sweep, true, &all) &&
                 paths_lines_survey(&all);
    line_run laps = {(uint64_t)body.first + paths_lines_lag(&all), (uint64_t)lines,
                     (uint64_t)((body.end - body.first) / lines)};
    chain *links = ready ? chain_of(&all, laps, modulus) : NULL;
    if (links)
        paths_warn_of_marks(&view, all.seen);
    paths_lines_close(&all);
    paths_view_close(&view);
    return links;
}

static line_run longest_zone(const paths_lines *lines) {
    line_run longest = {0};
    for (size_t k = 0; k < lines->found.repeating.count; k++) {
        line_run part = laps_of(lines, k, 0, UINT64_MAX);
        longest = part.laps > longest.laps ? part : longest;
    }
    return longest;
}

static bool open_long_way(const paths_view *view, paths_lines *lines) {
    order sweep = order_of_outcomes(view->question);
    return paths_lines_open(view, &sweep, false, lines);
}

static void estimate(const paths_lines *lines, uint64_t modulus, count_plan *plan) {
    double width = (double)lines->sweep.width, states = MIN(lines->states, 1e15);
    double per_line = (states + width * lines->step_count) * sqrt(width);
    double entries = MIN(per_line * (double)lines->found.period, 1e15);
    double unlike =
        lines->unlike_lines + (double)paths_lines_lag(lines) * (double)lines->found.repeating.count;
    plan->states = states;
    plan->bytes = entries * 2 * sizeof(chain_entry) + states * 4 * sizeof(mpz_t);
    plan->seconds = unlike * (per_line * PATHS_FAR_STATE_SECONDS + width * PATHS_FAR_CELL_SECONDS);
    for (size_t k = 0; k < lines->found.repeating.count; k++)
        plan->seconds += chain_seconds((size_t)states, (size_t)entries,
                                       (int64_t)laps_of(lines, k, 0, UINT64_MAX).laps, modulus);
}

bool paths_far_plan(const paths_view *view, const count_options *options, count_plan *plan, span *obstacle) {
    paths_lines lines;
    bool done = open_long_way(view, &lines);
    *obstacle = lines.found.irregular;
    *plan = (count_plan){.by_columns = lines.sweep.by_columns};
    plan->method = options->method == METHOD_MATRIX ? METHOD_MATRIX : METHOD_RECURRENCE;
    if (done && lines.found.repeating.count &&
        (!view->varying.count || lines.unlike_lines * (double)lines.sweep.width <= MOST_SURVEYED)) {
        done = paths_lines_survey(&lines);
        plan->applies = done && lines.states < INT32_MAX && longest_zone(&lines).laps;
    }
    if (plan->applies)
        estimate(&lines, options->modulus, plan);
    paths_lines_close(&lines);
    return done;
}

bool paths_count_far(const paths_view *view, const count_options *options, mpz_t answer, unsigned *seen) {
    paths_lines lines;
    bool ready = open_long_way(view, &lines) && paths_lines_survey(&lines);
    line_run body = longest_zone(&lines);
    chain *links = ready ? chain_of(&lines, body, options->modulus) : NULL;
    chain_method method = options->method == METHOD_MATRIX       ? CHAIN_MATRIX
                          : options->method == METHOD_RECURRENCE ? CHAIN_RECURRENCE
                                                                 : CHAIN_BEST;
    bool done = links && chain_term(view->ctx, links, (int64_t)body.laps, method, answer);
    if (links)
        chain_free(view->ctx, links);
    *seen = lines.seen;
    paths_lines_close(&lines);
    return done;
}
