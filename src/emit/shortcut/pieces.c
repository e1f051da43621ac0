/* So many pieces of one kind that attack along lines. Rooks and bishops have formulas, and queens are placed
 * row by row, by backtracking over bit sets. */
#include "emit/shortcut/read/summation.h"
#include "emit/shortcut/shortcut.h"

#include <stdlib.h>

enum { WIDEST_BOARD = 62, MOST_LEAPS = 32 };

/* A bit for each line through a cell. */
enum { ALONG_ROW = 1, ALONG_COLUMN = 2, FALLING = 4, RISING = 8, ROOK_LINES = 3, BISHOP_LINES = 12 };

typedef struct {
    unsigned lines;
    int64_t leaps[MOST_LEAPS][AXES]; /* downwards, each once */
    size_t leap_count;
} attack_set;

static bool read_attacks(program *code, attack_set *found) {
    cell_area area = lowered_attacks(code->ctx, &code->book->pool, code->model->pieces.at);
    for (const leap_form *leap = area.leaps; leap && leap < area.leaps + area.leap_count; leap++) {
        affine offsets[] = {affine_of(code, leap->offset[AXIS_ROWS]),
                            affine_of(code, leap->offset[AXIS_COLUMNS])};
        int64_t down = llabs(offsets[0].constant),
                right = offsets[0].constant < 0 ? -offsets[1].constant : offsets[1].constant;
        int64_t reach = MAX(down, llabs(right));
        if (!affine_is_constant(offsets[0]) || !affine_is_constant(offsets[1]) || !reach ||
            reach > (leap->slides ? 1 : WIDEST_BOARD) || found->leap_count == MOST_LEAPS)
            return false;
        bool known = leap->slides;
        if (leap->slides)
            found->lines |= !down ? ALONG_ROW : !right ? ALONG_COLUMN : right > 0 ? FALLING : RISING;
        for (size_t k = 0; k < found->leap_count; k++)
            known |= found->leaps[k][0] == down && found->leaps[k][1] == right;
        found->leaps[found->leap_count][0] = down;
        found->leaps[found->leap_count][1] = right;
        found->leap_count += !known;
    }
    return true;
}

static bool counts_pieces(const survey *of, const lowered *total) {
    const lowered *sought = counted_value(total);
    return sought && total->area->shape == AREA_WHOLE && sought->kind == LOWERED_CONSTANT &&
           value_equal(sought->constant, of->code->model->pieces.at->name);
}

static bool write_rooks(summation *sum, const snippet sides[AXES]) {
    program *code = sum->of->code;
    program_tell(code,
                 "A binomial chooses the rows, and then each rook has one column fewer to choose from.");
    summation_narrow(sum, "pieces", snippet_integer(code, 0),
                     snippet_operation(code, OP_MIN, sides[0], sides[1]));
    WRITE(code,
          "number choices[$1 + 1] = ONE\n"
          "for placed in 1..$1: choices[placed] = multiply(choices[placed - 1], whole($2 + 1 - placed))",
          sum->most.text, sides[1].text);
    summation_each(sum);
    return summation_end(
        sum, FILL(code, "multiply(binomial($1, $2), choices[$2])", sides[0].text, sum->total.text));
}

static bool write_bishops(summation *sum, snippet side) {
    program *code = sum->of->code;
    program_tell(
        code, "Bishops on different colours never meet. Taken from the shortest, each diagonal of a colour "
              "crosses the lines of all the bishops so far, and has so many cells fewer.");
    summation_narrow(sum, "pieces", snippet_integer(code, 0), snippet_with(code, OP_MULTIPLY, side, 2));
    WRITE(code,
          "number ways[2][$1 + 1] = ZERO  # by the colour, and the number of bishops\n"
          "ways[0][0] = ONE\n"
          "ways[1][0] = ONE\n"
          "for diagonal in 2..2 * $2 {\n"
          "int cells = diagonal / 2\n"
          "for placed in min(cells, $1)..1 by -1 {\n"
          "number added = multiply(ways[cells % 2][placed - 1], whole(cells + 1 - placed))\n"
          "ways[cells % 2][placed] = add(ways[cells % 2][placed], added)\n"
          "}\n"
          "}",
          sum->most.text, side.text);
    summation_each(sum);
    WRITE(code,
          "number count = ZERO\nfor dark in 0..$1: count = add(count, multiply(ways[0][dark], ways[1][$1 - "
          "dark]))",
          sum->total.text);
    return summation_end(sum, "count");
}

static void define_search(program *code, const attack_set *attacks, snippet height) {
    program_detour detour;
    program_begin(code, &detour);
    WRITE(code,
          "# The ways to put so many pieces on the rows from here down. The sets are the columns that are\n"
          "# attacked from above, straight and along each diagonal.\n"
          "def int place(int row, int wanted, int straight, int falling, int rising) {\n"
          "if wanted == 0: return 1\n"
          "int rest = open_cells[row] & ~(straight | falling | rising)");
    for (size_t k = 0; k < attacks->leap_count; k++)
        if (attacks->leaps[k][0])
            WRITE(code,
                  attacks->leaps[k][1] > 0
                      ? "if row > $1: rest &= ~((chosen[row - $1] & (all_columns >> $2)) << $2)"
                      : "if row > $1: rest &= ~(chosen[row - $1] >> $2)",
                  program_integer(code, attacks->leaps[k][0]),
                  program_integer(code, llabs(attacks->leaps[k][1])));
    const char *note = attacks->leap_count ? "chosen[row] = $1" : "";
    WRITE(code,
          "int found = 0\n"
          "if wanted <= $1 - row {\n# The row may stay empty.\n$2\n"
          "found = place(row + 1, wanted, straight, (falling << 1) & all_columns, rising >> 1)\n"
          "}\n"
          "if wanted == 1: return found + count_bits(rest)\n"
          "while rest != 0 {\n"
          "int bit = rest & -rest\n"
          "rest ^= bit\n$3\n"
          "found += place(row + 1, wanted - 1, straight | bit, ((falling | bit) << 1) & all_columns, (rising "
          "| bit) >> 1)\n"
          "}\n"
          "return found",
          height.text, FILL(code, note, "0"), FILL(code, note, "bit"));
    program_end(code, &detour);
}

static bool write_queens(summation *sum, const snippet sides[AXES], const attack_set *attacks) {
    program *code = sum->of->code;
    snippet one = snippet_integer(code, 1);
    translation here = {code, .row = snippet_between("i", one, sides[0]),
                        .column = snippet_between("j", one, sides[1])};
    program_tell(
        code,
        "A row holds one piece at most, so they are placed row by row, with backtracking over bit sets.");
    define_search(code, attacks, sides[0]);
    summation_narrow(sum, "pieces", snippet_integer(code, 0),
                     snippet_operation(code, OP_MIN, sides[0], sides[1]));
    WRITE(code,
          "if $2 > $3: stop(\"the board is too wide for a bit set\")\n"
          "int all_columns = (1 << $2) - 1\n"
          "int open_cells[$1 + 1] = all_columns\n"
          "int chosen[$1 + 1]\n"
          "for i in 1..$1: for j in 1..$2: if $4: open_cells[i] ^= 1 << (j - 1)",
          sides[0].text, sides[1].text, program_integer(code, WIDEST_BOARD),
          translate_places(&here, &code->model->blocked).text);
    summation_each(sum);
    return summation_end(sum, FILL(code, "whole(place(1, $1, 0, 0, 0))", sum->total.text));
}

bool emit_pieces(program *code) {
    const model *parsed = code->model;
    survey *of = parsed->pieces.count == 1 ? survey_model(code, FAMILY_PIECES) : NULL;
    summation sum = {.of = of};
    attack_set attacks = {0};
    if (!of || !read_attacks(code, &attacks) || !attacks.lines || !summation_read(&sum) ||
        !survey_is_covered(of) || (sum.statistic && !counts_pieces(of, sum.statistic)))
        return false;
    bool square = affine_equal(code, affine_of(code, lowered_of(parsed->rows)),
                               affine_of(code, lowered_of(parsed->columns)));
    snippet sides[AXES] = {survey_size(of, parsed->rows, "height", LARGEST_SIDE)};
    sides[1] = square ? sides[0] : survey_size(of, parsed->columns, "width", LARGEST_SIDE);
    if (sides[0].constant != sides[1].constant) /* a strip has a recurrence */
        return false;
    sum.seen = true;
    summation_begin(&sum);
    if (attacks.lines == (ROOK_LINES | BISHOP_LINES))
        return write_queens(&sum, sides, &attacks);
    if (attacks.leap_count || parsed->blocked.count)
        return false;
    return attacks.lines == ROOK_LINES
               ? write_rooks(&sum, sides)
               : attacks.lines == BISHOP_LINES && square && write_bishops(&sum, sides[0]);
}
