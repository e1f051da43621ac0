#include "draw/outcome_json.h"

#include <inttypes.h>

static void add_cell(cell at, bool first, text *out) {
    text_format(out, "%s[%" PRId64 ", %" PRId64 "]", first ? "" : ", ", at.row, at.column);
}

/* A string even if it is a number, and null for a blocked cell or an unnamed tile. */
static void add_name(const outcome_form *form, uint32_t symbol, text *out) {
    spelling name = form_name(form, symbol);
    if (symbol == NO_ID || !name.size)
        text_add(out, "null");
    else
        text_json_string(out, name.at, name.size);
}

static void add_row(const outcome_form *form, const uint32_t *symbols, text *out) {
    for (size_t k = 0; k < form->columns; k++) {
        text_add(out, k ? ", " : "");
        add_name(form, symbols[k], out);
    }
}

static void add_rows(const outcome_form *form, const outcome *item, text *out) {
    for (size_t row = 0; row < form->rows; row++) {
        text_add(out, row ? ", [" : "[");
        add_row(form, item->symbols.at + row * form->columns, out);
        text_add(out, "]");
    }
}

static void add_tiles(const outcome_form *form, const outcome *item, text *out) {
    uint32_t *next = memory_new(out->ctx, form->cells, 2 * sizeof *next); /* a cell + 1, or 0 for none */
    if (!next)
        return;
    uint32_t *first = next + form->cells;
    for (uint32_t index = (uint32_t)form->cells; index--;)
        if (item->tiles.at[index] != NO_ID) {
            next[index] = first[item->tiles.at[index]];
            first[item->tiles.at[index]] = index + 1;
        }
    for (size_t k = 0; k < form->cells && first[k]; k++) {
        text_add(out, k ? ", {\"name\": " : "{\"name\": ");
        add_name(form, item->symbols.at[first[k] - 1], out);
        text_add(out, ", \"cells\": [");
        for (uint32_t at = first[k]; at; at = next[at - 1])
            add_cell(form_cell(form, at - 1), at == first[k], out);
        text_add(out, "]}");
    }
    memory_free(out->ctx, next);
}

bool outcome_json(const outcome_form *form, const outcome *item, text *out) {
    text plain = {.ctx = out->ctx};
    form_write(form, item, &plain);
    text_add(out, "{\"text\": ");
    text_json_string(out, text_string(&plain), plain.count);
    text_free(&plain);
    if (form->family == FAMILY_PATHS) {
        text_add(out, ", \"path\": [");
        for (size_t k = 0; k < item->path.count; k++)
            add_cell(item->path.at[k], k == 0, out);
    } else if (form->family == FAMILY_TILES) {
        text_add(out, ", \"tiles\": [");
        add_tiles(form, item, out);
    } else if (form->family == FAMILY_SEQUENCE) {
        text_add(out, ", \"symbols\": [");
        add_row(form, item->symbols.at, out);
    } else {
        text_add(out, ", \"rows\": [");
        add_rows(form, item, out);
    }
    text_add(out, "]}");
    return context_ok(out->ctx);
}
