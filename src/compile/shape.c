#include "compile/shape.h"

#include "base/modular.h"

static bool constant_of(const viewpoint *view, const lowered *node, int64_t *number) {
    value found = {0};
    const expr *culprit;
    bool known = !(node->uses & BOTH_AXES) && !problem_evaluate(view->ctx, view->question, node->syntax,
                                                                (scope){view->loops, 1, 1}, &found, &culprit);
    *number = found.number;
    return known && !found.named;
}

int64_t shape_attack_reach(const order *sweep, attack leap) {
    position step = order_leap(sweep, leap);
    int128 lines = MAX((int128)step.line, -(int128)step.line),
           offsets = MAX((int128)step.offset, -(int128)step.offset);
    if (leap.slides && lines && (!offsets || sweep->offsets_wrap))
        return INT64_MAX;
    lines *= leap.slides && lines ? (sweep->width - 1) / offsets : 1;
    return lines > MOST_REACH ? INT64_MAX : (int64_t)lines;
}

bool shape_is_beam(const order *sweep, attack leap) {
    position step = order_leap(sweep, leap);
    return leap.slides && !sweep->lines_wrap && (!step.offset || sweep->offsets_wrap) && step.line &&
           step.line >= -MOST_REACH && step.line <= MOST_REACH;
}

bool shape_slide_of(const viewpoint *view, const leap_form *form, attack *slide) {
    *slide = (attack){.slides = true};
    return constant_of(view, form->offset[AXIS_ROWS], &slide->down) &&
           constant_of(view, form->offset[AXIS_COLUMNS], &slide->right);
}

spread shape_spread(const viewpoint *view, const cell_area *area) {
    attack slide;
    for (size_t k = 0; k < area->leap_count; k++)
        if (area->leaps[k].slides && !(shape_slide_of(view, &area->leaps[k], &slide) &&
                                       shape_attack_reach(view->sweep, slide) != INT64_MAX))
            return SPREAD_OTHER;
    return area->spreads[line_axis(view->sweep)];
}

bool shape_can_run(const viewpoint *view, const lowered *fold) {
    const order *sweep = view->sweep;
    const cell_area *area = fold->area;
    bool rectangle = area->shape == AREA_RECTANGLE,
         one_offset = rectangle && area->first[offset_axis(sweep)] == area->last[offset_axis(sweep)];
    if (area->shape == AREA_AROUND || (rectangle && sweep->offsets_wrap && !one_offset))
        return false;
    if (fold_traits_of(fold->fold)->ordered && sweep->by_columns && sweep->width > 1 && !one_offset)
        return false;
    int64_t radix;
    return fold->fold != FOLD_COMPARISON || (constant_of(view, fold->operands[0], &radix) && radix >= 0);
}

static bool fold_is_regular(const viewpoint *view, const lowered *fold, spread kind) {
    unsigned index = line_index(view->sweep);
    if (kind == SPREAD_MOVING)
        return shape_is_local(view, fold);
    for (size_t k = 0; k < fold->count; k++)
        if (fold->operands[k]->uses & index)
            return false;
    if (kind == SPREAD_SUFFIX &&
        (fold_traits_of(fold->fold)->tail || (fold->set && fold->set->uses & (USES_CELLS | index))))
        return false;
    return kind == SPREAD_FIXED ||
           ((kind == SPREAD_PREFIX || !view->sweep->lines_wrap) && shape_can_run(view, fold));
}

bool shape_is_regular(const viewpoint *view, const lowered_rule *checked) {
    for (size_t k = 0; k < checked->read_count; k++) {
        const lowered *read = checked->reads[k];
        spread kind = read->area ? shape_spread(view, read->area) : SPREAD_FIXED;
        if (kind == SPREAD_OTHER || (read->kind == LOWERED_FOLD && !fold_is_regular(view, read, kind)))
            return false;
    }
    return true;
}
