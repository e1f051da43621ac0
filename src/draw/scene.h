/* A scene is an outcome as a picture, apart from the medium. It has a look for each cell: a label, a colour
 * and some marks. */
#pragma once

#include "base/unicode.h"
#include "draw/palette.h"
#include "lang/problem/chosen.h"
#include "outcome/form.h"

enum { MOST_DRAWN_CELLS = 1 << 22 };

#define FAINT_INK "#8793a1"
#define ROUTE_COLOUR "#e8703a"

enum {
    LOOK_BLOCKED = 1,
    LOOK_ABSENT = 2, /* past the end of a sequence that is folded into rows */
    LOOK_DARK = 4,   /* the darker shade of its colour */
    LOOK_END = 8,    /* a path may end here */
    LOOK_FIRST = 16, /* the first cell of its tile, in reading order */
    LOOK_VISITED = 32,
};

typedef struct {
    size_t label_start, label_size; /* in bytes */
    uint32_t tile, next_in_tile;    /* or NO_ID */
    uint8_t colour, marks;
} look;

typedef struct {
    const outcome_form *form;
    bool initials; /* pieces and tiles are labelled with their first letters */
    size_t rows, columns;
    look *cells; /* row by row */
    text labels;
    look *map; /* of paths: the looks without a route, whose labels are the first `map_bytes` */
    size_t map_bytes;
    intern_table shapes;    /* of the tiles drawn so far, so that a shape keeps its colour */
    chosen_link_list links; /* the edges of the outcome, with `choose` */
    word_list scratch;
} scene;

/* `brief` asks for initials, where they tell the names apart. Close it also after a failure. */
bool scene_open(const outcome_form *form, bool brief, scene *view);
void scene_close(scene *view);

/* Gives the cells the looks of this outcome, before it is drawn. The cells of a route that ever turns back
 * are labelled with the order of its visits. */
bool scene_show(scene *view, const outcome *item);

/* The colour that the symbol is named after. Without one, the first is neutral and the others take turns. */
uint8_t scene_symbol_colour(const outcome_form *form, uint32_t symbol);

/* Adds a symbol's name or initial. Like every label, it is free of control characters. */
void scene_add_name(const outcome_form *form, uint32_t symbol, bool initial, text *out);

static inline spelling scene_label(const scene *view, const look *at) {
    return (spelling){text_string(&view->labels) + at->label_start, at->label_size};
}

/* In columns of a terminal. */
static inline size_t scene_label_width(const scene *view, const look *at) {
    return utf8_width(scene_label(view, at).at, at->label_size);
}

/* Rows and columns count from 0. NULL outside the scene. */
static inline const look *scene_at(const scene *view, int64_t row, int64_t column) {
    bool inside = (size_t)row < view->rows && (size_t)column < view->columns;
    return inside ? view->cells + (size_t)row * view->columns + (size_t)column : NULL;
}

static inline bool scene_crosses_seam(const chosen_link *link) {
    return link->ends[1].row - link->ends[0].row != link->leap.down ||
           link->ends[1].column - link->ends[0].column != link->leap.right;
}

/* NO_ID if the cell is blocked or outside. */
static inline uint32_t scene_tile(const scene *view, int64_t row, int64_t column) {
    const look *at = scene_at(view, row, column);
    return at ? at->tile : NO_ID;
}

/* In grid.c, for a terminal. The legend says what the initials stand for, if the scene uses them. */
bool grid_draw(const scene *view, const outcome *item, bool coloured, text *out);
void grid_legend(const scene *view, text *out);

/* In svg.c. Drawings wait here until their number, and so their arrangement, is known. */
typedef struct {
    text drawings;
    LIST(size_t) ends;
} svg_sheet;

bool svg_add(svg_sheet *page, const scene *view, const outcome *item);
bool svg_write(const svg_sheet *page, const scene *view, text *out);
