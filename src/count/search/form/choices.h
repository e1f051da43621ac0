/* A problem as choices: a symbol in a cell, a tile in its place, or one case of a term over two cells. An
 * outcome is a set of them that holds no clashing pair, and meets every bound. */
#pragma once

#include "compile/order.h"

enum { MOST_OPTIONS = 1 << 14 };

/* An atom is a symbol in a cell: the cell's place in reading order times the symbols, plus the symbol. */
typedef struct {
    uint32_t cell;  /* the first that it covers, in the order of outcomes; NO_ID for the case of a term */
    uint32_t label; /* its symbol; for a tile, its place in placements_at() of that cell */
    uint32_t first_atom, atoms; /* what it puts in the cells; for a case, what it lets them hold */
    bool banned;
} search_choice;

typedef enum {
    BOUND_CELL,    /* one choice covers the cell */
    BOUND_TERM,    /* one case of the term holds */
    BOUND_COUNT,   /* a rule's */
    BOUND_IMPLIED, /* exactly one, where the rest would see to it that there is at least one */
} bound_kind;

/* From `least` to `most` of its members are chosen. */
typedef struct {
    bound_kind kind;
    uint32_t cells[2]; /* of a cell or a term */
    uint32_t first, count;
    uint32_t least, most;
} search_bound;

typedef struct {
    ways_context *ctx;
    const problem *question;
    uint32_t cells, symbols;
    uint32_t *first_choice; /* for each cell, or NO_ID if it is blocked; those of one cell stand together */
    LIST(search_choice) choices;
    LIST(search_bound) bounds; /* first those of the free cells, in the order of outcomes */
    word_list atoms, members, clashes;
    double allowance, unpolled; /* seconds of work, by the constants of count/costs.h */
    const char *obstacle;
    bool short_of_time; /* that is the obstacle */
} choice_set;

/* The functions of this folder return false after a failure, and also after an obstacle. */

/* Lists the choices of the cells, and the attacks of pieces. The set comes with only its context, question
 * and allowance. */
bool choice_set_open(choice_set *set);
void choice_set_close(choice_set *set);

bool choice_set_decline(choice_set *set, const char *obstacle);
bool choice_set_spend(choice_set *set, double seconds);

/* Its atoms are those from `first_atom` on. */
bool choice_set_add(choice_set *set, uint32_t first_cell, uint32_t label, size_t first_atom);

/* A choice that clashes with itself is banned. */
bool choice_set_clash(choice_set *set, uint32_t a, uint32_t b);

static inline uint32_t choice_set_index(const choice_set *set, cell at) {
    return (uint32_t)problem_cell_index(set->question, at);
}

static inline uint32_t choice_set_symbol(const choice_set *set, uint32_t chosen) {
    return set->atoms.at[set->choices.at[chosen].first_atom] % set->symbols;
}

static inline bool choice_set_begins_at(const choice_set *set, uint32_t chosen, uint32_t index) {
    return chosen < set->choices.count && set->choices.at[chosen].cell == index;
}
