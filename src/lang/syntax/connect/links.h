/* What `choose` means, in terms of cells.
 *
 * On a graph the cells are the edges, and hold 0 or 1. On a board, bit k of a cell's symbol is the edge that
 * leap k of the choice makes from it. So degrees and links are sums of cells, and only what must know the
 * components is an EXPR_CONNECT. */
#pragma once

#include "lang/syntax/parser.h"

/* Makes nodes that all stand for one piece of text. */
typedef struct {
    parser *p;
    span where;
} maker;

expr *make_integer(maker with, int64_t number);
expr *make_operation(maker with, operation op, expr *left, expr *right);
expr *make_negated(maker with, expr *node);

/* The node's value, or 0 where it names a missing cell. */
expr *make_optional(maker with, expr *node);

/* The node, which now also names the cell or the vertex. A vertex is the row of a point. */
expr *make_naming(maker with, expr *const point[2], expr *node);

expr *make_degree(maker with, expr *const point[2]);

/* These are for a board. */
expr *make_link(maker with, expr *const point[2], expr *const direction[2]);
expr *make_edge_count(maker with);

/* The condition that each bit at (i, j) is an edge, and one that no other bit stands for. */
expr *make_edges_exist(maker with);
