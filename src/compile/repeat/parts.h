/* A family with several zones that all grow, as on both sides of x[n] in a sequence of 2n. */
#pragma once

#include "compile/repeat/zones.h"

enum { MOST_GROWING_PARTS = 4 };

/* With the parameter at n, part k begins on the line rate * (n / step), and ends where the next begins. Its
 * zone holds all its lines but `head` at the start and `tail` at the end. */
typedef struct {
    size_t count;
    struct {
        int64_t rate, head, tail;
    } at[MOST_GROWING_PARTS];
} growth_parts;

/* As zones_growth. With more than one part, the growth's own head and tail mean nothing. */
bool zones_growth_in_parts(ways_context *ctx, const problem *question, size_t parameter_index, growth *found,
                           growth_parts *parts);

/* Past the last part, it is that of the end, which moves by `lines`. */
static inline int64_t parts_rate(const growth_parts *parts, size_t k, int64_t lines) {
    return k < parts->count ? parts->at[k].rate : lines;
}

/* All the lines of part k, in a member that is so many steps and lines long. */
static inline zone parts_lines(const growth_parts *parts, size_t k, int64_t steps, int64_t lines) {
    return (zone){parts->at[k].rate * steps, k + 1 < parts->count ? parts->at[k + 1].rate * steps : lines};
}

static inline zone parts_zone(const growth_parts *parts, size_t k, int64_t steps, int64_t lines) {
    zone all = parts_lines(parts, k, steps, lines);
    return (zone){all.first + parts->at[k].head, all.end - parts->at[k].tail};
}
