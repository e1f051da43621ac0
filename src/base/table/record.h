/* Words written to memory and read back, for work that is saved. */
#pragma once

#include "base/table/intern.h"

#include <string.h>

/* Appends the number of words, and then the bytes, of which there are a multiple of four. */
static inline bool record_write(ways_context *ctx, word_list *out, const void *bytes, size_t size) {
    uint64_t words = size / sizeof(uint32_t);
    const uint32_t length[] = {(uint32_t)words, (uint32_t)(words >> 32)};
    return LIST_RESERVE(ctx, out, out->count + 2 + words) && LIST_APPEND(ctx, out, length, 2) &&
           LIST_APPEND(ctx, out, bytes, words);
}

typedef struct {
    const uint32_t *at;
    size_t count;
} record;

/* Takes what one record_write appended off the front of `rest`. False if it is cut short. */
static inline bool record_read(record *rest, record *part) {
    if (rest->count < 2 || (rest->at[0] | (uint64_t)rest->at[1] << 32) > rest->count - 2)
        return false;
    *part = (record){rest->at + 2, (size_t)(rest->at[0] | (uint64_t)rest->at[1] << 32)};
    *rest = (record){part->at + part->count, rest->count - 2 - part->count};
    return true;
}

/* The same for a part whose size is known, which is copied out. */
static inline bool record_copy(record *rest, void *bytes, size_t size) {
    record part;
    if (!record_read(rest, &part) || part.count * sizeof(uint32_t) != size)
        return false;
    list_copy(bytes, part.at, size);
    return true;
}
