/* A board's local rules as a set of clauses, whatever their wording. A clause is a few cells with a symbol
 * for each: a filling that a rule rejects, two pieces that attack, a placement of a tile, or a blocked cell.
 * For example, `x[i,j] != x[i,j+1]` has a clause for each symbol and each two cells side by side.
 *
 * A motion, which is a flip or a turn of the board, that maps the set onto itself is a proved symmetry of the
 * outcomes. */
#pragma once

#include "compile/machine/machine.h"
#include "compile/placement.h"

/* Measured: proving a symmetry takes about this long for each cell. */
#define PROOF_SECONDS 3e-6

typedef struct {
    uint32_t line, offset;
    uint32_t symbol; /* NO_ID for a blocked cell */
} clause_cell;

typedef struct {
    ways_context *ctx;
    order sweep;
    intern_table found;
    uint32_t reach;          /* the most lines that a clause spans, less one */
    LIST(clause_cell) cells; /* the current clause, which is being built or moved */
} clause_set;

/* Finds the clauses for the machine's problem and order. False without a failure if a rule is not local, may
 * fault, or has too many clauses. A tally is left out if it counts or sums the whole board, as every motion
 * keeps that. Free the set in any case. */
bool clauses_find(ways_context *ctx, const machine *compiled, clause_set *set);
void clauses_free(clause_set *set);

/* The board is flipped first. Then each cell moves `turn` offsets along its line, which wraps round. */
typedef struct {
    bool flips_lines, flips_offsets;
    uint32_t turn;
} motion;

static inline uint32_t motion_offset(motion moved, uint32_t offset, uint32_t width) {
    return ((moved.flips_offsets ? width - 1 - offset : offset) + moved.turn) % width;
}

/* Moves the current clause, and puts its cells in order. Lines beyond the board wrap round. */
void clauses_move(clause_set *set, motion moved);

/* Whether the motion takes the clauses of `from` to just those of `to`, on whose board it acts. Also false
 * on failure. */
bool clauses_map_onto(const clause_set *from, motion moved, clause_set *to);

/* Makes a placement of a tile the current clause. */
bool clauses_take_tile(clause_set *set, const placements *tiles, size_t which);

/* Numbers the current clause in a table. NO_ID on failure. */
static inline uint32_t clauses_number(const clause_set *set, intern_table *table) {
    return intern_add(set->ctx, table, (const uint32_t *)set->cells.at, 3 * set->cells.count);
}
