/* A linking is spelled as brackets, with bit i set if point i opens a strand. Its number is its rank in
 * dictionary order, where an opening bracket comes first. */
#include "count/motzkin/links.h"

enum { MOST_POINTS = 2 * MOST_STRANDS, POLL_INTERVAL = 1 << 14 };

/* The ways to end a word with so many more brackets, when so many are open. */
typedef struct {
    uint32_t ways[MOST_POINTS + 1][MOST_POINTS + 2];
} ending_counts;

uint32_t links_count(bool any_cycles, int strands) {
    uint64_t catalan = 1;
    for (uint64_t k = 0; k < (uint64_t)strands; k++)
        catalan = catalan * (4 * k + 2) / (k + 2);
    return any_cycles ? 1 : strands ? (uint32_t)catalan : LINKING_CLOSED + 1;
}

static void count_endings(ending_counts *endings) {
    *endings = (ending_counts){.ways[0][0] = 1};
    for (int left = 1; left <= MOST_POINTS; left++)
        for (int open = 0; open <= left; open++)
            endings->ways[left][open] =
                endings->ways[left - 1][open + 1] + (open ? endings->ways[left - 1][open - 1] : 0);
}

static uint32_t rank_of(const ending_counts *endings, uint32_t word, int points) {
    uint32_t rank = 0;
    for (int left = points - 1, open = 0; left >= 0; left--, word >>= 1) {
        rank += endings->ways[left][open + 1] * (~word & 1);
        open += 2 * (int)(word & 1) - 1;
    }
    return rank;
}

static uint32_t word_of(const ending_counts *endings, uint32_t rank, int points) {
    uint32_t word = 0;
    for (int point = 0, open = 0; point < points; point++) {
        uint32_t opening = endings->ways[points - 1 - point][open + 1], opens = rank < opening;
        word |= opens << point;
        rank -= opening * (1 - opens);
        open += 2 * (int)opens - 1;
    }
    return word;
}

/* The bit of the bracket that closes the one at this point. */
static uint32_t mate_bit(uint32_t word, int point) {
    for (int open = 1; open;)
        open += word >> ++point & 1 ? 1 : -1;
    return 1U << point;
}

/* The words that begin with "()" come last, in the order of what follows. */
static bool fill_level(ways_context *ctx, const ending_counts *endings, link_level *level, int strands) {
    link_level *below = level - 1;
    int points = 2 * strands;
    uint32_t first_begun = level->count - endings->ways[points - 2][0];
    for (uint32_t linking = 0; linking < level->count; linking++) {
        uint32_t word = word_of(endings, linking, points);
        level->turned[linking] = rank_of(endings, (word | mate_bit(word, 0)) >> 1, points);
        level->turned_back[level->turned[linking]] = linking;
        level->reversed[linking] = rank_of(endings, reversed_bits(~word, points), points);
        if (linking < first_begun) {
            level->joined[linking] = rank_of(endings, (word | mate_bit(word, 1)) >> 2, points - 2);
        } else {
            level->joined[linking] = strands == 1 ? LINKING_CLOSED : NO_ID;
            below->begun[linking - first_begun] = linking;
        }
        if (linking % POLL_INTERVAL == POLL_INTERVAL - 1 && !context_poll(ctx, "planning", 0))
            return false;
    }
    return true;
}

bool links_build(ways_context *ctx, link_tables *links, bool any_cycles, int most_strands) {
    ending_counts endings;
    count_endings(&endings);
    *links = (link_tables){.any_cycles = any_cycles};
    for (int strands = 0; strands <= most_strands; strands++) {
        size_t count = links_count(any_cycles, strands);
        uint32_t *tables = arena_new(ctx, &links->pool, 5 * count, sizeof *tables);
        if (!tables)
            return false;
        link_level *level = &links->levels[strands];
        *level =
            (link_level){(uint32_t)count,   tables, tables + count, tables + 2 * count, tables + 3 * count,
                         tables + 4 * count};
        if (any_cycles)
            continue;
        if (!strands) {
            level->begun[LINKING_CLOSED] = NO_ID;
            level->reversed[LINKING_CLOSED] = LINKING_CLOSED;
        } else if (!fill_level(ctx, &endings, level, strands)) {
            return false;
        }
    }
    return true;
}

void links_free(ways_context *ctx, link_tables *links) {
    arena_free(ctx, &links->pool);
}
