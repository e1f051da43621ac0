/* Sites are the cells and moves at which a route's expressions are worked out, many at a time. */
#pragma once

#include "compile/term/term.h"
#include "lower/columns/columns.h"

/* The variables of the columns, as in `scope`. */
enum { SITE_ROW, SITE_COLUMN, SITE_STEP, SITE_VARIABLES = SITE_STEP + 2 };

/* An expression that reads nothing of the route but its site. */
typedef struct {
    const lowered *node;
    const int64_t *loops;
    size_t loop_count;
} site_expression;

typedef struct {
    int64_t at[SITE_VARIABLES][COLUMN_LANES]; /* first, so that vectors of it are aligned */
    ways_context *ctx;
    const problem *question;
    column_set *columns;
    column_id variables[SITE_VARIABLES];
    size_t count;
    column_values bound[SITE_VARIABLES];
} sites;

sites *sites_new(ways_context *ctx, const problem *question);
void sites_free(sites *self);

/* Takes the first `count` entries of `at`, for so many of the variables. */
void sites_bind(sites *self, size_t count, size_t variables);

/* Takes so many cells that follow each other in reading order, from this one on, counted from 0. */
void sites_bind_cells(sites *self, size_t first, size_t count);

/* The same along one row or one column, which they do not leave. */
void sites_bind_line(sites *self, cell first, board_axis along, size_t count);

/* Takes the cells of some of another's lanes. */
void sites_bind_part(sites *self, const sites *whole, size_t first, size_t count);

/* The names of an expression, with its variables standing for themselves. */
column_scope sites_scope(const sites *self, site_expression asked);

/* A lane below COLUMN_LEAST_INTEGER is in doubt, and is for the direct evaluator. */
column_values sites_values(sites *self, site_expression asked);

scope sites_at(const sites *self, const int64_t *loops, size_t lane);

/* One of those lanes, as an integer, a fraction or a fault. */
term sites_term(const sites *self, terms *store, site_expression asked, const column_values *values,
                size_t lane);

/* The same as an integer, where a fault is an error. */
static inline bool sites_integer(const sites *self, site_expression asked, const column_values *values,
                                 size_t lane, int64_t *number) {
    *number = column_lane(values, lane);
    return *number >= COLUMN_LEAST_INTEGER || problem_integer(self->ctx, self->question, asked.node->syntax,
                                                              sites_at(self, asked.loops, lane), number);
}

/* Of a part of a move's statement. */
static inline site_expression move_expression(const move *origin, const expr *part) {
    return (site_expression){lowered_of(part), origin->loops, origin->form->statement->loop_count};
}
