#include "outcome/form.h"

#include "lang/problem/chosen.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_CELLS = INT32_MAX, LONGEST_NUMBER = 20 };

static void add_number(text *out, uint64_t number) {
    char digits[LONGEST_NUMBER], *first = digits + sizeof digits;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    text_bytes(out, first, (size_t)(digits + sizeof digits - first));
}

static bool is_one_character(value symbol) {
    return symbol.named ? symbol.number < FIRST_LONG_NAME : symbol.number >= 0 && symbol.number <= 9;
}

static void add_name(outcome_form *form, value symbol) {
    char bytes[4];
    if (symbol.named && is_one_character(symbol))
        text_bytes(&form->names, bytes, utf8_encode((uint32_t)symbol.number, bytes));
    else if (symbol.named || form->family != FAMILY_TILES)
        model_write_value(form->question->model, symbol, &form->names);
}

static bool spell_names(outcome_form *form) {
    const problem *question = form->question;
    form->name_starts = memory_new(form->ctx, question->symbols.count + 1, sizeof *form->name_starts);
    if (!form->name_starts)
        return false;
    form->run_together = form->family != FAMILY_TILES;
    for (size_t k = 0; k < question->symbols.count; k++) {
        add_name(form, question->symbols.at[k]);
        form->name_starts[k + 1] = form->names.count;
        form->run_together &= is_one_character(question->symbols.at[k]);
    }
    return context_ok(form->ctx);
}

static bool find_blocked(outcome_form *form) {
    if (!form->question->model->blocked.count)
        return true;
    form->blocked = memory_new(form->ctx, form->cells, sizeof *form->blocked);
    if (!form->blocked)
        return false;
    for (size_t k = 0; k < form->cells; k++)
        if (!problem_blocked(form->ctx, form->question, form_cell(form, k), form->blocked + k) ||
            (k % 65536 == 65535 && !context_poll(form->ctx, "finding blocked cells", -1)))
            return false;
    return true;
}

enum { FIRST_EDGE, SECOND_EDGE };

static bool note_join(outcome_form *form, int64_t from, int64_t to, int64_t edge) {
    for (uint32_t which = FIRST_EDGE; which <= SECOND_EDGE; which++)
        if (memo_get(&form->joins, (uint32_t)from, (uint32_t)to, which) == NO_ID)
            return memo_put(form->ctx, &form->joins, (uint32_t)from, (uint32_t)to, which, (uint32_t)edge);
    return true;
}

static bool find_joins(outcome_form *form) {
    const problem *question = form->question;
    const array *table = problem_edges(question);
    int64_t edge = 1;
    for (size_t k = 0; k < question->last_edges.count; k++)
        for (; edge <= question->last_edges.at[k]; edge++) {
            const int64_t *ends = table->integers + array_row_start(table, edge);
            if (!note_join(form, ends[0], ends[1], edge) ||
                ((question->model->edges.at[k].both_ways || question->model->choice.kind) &&
                 ends[0] != ends[1] && !note_join(form, ends[1], ends[0], edge)))
                return false;
        }
    return true;
}

uint32_t form_edge_between(const outcome_form *form, int64_t from, int64_t to) {
    uint32_t first = memo_get(&form->joins, (uint32_t)from, (uint32_t)to, FIRST_EDGE);
    return first == NO_ID                                                               ? 0
           : memo_get(&form->joins, (uint32_t)from, (uint32_t)to, SECOND_EDGE) == NO_ID ? first
                                                                                        : NO_ID;
}

bool form_open(ways_context *ctx, const problem *question, outcome_form *form) {
    const model *parsed = question->model;
    *form = (outcome_form){.ctx = ctx, .question = question, .family = parsed->family, .names = {.ctx = ctx}};
    if (form->family == FAMILY_PATHS)
        return !parsed->on_graph || find_joins(form);
    bool sequence = form->family == FAMILY_SEQUENCE;
    form->rows = sequence ? 1 : (size_t)question->rows;
    form->columns = (size_t)(sequence ? question->rows : question->columns);
    double size = (double)form->rows * (double)MAX(form->columns, 1);
    if (size > MOST_CELLS)
        return fail_at(ctx, WAYS_LIMIT, parsed->shape,
                       "an outcome of %.3g cells is too large to write: the limit is %d\n"
                       "`ways count` has no such limit",
                       size, MOST_CELLS);
    form->cells = form->rows * form->columns;
    return memory_fits(ctx, size * sizeof(uint32_t)) && spell_names(form) && find_blocked(form) &&
           (!model_chooses_on_graph(parsed) || find_joins(form));
}

void form_close(outcome_form *form) {
    MEMORY_FREE_ALL(form->ctx, form->blocked, form->name_starts);
    text_free(&form->names);
    memo_free(form->ctx, &form->joins);
}

bool form_make_room(const outcome_form *form, outcome *item) {
    size_t tiles = form->family == FAMILY_TILES ? form->cells : 0;
    if (!LIST_RESERVE(form->ctx, &item->symbols, form->cells) ||
        (form->family == FAMILY_TILES && !LIST_RESERVE(form->ctx, &item->tiles, tiles)))
        return false;
    item->symbols.count = form->cells;
    item->tiles.count = tiles;
    return true;
}

static void write_point(const char *before, cell at, text *out) {
    text_add(out, before);
    add_number(out, (uint64_t)at.row);
    text_add(out, ",");
    add_number(out, (uint64_t)at.column);
    text_add(out, ")");
}

static void write_path(const cell_list *path, text *out) {
    for (size_t k = 0; k < path->count; k++)
        write_point(k ? " (" : "(", path->at[k], out);
}

void form_write_link(const cell ends[2], text *out) {
    write_point("(", ends[0], out);
    write_point("-(", ends[1], out);
}

static void write_links(const outcome_form *form, const outcome *item, text *out) {
    chosen_link_list links = {0};
    chosen_links(form->ctx, form->question, item->symbols.at, &links);
    for (size_t k = 0; k < links.count; k++) {
        text_add(out, k ? " " : "");
        form_write_link(links.at[k].ends, out);
    }
    LIST_FREE(form->ctx, &links);
}

static void write_edges(const outcome_form *form, const outcome *item, text *out) {
    for (size_t k = 0, start = out->count; k < form->cells; k++) {
        const int64_t *ends = problem_edge_ends(form->question, (int64_t)k + 1);
        if (!item->symbols.at[k])
            continue;
        text_add(out, out->count > start ? " (" : "(");
        problem_write_vertex(form->question, ends[0], out);
        if (form_edge_between(form, ends[0], ends[1]) == NO_ID)
            text_format(out, " [%zu]", k + 1);
        text_add(out, " ");
        problem_write_vertex(form->question, ends[1], out);
        text_add(out, ")");
    }
}

static void write_walk(const outcome_form *form, const outcome *item, text *out) {
    const cell *path = item->path.at;
    for (size_t k = 0; k < item->path.count; k++) {
        if (k && form_edge_between(form, path[k - 1].row, path[k].row) == NO_ID)
            text_format(out, " [%" PRIu32 "]", item->edges.at[k - 1]);
        text_add(out, k ? " " : "");
        problem_write_vertex(form->question, path[k].row, out);
    }
}

static void write_cell(const outcome_form *form, const outcome *item, size_t index, text *out) {
    spelling name = form_name(form, item->symbols.at[index]);
    text_bytes(out, name.at, name.size);
    if (form->family != FAMILY_TILES || item->tiles.at[index] == NO_ID)
        return;
    text_bytes(out, ":", name.size ? 1 : 0);
    add_number(out, (uint64_t)item->tiles.at[index] + 1);
}

/* The usual case, where each name is one byte. */
static void write_bytes(const outcome_form *form, const uint32_t *symbols, text *out) {
    size_t count = form->columns;
    if (!LIST_RESERVE(out->ctx, out, out->count + count + 1))
        return;
    const char *names = text_string(&form->names);
    char *row = out->at + out->count;
    for (size_t k = 0; k < count; k++)
        row[k] = symbols[k] == NO_ID ? '#' : names[symbols[k]];
    row[count] = '\0';
    out->count += count;
}

static void write_row(const outcome_form *form, const outcome *item, size_t first, text *out) {
    if (form->run_together && form->names.count == form->question->symbols.count) {
        write_bytes(form, item->symbols.at + first, out);
        return;
    }
    for (size_t k = 0; k < form->columns; k++) {
        text_bytes(out, " ", k && !form->run_together ? 1 : 0);
        write_cell(form, item, first + k, out);
    }
}

bool form_write(const outcome_form *form, const outcome *item, text *out) {
    if (form_chooses(form)) {
        size_t start = out->count;
        (form->question->model->on_graph ? write_edges : write_links)(form, item, out);
        text_add(out, out->count == start ? NO_EDGES : "");
        return context_ok(out->ctx);
    }
    if (form->family == FAMILY_PATHS && form->question->model->on_graph)
        write_walk(form, item, out);
    else if (form->family == FAMILY_PATHS)
        write_path(&item->path, out);
    for (size_t row = 0; row < form->rows; row++) {
        text_bytes(out, "/", row ? 1 : 0);
        write_row(form, item, row * form->columns, out);
    }
    return context_ok(out->ctx);
}
