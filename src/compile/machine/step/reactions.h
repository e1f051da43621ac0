/* What a step and a symbol make of one field's term. Each reaction is worked out once and remembered. */
#pragma once

#include "compile/machine/step/steps.h"

/* Each is a field, or 0. */
typedef struct {
    size_t tally;
    size_t different; /* its rule says that no symbol repeats */
    size_t forked;    /* see machine_options.forks_sums */
} special_fields;

/* What one action and one symbol make of one term. */
typedef struct {
    term next, fault;
    uint32_t code; /* of `next`, once a state has had it; else NO_ID */
    int32_t gain;
    int64_t score;
    term factor; /* of the weight */
    /* In `pushes`: an offset, then demands on its cells. For a forked sum: a factor, then what is left. */
    uint32_t first_push, push_count;
} reaction;

/* Starts as {0}, but for the first three. */
typedef struct {
    residual_set *rules;
    const step_table *steps;
    special_fields special;

    LIST(reaction) all;
    word_list pushes;
    word_list rows;        /* for each symbol: the place of its reaction + 1, or 0 until that is known */
    memo_table row_starts; /* by action, term and row */
    intern_table frames;   /* see carry_frame */
    memo_table by_value;   /* places in `all`, by action, frame and carried value */
} reaction_table;

enum { ROW_SYMBOLS = 32 };

/* Forgets all reactions, and leaves the table ready for more. */
void reactions_forget(reaction_table *self);

/* The start in `rows` of a term's reactions to so many symbols, from the row's first. NO_ID on failure. */
uint32_t reactions_row(reaction_table *self, uint32_t action, term t, uint32_t row, size_t count);

/* One term under one action, as it is asked about a symbol after another. */
typedef struct {
    uint32_t action;
    term value;
    uint32_t frame; /* its number + 1; NO_ID if it has none, and 0 until that is known */
    carry_step carried;
} reacting;

bool reactions_fill(reaction_table *self, reacting *asked, uint32_t symbol, uint32_t entry);

/* The reaction for this entry of `rows`; valid until the next call. NULL on failure. */
static inline reaction *reaction_at(reaction_table *self, reacting *asked, uint32_t symbol, uint32_t entry) {
    return self->rows.at[entry] || reactions_fill(self, asked, symbol, entry)
               ? &self->all.at[self->rows.at[entry] - 1]
               : NULL;
}
