#include "count/subsets/halves.h"

bool halves_open(ways_context *ctx, low_halves *low, unsigned bits, size_t shuffled_words) {
    size_t placed[MOST_LOW_BITS + 1] = {0}, pairs = (size_t)(bits + 1) << bits;
    low->bits = bits;
    low->shuffled_words = shuffled_words;
    for (unsigned half = 0; half < 1U << bits; half++)
        low->rank[half] = (uint16_t)placed[__builtin_popcount(half)]++;
    for (unsigned size = 0; size <= bits; size++)
        low->size_starts[size + 1] = low->size_starts[size] + placed[size];
    for (unsigned half = 0; half < 1U << bits; half++)
        low->by_size[low->size_starts[__builtin_popcount(half)] + low->rank[half]] = (uint16_t)half;
    low->pairs = memory_new(ctx, pairs, sizeof *low->pairs);
    low->shuffles = shuffled_words ? memory_new(ctx, pairs, sizeof *low->shuffles) : NULL;
    return context_ok(ctx);
}

void halves_close(ways_context *ctx, low_halves *low) {
    MEMORY_FREE_ALL(ctx, low->pairs, low->shuffles);
}

/* The words of one number never part, so there are no more shuffles than pairs. */
static void list_shuffles(rank_map *map, shuffle *room, size_t words) {
    size_t count = 0;
    for (size_t k = 0; k < map->count; k++)
        for (size_t word = 0; word < words; word++)
            count = shuffles_add(room, count, map->at[k].from * words + word, map->at[k].to * words + word);
    map->shuffles = room;
    map->shuffle_count = count;
}

void halves_map(low_halves *low, size_t size, unsigned closing) {
    if (low->mapped_closing[size] == closing + 1)
        return;
    low->mapped_closing[size] = closing + 1;
    size_t start = (low->bits + 1) * low->size_starts[size], shuffled = start;
    for (unsigned bit = 0; bit <= low->bits; bit++) {
        rank_pair *pairs = low->pairs + start;
        unsigned added = bit < low->bits ? 1U << bit : 0;
        size_t count = 0;
        for (size_t k = 0; k < halves_of_size(low, size); k++) {
            unsigned after = low->by_size[low->size_starts[size] + k], used = after | closing;
            pairs[count] = (rank_pair){low->rank[used ^ added], (uint16_t)k};
            count += !(after & closing) && (used & added) == added;
        }
        rank_map *map = &low->maps[size][bit];
        *map = (rank_map){pairs, .count = count};
        if (low->shuffles)
            list_shuffles(map, low->shuffles + shuffled, low->shuffled_words);
        shuffled += map->shuffle_count;
        start += count;
    }
}
