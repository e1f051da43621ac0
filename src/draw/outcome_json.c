#include "draw/outcome_json.h"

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

static void add_rows(const outcome_form *form, const outcome *item, json_writer *json) {
    json_open(json, "rows", JSON_ARRAY);
    for (size_t row = 0; row < form->rows; row++)
        add_row(form, NULL, item->symbols.at + row * form->columns, json);
    json_close(json);
}

static void add_path(const outcome *item, json_writer *json) {
    json_open(json, "path", JSON_ARRAY);
    for (size_t k = 0; k < item->path.count; k++)
        add_cell(item->path.at[k], json);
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

bool outcome_json(const outcome_form *form, const outcome *item, json_writer *json) {
    text plain = {.ctx = json->out->ctx};
    form_write(form, item, &plain);
    json_open(json, NULL, JSON_OBJECT);
    json_bytes(json, "text", text_string(&plain), plain.count);
    text_free(&plain);
    if (form->family == FAMILY_PATHS)
        add_path(item, json);
    else if (form->family == FAMILY_TILES)
        add_tiles(form, item, json);
    else if (form->family == FAMILY_SEQUENCE)
        add_row(form, "symbols", item->symbols.at, json);
    else
        add_rows(form, item, json);
    json_close(json);
    return context_ok(plain.ctx);
}
