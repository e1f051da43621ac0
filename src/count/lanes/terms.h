/* Turns an expression that reads a few nearby cells into a term: a column whose value is due when the sweep
 * comes to the last of those cells. */
#pragma once

#include "compile/order.h"
#include "lower/columns/rewrite.h"

enum { LONGEST_WINDOW = 32, MOST_REGISTERS = 16, MOST_TALLIES = 4 };

/* The variables of the columns. The first two, by their axes, are where the sweep stands. */
enum {
    FIRST_CELL = AXES, /* + d: the symbol d cells back, or COLUMN_MISSING if blocked */
    FIRST_REGISTER = FIRST_CELL + LONGEST_WINDOW,  /* + r */
    FIRST_TALLY = FIRST_REGISTER + MOST_REGISTERS, /* + t */
};

#define VARIABLE_BITS(first, count) ((((uint64_t)1 << (count)) - 1) << (first))
#define REGISTER_BITS VARIABLE_BITS(FIRST_REGISTER, MOST_REGISTERS)

/* The value of a carried definition so many places back, or else a sum over the cells before this one. */
typedef struct {
    size_t definition; /* SIZE_MAX for a sum */
    int64_t back, start;
    column_id next;  /* what it holds at the next cell */
    column_id share; /* what a cell adds to a sum */
    int64_t modulus; /* if only the sum's remainder is kept; else 0 */
} carried_register;

typedef struct {
    const problem *question;
    order sweep;
    column_set *columns;
    bool carries; /* the definitions could all be read */
    column_id defined[MOST_REGISTERS];
    bool begun[MOST_REGISTERS];
    size_t register_count;
    carried_register registers[MOST_REGISTERS];
    bool varies; /* set by a term that reads its place, or a register if they vary; the caller may clear it */
    bool registers_vary;   /* else the machine carries them faster, as its steps repeat */
    bool follows_prefixes; /* the caller sets this to have sums such as sum(x[1..i]) read as registers */
} term_reader;

/* The caller frees `columns`. */
bool terms_open(ways_context *ctx, term_reader *reader, const problem *question, order sweep);

/* Fills in the registers, once all the terms have been read. False if there are too many. */
bool terms_finish(term_reader *reader);

/* Whether the rule is checked at places, and not once on sums over the cells. */
static inline bool is_placed(const lowered_rule *checked) {
    return checked->indices || !(checked->names & (NAMES_SLICE | NAMES_WHOLE | NAMES_PLACES));
}

/* Each of these gives NO_ID if it has another form, or on a failure. */

/* Whether a rule that runs over places holds there. */
column_id term_of_rule(term_reader *reader, const rule *stated);

/* Whether all the rules hold at a cell: those that read the cell before it too, or else the others. NO_ID
 * also if one reads more than those two. */
column_id terms_of_rules(term_reader *reader, bool on_pairs);

/* Both of those, for a plain sequence whose symbols are consecutive integers of 32 bits. False for any other.
 */
bool terms_of_neighbours(term_reader *reader, column_id *on_one, column_id *on_two);

/* The fraction times the factor that a weight gives at a cell. */
column_fraction term_times_weight(term_reader *reader, column_fraction factor, const rule *stated);

/* The value of a weight, or of the inside of `total` or `places`, at a place; `skipped` where it has none. */
column_fraction term_of_fraction(term_reader *reader, const lowered_rule *placed, column_scope names,
                                 int64_t skipped);

/* What a cell adds to `total`, `places`, or a sum or a count. Any other node must read only fixed cells, and
 * its whole value is added at the last of them. */
column_id term_of_summand(term_reader *reader, const lowered *node, const column_scope *names);

/* What a cell of a sequence adds to `number(x, base) % modulus`, before that is reduced; and the modulus. */
column_id term_of_digit(term_reader *reader, const lowered *node, const column_scope *names,
                        int64_t *modulus);

/* The names in a rule's or a goal's own expression. */
static inline column_scope outer_scope(const rule *stated) {
    return (column_scope){{NO_ID, NO_ID},
                          stated ? stated->loops : NULL,
                          stated ? stated->form->statement->loop_count : 0,
                          .next_loop = NO_ID};
}
