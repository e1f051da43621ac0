/* Foretells the time of a search, and chooses its order.
 *
 * Knuth (1975) follows one random path down the tree, and multiplies the numbers of children. Such a path
 * mostly dies early. So a whole sample goes down together, and is drawn afresh from its children at each
 * level. The seed is fixed. */
#pragma once

#include "count/search/branches.h"

typedef struct {
    double steps, seconds; /* on one thread */
} search_cost;

/* The orders that are worth a try. The last is empty, and stands for the item with the fewest options. */
enum { ORDER_KINDS = 5 };

bool order_items(const search_form *form, size_t kind, item_order *ranked);

/* Sets the order that looks fastest. It stops looking at one once that is past the ceiling, in seconds. If it
 * is `careful`, it spends a small share of the time that it foretells on larger samples. */
bool probe_orders(const search_form *form, const branch_list *branches, double ceiling, bool careful,
                  item_order *ranked, search_cost *cost);
