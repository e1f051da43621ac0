/* Works an elimination through on a small graph. */
#pragma once

#include "explain/lessons/account/account.h"

typedef struct {
    account asked;
    bool is_tree;    /* the graph is a tree, and so must the sample be */
    bool lists_tree; /* and the recurrence is that over subtrees */
} join_recipe;

/* As worked_recipe.fill, for a join_recipe. */
bool joins_fill(worksheet *sheet, const void *job);

/* Whether the graph is connected, and has no cycle. */
bool graph_is_tree(ways_context *ctx, const problem *question);
