/* The ways round of each tile: the symmetries of the square that it is allowed, less those that coincide. */
#include "base/modular.h"
#include "lang/problem/builder.h"

#include <inttypes.h>

/* A symmetry is a sum of these, applied in this order. It is a turn if it has an even number of them. */
enum { TRANSPOSE = 1, FLIP_ROWS = 2, FLIP_COLUMNS = 4, SYMMETRIES = 8 };

typedef struct {
    builder build; /* first, as the visitor is handed it */
    intern_table seen;
    cell_list shape, turned;
    word_list key;
    size_t cells; /* so far, against MOST_TILE_CELLS */
} tiler;

static bool count_cells(tiler *tiles, uint128 count, span where) {
    if (count > MOST_TILE_CELLS - tiles->cells)
        return fail_at(tiles->build.ctx, WAYS_LIMIT, where,
                       "the tiles have more than %d cells in all\nuse fewer or smaller tiles",
                       MOST_TILE_CELLS);
    tiles->cells += (size_t)count;
    return true;
}

/* Sets `turned`, moved into the corner, and the tile's size. */
static bool turn_shape(tiler *tiles, unsigned symmetry, tile *made) {
    cell least = {INT64_MAX, INT64_MAX};
    tiles->turned.count = 0;
    for (size_t k = 0; k < tiles->shape.count; k++) {
        cell at = tiles->shape.at[k];
        at = symmetry & TRANSPOSE ? (cell){at.column, at.row} : at;
        at =
            (cell){symmetry & FLIP_ROWS ? -at.row : at.row, symmetry & FLIP_COLUMNS ? -at.column : at.column};
        least = (cell){MIN(least.row, at.row), MIN(least.column, at.column)};
        if (!LIST_PUSH(tiles->build.ctx, &tiles->turned, at))
            return false;
    }
    for (cell *at = tiles->turned.at; at < LIST_END(&tiles->turned); at++) {
        *at = (cell){at->row - least.row, at->column - least.column};
        made->height = MAX(made->height, at->row + 1);
        made->width = MAX(made->width, at->column + 1);
    }
    if (symmetry != 0)
        cells_sort(&tiles->turned);
    return true;
}

static bool is_new(tiler *tiles, uint32_t symbol, bool *fresh) {
    word_list *key = &tiles->key;
    if (!LIST_RESERVE(tiles->build.ctx, key, 2 * tiles->turned.count + 1))
        return false;
    key->count = 0;
    key->at[key->count++] = symbol;
    for (size_t k = 0; k < tiles->turned.count; k++) {
        key->at[key->count++] = (uint32_t)tiles->turned.at[k].row;
        key->at[key->count++] = (uint32_t)tiles->turned.at[k].column;
    }
    size_t before = intern_count(&tiles->seen);
    uint32_t id = intern_add(tiles->build.ctx, &tiles->seen, key->at, key->count);
    *fresh = id == before;
    return id != NO_ID;
}

static bool add_way_round(tiler *tiles, const tile_form *form, unsigned symmetry) {
    problem *question = tiles->build.question;
    tile made = {.symbol = problem_find_symbol(question, form->name),
                 .count = tiles->shape.count,
                 .where = form->statement->where};
    bool fresh;
    if (!turn_shape(tiles, symmetry, &made) || !is_new(tiles, made.symbol, &fresh))
        return false;
    if (!fresh)
        return true;
    made.cells = arena_copy(tiles->build.ctx, &question->pool, tiles->turned.at, made.count, sizeof(cell));
    return made.cells && LIST_PUSH(tiles->build.ctx, &question->tiles, made);
}

static bool add_drawing(tiler *tiles, const tile_form *form) {
    const char *marks = form->drawing.source->text + form->drawing.offset;
    cell at = {0, 0};
    tiles->shape.count = 0;
    for (size_t k = 0; k < form->drawing.length; k++) {
        if (marks[k] == '#' && !LIST_PUSH(tiles->build.ctx, &tiles->shape, at))
            return false;
        at = marks[k] == '/' ? (cell){at.row + 1, 0} : (cell){at.row, at.column + 1};
    }
    for (unsigned symmetry = 0; symmetry < (form->freedom == TURN_NEVER ? 1 : SYMMETRIES); symmetry++)
        if ((form->freedom == TURN_AND_FLIP || !__builtin_parity(symmetry)) &&
            (!count_cells(tiles, form->drawing.length, form->statement->where) ||
             !add_way_round(tiles, form, symmetry)))
            return false;
    return true;
}

/* One that is longer than the board would hang over the edge or, wrapped, overlap itself. */
static bool add_rectangle(tiler *tiles, const tile_form *form, int64_t height, int64_t width) {
    if (height > tiles->build.question->rows || width > tiles->build.question->columns)
        return true;
    if (!count_cells(tiles, (uint128)height * (uint128)width, form->statement->where) ||
        !LIST_RESERVE(tiles->build.ctx, &tiles->shape, height * width))
        return false;
    tiles->shape.count = (size_t)(height * width);
    for (int64_t k = 0; k < height * width; k++)
        tiles->shape.at[k] = (cell){k / width, k % width};
    return add_way_round(tiles, form, 0);
}

static bool evaluate_side(builder *build, const expr *side, const int64_t *loops, int64_t *length) {
    return problem_integer(build->ctx, build->question, side, (scope){.loops = loops}, length) &&
           (*length >= 1 || fail_at(build->ctx, WAYS_INVALID, side->where,
                                    "this side of the tile is %s: %" PRId64 "\na tile has at least one cell",
                                    *length < 0 ? "negative" : "empty", *length));
}

static bool add_tile(builder *build, const void *visited, const int64_t *loops) {
    tiler *tiles = (tiler *)build;
    const tile_form *form = visited;
    int64_t height, width;
    if (!form->height)
        return add_drawing(tiles, form);
    return evaluate_side(build, form->height, loops, &height) &&
           evaluate_side(build, form->width, loops, &width) && add_rectangle(tiles, form, height, width) &&
           (form->freedom == TURN_NEVER || height == width || add_rectangle(tiles, form, width, height));
}

bool build_tiles(builder *build) {
    const model *parsed = build->question->model;
    tiler tiles = {.build = *build};
    bool ok = true;
    for (size_t k = 0; ok && k < parsed->tiles.count; k++)
        ok = builder_repeat(&tiles.build, parsed->tiles.at[k].statement, add_tile, &parsed->tiles.at[k]);
    *build = tiles.build;
    intern_free(build->ctx, &tiles.seen);
    LIST_FREE(build->ctx, &tiles.shape, &tiles.turned, &tiles.key);
    return ok;
}
