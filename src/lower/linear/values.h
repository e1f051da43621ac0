/* The value of an expression at one place, in terms of the cells and of n. The direct evaluator tells which
 * cells and terms there are. */
#pragma once

#include "lang/evaluate/evaluator.h"
#include "lower/linear/piecewise.h"

typedef struct {
    linear_reader linear;
    evaluator walk;
    size_t parameter;
    word_list coordinates; /* of each cell of the board, in reading order; NO_ID if it is blocked */
    LIST(piecewise) terms; /* of the folds that are under way */
    bool settles;          /* the walls must decide which band a value is */
    bool may_fault;
    size_t depth;
    const expr *culprit; /* the innermost expression that there was trouble with */
} rule_reader;

/* Every cell that it names exists, and no index depends on n. */
piecewise linear_value(rule_reader *self, const expr *node, const scope *at);
