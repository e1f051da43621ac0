#include "outcome/route/search.h"

#include "base/table/search.h"

/* The first cell after `after` that may be in the region; its row is 0 if there is none. */
static cell next_in_region(const problem *question, const region *area, cell after) {
    if (area->kind == REGION_CELLS) {
        size_t next = LOWER_BOUND(k, area->cells.count, !cell_before(after, area->cells.at[k]));
        return next < area->cells.count ? area->cells.at[next] : (cell){0, 0};
    }
    if (after.column < question->columns)
        return (cell){after.row, after.column + 1};
    return (cell){after.row < question->rows && question->columns ? after.row + 1 : 0, 1};
}

static cell next_possible_start(route_search *search) {
    cell first = {0, 0};
    for (size_t k = 0; k < search->places.all.count; k++) {
        if (search->places.all.at[k].mark != MARK_START)
            continue;
        cell next = next_in_region(search->view->question, &search->places.all.at[k].area, search->start);
        first = next.row && (!first.row || cell_before(next, first)) ? next : first;
    }
    search->start = first.row ? first : search->start;
    return first;
}

static listing_node node_of(cell at) {
    return (listing_node){(uint64_t)at.row, (uint64_t)at.column};
}

static bool advance_route(listing *base, choice_result *result) {
    route_search *search = (route_search *)base;
    cell at = base->depth ? (cell){0, 0} : next_possible_start(search);
    if (base->depth &&
        !targets_next(search->view, &search->cursors, search->first_cursors.at[base->depth - 1], &at))
        return false;
    *result = at.row && !cell_before(search->last_end, at) ? CHOICE_CLOSED : CHOICE_NONE_LEFT;
    if (*result == CHOICE_NONE_LEFT || listing_is_dead_end(base, node_of(at)))
        return true;
    unsigned marks;
    if (!paths_marks(search->view, at, &marks))
        return false;
    if ((marks & MARK_BLOCKED) || (!base->depth && !(marks & MARK_START)))
        return true;
    *result = marks & MARK_END ? CHOICE_FINISHED : CHOICE_ENTERED;
    return LIST_PUSH(base->ctx, &search->first_cursors, search->cursors.count) &&
           LIST_PUSH(base->ctx, &search->path, at) &&
           targets_open(search->view, at, &search->steps, &search->cursors);
}

static listing_node retreat_route(listing *base) {
    route_search *search = (route_search *)base;
    search->cursors.count = search->first_cursors.at[--search->first_cursors.count];
    return node_of(search->path.at[--search->path.count]);
}

bool route_search_open(const paths_view *view, route_search *search) {
    *search = (route_search){.base = {.ctx = view->ctx,
                                      .phase = "listing paths",
                                      .advance = advance_route,
                                      .retreat = retreat_route},
                             .view = view,
                             .start = {1, 0}};
    if (!place_set_open(view, &search->places))
        return false;
    for (size_t k = 0; k < search->places.all.count; k++) {
        const region *area = &search->places.all.at[k].area;
        if (search->places.all.at[k].mark != MARK_END || (area->kind == REGION_CELLS && !area->cells.count))
            continue;
        cell last = area->kind == REGION_CELLS ? area->cells.at[area->cells.count - 1]
                                               : paths_default_cell(view->question, MARK_END);
        search->last_end = cell_before(search->last_end, last) ? last : search->last_end;
    }
    return true;
}

void route_search_close(route_search *search) {
    ways_context *ctx = search->base.ctx;
    place_set_close(ctx, &search->places);
    LIST_FREE(ctx, &search->path, &search->first_cursors, &search->cursors, &search->steps);
    listing_close(&search->base);
}
