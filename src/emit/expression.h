/* Lowered expressions in the form. What cannot be written is refused through the context. */
#pragma once

#include "emit/snippet.h"
#include "lower/parts/parts.h"
#include "scheme/known.h"

/* Where an expression stands. Starts as {.code = code}. */
typedef struct translation translation;
struct translation {
    program *code;
    snippet row, column; /* i and j; on a graph, the row is v */
    snippet step[2];     /* di and dj, or u and e */
    snippet loops[MOST_SLOTS];
    const char *letter; /* the map's character here, if the map is streamed; else NULL */

    /* Is asked first about every node that reads cells, and may answer in any sort. With no text in its
     * answer, the node is translated in the usual way, which refuses a cell, a fold, a total and the like. */
    snippet (*supply)(const translation *here, const lowered *node);
    /* Whether the cells that the rule names exist. It is asked for the terms of `sum(... for ...)`; without
     * it, they are taken to exist. */
    snippet (*exists)(const translation *here, const lowered_rule *rule);
    void *family;
};

/* A node that is marked exact gives SORT_EXACT, unless it is a plain integer. A function over `for`s or over
 * the input becomes a function of the program, which is called wherever the text stands. */
snippet translate(const translation *here, const lowered *node);
snippet translate_as(const translation *here, const lowered *node, value_sort sort);

/* A number, from any expression of the model. */
snippet translate_written(const translation *here, const expr *node);

/* The same for one that uses only parameters. */
snippet translate_fixed(program *code, const expr *node);

/* Whether it is an integer that is known before the program runs. */
bool translate_constant(program *code, const lowered *node, int64_t *number);

/* Whether an exact node is sure to be an integer. */
bool lowered_is_whole(program *code, const lowered *node);

/* Appends the item's values to the *count in `listed`. False unless they are constants that are not there
 * yet, and leave at most `room`. */
bool translate_listing(const translation *here, const set_item *item, value *listed, size_t *count,
                       size_t room);

/* Whether the item, or the pair of them, is in the set. */
snippet translate_member(const translation *here, const snippet *items, const value_set *set);

/* Whether (here->row, here->column) is in the place, or in any of them. */
snippet translate_place(const translation *here, const place *where);
snippet translate_places(const translation *here, const place_list *places);

/* Opens a block for each of the `for`s and for their `if`, and sets their variables in `here`. Close them
 * with program_close. */
void translate_loops(translation *here, const statement *repeated);
