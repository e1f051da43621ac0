/* Turns a board's clauses into the lines of a stencil. */
#pragma once

#include "count/split/plan/stencil.h"
#include "count/split/symmetry/clauses.h"

enum { MOST_MASKED_SYMBOLS = 16 };

/* A clause belongs to the line of its first cell; where the lines wrap, to the one after its widest gap. */
typedef struct {
    const clause_set *clauses;
    stencil *rules;
    bool tiled;
    uint32_t symbols, reach;
    uint32_t symbol_words[MOST_MASKED_SYMBOLS]; /* each one's among a line's; NO_ID if it excludes none */
    uint32_t *first_clause, *next_clause;       /* of each line and each clause, plus 1 */
    stencil_moves moves;
} mask_maker;

/* What can be told without the clauses: it is a plain count, of symbols, of pieces, or of tiles alone. */
bool masks_may_serve(const problem *question, const measure *how, bool by_columns);

/* Sets up an empty stencil, with no record. False without a failure if a clause is not a pair or a tile, or
 * if the states would be too long. Close it in any case. */
bool masks_open(mask_maker *maker, const problem *question, const clause_set *clauses, size_t outer_visits,
                stencil *rules);
void masks_close(mask_maker *maker);

/* Gives the states a record of the symbols of `reach` lines. False if it does not fit. */
bool masks_add_record(mask_maker *maker);

/* The kind of a line of the board; NO_ID on failure. Clauses that reach line `end` are left out, and its
 * symbols are noted as line `noted` of the record, unless that is NO_ID. */
uint32_t masks_line(mask_maker *maker, int64_t line, int64_t end, uint32_t noted);

/* The kind of the line that was made last, if tiles of lines before it may cover any of its cells. */
uint32_t masks_loosen_line(mask_maker *maker);

/* Whether the state after the line that was made last tells just what its symbols were, or which tiles leave
 * it, and would be the same upside down. Two ends of a mirror can then be joined without a record. */
bool masks_line_is_its_state(const mask_maker *maker);
