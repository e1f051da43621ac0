/* The program for a `paths` model visits the cells in reading order, and hands each cell's count on along its
 * moves. So it needs the map only at the cell that it is on, and keeps only the rows that a move can reach.
 */
#include "emit/kinds.h"

#include <inttypes.h>
#include <stdlib.h>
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
    phrase_list tables;
} paths_writer;

static bool same_size(const expr *one, const expr *other) {
    span a = expr_span(one), b = expr_span(other);
    return a.length == b.length && a.source && b.source &&
           memcmp(a.source->text + a.offset, b.source->text + b.offset, a.length) == 0;
}

static bool fixed_offsets(program *code, const move_form *form, fixed_step *step) {
    *step = (fixed_step){.slides = form->slides, .where = form->statement->where};
    return !form->statement->loop_count && translate_constant(code, lowered_of(form->down), &step->down) &&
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

static snippet on_characters(paths_writer *writer, const translation *here, character_list characters) {
    program *code = writer->code;
    snippet letter = writer->letter ? (snippet){writer->letter, BINDS_TIGHTLY, .sort = SORT_CHARACTER}
                                    : snippet_element(code, code->model->map, here->row, here->column);
    if (code->python && characters.count > 1 && letter.sort == SORT_CHARACTER)
        return snippet_truth(phrase(code->book, "%s in %s", letter.text, program_string(code, characters)),
                             BINDS_COMPARISON);
    snippet found = snippet_bool(code, false);
    for (size_t k = 0; k < characters.count; k++) {
        snippet wanted = snippet_constant(code, value_of_character(characters.codes[k]));
        found = snippet_or(code, found, snippet_operation(code, OP_EQUAL, letter, wanted));
    }
    return found;
}

static snippet at_cell(const translation *here, snippet row, snippet column) {
    return snippet_and(here->code, snippet_operation(here->code, OP_EQUAL, here->row, row),
                       snippet_operation(here->code, OP_EQUAL, here->column, column));
}

static snippet in_place(paths_writer *writer, const translation *here, const place *where) {
    switch (where->kind) {
    case PLACE_AT:
        return at_cell(here, translate_written(here, where->row), translate_written(here, where->column));
    case PLACE_WHERE:
        return translate_truth(here, lowered_of(where->condition));
    case PLACE_ON:
        return on_characters(writer, here, where->characters);
    case PLACE_ANYWHERE:
        break;
    }
    return snippet_bool(writer->code, true);
}

static snippet in_places(paths_writer *writer, const translation *here, const place_list *places) {
    snippet found = snippet_bool(writer->code, false);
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
    if (step.slides) {
        step.passing = program_name(writer->code, "sliding");
        phrase_push(writer->code->book, &writer->tables, step.passing);
    }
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
    if (writer->varying_count)
        phrase_push(code->book, &writer->tables, "last_from");
    return true;
}

static void open_loops(paths_writer *writer, const statement *repeated, translation *here) {
    for (size_t k = 0; k < repeated->loop_count; k++) {
        snippet first = translate_written(here, repeated->loops[k].first);
        snippet last = translate_written(here, repeated->loops[k].last);
        const char *name = program_name(writer->code, repeated->loops[k].name);
        program_for(writer->code, name, first.text, last.text);
        here->loops[k] = snippet_variable(name, first.least, MAX(first.least, last.most));
    }
}

static void close_blocks(program *code, int depth) {
    while (code->depth > depth)
        program_close(code);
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
    writer->kept = all ? phrase(code->book, "%s + %" PRId64, writer->height.text, reach + 1)
                       : snippet_integer(code, reach + 1).text;
    if (known && !all)
        return;
    program_declare(code, "long long", "kept", writer->kept);
    writer->kept = "kept";
    for (size_t k = 0; k < writer->varying_count && !all; k++) {
        const move_form *form = writer->varying[k];
        if (translate_constant(code, lowered_of(form->down), &down) && down <= LONGEST_FIXED_STEP)
            continue;
        translation here = writer->here;
        int depth = code->depth;
        open_loops(writer, form->statement, &here);
        program_statementf(code, "kept = max(kept, min(%s, %s) + 1)",
                           translate_written(&here, form->down).text, writer->height.text);
        close_blocks(code, depth);
    }
}

static const char *shifted(program *code, const char *name, int64_t by) {
    return by ? phrase(code->book, "%s %c %" PRId64, name, by < 0 ? '-' : '+', by < 0 ? -by : by) : name;
}

static const char *entry(paths_writer *writer, const char *table, const char *row, const char *column) {
    if (strcmp(writer->kept, "1") == 0)
        return phrase(writer->code->book, "%s[0][%s]", table, column);
    return phrase(writer->code->book, strchr(row, ' ') ? "%s[(%s) %% %s][%s]" : "%s[%s %% %s][%s]", table,
                  row, writer->kept, column);
}

static const char *increase(program *code, const char *target, const char *by) {
    return SPELL(code, "$1 = add($1, $2)", "$1 += $2", target, by);
}

static const char *reduced(program *code, const char *count) {
    bool needed = code->python && !program_is_exact(code);
    return needed ? phrase(code->book, strchr(count, '+') ? "(%s) %% MOD" : "%s %% MOD", count) : count;
}

/* Rows past the last need no test: what is handed to them is never read. */
static void write_fixed_step(paths_writer *writer, const fixed_step *step) {
    program *code = writer->code;
    snippet column = snippet_variable(shifted(code, "j", step->right), -LARGEST_SIDE, 2LL * LARGEST_SIDE);
    snippet inside = step->right > 0   ? snippet_operation(code, OP_AT_MOST, column, writer->width)
                     : step->right < 0 ? snippet_with(code, OP_AT_LEAST, column, 1)
                                       : snippet_bool(code, true);
    const char *row = shifted(code, "i", step->down), *allowed = snippet_condition(step->allowed);
    if (!step->slides) {
        program_if(code, snippet_condition(snippet_and(code, step->allowed, inside)),
                   increase(code, entry(writer, "routes", row, column.text), "count"));
        return;
    }
    program_if(code, allowed, increase(code, step->under_way, "count"));
    program_if(code, snippet_condition(inside),
               phrase(code->book, "%s = %s", entry(writer, step->passing, row, column.text),
                      reduced(code, step->under_way)));
}

static void write_varying_move(paths_writer *writer, const move_form *form) {
    program *code = writer->code;
    translation here = writer->here;
    int depth = code->depth;
    open_loops(writer, form->statement, &here);
    const char *allowed = snippet_condition(in_place(writer, &here, &form->from));
    if (allowed)
        program_open(code, "if", allowed);
    program_spell(code, "row = i, column = j, down = $1, right = $2;",
                  "row, column, down, right = i, j, $1, $2", translate_written(&here, form->down).text,
                  translate_written(&here, form->right).text);
    program_open(code, form->slides ? "while" : "if",
                 phrase(code->book, "lands(row, column, down, right, %s, %s)", writer->height.text,
                        writer->width.text));
    for (const fixed_step *slide = writer->fixed; slide < writer->fixed + writer->fixed_count; slide++)
        program_stop_if(
            code, phrase(code->book, "down * %" PRId64 " == right * %" PRId64, slide->right, slide->down),
            "a move is parallel to a slide");
    program_spell(code, "row += down, column += right;", "row, column = row + down, column + right");
    here.row.text = "row";
    here.column.text = "column";
    if (form->slides && code->model->blocked.count)
        program_if(code, in_places(writer, &here, &code->model->blocked).text, "break");
    const char *mark = entry(writer, "last_from", "row", "column");
    program_if(code, phrase(code->book, "%s != origin", mark),
               increase(code, entry(writer, "routes", "row", "column"), "count"));
    program_statementf(code, "%s = origin", mark);
    close_blocks(code, depth);
}

static void write_moves(paths_writer *writer) {
    program *code = writer->code;
    for (size_t k = 0; k < writer->fixed_count; k++)
        write_fixed_step(writer, &writer->fixed[k]);
    if (!writer->varying_count)
        return;
    program_comment(code,
                    "Two moves to one cell count once, so each cell notes where it was last reached from.");
    program_declare(code, "number", "origin", phrase(code->book, "i * %s + j", writer->width.text));
    program_spell(code, "long long row, column, down, right;", "");
    for (size_t k = 0; k < writer->varying_count; k++)
        write_varying_move(writer, writer->varying[k]);
}

/* Takes the cell's entry out of each table, which leaves it clear for a later row. */
static void write_arrivals(paths_writer *writer) {
    program *code = writer->code;
    const char *own = entry(writer, "routes", "i", "j"), *count = own;
    for (size_t k = 0; k < writer->fixed_count; k++) {
        const char *table = writer->fixed[k].passing;
        if (!table)
            continue;
        const char *name = writer->fixed[k].under_way = program_name(code, "passing");
        program_declare(code, "number", name, entry(writer, table, "i", "j"));
        count = SPELL(code, "add($1, $2)", "$1 + $2", count, name);
        own = phrase(code->book, "%s = %s", own, entry(writer, table, "i", "j"));
    }
    program_declare(code, "number", "count", reduced(code, count));
    program_statementf(code, "%s = 0", own);
}

static void write_cell(paths_writer *writer) {
    program *code = writer->code;
    const model *parsed = code->model;
    const translation *here = &writer->here;
    if (writer->letter)
        program_declare(code, "int", writer->letter,
                        EITHER(code, emit_read_characters(code, parsed->map, ""), "line[j - 1]"));
    write_arrivals(writer);
    if (parsed->blocked.count)
        program_if(code, in_places(writer, here, &parsed->blocked).text, "continue");
    snippet one = snippet_integer(code, 1);
    snippet start = parsed->starts.count ? in_places(writer, here, &parsed->starts) : at_cell(here, one, one);
    snippet end = parsed->ends.count ? in_places(writer, here, &parsed->ends)
                                     : at_cell(here, writer->height, writer->width);
    program_comment(code, "A route may start here, end here, or move on.");
    program_if(code, snippet_condition(start), increase(code, "count", "1"));
    program_if(code, snippet_condition(end), increase(code, "answer", "count"));
    write_moves(writer);
}

static snippet declare_side(paths_writer *writer, const expr *size, const char *name) {
    snippet side = translate_written(&writer->here, size);
    if (lowered_of(size)->kind == LOWERED_PARAMETER && !side.constant && side.binds == BINDS_TIGHTLY)
        return snippet_variable(side.text, 0, LARGEST_SIDE);
    program_declare(writer->code, "long long", name, side.text);
    return snippet_variable(name, 0, LARGEST_SIDE);
}

bool emit_paths(program *code) {
    const model *parsed = code->model;
    paths_writer *writer =
        &(paths_writer){code,
                        .here = {code, .row = snippet_variable("i", 1, LARGEST_SIDE),
                                 .column = snippet_variable("j", 1, LARGEST_SIDE)},
                        .fixed = book_new(code->book, parsed->moves.count + 1, sizeof(fixed_step)),
                        .varying = book_new(code->book, parsed->moves.count + 1, sizeof(move_form *))};
    program_comment(
        code,
        "routes[i][j] counts the routes that reach a cell. Only the rows that a move can reach are kept.");
    writer->letter = can_stream(code) ? program_name(code, "cell") : NULL;
    emit_read_input(code, writer->letter ? parsed->map : SIZE_MAX);
    writer->height = declare_side(writer, parsed->rows, "height");
    writer->width = declare_side(writer, parsed->columns, "width");
    const char *height = writer->height.text, *width = writer->width.text;
    program_stop_if(
        code,
        SPELL(code, "$1 < 0 || $1 > INT_MAX || $2 < 0 || $2 > INT_MAX", "$1 < 0 or $2 < 0", height, width),
        "a size is out of range");
    code->sizes_checked = true;
    phrase_push(code->book, &writer->tables, "routes");
    if (!context_ok(code->ctx) || !sort_moves(writer))
        return false;
    count_kept_rows(writer);
    for (size_t k = 0; k < writer->tables.count; k++)
        program_spell(code, "number (*$1)[$2 + 1] = allocate($3, sizeof *$1);",
                      "$1 = [[0] * ($2 + 1) for _ in range($3)]", writer->tables.at[k], width, writer->kept);
    program_declare(code, "number", "answer", "0");
    int depth = code->depth;
    program_for(code, "i", "1", height);
    if (writer->letter && code->python)
        program_declare(code, "", "line", emit_read_characters(code, parsed->map, width));
    program_for(code, "j", "1", width);
    write_cell(writer);
    close_blocks(code, depth);
    for (size_t k = 0; k < writer->tables.count && !code->python; k++)
        program_statementf(code, "free(%s)", writer->tables.at[k]);
    emit_print_answer(code, reduced(code, "answer"));
    return true;
}
