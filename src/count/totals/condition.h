/* Conditions on a few numbers that move along a line, such as totals as one of them grows. Evaluating one at
 * a point also tells how far its answer holds, so `sum(x) <= k` is settled for every sum in three steps. */
#pragma once

#include "lower/lowered.h"

/* No variable and no result of arithmetic is larger in size. What would be counts as a fault. */
#define LARGEST_MOVING ((int64_t)7 << 60)

/* A value, and what each step along the line adds to it. A named symbol stays put. */
typedef struct {
    int64_t number, slope;
    bool named;
} moving;

/* Of the expression that a condition is made from. It keeps their evaluation shallow. */
enum { MOST_NODES = 256 };

enum { VARIABLE_ROW, VARIABLE_COLUMN, VARIABLE_CELL, VARIABLE_CARRIED, FIRST_TOTAL_VARIABLE };

typedef enum {
    NODE_CONSTANT,
    NODE_FAULT,
    NODE_VARIABLE, /* index */
    NODE_OPERATION,
    NODE_IF,      /* `and`, `or` and `not` are written with it too */
    NODE_ELEMENT, /* of the array parameter `index` */
    NODE_MEMBER,  /* among `count` members from `index` on */
} node_kind;

typedef struct {
    node_kind kind;
    operation op;
    uint32_t parts[3]; /* earlier nodes, or NO_ID */
    uint32_t index, count;
    value constant;
} condition_node;

typedef struct {
    value first;
    int64_t last;
} member_range;

/* Starts as {0}. A caller sets the variables before it evaluates, each to its value at the point 0. */
typedef struct {
    ways_context *ctx;
    const problem *question;
    LIST(condition_node) nodes;
    LIST(member_range) members;
    LIST(moving) variables;
} condition_set;

/* The nodes from `first` to `root` must give a true value. They read the totals from first_total on. */
typedef struct {
    uint32_t first, root;
    uint32_t first_total, totals;
} condition;

typedef LIST(condition) condition_list;

typedef struct {
    int64_t first, last;
} point_range;

typedef LIST(point_range) range_list;

/* Empties the set, and keeps its memory. */
bool conditions_begin(ways_context *ctx, condition_set *set, const problem *question);
void conditions_free(condition_set *set);

/* The value at a point. *reach comes as the most steps that matter, and is cut to those over which the value
 * keeps its slope. False on a fault. */
bool condition_evaluate(const condition_set *set, uint32_t root, int64_t point, int64_t *reach,
                        moving *found);

/* Appends the ranges of the points in `within` at which all the conditions hold. False on a fault at a point
 * that no other condition rejects, after too many pieces, and on a failure. */
bool conditions_scan(const condition_set *set, const condition *all, size_t count, point_range within,
                     range_list *holding);

/* How often its answer may change. With none of these, it is only a few times. */
typedef struct {
    int64_t period; /* the largest divisor of a remainder, or 0 */
    bool bends, reads_input;
} condition_pace;

condition_pace condition_pace_of(const condition_set *set, condition checked);

/* About how many pieces a scan of so many points has. */
double conditions_pieces(const condition_set *set, const condition *all, size_t count, double points);

/* Whether it is proved that so many steps along the variables' slopes change neither its answer nor whether
 * it faults, from any point at which it can be evaluated. */
bool condition_is_steady(const condition_set *set, condition checked, int64_t steps);

/* Whether the two are the same function of the point. */
bool conditions_alike(const condition_set *set, condition a, condition b);
