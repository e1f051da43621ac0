#include "count/observe/watch.h"

#include "lang/evaluate/evaluate.h"
#include "lower/named_cells.h"

#include <string.h>

enum { VIEW_STATE, VIEW_FAULT, VIEW_CULPRIT, VIEW_SYMBOLS };

static uint32_t step_of(const watcher *self, cell at) {
    position found = order_position(&self->sweep, at);
    return (uint32_t)(found.line * self->sweep.width + found.offset);
}

static uint32_t *symbol_at(const watcher *self, size_t step) {
    cell at = order_cell(&self->sweep, order_after(&self->sweep, (int64_t)step));
    return &self->symbols[problem_cell_index(self->question, at)];
}

/* One that reads no cell can still fault, so it is made at its own place. One that does not name its cells
 * needs them all. */
static bool add_observations(watcher *self, const rule *stated, cell_list *cells) {
    const lowered_rule *checked = rule_lowered(stated->form);
    bool named = rule_names_its_cells(checked), applies;
    for (size_t step = 0; !named && step < self->cells; step++)
        self->last_use[step] = (uint32_t)self->cells - 1;
    for (scope at = {.loops = stated->loops}; rule_next_place(self->question, checked->indices, &at);) {
        cell here = {at.row, at.column};
        if (!rule_named_cells(self->ctx, self->question, checked, at, &applies, cells))
            return false;
        if (!applies)
            continue;
        uint32_t last = !named ? (uint32_t)self->cells - 1 : cells->count ? 0 : step_of(self, here);
        for (size_t k = 0; k < cells->count; k++)
            last = MAX(last, step_of(self, cells->at[k]));
        for (size_t k = 0; k < cells->count; k++) {
            uint32_t *used = &self->last_use[step_of(self, cells->at[k])];
            *used = MAX(*used, last);
        }
        if (!LIST_PUSH(self->ctx, &self->observations, (observation){stated, here, self->completed[last]}) ||
            (self->observations.count % 1024 == 0 && !context_poll(self->ctx, "reading the rules", -1)))
            return false;
        self->completed[last] = (uint32_t)self->observations.count - 1;
    }
    return true;
}

bool watcher_open(ways_context *ctx, const problem *question, bool by_columns, const problem *longer,
                  watcher *self) {
    *self = (watcher){.ctx = ctx, .question = question, .sweep = order_of(question, by_columns)};
    if ((int128)question->rows * question->columns > MOST_WATCHED_CELLS)
        return fail_at(
            ctx, WAYS_LIMIT, question->model->merging,
            "there are too many cells to observe one by one\na far length must be a parameter that "
            "only repeats the same steps, and observations must move with them");
    self->cells = (size_t)(question->rows * question->columns);
    self->completed = memory_new(ctx, self->cells, sizeof(uint32_t));
    self->last_use = memory_new(ctx, self->cells, sizeof(uint32_t));
    self->symbols = memory_new(ctx, self->cells, sizeof(uint32_t));
    bool ok = context_ok(ctx), blocked;
    for (size_t step = 0; ok && step < self->cells; step++) {
        ok = problem_blocked(ctx, question,
                             order_cell(&self->sweep, order_after(&self->sweep, (int64_t)step)), &blocked);
        *symbol_at(self, step) = blocked ? NO_ID : 0;
        self->completed[step] = NO_ID;
    }
    cell_list cells = {0};
    for (size_t k = 0; ok && k < question->observed.count; k++)
        ok = add_observations(self, &question->observed.at[k], &cells);
    LIST_FREE(ctx, &cells);
    machine_options options = {.by_columns = by_columns, .any_length = longer != NULL};
    return ok && (self->compiled = machine_new(ctx, longer ? longer : question, options)) &&
           (self->states = diagram_new(ctx, self->compiled, false));
}

void watcher_close(watcher *self) {
    if (self->states)
        diagram_free(self->states);
    if (self->compiled)
        machine_free(self->compiled);
    MEMORY_FREE_ALL(self->ctx, self->observations.at, self->completed, self->last_use, self->symbols,
                    self->culprits.at);
}

void view_layer_free(ways_context *ctx, view_layer *layer) {
    LIST_FREE(ctx, &layer->kept);
    intern_free(ctx, &layer->views);
    *layer = (view_layer){0};
}

bool watch_start(watcher *self, view_layer *first) {
    static const uint32_t zeros[VIEW_SYMBOLS];
    return intern_add(self->ctx, &first->views, zeros, VIEW_SYMBOLS) != NO_ID;
}

typedef struct {
    watcher *self;
    const view_layer *from;
    view_layer *to;
    view_moves *found;
    uint32_t kind;
    intern_table sights;
    word_list sight, view;
    uint32_t **kept_before, **kept_after; /* the places of those steps in self->symbols */
} stepper;

static bool note_fault(watcher *self, fault kind, const expr *culprit, uint32_t *view) {
    size_t k = 0;
    while (k < self->culprits.count && self->culprits.at[k] != culprit)
        k++;
    view[VIEW_FAULT] = kind;
    view[VIEW_CULPRIT] = (uint32_t)k;
    return kind != FAULT_STOPPED &&
           (k < self->culprits.count || LIST_PUSH(self->ctx, &self->culprits, culprit));
}

/* The symbols are in place. */
static bool add_move(stepper *work, const uint32_t *before, uint32_t state) {
    watcher *self = work->self;
    uint32_t *view = work->view.at;
    memcpy(view, before, VIEW_SYMBOLS * sizeof *view);
    view[VIEW_STATE] = state;
    for (size_t k = 0; k < work->to->kept.count; k++)
        view[VIEW_SYMBOLS + k] = *work->kept_after[k];
    work->sight.count = 0;
    for (uint32_t k = self->completed[work->from->step]; k != NO_ID; k = self->observations.at[k].next) {
        const observation *made = &self->observations.at[k];
        const expr *culprit = NULL;
        value seen = {0};
        fault kind = evaluate_value(self->ctx, self->question, made->stated->form->condition,
                                    (scope){made->stated->loops, made->at.row, made->at.column, {0}},
                                    self->symbols, &seen, &culprit);
        const uint32_t words[] = {(uint32_t)seen.number, (uint32_t)((uint64_t)seen.number >> 32), seen.named};
        if ((kind != FAULT_NONE && !note_fault(self, kind, culprit, view)) ||
            !LIST_APPEND(self->ctx, &work->sight, words, COUNT_OF(words)))
            return false;
    }
    view_move next = {intern_add(self->ctx, &work->to->views, view, VIEW_SYMBOLS + work->to->kept.count),
                      intern_add(self->ctx, &work->sights, work->sight.at, work->sight.count)};
    return context_ok(self->ctx) && LIST_PUSH(self->ctx, &work->found->moves, next);
}

static bool move_views(stepper *work) {
    watcher *self = work->self;
    const view_layer *from = work->from;
    uint32_t *filled = symbol_at(self, from->step);
    bool ok = LIST_PUSH(self->ctx, &work->found->ends, 0);
    for (uint32_t id = 0; ok && id < intern_count(&from->views); id++) {
        const uint32_t *view = intern_words(&from->views, id);
        transitions out;
        for (size_t k = 0; k < from->kept.count; k++)
            *work->kept_before[k] = view[VIEW_SYMBOLS + k];
        ok = (id % 256 || context_poll(self->ctx, "observing", (double)from->step / (double)self->cells)) &&
             diagram_transitions(self->states, work->kind, view[VIEW_STATE], &out);
        for (size_t k = 0; ok && k < out.count; k++) {
            *filled = out.at[k].label;
            ok = add_move(work, view, out.at[k].to);
        }
        ok = ok && LIST_PUSH(self->ctx, &work->found->ends, work->found->moves.count);
    }
    return ok;
}

static uint32_t **places_of(const watcher *self, const word_list *steps) {
    uint32_t **places = memory_new(self->ctx, steps->count + 1, sizeof *places);
    for (size_t k = 0; places && k < steps->count; k++)
        places[k] = symbol_at(self, steps->at[k]);
    return places;
}

bool watch_step(watcher *self, const view_layer *from, view_layer *to, view_moves *found) {
    ways_context *ctx = self->ctx;
    to->step = from->step + 1;
    for (size_t k = 0; k <= from->kept.count; k++) {
        uint32_t step = k < from->kept.count ? from->kept.at[k] : (uint32_t)from->step;
        if (self->last_use[step] >= to->step && !LIST_PUSH(ctx, &to->kept, step))
            return false;
    }
    position at = order_after(&self->sweep, (int64_t)from->step);
    at.line += self->skipped;
    stepper work = {self,
                    from,
                    to,
                    found,
                    machine_step_at(self->compiled, at),
                    .kept_before = places_of(self, &from->kept),
                    .kept_after = places_of(self, &to->kept)};
    bool ok = context_ok(ctx) && LIST_RESERVE(ctx, &work.view, VIEW_SYMBOLS + to->kept.count) &&
              LIST_RESERVE(ctx, &work.sight, 1) && move_views(&work);
    found->sights = intern_count(&work.sights);
    intern_free(ctx, &work.sights);
    MEMORY_FREE_ALL(ctx, work.sight.at, work.view.at, work.kept_before, work.kept_after);
    return ok;
}

bool watch_finish(watcher *self, const view_layer *last) {
    for (uint32_t id = 0; id < intern_count(&last->views); id++) {
        const uint32_t *view = intern_words(&last->views, id);
        if (diagram_faulty(self->states, view[VIEW_STATE]))
            return diagram_fail(self->states, view[VIEW_STATE]);
        if (view[VIEW_FAULT] != FAULT_NONE)
            return problem_fail(self->ctx, self->question, (fault)view[VIEW_FAULT],
                                self->culprits.at[view[VIEW_CULPRIT]]);
    }
    return true;
}
