#include "lower/segments/segments.h"

#include "base/table/intern.h"

#include <stdlib.h>

bool segments_add(ways_context *ctx, segment_list *list, segment added) {
    segment *last = list->count ? &list->at[list->count - 1] : NULL;
    if (added.last < added.first)
        return true;
    if (!last || last->row != added.row || last->last + 1 != added.first)
        return LIST_PUSH(ctx, list, added);
    last->last = added.last;
    return true;
}

int64_t segments_size(const segment_list *list) {
    int64_t size = 0;
    for (size_t k = 0; k < list->count; k++)
        size += list->at[k].last - list->at[k].first + 1;
    return size;
}

static int compare_segments(const void *left, const void *right) {
    const segment *a = left, *b = right;
    return a->row != b->row ? compare_int64(&a->row, &b->row) : compare_int64(&a->first, &b->first);
}

bool segments_merge(segment_list *list) {
    size_t sorted = 1, kept = 0;
    while (sorted < list->count && compare_segments(&list->at[sorted - 1], &list->at[sorted]) <= 0)
        sorted++;
    if (sorted < list->count)
        qsort(list->at, list->count, sizeof *list->at, compare_segments);
    bool apart = true;
    for (size_t k = 0; k < list->count; k++) {
        segment next = list->at[k], *last = &list->at[kept ? kept - 1 : 0];
        if (!kept || last->row != next.row || last->last + 1 < next.first) {
            list->at[kept++] = next;
            continue;
        }
        apart &= last->last < next.first;
        last->last = MAX(last->last, next.last);
    }
    list->count = kept;
    return apart;
}
