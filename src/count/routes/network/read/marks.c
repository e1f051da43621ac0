#include "count/routes/network/read/marks.h"

#include "base/table/search.h"

#include <stdlib.h>
#include <string.h>

bool marker_open(ways_context *ctx, const problem *question, marker *self) {
    *self = (marker){.view = {.ctx = ctx, .question = question}};
    for (unsigned mark = MARK_BLOCKED; mark <= MARK_END; mark *= 2) {
        const place_list *places = paths_places(question, mark);
        for (size_t k = 0; k < MAX(places->count, 1); k++)
            if (!LIST_PUSH(ctx, &self->places, (marked_place){.mark = mark}) ||
                !region_open(&self->view, places->count ? &places->at[k] : NULL, NULL,
                             paths_default_cell(question, mark),
                             &self->places.at[self->places.count - 1].area))
                return false;
    }
    return true;
}

void marker_close(marker *self) {
    for (size_t k = 0; k < self->places.count; k++)
        region_close(self->view.ctx, &self->places.at[k].area);
    LIST_FREE(self->view.ctx, &self->places);
}

/* The listed cells that lie between the sites' corners in reading order. */
static const cell *cells_near(const region *area, const sites *cells, size_t *count) {
    const column_values *rows = &cells->bound[SITE_ROW], *columns = &cells->bound[SITE_COLUMN];
    const cell *listed = area->cells.at, first = {rows->least, columns->least},
               last = {rows->most, columns->most};
    size_t start = LOWER_BOUND(k, area->cells.count, cell_before(listed[k], first));
    *count = LOWER_BOUND(k, area->cells.count, !cell_before(last, listed[k])) - start;
    return *count ? listed + start : NULL;
}

static bool test_characters(const sites *cells, const region *area, uint8_t *inside) {
    const array *map = cells->question->bindings[cells->question->model->map].array;
    const column_values rows = cells->bound[SITE_ROW], columns = cells->bound[SITE_COLUMN];
    if (!map || !map->characters || map->word_starts || rows.most > map->rows || columns.most > map->columns)
        return false;
    const character_list *wanted = &area->where->characters;
    const size_t count = cells->count;
    uint32_t gathered[COLUMN_LANES];
    const uint32_t *codes = map->characters + (rows.least - 1) * map->columns + columns.least - 1;
    if (!columns.counts_up || rows.mask || map->characters + array_size(map) - codes < COLUMN_LANES) {
        for (size_t k = 0; k < COLUMN_LANES; k++)
            gathered[k] = k < count ? map->characters[(column_lane(&rows, k) - 1) * map->columns +
                                                      column_lane(&columns, k) - 1]
                                    : 0;
        codes = gathered;
    }
    uint8_t found[COLUMN_LANES] = {0};
    for (size_t n = 0; n < wanted->count; n++)
        for (size_t k = 0; k < COLUMN_LANES; k++) /* a fixed length lets the compiler use vectors */
            found[k] |= codes[k] == wanted->codes[n];
    memcpy(inside, found, count);
    return true;
}

/* Gives false in *any only if no site is inside, and then leaves `inside` alone. */
static bool test_place(const marker *self, sites *cells, const region *area, size_t loop_count,
                       const uint8_t *marks, uint8_t *inside, bool *any) {
    *any = true;
    if (area->kind == REGION_CELLS) {
        size_t count;
        const cell *near = cells_near(area, cells, &count);
        for (size_t k = 0; near && k < cells->count; k++) {
            cell own = {column_lane(&cells->bound[SITE_ROW], k), column_lane(&cells->bound[SITE_COLUMN], k)};
            inside[k] = count == 1 ? cell_equal(own, *near)
                                   : bsearch(&own, near, count, sizeof own, compare_cells) != NULL;
        }
        *any = near != NULL;
        return true;
    }
    if (area->kind == REGION_CHARACTERS && test_characters(cells, area, inside))
        return true;
    const int64_t known = area->kind == REGION_ALL ? 1 : COLUMN_FAULT;
    column_values truth = area->where->kind == PLACE_WHERE
                              ? sites_values(cells, (site_expression){lowered_of(area->where->condition),
                                                                      area->loops, loop_count})
                              : column_values_of(&known, 1);
    if (!truth.mask && truth.least >= COLUMN_LEAST_INTEGER) {
        memset(inside, truth.least != 0, cells->count);
        *any = truth.least != 0;
        return true;
    }
    for (size_t k = 0; k < cells->count; k++) {
        bool holds = column_lane(&truth, k) != 0;
        if (column_lane(&truth, k) < COLUMN_LEAST_INTEGER &&
            !paths_in_place(&self->view, area->where, sites_at(cells, area->loops, k),
                            marks[k] & MARK_BLOCKED, &holds))
            return false;
        inside[k] = holds;
    }
    return true;
}

bool marker_test(const marker *self, sites *cells, const region *area, size_t loop_count,
                 const uint8_t *marks, uint8_t *inside) {
    bool any;
    if (!test_place(self, cells, area, loop_count, marks, inside, &any))
        return false;
    if (!any)
        memset(inside, 0, cells->count);
    return true;
}

bool marker_fill(marker *self, sites *cells, uint8_t *marks, unsigned *found) {
    static const uint8_t unmarked[COLUMN_LANES];
    uint8_t own[COLUMN_LANES] = {0}, all = 0;
    for (const marked_place *next = self->places.at; next < LIST_END(&self->places); next++) {
        uint8_t inside[COLUMN_LANES], mark = (uint8_t)next->mark;
        bool any;
        if (!test_place(self, cells, &next->area, 0, mark == MARK_BLOCKED ? unmarked : own, inside, &any))
            return false;
        memset(inside + cells->count, 0, COLUMN_LANES - cells->count);
        if (any)
            for (size_t k = 0; k < COLUMN_LANES; k++)
                all |= own[k] |= (uint8_t)(-inside[k] & mark);
    }
    memcpy(marks, own, cells->count);
    self->seen |= *found = all;
    return context_ok(self->view.ctx);
}

void marker_warn(const marker *self) {
    if (self->view.question->rows && self->view.question->columns)
        paths_warn_of_marks(&self->view, self->seen);
}
