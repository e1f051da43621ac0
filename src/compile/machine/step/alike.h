/* Symbols that no rule, weight or goal tells apart, as G and C where only count({G, C}, ...) is read. Putting
 * one for another at any cell changes nothing, so a count may try the first of each class for them all. */
#pragma once

#include "compile/ground/residuals.h"

/* Starts as {0}, and stays so if too few symbols are alike. */
typedef struct {
    word_list class_of;       /* by symbol */
    word_list leaders, sizes; /* by class, in the order of their first symbols */
} symbol_classes;

bool alike_find(const residual_set *rules, symbol_classes *found);
void alike_free(ways_context *ctx, symbol_classes *found);
