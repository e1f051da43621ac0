/* Symbols and pieces stand close together in a frame. Tilings and paths leave a gap between any two cells,
 * for the walls and the steps. Colour only adds to what the characters already say. */
#include "draw/scene.h"

#include <assert.h>
#include <stdlib.h>

/* An ink is one of the first three, or a background, whose letters are black unless WHITE_LETTERS is added.
 */
enum { INK_PLAIN = -1, INK_FAINT = -2, INK_ROUTE = -3, WHITE_LETTERS = 256 };

/* Where a path goes from a cell, or over it. */
enum { GOES_RIGHT = 1, GOES_DOWN = 2, GOES_DOWN_RIGHT = 4, GOES_DOWN_LEFT = 8 };

typedef struct {
    const scene *view;
    text *out;
    bool coloured;
    int ink;
    size_t width;   /* of a cell */
    uint8_t *route; /* for each cell */
} pen;

static void set_ink(pen *with, int ink) {
    if (!with->coloured || ink == with->ink)
        return;
    with->ink = ink;
    if (ink >= 0)
        text_format(with->out, "\033[0;38;5;%d;48;5;%dm", ink < WHITE_LETTERS ? 16 : 231,
                    ink % WHITE_LETTERS);
    else
        text_add(with->out, ink == INK_FAINT   ? "\033[0;2m"
                            : ink == INK_ROUTE ? "\033[0;38;5;208m"
                                               : "\033[0m");
}

static void repeat(pen *with, int ink, const char *character, size_t times) {
    for (; times; times--) {
        set_ink(with, ink);
        text_add(with->out, character);
    }
}

static void put(pen *with, int ink, const char *characters) {
    repeat(with, ink, characters, 1);
}

static void end_line(pen *with, const char *characters) {
    text *out = with->out;
    put(with, INK_PLAIN, characters);
    while (out->count && out->at[out->count - 1] == ' ')
        out->count--;
    text_add(out, "\n");
}

/* Centres the label, or `blank` if it has none, in so many columns. */
static void put_label(pen *with, int ink, const look *at, const char *blank, size_t width) {
    size_t used = at->label_size ? scene_label_width(with->view, at) : 1, spare = width - used;
    assert(used <= width);
    spelling label = scene_label(with->view, at);
    repeat(with, ink, " ", spare / 2);
    put(with, ink, label.size ? "" : blank);
    text_bytes(with->out, label.at, label.size);
    repeat(with, ink, " ", spare - spare / 2);
}

static int fill_of(const look *at) {
    const paint *used = &palette[at->colour];
    return at->colour ? used->backgrounds[(at->marks & LOOK_DARK) != 0] + used->deep * WHITE_LETTERS
                      : INK_PLAIN;
}

static void frame(pen *with, const char *left, size_t inside, const char *right) {
    put(with, INK_PLAIN, left);
    repeat(with, INK_PLAIN, "─", inside);
    end_line(with, right);
}

static void draw_symbols(pen *with) {
    const scene *view = with->view;
    frame(with, "┌", view->columns * with->width, "┐");
    for (size_t row = 0; row < view->rows; row++) {
        put(with, INK_PLAIN, "│");
        for (const look *at = view->cells + row * view->columns; at < view->cells + (row + 1) * view->columns;
             at++)
            if (at->marks & (LOOK_BLOCKED | LOOK_ABSENT))
                repeat(with, INK_FAINT, at->marks & LOOK_BLOCKED ? "░" : " ", with->width);
            else
                put_label(with, at->label_size ? fill_of(at) : INK_FAINT, at, "·", with->width);
        end_line(with, "│");
    }
    frame(with, "└", view->columns * with->width, "┘");
}

static bool wall_above(const scene *view, int64_t row, int64_t column) {
    return scene_tile(view, row - 1, column) != scene_tile(view, row, column);
}

static bool wall_left(const scene *view, int64_t row, int64_t column) {
    return scene_tile(view, row, column - 1) != scene_tile(view, row, column);
}

/* Draws the wall, or if that is NULL, blanks in the colour of the cell's tile. */
static void put_wall(pen *with, const char *wall, int64_t row, int64_t column, size_t width) {
    const look *at = scene_at(with->view, row, column);
    repeat(with, !wall && at ? fill_of(at) : INK_PLAIN, wall ? wall : " ", width);
}

static void draw_walls_above(pen *with, int64_t row) {
    static const char *const corners[16] = {NULL, "╵", "╶", "└", "╷", "│", "┌", "├",
                                            "╴",  "┘", "─", "┴", "┐", "┤", "┬", "┼"};
    const scene *view = with->view;
    for (int64_t column = 0; column <= (int64_t)view->columns; column++) {
        bool above = wall_above(view, row, column);
        int walls = wall_left(view, row - 1, column) | above << 1 | wall_left(view, row, column) << 2 |
                    wall_above(view, row, column - 1) << 3;
        put_wall(with, corners[walls], row, column, 1);
        put_wall(with, above ? "─" : NULL, row, column, column < (int64_t)view->columns ? with->width : 0);
    }
    end_line(with, "");
}

static void draw_tiles(pen *with) {
    const scene *view = with->view;
    for (int64_t row = 0; row < (int64_t)view->rows; row++) {
        draw_walls_above(with, row);
        for (int64_t column = 0; column <= (int64_t)view->columns; column++) {
            const look *at = scene_at(view, row, column);
            put_wall(with, wall_left(view, row, column) ? "│" : NULL, row, column, 1);
            if (at)
                put_label(with, at->tile == NO_ID ? INK_FAINT : fill_of(at), at,
                          at->tile == NO_ID ? "░" : " ", with->width);
        }
        end_line(with, "");
    }
    draw_walls_above(with, (int64_t)view->rows);
}

/* Marks the cells that a move passes. One that is neither straight nor diagonal, as a knight's, gets no line;
 * the cells of a path come in reading order or are numbered, so the picture is still clear. */
static void trace_step(pen *with, cell from, cell to) {
    if (compare_cells(&from, &to) > 0)
        SWAP(from, to);
    int64_t down = to.row - from.row, right = to.column - from.column, length = MAX(down, llabs(right));
    if (down && right && down != llabs(right))
        return;
    uint8_t way = !down ? GOES_RIGHT : !right ? GOES_DOWN : right > 0 ? GOES_DOWN_RIGHT : GOES_DOWN_LEFT;
    for (int64_t k = 0; k < length; k++) {
        cell passed = {from.row + k * (down / length), from.column + k * (right / length)};
        with->route[form_index(with->view->form, passed)] |= way;
    }
}

static void draw_map_cell(pen *with, const look *at, uint8_t route) {
    size_t inner = with->width - 2;
    if (at->marks & LOOK_VISITED) {
        int ink = palette[ROUTE_FILL].backgrounds[1];
        put(with, ink, "(");
        put_label(with, ink, at, "●", inner);
        put(with, ink, ")");
    } else if (route & GOES_RIGHT) {
        put(with, INK_ROUTE, "─");
        put_label(with, at->label_size ? INK_FAINT : INK_ROUTE, at, "─", inner);
        put(with, INK_ROUTE, "─");
    } else if (at->marks & LOOK_BLOCKED) {
        repeat(with, INK_FAINT, "░", with->width);
    } else if (route) {
        put_label(with, at->label_size ? INK_FAINT : INK_ROUTE, at,
                  route & GOES_DOWN         ? "│"
                  : route & GOES_DOWN_RIGHT ? "╲"
                                            : "╱",
                  with->width);
    } else {
        put_label(with, at->marks & LOOK_END ? INK_PLAIN : INK_FAINT, at, at->marks & LOOK_END ? "○" : "·",
                  with->width);
    }
}

static void draw_steps_below(pen *with, const uint8_t *route) {
    size_t columns = with->view->columns;
    put(with, INK_PLAIN, "│ ");
    for (size_t k = 0; k < columns; k++) {
        bool down_left = k + 1 < columns && route[k + 1] & GOES_DOWN_LEFT;
        repeat(with, INK_ROUTE, " ", (with->width - 1) / 2);
        put(with, INK_ROUTE, route[k] & GOES_DOWN ? "│" : " ");
        repeat(with, INK_ROUTE, " ", with->width / 2);
        put(with, INK_ROUTE, route[k] & GOES_DOWN_RIGHT ? down_left ? "╳" : "╲" : down_left ? "╱" : " ");
    }
    end_line(with, "│");
}

static void draw_map(pen *with) {
    const scene *view = with->view;
    frame(with, "┌", view->columns * (with->width + 1) + 1, "┐");
    for (size_t first = 0; first < view->rows * view->columns; first += view->columns) {
        if (first)
            draw_steps_below(with, with->route + first - view->columns);
        put(with, INK_PLAIN, "│ ");
        for (size_t index = first; index < first + view->columns; index++) {
            draw_map_cell(with, view->cells + index, with->route[index]);
            put(with, INK_ROUTE, with->route[index] & GOES_RIGHT ? "─" : " ");
        }
        end_line(with, "│");
    }
    frame(with, "└", view->columns * (with->width + 1) + 1, "┘");
}

static void draw_path(pen *with, const cell_list *path) {
    for (size_t k = 1; k < path->count; k++)
        trace_step(with, path->at[k - 1], path->at[k]);
    draw_map(with);
}

static bool has_line(const chosen_link *link) {
    return !scene_crosses_seam(link) && link->leap.down <= 1 && llabs(link->leap.right) <= 1;
}

/* Only an edge between cells that touch can be told from its line, so the others are listed below. */
static void draw_links(pen *with) {
    const chosen_link_list *links = &with->view->links;
    for (size_t k = 0; k < links->count; k++)
        if (has_line(&links->at[k]))
            trace_step(with, links->at[k].ends[0], links->at[k].ends[1]);
    draw_map(with);
    size_t start = with->out->count;
    for (size_t k = 0; k < links->count; k++)
        if (!has_line(&links->at[k])) {
            text_add(with->out, with->out->count > start ? " " : "and ");
            form_write_link(links->at[k].ends, with->out);
        }
    text_add(with->out, with->out->count > start ? "\n" : "");
}

bool grid_draw(const scene *view, const outcome *item, bool coloured, text *out) {
    size_t cells = view->rows * view->columns, widest = 1;
    for (size_t index = 0; index < cells; index++)
        widest = MAX(widest, scene_label_width(view, view->cells + index));
    pen with = {.view = view, .out = out, .coloured = coloured, .ink = INK_PLAIN, .width = widest + 2};
    if (view->form->family == FAMILY_PATHS || (form_chooses(view->form) && cells)) {
        with.route = memory_new(out->ctx, cells, 1);
        if (with.route && form_chooses(view->form))
            draw_links(&with);
        else if (with.route)
            draw_path(&with, &item->path);
        memory_free(out->ctx, with.route);
    } else if (view->form->family == FAMILY_TILES && cells) {
        with.width = MAX(widest, 3);
        draw_tiles(&with);
    } else {
        draw_symbols(&with);
    }
    return context_ok(out->ctx);
}

void grid_legend(const scene *view, text *out) {
    if (!view->initials)
        return;
    size_t start = out->count;
    for (uint32_t symbol = 1; symbol < view->form->question->symbols.count; symbol++) {
        if (!form_name(view->form, symbol).size)
            continue;
        text_add(out, out->count > start ? ", " : "");
        scene_add_name(view->form, symbol, true, out);
        text_add(out, " = ");
        scene_add_name(view->form, symbol, false, out);
    }
    text_add(out, "\n");
}
