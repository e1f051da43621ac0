/* A move turns (a b) c into (a c) b, which changes one table and two joins. It is judged by the logarithm of
 * what those cost, so the small joins get as much care as the large ones, and the cuts can drift. This
 * follows Kalachev, Panteleev and Yung's search for contractions of tensor networks.
 *
 * A table's variables are a set of bits. The variables of one word all have the same number of values. */
#include "count/eliminate/order/anneal.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 128, FIRST_SWEEPS = 64, CHANCES = 256, FAR_APART = 12 * BIT, GRAIN = 8 };

/* The coldness rises evenly between these, in sixteenths. */
enum { HOT = 16, COLD = 112 };

/* A move costs this many products, and so many more for each word. */
static const double MOVE_COST = 24, WORD_COST = 6;

/* The search's share of the work; and work that is out of reach whatever it finds. */
static const double SEARCH_SHARE = 0.6, HOPELESS = 1e16;

typedef struct {
    uint32_t children[2];
    int32_t products, size; /* in parts of a bit, like the next two */
    int32_t length, terms;
    uint32_t degree;
} joint;

typedef struct {
    const join_tree *tree;
    size_t words;
    uint32_t longest;
    int32_t word_bits[MOST_WORDS];
    uint32_t *places; /* each variable's bit */
    uint64_t *sets;
    joint *joints;
    uint32_t *pairs, *numbers, *path; /* for writing the tree out */
    uint64_t random;
    int32_t log_sums[FAR_APART / GRAIN], chances[CHANCES];
} annealer;

/* Gives each variable that an unsettled join sees a bit. False if there are too many. */
static bool place_variables(annealer *self, const hypergraph *graph) {
    const join_tree *tree = self->tree;
    uint32_t sizes[MOST_WORDS], filled[MOST_WORDS];
    memset(self->places, 0xFF, graph->sizes.count * sizeof *self->places);
    for (size_t k = 2 * tree->settled; k < 2 * tree->nodes.count; k++) {
        variable_span own =
            tree_labels(tree, k % 2 ? tree->nodes.at[k / 2].right : tree->nodes.at[k / 2].left);
        for (const uint32_t *variable = own.at; variable != LIST_END(&own); variable++) {
            if (self->places[*variable] != NO_ID)
                continue;
            uint32_t word = 0, size = graph->sizes.at[*variable];
            while (word < self->words && (sizes[word] != size || filled[word] == 64))
                word++;
            if (word == MOST_WORDS)
                return false;
            if (word == self->words) {
                sizes[word] = size;
                filled[word] = 0;
                self->word_bits[self->words++] = (int32_t)size_in_bits(size);
            }
            self->places[*variable] = 64 * word + filled[word]++;
        }
    }
    return true;
}

static inline uint64_t *set_of(const annealer *self, uint32_t node) {
    return self->sets + node * self->words;
}

static inline int32_t rough_log(uint32_t number) {
    int top = 31 - __builtin_clz(number);
    return (top - 1) * BIT + (int32_t)(((uint64_t)number * BIT) >> top);
}

/* Sets the polynomials of a join as tree.c does, and adds what they cost. */
static inline void weigh_polynomials(const annealer *self, joint *made, const joint *a, const joint *b) {
    made->degree = MIN(a->degree + b->degree, self->longest - 1);
    made->length = rough_log(made->degree + 1);
    made->terms = MIN(a->terms + b->terms + BIT, made->length);
    made->products += MIN(a->terms + b->length, b->terms + a->length);
    made->size += made->length;
}

static void load(annealer *self) {
    const join_tree *tree = self->tree;
    memset(self->sets, 0, tree->nodes.count * self->words * sizeof *self->sets);
    for (uint32_t k = 0; k < tree->nodes.count; k++) {
        variable_span own = tree_labels(tree, k);
        for (size_t j = 0; j < own.count; j++)
            if (self->places[own.at[j]] != NO_ID)
                set_of(self, k)[self->places[own.at[j]] / 64] |= (uint64_t)1 << self->places[own.at[j]] % 64;
        joint *made = &self->joints[k];
        *made = (joint){.children = {tree->nodes.at[k].left, tree->nodes.at[k].right},
                        .length = rough_log(tree->nodes.at[k].length),
                        .terms = rough_log(tree->nodes.at[k].terms),
                        .degree = tree->nodes.at[k].length - 1};
        for (size_t w = 0; k >= tree->settled && w < self->words; w++) {
            made->size += count_ones(set_of(self, k)[w]) * self->word_bits[w];
            made->products +=
                count_ones(set_of(self, made->children[0])[w] | set_of(self, made->children[1])[w]) *
                self->word_bits[w];
        }
        if (k >= tree->settled)
            weigh_polynomials(self, made, &self->joints[made->children[0]], &self->joints[made->children[1]]);
    }
}

static inline int32_t log_sum(const annealer *self, int32_t a, int32_t b) {
    return MAX(a, b) + self->log_sums[MIN(abs(a - b), FAR_APART - 1) / GRAIN];
}

static inline int32_t energy(const annealer *self, int32_t upper, int32_t lower, int32_t size) {
    return log_sum(self, log_sum(self, upper, lower), size + 3 * BIT / 2);
}

static inline void try_move(annealer *self, uint32_t top, int32_t coldness) {
    self->random = self->random * 6364136223846793005U + 1442695040888963407U;
    uint32_t dice = (uint32_t)(self->random >> 40), side = dice & 1, stays = dice >> 1 & 1;
    joint *upper = &self->joints[top];
    side ^= upper->children[side] < self->tree->settled;
    if (upper->children[side] < self->tree->settled)
        return;
    joint *lower = &self->joints[upper->children[side]];
    const uint64_t *a = set_of(self, lower->children[stays]), *b = set_of(self, lower->children[!stays]),
                   *c = set_of(self, upper->children[!side]), *outside = set_of(self, top);
    joint below = {{lower->children[stays], upper->children[!side]}, 0, 0, 0, 0, 0}, above = {0};
    for (size_t w = 0; w < self->words; w++) {
        uint64_t joined = a[w] | c[w], kept = joined & (b[w] | outside[w]);
        if (self->words > 8 && !(joined | b[w]))
            continue;
        below.products += count_ones(joined) * self->word_bits[w];
        below.size += count_ones(kept) * self->word_bits[w];
        above.products += count_ones(kept | b[w]) * self->word_bits[w];
    }
    if (self->longest > 1) {
        weigh_polynomials(self, &below, &self->joints[below.children[0]], &self->joints[below.children[1]]);
        weigh_polynomials(self, &above, &below, &self->joints[lower->children[!stays]]);
    }
    int32_t rise = energy(self, above.products, below.products, below.size) -
                   energy(self, upper->products, lower->products, lower->size);
    if (rise * coldness > self->chances[(dice >> 2) % CHANCES])
        return;
    uint64_t *changed = set_of(self, upper->children[side]);
    for (size_t w = 0; w < self->words; w++)
        changed[w] = (a[w] | c[w]) & (b[w] | outside[w]);
    upper->children[!side] = lower->children[!stays];
    upper->products = above.products;
    *lower = below;
}

/* Numbers the joins so that each follows its children, and few tables wait at any time. */
static void write_pairs(annealer *self) {
    uint32_t settled = (uint32_t)self->tree->settled, next = (uint32_t)self->tree->nodes.count;
    size_t depth = 1;
    self->path[0] = next - 1;
    while (depth) {
        uint32_t node = self->path[--depth];
        self->numbers[node] = node < settled ? node : --next;
        for (int side = 0; side < 2 && node >= settled; side++)
            self->path[depth++] = self->joints[node].children[side];
    }
    for (size_t node = settled; node < self->tree->nodes.count; node++)
        for (size_t side = 0; side < 2; side++)
            self->pairs[2 * (size_t)(self->numbers[node] - settled) + side] =
                self->numbers[self->joints[node].children[side]];
}

static bool cool(ways_context *ctx, annealer *self, size_t sweeps) {
    load(self);
    for (size_t sweep = 0; sweep < sweeps; sweep++) {
        int32_t coldness = HOT + (int32_t)((size_t)(COLD - HOT) * sweep / sweeps);
        for (size_t node = self->tree->nodes.count; node-- > self->tree->settled;)
            try_move(self, (uint32_t)node, coldness);
        if (sweep % 16 == 0 && !context_poll(ctx, "ordering the cells", -1))
            return false;
    }
    write_pairs(self);
    return true;
}

/* Each round sets out from the best tree so far, and takes longer than the last. */
static bool search(ways_context *ctx, annealer *self, const hypergraph *graph, double repeats, double longest,
                   join_tree *better) {
    const join_tree *tree = self->tree;
    for (int k = 0; k < FAR_APART / GRAIN; k++)
        self->log_sums[k] = (int32_t)lround(BIT * log2(1 + exp2(-(double)k * GRAIN / BIT)));
    for (int k = 0; k < CHANCES; k++)
        self->chances[k] = (int32_t)lround(-16 * BIT * log((k + 0.5) / CHANCES));
    double each = (double)(tree->nodes.count - tree->settled) *
                  (MOVE_COST + WORD_COST * (double)self->words) * (self->longest > 1 ? 2 : 1),
           spent = 0;
    bool ok = true;
    for (size_t sweeps = FIRST_SWEEPS; ok; sweeps += sweeps / 2) {
        spent += each * (double)sweeps;
        if (spent > fmin(SEARCH_SHARE * tree->work * repeats, longest / (tree->work > HOPELESS ? 8 : 1)))
            break;
        join_tree made = {0};
        ok = cool(ctx, self, sweeps) && tree_rebuild(ctx, graph, tree, self->pairs, &made);
        if (ok && made.work < tree->work) {
            SWAP(*better, made);
            self->tree = tree = better;
        }
        tree_free(ctx, &made);
    }
    return ok;
}

bool tree_anneal(ways_context *ctx, const hypergraph *graph, const join_tree *tree, double repeats,
                 double longest, join_tree *better) {
    size_t nodes = tree->nodes.count;
    if (isinf(tree->work) || nodes < tree->settled + 2 ||
        SEARCH_SHARE * tree->work * repeats < (double)(nodes - tree->settled) * MOVE_COST * FIRST_SWEEPS)
        return true;
    annealer self = {.tree = tree,
                     .longest = MAX(graph->longest, 1),
                     .places = memory_new(ctx, graph->sizes.count + 1, sizeof(uint32_t))};
    if (self.places && place_variables(&self, graph)) {
        self.sets = memory_new(ctx, nodes * self.words + 1, sizeof *self.sets);
        self.joints = memory_new(ctx, nodes, sizeof *self.joints);
        self.pairs = memory_new(ctx, 2 * nodes, sizeof *self.pairs);
        self.numbers = memory_new(ctx, nodes, sizeof *self.numbers);
        self.path = memory_new(ctx, nodes, sizeof *self.path);
        if (context_ok(ctx))
            search(ctx, &self, graph, repeats, longest, better);
    }
    MEMORY_FREE_ALL(ctx, self.places, self.sets, self.joints, self.pairs, self.numbers, self.path);
    return context_ok(ctx);
}
