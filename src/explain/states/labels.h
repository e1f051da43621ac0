/* Lines, and the ways to fill them, as they are written in an explanation. */
#pragma once

#include "explain/states/lines.h"

typedef struct {
    const char *name;    /* ASCII letters, digits and underscores; no two are the same */
    const char *meaning; /* "the last cell is 2" */
    const char *example; /* the shortest start of an outcome that leads here, or NULL */
} state_words;

/* What a line's cells are numbered by: "row" or "column". */
const char *names_offset(const line_trellis *lines);

/* A set of a line's cells, whose offsets are bits: as "101", and as "rows 1, 3 of the next column". A
 * negative `ahead` is the far end. */
const char *names_bits(const line_trellis *lines, uint64_t offsets);
const char *names_cells_ahead(const line_trellis *lines, uint64_t offsets, int64_t ahead);

/* By places in the symbol list, ascending. */
const char *names_symbols(const line_trellis *lines, const word_list *symbols);

/* Ways to fill a line, with ranges run together and only the first few of many. */
const char *names_labels(const line_trellis *lines, const word_list *labels);

/* Those that lead from the node into the group; `groups` has one for each node. NO_ID stands for any group,
 * and a node that has it is in none. */
const char *names_moves(const line_trellis *lines, uint32_t node, const uint32_t *groups, uint32_t group);

/* The lines in turn. */
const char *names_in_turn(const line_trellis *lines, const uint32_t *labels, size_t count);

/* How lines are written, as a sentence with a space before it; or "". */
const char *names_notation(const line_trellis *lines);
