#include "draw/scene.h"

#include "count/routes/map/view.h"

#include <inttypes.h>
#include <string.h>

enum { FOLD_AT = 25, MOST_INITIALS = 26, CONTROL_PICTURES = 0x2400, REPLACEMENT = 0xFFFD };

/* Neither a terminal nor XML can be given every character. */
static void add_character(text *out, uint32_t code) {
    char bytes[4];
    if (code < ' ')
        code += CONTROL_PICTURES;
    if (unicode_is_control(code) || code == 0xFFFE || code == 0xFFFF || code >= UNICODE_INVALID)
        code = REPLACEMENT;
    text_bytes(out, bytes, utf8_encode(code, bytes));
}

static uint32_t initial_of(spelling name) {
    uint32_t code = 0;
    size_t size = name.size ? utf8_decode(name.at, name.size, &code) : 0;
    return size < name.size && code >= 'a' && code <= 'z' ? code - 'a' + 'A' : code;
}

void scene_add_name(const outcome_form *form, uint32_t symbol, bool initial, text *out) {
    spelling name = form_name(form, symbol);
    if (initial && name.size)
        add_character(out, initial_of(name));
    for (size_t at = 0; !initial && at < name.size;) {
        uint32_t code;
        at += utf8_decode(name.at + at, name.size - at, &code);
        add_character(out, code);
    }
}

static uint8_t named_colour(const outcome_form *form, uint32_t symbol) {
    spelling name = form_name(form, symbol);
    return palette_named(name.at, name.size);
}

uint8_t scene_symbol_colour(const outcome_form *form, uint32_t symbol) {
    uint8_t named = named_colour(form, symbol);
    return named || !symbol ? named : palette_in_turn(symbol - 1);
}

static bool initials_help(const outcome_form *form) {
    size_t count = form->question->symbols.count;
    if ((form->family != FAMILY_PIECES && form->family != FAMILY_TILES) || count > MOST_INITIALS)
        return false;
    bool shorter = false;
    for (uint32_t symbol = 1; symbol < count; symbol++) {
        shorter |= form->question->symbols.at[symbol].number >= FIRST_LONG_NAME;
        for (uint32_t other = 1; other < symbol; other++)
            if (initial_of(form_name(form, symbol)) == initial_of(form_name(form, other)))
                return false;
    }
    return shorter;
}

static look *begin_look(scene *view, size_t index) {
    view->cells[index] = (look){.label_start = view->labels.count, .tile = NO_ID, .next_in_tile = NO_ID};
    return view->cells + index;
}

static void end_label(scene *view, look *at) {
    at->label_size = view->labels.count - at->label_start;
}

/* The input that `on` tests, or else the last that is as large as the board. */
static const array *find_map(const problem *question) {
    const model *parsed = question->model;
    if (parsed->map != SIZE_MAX)
        return question->bindings[parsed->map].array;
    const array *found = NULL;
    for (size_t k = 0; k < parsed->parameters.count; k++) {
        const array *items = question->bindings[k].array;
        if (parsed->parameters.at[k].dimensions == 2 && items && !items->word_starts && !items->fractions &&
            items->rows == question->rows && items->columns == question->columns)
            found = items;
    }
    return found;
}

static bool show_map(scene *view) {
    const outcome_form *form = view->form;
    const array *map = find_map(form->question);
    const paths_view places = {.ctx = form->ctx, .question = form->question}; /* the moves are not needed */
    bool done = true;
    for (size_t index = 0; done && index < view->rows * view->columns; index++) {
        unsigned marks = 0;
        cell where = form_cell(form, index);
        look *at = begin_look(view, index);
        done = paths_marks(&places, where, &marks);
        at->marks = marks & MARK_BLOCKED ? LOOK_BLOCKED : marks & MARK_END ? LOOK_END : 0;
        if (!map || where.row > map->rows || where.column > map->columns)
            continue;
        value shown = array_at(map, where.row, where.column);
        if (shown.named && shown.number == '.') /* it stands for an empty cell */
            continue;
        if (shown.named)
            add_character(&view->labels, (uint32_t)shown.number);
        else
            text_format(&view->labels, "%" PRId64, shown.number);
        end_label(view, at);
    }
    view->map = memory_new(form->ctx, view->rows * view->columns, sizeof *view->map);
    view->map_bytes = view->labels.count;
    if (view->map)
        list_copy(view->map, view->cells, view->rows * view->columns * sizeof *view->map);
    return context_ok(form->ctx);
}

bool scene_open(const outcome_form *form, bool brief, scene *view) {
    const problem *question = form->question;
    *view = (scene){.form = form,
                    .initials = brief && initials_help(form),
                    .rows = (size_t)question->rows,
                    .columns = (size_t)question->columns,
                    .labels = {.ctx = form->ctx}};
    if ((double)MAX(view->rows, 1) * (double)MAX(view->columns, 1) > MOST_DRAWN_CELLS)
        return fail_at(form->ctx, WAYS_LIMIT, question->model->shape,
                       "this is too large to draw: the limit is %d cells\nuse --format text or json",
                       MOST_DRAWN_CELLS);
    if (form->family == FAMILY_SEQUENCE) {
        view->columns = MIN(form->cells, FOLD_AT);
        view->rows = MAX((form->cells + FOLD_AT - 1) / FOLD_AT, 1);
    }
    view->cells = memory_new(form->ctx, view->rows * view->columns, sizeof *view->cells);
    return view->cells && (form->family != FAMILY_PATHS || show_map(view));
}

void scene_close(scene *view) {
    ways_context *ctx = view->form->ctx;
    MEMORY_FREE_ALL(ctx, view->cells, view->map);
    text_free(&view->labels);
    intern_free(ctx, &view->shapes);
    LIST_FREE(ctx, &view->scratch, &view->links);
}

static void show_symbol(scene *view, size_t index, uint32_t symbol) {
    const outcome_form *form = view->form;
    look *at = begin_look(view, index);
    if (symbol == NO_ID) {
        at->marks = index < form->cells ? LOOK_BLOCKED : LOOK_ABSENT;
        return;
    }
    if (form->family == FAMILY_TILES || (form->family == FAMILY_PIECES && !symbol))
        return;
    at->colour = scene_symbol_colour(form, symbol);
    scene_add_name(view->form, symbol, view->initials, &view->labels);
    end_label(view, at);
}

/* Chains the cells of each tile in reading order. */
static bool link_tiles(scene *view, const outcome *item) {
    size_t cells = view->form->cells;
    if (!LIST_RESERVE(view->form->ctx, &view->scratch, cells))
        return false;
    uint32_t *last = memset(view->scratch.at, 0xFF, cells * sizeof *last);
    for (uint32_t index = 0; index < cells; index++) {
        uint32_t owner = view->cells[index].tile = item->tiles.at[index];
        if (owner == NO_ID)
            continue;
        if (last[owner] == NO_ID)
            view->cells[index].marks = LOOK_FIRST;
        else
            view->cells[last[owner]].next_in_tile = index;
        last[owner] = index;
    }
    return true;
}

/* Whether the tile is drawn in one piece. Its cells are left with colour 1, or 0 if they were not reached. */
static bool is_joined(scene *view, uint32_t first, size_t size) {
    uint32_t *queue = view->scratch.at;
    size_t reached = 1;
    queue[0] = first;
    view->cells[first].colour = 1;
    for (size_t k = 0; k < reached; k++)
        for (int side = 0; side < 4; side++) {
            int64_t row = (int64_t)(queue[k] / view->columns) + (side == 0) - (side == 1);
            int64_t column = (int64_t)(queue[k] % view->columns) + (side == 2) - (side == 3);
            size_t next = (size_t)row * view->columns + (size_t)column;
            if (scene_tile(view, row, column) == view->cells[first].tile && !view->cells[next].colour) {
                view->cells[next].colour = 1;
                queue[reached++] = (uint32_t)next;
            }
        }
    return reached == size;
}

/* Colours tell names apart, or shapes where there is one name. The shade follows the chessboard, so that most
 * neighbours differ. A tile that falls apart, as across a seam, has its number in every cell. */
static bool show_tile(scene *view, uint32_t first, uint32_t symbol) {
    size_t size = 0;
    for (uint32_t index = first; index != NO_ID; index = view->cells[index].next_in_tile)
        view->scratch.at[size++] = index - first;
    bool named = view->form->question->symbols.count > 2;
    uint32_t kind = named ? symbol - 1 : intern_add(view->form->ctx, &view->shapes, view->scratch.at, size);
    uint8_t colour = named_colour(view->form, symbol);
    bool joined = is_joined(view, first, size), dark = (first / view->columns + first % view->columns) % 2;
    for (uint32_t index = first; index != NO_ID; index = view->cells[index].next_in_tile) {
        look *at = view->cells + index;
        at->colour = colour ? colour : palette_in_turn(kind);
        at->marks |= dark ? LOOK_DARK : 0;
        at->label_start = view->labels.count;
        if (index == first)
            scene_add_name(view->form, symbol, view->initials, &view->labels);
        if (!joined)
            text_format(&view->labels, "%s%" PRIu32, at->label_start < view->labels.count ? ":" : "",
                        at->tile + 1);
        end_label(view, at);
    }
    return kind != NO_ID;
}

/* A label holds two visits, and then a `+` for any more. */
static void number_visit(scene *view, look *at, size_t number) {
    enum { LONGEST_LABEL = 48 };
    char earlier[LONGEST_LABEL] = "";
    if (at->marks & LOOK_VISITED)
        memcpy(earlier, scene_label(view, at).at, at->label_size);
    if (strchr(earlier, '+'))
        return;
    at->label_start = view->labels.count;
    if (strchr(earlier, ','))
        text_format(&view->labels, "%s+", earlier);
    else
        text_format(&view->labels, "%s%s%zu", earlier, *earlier ? "," : "", number);
    end_label(view, at);
}

static bool show_route(scene *view, const cell_list *path) {
    bool turns_back = false;
    list_copy(view->cells, view->map, view->rows * view->columns * sizeof *view->map);
    view->labels.count = view->map_bytes;
    for (size_t k = 1; k < path->count; k++)
        turns_back |= !cell_before(path->at[k - 1], path->at[k]);
    for (size_t k = 0; k < path->count && context_ok(view->form->ctx); k++) {
        look *at = view->cells + form_index(view->form, path->at[k]);
        if (turns_back)
            number_visit(view, at, k);
        at->marks |= LOOK_VISITED;
    }
    return context_ok(view->form->ctx);
}

static bool show_links(scene *view, const outcome *item) {
    const outcome_form *form = view->form;
    for (size_t index = 0; index < form->cells; index++)
        begin_look(view, index)->marks = form_blocked(form, index) ? LOOK_BLOCKED : 0;
    if (!chosen_links(form->ctx, form->question, item->symbols.at, &view->links))
        return false;
    for (size_t k = 0; k < 2 * view->links.count; k++)
        view->cells[form_index(form, view->links.at[k / 2].ends[k % 2])].marks = LOOK_VISITED;
    return true;
}

bool scene_show(scene *view, const outcome *item) {
    const outcome_form *form = view->form;
    if (form->family == FAMILY_PATHS)
        return show_route(view, &item->path);
    if (form_chooses(form))
        return show_links(view, item);
    text_clear(&view->labels);
    for (size_t index = 0; index < view->rows * view->columns; index++)
        show_symbol(view, index, index < form->cells ? item->symbols.at[index] : NO_ID);
    if (form->family == FAMILY_TILES && !link_tiles(view, item))
        return false;
    for (uint32_t index = 0; index < form->cells; index++)
        if (view->cells[index].marks & LOOK_FIRST && !show_tile(view, index, item->symbols.at[index]))
            return false;
    return context_ok(form->ctx);
}
