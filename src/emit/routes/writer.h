/* What the programs for routes share: the moves from a cell or a vertex, and what happens on a visit. */
#pragma once

#include "emit/graph/edges.h"
#include "emit/graph/prices.h"

/* Moves that are written as one. */
typedef struct {
    const move_form *form; /* the first */
    size_t count;
    bool fixed;          /* the offsets do not depend on the input */
    bool leaves;         /* none of them is (0, 0) */
    snippet down, right; /* of fixed ones; of several, items k of two lists */
    const char *sliding; /* the table of the routes that are under way, if a slide is a running sum */
} move_group;

/* Where a move leads. */
typedef struct {
    translation link, node; /* the move, and the cell or vertex that it reaches */
    const move_group *group;
} landing;

typedef struct route_writer route_writer;
typedef void landing_writer(route_writer *writer, const landing *taken);

struct route_writer {
    program *code;
    translation here; /* the cell or vertex that a route is on */
    price_list prices;
    snippet height, width;
    edge_list edges;
    move_group *groups;
    size_t group_count;
    bool plain;        /* the routes are only counted, and no move is known to go backwards */
    bool sweeps;       /* the cells are visited in reading order; else they are numbered, as vertices are */
    bool may_coincide; /* two moves may reach one cell, and must count once */
    const char *kept;  /* in a sweep: how many rows each table keeps */
    const char *ring;  /* and how many columns of a single row; or NULL for all */
    const char *sizes; /* of each table, with their brackets */
    snippet nodes;     /* otherwise: how many there are */
};

/* moves.c */
bool route_fixed_offsets(program *code, const move_form *form, int64_t *down, int64_t *right);
void route_group_moves(route_writer *writer);
snippet route_starts(const route_writer *writer);
snippet route_ends(const route_writer *writer);

/* The place of a cell in a table of a sweep, with its brackets. */
const char *route_slot(const route_writer *writer, const translation *at);

/* Writes `body` for each move that the rules allow. Outside a sweep, the variable `to` is where it leads. */
void route_each_move(route_writer *writer, landing_writer *body);

/* Works out the offsets that may fault, as `solve` does even where no route comes. */
void route_try_offsets(route_writer *writer);

/* visit.c. A table's entry is an amount or, with tallies, a bag: a linked list of amounts with their tallies.
 */
void route_prepare(route_writer *writer);
void route_declare(route_writer *writer, const char *table);
void route_begin(route_writer *writer, const char *entry);

/* Takes the routes out of the entry, as `count`. With tallies it opens a loop over their values. */
void route_take(route_writer *writer, const char *entry);

/* Prices the cell, adds to the answer if a route may end, and prices the moves if they are alike. */
void route_visit(route_writer *writer, const char *may_end);
void route_send(route_writer *writer, const landing *taken, const char *entry);

/* paths.c */
bool sweep_suits(const route_writer *writer);
bool sweep_streams(const route_writer *writer);
void sweep_write(route_writer *writer);

/* network.c */
void network_write(route_writer *writer);
