#include "outcome/route/route.h"

#include "outcome/route/check.h"
#include "outcome/route/network.h"
#include "outcome/route/search.h"
#include "outcome/route/table.h"

#include <string.h>

/* A map up to this size is read whole before it is listed, so that its faults and warnings come first. */
enum { MOST_SURVEYED_CELLS = 1 << 20 };
enum { MOST_KEPT = 256 << 20 };

typedef struct {
    outcome_family base;
    paths_view view;
    route_search search;
    route_table table;
    bool warned;
} route_family;

static void warn_once(route_family *self, unsigned seen) {
    if (!self->warned && self->view.question->rows && self->view.question->columns)
        paths_warn_of_marks(&self->view, seen);
    self->warned = true;
}

static bool survey(route_family *self) {
    const paths_view *view = &self->view;
    int64_t rows = view->question->rows, columns = view->question->columns;
    if ((double)rows * (double)columns > MOST_SURVEYED_CELLS)
        return true;
    unsigned seen = 0, marks = 0;
    for (int64_t index = 0; index < rows * columns; index++, seen |= marks) {
        cell at = {index / columns + 1, index % columns + 1};
        if (!paths_marks(view, at, &marks) ||
            (!(marks & MARK_BLOCKED) && !paths_steps(view, at, &self->search.steps)))
            return false;
    }
    warn_once(self, seen);
    return true;
}

static bool next_route(outcome_family *base, outcome *item, bool *found) {
    route_family *self = (route_family *)base;
    const cell_list *path = &self->search.path;
    if ((!self->search.view && !(route_search_open(&self->view, &self->search) && survey(self))) ||
        !listing_next(&self->search.base, found) || !LIST_RESERVE(self->view.ctx, &item->path, path->count))
        return false;
    item->path.count = path->count;
    if (*found)
        memcpy(item->path.at, path->at, path->count * sizeof(cell));
    return true;
}

static bool check_item(outcome_family *base, const outcome *item) {
    return check_route(&((route_family *)base)->view, &item->path);
}

static mpz_srcptr count_routes(outcome_family *base, size_t allowance) {
    route_family *self = (route_family *)base;
    if (!route_table_open(&self->view, allowance, &self->table))
        return NULL;
    warn_once(self, self->table.seen);
    return self->table.base.total;
}

static bool unrank_routes(outcome_family *base, descent_batch *batch, outcome *items) {
    return route_table_descend(&((route_family *)base)->table, batch, NULL, items);
}

static bool rank_routes(outcome_family *base, descent_batch *batch, const outcome *items) {
    ways_context *ctx = base->form->ctx;
    for (size_t k = 0; k < batch->count; k++)
        batch->count = check_item(base, items + k) ? batch->count : k;
    if (atomic_load(&ctx->status) == WAYS_REJECTED)
        context_recover(ctx);
    return context_ok(ctx) && route_table_descend(&((route_family *)base)->table, batch, items, NULL);
}

static void free_routes(outcome_family *base) {
    route_family *self = (route_family *)base;
    route_search_close(&self->search);
    route_table_close(&self->table);
    paths_view_close(&self->view);
    memory_free(base->form->ctx, self);
}

outcome_family *route_family_new(const outcome_form *form) {
    if (form_keeps_best(form) || form->question->model->weights.count ||
        !paths_are_plain(form->ctx, form->question) || paths_stray_backwards(form->ctx, form->question))
        return network_family_new(form, ROUTES_ALL);
    route_family *self = memory_new(form->ctx, 1, sizeof *self);
    if (!self)
        return NULL;
    double cells = (double)form->question->rows + (double)form->question->columns;
    self->base = (outcome_family){.form = form,
                                  .most_kept = MOST_KEPT,
                                  .outcome_size = 2 * sizeof(cell) * cells,
                                  .next = next_route,
                                  .check = check_item,
                                  .count = count_routes,
                                  .unrank = unrank_routes,
                                  .rank = rank_routes,
                                  .free = free_routes};
    if (paths_view_open(form->ctx, form->question, &self->view))
        return &self->base;
    free_routes(&self->base);
    return NULL;
}
