/* The kind of step at a cell: everything that the cell's place decides, as words. Equal words are one kind,
 * so cells that read equal input share all their work. */
#pragma once

#include "compile/machine/step/alike.h"
#include "compile/machine/step/fields.h"
#include "compile/placement.h"
#include "compile/repeat/zones.h"

/* The words of a step: these, and then an action for each residual. */
enum { STEP_OFFSET, STEP_BLOCKED, STEP_ALLOWED, STEP_TILES, STEP_FIXED_CELL, STEP_HEAD };

typedef struct {
    const uint32_t *touched; /* the fields, ascending */
    size_t touched_count;
    /* The same without the cells that only a rule over whole lines may make demands on, which it seldom does.
     */
    const uint32_t *usual;
    size_t usual_count;
    uint32_t own_action; /* on the field of its own offset's cells */
} step_kind;

typedef struct {
    residual_set *rules;
    bool touches_all;     /* as a renaming of the symbols does */
    symbol_classes alike; /* if it has leaders, only they are tried */
    zones repeats;
    intern_table words, actions;
    LIST(step_kind) kinds;

    /* Only steps.c uses the rest. */
    word_list *residuals_at; /* for each offset */
    memo_table repeated;     /* by zone, line in the period and offset */
    arena pool;
    word_list step_words, action_words;
    placements tiles;
} step_table;

/* The table has its rules, `touches_all`, classes and zones. Free it also after a failure. */
bool steps_init(step_table *self);
void steps_free(step_table *self);

/* NO_ID on failure. */
uint32_t steps_find(step_table *self, position at);
