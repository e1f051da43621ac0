/* The table of a graph's edges. A further column that is no integer is a gap: the row ends before it, or has
 * a hole there if an integer follows. */
#include "input/graph/reader.h"

#include <stdio.h>
#include <string.h>

enum { MOST_TOLD_COLUMNS = 32, ROWS_IN_SAMPLE = 1 << 12, ROWS_AT_ONCE = 1 << 14 };

/* Keeps the first gap of each kind in each column, for the message if it is read. */
static bool note_gap(graph_reader *r, size_t column, const field *found) {
    graph_file *graph = r->edges->graph;
    if (column > MOST_TOLD_COLUMNS)
        return true;
    for (size_t k = 0; k < graph->gaps.count; k++)
        if (graph->gaps.at[k].column == (int64_t)column && !*graph->gaps.at[k].found == !found)
            return true;
    column_gap gap = {.column = (int64_t)column};
    size_t shown = 0;
    while (found && shown < MIN(found->size, sizeof gap.found - sizeof "`...`") && found->at[shown] >= ' ' &&
           found->at[shown] <= '~')
        shown++;
    if (found)
        snprintf(gap.found, sizeof gap.found, found->size ? "`%.*s%s`" : "nothing", (int)shown, found->at,
                 shown < found->size ? "..." : "");
    return LIST_PUSH(r->ctx, &graph->gaps, gap) && LIST_PUSH(r->ctx, &r->gap_places, r->line.at);
}

/* NumPy prints its numbers as `np.int64(4)`. */
static field bare_value(const char *at, const char *end) {
    at += strspn(at, " ");
    const char *open = strncmp(at, "np.", 3) == 0 ? memchr(at, '(', (size_t)(end - at)) : NULL;
    at = open ? open + 1 : at;
    return (field){at, MIN(strcspn(at, " ,)}"), (size_t)(end - at)), false};
}

/* Replaces NetworkX's `{'weight': 4}` by the weight, or drops it if it has none. */
static bool open_attributes(graph_reader *r) {
    field *last = &r->fields.at[r->fields.count - 1];
    const char *end = last->at + last->size, *at = last->at;
    field weight = {0};
    size_t depth = 0;
    for (char quote = 0; at < end && (depth || at == last->at); at++) {
        field rest = {at, (size_t)(end - at), false};
        if (quote) {
            quote = (char)(*at == quote ? 0 : quote);
            at += *at == '\\';
        } else if (*at == '\'' || *at == '"') {
            quote = *at;
            if (depth == 1 && (field_begins(rest, "'weight':") || field_begins(rest, "\"weight\":")))
                weight = bare_value(at + strlen("'weight':"), end);
        } else {
            depth += (size_t)(*at == '{') - (*at == '}');
        }
    }
    if (depth)
        return graph_fail(r, *last, "this `{` is not closed on its line\ncheck that the file is complete");
    *last = weight;
    r->fields.count -= !weight.at;
    return true;
}

/* From now on each row has its own start. */
static bool make_ragged(graph_reader *r) {
    for (size_t row = r->starts.count; row <= r->rows; row++)
        if (!LIST_PUSH(r->ctx, &r->starts, row * r->width))
            return false;
    return true;
}

bool graph_add_row(graph_reader *r, int64_t from, int64_t to, size_t first) {
    if (r->fields.count > first && r->fields.at[r->fields.count - 1].size &&
        *r->fields.at[r->fields.count - 1].at == '{' && !open_attributes(r))
        return false;
    size_t start = r->values.count, given = 2 + r->fields.count - first, width = 2, holes = r->holes.count;
    if (!LIST_RESERVE(r->ctx, &r->values, start + given))
        return false;
    int64_t *row = r->values.at + start;
    row[0] = from;
    row[1] = to;
    for (size_t column = 2; column < given; column++) {
        const field *found = &r->fields.at[first + column - 2];
        if (graph_integer(r, *found, &row[column])) {
            width = column + 1;
            holes = r->holes.count;
            continue;
        }
        row[column] = 0;
        if (!note_gap(r, column + 1, found) || !LIST_PUSH(r->ctx, &r->holes, start + column))
            return false;
    }
    r->holes.count = holes;
    r->values.count += width;
    bool ragged = r->starts.count || holes || (r->rows && width != r->width);
    if (!note_gap(r, given + 1, NULL) ||
        (ragged && !(make_ragged(r) && LIST_PUSH(r->ctx, &r->starts, r->values.count))))
        return false;
    r->width = width;
    r->widest = MAX(r->widest, width);
    r->rows++;
    return true;
}

bool graph_add_plain_rows(graph_reader *r, edge_line shape, size_t most_rows) {
    shape.width = r->width;
    /* Room is only taken for as many rows as there are bytes for, and after a sample for all the rest. */
    for (size_t wanted = 1; r->rows && wanted; wanted = MIN(2 * wanted, (size_t)ROWS_AT_ONCE)) {
        wanted = MIN(MIN(wanted, most_rows - r->rows), (size_t)(r->end - r->next) / shape.width);
        if (!LIST_RESERVE(r->ctx, &r->values, r->values.count + wanted * shape.width))
            return false;
        const char *first = r->next;
        size_t taken = input_plain_edges(&r->next, shape, r->values.at + r->values.count, wanted);
        for (size_t k = 1; r->starts.count && k <= taken; k++)
            if (!LIST_PUSH(r->ctx, &r->starts, r->values.count + k * shape.width))
                return false;
        r->values.count += taken * shape.width;
        r->rows += taken;
        if (taken < wanted || (taken == ROWS_AT_ONCE && !context_poll(r->ctx, "reading the graph", -1)))
            break;
        if (taken == ROWS_IN_SAMPLE) {
            size_t expected =
                MIN((size_t)(r->end - r->next) / ((size_t)(r->next - first) / taken), most_rows);
            if (!LIST_RESERVE(r->ctx, &r->values, r->values.count + (expected + ROWS_AT_ONCE) * shape.width))
                return false;
        }
    }
    return context_ok(r->ctx);
}

bool graph_finish_rows(graph_reader *r) {
    array *edges = r->edges;
    if (!LIST_RESERVE(r->ctx, &r->values, 1) ||
        (r->holes.count && !(edges->holes = memory_new(r->ctx, r->values.count, sizeof *edges->holes))))
        return false;
    for (size_t k = 0; k < r->holes.count; k++)
        edges->holes[r->holes.at[k]] = true;
    for (size_t k = 0; k < r->gap_places.count; k++)
        edges->graph->gaps.at[k].line =
            span_line(graph_mark(r, (field){.at = r->gap_places.at[k]}, &(input_mark){0}));
    edges->rows = (int64_t)r->rows;
    edges->columns = (int64_t)MAX(r->widest, 2);
    SWAP(edges->integers, r->values.at);
    SWAP(edges->word_starts, r->starts.at);
    return true;
}

void graph_clear(graph_reader *r) {
    LIST_FREE(r->ctx, &r->values, &r->starts, &r->holes, &r->gap_places, &r->first_mentions, &r->lone);
    intern_free(r->ctx, &r->spellings);
    r->rows = r->width = r->widest = 0;
}
