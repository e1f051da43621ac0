#include "symmetry/group/renamings.h"

#include <math.h>

typedef struct {
    ways_context *ctx;
    uint32_t symbols;
    int64_t order;
    renaming_visitor *visit;
    void *job;
    uint32_t starts[MOST_RENAMED], lengths[MOST_RENAMED];
    integers dead; /* for each number of symbols, their permutations in which none is live */
    mpz_t ways;    /* to lay out the cycles so far */
    mpz_t times;
} cycle_walk;

/* The first symbol's cycle has some length, and the others of it are picked in order. */
static bool count_dead(cycle_walk *walk) {
    if (!integers_resize(walk->ctx, &walk->dead, walk->symbols + 1) ||
        !integers_expect(walk->ctx, &walk->dead, walk->symbols * log2(walk->symbols + 1) + 64))
        return false;
    mpz_set_ui(walk->dead.at[0], 1);
    for (uint32_t size = 1; size <= walk->symbols; size++)
        for (uint32_t length = size; length > 0; length--) {
            mpz_ptr sum = walk->dead.at[size];
            mpz_mul_ui(sum, sum, size - length);
            if (walk->order % length)
                mpz_add(sum, sum, walk->dead.at[size - length]);
        }
    return true;
}

static bool visit_class(cycle_walk *walk, uint32_t live) {
    mpz_bin_uiui(walk->times, walk->symbols, live);
    mpz_mul(walk->times, walk->times, walk->ways);
    mpz_mul(walk->times, walk->times, walk->dead.at[walk->symbols - live]);
    if (!live || !mpz_sgn(walk->times))
        return true;
    bool renames = walk->lengths[live - 1] > 1;
    renaming renamed = {live, renames ? walk->starts : NULL, renames ? walk->lengths : NULL};
    return context_poll(walk->ctx, "counting classes", -1) && walk->visit(walk->job, &renamed, walk->times);
}

/* Adds cycles that are longer than `shorter`. The depth is the number of different lengths, at most 45. */
static bool add_cycles(cycle_walk *walk, uint32_t live, uint32_t shorter) {
    mpz_t before;
    mpz_init_set(before, walk->ways);
    bool ok = visit_class(walk, live);
    for (uint32_t length = shorter + 1; ok && live + length <= walk->symbols; length++) {
        if (walk->order % length)
            continue;
        for (uint32_t start = live, count = 1; ok && start + length <= walk->symbols; start += length) {
            for (uint32_t k = start; k < start + length; k++) {
                walk->starts[k] = start;
                walk->lengths[k] = length;
                mpz_mul_ui(walk->ways, walk->ways, k + 1);
            }
            mpz_divexact_ui(walk->ways, walk->ways, (uint64_t)length * count++);
            ok = add_cycles(walk, start + length, length);
        }
        mpz_set(walk->ways, before);
    }
    mpz_clear(before);
    return ok;
}

bool renamings_visit_classes(ways_context *ctx, uint32_t symbols, int64_t order, renaming_visitor *visit,
                             void *job) {
    cycle_walk walk = {.ctx = ctx, .symbols = symbols, .order = order, .visit = visit, .job = job};
    mpz_init_set_ui(walk.ways, 1);
    mpz_init(walk.times);
    bool ok = count_dead(&walk) && add_cycles(&walk, 0, 0);
    mpz_clears(walk.ways, walk.times, NULL);
    integers_free(ctx, &walk.dead);
    return ok;
}
