/* The families of programs that work out a formula, or search, where the methods `totals`, `permutations` and
 * `search` would. Each proves its form from the rules, for every input, and declines all else. */
#pragma once

#include "emit/program.h"

/* A sequence with one total, or a height that stays between walls. */
bool emit_totals(program *code);

/* A sequence over a range of symbols that is sorted, or free but for its sum, one count or its number of
 * different symbols. */
bool emit_range(program *code);

/* A sequence with bounds on the counts of several symbols. */
bool emit_multinomial(program *code);

/* A sequence in which no symbol comes twice. */
bool emit_permutations(program *code);

/* Routes right and down, past a list of cells or between diagonals. */
bool emit_lattice(program *code);

/* So many rooks, bishops or queens. */
bool emit_pieces(program *code);
