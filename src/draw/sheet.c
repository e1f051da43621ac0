#include "draw/sheet.h"

#include "draw/grid.h"
#include "draw/outcome_json.h"
#include "draw/svg.h"

struct sheet {
    ways_context *ctx;
    text *out;
    const outcome_form *form;
    sheet_format format;
    size_t added;
    json_writer json;
    scene view; /* open if it has a form */
    svg_sheet drawings;
};

sheet *sheet_new(space *all, sheet_format format, text *out) {
    ways_context *ctx = out->ctx;
    sheet *page = memory_new(ctx, 1, sizeof *page);
    if (!page)
        return NULL;
    *page = (sheet){ctx, out, space_form(all), format, .json.out = out, .drawings.drawings.ctx = ctx};
    if (format == SHEET_JSON)
        json_open(&page->json, NULL, JSON_PAGE_ARRAY);
    if (format == SHEET_TEXT || format == SHEET_JSON ||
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
    svg_free(&page->drawings);
    memory_free(page->ctx, page);
}

bool sheet_add(sheet *page, const outcome *item) {
    text *out = page->out;
    bool first = !page->added++;
    switch (page->format) {
    case SHEET_TEXT:
        form_write(page->form, item, out);
        text_add(out, "\n");
        return context_ok(page->ctx);
    case SHEET_JSON:
        return outcome_json(page->form, item, &page->json);
    case SHEET_SVG:
        return scene_show(&page->view, item) && svg_add(&page->drawings, &page->view, item);
    case SHEET_GRID:
    case SHEET_COLOUR_GRID:
        if (first)
            grid_legend(&page->view, out);
        else
            text_add(out, "\n");
        return scene_show(&page->view, item) &&
               grid_draw(&page->view, item, page->format == SHEET_COLOUR_GRID, out);
    }
    return false;
}

bool sheet_end(sheet *page) {
    if (page->format == SHEET_SVG)
        return svg_write(&page->drawings, &page->view, page->out);
    if (page->format == SHEET_JSON)
        json_close(&page->json);
    return context_ok(page->ctx);
}
