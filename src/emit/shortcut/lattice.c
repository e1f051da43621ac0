/* Routes right and down are counted by binomials, however large the map is. */
#include "emit/amount.h"
#include "emit/shortcut/read/summation.h"
#include "emit/shortcut/shortcut.h"

/* A strip up to this wide is left to a recurrence, or to the cells' own table. */
enum { NARROW_SIDE = 1000 };

static bool moves_right_and_down(program *code) {
    const model *parsed = code->model;
    unsigned seen = 0;
    for (size_t k = 0; k < parsed->moves.count; k++) {
        const move_form *form = &parsed->moves.at[k];
        int64_t down, right;
        if (form->slides || form->from.kind != PLACE_ANYWHERE || form->statement->loop_count ||
            form->statement->filter || !translate_constant(code, lowered_of(form->down), &down) ||
            !translate_constant(code, lowered_of(form->right), &right) || (uint64_t)down > 1 ||
            right != 1 - down)
            return false;
        seen |= 1U << down;
    }
    return seen == 3;
}

/* The table in `where (i, j) in TABLE`, or SIZE_MAX. */
static size_t listed_cells(const place *where) {
    const lowered *node = where->kind == PLACE_WHERE ? lowered_of(where->condition) : NULL;
    if (!node || node->kind != LOWERED_MEMBER || node->count != 2)
        return SIZE_MAX;
    for (board_axis along = 0; along < AXES; along++)
        if (node->operands[along]->kind != LOWERED_INDEX || node->operands[along]->uses != axis_flag(along))
            return SIZE_MAX;
    return node->set->array;
}

static const char add_stop[] = "def void add_stop(int row, int column) {\n"
                               "if row >= 1 and row <= $1 and column >= 1 and column <= $2: "
                               "push(stops, (row - 1) * $2 + column - 1)\n"
                               "}";

static const char past_stops[] =
    "sort(stops)\n"
    "push(stops, $1 * $2 - 1)  # the end\n"
    "number count = ZERO\n"
    "if len(stops) > 1000 and len(stops) > $1 * $2 / len(stops) {\n"
    "# With so many obstacles, a table of the cells is quicker.\n"
    "number routes[$2] = ZERO\n"
    "routes[0] = ONE\n"
    "int passed = 0\n"
    "for row in 0..$1 - 1 {\n"
    "for column in 0..$2 - 1 {\n"
    "if column > 0: routes[column] = add(routes[column], routes[column - 1])\n"
    "while passed < len(stops) - 1 and stops[passed] == row * $2 + column {\n"
    "routes[column] = ZERO\n"
    "passed += 1\n"
    "}\n"
    "}\n"
    "}\n"
    "count = routes[$2 - 1]\n"
    "} else {\n"
    "number first_met[len(stops)]\n"
    "for at in 0..len(stops) - 1 {\n"
    "int row = stops[at] / $2\n"
    "int column = stops[at] % $2\n"
    "count = binomial(row + column, row)\n"
    "for before in 0..at - 1 {\n"
    "int down = row - stops[before] / $2\n"
    "int right = column - stops[before] % $2\n"
    "if right >= 0: count = subtract(count, multiply(first_met[before], binomial(down + right, down)))\n"
    "}\n"
    "first_met[at] = count\n"
    "}\n"
    "}";

static bool write_obstacles(summation *sum, const snippet sides[AXES]) {
    program *code = sum->of->code;
    const place_list *blocked = &code->model->blocked;
    program_tell(
        code, "first_met[k] counts the routes to the k-th obstacle that meet no other: all the routes, less "
              "those that meet an earlier one first. The end is taken as one more obstacle.");
    DEFINE(code, add_stop, sides[0].text, sides[1].text);
    WRITE(code, "int stops[]  # cells, numbered in reading order");
    for (const place *where = blocked->at; where < LIST_END(blocked); where++) {
        size_t table = listed_cells(where);
        if (where->kind == PLACE_AT) {
            WRITE(code, "add_stop($1, $2)", translate_fixed(code, where->row).text,
                  translate_fixed(code, where->column).text);
            continue;
        }
        if (table == SIZE_MAX || code->parameters[table].sort != SORT_NUMBER ||
            !code->shapes[table].rows.text)
            return false;
        snippet row = snippet_between("i", snippet_integer(code, 1), code->shapes[table].rows);
        WRITE(code, "for i in 1..$1: add_stop($2, $3)", code->shapes[table].rows.text,
              snippet_element(code, table, row, snippet_integer(code, 1)).text,
              snippet_element(code, table, row, snippet_integer(code, 2)).text);
    }
    WRITE(code, past_stops, sides[0].text, sides[1].text);
    return summation_end(sum, "count");
}

/* Narrows the least and the greatest i - j of the free cells. */
static bool read_diagonals(const survey *of, const place *where, snippet walls[2]) {
    static const lowered column = {.kind = LOWERED_INDEX, .uses = USES_COLUMN};
    program *code = of->code;
    relation_list free = {0};
    if (where->kind != PLACE_WHERE || !relations_add(code, &free, lowered_of(where->condition), false))
        return false;
    for (affine *form = free.at; form < LIST_END(&free); form++) {
        int64_t scale = affine_take(code, form, affine_index().terms->atom);
        if (!scale || affine_take(code, form, &column) != -scale || affine_uses(*form))
            return false;
        affine_narrow(&of->here, scale, *form, walls);
    }
    return true;
}

static bool write_diagonals(summation *sum, const snippet sides[AXES], const snippet walls[2]) {
    program *code = sum->of->code;
    program_tell(
        code, "Along a route, i - j is a walk that the blocked diagonals wall in. Reflection counts those.");
    WRITE(code, "int steps = $1 + $2 - 2\nint finish = $1 - $2", sides[0].text, sides[1].text);
    for (size_t side = 0; side < 2; side++)
        if (walls[side].text)
            WRITE(code, "int $1 = max(-steps - 1, min($2, steps + 1))", side ? "upper_wall" : "lower_wall",
                  walls[side].text);
    return summation_end(
        sum, !walls[1].text ? "walks_beside(steps, -lower_wall, finish - lower_wall)"
             : !walls[0].text
                 ? "walks_beside(steps, upper_wall, upper_wall - finish)"
                 : "walks_between(steps, -lower_wall, finish - lower_wall, upper_wall - lower_wall)");
}

bool emit_lattice(program *code) {
    const model *parsed = code->model;
    /* Without a modulus, the binomials may dwarf the answer. */
    if (parsed->family != FAMILY_PATHS || parsed->on_graph || !model_only_counts(code->model) ||
        parsed->rules.count || parsed->starts.count || parsed->ends.count || parsed->steps[0] ||
        parsed->steps[1] ||
        (parsed->blocked.count ? code->numbers != NUMBERS_MODULAR : code->numbers & NUMBERS_RATIONAL) ||
        !moves_right_and_down(code))
        return false;
    summation sum = {.of = survey_model(code, FAMILY_PATHS)};
    if (!sum.of)
        return false;
    snippet sides[AXES], walls[2] = {0};
    for (board_axis along = 0; along < AXES; along++) {
        sides[along] = survey_size(sum.of, along ? parsed->columns : parsed->rows, along ? "width" : "height",
                                   LARGEST_SIDE);
        if (sides[along].constant && sides[along].most <= NARROW_SIDE)
            return false;
    }
    summation_begin(&sum);
    WRITE(code, "if $1 > 0 and $2 > 0 {", sides[0].text, sides[1].text);
    if (!parsed->blocked.count) {
        program_tell(code, "A binomial chooses which of the moves go down.");
        return summation_end(&sum, FILL(code, "binomial($1 + $2 - 2, $1 - 1)", sides[0].text, sides[1].text));
    }
    for (size_t k = 0; k < parsed->blocked.count; k++)
        if (!read_diagonals(sum.of, &parsed->blocked.at[k], walls))
            return write_obstacles(&sum, sides);
    /* Two fixed walls make a strip. */
    return !(walls[0].constant && walls[1].constant) && write_diagonals(&sum, sides, walls);
}
