#include "outcome/route/targets.h"

bool targets_open(const paths_view *view, cell from, step_list *steps, cursor_list *cursors) {
    if (!paths_steps(view, from, steps))
        return false;
    for (size_t k = 0; k < steps->count; k++) {
        target_cursor cursor = {from, steps->at[k]};
        if (paths_advance(view->question, &cursor.next, &cursor.step) &&
            !LIST_PUSH(view->ctx, cursors, cursor))
            return false;
    }
    return true;
}

bool targets_next(const paths_view *view, cursor_list *cursors, size_t first, cell *target) {
    while (cursors->count > first) {
        target_cursor *least = &cursors->at[first];
        for (size_t k = first + 1; k < cursors->count; k++)
            least = cell_before(cursors->at[k].next, least->next) ? &cursors->at[k] : least;
        *target = least->next;
        bool blocked;
        if (!problem_blocked(view->ctx, view->question, *target, &blocked))
            return false;
        if (blocked || !least->step.slides || !paths_advance(view->question, &least->next, &least->step))
            *least = cursors->at[--cursors->count];
        if (!blocked)
            return true;
    }
    *target = (cell){0, 0};
    return true;
}
