/* What the parts of the evaluator share. One walk of the tree serves the expressions that mention no cell
 * and, given an outcome, the rules. */
#pragma once

#include "base/modular.h"
#include "lang/problem.h"
#include "lang/tree.h"

/* The values from `first` to `last`; a named symbol is both. */
typedef struct {
    value first, last;
} interval;

/* The cells from `first` to `last`, before they are wrapped. */
typedef struct {
    cell first, last;
} rectangle;

/* A total over the cells of `area`, which a later place of the same rule may go on from. */
typedef struct {
    const expr *node;
    bool started;
    rectangle area;
    size_t cells;
    bool met_name;
    int128 amount;
    intern_table seen; /* for `distinct` */
} running_total;

enum { MOST_KEPT_TOTALS = 16 };

/* Scratch for the rules; an expression that mentions no cell needs none. */
typedef struct {
    const uint32_t *symbols; /* as for evaluate_outcome */
    word_list borders;       /* of the word that is being searched for */
    LIST(interval) sets;     /* those of the `count`s that are under way */
    attack_list attacks;
    cell_list reached;
    running_total *kept; /* MOST_KEPT_TOTALS of them, or NULL to keep none */
    size_t work;         /* since the context was polled */
} outcome_view;

typedef struct {
    ways_context *ctx;
    const problem *question;
    const expr *culprit; /* of the last fault */
    outcome_view *outcome;
} evaluator;

static inline fault evaluator_blame(evaluator *walk, fault kind, const expr *culprit) {
    if (kind != FAULT_NONE)
        walk->culprit = culprit;
    return kind;
}

static inline bool interval_holds(interval range, value wanted) {
    return wanted.named == range.first.named && wanted.number >= range.first.number &&
           wanted.number <= range.last.number;
}

/* calculate.c */

fault evaluator_value(evaluator *walk, const expr *node, const scope *at, value *result);
fault evaluator_integer(evaluator *walk, const expr *node, const scope *at, int64_t *number);

/* A value or a range in a set. */
fault evaluator_interval(evaluator *walk, const expr *member, const scope *at, interval *range);

/* reading.c: the nodes that read cells. */

fault evaluator_cell(evaluator *walk, const expr *node, const scope *at, value *result);

/* For `places`, a pattern, or a comparison with words. */
fault evaluator_whole(evaluator *walk, const expr *node, const scope *at, int64_t *number);

/* Sets outcome->reached to the cells of an EXPR_AROUND. */
fault evaluator_around(evaluator *walk, const expr *node, const scope *at);

/* For an EXPR_CELL, an EXPR_SLICE or EXPR_WHOLE. */
fault evaluator_rectangle(evaluator *walk, const expr *node, const scope *at, rectangle *area);

static inline bool rectangle_is_empty(rectangle area) {
    return area.last.row < area.first.row || area.last.column < area.first.column;
}

/* Steps *at through a rectangle that is not empty, in reading order; false after its last cell. */
static inline bool rectangle_next(rectangle area, cell *at) {
    if (at->column < area.last.column)
        at->column++;
    else if (at->row < area.last.row)
        *at = (cell){at->row + 1, area.first.column};
    else
        return false;
    return true;
}

static inline uint32_t evaluator_symbol(const evaluator *walk, cell on_board) {
    return walk->outcome->symbols[(on_board.row - 1) * walk->question->columns + on_board.column - 1];
}

/* Counts a unit of work, and now and then polls the context. */
bool evaluator_tick(evaluator *walk);

/* totals.c */

fault evaluator_total(evaluator *walk, const expr *node, const scope *at, int64_t *number);

/* Where this node's total is kept, or NULL if it is not. */
running_total *evaluator_recall(evaluator *walk, const expr *node);

/* Call it after each rule, as the next has other `for` variables. */
void evaluator_forget(evaluator *walk);

/* evaluate.c */

/* Where an expression with these `uses` is checked: an index that it does not mention stays at 1. */
rectangle evaluator_places(const problem *question, unsigned uses);

/* Sets *applies, and if it does, *holds. */
fault evaluator_test(evaluator *walk, const expr *condition, const scope *at, bool *applies, bool *holds);

/* words.c */

fault evaluator_contains(evaluator *walk, const array *words, bool *found);

/* The sign of the outcome less the word, in dictionary order. */
int evaluator_compare_word(const evaluator *walk, const array *word);
