#include "count/regions/partition.h"

#include "base/modular.h"

enum { LABEL_BITS = 4, NEW_LABEL = MOST_LABEL + 1 };

static bool accepts(const region_rule *own, int64_t regions) {
    return order_satisfies(own->op, (regions > own->bound) - (regions < own->bound)) != own->forbidden;
}

partition_fate partition_advance(const region_rule *own, bool is_member, bool last, uint64_t *words) {
    const border_vertex *vertices = own->border.vertices.at;
    const size_t count = own->border.vertices.count;
    uint8_t labels[MOST_BORDER + 1] = {0}, renamed[NEW_LABEL + 1] = {0};
    uint128 packed = (uint128)words[1] << 64 | words[0];
    int64_t closed = (int64_t)(packed & MOST_LABEL);
    for (size_t k = 0; k < count; k++) {
        packed = vertices[k].enters ? packed : packed >> LABEL_BITS;
        labels[k] = vertices[k].enters ? (uint8_t)(is_member * NEW_LABEL) : (uint8_t)(packed & MOST_LABEL);
    }
    for (size_t n = 0; is_member && n < own->border.pairs.count; n++) {
        const uint8_t kept = labels[own->border.pairs.at[n].ends[0]],
                      lost = labels[own->border.pairs.at[n].ends[1]];
        if (kept && lost)
            for (size_t k = 0; k <= MOST_BORDER; k++) /* a fixed length lets the compiler use vectors */
                labels[k] = labels[k] == lost ? kept : labels[k];
    }
    unsigned seen = 0, staying = 1, open = 0, shift = 0;
    packed = 0;
    for (size_t k = 0; k < count; k++) {
        const unsigned label = labels[k];
        seen |= 1U << label;
        if (vertices[k].leaves)
            continue;
        const unsigned fresh = ~staying >> label & 1;
        renamed[label] |= (uint8_t)(-fresh & (open += fresh));
        staying |= 1U << label;
        packed |= (uint128)renamed[label] << (shift += LABEL_BITS);
    }
    for (unsigned gone = seen & ~staying; gone; gone &= gone - 1)
        closed++;
    if (last ? !accepts(own, closed) : closed + (open > 0) > own->bound && !accepts(own, own->bound + 1))
        return PARTITION_REJECTED;
    packed = last ? 0 : packed | (uint64_t)MIN(closed, own->bound + 1);
    words[0] = (uint64_t)packed;
    words[1] = (uint64_t)(packed >> 64);
    return open > MOST_LABEL ? PARTITION_TOO_FINE : PARTITION_KEPT;
}
