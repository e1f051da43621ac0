/* Walks a problem for a probe: the values that it computes, and the lines that it names. */
#include "compile/repeat/drift.h"
#include "lang/evaluate/evaluate.h"

void probe_reset(probe *look) {
    look->least_period = look->least_step = -INT64_MAX;
    look->most_period = INT64_MAX;
    look->wanted_period = look->period;
    look->wanted_step = look->step;
    look->wanted_rate = 0;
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

static drift steady(probe *look, const lowered *node) {
    drift found = drift_of(look, node);
    drift_require_steady(look, found, node->where);
    return found;
}

static void name_moving_line(probe *look, const lowered *index) {
    drift distance = drift_minus(drift_of(look, index), look->line);
    drift_require_steady(look, distance, index->where);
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
static void name_fixed_line(probe *look, drift line, int64_t before, span where) {
    line.least -= before;
    drift_keep_sign(look, drift_minus(look->line, line), where);
}

static void name_fixed_lines(probe *look, const lowered *read) {
    const order *sweep = look->view.sweep;
    const cell_area *area = read->area;
    drift first = drift_exact(1), last = {0, look->lines_per_step, sweep->lines, sweep->lines};
    if (area->shape != AREA_WHOLE) {
        first = drift_of(look, area->first[line_axis(sweep)]);
        last = drift_of(look, area->last[line_axis(sweep)]);
    }
    bool round_the_seam = sweep->lines_wrap && (off_the_board(look, first) || off_the_board(look, last));
    bool folds = read->kind == LOWERED_FOLD;
    bool spelled_out = folds && (round_the_seam || !shape_can_run(&look->view, read));
    int128 between = spelled_out ? MAX(last.most - first.least, 0)
                     : folds     ? fold_traits_of(read->fold)->tail
                                 : 0;
    if (spelled_out)
        drift_require_steady(look, drift_minus(last, first), area->where);
    if (between >= sweep->lines && spelled_out)
        never_repeats(look, area->where);
    int64_t spelled = (int64_t)MIN(between, sweep->lines);
    name_fixed_line(look, onto_the_ring(look, last), spelled, area->where);
    first = onto_the_ring(look, first);
    first.most += spelled_out ? spelled : 0;
    name_fixed_line(look, first, 0, area->where);
}

static void name_around(probe *look, const cell_area *area) {
    const order *sweep = look->view.sweep;
    for (size_t k = 0; k < area->leap_count; k++) {
        const leap_form *leap = &area->leaps[k];
        drift down = steady(look, leap->offset[line_axis(sweep)]);
        steady(look, leap->offset[offset_axis(sweep)]);
        attack slide;
        if (leap->slides && shape_slide_of(&look->view, leap, &slide))
            down = drift_exact((int128)shape_attack_reach(sweep, slide) * (down.least < 0 ? -1 : 1));
        note_distance(look, down.least, down.most, area->where);
    }
}

static void name_end(probe *look, const lowered *index, bool moves) {
    if (moves) {
        name_moving_line(look, index);
        return;
    }
    drift line = drift_of(look, index);
    if (look->view.sweep->lines_wrap && off_the_board(look, line))
        never_repeats(look, index->where);
    name_fixed_line(look, line, 0, index->where);
}

static void name_rectangle(probe *look, const lowered *read) {
    const cell_area *area = read->area;
    board_axis lines = line_axis(look->view.sweep), offsets = offset_axis(look->view.sweep);
    drift first = steady(look, area->first[offsets]), last = steady(look, area->last[offsets]);
    if (area->uses & axis_flag(lines) && (first.least != first.most || last.least != last.most))
        never_repeats(look, area->where); /* a fault, which the compiler spells out */
    spread kind = area->spreads[lines];
    if (!look->whole_zone) {
        steady(look, area->first[lines]);
        steady(look, area->last[lines]);
    } else if (kind == SPREAD_FIXED) {
        name_fixed_lines(look, read);
    } else {
        name_end(look, area->first[lines], kind != SPREAD_PREFIX);
        name_end(look, area->last[lines], kind != SPREAD_SUFFIX);
    }
}

/* Past so many lines from a fixed line or an end, whether a definition exists no longer changes. */
static int64_t carry_margin(const carry_shape *shape) {
    int64_t margin = shape->ahead - shape->behind + 1;
    for (size_t k = 0; k < shape->count; k++)
        margin += shape->depths[k] + shape->ahead - shape->behind;
    return margin;
}

static void name_carried(probe *look, const lowered *read) {
    const lowered *index = read->operands[0];
    carry_shape shape = shape_of_definitions(&look->view);
    if (!look->whole_zone) {
        steady(look, index);
    } else if (index->uses & USES_ROW) {
        drift distance = drift_minus(drift_of(look, index), look->line);
        drift_require_steady(look, distance, index->where);
        note_distance(look, distance.least - carry_margin(&shape), distance.most + carry_margin(&shape),
                      index->where);
    } else {
        name_fixed_line(look, drift_of(look, index), carry_margin(&shape), index->where);
    }
}

static void note_leap(probe *look, drift down, span where) {
    int128 lines = MAX(down.most, -down.least);
    note_distance(look, -lines, lines, where);
}

/* A tracker sees the lines that its leaps reach. In a graph each cell has neighbours of its own. */
static void name_neighbours(probe *look, const lowered *read) {
    const problem *question = look->view.question;
    const order *sweep = look->view.sweep;
    if (question->model->on_graph)
        never_repeats(look, read->where);
    for (size_t k = connect_point_count(question->model, (connect_kind)read->index); k < read->count / 2; k++)
        note_leap(look, steady(look, read->operands[2 * k + line_axis(sweep)]), read->where);
    for (size_t k = 0; k < question->links.count; k++)
        note_leap(look, drift_exact(order_leap(sweep, question->links.at[k]).line), read->where);
}

static void name_cells(probe *look, const lowered *read) {
    if (read->kind == LOWERED_CARRIED)
        name_carried(look, read);
    if (read->kind == LOWERED_TRACKER && read->tracker == TRACK_CONNECT)
        name_neighbours(look, read);
    if (read->kind == LOWERED_OVER)
        probe_repeats(look, read, true);
    if (read->kind == LOWERED_PLACES) /* the compiler follows it even where it is never read */
        probe_condition(look, read->inner);
    if (!read->area)
        return;
    switch (read->area->shape) {
    case AREA_WHOLE:
        name_fixed_lines(look, read);
        break;
    case AREA_RECTANGLE:
        name_rectangle(look, read);
        break;
    case AREA_AROUND:
        name_around(look, read->area);
        break;
    }
}

enum { MOST_PROBED_REPEATS = 1 << 16 };

typedef struct {
    probe *look;
    const lowered_rule *inner;
    bool naming;
    bool alike; /* the first repeat stands for them all */
} repeat_probe;

static bool probe_repeat(void *job, const int64_t *loops) {
    const repeat_probe *run = job;
    run->look->view.loops = loops;
    for (size_t k = 0; run->naming && k < run->inner->read_count; k++)
        name_cells(run->look, run->inner->reads[k]);
    if (!run->naming)
        steady(run->look, run->inner->condition);
    return !run->alike;
}

static void require_same_choice(probe *look, const lowered *node, const expr *chooser) {
    const problem *question = look->view.question;
    bool by_line = chooser && lowered_of(chooser)->uses & line_index(look->view.sweep);
    drift_require_steady(look,
                         (drift){by_line, model_depends_on(question->model, chooser, look->parameter), 0, 0},
                         node->where);
}

void probe_repeats(probe *look, const lowered *node, bool naming) {
    const statement *repeated = node->repeats;
    require_same_choice(look, node, repeated->filter);
    for (size_t k = 0; k < repeated->loop_count; k++) {
        require_same_choice(look, node, repeated->loops[k].first);
        require_same_choice(look, node, repeated->loops[k].last);
    }
    const int64_t *outer = look->view.loops;
    size_t allowance = MOST_PROBED_REPEATS;
    const expr *culprit;
    bool alike =
        node->same_cells && !model_depends_on(look->view.question->model, node->syntax, look->parameter);
    if (problem_repeat(look->view.ctx, look->view.question, repeated,
                       scope_at(&look->view, (position){0, look->offset}), &allowance, probe_repeat,
                       &(repeat_probe){look, node->inner, naming, alike}, &culprit))
        drift_require_steady(look, (drift){1, 1, 0, 0}, node->where);
    look->view.loops = outer;
}

void probe_condition(probe *look, const lowered_rule *checked) {
    const lowered *condition = checked->condition;
    const order *sweep = look->view.sweep;
    int64_t outer = look->offset, offsets = checked->indices & offset_index(sweep) ? sweep->width : 1;
    bool outer_counts = look->view.counts_lines, counts = shape_counts_lines(&look->view, checked);
    look->view.counts_lines = counts;
    bool regular = shape_is_regular(&look->view, checked);
    look->view.counts_lines = false;
    if (!regular)
        never_repeats(look, condition->where);
    /* On one line of a growing board, the cells that are named have been vouched for by the whole zone. */
    bool naming = look->whole_zone ? regular : look->lines_per_step == 0;
    for (look->offset = 0; look->offset < offsets && (regular || !look->whole_zone); look->offset++) {
        for (size_t k = 0; naming && k < checked->read_count; k++)
            name_cells(look, checked->reads[k]);
        look->view.counts_lines = counts && regular;
        if (checked->valued)
            steady(look, condition);
        else
            drift_keep_sign(look, drift_of(look, condition), condition->where);
        look->view.counts_lines = false;
    }
    look->offset = outer;
    look->view.counts_lines = outer_counts;
}

static void probe_place(probe *look, const place *where) {
    bool by_columns = look->view.sweep->by_columns;
    if (where->kind == PLACE_WHERE)
        probe_condition(look, lowered_of(where->condition)->rule);
    if (where->kind == PLACE_ON)
        never_repeats(look, where->where);
    if (where->kind != PLACE_AT)
        return;
    const lowered *line = lowered_of(by_columns ? where->column : where->row),
                  *offset = lowered_of(by_columns ? where->row : where->column);
    int64_t offsets =
        (line->uses | offset->uses) & offset_index(look->view.sweep) ? look->view.sweep->width : 1;
    for (look->offset = 0; look->offset < offsets; look->offset++) {
        drift_keep_sign(look, drift_minus(look->line, drift_of(look, line)), line->where);
        drift_keep_sign(look, drift_minus(drift_exact(look->offset + 1), drift_of(look, offset)),
                        offset->where);
        steady(look, offset);
    }
}

static void probe_move(probe *look, const move_form *form) {
    const order *sweep = look->view.sweep;
    const lowered *down = lowered_of(form->down), *right = lowered_of(form->right);
    int64_t offsets = (down->uses | right->uses) & offset_index(sweep) ? sweep->width : 1;
    for (look->offset = 0; look->offset < offsets; look->offset++) {
        steady(look, down);
        look->furthest_left = (int64_t)MAX(look->furthest_left, MIN(-steady(look, right).least, INT64_MAX));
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

/* Once all the definitions exist at enough places in a row, they do up to the end or the next fixed line. */
static void probe_definitions(probe *look) {
    const problem *question = look->view.question;
    carry_shape shape = shape_of_definitions(&look->view);
    carried_table *known = NULL;
    for (size_t k = 0; shape.regular && k < shape.count; k++) {
        const definition_form *defined = &question->model->definitions.at[k];
        probe_condition(look, lowered_of(defined->general)->rule);
        for (size_t line = 0; line < defined->fixed_count; line++) {
            probe_condition(look, lowered_of(defined->fixed[line].value)->rule);
            name_fixed_line(look, drift_exact(defined->fixed[line].index), 0, defined->where);
        }
        int128 first = look->line.least + carry_margin(&shape);
        bool exists = true;
        for (int128 at = first; look->whole_zone && exists &&
                                at <= MIN(first + shape.depths[k], question->rows - carry_margin(&shape));
             at++)
            evaluate_definition_exists(look->view.ctx, question, &known, k, (int64_t)at, &exists);
        if (!exists)
            never_repeats(look, defined->where);
        note_distance(look, -2 * carry_margin(&shape), 2 * carry_margin(&shape), defined->where);
    }
    carried_table_free(look->view.ctx, known);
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
    for (size_t k = 0; k < duty_count(question); k++) {
        duty next;
        if (!duty_at(question, look->duties, k, &next) || (next.checked->indices && !look->view.sweep->lines))
            continue;
        look->view.loops = next.loops;
        probe_condition(look, next.checked);
    }
    probe_definitions(look);
    look->work++;
}
