/* A board is swept along its longer side, so that the profile is short. Pieces look back into the profile,
 * and a tile is placed at the first of its cells that the sweep meets. */
#include "emit/cells/writer.h"

static const char tile_placer[] = "# The cells that the shape covers if its first one is (i, j), as bits "
                                  "from there on; 0 if it does not fit.\n"
                                  "def int cover(int shape, int i, int j) {\n"
                                  "int first = shape_start[shape]\n"
                                  "for k in first + 1..shape_start[shape + 1] - 1 {\n"
                                  "if (shape_row[k] - shape_row[first]) * $3 + (shape_column[k] - "
                                  "shape_column[first]) * $4 < 0: first = k\n"
                                  "}\n"
                                  "int mask = 0\n"
                                  "for k in shape_start[shape]..shape_start[shape + 1] - 1 {\n"
                                  "int row = i + shape_row[k] - shape_row[first]\n"
                                  "int column = j + shape_column[k] - shape_column[first]\n"
                                  "if row < 1 or row > $1 or column < 1 or column > $2 or not $5: return 0\n"
                                  "int distance = (row - i) * $3 + (column - j) * $4\n"
                                  "if distance < 0: return 0\n"
                                  "if distance > 62: stop(\"the board is too wide\")\n"
                                  "mask |= 1 << distance\n"
                                  "}\n"
                                  "return mask\n"
                                  "}";

static const char attack_finder[] =
    "# The earlier cells that matter: any piece there if this one attacks it, or else one that attacks "
    "this.\n"
    "int distances[]\n"
    "int attackers[]\n"
    "for k in 0..($1 == 0 ? -1 : 2 * ATTACKS - 1) {\n"
    "int sign = k < ATTACKS ? 1 : -1\n"
    "int down = sign * attacks[k % ATTACKS][1]\n"
    "int right = sign * attacks[k % ATTACKS][2]\n"
    "if i + down < 1 or i + down > $2 or j + right < 1 or j + right > $3: continue\n"
    "if down * $4 + right * $5 > 0 or (sign > 0 and attacks[k][0] != $1): continue\n"
    "push(distances, -(down * $4 + right * $5))\n"
    "push(attackers, sign > 0 ? 0 : attacks[k - ATTACKS][0])\n"
    "}";

static const char attack_checker[] =
    "int attacked = 0\n"
    "for k in 0..len(distances) - 1 {\n"
    "int other = earlier(distances[k])\n"
    "attacked |= other != 0 and (attackers[k] == 0 or attackers[k] == other)\n"
    "}\n"
    "if attacked: continue";

static void declare_tiles(sweep_writer *sweep) {
    program *code = sweep->code;
    phrase_list names = {0}, starts = {0}, rows = {0}, columns = {0};
    phrase_push(code->book, &names, snippet_as(code, snippet_integer(code, 0), sweep->symbol.sort).text);
    phrase_push(code->book, &starts, "0");
    for (size_t k = 0; k < sweep->plan->tiles.count; k++) {
        const scheme_tile *shape = &sweep->plan->tiles.at[k];
        phrase_push(code->book, &names,
                    snippet_as(code, snippet_constant(code, shape->name), sweep->symbol.sort).text);
        phrase_add(code->book, &starts, "%zu", rows.count);
        for (size_t own = 0; own < shape->cells.count; own++) {
            phrase_push(code->book, &rows, program_integer(code, shape->cells.at[own].row));
            phrase_push(code->book, &columns, program_integer(code, shape->cells.at[own].column));
        }
    }
    DEFINE(code,
           "# Each way round of each tile is a shape. Shape 0 is for a cell that is covered already, or "
           "blocked.\n"
           "const int SHAPES = $1\nconst int shape_name[] = {$2}\nconst int shape_start[] = {$3, $4}\n"
           "const int shape_row[] = {$5}\nconst int shape_column[] = {$6}",
           program_integer(code, (int64_t)sweep->plan->tiles.count), phrase_join(code->book, &names, ", "),
           phrase_join(code->book, &starts, ", "), program_integer(code, (int64_t)rows.count),
           phrase_join(code->book, &rows, ", "), phrase_join(code->book, &columns, ", "));
    DEFINE(code, tile_placer, sweep->size[0].text, sweep->size[1].text, sweep->stride[0].text,
           sweep->stride[1].text,
           sweep_is_open(sweep, (snippet[]){snippet_number("row"), snippet_number("column")}).text);
}

static void declare_attacks(sweep_writer *sweep) {
    program *code = sweep->code;
    phrase_list rows = {0};
    for (const scheme_attack *one = sweep->plan->attacks.at; one < LIST_END(&sweep->plan->attacks); one++)
        phrase_add(code->book, &rows, "{%zu, %d, %d}", one->piece, (int)one->leap.row, (int)one->leap.column);
    DEFINE(code,
           "# The piece, and how far down and right it attacks.\nconst int attacks[][] = {$1}\nconst int "
           "ATTACKS = $2",
           phrase_join(code->book, &rows, ", "), program_integer(code, (int64_t)rows.count));
    WRITE(code,
          "for k in 0..ATTACKS - 1: reach = max(reach, absolute(attacks[k][1] * $1 + attacks[k][2] * $2))",
          sweep->stride[0].text, sweep->stride[1].text);
}

static void declare_profile(sweep_writer *sweep) {
    program *code = sweep->code;
    phrase_list spans = {0};
    WRITE(code, "int reach = 0  # how many cells the profile holds");
    for (size_t k = 0; k < sweep->plan->sites.count; k++) {
        const scheme_site *site = sweep->plan->sites.at[k];
        const char *line = FILL(code, "reach = max(reach, $1 * $2 + $3 * $4)",
                                program_integer(code, site->high[0] - site->low[0]), sweep->stride[0].text,
                                program_integer(code, site->high[1] - site->low[1]), sweep->stride[1].text);
        if (site->linked && !phrase_listed(&spans, line))
            phrase_push(code->book, &spans, line), program_write(code, line);
    }
    if (sweep->plan->attacks.count)
        declare_attacks(sweep);
    WRITE(code,
          "reach = min(reach, $2)\n"
          "int cell_bits = 1\n"
          "while 1 << cell_bits < $1: cell_bits += 1\n"
          "if (reach + 1) * cell_bits > 62: stop(\"the board is too wide\")\n"
          "int profile_mask = (1 << reach * cell_bits) - 1",
          sweep->symbol_count.text, sweep->cells.text);
    DEFINE(code, "macro earlier(distance) = window >> distance * cell_bits & (1 << cell_bits) - 1");
}

void board_declare(sweep_writer *sweep) {
    program *code = sweep->code;
    const char *rows = sweep->size[0].text, *columns = sweep->size[1].text;
    if (code->model->blocked.count) {
        translation here = {code, .row = sweep->at[0], .column = sweep->at[1]};
        WRITE(code, "byte $1[$2 + 1][$3 + 1]\nfor i in 1..$2: for j in 1..$3: $1[i][j] = not $4",
              sweep->open = program_name(code, "is_free"), rows, columns,
              translate_places(&here, &code->model->blocked).text);
    }
    WRITE(code,
          "int by_rows = $2 <= $1  # or else column by column\n"
          "int row_stride = by_rows ? $2 : 1\n"
          "int column_stride = by_rows ? 1 : $1",
          rows, columns);
    sweep->stride[0] = snippet_variable("row_stride", 0, LARGEST_SIDE);
    sweep->stride[1] = snippet_variable("column_stride", 0, LARGEST_SIDE);
    sweep->left = snippet_variable(
        FILL(code, "($1 - 1 - (i - 1) * row_stride - (j - 1) * column_stride)", sweep->cells.text), 0,
        sweep->cells.most);
    if (sweep->plan->cells->depth)
        declare_profile(sweep);
    if (sweep->plan->tiles.count)
        declare_tiles(sweep);
}

void board_write_choice(sweep_writer *sweep) {
    program *code = sweep->code;
    if (sweep->plan->attacks.count)
        WRITE(code, attack_finder, sweep->choice.text, sweep->size[0].text, sweep->size[1].text,
              sweep->stride[0].text, sweep->stride[1].text);
    if (sweep->plan->tiles.count)
        WRITE(code,
              "int shape_mask = $1 == 0 ? 0 : cover($1, i, j)\nif $1 != 0 and shape_mask == 0: continue",
              sweep->choice.text);
}

void board_write_clashes(sweep_writer *sweep) {
    program *code = sweep->code;
    if (sweep->plan->cells->depth)
        WRITE(code, "int window = $1 << cell_bits | $2", sweep_old(sweep, sweep->plan->cells, 1).text,
              sweep->choice.text);
    if (sweep->plan->attacks.count)
        program_write(code, attack_checker);
    for (size_t k = 0; k < sweep->slot_count; k++)
        if (sweep->slots[k].part->kind == PART_COVERED)
            WRITE(code, "if ($1 & shape_mask) != 0 or ($2 and (($1 | shape_mask) & 1) == 0): continue",
                  sweep->slots[k].name, sweep_is_open(sweep, sweep->at).text);
}
