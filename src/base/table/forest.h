/* Disjoint sets as trees, in which each item names its parent and a root names itself. */
#pragma once

#include <stdint.h>

/* It halves the path on the way. */
static inline uint32_t forest_root(uint32_t *parents, uint32_t item) {
    while (parents[item] != item) {
        parents[item] = parents[parents[item]];
        item = parents[item];
    }
    return item;
}
