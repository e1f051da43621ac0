/* A path comes after those from earlier starts, and at each of its cells, after the one that stops there and
 * those through earlier targets. Each cell that this looks at is later in reading order than the one before,
 * so a batch of paths goes through the stretches together. */
#include "outcome/route/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CELLS_PER_POLL = 1 << 10 };

/* The first node of a cell, in the values of the stretch that begins at cell number `first`. */
static uint32_t node_of(const route_table *table, uint64_t first, uint64_t index) {
    return (uint32_t)((index - first) * (table->slides.count + 1));
}

static uint64_t stretch_end(const route_table *table, uint64_t first) {
    return MIN(first + table->spacing, table->cells);
}

static bool poll_at(const route_table *table, uint64_t index) {
    return index % CELLS_PER_POLL ||
           context_poll(table->view->ctx, "counting paths", 1 - (double)index / (double)table->cells);
}

/* Which of its target's nodes a step leads to. It is 0 for a move, and for a slide whose offsets vary. */
static uint32_t slide_number(const route_table *table, const path_step *step) {
    for (uint32_t k = 0; step->slides && k < table->slides.count; k++)
        if (table->slides.at[k].origin == step->origin)
            return k + 1;
    return 0;
}

static bool find_varying_reach(route_table *table) {
    const paths_view *view = table->view;
    for (uint64_t index = 0; index < table->cells && table->reach < table->cells; index++) {
        cell at = problem_cell_at(table->view->question, index);
        bool blocked;
        if (!poll_at(table, index) || !problem_blocked(view->ctx, view->question, at, &blocked) ||
            (!blocked && !paths_steps(view, at, &table->steps)))
            return false;
        for (size_t k = 0; !blocked && k < table->steps.count; k++) {
            const path_step *step = &table->steps.at[k];
            cell to = at;
            while (paths_advance(view->question, &to, step) && step->slides && !slide_number(table, step))
                continue;
            table->reach = MAX(table->reach, problem_cell_index(table->view->question, to) - index);
        }
    }
    return true;
}

/* A slide whose offsets vary has no nodes of its own, so it has a branch to each cell that it reaches. */
static inline bool add_branches(route_table *table, uint64_t first, cell at, const path_step *step) {
    const paths_view *view = table->view;
    uint32_t number = slide_number(table, step);
    for (bool stopped = false; !stopped && paths_advance(view->question, &at, step);) {
        stopped = number || !step->slides;
        branch next = {.to = node_of(table, first, problem_cell_index(table->view->question, at)) + number,
                       .run = 1};
        if ((!stopped && !problem_blocked(view->ctx, view->question, at, &stopped)) ||
            !LIST_PUSH(view->ctx, &table->branches, next))
            return false;
    }
    return true;
}

/* Sets a node to its branches so far, and empties the list. */
static inline bool add_up_node(route_table *table, uint32_t node) {
    size_t count = table->branches.count;
    table->branches.count = 0;
    return values_add_up(&table->base.values, node, table->branches.at, count);
}

/* The last node of the values stands for the end of a path. The nodes of a blocked cell stay 0. */
static bool add_up_cell(route_table *table, uint64_t first, uint64_t index, unsigned *marks) {
    const paths_view *view = table->view;
    cell at = problem_cell_at(table->view->question, index);
    uint32_t node = node_of(table, first, index);
    if (!paths_marks(view, at, marks) || (*marks & MARK_BLOCKED))
        return context_ok(view->ctx);
    branch ending = {.to = (uint32_t)table->base.values.words.count - 1, .run = 1};
    bool done = paths_steps(view, at, &table->steps) &&
                (!(*marks & MARK_END) || LIST_PUSH(view->ctx, &table->branches, ending));
    for (size_t k = 0; done && k < table->steps.count; k++)
        done = add_branches(table, first, at, &table->steps.at[k]);
    done = done && add_up_node(table, node);
    for (uint32_t k = 0; done && k < table->slides.count; k++)
        done = LIST_PUSH(view->ctx, &table->branches, (branch){.to = node, .run = 1}) &&
               add_branches(table, first, at, &table->slides.at[k]) && add_up_node(table, node + k + 1);
    return done;
}

static bool note_start(route_table *table, uint64_t first, uint64_t index) {
    natural ways = values_at(&table->base.values, node_of(table, first, index));
    if (!ways.size)
        return true;
    if (!LIST_RESERVE(table->view->ctx, &table->starts, index / 8 + 1))
        return false;
    mpz_t view;
    table->starts.at[index / 8] |= 1 << index % 8;
    mpz_add(table->base.total, table->base.total, natural_view(ways, view));
    return true;
}

static bool add_up_cells(ranking *base, size_t stretch, const node_values *later, descent_batch *batch) {
    route_table *table = (route_table *)base;
    uint64_t first = stretch * table->spacing, end = stretch_end(table, first);
    uint32_t own = node_of(table, first, end),
             all = node_of(table, first, MIN(end + table->reach, table->cells));
    base->first_nodes = end - first > table->reach ? node_of(table, 0, table->reach) : SIZE_MAX;
    if (!values_reset(&base->values, all + 1) ||
        (later && !values_copy(&base->values, own, later, 0, all - own)))
        return false;
    base->values.words.at[all] = 1;
    for (uint64_t index = end; index-- > first;) {
        unsigned marks;
        if (!add_up_cell(table, first, index, &marks) || !poll_at(table, index) ||
            (!batch && (marks & MARK_START) && !note_start(table, first, index)))
            return false;
        table->seen |= marks;
    }
    /* The slides' nodes are worth keeping only where the stretch before leads to them. */
    for (size_t node = base->first_nodes; table->slides.count && node < all; node += table->slides.count + 1)
        memset(base->values.words.at + node + 1, 0, table->slides.count * sizeof(uint64_t));
    return true;
}

typedef struct route_descent {
    descent *one;
    const cell_list *given; /* when ranking */
    cell_list *made;        /* when unranking */
    size_t length;
    cell target; /* to look at next; its row is 0 when the path is complete */
    cursor_list cursors;
} route_descent;

static int compare_ranks(const descent *one, natural other) {
    mpz_t left, right;
    return mpz_cmp(natural_view((natural){one->rank, one->size}, left), natural_view(other, right));
}

static int compare_starts(const void *left, const void *right) {
    const route_descent *a = left, *b = right;
    return a->given ? compare_cells(a->given->at, b->given->at)
                    : compare_ranks(a->one, (natural){b->one->rank, b->one->size});
}

static bool land(route_table *table, descent_batch *batch, route_descent *route, cell at) {
    static const mp_limb_t only_path = 1;
    const paths_view *view = table->view;
    unsigned marks;
    if (!paths_marks(view, at, &marks) || (route->made && !LIST_PUSH(view->ctx, route->made, at)))
        return false;
    route->length++;
    route->cursors.count = 0;
    bool is_last = route->given && route->length == route->given->count;
    if ((marks & MARK_END) && !descent_passes(batch, route->one, (natural){&only_path, 1}, is_last)) {
        route->target.row = 0;
        batch->finished++;
        return true;
    }
    return targets_open(view, at, &table->steps, &route->cursors) &&
           targets_next(view, &route->cursors, 0, &route->target);
}

/* Begins the paths that start at this cell, which has `ways` of them. */
static bool begin_routes(route_table *table, descent_batch *batch, cell at, natural ways) {
    mpz_t view;
    mpz_add(table->scratch, table->earlier, natural_view(ways, view));
    for (; table->begun < batch->count; table->begun++) {
        route_descent *route = &table->routes[table->begun];
        if (route->given ? !cell_equal(route->given->at[0], at)
                         : compare_ranks(route->one, natural_of(table->scratch)) >= 0)
            break;
        descent_passes(batch, route->one, natural_of(table->earlier), false);
        if (!land(table, batch, route, at))
            return false;
    }
    mpz_swap(table->earlier, table->scratch);
    return true;
}

static bool descend_cells(ranking *base, size_t stretch, const node_values *values, descent_batch *batch) {
    route_table *table = (route_table *)base;
    uint64_t first = stretch * table->spacing, end = stretch_end(table, first), index;
    for (index = first; index < end && table->begun < batch->count; index++)
        if (table->starts.at[index / 8] >> index % 8 & 1 &&
            !begin_routes(table, batch, problem_cell_at(table->view->question, index),
                          values_at(values, node_of(table, first, index))))
            return false;
    for (route_descent *route = table->routes; route < table->routes + table->begun; route++)
        while (route->target.row &&
               (index = problem_cell_index(table->view->question, route->target)) < end) {
            bool is_own = route->given && cell_equal(route->target, route->given->at[route->length]);
            if (descent_passes(batch, route->one, values_at(values, node_of(table, first, index)), is_own)
                    ? !targets_next(table->view, &route->cursors, 0, &route->target)
                    : !land(table, batch, route, route->target))
                return false;
        }
    return context_poll(table->view->ctx, "following paths", (double)end / (double)table->cells);
}

bool route_table_descend(route_table *table, descent_batch *batch, const outcome *given, outcome *made) {
    ways_context *ctx = table->view->ctx;
    route_descent *routes = table->routes = memory_new(ctx, batch->count, sizeof *routes);
    if (!routes)
        return false;
    for (size_t k = 0; k < batch->count; k++) {
        routes[k] = (route_descent){.one = batch->at + k,
                                    .given = given ? &given[k].path : NULL,
                                    .made = made ? &made[k].path : NULL};
        if (made)
            made[k].path.count = 0;
    }
    qsort(routes, batch->count, sizeof *routes, compare_starts);
    table->begun = 0;
    mpz_inits(table->earlier, table->scratch, NULL);
    bool done = ranking_descend(&table->base, batch);
    mpz_clears(table->earlier, table->scratch, NULL);
    for (size_t k = 0; k < batch->count; k++)
        LIST_FREE(ctx, &routes[k].cursors);
    memory_free(ctx, routes);
    return done;
}

static bool refuse_size(const paths_view *view) {
    return fail_at(view->ctx, WAYS_LIMIT, view->question->model->shape,
                   "the map has too many cells to rank its paths\ntry smaller sizes");
}

bool route_table_open(const paths_view *view, size_t allowance, route_table *table) {
    int64_t rows = view->question->rows, columns = view->question->columns;
    if ((double)rows * (double)columns > PATHS_MOST_CELLS)
        return refuse_size(view);
    *table = (route_table){.base = {.add_up = add_up_cells, .descend = descend_cells},
                           .view = view,
                           .cells = (uint64_t)(rows * columns),
                           .reach = 1};
    for (size_t k = 0; k < view->fixed.count; k++) {
        path_step step = view->fixed.at[k];
        if (step.down < rows && step.right < columns && step.right > -columns)
            table->reach = MAX(table->reach, (uint64_t)(step.down * columns + step.right));
        if (step.slides && !LIST_PUSH(view->ctx, &table->slides, step))
            return false;
    }
    if (view->varying.count && !find_varying_reach(table))
        return false;
    /* This takes least memory if counts grow evenly, since the kept ones are then half as long as the
     * longest. */
    table->spacing = MAX((uint64_t)sqrt((double)table->cells * (double)table->reach / 2), table->reach);
    double nodes =
        (double)MIN(table->spacing + table->reach, table->cells) * (double)(table->slides.count + 1);
    return memory_fits(view->ctx, nodes * sizeof(uint64_t)) && (nodes < NO_ID || refuse_size(view)) &&
           ranking_count(view->ctx, &table->base, (table->cells + table->spacing - 1) / table->spacing,
                         allowance);
}

void route_table_close(route_table *table) {
    if (!table->view)
        return;
    ways_context *ctx = table->view->ctx;
    LIST_FREE(ctx, &table->starts, &table->steps, &table->slides, &table->branches);
    ranking_close(&table->base);
}
