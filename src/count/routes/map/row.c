#include "count/routes/map/row.h"

#include <stdlib.h>
#include <string.h>

static bool add_place(const paths_view *view, place_set *places, const place *where, const int64_t *loops,
                      unsigned mark) {
    return LIST_PUSH(view->ctx, &places->all, (row_place){.mark = mark}) &&
           region_open(view, where, loops, paths_default_cell(view->question, mark),
                       &places->all.at[places->all.count - 1].area);
}

static bool same_place(const move *a, const move *b) {
    const place *first = &a->form->from, *second = &b->form->from;
    if (first->kind == PLACE_ANYWHERE)
        return second->kind == PLACE_ANYWHERE;
    if (a->form->statement != b->form->statement)
        return false;
    return a->loops == b->loops || first->kind == PLACE_ON ||
           (first->kind == PLACE_WHERE && !(lowered_of(first->condition)->uses & USES_LOOP));
}

bool place_set_open(const paths_view *view, place_set *places) {
    const problem *question = view->question;
    *places = (place_set){.of_move = memory_new(view->ctx, question->moves.count, sizeof(size_t))};
    if (!places->of_move)
        return false;
    for (unsigned mark = MARK_BLOCKED; mark <= MARK_END; mark *= 2) {
        const place_list *given = paths_places(question, mark);
        for (size_t k = 0; k < MAX(given->count, 1); k++)
            if (!add_place(view, places, given->count ? &given->at[k] : NULL, NULL, mark))
                return false;
    }
    for (size_t k = 0; k < question->moves.count; k++) {
        const move *origin = &question->moves.at[k];
        if (!(k && same_place(origin - 1, origin)) &&
            !add_place(view, places, &origin->form->from, origin->loops, 0))
            return false;
        places->of_move[k] = places->all.count - 1;
    }
    return true;
}

void place_set_close(ways_context *ctx, place_set *places) {
    for (size_t k = 0; k < places->all.count; k++) {
        region_close(ctx, &places->all.at[k].area);
        memory_free(ctx, places->all.at[k].buffer);
    }
    LIST_FREE(ctx, &places->all);
    memory_free(ctx, places->of_move);
    places->of_move = NULL;
}

bool paths_row_open(const paths_view *view, place_set *places, paths_row *line) {
    size_t width = (size_t)view->question->columns;
    *line = (paths_row){.view = view, .places = places, .marks = memory_new(view->ctx, width, 3)};
    if (!line->marks)
        return false;
    line->everywhere = memset(line->marks + width, 1, width);
    line->nowhere = line->marks + 2 * width;
    bool varying_slide = false; /* it must meet the other moves cell by cell, to see if one is parallel */
    for (size_t k = 0; k < view->varying.count; k++)
        varying_slide |= view->varying.at[k]->form->slides;
    for (size_t k = 0; k < view->varying.count; k++) {
        const move *origin = view->varying.at[k];
        if (varying_slide || (move_uses(origin) & USES_COLUMN) ? !LIST_PUSH(view->ctx, &line->by_cell, origin)
                                                               : !LIST_PUSH(view->ctx, &line->by_row, origin))
            return false;
    }
    return LIST_RESERVE(view->ctx, &line->moves, view->fixed.count + line->by_row.count);
}

void paths_row_close(paths_row *line) {
    if (!line->view)
        return;
    ways_context *ctx = line->view->ctx;
    for (size_t k = 0; k < line->unions.count; k++)
        memory_free(ctx, line->unions.at[k]);
    LIST_FREE(ctx, &line->unions, &line->moves, &line->by_row, &line->by_cell);
    MEMORY_FREE_ALL(ctx, line->marks, line->scratch);
    *line = (paths_row){0};
}

/* to[k] |= from[k] * bit, eight at a time; returns whether any was set. */
static bool merge_bytes(uint8_t *to, const uint8_t *from, size_t count, unsigned bit) {
    uint64_t any = 0, word, added;
    size_t k = 0;
    for (; k + sizeof word <= count; k += sizeof word) {
        memcpy(&word, to + k, sizeof word);
        memcpy(&added, from + k, sizeof word);
        word |= added * bit;
        any |= added;
        memcpy(to + k, &word, sizeof word);
    }
    for (; k < count; k++) {
        to[k] |= from[k] * bit;
        any |= from[k];
    }
    return any;
}

static bool fill_places(paths_row *line, const uint32_t *codes, size_t code_count) {
    size_t width = (size_t)line->view->question->columns;
    region_query query = {line->row, codes, code_count, line->marks, 0, line->everywhere};
    if (line->marked)
        memset(line->marks, 0, width);
    line->marked = 0;
    for (size_t k = 0; k < line->places->all.count; k++) {
        row_place *entry = &line->places->all.at[k];
        query.excused = entry->mark == MARK_BLOCKED ? 0 : MARK_BLOCKED;
        if (!region_row(line->view, &entry->area, &query, entry->mark ? &line->scratch : &entry->buffer,
                        &entry->inside))
            return false;
        if (entry->mark && entry->inside && merge_bytes(line->marks, entry->inside, width, entry->mark))
            line->marked |= entry->mark;
    }
    return true;
}

static const uint8_t *columns_of(const paths_row *line, const move *origin) {
    return line->places->all.at[line->places->of_move[origin - line->view->question->moves.at]].inside;
}

static bool add_row_move(paths_row *line, const move *origin) {
    row_move *added = &line->moves.at[line->moves.count];
    added->allowed = columns_of(line, origin);
    for (int64_t k = 0; added->allowed && k < line->view->question->columns; k++) {
        if (!added->allowed[k] || (line->marks[k] & MARK_BLOCKED))
            continue;
        if (!paths_resolve(line->view, origin, (cell){line->row, k + 1}, &added->step))
            return false;
        line->moves.count += !step_is_still(&added->step);
        break;
    }
    return true;
}

/* Lets `kept` stand for `repeat` too. `used` counts the unions of this row. */
static bool unite(paths_row *line, row_move *kept, const row_move *repeat, size_t *used) {
    ways_context *ctx = line->view->ctx;
    size_t width = (size_t)line->view->question->columns;
    if (kept->allowed == repeat->allowed || kept->allowed == line->everywhere)
        return true;
    if (!*used || kept->allowed != line->unions.at[*used - 1]) {
        if (*used == line->unions.count && !LIST_PUSH(ctx, &line->unions, NULL))
            return false;
        uint8_t **buffer = &line->unions.at[(*used)++];
        if (!*buffer)
            *buffer = memory_new(ctx, width, 1);
        if (!*buffer)
            return false;
        kept->allowed = memcpy(*buffer, kept->allowed, width);
    }
    merge_bytes(line->unions.at[*used - 1], repeat->allowed, width, 1);
    return true;
}

static bool fill_moves(paths_row *line) {
    row_move *moves = line->moves.at;
    line->moves.count = 0;
    for (size_t k = 0; k < line->view->fixed.count; k++) {
        const path_step *step = &line->view->fixed.at[k];
        const uint8_t *allowed = columns_of(line, step->origin);
        if (allowed || step->slides)
            moves[line->moves.count++] = (row_move){*step, allowed ? allowed : line->nowhere};
    }
    for (size_t k = 0; k < line->by_row.count; k++)
        if (!add_row_move(line, line->by_row.at[k]))
            return false;
    if (line->by_row.count)
        qsort(moves, line->moves.count, sizeof *moves, paths_compare_steps);
    size_t kept = 0, unions = 0;
    for (size_t k = 0; k < line->moves.count; k++) {
        if (!kept || !step_equal(&moves[kept - 1].step, &moves[k].step))
            moves[kept++] = moves[k];
        else if (!unite(line, &moves[kept - 1], &moves[k], &unions))
            return false;
    }
    line->moves.count = kept;
    return true;
}

bool paths_row_fill(paths_row *line, int64_t row, const uint32_t *codes, size_t code_count) {
    line->row = row;
    return fill_places(line, codes, code_count) && fill_moves(line);
}

static bool is_row_move(const paths_row *line, const path_step *step, size_t column) {
    for (const row_move *known = line->moves.at; known < LIST_END(&line->moves); known++)
        if (step_equal(&known->step, step))
            return known->allowed[column];
    return false;
}

bool paths_row_other_steps(const paths_row *line, size_t column, step_list *steps) {
    steps->count = 0;
    for (size_t k = 0; k < line->by_cell.count; k++) {
        const uint8_t *allowed = columns_of(line, line->by_cell.at[k]);
        if (!allowed || !allowed[column])
            continue;
        path_step step;
        if (!paths_resolve(line->view, line->by_cell.at[k], (cell){line->row, (int64_t)column + 1}, &step))
            return false;
        if (!step_is_still(&step) && !is_row_move(line, &step, column) &&
            !LIST_PUSH(line->view->ctx, steps, step))
            return false;
    }
    return paths_tidy_steps(line->view, steps);
}
