/* Where every move goes forwards, the program visits the cells in reading order, and hands each cell's routes
 * on along its moves. So it keeps only the rows that a move can reach, and may need the map only at the cell
 * that it is on. */
#include "emit/routes/writer.h"
#include "scheme/alike.h"

enum { LONGEST_FIXED_REACH = 1000 };

/* The lowest that an offset may be. The order matters: each allows more than the one before. */
typedef enum { SIGN_POSITIVE, SIGN_NOT_NEGATIVE, SIGN_OF_INPUT, SIGN_NEGATIVE } offset_sign;

static offset_sign sign_of(program *code, const move_form *form, const lowered *node) {
    int64_t number;
    if (translate_constant(code, node, &number))
        return number > 0 ? SIGN_POSITIVE : number ? SIGN_NEGATIVE : SIGN_NOT_NEGATIVE;
    if (node->kind == LOWERED_INDEX)
        return SIGN_POSITIVE;
    if (node->kind == LOWERED_LOOP) {
        const lowered *first =
            lowered_part(code->ctx, &code->book->pool, form->statement->loops[node->index].first);
        return context_ok(code->ctx) ? sign_of(code, form, first) : SIGN_NEGATIVE;
    }
    offset_sign lowest = SIGN_OF_INPUT;
    if (node->kind == LOWERED_APPLY) {
        applied_form made = lowered_applied(code->ctx, &code->book->pool, node);
        if (!context_ok(code->ctx) || made.kind != APPLIED_PICK)
            return lowest;
        for (size_t k = 0; k < made.set.count; k++)
            lowest = sign_of(code, form, made.set.items[k].first) == SIGN_NEGATIVE ? SIGN_NEGATIVE : lowest;
    }
    if (node->kind != LOWERED_OPERATION && node->kind != LOWERED_IF)
        return lowest;
    if (node->kind == LOWERED_OPERATION && (node->op == OP_ABS || is_comparison(node->op)))
        return SIGN_NOT_NEGATIVE;
    if (lowered_is_operation(node, OP_SUBTRACT))
        return SIGN_NEGATIVE;
    offset_sign left = sign_of(code, form, node->operands[node->count - 2]);
    offset_sign right = sign_of(code, form, node->operands[node->count - 1]);
    return MAX(MAX(left, right), SIGN_NOT_NEGATIVE);
}

static offset_sign sign_of_moves(program *code) {
    offset_sign lowest = SIGN_POSITIVE;
    for (size_t k = 0; k < code->model->moves.count; k++) {
        const move_form *form = &code->model->moves.at[k];
        offset_sign down = sign_of(code, form, lowered_of(form->down));
        offset_sign right = down == SIGN_POSITIVE ? down : sign_of(code, form, lowered_of(form->right));
        lowest = MAX(lowest, MAX(down, right));
    }
    return lowest;
}

/* An offset straight from the input is taken to go forwards where that saves keeping every cell. The program
 * stops if it does not. */
bool sweep_suits(const route_writer *writer) {
    program *code = writer->code;
    const model *parsed = code->model;
    int64_t rows;
    if (parsed->on_graph || parsed->steps[0])
        return false;
    bool slides = false;
    for (size_t k = 0; k < parsed->moves.count; k++)
        slides |= parsed->moves.at[k].slides;
    offset_sign lowest = sign_of_moves(code);
    if (writer->plain)
        return lowest != SIGN_NEGATIVE || slides;
    return lowest < SIGN_OF_INPUT ||
           (lowest == SIGN_OF_INPUT &&
            !(translate_constant(code, lowered_of(parsed->rows), &rows) && rows == 1));
}

/* It cannot if a move has to look at the cells further on. */
bool sweep_streams(const route_writer *writer) {
    const model *parsed = writer->code->model;
    int64_t down, right;
    if (!writer->plain || parsed->map == SIZE_MAX ||
        parsed->inputs.at[parsed->inputs.count - 1] != parsed->map)
        return false;
    for (size_t k = 0; k < parsed->moves.count; k++)
        if (parsed->moves.at[k].slides &&
            !route_fixed_offsets(writer->code, &parsed->moves.at[k], &down, &right))
            return false;
    const parameter *map = &parsed->parameters.at[parsed->map];
    return map->only_on && map->kind == PARAMETER_CHARACTERS &&
           texts_same(expr_span(map->sizes[0]), expr_span(parsed->rows)) &&
           texts_same(expr_span(map->sizes[1]), expr_span(parsed->columns));
}

static bool are_parallel(const move_form *one, const move_form *other, program *code) {
    int64_t a[AXES], b[AXES];
    return (one->slides || other->slides) && route_fixed_offsets(code, one, &a[0], &a[1]) &&
           route_fixed_offsets(code, other, &b[0], &b[1]) && (a[0] || a[1]) && (b[0] || b[1]) &&
           a[0] * b[1] == a[1] * b[0];
}

/* A fixed slide is a running sum along its direction, if all its lengths have one price. */
static void find_running_slides(route_writer *writer) {
    program *code = writer->code;
    const move_form *moves = code->model->moves.at;
    for (size_t k = 0; writer->plain && k < code->model->moves.count; k++)
        for (size_t earlier = 0; earlier < k; earlier++)
            if (are_parallel(&moves[earlier], &moves[k], code))
                fail_at(code->ctx, WAYS_INVALID, moves[k].statement->where,
                        "a slide is parallel to another move\nthe slide already reaches those cells");
    if (!writer->plain &&
        (writer->may_coincide || writer->prices.tallies.count || !prices_are_alike(&writer->prices)))
        return;
    for (size_t k = 0; k < writer->group_count; k++) {
        move_group *group = &writer->groups[k];
        bool stays = group->fixed && !group->down.least && !group->right.least;
        if (group->fixed && group->form->slides && !move_form_sees_step(group->form) && !stays)
            group->sliding = program_name(code, "sliding");
    }
}

static bool reach_is_fixed(program *code, const move_group *group, int64_t *down) {
    *down = group->down.most;
    return group->fixed ||
           (translate_constant(code, lowered_of(group->form->down), down) && *down <= LONGEST_FIXED_REACH);
}

/* Works out how many rows the tables keep: a cell's own, and those that its moves reach. */
static void count_kept_rows(route_writer *writer) {
    program *code = writer->code;
    int64_t reach = 0, down;
    bool all = false, known = true;
    for (size_t k = 0; k < writer->group_count; k++) {
        const move_group *group = &writer->groups[k];
        bool constant = reach_is_fixed(code, group, &down);
        all |= (lowered_of(group->form->down)->uses & BOTH_AXES) ||
               (group->form->slides && !group->sliding && !(constant && !down));
        known &= constant;
        reach = constant ? MAX(reach, down) : reach;
    }
    writer->kept = all ? FILL(code, "($1 + 1)", writer->height.text) : program_integer(code, reach + 1);
    if (known && !all)
        return;
    WRITE(code, "int kept = $1", writer->kept);
    writer->kept = "kept";
    for (size_t k = 0; k < writer->group_count && !all; k++) {
        const move_form *form = writer->groups[k].form;
        if (reach_is_fixed(code, &writer->groups[k], &down))
            continue;
        translation here = writer->here;
        int depth = code->depth;
        translate_loops(&here, form->statement);
        WRITE(code, "kept = max(kept, min($1, $2) + 1)", translate_written(&here, form->down).text,
              writer->height.text);
        program_close(code, depth);
    }
}

/* A single row with short moves needs only the columns that they reach. Gives a power of 2, or NULL. */
static const char *count_kept_columns(const route_writer *writer) {
    program *code = writer->code;
    int64_t columns = 1;
    if (!writer->height.constant || writer->height.least != 1)
        return NULL;
    for (size_t k = 0; k < code->model->moves.count; k++) {
        const move_form *form = &code->model->moves.at[k];
        translation here = writer->here;
        for (size_t slot = 0; slot < form->statement->loop_count; slot++) {
            const loop *range = &form->statement->loops[slot];
            here.loops[slot] = snippet_between("k", translate_written(&here, range->first),
                                               translate_written(&here, range->last));
        }
        int64_t reach = translate_written(&here, form->right).most;
        if (form->slides || reach > LONGEST_FIXED_REACH)
            return NULL;
        while (columns <= reach)
            columns *= 2;
    }
    return program_integer(code, columns);
}

static const char *entry(const route_writer *writer, const char *table, const translation *at) {
    return FILL(writer->code, "$1$2", table, route_slot(writer, at));
}

/* The routes that slide into the cell may stop there, and go on unless it is blocked. Each entry is cleared
 * for a later row. Rows past the last need no test: what is handed to them is never read. */
static void write_slides(route_writer *writer, const char *open) {
    program *code = writer->code;
    for (size_t k = 0; k < writer->group_count; k++) {
        const move_group *group = &writer->groups[k];
        if (!group->sliding)
            continue;
        translation next = writer->here;
        next.row = snippet_operation(code, OP_ADD, next.row, group->down);
        next.column = snippet_operation(code, OP_ADD, next.column, group->right);
        WRITE(code, "$1 = merge($1, $2)\nif $3 and $4: $5 = $2\n$2 = NONE",
              entry(writer, "routes", &writer->here), entry(writer, group->sliding, &writer->here), open,
              snippet_within(code, next.column, snippet_integer(code, 1), writer->width).text,
              entry(writer, group->sliding, &next));
    }
}

static void hand_on(route_writer *writer, const landing *taken) {
    route_send(writer, taken,
               entry(writer, taken->group->sliding ? taken->group->sliding : "routes", &taken->node));
}

/* A sum that is 0 may still stand for routes, whose moves must be seen to go forwards. */
static bool skips_unreached(const route_writer *writer) {
    program *code = writer->code;
    return !writer->plain && (code->amounts != AMOUNT_SUM || sign_of_moves(code) < SIGN_OF_INPUT);
}

static void write_cell(route_writer *writer) {
    program *code = writer->code;
    const translation *here = &writer->here;
    const char *own = entry(writer, "routes", here);
    bool carries = writer->prices.tallies.count > 0, skips = skips_unreached(writer);
    if (writer->here.letter)
        WRITE(code, "int $1 = $2", writer->here.letter,
              emit_read_character(code, code->model->map, here->column.text, writer->width.text).text);
    snippet open = snippet_not(code, translate_places(here, &code->model->blocked));
    for (size_t k = 0; k < writer->group_count; k++)
        open = writer->groups[k].sliding || carries || skips ? snippet_keep(code, "open", open) : open;
    write_slides(writer, open.text);
    if (carries || skips) {
        WRITE(code, "if $1 {", open.text);
        route_try_offsets(writer);
        WRITE(code, "}");
    }
    if (!carries)
        route_take(writer, own);
    WRITE(code, carries ? "if $1 and $2 {" : "if not $1: continue\nif $2 {", open.text,
          route_starts(writer).text);
    route_begin(writer, carries ? own : "count");
    WRITE(code, "}");
    if (carries)
        route_take(writer, own);
    WRITE(code, "if $1 or not $2: continue",
          carries ? snippet_not(code, open).text
          : skips ? "is_none(count)"
                  : "0",
          price_allows(here, AT_NODE).text);
    route_visit(writer, "1");
    route_each_move(writer, hand_on);
}

static const char direction_noter[] =
    "def void note_move(int down, int right, int slides) {\n"
    "int common = gcd(down, right)\n"
    "if common == 0: return\n"
    "int id = intern(directions, down / common, right / common)\n"
    "if id < len(slid) and slid[id] + slides > 0: stop(\"a move is parallel to a slide\")\n"
    "if id == len(slid): push(slid, slides)\n"
    "}";

/* A plain count allows no move that is parallel to a slide. Here a `for` or the input decides that. */
static void check_directions(route_writer *writer) {
    program *code = writer->code;
    bool slides = false, unknown = false;
    for (const move_group *group = writer->groups; group < writer->groups + writer->group_count; group++) {
        bool everywhere = !(move_form_uses(group->form) & BOTH_AXES);
        slides |= everywhere && group->form->slides;
        unknown |= everywhere && !group->fixed;
    }
    if (!writer->plain || !slides || !unknown)
        return;
    DEFINE(code, direction_noter);
    WRITE(code, "table directions[2]\nint slid[]");
    for (size_t k = 0; k < code->model->moves.count; k++) {
        const move_form *form = &code->model->moves.at[k];
        if (move_form_uses(form) & BOTH_AXES)
            continue;
        translation here = {.code = code};
        int depth = code->depth;
        translate_loops(&here, form->statement);
        WRITE(code, "note_move($1, $2, $3)", translate_written(&here, form->down).text,
              translate_written(&here, form->right).text, form->slides ? "1" : "0");
        program_close(code, depth);
    }
}

void sweep_write(route_writer *writer) {
    program *code = writer->code;
    find_running_slides(writer);
    check_directions(writer);
    count_kept_rows(writer);
    writer->ring = count_kept_columns(writer);
    writer->sizes =
        FILL(code, writer->ring ? "[$3]" : "[$1][$2 + 1]", writer->kept, writer->width.text, writer->ring);
    const char *holds = code->amounts & AMOUNT_BEST      ? "is the best value of"
                        : model_only_counts(code->model) ? "counts"
                                                         : "adds up";
    program_tell(code,
                 FILL(code,
                      "routes$1 $2 the routes that reach a cell. Only the $3 that a move can reach are kept.",
                      writer->ring ? "[j]" : "[i][j]", holds, writer->ring ? "columns" : "rows"));
    route_declare(writer, "routes");
    for (size_t k = 0; k < writer->group_count; k++)
        if (writer->groups[k].sliding)
            route_declare(writer, writer->groups[k].sliding);
    route_prepare(writer);
    WRITE(code, "for i in 1..$1 {\nfor j in 1..$2 {", writer->height.text, writer->width.text);
    write_cell(writer);
}
