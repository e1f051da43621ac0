/* Counts a sequence whose rules all read one cell or two neighbours, with no machine: the state is the last
 * symbol. A rule on one cell empties some counts, and the rules on two are a relation. */
#pragma once

#include "count/lanes/counts/relation.h"

enum { MOST_PLACED_PARTS = MOST_NUMBERED_COLUMNS };

/* What a condition makes of its place. It is the same at cells that agree in these. */
typedef struct {
    column_id at[MOST_PLACED_PARTS];
    size_t count;
} placed_parts;

typedef struct {
    term_reader reader;
    column_id on_one;
    pair_rule on_two;
    placed_parts of_one, of_two;
    intern_table kinds;       /* the values of `of_two` */
    LIST(relation) relations; /* by kind; all zeros until it is built */
    size_t entries;           /* of all of them */
    LIST(uint64_t) scratch;

    /* Kinds whose rules are too loose to forbid anything share one relation. */
    bool monotone;
    int64_t corners[PAIR_SIDES][4];
    relation all_pairs;

    /* Of the middle cell. */
    relation_survey survey;
    size_t step_size;
    bool strides, backwards;
} pair_sequence;

/* False if the problem has another form, or the pairs would have to be tested one by one; or on a failure.
 * Close it either way. */
bool pairs_open(ways_context *ctx, pair_sequence *self, const problem *question);
void pairs_close(ways_context *ctx, pair_sequence *self);

/* False if a rule may fault or a relation is too large, or on a failure. */
bool pairs_count(pair_sequence *self, uint64_t modulus, mpz_t answer);
