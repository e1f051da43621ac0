/* Tabulates the parts of rules by the direct evaluator. Any fault is an obstacle. */
#pragma once

#include "count/search/form/choices.h"

enum { MOST_TERM_READS = 16 };

/* The value of a term wherever this choice is made; or everywhere, if that is NO_ID. */
typedef struct {
    uint32_t choice;
    value result;
} term_case;

typedef LIST(term_case) case_list;

typedef struct {
    size_t count; /* more than MOST_TERM_READS if they do not fit */
    const lowered *at[MOST_TERM_READS];
} read_list;

typedef struct {
    choice_set *set;
    uint32_t *filling; /* a symbol for each free cell */
    uint32_t *alone;   /* NO_ID for each cell, so that a fold sees only what is put there */
    cell_list named;
    size_t term_cells;   /* of the last term that term_is_small has passed */
    uint32_t cells[2];   /* those */
    intern_table tables; /* of the terms over two cells */
    word_list key, table_ends;
    case_list table_cases;
} term_reader;

/* Close it even after a failure. */
bool term_reader_open(term_reader *self, choice_set *set);
void term_reader_close(term_reader *self);

/* Adds each read in the expression once, those in the set of a `count` too. */
void reads_collect(const lowered *node, read_list *reads);

/* Sets self->named to the cells that the expression names at this place. */
bool term_name_cells(term_reader *self, const lowered *node, scope at, bool *applies);

/* Whether it depends on two cells at most. It must apply at this place. */
bool term_is_small(term_reader *self, const lowered *node, scope at, bool *small);

/* These two follow term_is_small. One rules out what gives the term the other truth value. The other appends
 * its cases, of which exactly one holds in each outcome. */
bool term_require(term_reader *self, const lowered *node, scope at, bool wanted);
bool term_cases(term_reader *self, const lowered *node, scope at, case_list *cases);

/* Appends what each choice adds to a count or a sum over an area, and one case for what it is without them.
 * `pivot` is a choice that is taken as made, or NO_ID. Sets *cells to how many others the area has. For
 * `distinct`, the results are the symbols. */
bool fold_cases(term_reader *self, const lowered *node, scope at, uint32_t pivot, case_list *cases,
                size_t *cells);

static const char TERM_FAULTS[] = "a rule may fault";
