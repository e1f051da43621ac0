/* Walks a problem for a probe: the values that it computes, and the lines that it names. */
#include "compile/repeat/drift.h"

void probe_reset(probe *look) {
    look->least_period = look->least_step = -INT64_MAX;
    look->most_period = INT64_MAX;
    look->wanted_period = look->period;
    look->wanted_step = look->step;
    look->varies = look->grows = (span){0};
}

static void never_repeats(probe *look, span where) {
    look->varies = look->varies.source || !look->whole_zone ? look->varies : where;
}

static void note_distance(probe *look, int128 least, int128 most, span where) {
    if (least < -MOST_REACH || most > MOST_REACH) {
        never_repeats(look, where);
        return;
    }
    look->behind = MAX(look->behind, (int64_t)-least);
    look->ahead = MAX(look->ahead, (int64_t)most);
}

static drift steady(probe *look, const expr *node) {
    drift found = drift_of(look, node);
    drift_require_steady(look, found, node);
    return found;
}

static void name_moving_line(probe *look, const expr *index) {
    drift distance = drift_minus(drift_of(look, index), look->line);
    drift_require_steady(look, distance, index);
    note_distance(look, distance.least + (look->period - 1), distance.most - (look->period - 1),
                  index->where);
}

static bool off_the_board(const probe *look, drift line) {
    return line.least < 1 || line.most > look->view.sweep->lines;
}

static drift onto_the_ring(const probe *look, drift line) {
    int128 lines = look->view.sweep->lines;
    if (!look->view.sweep->lines_wrap || line.least != line.most)
        return line;
    int128 turns = (line.least - 1) / lines - ((line.least - 1) % lines < 0);
    return drift_minus(line, (drift){0, turns * look->lines_per_step, turns * lines, turns * lines});
}

/* The lines from `before` lines ahead of this one up to it are each of their own kind. */
static void name_fixed_line(probe *look, drift line, int64_t before, const expr *node) {
    line.least -= before;
    drift_keep_sign(look, drift_minus(look->line, line), node);
}

static void name_fixed_lines(probe *look, const expr *node, const expr *total) {
    const order *sweep = look->view.sweep;
    drift first = drift_exact(1), last = {0, look->lines_per_step, sweep->lines, sweep->lines};
    if (node->kind != EXPR_WHOLE) {
        first = drift_of(look, shape_bounds(sweep, node).first_line);
        last = drift_of(look, shape_bounds(sweep, node).last_line);
    }
    bool round_the_seam = sweep->lines_wrap && (off_the_board(look, first) || off_the_board(look, last));
    bool compared = total && total->kind == EXPR_NUMBER && total->op != OP_REMAINDER;
    bool spelled_out = total && (round_the_seam || !shape_can_run(&look->view, total));
    int128 between = spelled_out ? MAX(last.most - first.least, 0) : compared ? NUMBER_TAIL : 0;
    if (spelled_out)
        drift_require_steady(look, drift_minus(last, first), node);
    if (between >= sweep->lines && spelled_out)
        never_repeats(look, node->where);
    int64_t spelled = (int64_t)MIN(between, sweep->lines);
    name_fixed_line(look, onto_the_ring(look, last), spelled, node);
    first = onto_the_ring(look, first);
    first.most += spelled_out ? spelled : 0;
    name_fixed_line(look, first, 0, node);
}

static void name_around(probe *look, const expr *node) {
    for (size_t k = 0; k < node->count; k++) {
        bounds leap = shape_bounds(look->view.sweep, node->operands[k]);
        drift down = steady(look, leap.first_line);
        steady(look, leap.first_offset);
        attack slide;
        if (node->operands[k]->index && shape_slide_of(&look->view, node->operands[k], &slide))
            down =
                drift_exact((int128)shape_attack_reach(look->view.sweep, slide) * (down.least < 0 ? -1 : 1));
        note_distance(look, down.least, down.most, node->where);
    }
}

static void name_end(probe *look, const expr *index, bool moves) {
    if (moves) {
        name_moving_line(look, index);
        return;
    }
    drift line = drift_of(look, index);
    if (look->view.sweep->lines_wrap && off_the_board(look, line))
        never_repeats(look, index->where);
    name_fixed_line(look, line, 0, index);
}

static void name_cells(probe *look, const expr *node, const expr *total) {
    if (node->kind == EXPR_AROUND) {
        name_around(look, node);
        return;
    }
    bounds edges = {0};
    if (node->kind != EXPR_WHOLE) {
        edges = shape_bounds(look->view.sweep, node);
        drift first = steady(look, edges.first_offset), last = steady(look, edges.last_offset);
        if (node->uses & line_index(look->view.sweep) &&
            (first.least != first.most || last.least != last.most))
            never_repeats(look, node->where); /* a fault, which the compiler spells out */
    }
    spread kind = shape_spread(&look->view, node);
    if (node->kind != EXPR_WHOLE && !look->whole_zone) {
        steady(look, edges.first_line);
        steady(look, edges.last_line);
    } else if (kind == SPREAD_FIXED) {
        name_fixed_lines(look, node, total);
    } else {
        name_end(look, edges.first_line, kind != SPREAD_PREFIX);
        name_end(look, edges.last_line, kind != SPREAD_SUFFIX);
    }
}

static void look_for_cells(probe *look, const expr *node, const expr *parent) {
    if (!(node->uses & USES_CELLS) || node->kind > EXPR_PLACES)
        return;
    if (node->kind == EXPR_CELL || node->kind == EXPR_SLICE || node->kind == EXPR_AROUND ||
        node->kind == EXPR_WHOLE)
        name_cells(look, node, node->kind == EXPR_CELL ? NULL : parent);
    else if (node->kind == EXPR_PLACES) /* the compiler follows it even where it is never read */
        probe_condition(look, node->operands[0], places_indices(node->operands[0]));
    else
        for (size_t k = 0; k < node->count; k++)
            look_for_cells(look, node->operands[k], node);
}

void probe_condition(probe *look, const expr *condition, unsigned indices) {
    const order *sweep = look->view.sweep;
    int64_t outer = look->offset, offsets = indices & offset_index(sweep) ? sweep->width : 1;
    bool outer_counts = look->view.counts_lines, counts = shape_counts_lines(&look->view, condition);
    look->view.counts_lines = counts;
    bool regular = shape_is_regular(&look->view, condition);
    look->view.counts_lines = false;
    if (!regular)
        never_repeats(look, condition->where);
    /* On one line of a growing board, the cells that are named have been vouched for by the whole zone. */
    bool naming = look->whole_zone ? regular : look->lines_per_step == 0;
    for (look->offset = 0; look->offset < offsets && (regular || !look->whole_zone); look->offset++) {
        if (naming)
            look_for_cells(look, condition, NULL);
        look->view.counts_lines = counts && regular;
        drift_keep_sign(look, drift_of(look, condition), condition);
        look->view.counts_lines = false;
    }
    look->offset = outer;
    look->view.counts_lines = outer_counts;
}

static void probe_place(probe *look, const place *where) {
    bool by_columns = look->view.sweep->by_columns;
    if (where->kind == PLACE_WHERE)
        probe_condition(look, where->condition, where->condition->uses);
    if (where->kind == PLACE_ON)
        never_repeats(look, where->where);
    if (where->kind != PLACE_AT)
        return;
    const expr *line = by_columns ? where->column : where->row,
               *offset = by_columns ? where->row : where->column;
    int64_t offsets =
        (line->uses | offset->uses) & offset_index(look->view.sweep) ? look->view.sweep->width : 1;
    for (look->offset = 0; look->offset < offsets; look->offset++) {
        drift_keep_sign(look, drift_minus(look->line, drift_of(look, line)), line);
        drift_keep_sign(look, drift_minus(drift_exact(look->offset + 1), drift_of(look, offset)), offset);
        steady(look, offset);
    }
}

static void probe_move(probe *look, const move_form *form) {
    const order *sweep = look->view.sweep;
    int64_t offsets = (form->down->uses | form->right->uses) & offset_index(sweep) ? sweep->width : 1;
    for (look->offset = 0; look->offset < offsets; look->offset++) {
        steady(look, form->down);
        look->furthest_left =
            (int64_t)MAX(look->furthest_left, MIN(-steady(look, form->right).least, INT64_MAX));
    }
    probe_place(look, &form->from);
}

static void probe_pieces_and_tiles(probe *look) {
    const problem *question = look->view.question;
    bool by_columns = look->view.sweep->by_columns;
    for (size_t k = 0; k < question->pieces.count; k++) {
        const piece *standing = &question->pieces.at[k];
        for (size_t a = 0; a < standing->attacks.count; a++) {
            attack leap = standing->attacks.at[a];
            leap.slides &= !shape_is_beam(look->view.sweep, leap);
            note_distance(look, 0, shape_attack_reach(look->view.sweep, leap), standing->where);
        }
    }
    for (size_t k = 0; k < question->tiles.count; k++) {
        const tile *shape = &question->tiles.at[k];
        note_distance(look, 0, (by_columns ? shape->width : shape->height) - 1, shape->where);
    }
}

void probe_problem(probe *look) {
    const problem *question = look->view.question;
    const place_list *lists[] = {&question->model->blocked, &question->model->starts, &question->model->ends};
    probe_pieces_and_tiles(look);
    look->view.loops = NULL;
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t k = 0; k < lists[list]->count; k++)
            probe_place(look, &lists[list]->at[k]);
    for (size_t k = 0; k < question->moves.count; k++) {
        look->view.loops = question->moves.at[k].loops;
        probe_move(look, question->moves.at[k].form);
    }
    for (size_t k = 0; k < question->rules.count; k++) {
        const expr *condition = question->rules.at[k].form->condition;
        look->view.loops = question->rules.at[k].loops;
        probe_condition(look, condition, condition->uses);
    }
    look->work++;
}
