#include "count/eliminate/pass/pendants.h"

bool pendants_find(ways_context *ctx, cell_links *links, size_t cells, pendant_list *found) {
    found->room = cells + PENDANTS_AHEAD + 1;
    pendant *queue = found->at = memory_new(ctx, found->room, sizeof *queue);
    if (!queue)
        return false;
    size_t queued = 0, taken = 0;
    for (uint32_t k = 0; k < cells; k++) {
        queue[queued] = (pendant){k, links[k].neighbours, links[k].factors};
        queued += links[k].degree == 1;
    }
    for (size_t k = 0; k < queued; k++) {
        pendant own = queue[k];
        __builtin_prefetch(&links[queue[k + PENDANTS_AHEAD].cell]);
        __builtin_prefetch(&links[k + PENDANTS_AHEAD < queued ? queue[k + PENDANTS_AHEAD].neighbour : 0]);
        if (!(links[own.cell].degree & DEGREE))
            continue;
        cell_links *other = &links[own.neighbour];
        links[own.cell].degree = PENDANT;
        other->neighbours ^= own.cell;
        other->factors ^= own.factor ^ 1;
        queue[queued] = (pendant){own.neighbour, other->neighbours, other->factors};
        other->degree = (other->degree - 1) | HOST;
        queued += other->degree == (HOST | 1);
        queue[taken++] = own;
    }
    queue[queued] = (pendant){0};
    found->count = taken;
    return true;
}
