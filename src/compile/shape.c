#include "compile/shape.h"

#include "base/modular.h"

static bool constant_of(const viewpoint *view, const lowered *node, int64_t *number) {
    value found = {0};
    const expr *culprit;
    bool known = !(node->uses & BOTH_AXES) &&
                 !problem_evaluate(view->ctx, view->question, node->syntax,
                                   (scope){.loops = view->loops, .row = 1, .column = 1}, &found, &culprit);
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

/* Shorter rings keep the states that their checkpoints hold. */
static bool is_too_long_to_spell(const order *sweep) {
    return sweep->lines > 1 << 24;
}

bool shape_is_beam(const order *sweep, attack leap) {
    position step = order_leap(sweep, leap);
    /* Round a ring, a rook attacks the cells that it would without the seam. */
    bool ends = !sweep->lines_wrap || (!step.offset && is_too_long_to_spell(sweep));
    return leap.slides && ends && (!step.offset || sweep->offsets_wrap) && step.line &&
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
    if (sweep->visits && (rectangle || fold_traits_of(fold->fold)->ordered))
        return false;
    if (area->shape == AREA_AROUND || fold_traits_of(fold->fold)->spelled ||
        (rectangle && sweep->offsets_wrap && !one_offset))
        return false;
    if (fold_traits_of(fold->fold)->ordered && sweep->by_columns && sweep->width > 1 && !one_offset)
        return false;
    if (fold->fold == FOLD_DIGITS) /* a running number is kept by its later digits, so they must stay put */
        return !(fold->uses & line_index(sweep));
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
    bool may_end = !view->sweep->lines_wrap ||
                   (is_too_long_to_spell(view->sweep) && !fold_traits_of(fold->fold)->ordered);
    return kind == SPREAD_FIXED || ((kind == SPREAD_PREFIX || may_end) && shape_can_run(view, fold));
}

/* The c of i + c, if it is small. */
static bool distance_of(const viewpoint *view, const lowered *index, int64_t *distance) {
    value found = {0};
    const expr *culprit;
    bool known =
        index->slope[AXIS_ROWS] == 1 && !problem_evaluate(view->ctx, view->question, index->syntax,
                                                          (scope){.row = 0, .column = 1}, &found, &culprit);
    *distance = found.number;
    return known && !found.named && found.number >= -LONGEST_CARRY && found.number <= LONGEST_CARRY;
}

static bool note_read(const viewpoint *view, const lowered *read, carry_shape *shape) {
    int64_t first, last;
    if (read->kind == LOWERED_CARRIED) {
        if (!distance_of(view, read->operands[0], &first) || first > 0)
            return false;
        shape->depths[read->index] = (uint8_t)MAX(shape->depths[read->index], -first);
        return true;
    }
    if (!read->area || read->area->shape != AREA_RECTANGLE ||
        !distance_of(view, read->area->first[AXIS_ROWS], &first) ||
        !distance_of(view, read->area->last[AXIS_ROWS], &last))
        return false;
    shape->behind = MIN(shape->behind, first);
    shape->ahead = MAX(shape->ahead, last);
    return true;
}

carry_shape shape_of_definitions(const viewpoint *view) {
    const model *parsed = view->question->model;
    carry_shape shape = {.regular = parsed->definitions.count <= MOST_CARRIED,
                         .count = parsed->definitions.count};
    for (size_t k = 0; shape.regular && k < shape.count; k++) {
        const definition_form *defined = &parsed->definitions.at[k];
        const lowered_rule *general = lowered_of(defined->general)->rule;
        for (size_t r = 0; r < general->read_count; r++)
            shape.regular &= note_read(view, general->reads[r], &shape);
        /* A fixed line may read any cell, so one that does is born on the first line. */
        for (size_t line = 0; line < defined->fixed_count; line++)
            if (lowered_of(defined->fixed[line].value)->uses & USES_CELLS && defined->fixed[line].index > 0)
                shape.behind = MIN(shape.behind, 1 - defined->fixed[line].index);
    }
    shape.regular &= shape.behind >= -LONGEST_CARRY;
    return shape;
}

bool shape_is_regular(const viewpoint *view, const lowered_rule *checked) {
    if (checked->condition->irregular & line_index(view->sweep) || view->sweep->visits)
        return false;
    for (size_t k = 0; k < checked->read_count; k++) {
        const lowered *read = checked->reads[k];
        if ((read->kind == LOWERED_CARRIED && !shape_of_definitions(view).regular) ||
            (read->kind == LOWERED_OVER && !shape_is_regular(view, read->inner)))
            return false;
        spread kind = read->area ? shape_spread(view, read->area) : SPREAD_FIXED;
        if (kind == SPREAD_OTHER || (read->kind == LOWERED_FOLD && !fold_is_regular(view, read, kind)))
            return false;
    }
    return true;
}
