#include "scheme/alike.h"

#include <string.h>

static bool sets_same(const value_set *a, const value_set *b) {
    if (!a || !b)
        return a == b;
    bool same = a->array == b->array && a->width == b->width && a->count == b->count;
    for (size_t k = 0; same && k < a->count * a->width; k++)
        same = lowered_same(a->items[k].first, b->items[k].first) &&
               lowered_same(a->items[k].last, b->items[k].last);
    return same;
}

static bool areas_same(const cell_area *a, const cell_area *b) {
    if (!a || !b || a == b)
        return a == b;
    bool same = a->shape == b->shape && a->shape != AREA_AROUND;
    for (size_t along = 0; along < AXES; along++)
        same = same && lowered_same(a->first[along], b->first[along]) &&
               lowered_same(a->last[along], b->last[along]);
    return same;
}

bool texts_same(span a, span b) {
    return a.source && b.source && a.length == b.length &&
           memcmp(a.source->text + a.offset, b.source->text + b.offset, a.length) == 0;
}

bool lowered_same(const lowered *a, const lowered *b) {
    if (!a || !b || a == b)
        return a == b;
    bool same = a->kind == b->kind && a->uses == b->uses && a->count == b->count && a->op == b->op &&
                a->index == b->index && value_equal(a->constant, b->constant) && a->fold == b->fold &&
                a->tracker == b->tracker && a->over == b->over && a->repeats == b->repeats &&
                areas_same(a->area, b->area) && sets_same(a->set, b->set);
    if (same && (a->kind == LOWERED_APPLY || a->kind == LOWERED_TRACKER))
        same = texts_same(a->where, b->where) && (!a->pattern.source || texts_same(a->pattern, b->pattern));
    if (same && a->exact != b->exact) /* only there do the two kinds of arithmetic differ */
        same = !lowered_is_operation(a, OP_DIVIDE) && !lowered_is_operation(a, OP_POWER);
    if (same && a->inner)
        same = a->inner->valued == b->inner->valued && lowered_same(a->inner->condition, b->inner->condition);
    for (size_t k = 0; same && k < a->count; k++)
        same = lowered_same(a->operands[k], b->operands[k]);
    return same;
}
