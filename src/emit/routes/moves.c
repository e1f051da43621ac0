/* The moves from a cell or a vertex, as loops and tests that end in what the caller writes for each landing.
 */
#include "emit/routes/writer.h"

#include <string.h>

enum { LONGEST_FIXED_STEP = 1000, SHORTEST_LISTED_GROUP = 4, MOST_GROUPS = 200 };

bool route_fixed_offsets(program *code, const move_form *form, int64_t *down, int64_t *right) {
    return !form->statement->loop_count && !form->statement->filter &&
           translate_constant(code, lowered_of(form->down), down) &&
           translate_constant(code, lowered_of(form->right), right) &&
           MIN(*down, *right) >= -LONGEST_FIXED_STEP && MAX(*down, *right) <= LONGEST_FIXED_STEP;
}

/* The offsets of a group along one axis. */
static snippet offset_list(program *code, const move_group *group, board_axis along) {
    snippet made = snippet_variable("", INT64_MAX, INT64_MIN);
    phrase_list items = {0};
    for (size_t k = 0; k < group->count; k++) {
        int64_t offsets[AXES] = {0};
        (void)route_fixed_offsets(code, &group->form[k], &offsets[0], &offsets[1]);
        made.least = MIN(made.least, offsets[along]);
        made.most = MAX(made.most, offsets[along]);
        phrase_push(code->book, &items, program_integer(code, offsets[along]));
    }
    if (made.least == made.most)
        return snippet_integer(code, made.least);
    made.text = FILL(code, "$1[way]", program_list(code, "int", along ? "rights" : "downs", NULL, &items));
    return made;
}

/* Whether each repeat of the move has offsets of its own, as in (0, d) for d in 1..6. */
static bool repeats_differ(const move_form *form) {
    const lowered *offsets[] = {lowered_of(form->down), lowered_of(form->right)};
    unsigned shown = 0;
    for (size_t k = 0; k < COUNT_OF(offsets); k++)
        shown |= offsets[k]->kind == LOWERED_LOOP ? 1U << offsets[k]->index : 0;
    return shown + 1 == 1U << form->statement->loop_count && !(shown && form->slides);
}

static bool may_coincide(program *code, const move_form *one, const move_form *other) {
    int64_t a[AXES] = {0}, b[AXES] = {0};
    if (one->slides || other->slides)
        return !route_fixed_offsets(code, one, &a[0], &a[1]) ||
               !route_fixed_offsets(code, other, &b[0], &b[1]) ||
               (a[0] * b[1] == a[1] * b[0] && a[0] * b[0] + a[1] * b[1] > 0);
    return !(translate_constant(code, lowered_of(one->down), &a[0]) &&
             translate_constant(code, lowered_of(other->down), &b[0]) && a[0] != b[0]) &&
           !(translate_constant(code, lowered_of(one->right), &a[1]) &&
             translate_constant(code, lowered_of(other->right), &b[1]) && a[1] != b[1]);
}

void route_group_moves(route_writer *writer) {
    program *code = writer->code;
    const move_form *moves = code->model->moves.at;
    size_t count = code->model->moves.count;
    int64_t down, right;
    writer->groups = book_new(code->book, count + 1, sizeof *writer->groups);
    for (size_t k = 0, end; k < count && context_ok(code->ctx); k = end) {
        for (end = k; end < count && moves[end].statement == moves[k].statement &&
                      !(moves[end].slides && writer->sweeps) &&
                      route_fixed_offsets(code, &moves[end], &down, &right);)
            end++;
        end = end - k < SHORTEST_LISTED_GROUP ? k + 1 : end;
        move_group *group = &writer->groups[writer->group_count++];
        *group =
            (move_group){&moves[k], end - k, .fixed = route_fixed_offsets(code, &moves[k], &down, &right)};
        group->leaves = group->fixed;
        for (size_t member = k; member < end && group->leaves; member++)
            group->leaves = route_fixed_offsets(code, &moves[member], &down, &right) && (down || right);
        if (group->fixed) {
            group->down = offset_list(code, group, AXIS_ROWS);
            group->right = offset_list(code, group, AXIS_COLUMNS);
        }
    }
    /* Reaching a cell twice does not change a best value. */
    for (size_t k = 0; k < count && !(code->amounts & AMOUNT_BEST) && !writer->may_coincide; k++) {
        writer->may_coincide = count > MOST_GROUPS || !repeats_differ(&moves[k]);
        for (size_t earlier = 0; earlier < k; earlier++)
            writer->may_coincide |= may_coincide(code, &moves[earlier], &moves[k]);
    }
}

static snippet in_places_or_at(const route_writer *writer, const place_list *places, snippet row,
                               snippet column) {
    program *code = writer->code;
    if (places->count)
        return translate_places(&writer->here, places);
    return snippet_and(code, snippet_operation(code, OP_EQUAL, writer->here.row, row),
                       code->model->on_graph
                           ? snippet_bool(true)
                           : snippet_operation(code, OP_EQUAL, writer->here.column, column));
}

snippet route_starts(const route_writer *writer) {
    snippet one = snippet_integer(writer->code, 1);
    return in_places_or_at(writer, &writer->code->model->starts, one, one);
}

snippet route_ends(const route_writer *writer) {
    return in_places_or_at(writer, &writer->code->model->ends, writer->height, writer->width);
}

const char *route_slot(const route_writer *writer, const translation *at) {
    return FILL(writer->code, writer->ring ? "[$3 % $4]" : "[$1 % $2][$3]", at->row.text, writer->kept,
                at->column.text, writer->ring);
}

/* Whether the line plus the offset is from 1 to the size, worked out so that nothing overflows. */
static snippet stays_inside(program *code, snippet line, snippet offset, snippet size) {
    snippet sum = snippet_operation(code, OP_ADD, line, offset), inside = snippet_bool(true);
    bool safe = !snippet_may_stop(sum);
    if (offset.least < 0)
        inside = snippet_of_sort(
            FILL(code, safe ? "($1 >= 1)" : "($2 > -$3)", sum.text, offset.text, line.text), SORT_TRUTH);
    if (offset.most <= 0)
        return inside;
    const char *below =
        FILL(code, safe ? "($1 <= $4)" : "($2 <= $4 - $3)", sum.text, offset.text, line.text, size.text);
    return snippet_and(code, inside, snippet_of_sort(below, SORT_TRUTH));
}

/* The line that a move reaches, once it is known to stay on the map. */
static snippet reached_line(program *code, const char *wish, snippet line, snippet *offset, snippet size) {
    if (!offset->constant) {
        offset->least = MIN(MAX(offset->least, -LARGEST_SIDE), LARGEST_SIDE);
        offset->most = MAX(MIN(offset->most, LARGEST_SIDE), offset->least);
    }
    snippet sum = snippet_operation(code, OP_ADD, line, *offset);
    sum = offset->constant ? sum : snippet_keep(code, wish, sum);
    return snippet_between(sum.text, snippet_integer(code, 1), size);
}

static void check_direction(route_writer *writer, snippet down, snippet right) {
    program *code = writer->code;
    snippet left =
        snippet_and(code, snippet_with(code, OP_EQUAL, down, 0), snippet_with(code, OP_LESS, right, 0));
    WRITE(code, "if $1: stop(\"a move goes backwards\")",
          snippet_or(code, snippet_with(code, OP_LESS, down, 0), left).text);
}

/* A running sum cannot tell which cells another move has reached. */
static void check_not_parallel(route_writer *writer, const landing *taken) {
    for (size_t k = 0; k < writer->group_count && writer->plain && !taken->group->fixed; k++)
        if (writer->groups[k].sliding)
            WRITE(writer->code, "if $1 * $2 == $3 * $4: stop(\"a move is parallel to a slide\")",
                  taken->link.step[0].text, writer->groups[k].right.text, taken->link.step[1].text,
                  writer->groups[k].down.text);
}

/* Once the move has landed on a free cell, the rules decide. A sweep asks those of a cell on its visit. */
static void write_arrival(route_writer *writer, const landing *taken, snippet allowed, landing_writer *body) {
    program *code = writer->code;
    allowed = snippet_and(code, allowed, price_allows(&taken->link, AT_LINK));
    if (!writer->sweeps)
        allowed = snippet_and(code, allowed, price_allows(&taken->node, AT_NODE));
    WRITE(code, "if $1 {", allowed.text);
    if (writer->may_coincide && !taken->group->sliding)
        WRITE(code, "if last_from$1 != origin {\nlast_from$1 = origin",
              writer->sweeps ? route_slot(writer, &taken->node) : "[to]");
    body(writer, taken);
}

/* A sweep hands routes to a blocked cell too, which drops them, unless something is worked out on the way. */
static snippet lands_blocked(route_writer *writer, const landing *taken, bool asks) {
    const place_list *blocked = &writer->code->model->blocked;
    if (!writer->sweeps)
        return blocked->count ? snippet_of_sort("(blocked[to] != 0)", SORT_TRUTH) : snippet_bool(false);
    return asks && !writer->here.letter ? translate_places(&taken->node, blocked) : snippet_bool(false);
}

/* Opens the blocks of the group's `for`s and place, and sets the offsets of its step. Gives what is left to
 * ask before the step is taken. */
static snippet open_group(route_writer *writer, const move_group *group, translation *link) {
    program *code = writer->code;
    const move_form *form = group->form;
    snippet *down = &link->step[0], *right = &link->step[1];
    translate_loops(link, form->statement);
    snippet asked = move_form_asks_last(form) ? snippet_bool(true) : translate_place(link, &form->from);
    if (!group->fixed || group->count > 1 || form->slides) {
        WRITE(code, "if $1 {", asked.text);
        asked = snippet_bool(true);
    }
    if (group->count > 1)
        WRITE(code, "for way in 0..$1 {", program_integer(code, (int64_t)group->count - 1));
    *down = snippet_keep(code, "down", group->fixed ? group->down : translate_written(link, form->down));
    *right = snippet_keep(code, "right", group->fixed ? group->right : translate_written(link, form->right));
    if (writer->sweeps && !group->fixed) {
        check_direction(writer, *down, *right);
        down->least = down->constant ? down->least : MAX(down->least, 0);
        right->least = down->most > 0 || right->constant ? right->least : MAX(right->least, 0);
    }
    if (group->leaves)
        return asked;
    return snippet_or(code, snippet_with(code, OP_UNEQUAL, *down, 0),
                      snippet_with(code, OP_UNEQUAL, *right, 0));
}

static void write_group(route_writer *writer, const move_group *group, landing_writer *body) {
    program *code = writer->code;
    const move_form *form = group->form;
    landing taken = {writer->here, writer->here, group};
    snippet moves = open_group(writer, group, &taken.link), *step = taken.link.step;
    const snippet stride[AXES] = {step[0], step[1]};
    bool repeats = form->slides && !group->sliding && moves.most;
    for (int along = 0; repeats && along < AXES; along++) {
        step[along] =
            snippet_variable(program_name(code, along ? "dj" : "di"), stride[along].least < 0 ? INT64_MIN : 0,
                             stride[along].most > 0 ? INT64_MAX : 0);
        WRITE(code, "int $1 = $2", step[along].text, stride[along].text);
    }
    WRITE(code, "$1 $2 and $3 and $4 {", repeats ? "while" : "if", moves.text,
          stays_inside(code, writer->here.row, step[0], writer->height).text,
          stays_inside(code, writer->here.column, step[1], writer->width).text);
    taken.node.row = reached_line(code, "row", writer->here.row, &step[0], writer->height);
    taken.node.column = reached_line(code, "column", writer->here.column, &step[1], writer->width);
    if (!writer->sweeps)
        WRITE(code, "int to = ($1 - 1) * $2 + $3", taken.node.row.text, writer->width.text,
              taken.node.column.text);
    check_not_parallel(writer, &taken);
    snippet allowed =
        move_form_asks_last(form) ? translate_place(&taken.link, &form->from) : snippet_bool(true);
    snippet blocked = lands_blocked(
        writer, &taken, repeats || snippet_may_stop(allowed) || !prices_are_alike(&writer->prices));
    if (!repeats) {
        write_arrival(writer, &taken, snippet_and(code, snippet_not(code, blocked), allowed), body);
        return;
    }
    int depth = code->depth;
    WRITE(code, "if $1: break", blocked.text);
    write_arrival(writer, &taken, allowed, body);
    program_close(code, depth);
    WRITE(code, "$1 = $1 + $2\n$3 = $3 + $4", step[0].text, stride[0].text, step[1].text, stride[1].text);
}

static void write_arcs(route_writer *writer, landing_writer *body) {
    program *code = writer->code;
    landing taken = {writer->here, writer->here, NULL};
    taken.node.row.text = taken.link.row.text = "to";
    taken.link.step[0] = writer->here.row;
    taken.link.step[1] = writer->edges.edge;
    WRITE(code, "for arc in first_arc[node]..first_arc[node + 1] - 1 {\nint to = arc_target[arc]\nint e = "
                "arc_edge[arc]");
    write_arrival(writer, &taken, snippet_not(code, lands_blocked(writer, &taken, true)), body);
}

void route_each_move(route_writer *writer, landing_writer *body) {
    program *code = writer->code;
    int depth = code->depth;
    if (writer->may_coincide)
        WRITE(code, "origin += 1");
    if (code->model->on_graph)
        write_arcs(writer, body);
    for (size_t k = 0; k < writer->group_count; k++) {
        write_group(writer, &writer->groups[k], body);
        program_close(code, depth);
    }
    program_close(code, depth);
}

void route_try_offsets(route_writer *writer) {
    program *code = writer->code;
    int depth = code->depth;
    for (size_t k = 0; k < writer->group_count; k++) {
        const move_form *form = writer->groups[k].form;
        if (writer->groups[k].fixed || !(move_form_uses(form) & BOTH_AXES))
            continue;
        translation here = writer->here;
        translate_loops(&here, form->statement);
        snippet allowed =
            move_form_asks_last(form) ? snippet_bool(true) : translate_place(&here, &form->from);
        snippet offsets[] = {translate_written(&here, form->down), translate_written(&here, form->right)};
        for (size_t along = 0; along < AXES; along++)
            if (snippet_may_stop(offsets[along]))
                WRITE(code, "if $1 {\nint tried = $2  # it may fault even where no route comes\n}",
                      allowed.text, offsets[along].text);
        program_close(code, depth);
    }
}
