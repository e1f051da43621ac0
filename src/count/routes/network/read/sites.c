#include "count/routes/network/read/sites.h"

sites *sites_new(ways_context *ctx, const problem *question) {
    sites *self = memory_new(ctx, 1, sizeof *self);
    if (!self)
        return NULL;
    self->ctx = ctx;
    self->question = question;
    self->columns = columns_new(ctx, question);
    for (unsigned k = 0; self->columns && k < SITE_VARIABLES; k++) {
        self->variables[k] = column_variable(self->columns, k);
        self->bound[k] = column_values_of(self->at[k], 1);
        column_bind(self->columns, k, self->bound[k]);
    }
    if (context_ok(ctx))
        return self;
    sites_free(self);
    return NULL;
}

void sites_free(sites *self) {
    if (!self)
        return;
    columns_free(self->columns);
    memory_free(self->ctx, self);
}

static void bind(sites *self, unsigned variable, int64_t least, int64_t most, bool counts_up) {
    column_values *own = &self->bound[variable];
    own->at = self->at[variable];
    own->mask = least < most ? SIZE_MAX : 0;
    own->least = least;
    own->most = most;
    own->counts_up = counts_up;
    column_bind_to(self->columns, variable, own);
}

void sites_bind(sites *self, size_t count, size_t variables) {
    self->count = count;
    for (unsigned k = 0; k < variables; k++) {
        int64_t least, most;
        columns_kernel(self->columns)->bound(self->at[k], count, &least, &most);
        bind(self, k, least, most, false);
    }
}

void sites_bind_line(sites *self, cell first, board_axis along, size_t count) {
    const int64_t starts[AXES] = {first.row, first.column};
    self->count = count;
    self->at[!along][0] = starts[!along];
    bind(self, !along, starts[!along], starts[!along], false);
    columns_kernel(self->columns)->count_up(starts[along], self->at[along], count);
    bind(self, along, starts[along], starts[along] + (int64_t)count - 1, true);
}

void sites_bind_cells(sites *self, size_t first, size_t count) {
    int64_t columns = self->question->columns;
    cell at = {(int64_t)first / columns + 1, (int64_t)first % columns + 1};
    if (columns == 1 || at.column + (int64_t)count - 1 <= columns) {
        sites_bind_line(self, at, columns == 1 ? AXIS_ROWS : AXIS_COLUMNS, count);
        return;
    }
    for (size_t k = 0; k < count; k++) {
        self->at[SITE_ROW][k] = at.row;
        self->at[SITE_COLUMN][k] = at.column;
        at = at.column < columns ? (cell){at.row, at.column + 1} : (cell){at.row + 1, 1};
    }
    sites_bind(self, count, AXES);
}

void sites_bind_part(sites *self, const sites *whole, size_t first, size_t count) {
    self->count = count;
    for (unsigned k = 0; k < AXES; k++) {
        column_values *own = &self->bound[k];
        *own = whole->bound[k];
        own->at += first & own->mask;
        if (own->counts_up)
            *own = (column_values){own->at, count > 1 ? SIZE_MAX : 0, own->at[0], own->at[count - 1], true};
        column_bind(self->columns, k, *own);
    }
}

column_scope sites_scope(const sites *self, site_expression asked) {
    const column_id *own = self->variables;
    return (column_scope){{own[SITE_ROW], own[SITE_COLUMN]},
                          asked.loops,
                          asked.loop_count,
                          NO_ID,
                          .step = {own[SITE_STEP], own[SITE_STEP + 1]}};
}

column_values sites_values(sites *self, site_expression asked) {
    static const int64_t doubt = COLUMN_FAULT;
    column_scope names = sites_scope(self, asked);
    column_id id = column_of(self->columns, asked.node, &names);
    return id == NO_ID ? column_values_of(&doubt, 1) : column_evaluate(self->columns, id, self->count);
}

scope sites_at(const sites *self, const int64_t *loops, size_t lane) {
    const column_values *own = self->bound;
    return (scope){loops,
                   column_lane(own + SITE_ROW, lane),
                   column_lane(own + SITE_COLUMN, lane),
                   {column_lane(own + SITE_STEP, lane), column_lane(own + SITE_STEP + 1, lane)}};
}

term sites_term(const sites *self, terms *store, site_expression asked, const column_values *values,
                size_t lane) {
    if (column_lane(values, lane) >= COLUMN_LEAST_INTEGER)
        return term_integer(store, column_lane(values, lane));
    term found = term_evaluate(store, asked.node, sites_at(self, asked.loops, lane), NULL, 0);
    return term_kind_of(store, found) == TERM_NAMED
               ? term_fault(store, FAULT_NAMED_SYMBOL, term_site(store, asked.node->syntax))
               : found;
}
