/* Where the lines of a problem repeat, proved from the form of its rules and never from trying them. It
 * serves every family, paths too. */
#pragma once

#include "compile/duties.h"
#include "compile/order.h"

/* Lines first to end - 1. Each meets the same rules, tiles, moves, starts, ends and blocked cells, as seen
 * from itself, as the line `period` before it in the zone. */
typedef struct {
    int64_t first, end;
} zone;

typedef struct {
    LIST(zone) repeating; /* in order; the lines between them are each of their own kind */
    int64_t period;
    int64_t reach;  /* the most lines that a local rule, a leap, a tile or a move spans, less one */
    span irregular; /* if it has a source: what keeps the lines from repeating at all */
} zones;

/* `duties` may be NULL, for all that the model has. */
bool zones_find(ways_context *ctx, const problem *question, const order *sweep, const duty_choice *duties,
                zones *found);
void zones_free(ways_context *ctx, zones *found);

/* The repeating zone that holds the line, or NULL. */
const zone *zones_at(const zones *found, int64_t line);

/* A value of a parameter that makes a problem long enough to stand for all longer ones. */
#define GROWTH_FAR ((int64_t)1 << 44)

/* How a family of problems grows with one parameter n. For n >= least, adding `step` to n only puts `lines`
 * more lines, a whole number of periods, into the one repeating zone. */
typedef struct {
    bool found;
    span obstacle; /* if not */
    bool by_columns;
    int64_t least, step;
    int64_t lines;      /* 0 if the sizes do not depend on n */
    int64_t head, tail; /* the zone holds every line but so many at the start and at the end */
} growth;

/* `question` may have any value for the parameter. */
bool zones_growth(ways_context *ctx, const problem *question, size_t parameter_index, growth *found);
