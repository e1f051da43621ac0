/* What hangs together cannot be told from one cell of each orbit. So the shorter model keeps the whole graph,
 * with the variables of each orbit next to each other and tied. A sweep in that order fills in all the copies
 * at once, and meets only the partitions of its frontier that have the symmetry. */
#include "symmetry/local/quotient.h"

#include <inttypes.h>

static int64_t variable_of(const quotient *self, uint32_t index) {
    return (int64_t)self->starts.at[self->orbits[index]] + self->phases[index] + 1;
}

/* Returns the vertex of each cell, from 1, and sets their number. */
static int64_t *number_vertices(const quotient *self, int64_t *count) {
    const local_form *form = self->form;
    int64_t *vertices = memory_new(self->ctx, form->cells, sizeof *vertices);
    *count = 0;
    for (uint32_t index = 0; vertices && index < form->cells; index++)
        if (!form->blocked[index]) {
            ++*count;
            vertices[index] = form->edge_at ? *count : variable_of(self, index);
        }
    return vertices;
}

static bool write_edges(quotient *self, const int64_t *vertices) {
    const local_form *form = self->form;
    if (!form->edges.count)
        return true;
    input_table *table = quotient_add_table(self, 2);
    if (!table || !LIST_RESERVE(self->ctx, &table->numbers, 2 * form->edges.count))
        return false;
    table->numbers.count = 2 * form->edges.count;
    for (uint32_t k = 0; k < form->edges.count; k++)
        for (size_t side = 0; side < 2; side++)
            table->numbers.at[2 * (form->edge_at ? (size_t)variable_of(self, k) - 1 : k) + side] =
                vertices[form->edges.at[k].ends[side]];
    text_format(&self->rules, "edges t%zu\n", self->tables.count - 1);
    return true;
}

/* Each variable of an orbit holds the symbol that the one before it is renamed to. */
static bool write_ties(quotient *self) {
    size_t ties = self->variables - self->lengths.count, number = self->tables.count;
    input_table *table = ties ? quotient_add_table(self, 1) : NULL;
    for (size_t orbit = 0; table && orbit < self->lengths.count; orbit++)
        for (uint32_t phase = 1; phase < self->lengths.at[orbit]; phase++)
            if (!LIST_PUSH(self->ctx, &table->numbers, self->starts.at[orbit] + phase))
                return false;
    table = table ? quotient_add_table(self, 1) : NULL;
    for (uint32_t symbol = 0; table && symbol < self->values; symbol++)
        if (!LIST_PUSH(self->ctx, &table->numbers, renaming_undo(self->renamed, symbol, 1)))
            return false;
    if (table)
        text_format(&self->rules, "require x[t%zu[r, 1]] == t%zu[x[t%zu[r, 1] + 1] + 1, 1] for r in 1..%zu\n",
                    number, number + 1, number, ties);
    return context_ok(self->ctx);
}

static void write_choice(quotient *self, const int64_t *vertices) {
    const choice_form *choice = &self->form->question->model->choice;
    const char *shape = choice->kind == CHOOSE_FOREST ? "forest"
                        : choice->kind == CHOOSE_TREE ? "tree"
                        : choice->kind == CHOOSE_PATH ? "path"
                                                      : "cycle";
    bool shaped = choice_has_shape(choice->kind);
    text_format(&self->rules, "choose %s%s", shaped && choice->spanning ? "spanning " : "",
                shaped ? shape : "edges");
    for (size_t k = 0; k < choice->end_count; k++)
        text_format(&self->rules, " %s %" PRId64, k ? "to" : "from", vertices[self->form->path_ends[k]]);
    text_add(&self->rules, "\n");
}

static void write_total(quotient *self, const local_total *total, const int64_t *vertices) {
    text call = {.ctx = self->ctx};
    for (uint32_t symbol = 0; total->members && symbol < self->values; symbol++)
        if (total->members[symbol])
            text_format(&call, "%s%" PRIu32, call.count ? ", " : "components({", symbol);
    if (total->members)
        text_add(&call, call.count ? "})" : "0");
    else if (total->read->index == CONNECT_JOINED)
        text_format(&call, "joined(%" PRId64 ", %" PRId64 ")", vertices[total->points[0]],
                    vertices[total->points[1]]);
    else
        text_add(&call, "components()");
    if (total->read->index == CONNECT_COUNT ? total->most < (int64_t)self->form->cells : !total->most)
        text_format(&self->rules, "require %s <= %" PRId64 "\n", text_string(&call), total->most);
    text_format(&self->statistic, "%s%" PRId64 " * %s", self->statistic.count ? " + " : "", total->unit,
                text_string(&call));
    text_free(&call);
}

bool quotient_write_cover(quotient *self) {
    const local_form *form = self->form;
    int64_t count, *vertices = number_vertices(self, &count);
    bool ok = vertices && write_edges(self, vertices) && write_ties(self);
    if (form->edge_at)
        text_format(&self->rules, "graph %" PRId64 "\n", count);
    else
        text_format(&self->rules, "graph %" PRId64 " of 0..%zu\n", count, self->values - 1);
    if (ok && form->edge_at)
        write_choice(self, vertices);
    for (size_t k = 0; ok && k < form->totals.count; k++)
        if (form->totals.at[k].connects)
            write_total(self, &form->totals.at[k], vertices);
    memory_free(self->ctx, vertices);
    return ok;
}
