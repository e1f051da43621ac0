#include "count/routes/corners.h"

#include "count/routes/plain.h"
#include "lower/parameters.h"

/* With fewer terms, the kernel would count them as soon one by one. */
enum { FEWEST_CORNERS = 16, MOST_CORNERS = 1 << 12, SMALL_SIDE = 64 };

void corners_free(ways_context *ctx, corner_table *table) {
    integers_free(ctx, &table->counts);
}

/* Every such map has its start, so no term goes without its warning. */
static bool only_the_map_grows(const model *parsed, size_t parameter_index) {
    parameter_roles roles = parameter_roles_of(parsed, parameter_index);
    return parsed->family == FAMILY_PATHS && !parsed->starts.count && !parsed->ends.count &&
           parsed->map == SIZE_MAX && !roles.in_places && !roles.in_moves && !roles.setting.source;
}

static bool never_goes_left(ways_context *ctx, const problem *question) {
    paths_view view;
    bool never = paths_view_open(ctx, question, &view) && !view.varying.count;
    for (size_t k = 0; never && k < view.fixed.count; k++)
        never = view.fixed.at[k].right >= 0;
    paths_view_close(&view);
    return never;
}

/* Lists the corners of this term and the next ones, for as long as each map holds the one before. */
static bool list_corners(ways_context *ctx, const problem *question, size_t parameter_index, int64_t last,
                         cell_list *corners) {
    cell before = {question->rows, question->columns};
    if (!LIST_PUSH(ctx, corners, before))
        return false;
    for (int64_t n = question->bindings[parameter_index].number; n < last && corners->count < MOST_CORNERS;
         n++) {
        problem *next = problem_with(ctx, question, parameter_index, n + 1);
        if (!next)
            return false;
        cell corner = {next->rows, next->columns};
        problem_free(ctx, next);
        if (!cell_before(before, corner) || corner.column < before.column ||
            corner.row / 2 > MAX(question->rows, SMALL_SIDE) ||
            corner.column / 2 > MAX(question->columns, SMALL_SIDE))
            break;
        if (!LIST_PUSH(ctx, corners, corner))
            return false;
        before = corner;
    }
    return true;
}

static bool count_corners(ways_context *ctx, corner_table *table, const problem *question,
                          size_t parameter_index, cell_list *corners, uint64_t modulus) {
    problem *largest =
        problem_with(ctx, question, parameter_index, table->first + (int64_t)corners->count - 1);
    if (!largest)
        return false;
    paths_pass pass;
    bool done = paths_pass_open(ctx, largest, modulus, (map_source){0}, &pass) &&
                paths_count_each_cell(&pass, corners, &table->counts);
    paths_pass_close(&pass);
    problem_free(ctx, largest);
    return done;
}

static bool fill_table(ways_context *ctx, corner_table *table, const problem *question,
                       size_t parameter_index, int64_t last, uint64_t modulus) {
    corners_free(ctx, table);
    table->first = question->bindings[parameter_index].number;
    double cells = (double)question->rows * (double)question->columns;
    if (cells < 1 || cells > PATHS_MOST_CELLS || !only_the_map_grows(question->model, parameter_index) ||
        !never_goes_left(ctx, question))
        return context_ok(ctx);
    cell_list corners = {0};
    bool done = list_corners(ctx, question, parameter_index, last, &corners) &&
                (corners.count < FEWEST_CORNERS ||
                 count_corners(ctx, table, question, parameter_index, &corners, modulus));
    LIST_FREE(ctx, &corners);
    if (!done)
        corners_free(ctx, table);
    return done;
}

bool corners_term(ways_context *ctx, corner_table *table, const problem *question, size_t parameter_index,
                  int64_t last, uint64_t modulus, mpz_t answer, bool *known) {
    uint64_t index = (uint64_t)question->bindings[parameter_index].number - (uint64_t)table->first;
    *known = false;
    if (index >= table->counts.count) {
        if (!fill_table(ctx, table, question, parameter_index, last, modulus))
            return false;
        index = 0;
    }
    *known = index < table->counts.count;
    if (*known)
        mpz_set(answer, table->counts.at[index]);
    return true;
}
