/* Binary search in anything that is sorted. */
#pragma once

#include <stddef.h>

/* The first k below `count` at which `is_before` is false, or else `count`. It is true of a prefix only.
 * For example, LOWER_BOUND(k, list.count, list.at[k] < wanted). */
#define LOWER_BOUND(k, count, is_before)                                                                     \
    ({                                                                                                       \
        size_t search_low = 0, search_high = (count);                                                        \
        while (search_low < search_high) {                                                                   \
            size_t k = search_low + (search_high - search_low) / 2; /* NOLINT(bugprone-macro-parentheses) */ \
            (is_before) ? (search_low = (k) + 1) : (search_high = (k));                                      \
        }                                                                                                    \
        search_low;                                                                                          \
    })
