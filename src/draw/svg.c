/* Plain shapes with whole coordinates and no style sheet, so that the bytes are the same everywhere and every
 * viewer draws them alike. */
#include "draw/scene.h"

#include "base/modular.h"

#include <inttypes.h>
#include <stdlib.h>

enum { CELL = 40, HALF = CELL / 2, MARGIN = 24, INSET = 2, MOST_DRAWINGS = 10000 };
enum { LARGEST_FONT = 18, LABEL_ROOM = 48 }; /* the font's size times the label's columns */

#define INK "#22303f"
#define BLOCKED "#4b5868"

typedef struct {
    int x, y;
} point;

static point corner_of(const scene *view, size_t index) {
    return (point){(int)(index % view->columns) * CELL, (int)(index / view->columns) * CELL};
}

static const char *fill_of(const look *at) {
    return palette[at->colour].fills[(at->marks & LOOK_DARK) != 0];
}

static void draw_label(const scene *view, size_t index, const char *ink, text *out) {
    const look *at = view->cells + index;
    if (!at->label_size)
        return;
    size_t fitting = LABEL_ROOM / MAX(scene_label_width(view, at), 1);
    int size = (int)MAX(MIN(fitting, LARGEST_FONT), 1);
    point corner = corner_of(view, index);
    text_format(out, "<text x=\"%d\" y=\"%d\" font-size=\"%d\" fill=\"%s\">", corner.x + HALF,
                corner.y + HALF + size * 7 / 20, size, palette[at->colour].deep ? "#fff" : ink);
    spelling label = scene_label(view, at);
    for (const char *c = label.at; c < label.at + label.size; c++)
        if (*c == '<' || *c == '>' || *c == '&')
            text_add(out, *c == '<' ? "&lt;" : *c == '>' ? "&gt;" : "&amp;");
        else
            text_bytes(out, c, 1);
    text_add(out, "</text>\n");
}

static void draw_square(point corner, int inset, const char *fill, text *out) {
    text_format(out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"%d\" fill=\"%s\"/>\n",
                corner.x + inset, corner.y + inset, CELL - 2 * inset, CELL - 2 * inset, inset ? 4 : 0, fill);
}

static void draw_disc(point corner, int radius, const char *fill, const char *rim, text *out) {
    text_format(out, "<circle cx=\"%d\" cy=\"%d\" r=\"%d\" fill=\"%s\" stroke=\"%s\"/>\n", corner.x + HALF,
                corner.y + HALF, radius, fill, rim);
}

/* Symbols are squares of their own colours, and pieces are discs on a chessboard. */
static void draw_board(const scene *view, bool pieces, text *out) {
    for (size_t index = 0; index < view->form->cells; index++) {
        const look *at = view->cells + index;
        point corner = corner_of(view, index);
        const char *fill = pieces ? palette[0].fills[(corner.x + corner.y) / CELL % 2]
                                  : palette[at->colour].fills[!at->colour];
        draw_square(corner, !pieces, at->marks & LOOK_BLOCKED ? BLOCKED : fill, out);
        if (pieces && at->colour)
            draw_disc(corner, HALF - 3, fill_of(at), INK, out);
        draw_label(view, index, INK, out);
    }
    if (pieces)
        text_format(out, "<rect width=\"%zu\" height=\"%zu\" fill=\"none\" stroke=\"" FAINT_INK "\"/>\n",
                    view->columns * CELL, view->rows * CELL);
}

/* East, south, west and north: the way along a cell's top, right, bottom and left side, going clockwise. */
static const point headings[4] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

static point step(point from, int heading, int length) {
    return (point){from.x + length * headings[heading % 4].x, from.y + length * headings[heading % 4].y};
}

/* Follows the tile's outline from one side of a cell, with the tile on the right, until it comes round. A
 * side within the tile has none. `traced` has a bit for each side of each cell. */
static void trace_outline(const scene *view, point at, int side, uint8_t *traced, text *out) {
    uint32_t owner = scene_tile(view, at.y, at.x);
    point outside = step(at, side + 3, 1);
    if (scene_tile(view, outside.y, outside.x) == owner)
        return;
    char command = 'M';
    for (uint8_t *sides; !(*(sides = traced + (size_t)at.y * view->columns + (size_t)at.x) >> side & 1);) {
        *sides |= (uint8_t)(1 << side);
        point ahead = step(at, side, 1), beyond = step(ahead, side + 3, 1);
        point corner = step((point){at.x * CELL + HALF, at.y * CELL + HALF}, side + 3, HALF - INSET);
        if (scene_tile(view, ahead.y, ahead.x) != owner) {
            corner = step(corner, side, HALF - INSET);
            side = (side + 1) % 4;
        } else if (scene_tile(view, beyond.y, beyond.x) == owner) {
            corner = step(corner, side, HALF + INSET);
            at = beyond;
            side = (side + 3) % 4;
        } else {
            at = ahead;
            continue;
        }
        text_format(out, "%c%d %d", command, corner.x, corner.y);
        command = 'L';
    }
    text_add(out, "Z");
}

static void draw_tile(const scene *view, uint32_t first, uint8_t *traced, text *out) {
    text_add(out, "<path d=\"");
    for (uint32_t index = first; index != NO_ID; index = view->cells[index].next_in_tile) {
        point at = {(int)(index % view->columns), (int)(index / view->columns)};
        for (int side = 0; side < 4; side++)
            if (!(traced[index] >> side & 1))
                trace_outline(view, at, side, traced, out);
    }
    text_format(out, "\" fill=\"%s\" stroke=\"" INK "\"/>\n", fill_of(view->cells + first));
}

static void draw_tiles(const scene *view, text *out) {
    uint8_t *traced = memory_new(out->ctx, view->form->cells, 1);
    for (uint32_t index = 0; traced && index < view->form->cells; index++) {
        if (view->cells[index].marks & LOOK_BLOCKED)
            draw_disc(corner_of(view, index), 2, palette[0].fills[1], palette[0].fills[1], out);
        if (view->cells[index].marks & LOOK_FIRST)
            draw_tile(view, index, traced, out);
        draw_label(view, index, INK, out);
    }
    memory_free(out->ctx, traced);
}

static void draw_route(const scene *view, const cell_list *path, text *out) {
    text_add(out, "<polyline fill=\"none\" stroke=\"" ROUTE_COLOUR "\" stroke-width=\"7\" points=\"");
    for (size_t k = 0; k < path->count; k++) {
        point corner = corner_of(view, form_index(view->form, path->at[k]));
        text_format(out, "%s%d,%d", k ? " " : "", corner.x + HALF, corner.y + HALF);
    }
    text_add(out, "\"/>\n");
    for (size_t k = 0; k < path->count; k++) {
        size_t index = form_index(view->form, path->at[k]);
        bool outer = compare_cells(&path->at[k], &path->at[0]) == 0 ||
                     compare_cells(&path->at[k], &path->at[path->count - 1]) == 0;
        int radius = view->cells[index].label_size ? 13 : outer ? 10 : 6;
        draw_disc(corner_of(view, index), radius, outer ? palette[ROUTE_FILL].fills[1] : "#fff", ROUTE_COLOUR,
                  out);
        draw_label(view, index, INK, out);
    }
}

static void draw_path(const scene *view, const cell_list *path, text *out) {
    for (size_t index = 0; index < view->rows * view->columns; index++) {
        uint8_t marks = view->cells[index].marks;
        const char *fill = marks & LOOK_BLOCKED ? BLOCKED
                           : marks & LOOK_END   ? palette[3].fills[0]
                                                : palette[0].fills[1];
        draw_square(corner_of(view, index), 1, fill, out);
        if (!(marks & LOOK_VISITED))
            draw_label(view, index, FAINT_INK, out);
    }
    draw_route(view, path, out);
}

static void draw_stroke(point corner, int64_t down, int64_t right, text *out) {
    text_format(out, "M%d %dl%" PRId64 " %" PRId64, corner.x + HALF, corner.y + HALF, right, down);
}

/* An edge over a seam is a stub at each end, which points the way that the edge goes. */
static void draw_links(const scene *view, text *out) {
    enum { STUB = HALF + MARGIN / 4 };
    for (size_t index = 0; index < view->form->cells; index++)
        draw_square(corner_of(view, index), 1,
                    view->cells[index].marks & LOOK_BLOCKED ? BLOCKED : palette[0].fills[1], out);
    for (size_t k = 0; k < view->links.count; k++) {
        const chosen_link *link = &view->links.at[k];
        int64_t length = MAX(llabs(link->leap.down), llabs(link->leap.right));
        text_add(out, "<path fill=\"none\" stroke=\"" ROUTE_COLOUR "\" stroke-width=\"5\" d=\"");
        for (int side = 0; side <= scene_crosses_seam(link); side++) {
            int128 scale = !scene_crosses_seam(link) ? (int128)CELL * length : side ? -STUB : STUB;
            draw_stroke(corner_of(view, form_index(view->form, link->ends[side])),
                        (int64_t)(scale * link->leap.down / length),
                        (int64_t)(scale * link->leap.right / length), out);
        }
        text_add(out, "\"/>\n");
    }
    for (size_t index = 0; index < view->form->cells; index++)
        if (view->cells[index].marks & LOOK_VISITED)
            draw_disc(corner_of(view, index), 6, "#fff", ROUTE_COLOUR, out);
}

bool svg_add(svg_sheet *page, const scene *view, const outcome *item) {
    text *out = &page->drawings;
    size_t most = MIN(MOST_DRAWINGS, MOST_DRAWN_CELLS / MAX(view->rows * view->columns, 1));
    if (page->ends.count == most)
        return fail_with(
            out->ctx, WAYS_LIMIT,
            "a sheet holds at most %zu outcomes of this size\nask for fewer, with --limit or --draws", most);
    if (view->form->family == FAMILY_PATHS)
        draw_path(view, &item->path, out);
    else if (form_chooses(view->form))
        draw_links(view, out);
    else if (view->form->family == FAMILY_TILES)
        draw_tiles(view, out);
    else
        draw_board(view, view->form->family == FAMILY_PIECES, out);
    return context_ok(out->ctx) && LIST_PUSH(out->ctx, &page->ends, out->count);
}

/* How many drawings go in a row: the fewest that make the sheet a little wider than tall, spread evenly over
 * the rows. */
static size_t drawings_across(size_t count, size_t width, size_t height) {
    size_t across = 1;
    while (across < count && across * width * 3 < (count + across - 1) / across * height * 4)
        across++;
    size_t down = MAX((count + across - 1) / across, 1);
    return MAX((count + down - 1) / down, 1);
}

bool svg_write(const svg_sheet *page, const scene *view, text *out) {
    size_t count = page->ends.count;
    size_t width = view->columns * CELL + MARGIN, height = view->rows * CELL + MARGIN;
    size_t across = drawings_across(count, width, height), down = (count + across - 1) / across;
    size_t right = across * width + MARGIN, bottom = down * height + MARGIN;
    text_format(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%zu\" height=\"%zu\" viewBox=\"0 0 %zu %zu\" "
        "font-family=\"Helvetica, Arial, sans-serif\" text-anchor=\"middle\" stroke-width=\"1.5\" "
        "stroke-linejoin=\"round\">\n<rect width=\"%zu\" height=\"%zu\" rx=\"12\" fill=\"#fff\"/>\n",
        right, bottom, right, bottom, right, bottom);
    for (size_t k = 0, start = 0; k < count; start = page->ends.at[k++]) {
        text_format(out, "<g transform=\"translate(%zu %zu)\">\n", MARGIN + k % across * width,
                    MARGIN + k / across * height);
        text_bytes(out, text_string(&page->drawings) + start, page->ends.at[k] - start);
        text_add(out, "</g>\n");
    }
    text_add(out, "</svg>\n");
    return context_ok(out->ctx);
}
