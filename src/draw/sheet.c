#include "draw/sheet.h"

#include "base/text/json.h"
#include "draw/dot.h"
#include "draw/scene.h"

struct sheet {
    ways_context *ctx;
    text *out;
    const outcome_form *form;
    sheet_format format;
    size_t added;
    json_writer json;
    scene view; /* open if it has a form */
    svg_sheet svg;
};

static void add_cell(cell at, json_writer *json) {
    json_open(json, NULL, JSON_ARRAY);
    json_integer(json, NULL, at.row);
    json_integer(json, NULL, at.column);
    json_close(json);
}

/* A name is a string even if it is a number, and null for a blocked cell or an unnamed tile. */
static void add_name(const outcome_form *form, const char *key, uint32_t symbol, json_writer *json) {
    spelling name = form_name(form, symbol);
    if (symbol == NO_ID || !name.size)
        json_string(json, key, NULL);
    else
        json_bytes(json, key, name.at, name.size);
}

static void add_row(const outcome_form *form, const char *key, const uint32_t *symbols, json_writer *json) {
    json_open(json, key, JSON_ARRAY);
    for (size_t k = 0; k < form->columns; k++)
        add_name(form, NULL, symbols[k], json);
    json_close(json);
}

/* Links the cells of each tile into a list first. A link is a cell's index + 1, or 0 at the end. */
static void add_tiles(const outcome_form *form, const outcome *item, json_writer *json) {
    uint32_t *next = memory_new(json->out->ctx, form->cells, 2 * sizeof *next);
    if (!next)
        return;
    uint32_t *first = next + form->cells;
    for (uint32_t index = (uint32_t)form->cells; index--;)
        if (item->tiles.at[index] != NO_ID) {
            next[index] = first[item->tiles.at[index]];
            first[item->tiles.at[index]] = index + 1;
        }
    json_open(json, "tiles", JSON_ARRAY);
    for (size_t k = 0; k < form->cells && first[k]; k++) {
        json_open(json, NULL, JSON_OBJECT);
        add_name(form, "name", item->symbols.at[first[k] - 1], json);
        json_open(json, "cells", JSON_ARRAY);
        for (uint32_t at = first[k]; at; at = next[at - 1])
            add_cell(form_cell(form, at - 1), json);
        json_close(json);
        json_close(json);
    }
    json_close(json);
    memory_free(json->out->ctx, next);
}

static void add_vertex(const outcome_form *form, int64_t vertex, text *scratch, json_writer *json) {
    text_clear(scratch);
    problem_name_vertex(form->question, vertex, scratch);
    json_bytes(json, NULL, text_string(scratch), scratch->count);
}

static void add_graph(const outcome_form *form, const outcome *item, json_writer *json) {
    text name = {.ctx = json->out->ctx};
    bool route = form->family == FAMILY_PATHS;
    json_open(json, route ? "path" : "vertices", JSON_ARRAY);
    for (size_t k = 0; k < (route ? item->path.count : form->cells); k++)
        add_vertex(form, route ? item->path.at[k].row : (int64_t)k + 1, &name, json);
    json_close(json);
    text_free(&name);
    if (!route) {
        add_row(form, "symbols", item->symbols.at, json);
        return;
    }
    json_open(json, "edges", JSON_ARRAY);
    for (size_t k = 0; k < item->edges.count; k++)
        json_integer(json, NULL, item->edges.at[k]);
    json_close(json);
}

static void add_chosen_edges(const outcome_form *form, const outcome *item, json_writer *json) {
    text name = {.ctx = form->ctx};
    json_open(json, "edges", JSON_ARRAY);
    for (size_t k = 0; k < form->cells; k++)
        if (item->symbols.at[k])
            json_integer(json, NULL, (int64_t)k + 1);
    json_close(json);
    json_open(json, "ends", JSON_ARRAY);
    for (size_t k = 0; k < form->cells; k++) {
        if (!item->symbols.at[k])
            continue;
        json_open(json, NULL, JSON_ARRAY);
        for (size_t side = 0; side < 2; side++)
            add_vertex(form, problem_edge_ends(form->question, (int64_t)k + 1)[side], &name, json);
        json_close(json);
    }
    json_close(json);
    text_free(&name);
}

static void add_links(const outcome_form *form, const outcome *item, json_writer *json) {
    chosen_link_list links = {0};
    chosen_links(form->ctx, form->question, item->symbols.at, &links);
    json_open(json, "ends", JSON_ARRAY);
    for (size_t k = 0; k < links.count; k++) {
        json_open(json, NULL, JSON_ARRAY);
        add_cell(links.at[k].ends[0], json);
        add_cell(links.at[k].ends[1], json);
        json_close(json);
    }
    json_close(json);
    LIST_FREE(form->ctx, &links);
}

static bool add_json(const outcome_form *form, const outcome *item, json_writer *json) {
    text plain = {.ctx = json->out->ctx};
    form_write(form, item, &plain);
    json_open(json, NULL, JSON_OBJECT);
    json_bytes(json, "text", text_string(&plain), plain.count);
    text_free(&plain);
    if (form_chooses(form)) {
        (form->question->model->on_graph ? add_chosen_edges : add_links)(form, item, json);
    } else if (form->question->model->on_graph) {
        add_graph(form, item, json);
    } else if (form->family == FAMILY_SEQUENCE) {
        add_row(form, "symbols", item->symbols.at, json);
    } else if (form->family == FAMILY_TILES) {
        add_tiles(form, item, json);
    } else if (form->family == FAMILY_PATHS) {
        json_open(json, "path", JSON_ARRAY);
        for (size_t k = 0; k < item->path.count; k++)
            add_cell(item->path.at[k], json);
        json_close(json);
    } else {
        json_open(json, "rows", JSON_ARRAY);
        for (size_t row = 0; row < form->rows; row++)
            add_row(form, NULL, item->symbols.at + row * form->columns, json);
        json_close(json);
    }
    json_close(json);
    return context_ok(plain.ctx);
}

bool sheet_check_format(ways_context *ctx, const model *parsed, sheet_format format) {
    if (format == SHEET_DOT && !parsed->on_graph)
        return fail_with(ctx, WAYS_INVALID,
                         "the format `dot` draws a graph, and this model has none\nuse --format grid or svg");
    bool has_cells = format == SHEET_GRID || format == SHEET_COLOUR_GRID || format == SHEET_SVG;
    return !has_cells || !parsed->on_graph || (parsed->family != FAMILY_PATHS && !parsed->choice.kind) ||
           fail_with(ctx, WAYS_INVALID,
                     "%s on a graph has no grid to be drawn on\nuse --format dot, which Graphviz's "
                     "`dot -Tsvg` turns into a picture",
                     parsed->choice.kind ? "a set of edges" : "a route");
}

sheet *sheet_new(space *all, sheet_format format, text *out) {
    ways_context *ctx = out->ctx;
    sheet *page = memory_new(ctx, 1, sizeof *page);
    if (!page)
        return NULL;
    *page = (sheet){ctx, out, space_form(all), format, .json.out = out, .svg.drawings.ctx = ctx};
    if (format == SHEET_JSON)
        json_open(&page->json, NULL, JSON_PAGE_ARRAY);
    if (format == SHEET_TEXT || format == SHEET_JSON || format == SHEET_DOT ||
        scene_open(page->form, format != SHEET_SVG, &page->view))
        return page;
    sheet_free(page);
    return NULL;
}

void sheet_free(sheet *page) {
    if (!page)
        return;
    if (page->view.form)
        scene_close(&page->view);
    LIST_FREE(page->ctx, &page->svg.ends);
    text_free(&page->svg.drawings);
    memory_free(page->ctx, page);
}

bool sheet_add(sheet *page, const outcome *item) {
    text *out = page->out;
    switch (page->format) {
    case SHEET_TEXT:
        form_write(page->form, item, out);
        text_add(out, "\n");
        return context_ok(page->ctx);
    case SHEET_JSON:
        return add_json(page->form, item, &page->json);
    case SHEET_SVG:
        return scene_show(&page->view, item) && svg_add(&page->svg, &page->view, item);
    case SHEET_DOT:
        return dot_draw(page->form, item, out);
    case SHEET_GRID:
    case SHEET_COLOUR_GRID:
        if (page->added++)
            text_add(out, "\n");
        else
            grid_legend(&page->view, out);
        return scene_show(&page->view, item) &&
               grid_draw(&page->view, item, page->format == SHEET_COLOUR_GRID, out);
    }
    return false;
}

bool sheet_end(sheet *page) {
    if (page->format == SHEET_SVG)
        return svg_write(&page->svg, &page->view, page->out);
    if (page->format == SHEET_JSON)
        json_close(&page->json);
    return context_ok(page->ctx);
}
