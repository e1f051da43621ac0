/* The grid and the SVG of a random model's outcome show, cell by cell, what its JSON and its text hold. */
#include "support/asking.h"
#include "support/json_walk.h"
#include "support/random_model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CELL = 40, TILE_PITCH = 4, MOST_SIDE = 24 };

typedef struct {
    random_model made;
    transcript data, grid, svg;
    const char *outcome, *frame; /* in the JSON, and the grid past its legend */
    size_t rows, columns;
} pictures;

static void expect(const pictures *self, bool holds, const char *what) {
    if (!holds)
        test_abandon("%s\n%s\n%s%s%s", what, random_model_command(&self->made), self->data.text,
                     self->grid.text, self->svg.text);
}

static size_t occurrences(const char *within, const char *wanted) {
    size_t count = 0;
    for (; (within = strstr(within, wanted)); within++)
        count++;
    return count;
}

/* Every character of these grids is one column wide. */
static const char *grid_at(const pictures *self, size_t line, size_t column) {
    const char *at = self->frame;
    for (; line && *at; at++)
        line -= *at == '\n';
    while (column && *at && *at != '\n')
        column -= (*++at & 0xC0) != 0x80;
    return at;
}

static bool begins(const char *at, const char *wanted) {
    return strncmp(at, wanted, strlen(wanted)) == 0;
}

static size_t grid_width(const pictures *self) {
    size_t width = 0;
    while (!strchr("\n", *grid_at(self, 0, width)))
        width++;
    return width;
}

static bool svg_labels(const pictures *self, size_t row, size_t column, const char *name) {
    char tag[64];
    snprintf(tag, sizeof tag, "<text x=\"%zu\" y=\"%zu\"", column * CELL + CELL / 2, row * CELL + 26);
    const char *at = strstr(self->svg.text, tag);
    at = at ? strchr(at, '>') + 1 : "<";
    return begins(at, name) && at[strlen(name)] == '<';
}

static void check_symbol(const pictures *self, size_t row, size_t column, const char *item) {
    json_chars name = json_read(item);
    bool blocked = *item != '"', pieces = self->made.family == FAMILY_PIECES;
    bool blank = blocked || (pieces && json_is(item, "empty"));
    expect(self, svg_labels(self, row, column, blank ? "" : name.at), "the SVG has another symbol");
    const char *at = grid_at(self, row + 1, 1 + column * ((grid_width(self) - 2) / self->columns));
    at += strspn(at, " ");
    if (blank)
        expect(self, begins(at, blocked ? "░" : "·"), "the grid has something on a blank cell");
    else if (pieces)
        expect(self, (*at | ' ') == *name.at, "the grid has another piece");
    else
        expect(self, begins(at, name.at) && at[strlen(name.at)] == ' ', "the grid has another symbol");
}

static void check_symbols(const pictures *self) {
    json_chars written = json_read(json_at(self->outcome, "text"));
    const char *rest = written.at;
    for (size_t k = 0; k < self->rows * self->columns; k++) {
        const char *row = self->made.family == FAMILY_SEQUENCE
                              ? json_at(self->outcome, "symbols")
                              : json_item(json_at(self->outcome, "rows"), k / self->columns);
        const char *item = json_item(row, k % self->columns);
        check_symbol(self, k / self->columns, k % self->columns, item);
        json_chars name = *item == '"' ? json_read(item) : (json_chars){"#"};
        rest += strspn(rest, " /");
        expect(self, begins(rest, name.at), "the text has another symbol");
        rest += strlen(name.at);
    }
}

/* Cells count from 1. */
static void check_tiling(const pictures *self) {
    size_t owners[MOST_SIDE + 1][MOST_SIDE + 1] = {{0}}, tiles = 0;
    for (const char *laid, *at; (laid = json_item(json_at(self->outcome, "tiles"), tiles)); tiles++)
        for (size_t k = 0; (at = json_item(json_at(laid, "cells"), k)); k++)
            owners[json_natural(json_item(at, 0))][json_natural(json_item(at, 1))] = tiles + 1;
    expect(self, occurrences(self->svg.text, "<path ") == tiles, "the SVG has another number of tiles");
    for (size_t row = 1; row <= self->rows; row++)
        for (size_t column = 1; column <= self->columns; column++) {
            size_t own = owners[row][column], left = TILE_PITCH * (column - 1);
            bool wall_left = begins(grid_at(self, 2 * row - 1, left), "│"),
                 wall_above = begins(grid_at(self, 2 * row - 2, left + 1), "─");
            expect(self,
                   !own || (wall_left == (owners[row][column - 1] != own) &&
                            wall_above == (owners[row - 1][column] != own)),
                   "the grid has other walls");
        }
}

static void check_route(const pictures *self) {
    char points[1024] = "points=\"";
    size_t steps = 0, pitch = (grid_width(self) - 3) / self->columns;
    for (const char *at; (at = json_item(json_at(self->outcome, "path"), steps)); steps++) {
        size_t row = json_natural(json_item(at, 0)) - 1, column = json_natural(json_item(at, 1)) - 1;
        snprintf(points + strlen(points), sizeof points - strlen(points), "%zu,%zu ",
                 column * CELL + CELL / 2, row * CELL + CELL / 2);
        expect(self, *grid_at(self, 2 * row + 1, 2 + pitch * column) == '(', "the grid misses a stop");
    }
    points[strlen(points) - 1] = '"';
    expect(self, strstr(self->svg.text, points), "the SVG has another route");
    expect(self, occurrences(self->frame, "(") == steps, "the grid has another number of stops");
}

/* False if there is no outcome. */
static bool draw(ways_context *ctx, pictures *self, uint64_t seed) {
    asking asked;
    self->data.size = self->grid.size = self->svg.size = 0;
    assert_done(ctx, !asking_open(ctx, &asked, self->made.text, NULL, self->made.input));
    ways_status status = ways_write_samples(asked.query, seed, 1, "json", transcript_write, &self->data);
    assert_done(ctx, status == WAYS_OK || (status == WAYS_LIMIT && strstr(ways_message(ctx), "no outcome")));
    if (status == WAYS_OK)
        assert_done(ctx, !ways_write_samples(asked.query, seed, 1, "grid", transcript_write, &self->grid) &&
                             !ways_write_samples(asked.query, seed, 1, "svg", transcript_write, &self->svg));
    asking_close(&asked);
    return status == WAYS_OK;
}

static void pictures_show_the_outcome(void **state) {
    (void)state;
    enum { SEEDS = 300 };
    static const family families[] = {FAMILY_SEQUENCE, FAMILY_BOARD, FAMILY_PIECES, FAMILY_TILES,
                                      FAMILY_PATHS};
    static pictures self;
    int drawn[COUNT_OF(families)] = {0};
    CONTEXT_BEGIN();
    for (uint64_t seed = random_first_seed(); seed < random_end_seed(SEEDS); seed++) {
        family kind = families[seed % COUNT_OF(families)];
        uint64_t sizes = seed;
        self.rows = kind == FAMILY_SEQUENCE ? 1 : (size_t)random_between(&sizes, 1, 3);
        self.columns = (size_t)random_between(&sizes, 2, kind == FAMILY_SEQUENCE ? 7 : 4);
        random_model_make(
            &self.made, seed,
            (random_options){.families = FAMILY_BIT(kind),
                             .local = true,
                             .rows = (int64_t)(kind == FAMILY_SEQUENCE ? self.columns : self.rows),
                             .columns = (int64_t)self.columns});
        if (!draw(ctx, &self, seed))
            continue;
        self.outcome = json_item(self.data.text, 0);
        const char *legend = strstr(self.grid.text, " = ");
        self.frame = legend ? strchr(legend, '\n') + 1 : self.grid.text;
        (kind == FAMILY_PATHS ? check_route : kind == FAMILY_TILES ? check_tiling : check_symbols)(&self);
        drawn[seed % COUNT_OF(families)]++;
    }
    for (size_t k = 0; k < COUNT_OF(families); k++) {
        print_message("%d drawn\n", drawn[k]);
        assert_true(drawn[k] >= (int)(random_end_seed(SEEDS) - random_first_seed()) / 15);
    }
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(pictures_show_the_outcome)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
