/* The program for a `paths` model visits the cells in reading order, and hands each cell's count on along its
 * moves. So it needs the map only at the cell that it is on, and keeps only the rows that a move can reach.
 */
#include "emit/routes/routes.h"

#include "emit/amount.h"
#include "emit/input.h"
#include "explain/example.h"

#include <string.h>

enum { LONGEST_FIXED_STEP = 1000 };

/* A move whose offsets do not depend on the input. Equal moves share one. */
typedef struct {
    int64_t down, right;
    bool slides;
    snippet allowed;
    const char *passing;   /* for a slide: the table of the routes that are under way */
    const char *under_way; /* and the variable for those at this cell */
    span where;
} fixed_step;

typedef struct {
    program *code;
    translation here;
    snippet height, width;
    const char *kept;   /* how many rows of each table */
    const char *letter; /* the map's character at (i, j), if the map is streamed */
    fixed_step *fixed;
    const move_form **varying;
    size_t fixed_count, varying_count;
} paths_writer;

static bool same_size(const expr *one, const expr *other) {
    span a = expr_span(one), b = expr_span(other);
    return a.length == b.length && a.source && b.source &&
           memcmp(a.source->text + a.offset, b.source->text + b.offset, a.length) == 0;
}

static bool fixed_offsets(program *code, const move_form *form, fixed_step *step) {
    *step = (fixed_step){.slides = form->slides, .where = form->statement->where};
    return !form->statement->loop_count && !form->statement->filter &&
           translate_constant(code, lowered_of(form->down), &step->down) &&
           translate_constant(code, lowered_of(form->right), &step->right) &&
           step->down >= -LONGEST_FIXED_STEP && step->right >= -LONGEST_FIXED_STEP &&
           MAX(step->down, step->right) <= LONGEST_FIXED_STEP;
}

/* Whether the program can read the map one cell at a time. It cannot if a varying slide has to look at the
 * cells further on. */
static bool can_stream(program *code) {
    const model *parsed = code->model;
    if (parsed->map == SIZE_MAX || parsed->inputs.at[parsed->inputs.count - 1] != parsed->map)
        return false;
    for (size_t k = 0; k < parsed->moves.count; k++)
        if (parsed->moves.at[k].slides && !fixed_offsets(code, &parsed->moves.at[k], &(fixed_step){0}))
            return false;
    const parameter *map = &parsed->parameters.at[parsed->map];
    return map->only_on && map->kind == PARAMETER_CHARACTERS && same_size(map->sizes[0], parsed->rows) &&
           same_size(map->sizes[1], parsed->columns);
}

static snippet in_place(paths_writer *writer, const translation *here, const place *where) {
    return writer->letter && where->kind == PLACE_ON
               ? snippet_among(writer->code, snippet_of_sort(writer->letter, SORT_CHARACTER),
                               where->characters)
               : translate_place(here, where);
}

static snippet in_places(paths_writer *writer, const translation *here, const place_list *places) {
    snippet found = snippet_bool(false);
    for (size_t k = 0; k < places->count; k++)
        found = snippet_or(writer->code, found, in_place(writer, here, &places->at[k]));
    return found;
}

static bool add_fixed_step(paths_writer *writer, fixed_step step) {
    ways_context *ctx = writer->code->ctx;
    if (step.down < 0 || (!step.down && step.right < 0))
        return fail_at(ctx, WAYS_INVALID, step.where,
                       "this move goes backwards\nmoves go down, or right along a row");
    for (size_t k = 0; k < writer->fixed_count; k++) {
        fixed_step *other = &writer->fixed[k];
        if (other->down == step.down && other->right == step.right && !other->slides && !step.slides) {
            other->allowed = snippet_or(writer->code, other->allowed, step.allowed);
            return true;
        }
        if ((other->slides || step.slides) && other->down * step.right == other->right * step.down)
            return fail_at(ctx, WAYS_INVALID, step.where,
                           "a slide is parallel to another move\nthe slide already reaches those cells");
    }
    if (step.slides)
        step.passing = program_name(writer->code, "sliding");
    writer->fixed[writer->fixed_count++] = step;
    return true;
}

/* Sorts the moves into fixed and varying ones. If any varies, any plain move might land where it does, so
 * they are all written as varying moves, which count each cell once. */
static bool sort_moves(paths_writer *writer) {
    program *code = writer->code;
    const model *parsed = code->model;
    bool all_fixed = true;
    fixed_step step;
    for (size_t k = 0; k < parsed->moves.count; k++)
        all_fixed &= fixed_offsets(code, &parsed->moves.at[k], &step);
    for (size_t k = 0; k < parsed->moves.count; k++) {
        const move_form *form = &parsed->moves.at[k];
        if (!fixed_offsets(code, form, &step) || !(all_fixed || form->slides)) {
            writer->varying[writer->varying_count++] = form;
        } else if (step.down || step.right) {
            step.allowed = in_place(writer, &writer->here, &form->from);
            if (!add_fixed_step(writer, step))
                return false;
        }
    }
    return true;
}

/* Works out how many rows the tables keep: a cell's own, and those that its moves reach. */
static void count_kept_rows(paths_writer *writer) {
    program *code = writer->code;
    int64_t reach = 0, down;
    bool all = false, known = true;
    for (size_t k = 0; k < writer->fixed_count; k++)
        reach = MAX(reach, writer->fixed[k].down);
    for (size_t k = 0; k < writer->varying_count; k++) {
        const move_form *form = writer->varying[k];
        bool constant = translate_constant(code, lowered_of(form->down), &down) && down <= LONGEST_FIXED_STEP;
        all |= (lowered_of(form->down)->uses & BOTH_AXES) || (form->slides && !(constant && !down));
        known &= constant;
        reach = constant ? MAX(reach, down) : reach;
    }
    writer->kept =
        FILL(code, all ? "($2 + $1)" : "$1", program_integer(code, reach + 1), writer->height.text);
    if (known && !all)
        return;
    WRITE(code, "int kept = $1", writer->kept);
    writer->kept = "kept";
    for (size_t k = 0; k < writer->varying_count && !all; k++) {
        const move_form *form = writer->varying[k];
        if (translate_constant(code, lowered_of(form->down), &down) && down <= LONGEST_FIXED_STEP)
            continue;
        translation here = writer->here;
        int depth = code->depth;
        translate_loops(&here, form->statement);
        WRITE(code, "kept = max(kept, min($1, $2) + 1)", translate_written(&here, form->down).text,
              writer->height.text);
        program_close(code, depth);
    }
}

static const char *entry(paths_writer *writer, const char *table, const char *row, const char *column) {
    return FILL(writer->code, "$1[($2) % $3][$4]", table, row, writer->kept, column);
}

/* Rows past the last need no test: what is handed to them is never read. */
static void write_fixed_step(paths_writer *writer, const fixed_step *step) {
    program *code = writer->code;
    snippet column = snippet_with(code, OP_ADD, writer->here.column, step->right);
    snippet inside = snippet_within(code, column, snippet_integer(code, 1), writer->width);
    const char *row = snippet_with(code, OP_ADD, writer->here.row, step->down).text;
    if (step->slides)
        WRITE(code, "if $1: $2 = add($2, count)\nif $3: $4 = $2", step->allowed.text, step->under_way,
              inside.text, entry(writer, step->passing, row, column.text));
    else
        WRITE(code, "if $1 and $2: $3 = add($3, count)", step->allowed.text, inside.text,
              entry(writer, "routes", row, column.text));
}

static const char lands[] =
    "# Whether a step from (i, j) leads to another cell of the map.\n"
    "def int lands(int i, int j, int down, int right) {\n"
    "if down < 0 or (down == 0 and right < 0): stop(\"a move goes backwards\")\n"
    "return (down != 0 or right != 0) and down <= $1 - i and right > -j and right <= $2 - j\n"
    "}";

static void write_varying_move(paths_writer *writer, const move_form *form) {
    program *code = writer->code;
    translation here = writer->here;
    int depth = code->depth;
    translate_loops(&here, form->statement);
    WRITE(code, "if $1 {\nrow = i\ncolumn = j\ndown = $2\nright = $3\n$4 lands(row, column, down, right) {",
          in_place(writer, &here, &form->from).text, translate_written(&here, form->down).text,
          translate_written(&here, form->right).text, form->slides ? "while" : "if");
    for (const fixed_step *slide = writer->fixed; slide < writer->fixed + writer->fixed_count; slide++)
        WRITE(code, "if down * $1 == right * $2: stop(\"a move is parallel to a slide\")",
              program_integer(code, slide->right), program_integer(code, slide->down));
    WRITE(code, "row += down\ncolumn += right");
    here.row.text = "row";
    here.column.text = "column";
    if (form->slides)
        WRITE(code, "if $1: break", in_places(writer, &here, &code->model->blocked).text);
    WRITE(code, "if $1 != origin: $2 = add($2, count)\n$1 = origin",
          entry(writer, "last_from", "row", "column"), entry(writer, "routes", "row", "column"));
    program_close(code, depth);
}

static void write_moves(paths_writer *writer) {
    program *code = writer->code;
    for (size_t k = 0; k < writer->fixed_count; k++)
        write_fixed_step(writer, &writer->fixed[k]);
    if (!writer->varying_count)
        return;
    DEFINE(code, lands, writer->height.text, writer->width.text);
    WRITE(code,
          "# Two moves to one cell count once, so each cell notes where it was last reached from.\n"
          "int origin = i * $1 + j\nint row = 0\nint column = 0\nint down = 0\nint right = 0",
          writer->width.text);
    for (size_t k = 0; k < writer->varying_count; k++)
        write_varying_move(writer, writer->varying[k]);
}

/* Takes the cell's entry out of each table, which leaves it clear for a later row. */
static void write_arrivals(paths_writer *writer) {
    program *code = writer->code;
    WRITE(code, "number count = $1\n$1 = 0", entry(writer, "routes", "i", "j"));
    for (fixed_step *step = writer->fixed; step < writer->fixed + writer->fixed_count; step++)
        if (step->passing)
            WRITE(code, "number $1 = $2\n$2 = 0\ncount = add(count, $1)",
                  step->under_way = program_name(code, "passing"), entry(writer, step->passing, "i", "j"));
}

static void write_cell(paths_writer *writer) {
    program *code = writer->code;
    const model *parsed = code->model;
    const translation *here = &writer->here;
    if (writer->letter)
        WRITE(code, "int $1 = $2", writer->letter, emit_read_character(code, parsed->map).text);
    write_arrivals(writer);
    WRITE(code,
          "if $1: continue\n"
          "# A route may start here, end here, or move on.\n"
          "if $2: count = add(count, ONE)\n"
          "if $3: answer = add(answer, count)",
          in_places(writer, here, &parsed->blocked).text,
          parsed->starts.count ? in_places(writer, here, &parsed->starts).text : "i == 1 and j == 1",
          parsed->ends.count ? in_places(writer, here, &parsed->ends).text
                             : FILL(code, "i == $1 and j == $2", writer->height.text, writer->width.text));
    write_moves(writer);
}

static bool is_plain(program *code) {
    const model *parsed = code->model;
    span beyond = parsed->digits ? expr_span(parsed->digits)
                                 : example_beyond_plain_routes(code->ctx, parsed, code->given);
    return (!beyond.source && code->numbers <= NUMBERS_SIGNED) ||
           program_refuse(code, beyond,
                          "a program counts all the routes over a map, by moves that never go backwards");
}

bool emit_routes(program *code) {
    const model *parsed = code->model;
    if (parsed->family != FAMILY_PATHS || parsed->on_graph || !is_plain(code))
        return false;
    paths_writer *writer =
        &(paths_writer){code, .fixed = book_new(code->book, parsed->moves.count + 1, sizeof(fixed_step)),
                        .varying = book_new(code->book, parsed->moves.count + 1, sizeof(move_form *))};
    program_tell(
        code,
        "routes[i][j] counts the routes that reach a cell. Only the rows that a move can reach are kept.");
    writer->letter = can_stream(code) ? program_name(code, "cell") : NULL;
    emit_read_input(code, writer->letter ? parsed->map : SIZE_MAX);
    writer->height = emit_size(code, parsed->rows, "height");
    writer->width = emit_size(code, parsed->columns, "width");
    snippet one = snippet_integer(code, 1);
    writer->here = (translation){code, .row = snippet_between("i", one, writer->height),
                                 .column = snippet_between("j", one, writer->width)};
    if (!context_ok(code->ctx) || !sort_moves(writer))
        return false;
    count_kept_rows(writer);
    WRITE(code, "number routes[$1][$2 + 1]\nint last_from[$1][$2 + 1]", writer->kept, writer->width.text);
    for (size_t k = 0; k < writer->fixed_count; k++)
        if (writer->fixed[k].passing)
            WRITE(code, "number $3[$1][$2 + 1]", writer->kept, writer->width.text, writer->fixed[k].passing);
    WRITE(code, "number answer = 0\nfor i in 1..$1 {\nfor j in 1..$2 {", writer->height.text,
          writer->width.text);
    write_cell(writer);
    program_close(code, code->case_depth);
    emit_print_answer(code, "answer");
    return context_ok(code->ctx);
}
