/* The loops over words, in each instruction set, against the same work done a word at a time. */
#include "kernel/words/words.h"
#include "support/kernel_testing.h"

enum { LONGEST = 100, MOST_MOVES = 5, FARTHEST = 70 };

typedef struct {
    int64_t *words;
    word_run run;
} drawn_run;

/* One in three is a constant. With `blocks`, some words are WORDS_UNREACHED. */
static drawn_run draw_run(uint64_t *seed, size_t count, bool blocks) {
    size_t mask = kernel_random(seed) % 3 ? SIZE_MAX : 0, size = mask ? count : 1;
    int64_t *words = kernel_allocate(size, sizeof *words), scale = kernel_random(seed) % 2 ? 1 : 100000007;
    for (size_t k = 0; k < size; k++)
        words[k] = blocks && kernel_random(seed) % 9 == 0 ? WORDS_UNREACHED
                                                          : ((int64_t)(kernel_random(seed) % 9) - 3) * scale;
    return (drawn_run){words, {words, mask}};
}

static int64_t word_at(drawn_run drawn, size_t k) {
    return drawn.words[k & drawn.run.mask];
}

static void check_operations(const words_kernel *kernel, uint64_t seed, size_t count) {
    drawn_run a = draw_run(&seed, count, false), b = draw_run(&seed, count, false),
              c = draw_run(&seed, count, false);
    int64_t *out = kernel_allocate(count, sizeof *out), least, most;
    for (words_operation op = WORDS_ADD; op <= WORDS_AT_MOST; op++) {
        kernel->apply(op, a.run, b.run, out, count);
        for (size_t k = 0; k < count; k++) {
            int64_t x = word_at(a, k), y = word_at(b, k);
            const int64_t plain[] = {x + y,     x - y,  x * y,  llabs(x), MIN(x, y),
                                     MAX(x, y), x == y, x != y, x < y,    x <= y};
            kernel_check(out[k] == plain[op], "operation %d differs at %zu of %zu", op, k, count);
        }
    }
    kernel->count_up(INT64_MAX - (int64_t)count + 1, out, count);
    for (size_t k = 0; k < count; k++)
        kernel_check(INT64_MAX - out[k] == (int64_t)(count - 1 - k), "counting differs at %zu of %zu", k,
                     count);
    kernel->choose(c.run, a.run, b.run, out, count);
    int64_t lowest = INT64_MAX, highest = INT64_MIN;
    for (size_t k = 0; k < count; k++) {
        kernel_check(out[k] == word_at(word_at(c, k) ? a : b, k), "the choice differs at %zu of %zu", k,
                     count);
        lowest = MIN(lowest, out[k]);
        highest = MAX(highest, out[k]);
    }
    kernel->bound(out, count, &least, &most);
    kernel_check(least == lowest && most == highest, "the bounds of %zu differ", count);
    free(a.words);
    free(b.words);
    free(c.words);
    free(out);
}

static void check_pull(const words_kernel *kernel, uint64_t seed, size_t count) {
    drawn_run prices[MOST_MOVES], entries = draw_run(&seed, count, true);
    pulled_move moves[MOST_MOVES];
    size_t move_count = 0, size = FARTHEST + count;
    for (size_t distance = FARTHEST; distance && move_count < MOST_MOVES; distance--)
        if (kernel_random(&seed) % (distance == 1 ? 2 : 50) == 0) {
            prices[move_count] = draw_run(&seed, count, true);
            moves[move_count] = (pulled_move){prices[move_count].run, distance};
            move_count++;
        }
    int64_t *costs = kernel_allocate(size, sizeof *costs), *plain = kernel_allocate(size, sizeof *plain);
    for (size_t k = 0; k < size; k++)
        costs[k] = plain[k] =
            kernel_random(&seed) % 8 ? WORDS_UNREACHED : (int64_t)(kernel_random(&seed) % 99);
    kernel->pull(costs + FARTHEST, count, moves, move_count, entries.run);
    for (size_t k = FARTHEST; k < size; k++) {
        for (size_t n = 0; n < move_count; n++)
            plain[k] = MIN(plain[k], plain[k - moves[n].distance] + word_at(prices[n], k - FARTHEST));
        plain[k] = MIN(plain[k] + word_at(entries, k - FARTHEST), WORDS_UNREACHED);
        kernel_check(costs[k] == plain[k], "cost %zu of %zu differs, with %zu moves", k - FARTHEST, count,
                     move_count);
    }
    for (size_t n = 0; n < move_count; n++)
        free(prices[n].words);
    free(entries.words);
    free(costs);
    free(plain);
}

static void check_steps(const words_kernel *kernel, uint64_t seed) {
    enum { STEPS = 3, STRIDE = 5, CEILING = 60 };
    narrow_step steps[STEPS];
    int64_t prices[STEPS * STRIDE + NARROW_NODES], costs[NARROW_NODES], plain[STEPS + 1][NARROW_NODES];
    for (size_t k = 0; k < COUNT_OF(prices); k++)
        prices[k] = (int64_t)(kernel_random(&seed) % 40) - 9;
    for (size_t n = 0; n < NARROW_NODES; n++)
        costs[n] = plain[0][n] = (int64_t)(kernel_random(&seed) % CEILING);
    for (size_t k = 0; k < STEPS; k++) {
        steps[k].count = 1 + kernel_random(&seed) % NARROW_NODES;
        for (size_t n = 0; n < NARROW_NODES; n++) {
            plain[k + 1][n] = CEILING;
            for (size_t way = 0; way < steps[k].count; way++) {
                size_t from = kernel_random(&seed) % NARROW_NODES, price = kernel_random(&seed) % STRIDE;
                steps[k].ways[way].from[n] = (int64_t)from;
                steps[k].ways[way].price[n] = (int64_t)price;
                plain[k + 1][n] = MIN(plain[k + 1][n], plain[k][from] + prices[k * STRIDE + price]);
            }
        }
    }
    kernel->take_steps(costs, (const narrow_step *[]){steps, steps + 1, steps + 2}, STEPS, prices, STRIDE,
                       CEILING);
    for (size_t n = 0; n < NARROW_NODES; n++)
        kernel_check(costs[n] == plain[STEPS][n], "the cost of node %zu differs", n);
}

static void check_set(isa set) {
    for (uint64_t trial = 0; trial < 30 * (uint64_t)LONGEST; trial++) {
        check_operations(words_kernel_for(set), trial << 16, 1 + trial % LONGEST);
        if (words_kernel_for(set)->take_steps)
            check_steps(words_kernel_for(set), trial << 16);
        check_pull(words_kernel_for(set), trial << 16, 1 + trial % LONGEST);
    }
}

int main(void) {
    kernel_test_each(check_set);
    return 0;
}
