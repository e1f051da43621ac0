/* What the files of this family share. The program keeps the states that are reached in a list for each slot,
 * with their amounts in `dp`. step() fills one cell, and gathers the new states in a table. */
#pragma once

#include "emit/amount.h"
#include "emit/input.h"
#include "scheme/scheme.h"

/* One number of the state: a part's value, so many steps ago. */
typedef struct {
    const char *name, *list;
    const scheme_part *part;
    int64_t age; /* from 1 */
} state_slot;

typedef struct {
    snippet kind;     /* the sort and range of its values, with no text */
    snippet now;      /* its value after the cell that is being filled, once that has been written */
    snippet share;    /* of a total: what the cell adds; of `matches`: how many end here */
    const char *wish; /* for its name */
    bool begun;
    size_t first_slot;
    const char *tables[4];
    const char *rest[2]; /* the least and the most that the later cells may add, or NULL */
    const char *limits[2],
        *clamps[2]; /* values beyond the former are hopeless, and beyond the latter alike */
} part_writer;

typedef struct {
    program *code;
    scheme *plan;
    bool board, finishing;
    snippet size[AXES], at[AXES]; /* `at` is the cell being filled */
    snippet cells, left;          /* how many there are, and how many come after it */
    snippet stride[AXES];         /* of a board: the cells between neighbours */
    const char *open;             /* the table of the cells that are not blocked, or NULL */

    bool ranged; /* the symbols are the integers from `first` to `last`; else they are listed */
    snippet first, last, symbol_count;
    const char *symbol_list;
    snippet symbol, choice; /* what the cell is given, and its number from 0 */

    const scheme_part *used; /* the set of symbols, if none may come twice */
    state_slot *slots;
    size_t slot_count;
    part_writer parts[MOST_PARTS];
} sweep_writer;

static inline part_writer *part_of(sweep_writer *sweep, const scheme_part *part) {
    return &sweep->parts[part->number];
}

static inline size_t sweep_axes(const sweep_writer *sweep) {
    return sweep->board ? AXES : 1;
}

/* In reads.c. */

/* The symbol with this number. */
snippet sweep_symbol(sweep_writer *sweep, snippet choice);
snippet sweep_is_open(sweep_writer *sweep, const snippet *at);
snippet sweep_old(sweep_writer *sweep, const scheme_part *part, int64_t age);

/* Whether the cell being filled is the fixed one, or lies in the fold's area. */
snippet sweep_is_at(sweep_writer *sweep, const translation *here, const lowered *const *indices);
snippet sweep_covers(sweep_writer *sweep, const scheme_turn *turn, const lowered *fold);

/* A place at which a site is worked out. */
typedef struct {
    translation here;
    sweep_writer *sweep;
    const scheme_site *site;
    bool drifts, wrapped; /* its distance from the cell being filled varies; it runs round the ring's seam */
} site_place;

/* For what reads no cell. */
translation sweep_plain(sweep_writer *sweep, const scheme_turn *turn);

/* Sets up a place at the cell being filled, whose translation supplies the site's reads. */
void site_open(sweep_writer *sweep, const scheme_site *site, site_place *spot);

/* Whether all the cells that the site needs exist. */
snippet site_reads_exist(const site_place *spot);

/* The term with its sign and factors, given the value of its node. */
snippet linear_scaled(const translation *here, const linear_term *term, snippet plain);
snippet linear_sum(const translation *here, const term_list *terms);

/* In sites.c. */

/* The place whose last cell is being filled. Returns whether the site applies there. */
snippet site_begin(sweep_writer *sweep, const scheme_site *site, site_place *spot);

/* Joins the site's values at all the places that are due, by OP_ADD or OP_MULTIPLY, or tells by OP_MIN
 * whether a rule holds at them all. It may write statements first. */
snippet site_value(sweep_writer *sweep, const scheme_site *site, operation join, bool exact);

/* Whether the site belongs to the part of the step that needs the state, or to the part that does not. */
static inline bool site_is_due(const sweep_writer *sweep, const scheme_site *site, bool linked) {
    return sweep->finishing ? site->when == SITE_END : site->when != SITE_END && site->linked == linked;
}

/* Each is for the sites that are due. A broken rule leads to `continue`. */
void write_rules(sweep_writer *sweep, bool linked);
snippet sweep_weight(sweep_writer *sweep, bool linked);

/* In parts.c. */

void parts_name(sweep_writer *sweep);
void parts_prepare(sweep_writer *sweep);
const char *slot_start(sweep_writer *sweep, const state_slot *slot);

/* In values.c. */

bool share_is_linked(const scheme_share *share);

/* What the cell adds, by the shares that are linked or by the others. */
snippet shares_sum(sweep_writer *sweep, const share_list *shares, bool linked, bool exact);

/* Writes the part's new value, and those that it needs, unless that has been done. */
void write_part(sweep_writer *sweep, const scheme_part *part);

/* What the read of the part is worth, given the part's value. */
snippet part_worth(sweep_writer *sweep, const scheme_part *part, snippet held);

/* In bounds.c. */

snippet test_bound(sweep_writer *sweep, const scheme_test *test);

/* Works out in main what the later cells may add to each total; and in step(), what follows for this cell. */
void bounds_prepare(sweep_writer *sweep);
void bounds_begin_step(sweep_writer *sweep);

/* In symbols.c. */

void symbols_declare(sweep_writer *sweep);

/* Declares `low` and `high`, between which the cell's symbol lies as far as the rules that are linked, or the
 * others, tell at a glance. */
typedef struct {
    snippet low, high;
    const char *stride, *hole; /* or NULL: it is a multiple of the one, and is not the other */
    const char *names[2];      /* the variables for those two */
    bool narrowed, exact;      /* exact: those rules ask nothing else */
} symbol_range;
symbol_range symbols_narrow(sweep_writer *sweep, bool linked, const symbol_range *outer);

/* The same, but it writes nothing, and only the flags may be used. */
symbol_range symbols_preview(sweep_writer *sweep, bool linked);

/* If no symbol may come twice, passes over one that a rule keeps for another cell. */
void symbols_reserve(sweep_writer *sweep);

/* Opens the loop over the range's symbols, or over all for NULL, and sets sweep->symbol. */
void symbols_open(sweep_writer *sweep, const symbol_range *range);

/* In boards.c. */

void board_declare(sweep_writer *sweep);

/* What pieces and tiles ask: first of the symbol alone, and then of the state. */
void board_write_choice(sweep_writer *sweep);
void board_write_clashes(sweep_writer *sweep);

/* In step.c. */

void step_define(sweep_writer *sweep);

/* Opens the loop over the states, with a variable for each slot. */
void states_open(sweep_writer *sweep);

/* Lines for each slot, from a template in which $1 is its variable, $2 its list and $3 its number. */
const char *for_slots(sweep_writer *sweep, const char *form, const char *between);

/* In knapsack.c. Defines pack(), which does all the steps over a plain array if the input suits that. */
bool knapsack_define(sweep_writer *sweep);
